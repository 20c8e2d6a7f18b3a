// A graph's handlers.
#include "emit/graph.h"

#include "tick/graph.h"
#include "tick/listeners.h"
#include "tick/request.h"

static bool is_above_zero(const brm_expr *time)
{
    return time == NULL || (time->kind == BRM_TERM_CONSTANT && time->constant.as_duration > 0);
}

static bool is_timer(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_HANDLE_TIMER;
}

static bool is_cue(const brm_plan_node *node)
{
    return is_timer(node) && !(is_above_zero(node->value) && is_above_zero(node->second));
}

static bool can_pause(const brm_plan_node *node)
{
    return is_timer(node) && node->third != NULL;
}

static bool is_reaction(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_HANDLE_EVENT || node->kind == BRM_CLAUSE_HANDLE_WHEN;
}

static bool is_update(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_HANDLE_UPDATE;
}

static bool is_for_failure(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_HANDLE_FAILURE;
}

static bool is_for_success(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_HANDLE_SUCCESS;
}

static bool needs_each_step(const brm_plan_node *node)
{
    return is_update(node) || can_pause(node) || node->kind == BRM_CLAUSE_HANDLE_WHEN;
}

// The state's first handler of that sort after `previous`, or 0.
static brm_node next_of(const brm_emitter *e, brm_node state, brm_node previous,
                        bool (*is_sought)(const brm_plan_node *))
{
    brm_node id = previous == state ? state + 1 : brm_node_at(e, previous)->end;
    for (; id < brm_node_at(e, state)->end && brm_is_handler(brm_node_at(e, id));
         id = brm_node_at(e, id)->end) {
        if (is_sought(brm_node_at(e, id))) {
            return id;
        }
    }
    return 0;
}

void brm_begin_handlers(brm_emitter *e, brm_graph *graph)
{
    for (brm_node id = graph->id + 1; id < brm_node_at(e, graph->id)->end;) {
        const brm_plan_node *node = brm_node_at(e, id);
        graph->has_gotos |= node->kind == BRM_CLAUSE_GOTO;
        graph->has_cues |= is_cue(node);
        graph->has_pauses |= can_pause(node);
        graph->has_post_handlers |= brm_is_listener(node);
        id = node->kind == BRM_CLAUSE_RUN ? node->end : id + 1;
    }
    brm_context spare = graph->blocks;
    uint32_t timer_count = brm_node_at(e, graph->id)->timer_count;
    graph->due = brm_number(brm_take_ranks(e, &spare, timer_count));
    graph->timers = brm_new_labels(&e->as, timer_count);
    graph->fires = brm_new_label(e);
    if (timer_count > 0) {
        brm_here(e, graph->fires);
        JUMP_UNLESS(e, e->returns, HELPER_AGREES, graph->due, .test = brm_chooses_due_timer);
        brm_emit_switch(e, graph->timers, timer_count);
    }
}

static void emit_ask(brm_emitter *e, brm_node id)
{
    const brm_plan_node *node = brm_node_at(e, id);
    uint32_t state_count = brm_node_at(e, node->graph)->clause->state_count;
    uint32_t target = node->clause->target;
    if (target != BRM_TARGET_NONE) {
        target = target < state_count ? target : state_count + (target == BRM_TARGET_FAILURE);
        EMIT(e, HELPER, brm_number(node->graph), brm_number(target), .helper = brm_ask_transition);
    }
}

void brm_emit_goto(brm_emitter *e, brm_node id, brm_context at)
{
    emit_ask(e, id);
    brm_goto(e, at.yes);
}

void brm_emit_finish(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    EMIT(e, HELPER, brm_number(node->clause->succeeds), brm_number(node->graph),
         brm_number(brm_node_at(e, node->graph)->end), .helper = brm_finish_request);
    brm_goto(e, at.yes);
}

static void emit_block(brm_emitter *e, brm_node id, brm_context blocks)
{
    brm_label end = brm_new_label(e);
    brm_emit_node(e, id, brm_leading(blocks, end, end));
    brm_here(e, end);
}

