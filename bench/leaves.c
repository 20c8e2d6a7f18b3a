#include "leaves.h"

static uint32_t argument(const brm_call *call)
{
    return (uint32_t)call->args[0].as_int;
}

static bool flag(const brm_call *call)
{
    return game_has_flag(call->user, argument(call));
}

static bool probe(const brm_call *call)
{
    return game_probe(call->user, argument(call));
}

static brm_status work(const brm_call *call)
{
    return game_work(call->context, call->user) ? BRM_RUNNING : BRM_SUCCESS;
}

static brm_status act(const brm_call *call)
{
    game_act(call->context, call->user, argument(call));
    return BRM_RUNNING;
}

static brm_status doze(const brm_call *call)
{
    const game *play = call->context;
    creature *self = call->user;
    game_act_sleepily(play, self, argument(call));
    return brm_sleep(call, (self->wake - play->frame) * BENCH_FRAME);
}

static brm_status settle(const brm_call *call)
{
    game_act(call->context, call->user, argument(call));
    return brm_sleep(call, BRM_TIME_MAX);
}

static bool mark(const brm_call *call)
{
    game_act(call->context, call->user, argument(call));
    return true;
}

static brm_value need(const brm_call *call)
{
    return brm_float(game_need(call->context, call->user, argument(call)));
}

static brm_value targets(const brm_call *call)
{
    uint32_t count;
    const brm_entity *seen = game_targets(&count);
    (void)call;
    return brm_list_of(BRM_ENTITY, seen, count);
}

static float worth(const brm_call *call)
{
    return game_need(call->context, call->user, (uint32_t)call->args[0].as_entity);
}

static brm_status pursue(const brm_call *call)
{
    game_act(call->context, call->user, (uint32_t)call->args[0].as_entity);
    return BRM_RUNNING;
}

static bool find(const brm_call *call)
{
    uint32_t amount = game_find(call->user, argument(call));
    return amount > 0 && brm_output(call, 1, brm_int((int32_t)amount)) == BRM_OK;
}

static brm_status panic(const brm_call *call)
{
    game_act(call->context, call->user, GAME_PANIC);
    return BRM_RUNNING;
}

static brm_status sleep_or_succeed(const brm_call *call, uint32_t frames)
{
    return frames > 0 ? brm_sleep(call, frames * BENCH_FRAME) : BRM_SUCCESS;
}

// The player is this game's only threat, so `from` is not read.
static bool sees_threat(const brm_call *call)
{
    return game_is_near(call->user, GAME_PLAYER, call->args[1].as_float);
}

static brm_status run_away(const brm_call *call)
{
    return sleep_or_succeed(call, game_flee(call->context, call->user, call->args[2].as_float));
}

static bool sees_food(const brm_call *call)
{
    return game_is_near(call->user, GAME_FOOD, call->args[0].as_float);
}

static void set_out(const brm_call *call)
{
    game_set_out(call->user);
}

static brm_status go_home(const brm_call *call)
{
    return sleep_or_succeed(call, game_hop(call->context, call->user, GAME_GO_HOME));
}

static brm_status eat_food(const brm_call *call)
{
    return sleep_or_succeed(call, game_hop(call->context, call->user, GAME_EAT));
}

static brm_status wander(const brm_call *call)
{
    return sleep_or_succeed(call, game_hop(call->context, call->user, GAME_WANDER));
}

static const struct {
    const char *name;
    brm_task_def def;
} tasks[] = {
    {"work", {.update = work}},
    {"act", {.update = act}},
    {"pursue", {.update = pursue}},
    {"doze", {.update = doze}},
    {"settle", {.update = settle}},
    {"panic", {.update = panic}},
    {"run_away", {.can_start = sees_threat, .update = run_away}},
    {"go_home", {.start = set_out, .update = go_home}},
    {"eat_food", {.can_start = sees_food, .start = set_out, .update = eat_food}},
    {"wander", {.start = set_out, .update = wander}},
};

void leaves_bind(brm_world *world, game *play)
{
    bench_check(world, brm_bind_condition(world, "flag", flag, play));
    bench_check(world, brm_bind_query(world, "need", need, play));
    bench_check(world, brm_bind_query(world, "targets", targets, play));
    bench_check(world, brm_bind_float_query(world, "worth", worth, play));
    bench_check(world, brm_bind_action(world, "probe", probe, play));
    bench_check(world, brm_bind_action(world, "mark", mark, play));
    bench_check(world, brm_bind_action(world, "find", find, play));
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++) {
        brm_task_def def = tasks[i].def;
        def.size = sizeof def;
        def.context = play;
        bench_check(world, brm_bind_task(world, tasks[i].name, &def));
    }
}
