// An input is a byte that picks a random brain, then a snapshot. Its length and checksum are put
// right first, so that it reaches the reader. The corpus needs no seeds: one mutation in a while
// is a real save, often of an edited brain.
#include <stdlib.h>
#include <string.h>

#include "snapshot/trial.h"

#define BRAIN_COUNT 64

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const trial *trial_number(unsigned number)
{
    static trial trials[BRAIN_COUNT];
    trial *self = &trials[number % BRAIN_COUNT];
    if (!self->program) {
        *self = trial_create(number % BRAIN_COUNT, WITH_EVERYTHING | WITH_EXTRAS);
    }
    return self;
}

static random_game *game_number(unsigned number)
{
    static random_game games[BRAIN_COUNT];
    random_game *game = &games[number % BRAIN_COUNT];
    if (!game->world) {
        begin_game(game, trial_number(number), 1);
    }
    return game;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    saved snapshot = {0};
    if (size > SAVED_HEADER + SAVED_TRAILER && saved_append(&snapshot, data + 1, size - 1)) {
        seal(snapshot);
        survives(game_number(data[0]), snapshot);
        free(snapshot.bytes);
    }
    return 0;
}

static saved make_save(unsigned number, dice *luck)
{
    trial older = *trial_number(number);
    random_brain brain = *older.brain;
    for (int edits = roll(luck, 4); edits > 0; edits--) {
        random_brain_edit(&brain, (uint64_t)roll(luck, INT32_MAX));
    }
    older.program = trial_compile(&brain);
    random_game game;
    begin_game(&game, &older, roll(luck, MAX_STEPS));
    saved snapshot = {0};
    brm_save_def def = saving_to(&snapshot);
    must_succeed(game.world, one_in(luck, 2)
                                 ? brm_save_world(game.world, &def)
                                 : brm_save_agent(game.world, game.agents[0].handle, &def));
    end_game(&game);
    brm_program_destroy(older.program);
    return snapshot;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    enum {
        TAIL = 96 + SAVED_TRAILER
    };
    dice luck = {seed};
    if (size < TAIL || one_in(&luck, 500)) {
        unsigned number = (unsigned)roll(&luck, BRAIN_COUNT);
        saved snapshot = make_save(number, &luck);
        if (snapshot.length < max_size) {
            data[0] = (uint8_t)number;
            memcpy(data + 1, snapshot.bytes, snapshot.length);
            size = snapshot.length + 1;
        }
        free(snapshot.bytes);
        return size;
    }
    // Most of a save is its schema, but most of the reader is for the agents at its end.
    size_t kept = one_in(&luck, 2) ? size - TAIL : 0;
    return kept + LLVMFuzzerMutate(data + kept, size - kept, max_size - kept);
}
