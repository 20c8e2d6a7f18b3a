#include "scenario.h"

static void set_up(scenario_crowd *cast, const bench_run *run, const scenario *rules)
{
    crowd *herd = &cast->herd;
    crowd_create(herd, run, bench_brain(rules->brain), rules->flags, (brm_jobs){0});
    for (int i = 0; i < SCENARIO_MAX_NAMES; i++) {
        if (rules->variables[i]) {
            cast->variables[i] = brm_find_var(herd->world, rules->variables[i]);
        }
        if (rules->events[i]) {
            cast->events[i] = brm_find_event(herd->world, rules->events[i]);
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
    scenario_crowd cast = {0};
    set_up(&cast, run, rules);
    if (is_compiled) {
        brm_world *world = cast.herd.world;
        bench_check(world, brm_use_compiled(world, rules->compiled));
        bench_check(NULL, brm_is_compiled(world, cast.herd.tree) ? BRM_OK : BRM_ERROR_FORMAT);
    }
    game *play = &cast.herd.play;
    bench_start(run);
    while (play->frame < run->frames) {
        if (rules->flags == GAME_FLAGS_DRAWN) {
            game_change_flags(play);
        }
        for (uint32_t left = rules->news_rate * game_changes(play); left > 0; left--) {
            rules->tell(&cast, game_draw_news(play));
        }
        if (rules->before_step) {
            rules->before_step(&cast);
        }
        crowd_step(&cast.herd);
    }
    bench_stop(run);
    crowd_finish(&cast.herd, run);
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
