// The owner's part: telling what its creatures do, and keeping them ready to move.
#include "bramble/inspect.h"
#include "patch.h"
#include "session.h"

// With more than this waiting to go, a checkpoint would be stale by the time it went.
#define CONGESTED ((size_t)256 << 10)

message brm_net_about(const net_replica *replica, message_kind kind)
{
    return (message){.kind = kind, .creature = replica->key.id, .epoch = replica->public.epoch};
}

static void claim_bytes(brm_net *session, const net_replica *replica, message_kind kind,
                        uint64_t number, byte_reader bytes)
{
    message note = brm_net_about(replica, kind);
    note.number = number;
    note.bytes = bytes;
    brm_net_claim(session, &note);
}

static void claim_scratch(brm_net *session, const net_replica *replica, message_kind kind,
                          uint64_t number)
{
    if (brm_net_check_memory(session, !session->scratch.failed)) {
        claim_bytes(session, replica, kind, number, buffer_reader(&session->scratch));
    }
}

// DOING_TASK, DOING_STATE, DOING_ACTION, or 0 for a node that other machines are not told of.
static char class_of(const brm_node_info *node)
{
    const char *kind = node->kind;
    if (strlen(node->name) > NET_MAX_NAME) {
        return 0;
    }
    if (strcmp(kind, "task") == 0 || strcmp(kind, "request") == 0) {
        return DOING_TASK;
    }
    if (strcmp(kind, "state") == 0) {
        return DOING_STATE;
    }
    return strstr(kind, "action") != NULL ? DOING_ACTION : 0;
}

static void put_doing(brm_buffer *out, char class, const char *name)
{
    brm_buffer_add(out, &class, 1);
    put_text(out, name);
}

static void claim_doing(brm_net *session, const net_replica *replica, message_kind kind, char class,
                        const char *name)
{
    brm_buffer_clear(&session->scratch);
    put_doing(&session->scratch, class, name);
    claim_scratch(session, replica, kind, 0);
}

// A large value waits until the link has room, so only the latest of its writes may be sent.
static void claim_variable(brm_net *session, net_replica *replica, uint32_t index, brm_value value)
{
    uint32_t bit = UINT32_C(1) << index;
    if (replica->mind.unsent_variables & bit) {
        return;
    }
    brm_buffer_clear(&session->scratch);
    put_value(&session->scratch, value);
    if (session->scratch.length <= BRM_NET_MAX_EFFECT) {
        claim_scratch(session, replica, MESSAGE_SLOT, index);
    } else {
        replica->mind.unsent_variables |= bit;
    }
}

static bool read_variable(const brm_net *session, const net_replica *replica, uint32_t index,
                          brm_value *value)
{
    brm_world *world = session->def.world;
    brm_var variable = brm_find_var(world, session->variable_names[index]);
    return brm_is_alive(world, replica->public.agent) &&
           brm_get(world, replica->public.agent, variable, value) == BRM_OK;
}

void brm_net_send_large_values(brm_net *session, net_replica *replica)
{
    for (uint32_t i = 0; replica->mind.unsent_variables != 0 && i < session->def.variable_count;
         i++) {
        brm_value value;
        if (!(replica->mind.unsent_variables >> i & 1) ||
            !read_variable(session, replica, i, &value)) {
            continue;
        }
        brm_buffer_clear(&session->scratch);
        put_value(&session->scratch, value);
        if (session->scratch.length <= BRM_NET_MAX_PARCEL) {
            claim_scratch(session, replica, MESSAGE_SLOT, i);
        } else {
            session->info.oversized++;
        }
    }
    replica->mind.unsent_variables = 0;
}

// A task is entered before it is asked whether it can start, and before its rival is stopped. So
// its start is told only when something else happens.
static void confirm_start(brm_net *session)
{
    if (session->starter != NULL) {
        claim_doing(session, session->starter, MESSAGE_BEGIN, DOING_TASK, session->starting);
        session->starter = NULL;
    }
}

static void tell_of_node(brm_net *session, net_replica *replica, const brm_notice *notice)
{
    brm_node_info node = {.size = sizeof node};
    bool is_known =
        brm_describe_node(session->def.world, notice->tree, notice->node, &node) == BRM_OK;
    char class = (char)(is_known ? class_of(&node) : 0);
    if (class == DOING_TASK && notice->kind == BRM_NOTICE_ENTER) {
        session->starting = brm_intern(session->def.world, node.name);
        session->starter =
            brm_net_check_memory(session, session->starting != NULL) ? replica : NULL;
    } else if (class == DOING_ACTION && notice->status == BRM_SUCCESS) {
        claim_doing(session, replica, MESSAGE_ACT, class, node.name);
    } else if (class == DOING_TASK || class == DOING_STATE) {
        bool begins = notice->kind == BRM_NOTICE_ENTER;
        claim_doing(session, replica, begins ? MESSAGE_BEGIN : MESSAGE_END, class, node.name);
    }
}

