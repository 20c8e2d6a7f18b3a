// A session's life, and the order of an update.
#include "session.h"

#include "../../src/util/sized_struct.h"
#include "bramble/inspect.h"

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

void brm_net_claim(brm_net *session, const message *note)
{
    net_link *host = brm_net_host_link(session);
    brm_buffer *out = host != NULL ? &host->stream.out : &session->claims;
    brm_message_put(out, note);
    brm_net_check_memory(session, !out->failed);
}

bool brm_net_deliver(brm_net *session, brm_buffer *bytes, brm_peer sender)
{
    byte_reader stream = buffer_reader(bytes);
    message_outcome outcome = MESSAGE_TAKEN;
    while (outcome != MESSAGE_INCOMPLETE && outcome != MESSAGE_ENDLESS &&
           !brm_net_is_over(session)) {
        message note;
        outcome = brm_message_take(&stream, &note);
        if (outcome == MESSAGE_TAKEN && sender == BRM_NO_PEER) {
            brm_net_hear(session, &note);
        } else if (outcome == MESSAGE_TAKEN) {
            brm_net_judge(session, sender, &note);
        }
        session->info.malformed += outcome == MESSAGE_MALFORMED || outcome == MESSAGE_ENDLESS;
    }
    brm_buffer_cut(bytes, 0, bytes->length - stream.left);
    return outcome != MESSAGE_ENDLESS;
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
    brm_node_info node = {.size = sizeof node};
    for (brm_tree tree = {1}; brm_describe_tree(session->def.world, tree, &info) == BRM_OK;
         tree.id++) {
        uint64_t hash = mix_text(0, info.name);
        for (brm_node i = 0; brm_describe_node(session->def.world, tree, i, &node) == BRM_OK; i++) {
            hash = mix(mix_text(mix_text(hash, node.text), node.label), node.end);
        }
        sum += hash;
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
    brm_time *times[] = {&def->move_interval, &def->checkpoint_interval, &def->timeout};
    const brm_time defaults[] = {100 * BRM_MILLISECOND, BRM_SECOND, BRM_SECOND};
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) {
        *times[i] = *times[i] != 0 ? *times[i] : defaults[i];
        if (*times[i] < BRM_MILLISECOND || *times[i] > 3600 * BRM_SECOND) {
            return false;
        }
    }
    def->snap_distance = def->snap_distance != 0 ? def->snap_distance : 10;
    return def->world != NULL && def->send != NULL && def->snap_distance > 0 &&
           (def->settings != NULL || def->settings_length == 0) &&
           (def->variables != NULL || def->variable_count == 0) &&
           brm_allocator_is_whole(&def->allocator);
}

static brm_result set_up(brm_net *session)
{
    const brm_net_def *def = &session->def;
    const brm_allocator *allocator = &def->allocator;
    session->settings = session->packet = session->scratch = session->claims = session->news =
        (brm_buffer){.allocator = allocator};
    session->links = (roster){.allocator = allocator, .item_size = sizeof(net_link)};
    session->titles = (roster){.allocator = allocator, .item_size = sizeof(net_title)};
    session->players = (roster){.allocator = allocator, .item_size = sizeof(roster_key)};
    session->members = (roster){.allocator = allocator, .item_size = sizeof(net_member)};
    session->replicas = (roster){.allocator = allocator, .item_size = sizeof(net_replica)};
    session->is_living = true;
    session->info.state = def->is_host ? BRM_NET_LIVE : BRM_NET_JOINING;
    session->info.self = def->is_host ? BRM_HOST_PEER : BRM_NO_PEER;
    if (!courier_open(&session->carrier, def->world, def->handover, allocator)) {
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
        brm_message_put(&session->news, &(message){.kind = MESSAGE_PRESENCE, .flag = true});
    }
    if (!brm_buffer_add(&session->settings, def->settings, def->settings_length) ||
        session->news.failed) {
        return BRM_ERROR_MEMORY;
    }
    return brm_observer_add(def->world, brm_net_take_notice, session, &session->observer);
}

static void free_session(brm_net *session)
{
    brm_allocator allocator = session->def.allocator;
    brm_buffer *buffers[] = {&session->settings, &session->packet, &session->scratch,
                             &session->claims, &session->news};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        brm_buffer_free(buffers[i]);
    }
    map_free(&session->by_agent, &allocator);
    courier_close(&session->carrier);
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

static void wind_up(brm_net *session)
{
    brm_net_close_links(session);
    brm_net_clear_replicas(session);
    brm_net_free_titles(session);
}

void brm_net_destroy(brm_net *session)
{
    if (session == NULL) {
        return;
    }
    session->is_busy = true;
    brm_net_end(session, BRM_NET_LEFT);
    wind_up(session);
    brm_observer_remove(session->def.world, session->observer);
    free_session(session);
}

