#include "machine.h"

#include <stdlib.h>
#include <string.h>

const char pig_brain[] =
    "var chops: int; task walk; task refuse; action strike(chops: int)\n"
    "const toll: int = 1; var wounds: int; var depths: int; event wound(depth: int)\n"
    "graph moods { state calm { after(700ms) -> cross }\n"
    "  state cross { after(400ms) -> calm } }\n"
    "tree pig with moods {\n"
    "  always on(wound) { set wounds += toll; set depths += wound.depth }\n"
    "  selector { refuse; walk }; set chops += 1; strike(chops) }\n";

static void require(bool holds)
{
    if (!holds) {
        abort();
    }
}

brm_program *compile_brain(const char *text)
{
    brm_program *program;
    brm_compile_def def = {.size = sizeof def, .source = {"pig.brain", text, 0}};
    require(brm_compile(&def, &program) == BRM_OK);
    return program;
}

static void start_walk(const brm_call *call)
{
    ((pig *)call->user)->walks_started++;
}

static void resume_walk(const brm_call *call)
{
    ((pig *)call->user)->walks_resumed++;
}

static brm_status walk(const brm_call *call)
{
    uint32_t *steps = call->state;
    if (((const machine *)call->context)->is_idle) {
        return BRM_RUNNING;
    }
    ((pig *)call->user)->position.z += 0.125F;
    return ++*steps < STEPS_PER_WALK ? BRM_RUNNING : BRM_SUCCESS;
}

static bool decline(const brm_call *call)
{
    (void)call;
    return false;
}

static bool strike(const brm_call *call)
{
    static uint32_t serial;
    machine *self = call->context;
    const brm_replica *known = brm_net_find(self->session, ((pig *)call->user)->id);
    blow deed;
    memset(&deed, 0, sizeof deed);
    deed.striker = machine_info(self).self;
    deed.serial = ++serial;
    deed.epoch = known != NULL ? known->epoch : 0;
    deed.chops = call->args[0].as_int;
    if (known != NULL && known->creature <= self->ring) {
        wound(self, known->creature, known->creature % self->ring + 1, deed.chops);
    }
    return known != NULL &&
           brm_net_tell(self->session, known->creature, &deed, sizeof deed) == BRM_OK;
}

// A fuzzed host may name any creature; the strangers share a pig.
static pig *pig_of(machine *self, brm_entity creature)
{
    return &self->pigs[creature <= MAX_ENTITY ? creature : 0];
}

static void save(void *context, brm_entity creature, brm_write_fn write, void *out)
{
    write(out, &pig_of(context, creature)->position.x, sizeof(float));
}

static void arrive(void *context, brm_entity creature, const void *data, size_t length)
{
    machine *self = context;
    pig *arrived = pig_of(self, creature);
    arrived->id = creature;
    arrived->position = brm_net_find(self->session, creature)->latest.position;
    if (length == sizeof(float)) {
        memcpy(&arrived->position.x, data, length);
    }
}

static void *attach(void *context, brm_entity creature, brm_agent agent)
{
    (void)agent;
    return pig_of(context, creature);
}

static brm_agent spawn_agent(void *context, brm_entity creature)
{
    machine *self = context;
    brm_agent agent = {0};
    brm_agent_def def = {.size = sizeof def, .tree = self->tree, .user = pig_of(self, creature)};
    if (creature < FIRST_PLAYER) {
        require(brm_spawn(self->world, &def, &agent) == BRM_OK);
    }
    return agent;
}

static void take_effect(void *context, const brm_effect *effect)
{
    machine *self = context;
    pig *seen = pig_of(self, effect->replica->creature);
    if (self->on_effect != NULL) {
        self->on_effect(self, effect);
    }
    if (effect->kind == BRM_EFFECT_APPEAR || effect->kind == BRM_EFFECT_VANISH) {
        seen->exists = effect->kind == BRM_EFFECT_APPEAR;
    } else if (effect->kind == BRM_EFFECT_START || effect->kind == BRM_EFFECT_STOP) {
        seen->walking += effect->kind == BRM_EFFECT_START ? 1 : -1;
    } else if (effect->kind == BRM_EFFECT_ENTER || effect->kind == BRM_EFFECT_EXIT) {
        int *mood = strcmp(effect->name, "calm") == 0 ? &seen->calm : &seen->cross;
        *mood += effect->kind == BRM_EFFECT_ENTER ? 1 : -1;
    } else if (effect->kind == BRM_EFFECT_ACT) {
        seen->acts++;
    } else if (effect->kind == BRM_EFFECT_WRITE && effect->value.type == BRM_INT) {
        seen->chops = effect->value.as_int;
    } else if (effect->kind == BRM_EFFECT_DEED && effect->length == sizeof(blow)) {
        blow deed;
        memcpy(&deed, effect->bytes, sizeof deed);
        seen->blows++;
        seen->last_blow = deed.chops;
    }
}

