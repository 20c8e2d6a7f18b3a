#include "world/commands.h"

#include "tick/visit.h"

#define LEAF_RESERVE 1024 // for the calls that one visit's leaves make, and for its notices
#define MAX_EFFECT_RESERVE 65536

static size_t essential_room(const brm_thread *thread)
{
    return thread->core->effect_reserve + thread->suspended_reserve;
}

static bool make_room(brm_thread *thread, brm_queue *queue, size_t size)
{
    size_t wanted = queue->size + size + essential_room(thread) + LEAF_RESERVE;
    return wanted <= queue->capacity ||
           brm_reserve(&thread->core->allocator, &queue->bytes, &queue->capacity, wanted, 1);
}

// `floor` is the room that it must leave even when the queue cannot grow.
static void *enqueue(brm_thread *thread, brm_command command, size_t floor)
{
    brm_queue *queue = &thread->queue;
    size_t size = brm_queued_size(command.payload_size);
    if (BRM_RARELY(!make_room(thread, queue, size))) {
        brm_starve(thread);
        if (queue->size + size + floor > queue->capacity) {
            return NULL;
        }
    }
    brm_command *queued = (brm_command *)(queue->bytes + queue->size);
    queue->size += size;
    *queued = command;
    return brm_payload(queued);
}

void *brm_enqueue(brm_thread *thread, brm_command command)
{
    return enqueue(thread, command, essential_room(thread));
}

void *brm_enqueue_effect(brm_thread *thread, brm_command command)
{
    void *payload = enqueue(thread, command, 0);
    thread->lost_effect |= payload == NULL;
    return payload;
}

#define ANY_COMMAND (4 * sizeof(brm_value)) // but for the values that it carries

static size_t effect_size(const brm_plan_node *node)
{
    if (node->kind == BRM_CLAUSE_POST) {
        return brm_queued_size(ANY_COMMAND + node->event->fields_size);
    }
    if (brm_is_claim_node(node) || (node->kind == BRM_CLAUSE_SET && node->places->is_shared)) {
        return brm_queued_size(ANY_COMMAND + brm_size_of_expr(node->value));
    }
    size_t size = 0;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        bool is_shared = arg->kind == BRM_TERM_VARIABLE && arg->place.is_shared;
        size += is_shared ? brm_queued_size(ANY_COMMAND + brm_size_of_expr(arg)) : 0;
    }
    return size;
}

// In one pass a node may be stopped or resumed, and entered again. In a graph, or for the items of
// a list, more often.
static size_t effect_reserve(const brm_plan *plan)
{
    size_t size = 0;
    for (brm_node id = 0, busy_end = 0; id < plan->node_count && size < MAX_EFFECT_RESERVE; id++) {
        const brm_plan_node *node = &plan->nodes[id];
        bool repeats = node->kind == BRM_CLAUSE_GRAPH || node->kind == BRM_CLAUSE_FOR_EACH ||
                       node->kind == BRM_CLAUSE_BEST;
        busy_end = repeats && id >= busy_end ? node->end : busy_end;
        size += effect_size(node) * (id < busy_end ? BRM_MAX_TRANSITIONS + 2 : 3);
    }
    return size < MAX_EFFECT_RESERVE ? size : MAX_EFFECT_RESERVE;
}

bool brm_fit_queues(brm_world *world, const brm_plan *plan)
{
    brm_core *core = world->core;
    size_t reserve = effect_reserve(plan);
    core->effect_reserve = reserve > core->effect_reserve ? reserve : core->effect_reserve;
    bool fits = make_room(world, &world->queue, 0) && make_room(world, &core->draining, 0);
    for (uint32_t i = 0; fits && i < core->worker_count; i++) {
        fits = make_room(core->workers[i], &core->workers[i]->queue, 0);
    }
    return fits;
}

