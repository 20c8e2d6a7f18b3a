// Turns a plan's nodes into instructions.
#include "emit/emit.h"

#include "emit/shape.h"
#include "tick/interpret.h"
#include "tick/log.h"
#include "tick/notices.h"
#include "world/posts.h"

uint32_t brm_take_registers(brm_emitter *e, brm_context *at, uint32_t count)
{
    at->registers += count;
    e->register_count = at->registers > e->register_count ? at->registers : e->register_count;
    return at->registers - count;
}

uint32_t brm_take_ranks(brm_emitter *e, brm_context *at, uint32_t count)
{
    uint32_t with_sorting = at->ranks + 2 * count;
    e->rank_count = with_sorting > e->rank_count ? with_sorting : e->rank_count;
    at->ranks += count;
    return at->ranks - count;
}

uint32_t brm_take_scratch(brm_emitter *e, const brm_aggregate *type)
{
    e->as.arena->failed |= e->scratch > 4 * BRM_MAX_RECORD_BYTES;
    e->scratch += type->size;
    e->scratch_size = e->scratch > e->scratch_size ? e->scratch : e->scratch_size;
    return e->scratch - type->size;
}

void brm_emit_locals(brm_emitter *e, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    if (node->local_count > 0) {
        brm_emit_save_branch(e, at);
    }
    for (uint32_t i = 0; i < node->local_count; i++) {
        const brm_local *local = &node->locals[i];
        brm_emit_store(e, local->place.offset, brm_emit_operand(e, &local->value, at.registers),
                       &local->value);
    }
}

void brm_emit_switch(brm_emitter *e, brm_label first, uint32_t count)
{
    EMIT(e, SWITCH, brm_number(count));
    for (uint32_t i = 0; i < count; i++) {
        brm_goto(e, first + i);
    }
}

void brm_emit_status(brm_emitter *e, brm_status status)
{
    if (e->is_watched) {
        EMIT(e, HELPER, brm_number(status), .helper = brm_tell_status);
    }
}

static void emit_with_args(brm_emitter *e, brm_helper *helper, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    brm_operand args =
        brm_emit_args(e, node->args, node->arg_count, node->constants != NULL, at.registers);
    EMIT(e, HELPER, args, .helper = helper);
    brm_goto(e, at.yes);
}

static brm_emit_fn *const meanings[BRM_CLAUSE_PAIR + 1] = {
    [BRM_CLAUSE_TASK] = brm_emit_task,
    [BRM_CLAUSE_ACTION] = brm_emit_action,
    [BRM_CLAUSE_CALL] = brm_emit_call,
    [BRM_CLAUSE_REQUEST] = brm_emit_request,
    [BRM_CLAUSE_WAIT] = brm_emit_wait,
    [BRM_CLAUSE_WAIT_UNTIL] = brm_emit_wait_until,
    [BRM_CLAUSE_WAIT_FOR] = brm_emit_wait_for,
    [BRM_CLAUSE_IDLE] = brm_emit_idle,
    [BRM_CLAUSE_SEQUENCE] = brm_emit_series,
    [BRM_CLAUSE_SELECTOR] = brm_emit_series,
    [BRM_CLAUSE_RANDOM_SEQUENCE] = brm_emit_ordered,
    [BRM_CLAUSE_RANDOM_SELECTOR] = brm_emit_ordered,
    [BRM_CLAUSE_RANKED_SELECTOR] = brm_emit_ordered,
    [BRM_CLAUSE_PARALLEL] = brm_emit_parallel,
    [BRM_CLAUSE_RACE] = brm_emit_parallel,
    [BRM_CLAUSE_PAIR] = brm_emit_parallel,
    [BRM_CLAUSE_PRIORITY] = brm_emit_priority,
    [BRM_CLAUSE_REACTIVE_SEQUENCE] = brm_emit_priority,
    [BRM_CLAUSE_UTILITY] = brm_emit_utility,
    [BRM_CLAUSE_COMPOSITE] = brm_emit_control,
    [BRM_CLAUSE_DECORATOR] = brm_emit_control,
    [BRM_CLAUSE_IF] = brm_emit_if,
    [BRM_CLAUSE_WHILE] = brm_emit_while,
    [BRM_CLAUSE_ON] = brm_emit_on,
    [BRM_CLAUSE_LOOP] = brm_emit_loop,
    [BRM_CLAUSE_REPEAT] = brm_emit_loop,
    [BRM_CLAUSE_UNTIL_SUCCESS] = brm_emit_loop,
    [BRM_CLAUSE_UNTIL_FAILURE] = brm_emit_loop,
    [BRM_CLAUSE_TIMEOUT] = brm_emit_timeout,
    [BRM_CLAUSE_COOLDOWN] = brm_emit_cooldown,
    [BRM_CLAUSE_CLAIM] = brm_emit_claim,
    [BRM_CLAUSE_CLAIM_ENTITY] = brm_emit_claim,
    [BRM_CLAUSE_FOR_EACH] = brm_emit_for_each,
    [BRM_CLAUSE_BEST] = brm_emit_best,
    [BRM_CLAUSE_TRY] = brm_emit_try,
    [BRM_CLAUSE_FINALLY] = brm_emit_finally,
    [BRM_CLAUSE_COMMIT] = brm_emit_commit,
    [BRM_CLAUSE_SLOT] = brm_emit_slot,
    [BRM_CLAUSE_SET] = brm_emit_set,
    [BRM_CLAUSE_GRAPH] = brm_emit_graph,
    [BRM_CLAUSE_GOTO] = brm_emit_goto,
    [BRM_CLAUSE_FINISH] = brm_emit_finish,
    [BRM_CLAUSE_ROOT] = brm_emit_root,
};

