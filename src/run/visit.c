// The instruction loop, with the nodes that most visits spend their time in.
#include "run/visit.h"
#include "run/choose.h"
#include "run/claim.h"
#include "run/control.h"
#include "run/expr.h"
#include "run/graph.h"
#include "run/leaves.h"
#include "run/listeners.h"
#include "run/log.h"
#include "run/parallel.h"
#include "run/passes.h"
#include "run/posts.h"
#include "run/request.h"
#include "run/stop.h"
#include "run/variables.h"

static void wake_for_timed_guard(brm_lane *lane, const brm_op *guard)
{
    if (guard->code == BRM_GUARD_STATE) {
        brm_wake_for_timers(lane, guard->node);
    } else if (guard->code == BRM_GUARD_TIMEOUT || guard->code == BRM_GUARD_CONTROL) {
        brm_wake_by(lane, brm_load_time(lane->record, guard->state));
    }
}

BRM_INLINE const brm_op *rest(brm_lane *lane, const brm_op *place)
{
    brm_commit(lane);
    brm_store_u32(lane->record, place->strand, place->pc);
    for (const brm_op *guard = place->outer; guard != NULL && lane->wake != 0;
         guard = guard->outer) {
        if (brm_is_unsettled(lane->record, guard->settled_bit)) {
            brm_wake_on_beat(lane, guard->period);
        }
        if (brm_guard_is_timed(guard)) {
            wake_for_timed_guard(lane, guard);
        }
    }
    return place->yield;
}

const brm_op *brm_rest(brm_lane *lane, const brm_op *place)
{
    return rest(lane, place);
}

const brm_op *brm_pause_at(brm_lane *lane, const brm_op *place)
{
    brm_stay_awake(lane);
    return rest(lane, place);
}

BRM_INLINE bool evaluation_is_due(brm_lane *lane, const brm_op *branch)
{
    return brm_on_beat(lane, branch->period) ||
           (BRM_RARELY(lane->offer_count > 0) &&
            brm_holds_on(lane, brm_node_of(lane, branch->node)->parent));
}

BRM_INLINE const brm_op *guard_branch(brm_lane *lane, const brm_op *op)
{
    if (!brm_is_unsettled(lane->record, op->settled_bit) || !evaluation_is_due(lane, op)) {
        brm_begin_resuming(lane, op);
        return lane->levels[op->level].inner;
    }
    if (BRM_RARELY(lane->is_watched)) {
        brm_notify_pair(lane, BRM_NOTICE_EVALUATE, brm_node_of(lane, op->node)->parent, op->node);
    }
    brm_begin_seeking(lane, op, lane->effects);
    return op->first;
}

// The incumbent has failed, or it has and the evaluation that followed has come to it.
static const brm_op *pass_over_incumbent(brm_lane *lane, brm_level *level)
{
    const brm_op *branch = level->branch;
    level->effects = lane->effects - 1; // it is a rival from now on, and has not been tried as one
    if (level->evaluation == BRM_SKIPPING || evaluation_is_due(lane, branch)) {
        level->mark = NULL;
        return branch->no;
    }
    level->evaluation = BRM_SKIPPING;
    level->mark = branch->yes;
    return branch->first;
}

BRM_INLINE const brm_op *try_children(brm_lane *lane, const brm_op *op)
{
    brm_level *level = &lane->levels[op->level];
    for (const brm_op *mark = level->mark; op != mark; op = op->no) {
        bool passed = brm_passes(lane, op);
        if (passed || op->refusal == BRM_TEST_NONE) {
            return brm_give_turn(lane, op, passed);
        }
    }
    if (BRM_RARELY(level->evaluation != BRM_SEEKING)) {
        return pass_over_incumbent(lane, level);
    }
    brm_begin_resuming(lane, level->branch);
    return brm_resume_incumbent(lane, level);
}

const brm_op *brm_interrupt(brm_lane *lane, const brm_op *guard, brm_stop_reason reason,
                            const brm_op *next)
{
    brm_stop_nodes(lane, guard->node + 1, reason, guard->node);
    return brm_unless_halted(lane, brm_before(guard->node + 1), next);
}

