// A join code is 100 random bits, written in Crockford's base 32. That is too many to guess from a
// recorded handshake, which a password of the player's own would not be.
#ifndef NET_JOIN_CODE_H
#define NET_JOIN_CODE_H

#include "bramble/net_enet.h"

typedef struct shared_key {
    unsigned char secret[32];
    char name[17]; // is sent in the clear, so that a wrong code can be told at once
} shared_key;

// Writes the code in its usual form, or "" if `typed` is NULL or blank. False if it is no code.
bool brm_join_code_read(const char *typed, char code[BRM_JOIN_CODE_SIZE]);

// The empty code has a key too, which is no secret. False if memory ran out.
bool brm_join_code_key(const char *code, shared_key *key);

#endif
