// What a creature's owner does: restoring it, making its checkpoints and giving it up.
#include "patch.h"
#include "session.h"

// With more than this waiting to go, a checkpoint would be stale by the time it went.
#define CONGESTED ((size_t)256 << 10)

message brm_net_about(const net_replica *replica, message_kind kind)
{
    return (message){.kind = kind, .creature = replica->key.id, .epoch = replica->public.epoch};
}

static void propose_bytes(brm_net *session, const net_replica *replica, message_kind kind,
                          uint64_t number, byte_reader bytes)
{
    message note = brm_net_about(replica, kind);
    note.number = number;
    note.bytes = bytes;
    brm_net_propose(session, &note);
}

void brm_net_propose_scratch(brm_net *session, const net_replica *replica, message_kind kind,
                             uint64_t number)
{
    if (brm_net_check_memory(session, !session->scratch.failed)) {
        propose_bytes(session, replica, kind, number, buffer_reader(&session->scratch));
    }
}

// Checkpoints are due at ten times in each interval, so that many share a packet.
static brm_time due_after(const brm_net *session, brm_time wait)
{
    brm_time due = session->now + wait;
    return due - due % (session->def.checkpoint_interval / 10);
}

void brm_net_adopt(brm_net *session, net_replica *replica)
{
    brm_replica *known = &replica->public;
    brm_time interval = session->def.checkpoint_interval;
    // Spread over the interval, so that a crowd's checkpoints do not all go at once.
    brm_time phase = (brm_time)(brm_hash_bytes(BRM_HASH_START, &known->epoch, sizeof known->epoch) %
                                (uint64_t)interval);
    replica->owned = (net_owned){.checkpoint_due = due_after(session, phase),
                                 .look.allocator = &session->def.allocator,
                                 .checkpoint.allocator = &session->def.allocator};
    byte_reader checkpoint = buffer_reader(&replica->checkpoint);
    brm_net_check_memory(session,
                         brm_buffer_add(&replica->owned.look, known->look, known->look_length) &&
                             buffer_assign(&replica->owned.checkpoint, checkpoint));
    known->is_mine = true;
    known->placement = known->latest;
    session->info.owned++;
    known->agent = handover_unpack(&session->handover, known->creature, checkpoint);
    if (brm_is_alive(session->def.world, known->agent)) {
        brm_net_check_memory(
            session,
            map_put(&session->by_agent, &session->def.allocator, known->agent.index, replica) &&
                brm_watch(session->def.world, session->observer, known->agent, true) == BRM_OK);
    }
    brm_net_propose_all(session, replica);
    brm_net_send_rest(session, replica);
    brm_net_deliver_posts(session, replica);
}

void brm_net_release(brm_net *session, net_replica *replica)
{
    brm_replica *known = &replica->public;
    brm_agent agent = known->agent;
    if (!known->is_mine) {
        return;
    }
    brm_net_confirm_start(session);
    // Its tasks are stopped here but go on elsewhere, so no one is told.
    if (map_get(&session->by_agent, agent.index) == replica) {
        map_remove(&session->by_agent, agent.index);
    }
    if (brm_is_alive(session->def.world, agent)) {
        brm_watch(session->def.world, session->observer, agent, false);
    }
    known->is_mine = false;
    known->agent = (brm_agent){0};
    session->info.owned--;
    brm_buffer_free(&replica->owned.look);
    brm_buffer_free(&replica->owned.checkpoint);
    handover_depart(&session->handover, known->creature, agent);
}

// Empty if none could be made.
static byte_reader pack(brm_net *session, const net_replica *replica)
{
    handover_state *handover = &session->handover;
    if (handover_pack(handover, replica->key.id, replica->public.agent) != BRM_OK ||
        handover->packed.length > BRM_NET_MAX_PARCEL) {
        session->info.checkpoints_failed++;
        return (byte_reader){0};
    }
    return buffer_reader(&handover->packed);
}

// `kind` is a checkpoint, or a yield, which is sent even if there is nothing new.
static void make_checkpoint(brm_net *session, net_replica *replica, message_kind kind)
{
    net_owned *owned = &replica->owned;
    byte_reader checkpoint = pack(session, replica);
    uint64_t delivered = checkpoint.left > 0 ? owned->delivered : 0;
    brm_buffer_clear(&session->scratch);
    if (checkpoint.left > 0 && !buffer_equals(&owned->checkpoint, checkpoint)) {
        brm_patch_make(&session->scratch, buffer_reader(&owned->checkpoint), checkpoint);
        brm_net_check_memory(session, buffer_assign(&owned->checkpoint, checkpoint));
    }
    if (kind == MESSAGE_YIELD || session->scratch.length > 0 || delivered > 0) {
        brm_net_propose_scratch(session, replica, kind, delivered);
    }
    owned->delivered -= delivered;
    owned->needs_checkpoint = false;
    owned->checkpoint_due = due_after(session, session->def.checkpoint_interval);
}

