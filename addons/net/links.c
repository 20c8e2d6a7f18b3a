// Packets: joining, staying in touch, and parting.
#include "session.h"

enum {
    HEARTBEATS_PER_TIMEOUT = 10,
    PATIENCE_FOR_HOST = 5, // in timeouts
    GOODBYES = 3,
    MAX_BACKLOG = 256 << 20,
};

net_link *brm_net_host_link(const brm_net *session)
{
    return !session->def.is_host && session->links.count > 0 ? session->links.items[0] : NULL;
}

void brm_net_begin_packet(brm_net *session, packet_kind kind, const net_contact *to)
{
    brm_buffer_clear(&session->packet);
    put_fixed(&session->packet, kind, 1);
    put_fixed(&session->packet, to->nonce, 4);
    put_number(&session->packet, to->peer);
}

void brm_net_send_packet(brm_net *session, uint64_t address)
{
    const brm_buffer *packet = &session->packet;
    if (brm_net_check_memory(session, !packet->failed)) {
        session->info.bytes_sent += packet->length;
        session->def.send(session->def.send_context, address, packet->bytes, packet->length);
    }
}

// The start of HELLO and GOODBYE is the same in every version, so that any two can tell each other.
static void send_goodbye(brm_net *session, const net_contact *to, brm_net_state reason)
{
    brm_net_begin_packet(session, PACKET_GOODBYE, to);
    put_number(&session->packet, reason);
    if (reason == BRM_NET_OTHER_SETTINGS) {
        brm_buffer_add(&session->packet, session->settings.bytes, session->settings.length);
    }
    brm_net_send_packet(session, to->address);
}

static void send_hello(brm_net *session)
{
    brm_net_begin_packet(session, PACKET_HELLO, &(net_contact){.nonce = session->def.nonce});
    brm_buffer_add(&session->packet, NET_MAGIC, 4);
    put_number(&session->packet, NET_PROTOCOL);
    put_fixed(&session->packet, session->fingerprint, 8);
    put_number(&session->packet, session->is_living);
    brm_buffer_add(&session->packet, session->settings.bytes, session->settings.length);
    brm_net_send_packet(session, 0);
}

static net_link *add_link(brm_net *session, const net_contact *sender, brm_peer peer)
{
    net_link *link = roster_add(&session->links, peer);
    if (brm_net_check_memory(session, link != NULL) && link != NULL) {
        link->contact = *sender;
        link->contact.peer = peer;
        brm_channel_open(&link->stream, &session->def.allocator);
        link->stream.owes_ack = true;
    }
    return link;
}

static void remove_link(brm_net *session, net_link *link)
{
    brm_channel_close(&link->stream);
    roster_remove(&session->links, link);
}

static bool take_hello(brm_net *session, const net_contact *sender, byte_reader packet)
{
    const uint8_t *magic = take_bytes(&packet, 4);
    uint64_t protocol = take_number(&packet, UINT64_MAX);
    if (packet.failed || memcmp(magic, NET_MAGIC, 4) != 0) {
        return false;
    }
    if (protocol != NET_PROTOCOL) {
        send_goodbye(session, sender, BRM_NET_OTHER_PROTOCOL);
        return true;
    }
    uint64_t fingerprint = take_fixed(&packet, 8);
    bool is_living = take_number(&packet, 1) != 0;
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        if (link->contact.address == sender->address && link->contact.nonce == sender->nonce) {
            return !packet.failed;
        }
    }
    if (packet.failed) {
        return false;
    }
    if (!buffer_equals(&session->settings, packet)) {
        send_goodbye(session, sender, BRM_NET_OTHER_SETTINGS);
    } else if (fingerprint != session->fingerprint) {
        send_goodbye(session, sender, BRM_NET_OTHER_BRAIN);
    } else if (session->links.count + 1 >= BRM_NET_MAX_PEERS ||
               session->latest_peer + 1 == BRM_NO_PEER) {
        send_goodbye(session, sender, BRM_NET_FULL);
    } else {
        net_link *link = add_link(session, sender, ++session->latest_peer);
        if (link != NULL) {
            link->is_living = is_living;
        }
    }
    return true;
}

static bool take_goodbye(brm_net *session, net_link *link, byte_reader packet)
{
    brm_net_state reason = (brm_net_state)take_number(&packet, BRM_NET_OTHER_BRAIN);
    if (reason < BRM_NET_LEFT) {
        return false;
    }
    if (session->def.is_host && link != NULL) {
        link->is_broken = true;
        return true;
    }
    if (reason == BRM_NET_OTHER_SETTINGS) {
        brm_net_check_memory(session, buffer_assign(&session->settings, packet));
    }
    // The host answers a machine that it has let go as it would any stranger.
    brm_net_end(session, session->is_leaving && reason == BRM_NET_DROPPED ? BRM_NET_LEFT : reason);
    return true;
}

static bool take_stream(brm_net *session, net_link *link, brm_time now, byte_reader packet)
{
    if (!brm_channel_read(&link->stream, now, packet)) {
        return false;
    }
    link->contact.heard_at = now;
    link->has_answered = true;
    brm_net_check_memory(session, !link->stream.failed);
    return true;
}