static void take_presence(void *context, brm_peer peer, bool is_present)
{
    machine *self = context;
    if (self->on_presence != NULL) {
        self->on_presence(self, peer, is_present);
    }
}

static void take_reset(void *context)
{
    machine *self = context;
    if (self->on_reset != NULL) {
        self->on_reset(self);
    }
}

brm_result machine_open(machine *self, const brm_program *program, brm_net_def def)
{
    static const char *const variables[] = {"chops"};
    brm_task_def walking = {.size = sizeof walking,
                            .context = self,
                            .start = start_walk,
                            .update = walk,
                            .state = {.size = sizeof(uint32_t), .resume = resume_walk}};
    brm_task_def refusing = {.size = sizeof refusing, .can_start = decline};
    brm_handover_def handover = {sizeof handover, self, save, arrive, attach, spawn_agent, NULL};
    *self = (machine){0};
    require(brm_world_create(NULL, &self->world) == BRM_OK &&
            brm_bind_task(self->world, "walk", &walking) == BRM_OK &&
            brm_bind_task(self->world, "refuse", &refusing) == BRM_OK &&
            brm_bind_action(self->world, "strike", strike, self) == BRM_OK &&
            brm_load(self->world, program, NULL, &self->tree) == BRM_OK);
    def.size = sizeof def;
    def.world = self->world;
    def.variables = variables;
    def.variable_count = 1;
    def.handover = &handover;
    def.effect = take_effect;
    def.presence = take_presence;
    def.reset = take_reset;
    def.context = self;
    return brm_net_create(&def, &self->session);
}

void machine_close(machine *self)
{
    self->on_effect = NULL;
    brm_net_destroy(self->session);
    brm_world_destroy(self->world);
    self->session = NULL;
    self->world = NULL;
}

void machine_think(machine *self, brm_time elapsed)
{
    if (self->is_frozen) {
        return;
    }
    self->game_time += elapsed;
    require(brm_step(self->world, self->game_time) == BRM_OK);
    const brm_replica *known;
    for (uint32_t i = 0; (known = brm_net_replica(self->session, i)); i++) {
        if (known->is_mine) {
            brm_placement placement = {pig_of(self, known->creature)->position, 0};
            brm_net_place(self->session, known->creature, placement, false);
        }
    }
}

brm_net_info machine_info(const machine *self)
{
    brm_net_info info = {.size = sizeof info};
    require(brm_describe_net(self->session, &info) == BRM_OK);
    return info;
}

int32_t machine_read(const machine *self, brm_entity id, const char *variable)
{
    const brm_replica *known = brm_net_find(self->session, id);
    brm_value value;
    require(known != NULL && brm_get(self->world, known->agent, brm_find_var(self->world, variable),
                                     &value) == BRM_OK);
    return value.as_int;
}

brm_result wound(machine *self, brm_entity from, brm_entity to, int32_t depth)
{
    brm_value data = brm_int(depth);
    return brm_net_post(self->session, &(brm_letter){from, to, "wound", &data, 1});
}

brm_result spawn_pig(machine *host, brm_entity id, float x)
{
    brm_creature_def def = {.size = sizeof def, .creature = id, .placement = {{x, 0, 0}, 0}};
    return brm_net_spawn(host->session, &def);
}

brm_result spawn_player(machine *host, brm_peer peer, float x)
{
    brm_creature_def def = {sizeof def, FIRST_PLAYER + peer, 1, {{x, 0, 0}, 0}, true, peer, {0, 0}};
    return brm_net_spawn(host->session, &def);
}
