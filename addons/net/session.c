// Creating and destroying a session, and the order of an update.
#include "session.h"

#include "../../src/util/sized_struct.h"
#include "bramble/inspect.h"

#include "../support/each_tree.h"

bool brm_net_is_over(const brm_net *session)
{
    return session->info.state > BRM_NET_LIVE;
}

void brm_net_end(brm_net *session, brm_net_state state)
{
    if (!brm_net_is_over(session)) {
        session->info.state = state;
    }
}

bool brm_net_check_memory(brm_net *session, bool succeeded)
{
    if (!succeeded) {
        brm_net_end(session, BRM_NET_OUT_OF_MEMORY);
    }
    return succeeded;
}

brm_result brm_net_check_open(const brm_net *session)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    return brm_net_is_over(session) ? BRM_ERROR_STALE : BRM_OK;
}

bool brm_net_next_message(brm_net *session, byte_reader *messages, message *note)
{
    while (messages->left > 0 && !brm_net_is_over(session)) {
        if (brm_message_take(messages, note)) {
            return true;
        }
        session->info.malformed++;
    }
    return false;
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    uint8_t bytes[16];
    brm_store_fixed(bytes, hash, 8);
    brm_store_fixed(bytes + 8, more, 8);
    return brm_hash_bytes(BRM_HASH_START, bytes, sizeof bytes);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return mix(hash, brm_hash_bytes(BRM_HASH_START, text, strlen(text)));
}

// A sum over the trees, so that the order of loading does not count.
static uint64_t fingerprint_of(const brm_net *session)
{
    uint64_t sum = 0;
    brm_tree_info info = {.size = sizeof info};
    const brm_program *program = NULL;
    uint64_t meaning = 0;
    EACH_TREE (session->def.world, tree, info) {
        meaning = info.program == program ? meaning : brm_program_fingerprint(info.program);
        program = info.program;
        sum += mix_text(meaning, info.name);
    }
    for (uint32_t i = 0; i < session->def.variable_count; i++) {
        sum = mix_text(sum, session->variable_names[i]);
    }
    return sum;
}

static bool read_settings(brm_net_def *def, const brm_net_def *given)
{
    if (!brm_read_def(def, sizeof *def, given)) {
        return false;
    }
    brm_time *times[] = {&def->move_interval, &def->checkpoint_interval, &def->timeout,
                         &def->takeover_time};
    const brm_time defaults[] = {100 * BRM_MILLISECOND, BRM_SECOND, 30 * BRM_SECOND, BRM_SECOND};
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) {
        *times[i] = *times[i] != 0 ? *times[i] : defaults[i];
        if (*times[i] < BRM_MILLISECOND || *times[i] > 3600 * BRM_SECOND) {
            return false;
        }
    }
    def->takeover_time = def->takeover_time < def->timeout ? def->takeover_time : def->timeout;
    def->snap_distance = def->snap_distance != 0 ? def->snap_distance : 10;
    return def->world != NULL && def->send != NULL && def->snap_distance > 0 &&
           (def->settings != NULL || def->settings_length == 0) &&
           (def->variables != NULL || def->variable_count == 0) &&
           brm_allocator_is_whole(&def->allocator);
}

// Frees what they hold, and leaves them ready for use.
static void reset_buffers(brm_net *session)
{
    brm_buffer *buffers[] = {&session->settings,       &session->packet,
                             &session->scratch,        &session->proposals.open,
                             &session->proposals.kept, &session->authority.entry,
                             &session->log.frames,     &session->held_deeds};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        brm_buffer_free(buffers[i]);
        buffers[i]->allocator = &session->def.allocator;
    }
}

static brm_result set_up(brm_net *session)
{
    const brm_net_def *def = &session->def;
    const brm_allocator *allocator = &def->allocator;
    reset_buffers(session);
    session->links = (roster){.allocator = allocator, .item_size = sizeof(net_link)};
    session->authority.ownerships =
        (roster){.allocator = allocator, .item_size = sizeof(net_ownership)};
    session->authority.players = (roster){.allocator = allocator, .item_size = sizeof(roster_key)};
    session->members = (roster){.allocator = allocator, .item_size = sizeof(net_member)};
    session->replicas = (roster){.allocator = allocator, .item_size = sizeof(net_replica)};
    brm_net_init_props(session);
    brm_net_init_election(session);
    session->is_living = true;
    session->info.state = def->is_host ? BRM_NET_LIVE : BRM_NET_JOINING;
    session->info.self = session->host = def->is_host ? BRM_HOST_PEER : BRM_NO_PEER;
    if (!handover_open(&session->handover, def->world, def->handover, allocator)) {
        return BRM_ERROR_ARGUMENT;
    }
    for (uint32_t i = 0; i < def->variable_count; i++) {
        if (brm_find_var(def->world, def->variables[i]).id == 0) {
            return BRM_ERROR_NOT_FOUND;
        }
        if ((session->variable_names[i] = brm_intern(def->world, def->variables[i])) == NULL) {
            return BRM_ERROR_MEMORY;
        }
    }
    session->fingerprint = fingerprint_of(session);
    if (def->is_host) {
        brm_net_begin_session(session);
    }
    if (!brm_buffer_add(&session->settings, def->settings, def->settings_length) ||
        brm_net_is_over(session)) {
        return BRM_ERROR_MEMORY;
    }
    return brm_observer_add(def->world, brm_net_take_notice, session, &session->observer);
}