BRM_INLINE const brm_op *guard_while(brm_lane *lane, const brm_op *op)
{
    if ((lane->record->settled & op->settled_bit) == 0 && brm_on_beat(lane, op->period)) {
        uint32_t effects = lane->effects;
        if (BRM_RARELY(!brm_passes(lane, op))) {
            return brm_interrupt(lane, op, BRM_STOP_GUARD, op->no);
        }
        brm_settle_if_pure(lane, op->settled_bit, effects);
    }
    return lane->levels[op->level].inner;
}

BRM_INLINE const brm_op *task_updated(brm_lane *lane, const brm_op *op, brm_status status)
{
    if (BRM_RARELY(status != BRM_RUNNING)) {
        return brm_end_run(lane, op->node, op, status);
    }
    if (lane->asleep_until > lane->call.now) {
        brm_store_time(lane->record, op->wake, lane->asleep_until);
        brm_wake_by(lane, lane->asleep_until);
    } else if (op->strand == offsetof(brm_record, pc)) {
        lane->is_quick = true;
    } else {
        brm_stay_awake(lane);
    }
    return rest(lane, op);
}

BRM_INLINE const brm_op *resume_task(brm_lane *lane, const brm_op *op)
{
    brm_time wake = brm_load_time(lane->record, op->wake);
    if (wake > lane->call.now) {
        brm_wake_by(lane, wake);
        return rest(lane, op);
    }
    brm_aim_at_task(lane, lane->record, op);
    lane->effects++;
    lane->asleep_until = 0;
    brm_status status = BRM_RARELY(wake < 0)
                            ? (wake == BRM_FINISHED_SUCCESS ? BRM_SUCCESS : BRM_FAILURE)
                            : op->update(&lane->call);
    return task_updated(lane, op, status);
}

static const brm_op *resume_wait_until(brm_lane *lane, const brm_op *op)
{
    uint32_t effects = lane->effects;
    if (brm_passes(lane, op)) {
        return op->yes;
    }
    return lane->effects == effects ? brm_rest(lane, op) : brm_pause_at(lane, op);
}

static const brm_op *resume_wait(brm_lane *lane, const brm_op *op)
{
    brm_time deadline = brm_load_time(lane->record, op->state);
    if (lane->call.now >= deadline) {
        return op->yes;
    }
    brm_wake_by(lane, deadline);
    return brm_rest(lane, op);
}

void brm_bind_locals(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    brm_shelve(lane);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_place *place = &node->places[i];
        brm_store_cell(brm_field(lane->record, place->offset), (brm_type)place->type,
                       brm_evaluate_for(lane, id, &node->args[i]));
    }
}

static void set_timer(brm_lane *lane, const brm_op *op)
{
    brm_shelve(lane);
    brm_time deadline = brm_deadline(lane, brm_draw_duration(lane, op->node));
    brm_store_time(lane->record, op->state, deadline);
    // A wait that begins again leaves the agent where it was, but a budget is to count it.
    lane->effects +=
        op->yes->code == BRM_RESUME_WAIT && op->yes->node == op->node && deadline > lane->call.now;
}

static const brm_op *proceed(brm_lane *lane, const brm_op *op)
{
    brm_status result = brm_pc_result(brm_load_u32(lane->record, op->strand));
    if (BRM_RARELY(result != BRM_READY)) {
        lane->effects++;
        return result == BRM_SUCCESS ? op->first : op->no;
    }
    lane->pass = op;
    lane->pass_effects = lane->effects;
    return op->yes;
}

static bool enters_loop(brm_lane *lane, const brm_op *op)
{
    int32_t passes_left =
        brm_cell_int(brm_evaluate_for(lane, op->node, brm_node_of(lane, op->node)->value));
    brm_shelve(lane);
    brm_store_int(lane->record, op->state, passes_left);
    return passes_left > 0;
}

static bool cooldown_is_open(brm_lane *lane, brm_node id)
{
    brm_time opens =
        brm_load_time(lane->record, lane->plan->memory + brm_node_of(lane, id)->memory);
    bool is_open = lane->call.now >= opens;
    if (!is_open) {
        brm_set_alarm(lane, opens);
        brm_notify_value(lane, BRM_NOTICE_GUARD, id, NULL,
                         brm_duration(opens == BRM_NEVER ? BRM_TIME_MAX : opens - lane->call.now));
    }
    return is_open;
}

