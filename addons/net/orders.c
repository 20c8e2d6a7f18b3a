// What the host's game may order. An order is a claim like any other, so that one given by a host
// that has been replaced, and does not know it yet, is carried out by the next.
#include "../../src/util/sized_struct.h"
#include "patch.h"
#include "session.h"

static brm_result check_host(const brm_net *session)
{
    return session != NULL && !session->has_hosted ? BRM_ERROR_ARGUMENT
                                                   : brm_net_check_open(session);
}

static brm_result give(brm_net *session, const message *order)
{
    brm_net_claim(session, order);
    return session->info.state == BRM_NET_OUT_OF_MEMORY ? BRM_ERROR_MEMORY : BRM_OK;
}

static brm_result pack_newcomer(brm_net *session, const brm_creature_def *def, brm_buffer *out)
{
    if (!brm_is_alive(session->def.world, def->agent)) {
        return def->agent.generation == 0 ? BRM_OK : BRM_ERROR_STALE;
    }
    courier *carrier = &session->carrier;
    brm_result result = courier_pack(carrier, def->creature, def->agent);
    if (result != BRM_OK || carrier->parcel.length > BRM_NET_MAX_PARCEL) {
        return result != BRM_OK ? result : BRM_ERROR_LIMIT;
    }
    brm_patch_make(out, (byte_reader){0}, buffer_reader(&carrier->parcel));
    return BRM_OK;
}

static brm_result order_spawn(brm_net *session, const brm_creature_def *def)
{
    brm_buffer bytes = {.allocator = &session->def.allocator};
    put_number(&bytes, (brm_peer)(def->peer + 1));
    brm_result result = pack_newcomer(session, def, &bytes);
    if (result == BRM_OK) {
        message order = {.kind = MESSAGE_SPAWN,
                         .creature = def->creature,
                         .number = def->kind,
                         .flag = def->is_player,
                         .place = brm_spot_of(def->placement),
                         .bytes = buffer_reader(&bytes)};
        result = bytes.failed ? BRM_ERROR_MEMORY : give(session, &order);
    }
    brm_buffer_free(&bytes);
    if (result == BRM_OK && def->agent.generation != 0) {
        courier_dismiss(&session->carrier, def->creature, def->agent);
    }
    return result;
}

brm_result brm_net_spawn(brm_net *session, const brm_creature_def *def)
{
    brm_creature_def asked;
    brm_result result = check_host(session);
    if (result != BRM_OK) {
        return result;
    }
    const roster *creatures = session->is_host ? &session->rule.titles : &session->replicas;
    if (!brm_read_def(&asked, sizeof asked, def) || asked.creature == 0 ||
        roster_find(creatures, asked.creature) != NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (creatures->count >= BRM_NET_MAX_CREATURES) {
        return BRM_ERROR_LIMIT;
    }
    if (!asked.is_player) {
        asked.peer = session->is_host ? brm_net_choose_owner(session, asked.creature,
                                                             brm_spot_of(asked.placement))
                                      : BRM_NO_PEER;
    }
    if (session->is_host && brm_net_present(session, asked.peer) == NULL) {
        return BRM_ERROR_NOT_FOUND;
    }
    return order_spawn(session, &asked);
}

brm_result brm_net_hand_over(brm_net *session, brm_entity creature, brm_peer peer)
{
    brm_result result = check_host(session);
    if (result != BRM_OK) {
        return result;
    }
    const net_title *title = roster_find(&session->rule.titles, creature);
    if (peer == BRM_NO_PEER ||
        (session->is_host && (title == NULL || !brm_net_is_candidate(session, peer)))) {
        return BRM_ERROR_NOT_FOUND;
    }
    if (title != NULL && title->is_player) {
        return BRM_ERROR_ARGUMENT;
    }
    return give(session,
                &(message){.kind = MESSAGE_HAND_OVER, .creature = creature, .number = peer});
}

brm_result brm_net_remove(brm_net *session, brm_entity creature)
{
    brm_result result = brm_net_check_open(session);
    if (result != BRM_OK) {
        return result;
    }
    if (session->is_host ? roster_find(&session->rule.titles, creature) != NULL
                         : session->has_hosted) {
        return give(session, &(message){.kind = MESSAGE_REMOVE, .creature = creature});
    }
    const net_replica *replica = roster_find(&session->replicas, creature);
    if (session->is_host || replica == NULL || !replica->public.is_mine) {
        return BRM_ERROR_STALE;
    }
    message gone = brm_net_about(replica, MESSAGE_GONE);
    return give(session, &gone);
}

brm_result brm_net_disband(brm_net *session)
{
    brm_result result = check_host(session);
    return result == BRM_OK ? give(session, &(message){.kind = MESSAGE_DISBAND}) : result;
}
