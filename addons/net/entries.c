// Applies the log's entries, or a copy of the whole session if this machine has missed them.
#include "session.h"

static void report_presence(const brm_net *session, const net_member *member, bool is_present)
{
    if (session->def.presence != NULL) {
        session->def.presence(session->def.context, (brm_peer)member->key.id, is_present);
    }
}

static void take_status(brm_net *session, brm_peer peer, member_status agreed)
{
    net_member *member = roster_find(&session->members, peer);
    if (member == NULL && session->members.count >= (size_t)MAX_MEMBERS << session->is_copying) {
        session->info.malformed++;
        return;
    }
    member = member != NULL ? member : roster_add(&session->members, peer);
    if (member == NULL) {
        brm_net_check_memory(session, false);
        return;
    }
    bool was_present = member->agreed.flags & IS_PRESENT;
    bool is_present = agreed.flags & IS_PRESENT;
    bool is_same = member->agreed.token == agreed.token;
    if (was_present && !(is_present && is_same)) {
        member->agreed.flags = 0;
        report_presence(session, member, false);
    }
    member->agreed = agreed;
    member->copy = session->copy;
    member->clock = is_same ? member->clock : (playback){0};
    bool is_self = peer == session->info.self && agreed.token == session->token;
    if (is_self && is_present && session->info.state == BRM_NET_JOINING) {
        session->info.state = BRM_NET_LIVE;
    }
    if (is_present && !(was_present && is_same)) {
        report_presence(session, member, true);
    }
    if (agreed.token == 0 && (!session->is_host || member->decided.token == 0)) {
        roster_remove(&session->members, member);
    }
}

static void take_host(brm_net *session, brm_peer host)
{
    bool is_new = host != session->host || session->log.end.index == 1;
    session->host = host;
    if (is_new && session->def.host != NULL) {
        session->def.host(session->def.context, host);
    }
}

static void take_receipt(brm_net *session, const message *note)
{
    net_member *member = roster_find(&session->members, note->number);
    byte_reader batch = note->bytes;
    if (member != NULL) {
        member->agreed.batch = take_number(&batch, UINT64_MAX);
    }
}

void brm_net_apply(brm_net *session, byte_reader entry)
{
    for (message note; brm_net_next_message(session, &entry, &note);) {
        switch (note.kind) {
        case MESSAGE_MEMBER:
            take_status(session, (brm_peer)note.number, brm_member_status_take(&note.bytes));
            break;
        case MESSAGE_TAKEN:
            take_receipt(session, &note);
            break;
        case MESSAGE_HOST:
            take_host(session, (brm_peer)note.number);
            break;
        case MESSAGE_DISBAND:
            session->is_disbanded = true;
            break;
        case MESSAGE_POST:
            brm_net_apply_post(session, &note);
            break;
        case MESSAGE_PROP:
            brm_net_apply_prop(session, &note);
            break;
        default:
            brm_net_apply_to_creature(session, &note);
        }
    }
}

void brm_net_write_copy(brm_net *session, brm_buffer *out)
{
    brm_message_put(out, &(message){.kind = MESSAGE_HOST, .number = session->host});
    for (size_t i = 0; i < session->members.count; i++) {
        const net_member *member = session->members.items[i];
        if (member->agreed.token != 0) {
            brm_message_put_member(out, (brm_peer)member->key.id, &member->agreed);
        }
    }
    brm_net_write_props(session, out);
    for (size_t i = 0; i < session->replicas.count; i++) {
        brm_net_write_replica(session, session->replicas.items[i], out);
    }
    brm_buffer_add(out, session->held_deeds.bytes, session->held_deeds.length);
    if (session->is_disbanded) {
        brm_message_put(out, &(message){.kind = MESSAGE_DISBAND});
    }
}

// A brain may hold the results of proposals that no longer count, so each goes back to its
// checkpoint.
static void reset_session(brm_net *session)
{
    brm_buffer_clear(&session->held_deeds);
    session->recalls = 0;
    for (size_t i = 0; i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        brm_net_release(session, replica);
        replica->is_recalled = replica->has_held_deeds = false;
    }
    if (session->copy++ == 0 && session->info.state == BRM_NET_JOINING) {
        return;
    }
    session->info.resets++;
    if (session->def.reset != NULL) {
        session->def.reset(session->def.context);
    }
}

void brm_net_take_copy(brm_net *session, byte_reader copy)
{
    reset_session(session);
    session->is_copying = session->awaits_grants = true;
    brm_net_apply(session, copy);
    session->is_copying = false;
    for (size_t i = session->replicas.count; i-- > 0;) {
        net_replica *replica = session->replicas.items[i];
        if (replica->copy != session->copy) {
            brm_net_vanish(session, replica);
        }
    }
    brm_net_sweep_props(session);
    for (size_t i = session->members.count; i-- > 0;) {
        const net_member *member = session->members.items[i];
        if (member->copy != session->copy) {
            take_status(session, (brm_peer)member->key.id, (member_status){0});
        }
    }
}