static void free_session(brm_net *session)
{
    brm_allocator allocator = session->def.allocator;
    reset_buffers(session);
    roster_free(&session->members);
    map_free(&session->by_agent, &allocator);
    free_value_room(&session->room, &allocator);
    handover_close(&session->handover);
    brm_release_array(&allocator, session->moves, session->move_capacity, sizeof *session->moves);
    brm_release_array(&allocator, session, 1, sizeof *session);
}

brm_result brm_net_create(const brm_net_def *def, brm_net **session)
{
    brm_net_def settings;
    if (session != NULL) {
        *session = NULL;
    }
    if (session == NULL || !read_settings(&settings, def)) {
        return BRM_ERROR_ARGUMENT;
    }
    if (settings.variable_count > BRM_NET_MAX_SHARED_VARS ||
        settings.settings_length > BRM_NET_MAX_EFFECT) {
        return BRM_ERROR_LIMIT;
    }
    brm_net *made = brm_allocate_array(&settings.allocator, 1, sizeof *made);
    if (made == NULL) {
        return BRM_ERROR_MEMORY;
    }
    made->def = settings;
    brm_result result = set_up(made);
    if (result == BRM_OK) {
        *session = made;
    } else {
        free_session(made);
    }
    return result;
}

static void shut_down(brm_net *session)
{
    brm_net_close_links(session, true);
    while (session->replicas.count > 0) {
        brm_net_vanish(session, session->replicas.items[session->replicas.count - 1]);
    }
    roster_free(&session->replicas);
    roster_free(&session->members);
    roster_free(&session->election.reports);
    brm_net_free_props(session);
    brm_net_free_ownerships(session);
}

void brm_net_destroy(brm_net *session)
{
    if (session == NULL) {
        return;
    }
    session->is_busy = true;
    brm_net_end(session, BRM_NET_LEFT);
    shut_down(session);
    brm_observer_remove(session->def.world, session->observer);
    free_session(session);
}

// The time of the first call tells this run from others.
static void begin(brm_net *session, brm_time now)
{
    if (session->has_begun) {
        return;
    }
    uint64_t run = mix(session->def.nonce, (uint64_t)now);
    session->has_begun = true;
    session->now = session->began_at = now;
    session->leader.nonce = (uint32_t)(run >> 32);
    if (session->is_host) {
        session->id = run;
    } else {
        brm_net_follow(session, BRM_NO_PEER, 0);
    }
}

void brm_net_trust_transport(brm_net *session)
{
    if (session != NULL) {
        session->is_trusted = true;
    }
}

void brm_net_refuse(brm_net *session, brm_net_state reason)
{
    if (session != NULL && session->info.state == BRM_NET_JOINING && reason > BRM_NET_LIVE &&
        reason <= BRM_NET_INSECURE) {
        brm_net_end(session, reason);
    }
}

void brm_net_receive(brm_net *session, brm_time now, uint64_t address, const void *bytes,
                     size_t length)
{
    if (brm_net_check_open(session) != BRM_OK || session->is_busy || !session->is_trusted ||
        now < 0 || now > BRM_TIME_MAX) {
        return;
    }
    begin(session, now);
    session->received_at = now;
    session->info.bytes_received += length;
    if (length > BRM_NET_MAX_PACKET) {
        session->info.oversized++;
    } else {
        brm_net_take_packet(session, now, address, (byte_reader){bytes, length, false});
    }
}

// What a chain of the game's callbacks still leaves after some rounds waits for the next update.
void brm_net_publish(brm_net *session)
{
    net_authority *authority = &session->authority;
    for (int round = 0; round < 8 && !brm_net_is_over(session); round++) {
        if (authority->needs_review) {
            brm_net_review_ownerships(session);
        }
        brm_net_end_batch(session);
        if (authority->entry.length == 0 ||
            !brm_net_check_memory(session, !authority->entry.failed)) {
            return;
        }
        byte_reader frame =
            brm_log_append(&session->log, authority->term, buffer_reader(&authority->entry));
        brm_buffer_clear(&authority->entry);
        for (size_t i = 0; i < session->links.count; i++) {
            net_link *link = session->links.items[i];
            if (link->is_admitted) {
                brm_buffer_add(&link->stream.out, frame.next, frame.left);
            }
        }
        if (brm_net_check_memory(session, frame.left > 0)) {
            byte_reader entry = take_blob(&frame);
            take_number(&entry, MAX_TERM);
            brm_net_apply(session, entry);
        }
    }
}

