// The host's part: who owns each creature, and whose word counts.
#include <math.h>

#include "../../src/util/sized_struct.h"
#include "session.h"

static void tell(brm_net *session, brm_peer peer, const message *note)
{
    net_link *link = roster_find(&session->links, peer);
    brm_buffer *out = link != NULL ? &link->stream.out : &session->news;
    brm_message_put(out, note);
    brm_net_check_memory(session, !out->failed);
}

// `exception` gets `for_it` instead.
static void tell_all_but(brm_net *session, const message *note, brm_peer exception,
                         const message *for_it)
{
    tell(session, BRM_HOST_PEER, exception == BRM_HOST_PEER ? for_it : note);
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        if (link->is_admitted) {
            tell(session, link->contact.peer, exception == link->contact.peer ? for_it : note);
        }
    }
}

static void tell_all(brm_net *session, const message *note)
{
    tell_all_but(session, note, BRM_NO_PEER, note);
}

static message about(const net_title *title, message_kind kind)
{
    return (message){.kind = kind, .creature = title->key.id, .epoch = title->epoch};
}

static bool is_candidate(const brm_net *session, brm_peer peer)
{
    const net_link *link = roster_find(&session->links, peer);
    return peer == BRM_HOST_PEER
               ? session->is_living
               : link != NULL && link->is_admitted && link->is_living && !link->is_leaving;
}

static int compare_candidates(const void *a, const void *b)
{
    brm_peer first = ((const brm_candidate *)a)->peer;
    brm_peer second = ((const brm_candidate *)b)->peer;
    return (first > second) - (first < second);
}