static void note(brm_lane *lane, const brm_op *op)
{
    brm_notice_kind kind = op->status == BRM_READY ? BRM_NOTICE_ENTER : BRM_NOTICE_RESULT;
    brm_notice *notice = brm_notify(lane, lane->call.agent.index, kind, op->node);
    if (notice != NULL) {
        notice->status = (brm_status)op->status;
    }
    if (lane->pending != NULL && op->level == lane->pending->level + 1) {
        lane->rival = op->node;
    }
}

// Instructions that cannot fail, and that go on to `yes`.
static void perform(brm_lane *lane, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(lane, op->node);
    switch (op->code) {
    case BRM_DO_SET:
        brm_write(lane, node->places, brm_evaluate_for(lane, op->node, node->value),
                  node->clause->adds);
        break;
    case BRM_DO_POST:
        brm_do_post(lane, op->node);
        break;
    case BRM_DO_LOG:
        brm_do_log(lane, op->node);
        break;
    case BRM_DO_BIND:
        brm_bind_locals(lane, op->node);
        break;
    case BRM_DO_FAIL_ON:
        brm_fail_on(lane, op);
        break;
    case BRM_DO_SET_TIMER:
        set_timer(lane, op);
        break;
    case BRM_DO_PARALLEL_ENTER:
        brm_enter_parallel(lane, op);
        break;
    case BRM_DO_COOLDOWN_BEGIN:
        brm_begin_cooldown(lane, op->node);
        break;
    case BRM_DO_FORGET:
        brm_forget_cooldowns(lane, op->state, op->strand);
        break;
    case BRM_DO_ORDER_ENTER:
        brm_enter_ordered(lane, op->node);
        break;
    case BRM_DO_RELEASE:
        brm_release_claim(lane, op->node);
        break;
    case BRM_DO_GOTO:
        brm_ask_transition(lane, op->node);
        break;
    case BRM_DO_FINISH:
        brm_finish_request(lane, node->graph, brm_node_of(lane, node->graph)->end,
                           node->clause->succeeds);
        break;
    default:
        note(lane, op);
    }
}

