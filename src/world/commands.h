// Effects that wait for the end of a step: what leaves ask of other agents and of shared variables,
// and what is to be told to the game. They are applied in the order in which they were asked for.
//
// None is lost when memory runs out. A queue keeps room for the visit that is under way, and a
// thread that cannot renew that room begins no other. A command that needs memory waits, with all
// behind it.
#ifndef BRM_WORLD_COMMANDS_H
#define BRM_WORLD_COMMANDS_H

#include "world/world.h"

typedef struct brm_command brm_command;
// After BRM_ERROR_MEMORY it is applied again later.
typedef brm_result brm_apply_fn(brm_world *world, const brm_command *command, const void *payload);

struct brm_command {
    brm_apply_fn *apply; // NULL once it has been applied
    union {
        brm_agent agent;
        brm_group group;
    };
    uint32_t id;
    uint32_t payload_size; // that many bytes follow it in a queue
};

// A command's size in a queue, which keeps payloads aligned.
static inline size_t brm_queued_size(size_t payload_size)
{
    return (sizeof(brm_command) + 7) / 8 * 8 + (payload_size + 7) / 8 * 8;
}

static inline void *brm_payload(brm_command *command)
{
    return (char *)command + brm_queued_size(0);
}

// Each returns where to write the payload, or NULL when out of memory. The second is for what a
// node of the brain asks, and may use the room that is kept for that.
void *brm_enqueue(brm_thread *thread, brm_command command);
void *brm_enqueue_effect(brm_thread *thread, brm_command command);

// Gives every queue the room that a visit of the plan needs. False when out of memory.
bool brm_fit_queues(brm_world *world, const brm_plan *plan);

// Applies all that is queued, and what that causes, and leaves the world idle. Returns `result`,
// or BRM_ERROR_MEMORY if commands are left or a notice was lost.
brm_result brm_flush_commands(brm_world *world, brm_result result);

// Applies the commands in the core's `draining` from `*at` up to `end`. False if one has to wait.
bool brm_apply_commands(brm_world *world, size_t *at, size_t end);

// Between steps, applies any commands that were left.
static inline brm_result brm_catch_up(brm_world *world)
{
    return world->core->is_behind ? brm_flush_commands(world, BRM_OK) : BRM_OK;
}

brm_result brm_submit_later(brm_world *world, const brm_command *command, const void *payload);

// Applies the command at once, or from inside a callback queues it.
BRM_INLINE brm_result brm_submit(brm_world *world, const brm_command *command, const void *payload)
{
    if (world->core->phase != BRM_IDLE) {
        return brm_submit_later(world, command, payload);
    }
    brm_result result = brm_catch_up(world);
    if (result == BRM_OK) {
        world->core->phase = BRM_FLUSHING;
        result = command->apply(world, command, payload);
        brm_flush_commands(world, BRM_OK); // what that leaves waits for a later call
    }
    return result;
}

void brm_discard_commands(brm_world *world);

// For the end of a call that acted directly, and may have made notices.
static inline brm_result brm_flush_if_idle(brm_world *world)
{
    bool is_due = (world->queue.size > 0 || world->lost_effect) && world->core->phase == BRM_IDLE;
    return is_due ? brm_flush_commands(world, BRM_OK) : BRM_OK;
}

// Moves a worker's queue to the end of the game's thread's or, for want of memory, starves that.
void brm_collect_queue(brm_world *world, brm_thread *worker);

// Queues a notice for a watched agent, and returns it for filling in. NULL when out of memory.
brm_notice *brm_notify(brm_thread *thread, uint32_t index, brm_notice_kind kind, brm_node node);

// The same, with a copy of a value.
brm_notice *brm_notify_named(brm_thread *thread, uint32_t index, brm_notice_kind kind,
                             brm_node node, const char *name, const brm_enum_info *enumeration,
                             brm_value value);

// The same, of the agent that is being visited, if it is watched.
void brm_notify_value(brm_thread *thread, brm_notice_kind kind, brm_node node, const char *name,
                      brm_value value);
void brm_notify_pair(brm_thread *thread, brm_notice_kind kind, brm_node node, brm_node other);

#endif
