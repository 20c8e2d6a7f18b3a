// Positions: unreliable while a creature moves, and reliable when it stops.
#include "session.h"

enum {
    MAX_WAITING = 4 * BRM_NET_MAX_CREATURES,
};

static uint64_t make_stamp(const brm_net *session)
{
    return (uint64_t)((session->now - session->began_at) / BRM_MILLISECOND) % NET_STAMP_LIMIT;
}

void brm_net_send_rest(brm_net *session, net_replica *replica)
{
    net_owned *owned = &replica->owned;
    message note = brm_net_about(replica, MESSAGE_REST);
    note.number = make_stamp(session);
    note.flag = owned->is_teleport;
    note.place = owned->sent = brm_placement_to_wire(replica->public.latest);
    owned->is_moving = owned->is_teleport = false;
    brm_net_propose(session, &note);
}

static void queue_move(brm_net *session, net_replica *replica, net_move move)
{
    net_ownership *ownership = roster_find(&session->authority.ownerships, move.creature);
    brm_net_add_sample(replica, move.stamp, move.place, false, false);
    if (ownership != NULL) {
        ownership->place = brm_placement_to_wire(replica->public.latest);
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
        net_owned *owned = &replica->owned;
        if (!replica->public.is_mine || !(is_due || owned->is_teleport)) {
            continue;
        }
        wire_placement place = brm_placement_to_wire(replica->public.latest);
        if (owned->is_teleport ||
            (owned->is_moving && brm_wire_placement_equals(place, owned->sent))) {
            brm_net_send_rest(session, replica);
        } else if (!brm_wire_placement_equals(place, owned->sent)) {
            owned->sent = place;
            owned->is_moving = true;
            queue_move(session, replica,
                       (net_move){session->info.self, make_stamp(session), replica->key.id, place});
        }
    }
}

void brm_net_send_moves(brm_net *session)
{
    gather_own_moves(session);
    for (size_t sent = 0; sent < session->move_count;) {
        const net_move *first = &session->moves[sent];
        brm_buffer_clear(&session->scratch);
        sent += brm_move_table_put(&session->scratch, first, session->move_count - sent);
        for (size_t i = 0; i < session->links.count && !session->scratch.failed; i++) {
            const net_link *link = session->links.items[i];
            if (link->is_admitted && brm_net_is_recent(session, link->heard_at) &&
                (!session->is_host || link->peer != first->owner)) {
                brm_net_begin_packet(session, PACKET_MOVES, link->nonce, link->key.id);
                brm_buffer_add(&session->packet, session->scratch.bytes, session->scratch.length);
                brm_net_send_packet(session, link->address);
            }
        }
    }
    session->move_count = 0;
}

static void accept_move(brm_net *session, const net_move *move)
{
    net_replica *replica = roster_find(&session->replicas, move->creature);
    const net_ownership *ownership = roster_find(&session->authority.ownerships, move->creature);
    bool is_owners = replica != NULL && replica->public.owner == move->owner;
    // A peer may simply not have heard of a grant yet, so only the host counts a move that is not
    // the owner's.
    if (!session->is_host && is_owners) {
        brm_net_add_sample(replica, move->stamp, move->place, false, false);
    } else if (is_owners && ownership != NULL && ownership->owner == move->owner) {
        queue_move(session, replica, *move);
    } else {
        session->info.unauthorised += session->is_host;
    }
}

bool brm_net_take_moves(brm_net *session, brm_time now, const net_link *link, byte_reader packet)
{
    move_table table = brm_move_table_open(packet);
    move_table trial = table;
    net_move move = table.move;
    while (brm_move_table_next(&trial)) {
    }
    if (trial.failed) {
        return false;
    }
    net_member *owner = roster_find(&session->members, move.owner);
    if (owner == NULL || (session->is_host && move.owner != link->peer)) {
        session->info.unauthorised += session->is_host;
        return true;
    }
    brm_playback_hear(&owner->clock, now, (brm_time)move.stamp * BRM_MILLISECOND,
                      session->def.move_interval);
    while (brm_move_table_next(&table)) {
        accept_move(session, &table.move);
    }
    return true;
}