void brm_emit_blocks(brm_emitter *e, brm_clause_kind kind, brm_context blocks)
{
    const brm_plan_node *state = brm_node_at(e, e->as.node);
    blocks.is_in_block = true;
    for (uint32_t i = 0; i < state->child_count; i++) {
        if (brm_node_at(e, state->children[i])->kind == kind) {
            emit_block(e, state->children[i], blocks);
        }
    }
}

void brm_emit_next_transition(brm_emitter *e, const brm_graph *graph)
{
    JUMP_IF(e, graph->moves, HELPER_AGREES, .test = brm_takes_transition);
}

// Its block, and then any transition that the block or the handler asks for.
static void emit_firing(brm_emitter *e, const brm_graph *graph, brm_node id)
{
    const brm_plan_node *node = brm_node_at(e, id);
    bool has_target = !is_update(node) && node->clause->target != BRM_TARGET_NONE;
    brm_label ignored = brm_new_label(e);
    if (node->clause->ignores_again) {
        brm_node target = brm_node_at(e, graph->id)->states[node->clause->target];
        JUMP_IF(e, ignored, WITHIN, BRM_TURN(pc), brm_number(brm_at(target)),
                brm_number(brm_at(brm_node_at(e, target)->end) - brm_at(target)));
    }
    EMIT(e, COUNT_EFFECT);
    emit_block(e, id, graph->blocks);
    if (has_target) {
        emit_ask(e, id);
    }
    brm_here(e, ignored);
    if (node->kind == BRM_CLAUSE_HANDLE_EVENT && node->event == NULL) {
        EMIT(e, HELPER, .helper = brm_await_transitions);
    }
    if (has_target || graph->has_gotos) {
        brm_emit_next_transition(e, graph);
    }
}

static void emit_reaction(brm_emitter *e, const brm_graph *graph, brm_node id)
{
    const brm_plan_node *node = brm_node_at(e, id);
    uint32_t reg = graph->blocks.registers;
    brm_label next = brm_new_label(e);
    if (brm_is_listener(node)) {
        JUMP_UNLESS(e, next, HAS_BITS, brm_in_record(node->event->count), brm_number(UINT16_MAX));
        JUMP_UNLESS(e, next, HELPER_AGREES, .test = brm_shows_post);
        brm_operand admits = node->value != NULL ? brm_emit_observed(e, node->value, reg)
                                                 : brm_constant(&e->as, brm_bool(true));
        JUMP_UNLESS(e, next, HELPER_AGREES, admits, .test = brm_handles_post);
    } else {
        bool is_request = node->kind == BRM_CLAUSE_HANDLE_EVENT;
        if (graph->has_post_handlers) {
            JUMP_IF(e, next, IS_TRUE, BRM_TURN(is_for_posts));
        }
        if (is_request) {
            JUMP_UNLESS(e, next, HELPER_AGREES, .test = brm_handles_request);
        }
        if (node->value != NULL) {
            brm_emit_test(e, node->value, reg, next, false);
        }
        if (is_request) {
            EMIT(e, HELPER, .helper = brm_take_request);
        }
    }
    emit_firing(e, graph, id);
    brm_here(e, next);
}

static void emit_pause(brm_emitter *e, const brm_graph *graph, brm_node id)
{
    brm_operand timer = brm_in_record(brm_node_at(e, id)->state);
    brm_label next = brm_new_label(e);
    JUMP_UNLESS(e, next, HELPER_AGREES, timer, .test = brm_may_pause_timer);
    brm_operand runs = brm_emit_observed(e, brm_node_at(e, id)->third, graph->blocks.registers);
    EMIT(e, HELPER, timer, runs, .helper = brm_pause_timer);
    brm_here(e, next);
}

