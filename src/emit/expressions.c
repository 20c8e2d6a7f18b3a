// Expressions. An operand is an address, so variables and constants need no load, and `and`, `or`
// and `not` are jumps.
#include "emit/emit.h"

#include "tick/expr.h"
#include "tick/notices.h"

static brm_operand use_register(brm_emitter *e, uint32_t reg)
{
    e->register_count = reg < e->register_count ? e->register_count : reg + 1;
    return brm_in_register(reg);
}

static bool has_address(const brm_emitter *e, const brm_expr *expr)
{
    return expr->kind == BRM_TERM_CONSTANT ||
           (expr->kind == BRM_TERM_VARIABLE && !expr->place.is_shared && !e->is_watched);
}

brm_operand brm_emit_operand(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_operand result = use_register(e, reg); // which a watched agent's code would
    if (!has_address(e, expr)) {
        brm_emit_value(e, expr, reg);
        return result;
    }
    return expr->kind == BRM_TERM_CONSTANT ? brm_constant(&e->as, expr->constant)
                                           : brm_in_record(expr->place.offset);
}

void brm_emit_copy(brm_emitter *e, brm_operand to, brm_operand from, uint8_t type)
{
    if (to.base == from.base && to.offset == from.offset) {
        return;
    }
    if (brm_type_size((brm_type)type) == sizeof(uint32_t)) {
        EMIT(e, COPY_WORD, to, from);
    } else {
        EMIT(e, COPY, to, from, brm_number(type));
    }
}

typedef struct pair {
    brm_operand left, right;
} pair;

// One of a single operand has it on both sides.
static pair emit_operands(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    const brm_expr *operands = expr->operands;
    brm_operand left = brm_emit_operand(e, operands, reg);
    if (expr->operand_count == 1) {
        return (pair){left, left};
    }
    if (left.base == BRM_IN_RECORD && brm_expr_polls(&operands[1])) { // the game may write to it
        brm_emit_copy(e, brm_in_register(reg), left, operands->type);
        left = brm_in_register(reg);
    }
    return (pair){left, brm_emit_operand(e, &operands[1], reg + 1)};
}

brm_operand brm_emit_args(brm_emitter *e, const brm_expr *args, uint32_t count, bool are_constant,
                          uint32_t reg)
{
    for (uint32_t i = 0; !are_constant && i < count; i++) {
        brm_operand value = brm_emit_operand(e, &args[i], reg + i);
        EMIT(e, PASS, brm_in_register(reg + i), value, brm_number(args[i].type));
    }
    return brm_number(are_constant ? 0 : reg + 1);
}

brm_call_site *brm_new_site(brm_emitter *e, const brm_binding *binding, const brm_value *constants)
{
    brm_call_site *site = brm_arena_allocate(e->as.arena, 1, sizeof *site);
    site = site != NULL ? site : &e->spare_site;
    *site = (brm_call_site){binding->context, constants, e->as.node, .test = binding->test};
    return site;
}

static brm_instruction prepare_call(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    const brm_callee *callee = &expr->call;
    brm_operand args =
        brm_emit_args(e, expr->operands, expr->operand_count, callee->constants != NULL, reg);
    brm_call_site *site = brm_new_site(e, callee->binding, callee->constants);
    if (callee->symbol->decl.kind == BRM_DECL_CONDITION) {
        return (brm_instruction){.code = BRM_VM_ASK, args, .site = site};
    }
    if (callee->binding->answer_type == BRM_FLOAT) {
        site->float_query = callee->binding->float_query;
    } else if (callee->binding->answer_type == BRM_INT) {
        site->int_query = callee->binding->int_query;
    } else {
        site->query = callee->binding->query;
    }
    site->admit = brm_take_answer;
    site->symbol = callee->symbol;
    return (brm_instruction){
        .code = BRM_VM_QUERY, args, use_register(e, reg), brm_number(expr->type), .site = site};
}

static bool is_condition(const brm_expr *expr)
{
    return expr->kind == BRM_TERM_CALL && expr->call.symbol->decl.kind == BRM_DECL_CONDITION;
}

