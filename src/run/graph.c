#include "run/graph.h"

#include "run/expr.h"
#include "run/graph_turn.h"
#include "run/listeners.h"
#include "run/request.h"
#include "run/stop.h"
#include "run/visit.h"

static bool handle_request(brm_graph_turn *t, brm_node handler)
{
    brm_lane *lane = t->lane;
    brm_notify_value(lane, BRM_NOTICE_TAKE, handler,
                     brm_node_of(lane, handler)->clause->symbol->decl.name, brm_zero(BRM_NONE));
    brm_play_request(lane, t->graph);
    brm_fire_handler(t, handler);
    if (t->taken == t->asked) {
        brm_finish_request(lane, t->graph, t->graph + 1, true);
    } else if (brm_mail_phase_of(lane) == BRM_MAIL_PLAYING) {
        brm_set_mail_phase(lane, BRM_MAIL_TAKEN);
        t->for_request = t->asked - 1;
    }
    bool moved = brm_take_transitions(t);
    if (brm_mail_phase_of(lane) == BRM_MAIL_TAKEN) { // its transition was one too many
        brm_set_mail_phase(lane, BRM_MAIL_FAILED);
    }
    return moved;
}

// Where the agent has a body, it has the last word: its graph is under the second root and a call.
static bool may_refuse(const brm_graph_turn *t)
{
    const brm_plan_node *top = brm_node_of(t->lane, 0);
    return top->kind != BRM_CLAUSE_PAIR || t->graph == top->children[1] + 2;
}

// Runs the `on` and `when` handlers. Returns whether that led to a transition.
static bool react(brm_graph_turn *t)
{
    brm_lane *lane = t->lane;
    const brm_symbol *request = brm_offer_request(lane);
    bool moved = false;
    brm_handlers walk = brm_handlers_of(lane, t->state, t->graph);
    for (const brm_plan_node *handler; !moved && (handler = brm_next_handler(&walk)) != NULL;) {
        bool is_on = handler->kind == BRM_CLAUSE_HANDLE_EVENT;
        if (is_on && handler->clause->symbol->decl.kind == BRM_DECL_REQUEST) {
            if (handler->clause->symbol == request && brm_admits(lane, walk.at)) {
                request = NULL;
                moved = handle_request(t, walk.at);
            }
        } else if (is_on ? brm_handles_post(lane, walk.at)
                         : handler->kind == BRM_CLAUSE_HANDLE_WHEN && brm_admits(lane, walk.at)) {
            brm_fire_handler(t, walk.at);
            moved = brm_take_transitions(t);
        }
    }
    if (request != NULL && !moved && may_refuse(t)) {
        brm_set_mail_phase(lane, BRM_MAIL_REFUSED);
    }
    return moved;
}

// Runs only the handlers of posts. Returns whether that led to a transition.
static bool react_to_posts(brm_graph_turn *t)
{
    brm_handlers walk = brm_handlers_of(t->lane, t->state, t->graph);
    for (const brm_plan_node *handler;
         t->lane->offer_count > 0 && (handler = brm_next_handler(&walk)) != NULL;) {
        if (brm_is_listener(handler) && brm_handles_post(t->lane, walk.at)) {
            brm_fire_handler(t, walk.at);
            if (brm_take_transitions(t)) {
                return true;
            }
        }
    }
    return false;
}

static bool update(brm_graph_turn *t, brm_node state)
{
    if (!brm_has_handler(t->lane, state, BRM_CLAUSE_HANDLE_UPDATE)) {
        return false;
    }
    if (state != t->graph && update(t, brm_node_of(t->lane, state)->parent)) {
        return true;
    }
    brm_handlers walk = brm_handlers_of(t->lane, state, state);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == BRM_CLAUSE_HANDLE_UPDATE) {
            brm_run_block(t->lane, walk.at);
            if (brm_take_transitions(t)) {
                return true;
            }
        }
    }
    return false;
}

static void begin_turn(brm_graph_turn *t, brm_lane *lane, brm_node state, brm_node run)
{
    t->lane = lane;
    t->graph = brm_node_of(lane, state)->graph;
    t->state = state;
    t->entered = BRM_NO_NODE;
    t->run = run;
    t->ending = BRM_READY;
    t->owes_posts = false;
    t->taken = 0;
    t->asked = 0;
    t->for_request = 0;
    t->outer = lane->graph_turn;
    lane->graph_turn = t;
}

// Whether the next step could have anything for the live states to do, timers aside.
static bool needs_another_look(const brm_graph_turn *t)
{
    brm_mail_phase mail = brm_mail_phase_of(t->lane);
    bool needs = t->lane->offer_count > 0 || mail == BRM_MAIL_ASKED || mail == BRM_MAIL_REFUSED;
    brm_handlers walk = brm_handlers_of(t->lane, t->state, t->graph);
    for (const brm_plan_node *handler; !needs && (handler = brm_next_handler(&walk)) != NULL;) {
        needs = handler->kind == BRM_CLAUSE_HANDLE_WHEN ||
                handler->kind == BRM_CLAUSE_HANDLE_UPDATE || handler->third != NULL;
    }
    return needs;
}

