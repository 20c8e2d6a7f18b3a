// The draft's expressions.
#include <math.h>
#include <string.h>

#include "draft.h"

enum {
    MAX_TERMS = 100000
};

static bri_expr *new_expr(bri_job *job, bri_expr shape)
{
    bri_expr *expr = BRI_NEW(job, bri_expr);
    *expr = shape;
    expr->size = 1;
    for (size_t i = 0; i < 3 && expr->operands[i]; i++) {
        const bri_expr *operand = expr->operands[i];
        expr->depth = operand->depth >= expr->depth ? operand->depth + 1 : expr->depth;
        expr->size += operand->size;
    }
    if (expr->depth > BRI_MAX_DEPTH) {
        bri_fail_limit(job, "levels of nesting in an expression", BRI_MAX_DEPTH);
    }
    if (expr->size > MAX_TERMS) {
        bri_fail_limit(job, "terms in an expression", MAX_TERMS);
    }
    return expr;
}

bri_expr *bri_literal(bri_job *job, brm_type type, const char *text)
{
    return new_expr(job, (bri_expr){.kind = BRI_LITERAL, .type = type, .text = text});
}

static bool is_int(double value)
{
    return value == floor(value) && fabs(value) <= INT32_MAX;
}

static brm_type guess_type(const char *text)
{
    double value;
    if (bri_is_one_of(text, "true false True False TRUE FALSE")) {
        return BRM_BOOL;
    }
    // Leading zeros, or more digits than an int has, mark a code and not an amount.
    if (!bri_parse_number(text, &value) || (text[0] == '0' && bri_is_digit(text[1]))) {
        return BRM_STRING;
    }
    if (strpbrk(text, ".eE")) {
        return BRM_FLOAT;
    }
    return is_int(value) ? BRM_INT : BRM_STRING;
}

bri_expr *bri_guess_literal(bri_job *job, const char *text)
{
    return bri_literal(job, guess_type(text), text);
}

bri_expr *bri_bool(bri_job *job, bool value)
{
    return bri_literal(job, BRM_BOOL, value ? "true" : "false");
}

bri_expr *bri_number(bri_job *job, double value)
{
    return bri_literal(job, is_int(value) ? BRM_INT : BRM_FLOAT,
                       bri_numeral(job, fmax(-1e300, fmin(value, 1e300)), 15));
}

bri_expr *bri_zero(bri_job *job)
{
    return new_expr(job, (bri_expr){.kind = BRI_ZERO});
}

bri_expr *bri_verbatim(bri_job *job, brm_type type, const char *text)
{
    return new_expr(job, (bri_expr){.kind = BRI_VERBATIM, .type = type, .text = text});
}

bri_expr *bri_read(bri_job *job, bri_var *variable)
{
    return new_expr(job, (bri_expr){.kind = BRI_VARIABLE, .variable = variable});
}

bri_expr *bri_ask(bri_job *job, bri_node *call)
{
    brm_type type = call->decl->kind == BRM_DECL_QUERY ? call->decl->type : BRM_BOOL;
    bri_expr shape = {.kind = BRI_CALL, .type = type, .call = call};
    // Listed as operands too, so that they count toward the limits.
    for (size_t i = 0; i < 3 && i < call->args.count; i++) {
        shape.operands[i] = ((bri_arg *)call->args.items[i])->value;
    }
    return new_expr(job, shape);
}

bri_expr *bri_function(bri_job *job, const char *name, brm_type type, bri_expr *a, bri_expr *b)
{
    return new_expr(
        job, (bri_expr){.kind = BRI_FUNCTION, .type = type, .text = name, .operands = {a, b}});
}

bool bri_is_comparison(const char *symbol)
{
    return bri_is_one_of(symbol, "== != < <= > >=");
}

bri_expr *bri_operator(bri_job *job, const char *symbol, bri_expr *a, bri_expr *b)
{
    bri_expr shape = {.kind = BRI_OPERATOR, .text = symbol, .operands = {a, b}};
    if (b && bri_is_comparison(symbol)) {
        shape.type = BRM_BOOL;
        bri_compare_types(job, symbol, a, b);
        bri_compare_types(job, symbol, b, a);
        return new_expr(job, shape);
    }
    bool is_logic = bri_is_one_of(symbol, "and or not");
    if (is_logic) {
        shape.type = BRM_BOOL;
    } else if (b && b->type == BRM_DURATION) {
        shape.type = BRM_DURATION;
    } else if (bri_is(symbol, "/")) {
        shape.type = BRM_FLOAT;
    }
    for (size_t i = 0; i < 2 && shape.operands[i]; i++) {
        bri_hint_expr(shape.operands[i], is_logic ? BRM_BOOL : BRM_FLOAT);
    }
    return new_expr(job, shape);
}

bri_expr *bri_join(bri_job *job, const char *symbol, bri_expr *a, bri_expr *b)
{
    return a ? bri_operator(job, symbol, a, b) : b;
}

bri_expr *bri_compare(bri_job *job, bri_var *variable, const char *symbol, double number)
{
    return bri_operator(job, symbol, bri_read(job, variable), bri_number(job, number));
}

bri_expr *bri_not(bri_job *job, bri_expr *a)
{
    static const char *const opposites[] = {"==", "!=", "<", ">=", ">", "<="};
    if (a->kind == BRI_OPERATOR) {
        if (bri_is(a->text, "not") && a->operands[0]->type == BRM_BOOL) {
            return a->operands[0];
        }
        for (size_t i = 0; i < BRI_COUNT(opposites); i++) {
            if (bri_is(a->text, opposites[i])) {
                return bri_operator(job, opposites[i ^ 1], a->operands[0], a->operands[1]);
            }
        }
    }
    return bri_operator(job, "not", a, NULL);
}

bri_expr *bri_choice(bri_job *job, bri_expr *condition, bri_expr *a, bri_expr *b)
{
    bri_hint_expr(condition, BRM_BOOL);
    return new_expr(job, (bri_expr){.kind = BRI_CHOICE, .operands = {condition, a, b}});
}

bri_expr *bri_item(bri_job *job, bri_var *list, bri_expr *index)
{
    bri_link_item(job, list, NULL);
    return new_expr(job, (bri_expr){.kind = BRI_ITEM, .operands = {bri_read(job, list), index}});
}

bri_expr *bri_duration(bri_job *job, bri_expr *amount, brm_time unit)
{
    double value;
    if (!bri_constant(amount, &value)) {
        const char *one = unit == BRM_SECOND ? "1s" : "1ms";
        return bri_operator(job, "*", amount, bri_verbatim(job, BRM_DURATION, one));
    }
    // Thirty years is for ever, and is still written without an exponent.
    double micros = round(fmin(fmax(value, 0) * (double)unit, 999e12));
    bool in_seconds = micros == 0 || micros >= (double)BRM_SECOND;
    const char *numeral = bri_numeral(job, micros / (in_seconds ? 1e6 : 1e3), 15);
    return bri_verbatim(job, BRM_DURATION, bri_format(job, in_seconds ? "%ss" : "%sms", numeral));
}

bool bri_constant(const bri_expr *expr, double *value)
{
    if (expr->kind != BRI_LITERAL) {
        return false;
    }
    if (guess_type(expr->text) == BRM_BOOL) {
        *value = bri_is_alike(expr->text, "true");
        return true;
    }
    return bri_parse_number(expr->text, value);
}
