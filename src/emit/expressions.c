// Expressions. An operand is an address, so variables and constants need no load, and `and`, `or`
// and `not` are jumps.
#include "emit/emit.h"

#include "tick/aggregates.h"
#include "tick/expr.h"
#include "tick/notices.h"
#include "tick/reserve.h"

static brm_operand use_register(brm_emitter *e, uint32_t reg)
{
    e->register_count = reg < e->register_count ? e->register_count : reg + 1;
    return brm_in_register(reg);
}

bool brm_find_stored(const brm_emitter *e, const brm_expr *expr, uint32_t *offset)
{
    if (expr->kind == BRM_TERM_VARIABLE) {
        *offset = expr->place.offset;
        return !expr->place.is_shared && !brm_tells_reads(e);
    }
    bool is_part = expr->kind == BRM_TERM_FIELD ||
                   (expr->kind == BRM_TERM_OPERATOR &&
                    (expr->op == BRM_OP_COUNT || (expr->op >= BRM_OP_X && expr->op <= BRM_OP_Z)));
    if (!is_part || !brm_find_stored(e, expr->operands, offset)) {
        return false;
    }
    *offset += brm_offset_in_whole(expr);
    return true;
}

// Whether it takes no instruction.
static bool has_address(brm_emitter *e, const brm_expr *expr, brm_operand *address)
{
    *address = brm_in_record(0);
    if (expr->kind == BRM_TERM_CONSTANT || expr->kind == BRM_TERM_BOUND) {
        *address = expr->kind == BRM_TERM_BOUND ? brm_in_register(*expr->reg)
                                                : brm_constant(&e->as, expr->constant);
        return true;
    }
    return expr->aggregate == NULL && brm_find_stored(e, expr, &address->offset);
}

static void emit_work(brm_emitter *e, const brm_expr *expr, uint32_t reg);

brm_operand brm_emit_operand(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_operand result = use_register(e, reg); // which a watched agent's code would
    brm_operand address;
    if (has_address(e, expr, &address)) {
        return address;
    }
    emit_work(e, expr, reg);
    return result;
}

void brm_emit_value(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_emit_copy(e, brm_in_register(reg), brm_emit_operand(e, expr, reg), expr->type);
}

