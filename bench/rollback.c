// Taking a checkpoint of a running crowd and putting it back, beside a copy of the agents' bytes.
#include "crowd.h"

#include <stdlib.h>
#include <string.h>

typedef struct rollback {
    crowd herd;
    brm_checkpoint *checkpoint;
    char *from, *to;
    size_t size;
} rollback;

static void copy(rollback *self)
{
    void *(*volatile opaque_memcpy)(void *, const void *, size_t) = memcpy;
    opaque_memcpy(self->to, self->from, self->size);
}

static void take(rollback *self)
{
    bench_check(self->herd.world, brm_checkpoint_take(self->herd.world, &self->checkpoint));
}

static void restore(rollback *self)
{
    bench_check(self->herd.world, brm_checkpoint_restore(self->herd.world, self->checkpoint));
}

// The checksum is the world's hash, which only a restore has to win back.
static void run_rollback(bench_run *run, void (*once)(rollback *self))
{
    rollback self = {0};
    crowd_create(&self.herd, run, bench_brain("poll.brain"), GAME_FLAGS_DRAWN, (brm_jobs){0});
    crowd_spawn_all(&self.herd);
    crowd_step(&self.herd);
    brm_world *world = self.herd.world;
    brm_tree_info tree = {.size = sizeof tree};
    bench_check(world, brm_describe_tree(world, self.herd.tree, &tree));
    self.size = (size_t)tree.bytes_per_agent * run->agents;
    self.from = memset(bench_allocate(self.size, 1), 1, self.size);
    self.to = bench_allocate(self.size, 1);
    copy(&self);
    take(&self);
    if (once == restore) {
        game_change_flags(&self.herd.play);
        crowd_step(&self.herd);
    }

    bench_start(run);
    for (uint32_t left = run->frames; left > 0; left--) {
        once(&self);
    }
    bench_stop(run);

    uint64_t hash = 0;
    bench_check(world, brm_hash(world, &hash));
    crowd_finish(&self.herd, run);
    run->checksum = (uint32_t)hash;
    run->bytes = self.size;
    brm_checkpoint_destroy(self.checkpoint);
    free(self.from);
    free(self.to);
}

static void run_memcpy(bench_run *run)
{
    run_rollback(run, copy);
}

static void run_take(bench_run *run)
{
    run_rollback(run, take);
}

static void run_restore(bench_run *run)
{
    run_rollback(run, restore);
}

const bench_workload bench_rollback = {
    .name = "rollback",
    .summary = "a checkpoint of poll taken and restored, beside memcpy of the agents' bytes",
    .agents = 10000,
    .frames = 1000,
    .per_frame = true,
    .rows = {{"memcpy", run_memcpy, 1},
             {"bramble-take", run_take, 1},
             {"bramble-restore", run_restore, 1}},
};