void brm_net_take_notice(void *context, const brm_notice *notice)
{
    brm_net *session = context;
    net_replica *replica = map_get(&session->by_agent, notice->agent.index);
    bool has_declined = session->has_declined;
    if (replica == NULL || brm_net_is_over(session) || notice->kind == BRM_NOTICE_READ) {
        return;
    }
    session->has_declined = notice->kind == BRM_NOTICE_DECLINE;
    if (session->has_declined) {
        session->starter = NULL;
    } else if (notice->kind != BRM_NOTICE_STOP || notice->reason != BRM_STOP_PREEMPTED) {
        confirm_start(session);
    }
    if (notice->kind == BRM_NOTICE_TREE || notice->reason == BRM_STOP_RELOADED) {
        replica->mind.needs_review = true;
    } else if (notice->kind == BRM_NOTICE_ENTER || notice->kind == BRM_NOTICE_STOP ||
               (notice->kind == BRM_NOTICE_RESULT && !has_declined)) {
        tell_of_node(session, replica, notice);
    }
    for (uint32_t i = 0; notice->kind == BRM_NOTICE_WRITE && i < session->def.variable_count; i++) {
        if (strcmp(notice->name, session->variable_names[i]) == 0) {
            claim_variable(session, replica, i, notice->value);
        }
    }
}

// Tells all that the creature is running and holds. Each machine keeps what it already had.
static void review(brm_net *session, net_replica *replica)
{
    brm_world *world = session->def.world;
    brm_agent agent = replica->public.agent;
    brm_agent_info info = {.size = sizeof info};
    brm_node_info node = {.size = sizeof node};
    bool is_alive = brm_is_alive(world, agent) && brm_describe_agent(world, agent, &info) == BRM_OK;
    for (uint32_t i = 0; i < session->def.variable_count; i++) {
        brm_value value;
        if (read_variable(session, replica, i, &value)) {
            claim_variable(session, replica, i, value);
        }
    }
    brm_buffer_clear(&session->scratch);
    for (brm_node i = 0; is_alive && brm_describe_node(world, info.tree, i, &node) == BRM_OK; i++) {
        brm_status status = BRM_READY;
        char class = class_of(&node);
        if (class != 0 && brm_get_status(world, agent, i, &status) == BRM_OK &&
            status == BRM_RUNNING && session->scratch.length + NET_MAX_NAME + 2 <= NET_MAX_DOINGS) {
            put_doing(&session->scratch, class, node.name);
        }
    }
    claim_scratch(session, replica, MESSAGE_DOINGS, 0);
    replica->mind.needs_review = false;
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
    replica->mind = (net_mind){.checkpoint_due = due_after(session, phase),
                               .look.allocator = &session->def.allocator,
                               .parcel.allocator = &session->def.allocator};
    byte_reader parcel = buffer_reader(&replica->parcel);
    brm_net_check_memory(session,
                         brm_buffer_add(&replica->mind.look, known->look, known->look_length) &&
                             buffer_assign(&replica->mind.parcel, parcel));
    known->is_mine = true;
    known->placement = known->latest;
    session->info.owned++;
    known->agent = courier_unpack(&session->carrier, known->creature, parcel);
    if (brm_is_alive(session->def.world, known->agent)) {
        brm_net_check_memory(
            session,
            map_put(&session->by_agent, &session->def.allocator, known->agent.index, replica) &&
                brm_watch(session->def.world, session->observer, known->agent, true) == BRM_OK);
    }
    review(session, replica);
    brm_net_send_rest(session, replica);
    brm_net_deliver_mail(session, replica);
}

void brm_net_release(brm_net *session, net_replica *replica)
{
    brm_replica *known = &replica->public;
    brm_agent agent = known->agent;
    if (!known->is_mine) {
        return;
    }
    confirm_start(session);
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
    brm_buffer_free(&replica->mind.look);
    brm_buffer_free(&replica->mind.parcel);
    courier_dismiss(&session->carrier, known->creature, agent);
}

