// The composites that keep looking for a better child.
//
// The strand's pc stays in the incumbent until that is stopped, so it says which child that is.
// While rivals are tried before it, the node is the vm's `challenge`.
#include "emit/emit.h"

#include "tick/exits.h"
#include "tick/listeners.h"
#include "tick/notices.h"
#include "tick/ranks.h"
#include "tick/stop.h"

#define FEW_SCORES 16 // are searched at each pick. More are sorted once.

typedef struct choice {
    brm_node id;
    const brm_plan_node *node;
    brm_operand bit, effects; // as they were when the evaluation began
    bool can_be_clean;
    bool has_commit;
    brm_label inward, won, withdraws;
    brm_exit exit;
} choice;

static choice begin_choice(brm_emitter *e, brm_node id, brm_context *at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    choice c = {id,
                node,
                brm_number(node->clean_bit),
                brm_in_register(brm_take_registers(e, at, 1)),
                node->clean_bit != BRM_NEVER_CLEAN,
                (node->holds & BRM_HOLDS_COMMIT) != 0,
                brm_new_label(e),
                brm_new_label(e),
                .exit = brm_begin_exit(e, at)};
    if (c.exit.waits != 0) {
        at->withdraws = c.withdraws = brm_new_label(e);
    }
    return c;
}

// A `commit` may have held this step's evaluation off.
static void jump_if_commit_has_ended(brm_emitter *e, const choice *c, brm_label target)
{
    if (c->has_commit) {
        JUMP_IF(e, target, HAS_BITS, BRM_IN_HEADER(flags), brm_number(BRM_AGENT_RETHINK));
    }
}

void brm_emit_is_due(brm_emitter *e, brm_node id, brm_label target, bool jumps_if)
{
    brm_time period = brm_node_at(e, id)->clause->period;
    brm_label end = brm_new_label(e);
    brm_label due = jumps_if ? target : end;
    brm_label early = jumps_if ? end : target;
    if (period == 0) {
        brm_goto(e, due);
    } else {
        JUMP_IF(e, due, ON_BEAT, .period = period);
        if (brm_has_listeners(e->plan, id)) {
            brm_node outer = e->as.node;
            e->as.node = id;
            brm_goto_if_equal(e, early, BRM_THREAD_FIELD(offer_count), 0);
            JUMP_IF(e, due, HELPER_AGREES, .test = brm_holds_on);
            e->as.node = outer;
        }
        brm_goto(e, early);
    }
    brm_here(e, end);
}

// Whether the incumbent is one of the children from `first` to `last`.
static brm_instruction is_incumbent(const brm_emitter *e, brm_node first, brm_node last)
{
    return (brm_instruction){.code = BRM_VM_RESTS_WITHIN,
                             brm_strand(e),
                             brm_number(brm_at(first)),
                             brm_number(brm_at(brm_node_at(e, last)->end) - brm_at(first))};
}

static void jump_if_incumbent(brm_emitter *e, brm_node child, brm_label target)
{
    brm_add_instruction(&e->as, is_incumbent(e, child, child), target, true);
}

static void emit_note_effects(brm_emitter *e, const choice *c, uint32_t fewer)
{
    if (c->can_be_clean) {
        EMIT(e, NOTE_EFFECTS, c->effects, brm_number(fewer));
    }
}

static void emit_challenge(brm_emitter *e, const choice *c)
{
    if (e->is_watched) {
        EMIT(e, HELPER, brm_strand(e), .helper = brm_tell_evaluation);
    }
    emit_note_effects(e, c, 0);
    EMIT(e, CHALLENGE, brm_in_record(c->node->state),
         brm_number(c->node->state_end - c->node->state), brm_strand(e));
}

