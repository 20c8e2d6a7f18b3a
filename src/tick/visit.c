// The instruction loop, with the nodes that most visits spend their time in.
#include "tick/visit.h"
#include "tick/choose.h"
#include "tick/claim.h"
#include "tick/control.h"
#include "tick/expr.h"
#include "tick/graph.h"
#include "tick/leaves.h"
#include "tick/listeners.h"
#include "tick/parallel.h"
#include "tick/passes.h"
#include "tick/request.h"
#include "tick/stop.h"
#include "world/log.h"
#include "world/posts.h"
#include "world/variables.h"

static void wake_for_timed_guard(brm_thread *thread, const brm_op *guard)
{
    if (guard->code == BRM_GUARD_STATE) {
        brm_wake_for_timers(thread, guard->node);
    } else if (guard->code == BRM_GUARD_TIMEOUT || guard->code == BRM_GUARD_CONTROL) {
        brm_wake_by(thread, brm_load_time(thread->record, guard->state));
    }
}

BRM_INLINE const brm_op *rest(brm_thread *thread, const brm_op *place)
{
    brm_commit(thread);
    brm_store_u32(thread->record, place->strand, place->pc);
    for (const brm_op *guard = place->outer; guard != NULL && thread->wake != 0;
         guard = guard->outer) {
        if (brm_is_dirty(thread->record, guard->clean_bit)) {
            brm_wake_on_beat(thread, guard->period);
        }
        if (brm_guard_is_timed(guard)) {
            wake_for_timed_guard(thread, guard);
        }
    }
    return place->yield;
}

const brm_op *brm_rest(brm_thread *thread, const brm_op *place)
{
    return rest(thread, place);
}

const brm_op *brm_pause_at(brm_thread *thread, const brm_op *place)
{
    brm_stay_awake(thread);
    return rest(thread, place);
}

BRM_INLINE bool evaluation_is_due(brm_thread *thread, const brm_op *branch)
{
    return brm_on_beat(thread, branch->period) ||
           (BRM_RARELY(thread->offer_count > 0) &&
            brm_holds_on(thread, brm_node_of(thread, branch->node)->parent));
}

BRM_INLINE const brm_op *guard_branch(brm_thread *thread, const brm_op *op)
{
    if (!brm_is_dirty(thread->record, op->clean_bit) || !evaluation_is_due(thread, op)) {
        brm_begin_resuming(thread, op);
        return thread->levels[op->level].inner;
    }
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_pair(thread, BRM_NOTICE_EVALUATE, brm_node_of(thread, op->node)->parent,
                        op->node);
    }
    brm_begin_seeking(thread, op, thread->effects);
    return op->first;
}

// The incumbent has failed, or it has and the evaluation that followed has come to it.
static const brm_op *pass_over_incumbent(brm_thread *thread, brm_level *level)
{
    const brm_op *branch = level->branch;
    level->effects =
        thread->effects - 1; // it is a rival from now on, and has not been tried as one
    if (level->evaluation == BRM_SKIPPING || evaluation_is_due(thread, branch)) {
        level->mark = NULL;
        return branch->no;
    }
    level->evaluation = BRM_SKIPPING;
    level->mark = branch->yes;
    return branch->first;
}

BRM_INLINE const brm_op *try_children(brm_thread *thread, const brm_op *op)
{
    brm_level *level = &thread->levels[op->level];
    for (const brm_op *mark = level->mark; op != mark; op = op->no) {
        bool passed = brm_passes(thread, op);
        if (passed || op->refusal == BRM_TEST_NONE) {
            return brm_give_turn(thread, op, passed);
        }
    }
    if (BRM_RARELY(level->evaluation != BRM_SEEKING)) {
        return pass_over_incumbent(thread, level);
    }
    brm_begin_resuming(thread, level->branch);
    return brm_resume_incumbent(thread, level);
}

const brm_op *brm_interrupt(brm_thread *thread, const brm_op *guard, brm_stop_reason reason,
                            const brm_op *next)
{
    brm_stop_nodes(thread, guard->node + 1, reason, guard->node);
    return brm_unless_halted(thread, brm_before(guard->node + 1), next);
}

