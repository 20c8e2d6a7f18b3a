// The composites that go through their children once.
#include "emit/emit.h"

#include "tick/draw.h"
#include "tick/exits.h"
#include "tick/leaves.h"
#include "tick/listeners.h"
#include "tick/ranks.h"

// Enters the child whose number is in `vm.choice`.
static void emit_chosen_entry(brm_emitter *e, const brm_plan_node *node)
{
    EMIT(e, SWITCH, brm_number(node->child_count));
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_goto(e, brm_label_of(e, node->children[i], BRM_ENTRY));
    }
}

// Its memory has the number of the child that it has come to. Returns the context for its children.
static brm_context emit_resumption(brm_emitter *e, const brm_plan_node *node, brm_context at)
{
    brm_operand memory = brm_in_record(e->plan->memory + node->memory);
    brm_context inner = brm_leading(at, brm_new_label(e), brm_new_label(e));
    brm_goto_if_equal(e, brm_label_of(e, node->children[0], BRM_ENTRY), memory, 0);
    EMIT(e, COUNT_EFFECT);
    EMIT(e, COPY_WORD, BRM_THREAD_FIELD(vm.choice), memory);
    emit_chosen_entry(e, node);
    for (uint32_t succeeded = 0; succeeded <= 1; succeeded++) {
        brm_here(e, succeeded ? inner.yes : inner.no);
        EMIT(e, SET_WORD, memory, brm_number(0));
        brm_goto(e, succeeded ? at.yes : at.no);
    }
    return inner;
}

void brm_emit_series(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    bool is_sequence = node->kind == BRM_CLAUSE_SEQUENCE;
    brm_label afresh = brm_emit_reopening(e, at);
    if (afresh != 0) {
        emit_chosen_entry(e, node);
        brm_here(e, afresh);
    }
    at = node->clause->resumes ? emit_resumption(e, node, at) : at;
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_node child = node->children[i];
        brm_node following = brm_node_at(e, child)->end;
        brm_label next = brm_new_label(e);
        brm_label shuts = brm_new_label(e);
        brm_emit_node(e, child,
                      is_sequence ? brm_leading(at, next, shuts) : brm_leading(at, at.yes, next));
        if (is_sequence) {
            brm_here(e, shuts);
            brm_emit_forget(e, following, node->end);
            brm_goto(e, at.no);
        }
        brm_here(e, next);
        if (following != node->end && node->clause->resumes) {
            EMIT(e, SET_WORD, brm_in_record(e->plan->memory + node->memory), brm_number(i + 1));
        }
        if (following == node->end) {
            brm_goto(e, is_sequence ? at.yes : at.no);
        } else if (node->clause->paced) {
            brm_emit_pause(e, brm_before(following), at);
        }
    }
}

void brm_emit_slot(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_operand name = brm_emit_observed(e, node->value, at.registers);
    for (uint32_t i = 0; i < node->child_count; i++) {
        JUMP_IF(e, brm_label_of(e, node->children[i], BRM_ENTRY), EQUAL_STRINGS, name,
                brm_constant(&e->as, node->constants[i]));
    }
    EMIT(e, HELPER, name, .helper = brm_report_unfilled);
    brm_goto(e, at.no);
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_emit_node(e, node->children[i], at);
    }
}

// A routine that asks the weights of the children that have not been tried, in their order.
static void emit_weighing(brm_emitter *e, brm_node id, brm_operand sums, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_label weights = brm_new_labels(&e->as, node->child_count);
    brm_label next = brm_new_label(e);
    JUMP_UNLESS(e, e->returns, HELPER_AGREES, sums, .test = brm_begins_weighing);
    brm_here(e, next);
    JUMP_UNLESS(e, e->returns, HELPER_AGREES, sums, .test = brm_chooses_next_to_weigh);
    brm_emit_switch(e, weights, node->child_count);
    for (uint32_t i = 0; i < node->child_count; i++) {
        const brm_plan_node *child = brm_node_at(e, node->children[i]);
        brm_here(e, weights + i);
        e->as.node = node->children[i];
        brm_operand weight = child->kind == BRM_CLAUSE_WEIGHT
                                 ? brm_emit_observed(e, child->value, at.registers)
                                 : brm_constant(&e->as, brm_float(1));
        e->as.node = id;
        EMIT(e, HELPER, sums, weight, .helper = brm_put_weight);
        brm_goto(e, next);
    }
}