static void emit_simple(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    switch (node->kind) {
    case BRM_CLAUSE_CHECK:
        brm_emit_test(e, node->value, at.registers, at.no, false);
        brm_goto(e, at.yes);
        break;
    case BRM_CLAUSE_POST:
        emit_with_args(e, brm_do_post, at);
        break;
    case BRM_CLAUSE_LOG:
        emit_with_args(e, brm_do_log, at);
        break;
    case BRM_CLAUSE_FAILURE:
        brm_goto(e, at.no);
        break;
    case BRM_CLAUSE_INVERT:
        brm_emit_node(e, id + 1, brm_leading(at, at.no, at.yes));
        break;
    case BRM_CLAUSE_FORCE_SUCCESS:
        brm_emit_node(e, id + 1, brm_leading(at, at.yes, at.yes));
        break;
    case BRM_CLAUSE_FORCE_FAILURE:
        brm_emit_node(e, id + 1, brm_leading(at, at.no, at.no));
        break;
    default: // `success`, and the nodes that only wrap a child
        if (node->child_count > 0) {
            brm_emit_node(e, id + 1, at);
        } else {
            brm_goto(e, at.yes);
        }
    }
}

// Loops and roots have work of their own to do before a pass, and so make that place themselves.
static bool begins_pass(const brm_emitter *e, const brm_plan_node *node)
{
    uint8_t above =
        node->parent != BRM_NO_NODE ? brm_node_at(e, node->parent)->kind : BRM_CLAUSE_ROOT;
    return node->ordinal == 0 && (above == BRM_CLAUSE_ROOT ||
                                  (above >= BRM_CLAUSE_LOOP && above <= BRM_CLAUSE_UNTIL_FAILURE));
}

typedef struct waiting_node {
    brm_node id;
    brm_cursor gap;
    brm_context at;
} waiting_node;

void brm_emit_node(brm_emitter *e, brm_node id, brm_context at)
{
    waiting_node node = {id, brm_leave_gap(&e->as), at};
    e->as.arena->failed |= !brm_buffer_add(&e->waiting, &node, sizeof node);
}

static void emit_meaning(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_context inner = e->is_watched ? brm_leading(at, brm_new_label(e), brm_new_label(e)) : at;
    e->as.node = id;
    e->scratch = e->scratch_floor;
    if (!begins_pass(e, node)) {
        brm_here(e, brm_label_of(e, id, BRM_BEFORE));
    }
    brm_add_place(e, brm_before(id), brm_label_of(e, id, BRM_BEFORE), at);
    brm_add_place(e, brm_after(id, BRM_SUCCESS), inner.yes, at);
    brm_add_place(e, brm_after(id, BRM_FAILURE), inner.no, at);
    brm_here(e, brm_label_of(e, id, BRM_ENTRY));
    brm_emit_status(e, BRM_READY);
    if (e->is_watched && brm_can_be_forced(node)) {
        JUMP_IF(e, inner.yes, HELPER_AGREES, brm_number(BRM_SUCCESS), .test = brm_is_forced);
        JUMP_IF(e, inner.no, HELPER_AGREES, brm_number(BRM_FAILURE), .test = brm_is_forced);
    }
    if (node->kind != BRM_CLAUSE_ROOT) { // which does so for each pass
        brm_emit_locals(e, at);
    }
    (meanings[node->kind] != NULL ? meanings[node->kind] : emit_simple)(e, id, inner);
    for (brm_status result = BRM_SUCCESS; e->is_watched && result <= BRM_FAILURE; result++) {
        brm_here(e, result == BRM_SUCCESS ? inner.yes : inner.no);
        brm_emit_status(e, result);
        brm_goto(e, result == BRM_SUCCESS ? at.yes : at.no);
    }
}

