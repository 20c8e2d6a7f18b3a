// The leaves of a twin's game. They may be on any thread, so nothing here asserts.
#include <stdio.h>

#include "../../addons/support/leaf_binding.h"
#include "clerk.h"

static game *game_of(const brm_call *call)
{
    return call->user;
}

static creature *creature_of(const brm_call *call)
{
    return &game_of(call)->progress.creatures[call->agent.index];
}

static leaf_id leaf_of(const brm_call *call)
{
    return *(const leaf_id *)call->context;
}

// For questions, which may be asked any number of times: the same dice for `patience` steps.
static dice steady_dice(const brm_call *call, uint64_t question, int patience)
{
    dice luck = {game_of(call)->seed};
    mix(&luck.state, call->agent.index);
    mix(&luck.state, question);
    mix(&luck.state, (uint64_t)(game_of(call)->progress.step / patience));
    return luck;
}

// Counts the call in the creature's digest, which then decides what the leaf does.
static dice note(const brm_call *call, uint64_t what)
{
    uint64_t *digest = &creature_of(call)->digest;
    mix(digest, what);
    mix(digest, call->node);
    mix(digest, (uint64_t)call->args[0].as_int);
    return (dice){*digest};
}

// A run's state is its count of calls, and the time of the first.
static dice note_run(const brm_call *call, uint64_t what)
{
    brm_time *state = call->state;
    state[1] = state[0]++ ? state[1] : call->now;
    mix(&creature_of(call)->digest, (uint64_t)state[0]);
    mix(&creature_of(call)->digest, (uint64_t)(call->now - state[1]));
    return note(call, what);
}

static void breed(const brm_call *call, dice *luck)
{
    game *game = game_of(call);
    creature *self = creature_of(call);
    if (self->spawned_in > game->progress.step ||
        game->progress.population >= game->crowd + game->crowd / 2) {
        return;
    }
    self->spawned_in = game->progress.step + 1;
    bool asks = one_in(luck, 2);
    mix(&self->digest, spawn_creature(game, call->world, luck, asks ? &self->young : NULL));
    if (asks) {
        brm_world *world = call->world;
        mix(&self->digest, self->young.index);
        mix(&self->digest, brm_set(world, self->young, brm_find_var(world, "word"),
                                   brm_string(PICK(luck, known_words))));
        mix(&self->digest, post_to(game, world, self->young, EVENT_HIT, roll(luck, 1000)));
        mix(&self->digest, meddle(game, world, luck, self->young));
    }
}

static void do_something(const brm_call *call, dice *luck)
{
    game *game = game_of(call);
    creature *self = creature_of(call);
    int choice = roll(luck, 12);
    brm_agent target = choice == 0   ? call->agent
                       : choice == 1 ? self->young
                                     : pick_agent(game, luck);
    if (choice < 4) {
        mix(&self->digest, brm_is_alive(call->world, target));
        mix(&self->digest, meddle(game, call->world, luck, target));
    } else if (choice == 4) {
        breed(call, luck);
    } else if (choice == 5) {
        mix(&self->digest, brm_random(call));
    } else if (choice == 6) {
        brm_value word = brm_string("");
        mix(&self->digest,
            brm_get(call->world, call->agent, brm_find_var(call->world, "word"), &word));
        mix_text(&self->digest, word.as_string);
    }
}

static bool ask(const brm_call *call)
{
    dice luck = steady_dice(call, leaf_of(call), 3);
    return roll(&luck, 5) + call->args[0].as_int % 2 > 2;
}

static brm_value answer(const brm_call *call)
{
    leaf_id leaf = leaf_of(call);
    dice luck = steady_dice(call, leaf, 4);
    return leaf == LEAF_COUNT  ? brm_int(roll(&luck, 5))
           : leaf == LEAF_SELF ? query_answer(leaf, call->agent.index)
                               : query_answer(leaf, (uint32_t)roll(&luck, 64));
}

static bool is_loud(const brm_call *call)
{
    dice luck = steady_dice(call, LEAF_TOTAL, 1);
    return one_in(&luck, 1 + (int)game_of(call)->crowd / 4);
}

// Often a string that the world has never seen, in a buffer that the next answer overwrites. Some
// are long, so that the world soon has enough to start freeing them.
static brm_value fresh(const brm_call *call)
{
    static _Thread_local char word[2048];
    dice luck = steady_dice(call, (uint64_t)call->args[0].as_int, 2);
    int number = roll(&luck, one_in(&luck, 2) ? 3 : 9999);
    snprintf(word, sizeof word, "%*d", number % 8 == 7 ? (int)sizeof word - 1 : 1, number);
    return brm_string(word);
}

