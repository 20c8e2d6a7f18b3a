// Perceivers among a tenth as many targets, beside a plain loop that tests every pair at the same
// moments. Only the looking is timed: for Bramble that includes telling the brains what was seen.
#include "bench.h"

#include "../src/util/hash.h"

#include <bramble/senses.h>

#include <math.h>
#include <stdlib.h>

#define RANGE 20.0F
#define COSINE 0.5F // of half of 120 degrees
#define PERIOD (200 * BRM_MILLISECOND)
#define TURNS 64

// The ground for each perceiver. A look has on average 0.03 targets in its cone, or 1.7 in a town.
#define COUNTRY_AREA 1600.0F
#define TOWN_AREA 25.0F

static const char brain[] = "import \"senses\"\n"
                            "tree guard { priority { while(sees_focus) { idle }; idle } }";

typedef struct scene {
    brm_pose *perceivers;
    brm_target *targets;
    uint32_t perceiver_count, target_count;
    uint64_t random;
    uint32_t checksum; // of every sighting, in any order
} scene;

static float draw(scene *self)
{
    return (float)(brm_mix(++self->random) >> 40) / 16777216.0F;
}

static scene make_scene(uint32_t count, float area)
{
    scene self = {.perceiver_count = count, .target_count = (count + 9) / 10};
    self.perceivers = bench_allocate(count, sizeof *self.perceivers);
    self.targets = bench_allocate(self.target_count, sizeof *self.targets);
    float side = sqrtf(area * (float)count);
    for (uint32_t i = 0; i < count; i++) {
        brm_pose *pose = &self.perceivers[i];
        pose->position.x = side * draw(&self);
        pose->position.z = side * draw(&self);
        pose->facing.x = draw(&self) - 0.5F;
        pose->facing.z = draw(&self) - 0.5F;
    }
    for (uint32_t i = 0; i < self.target_count; i++) {
        self.targets[i].entity = count + 1 + i;
        self.targets[i].position.x = side * draw(&self);
        self.targets[i].position.z = side * draw(&self);
    }
    return self;
}

static void move_targets(scene *self)
{
    for (uint32_t i = 0; i < self->target_count; i++) {
        self->targets[i].position.x += i & 1 ? 0.1F : -0.1F;
        self->targets[i].position.z += i & 2 ? 0.1F : -0.1F;
    }
}

static void finish(scene *self, bench_run *run)
{
    run->checksum = self->checksum;
    free(self->perceivers);
    free(self->targets);
}

static brm_pose pose(void *context, brm_entity perceiver)
{
    return ((const scene *)context)->perceivers[perceiver - 1];
}

// It stands in for a ray, and hides one pair in four.
static bool in_sight(void *context, brm_entity perceiver, brm_vec3 eyes, const brm_target *target)
{
    (void)eyes;
    uint32_t hash = (uint32_t)brm_mix(perceiver << 32 | target->entity);
    ((scene *)context)->checksum += hash % 4 != 0 ? hash : 0;
    return hash % 4 != 0;
}

typedef struct sighting {
    float distance;
    const brm_target *target;
} sighting;

// Whether it sees anything. As the senses do, it stops at the nearest few.
static bool look_at_all(scene *self, uint32_t index, sighting *in_cone)
{
    brm_pose eyes = self->perceivers[index];
    float facing = sqrtf(eyes.facing.x * eyes.facing.x + eyes.facing.z * eyes.facing.z);
    uint32_t count = 0;
    const brm_target *end = self->targets + self->target_count;
    for (const brm_target *it = self->targets; it < end; it++) {
        float x = it->position.x - eyes.position.x;
        float y = it->position.y - eyes.position.y;
        float z = it->position.z - eyes.position.z;
        float square = x * x + y * y + z * z;
        if (square > RANGE * RANGE + 1) {
            continue;
        }
        float distance = sqrtf(square);
        if (distance <= RANGE &&
            eyes.facing.x * x + eyes.facing.z * z >= distance * facing * COSINE) {
            uint32_t place = count++;
            for (; place > 0 && in_cone[place - 1].distance > distance; place--) {
                in_cone[place] = in_cone[place - 1];
            }
            in_cone[place] = (sighting){distance, it};
        }
    }
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count && seen < BRM_MAX_SEEN; i++) {
        seen += in_sight(self, index + 1, eyes.position, in_cone[i].target);
    }
    return seen > 0;
}