// It may have come to its result without a rival ever running, and so not yet stopped the
// incumbent.
static void emit_end(brm_emitter *e, const choice *c, brm_status result, brm_context at)
{
    brm_label next = result == BRM_SUCCESS ? at.yes : at.no;
    JUMP_UNLESS(e, next, IS_CHALLENGED, brm_number(c->id));
    if (c->exit.waits != 0) {
        brm_label at_once = brm_new_label(e);
        brm_label restored = brm_new_label(e);
        JUMP_UNLESS(e, at_once, HELPER_AGREES, .test = brm_must_withdraw);
        JUMP_IF(e, restored, END_CHALLENGE, .helper = brm_restore_branch);
        brm_here(e, restored);
        EMIT(e, SET_WORD, brm_in_record(c->node->exit), brm_number(result));
        EMIT(e, COUNT_EFFECT);
        brm_goto(e, c->exit.goes_on);
        brm_here(e, at_once);
    }
    EMIT_TO(e, e->preempt, CALL);
    brm_emit_halt_check(e, brm_before(c->id), at);
    brm_goto(e, next);
}

// What a node does about a slow exit beneath it. `afresh` is where it begins to choose.
static void emit_withdrawal(brm_emitter *e, const choice *c, brm_label afresh, brm_context at)
{
    if (c->exit.waits == 0) {
        return;
    }
    brm_here(e, c->withdraws);
    if (at.withdraws != 0) {
        JUMP_UNLESS(e, at.withdraws, IS_CHALLENGED, brm_number(c->id));
    }
    EMIT(e, HELPER, .helper = brm_withdraw);
    EMIT(e, SET_WORD, brm_in_record(c->node->exit), brm_number(BRM_RUNNING));
    brm_emit_exit_end(e, c->exit, BRM_STOP_PREEMPTED, afresh, at);
}

// The incumbent has failed, or it has and the evaluation that followed has come to it. `child` is
// the one after it or else itself, and `turns` has the label of that one's turn.
static void emit_pass_over(brm_emitter *e, const choice *c, uint32_t ordinal, brm_label turns,
                           brm_label enters)
{
    emit_note_effects(e, c, 1); // it is a rival from now on, and has not been tried as one
    if (ordinal > 1) {
        jump_if_commit_has_ended(e, c, turns);
    }
    if (c->node->clause->period > 0 && ordinal > 1) {
        brm_emit_is_due(e, c->id, turns, false);
    }
    brm_goto(e, enters);
}

// Each child's turn begins by asking whether it or the one before is the incumbent, which is rare.
static void emit_meeting(brm_emitter *e, const choice *c, uint32_t ordinal, bool may_be_clean,
                         brm_label turns, brm_label enters, brm_context at)
{
    if (ordinal < c->node->child_count) {
        brm_node child = c->node->children[ordinal];
        brm_label unchallenged = brm_new_label(e);
        JUMP_UNLESS(e, unchallenged, END_CHALLENGE, .helper = brm_restore_branch);
        if (may_be_clean) {
            EMIT(e, MARK_CLEAN, c->bit, c->effects, brm_number(c->id));
        }
        brm_emit_inward(e, child, brm_node_at(e, child)->end, at);
        brm_here(e, unchallenged);
        if (c->node->clause->period > 0 || c->has_commit) {
            brm_label failed = brm_new_label(e);
            brm_add_instruction(&e->as, is_incumbent(e, child, child), failed, false);
            brm_emit_leave(e, c->id);
            brm_goto(e, turns + ordinal + 1);
            brm_here(e, failed);
        }
    }
    emit_pass_over(e, c, ordinal, turns, enters);
}

