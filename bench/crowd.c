#include "crowd.h"

#include "leaves.h"

#include <stdlib.h>

void crowd_create(crowd *herd, const bench_run *run, const char *brain, game_flags flags,
                  brm_jobs jobs)
{
    *herd = (crowd){
        .play = game_create(run->agents, flags),
        .program = bench_compile(brain),
        .world = bench_create_world(jobs),
        .agents = bench_allocate(run->agents, sizeof(brm_agent)),
    };
    leaves_bind(herd->world, &herd->play);
    herd->tree = bench_load(herd->world, herd->program);
}

void crowd_spawn(crowd *herd, uint32_t index, brm_tree tree, brm_time first_step)
{
    brm_agent_def def = {
        .size = sizeof def,
        .tree = tree,
        .user = &herd->play.creatures[index],
        .first_step = first_step,
    };
    bench_check(herd->world, brm_spawn(herd->world, &def, &herd->agents[index]));
}

void crowd_spawn_all(crowd *herd)
{
    for (uint32_t i = 0; i < herd->play.count; i++) {
        crowd_spawn(herd, i, herd->tree, 0);
    }
}

void crowd_set_phase(crowd *herd, uint32_t index, float share)
{
    bench_check(herd->world, brm_set_phase(herd->world, herd->agents[index], share));
}

void crowd_step(crowd *herd)
{
    bench_check(herd->world, brm_step(herd->world, herd->play.frame * BENCH_FRAME));
    herd->play.frame++;
}

void crowd_play(crowd *herd, bench_run *run)
{
    bench_start(run);
    for (uint32_t left = run->frames; left > 0; left--) {
        game_change_flags(&herd->play);
        crowd_step(herd);
    }
    bench_stop(run);
}

void crowd_finish(crowd *herd, bench_run *run)
{
    run->bytes = bench_peak_bytes(herd->world);
    brm_world_destroy(herd->world);
    brm_program_destroy(herd->program);
    free(herd->agents);
    game_finish(&herd->play, run);
}
