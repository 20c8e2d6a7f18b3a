#include "scenario.h"

static void set_up(scenario_crowd *self, const bench_run *run, const scenario *rules)
{
    crowd *herd = &self->herd;
    crowd_create(herd, run, bench_brain(rules->brain), rules->flags, (brm_jobs){0});
    for (int i = 0; i < SCENARIO_MAX_NAMES; i++) {
        if (rules->variables[i]) {
            self->variables[i] = brm_find_var(herd->world, rules->variables[i]);
        }
        if (rules->events[i]) {
            self->events[i] = brm_find_event(herd->world, rules->events[i]);
        }
    }
    for (uint32_t i = 0; i < run->agents; i++) {
        if (rules->spawn) {
            rules->spawn(herd, i);
        } else {
            crowd_spawn(herd, i, herd->tree, 0);
        }
    }
}

static void play_out(bench_run *run, const scenario *rules, bool is_compiled)
{
    scenario_crowd self = {0};
    set_up(&self, run, rules);
    if (is_compiled) {
        brm_world *world = self.herd.world;
        bench_check(world, brm_use_compiled(world, rules->compiled));
        bench_check(NULL, brm_is_compiled(world, self.herd.tree) ? BRM_OK : BRM_ERROR_FORMAT);
    }
    game *play = &self.herd.play;
    bench_start(run);
    while (play->frame < run->frames) {
        if (rules->flags == GAME_FLAGS_DRAWN) {
            game_change_flags(play);
        }
        for (uint32_t left = rules->input_rate * game_changes(play); left > 0; left--) {
            rules->send_input(&self, game_draw_input(play));
        }
        if (rules->before_step) {
            rules->before_step(&self);
        }
        crowd_step(&self.herd);
    }
    bench_stop(run);
    crowd_finish(&self.herd, run);
}

void scenario_run_with(bench_run *run, const scenario *rules)
{
    play_out(run, rules, false);
}

void scenario_run(bench_run *run)
{
    play_out(run, run->scenario, false);
}

void scenario_run_compiled(bench_run *run)
{
    play_out(run, run->scenario, true);
}