// After a child has ended, goes to `known` if the weights that this pass has found still hold.
static void emit_are_weights_known(brm_emitter *e, const brm_plan_node *node, brm_label known)
{
    uint64_t reads = 0;
    bool may_differ = e->is_watched;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const brm_plan_node *child = brm_node_at(e, node->children[i]);
        const brm_expr *weight = child->kind == BRM_CLAUSE_WEIGHT ? child->value : NULL;
        reads |= brm_expr_reads(weight);
        may_differ |= brm_expr_may(weight, BRM_POLLS | BRM_MAY_ERR);
    }
    if (may_differ) {
        return;
    }
    brm_label resumed = brm_new_label(e);
    brm_label unknown = brm_new_label(e);
    brm_emit_is_beneath(e, resumed, true);
    JUMP_UNLESS(e, known, HELPER_AGREES, brm_constant(&e->as, brm_entity_value(reads)),
                .test = brm_has_written);
    brm_goto(e, unknown);
    brm_here(e, resumed);
    brm_emit_leave(e, e->as.node);
    brm_here(e, unknown);
}

static void emit_first_order(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    if (node->kind != BRM_CLAUSE_RANKED_SELECTOR) {
        brm_emit_save_branch(e, at);
        EMIT(e, HELPER, .helper = brm_reset_order);
        return;
    }
    uint32_t scores = brm_take_registers(e, &at, node->child_count + 1) + 1;
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_emit_score(e, node->children[i], scores + i);
    }
    EMIT(e, SET_WORD, brm_in_register(scores - 1), brm_number(0));
    brm_emit_save_branch(e, at);
    EMIT(e, HELPER, brm_in_register(scores),
         brm_number(brm_take_ranks(e, &at, node->child_count + 1)), .helper = brm_keep_order);
}

void brm_emit_ordered(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    bool is_sequence = node->kind == BRM_CLAUSE_RANDOM_SEQUENCE;
    brm_label exhausted = is_sequence ? at.yes : at.no;
    brm_label entries = brm_new_labels(&e->as, node->child_count);
    brm_label pauses = node->clause->paced ? brm_new_labels(&e->as, node->child_count) : entries;
    brm_label weigh = brm_new_label(e);
    brm_label next = brm_new_label(e);
    emit_first_order(e, id, at);
    brm_operand sums = brm_number(
        brm_take_ranks(e, &at, node->has_weights ? brm_ranks_for_weights(node->child_count) : 0));
    for (int is_first = true; is_first >= 0; is_first--) {
        brm_label draws = brm_new_label(e);
        if (node->has_weights && !is_first) {
            emit_are_weights_known(e, node, draws);
        }
        if (node->has_weights) {
            EMIT_TO(e, weigh, CALL);
        }
        brm_here(e, draws);
        JUMP_UNLESS(e, exhausted, HELPER_AGREES, sums, .test = brm_takes_next_child);
        brm_emit_switch(e, is_first ? entries : pauses, node->child_count);
        if (is_first) {
            brm_here(e, next);
        }
    }
    if (node->has_weights) {
        brm_here(e, weigh);
        emit_weighing(e, id, sums, at);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (node->clause->paced) {
            brm_here(e, pauses + i);
            brm_emit_pause(e, brm_before(node->children[i]), at);
        }
        brm_here(e, entries + i);
        brm_emit_node(e, node->children[i],
                      is_sequence ? brm_leading(at, next, at.no) : brm_leading(at, at.yes, next));
    }
}

// Goes to `next` unless the child's result decides the parallel.
static void emit_strand_ended(brm_emitter *e, brm_node child, bool succeeded, brm_label next,
                              brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    uint32_t need = succeeded ? node->clause->need : node->child_count - node->clause->need + 1;
    EMIT(e, SET_WORD, brm_in_record(brm_node_at(e, child)->strand), brm_number(BRM_PC_DONE));
    if (node->kind != BRM_CLAUSE_RACE && need > 1) {
        brm_operand tally = brm_in_record(
            node->state + (succeeded ? BRM_PARALLEL_SUCCESSES : BRM_PARALLEL_FAILURES));
        brm_operand sum = brm_in_register(brm_take_registers(e, &at, 1));
        EMIT(e, ADD_INTS, sum, tally, brm_constant(&e->as, brm_int(1)));
        EMIT(e, COPY_WORD, tally, sum);
        JUMP_IF(e, next, WITHIN, sum, brm_number(0), brm_number(need));
    }
    brm_emit_reason(e, BRM_STOP_PARALLEL, child);
}

