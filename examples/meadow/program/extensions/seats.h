// A player and a few rabbits for each machine that may come. Every machine makes them all at the
// start, out of sight, so that their ids agree however late one joins.
#ifndef MEADOW_SEATS_H
#define MEADOW_SEATS_H

#include <bramble/net.h>

#include <meadow.h>

enum {
    SEAT_COUNT = 8,
    RABBITS_PER_SEAT = 4,
};

typedef struct seat {
    meadow_id player, rabbits[RABBITS_PER_SEAT];
} seat;

// The first seat is the host's, and has the scenario's own player if there is one. False if the
// meadow has no room.
bool make_seats(meadow *m, seat seats[SEAT_COUNT]);

bool is_seated(const seat seats[SEAT_COUNT], meadow_id id);

// The seat whose player is that machine's or, for BRM_NO_PEER, the first that is free. NULL if
// there is none. The session is the only record, so that any machine can be the next host.
const seat *find_seat(const seat seats[SEAT_COUNT], const brm_net *session, brm_peer peer);

#endif