// The instruction for an operator on two values of one type; BRM_VM_END where it has none. EQUAL
// and LESS stand for all the comparisons.
static const uint8_t typed_operators[BRM_ENUM + 1][BRM_OP_VEC3 + 1] = {
    [BRM_BOOL] = {[BRM_OP_EQUAL] = BRM_VM_EQUAL_BYTES},
    [BRM_INT] = {[BRM_OP_ADD] = BRM_VM_ADD_INTS,
                 [BRM_OP_SUBTRACT] = BRM_VM_SUBTRACT_INTS,
                 [BRM_OP_MULTIPLY] = BRM_VM_MULTIPLY_INTS,
                 [BRM_OP_DIVIDE] = BRM_VM_DIVIDE_INTS,
                 [BRM_OP_REMAINDER] = BRM_VM_REMAINDER,
                 [BRM_OP_EQUAL] = BRM_VM_EQUAL_INTS,
                 [BRM_OP_LESS] = BRM_VM_LESS_INT,
                 [BRM_OP_MIN] = BRM_VM_MIN_INT,
                 [BRM_OP_MAX] = BRM_VM_MAX_INT,
                 [BRM_OP_TO_FLOAT] = BRM_VM_INT_TO_FLOAT},
    [BRM_FLOAT] = {[BRM_OP_ADD] = BRM_VM_ADD_FLOATS,
                   [BRM_OP_SUBTRACT] = BRM_VM_SUBTRACT_FLOATS,
                   [BRM_OP_MULTIPLY] = BRM_VM_MULTIPLY_FLOATS,
                   [BRM_OP_DIVIDE] = BRM_VM_DIVIDE_FLOATS,
                   [BRM_OP_EQUAL] = BRM_VM_EQUAL_FLOATS,
                   [BRM_OP_LESS] = BRM_VM_LESS_FLOAT,
                   [BRM_OP_MIN] = BRM_VM_MIN_FLOAT,
                   [BRM_OP_MAX] = BRM_VM_MAX_FLOAT},
    [BRM_STRING] = {[BRM_OP_EQUAL] = BRM_VM_EQUAL_STRINGS},
    [BRM_ENTITY] = {[BRM_OP_EQUAL] = BRM_VM_EQUAL_LONGS},
    [BRM_DURATION] = {[BRM_OP_EQUAL] = BRM_VM_EQUAL_LONGS, [BRM_OP_LESS] = BRM_VM_LESS_TIME},
    [BRM_ENUM] = {[BRM_OP_EQUAL] = BRM_VM_EQUAL_INTS, [BRM_OP_LESS] = BRM_VM_LESS_INT},
};

static brm_opcode comparison_for(const brm_expr *expr)
{
    uint8_t op = expr->op < BRM_OP_LESS ? BRM_OP_EQUAL : BRM_OP_LESS;
    return (brm_opcode)typed_operators[expr->operands[0].type][op];
}

static bool is_typed_comparison(const brm_expr *expr)
{
    return expr->kind == BRM_TERM_OPERATOR && expr->op >= BRM_OP_EQUAL &&
           expr->op <= BRM_OP_GREATER_EQUAL && comparison_for(expr) != BRM_VM_END;
}

static bool is_made_of_jumps(const brm_emitter *e, const brm_expr *expr)
{
    return expr->kind == BRM_TERM_AND || expr->kind == BRM_TERM_OR ||
           expr->kind == BRM_TERM_CHANCE || is_typed_comparison(expr) ||
           (expr->kind == BRM_TERM_OPERATOR && expr->op == BRM_OP_NOT) ||
           (is_condition(expr) && !e->is_watched);
}

// No float is NaN, so each of the six is `==` or `<`, with its operands or its ways out swapped.
static void emit_comparison(brm_emitter *e, const brm_expr *expr, uint32_t reg, brm_label target,
                            bool jumps_if)
{
    uint8_t op = expr->op;
    brm_opcode code = comparison_for(expr);
    bool is_negated =
        op == BRM_OP_NOT_EQUAL || op == BRM_OP_LESS_EQUAL || op == BRM_OP_GREATER_EQUAL;
    pair sides = emit_operands(e, expr, reg);
    if (op == BRM_OP_GREATER || op == BRM_OP_LESS_EQUAL) {
        sides = (pair){sides.right, sides.left};
    }
    brm_add_instruction(&e->as, (brm_instruction){.code = code, sides.left, sides.right}, target,
                        jumps_if != is_negated);
}

