#include "random_game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../addons/support/leaf_binding.h"
#include "game_leaves.h"

static void must(const random_game *game, brm_result result)
{
    if (result != BRM_OK) {
        fprintf(stderr, "step %d: %s: %s\n", game->step, brm_result_name(result),
                brm_last_error(game->world));
        abort();
    }
}

static int number_of(const random_game *game, brm_agent agent)
{
    int number = 0;
    while (number < MAX_AGENTS - 1 && game->agents[number].handle.index != agent.index) {
        number++;
    }
    return number;
}

static leaf_call translate(const brm_call *call)
{
    const game_binding *binding = call->context;
    leaf_call leaf = {binding->game, number_of(binding->game, call->agent), binding->leaf,
                      .state = call->state, .now = call->now};
    leaf.n = leaf.leaf == LEAF_SELF ? 0 : call->args[0].as_int;
    if (leaf_shapes[leaf.leaf].takes_goal && leaf.game->script->features & WITH_DATA) {
        leaf.goal = call->args[1];
    }
    return leaf;
}

static brm_value query(const brm_call *call)
{
    leaf_call leaf = translate(call);
    return leaf_ask(&leaf);
}

static bool ask(const brm_call *call)
{
    return query(call).as_bool;
}

static bool act(const brm_call *call)
{
    leaf_call leaf = translate(call);
    int32_t output;
    bool succeeds = leaf_act(&leaf, &output);
    if (leaf.leaf == LEAF_FETCH) {
        must(leaf.game, brm_output(call, 1, brm_int(output)));
    }
    return succeeds;
}

static bool can_start(const brm_call *call)
{
    leaf_call leaf = translate(call);
    if (leaf.leaf == LEAF_WRITER) {
        must(leaf.game,
             brm_add(call->world, call->agent, brm_find_var(call->world, "f"), brm_float(1)));
    }
    bool backs_out = leaf.leaf == LEAF_GAMBLER && leaf.game->script->features & WITH_DRAWS &&
                     brm_random(call) % 2;
    return leaf_can_start(&leaf) && !backs_out;
}

static void start(const brm_call *call)
{
    leaf_call leaf = translate(call);
    if (leaf.leaf == LEAF_JOB) {
        leaf.game->agents[leaf.agent].ticket = brm_get_ticket(call);
    }
    leaf_start(&leaf);
}

static brm_status update(const brm_call *call)
{
    leaf_call leaf = translate(call);
    brm_status status = leaf_update(&leaf);
    brm_time sleep = leaf.game->script->sleeps[leaf.leaf];
    return status == BRM_RUNNING && sleep ? brm_sleep(call, sleep) : status;
}

static void stop(const brm_call *call, brm_stop_reason reason)
{
    leaf_call leaf = translate(call);
    leaf_stop(&leaf, reason);
}

static void tell_pause(const brm_call *call, bool is_paused)
{
    leaf_call leaf = translate(call);
    leaf_pause(&leaf, is_paused);
}

static brm_status before(const brm_call *call)
{
    leaf_call leaf = translate(call);
    return leaf_before(&leaf);
}

static brm_status after(const brm_call *call, brm_status child_result)
{
    leaf_call leaf = translate(call);
    return leaf_after(&leaf, child_result);
}

static brm_status choose(const brm_call *call, brm_choice *choice)
{
    leaf_call leaf = translate(call);
    return leaf_choose(&leaf, choice);
}

static brm_result bind_leaf(brm_world *world, game_binding *binding)
{
    leaf_id leaf = binding->leaf;
    const brm_state_block state = {.size = leaf_state_size(leaf)};
    bool is_passive = binding->game->script->is_passive[leaf];
    const leaf_binding hooks = {
        .condition = ask,
        .query = query,
        .action = act,
        .task = {.can_start = can_start,
                 .start = start,
                 .update = leaf == LEAF_JOB ? NULL : update,
                 .stop = stop,
                 .state = state,
                 .pause = tell_pause},
        .decorator = {.before = before,
                      .update = leaf == LEAF_WATCH ? update : NULL,
                      .after = after,
                      .stop = stop,
                      .state = state,
                      .can_start = can_start,
                      .is_passive = is_passive},
        .composite = {.choose = choose,
                      .stop = stop,
                      .state = state,
                      .can_start = can_start,
                      .is_passive = is_passive},
        .context = binding,
    };
    return bind_by_kind(world, leaf_shapes[leaf].name, leaf_shapes[leaf].kind, hooks);
}

