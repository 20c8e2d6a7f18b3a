// Leaves whose calls wait in a queue for the game. Each travels as a command, which puts the calls
// of all threads in agent order. Its arguments may move until it is drained, so only then are their
// pointers set.
#include "tick/visit.h"
#include "util/allocator.h"
#include "world/commands.h"

typedef struct batch {
    brm_queued_call *calls;
    size_t count, capacity;
    char *args; // for each call that has any, in order: values, then items and strings
    size_t arg_size, arg_capacity;
} batch;

struct brm_call_queue {
    brm_allocator allocator;
    batch waiting, drained; // apart, since what the game does about one call may queue others
};

typedef struct queued_leaf {
    brm_call_queue *queue;
    uint32_t number;
} queued_leaf;

// A command's payload. The arguments follow it.
typedef struct sent_call {
    _Alignas(8) brm_queued_call call;
    brm_call_queue *queue;
} sent_call;

brm_result brm_call_queue_create(const brm_allocator *allocator, brm_call_queue **queue)
{
    brm_allocator own = allocator != NULL ? *allocator : (brm_allocator){0};
    if (queue == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *queue = NULL;
    if (!brm_allocator_is_whole(&own)) {
        return BRM_ERROR_ARGUMENT;
    }
    *queue = brm_allocate(&own, sizeof **queue);
    if (*queue == NULL) {
        return BRM_ERROR_MEMORY;
    }
    (*queue)->allocator = own;
    return BRM_OK;
}

static void free_batch(const brm_allocator *allocator, const batch *gone)
{
    brm_release(allocator, gone->calls, gone->capacity * sizeof *gone->calls);
    brm_release(allocator, gone->args, gone->arg_capacity);
}

void brm_call_queue_destroy(brm_call_queue *queue)
{
    if (queue != NULL) {
        brm_allocator allocator = queue->allocator;
        free_batch(&allocator, &queue->waiting);
        free_batch(&allocator, &queue->drained);
        brm_release(&allocator, queue, sizeof *queue);
    }
}

static size_t text_size(const char *text)
{
    return (strlen(text) + 8) / 8 * 8;
}

// Of what a value points at.
static size_t content_size(const brm_value *value)
{
    size_t size = value->type == BRM_STRING ? text_size(value->as_string) : 0;
    uint32_t count = brm_is_aggregate(value->type) ? brm_count_items(*value) : 0;
    for (uint32_t i = 0; i < count; i++) {
        brm_value item = brm_get_item(*value, i);
        size += sizeof item + content_size(&item);
    }
    return size;
}

// Copies what `*value` points at to `end`, and returns the new end. Since contents lie in the order
// of this walk, point_at_content() finds them again by making the same one.
static char *put_content(brm_value *value, char *end)
{
    if (value->type == BRM_STRING) {
        memcpy(end, value->as_string, strlen(value->as_string) + 1);
        return end + text_size(end);
    }
    if (!brm_is_aggregate(value->type)) {
        return end;
    }
    brm_value *items = (brm_value *)(void *)end;
    uint32_t count = brm_count_items(*value);
    end += count * sizeof *items;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = brm_get_item(*value, i);
        end = put_content(&items[i], end);
    }
    value->as_aggregate = brm_list(NULL, count).as_aggregate;
    return end;
}

// Returns the end of `count` values and their contents.
static char *point_at_content(char *start, uint32_t count)
{
    brm_value *values = (brm_value *)(void *)start;
    char *end = start + count * sizeof *values;
    for (uint32_t i = 0; i < count; i++) {
        if (values[i].type == BRM_STRING) {
            values[i].as_string = end;
            end += text_size(end);
        } else if (brm_is_aggregate(values[i].type)) {
            values[i].as_aggregate.content = end;
            end = point_at_content(end, brm_count_items(values[i]));
        }
    }
    return end;
}

const brm_queued_call *brm_drain_calls(brm_call_queue *queue, uint32_t *count)
{
    if (count != NULL) {
        *count = 0;
    }
    if (queue == NULL || count == NULL) {
        return NULL;
    }
    batch taken = queue->waiting;
    queue->waiting = queue->drained;
    queue->waiting.count = queue->waiting.arg_size = 0;
    queue->drained = taken;
    char *args = taken.args;
    for (size_t i = 0; args != NULL && i < taken.count; i++) {
        taken.calls[i].args = (const brm_value *)(const void *)args;
        args = point_at_content(args, taken.calls[i].arg_count);
    }
    *count = (uint32_t)taken.count;
    return taken.calls;
}

