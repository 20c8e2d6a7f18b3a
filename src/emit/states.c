// A graph's states: the turn that it takes on each visit, and its transitions.
#include "emit/graph.h"

#include "tick/graph.h"
#include "tick/notices.h"
#include "tick/request.h"
#include "tick/stop.h"

// A state, with what it has from those around it.
typedef struct state {
    brm_node id;
    const brm_plan_node *node;
    brm_context at;
    brm_handlers handlers;
    brm_label path; // a routine that enters it, and those above it that are not live
} state;

static bool has_mailbox(const brm_emitter *e)
{
    return e->plan->layout->mailbox != 0;
}

static void emit_tags(brm_emitter *e, int32_t change, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_place *tag = &node->args[i].place;
        brm_context spare = at;
        brm_operand count = brm_in_register(brm_take_registers(e, &spare, 1));
        EMIT(e, ADD_INTS, count, brm_in_record(tag->offset), brm_constant(&e->as, brm_int(change)));
        EMIT(e, WRITE, brm_in_record(tag->offset), count, brm_number(BRM_INT),
             .wake_bit = tag->bit);
    }
}

static bool has_exit_block(const brm_emitter *e, const brm_plan_node *node)
{
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (brm_node_at(e, node->children[i])->kind == BRM_CLAUSE_HANDLE_EXIT) {
            return true;
        }
    }
    return false;
}

bool brm_has_exit_work(const brm_emitter *e, brm_node id)
{
    const brm_plan_node *node = brm_node_at(e, id);
    return has_mailbox(e) || node->arg_count > 0 || has_exit_block(e, node);
}

void brm_emit_state_exit(brm_emitter *e, brm_context at)
{
    brm_node id = e->as.node;
    if (has_exit_block(e, brm_node_at(e, id))) {
        brm_label discarded = brm_new_label(e);
        JUMP_IF(e, discarded, IS_TRUE, BRM_THREAD_FIELD(vm.call.is_discarded));
        brm_emit_blocks(e, BRM_CLAUSE_HANDLE_EXIT, at);
        brm_here(e, discarded);
    }
    emit_tags(e, -1, at);
    if (has_mailbox(e)) {
        EMIT(e, HELPER, brm_number(false), brm_number(id), brm_number(id + 1),
             .helper = brm_finish_request);
    }
}

static void emit_state_entry(brm_emitter *e, const brm_graph *graph, const state *s)
{
    EMIT(e, SET_WORD, BRM_TURN(pc), brm_number(brm_at(s->id)));
    if (graph->has_cues || graph->has_pauses) {
        brm_label inner = brm_new_label(e);
        JUMP_IF(e, inner, WITHIN, BRM_TURN(entered), brm_number(0), brm_number(s->node->depth));
        EMIT(e, SET_WORD, BRM_TURN(entered), brm_number(s->node->depth));
        brm_here(e, inner);
    }
    if (e->is_watched && s->id != graph->id) {
        EMIT(e, HELPER, brm_number(BRM_NOTICE_ENTER), .helper = brm_tell_plainly);
    }
    emit_tags(e, 1, graph->blocks);
    if (s->id != graph->id) {
        brm_emit_locals(e, graph->blocks);
    }
    brm_emit_blocks(e, BRM_CLAUSE_HANDLE_ENTER, graph->blocks);
    brm_emit_timer_starts(e, graph);
}

static void emit_transition_notice(brm_emitter *e, bool is_from_state)
{
    brm_node id = e->as.node;
    for (brm_node first;
         e->is_watched && (first = brm_body_of(e, e->as.node, BRM_CLAUSE_STATE)) != BRM_NO_NODE;) {
        e->as.node = first;
    }
    if (e->is_watched) {
        EMIT(e, HELPER, brm_number(is_from_state), .helper = brm_tell_transition);
    }
    e->as.node = id;
}