void brm_emit_timer_starts(brm_emitter *e, const brm_graph *graph)
{
    brm_node state = e->as.node;
    for (brm_node id = state; (id = next_of(e, state, id, is_timer)) != 0;) {
        e->as.node = id;
        brm_operand time = brm_emit_duration(e, graph->blocks.registers);
        EMIT(e, SET_DEADLINE, brm_in_record(brm_node_at(e, id)->state), time);
        if (can_pause(brm_node_at(e, id))) {
            emit_pause(e, graph, id);
        }
    }
    e->as.node = state;
}

static void emit_due_test(brm_emitter *e, const brm_graph *graph, brm_node id)
{
    brm_operand timer = brm_in_record(brm_node_at(e, id)->state);
    brm_label next = brm_new_label(e);
    JUMP_UNLESS(e, next, IS_DUE, timer);
    EMIT(e, HELPER, timer, brm_number(brm_node_at(e, id)->timer), graph->due,
         .helper = brm_list_due_timer);
    brm_here(e, next);
}

typedef struct routine {
    bool (*is_sought)(const brm_plan_node *node);
    void (*emit)(brm_emitter *e, const brm_graph *graph, brm_node id);
    brm_label outer; // the same routine of the state around this one
    brm_label last;  // where it goes if there is none
} routine;

static brm_label emit_routine(brm_emitter *e, const brm_graph *graph, routine sort)
{
    brm_node state = e->as.node;
    if (next_of(e, state, state, sort.is_sought) == 0) {
        return sort.outer;
    }
    brm_label start = brm_new_label(e);
    brm_label next = sort.outer != 0 ? sort.outer : sort.last;
    brm_instruction is_new = {.code = BRM_VM_WITHIN,
                              BRM_TURN(entered),
                              brm_number(0),
                              brm_number(brm_node_at(e, state)->depth + 1)};
    brm_here(e, start);
    if (sort.is_sought == is_update) { // outermost first
        brm_call_if_any(e, sort.outer);
        next = sort.last;
    } else if (sort.is_sought == is_cue || sort.is_sought == can_pause) {
        brm_add_instruction(&e->as, is_new, next, sort.is_sought == can_pause);
    }
    for (brm_node id = state; (id = next_of(e, state, id, sort.is_sought)) != 0;) {
        e->as.node = id;
        sort.emit(e, graph, id);
    }
    e->as.node = state;
    brm_goto(e, next);
    return start;
}

brm_handlers brm_emit_handlers(brm_emitter *e, const brm_graph *graph, brm_handlers outer)
{
    brm_node state = e->as.node;
    brm_handlers own = {0};
    own.timers =
        emit_routine(e, graph, (routine){is_timer, emit_due_test, outer.timers, graph->fires});
    own.cues = emit_routine(e, graph, (routine){is_cue, emit_due_test, outer.cues, graph->fires});
    own.pauses = emit_routine(e, graph, (routine){can_pause, emit_pause, outer.pauses, e->returns});
    own.reactions =
        emit_routine(e, graph, (routine){is_reaction, emit_reaction, outer.reactions, e->returns});
    own.updates =
        emit_routine(e, graph, (routine){is_update, emit_firing, outer.updates, e->returns});
    own.endings[0] = emit_routine(
        e, graph, (routine){is_for_failure, emit_firing, outer.endings[0], e->returns});
    own.endings[1] = emit_routine(
        e, graph, (routine){is_for_success, emit_firing, outer.endings[1], e->returns});
    own.needs_each_step = outer.needs_each_step || next_of(e, state, state, needs_each_step) != 0;
    for (brm_node id = state; (id = next_of(e, state, id, is_timer)) != 0;) {
        e->as.node = id;
        brm_here(e, graph->timers + brm_node_at(e, id)->timer);
        brm_emit_copy(e, brm_in_record(brm_node_at(e, id)->state),
                      brm_constant(&e->as, brm_duration(BRM_NEVER)), BRM_DURATION);
        emit_firing(e, graph, id);
        brm_goto(e, graph->fires);
    }
    e->as.node = state;
    return own;
}
