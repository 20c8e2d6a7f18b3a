// The host's record of who owns each creature, and who is to own it next.
#include <math.h>

#include "session.h"

static message about(const net_title *title, message_kind kind)
{
    return (message){.kind = kind, .creature = title->key.id, .epoch = title->epoch};
}

// `away` is IS_AWAY or 0.
static bool could_own(const net_member *member, unsigned away)
{
    unsigned asked = IS_PRESENT | IS_LIVING | IS_LEAVING | IS_AWAY;
    return member != NULL && (member->decided.flags & asked) == (IS_PRESENT | IS_LIVING | away);
}

bool brm_net_is_candidate(const brm_net *session, brm_peer peer)
{
    return could_own(roster_find(&session->members, peer), 0);
}

static int compare_candidates(const void *a, const void *b)
{
    brm_peer first = ((const brm_candidate *)a)->peer;
    brm_peer second = ((const brm_candidate *)b)->peer;
    return (first > second) - (first < second);
}

static uint32_t list_candidates(const brm_net *session, unsigned away, brm_candidate *candidates)
{
    uint32_t count = 0;
    for (size_t i = 0; i < session->members.count && count < BRM_NET_MAX_PEERS; i++) {
        const net_member *member = session->members.items[i];
        if (could_own(member, away)) {
            candidates[count++] = (brm_candidate){(brm_peer)member->key.id, INFINITY};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    return count;
}

static brm_candidate *find_candidate(brm_candidate *candidates, uint32_t count, brm_peer peer)
{
    return bsearch(&(brm_candidate){.peer = peer}, candidates, count, sizeof *candidates,
                   compare_candidates);
}

// A machine that is away may be loading a level, so a creature waits there rather than be
// destroyed.
brm_peer brm_net_choose_owner(const brm_net *session, brm_entity creature, spot place)
{
    brm_candidate candidates[BRM_NET_MAX_PEERS];
    uint32_t count = list_candidates(session, 0, candidates);
    count = count > 0 ? count : list_candidates(session, IS_AWAY, candidates);
    if (count == 0) {
        return BRM_NO_PEER;
    }
    for (size_t i = 0; i < session->rule.players.count; i++) {
        const roster_key *key = session->rule.players.items[i];
        const net_title *player = roster_find(&session->rule.titles, key->id);
        brm_candidate *own = find_candidate(candidates, count, player->owner);
        if (own != NULL) {
            own->distance =
                fminf(own->distance, brm_net_distance(brm_spot_placement(place).position,
                                                      brm_spot_placement(player->place).position));
        }
    }
    if (session->def.choose != NULL) {
        brm_peer chosen = session->def.choose(session->def.context, creature, candidates, count);
        if (chosen == BRM_NO_PEER || find_candidate(candidates, count, chosen) != NULL) {
            return chosen;
        }
    }
    const brm_candidate *nearest = candidates;
    for (uint32_t i = 1; i < count; i++) {
        nearest = candidates[i].distance < nearest->distance ? &candidates[i] : nearest;
    }
    return nearest->peer;
}

net_title *brm_net_add_title(brm_net *session, brm_entity creature, bool is_player, spot place)
{
    net_title *title = roster_add(&session->rule.titles, creature);
    if (title == NULL) {
        brm_net_check_memory(session, false);
        return NULL;
    }
    title->owner = title->heir = BRM_NO_PEER;
    title->place = place;
    title->is_player = is_player;
    brm_net_check_memory(session,
                         !is_player || roster_add(&session->rule.players, creature) != NULL);
    return title;
}

static void end_recall(net_authority *rule, net_title *title)
{
    rule->recalls -= title->is_recalled;
    title->is_recalled = false;
    if (rule->recalls == 0) {
        rule->needs_review |= rule->has_put_off;
        rule->has_held_deeds = rule->has_put_off = false;
    }
}

void brm_net_grant(brm_net *session, net_title *title, brm_peer owner)
{
    end_recall(&session->rule, title);
    if (owner == BRM_NO_PEER) {
        message gone = about(title, MESSAGE_GONE);
        roster_key *player = roster_find(&session->rule.players, title->key.id);
        brm_net_tell_all(session, &gone);
        if (player != NULL) {
            roster_remove(&session->rule.players, player);
        }
        roster_remove(&session->rule.titles, title);
        return;
    }
    title->owner = owner;
    title->heir = BRM_NO_PEER;
    title->epoch = brm_net_next_epoch(session);
    message note = about(title, MESSAGE_GRANT);
    note.number = owner;
    brm_net_tell_all(session, &note);
}

void brm_net_pass_on(brm_net *session, net_title *title)
{
    brm_net_grant(session, title,
                  brm_net_is_candidate(session, title->heir)
                      ? title->heir
                      : brm_net_choose_owner(session, title->key.id, title->place));
}

// Deeds wait for every recall to end, so an unbroken run of recalls would hold them for ever.
static void recall(brm_net *session, net_title *title)
{
    net_authority *rule = &session->rule;
    if (rule->has_held_deeds) {
        rule->has_put_off = true;
        return;
    }
    message note = about(title, MESSAGE_RECALL);
    note.number = title->heir;
    brm_net_tell_all(session, &note);
    title->is_recalled = true;
    rule->recalls++;
}

static void review(brm_net *session, net_title *title, bool has_candidate)
{
    const net_member *owner = brm_net_present(session, title->owner);
    if (title->is_player) {
        if (owner == NULL) {
            brm_net_grant(session, title, BRM_NO_PEER);
        }
    } else if (owner == NULL || (owner->decided.flags & IS_AWAY)) {
        if (has_candidate || title->is_recalled || !could_own(owner, IS_AWAY)) {
            brm_net_pass_on(session, title);
        }
    } else if (!title->is_recalled && (title->heir != BRM_NO_PEER || !could_own(owner, 0))) {
        recall(session, title);
    }
}

void brm_net_review_title(brm_net *session, net_title *title)
{
    review(session, title, title->heir != BRM_NO_PEER);
}

void brm_net_review_titles(brm_net *session)
{
    brm_candidate candidates[BRM_NET_MAX_PEERS];
    bool has_candidate = list_candidates(session, 0, candidates) > 0;
    session->rule.needs_review = false;
    for (size_t i = session->rule.titles.count; i-- > 0;) {
        review(session, session->rule.titles.items[i], has_candidate);
    }
}

void brm_net_grant_again(brm_net *session, brm_peer owner)
{
    for (size_t i = 0; i < session->rule.titles.count; i++) {
        net_title *title = session->rule.titles.items[i];
        if (title->owner == owner) {
            brm_net_grant(session, title, owner);
        }
    }
    session->rule.needs_review = true;
}

bool brm_net_owns_any(const brm_net *session, brm_peer peer)
{
    for (size_t i = 0; i < session->rule.titles.count; i++) {
        const net_title *title = session->rule.titles.items[i];
        if (title->owner == peer && !title->is_player) {
            return true;
        }
    }
    return false;
}

void brm_net_restore_titles(brm_net *session)
{
    for (size_t i = 0; i < session->replicas.count; i++) {
        const net_replica *replica = session->replicas.items[i];
        const brm_replica *known = &replica->public;
        net_title *title = brm_net_add_title(session, known->creature, known->is_player,
                                             brm_spot_of(known->latest));
        if (title != NULL) {
            title->owner = known->owner;
            title->epoch = known->epoch;
            title->is_recalled = replica->is_recalled;
            title->heir = replica->is_recalled ? replica->heir : BRM_NO_PEER;
        }
    }
    session->rule.recalls = session->recalls;
    session->rule.has_held_deeds = session->held_deeds.length > 0;
}

void brm_net_free_titles(brm_net *session)
{
    roster_free(&session->rule.titles);
    roster_free(&session->rule.players);
}
