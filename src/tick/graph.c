#include "tick/graph.h"

#include "tick/expr.h"
#include "tick/graph_turn.h"
#include "tick/listeners.h"
#include "tick/request.h"
#include "tick/stop.h"
#include "tick/visit.h"

static bool handle_request(brm_graph_turn *t, brm_node handler)
{
    brm_thread *thread = t->thread;
    brm_notify_value(thread, BRM_NOTICE_TAKE, handler,
                     brm_node_of(thread, handler)->clause->symbol->decl.name, brm_zero(BRM_NONE));
    brm_play_request(thread, t->graph);
    brm_fire_handler(t, handler);
    if (t->taken == t->asked) {
        brm_finish_request(thread, t->graph, t->graph + 1, true);
    } else if (brm_mail_phase_of(thread) == BRM_MAIL_PLAYING) {
        brm_set_mail_phase(thread, BRM_MAIL_TAKEN);
        t->for_request = t->asked - 1;
    }
    bool moved = brm_take_transitions(t);
    if (brm_mail_phase_of(thread) == BRM_MAIL_TAKEN) { // its transition was one too many
        brm_set_mail_phase(thread, BRM_MAIL_FAILED);
    }
    return moved;
}

// Where the agent has a body, it has the last word: its graph is under the second root and a call.
static bool may_refuse(const brm_graph_turn *t)
{
    const brm_plan_node *top = brm_node_of(t->thread, 0);
    return top->kind != BRM_CLAUSE_PAIR || t->graph == top->children[1] + 2;
}

// Runs the `on` and `when` handlers. Returns whether that led to a transition.
static bool react(brm_graph_turn *t)
{
    brm_thread *thread = t->thread;
    const brm_symbol *request = brm_offer_request(thread);
    bool moved = false;
    brm_handlers walk = brm_handlers_of(thread, t->state, t->graph);
    for (const brm_plan_node *handler; !moved && (handler = brm_next_handler(&walk)) != NULL;) {
        bool is_on = handler->kind == BRM_CLAUSE_HANDLE_EVENT;
        if (is_on && handler->clause->symbol->decl.kind == BRM_DECL_REQUEST) {
            if (handler->clause->symbol == request && brm_admits(thread, walk.at)) {
                request = NULL;
                moved = handle_request(t, walk.at);
            }
        } else if (is_on ? brm_handles_post(thread, walk.at)
                         : handler->kind == BRM_CLAUSE_HANDLE_WHEN && brm_admits(thread, walk.at)) {
            brm_fire_handler(t, walk.at);
            moved = brm_take_transitions(t);
        }
    }
    if (request != NULL && !moved && may_refuse(t)) {
        brm_set_mail_phase(thread, BRM_MAIL_REFUSED);
    }
    return moved;
}

// Runs only the handlers of posts. Returns whether that led to a transition.
static bool react_to_posts(brm_graph_turn *t)
{
    brm_handlers walk = brm_handlers_of(t->thread, t->state, t->graph);
    for (const brm_plan_node *handler;
         t->thread->offer_count > 0 && (handler = brm_next_handler(&walk)) != NULL;) {
        if (brm_is_listener(handler) && brm_handles_post(t->thread, walk.at)) {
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
    if (!brm_has_handler(t->thread, state, BRM_CLAUSE_HANDLE_UPDATE)) {
        return false;
    }
    if (state != t->graph && update(t, brm_node_of(t->thread, state)->parent)) {
        return true;
    }
    brm_handlers walk = brm_handlers_of(t->thread, state, state);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == BRM_CLAUSE_HANDLE_UPDATE) {
            brm_run_block(t->thread, walk.at);
            if (brm_take_transitions(t)) {
                return true;
            }
        }
    }
    return false;
}

static void begin_turn(brm_graph_turn *t, brm_thread *thread, brm_node state, brm_node run)
{
    t->thread = thread;
    t->graph = brm_node_of(thread, state)->graph;
    t->state = state;
    t->entered = BRM_NO_NODE;
    t->run = run;
    t->ending = BRM_READY;
    t->owes_posts = false;
    t->taken = 0;
    t->asked = 0;
    t->for_request = 0;
    t->outer = thread->graph_turn;
    thread->graph_turn = t;
}