// After a transition, plays the new states' cues at 0s, offers them any posts that are owed, and
// goes on into the state's tree. With no transition, goes to `unmoved`.
static const brm_op *end_turn(brm_graph_turn *t, const brm_op *unmoved)
{
    brm_lane *lane = t->lane;
    while (t->entered != BRM_NO_NODE && t->ending == BRM_READY) {
        if (brm_fire_earliest_timer(t, t->entered)) {
            brm_take_transitions(t);
        } else if (!t->owes_posts || !react_to_posts(t)) {
            break;
        }
    }
    lane->graph_turn = t->outer;
    if (t->ending != BRM_READY) {
        const brm_op *exits = lane->code->resumes[brm_at(t->graph)];
        return brm_unless_halted(lane, brm_before(t->graph),
                                 t->ending == BRM_SUCCESS ? exits->yes : exits->no);
    }
    if (t->entered == BRM_NO_NODE) {
        uint32_t strand = brm_node_of(lane, t->graph)->strand;
        brm_pc pc = t->run != BRM_NO_NODE ? brm_load_u32(lane->record, strand) : brm_at(t->state);
        return brm_unless_halted(lane, pc, unmoved);
    }
    uint16_t settled_bit = brm_node_of(lane, t->graph)->settled_bit;
    brm_clear_settled(lane, settled_bit);
    if (!needs_another_look(t)) {
        brm_settle_if_pure(lane, settled_bit, lane->effects);
    }
    lane->effects++;
    brm_node run = brm_body_of(lane, t->state, BRM_CLAUSE_RUN);
    return brm_unless_halted(lane, brm_at(t->state),
                             run != BRM_NO_NODE ? lane->code->entries[run]
                                                : lane->code->resumes[brm_at(t->state)]);
}

const brm_op *brm_enter_graph(brm_lane *lane, const brm_op *op)
{
    brm_commit(lane);
    if (lane->is_halted) {
        return brm_abandon(lane, brm_before(op->node));
    }
    brm_graph_turn t;
    begin_turn(&t, lane, op->node, BRM_NO_NODE);
    brm_node innermost = brm_innermost_start(lane, op->node);
    brm_notify_pair(lane, BRM_NOTICE_TRANSITION, innermost, BRM_NO_NODE);
    brm_offer_posts_to_graph(lane, op->node, true);
    t.owes_posts = true;
    t.entered = op->node;
    brm_enter_state(&t, op->node);
    brm_enter_down_to(&t, innermost);
    brm_take_transitions(&t);
    return end_turn(&t, NULL);
}

const brm_op *brm_guard_state(brm_lane *lane, const brm_op *op)
{
    bool has_run = brm_load_u32(lane->record, op->strand) != brm_at(op->node);
    brm_graph_turn t;
    begin_turn(&t, lane, op->node,
               has_run ? brm_body_of(lane, op->node, BRM_CLAUSE_RUN) : BRM_NO_NODE);
    brm_offer_posts_to_graph(lane, t.graph, false);
    if (BRM_RARELY(lane->is_further_pass)) {
        t.owes_posts = react_to_posts(&t);
        return end_turn(&t, lane->levels[op->level].inner);
    }
    bool moved = false;
    bool has_timers = brm_has_handler(lane, op->node, BRM_CLAUSE_HANDLE_TIMER);
    while (has_timers && !moved && brm_fire_earliest_timer(&t, t.graph)) {
        moved = brm_take_transitions(&t);
    }
    if (brm_is_unsettled(lane->record, op->settled_bit)) {
        uint32_t effects = lane->effects;
        if (has_timers && t.ending == BRM_READY) {
            brm_gate_timers(&t);
        }
        moved = moved || react(&t);
        if (!moved && !update(&t, t.state)) {
            brm_settle_if_pure(lane, op->settled_bit, effects);
        }
    }
    t.owes_posts = moved;
    return end_turn(&t, lane->levels[op->level].inner);
}

const brm_op *brm_run_ended(brm_lane *lane, const brm_op *op)
{
    brm_clause_kind kind =
        op->status == BRM_SUCCESS ? BRM_CLAUSE_HANDLE_SUCCESS : BRM_CLAUSE_HANDLE_FAILURE;
    brm_graph_turn t;
    begin_turn(&t, lane, op->node, BRM_NO_NODE);
    lane->effects++;
    brm_handlers walk = brm_handlers_of(lane, t.state, t.graph);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == kind) {
            brm_fire_handler(&t, walk.at);
            if (brm_take_transitions(&t)) {
                break;
            }
        }
    }
    return end_turn(&t, lane->code->resumes[brm_at(op->node)]);
}