void brm_emit_priority(brm_emitter *e, brm_node id, brm_context at)
{
    brm_context inner = brm_guarded(e, at);
    choice c = begin_choice(e, id, &inner);
    const brm_plan_node *node = c.node;
    bool is_swapped = node->kind == BRM_CLAUSE_REACTIVE_SEQUENCE;
    brm_label turns = brm_new_labels(&e->as, node->child_count + 1);
    brm_label meetings = brm_new_labels(&e->as, node->child_count + 1);
    brm_label entries = brm_new_labels(&e->as, node->child_count + 1);
    brm_label first = brm_new_label(e);
    brm_label afresh = brm_new_label(e);
    brm_here(e, afresh);
    emit_note_effects(e, &c, 0);
    brm_goto(e, turns);

    brm_here(e, first);
    brm_emit_inward(e, id + 1, brm_node_at(e, id + 1)->end, at);
    brm_here(e, c.inward);
    brm_emit_inward(e, brm_node_at(e, id + 1)->end, node->end, at);
    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    brm_emit_exit_guard(e, c.exit, at);
    jump_if_incumbent(e, id + 1, first); // it has no rivals
    if (c.can_be_clean) {
        JUMP_IF(e, c.inward, IS_CLEAN, c.bit);
    }
    brm_emit_is_due(e, id, c.inward, false);
    brm_emit_is_held_off(e, c.inward);
    emit_challenge(e, &c);

    // Once a child is sure to have had an effect, no later one can be clean.
    uint32_t clean_end = c.can_be_clean ? node->child_count + 1 : 0;
    brm_context sure = inner;
    brm_context unsure = inner;
    brm_add_beat_wake(e, &sure, BRM_NEVER_CLEAN, node->clause->period);
    brm_add_beat_wake(e, &unsure, node->clean_bit, node->clause->period);
    for (uint32_t i = 0; i <= node->child_count; i++) {
        brm_node child = node->children[i < node->child_count ? i : i - 1];
        brm_here(e, turns + i);
        if (i == clean_end && i > 0) {
            EMIT(e, MARK_DIRTY, c.bit);
        }
        if (i > 0) {
            brm_add_instruction(&e->as, is_incumbent(e, node->children[i - 1], child), meetings + i,
                                true);
        }
        brm_here(e, entries + i);
        if (i == node->child_count) {
            break;
        }
        if (i > 0 && i < clean_end) {
            EMIT(e, MARK_CLEAN, c.bit, c.effects, brm_number(id));
        }
        brm_context own = i == 0 ? inner : i < clean_end ? unsure : sure;
        brm_label shuts = brm_new_label(e);
        own.may_challenge |= i + 1 < node->child_count;
        own.may_overlap |= node->clause->overlaps && i + 1 < node->child_count;
        own.may_keep_open |= node->clause->keeps_open && i + 1 < node->child_count;
        brm_emit_node(e, child,
                      is_swapped ? brm_leading(own, turns + i + 1, shuts)
                                 : brm_leading(own, c.won, turns + i + 1));
        if (is_swapped) {
            brm_here(e, shuts);
            brm_emit_forget(e, brm_node_at(e, child)->end, node->end);
            brm_goto(e, c.won);
        }
        clean_end = i < clean_end && brm_entry_has_effect(e->plan, child) ? i + 1 : clean_end;
    }
    brm_goto(e, is_swapped ? at.yes : at.no);

    for (uint32_t i = 1; i <= node->child_count; i++) {
        brm_here(e, meetings + i);
        emit_meeting(e, &c, i, i < clean_end, turns, entries + i, at);
    }
    brm_here(e, c.won);
    emit_end(e, &c, is_swapped ? BRM_FAILURE : BRM_SUCCESS, at);
    emit_withdrawal(e, &c, afresh, at);
}

void brm_emit_score(brm_emitter *e, brm_node child, uint32_t reg)
{
    brm_node outer = e->as.node;
    e->as.node = child;
    if (brm_node_at(e, child)->kind == BRM_CLAUSE_BEST) {
        brm_emit_best_score(e, reg);
    } else {
        brm_emit_copy(e, brm_in_register(reg),
                      brm_emit_observed(e, brm_node_at(e, child)->value, reg), BRM_FLOAT);
    }
    e->as.node = outer;
}

typedef struct utility {
    choice c;
    uint32_t scores;       // the first register
    brm_operand favoured;  // in a tie
    brm_operand is_ranked; // in this pass; only a utility that can skip an evaluation looks
    brm_operand ranks;
    bool can_skip;
    brm_label ranked, next;
} utility;

// A score may use the registers after its own, so what must last lies before them all.
static void emit_scores(brm_emitter *e, const utility *u, brm_label favours, brm_label returns)
{
    for (uint32_t i = 0; i < u->c.node->child_count; i++) {
        brm_emit_score(e, u->c.node->children[i], u->scores + i);
        jump_if_incumbent(e, u->c.node->children[i], favours + i);
        brm_here(e, returns + i);
    }
}