BRM_INLINE const brm_op *guard_while(brm_thread *thread, const brm_op *op)
{
    if ((thread->record->clean & op->clean_bit) == 0 && brm_on_beat(thread, op->period)) {
        uint32_t effects = thread->effects;
        if (BRM_RARELY(!brm_passes(thread, op))) {
            return brm_interrupt(thread, op, BRM_STOP_GUARD, op->no);
        }
        brm_mark_guard_clean(thread, op->clean_bit, effects);
    }
    return thread->levels[op->level].inner;
}

BRM_INLINE const brm_op *task_updated(brm_thread *thread, const brm_op *op, brm_status status)
{
    if (BRM_RARELY(status != BRM_RUNNING)) {
        return brm_end_run(thread, op->node, op, status);
    }
    if (thread->asleep_until > thread->call.now) {
        brm_store_time(thread->record, op->wake, thread->asleep_until);
        brm_wake_by(thread, thread->asleep_until);
    } else if (op->strand == offsetof(brm_record, pc)) {
        thread->is_quick = true;
    } else {
        brm_stay_awake(thread);
    }
    return rest(thread, op);
}

BRM_INLINE const brm_op *resume_task(brm_thread *thread, const brm_op *op)
{
    brm_time wake = brm_load_time(thread->record, op->wake);
    if (wake > thread->call.now) {
        brm_wake_by(thread, wake);
        return rest(thread, op);
    }
    brm_aim_at_task(thread, thread->record, op);
    thread->effects++;
    thread->asleep_until = 0;
    brm_status status = BRM_RARELY(wake < 0)
                            ? (wake == BRM_FINISHED_SUCCESS ? BRM_SUCCESS : BRM_FAILURE)
                            : op->update(&thread->call);
    return task_updated(thread, op, status);
}

static const brm_op *resume_wait_until(brm_thread *thread, const brm_op *op)
{
    uint32_t effects = thread->effects;
    if (brm_passes(thread, op)) {
        return op->yes;
    }
    return thread->effects == effects ? brm_rest(thread, op) : brm_pause_at(thread, op);
}

static const brm_op *resume_wait(brm_thread *thread, const brm_op *op)
{
    brm_time deadline = brm_load_time(thread->record, op->state);
    if (thread->call.now >= deadline) {
        return op->yes;
    }
    brm_wake_by(thread, deadline);
    return brm_rest(thread, op);
}

void brm_bind_locals(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_shelve(thread);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_place *place = &node->places[i];
        brm_store_cell(brm_field(thread->record, place->offset), (brm_type)place->type,
                       brm_evaluate_for(thread, id, &node->args[i]));
    }
}

static void set_timer(brm_thread *thread, const brm_op *op)
{
    brm_shelve(thread);
    brm_time deadline = brm_deadline(thread, brm_draw_duration(thread, op->node));
    brm_store_time(thread->record, op->state, deadline);
    // A wait that begins again leaves the agent where it was, but a budget is to count it.
    thread->effects += op->yes->code == BRM_RESUME_WAIT && op->yes->node == op->node &&
                       deadline > thread->call.now;
}

static const brm_op *proceed(brm_thread *thread, const brm_op *op)
{
    brm_status result = brm_pc_result(brm_load_u32(thread->record, op->strand));
    if (BRM_RARELY(result != BRM_READY)) {
        thread->effects++;
        return result == BRM_SUCCESS ? op->first : op->no;
    }
    thread->pass = op;
    thread->pass_effects = thread->effects;
    return op->yes;
}

static bool enters_loop(brm_thread *thread, const brm_op *op)
{
    int32_t passes_left =
        brm_cell_int(brm_evaluate_for(thread, op->node, brm_node_of(thread, op->node)->value));
    brm_shelve(thread);
    brm_store_int(thread->record, op->state, passes_left);
    return passes_left > 0;
}

static bool cooldown_is_open(brm_thread *thread, brm_node id)
{
    brm_time opens =
        brm_load_time(thread->record, thread->plan->memory + brm_node_of(thread, id)->memory);
    bool is_open = thread->call.now >= opens;
    if (!is_open) {
        brm_set_alarm(thread, opens);
        brm_notify_value(
            thread, BRM_NOTICE_GUARD, id, NULL,
            brm_duration(opens == BRM_NEVER ? BRM_TIME_MAX : opens - thread->call.now));
    }
    return is_open;
}

