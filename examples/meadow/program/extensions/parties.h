// A party is a player and a few rabbits, for a machine that may come. Every machine makes them all
// at the start, out of sight, so that their ids agree however late one joins.
#ifndef MEADOW_PARTIES_H
#define MEADOW_PARTIES_H

#include <bramble/net.h>

#include <meadow.h>

enum {
    PARTY_COUNT = 8,
    RABBITS_PER_PARTY = 4,
};

typedef struct party {
    meadow_id player, rabbits[RABBITS_PER_PARTY];
} party;

// The first party is the host's, and has the scenario's own player if there is one. False if the
// meadow has no room.
bool make_parties(meadow *m, party parties[PARTY_COUNT]);

bool is_in_a_party(const party parties[PARTY_COUNT], meadow_id id);

// The party whose player is that machine's or, for BRM_NO_PEER, the first that is free. NULL if
// there is none. The session is the only record, so that any machine can be the next host.
const party *find_party(const party parties[PARTY_COUNT], const brm_net *session, brm_peer peer);

#endif
