// Turns expressions into instructions. Like emit.c it works backwards, so a jump's target always
// exists already. Each is gone through twice: to measure it, and to write it.
#include "emit/expr_code.h"

#define CONSTANT_SIZE sizeof(brm_vec3)

// An instruction, as the count of those from it to the end.
typedef uint32_t label;

typedef struct expr_emitter {
    bool watched;
    brm_instruction *code; // NULL while measuring
    uint32_t length;
    label first;
    uint32_t constant_count;
    brm_instruction discard;
} expr_emitter;

static void emit_value(expr_emitter *e, const brm_expr *expr, uint32_t reg);

static uint32_t register_offset(uint32_t reg)
{
    return reg * (uint32_t)sizeof(brm_value);
}

static brm_instruction *prepend(expr_emitter *e, brm_expr_opcode code, uint8_t type, uint32_t reg)
{
    e->first++;
    brm_instruction *made = e->code != NULL ? &e->code[e->length - e->first] : &e->discard;
    *made = (brm_instruction){.code = (uint8_t)code, .type = type, .result = register_offset(reg)};
    return made;
}

static brm_instruction *prepend_jump(expr_emitter *e, brm_expr_opcode code, label yes, label no)
{
    brm_instruction *made = prepend(e, code, BRM_BOOL, 0);
    made->yes = e->first - yes;
    made->no = e->first - no;
    return made;
}

// Whether it can be an operand where it lies.
static bool has_address(const expr_emitter *e, const brm_expr *expr)
{
    return expr->kind == BRM_TERM_CONSTANT ||
           (expr->kind == BRM_TERM_VARIABLE && !expr->place.is_shared && !e->watched);
}

static uint32_t in_register(uint32_t reg, uint8_t *base)
{
    *base = BRM_IN_REGISTERS;
    return register_offset(reg) + (uint32_t)offsetof(brm_value, as_vec3);
}

static uint32_t address_of(expr_emitter *e, const brm_expr *expr, uint8_t *base)
{
    if (expr->kind == BRM_TERM_VARIABLE) {
        *base = BRM_IN_RECORD;
        return expr->place.offset;
    }
    size_t offset = e->length * sizeof *e->code + e->constant_count++ * CONSTANT_SIZE;
    if (e->code != NULL) {
        brm_store_cell((char *)e->code + offset, (brm_type)expr->type,
                       brm_cell_of(&expr->constant));
    }
    *base = BRM_IN_CODE;
    return (uint32_t)offset;
}

// Returns where its value will be: in `reg`, unless it has an address.
static uint32_t emit_operand(expr_emitter *e, const brm_expr *expr, uint32_t reg, uint8_t *base)
{
    if (has_address(e, expr)) {
        return address_of(e, expr, base);
    }
    uint32_t offset = in_register(reg, base);
    emit_value(e, expr, reg);
    return offset;
}

// The one or two operands of the latest instruction.
static void emit_operands(expr_emitter *e, brm_instruction *user, const brm_expr *expr,
                          uint32_t reg)
{
    const brm_expr *left = &expr->operands[0];
    if (expr->operand_count == 1) {
        user->b = user->a = emit_operand(e, left, reg, &user->a_base);
        user->b_base = user->a_base;
        return;
    }
    const brm_expr *right = &expr->operands[1];
    user->b = emit_operand(e, right, reg + 1, &user->b_base);
    if (left->kind == BRM_TERM_VARIABLE && brm_expr_polls(right)) { // the game may write to it
        user->a = in_register(reg, &user->a_base);
        emit_value(e, left, reg);
    } else {
        user->a = emit_operand(e, left, reg, &user->a_base);
    }
}

static bool is_typed_comparison(const brm_expr *expr)
{
    if (expr->kind != BRM_TERM_OPERATOR || expr->op < BRM_OP_EQUAL ||
        expr->op > BRM_OP_GREATER_EQUAL) {
        return false;
    }
    uint8_t type = expr->operands[0].type;
    return type == BRM_INT || type == BRM_ENUM || (type == BRM_FLOAT && expr->op >= BRM_OP_LESS);
}

static bool is_jump(const brm_expr *expr)
{
    return expr->kind == BRM_TERM_AND || expr->kind == BRM_TERM_OR ||
           expr->kind == BRM_TERM_CHANCE || is_typed_comparison(expr) ||
           (expr->kind == BRM_TERM_OPERATOR && expr->op == BRM_OP_NOT);
}