static brm_result deliver(brm_world *world, const brm_command *command, const void *payload)
{
    const sent_call *sent = payload;
    const brm_allocator *allocator = &sent->queue->allocator;
    batch *to = &sent->queue->waiting;
    size_t size = command->payload_size - sizeof *sent;
    if (BRM_RARELY(to->count == to->capacity || to->arg_size + size > to->arg_capacity) &&
        (to->count == UINT32_MAX ||
         !brm_reserve(allocator, &to->calls, &to->capacity, to->count + 1, sizeof *to->calls) ||
         !brm_reserve(allocator, &to->args, &to->arg_capacity, to->arg_size + size, 1))) {
        return brm_out_of_memory(&world->fault);
    }
    to->calls[to->count++] = sent->call;
    if (size > 0) {
        memcpy(to->args + to->arg_size, sent + 1, size);
        to->arg_size += size;
    }
    return BRM_OK;
}

// NULL when out of memory, which the step then reports.
static brm_queued_call *send(const brm_call *call, brm_queued_kind kind, uint32_t serial,
                             uint32_t arg_count)
{
    brm_thread *thread = call->world;
    const queued_leaf *leaf = call->context;
    size_t size = sizeof(sent_call) + arg_count * sizeof(brm_value);
    for (uint32_t i = 0; i < arg_count; i++) {
        size += content_size(&call->args[i]);
    }
    sent_call *sent =
        size <= INT32_MAX
            ? brm_enqueue(thread, (brm_command){deliver, {call->agent}, 0, (uint32_t)size})
            : NULL;
    if (sent == NULL) {
        thread->lost_effect = true;
        return NULL;
    }
    *sent = (sent_call){{.kind = kind,
                         .leaf = leaf->number,
                         .ticket = {call->agent, serial},
                         .tree = {thread->vm.record->tree},
                         .node = call->node,
                         .arg_count = arg_count,
                         .user = call->user},
                        leaf->queue};
    brm_value *args = (brm_value *)(void *)(sent + 1);
    char *end = (char *)(args + arg_count);
    for (uint32_t i = 0; i < arg_count; i++) {
        args[i] = call->args[i];
        end = put_content(&args[i], end);
    }
    return &sent->call;
}

static const brm_plan_node *node_of(const brm_call *call)
{
    return brm_node_of(call->world, call->node);
}

// A run that the game cannot be told of fails, and loses its ticket so that no STOP follows.
static void begin_run(const brm_call *call, brm_queued_kind kind)
{
    const brm_plan_node *node = node_of(call);
    if (send(call, kind, brm_get_ticket(call).serial, node->arg_count) == NULL) {
        brm_store_u32(call->world->vm.record, node->state + BRM_LEAF_TICKET, 0);
        brm_store_time(call->world->vm.record, node->state + BRM_LEAF_WAKE, BRM_FINISHED_FAILURE);
    }
}

static brm_queued_call *tell_of_run(const brm_call *call, brm_queued_kind kind)
{
    uint32_t serial = brm_load_u32(call->world->vm.record, node_of(call)->state + BRM_LEAF_TICKET);
    return serial != 0 ? send(call, kind, serial, 0) : NULL;
}

static void queue_start(const brm_call *call)
{
    begin_run(call, BRM_QUEUED_START);
}

static void queue_resume(const brm_call *call)
{
    begin_run(call, BRM_QUEUED_RESUME);
}

static void queue_pause(const brm_call *call, bool is_paused)
{
    tell_of_run(call, is_paused ? BRM_QUEUED_PAUSE : BRM_QUEUED_UNPAUSE);
}

static void queue_stop(const brm_call *call, brm_stop_reason reason)
{
    brm_queued_call *stop = tell_of_run(call, BRM_QUEUED_STOP);
    if (stop != NULL) {
        stop->reason = reason;
        stop->is_discarded = call->is_discarded;
    }
}

static bool queue_action(const brm_call *call)
{
    return send(call, BRM_QUEUED_ACTION, 0, node_of(call)->arg_count) != NULL;
}

static brm_result make_leaf(brm_world *world, brm_call_queue *queue, uint32_t number,
                            queued_leaf **leaf)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || queue == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "queue");
    }
    *leaf = brm_arena_allocate(&world->core->registry.arena, 1, sizeof **leaf);
    if (*leaf == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    **leaf = (queued_leaf){queue, number};
    return BRM_OK;
}

brm_result brm_bind_queued_task(brm_world *world, const char *name, brm_call_queue *queue,
                                uint32_t leaf)
{
    queued_leaf *context = NULL;
    brm_result result = make_leaf(world, queue, leaf, &context);
    const brm_task_def def = {.size = sizeof def,
                              .start = queue_start,
                              .stop = queue_stop,
                              .pause = queue_pause,
                              .context = context,
                              .state = {.resume = queue_resume, .has_no_entities = true}};
    return result == BRM_OK ? brm_bind_task(world, name, &def) : result;
}

brm_result brm_bind_queued_action(brm_world *world, const char *name, brm_call_queue *queue,
                                  uint32_t leaf)
{
    queued_leaf *context = NULL;
    brm_result result = make_leaf(world, queue, leaf, &context);
    return result == BRM_OK ? brm_bind_action(world, name, queue_action, context) : result;
}
