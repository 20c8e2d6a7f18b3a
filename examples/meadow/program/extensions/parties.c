#include "parties.h"

#include "sharing.h"

// Just beyond the distance at which a rabbit bolts.
#define RABBIT_DISTANCE 4.5F

// On the nearest open ground to the east or west.
static meadow_id spawn_near(meadow *m, meadow_kind kind, brm_vec3 place)
{
    meadow_id home = kind == MEADOW_RABBIT ? meadow_nearest(m, "burrow", place, 12) : 0;
    meadow_id id = 0;
    for (int i = 0; id == 0 && i < 64; i++) {
        int offset = i % 2 ? -(i + 1) / 2 : i / 2;
        id = meadow_spawn(m, kind, (brm_vec3){place.x + (float)offset, 0, place.z}, home);
    }
    return id;
}

bool make_parties(meadow *m, party parties[PARTY_COUNT])
{
    static const brm_vec3 spots[PARTY_COUNT] = {{32, 0, 20}, {54, 0, 32}, {10, 0, 8},  {10, 0, 32},
                                                {54, 0, 8},  {32, 0, 7},  {32, 0, 33}, {20, 0, 20}};
    for (int i = 0; i < PARTY_COUNT; i++) {
        meadow_view player;
        parties[i].player = i == 0 ? meadow_first(m, MEADOW_PLAYER) : 0;
        parties[i].player =
            parties[i].player ? parties[i].player : spawn_near(m, MEADOW_PLAYER, spots[i]);
        if (!meadow_look(m, parties[i].player, &player)) {
            return false;
        }
        for (int j = 0; j < RABBITS_PER_PARTY; j++) {
            brm_vec3 place = player.position;
            place.x += j % 2 ? RABBIT_DISTANCE : -RABBIT_DISTANCE;
            place.z += j / 2 ? RABBIT_DISTANCE : -RABBIT_DISTANCE;
            // One that would be off the map is left out.
            parties[i].rabbits[j] = spawn_near(m, MEADOW_RABBIT, place);
            put_away(m, parties[i].rabbits[j]);
        }
        put_away(m, parties[i].player);
    }
    return true;
}

bool is_in_a_party(const party parties[PARTY_COUNT], meadow_id id)
{
    for (const party *each = parties; each < parties + PARTY_COUNT; each++) {
        for (int j = 0; j < RABBITS_PER_PARTY; j++) {
            if (each->player == id || each->rabbits[j] == id) {
                return true;
            }
        }
    }
    return false;
}

const party *find_party(const party parties[PARTY_COUNT], const brm_net *session, brm_peer peer)
{
    for (const party *each = parties; each < parties + PARTY_COUNT; each++) {
        const brm_replica *player = brm_net_find(session, each->player);
        if ((player != NULL ? player->owner : BRM_NO_PEER) == peer) {
            return each;
        }
    }
    return NULL;
}
