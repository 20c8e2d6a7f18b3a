// What the leaves of a random game do, apart from who calls them: the engine or the model.
#ifndef TESTS_SUPPORT_GAME_LEAVES_H
#define TESTS_SUPPORT_GAME_LEAVES_H

#include "random_game.h"

#define MAX_STATE_BYTES 40

typedef struct leaf_call {
    random_game *game;
    int agent;
    leaf_id leaf;
    int32_t n;
    unsigned char *state;
    brm_time now;
    brm_value goal; // if it has a type
} leaf_call;

uint32_t leaf_state_size(leaf_id leaf);

brm_value leaf_ask(const leaf_call *call);
// `*output` is for the `out` parameter of `fetch`.
bool leaf_act(const leaf_call *call, int32_t *output);
bool leaf_can_start(const leaf_call *call);
void leaf_start(const leaf_call *call);
// Of a task or of `watch`. If it runs on, it sleeps for the script's time, if that is not 0.
brm_status leaf_update(const leaf_call *call);
void leaf_stop(const leaf_call *call, brm_stop_reason reason);
void leaf_pause(const leaf_call *call, bool is_paused);
brm_status leaf_before(const leaf_call *call);
brm_status leaf_after(const leaf_call *call, brm_status child_result);
brm_status leaf_choose(const leaf_call *call, brm_choice *choice);

// Adds to the agent's words. Log lines come when the step ends. Of errors, whose number
// depends on how often an expression is asked, the trace shows only that there were some.
void game_note_log(random_game *game, int agent, bool is_error, const char *line);

// The game's post before the step found the agent, or one of many, full.
void game_note_refusal(random_game *game, int agent);

// A line of the trace, if any posts found no room since the step before.
void game_note_losses(random_game *game, uint64_t count);

// Ends the agent's line of the trace.
void game_note_step(random_game *game, int agent, brm_status status,
                    const brm_value vars[DECLARED_VARS]);

bool same_value(brm_value a, brm_value b);

#endif
