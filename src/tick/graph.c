#include "tick/graph.h"

#include "tick/listeners.h"
#include "tick/ranks.h"
#include "tick/request.h"
#include "world/report.h"

void brm_begin_turn(brm_thread *thread, const brm_op *op)
{
    brm_turn *turn = &thread->turn;
    memset(turn, 0, offsetof(brm_turn, targets));
    turn->graph = brm_node_of(thread, op->node)->graph;
    turn->pc = brm_u32_at(brm_operand_at(thread, op, 0));
    turn->entered = INT32_MAX;
    if (thread->offer_count > 0) {
        brm_offer_posts_to_graph(thread, turn->graph, (brm_turn_cause)op->operands[1]);
    }
}

brm_node brm_live_state(const brm_thread *thread)
{
    const brm_plan_node *nodes = thread->plan->nodes;
    brm_node id = brm_pc_node(thread->turn.pc);
    while (id != thread->turn.graph &&
           (nodes[id].kind != BRM_CLAUSE_STATE || nodes[id].graph != thread->turn.graph)) {
        id = nodes[id].parent;
    }
    return id;
}

void brm_ask_transition(brm_thread *thread, const brm_op *op)
{
    brm_turn *turn = &thread->turn;
    // The exit blocks of a graph that is being stopped have no turn to ask in.
    if (turn->graph == op->operands[0] && turn->asked <= BRM_MAX_TRANSITIONS) {
        turn->targets[turn->asked++] = op->operands[1];
    }
}

static void drop_transitions(brm_thread *thread)
{
    if (thread->vm.transitions == BRM_MAX_TRANSITIONS) {
        brm_node state = brm_live_state(thread);
        brm_log_error(thread, state,
                      "more than %d transitions in one step; staying in `%s`. Break the chain with "
                      "an event or a delay",
                      BRM_MAX_TRANSITIONS, brm_node_of(thread, state)->clause->name);
    }
    thread->vm.transitions = BRM_MAX_TRANSITIONS + 1;
    thread->turn.taken = thread->turn.asked;
    if (brm_mail_phase_of(thread) == BRM_MAIL_TAKEN) {
        brm_set_mail_phase(thread, BRM_MAIL_FAILED);
    }
}

bool brm_takes_transition(brm_thread *thread, const brm_op *op)
{
    (void)op;
    brm_turn *turn = &thread->turn;
    if (turn->taken == turn->asked) {
        return false;
    }
    if (thread->vm.transitions >= BRM_MAX_TRANSITIONS) {
        drop_transitions(thread);
        return false;
    }
    thread->vm.transitions++;
    thread->vm.choice = turn->targets[turn->taken++];
    thread->vm.top = thread->frames;
    turn->timers_due = turn->timers_fired = 0;
    return true;
}

void brm_list_due_timer(brm_thread *thread, const brm_op *op)
{
    thread->ranks[op->operands[2] + thread->turn.timers_due++] =
        (brm_rank){{brm_u64_at(brm_operand_at(thread, op, 0)), op->operands[1]}};
}

bool brm_chooses_due_timer(brm_thread *thread, const brm_op *op)
{
    brm_turn *turn = &thread->turn;
    brm_rank *due = &thread->ranks[op->operands[0]];
    if (turn->timers_fired == turn->timers_due) {
        turn->timers_due = turn->timers_fired = 0;
        return false;
    }
    if (turn->timers_fired == 0 && turn->timers_due > 1) {
        brm_sort_ranks(due, turn->timers_due);
    }
    thread->vm.choice = due[turn->timers_fired++].number;
    return true;
}

bool brm_may_pause_timer(brm_thread *thread, const brm_op *op)
{
    brm_time time = brm_time_at(brm_operand_at(thread, op, 0));
    return time != BRM_NEVER && (time < 0 || time > thread->vm.call.now);
}

void brm_pause_timer(brm_thread *thread, const brm_op *op)
{
    char *timer = brm_operand_at(thread, op, 0);
    brm_time time = brm_time_at(timer);
    bool runs = *brm_operand_at(thread, op, 1) != 0;
    if (runs != (time >= 0)) {
        brm_put_time_at(timer, runs ? brm_deadline(&thread->vm, -1 - time)
                                    : -1 - (time - thread->vm.call.now));
    }
}

bool brm_has_mail(brm_thread *thread, const brm_op *op)
{
    (void)op;
    brm_mail_phase mail = brm_mail_phase_of(thread);
    return thread->offer_count > 0 || mail == BRM_MAIL_ASKED || mail == BRM_MAIL_REFUSED;
}