brm_result brm_submit_later(brm_world *world, const brm_command *command, const void *payload)
{
    void *copy = brm_enqueue(world, *command);
    if (copy == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    if (command->payload_size > 0) {
        memcpy(copy, payload, command->payload_size);
    }
    return BRM_OK;
}

static void swap_with_draining(brm_core *core, brm_queue *queue)
{
    brm_queue spare = core->draining;
    core->draining = *queue;
    *queue = spare;
}

// The next commands to drain, or NULL. What workers still hold comes after the step's other
// commands, which are the first to be drained, and before all that those cause.
static brm_queue *next_queue(brm_world *world)
{
    brm_core *core = world->core;
    bool is_first = core->draining.size == 0 && world->queue.size > 0;
    for (uint32_t i = 0; core->has_uncollected && !is_first && i < core->worker_count; i++) {
        if (core->workers[i]->queue.size > 0) {
            return &core->workers[i]->queue;
        }
    }
    return world->queue.size > 0 ? &world->queue : NULL;
}

bool brm_apply_commands(brm_world *world, size_t *at, size_t end)
{
    while (*at < end) {
        brm_command *command = (brm_command *)(world->core->draining.bytes + *at);
        if (command->apply != NULL &&
            (!make_room(world, &world->queue, 0) ||
             command->apply(world, command, brm_payload(command)) == BRM_ERROR_MEMORY)) {
            return false;
        }
        command->apply = NULL;
        *at += brm_queued_size(command->payload_size);
    }
    return true;
}

static bool drain(brm_world *world)
{
    brm_core *core = world->core;
    for (;;) {
        core->has_counted_posts = false;
        if (!brm_apply_commands(world, &core->drained, core->draining.size)) {
            return false;
        }
        brm_queue *next = next_queue(world);
        core->draining.size = core->drained = 0;
        if (next == NULL) {
            break;
        }
        swap_with_draining(core, next);
    }
    core->has_uncollected = false;
    if (core->draining.capacity > world->queue.capacity) {
        swap_with_draining(core, &world->queue); // steps fill this one, so only it grows large
    }
    return true;
}

brm_result brm_flush_commands(brm_world *world, brm_result result)
{
    brm_core *core = world->core;
    if (world->queue.size == 0 && !core->is_behind && !core->has_uncollected &&
        !world->lost_effect) {
        core->phase = BRM_IDLE;
        world->is_starved = false;
        return result;
    }
    core->phase = BRM_FLUSHING;
    core->is_draining = true;
    core->is_behind = !drain(world);
    core->is_draining = false;
    core->phase = BRM_IDLE;
    bool lost_effect = world->lost_effect;
    world->lost_effect = world->is_starved = world->has_queued_error = false;
    if (!core->is_behind && !lost_effect) {
        return result;
    }
    return brm_fail(&world->fault, BRM_ERROR_MEMORY, "out of memory: %s",
                    lost_effect ? "a notice, a log line or an effect was lost"
                                : "queued effects are waiting for more");
}

void brm_discard_commands(brm_world *world)
{
    brm_core *core = world->core;
    for (uint32_t i = 0; i < core->worker_count; i++) {
        core->workers[i]->queue.size = 0;
    }
    world->queue.size = core->draining.size = core->drained = 0;
    core->is_behind = core->has_uncollected = false;
}

void brm_collect_queue(brm_world *world, brm_thread *worker)
{
    brm_core *core = world->core;
    brm_queue *queue = &worker->queue;
    world->lost_effect |= worker->lost_effect;
    core->has_uncollected |=
        !make_room(world, &world->queue, queue->size + worker->suspended_reserve);
    world->is_starved |= worker->is_starved || core->has_uncollected;
    worker->lost_effect = worker->is_starved = worker->has_queued_error = false;
    if (!core->has_uncollected && queue->size > 0) {
        memcpy(world->queue.bytes + world->queue.size, queue->bytes, queue->size);
        world->queue.size += queue->size;
        world->suspended_reserve += worker->suspended_reserve;
        queue->size = worker->suspended_reserve = 0;
    }
}
