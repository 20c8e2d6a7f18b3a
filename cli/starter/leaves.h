// What the game and its leaves share.
#ifndef LEAVES_H
#define LEAVES_H

#include <bramble/bramble.h>

// The game's own record of a creature. Leaves find it in `call->user`.
typedef struct rabbit {
    const char *name;
    float hunger;
    bool is_eating;
} rabbit;

// Call it before brm_load().
bool bind_leaves(brm_world *world);

#endif
