#include "worker.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/test.h"

static const char brain[] =
    "var age: int; var pokes: int; event poke(times: int)\n"
    "struct jab { times: int }; event flurry(jabs: list<jab, 4>)\n"
    "tree walker { always on(flurry) { set pokes += flurry.jabs[1].times }\n"
    "  parallel { loop { wait(500ms); set age += 1 }\n"
    "  loop { wait_for(poke); set pokes += poke.times } } }\n";

brm_time real_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * BRM_SECOND + now.tv_nsec / 1000;
}

static void require(bool holds)
{
    if (!holds) {
        abort();
    }
}

static void save(void *context, brm_entity creature, brm_write_fn write, void *out)
{
    for (size_t i = 0; creature % ZONES == 1 && i < ((const worker *)context)->data_size; i++) {
        write(out, &creature, 1);
    }
}

static void populate(void *context, brm_fleet *fleet, uint32_t zone)
{
    worker *self = context;
    for (brm_entity id = 1 + zone; id <= self->agent_count; id += ZONES) {
        brm_agent agent;
        brm_agent_def def = {.size = sizeof def, .tree = self->tree, .seed = id};
        require(brm_spawn(self->world, &def, &agent) == BRM_OK &&
                brm_fleet_add(fleet, zone, id, agent) == BRM_OK);
        self->agents_made++;
    }
}

brm_result worker_open(worker *self, uint32_t agent_count, brm_fleet_def def)
{
    brm_compile_def source = {.size = sizeof source, .source = {"walker.brain", brain, 0}};
    brm_handover_def handover = {.size = sizeof handover, .context = self, .save = save};
    *self = (worker){.agent_count = agent_count};
    require(brm_compile(&source, &self->program) == BRM_OK &&
            brm_world_create(NULL, &self->world) == BRM_OK &&
            brm_load(self->world, self->program, NULL, &self->tree) == BRM_OK);
    def.size = sizeof def;
    def.world = self->world;
    def.zone_count = def.zone_count != 0 ? def.zone_count : ZONES;
    def.handover = &handover;
    def.populate = populate;
    def.context = self;
    return brm_fleet_create(&def, &self->fleet, self->cause, sizeof self->cause);
}

void worker_close(void *closing)
{
    worker *self = closing;
    brm_fleet_destroy(self->fleet);
    brm_world_destroy(self->world);
    brm_program_destroy(self->program);
    *self = (worker){0};
}

void assert_refused(brm_fleet_def def, brm_result result, const char *cause)
{
    static worker refused;
    after_test(worker_close, &refused);
    assert_int_equal(worker_open(&refused, 1, def), result);
    if (strstr(refused.cause, cause) == NULL) {
        fail_msg("`%s` lacks `%s`", refused.cause, cause);
    }
    worker_close(&refused);
}

void worker_frame(worker *self)
{
    self->game_time += BRM_SECOND / 30;
    require(brm_fleet_update(self->fleet) == BRM_OK &&
            brm_step(self->world, self->game_time) == BRM_OK);
}

brm_fleet_info worker_info(const worker *self)
{
    brm_fleet_info info = {.size = sizeof info};
    require(brm_describe_fleet(self->fleet, &info) == BRM_OK);
    return info;
}

int32_t worker_read(const worker *self, brm_entity creature, const char *variable)
{
    brm_agent agent;
    brm_value value;
    if (brm_fleet_find(self->fleet, creature, &agent) == BRM_NO_ZONE) {
        return -1;
    }
    require(brm_get(self->world, agent, brm_find_var(self->world, variable), &value) == BRM_OK);
    return value.as_int;
}