static void emit_jumps(brm_emitter *e, const brm_expr *expr, uint32_t reg, brm_label target,
                       bool jumps_if)
{
    use_register(e, reg);
    if (!is_made_of_jumps(e, expr)) {
        brm_instruction test = {.code = BRM_VM_IS_TRUE, brm_emit_operand(e, expr, reg)};
        brm_add_instruction(&e->as, test, target, jumps_if);
    } else if (expr->kind == BRM_TERM_AND || expr->kind == BRM_TERM_OR) {
        bool decides = expr->kind == BRM_TERM_OR;
        brm_label end = brm_new_label(e);
        emit_jumps(e, &expr->operands[0], reg, decides == jumps_if ? target : end, decides);
        emit_jumps(e, &expr->operands[1], reg, target, jumps_if);
        brm_here(e, end);
    } else if (expr->kind == BRM_TERM_CHANCE) {
        brm_instruction test = {.code = BRM_VM_HELPER_AGREES,
                                brm_emit_operand(e, expr->operands, reg),
                                .test = brm_takes_chance};
        brm_add_instruction(&e->as, test, target, jumps_if);
    } else if (expr->kind == BRM_TERM_CALL) {
        brm_add_instruction(&e->as, prepare_call(e, expr, reg), target, jumps_if);
    } else if (expr->op == BRM_OP_NOT) {
        emit_jumps(e, expr->operands, reg, target, !jumps_if);
    } else {
        emit_comparison(e, expr, reg, target, jumps_if);
    }
}

// After jumps that go to `no`, or else come here.
static void emit_truth(brm_emitter *e, brm_label no, uint32_t reg)
{
    brm_label end = brm_new_label(e);
    EMIT(e, SET_BYTE, brm_in_register(reg), brm_number(true));
    brm_goto(e, end);
    brm_here(e, no);
    EMIT(e, SET_BYTE, brm_in_register(reg), brm_number(false));
    brm_here(e, end);
}

static void emit_read(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_operand result = brm_in_register(reg);
    if (is_condition(expr)) {
        brm_label no = brm_new_label(e);
        brm_add_instruction(&e->as, prepare_call(e, expr, reg), no, false);
        emit_truth(e, no, reg);
    } else if (expr->kind == BRM_TERM_CALL) {
        brm_add_instruction(&e->as, prepare_call(e, expr, reg), 0, true);
    } else if (expr->place.is_shared) {
        EMIT(e, HELPER, result, brm_number(expr->place.name_id), .helper = brm_do_read_shared);
    } else {
        brm_emit_copy(e, result, brm_in_record(expr->place.offset), expr->type);
    }
    if (e->is_watched) {
        EMIT(e, HELPER, result, brm_pointer_operand(&e->as, expr), .helper = brm_tell_read);
    }
}

// The time is asked only when the value changes.
static void emit_hold(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_label end = brm_new_label(e);
    brm_operand memory = brm_in_record(e->plan->memory + expr->memory);
    brm_emit_value(e, &expr->operands[0], reg);
    JUMP_IF(e, end, HELPER_AGREES, brm_in_register(reg), memory, brm_number(expr->type),
            .test = brm_is_held);
    brm_emit_value(e, &expr->operands[1], reg + 1);
    EMIT(e, HELPER, brm_in_register(reg), memory, brm_number(expr->type),
         .helper = brm_do_change_hold);
    brm_here(e, end);
}

static void emit_operation(brm_emitter *e, brm_operation how, uint8_t type, pair sides,
                           uint32_t reg)
{
    brm_operand result = use_register(e, reg);
    brm_opcode code = (brm_opcode)typed_operators[how.left][how.op];
    if (code != BRM_VM_END) {
        brm_instruction typed = {.code = code, result, sides.left, sides.right};
        brm_add_instruction(&e->as, typed, 0, true);
    } else if ((how.op == BRM_OP_NEGATE || how.op == BRM_OP_ABS) &&
               (type == BRM_INT || type == BRM_FLOAT)) {
        uint32_t negated = reg + (how.op == BRM_OP_ABS);
        pair from_zero = {brm_constant(&e->as, brm_zero((brm_type)type)), sides.left};
        emit_operation(e, (brm_operation){BRM_OP_SUBTRACT, type, type}, type, from_zero, negated);
        if (how.op == BRM_OP_ABS) {
            emit_operation(e, (brm_operation){BRM_OP_MAX, type, type}, type,
                           (pair){sides.left, brm_in_register(negated)}, reg);
        }
    } else {
        brm_emit_copy(e, result, sides.left, how.left);
        EMIT(e, HELPER, result, sides.right, brm_number(brm_pack_operation(how, type)),
             .helper = brm_do_operator);
    }
}

