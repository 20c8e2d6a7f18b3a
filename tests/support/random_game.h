// A seeded game for random brains: a few agents, what happens to them, and what their leaves do.
// Leaves keep all that they remember in their state blocks, so a game can go on in another world.
//
//     random_game game;
//     game_open(&game, script);               // from game_script_create(seed, features)
//     game_bind(&game, world);                // a world made from game_world_def(&game)
//     brm_load(world, program, "main", &tree);
//     game_spawn(&game, tree);
//     while (game.step < script->step_count) { game_step(&game); }
//     brm_world_destroy(world);               // now game_open_runs() is 0
//     ... text_of(&game.trace) ...
//     game_close(&game);
#ifndef TESTS_SUPPORT_RANDOM_GAME_H
#define TESTS_SUPPORT_RANDOM_GAME_H

#include "brain_shape.h"
#include "bramble/bramble.h"

#define MAX_STEPS 48
#define MAX_AGENTS 3
#define MAX_INPUTS 320
#define GROUP_COUNT 2 // the common group, and another

typedef enum input_kind {
    INPUT_SET,
    INPUT_POST,       // `value`, if it has a type, is the event's field
    INPUT_POST_GROUP, // to the agent's
    INPUT_POST_ALL,
    INPUT_PAUSE,
    INPUT_RESUME,
    INPUT_WAKE,
    INPUT_RETHINK,
    INPUT_STOP,
    INPUT_RESTART,
    INPUT_FINISH, // the agent's latest `job`; `subject` is a brm_status
    INPUT_INTERVAL,
    INPUT_JOIN, // the group `subject`
} input_kind;

// Something that the game does just before a step.
typedef struct game_input {
    int step, agent;
    input_kind kind;
    int subject;
    brm_value value;
    brm_value goal; // a post's second field, if it has a type
} game_input;

// Plain data.
typedef struct game_script {
    int step_count, agent_count, input_count;
    brm_time times[MAX_STEPS];
    game_input inputs[MAX_INPUTS]; // in order of step
    // As in `bramble trace`, with digits for the query and the composite.
    char letters[MAX_AGENTS][LEAF_TOTAL][MAX_STEPS];
    brm_time sleeps[LEAF_TOTAL];
    bool is_passive[LEAF_TOTAL];
    int max_posts;          // 0 for the default
    int phases[MAX_AGENTS]; // in 65,536ths
    int groups[MAX_AGENTS];
    unsigned features;
} game_script;

// For the caller to free.
game_script *game_script_create(uint64_t seed, unsigned features);

// Leaves out the leaves that `source`, after its declarations, does not mention.
void game_script_print(const game_script *script, const char *source, text *out);

typedef struct game_agent {
    brm_agent handle;
    brm_ticket ticket;             // of its latest `job`
    int open_runs;                 // starts less stops
    text words;                    // of the step under way
    bool has_erred;                // likewise
    uint64_t shown[DECLARED_VARS]; // a hash of each variable, as the trace last showed it
} game_agent;

typedef struct game_binding {
    struct random_game *game;
    leaf_id leaf;
} game_binding;

// Do not move it while it is open.
typedef struct random_game {
    const game_script *script;
    int step; // the next, or the one under way
    // A line for each agent on each step: what its leaves did, its status and its changed
    // variables.
    text trace;
    game_agent agents[MAX_AGENTS]; // leaves know theirs by `handle.index`
    bool has_reported_loss;        // of a post, in the step under way or the inputs before it
    brm_group groups[GROUP_COUNT];
    brm_world *world;
    brm_time epoch; // added to the script's times
    game_binding bindings[LEAF_TOTAL];
} random_game;

void game_open(random_game *game, const game_script *script);
void game_close(random_game *game);

// The sum over its agents.
int game_open_runs(const random_game *game);

// Sends the world's log to the trace. Agents get their phases from the script.
brm_world_def game_world_def(random_game *game);

// These abort if the engine refuses a call. game_bind() also makes `world` the game's world.
void game_bind(random_game *game, brm_world *world);
void game_spawn(random_game *game, brm_tree tree);
void game_step(random_game *game);

#endif
