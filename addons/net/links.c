// Packets between a host and a guest: asking for a link, staying in touch, and parting.
#include "session.h"

enum {
    GOODBYES = 3,
    // Each guest may be asking for a new link while it has an old one.
    MAX_LINKS = 2 * BRM_NET_MAX_PEERS,
};

// As the reason of a goodbye: the host has no such link, and a new one may be asked for.
#define LINK_UNKNOWN BRM_NET_JOINING
// Likewise, from a guest to a newcomer: the host's address follows.
#define HOST_ELSEWHERE BRM_NET_LIVE

bool brm_net_is_recent(const brm_net *session, brm_time heard_at)
{
    return session->awake - heard_at <= session->def.takeover_time;
}

void brm_net_begin_packet(brm_net *session, packet_kind kind, uint32_t nonce, uint64_t link)
{
    brm_buffer_clear(&session->packet);
    put_packet_header(&session->packet, (packet_header){kind, nonce, (uint32_t)link});
}

void brm_net_send_packet(brm_net *session, uint64_t address)
{
    const brm_buffer *packet = &session->packet;
    if (brm_net_check_memory(session, !packet->failed)) {
        session->info.bytes_sent += packet->length;
        session->def.send(session->def.send_context, address == session->join_address ? 0 : address,
                          packet->bytes, packet->length);
    }
}

static void say_goodbye(brm_net *session, uint64_t address, packet_header to, brm_net_state reason)
{
    brm_net_begin_packet(session, PACKET_GOODBYE, to.nonce, to.link);
    put_number(&session->packet, reason);
    if (reason == BRM_NET_OTHER_SETTINGS) {
        brm_buffer_add(&session->packet, session->settings.bytes, session->settings.length);
    } else if (reason == HOST_ELSEWHERE) {
        put_number(&session->packet, session->leader.address);
    }
    brm_net_send_packet(session, address);
}

void brm_net_send_goodbye(brm_net *session, const net_link *link, brm_net_state reason)
{
    packet_header to = {.nonce = link->nonce, .link = (uint32_t)link->key.id};
    for (int i = 0; i < GOODBYES; i++) {
        say_goodbye(session, link->address, to, reason);
    }
}

static void send_hello(brm_net *session)
{
    brm_buffer *out = &session->packet;
    brm_net_begin_packet(session, PACKET_HELLO, session->leader.nonce, 0);
    put_version(out);
    put_fixed(out, session->fingerprint, 8);
    put_number(out, session->is_living);
    put_number(out, session->is_leaving);
    put_number(out, session->def.identity);
    put_number(out, session->token);
    put_number(out, session->id);
    put_number(out, session->info.self);
    put_number(out, session->highest_term);
    brm_log_put_position(out, session->awaits_grants ? (log_position){0} : session->log.end);
    brm_buffer_add(out, session->settings.bytes, session->settings.length);
    brm_net_send_packet(session, session->leader.address);
    // The host that a newcomer was sent on to may have gone since.
    if (session->token == 0 && session->leader.address != 0) {
        brm_net_send_packet(session, 0);
    }
}

static net_link *add_link(brm_net *session, uint64_t number, uint64_t address, uint32_t nonce)
{
    net_link *link = roster_add(&session->links, number);
    if (brm_net_check_memory(session, link != NULL) && link != NULL) {
        link->address = address;
        link->nonce = nonce;
        link->peer = BRM_NO_PEER;
        link->made_at = link->heard_at = session->awake;
        brm_channel_open(&link->stream, &session->def.allocator);
        link->stream.owes_ack = true;
    }
    return link;
}

void brm_net_remove_link(brm_net *session, net_link *link)
{
    net_member *member = roster_find(&session->members, link->peer);
    if (member != NULL && member->link == link) {
        member->link = NULL;
    }
    brm_channel_close(&link->stream);
    roster_remove(&session->links, link);
}

static bool has_link(const brm_net *session, uint64_t address, uint32_t nonce)
{
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        if (link->address == address && link->nonce == nonce) {
            return true;
        }
    }
    return false;
}