void brm_emit_store(brm_emitter *e, uint32_t offset, brm_operand from, const brm_expr *expr)
{
    if (expr->type == BRM_LIST && expr->kind == BRM_TERM_CONSTANT &&
        brm_count_items(expr->constant) == 0) {
        EMIT(e, SET_WORD, brm_in_record(offset), brm_number(0));
    } else if (expr->aggregate != NULL) {
        EMIT(e, HELPER, brm_in_record(offset), from, .helper = brm_do_store);
    } else {
        brm_emit_copy(e, brm_in_record(offset), from, expr->type);
    }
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

// Puts whole values in the registers from `reg` on.
static void emit_each(brm_emitter *e, const brm_expr *exprs, uint32_t count, uint32_t reg)
{
    for (uint32_t i = 0; i < count; i++) {
        brm_operand value = brm_emit_operand(e, &exprs[i], reg + i);
        EMIT(e, PASS, brm_in_register(reg + i), value, brm_number(exprs[i].type));
    }
}

brm_operand brm_emit_args(brm_emitter *e, const brm_expr *args, uint32_t count, bool are_constant,
                          uint32_t reg)
{
    if (count == 1 && args->kind == BRM_TERM_BOUND) { // its register has its type too
        return brm_number(*args->reg + 1);
    }
    emit_each(e, args, are_constant ? 0 : count, reg);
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
    site->block = expr->aggregate != NULL ? brm_take_scratch(e, expr->aggregate) : 0;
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
static const uint8_t typed_operators[BRM_STRUCT + 1][BRM_OP_VEC3 + 1] = {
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
           (is_condition(expr) && !brm_tells_reads(e));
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
    } else if (expr->kind == BRM_TERM_SELF) { // its answer never changes, so asking is no effect
        brm_operand effects = use_register(e, reg + 1);
        EMIT(e, NOTE_EFFECTS, effects);
        brm_add_instruction(&e->as, prepare_call(e, expr, reg), 0, true);
        EMIT(e, COPY_WORD, BRM_THREAD_FIELD(vm.effects), effects);
    } else if (expr->kind == BRM_TERM_CLAIMED) {
        brm_emit_value(e, expr->operands, reg);
        EMIT(e, HELPER, result, .helper = brm_do_claimed);
    } else if (expr->place.is_shared && expr->aggregate == NULL) {
        EMIT(e, HELPER, result, brm_number(expr->place.name_id), .helper = brm_do_read_shared);
    } else if (expr->place.is_shared) {
        EMIT(e, HELPER, result, brm_pointer_operand(&e->as, &expr->place),
             .helper = brm_do_view_shared);
    } else if (expr->aggregate != NULL) {
        EMIT(e, HELPER, result, brm_in_record(expr->place.offset),
             brm_pointer_operand(&e->as, expr), .helper = brm_do_view);
    } else {
        brm_emit_copy(e, result, brm_in_record(expr->place.offset), expr->type);
    }
    if (brm_tells_reads(e)) {
        EMIT(e, HELPER, result, brm_pointer_operand(&e->as, expr), .helper = brm_tell_read);
    }
}

// The time is asked only when the value changes.
static void emit_hold(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_label end = brm_new_label(e);
    brm_operand memory = brm_in_record(e->plan->memory + expr->hold.memory);
    brm_emit_value(e, &expr->operands[0], reg);
    JUMP_IF(e, end, HELPER_AGREES, brm_in_register(reg), memory, brm_number(expr->type),
            .test = brm_is_held);
    brm_emit_value(e, &expr->operands[1], reg + 1);
    EMIT(e, HELPER, brm_in_register(reg), memory, brm_number(expr->type),
         .helper = brm_do_change_hold);
    brm_here(e, end);
}

void brm_emit_operation(brm_emitter *e, brm_operation how, uint8_t type, brm_operand left,
                        brm_operand right, uint32_t reg)
{
    brm_operand result = use_register(e, reg);
    brm_opcode code = (brm_opcode)typed_operators[how.left][how.op];
    if (code != BRM_VM_END) {
        brm_instruction typed = {.code = code, result, left, right};
        brm_add_instruction(&e->as, typed, 0, true);
    } else if ((how.op == BRM_OP_NEGATE || how.op == BRM_OP_ABS) &&
               (type == BRM_INT || type == BRM_FLOAT)) {
        uint32_t negated = reg + (how.op == BRM_OP_ABS);
        brm_emit_operation(e, (brm_operation){BRM_OP_SUBTRACT, type, type}, type,
                           brm_constant(&e->as, brm_zero((brm_type)type)), left, negated);
        if (how.op == BRM_OP_ABS) {
            brm_emit_operation(e, (brm_operation){BRM_OP_MAX, type, type}, type, left,
                               brm_in_register(negated), reg);
        }
    } else {
        brm_emit_copy(e, result, left, how.left);
        EMIT(e, HELPER, result, right, brm_number(brm_pack_operation(how, type)),
             .helper = brm_do_operator);
    }
}

static void emit_operator(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    const brm_expr *operands = expr->operands;
    if (expr->op >= BRM_OP_VEC3) {
        emit_each(e, operands, expr->operand_count, reg);
        EMIT(e, HELPER, brm_in_register(reg), brm_number(expr->op), brm_number(expr->operand_count),
             .helper = brm_do_apply);
        return;
    }
    brm_operation how = {expr->op, operands[0].type, operands[expr->operand_count - 1].type};
    pair sides = emit_operands(e, expr, reg);
    brm_emit_operation(e, how, expr->type, sides.left, sides.right, reg);
}

static void emit_if(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_label otherwise = brm_new_label(e);
    brm_label end = brm_new_label(e);
    emit_jumps(e, &expr->operands[0], reg, otherwise, false);
    brm_emit_value(e, &expr->operands[1], reg);
    brm_goto(e, end);
    brm_here(e, otherwise);
    brm_emit_value(e, &expr->operands[2], reg);
    brm_here(e, end);
}

static void emit_let(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    uint32_t count = expr->operand_count - 1;
    emit_each(e, expr->operands, count, reg);
    for (uint32_t i = 0; i < count; i++) {
        expr->reg[i] = reg + i;
    }
    brm_emit_copy(e, brm_in_register(reg), brm_emit_operand(e, &expr->operands[count], reg + count),
                  expr->type);
}

static void emit_draw(brm_emitter *e, const brm_expr *one, const brm_expr *other, uint32_t reg)
{
    brm_emit_value(e, one, reg);
    brm_operand bound = brm_emit_operand(e, other, reg + 1);
    EMIT(e, HELPER, brm_in_register(reg), bound, brm_number(one->type), .helper = brm_do_draw);
}

static void emit_work(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    if (is_made_of_jumps(e, expr)) {
        brm_label no = brm_new_label(e);
        emit_jumps(e, expr, reg, no, false);
        emit_truth(e, no, reg);
        return;
    }
    switch (expr->kind) {
    case BRM_TERM_VARIABLE:
    case BRM_TERM_CALL:
    case BRM_TERM_SELF:
    case BRM_TERM_CLAIMED:
        emit_read(e, expr, reg);
        break;
    case BRM_TERM_HOLD:
        emit_hold(e, expr, reg);
        break;
    case BRM_TERM_OPERATOR:
        emit_operator(e, expr, reg);
        break;
    case BRM_TERM_IF:
        emit_if(e, expr, reg);
        break;
    case BRM_TERM_LET:
        emit_let(e, expr, reg);
        break;
    case BRM_TERM_RANDOM:
        emit_draw(e, &expr->operands[0], &expr->operands[1], reg);
        EMIT(e, COUNT_EFFECT);
        break;
    case BRM_TERM_FOLLOW:
        brm_emit_value(e, expr->operands, reg);
        break;
    default:
        (brm_is_stopwatch(expr->kind) ? brm_emit_stopwatch : brm_emit_aggregate)(e, expr, reg);
    }
}

static brm_operand tell(brm_emitter *e, brm_operand value, uint8_t type)
{
    if (e->is_watched) {
        EMIT(e, HELPER, value, brm_number(type), .helper = brm_tell_value);
    }
    return value;
}

brm_operand brm_emit_observed(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    return tell(e, brm_emit_operand(e, expr, reg), expr->type);
}

void brm_emit_test(brm_emitter *e, const brm_expr *expr, uint32_t reg, brm_label target,
                   bool jumps_if)
{
    if (brm_tells_reads(e)) {
        brm_instruction test = {.code = BRM_VM_IS_TRUE, brm_emit_observed(e, expr, reg)};
        brm_add_instruction(&e->as, test, target, jumps_if);
    } else {
        emit_jumps(e, expr, reg, target, jumps_if);
    }
}

brm_operand brm_emit_duration(brm_emitter *e, uint32_t reg)
{
    const brm_plan_node *node = brm_node_at(e, e->as.node);
    if (node->second == NULL) {
        return brm_emit_observed(e, node->value, reg);
    }
    emit_draw(e, node->value, node->second, reg);
    return tell(e, brm_in_register(reg), BRM_DURATION);
}

void brm_emit_routine(brm_emitter *e, const brm_expr *expr)
{
    uint32_t offset;
    bool is_plain = expr == NULL || expr->kind == BRM_TERM_CONSTANT ||
                    (expr->kind == BRM_TERM_VARIABLE && expr->aggregate == NULL &&
                     brm_find_stored(e, expr, &offset));
    if (!is_plain) {
        brm_label start = brm_new_label(e);
        brm_link_label(&e->as, &((brm_expr *)expr)->routines[e->is_watched],
                       start); // the plan's own
        brm_here(e, start);
        emit_each(e, expr, 1, 0);
        EMIT(e, END);
    }
}