static void note(brm_thread *thread, const brm_op *op)
{
    brm_notice_kind kind = op->status == BRM_READY ? BRM_NOTICE_ENTER : BRM_NOTICE_RESULT;
    brm_notice *notice = brm_notify(thread, thread->call.agent.index, kind, op->node);
    if (notice != NULL) {
        notice->status = (brm_status)op->status;
    }
    if (thread->pending != NULL && op->level == thread->pending->level + 1) {
        thread->rival = op->node;
    }
}

// Instructions that cannot fail, and that go on to `yes`.
static void perform(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    switch (op->code) {
    case BRM_DO_SET:
        brm_write(thread, node->places, brm_evaluate_for(thread, op->node, node->value),
                  node->clause->adds);
        break;
    case BRM_DO_POST:
        brm_do_post(thread, op->node);
        break;
    case BRM_DO_LOG:
        brm_do_log(thread, op->node);
        break;
    case BRM_DO_BIND:
        brm_bind_locals(thread, op->node);
        break;
    case BRM_DO_FAIL_ON:
        brm_fail_on(thread, op);
        break;
    case BRM_DO_SET_TIMER:
        set_timer(thread, op);
        break;
    case BRM_DO_PARALLEL_ENTER:
        brm_enter_parallel(thread, op);
        break;
    case BRM_DO_COOLDOWN_BEGIN:
        brm_begin_cooldown(thread, op->node);
        break;
    case BRM_DO_FORGET:
        brm_forget_cooldowns(thread, op->state, op->strand);
        break;
    case BRM_DO_ORDER_ENTER:
        brm_enter_ordered(thread, op->node);
        break;
    case BRM_DO_RELEASE:
        brm_release_claim(thread, op->node);
        break;
    case BRM_DO_GOTO:
        brm_ask_transition(thread, op->node);
        break;
    case BRM_DO_FINISH:
        brm_finish_request(thread, node->graph, brm_node_of(thread, node->graph)->end,
                           node->clause->succeeds);
        break;
    default:
        note(thread, op);
    }
}