static bool take_hello(brm_net *session, uint64_t address, packet_header header, byte_reader packet)
{
    uint64_t version = take_version(&packet);
    if (!packet.failed && version != NET_PROTOCOL) {
        say_goodbye(session, address, header, BRM_NET_OTHER_PROTOCOL);
        return true;
    }
    uint64_t fingerprint = take_fixed(&packet, 8);
    net_hello hello = {.is_living = take_number(&packet, 1) != 0};
    hello.is_leaving = take_number(&packet, 1) != 0;
    hello.identity = take_number(&packet, UINT64_MAX);
    hello.token = take_number(&packet, UINT64_MAX);
    uint64_t id = take_number(&packet, UINT64_MAX);
    hello.peer = take_u32(&packet);
    hello.highest_term = take_number(&packet, MAX_TERM);
    hello.position = brm_log_take_position(&packet);
    if (packet.failed || has_link(session, address, header.nonce)) {
        return !packet.failed;
    }
    if (!session->is_host) {
        const net_link *host = brm_net_host_link(session);
        if (hello.token == 0 && host != NULL && host->is_admitted &&
            brm_net_is_recent(session, host->heard_at)) {
            say_goodbye(session, address, header, HOST_ELSEWHERE);
        }
    } else if (hello.token != 0 && id != session->id) {
        session->info.unauthorised++;
    } else if (!buffer_equals(&session->settings, packet)) {
        say_goodbye(session, address, header, BRM_NET_OTHER_SETTINGS);
    } else if (fingerprint != session->fingerprint) {
        say_goodbye(session, address, header, BRM_NET_OTHER_BRAIN);
    } else if (session->links.count < MAX_LINKS) {
        session->latest_link = session->latest_link % UINT32_MAX + 1;
        net_link *link = roster_find(&session->links, session->latest_link) == NULL
                             ? add_link(session, session->latest_link, address, header.nonce)
                             : NULL;
        if (link != NULL) {
            link->hello = hello;
        }
    }
    return true;
}

// `link` is NULL if the host turns a hello down.
static bool take_goodbye(brm_net *session, net_link *link, byte_reader packet)
{
    brm_net_state reason = (brm_net_state)take_number(&packet, BRM_NET_OTHER_BRAIN);
    uint64_t elsewhere = reason == HOST_ELSEWHERE ? take_number(&packet, UINT64_MAX) : 0;
    if (packet.failed) {
        return false;
    }
    if (reason == HOST_ELSEWHERE) {
        if (link == NULL && session->token == 0) {
            session->leader.address = elsewhere;
        }
        return true;
    }
    bool is_lost = reason == LINK_UNKNOWN || reason == BRM_NET_HOST_GONE;
    if (link != NULL && (session->is_host || is_lost)) {
        // What came before it is still to be read.
        link->is_broken = true;
        link->has_left |= reason != LINK_UNKNOWN;
    } else if (!is_lost) {
        if (reason == BRM_NET_OTHER_SETTINGS) {
            brm_net_check_memory(session, buffer_assign(&session->settings, packet));
        }
        brm_net_end(session, reason);
    }
    return true;
}

static bool take_stream(brm_net *session, net_link *link, brm_time now, byte_reader packet)
{
    uint64_t index = take_number(&packet, INT64_MAX);
    if (packet.failed || !brm_channel_read(&link->stream, now, packet)) {
        return false;
    }
    link->index = index > link->index ? index : link->index;
    link->heard_at = session->awake;
    link->has_answered = true;
    brm_net_check_memory(session, !link->stream.failed);
    return true;
}

