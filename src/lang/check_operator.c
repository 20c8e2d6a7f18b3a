// The types of operators.
#include "lang/checker.h"

#define ANY BRM_TYPING(BRM_NONE)

static bool is_number(const brm_term *term)
{
    return term->type == BRM_INT || term->type == BRM_FLOAT;
}

static bool is_scalable(const brm_term *term)
{
    return term->type == BRM_DURATION || term->type == BRM_VEC3;
}

const brm_term *brm_check_unary(brm_checker *checker, const brm_expr_syntax *expr)
{
    if (expr->op == BRM_TOKEN_NOT) {
        const brm_term *operand = brm_check_as(checker, expr->left, BRM_TYPING(BRM_BOOL));
        return brm_operator_term(checker, BRM_OP_NOT, BRM_BOOL, operand, NULL, &expr->span);
    }
    const brm_term *operand = brm_check_expr(checker, expr->left, ANY);
    if (operand == NULL) {
        return NULL;
    }
    if (!is_number(operand) && !is_scalable(operand)) {
        brm_complain(&checker->diagnostics, &expr->span, "type-mismatch",
                     "`-` cannot take a value of type %s", brm_typing_name(BRM_TYPING_OF(operand)));
        brm_hint(&checker->diagnostics,
                 "it takes a number, duration or vec3; for a bool, use `not`");
        return NULL;
    }
    return brm_operator_term(checker, BRM_OP_NEGATE, operand->type, operand, NULL, &expr->span);
}

static const brm_term *check_logic(brm_checker *checker, const brm_expr_syntax *expr)
{
    const brm_term *operands[2];
    operands[0] = brm_check_as(checker, expr->left, BRM_TYPING(BRM_BOOL));
    operands[1] = brm_check_as(checker, expr->right, BRM_TYPING(BRM_BOOL));
    bool is_or = expr->op == BRM_TOKEN_OR;
    if (operands[0] != NULL && operands[1] != NULL && operands[0]->kind == BRM_TERM_CONSTANT) {
        return operands[operands[0]->constant.as_bool == is_or ? 0 : 1];
    }
    brm_term model = {is_or ? BRM_TERM_OR : BRM_TERM_AND, BRM_BOOL, .operand_count = 2,
                      .operands = operands};
    return brm_compound_term(checker, &model, &expr->span);
}

static brm_operator operator_of(brm_token_kind sign)
{
    return sign >= BRM_TOKEN_PLUS ? (brm_operator)(BRM_OP_ADD + (sign - BRM_TOKEN_PLUS))
                                  : (brm_operator)(BRM_OP_EQUAL + (sign - BRM_TOKEN_EQUAL));
}

// The type of the result, for operands that are already converted; else BRM_NONE.
static brm_type result_type(brm_operator op, const brm_term *a, const brm_term *b)
{
    bool alike = brm_is_typed(a, BRM_TYPING_OF(b));
    switch (op) {
    case BRM_OP_ADD:
    case BRM_OP_SUBTRACT:
        return alike && (is_number(a) || is_scalable(a)) ? a->type : BRM_NONE;
    case BRM_OP_MULTIPLY:
    case BRM_OP_DIVIDE:
        if (op == BRM_OP_DIVIDE && alike && a->type == BRM_DURATION) {
            return BRM_FLOAT;
        }
        return (is_scalable(a) ? b->type == BRM_FLOAT : alike && is_number(a)) ? a->type : BRM_NONE;
    case BRM_OP_REMAINDER:
        return alike && a->type == BRM_INT ? BRM_INT : BRM_NONE;
    case BRM_OP_EQUAL:
    case BRM_OP_NOT_EQUAL:
        return alike || brm_have_like_items(BRM_TYPING_OF(a), BRM_TYPING_OF(b)) ? BRM_BOOL
                                                                                : BRM_NONE;
    default:
        return alike && (is_number(a) || a->type == BRM_DURATION || a->type == BRM_ENUM) ? BRM_BOOL
                                                                                         : BRM_NONE;
    }
}

static const char *mismatch_hint(brm_operator op, const brm_term *a, const brm_term *b)
{
    if (op == BRM_OP_REMAINDER) {
        return "it takes two ints";
    }
    if (op == BRM_OP_MULTIPLY || op == BRM_OP_DIVIDE) {
        return "it takes two numbers, or scales a duration or vec3 by a number";
    }
    if ((a->type == BRM_DURATION && is_number(b)) || (is_number(a) && b->type == BRM_DURATION)) {
        return "give the number a unit, as in `2s`";
    }
    if (op == BRM_OP_ADD || op == BRM_OP_SUBTRACT) {
        return "it takes two numbers, two durations or two of vec3";
    }
    return op <= BRM_OP_NOT_EQUAL ? "both sides must be of one type"
                                  : "it takes two numbers, two durations or two of one enum";
}

// Each side may tell the other which enum a bare member belongs to, or what a list is of.
static bool check_sides(brm_checker *checker, const brm_expr_syntax *expr, const brm_term **sides)
{
    const brm_expr_syntax *written[] = {expr->left, expr->right};
    const char *name = expr->left->form == BRM_FORM_NAME ? expr->left->name.text : NULL;
    size_t first = (name != NULL && !brm_is_declared_value(checker, name)) ||
                   expr->left->form == BRM_FORM_LIST;
    const brm_expr_syntax *other = written[1 - first];
    sides[first] = brm_check_expr(checker, written[first], ANY);
    if (sides[first] == NULL && other->form == BRM_FORM_NAME &&
        brm_look_up(&checker->member_names, other->name.text) != NULL) {
        return false;
    }
    sides[1 - first] =
        brm_check_expr(checker, other, sides[first] != NULL ? BRM_TYPING_OF(sides[first]) : ANY);
    return sides[0] != NULL && sides[1] != NULL;
}

const brm_term *brm_check_binary(brm_checker *checker, const brm_expr_syntax *expr)
{
    if (expr->op == BRM_TOKEN_AND || expr->op == BRM_TOKEN_OR) {
        return check_logic(checker, expr);
    }
    const brm_term *sides[2] = {NULL, NULL};
    if (!check_sides(checker, expr, sides)) {
        return NULL;
    }
    brm_operator op = operator_of(expr->op);
    size_t first = op == BRM_OP_MULTIPLY && is_number(sides[0]) && is_scalable(sides[1]);
    const brm_term *a = sides[first];
    const brm_term *b = sides[1 - first];
    if (a->type != b->type) {
        a = brm_as_float(checker, a, &expr->span);
        b = brm_as_float(checker, b, &expr->span);
    }
    if (a == NULL || b == NULL) {
        return NULL;
    }
    brm_type type = result_type(op, a, b);
    if (type == BRM_NONE) {
        brm_complain(&checker->diagnostics, &expr->name.span, "type-mismatch",
                     "`%s` cannot take %s and %s", brm_token_spelling(expr->op),
                     brm_typing_name(BRM_TYPING_OF(sides[0])),
                     brm_typing_name(BRM_TYPING_OF(sides[1])));
        brm_hint(&checker->diagnostics, "%s", mismatch_hint(op, a, b));
        return NULL;
    }
    return brm_operator_term(checker, op, type, a, b, &expr->span);
}