// Empty if none could be made.
static byte_reader pack(brm_net *session, const net_replica *replica)
{
    courier *carrier = &session->carrier;
    if (courier_pack(carrier, replica->key.id, replica->public.agent) != BRM_OK ||
        carrier->parcel.length > BRM_NET_MAX_PARCEL) {
        session->info.checkpoints_failed++;
        return (byte_reader){0};
    }
    return buffer_reader(&carrier->parcel);
}

// `kind` is a checkpoint, or a yield, which is sent even if there is nothing new.
static void checkpoint(brm_net *session, net_replica *replica, message_kind kind)
{
    net_mind *mind = &replica->mind;
    byte_reader parcel = pack(session, replica);
    uint64_t landed = parcel.left > 0 ? mind->landed : 0;
    brm_buffer_clear(&session->scratch);
    if (parcel.left > 0 && !buffer_equals(&mind->parcel, parcel)) {
        brm_patch_make(&session->scratch, buffer_reader(&mind->parcel), parcel);
        brm_net_check_memory(session, buffer_assign(&mind->parcel, parcel));
    }
    if (kind == MESSAGE_YIELD || session->scratch.length > 0 || landed > 0) {
        claim_scratch(session, replica, kind, landed);
    }
    mind->landed -= landed;
    mind->needs_checkpoint = false;
    mind->checkpoint_due = due_after(session, session->def.checkpoint_interval);
}

void brm_net_yield(brm_net *session, net_replica *replica)
{
    if (replica->public.is_mine) {
        confirm_start(session);
        brm_net_send_rest(session, replica);
        checkpoint(session, replica, MESSAGE_YIELD);
        brm_net_release(session, replica);
    }
}

// The most that is waiting to go to a machine that is in touch.
static size_t longest_backlog(const brm_net *session)
{
    size_t longest = session->is_host ? 0 : session->claims.kept.length;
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
         i < session->replicas.count && backlog + session->claims.open.length < CONGESTED / 2;
         i++) {
        session->next_large_sender = (session->next_large_sender + 1) % session->replicas.count;
        net_replica *replica = session->replicas.items[session->next_large_sender];
        if (replica->public.is_mine) {
            brm_net_send_large_values(session, replica);
        }
    }
}

void brm_net_tend_minds(brm_net *session)
{
    size_t backlog = longest_backlog(session);
    confirm_start(session);
    for (size_t i = 0; i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        if (!replica->public.is_mine) {
            continue;
        }
        if (replica->mind.needs_review) {
            review(session, replica);
        }
        brm_net_deliver_mail(session, replica);
        if (session->now >= replica->mind.checkpoint_due &&
            backlog + session->claims.open.length < CONGESTED) {
            checkpoint(session, replica, MESSAGE_CHECKPOINT);
        }
    }
    take_turns_at_large_values(session, backlog);
}

void brm_net_pay_checkpoints(brm_net *session)
{
    bool owes = session->owes_checkpoints;
    session->owes_checkpoints = false;
    for (size_t i = 0; owes && i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        if (replica->public.is_mine && replica->mind.needs_checkpoint) {
            checkpoint(session, replica, MESSAGE_CHECKPOINT);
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
        replica->mind.is_teleport |= is_teleport;
    }
    return result;
}

brm_result brm_net_show(brm_net *session, brm_entity creature, const void *bytes, size_t length)
{
    net_replica *replica;
    byte_reader look = {bytes, length, false};
    brm_result result = find_own(session, creature, bytes, length, &replica);
    if (result == BRM_OK && !buffer_equals(&replica->mind.look, look) &&
        brm_net_check_memory(session, buffer_assign(&replica->mind.look, look))) {
        claim_bytes(session, replica, MESSAGE_SLOT, NET_LOOK_SLOT, look);
    }
    return result;
}

brm_result brm_net_claim_deed(brm_net *session, brm_entity actor, message note)
{
    net_replica *replica = roster_find(&session->replicas, actor);
    if (actor != 0 && (replica == NULL || !replica->public.is_mine)) {
        return BRM_ERROR_STALE;
    }
    if (replica != NULL) {
        note.creature = actor;
        note.epoch = replica->public.epoch;
        replica->mind.needs_checkpoint = session->owes_checkpoints = true;
    }
    brm_net_claim(session, &note);
    return BRM_OK;
}

brm_result brm_net_tell(brm_net *session, brm_entity creature, const void *bytes, size_t length)
{
    net_replica *replica;
    message note = {.kind = MESSAGE_DEED, .bytes = {bytes, length, false}};
    brm_result result = find_own(session, creature, bytes, length, &replica);
    return result == BRM_OK ? brm_net_claim_deed(session, creature, note) : result;
}