static uint32_t list_candidates(const brm_net *session, spot place, brm_candidate *candidates)
{
    uint32_t count = 0;
    for (size_t i = 0; i <= session->links.count; i++) {
        const net_link *link = i > 0 ? session->links.items[i - 1] : NULL;
        brm_peer peer = link != NULL ? link->contact.peer : BRM_HOST_PEER;
        if (is_candidate(session, peer)) {
            candidates[count++] = (brm_candidate){peer, INFINITY};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < session->players.count; i++) {
        const roster_key *key = session->players.items[i];
        const net_title *player = roster_find(&session->titles, key->id);
        brm_candidate *own = bsearch(&(brm_candidate){.peer = player->owner}, candidates, count,
                                     sizeof *candidates, compare_candidates);
        if (own != NULL) {
            own->distance =
                fminf(own->distance, brm_net_distance(brm_spot_placement(place).position,
                                                      brm_spot_placement(player->place).position));
        }
    }
    return count;
}

static brm_peer choose_owner(const brm_net *session, brm_entity creature, spot place)
{
    brm_candidate candidates[BRM_NET_MAX_PEERS];
    uint32_t count = list_candidates(session, place, candidates);
    if (count == 0) {
        return BRM_NO_PEER;
    }
    if (session->def.choose != NULL) {
        brm_peer chosen = session->def.choose(session->def.context, creature, candidates, count);
        if (chosen == BRM_NO_PEER || is_candidate(session, chosen)) {
            return chosen;
        }
    }
    const brm_candidate *nearest = candidates;
    for (uint32_t i = 1; i < count; i++) {
        nearest = candidates[i].distance < nearest->distance ? &candidates[i] : nearest;
    }
    return nearest->peer;
}

static void forget_title(brm_net *session, net_title *title)
{
    roster_key *player = roster_find(&session->players, title->key.id);
    if (player != NULL) {
        roster_remove(&session->players, player);
    }
    brm_buffer_free(&title->parcel);
    roster_remove(&session->titles, title);
}

// With no owner, the creature is destroyed.
static void grant(brm_net *session, net_title *title, brm_peer owner)
{
    if (owner == BRM_NO_PEER) {
        message gone = about(title, MESSAGE_GONE);
        tell_all(session, &gone);
        forget_title(session, title);
        return;
    }
    title->owner = owner;
    title->heir = BRM_NO_PEER;
    title->is_recalled = false;
    title->epoch = ++session->latest_epoch;
    message note = about(title, MESSAGE_GRANT);
    note.number = owner;
    message with_parcel = note;
    with_parcel.bytes = buffer_reader(&title->parcel);
    tell_all_but(session, &note, owner, &with_parcel);
}

static void pass_on(brm_net *session, net_title *title)
{
    grant(session, title,
          is_candidate(session, title->heir) ? title->heir
                                             : choose_owner(session, title->key.id, title->place));
}

static void recall(brm_net *session, net_title *title)
{
    message note = about(title, MESSAGE_RECALL);
    if (!title->is_recalled) {
        tell(session, title->owner, &note);
    }
    title->is_recalled = true;
}

static void judge_standing(brm_net *session, brm_peer sender, const message *note)
{
    net_link *link = roster_find(&session->links, sender);
    if (link == NULL) {
        session->is_living = note->flag;
    } else if (note->kind == MESSAGE_LEAVE) {
        link->is_leaving = true;
    } else {
        link->is_living = note->flag;
    }
    for (size_t i = 0; !is_candidate(session, sender) && i < session->titles.count; i++) {
        net_title *title = session->titles.items[i];
        if (title->owner == sender && !title->is_player) {
            recall(session, title);
        }
    }
}

void brm_net_judge(brm_net *session, brm_peer sender, const message *note)
{
    if (note->kind == MESSAGE_LIVING || note->kind == MESSAGE_LEAVE) {
        judge_standing(session, sender, note);
        return;
    }
    net_title *title = roster_find(&session->titles, note->creature);
    if (note->kind > MESSAGE_LEAVE || title == NULL || title->owner != sender ||
        title->epoch != note->epoch || (note->kind == MESSAGE_YIELD && !title->is_recalled)) {
        session->info.unauthorised++;
    } else if (note->kind == MESSAGE_SLOT && note->number != NET_LOOK_SLOT &&
               note->number >= session->def.variable_count) {
        session->info.malformed++;
    } else if (note->kind == MESSAGE_GONE) {
        grant(session, title, BRM_NO_PEER);
    } else if (note->kind < MESSAGE_GONE) {
        title->place = note->kind == MESSAGE_REST ? note->place : title->place;
        tell_all(session, note);
    } else {
        if (note->bytes.left > 0) {
            brm_net_check_memory(session, buffer_assign(&title->parcel, note->bytes));
        }
        if (note->kind == MESSAGE_YIELD) {
            pass_on(session, title);
        }
    }
}

void brm_net_admit(brm_net *session, net_link *link)
{
    brm_net_write_present(session, &link->stream.out);
    link->is_admitted = true;
    tell_all(session,
             &(message){.kind = MESSAGE_PRESENCE, .number = link->contact.peer, .flag = true});
}

void brm_net_bury(brm_net *session, brm_peer peer)
{
    for (size_t i = session->titles.count; i-- > 0;) {
        net_title *title = session->titles.items[i];
        if (title->owner == peer && title->is_player) {
            grant(session, title, BRM_NO_PEER);
        } else if (title->owner == peer) {
            pass_on(session, title);
        }
    }
    tell_all(session, &(message){.kind = MESSAGE_PRESENCE, .number = peer});
}

bool brm_net_owns_any(const brm_net *session, brm_peer peer)
{
    for (size_t i = 0; i < session->titles.count; i++) {
        const net_title *title = session->titles.items[i];
        if (title->owner == peer && !title->is_player) {
            return true;
        }
    }
    return false;
}

void brm_net_free_titles(brm_net *session)
{
    while (session->titles.count > 0) {
        forget_title(session, session->titles.items[0]);
    }
    roster_free(&session->titles);
    roster_free(&session->players);
}

static brm_result check_host(const brm_net *session)
{
    if (session == NULL || !session->def.is_host) {
        return BRM_ERROR_ARGUMENT;
    }
    return brm_net_is_over(session) ? BRM_ERROR_STALE : BRM_OK;
}

static brm_result pack_newcomer(brm_net *session, net_title *title, brm_agent agent)
{
    if (!brm_is_alive(session->def.world, agent)) {
        return agent.generation == 0 ? BRM_OK : BRM_ERROR_STALE;
    }
    courier *carrier = &session->carrier;
    brm_result result = courier_pack(carrier, title->key.id, agent);
    if (result != BRM_OK || carrier->parcel.length > BRM_NET_MAX_PARCEL) {
        return result != BRM_OK ? result : BRM_ERROR_LIMIT;
    }
    return buffer_assign(&title->parcel, buffer_reader(&carrier->parcel)) ? BRM_OK
                                                                          : BRM_ERROR_MEMORY;
}

static brm_result add_title(brm_net *session, const brm_creature_def *def, brm_peer owner)
{
    net_title *title = roster_add(&session->titles, def->creature);
    if (title == NULL) {
        return BRM_ERROR_MEMORY;
    }
    title->place = brm_spot_of(def->placement);
    title->is_player = def->is_player;
    title->parcel.allocator = &session->def.allocator;
    brm_result result = def->is_player && roster_add(&session->players, def->creature) == NULL
                            ? BRM_ERROR_MEMORY
                            : pack_newcomer(session, title, def->agent);
    if (result != BRM_OK) {
        forget_title(session, title);
        return result;
    }
    tell_all(session, &(message){.kind = MESSAGE_APPEAR,
                                 .creature = def->creature,
                                 .number = def->kind,
                                 .flag = def->is_player,
                                 .place = title->place});
    grant(session, title, owner);
    if (def->agent.generation != 0) {
        courier_dismiss(&session->carrier, def->creature, def->agent);
    }
    return BRM_OK;
}

brm_result brm_net_spawn(brm_net *session, const brm_creature_def *def)
{
    brm_creature_def asked;
    brm_result result = check_host(session);
    if (result != BRM_OK) {
        return result;
    }
    if (!brm_read_def(&asked, sizeof asked, def) || asked.creature == 0 ||
        roster_find(&session->titles, asked.creature) != NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (session->titles.count == BRM_NET_MAX_CREATURES) {
        return BRM_ERROR_LIMIT;
    }
    if (!asked.is_player) {
        asked.peer = choose_owner(session, asked.creature, brm_spot_of(asked.placement));
    }
    const net_link *link = roster_find(&session->links, asked.peer);
    if (asked.peer != BRM_HOST_PEER && (link == NULL || !link->is_admitted)) {
        return BRM_ERROR_NOT_FOUND;
    }
    return add_title(session, &asked, asked.peer);
}

brm_result brm_net_hand_over(brm_net *session, brm_entity creature, brm_peer peer)
{
    brm_result result = check_host(session);
    if (result != BRM_OK) {
        return result;
    }
    net_title *title = roster_find(&session->titles, creature);
    if (title == NULL || !is_candidate(session, peer)) {
        return BRM_ERROR_NOT_FOUND;
    }
    if (title->is_player) {
        return BRM_ERROR_ARGUMENT;
    }
    if (title->owner != peer || title->is_recalled) {
        title->heir = peer;
        recall(session, title);
    }
    return BRM_OK;
}

brm_result brm_net_remove(brm_net *session, brm_entity creature)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    const net_replica *replica = roster_find(&session->replicas, creature);
    net_title *title = roster_find(&session->titles, creature);
    if (brm_net_is_over(session) ||
        (title == NULL && (replica == NULL || !replica->public.is_mine))) {
        return BRM_ERROR_STALE;
    }
    if (title != NULL) {
        // What the host's own creature did before this must count.
        brm_net_deliver(session, &session->claims, BRM_HOST_PEER);
        title = roster_find(&session->titles, creature);
    }
    if (title != NULL) {
        grant(session, title, BRM_NO_PEER);
    } else if (!session->def.is_host) {
        message gone = brm_net_about(replica, MESSAGE_GONE);
        brm_net_claim(session, &gone);
    }
    return BRM_OK;
}