// A guest learns its link's number from the host's first packet.
static bool take_answer(brm_net *session, brm_time now, uint64_t address, packet_header header,
                        byte_reader packet)
{
    if (header.kind != PACKET_STREAM) {
        return header.kind == PACKET_MOVES || take_goodbye(session, NULL, packet);
    }
    // A newcomer may have asked two machines.
    bool is_join_address =
        session->token == 0 && (session->leader.address == 0 || address != session->leader.address);
    net_link *link = add_link(session, header.link,
                              is_join_address ? address : session->leader.address, header.nonce);
    if (link != NULL && !take_stream(session, link, now, packet)) {
        brm_net_remove_link(session, link);
        return false;
    }
    if (is_join_address) {
        session->join_address = session->leader.address = address;
    }
    return true;
}

static bool take_linked_packet(brm_net *session, brm_time now, uint64_t address,
                               packet_header header, byte_reader packet)
{
    if (!session->is_host && session->leader.is_known && session->links.count == 0 &&
        header.nonce == session->leader.nonce) {
        return take_answer(session, now, address, header, packet);
    }
    net_link *link = roster_find(&session->links, header.link);
    if (link == NULL || link->nonce != header.nonce ||
        (session->is_host && link->address != address)) {
        session->info.unauthorised += header.kind != PACKET_GOODBYE;
        if (session->is_host && header.kind == PACKET_STREAM) {
            say_goodbye(session, address, header, LINK_UNKNOWN);
        }
        return true;
    }
    if (header.kind == PACKET_GOODBYE) {
        return take_goodbye(session, link, packet);
    }
    return header.kind == PACKET_STREAM
               ? take_stream(session, link, now, packet)
               : !link->is_admitted || brm_net_take_moves(session, now, link, packet);
}

void brm_net_take_packet(brm_net *session, brm_time now, uint64_t address, byte_reader packet)
{
    packet_header header = take_packet_header(&packet);
    bool is_sound = !packet.failed;
    if (is_sound && header.kind == PACKET_HELLO) {
        is_sound = take_hello(session, address, header, packet);
    } else if (is_sound && header.kind == PACKET_REPORT) {
        is_sound = brm_net_take_report(session, address, packet);
    } else if (is_sound) {
        is_sound = take_linked_packet(session, now, address, header, packet);
    }
    session->info.malformed += !is_sound;
}

static void write_link(brm_net *session, net_link *link, uint64_t index, brm_time heartbeat)
{
    // Resending to a machine that has stalled would only fill its socket.
    bool is_heard = brm_net_is_recent(session, link->heard_at);
    bool is_due = link->stream.owes_ack || session->now - link->sent_at >= heartbeat;
    for (bool has_more = is_heard || is_due; has_more; has_more = has_more && is_heard) {
        brm_net_begin_packet(session, PACKET_STREAM, link->nonce, link->key.id);
        put_number(&session->packet, link->is_admitted ? index : 0);
        has_more = brm_channel_write(&link->stream, session->now, &session->packet);
        if (has_more || is_due) {
            brm_net_send_packet(session, link->address);
            link->sent_at = session->now;
            link->stream.owes_ack = is_due = false;
        }
    }
}

void brm_net_write_links(brm_net *session)
{
    brm_time heartbeat = session->def.takeover_time / HEARTBEATS_PER_TAKEOVER;
    uint64_t index = session->is_host ? brm_net_stable_index(session) : session->log.end.index;
    if (!session->is_host && session->leader.is_known && session->links.count == 0 &&
        session->now >= session->next_hello) {
        session->next_hello = session->now + heartbeat;
        send_hello(session);
    }
    for (size_t i = 0; i < session->links.count; i++) {
        net_link *link = session->links.items[i];
        if (brm_net_check_memory(session, !link->stream.out.failed)) {
            write_link(session, link, index, heartbeat);
        }
    }
}

void brm_net_close_links(brm_net *session, bool says_goodbye)
{
    while (session->links.count > 0) {
        net_link *link = session->links.items[0];
        if (says_goodbye) {
            brm_net_send_goodbye(session, link,
                                 session->is_host ? BRM_NET_HOST_GONE : BRM_NET_LEFT);
        }
        brm_net_remove_link(session, link);
    }
    roster_free(&session->links);
}
