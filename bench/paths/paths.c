// Walkers that follow paths at the word of a brain, beside Detour used directly. The time includes
// finding the paths, and stepping the brains. The checksum says who arrives if all then walk on.
#include "../bench.h"

#include "../../src/util/hash.h"
#include "walk.h"

#include <bramble/paths.h>

#include <math.h>
#include <stdlib.h>

enum {
    BLOCK = 9, // cells from one building to the next
    CELLS_PER_WALKER = 25,
    FRAMES_TO_ARRIVE = 3600,
};

static const char brain[] = "import \"creatures\"\n"
                            "var goal: vec3\n"
                            "once tree walker { move_to(goal, distance: 1) }";

static uint32_t draw(uint64_t *random, uint32_t count)
{
    return (uint32_t)(brm_mix(++*random) % count);
}

static brm_vec3 draw_floor(const walk *job, uint64_t *random)
{
    for (;;) {
        uint32_t cell = draw(random, job->side * job->side);
        uint32_t row = cell / job->side;
        if (!job->cells[cell]) {
            return (brm_vec3){(float)(cell % job->side) + 0.5F, 0, (float)row + 0.5F};
        }
    }
}

static float distance(brm_vec3 a, brm_vec3 b)
{
    return hypotf(a.x - b.x, a.z - b.z);
}

// The goals are too far to reach in the 15 s that are timed.
static walk make_walk(uint32_t count, bool avoids)
{
    uint32_t blocks = (uint32_t)sqrt((double)count * CELLS_PER_WALKER) / BLOCK;
    walk job = {.side = BLOCK * (blocks > 8 ? blocks : 8), .count = count, .avoids = avoids};
    job.cells = bench_allocate(job.side, job.side);
    job.starts = bench_allocate(count, sizeof *job.starts);
    job.goals = bench_allocate(count, sizeof *job.goals);
    uint64_t random = 0;
    for (uint32_t top = 1; top < job.side; top += BLOCK) {
        for (uint32_t left = 1; left < job.side; left += BLOCK) {
            uint32_t width = 2 + draw(&random, 5);
            uint32_t depth = 2 + draw(&random, 5);
            for (uint32_t i = 0; i < width * depth; i++) {
                job.cells[(top + 1 + i / width) * job.side + left + 1 + i % width] = 1;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        job.starts[i] = draw_floor(&job, &random);
        do {
            job.goals[i] = draw_floor(&job, &random);
        } while (fabsf(distance(job.starts[i], job.goals[i]) - 40) > 8);
    }
    return job;
}

typedef struct engine {
    void *self;
    void (*update)(void *self);
    brm_vec3 (*position)(void *self, uint32_t index);
} engine;

static void play(bench_run *run, const walk *job, engine walkers)
{
    bench_start(run);
    for (uint32_t frame = 0; frame < run->frames; frame++) {
        walkers.update(walkers.self);
    }
    bench_stop(run);
    bool *has_arrived = bench_allocate(job->count, sizeof *has_arrived);
    for (uint32_t frame = 0; frame < FRAMES_TO_ARRIVE && run->checksum < job->count; frame++) {
        for (uint32_t i = 0; i < job->count; i++) {
            bool is_there =
                distance(walkers.position(walkers.self, i), job->goals[i]) <= WALK_REACH;
            run->checksum += is_there && !has_arrived[i];
            has_arrived[i] |= is_there;
        }
        walkers.update(walkers.self);
    }
    free(has_arrived);
}

static void free_walk(walk *job)
{
    free(job->cells);
    free(job->starts);
    free(job->goals);
}

static void update_detour(void *self)
{
    detour_walk_update(self, (float)BENCH_FRAME / BRM_SECOND);
}

static brm_vec3 position_by_detour(void *self, uint32_t index)
{
    return detour_walk_position(self, index);
}

static void run_detour(bench_run *run, bool avoids)
{
    walk job = make_walk(run->agents, avoids);
    detour_walk *self = detour_walk_create(&job);
    play(run, &job, (engine){self, update_detour, position_by_detour});
    detour_walk_destroy(self);
    free_walk(&job);
}

typedef struct town {
    brm_world *world;
    brm_paths *paths;
    brm_agent *agents;
} town;

static void update_town(void *context)
{
    const town *self = context;
    bench_check(self->world, brm_step(self->world, brm_now(self->world) + BENCH_FRAME));
    bench_check(NULL, brm_paths_update(self->paths, BENCH_FRAME));
}

static brm_vec3 position_in_town(void *context, uint32_t index)
{
    const town *self = context;
    brm_vec3 position = {0, 0, 0};
    brm_paths_locate(self->paths, self->agents[index], &position);
    return position;
}

static void run_paths(bench_run *run, bool avoids)
{
    walk job = make_walk(run->agents, avoids);
    brm_program *program = bench_compile(brain);
    town self = {.world = bench_create_world((brm_jobs){0}),
                 .agents = bench_allocate(job.count, sizeof *self.agents)};
    brm_paths_def level = {
        .size = sizeof level, .cells = job.cells, .width = job.side, .depth = job.side};
    bench_check(NULL, brm_paths_create(&level, &self.paths, NULL, 0));
    bench_check(self.world, brm_bind_paths(self.world, self.paths, NULL));
    brm_agent_def def = {.size = sizeof def, .tree = bench_load(self.world, program)};
    brm_var goal = brm_find_var(self.world, "goal");
    for (uint32_t i = 0; i < job.count; i++) {
        brm_walker_def walker = {.size = sizeof walker,
                                 .position = job.starts[i],
                                 .walk_speed = WALK_SPEED,
                                 .is_ghost = !avoids};
        bench_check(self.world, brm_spawn(self.world, &def, &self.agents[i]));
        bench_check(self.world,
                    brm_set(self.world, self.agents[i], goal, brm_vector(job.goals[i])));
        bench_check(NULL, brm_paths_add(self.paths, self.agents[i], &walker));
    }
    play(run, &job, (engine){&self, update_town, position_in_town});
    brm_world_destroy(self.world);
    brm_paths_destroy(self.paths);
    brm_program_destroy(program);
    free(self.agents);
    free_walk(&job);
}

static void run_detour_crowd(bench_run *run)
{
    run_detour(run, true);
}

static void run_detour_corridors(bench_run *run)
{
    run_detour(run, false);
}

static void run_walkers(bench_run *run)
{
    run_paths(run, true);
}

static void run_ghosts(bench_run *run)
{
    run_paths(run, false);
}

const bench_workload bench_paths = {
    .name = "paths",
    .summary = "walkers cross a town and avoid one another, beside Detour's own crowd",
    .agents = 500,
    .frames = 450,
    .rows = {{"detour-crowd", run_detour_crowd, 1}, {"bramble", run_walkers, 1}},
};

const bench_workload bench_paths_ghosts = {
    .name = "paths-ghosts",
    .summary = "the same with no avoiding, beside a bare loop over Detour's corridors",
    .agents = 500,
    .frames = 450,
    .rows = {{"detour-corridors", run_detour_corridors, 1}, {"bramble", run_ghosts, 1}},
};