static void note_log(void *game, const brm_log_entry *entry)
{
    // One report stands for all who missed a post, so it goes with the count and not with an agent.
    if (entry->is_error && strstr(entry->text, "max_posts")) {
        ((random_game *)game)->has_reported_loss = true;
    } else if (entry->is_error || strncmp(entry->text, "warning: ", strlen("warning: ")) != 0) {
        game_note_log(game, number_of(game, entry->agent), entry->is_error, entry->text);
    }
}

brm_world_def game_world_def(random_game *game)
{
    return (brm_world_def){.size = sizeof(brm_world_def),
                           .log = note_log,
                           .context = game,
                           .max_posts = (uint32_t)game->script->max_posts};
}

void game_bind(random_game *game, brm_world *world)
{
    game->world = world;
    for (leaf_id leaf = 0; leaf < LEAF_TOTAL; leaf++) {
        game->bindings[leaf] = (game_binding){game, leaf};
        must(game, bind_leaf(world, &game->bindings[leaf]));
    }
}

void game_spawn(random_game *game, brm_tree tree)
{
    const game_script *script = game->script;
    must(game, brm_group_create(game->world, &game->groups[1]));
    for (int i = 0; i < script->agent_count; i++) {
        const brm_agent_def def = {
            .size = sizeof def, .tree = tree, .group = game->groups[script->groups[i]]};
        must(game, brm_spawn(game->world, &def, &game->agents[i].handle));
        must(game,
             brm_set_phase(game->world, game->agents[i].handle, (float)script->phases[i] / 65536));
    }
}

static brm_result apply(const random_game *game, const game_input *input)
{
    static brm_result (*const controls[])(brm_world *, brm_agent) = {
        [INPUT_PAUSE] = brm_pause,     [INPUT_RESUME] = brm_resume, [INPUT_WAKE] = brm_wake,
        [INPUT_RETHINK] = brm_rethink, [INPUT_STOP] = brm_stop,     [INPUT_RESTART] = brm_restart};
    brm_world *world = game->world;
    const game_agent *agent = &game->agents[input->agent];
    const brm_value data[] = {input->value, input->goal};
    uint32_t fields = (input->value.type != BRM_NONE) + (input->goal.type != BRM_NONE);
    switch (input->kind) {
    case INPUT_SET:
        return brm_set(world, agent->handle, brm_find_var(world, var_shapes[input->subject].name),
                       input->value);
    case INPUT_POST:
        return brm_post(world, agent->handle,
                        brm_find_event(world, event_shapes[input->subject].name), data, fields);
    case INPUT_POST_GROUP: {
        brm_agent_info info = {.size = sizeof info};
        must(game, brm_describe_agent(world, agent->handle, &info));
        return brm_post_group(world, info.group,
                              brm_find_event(world, event_shapes[input->subject].name), data,
                              fields);
    }
    case INPUT_POST_ALL:
        return brm_post_all(world, brm_find_event(world, event_shapes[input->subject].name), data,
                            fields);
    case INPUT_FINISH: {
        brm_result result = brm_finish(world, agent->ticket, (brm_status)input->subject);
        return result == BRM_ERROR_STALE ? BRM_OK : result;
    }
    case INPUT_INTERVAL:
        return brm_set_interval(world, agent->handle, input->value.as_duration);
    case INPUT_JOIN:
        return brm_join(world, agent->handle, game->groups[input->subject]);
    default:
        return controls[input->kind](world, agent->handle);
    }
}

static uint64_t posts_lost(const random_game *game)
{
    brm_world_info info = {.size = sizeof info};
    must(game, brm_describe_world(game->world, &info));
    return info.posts_lost;
}

void game_step(random_game *game)
{
    const game_script *script = game->script;
    brm_world *world = game->world;
    uint64_t lost_before = posts_lost(game);
    for (int i = 0; i < script->input_count; i++) {
        if (script->inputs[i].step == game->step && script->inputs[i].agent < script->agent_count) {
            brm_result result = apply(game, &script->inputs[i]);
            if (result == BRM_ERROR_LIMIT) {
                game_note_refusal(game, script->inputs[i].agent);
            } else {
                must(game, result);
            }
        }
    }
    must(game, brm_step(world, game->epoch + script->times[game->step]));
    for (int i = 0; i < script->agent_count; i++) {
        brm_agent agent = game->agents[i].handle;
        brm_status status;
        brm_value vars[DECLARED_VARS];
        must(game, brm_get_status(world, agent, 0, &status));
        for (int var = 0; var < count_declared(script->features); var++) {
            must(game,
                 brm_get(world, agent, brm_find_var(world, var_shapes[var].name), &vars[var]));
        }
        game_note_step(game, i, status, vars);
    }
    game_note_losses(game, posts_lost(game) - lost_before);
    game->step++;
}