static void emit_path_from_above(brm_emitter *e, const state *outer)
{
    if (outer->path != 0) {
        brm_label live = brm_new_label(e);
        JUMP_IF(e, live, WITHIN, BRM_TURN(pc), brm_number(brm_at(outer->id)),
                brm_number(brm_at(outer->node->end) - brm_at(outer->id)));
        EMIT_TO(e, outer->path, CALL);
        brm_here(e, live);
    }
}

static void emit_posts(brm_emitter *e, const brm_graph *graph, const state *s)
{
    if (graph->has_post_handlers && s->handlers.reactions != 0) {
        brm_label none = brm_new_label(e);
        brm_goto_if_equal(e, none, BRM_THREAD_FIELD(offer_count), 0);
        EMIT(e, SET_BYTE, BRM_TURN(is_for_posts), brm_number(true));
        EMIT_TO(e, s->handlers.reactions, CALL);
        brm_here(e, none);
    }
}

static bool keeps_posts(const brm_layout *layout)
{
    for (uint32_t i = 0; i < layout->event_count; i++) {
        if (layout->events[i].symbol->keep > 0) {
            return true;
        }
    }
    return false;
}

// A transition has ended in the state. Its cues come, then any posts that are owed, then its tree.
static void emit_arrival(brm_emitter *e, const brm_graph *graph, const state *s)
{
    brm_operand bit = brm_clean_bit(e, graph->id);
    brm_label marked = brm_new_label(e);
    if (graph->has_gotos) {
        brm_emit_next_transition(e, graph);
    }
    if (graph->has_pauses) {
        brm_label paused = brm_new_label(e);
        JUMP_UNLESS(e, paused, IS_TRUE, BRM_TURN(owes_pauses));
        EMIT(e, SET_BYTE, BRM_TURN(owes_pauses), brm_number(false));
        JUMP_IF(e, paused, IS_CLEAN, bit);
        brm_call_if_any(e, s->handlers.pauses);
        brm_here(e, paused);
    }
    brm_call_if_any(e, s->handlers.cues);
    emit_posts(e, graph, s);
    if (s->handlers.needs_each_step || graph->has_lasting_mail) {
        EMIT(e, MARK_DIRTY, bit);
    }
    if (!s->handlers.needs_each_step) {
        if (graph->has_lasting_mail) {
            JUMP_IF(e, marked, HELPER_AGREES, .test = brm_has_mail);
        }
        EMIT(e, MARK_CLEAN, bit, BRM_THREAD_FIELD(vm.effects), brm_number(graph->id));
    }
    brm_here(e, marked);
    EMIT(e, COUNT_EFFECT);
    brm_emit_halt_check(e, brm_at(s->id), s->at);
}

// Its tree, if it has one, and its place.
static void emit_body(brm_emitter *e, const state *s, brm_node run)
{
    if (run != BRM_NO_NODE) {
        brm_context inner = brm_leading(s->at, brm_new_label(e), brm_new_label(e));
        brm_label left = brm_new_label(e);
        brm_emit_is_beneath(e, left, false);
        brm_emit_leave(e, run);
        brm_here(e, left);
        brm_emit_node(e, run, inner);
        for (uint32_t succeeded = 0; succeeded <= 1; succeeded++) {
            brm_here(e, succeeded ? inner.yes : inner.no);
            EMIT(e, COUNT_EFFECT);
            if (s->handlers.endings[succeeded] != 0) {
                EMIT(e, HELPER, brm_constant(&e->as, brm_int((int32_t)brm_at(s->id))),
                     brm_number(BRM_NO_POSTS_OWED), .helper = brm_begin_turn);
                EMIT_TO(e, s->handlers.endings[succeeded], CALL);
            }
            brm_emit_halt_check(e, brm_at(s->id), s->at);
            brm_goto(e, brm_label_of(e, s->id, BRM_PLACE));
        }
    }
    brm_begin_place(e, s->at);
    brm_emit_rest(e, brm_at(s->id), s->at);
}

// Where the agent has a body, it has the last word: its graph is under the second root and a call.
static bool may_refuse(const brm_emitter *e, const brm_graph *graph)
{
    const brm_plan_node *top = brm_node_at(e, 0);
    return top->kind != BRM_CLAUSE_PAIR || graph->id == top->children[1] + 2;
}