static void emit_favours(brm_emitter *e, const utility *u, brm_label favours, brm_label returns,
                         brm_context at)
{
    const brm_expr *margin = u->c.node->margin;
    brm_label routine = brm_new_label(e);
    brm_operand added = {0};
    bool is_routine = margin != NULL && margin->kind != BRM_TERM_CONSTANT;
    if (margin != NULL) {
        brm_here(e, routine);
        added = brm_emit_operand(e, margin, at.registers);
        EMIT(e, RETURN);
    }
    for (uint32_t i = 0; i < u->c.node->child_count; i++) {
        brm_operand score = brm_in_register(u->scores + i);
        brm_here(e, favours + i);
        EMIT(e, SET_WORD, u->favoured, brm_number(i));
        if (brm_node_at(e, u->c.node->children[i])->kind == BRM_CLAUSE_BEST) {
            brm_goto_if_equal(e, returns + i, score, BRM_TRIED);
        }
        if (is_routine) {
            EMIT_TO(e, routine, CALL);
        }
        if (margin != NULL) {
            EMIT(e, ADD_FLOATS, score, score, added);
        }
        brm_goto(e, returns + i);
    }
}

static void emit_least(brm_emitter *e, const utility *u)
{
    const brm_plan_node *node = u->c.node;
    if (node->least != NULL) {
        brm_operand least = brm_emit_operand(e, node->least, u->scores + node->child_count);
        EMIT(e, HELPER, brm_in_register(u->scores), least, .helper = brm_rule_out);
    }
}

// The incumbent has failed in a pass that made no evaluation.
static void emit_late_ranking(brm_emitter *e, const utility *u, brm_label between_beats)
{
    const brm_plan_node *node = u->c.node;
    brm_label done = brm_new_label(e);
    brm_emit_is_due(e, u->c.id, between_beats, false);
    if (u->c.can_be_clean) {
        EMIT(e, HELPER, brm_in_register(u->scores), u->ranks, .helper = brm_recall_order);
    }
    brm_goto(e, done);
    brm_here(e, between_beats);
    for (uint32_t i = 0; (node->clause->period > 0 || u->c.has_commit) && i < node->child_count;
         i++) {
        brm_label left_out = brm_new_label(e);
        EMIT(e, SET_WORD, brm_in_register(u->scores + i), brm_number(BRM_TRIED));
        jump_if_incumbent(e, node->children[i], left_out);
        brm_emit_score(e, node->children[i], u->scores + i);
        brm_here(e, left_out);
    }
    emit_least(e, u);
    brm_here(e, done);
    EMIT(e, SET_WORD, u->favoured, brm_number(0));
    brm_emit_leave(e, u->c.id);
    brm_goto(e, u->ranked);
}

// A child has failed.
static void emit_failure(brm_emitter *e, const utility *u)
{
    brm_label unranked = brm_new_label(e);
    brm_label between_beats = brm_new_label(e);
    if (!u->can_skip) {
        brm_goto(e, u->next);
        return;
    }
    brm_emit_is_beneath(e, u->next, false);
    if (u->c.has_commit) {
        JUMP_IF(e, u->next, IS_CHALLENGED, brm_number(u->c.id));
    }
    jump_if_commit_has_ended(e, &u->c, between_beats);
    JUMP_IF(e, unranked, IS_TRUE, BRM_THREAD_FIELD(vm.skipped_guards));
    if (u->c.has_commit) { // a later child's failure must not pass for the incumbent's
        JUMP_UNLESS(e, unranked, IS_TRUE, u->is_ranked);
        brm_emit_leave(e, u->c.id);
        brm_goto(e, u->next);
    } else {
        JUMP_IF(e, u->next, IS_TRUE, u->is_ranked);
    }
    brm_here(e, unranked);
    emit_late_ranking(e, u, between_beats);
}

