// The nodes that go through a list.
#include "tick/items.h"
#include "emit/emit.h"

void brm_emit_for_each(brm_emitter *e, brm_node id, brm_context at)
{
    brm_label next = brm_new_label(e);
    brm_label succeeded = at.is_in_block ? next : brm_new_label(e);
    brm_here(e, next);
    JUMP_UNLESS(e, at.yes, HELPER_AGREES, .test = brm_takes_next_item);
    brm_emit_node(e, id + 1, brm_leading(at, succeeded, at.no));
    if (!at.is_in_block) {
        brm_here(e, succeeded);
        brm_emit_leave_if_beneath(e, next);
        brm_goto(e, next);
    }
}

// Evaluates the `best`. Returns the register of its item, and keeps those of the scores.
static brm_operand emit_scoring(brm_emitter *e, bool is_entered, brm_context *at)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    const brm_aggregate *type = node->second->aggregate;
    uint32_t list = brm_offset_in_scoring(type);
    brm_operand items = brm_emit_operand(e, node->second, at->registers);
    uint32_t least = brm_take_registers(
        e, at, 2 + (list + type->size + BRM_REGISTER_ROOM - 1) / BRM_REGISTER_ROOM);
    brm_operand item = brm_in_register(*node->item_register = least + 1);
    brm_operand form = brm_number(brm_size_of(type->fields) * 16 + type->fields->type);
    brm_label judge = brm_new_label(e);
    brm_label next = brm_new_label(e);
    brm_label end = brm_new_label(e);
    EMIT(e, HELPER, item, items, .helper = brm_begin_scoring);
    brm_cursor before = brm_leave_gap(&e->as);
    brm_here(e, next);
    JUMP_UNLESS(e, end, NEXT_ITEM, item, form);

    brm_here(e, judge);
    e->is_quiet = true;
    if (node->third != NULL) {
        brm_emit_test(e, node->third, at->registers, next, false);
    }
    brm_operand score = brm_emit_operand(e, node->value, at->registers);
    e->is_quiet = false;
    JUMP_IF(e, judge, SCORE_ITEM, item, form, score);
    brm_hoist_query(&e->as, before);
    brm_here(e, end);
    if (node->least != NULL) {
        brm_emit_copy(e, brm_in_register(least), brm_emit_operand(e, node->least, at->registers),
                      BRM_FLOAT);
    }
    if (e->is_watched) {
        EMIT(e, HELPER, item, brm_number(is_entered), .helper = brm_tell_candidates);
    }
    return item;
}

void brm_emit_best_score(brm_emitter *e, uint32_t reg)
{
    brm_operand item = emit_scoring(e, false, &(brm_context){.registers = reg + 1});
    EMIT(e, HELPER, item, brm_in_register(reg), .helper = brm_score_best);
}

typedef struct best {
    const brm_plan_node *node;
    brm_operand item, effects; // as they were when the evaluation began
    bool can_be_clean;
    brm_label evaluates, picks, inward;
    brm_exit exit;
} best;

// After an evaluation: goes on once no child is running.
static void emit_second_look(brm_emitter *e, const best *b, brm_context inner, brm_context at)
{
    brm_node id = e->as.node;
    brm_label switches = brm_new_label(e);
    brm_emit_is_beneath(e, b->picks, false);
    brm_operand margin = b->node->margin != NULL
                             ? brm_emit_operand(e, b->node->margin, inner.registers)
                             : brm_constant(&e->as, brm_float(0));
    JUMP_UNLESS(e, switches, HELPER_AGREES, b->item, margin, .test = brm_keeps_candidate);
    if (b->can_be_clean) {
        EMIT(e, MARK_CLEAN, brm_clean_bit(e, id), b->effects, brm_number(id));
    }
    brm_here(e, b->inward);
    brm_emit_inward(e, id + 1, b->node->end, at);

    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    brm_emit_exit_guard(e, b->exit, at);
    if (b->can_be_clean && !e->is_watched) { // an observer is told the scores
        JUMP_IF(e, b->inward, IS_CLEAN, brm_clean_bit(e, id));
    }
    if (b->node->clause->period > 0) {
        JUMP_UNLESS(e, b->inward, ON_BEAT, .period = b->node->clause->period);
    }
    brm_emit_is_held_off(e, b->inward);
    EMIT(e, NOTE_EFFECTS, b->effects);
    brm_goto(e, b->evaluates);
    brm_emit_exit_end(e, b->exit, BRM_STOP_PREEMPTED, b->evaluates, at);

    brm_here(e, switches);
    brm_emit_await_exit(e, b->exit, BRM_RUNNING);
    brm_emit_stop(e, brm_strand(e), id, BRM_STOP_PREEMPTED, id);
    brm_emit_halt_check(e, brm_before(id + 1), at);
    brm_emit_leave(e, id);
}

void brm_emit_best(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    bool looks_again = node->clause->looks_again;
    brm_context inner =
        brm_leading(looks_again ? brm_guarded(e, at) : at, at.yes, brm_new_label(e));
    brm_label at_once = brm_new_label(e);
    best b = {node,
              .effects = brm_in_register(brm_take_registers(e, &inner, 1)),
              (node->clean_bit & ~BRM_NEVER_CLEAN) != 0,
              brm_new_label(e),
              brm_new_label(e),
              brm_new_label(e),
              brm_begin_exit(e, &inner)};
    brm_here(e, b.evaluates);
    b.item = emit_scoring(e, true, &inner);
    if (looks_again) {
        emit_second_look(e, &b, inner, at);
        brm_add_beat_wake(e, &inner, node->clean_bit, node->clause->period);
    }
    brm_here(e, b.picks);
    if (b.can_be_clean) {
        EMIT(e, MARK_DIRTY, brm_clean_bit(e, id));
    }
    JUMP_UNLESS(e, at.no, HELPER_AGREES, b.item, .test = brm_picks_candidate);
    brm_emit_node(e, id + 1, inner);

    brm_here(e, inner.no);
    if (!at.is_in_block) {
        brm_emit_leave_if_beneath(e, at_once);
        JUMP_IF(e, b.evaluates, HELPER_AGREES, .test = brm_rules_out_candidate);
        brm_goto(e, at.no);
    }
    brm_here(e, at_once);
    JUMP_IF(e, b.picks, HELPER_AGREES, .test = brm_rules_out_candidate);
    brm_goto(e, b.picks);
}