// Goes to the first of `decided`, or for a success the next, as the parallel has been waiting to.
static void emit_awaited_result(brm_emitter *e, const brm_plan_node *node, brm_label decided)
{
    brm_emit_reason(e, BRM_STOP_PARALLEL, e->as.node);
    brm_goto_if_equal(e, decided + 1, brm_in_record(node->exit), BRM_SUCCESS);
    brm_goto(e, decided);
}

static void emit_strand(brm_emitter *e, brm_node child, brm_label decided, brm_context at)
{
    brm_node id = e->as.node;
    brm_context strand = brm_leading(at, brm_new_label(e), brm_new_label(e));
    brm_label next = strand.wake = strand.yield = brm_new_label(e);
    strand.is_beside = at.may_overlap;
    strand.exited = brm_may_await_exit(brm_node_at(e, id)) ? brm_new_label(e) : 0;
    if (child > id + 1) {
        brm_emit_halt_check(e, brm_at(id), at);
    }
    brm_emit_strand(e, child, next);
    brm_emit_node(e, child, strand);
    for (uint32_t succeeded = 0; succeeded <= 1; succeeded++) {
        brm_here(e, succeeded ? strand.yes : strand.no);
        emit_strand_ended(e, child, succeeded, next, at);
        brm_goto(e, decided + succeeded);
    }
    if (strand.exited != 0) {
        brm_operand pc = brm_in_record(brm_node_at(e, child)->strand);
        brm_here(e, strand.exited);
        brm_emit_stop_beneath(e, pc, id);
        EMIT(e, SET_WORD, pc, brm_number(BRM_PC_DONE));
        brm_emit_halt_check(e, brm_at(id), at);
    }
    brm_here(e, next);
}

void brm_emit_parallel(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_exit exit = brm_begin_exit(e, &(brm_context){0});
    brm_label decided = brm_new_labels(&e->as, 2);
    brm_label ends = brm_new_labels(&e->as, 2);
    brm_label rests = brm_new_label(e);
    brm_emit_save_branch(e, at);
    if (brm_has_listeners(e->plan, id)) {
        EMIT(e, HELPER, .helper = brm_note_parallel_entered);
    }
    EMIT(e, SET_WORD, brm_in_record(node->state + BRM_PARALLEL_SUCCESSES), brm_number(0));
    EMIT(e, SET_WORD, brm_in_record(node->state + BRM_PARALLEL_FAILURES), brm_number(0));
    for (uint32_t i = 0; i < node->child_count; i++) {
        EMIT(e, SET_WORD, brm_in_record(brm_node_at(e, node->children[i])->strand),
             brm_number(BRM_PC_FRESH));
    }

    brm_begin_place(e, at);
    if (exit.waits != 0) {
        brm_emit_exit_guard(e, exit, at);
        brm_here(e, exit.inward);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        emit_strand(e, node->children[i], decided, at);
    }
    if (exit.waits != 0) {
        JUMP_UNLESS(e, rests, HELPER_AGREES, .test = brm_has_exited);
        if (at.exited != 0) {
            brm_goto_if_equal(e, at.exited, brm_in_record(node->exit), 0);
        }
        brm_goto(e, exit.exited);
        brm_here(e, exit.goes_on);
        JUMP_IF(e, exit.inward, HELPER_AGREES, .test = brm_awaits_exit);
        brm_here(e, exit.exited);
        emit_awaited_result(e, node, ends);
        brm_here(e, exit.waits); // some strands have had this step's turn
        brm_emit_halt_check(e, brm_at(id), at);
        brm_emit_pause(e, brm_at(id), at);
    }
    brm_here(e, rests);
    brm_emit_rest(e, brm_at(id), at);

    for (uint32_t succeeded = 0; succeeded <= 1; succeeded++) {
        brm_here(e, decided + succeeded);
        brm_emit_await_exit(e, exit, succeeded ? BRM_SUCCESS : BRM_FAILURE);
        brm_here(e, ends + succeeded);
        EMIT_TO(e, brm_label_of(e, id, BRM_LEAVE), CALL);
        brm_emit_halt_check(e, brm_before(id), at);
        brm_goto(e, succeeded ? at.yes : at.no);
    }
}