static void emit_reached(brm_emitter *e, const utility *u)
{
    brm_label dirty = brm_new_label(e);
    JUMP_UNLESS(e, dirty, END_CHALLENGE, .helper = brm_restore_branch);
    if (u->c.can_be_clean) {
        EMIT(e, MARK_CLEAN, u->c.bit, u->c.effects, brm_number(u->c.id));
        JUMP_UNLESS(e, dirty, IS_CLEAN, u->c.bit);
        EMIT(e, HELPER, brm_in_register(u->scores), u->ranks, .helper = brm_keep_order);
    }
    brm_here(e, dirty);
}

void brm_emit_utility(brm_emitter *e, brm_node id, brm_context at)
{
    brm_context inner = brm_guarded(e, at);
    utility u = {begin_choice(e, id, &inner), .ranked = brm_new_label(e), .next = brm_new_label(e)};
    const brm_plan_node *node = u.c.node;
    uint32_t count = node->child_count;
    u.is_ranked = brm_in_register(brm_take_registers(e, &inner, 1));
    u.favoured = brm_in_register(brm_take_registers(e, &inner, 1));
    u.scores = brm_take_registers(e, &inner, count);
    u.ranks = brm_number(brm_take_ranks(e, &inner, count + 1));
    u.can_skip = u.c.can_be_clean || node->clause->period > 0 || u.c.has_commit;
    brm_label favours = brm_new_labels(&e->as, count);
    brm_label returns = brm_new_labels(&e->as, count);
    brm_label turns = brm_new_labels(&e->as, count);
    brm_label scores = brm_new_label(e);
    brm_label skips = brm_new_label(e);
    brm_label failed = brm_new_label(e);
    brm_label afresh = brm_new_label(e);
    brm_label exhausted = brm_new_label(e);
    brm_add_beat_wake(e, &inner, node->clean_bit, node->clause->period);
    brm_here(e, afresh);
    EMIT(e, SET_WORD, u.favoured, brm_number(0));
    brm_goto(e, scores);

    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    brm_emit_exit_guard(e, u.c.exit, at);
    if (u.c.can_be_clean && !e->is_watched) { // an observer is told the scores
        JUMP_IF(e, skips, IS_CLEAN, u.c.bit);
    }
    brm_emit_is_due(e, id, skips, false);
    brm_emit_is_held_off(e, skips);
    emit_challenge(e, &u.c);
    brm_here(e, scores);
    emit_scores(e, &u, favours, returns);
    emit_least(e, &u);
    brm_here(e, u.ranked);
    if (u.can_skip) {
        EMIT(e, SET_BYTE, u.is_ranked, brm_number(true));
    }
    if (count > FEW_SCORES) {
        EMIT(e, HELPER, brm_in_register(u.scores), u.ranks, .helper = brm_sort_scores);
    }
    brm_here(e, u.next);
    if (u.c.can_be_clean) {
        EMIT(e, MARK_DIRTY, u.c.bit);
    }
    if (count > FEW_SCORES) {
        JUMP_UNLESS(e, exhausted, HELPER_AGREES, brm_in_register(u.scores), u.ranks,
                    .test = brm_picks_sorted);
    } else {
        JUMP_UNLESS(e, exhausted, PICK, brm_in_register(u.scores), brm_number(count));
    }
    brm_emit_switch(e, turns, count);
    emit_favours(e, &u, favours, returns, inner);

    brm_here(e, skips);
    EMIT(e, SET_BYTE, u.is_ranked, brm_number(false));
    brm_emit_inward(e, id + 1, node->end, at);
    brm_here(e, failed);
    emit_failure(e, &u);

    inner.may_challenge = true;
    for (uint32_t i = 0; i < count; i++) {
        brm_node child = node->children[i];
        brm_here(e, turns + i);
        brm_add_instruction(&e->as, is_incumbent(e, child, child),
                            brm_label_of(e, child, BRM_ENTRY), false);
        emit_reached(e, &u);
        brm_emit_inward(e, child, brm_node_at(e, child)->end, at);
        brm_emit_node(e, child, brm_leading(inner, u.c.won, failed));
    }
    brm_here(e, u.c.won);
    emit_end(e, &u.c, BRM_SUCCESS, at);
    brm_here(e, exhausted);
    emit_end(e, &u.c, BRM_FAILURE, at);
    emit_withdrawal(e, &u.c, afresh, at);
}
