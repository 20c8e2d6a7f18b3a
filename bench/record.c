// What it costs to leave the recorder on for one agent of a crowd.
#include "crowd.h"

#include <bramble/record.h>

static void run_recorded(bench_run *run)
{
    crowd herd;
    brm_recorder *recorder = NULL;
    crowd_create(&herd, run, bench_brain("poll.brain"), GAME_FLAGS_DRAWN, (brm_jobs){0});
    crowd_spawn_all(&herd);
    // Small, so that the run also pays for a recording that is full.
    brm_recorder_def def = {.size = sizeof def, .capacity = 256};
    bench_check(herd.world, brm_recorder_create(herd.world, &def, &recorder));
    bench_check(herd.world, brm_record(recorder, herd.agents[run->agents / 2], NULL));
    crowd_play(&herd, run);
    brm_recorder_destroy(recorder);
    crowd_finish(&herd, run);
}

const bench_workload bench_record = {
    .name = "record",
    .summary = "poll, then with one agent being recorded",
    .agents = 100000,
    .frames = 60,
    .rows = {{"bramble", crowd_run_poll, 1}, {"bramble-recording", run_recorded, 1}},
};