// No float is NaN, so each of the six is `==` or `<`, with its operands or its ways out swapped.
static void emit_comparison(expr_emitter *e, const brm_expr *expr, uint32_t reg, label yes,
                            label no)
{
    uint8_t op = expr->op;
    brm_expr_opcode code = op < BRM_OP_LESS                      ? BRM_IF_EQUAL_INTS
                           : expr->operands[0].type == BRM_FLOAT ? BRM_IF_LESS_FLOAT
                                                                 : BRM_IF_LESS_INT;
    bool is_negated =
        op == BRM_OP_NOT_EQUAL || op == BRM_OP_LESS_EQUAL || op == BRM_OP_GREATER_EQUAL;
    brm_instruction *test = prepend_jump(e, code, is_negated ? no : yes, is_negated ? yes : no);
    emit_operands(e, test, expr, reg);
    if (op == BRM_OP_GREATER || op == BRM_OP_LESS_EQUAL) {
        brm_instruction was = *test;
        test->a = was.b;
        test->a_base = was.b_base;
        test->b = was.a;
        test->b_base = was.a_base;
    }
}

static void emit_test(expr_emitter *e, const brm_expr *expr, uint32_t reg, label yes, label no)
{
    if (!is_jump(expr)) {
        brm_instruction *test = prepend_jump(e, BRM_IF_TRUE, yes, no);
        test->a = emit_operand(e, expr, reg, &test->a_base);
    } else if (expr->kind == BRM_TERM_AND) {
        emit_test(e, &expr->operands[1], reg, yes, no);
        emit_test(e, &expr->operands[0], reg, e->first, no);
    } else if (expr->kind == BRM_TERM_OR) {
        emit_test(e, &expr->operands[1], reg, yes, no);
        emit_test(e, &expr->operands[0], reg, yes, e->first);
    } else if (expr->kind == BRM_TERM_CHANCE) {
        emit_operands(e, prepend_jump(e, BRM_IF_CHANCE, yes, no), expr, reg);
    } else if (expr->op == BRM_OP_NOT) {
        label if_true = no;
        label if_false = yes;
        emit_test(e, expr->operands, reg, if_true, if_false);
    } else {
        emit_comparison(e, expr, reg, yes, no);
    }
}

static void emit_copy(expr_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_instruction *copy = prepend(e, BRM_COPY, expr->type, reg);
    copy->a = emit_operand(e, expr, reg, &copy->a_base);
}

static void emit_test_as_value(expr_emitter *e, const brm_expr *expr, uint32_t reg)
{
    brm_expr answer = {BRM_TERM_CONSTANT, BRM_BOOL, .constant = brm_bool(false)};
    label end = e->first;
    emit_copy(e, &answer, reg);
    label no = e->first;
    prepend_jump(e, BRM_JUMP, end, end);
    answer.constant = brm_bool(true);
    emit_copy(e, &answer, reg);
    emit_test(e, expr, reg, e->first, no);
}

static void emit_question(expr_emitter *e, const brm_expr *expr, uint32_t reg)
{
    const brm_binding *binding = expr->call.binding;
    brm_expr_opcode code = binding->kind == BRM_DECL_CONDITION ? BRM_ASK_CONDITION
                           : binding->answer_type == BRM_FLOAT ? BRM_ASK_FLOAT
                           : binding->answer_type == BRM_INT   ? BRM_ASK_INT
                                                               : BRM_ASK_VALUE;
    prepend(e, code, expr->type, reg)->callee = &expr->call;
    for (uint32_t i = expr->call.constants == NULL ? expr->operand_count : 0; i-- > 0;) {
        emit_copy(e, &expr->operands[i], reg + i);
    }
}

// The time is asked only when the value changes.
static void emit_hold(expr_emitter *e, const brm_expr *expr, uint32_t reg)
{
    label end = e->first;
    brm_instruction *change = prepend(e, BRM_CHANGE_HOLD, expr->type, reg);
    change->memory = expr->memory;
    change->a = in_register(reg, &change->a_base);
    change->b = emit_operand(e, &expr->operands[1], reg + 1, &change->b_base);
    brm_instruction *test = prepend_jump(e, BRM_IF_HELD, end, e->first);
    test->type = expr->type;
    test->memory = expr->memory;
    test->result = register_offset(reg);
    emit_value(e, &expr->operands[0], reg);
}