// Kept apart so that the loop below stays small.
BRM_NO_INLINE static const brm_op *run_other(brm_thread *thread, const brm_op *op)
{
    switch (op->code) {
    case BRM_GUARD_UTILITY:
        return brm_guard_utility(thread, op);
    case BRM_GUARD_TIMEOUT:
        return thread->call.now >= brm_load_time(thread->record, op->state) &&
                       !thread->is_further_pass
                   ? brm_interrupt(thread, op, BRM_STOP_TIMEOUT, op->no)
                   : thread->levels[op->level].inner;
    case BRM_GUARD_ON:
        return brm_guard_on(thread, op);
    case BRM_GUARD_CLAIM:
        return brm_load_u8(thread->record, op->state) != 0
                   ? thread->levels[op->level].inner
                   : brm_interrupt(thread, op, BRM_STOP_GUARD, op->no);
    case BRM_GUARD_CONTROL:
        return brm_guard_control(thread, op);
    case BRM_GUARD_STATE:
        return brm_guard_state(thread, op);
    case BRM_RESUME_WAIT:
        return resume_wait(thread, op);
    case BRM_RESUME_WAIT_UNTIL:
        return resume_wait_until(thread, op);
    case BRM_RESUME_WAIT_FOR:
        return brm_resume_wait_for(thread, op);
    case BRM_RESUME_REQUEST:
        return brm_resume_request(thread, op);
    case BRM_RESUME_IDLE:
        return brm_rest(thread, op);
    case BRM_RESUME_PROCEED:
        return proceed(thread, op);
    case BRM_RESUME_ROOT:
        return brm_resume_root(thread, op);
    case BRM_RESUME_START:
        return brm_resume_start(thread, op);
    case BRM_DO_COMMIT:
        if (thread->pending != NULL && thread->pending->level == op->level) {
            brm_stop_pending(thread);
        }
        return brm_unless_halted(thread, brm_before(op->node), op->yes);
    case BRM_DO_REST:
        return brm_rest(thread, op->yes);
    case BRM_DO_PAUSE:
        return brm_pause_at(thread, op->yes);
    case BRM_DO_ENTER_ON:
        return brm_enter_on(thread, op);
    case BRM_DO_ENTER_WAIT_FOR:
        return brm_enter_wait_for(thread, op);
    case BRM_DO_PARALLEL_VISIT:
        return brm_visit_strand(thread, op);
    case BRM_DO_PARALLEL_ENDED:
        return brm_end_strand(thread, op);
    case BRM_DO_LOOP_ENTER:
        return enters_loop(thread, op) ? op->yes : op->no;
    case BRM_DO_LOOP_AGAIN:
        return brm_loop_again(thread, op);
    case BRM_DO_COOLDOWN_ENTER:
        return cooldown_is_open(thread, op->node) ? op->yes : op->no;
    case BRM_DO_UTILITY_ENTER:
        return brm_enter_utility(thread, op);
    case BRM_DO_UTILITY_NEXT:
        return brm_next_in_utility(thread, op);
    case BRM_DO_ORDER_NEXT:
        return brm_next_in_order(thread, op);
    case BRM_DO_CONTROL_ENTER:
        return brm_enter_control(thread, op);
    case BRM_DO_CONTROL_ENDED:
        return brm_control_child_ended(thread, op);
    case BRM_DO_CLAIM:
        return brm_ask_claim(thread, op);
    case BRM_DO_REQUEST:
        return brm_enter_request(thread, op);
    case BRM_DO_GRAPH_ENTER:
        return brm_enter_graph(thread, op);
    case BRM_DO_RUN_ENDED:
        return brm_run_ended(thread, op);
    case BRM_DO_ROOT_BEGIN:
        return brm_begin_root(thread, op);
    case BRM_DO_ROOT_END:
        return brm_end_root(thread, op);
    default:
        perform(thread, op);
        return op->yes;
    }
}

BRM_INLINE const brm_op *do_action(brm_thread *thread, const brm_op *op)
{
    if (BRM_RARELY(op->args == NULL || op->negated)) {
        return brm_do_action(thread, op);
    }
    const brm_op *next = brm_asks_true(thread, op) ? op->yes : op->no;
    return brm_unless_halted(thread, brm_before(op->node), next);
}

// The commonest instructions are tested for in the order in which a visit meets them: each test
// is then a branch of its own, which predicts far better than one jump through a table.
void brm_run(brm_thread *thread, const brm_op *op)
{
    while (op->code != BRM_DO_END) {
        while (op->code > BRM_LAST_COMMON_CODE) {
            op = run_other(thread, op);
        }
        if (op->code == BRM_GUARD_BRANCH) {
            op = guard_branch(thread, op);
        }
        if (op->code == BRM_GUARD_WHILE) {
            op = guard_while(thread, op);
        }
        if (op->code == BRM_DO_TRY) {
            op = try_children(thread, op);
        }
        while (op->code == BRM_DO_TEST) {
            op = brm_passes(thread, op) ? op->yes : op->no;
        }
        while (op->code == BRM_DO_ACTION) {
            op = do_action(thread, op);
        }
        if (op->code == BRM_DO_UNSETTLE) {
            thread->levels[op->level].mark = NULL;
            thread->levels[op->level].effects = thread->effects - op->negated;
            brm_clear_clean(thread, op->clean_bit);
            op = op->yes;
        }
        if (op->code == BRM_DO_START_TASK) {
            op = brm_start_task(thread, op);
        }
        if (op->code == BRM_RESUME_TASK) {
            op = resume_task(thread, op);
        }
    }
}

void brm_run_block(brm_thread *thread, brm_node block)
{
    thread->effects++;
    thread->block_depth++;
    brm_run(thread, thread->code->entries[block]);
    thread->block_depth--;
}

const brm_op *brm_end_of_visit(void)
{
    static const brm_op end = {.code = BRM_DO_END};
    return &end;
}

const brm_op *brm_task_updated(brm_thread *thread, const brm_op *op, brm_status status)
{
    return task_updated(thread, op, status);
}
