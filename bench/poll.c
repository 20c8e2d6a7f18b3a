// A priority of nine children, evaluated on every frame.
#include "by_hand.h"
#include "poll_brain.h"

static const char variables_brain[] = "var flag0: bool; var flag1: bool\n"
                                      "var flag2: bool; var flag3: bool\n"
                                      "var flag4: bool; var flag5: bool\n"
                                      "var flag6: bool; var flag7: bool\n"
                                      "task act(kind: int)\n"
                                      "tree poll {\n"
                                      "  priority {\n"
                                      "    while(flag0) { act(0) }\n"
                                      "    while(flag1) { act(1) }\n"
                                      "    while(flag2) { act(2) }\n"
                                      "    while(flag3) { act(3) }\n"
                                      "    while(flag4) { act(4) }\n"
                                      "    while(flag5) { act(5) }\n"
                                      "    while(flag6) { act(6) }\n"
                                      "    while(flag7) { act(7) }\n"
                                      "    act(8)\n"
                                      "  }\n"
                                      "}\n";

static const scenario rules = {
    .brain = "poll.brain", .compiled = &poll_brain_compiled, .flags = GAME_FLAGS_DRAWN};

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    (void)memory;
    leaves.act(play, self, game_choose(self, leaves));
}

static const by_hand code = {.think = think};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

static void run_c_inline(bench_run *run)
{
    by_hand_run(run, &rules, &code, GAME_INLINE_LEAVES);
}

void crowd_run_poll(bench_run *run)
{
    scenario_run_with(run, &rules);
}

// Tells the agent of each flag that differs from `before`.
static void write_flags(crowd *herd, const brm_var *flags, uint32_t index, uint32_t before)
{
    const creature *self = &herd->play.creatures[index];
    for (uint32_t changed = self->flags ^ before; changed != 0; changed &= changed - 1) {
        uint32_t bit = (uint32_t)__builtin_ctz(changed);
        brm_value value = brm_bool(game_has_flag(self, bit));
        bench_check(herd->world, brm_set(herd->world, herd->agents[index], flags[bit], value));
    }
}

static void run_with_variables(bench_run *run)
{
    crowd herd;
    crowd_create(&herd, run, variables_brain, GAME_FLAGS_DRAWN, (brm_jobs){0});
    crowd_spawn_all(&herd);
    brm_var flags[GAME_FLAG_COUNT];
    for (char name[] = "flag0"; name[4] < '0' + GAME_FLAG_COUNT; name[4]++) {
        flags[name[4] - '0'] = brm_find_var(herd.world, name);
    }
    game *play = &herd.play;
    for (uint32_t i = 0; i < play->count; i++) {
        write_flags(&herd, flags, i, 0);
    }

    bench_start(run);
    while (play->frame < run->frames) {
        for (uint32_t left = game_changes(play); left > 0; left--) {
            uint32_t index = game_random(play) % play->count;
            uint32_t before = play->creatures[index].flags;
            play->creatures[index].flags = game_draw_flags(play);
            write_flags(&herd, flags, index, before);
        }
        crowd_step(&herd);
    }
    bench_stop(run);
    crowd_finish(&herd, run);
}

const bench_workload bench_poll = {
    .name = "poll",
    .summary = "eight guards ask the game on every frame",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1},
             {"c-inline", run_c_inline, 1},
             {"bramble", scenario_run, 1},
             {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};

const bench_workload bench_poll_vars = {
    .name = "poll-vars",
    .summary = "poll with variables in place of conditions; the writes are timed too",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1}, {"bramble", run_with_variables, 1}},
};
