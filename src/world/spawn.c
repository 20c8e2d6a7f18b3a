// Making and removing agents.
//
// A leaf that asks for a new agent's handle gets it at once, and the same one on any number of
// threads. A worker cannot slot the agent while others read the pages, so it waits for its turn and
// promises the handle. A spawn whose handle nobody waits for gets its slot when the step ends.
#include "base/hash.h"
#include "tick/visit.h"
#include "world/agents.h"
#include "world/groups.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/workers.h"

#define HAS_SLOT 1 // as the `id` of a spawn's command

brm_result brm_refuse_slot(brm_world *world, brm_result result)
{
    return result == BRM_ERROR_MEMORY
               ? brm_out_of_memory(&world->fault)
               : brm_fail(&world->fault, result, "a world holds at most 2^30 agents");
}

// Gives the agent its index and its record. It sleeps until it is activated.
static brm_result slot(brm_world *world, const brm_agent_def *def, brm_agent *agent)
{
    brm_core *core = world->core;
    uint32_t index;
    brm_result result = brm_take_index(core, def->tree.id, &index);
    if (result == BRM_OK && def->group.index != 0 && brm_need_extra(core, index) == NULL) {
        brm_free_index(core, index);
        result = BRM_ERROR_MEMORY;
    }
    if (result != BRM_OK) {
        return brm_refuse_slot(world, result);
    }
    const brm_plan *plan = core->trees[def->tree.id].plan;
    brm_record *record = brm_record_at(core, index);
    // Those who give no seed count down from the top, clear of the game's own small ids.
    uint64_t seed =
        brm_hash_number(core->def.seed, def->seed != 0 ? def->seed : ~core->spawn_count);
    memcpy(record, plan->layout->blank, plan->layout->size);
    record->user = def->user;
    record->random = seed;
    record->generation = brm_next_generation(core);
    record->tree = (uint16_t)def->tree.id;
    record->phase = core->def.no_scatter ? 0 : (uint16_t)(brm_mix(seed) >> 48);
    brm_rewind(plan, record);
    if (def->first_step > core->now) {
        brm_store_time(record, plan->layout->size, def->first_step - core->epoch);
        brm_set_flags(record, 0, !core->has_stepped || core->awaits_clock ? BRM_AGENT_DELAYED : 0);
    }
    brm_move_to_group(core, index, def->group.index);
    core->audience_changes++;
    *agent = (brm_agent){index, record->generation};
    return BRM_OK;
}

static brm_result activate(brm_world *world, const brm_command *command, const void *payload)
{
    const brm_agent_def *def = payload;
    brm_core *core = world->core;
    brm_agent agent = command->agent;
    bool has_slot = brm_record_for(core, agent) != NULL;
    if (!has_slot && command->id == HAS_SLOT) {
        return BRM_OK;
    }
    brm_result result = has_slot ? BRM_OK : slot(world, def, &agent);
    if (result != BRM_OK) {
        return result;
    }
    if (def->first_step > core->now) {
        brm_wake_after(core, agent.index, def->first_step - core->now);
    } else {
        brm_rouse(core, agent.index, BRM_WOKEN_NOT);
    }
    if (def->spawned != NULL) {
        def->spawned(world, agent, def->user);
    }
    return BRM_OK;
}

static uint32_t generation_after(uint32_t generation, size_t count)
{
    return (uint32_t)(((uint64_t)generation + count - 1) % UINT32_MAX) + 1;
}

static brm_result promise(brm_thread *worker, const brm_agent_def *def, brm_agent *agent)
{
    brm_core *core = worker->core;
    brm_promises *promises = &core->promises;
    if (!brm_await_earlier_workers(worker)) {
        return brm_fail(&worker->fault, BRM_ERROR_BUSY,
                        "earlier agents' leaves are stuck, perhaps on a lock that this one holds; "
                        "pass NULL for `agent`, and use `spawned`");
    }
    brm_acquire(&promises->lock);
    bool has_room = brm_reserve(&core->allocator, &promises->items, &promises->capacity,
                                promises->count + 1, sizeof *promises->items);
    if (has_room) {
        *agent = (brm_agent){brm_foresee_index(core, def->tree.id),
                             generation_after(core->generation, promises->count + 1)};
        promises->items[promises->count++] = (brm_promise){*agent, *def};
    }
    brm_unlock(&promises->lock);
    return has_room ? BRM_OK : brm_out_of_memory(&worker->fault);
}

// One that cannot be kept leaves it and the later handles stale; their agents come under others.
void brm_keep_promises(brm_world *world)
{
    brm_core *core = world->core;
    brm_promises *promises = &core->promises;
    for (size_t i = 0; i < promises->count; i++) {
        brm_agent agent;
        if (slot(world, &promises->items[i].def, &agent) != BRM_OK) {
            core->generation = promises->items[promises->count - 1].agent.generation;
            world->lost_effect = true;
            break;
        }
    }
    promises->count = 0;
    promises->round++;
    promises->next_vacant_page = promises->new_pages = 0;
}