static brm_expr_opcode opcode_of(brm_operation how)
{
    bool is_typed = how.op >= BRM_OP_ADD && how.op <= BRM_OP_MULTIPLY;
    if (is_typed && (how.left == BRM_INT || how.left == BRM_FLOAT)) {
        int add = how.left == BRM_INT ? BRM_ADD_INTS : BRM_ADD_FLOATS;
        return (brm_expr_opcode)(add + how.op - BRM_OP_ADD);
    }
    return how.op == BRM_OP_TO_FLOAT ? BRM_INT_TO_FLOAT : BRM_COMPUTE;
}

static void emit_operator(expr_emitter *e, const brm_expr *expr, uint32_t reg)
{
    const brm_expr *operands = expr->operands;
    if (expr->op == BRM_OP_VEC3) {
        prepend(e, BRM_MAKE_VECTOR, BRM_VEC3, reg);
        for (uint32_t axis = 3; axis-- > 0;) {
            emit_value(e, &operands[axis], reg + axis);
        }
        return;
    }
    brm_operation how = {expr->op, operands[0].type, operands[expr->operand_count - 1].type};
    brm_instruction *made = prepend(e, opcode_of(how), expr->type, reg);
    made->operation = how;
    emit_operands(e, made, expr, reg);
}

// It may use the registers from `reg` on, and leaves its value in that one.
static void emit_value(expr_emitter *e, const brm_expr *expr, uint32_t reg)
{
    if (has_address(e, expr)) {
        emit_copy(e, expr, reg);
    } else if (is_jump(expr)) {
        emit_test_as_value(e, expr, reg);
    } else if (expr->kind == BRM_TERM_VARIABLE) {
        prepend(e, e->watched ? BRM_READ_WATCHED : BRM_READ_SHARED, expr->type, reg)->place =
            &expr->place;
    } else if (expr->kind == BRM_TERM_CALL) {
        emit_question(e, expr, reg);
    } else if (expr->kind == BRM_TERM_HOLD) {
        emit_hold(e, expr, reg);
    } else {
        emit_operator(e, expr, reg);
    }
}

static void emit_whole(expr_emitter *e, const brm_expr *expr)
{
    e->first = e->constant_count = 0;
    if (is_jump(expr)) {
        prepend(e, BRM_RETURN_FALSE, BRM_BOOL, 0);
        prepend(e, BRM_RETURN_TRUE, BRM_BOOL, 0);
        emit_test(e, expr, 0, e->first, e->first - 1);
        return;
    }
    bool is_word = brm_type_size((brm_type)expr->type) == sizeof(uint32_t);
    brm_instruction *end = prepend(e, is_word ? BRM_RETURN_WORD : BRM_RETURN, expr->type, 0);
    end->a = emit_operand(e, expr, 0, &end->a_base);
}

void brm_emit_expr(brm_plan *plan, const brm_expr *expr, bool watched)
{
    if (expr == NULL || expr->kind == BRM_TERM_CONSTANT || expr->code[watched] != NULL) {
        return;
    }
    expr_emitter e = {.watched = watched};
    emit_whole(&e, expr);
    e.length = e.first;
    e.code = brm_arena_allocate(&plan->arena, 1,
                                e.length * sizeof *e.code + e.constant_count * CONSTANT_SIZE);
    if (e.code != NULL) {
        emit_whole(&e, expr);
        ((brm_expr *)expr)->code[watched] = e.code; // it is the plan's own
    }
}

void brm_emit_exprs(brm_plan *plan, bool watched)
{
    for (const brm_plan_node *node = plan->nodes; node < plan->nodes + plan->node_count; node++) {
        if (node->kind == BRM_CLAUSE_IF || node->kind == BRM_CLAUSE_WHILE ||
            node->kind == BRM_CLAUSE_CHECK || node->kind == BRM_CLAUSE_WAIT_UNTIL) {
            continue;
        }
        for (uint32_t i = 0; i < node->arg_count; i++) {
            brm_emit_expr(plan, &node->args[i], watched);
        }
        brm_emit_expr(plan, node->value, watched);
        brm_emit_expr(plan, node->second, watched);
        brm_emit_expr(plan, node->third, watched);
    }
}