static void emit_reactions(brm_emitter *e, const brm_graph *graph, const state *s)
{
    brm_call_if_any(e, s->handlers.pauses);
    if (has_mailbox(e)) {
        EMIT(e, HELPER, .helper = brm_offer_request);
    }
    brm_call_if_any(e, s->handlers.reactions);
    if (has_mailbox(e) && may_refuse(e, graph)) {
        EMIT(e, HELPER, .helper = brm_refuse_request);
    }
    if (s->handlers.updates != 0 && graph->has_post_handlers) {
        brm_label none = brm_new_label(e);
        brm_goto_if_equal(e, none, BRM_THREAD_FIELD(offer_count), 0);
        EMIT(e, HELPER, brm_strand(e), brm_number(BRM_NO_POSTS_OWED), .helper = brm_begin_turn);
        brm_here(e, none);
    }
    brm_call_if_any(e, s->handlers.updates);
}

// A later visit, while the state is the innermost.
static void emit_turn(brm_emitter *e, const brm_graph *graph, const state *s, brm_node run)
{
    brm_operand bit = brm_clean_bit(e, graph->id);
    brm_label further = brm_new_label(e);
    brm_label unmoved = brm_new_label(e);
    brm_emit_pass_through(e, unmoved, s->at);
    EMIT(e, HELPER, brm_strand(e), brm_number(BRM_GRAPH_RESUMED), .helper = brm_begin_turn);
    if (brm_has_listeners(e->plan, graph->id)) {
        JUMP_IF(e, further, IS_TRUE, BRM_THREAD_FIELD(is_further_pass));
    }
    bool owes_pauses = s->handlers.timers != 0 && graph->has_pauses;
    if (owes_pauses) {
        EMIT(e, SET_BYTE, BRM_TURN(owes_pauses), brm_number(true));
    }
    brm_call_if_any(e, s->handlers.timers);
    if (owes_pauses) {
        EMIT(e, SET_BYTE, BRM_TURN(owes_pauses), brm_number(false));
    }
    JUMP_IF(e, unmoved, IS_CLEAN, bit);
    EMIT(e, NOTE_EFFECTS, graph->effects);
    emit_reactions(e, graph, s);
    EMIT(e, MARK_CLEAN, bit, graph->effects, brm_number(graph->id));
    brm_here(e, unmoved);
    brm_emit_halt_check(e, brm_at(s->id) | BRM_IN_PLACE, s->at);
    if (run != BRM_NO_NODE) {
        brm_emit_inward(e, run, brm_node_at(e, run)->end, s->at);
    } else {
        brm_goto(e, brm_label_of(e, s->id, BRM_PLACE));
    }
    brm_here(e, further);
    emit_posts(e, graph, s);
    brm_goto(e, unmoved);
}

static state begin_state(brm_emitter *e, const brm_graph *graph, brm_node id, const state *outer)
{
    state s = {.id = id, brm_node_at(e, id), outer->at};
    e->as.node = id;
    s.at.outermost = graph->outermost;
    s.at = brm_guarded(e, s.at);
    for (uint32_t i = 0; i < s.node->child_count; i++) {
        const brm_plan_node *child = brm_node_at(e, s.node->children[i]);
        if (child->kind == BRM_CLAUSE_HANDLE_TIMER) {
            brm_add_timer_wake(e, &s.at, child->state);
        }
    }
    s.handlers = brm_emit_handlers(e, graph, outer->handlers);
    return s;
}

static void emit_state(brm_emitter *e, const brm_graph *graph, brm_node id, const state *outer);

static void emit_nested(brm_emitter *e, const brm_graph *graph, const state *s)
{
    for (uint32_t i = 0; i < s->node->child_count; i++) {
        if (brm_node_at(e, s->node->children[i])->kind == BRM_CLAUSE_STATE) {
            emit_state(e, graph, s->node->children[i], s);
        }
    }
    e->as.node = s->id;
}

