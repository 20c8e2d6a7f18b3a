// Positions: unreliable while a creature moves, and reliable when it stops.
#include "session.h"

enum {
    LARGEST_MOVE = 10 + 3 * 5 + 1,
    LARGEST_HEADER = 1 + 4 + 5,
    MAX_WAITING = 4 * BRM_NET_MAX_CREATURES,
};

uint64_t brm_net_stamp(const brm_net *session)
{
    return (uint64_t)((session->now - session->began_at) / BRM_MILLISECOND) % NET_STAMP_LIMIT;
}

void brm_net_send_rest(brm_net *session, net_replica *replica)
{
    net_mind *mind = &replica->mind;
    message note = brm_net_about(replica, MESSAGE_REST);
    note.number = brm_net_stamp(session);
    note.flag = mind->is_teleport;
    note.place = mind->sent = brm_spot_of(replica->public.latest);
    mind->is_moving = mind->is_teleport = false;
    brm_net_claim(session, &note);
}

static void queue_move(brm_net *session, net_replica *replica, net_move move)
{
    net_title *title = roster_find(&session->titles, move.creature);
    brm_net_add_sample(replica, move.stamp, move.place, false, false);
    if (title != NULL) {
        title->place = brm_spot_of(replica->public.latest);
    }
    if (session->move_count < MAX_WAITING &&
        brm_reserve_array(&session->def.allocator, &session->moves, &session->move_capacity,
                          session->move_count + 1, sizeof move)) {
        session->moves[session->move_count++] = move;
    }
}

static void gather_own_moves(brm_net *session)
{
    bool is_due = session->now >= session->next_move;
    if (is_due) {
        session->next_move = session->now + session->def.move_interval -
                             (session->now - session->next_move) % session->def.move_interval;
    }
    for (size_t i = 0; i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        net_mind *mind = &replica->mind;
        if (!replica->public.is_mine || !(is_due || mind->is_teleport)) {
            continue;
        }
        spot place = brm_spot_of(replica->public.latest);
        if (mind->is_teleport || (mind->is_moving && brm_spot_equals(place, mind->sent))) {
            brm_net_send_rest(session, replica);
        } else if (!brm_spot_equals(place, mind->sent)) {
            mind->sent = place;
            mind->is_moving = true;
            queue_move(
                session, replica,
                (net_move){session->info.self, brm_net_stamp(session), replica->key.id, place});
        }
    }
}

// Writes as many moves of one owner and stamp as fit a packet, each as a difference from the last.
static const net_move *write_batch(brm_buffer *out, const net_move *move, const net_move *end)
{
    net_move previous = {move->owner, move->stamp, 0, {{0}, 0}};
    brm_buffer_clear(out);
    put_number(out, move->owner);
    put_number(out, move->stamp);
    for (; move < end && move->owner == previous.owner && move->stamp == previous.stamp &&
           out->length + LARGEST_MOVE + LARGEST_HEADER <= BRM_NET_MAX_PACKET;
         previous = *move++) {
        put_signed(out, (int64_t)(move->creature - previous.creature));
        brm_spot_put(out, move->place, previous.place);
    }
    return move;
}

void brm_net_send_moves(brm_net *session)
{
    gather_own_moves(session);
    for (size_t sent = 0; sent < session->move_count;) {
        const net_move *first = &session->moves[sent];
        const net_move *end = session->moves + session->move_count;
        sent = (size_t)(write_batch(&session->scratch, first, end) - session->moves);
        for (size_t i = 0; i < session->links.count && !session->scratch.failed; i++) {
            const net_link *link = session->links.items[i];
            if (!session->def.is_host ||
                (link->is_admitted && link->contact.peer != first->owner)) {
                brm_net_begin_packet(session, PACKET_MOVES, &link->contact);
                brm_buffer_add(&session->packet, session->scratch.bytes, session->scratch.length);
                brm_net_send_packet(session, link->contact.address);
            }
        }
    }
    session->move_count = 0;
}

static void take_move(byte_reader *packet, net_move *move)
{
    move->creature += (uint64_t)take_signed(packet, INT64_MAX);
    move->place = brm_spot_take(packet, move->place);
}

static void accept_move(brm_net *session, const net_move *move)
{
    net_replica *replica = roster_find(&session->replicas, move->creature);
    const net_title *title = roster_find(&session->titles, move->creature);
    bool is_owners = replica != NULL && replica->public.owner == move->owner;
    // A peer may simply not have heard of a grant yet, so only the host counts a stranger's word.
    if (!session->def.is_host && is_owners) {
        brm_net_add_sample(replica, move->stamp, move->place, false, false);
    } else if (is_owners && title != NULL && title->owner == move->owner) {
        queue_move(session, replica, *move);
    } else {
        session->info.unauthorised += session->def.is_host;
    }
}

bool brm_net_take_moves(brm_net *session, brm_time now, const net_link *link, byte_reader packet)
{
    net_move move = {.owner = take_u32(&packet)};
    move.stamp = take_number(&packet, NET_STAMP_LIMIT);
    net_move trial = move;
    byte_reader whole = packet;
    while (whole.left > 0) {
        take_move(&whole, &trial);
    }
    if (whole.failed) {
        return false;
    }
    net_member *owner = roster_find(&session->members, move.owner);
    if (owner == NULL || (session->def.is_host && move.owner != link->contact.peer)) {
        session->info.unauthorised += session->def.is_host;
        return true;
    }
    brm_playback_hear(&owner->clock, now, (brm_time)move.stamp * BRM_MILLISECOND,
                      session->def.move_interval);
    while (packet.left > 0) {
        take_move(&packet, &move);
        accept_move(session, &move);
    }
    return true;
}