static void exchange_messages(brm_net *session, brm_time elapsed)
{
    brm_net_update_owned(session);
    if (!session->is_host) {
        brm_net_read_host(session);
    }
    if (!brm_net_is_over(session)) {
        brm_net_review_role(session, elapsed);
    }
    if (brm_net_can_publish(session)) {
        brm_net_publish(session);
        brm_net_read_guests(session);
        brm_net_publish(session);
    } else if (!session->is_host) {
        brm_net_end_batch(session);
    }
    const net_link *host = brm_net_host_link(session);
    uint64_t stable = session->is_host                    ? brm_net_stable_index(session)
                      : host != NULL && host->is_admitted ? host->index
                                                          : 0;
    brm_net_release_batches(session, stable);
    brm_log_trim(&session->log, stable);
}

brm_result brm_net_update(brm_net *session, brm_time now)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (session->is_busy || now < session->now || now > BRM_TIME_MAX) {
        return session->is_busy ? BRM_ERROR_BUSY : BRM_ERROR_TIME;
    }
    begin(session, now);
    brm_time elapsed = now - session->now;
    brm_time longest_frame = session->def.takeover_time / 4;
    session->awake += elapsed < longest_frame ? elapsed : longest_frame;
    session->now = now;
    session->is_busy = true;
    if (!session->is_trusted) {
        brm_net_end(session, BRM_NET_INSECURE);
    }
    if (!brm_net_is_over(session)) {
        exchange_messages(session, elapsed);
    }
    if (!brm_net_is_over(session)) {
        brm_net_smooth(session, elapsed);
        brm_net_send_moves(session);
        brm_net_write_links(session);
        brm_net_call_members(session);
    }
    if (brm_net_is_over(session)) {
        shut_down(session);
    }
    session->is_busy = false;
    return session->info.state == BRM_NET_OUT_OF_MEMORY ? BRM_ERROR_MEMORY
           : session->info.state == BRM_NET_INSECURE    ? BRM_ERROR_ARGUMENT
                                                        : BRM_OK;
}

brm_result brm_describe_net(const brm_net *session, brm_net_info *info)
{
    static const char *const summaries[] = {
        [BRM_NET_JOINING] = "waiting for the host",
        [BRM_NET_LIVE] = "in the session",
        [BRM_NET_LEFT] = "left the session",
        [BRM_NET_HOST_GONE] = "the host has ended the session, or does not answer",
        [BRM_NET_DROPPED] = "the host dropped this machine",
        [BRM_NET_FULL] = "the session is full",
        [BRM_NET_OTHER_PROTOCOL] = "the host speaks another version of the protocol",
        [BRM_NET_OTHER_SETTINGS] = "the host has other settings",
        [BRM_NET_OTHER_BRAIN] = "the host runs another brain",
        [BRM_NET_OUT_OF_MEMORY] = "memory ran out",
        [BRM_NET_WRONG_CODE] = "the join code is wrong or missing; ask the host for it",
        [BRM_NET_INSECURE] = "the transport may be insecure; see brm_net_trust_transport()",
    };
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_net_info filled = session->info;
    const net_link *link = brm_net_host_link(session);
    bool has_host =
        session->is_host || (link != NULL && link->is_admitted && !session->election.is_seeking);
    filled.host = has_host && filled.state == BRM_NET_LIVE ? session->host : BRM_NO_PEER;
    filled.summary = filled.state == BRM_NET_LIVE && !has_host ? "looking for the host"
                                                               : summaries[filled.state];
    filled.settings = session->settings.length > 0 ? session->settings.bytes : NULL;
    filled.settings_length = session->settings.length;
    for (size_t i = 0; i < session->members.count; i++) {
        const net_member *member = session->members.items[i];
        filled.peers += member->agreed.flags & IS_PRESENT;
    }
    filled.props = (uint32_t)session->props.count;
    filled.creatures = (uint32_t)session->replicas.count;
    filled.minds_lost = session->handover.brains_lost;
    return brm_write_info(info, &filled, sizeof filled) ? BRM_OK : BRM_ERROR_ARGUMENT;
}

brm_result brm_net_set_living(brm_net *session, bool is_living)
{
    brm_result result = brm_net_check_open(session);
    if (result == BRM_OK && is_living != session->is_living) {
        session->is_living = is_living;
        brm_net_propose(session, &(message){.kind = MESSAGE_LIVING, .flag = is_living});
    }
    return result;
}

brm_result brm_net_leave(brm_net *session)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (session->token == 0 || (session->is_host && brm_net_count_in_touch(session) == 1)) {
        brm_net_end(session, BRM_NET_LEFT);
    } else if (!session->is_leaving) {
        session->is_leaving = true;
        brm_net_propose_status(session);
    }
    return BRM_OK;
}