// Whether the next step could have anything for the live states to do, timers aside.
static bool needs_another_look(const brm_graph_turn *t)
{
    brm_mail_phase mail = brm_mail_phase_of(t->thread);
    bool needs = t->thread->offer_count > 0 || mail == BRM_MAIL_ASKED || mail == BRM_MAIL_REFUSED;
    brm_handlers walk = brm_handlers_of(t->thread, t->state, t->graph);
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
    brm_thread *thread = t->thread;
    while (t->entered != BRM_NO_NODE && t->ending == BRM_READY) {
        if (brm_fire_earliest_timer(t, t->entered)) {
            brm_take_transitions(t);
        } else if (!t->owes_posts || !react_to_posts(t)) {
            break;
        }
    }
    thread->graph_turn = t->outer;
    if (t->ending != BRM_READY) {
        const brm_op *exits = thread->code->resumes[brm_at(t->graph)];
        return brm_unless_halted(thread, brm_before(t->graph),
                                 t->ending == BRM_SUCCESS ? exits->yes : exits->no);
    }
    if (t->entered == BRM_NO_NODE) {
        uint32_t strand = brm_node_of(thread, t->graph)->strand;
        brm_pc pc = t->run != BRM_NO_NODE ? brm_load_u32(thread->record, strand) : brm_at(t->state);
        return brm_unless_halted(thread, pc, unmoved);
    }
    uint16_t clean_bit = brm_node_of(thread, t->graph)->clean_bit;
    brm_clear_clean(thread, clean_bit);
    if (!needs_another_look(t)) {
        brm_mark_guard_clean(thread, clean_bit, thread->effects);
    }
    thread->effects++;
    brm_node run = brm_body_of(thread, t->state, BRM_CLAUSE_RUN);
    return brm_unless_halted(thread, brm_at(t->state),
                             run != BRM_NO_NODE ? thread->code->entries[run]
                                                : thread->code->resumes[brm_at(t->state)]);
}

const brm_op *brm_enter_graph(brm_thread *thread, const brm_op *op)
{
    brm_commit(thread);
    if (thread->is_halted) {
        return brm_abandon(thread, brm_before(op->node));
    }
    brm_graph_turn t;
    begin_turn(&t, thread, op->node, BRM_NO_NODE);
    brm_node innermost = brm_innermost_start(thread, op->node);
    brm_notify_pair(thread, BRM_NOTICE_TRANSITION, innermost, BRM_NO_NODE);
    brm_offer_posts_to_graph(thread, op->node, true);
    t.owes_posts = true;
    t.entered = op->node;
    brm_enter_state(&t, op->node);
    brm_enter_down_to(&t, innermost);
    brm_take_transitions(&t);
    return end_turn(&t, NULL);
}

const brm_op *brm_guard_state(brm_thread *thread, const brm_op *op)
{
    bool has_run = brm_load_u32(thread->record, op->strand) != brm_at(op->node);
    brm_graph_turn t;
    begin_turn(&t, thread, op->node,
               has_run ? brm_body_of(thread, op->node, BRM_CLAUSE_RUN) : BRM_NO_NODE);
    brm_offer_posts_to_graph(thread, t.graph, false);
    if (BRM_RARELY(thread->is_further_pass)) {
        t.owes_posts = react_to_posts(&t);
        return end_turn(&t, thread->levels[op->level].inner);
    }
    bool moved = false;
    bool has_timers = brm_has_handler(thread, op->node, BRM_CLAUSE_HANDLE_TIMER);
    while (has_timers && !moved && brm_fire_earliest_timer(&t, t.graph)) {
        moved = brm_take_transitions(&t);
    }
    if (brm_is_dirty(thread->record, op->clean_bit)) {
        uint32_t effects = thread->effects;
        if (has_timers && t.ending == BRM_READY) {
            brm_gate_timers(&t);
        }
        moved = moved || react(&t);
        if (!moved && !update(&t, t.state)) {
            brm_mark_guard_clean(thread, op->clean_bit, effects);
        }
    }
    t.owes_posts = moved;
    return end_turn(&t, thread->levels[op->level].inner);
}

const brm_op *brm_run_ended(brm_thread *thread, const brm_op *op)
{
    brm_clause_kind kind =
        op->status == BRM_SUCCESS ? BRM_CLAUSE_HANDLE_SUCCESS : BRM_CLAUSE_HANDLE_FAILURE;
    brm_graph_turn t;
    begin_turn(&t, thread, op->node, BRM_NO_NODE);
    thread->effects++;
    brm_handlers walk = brm_handlers_of(thread, t.state, t.graph);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == kind) {
            brm_fire_handler(&t, walk.at);
            if (brm_take_transitions(&t)) {
                break;
            }
        }
    }
    return end_turn(&t, thread->code->resumes[brm_at(op->node)]);
}
