// Portable snapshots of the meadow's rabbits, ten seconds into their day. `bytes` is the size of
// what is written, and the checksum is the hash of the world that was saved.
#include "bench.h"

#include <meadow.h>
#include <stdlib.h>

#include "../src/util/buffer.h"

typedef struct save_file {
    brm_buffer saved;
    void **users; // by agent's index
} save_file;

static bool append(void *context, const void *bytes, size_t size)
{
    return brm_buffer_add(&((save_file *)context)->saved, bytes, size);
}

static uint64_t identify(void *context, brm_agent agent, void *user)
{
    ((save_file *)context)->users[agent.index] = user;
    return agent.index;
}

static void *attach(void *context, brm_agent agent, uint64_t id)
{
    (void)agent;
    return ((save_file *)context)->users[id];
}

static size_t save_world(brm_world *world, save_file *file)
{
    brm_save_def def = {sizeof def, append, identify, file};
    brm_buffer_clear(&file->saved);
    bench_check(world, brm_save_world(world, &def));
    return file->saved.length;
}

static size_t restore_world(brm_world *world, save_file *file)
{
    brm_restore_def def = {sizeof def, file->saved.bytes, file->saved.length, .attach = attach,
                           .context = file};
    bench_check(world, brm_restore_world(world, &def));
    return file->saved.length;
}

static size_t save_each_agent(brm_world *world, save_file *file)
{
    brm_save_def def = {sizeof def, append, identify, file};
    size_t total = 0;
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        brm_buffer_clear(&file->saved);
        bench_check(world, brm_save_agent(world, agent, &def));
        total += file->saved.length;
    }
    return total;
}

static void run_saving(bench_run *run, size_t (*once)(brm_world *world, save_file *file))
{
    meadow *m;
    bench_check(NULL,
                meadow_create(&(meadow_def){.scenario = "warren", .rabbits = run->agents}, &m));
    meadow_hold_sky(m, true);
    brm_world *world = meadow_world(m);
    for (int frame = 0; frame < 10 * MEADOW_STEPS_PER_SECOND; frame++) {
        bench_check(world, meadow_think(m));
        meadow_advance(m);
    }
    size_t index_end = 0;
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        index_end = (size_t)agent.index + 1;
    }
    save_file file = {.users = bench_allocate(index_end + 1, sizeof *file.users)};
    uint64_t hash = 0;
    bench_check(world, brm_hash(world, &hash));
    save_world(world, &file); // also grows the buffer, outside the timing

    bench_start(run);
    for (uint32_t left = run->frames; left > 0; left--) {
        run->bytes = once(world, &file);
    }
    bench_stop(run);

    run->checksum = (uint32_t)hash;
    meadow_destroy(m);
    brm_buffer_free(&file.saved);
    free(file.users);
}

static void run_save_world(bench_run *run)
{
    run_saving(run, save_world);
}

static void run_restore_world(bench_run *run)
{
    run_saving(run, restore_world);
}

static void run_save_agents(bench_run *run)
{
    run_saving(run, save_each_agent);
}

const bench_workload bench_save = {
    .name = "save",
    .summary = "the meadow's rabbits saved as a world, loaded again, and saved one by one",
    .agents = 5000,
    .frames = 5,
    .rows = {{"bramble-save", run_save_world, 1},
             {"bramble-load", run_restore_world, 1},
             {"bramble-each", run_save_agents, 1}},
};