static bool hear(const brm_call *call)
{
    note(call, (uint64_t)call->args[1].as_int);
    if (game_of(call)->ledger) {
        ledger_hear(game_of(call)->ledger, call->agent, call->args[0].as_int, call->args[1].as_int);
    }
    return true;
}

static bool sending(const brm_call *call)
{
    brm_agent_info info = {.size = sizeof info};
    mix(&creature_of(call)->digest, brm_describe_agent(call->world, call->agent, &info));
    tell_clerk(game_of(call), call->world,
               (deed){(deed_kind)(DEED_POST + call->args[2].as_int), call->agent, info.group,
                      call->args[0].as_int, call->args[1].as_int});
    return true;
}

static bool act(const brm_call *call)
{
    dice luck = note(call, 'a');
    if (leaf_of(call) == LEAF_FETCH) {
        mix(&creature_of(call)->digest, brm_output(call, 1, brm_int(roll(&luck, 5))));
    }
    do_something(call, &luck);
    return !one_in(&luck, 4);
}

static bool can_start(const brm_call *call)
{
    dice luck = steady_dice(call, leaf_of(call), 3);
    return !one_in(&luck, 5);
}

static void start(const brm_call *call)
{
    note_run(call, '+');
    if (leaf_of(call) == LEAF_JOB) {
        creature_of(call)->ticket = brm_get_ticket(call);
    }
}

static brm_status pick_status(dice *luck)
{
    return !one_in(luck, 4) ? BRM_RUNNING : one_in(luck, 3) ? BRM_FAILURE : BRM_SUCCESS;
}

static brm_status update(const brm_call *call)
{
    dice luck = note_run(call, 'u');
    do_something(call, &luck);
    brm_status status = pick_status(&luck);
    return status == BRM_RUNNING && one_in(&luck, 2) ? brm_sleep(call, random_span(&luck)) : status;
}

static void stop(const brm_call *call, brm_stop_reason reason)
{
    if (!call->is_discarded) {
        note_run(call, reason);
    }
}

static void tell_pause(const brm_call *call, bool is_paused)
{
    note_run(call, is_paused ? 'p' : 'r');
}

static brm_status before(const brm_call *call)
{
    dice luck = note_run(call, 'b');
    return pick_status(&luck);
}

static brm_status after(const brm_call *call, brm_status child_result)
{
    dice luck = note_run(call, child_result);
    return one_in(&luck, 3) ? BRM_RUNNING : child_result;
}

static brm_status choose(const brm_call *call, brm_choice *choice)
{
    dice luck = note_run(call, choice->child * 4 + choice->result);
    choice->child = (uint32_t)roll(&luck, (int)choice->child_count);
    return choice->result == BRM_READY || one_in(&luck, 2) ? BRM_RUNNING : choice->result;
}

static brm_result bind_leaf(brm_world *world, leaf_id *leaf)
{
    const brm_state_block state = {.size = 2 * sizeof(brm_time)};
    const leaf_binding hooks = {
        .condition = ask,
        .query = answer,
        .action = act,
        .task = {.can_start = can_start,
                 .start = start,
                 .update = *leaf == LEAF_JOB ? NULL : update,
                 .stop = stop,
                 .state = state,
                 .pause = tell_pause},
        .decorator = {.before = before,
                      .update = *leaf == LEAF_WATCH ? update : NULL,
                      .after = after,
                      .stop = stop,
                      .state = state,
                      .can_start = can_start,
                      .is_passive = *leaf == LEAF_WATCH},
        .composite = {.choose = choose, .stop = stop, .state = state},
        .context = leaf,
    };
    return bind_by_kind(world, leaf_shapes[*leaf].name, leaf_shapes[*leaf].kind, hooks);
}

void bind_leaves(game *self)
{
    for (leaf_id leaf = 0; leaf < LEAF_TOTAL; leaf++) {
        self->leaves[leaf] = leaf;
        MUST(self, bind_leaf(self->world, &self->leaves[leaf]));
    }
    MUST(self, brm_bind_condition(self->world, "is_loud", is_loud, NULL));
    MUST(self, brm_bind_query(self->world, "fresh", fresh, NULL));
    MUST(self, brm_bind_action(self->world, "hear", hear, NULL));
    MUST(self, brm_bind_action(self->world, "sending", sending, NULL));
}
