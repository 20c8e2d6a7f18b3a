// The host decides which proposals to accept.
#include "session.h"

void brm_net_add_to_entry(brm_net *session, const message *note)
{
    brm_message_put(&session->authority.entry, note);
    brm_net_check_memory(session, !session->authority.entry.failed);
}

// A join token is an epoch that no grant has. Those of the first term are short enough to be tags.
static uint64_t tag_of(uint64_t token)
{
    const uint64_t half = UINT64_C(1) << (TERM_TAG_BITS - 1);
    return token < half ? token : half + brm_mix(token) % half;
}

void brm_net_begin_term(brm_net *session)
{
    const uint64_t last_round = MAX_TERM >> TERM_TAG_BITS;
    uint64_t round = session->highest_term >> TERM_TAG_BITS;
    round += round < last_round;
    session->authority.term = session->highest_term =
        round << TERM_TAG_BITS | tag_of(session->token);
    session->authority.latest_epoch = session->authority.term << EPOCH_COUNT_BITS;
    brm_net_add_to_entry(session, &(message){.kind = MESSAGE_HOST, .number = session->info.self});
}

uint64_t brm_net_next_epoch(brm_net *session)
{
    if ((session->authority.latest_epoch + 1) >> EPOCH_COUNT_BITS != session->authority.term) {
        brm_net_begin_term(session);
    }
    return ++session->authority.latest_epoch;
}

static void judge_status(brm_net *session, net_member *sender, const message *note)
{
    unsigned before = sender->decided.flags;
    if (note->kind == MESSAGE_LEAVE) {
        sender->decided.flags |= sender->key.id != session->info.self ? IS_LEAVING : 0;
    } else {
        sender->decided.flags = (before & ~(unsigned)IS_LIVING) | (note->flag ? IS_LIVING : 0);
    }
    if (sender->decided.flags != before) {
        brm_net_announce(session, sender);
    }
}

static void spawn(brm_net *session, const message *note)
{
    byte_reader patch = note->bytes;
    brm_peer owner = take_u32(&patch) - 1;
    if (patch.failed || note->creature == 0 ||
        session->authority.ownerships.count == BRM_NET_MAX_CREATURES) {
        return;
    }
    if (!note->flag && !brm_net_is_candidate(session, owner)) {
        owner = brm_net_choose_owner(session, note->creature, note->place);
    }
    net_ownership *ownership =
        brm_net_present(session, owner) != NULL
            ? brm_net_add_ownership(session, note->creature, note->flag, note->place)
            : NULL;
    if (ownership == NULL) {
        return;
    }
    message appear = *note;
    appear.kind = MESSAGE_APPEAR;
    appear.epoch = 0;
    appear.bytes = (byte_reader){0};
    brm_net_add_to_entry(session, &appear);
    if (patch.left > 0) {
        brm_net_add_to_entry(
            session,
            &(message){.kind = MESSAGE_CHECKPOINT, .creature = note->creature, .bytes = patch});
    }
    brm_net_grant(session, ownership, owner);
}

// A command may have become impossible on its way here, so that is not counted as a fault.
static void run_command(brm_net *session, const message *note)
{
    net_ownership *ownership = roster_find(&session->authority.ownerships, note->creature);
    brm_peer next_owner = (brm_peer)note->number;
    if (note->kind == MESSAGE_DISBAND) {
        brm_net_add_to_entry(session, note);
    } else if (note->kind == MESSAGE_SPAWN && ownership == NULL) {
        spawn(session, note);
    } else if (note->kind == MESSAGE_REMOVE && ownership != NULL) {
        brm_net_grant(session, ownership, BRM_NO_PEER);
    } else if (note->kind == MESSAGE_HAND_OVER && ownership != NULL && !ownership->is_player &&
               brm_net_is_candidate(session, next_owner)) {
        ownership->next_owner =
            next_owner != ownership->owner || ownership->is_recalled ? next_owner : BRM_NO_PEER;
        brm_net_review_ownership(session, ownership);
    }
}

static void accept(brm_net *session, const net_member *sender, net_ownership *ownership,
                   message note)
{
    bool is_yield = note.kind == MESSAGE_YIELD;
    if (note.kind == MESSAGE_GONE) {
        brm_net_grant(session, ownership, BRM_NO_PEER);
        return;
    }
    if (note.kind == MESSAGE_DEED) {
        note.number = sender->key.id;
        session->authority.has_held_deeds |= session->authority.recalls > 0;
    }
    note.epoch = 0; // the log's order says as much, in fewer bytes
    note.kind = is_yield ? MESSAGE_CHECKPOINT : note.kind;
    ownership->place = note.kind == MESSAGE_REST ? note.place : ownership->place;
    brm_net_add_to_entry(session, &note);
    if (is_yield) {
        brm_net_pass_on(session, ownership);
    }
}

void brm_net_judge(brm_net *session, net_member *sender, const message *note)
{
    net_ownership *ownership = roster_find(&session->authority.ownerships, note->creature);
    bool is_command = note->kind >= MESSAGE_SPAWN && note->kind <= MESSAGE_DISBAND;
    if (note->kind == MESSAGE_LIVING || note->kind == MESSAGE_LEAVE) {
        judge_status(session, sender, note);
    } else if (is_command && (sender->decided.flags & HAS_HOSTED)) {
        run_command(session, note);
    } else if ((note->kind == MESSAGE_POST || note->kind == MESSAGE_PROP) && note->creature == 0) {
        brm_net_add_to_entry(session, note);
    } else if (note->kind > MESSAGE_PROP || ownership == NULL ||
               ownership->owner != sender->key.id || ownership->epoch != note->epoch ||
               (note->kind == MESSAGE_YIELD && !ownership->is_recalled)) {
        session->info.unauthorised++;
    } else if (note->kind == MESSAGE_VALUE && note->number != NET_LOOK_INDEX &&
               note->number >= session->def.variable_count) {
        session->info.malformed++;
    } else {
        accept(session, sender, ownership, *note);
    }
}
