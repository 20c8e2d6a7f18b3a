// The parts of an agent's life that more than one file needs. None is for use during a step.
#ifndef BRM_WORLD_AGENTS_H
#define BRM_WORLD_AGENTS_H

#include "world/world.h"

// Stops all that the agent is running, and leaves it before its root. The core is in BRM_FLUSHING.
void brm_halt(brm_world *world, uint32_t index, brm_stop_reason reason);

// Halts the agent, tells its observers, and frees its index.
void brm_remove_agent(brm_world *world, uint32_t index);

// Sets a record to enter its tree on the next step, with nothing remembered.
void brm_rewind(const brm_plan *plan, brm_record *record);

brm_status brm_root_status(const brm_core *core, uint32_t index);

// Explains a failure of brm_take_index(), and returns it.
brm_result brm_refuse_slot(brm_world *world, brm_result result);

// Gives slots to the agents whose handles workers have given out.
void brm_keep_promises(brm_world *world);

// Counts a new agent, and returns its generation.
static inline uint32_t brm_next_generation(brm_core *core)
{
    core->spawn_count++;
    core->generation = core->generation % UINT32_MAX + 1;
    return core->generation;
}

// For an agent that is going: a load that brings it back must not give its tickets out again.
static inline void brm_retire_tickets(brm_core *core, const brm_record *record)
{
    uint32_t serial = brm_load_u32(record, BRM_TICKET_COUNTER);
    core->highest_ticket = serial > core->highest_ticket ? serial : core->highest_ticket;
}

// Makes sure that the plan has code for watched agents. False when out of memory.
static inline bool brm_ready_for_watching(brm_plan *plan)
{
    return plan->watched_code.ops != NULL || brm_plan_emit(plan, true);
}

#endif
