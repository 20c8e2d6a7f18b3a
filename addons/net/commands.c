// Spawning, handing over, removing and disbanding. Each command is a proposal, so if its sender has
// been replaced as host and does not know it yet, the next host carries it out.
#include "../../src/util/sized_struct.h"
#include "patch.h"
#include "session.h"

static brm_result check_host(const brm_net *session)
{
    return session != NULL && !session->has_hosted ? BRM_ERROR_ARGUMENT
                                                   : brm_net_check_open(session);
}

static brm_result send_command(brm_net *session, const message *command)
{
    brm_net_propose(session, command);
    return session->info.state == BRM_NET_OUT_OF_MEMORY ? BRM_ERROR_MEMORY : BRM_OK;
}

static brm_result pack_newcomer(brm_net *session, const brm_creature_def *def, brm_buffer *out)
{
    if (!brm_is_alive(session->def.world, def->agent)) {
        return def->agent.generation == 0 ? BRM_OK : BRM_ERROR_STALE;
    }
    handover_state *handover = &session->handover;
    brm_result result = handover_pack(handover, def->creature, def->agent);
    if (result != BRM_OK || handover->packed.length > BRM_NET_MAX_PARCEL) {
        return result != BRM_OK ? result : BRM_ERROR_LIMIT;
    }
    brm_patch_make(out, (byte_reader){0}, buffer_reader(&handover->packed));
    return BRM_OK;
}

static brm_result send_spawn(brm_net *session, const brm_creature_def *def)
{
    brm_buffer bytes = {.allocator = &session->def.allocator};
    put_number(&bytes, (brm_peer)(def->peer + 1));
    brm_result result = pack_newcomer(session, def, &bytes);
    if (result == BRM_OK) {
        message command = {.kind = MESSAGE_SPAWN,
                           .creature = def->creature,
                           .number = def->kind,
                           .flag = def->is_player,
                           .place = brm_placement_to_wire(def->placement),
                           .bytes = buffer_reader(&bytes)};
        result = bytes.failed ? BRM_ERROR_MEMORY : send_command(session, &command);
    }
    brm_buffer_free(&bytes);
    if (result == BRM_OK && def->agent.generation != 0) {
        handover_depart(&session->handover, def->creature, def->agent);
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
    const roster *creatures =
        session->is_host ? &session->authority.ownerships : &session->replicas;
    if (!brm_read_def(&asked, sizeof asked, def) || asked.creature == 0 ||
        roster_find(creatures, asked.creature) != NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (creatures->count >= BRM_NET_MAX_CREATURES) {
        return BRM_ERROR_LIMIT;
    }
    if (!asked.is_player) {
        asked.peer = session->is_host ? brm_net_choose_owner(session, asked.creature,
                                                             brm_placement_to_wire(asked.placement))
                                      : BRM_NO_PEER;
    }
    if (session->is_host && brm_net_present(session, asked.peer) == NULL) {
        return BRM_ERROR_NOT_FOUND;
    }
    return send_spawn(session, &asked);
}

brm_result brm_net_hand_over(brm_net *session, brm_entity creature, brm_peer peer)
{
    brm_result result = check_host(session);
    if (result != BRM_OK) {
        return result;
    }
    const net_ownership *ownership = roster_find(&session->authority.ownerships, creature);
    if (peer == BRM_NO_PEER ||
        (session->is_host && (ownership == NULL || !brm_net_is_candidate(session, peer)))) {
        return BRM_ERROR_NOT_FOUND;
    }
    if (ownership != NULL && ownership->is_player) {
        return BRM_ERROR_ARGUMENT;
    }
    return send_command(
        session, &(message){.kind = MESSAGE_HAND_OVER, .creature = creature, .number = peer});
}

brm_result brm_net_remove(brm_net *session, brm_entity creature)
{
    brm_result result = brm_net_check_open(session);
    if (result != BRM_OK) {
        return result;
    }
    if (session->is_host ? roster_find(&session->authority.ownerships, creature) != NULL
                         : session->has_hosted) {
        return send_command(session, &(message){.kind = MESSAGE_REMOVE, .creature = creature});
    }
    const net_replica *replica = roster_find(&session->replicas, creature);
    if (session->is_host || replica == NULL || !replica->public.is_mine) {
        return BRM_ERROR_STALE;
    }
    message gone = brm_net_about(replica, MESSAGE_GONE);
    return send_command(session, &gone);
}

brm_result brm_net_disband(brm_net *session)
{
    brm_result result = check_host(session);
    return result == BRM_OK ? send_command(session, &(message){.kind = MESSAGE_DISBAND}) : result;
}