static void emit_waiting_nodes(brm_emitter *e)
{
    brm_cursor cursor = e->as.cursor;
    while (e->waiting.length > 0) {
        waiting_node node;
        e->waiting.length -= sizeof node;
        memcpy(&node, e->waiting.bytes + e->waiting.length, sizeof node);
        e->as.cursor = node.gap;
        emit_meaning(e, node.id, node.at);
    }
    e->as.cursor = cursor;
    e->as.node = 0;
}

// Whether a load may have to work its arguments, its limit or its time out again.
static bool keeps_values(const brm_plan_node *node)
{
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_REQUEST:
    case BRM_CLAUSE_WAIT:
    case BRM_CLAUSE_COMPOSITE:
    case BRM_CLAUSE_DECORATOR:
    case BRM_CLAUSE_CLAIM:
    case BRM_CLAUSE_CLAIM_ENTITY:
    case BRM_CLAUSE_FINALLY:
    case BRM_CLAUSE_HANDLE_TIMER:
        return true;
    default:
        return node->kind >= BRM_CLAUSE_LOOP && node->kind <= BRM_CLAUSE_TIMEOUT;
    }
}

static void emit_routines(brm_emitter *e)
{
    for (brm_node id = 0; id < e->plan->node_count; id++) {
        const brm_plan_node *node = brm_node_at(e, id);
        e->as.node = id;
        e->scratch = e->scratch_floor;
        for (uint32_t i = 0; i < node->local_count; i++) {
            brm_emit_routine(e, &node->locals[i].value);
        }
        if (keeps_values(node)) {
            for (uint32_t i = 0; i < node->arg_count; i++) {
                brm_emit_routine(e, &node->args[i]);
            }
            brm_emit_routine(e, node->value);
            brm_emit_routine(e, node->second);
        }
    }
}

static void emit_tree(brm_emitter *e)
{
    e->first_label = brm_new_labels(&e->as, (size_t)e->plan->node_count * BRM_PARTS_OF_NODE);
    e->end = brm_new_label(e);
    e->returns = brm_new_label(e);
    e->preempt = brm_new_label(e);
    e->abandon = brm_new_label(e);
    e->go_to_place = brm_new_label(e);
    brm_cursor start = brm_leave_gap(&e->as);
    e->aside = e->as.cursor;
    e->as.cursor = start;
    brm_context top = {.yes = e->end, e->end, e->end, e->end};
    brm_here(e, e->end);
    EMIT(e, END);
    brm_here(e, e->go_to_place);
    EMIT(e, GO_TO_PLACE, BRM_IN_HEADER(pc));
    brm_here(e, brm_label_of(e, 0, BRM_BEFORE));
    JUMP_UNLESS(e, e->end, AWAIT, brm_in_record(e->plan->layout->size)); // its first step
    brm_emit_node(e, 0, top);
    emit_waiting_nodes(e);
    brm_emit_stopwatch_routine(e);
    e->scratch = e->scratch_floor = e->scratch_size; // a rival may be holding any so far
    brm_emit_stop_routines(e);
    emit_waiting_nodes(e); // the `exit` blocks, and the steps of each `finally`
    emit_routines(e);
}

bool brm_plan_emit(brm_plan *plan, bool watched)
{
    brm_arena *arena = &plan->arena;
    size_t pc_count = (size_t)plan->node_count * BRM_PCS_PER_NODE;
    size_t ways_size = brm_size_of_ways(plan);
    brm_emitter e = {.as.arena = arena, .plan = plan, .is_watched = watched, .register_count = 1};
    e.waiting.allocator = &arena->allocator;
    arena->failed = false;
    e.code.run = brm_interpret;
    e.code.wake_sets = plan->wake_sets;
    e.code.visits = brm_arena_allocate(arena, pc_count, sizeof(brm_op *));
    e.code.places = brm_arena_allocate(arena, pc_count, sizeof(brm_op *));
    e.code.stops = brm_arena_allocate(arena, pc_count, sizeof(brm_op *));
    e.ways = brm_allocate(&arena->allocator, ways_size);
    arena->failed |= e.ways == NULL;
    if (!arena->failed) {
        emit_tree(&e);
    }
    brm_release(&arena->allocator, e.ways, ways_size);
    brm_buffer_free(&e.waiting);
    if (!brm_assemble(&e.as, &e.code)) {
        return false;
    }
    *(watched ? &plan->watched_code : &plan->code) = e.code;
    if (!watched) { // the other needs no more
        plan->max_registers = e.register_count;
        plan->max_ranks = e.rank_count;
        plan->max_scratch = e.scratch_size;
        brm_find_compiled(plan);
    }
    return true;
}