// A machine that is joining learns its number from the host's first packet.
static bool take_answer(brm_net *session, packet_kind kind, const net_contact *sender,
                        byte_reader packet)
{
    if (kind == PACKET_GOODBYE) {
        return take_goodbye(session, NULL, packet);
    }
    if (kind != PACKET_STREAM || sender->peer == BRM_HOST_PEER) {
        return false;
    }
    net_link *link = add_link(session, sender, sender->peer);
    if (link == NULL) {
        return true;
    }
    if (!take_stream(session, link, sender->heard_at, packet)) {
        remove_link(session, link);
        return false;
    }
    session->info.self = sender->peer;
    brm_net_claim(session, &(message){.kind = MESSAGE_LIVING, .flag = session->is_living});
    return true;
}

static bool take_sound_packet(brm_net *session, packet_kind kind, const net_contact *sender,
                              byte_reader packet)
{
    bool is_host = session->def.is_host;
    if (kind == PACKET_HELLO) {
        return is_host && take_hello(session, sender, packet);
    }
    if (!is_host && session->links.count == 0 && sender->nonce == session->def.nonce) {
        return take_answer(session, kind, sender, packet);
    }
    net_link *link = roster_find(&session->links, sender->peer);
    if (link == NULL || link->contact.nonce != sender->nonce ||
        link->contact.address != sender->address) {
        session->info.unauthorised++;
        if (is_host && kind == PACKET_STREAM) {
            send_goodbye(session, sender, BRM_NET_DROPPED);
        }
        return true;
    }
    if (kind == PACKET_GOODBYE) {
        return take_goodbye(session, link, packet);
    }
    return kind == PACKET_STREAM ? take_stream(session, link, sender->heard_at, packet)
                                 : brm_net_take_moves(session, sender->heard_at, link, packet);
}

void brm_net_take_packet(brm_net *session, brm_time now, uint64_t address, byte_reader packet)
{
    net_contact sender;
    uint64_t kind = take_fixed(&packet, 1);
    sender.nonce = (uint32_t)take_fixed(&packet, 4);
    sender.peer = (brm_peer)take_number(&packet, BRM_NO_PEER - 1);
    sender.address = session->def.is_host ? address : 0;
    sender.heard_at = now;
    if (packet.failed || kind < PACKET_HELLO || kind > PACKET_MOVES ||
        !take_sound_packet(session, (packet_kind)kind, &sender, packet)) {
        session->info.malformed++;
    }
}

static void read_peer(brm_net *session, net_link *link)
{
    brm_peer peer = link->contact.peer;
    if (link->is_admitted && !brm_net_deliver(session, &link->stream.in, peer)) {
        link->is_broken = true;
    }
    bool has_left = link->is_leaving && !brm_net_owns_any(session, peer);
    if (has_left || link->is_broken ||
        session->now - link->contact.heard_at > session->def.timeout ||
        brm_channel_backlog(&link->stream) > MAX_BACKLOG) {
        bool was_admitted = link->is_admitted;
        send_goodbye(session, &link->contact, has_left ? BRM_NET_LEFT : BRM_NET_DROPPED);
        remove_link(session, link);
        if (was_admitted) {
            brm_net_bury(session, peer);
        }
    }
}

void brm_net_read_links(brm_net *session)
{
    if (session->def.is_host) {
        for (size_t i = session->links.count; i-- > 0;) {
            read_peer(session, session->links.items[i]);
        }
        return;
    }
    net_link *host = brm_net_host_link(session);
    brm_time heard_at = host != NULL ? host->contact.heard_at : session->began_at;
    if ((host != NULL && !brm_net_deliver(session, &host->stream.in, BRM_NO_PEER)) ||
        session->now - heard_at > PATIENCE_FOR_HOST * session->def.timeout) {
        brm_net_end(session, BRM_NET_HOST_GONE);
    }
}

void brm_net_write_links(brm_net *session)
{
    brm_time heartbeat = session->def.timeout / HEARTBEATS_PER_TIMEOUT;
    if (!session->def.is_host && session->links.count == 0 && session->now >= session->next_hello) {
        session->next_hello = session->now + heartbeat;
        send_hello(session);
    }
    for (size_t i = 0; i < session->links.count; i++) {
        net_link *link = session->links.items[i];
        for (bool has_more = brm_net_check_memory(session, !link->stream.out.failed); has_more;) {
            brm_net_begin_packet(session, PACKET_STREAM, &link->contact);
            has_more = brm_channel_write(&link->stream, session->now, &session->packet);
            if (has_more || link->stream.owes_ack || session->now - link->sent_at >= heartbeat) {
                brm_net_send_packet(session, link->contact.address);
                link->sent_at = session->now;
                link->stream.owes_ack = false;
            }
        }
    }
}

void brm_net_close_links(brm_net *session)
{
    while (session->links.count > 0) {
        net_link *link = session->links.items[0];
        for (int i = 0; i < GOODBYES; i++) {
            send_goodbye(session, &link->contact,
                         session->def.is_host ? BRM_NET_HOST_GONE : BRM_NET_LEFT);
        }
        remove_link(session, link);
    }
    roster_free(&session->links);
}
