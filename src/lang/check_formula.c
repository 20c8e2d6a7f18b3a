// The built-in functions of numbers and vectors.
#include "lang/function.h"

typedef brm_function_call call;

static const brm_term *apply(const call *self, brm_type type, const brm_term *a, const brm_term *b)
{
    return brm_operator_term(self->checker, self->op, type, a, b, &self->expr->span);
}

static const brm_term *refuse(const call *self, size_t index, const brm_term *found,
                              const char *takes)
{
    brm_complain(&self->checker->diagnostics, &self->args[index]->span, "type-mismatch",
                 "`%s` cannot take a value of type %s", self->expr->name.text,
                 brm_typing_name(BRM_TYPING_OF(found)));
    brm_hint(&self->checker->diagnostics, "it takes %s", takes);
    return NULL;
}

static const brm_term *quantity(const call *self, size_t index)
{
    const brm_term *term = brm_arg_as(self, index, BRM_NONE);
    if (term == NULL || term->type == BRM_INT || term->type == BRM_FLOAT ||
        term->type == BRM_DURATION) {
        return term;
    }
    return refuse(self, index, term, "numbers or durations");
}

// Gives the first `count` terms one type, making ints floats if any is one.
static bool make_alike(const call *self, const brm_term **terms,
                       const brm_expr_syntax *const *written, size_t count)
{
    bool has_float = false;
    for (size_t i = 0; i < count; i++) {
        if (terms[i] == NULL) {
            return false;
        }
        has_float |= terms[i]->type == BRM_FLOAT;
    }
    terms[0] = has_float ? brm_as_float(self->checker, terms[0], &written[0]->span) : terms[0];
    bool are_alike = terms[0] != NULL;
    for (size_t i = 1; are_alike && i < count; i++) {
        terms[i] = brm_convert(self->checker, terms[i], BRM_TYPING_OF(terms[0]), &written[i]->span);
        are_alike = terms[i] != NULL;
    }
    return are_alike;
}

static bool take_quantities(const call *self, const brm_term **terms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        terms[i] = quantity(self, i);
    }
    return make_alike(self, terms, self->args, count);
}

static const brm_term *apply_to(const call *self, brm_type type, const brm_term *const *operands,
                                uint32_t count)
{
    return brm_compound_term(self->checker,
                             BRM_MODEL(OPERATOR, BRM_TYPING(type), .operand_count = count,
                                       .operands = operands, .op = self->op),
                             &self->expr->span);
}

const brm_term *brm_check_extreme(const call *self)
{
    const brm_term *terms[2];
    return take_quantities(self, terms, 2) ? apply(self, terms[0]->type, terms[0], terms[1]) : NULL;
}

const brm_term *brm_check_clamp(const call *self)
{
    const brm_term *terms[3];
    if (!take_quantities(self, terms, 3)) {
        return NULL;
    }
    brm_type type = terms[0]->type;
    const brm_term *raised =
        brm_operator_term(self->checker, BRM_OP_MAX, type, terms[0], terms[1], &self->expr->span);
    return apply(self, type, raised, terms[2]);
}

const brm_term *brm_check_abs(const call *self)
{
    const brm_term *a = quantity(self, 0);
    return a != NULL ? apply(self, a->type, a, NULL) : NULL;
}

const brm_term *brm_check_int(const call *self)
{
    const brm_term *a = brm_arg_as(self, 0, BRM_NONE);
    if (a == NULL || a->type == BRM_INT) {
        return a;
    }
    if (a->type != BRM_FLOAT && a->type != BRM_BOOL && a->type != BRM_ENUM) {
        return refuse(self, 0, a, "a float, bool or enum; for seconds, write `int(time / 1s)`");
    }
    return apply(self, BRM_INT, a, NULL);
}

const brm_term *brm_check_float(const call *self)
{
    return brm_arg_as(self, 0, BRM_FLOAT);
}

static const brm_term *apply_to_each_as(const call *self, brm_type type, brm_type result)
{
    const brm_term *operands[3] = {NULL};
    uint32_t count = 0;
    for (; count < 3 && self->args[count] != NULL; count++) {
        operands[count] = brm_arg_as(self, count, type);
    }
    return apply_to(self, result, operands, count);
}

const brm_term *brm_check_of_floats(const call *self)
{
    return apply_to_each_as(self, BRM_FLOAT, self->op == BRM_OP_VEC3 ? BRM_VEC3 : BRM_FLOAT);
}