static bool find_promise(brm_core *core, brm_agent agent, brm_agent_def *def)
{
    brm_promises *promises = &core->promises;
    if (!core->is_parallel) {
        return false;
    }
    size_t at =
        (size_t)(((uint64_t)agent.generation + UINT32_MAX - 1 - core->generation) % UINT32_MAX);
    brm_acquire(&promises->lock);
    bool is_found = at < promises->count && promises->items[at].agent.index == agent.index &&
                    promises->items[at].agent.generation == agent.generation;
    if (is_found) {
        *def = promises->items[at].def;
    }
    brm_unlock(&promises->lock);
    return is_found;
}

brm_record *brm_stand_in(brm_world *world, brm_agent agent)
{
    brm_agent_def def;
    if (world->vm.record == NULL || !find_promise(world->core, agent, &def)) {
        return NULL;
    }
    world->promised = (brm_record){
        .user = def.user, .generation = agent.generation, .tree = (uint16_t)def.tree.id};
    world->promised_group = def.group;
    return &world->promised;
}

static brm_result check_def(brm_world *world, brm_agent_def *def, const brm_agent_def *given)
{
    brm_result result = brm_check_caller(world);
    result = result == BRM_OK ? brm_take_def(world, def, sizeof *def, given) : result;
    result = result == BRM_OK ? brm_check_tree(world, def->tree) : result;
    result = result == BRM_OK ? brm_check_group(world, def->group) : result;
    if (result == BRM_OK && def->first_step > BRM_TIME_MAX) {
        return brm_fail(&world->fault, BRM_ERROR_TIME, "`first_step` is past BRM_TIME_MAX");
    }
    if (result == BRM_OK && world->core->is_closing) {
        return brm_fail(&world->fault, BRM_ERROR_BUSY, "the world is being destroyed");
    }
    return result;
}

// From inside a callback. The command is queued first, since a promise cannot be taken back.
static brm_result spawn_later(brm_world *world, const brm_agent_def *def, brm_agent *agent)
{
    size_t at = world->queue.size;
    brm_result result = brm_submit(world, &(brm_command){activate, {{0, 0}}, 0, sizeof *def}, def);
    if (result != BRM_OK || agent == NULL) {
        return result;
    }
    brm_command *command = (brm_command *)(world->queue.bytes + at);
    result = (world->core->is_parallel ? promise : slot)(world, def, &command->agent);
    command->id = world->core->is_parallel ? 0 : HAS_SLOT;
    command->apply = result == BRM_OK ? command->apply : NULL;
    *agent = command->agent;
    return result;
}

brm_result brm_spawn(brm_world *world, const brm_agent_def *given, brm_agent *agent)
{
    brm_agent_def def;
    brm_command command = {activate, {{0, 0}}, HAS_SLOT, sizeof def};
    if (agent != NULL) {
        *agent = command.agent;
    }
    brm_result result = check_def(world, &def, given);
    if (result != BRM_OK || world->core->phase != BRM_IDLE) {
        return result != BRM_OK ? result : spawn_later(world, &def, agent);
    }
    result = brm_catch_up(world);
    result = result == BRM_OK ? slot(world, &def, &command.agent) : result;
    if (agent != NULL) {
        *agent = command.agent;
    }
    return result == BRM_OK ? brm_submit(world, &command, &def) : result;
}

void brm_remove_agent(brm_world *world, uint32_t index)
{
    brm_halt(world, index, BRM_STOP_REMOVED);
    if ((brm_record_at(world->core, index)->flags & BRM_AGENT_WATCHED) != 0) {
        brm_notify(world, index, BRM_NOTICE_REMOVE, BRM_NO_NODE);
    }
    brm_retire_tickets(world->core, brm_record_at(world->core, index));
    brm_move_to_group(world->core, index, 0);
    brm_free_index(world->core, index);
    world->core->audience_changes++;
}

bool brm_is_alive(const brm_world *world, brm_agent agent)
{
    brm_agent_def def;
    return world != NULL &&
           (brm_record_for(world->core, agent) != NULL || find_promise(world->core, agent, &def));
}

void *brm_get_user(const brm_world *world, brm_agent agent)
{
    brm_agent_def def;
    const brm_record *record = world != NULL ? brm_record_for(world->core, agent) : NULL;
    if (record != NULL) {
        return record->user;
    }
    return world != NULL && find_promise(world->core, agent, &def) ? def.user : NULL;
}

// Workers cannot see who else has been spawned in this step, so no leaf does.
static bool is_newborn(const brm_core *core, uint32_t generation)
{
    return core->phase == BRM_STEPPING && generation - core->generation_before_step - 1 <
                                              core->generation - core->generation_before_step;
}

brm_agent brm_next_agent(const brm_world *world, brm_agent agent)
{
    uint32_t index = agent.generation != 0 ? agent.index + 1 : 0;
    for (; world != NULL && (index = brm_next_live(world->core, index)) != BRM_NO_BIT; index++) {
        uint32_t generation = brm_record_at(world->core, index)->generation;
        if (!is_newborn(world->core, generation)) {
            return (brm_agent){index, generation};
        }
    }
    return (brm_agent){0, 0};
}
