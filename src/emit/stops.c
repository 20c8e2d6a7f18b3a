// Stop routines. Each node that would notice a stop has a link, which goes on to that of the
// nearest such node above it. A STOP calls the innermost, and the chain returns at the first that
// is to be kept.
#include "emit/emit.h"

#include "tick/claim.h"
#include "tick/exits.h"
#include "tick/leaves.h"
#include "tick/notices.h"
#include "tick/request.h"
#include "tick/stop.h"

void brm_emit_reason(brm_emitter *e, brm_stop_reason reason, brm_node by)
{
    EMIT(e, SET_WORD, BRM_THREAD_FIELD(stopping.reason), brm_number(reason));
    if (e->is_watched) {
        EMIT(e, SET_WORD, BRM_THREAD_FIELD(stopping.by), brm_number(by));
    }
}

void brm_emit_stop_beneath(brm_emitter *e, brm_operand pc, brm_node keep)
{
    EMIT(e, STOP, pc, brm_constant(&e->as, brm_int((int32_t)keep)));
}

void brm_emit_stop(brm_emitter *e, brm_operand pc, brm_node keep, brm_stop_reason reason,
                   brm_node by)
{
    brm_emit_reason(e, reason, by);
    brm_emit_stop_beneath(e, pc, keep);
}

static bool has_forgetful(const brm_emitter *e, brm_node first, brm_node end)
{
    return brm_node_at(e, first)->forgetful_before < brm_node_at(e, end)->forgetful_before;
}

void brm_emit_forget(brm_emitter *e, brm_node first, brm_node end)
{
    if (has_forgetful(e, first, end)) {
        EMIT(e, HELPER, brm_number(first), brm_number(end), .helper = brm_do_forget);
    }
}

// The outermost node that a stop reaches clears the cooldowns that forget.
static bool forgets(const brm_emitter *e, brm_node id)
{
    const brm_plan_node *node = brm_node_at(e, id);
    const brm_plan_node *above = brm_node_at(e, id > 0 ? node->parent : id);
    return has_forgetful(e, id, node->end) && node->kind != BRM_CLAUSE_STATE &&
           (brm_is_guard(above) || brm_has_strands(above) || node->kind == BRM_CLAUSE_RUN);
}

static bool is_leaf(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_TASK || node->kind == BRM_CLAUSE_DECORATOR ||
           node->kind == BRM_CLAUSE_COMPOSITE;
}

// But for a `stop` callback.
static bool has_own_work(const brm_emitter *e, brm_node id)
{
    const brm_plan_node *node = brm_node_at(e, id);
    return e->is_watched || forgets(e, id) || brm_has_strands(node) ||
           (node->kind == BRM_CLAUSE_COOLDOWN && node->clause->counts_from == BRM_FROM_END) ||
           brm_is_claim_node(node) || node->kind == BRM_CLAUSE_REQUEST ||
           (node->kind == BRM_CLAUSE_COMMIT && brm_yields_to_rivals(e, id)) ||
           ((node->kind == BRM_CLAUSE_GRAPH || node->kind == BRM_CLAUSE_STATE) &&
            brm_has_exit_work(e, id));
}

static void emit_work(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    if (is_leaf(node) && node->opening != 0) {
        brm_label stays_open = brm_new_label(e);
        brm_goto_unless_equal(e, stays_open, brm_in_record(brm_open_mark(e->plan, node)), 0);
        EMIT(e, HELPER, .helper = brm_do_stop_leaf);
        brm_here(e, stays_open);
    } else if (is_leaf(node)) {
        EMIT(e, HELPER, .helper = brm_do_stop_leaf);
    } else if (node->kind == BRM_CLAUSE_COOLDOWN && node->clause->counts_from == BRM_FROM_END) {
        brm_emit_cooldown_start(e, at);
    } else if (brm_is_claim_node(node)) {
        EMIT(e, HELPER, .helper = brm_do_release);
    } else if (node->kind == BRM_CLAUSE_COMMIT && brm_yields_to_rivals(e, id)) {
        EMIT(e, HELPER, .helper = brm_stop_commit);
    } else if (node->kind == BRM_CLAUSE_REQUEST) {
        EMIT(e, HELPER, .helper = brm_withdraw_request);
    } else if (node->kind == BRM_CLAUSE_GRAPH) {
        EMIT_TO(e, brm_label_of(e, id, BRM_LEAVE), CALL);
    } else if (node->kind == BRM_CLAUSE_STATE) {
        brm_emit_state_exit(e, at);
    }
}

// Returns if the node is to be kept.
static void begin_link(brm_emitter *e, brm_label link, brm_node id)
{
    e->as.node = id;
    e->scratch = e->scratch_floor;
    brm_here(e, link);
    JUMP_IF(e, e->returns, WITHIN, BRM_THREAD_FIELD(vm.keep), brm_number(id),
            brm_number(brm_node_at(e, id)->end - id));
}

static void emit_link(brm_emitter *e, brm_node id, brm_label outer, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    begin_link(e, brm_label_of(e, id, BRM_STOP_LINK), id);
    if (brm_has_strands(node)) {
        EMIT_TO(e, brm_label_of(e, id, BRM_LEAVE), CALL);
    }
    if (e->is_watched) {
        EMIT(e, HELPER, .helper = brm_tell_stop);
    }
    emit_work(e, id, at);
    if (forgets(e, id)) {
        brm_emit_forget(e, id, node->end);
    }
    brm_goto(e, outer);
}

