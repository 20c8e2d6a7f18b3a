// The host's record of who owns each creature, and who is to own it next.
#include <math.h>

#include "session.h"

static message about(const net_ownership *ownership, message_kind kind)
{
    return (message){.kind = kind, .creature = ownership->key.id, .epoch = ownership->epoch};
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
brm_peer brm_net_choose_owner(const brm_net *session, brm_entity creature, wire_placement place)
{
    brm_candidate candidates[BRM_NET_MAX_PEERS];
    uint32_t count = list_candidates(session, 0, candidates);
    count = count > 0 ? count : list_candidates(session, IS_AWAY, candidates);
    if (count == 0) {
        return BRM_NO_PEER;
    }
    for (size_t i = 0; i < session->authority.players.count; i++) {
        const roster_key *key = session->authority.players.items[i];
        const net_ownership *player = roster_find(&session->authority.ownerships, key->id);
        brm_candidate *own = find_candidate(candidates, count, player->owner);
        if (own != NULL) {
            own->distance = fminf(
                own->distance, brm_net_distance(brm_placement_from_wire(place).position,
                                                brm_placement_from_wire(player->place).position));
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

net_ownership *brm_net_add_ownership(brm_net *session, brm_entity creature, bool is_player,
                                     wire_placement place)
{
    net_ownership *ownership = roster_add(&session->authority.ownerships, creature);
    if (ownership == NULL) {
        brm_net_check_memory(session, false);
        return NULL;
    }
    ownership->owner = ownership->next_owner = BRM_NO_PEER;
    ownership->place = place;
    ownership->is_player = is_player;
    brm_net_check_memory(session,
                         !is_player || roster_add(&session->authority.players, creature) != NULL);
    return ownership;
}

static void end_recall(net_authority *authority, net_ownership *ownership)
{
    authority->recalls -= ownership->is_recalled;
    ownership->is_recalled = false;
    if (authority->recalls == 0) {
        authority->needs_review |= authority->has_put_off;
        authority->has_held_deeds = authority->has_put_off = false;
    }
}

void brm_net_grant(brm_net *session, net_ownership *ownership, brm_peer owner)
{
    end_recall(&session->authority, ownership);
    if (owner == BRM_NO_PEER) {
        message gone = about(ownership, MESSAGE_GONE);
        roster_key *player = roster_find(&session->authority.players, ownership->key.id);
        brm_net_add_to_entry(session, &gone);
        if (player != NULL) {
            roster_remove(&session->authority.players, player);
        }
        roster_remove(&session->authority.ownerships, ownership);
        return;
    }
    ownership->owner = owner;
    ownership->next_owner = BRM_NO_PEER;
    ownership->epoch = brm_net_next_epoch(session);
    message note = about(ownership, MESSAGE_GRANT);
    note.number = owner;
    brm_net_add_to_entry(session, &note);
}

void brm_net_pass_on(brm_net *session, net_ownership *ownership)
{
    brm_net_grant(session, ownership,
                  brm_net_is_candidate(session, ownership->next_owner)
                      ? ownership->next_owner
                      : brm_net_choose_owner(session, ownership->key.id, ownership->place));
}

// Deeds wait for every recall to end, so an unbroken run of recalls would hold them for ever.
static void recall(brm_net *session, net_ownership *ownership)
{
    net_authority *authority = &session->authority;
    if (authority->has_held_deeds) {
        authority->has_put_off = true;
        return;
    }
    message note = about(ownership, MESSAGE_RECALL);
    note.number = ownership->next_owner;
    brm_net_add_to_entry(session, &note);
    ownership->is_recalled = true;
    authority->recalls++;
}

static void review_owner(brm_net *session, net_ownership *ownership, bool has_candidate)
{
    const net_member *owner = brm_net_present(session, ownership->owner);
    if (ownership->is_player) {
        if (owner == NULL) {
            brm_net_grant(session, ownership, BRM_NO_PEER);
        }
    } else if (owner == NULL || (owner->decided.flags & IS_AWAY)) {
        if (has_candidate || ownership->is_recalled || !could_own(owner, IS_AWAY)) {
            brm_net_pass_on(session, ownership);
        }
    } else if (!ownership->is_recalled &&
               (ownership->next_owner != BRM_NO_PEER || !could_own(owner, 0))) {
        recall(session, ownership);
    }
}

void brm_net_review_ownership(brm_net *session, net_ownership *ownership)
{
    review_owner(session, ownership, ownership->next_owner != BRM_NO_PEER);
}

void brm_net_review_ownerships(brm_net *session)
{
    brm_candidate candidates[BRM_NET_MAX_PEERS];
    bool has_candidate = list_candidates(session, 0, candidates) > 0;
    session->authority.needs_review = false;
    for (size_t i = session->authority.ownerships.count; i-- > 0;) {
        review_owner(session, session->authority.ownerships.items[i], has_candidate);
    }
}

void brm_net_grant_again(brm_net *session, brm_peer owner)
{
    for (size_t i = 0; i < session->authority.ownerships.count; i++) {
        net_ownership *ownership = session->authority.ownerships.items[i];
        if (ownership->owner == owner) {
            brm_net_grant(session, ownership, owner);
        }
    }
    session->authority.needs_review = true;
}

bool brm_net_owns_any(const brm_net *session, brm_peer peer)
{
    for (size_t i = 0; i < session->authority.ownerships.count; i++) {
        const net_ownership *ownership = session->authority.ownerships.items[i];
        if (ownership->owner == peer && !ownership->is_player) {
            return true;
        }
    }
    return false;
}

void brm_net_restore_ownerships(brm_net *session)
{
    for (size_t i = 0; i < session->replicas.count; i++) {
        const net_replica *replica = session->replicas.items[i];
        const brm_replica *known = &replica->public;
        net_ownership *ownership = brm_net_add_ownership(session, known->creature, known->is_player,
                                                         brm_placement_to_wire(known->latest));
        if (ownership != NULL) {
            ownership->owner = known->owner;
            ownership->epoch = known->epoch;
            ownership->is_recalled = replica->is_recalled;
            ownership->next_owner = replica->is_recalled ? replica->next_owner : BRM_NO_PEER;
        }
    }
    session->authority.recalls = session->recalls;
    session->authority.has_held_deeds = session->held_deeds.length > 0;
}

void brm_net_free_ownerships(brm_net *session)
{
    roster_free(&session->authority.ownerships);
    roster_free(&session->authority.players);
}
