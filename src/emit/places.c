// How a strand comes to rest, and how the next visit finds its way back: from guard to guard, each
// of which looks at the pc, and then to the place. So code grows only with the number of nodes.
#include "emit/emit.h"

#include "tick/exits.h"
#include "tick/kept_open.h"
#include "tick/listeners.h"
#include "tick/stop.h"

#define FEW_WAYS 3

// Where to go for a range of pcs.
typedef struct brm_way {
    brm_pc first;
    uint32_t count;
    brm_label label;
} brm_way;

size_t brm_size_of_ways(const brm_plan *plan)
{
    return ((size_t)plan->node_count + FEW_WAYS) * sizeof(brm_way);
}

void brm_add_place(brm_emitter *e, brm_pc pc, brm_label label, brm_context at)
{
    if (at.is_in_block) {
        return;
    }
    brm_link_label(&e->as, &e->code.places[pc], label);
    if (brm_node_at(e, brm_pc_node(pc))->strand == offsetof(brm_record, pc)) {
        brm_label direct = brm_pc_result(pc) == BRM_READY ? label : e->go_to_place;
        brm_link_label(&e->as, &e->code.visits[pc], at.outermost != 0 ? at.outermost : direct);
    }
}

void brm_begin_place(brm_emitter *e, brm_context at)
{
    brm_label label = brm_label_of(e, e->as.node, BRM_PLACE);
    brm_here(e, label);
    brm_add_place(e, brm_at(e->as.node), label, at);
}

static bool is_usual_place(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_TASK || node->kind == BRM_CLAUSE_REQUEST ||
           (node->kind >= BRM_CLAUSE_WAIT && node->kind <= BRM_CLAUSE_IDLE) ||
           brm_has_strands(node);
}

// Lists the outermost guards among the nodes, and perhaps the places that are beneath none.
static uint32_t list_ways(brm_emitter *e, brm_node id, brm_node end, bool with_places)
{
    uint32_t count = 0;
    while (id < end) {
        const brm_plan_node *node = brm_node_at(e, id);
        if (node->kind == BRM_CLAUSE_GRAPH) {
            e->ways[count++] = (brm_way){brm_at(id), 1, brm_label_of(e, id, BRM_GUARD)};
        }
        if (brm_is_guard(node)) {
            e->ways[count++] = (brm_way){brm_at(id + 1), brm_at(node->end) - brm_at(id + 1),
                                         brm_label_of(e, id, BRM_GUARD)};
        } else if (with_places && is_usual_place(node)) {
            e->ways[count++] = (brm_way){brm_at(id), 1, brm_label_of(e, id, BRM_PLACE)};
        }
        id = brm_is_guard(node) || brm_has_strands(node) ? node->end : id + 1;
    }
    return count;
}

static void search(brm_emitter *e, brm_operand strand, const brm_way *ways, uint32_t count,
                   brm_label otherwise)
{
    if (count > FEW_WAYS) {
        brm_label upper = brm_new_label(e);
        JUMP_UNLESS(e, upper, RESTS_WITHIN, strand, brm_number(0),
                    brm_number(ways[count / 2].first));
        search(e, strand, ways, count / 2, otherwise);
        brm_here(e, upper);
        search(e, strand, ways + count / 2, count - count / 2, otherwise);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        JUMP_IF(e, ways[i].label, RESTS_WITHIN, strand, brm_number(ways[i].first),
                brm_number(ways[i].count));
    }
    brm_goto(e, otherwise);
}

// Goes on to the next instruction for any pc that it has no way for.
static void emit_ways(brm_emitter *e, brm_node first, brm_node end)
{
    brm_label otherwise = brm_new_label(e);
    uint32_t count = list_ways(e, first, end, true);
    if (count > FEW_WAYS) {
        count = list_ways(e, first, end, false);
    }
    search(e, brm_in_record(brm_node_at(e, first < end ? first : e->as.node)->strand), e->ways,
           count, otherwise);
    brm_here(e, otherwise);
}

