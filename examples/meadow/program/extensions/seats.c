#include "seats.h"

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

bool make_seats(meadow *m, seat seats[SEAT_COUNT])
{
    static const brm_vec3 spots[SEAT_COUNT] = {{32, 0, 20}, {54, 0, 32}, {10, 0, 8},  {10, 0, 32},
                                               {54, 0, 8},  {32, 0, 7},  {32, 0, 33}, {20, 0, 20}};
    for (int i = 0; i < SEAT_COUNT; i++) {
        meadow_view player;
        seats[i].player = i == 0 ? meadow_first(m, MEADOW_PLAYER) : 0;
        seats[i].player =
            seats[i].player ? seats[i].player : spawn_near(m, MEADOW_PLAYER, spots[i]);
        if (!meadow_look(m, seats[i].player, &player)) {
            return false;
        }
        for (int j = 0; j < RABBITS_PER_SEAT; j++) {
            brm_vec3 place = player.position;
            place.x += j % 2 ? RABBIT_DISTANCE : -RABBIT_DISTANCE;
            place.z += j / 2 ? RABBIT_DISTANCE : -RABBIT_DISTANCE;
            // One that would be off the map is left out.
            seats[i].rabbits[j] = spawn_near(m, MEADOW_RABBIT, place);
            put_away(m, seats[i].rabbits[j]);
        }
        put_away(m, seats[i].player);
    }
    return true;
}

bool is_seated(const seat seats[SEAT_COUNT], meadow_id id)
{
    for (const seat *each = seats; each < seats + SEAT_COUNT; each++) {
        for (int j = 0; j < RABBITS_PER_SEAT; j++) {
            if (each->player == id || each->rabbits[j] == id) {
                return true;
            }
        }
    }
    return false;
}

const seat *find_seat(const seat seats[SEAT_COUNT], const brm_net *session, brm_peer peer)
{
    for (const seat *each = seats; each < seats + SEAT_COUNT; each++) {
        const brm_replica *player = brm_net_find(session, each->player);
        if ((player != NULL ? player->owner : BRM_NO_PEER) == peer) {
            return each;
        }
    }
    return NULL;
}
