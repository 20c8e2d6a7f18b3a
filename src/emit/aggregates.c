// Lists and structs in expressions, and `set`.
#include "tick/aggregates.h"
#include "emit/emit.h"

static void emit_field(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_operand result = brm_in_register(reg);
    uint32_t offset;
    if (brm_find_stored(e, expr, &offset)) {
        EMIT(e, HELPER, result, brm_in_record(offset), brm_pointer_operand(&e->as, expr),
             .helper = brm_do_view);
        return;
    }
    brm_operand whole = brm_emit_operand(e, expr->operands, reg);
    if (expr->aggregate != NULL) {
        EMIT(e, HELPER, result, whole, brm_pointer_operand(&e->as, expr), .helper = brm_do_field);
    } else {
        EMIT(e, LOAD_FIELD, result, whole, brm_number(brm_offset_in_whole(expr) * 16 + expr->type));
    }
}

static brm_operand emit_items(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    uint32_t room = brm_take_scratch(e, expr->aggregate);
    uint32_t end = e->scratch;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        brm_operand item = brm_emit_operand(e, &expr->operands[i], reg);
        EMIT(e, HELPER, brm_number(room + brm_offset_of_item(expr->aggregate, i)), item,
             brm_number(expr->operands[i].type), .helper = brm_do_put_item);
        e->scratch = end;
    }
    return brm_number(room);
}

void brm_emit_aggregate(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_operand second;
    brm_helper *helper = brm_do_built;
    if (expr->kind == BRM_TERM_FIELD) {
        emit_field(e, expr, reg);
        return;
    }
    if (expr->kind == BRM_TERM_BUILD) {
        second = emit_items(e, expr, reg);
    } else {
        brm_emit_value(e, expr->operands, reg);
        helper = expr->kind == BRM_TERM_ITEM ? brm_do_item : brm_do_resize;
        second = expr->kind == BRM_TERM_ITEM ? brm_emit_operand(e, &expr->operands[1], reg + 1)
                                             : brm_number(brm_take_scratch(e, expr->aggregate));
    }
    EMIT(e, HELPER, brm_in_register(reg), second, brm_pointer_operand(&e->as, expr),
         .helper = helper);
}

// In written order. Returns the next register that is free.
static uint32_t emit_indexes(brm_emitter *e, const brm_expr *part, uint32_t reg)
{
    if (part == NULL || part->kind == BRM_TERM_VARIABLE) {
        return reg;
    }
    reg = emit_indexes(e, part->operands, reg);
    if (part->kind == BRM_TERM_ITEM) {
        brm_emit_value(e, &part->operands[1], reg++);
    }
    return reg;
}

void brm_emit_set(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_change_kind change = node->clause->change;
    uint8_t type = node->value->type;
    uint32_t offset = node->places->offset;
    bool is_direct = !node->places->is_shared && !e->is_watched && change <= BRM_CHANGE_ADD &&
                     !brm_is_aggregate(type) &&
                     (node->second == NULL || brm_find_stored(e, node->second, &offset));
    brm_operand value = brm_emit_operand(
        e, node->value, emit_indexes(e, node->second, at.registers) + (change == BRM_CHANGE_ADD));
    if (!is_direct) {
        JUMP_UNLESS(e, at.no, HELPER_AGREES, brm_in_register(at.registers), value,
                    .test = brm_sets);
        brm_goto(e, at.yes);
        return;
    }
    if (change == BRM_CHANGE_ADD) {
        brm_emit_operation(e, (brm_operation){BRM_OP_ADD, type, type}, type, brm_in_record(offset),
                           value, at.registers);
        value = brm_in_register(at.registers);
    }
    EMIT(e, WRITE, brm_in_record(offset), value, brm_number(type), .wake_bit = node->places->bit);
    brm_goto(e, at.yes);
}