void brm_emit_state_search(brm_emitter *e, brm_label otherwise)
{
    uint32_t count = 0;
    for (brm_node id = e->as.node + 1; id < brm_node_at(e, e->as.node)->end;) {
        const brm_plan_node *node = brm_node_at(e, id);
        if (node->kind == BRM_CLAUSE_STATE) {
            bool is_innermost = brm_body_of(e, id, BRM_CLAUSE_STATE) == BRM_NO_NODE;
            e->ways[count++] =
                (brm_way){brm_at(id), is_innermost ? brm_at(node->end) - brm_at(id) : 1,
                          brm_label_of(e, id, BRM_GUARD)};
        }
        id = node->kind == BRM_CLAUSE_STATE ? id + 1 : node->end;
    }
    search(e, brm_strand(e), e->ways, count, otherwise);
}

static void emit_further_pass(brm_emitter *e, brm_operand strand, brm_label yield)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    if (brm_has_listeners(e->plan, node->kind == BRM_CLAUSE_STATE ? node->graph : e->as.node)) {
        brm_label ordinary = brm_new_label(e);
        JUMP_UNLESS(e, ordinary, IS_TRUE, BRM_THREAD_FIELD(is_further_pass));
        JUMP_IF(e, yield, HELPER_AGREES, strand, .test = brm_is_passed_by);
        brm_here(e, ordinary);
    }
}

void brm_emit_inward(brm_emitter *e, brm_node first, brm_node end, brm_context at)
{
    emit_further_pass(e, brm_strand(e), at.yield);
    emit_ways(e, first, end);
    EMIT(e, GO_TO_PLACE, brm_strand(e));
}

void brm_emit_strand(brm_emitter *e, brm_node child, brm_label done)
{
    brm_operand strand = brm_in_record(brm_node_at(e, child)->strand);
    emit_further_pass(e, strand, done);
    emit_ways(e, child, brm_node_at(e, child)->end);
    JUMP_IF(e, done, RESTS_WITHIN, strand, brm_number(BRM_PC_DONE), brm_number(1));
    JUMP_IF(e, brm_label_of(e, child, BRM_ENTRY), RESTS_WITHIN, strand, brm_number(BRM_PC_FRESH),
            brm_number(1));
    EMIT(e, GO_TO_PLACE, strand);
}

// `spares`, if not NULL, says whether the incumbent is left running after all.
static void emit_preemption(brm_emitter *e, brm_pc pc, brm_helper_test *spares, brm_context at)
{
    if (!at.may_challenge) {
        return;
    }
    brm_label done = spares != NULL ? brm_new_label(e) : 0;
    if (at.withdraws != 0) {
        JUMP_IF(e, at.withdraws, HELPER_AGREES, brm_number(pc), .test = brm_must_withdraw);
    }
    if (spares != NULL) {
        JUMP_IF(e, done, HELPER_AGREES, .test = spares);
    }
    if (at.may_keep_open) {
        EMIT(e, HELPER, .helper = brm_keep_open);
    }
    EMIT_TO(e, e->preempt, PREEMPT);
    if (spares != NULL) {
        brm_here(e, done);
    }
}

void brm_emit_preemption(brm_emitter *e, brm_pc pc, brm_context at)
{
    emit_preemption(e, pc, NULL, at);
}

brm_label brm_emit_reopening(brm_emitter *e, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    if (node->opening == 0) {
        return 0;
    }
    brm_label afresh = brm_new_label(e);
    brm_goto_if_equal(e, afresh, brm_in_record(brm_open_mark(e->plan, node)), 0);
    if (node->kind == BRM_CLAUSE_TASK) {
        brm_emit_way_for_task(e, at);
    } else {
        brm_emit_save_branch(e, at);
    }
    EMIT(e, HELPER, .helper = brm_reopen);
    return afresh;
}

void brm_emit_way_for_task(brm_emitter *e, brm_context at)
{
    brm_node id = e->as.node;
    if (!at.may_overlap || brm_node_at(e, id)->clause->symbol->is_exclusive) {
        brm_emit_preemption(e, brm_before(id), at);
        return;
    }
    brm_label overlaps = brm_new_label(e);
    JUMP_IF(e, overlaps, HELPER_AGREES, .test = brm_may_overlap);
    brm_emit_preemption(e, brm_before(id), at);
    brm_here(e, overlaps);
    brm_emit_save_branch(e, at);
}