// Kept apart so that the loop below stays small.
BRM_NO_INLINE static const brm_op *run_other(brm_lane *lane, const brm_op *op)
{
    switch (op->code) {
    case BRM_GUARD_UTILITY:
        return brm_guard_utility(lane, op);
    case BRM_GUARD_TIMEOUT:
        return lane->call.now >= brm_load_time(lane->record, op->state) && !lane->is_further_pass
                   ? brm_interrupt(lane, op, BRM_STOP_TIMEOUT, op->no)
                   : lane->levels[op->level].inner;
    case BRM_GUARD_ON:
        return brm_guard_on(lane, op);
    case BRM_GUARD_CLAIM:
        return brm_load_u8(lane->record, op->state) != 0
                   ? lane->levels[op->level].inner
                   : brm_interrupt(lane, op, BRM_STOP_GUARD, op->no);
    case BRM_GUARD_CONTROL:
        return brm_guard_control(lane, op);
    case BRM_GUARD_STATE:
        return brm_guard_state(lane, op);
    case BRM_RESUME_WAIT:
        return resume_wait(lane, op);
    case BRM_RESUME_WAIT_UNTIL:
        return resume_wait_until(lane, op);
    case BRM_RESUME_WAIT_FOR:
        return brm_resume_wait_for(lane, op);
    case BRM_RESUME_REQUEST:
        return brm_resume_request(lane, op);
    case BRM_RESUME_IDLE:
        return brm_rest(lane, op);
    case BRM_RESUME_PROCEED:
        return proceed(lane, op);
    case BRM_RESUME_ROOT:
        return brm_resume_root(lane, op);
    case BRM_RESUME_START:
        return brm_resume_start(lane, op);
    case BRM_DO_COMMIT:
        if (lane->pending != NULL && lane->pending->level == op->level) {
            brm_stop_pending(lane);
        }
        return brm_unless_halted(lane, brm_before(op->node), op->yes);
    case BRM_DO_REST:
        return brm_rest(lane, op->yes);
    case BRM_DO_PAUSE:
        return brm_pause_at(lane, op->yes);
    case BRM_DO_ENTER_ON:
        return brm_enter_on(lane, op);
    case BRM_DO_ENTER_WAIT_FOR:
        return brm_enter_wait_for(lane, op);
    case BRM_DO_PARALLEL_VISIT:
        return brm_visit_strand(lane, op);
    case BRM_DO_PARALLEL_ENDED:
        return brm_end_strand(lane, op);
    case BRM_DO_LOOP_ENTER:
        return enters_loop(lane, op) ? op->yes : op->no;
    case BRM_DO_LOOP_AGAIN:
        return brm_loop_again(lane, op);
    case BRM_DO_COOLDOWN_ENTER:
        return cooldown_is_open(lane, op->node) ? op->yes : op->no;
    case BRM_DO_UTILITY_ENTER:
        return brm_enter_utility(lane, op);
    case BRM_DO_UTILITY_NEXT:
        return brm_next_in_utility(lane, op);
    case BRM_DO_ORDER_NEXT:
        return brm_next_in_order(lane, op);
    case BRM_DO_CONTROL_ENTER:
        return brm_enter_control(lane, op);
    case BRM_DO_CONTROL_ENDED:
        return brm_control_child_ended(lane, op);
    case BRM_DO_CLAIM:
        return brm_ask_claim(lane, op);
    case BRM_DO_REQUEST:
        return brm_enter_request(lane, op);
    case BRM_DO_GRAPH_ENTER:
        return brm_enter_graph(lane, op);
    case BRM_DO_RUN_ENDED:
        return brm_run_ended(lane, op);
    case BRM_DO_ROOT_BEGIN:
        return brm_begin_root(lane, op);
    case BRM_DO_ROOT_END:
        return brm_end_root(lane, op);
    default:
        perform(lane, op);
        return op->yes;
    }
}

BRM_INLINE const brm_op *do_action(brm_lane *lane, const brm_op *op)
{
    if (BRM_RARELY(op->args == NULL || op->negated)) {
        return brm_do_action(lane, op);
    }
    const brm_op *next = brm_asks_true(lane, op) ? op->yes : op->no;
    return brm_unless_halted(lane, brm_before(op->node), next);
}

// The commonest instructions are tested for in the order in which a visit meets them: each test
// is then a branch of its own, which predicts far better than one jump through a table.
void brm_run(brm_lane *lane, const brm_op *op)
{
    while (op->code != BRM_DO_END) {
        while (op->code > BRM_LAST_COMMON_CODE) {
            op = run_other(lane, op);
        }
        if (op->code == BRM_GUARD_BRANCH) {
            op = guard_branch(lane, op);
        }
        if (op->code == BRM_GUARD_WHILE) {
            op = guard_while(lane, op);
        }
        if (op->code == BRM_DO_TRY) {
            op = try_children(lane, op);
        }
        while (op->code == BRM_DO_TEST) {
            op = brm_passes(lane, op) ? op->yes : op->no;
        }
        while (op->code == BRM_DO_ACTION) {
            op = do_action(lane, op);
        }
        if (op->code == BRM_DO_UNSETTLE) {
            lane->levels[op->level].mark = NULL;
            lane->levels[op->level].effects = lane->effects - op->negated;
            brm_clear_settled(lane, op->settled_bit);
            op = op->yes;
        }
        if (op->code == BRM_DO_START_TASK) {
            op = brm_start_task(lane, op);
        }
        if (op->code == BRM_RESUME_TASK) {
            op = resume_task(lane, op);
        }
    }
}

void brm_run_block(brm_lane *lane, brm_node block)
{
    lane->effects++;
    lane->block_depth++;
    brm_run(lane, lane->code->entries[block]);
    lane->block_depth--;
}

const brm_op *brm_end_of_visit(void)
{
    static const brm_op end = {.code = BRM_DO_END};
    return &end;
}

const brm_op *brm_task_updated(brm_lane *lane, const brm_op *op, brm_status status)
{
    return task_updated(lane, op, status);
}