static void emit_leave(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_here(e, brm_label_of(e, id, BRM_LEAVE));
    if (node->kind == BRM_CLAUSE_GRAPH) {
        brm_emit_state_exit(e, at);
    }
    for (uint32_t i = 0; brm_has_strands(node) && i < node->child_count; i++) {
        brm_emit_stop_beneath(e, brm_in_record(brm_node_at(e, node->children[i])->strand), id);
    }
    EMIT(e, RETURN);
}

static void add_stop(brm_emitter *e, brm_pc pc, brm_label link)
{
    if (link != 0) {
        brm_link_label(&e->as, &e->code.stops[pc], link);
    }
}

static void emit_links(brm_emitter *e, brm_node id, brm_label outer, brm_label first,
                       brm_context at);

static void add_stops_around(brm_emitter *e, brm_node id, brm_label before, brm_label after)
{
    add_stop(e, brm_before(id), before);
    add_stop(e, brm_after(id, BRM_SUCCESS), after);
    add_stop(e, brm_after(id, BRM_FAILURE), after);
}

// There is a link before each step of the `finally`, which runs that step if it ends at once.
static void emit_try_links(brm_emitter *e, brm_node id, brm_label outer, brm_label first,
                           brm_context at)
{
    brm_node last = brm_node_at(e, id)->children[1];
    const brm_plan_node *node = brm_node_at(e, last);
    brm_label whole = brm_new_label(e);
    brm_label steps = brm_new_labels(&e->as, node->child_count + 1);
    begin_link(e, whole, id);
    e->as.node = last;
    brm_emit_status(e, BRM_READY);
    for (uint32_t i = 0; i < node->child_count; i++) {
        begin_link(e, steps + i, last);
        if (brm_node_at(e, node->children[i])->is_in_step) {
            JUMP_IF(e, steps + i + 1, IS_TRUE, BRM_THREAD_FIELD(vm.call.is_discarded));
            EMIT_TO(e, brm_label_of(e, node->children[i], BRM_ENTRY), CALL);
        }
    }
    begin_link(e, steps + node->child_count, last);
    if (e->is_watched && node->clause->lasts) {
        EMIT(e, HELPER, .helper = brm_tell_stop);
    } else {
        brm_emit_status(e, BRM_SUCCESS);
    }
    brm_goto(e, outer);

    add_stops_around(e, id + 1, whole, whole);
    add_stops_around(e, last, whole, first);
    emit_links(e, id + 1, whole, whole, at);
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_node step = node->children[i];
        add_stops_around(e, step, steps + i, steps + i + 1);
        if (brm_node_at(e, step)->is_in_step) {
            brm_emit_node(e, step,
                          (brm_context){e->returns, e->returns, .is_in_block = true,
                                        .registers = at.registers, .ranks = at.ranks});
        } else {
            emit_links(e, step, steps + i + 1, steps + i + 1, at);
        }
    }
}

// `outer` is the nearest link above the node, and `first` the nearest that has anything to do,
// which depends on the game's bindings.
static void emit_links(brm_emitter *e, brm_node id, brm_label outer, brm_label first,
                       brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_label outside = first;
    e->as.node = id;
    if (has_own_work(e, id) || is_leaf(node)) {
        emit_link(e, id, outer, at);
        outer = brm_label_of(e, id, BRM_STOP_LINK);
        first = has_own_work(e, id) || node->binding->stop != NULL ? outer : first;
    }
    if (brm_has_strands(node) || node->kind == BRM_CLAUSE_GRAPH) {
        emit_leave(e, id, at);
    }
    add_stop(e, brm_at(id), first);
    if (node->kind == BRM_CLAUSE_TRY) {
        emit_try_links(e, id, outer, first, at);
        return;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_node child = node->children[i];
        if (brm_is_handler(brm_node_at(e, child)) ||
            brm_node_at(e, child)->kind == BRM_CLAUSE_ALWAYS) {
            continue;
        }
        // Between its passes a root is not running.
        add_stops_around(e, child, node->kind == BRM_CLAUSE_ROOT ? outside : first, first);
        emit_links(e, child, outer, first, at);
    }
}

void brm_emit_stop_routines(brm_emitter *e)
{
    brm_label stop = brm_new_label(e);
    brm_link_label(&e->as, &e->code.stop, stop);
    brm_here(e, stop);
    EMIT(e, STOP, BRM_THREAD_FIELD(stopping.pc), BRM_THREAD_FIELD(stopping.keep));
    EMIT(e, END);

    brm_here(e, e->abandon);
    EMIT_TO(e, e->preempt, PREEMPT);
    EMIT(e, HELPER, .helper = brm_abandon_visit);
    EMIT(e, END);

    brm_here(e, e->preempt);
    EMIT(e, HELPER, .helper = brm_begin_preemption);
    EMIT(e, STOP, BRM_THREAD_FIELD(stopping.pc), BRM_THREAD_FIELD(stopping.keep));
    EMIT(e, HELPER, .helper = brm_end_preemption);
    brm_here(e, e->returns);
    EMIT(e, RETURN);

    // A rival may be holding any of the registers so far.
    emit_links(e, 0, e->returns, 0, (brm_context){.registers = e->register_count});
}