void brm_net_receive(brm_net *session, brm_time now, uint64_t address, const void *bytes,
                     size_t length)
{
    if (session == NULL || session->is_busy || brm_net_is_over(session) || now < 0 ||
        now > BRM_TIME_MAX) {
        return;
    }
    session->info.bytes_received += length;
    if (length > BRM_NET_MAX_PACKET) {
        session->info.oversized++;
    } else {
        brm_net_take_packet(session, now, address, (byte_reader){bytes, length, false});
    }
}

// The game's callbacks add to the host's own queues while they are being read, so each is moved
// aside first. What a chain of callbacks still leaves waits for the next update.
static void settle_host(brm_net *session)
{
    for (int round = 0; round < 8 && session->claims.length + session->news.length > 0; round++) {
        brm_buffer *queues[] = {&session->claims, &session->news};
        for (size_t i = 0; i < 2; i++) {
            brm_buffer taken = *queues[i];
            *queues[i] = (brm_buffer){.allocator = taken.allocator};
            brm_net_deliver(session, &taken, i == 0 ? BRM_HOST_PEER : BRM_NO_PEER);
            if (queues[i]->capacity == 0) {
                *queues[i] = taken;
            } else {
                brm_buffer_free(&taken);
            }
        }
    }
}

// Replicas must have caught up with the news before a newcomer is told of them.
static void admit_newcomers(brm_net *session)
{
    for (size_t i = 0; i < session->links.count && !brm_net_is_over(session); i++) {
        net_link *link = session->links.items[i];
        if (link->has_answered && !link->is_admitted && session->news.length == 0) {
            brm_net_admit(session, link);
            settle_host(session);
        }
    }
}

brm_result brm_net_update(brm_net *session, brm_time now)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (session->is_busy || now < session->now || now > BRM_TIME_MAX) {
        return session->is_busy ? BRM_ERROR_BUSY : BRM_ERROR_TIME;
    }
    brm_time elapsed = session->has_begun ? now - session->now : 0;
    session->began_at = session->has_begun ? session->began_at : now;
    session->has_begun = session->is_busy = true;
    session->now = now;
    if (!brm_net_is_over(session)) {
        brm_net_tend_minds(session);
        brm_net_read_links(session);
    }
    if (!brm_net_is_over(session) && session->def.is_host) {
        settle_host(session);
        admit_newcomers(session);
    }
    if (!brm_net_is_over(session)) {
        brm_net_smooth(session, elapsed);
        brm_net_send_moves(session);
        brm_net_write_links(session);
    }
    if (brm_net_is_over(session)) {
        wind_up(session);
    }
    session->is_busy = false;
    return session->info.state == BRM_NET_OUT_OF_MEMORY ? BRM_ERROR_MEMORY : BRM_OK;
}

brm_result brm_describe_net(const brm_net *session, brm_net_info *info)
{
    static const char *const summaries[] = {
        [BRM_NET_JOINING] = "waiting for the host",
        [BRM_NET_LIVE] = "in the session",
        [BRM_NET_LEFT] = "left the session",
        [BRM_NET_HOST_GONE] = "the host has gone, or does not answer",
        [BRM_NET_DROPPED] = "the host dropped this machine",
        [BRM_NET_FULL] = "the session is full",
        [BRM_NET_OTHER_PROTOCOL] = "the host speaks another version of the protocol",
        [BRM_NET_OTHER_SETTINGS] = "the host has other settings",
        [BRM_NET_OTHER_BRAIN] = "the host runs another brain",
        [BRM_NET_OUT_OF_MEMORY] = "memory ran out",
    };
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_net_info filled = session->info;
    filled.summary = summaries[filled.state];
    filled.settings = session->settings.length > 0 ? session->settings.bytes : NULL;
    filled.settings_length = session->settings.length;
    filled.peers = (uint32_t)session->members.count;
    filled.creatures = (uint32_t)session->replicas.count;
    filled.minds_lost = session->carrier.minds_lost;
    return brm_write_info(info, &filled, sizeof filled) ? BRM_OK : BRM_ERROR_ARGUMENT;
}

brm_result brm_net_set_living(brm_net *session, bool is_living)
{
    if (session == NULL || brm_net_is_over(session)) {
        return session == NULL ? BRM_ERROR_ARGUMENT : BRM_ERROR_STALE;
    }
    message note = {.kind = MESSAGE_LIVING, .flag = is_living};
    if (is_living != session->is_living && session->def.is_host) {
        brm_net_judge(session, BRM_HOST_PEER, &note);
    } else if (is_living != session->is_living && brm_net_host_link(session) != NULL) {
        brm_net_claim(session, &note);
    }
    session->is_living = is_living;
    return BRM_OK;
}

brm_result brm_net_leave(brm_net *session)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (brm_net_host_link(session) == NULL) {
        brm_net_end(session, BRM_NET_LEFT);
    } else if (!session->is_leaving) {
        brm_net_claim(session, &(message){.kind = MESSAGE_LEAVE});
    }
    session->is_leaving = true;
    return BRM_OK;
}
