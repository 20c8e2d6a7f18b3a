// What is done to one twin between steps, none of which may change its play.
#ifndef TESTS_TWINS_DISTURB_H
#define TESTS_TWINS_DISTURB_H

#include "bramble/compiled.h"
#include "bramble/pool.h"
#include "game.h"

#define MAX_GHOSTS 256
// A load tells from the next step which clock the game goes on from. With frames of any length it
// can be sure only if the two are this far apart.
#define LONG_WHILE (100 * BRM_SECOND)

typedef struct disturber {
    game *game;
    dice luck;
    const char *source;
    brm_program *program;
    brm_pool *pool;
    const brm_compiled *code; // NULL if the twin is interpreted
    brm_observer observer;    // 0 if the world has none
    brm_checkpoint *checkpoint;
    int clock_moved_at; // the step before which a load last changed the game's `epoch`, plus 1
    // Handles and tickets from play that a load abandoned.
    int ghost_count;
    brm_ticket ghosts[MAX_GHOSTS]; // a serial of 0 for a handle
    text history;
} disturber;

brm_program *compile_source(const char *source);

// Gives the game a new world, on threads as a rule.
void open_disturbed_world(disturber *self);
void disturb(disturber *self);
void expect_ghosts_to_stay_dead(const disturber *self);
// Also destroys the game's world.
void close_disturber(disturber *self);

#endif