const brm_term *brm_check_of_vectors(const call *self)
{
    return apply_to_each_as(self, BRM_VEC3, BRM_FLOAT);
}

const brm_term *brm_check_distance(const call *self)
{
    const brm_term *between = apply_to_each_as(self, BRM_VEC3, BRM_VEC3);
    return brm_operator_term(self->checker, BRM_OP_LENGTH, BRM_FLOAT, between, NULL,
                             &self->expr->span);
}

const brm_term *brm_check_lerp(const call *self)
{
    const brm_term *terms[3];
    for (size_t i = 0; i < 3; i++) {
        terms[i] = brm_as_float(self->checker, brm_arg_as(self, i, i < 2 ? BRM_NONE : BRM_FLOAT),
                                &self->args[i]->span);
    }
    if (terms[0] != NULL && terms[0]->type != BRM_FLOAT && terms[0]->type != BRM_DURATION &&
        terms[0]->type != BRM_VEC3) {
        return refuse(self, 0, terms[0], "numbers, durations or vectors");
    }
    return make_alike(self, terms, self->args, 2) ? apply_to(self, terms[0]->type, terms, 3) : NULL;
}

static bool goes_back(const brm_term *before, const brm_term *x)
{
    return before != NULL && x != NULL && before->kind == BRM_TERM_CONSTANT &&
           x->kind == BRM_TERM_CONSTANT && x->constant.as_float < before->constant.as_float;
}

const brm_term *brm_check_curve(const call *self)
{
    brm_diagnostics *diagnostics = &self->checker->diagnostics;
    const brm_term **terms = brm_borrow(self->checker, BRM_MAX_PARAMS, sizeof(brm_term *));
    uint32_t count = 0;
    const brm_arg_syntax *arg = self->expr->args;
    for (; terms != NULL && arg != NULL && arg->name.text == NULL && count < BRM_MAX_PARAMS;
         arg = arg->next, count++) {
        terms[count] = brm_check_as(self->checker, arg->value, BRM_TYPING(BRM_FLOAT));
        if (count >= 3 && count % 2 == 1 && goes_back(terms[count - 2], terms[count])) {
            brm_complain(diagnostics, &arg->value->span, "out-of-range",
                         "this point comes before the last one");
            brm_hint(diagnostics, "write each point as `x, y`, in order of `x`");
            return NULL;
        }
    }
    if (arg != NULL || count < 5 || count % 2 == 0) {
        brm_complain(
            diagnostics, &self->expr->span, arg != NULL ? "extra-argument" : "missing-argument",
            "`curve` takes a value, and then from 2 to 31 points as `x, y`, without names");
        brm_hint(diagnostics, "for example, `curve(hunger, 0, 0, 0.5, 0.1, 1, 1)`");
        return NULL;
    }
    return apply_to(self, BRM_FLOAT, terms, count);
}

const brm_term *brm_check_random(const call *self)
{
    const brm_term *ends[2];
    if (self->expr->args == NULL) {
        ends[0] = brm_constant_term(self->checker, brm_float(0), NULL, &self->expr->span);
        ends[1] = brm_constant_term(self->checker, brm_float(1), NULL, &self->expr->span);
    }
    if (self->expr->args != NULL ? !take_quantities(self, ends, 2) : ends[0] == NULL) {
        return NULL;
    }
    return brm_compound_term(self->checker,
                             BRM_MODEL(RANDOM, *ends[0], .operand_count = 2, .operands = ends),
                             &self->expr->span);
}

const brm_term *brm_check_if(const call *self)
{
    const brm_term *terms[3] = {brm_arg_as(self, 0, BRM_BOOL)};
    bool is_list = self->wanted.type == BRM_LIST;
    terms[1] =
        (is_list ? brm_check_as : brm_check_expr)(self->checker, self->args[1], self->wanted);
    terms[2] = terms[1] != NULL
                   ? brm_check_expr(self->checker, self->args[2], BRM_TYPING_OF(terms[1]))
                   : NULL;
    if (terms[0] == NULL || !make_alike(self, terms + 1, self->args + 1, 2)) {
        return NULL;
    }
    if (terms[0]->kind == BRM_TERM_CONSTANT) {
        return terms[terms[0]->constant.as_bool ? 1 : 2];
    }
    return brm_compound_term(self->checker,
                             BRM_MODEL(IF, *terms[1], .operand_count = 3, .operands = terms),
                             &self->expr->span);
}