static void emit_state(brm_emitter *e, const brm_graph *graph, brm_node id, const state *outer)
{
    state s = begin_state(e, graph, id, outer);
    brm_node first = brm_body_of(e, id, BRM_CLAUSE_STATE);
    brm_node run = brm_body_of(e, id, BRM_CLAUSE_RUN);
    brm_here(e, graph->targets + s.node->clause->state);
    emit_transition_notice(e, true);
    brm_emit_stop(e, BRM_TURN(pc), outer->id, BRM_STOP_TRANSITION, id);
    if (has_mailbox(e)) {
        EMIT(e, HELPER, .helper = brm_play_request);
    }
    emit_path_from_above(e, outer);
    brm_here(e, brm_label_of(e, id, BRM_ENTRY));
    if (first == BRM_NO_NODE) {
        emit_state_entry(e, graph, &s);
        emit_arrival(e, graph, &s);
    } else {
        brm_label enters = brm_new_label(e);
        EMIT_TO(e, enters, CALL);
        brm_goto(e, brm_label_of(e, first, BRM_ENTRY));
        s.path = brm_new_label(e);
        brm_here(e, s.path);
        emit_path_from_above(e, outer);
        brm_here(e, enters);
        emit_state_entry(e, graph, &s);
        EMIT(e, RETURN);
    }
    emit_body(e, &s, run);
    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    emit_turn(e, graph, &s, run);
    emit_nested(e, graph, &s);
}

static void emit_endings(brm_emitter *e, const brm_graph *graph, brm_context at)
{
    uint32_t state_count = brm_node_at(e, graph->id)->clause->state_count;
    for (uint32_t fails = 0; fails <= 1; fails++) {
        brm_here(e, graph->targets + state_count + fails);
        brm_emit_stop(e, BRM_TURN(pc), graph->id, BRM_STOP_TRANSITION, graph->id);
        EMIT(e, HELPER, brm_number(!fails), .helper = brm_end_with_graph);
        EMIT_TO(e, brm_label_of(e, graph->id, BRM_LEAVE), CALL);
        brm_emit_halt_check(e, brm_before(graph->id), at);
        brm_goto(e, fails ? at.no : at.yes);
    }
}

void brm_emit_graph(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_label enters = brm_new_label(e);
    brm_label own_turn = brm_new_label(e);
    state outside = {.at = at};
    brm_graph graph = {.id = id,
                       {.is_in_block = true, .registers = at.registers, .ranks = at.ranks}};
    graph.effects = brm_in_register(brm_take_registers(e, &graph.blocks, 1));
    graph.outermost = at.outermost;
    graph.targets = brm_new_labels(&e->as, (size_t)node->clause->state_count + 2);
    graph.moves = brm_new_label(e);
    graph.has_lasting_mail = has_mailbox(e) || keeps_posts(e->plan->layout);
    outside.at.may_challenge = false;
    brm_goto(e, enters);

    brm_begin_handlers(e, &graph);
    brm_add_beat_wake(e, &outside.at, node->clean_bit, 0);
    state whole = begin_state(e, &graph, id, &outside);
    brm_here(e, graph.moves);
    brm_emit_switch(e, graph.targets, node->clause->state_count + 2);
    emit_endings(e, &graph, at);

    brm_here(e, enters);
    brm_emit_preemption(e, brm_before(id), at);
    brm_emit_halt_check(e, brm_before(id), at);
    EMIT(e, HELPER, brm_constant(&e->as, brm_int((int32_t)brm_at(id))),
         brm_number(BRM_GRAPH_ENTERED), .helper = brm_begin_turn);
    emit_transition_notice(e, false);
    emit_state_entry(e, &graph, &whole);
    brm_goto(e, brm_label_of(e, brm_body_of(e, id, BRM_CLAUSE_STATE), BRM_ENTRY));
    emit_nested(e, &graph, &whole);

    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    brm_emit_state_search(e, own_turn);
    brm_here(e, own_turn);
    emit_turn(e, &graph, &whole, BRM_NO_NODE);
    emit_body(e, &whole, BRM_NO_NODE);
}
