// The host's judgement of claims: whose word counts.
#include "session.h"

void brm_net_tell_all(brm_net *session, const message *note)
{
    brm_message_put(&session->rule.news, note);
    brm_net_check_memory(session, !session->rule.news.failed);
}

// A ticket is an epoch that no grant has. Those of the first term are short enough to be tags.
static uint64_t tag_of(uint64_t ticket)
{
    const uint64_t half = UINT64_C(1) << (TERM_TAG_BITS - 1);
    return ticket < half ? ticket : half + brm_mix(ticket) % half;
}

void brm_net_begin_term(brm_net *session)
{
    const uint64_t last_round = MAX_TERM >> TERM_TAG_BITS;
    uint64_t round = session->highest_term >> TERM_TAG_BITS;
    round += round < last_round;
    session->rule.term = session->highest_term = round << TERM_TAG_BITS | tag_of(session->ticket);
    session->rule.latest_epoch = session->rule.term << EPOCH_COUNT_BITS;
    brm_net_tell_all(session, &(message){.kind = MESSAGE_HOST, .number = session->info.self});
}

uint64_t brm_net_next_epoch(brm_net *session)
{
    if ((session->rule.latest_epoch + 1) >> EPOCH_COUNT_BITS != session->rule.term) {
        brm_net_begin_term(session);
    }
    return ++session->rule.latest_epoch;
}

static void judge_standing(brm_net *session, net_member *sender, const message *note)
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
        session->rule.titles.count == BRM_NET_MAX_CREATURES) {
        return;
    }
    if (!note->flag && !brm_net_is_candidate(session, owner)) {
        owner = brm_net_choose_owner(session, note->creature, note->place);
    }
    net_title *title = brm_net_present(session, owner) != NULL
                           ? brm_net_add_title(session, note->creature, note->flag, note->place)
                           : NULL;
    if (title == NULL) {
        return;
    }
    message news = *note;
    news.kind = MESSAGE_APPEAR;
    news.epoch = 0;
    news.bytes = (byte_reader){0};
    brm_net_tell_all(session, &news);
    if (patch.left > 0) {
        brm_net_tell_all(
            session,
            &(message){.kind = MESSAGE_CHECKPOINT, .creature = note->creature, .bytes = patch});
    }
    brm_net_grant(session, title, owner);
}

// An order that cannot be carried out was overtaken on its way, which is no one's fault.
static void obey(brm_net *session, const message *note)
{
    net_title *title = roster_find(&session->rule.titles, note->creature);
    brm_peer heir = (brm_peer)note->number;
    if (note->kind == MESSAGE_DISBAND) {
        brm_net_tell_all(session, note);
    } else if (note->kind == MESSAGE_SPAWN && title == NULL) {
        spawn(session, note);
    } else if (note->kind == MESSAGE_REMOVE && title != NULL) {
        brm_net_grant(session, title, BRM_NO_PEER);
    } else if (note->kind == MESSAGE_HAND_OVER && title != NULL && !title->is_player &&
               brm_net_is_candidate(session, heir)) {
        title->heir = heir != title->owner || title->is_recalled ? heir : BRM_NO_PEER;
        brm_net_review_title(session, title);
    }
}

static void accept(brm_net *session, const net_member *sender, net_title *title, message note)
{
    bool is_yield = note.kind == MESSAGE_YIELD;
    if (note.kind == MESSAGE_GONE) {
        brm_net_grant(session, title, BRM_NO_PEER);
        return;
    }
    if (note.kind == MESSAGE_DEED) {
        note.number = sender->key.id;
        session->rule.has_held_deeds |= session->rule.recalls > 0;
    }
    note.epoch = 0; // the log's order says as much, in fewer bytes
    note.kind = is_yield ? MESSAGE_CHECKPOINT : note.kind;
    title->place = note.kind == MESSAGE_REST ? note.place : title->place;
    brm_net_tell_all(session, &note);
    if (is_yield) {
        brm_net_pass_on(session, title);
    }
}

void brm_net_judge(brm_net *session, net_member *sender, const message *note)
{
    net_title *title = roster_find(&session->rule.titles, note->creature);
    bool is_order = note->kind >= MESSAGE_SPAWN && note->kind <= MESSAGE_DISBAND;
    if (note->kind == MESSAGE_LIVING || note->kind == MESSAGE_LEAVE) {
        judge_standing(session, sender, note);
    } else if (is_order && (sender->decided.flags & HAS_HOSTED)) {
        obey(session, note);
    } else if ((note->kind == MESSAGE_POST || note->kind == MESSAGE_PROP) && note->creature == 0) {
        brm_net_tell_all(session, note);
    } else if (note->kind > MESSAGE_PROP || title == NULL || title->owner != sender->key.id ||
               title->epoch != note->epoch ||
               (note->kind == MESSAGE_YIELD && !title->is_recalled)) {
        session->info.unauthorised++;
    } else if (note->kind == MESSAGE_SLOT && note->number != NET_LOOK_SLOT &&
               note->number >= session->def.variable_count) {
        session->info.malformed++;
    } else {
        accept(session, sender, title, *note);
    }
}
