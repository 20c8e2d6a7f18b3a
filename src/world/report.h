// What the game is told in words: lines from `log`, errors in a step, and losses.
#ifndef BRM_WORLD_REPORT_H
#define BRM_WORLD_REPORT_H

#include "world/world.h"

// Queues a line for the game's log. Returns room for `length` bytes and a NUL, or NULL.
char *brm_queue_line(brm_thread *thread, brm_node node, bool is_error, size_t length);

// Queues an error at a node of the agent that is being visited.
void brm_log_error(brm_thread *thread, brm_node node, const char *format, ...) BRM_PRINTF(3, 4);

// Tells the game's log of an error or, if it has none, has the step return it. Not during a sweep.
void brm_report_error(brm_world *world, brm_agent agent, brm_position position, const char *text);

// Tells the game's log of each task that takes over from the branches below it without asking. Only
// a binding shows whether a task can decline, so the checker cannot.
void brm_warn_of_restarts(brm_world *world, const brm_plan *plan);

// Something that was not kept. `label` may be empty.
typedef struct brm_loss {
    const char *name, *label, *why;
} brm_loss;

// Tells `reset` or, if that is NULL, the world's own or its log. No agent may be current.
void brm_report_loss(brm_world *world, brm_reset_fn reset, void *context, brm_agent agent,
                     brm_loss loss);

#endif
