// The draft's expressions.
#include <math.h>
#include <string.h>

#include "draft.h"

enum {
    MAX_TERMS = 100000
};

static imp_expr *new_expr(imp_job *job, imp_expr shape)
{
    imp_expr *expr = IMP_NEW(job, imp_expr);
    *expr = shape;
    expr->size = 1;
    for (size_t i = 0; i < 3 && expr->operands[i]; i++) {
        const imp_expr *operand = expr->operands[i];
        expr->depth = operand->depth >= expr->depth ? operand->depth + 1 : expr->depth;
        expr->size += operand->size;
    }
    if (expr->depth > IMP_MAX_DEPTH) {
        imp_fail_limit(job, "levels of nesting in an expression", IMP_MAX_DEPTH);
    }
    if (expr->size > MAX_TERMS) {
        imp_fail_limit(job, "terms in an expression", MAX_TERMS);
    }
    return expr;
}

imp_expr *imp_literal(imp_job *job, brm_type type, const char *text)
{
    return new_expr(job, (imp_expr){.kind = IMP_LITERAL, .type = type, .text = text});
}

static bool is_int(double value)
{
    return value == floor(value) && fabs(value) <= INT32_MAX;
}

static brm_type guess_type(const char *text)
{
    double value;
    if (imp_is_one_of(text, "true false True False TRUE FALSE")) {
        return BRM_BOOL;
    }
    // Leading zeros, or more digits than an int has, mark a code and not an amount.
    if (!imp_parse_number(text, &value) || (text[0] == '0' && imp_is_digit(text[1]))) {
        return BRM_STRING;
    }
    if (strpbrk(text, ".eE")) {
        return BRM_FLOAT;
    }
    return is_int(value) ? BRM_INT : BRM_STRING;
}

imp_expr *imp_guess_literal(imp_job *job, const char *text)
{
    return imp_literal(job, guess_type(text), text);
}

imp_expr *imp_bool(imp_job *job, bool value)
{
    return imp_literal(job, BRM_BOOL, value ? "true" : "false");
}

imp_expr *imp_number(imp_job *job, double value)
{
    return imp_literal(job, is_int(value) ? BRM_INT : BRM_FLOAT,
                       imp_numeral(job, fmax(-1e300, fmin(value, 1e300)), 15));
}

imp_expr *imp_zero(imp_job *job)
{
    return new_expr(job, (imp_expr){.kind = IMP_ZERO});
}

imp_expr *imp_verbatim(imp_job *job, brm_type type, const char *text)
{
    return new_expr(job, (imp_expr){.kind = IMP_VERBATIM, .type = type, .text = text});
}

imp_expr *imp_read(imp_job *job, imp_var *variable)
{
    return new_expr(job, (imp_expr){.kind = IMP_VARIABLE, .variable = variable});
}

imp_expr *imp_ask(imp_job *job, imp_node *call)
{
    brm_type type = call->decl->kind == BRM_DECL_QUERY ? call->decl->type : BRM_BOOL;
    imp_expr shape = {.kind = IMP_CALL, .type = type, .call = call};
    // Listed as operands too, so that they count toward the limits.
    for (size_t i = 0; i < 3 && i < call->args.count; i++) {
        shape.operands[i] = ((imp_arg *)call->args.items[i])->value;
    }
    return new_expr(job, shape);
}

imp_expr *imp_function(imp_job *job, const char *name, brm_type type, imp_expr *a, imp_expr *b)
{
    return new_expr(
        job, (imp_expr){.kind = IMP_FUNCTION, .type = type, .text = name, .operands = {a, b}});
}

bool imp_is_comparison(const char *symbol)
{
    return imp_is_one_of(symbol, "== != < <= > >=");
}

imp_expr *imp_operator(imp_job *job, const char *symbol, imp_expr *a, imp_expr *b)
{
    imp_expr shape = {.kind = IMP_OPERATOR, .text = symbol, .operands = {a, b}};
    if (b && imp_is_comparison(symbol)) {
        shape.type = BRM_BOOL;
        imp_compare_types(job, symbol, a, b);
        imp_compare_types(job, symbol, b, a);
        return new_expr(job, shape);
    }
    bool is_logic = imp_is_one_of(symbol, "and or not");
    if (is_logic) {
        shape.type = BRM_BOOL;
    } else if (b && b->type == BRM_DURATION) {
        shape.type = BRM_DURATION;
    } else if (imp_is(symbol, "/")) {
        shape.type = BRM_FLOAT;
    }
    for (size_t i = 0; i < 2 && shape.operands[i]; i++) {
        imp_hint_expr(shape.operands[i], is_logic ? BRM_BOOL : BRM_FLOAT);
    }
    return new_expr(job, shape);
}

imp_expr *imp_join(imp_job *job, const char *symbol, imp_expr *a, imp_expr *b)
{
    return a ? imp_operator(job, symbol, a, b) : b;
}

imp_expr *imp_compare(imp_job *job, imp_var *variable, const char *symbol, double number)
{
    return imp_operator(job, symbol, imp_read(job, variable), imp_number(job, number));
}

imp_expr *imp_not(imp_job *job, imp_expr *a)
{
    static const char *const opposites[] = {"==", "!=", "<", ">=", ">", "<="};
    if (a->kind == IMP_OPERATOR) {
        if (imp_is(a->text, "not") && a->operands[0]->type == BRM_BOOL) {
            return a->operands[0];
        }
        for (size_t i = 0; i < IMP_COUNT(opposites); i++) {
            if (imp_is(a->text, opposites[i])) {
                return imp_operator(job, opposites[i ^ 1], a->operands[0], a->operands[1]);
            }
        }
    }
    return imp_operator(job, "not", a, NULL);
}

imp_expr *imp_choice(imp_job *job, imp_expr *condition, imp_expr *a, imp_expr *b)
{
    imp_hint_expr(condition, BRM_BOOL);
    return new_expr(job, (imp_expr){.kind = IMP_CHOICE, .operands = {condition, a, b}});
}

imp_expr *imp_item(imp_job *job, imp_var *list, imp_expr *index)
{
    imp_link_item(job, list, NULL);
    return new_expr(job, (imp_expr){.kind = IMP_ITEM, .operands = {imp_read(job, list), index}});
}

imp_expr *imp_duration(imp_job *job, imp_expr *amount, brm_time unit)
{
    double value;
    if (!imp_constant(amount, &value)) {
        const char *one = unit == BRM_SECOND ? "1s" : "1ms";
        return imp_operator(job, "*", amount, imp_verbatim(job, BRM_DURATION, one));
    }
    // Thirty years is for ever, and is still written without an exponent.
    double micros = round(fmin(fmax(value, 0) * (double)unit, 999e12));
    bool in_seconds = micros == 0 || micros >= (double)BRM_SECOND;
    const char *numeral = imp_numeral(job, micros / (in_seconds ? 1e6 : 1e3), 15);
    return imp_verbatim(job, BRM_DURATION, imp_format(job, in_seconds ? "%ss" : "%sms", numeral));
}

bool imp_constant(const imp_expr *expr, double *value)
{
    if (expr->kind != IMP_LITERAL) {
        return false;
    }
    if (guess_type(expr->text) == BRM_BOOL) {
        *value = imp_is_alike(expr->text, "true");
        return true;
    }
    return imp_parse_number(expr->text, value);
}