void brm_net_yield(brm_net *session, net_replica *replica)
{
    if (replica->public.is_mine) {
        brm_net_confirm_start(session);
        brm_net_send_rest(session, replica);
        make_checkpoint(session, replica, MESSAGE_YIELD);
        brm_net_release(session, replica);
    }
}

// The most that is waiting to go to a machine that is in touch.
static size_t longest_backlog(const brm_net *session)
{
    size_t longest = session->is_host ? 0 : session->proposals.kept.length;
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        size_t backlog = brm_channel_backlog(&link->stream);
        if (link->is_admitted && brm_net_is_recent(session, link->heard_at)) {
            longest = !session->is_host || backlog > longest ? backlog : longest;
        }
    }
    return longest;
}

// Creatures take turns, and stop early enough to leave room for checkpoints.
static void take_turns_at_large_values(brm_net *session, size_t backlog)
{
    for (size_t i = 0;
         i < session->replicas.count && backlog + session->proposals.open.length < CONGESTED / 2;
         i++) {
        session->next_large_sender = (session->next_large_sender + 1) % session->replicas.count;
        net_replica *replica = session->replicas.items[session->next_large_sender];
        if (replica->public.is_mine) {
            brm_net_send_large_values(session, replica);
        }
    }
}

void brm_net_update_owned(brm_net *session)
{
    size_t backlog = longest_backlog(session);
    brm_net_confirm_start(session);
    for (size_t i = 0; i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        if (!replica->public.is_mine) {
            continue;
        }
        if (replica->owned.needs_review) {
            brm_net_propose_all(session, replica);
        }
        brm_net_deliver_posts(session, replica);
        if (session->now >= replica->owned.checkpoint_due &&
            backlog + session->proposals.open.length < CONGESTED) {
            make_checkpoint(session, replica, MESSAGE_CHECKPOINT);
        }
    }
    take_turns_at_large_values(session, backlog);
}

void brm_net_make_needed_checkpoints(brm_net *session)
{
    bool is_needed = session->needs_checkpoints;
    session->needs_checkpoints = false;
    for (size_t i = 0; is_needed && i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        if (replica->public.is_mine && replica->owned.needs_checkpoint) {
            make_checkpoint(session, replica, MESSAGE_CHECKPOINT);
        }
    }
}

static brm_result find_own(brm_net *session, brm_entity creature, const void *bytes, size_t length,
                           net_replica **replica)
{
    if (session == NULL || (bytes == NULL && length > 0)) {
        return BRM_ERROR_ARGUMENT;
    }
    *replica = roster_find(&session->replicas, creature);
    if (*replica == NULL || !(*replica)->public.is_mine || brm_net_is_over(session)) {
        return BRM_ERROR_STALE;
    }
    return length <= BRM_NET_MAX_EFFECT ? BRM_OK : BRM_ERROR_LIMIT;
}

brm_result brm_net_place(brm_net *session, brm_entity creature, brm_placement placement,
                         bool is_teleport)
{
    net_replica *replica;
    brm_result result = find_own(session, creature, NULL, 0, &replica);
    if (result == BRM_OK) {
        replica->public.placement = replica->public.latest = placement;
        replica->owned.is_teleport |= is_teleport;
    }
    return result;
}

brm_result brm_net_show(brm_net *session, brm_entity creature, const void *bytes, size_t length)
{
    net_replica *replica;
    byte_reader look = {bytes, length, false};
    brm_result result = find_own(session, creature, bytes, length, &replica);
    if (result == BRM_OK && !buffer_equals(&replica->owned.look, look) &&
        brm_net_check_memory(session, buffer_assign(&replica->owned.look, look))) {
        propose_bytes(session, replica, MESSAGE_VALUE, NET_LOOK_INDEX, look);
    }
    return result;
}

brm_result brm_net_propose_act(brm_net *session, brm_entity actor, message note)
{
    net_replica *replica = roster_find(&session->replicas, actor);
    if (actor != 0 && (replica == NULL || !replica->public.is_mine)) {
        return BRM_ERROR_STALE;
    }
    if (replica != NULL) {
        note.creature = actor;
        note.epoch = replica->public.epoch;
        replica->owned.needs_checkpoint = session->needs_checkpoints = true;
    }
    brm_net_propose(session, &note);
    return BRM_OK;
}

brm_result brm_net_tell(brm_net *session, brm_entity creature, const void *bytes, size_t length)
{
    net_replica *replica;
    message note = {.kind = MESSAGE_DEED, .bytes = {bytes, length, false}};
    brm_result result = find_own(session, creature, bytes, length, &replica);
    return result == BRM_OK ? brm_net_propose_act(session, creature, note) : result;
}