void brm_emit_save_branch(brm_emitter *e, brm_context at)
{
    if (at.may_challenge) {
        EMIT(e, SAVE_BRANCH, .helper = brm_save_branch);
    }
}

void brm_emit_halt_check(brm_emitter *e, brm_pc pc, brm_context at)
{
    if (!at.is_in_block) {
        JUMP_IF(e, e->abandon, IS_HALTED, brm_number(pc));
    }
}

void brm_emit_rest(brm_emitter *e, brm_pc pc, brm_context at)
{
    if (at.stays_awake) {
        brm_emit_pause(e, pc, at);
    } else {
        emit_preemption(e, pc, at.is_beside ? brm_may_overlap_strand : NULL, at);
        EMIT_TO(e, at.wake, REST, brm_strand(e), brm_number(pc));
    }
}

void brm_emit_pause(brm_emitter *e, brm_pc pc, brm_context at)
{
    emit_preemption(e, pc, at.is_beside ? brm_may_overlap_strand : NULL, at);
    EMIT_TO(e, at.yield, PAUSE, brm_strand(e), brm_number(pc));
}

void brm_emit_is_beneath(brm_emitter *e, brm_label target, bool jumps_if)
{
    brm_pc first = brm_at(e->as.node + 1);
    brm_instruction test = {.code = BRM_VM_RESTS_WITHIN,
                            brm_strand(e),
                            brm_number(first),
                            brm_number(brm_at(brm_node_at(e, e->as.node)->end) - first)};
    brm_add_instruction(&e->as, test, target, jumps_if);
}

void brm_emit_leave(brm_emitter *e, brm_node id)
{
    EMIT(e, SET_WORD, brm_strand(e), brm_number(brm_before(id)));
}

void brm_emit_leave_if_beneath(brm_emitter *e, brm_label fresh)
{
    brm_emit_is_beneath(e, fresh, false);
    brm_emit_leave(e, e->as.node);
    EMIT(e, COUNT_EFFECT);
}

brm_context brm_guarded(const brm_emitter *e, brm_context at)
{
    at.outermost = at.outermost != 0 ? at.outermost : brm_label_of(e, e->as.node, BRM_GUARD);
    return at;
}

brm_cursor brm_go_aside(brm_emitter *e)
{
    brm_cursor back = e->as.cursor;
    e->as.cursor = e->aside;
    brm_cursor gap = brm_leave_gap(&e->as);
    e->aside = e->as.cursor;
    e->as.cursor = gap;
    return back;
}

static brm_cursor begin_wake(brm_emitter *e, brm_context *at)
{
    brm_cursor back = brm_go_aside(e);
    at->wake = brm_new_label(e);
    brm_here(e, at->wake);
    return back;
}

static void end_wake(brm_emitter *e, brm_label next, brm_cursor back)
{
    brm_goto(e, next);
    e->as.cursor = back;
}

void brm_add_beat_wake(brm_emitter *e, brm_context *at, uint16_t clean_bit, brm_time period)
{
    bool is_sure = clean_bit == BRM_NEVER_CLEAN;
    at->stays_awake |= is_sure && period == 0;
    if (at->stays_awake || clean_bit == 0 || (period > 0 && period == at->beat)) {
        return;
    }
    brm_label outer = at->wake;
    brm_cursor back = begin_wake(e, at);
    if (!is_sure) {
        JUMP_IF(e, outer, IS_CLEAN, brm_number(clean_bit));
    }
    if (period > 0) {
        EMIT(e, WAKE_ON_BEAT, .period = period);
    } else {
        EMIT(e, STAY_AWAKE);
    }
    end_wake(e, period > 0 ? outer : at->yield, back);
    at->beat = is_sure ? period : at->beat;
}

void brm_add_timer_wake(brm_emitter *e, brm_context *at, uint32_t offset)
{
    if (!at->stays_awake) {
        brm_label outer = at->wake;
        brm_cursor back = begin_wake(e, at);
        EMIT(e, WAKE_BY, brm_in_record(offset));
        end_wake(e, outer, back);
    }
}