static void run_every_pair(bench_run *run, float area)
{
    scene self = make_scene(run->agents, area);
    sighting *in_cone = bench_allocate(self.target_count, sizeof *in_cone);
    bool *sees = bench_allocate(run->agents, sizeof *sees);
    // As the senses deal them out: in runs that grow with the crowd.
    uint8_t *turns = bench_allocate(run->agents, sizeof *turns);
    for (uint32_t i = 0, length = 1; i < run->agents; i++) {
        length *= length < 64 && i == 16 * TURNS * length ? 2 : 1;
        turns[i] = (uint8_t)(i / length % TURNS);
    }
    for (brm_time now = BENCH_FRAME; now <= run->frames * BENCH_FRAME; now += BENCH_FRAME) {
        move_targets(&self);
        bool is_due[TURNS];
        for (brm_time turn = 0; turn < TURNS; turn++) {
            is_due[turn] = (now + PERIOD - PERIOD * turn / TURNS) % PERIOD < BENCH_FRAME;
        }
        bench_start(run);
        for (uint32_t i = 0; i < run->agents; i++) {
            if (is_due[turns[i]]) {
                sees[i] = look_at_all(&self, i, in_cone);
            }
        }
        bench_stop(run);
    }
    for (uint32_t i = 0; i < run->agents; i++) {
        self.checksum += sees[i] * (i + 1);
    }
    run->bytes = run->agents * sizeof *sees;
    free(in_cone);
    free(sees);
    free(turns);
    finish(&self, run);
}

static void run_senses(bench_run *run, float area)
{
    scene self = make_scene(run->agents, area);
    brm_program *program = bench_compile(brain);
    brm_world *world = bench_create_world((brm_jobs){0});
    brm_senses_def def = {.size = sizeof def, .context = &self, .pose = pose, .in_sight = in_sight};
    brm_senses *senses;
    bench_check(world, brm_senses_create(world, &def, &senses));
    brm_agent_def guard = {.size = sizeof guard, .tree = bench_load(world, program)};
    for (uint32_t i = 0; i < run->agents; i++) {
        brm_perceiver_def eyes = {.size = sizeof eyes, .entity = i + 1, .range = RANGE, .fov = 120};
        brm_agent agent;
        bench_check(world, brm_spawn(world, &guard, &agent));
        bench_check(NULL, brm_senses_add(senses, agent, &eyes));
    }
    for (brm_time now = BENCH_FRAME; now <= run->frames * BENCH_FRAME; now += BENCH_FRAME) {
        move_targets(&self);
        bench_check(world, brm_step(world, now));
        bench_start(run);
        bench_check(NULL, brm_senses_look(senses, self.targets, self.target_count));
        bench_stop(run);
    }
    brm_var sees_focus = brm_find_var(world, "sees_focus");
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        brm_value sees;
        bench_check(world, brm_get(world, agent, sees_focus, &sees));
        self.checksum += sees.as_bool * (agent.index + 1);
    }
    run->bytes = bench_peak_bytes(world);
    brm_senses_destroy(senses);
    brm_world_destroy(world);
    brm_program_destroy(program);
    finish(&self, run);
}

static void run_pairs_in_country(bench_run *run)
{
    run_every_pair(run, COUNTRY_AREA);
}

static void run_pairs_in_town(bench_run *run)
{
    run_every_pair(run, TOWN_AREA);
}

static void run_in_country(bench_run *run)
{
    run_senses(run, COUNTRY_AREA);
}

static void run_in_town(bench_run *run)
{
    run_senses(run, TOWN_AREA);
}

const bench_workload bench_senses = {
    .name = "senses",
    .summary = "10,000 perceivers look for 1,000 targets over 4 km by 4, beside testing every pair",
    .agents = 10000,
    .frames = 150,
    .rows = {{"bramble", run_in_country, 1}, {"every-pair", run_pairs_in_country, 1}},
};

const bench_workload bench_senses_town = {
    .name = "senses-town",
    .summary = "the same over 500 m by 500, where most perceivers have something in view",
    .agents = 10000,
    .frames = 150,
    .rows = {{"bramble", run_in_town, 1}, {"every-pair", run_pairs_in_town, 1}},
};

const bench_workload bench_senses_scale = {
    .name = "senses-scale",
    .summary = "senses, with ten and a hundred times the crowd on as many times the ground",
    .agents = 1000,
    .frames = 150,
    .per_frame = true,
    .rows = {{"bramble", run_in_country, 1},
             {"bramble-10x", run_in_country, 10},
             {"bramble-100x", run_in_country, 100}},
};