static void emit_operator(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    const brm_expr *operands = expr->operands;
    if (expr->op == BRM_OP_VEC3) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            brm_emit_value(e, &operands[axis], reg + axis);
        }
        EMIT(e, HELPER, brm_in_register(reg), .helper = brm_do_vector);
        return;
    }
    brm_operation how = {expr->op, operands[0].type, operands[expr->operand_count - 1].type};
    emit_operation(e, how, expr->type, emit_operands(e, expr, reg), reg);
}

void brm_emit_value(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_operand result = use_register(e, reg);
    if (expr->kind == BRM_TERM_CONSTANT) {
        brm_emit_copy(e, result, brm_constant(&e->as, expr->constant), expr->type);
    } else if (expr->kind == BRM_TERM_VARIABLE || expr->kind == BRM_TERM_CALL) {
        emit_read(e, expr, reg);
    } else if (is_made_of_jumps(e, expr)) {
        brm_label no = brm_new_label(e);
        emit_jumps(e, expr, reg, no, false);
        emit_truth(e, no, reg);
    } else if (expr->kind == BRM_TERM_HOLD) {
        emit_hold(e, expr, reg);
    } else {
        emit_operator(e, expr, reg);
    }
}

static brm_operand tell(brm_emitter *e, brm_operand value, uint8_t type)
{
    if (e->is_watched) {
        EMIT(e, HELPER, value, brm_number(type), .helper = brm_tell_value);
    }
    return value;
}

brm_operand brm_emit_judged(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    return tell(e, brm_emit_operand(e, expr, reg), expr->type);
}

void brm_emit_test(brm_emitter *e, const brm_expr *expr, uint32_t reg, brm_label target,
                   bool jumps_if)
{
    if (e->is_watched) {
        brm_instruction test = {.code = BRM_VM_IS_TRUE, brm_emit_judged(e, expr, reg)};
        brm_add_instruction(&e->as, test, target, jumps_if);
    } else {
        emit_jumps(e, expr, reg, target, jumps_if);
    }
}

brm_operand brm_emit_duration(brm_emitter *e, uint32_t reg)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    if (node->second == NULL) {
        return brm_emit_judged(e, node->value, reg);
    }
    brm_emit_value(e, node->value, reg);
    brm_operand other = brm_emit_operand(e, node->second, reg + 1);
    EMIT(e, HELPER, brm_in_register(reg), other, .helper = brm_do_draw);
    return tell(e, brm_in_register(reg), BRM_DURATION);
}

void brm_emit_set(brm_emitter *e, const brm_place *place, const brm_expr *value, bool adds,
                  uint32_t reg)
{
    brm_operand from = brm_emit_operand(e, value, reg + adds);
    if (place->is_shared || e->is_watched) {
        EMIT(e, HELPER, brm_pointer_operand(&e->as, place), from, brm_number(adds),
             .helper = brm_do_write);
        return;
    }
    brm_operand variable = brm_in_record(place->offset);
    if (adds) {
        brm_operation how = {BRM_OP_ADD, place->type, place->type};
        emit_operation(e, how, place->type, (pair){variable, from}, reg);
        from = brm_in_register(reg);
    }
    EMIT(e, WRITE, variable, from, brm_number(place->type), .wake_bit = place->bit);
}

void brm_emit_routine(brm_emitter *e, const brm_expr *expr)
{
    if (expr != NULL && !has_address(e, expr)) {
        brm_label start = brm_new_label(e);
        brm_link_label(&e->as, &((brm_expr *)expr)->routines[e->is_watched],
                       start); // the plan's own
        brm_here(e, start);
        brm_emit_args(e, expr, 1, false, 0);
        EMIT(e, END);
    }
}
