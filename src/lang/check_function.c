// The built-in functions: their table, and those that are not formulas.
#include "lang/function.h"
#include "util/edit_distance.h"

typedef brm_function_call call;

static const brm_term *check_chance(const call *self)
{
    const brm_term *p = brm_arg_as(self, 0, BRM_FLOAT);
    if (p != NULL && p->kind == BRM_TERM_CONSTANT &&
        (p->constant.as_float < 0.0F || p->constant.as_float > 1.0F)) {
        brm_complain(&self->checker->diagnostics, &self->args[0]->span, "out-of-range",
                     "a chance is from 0 to 1");
        brm_hint(&self->checker->diagnostics, "for 25%%, write `chance(0.25)`");
        return NULL;
    }
    brm_term model = {BRM_TERM_CHANCE, BRM_BOOL, .operand_count = 1, .operands = &p};
    return brm_compound_term(self->checker, &model, &self->expr->span);
}

static const brm_term *check_hold(const call *self)
{
    const brm_term *operands[2];
    operands[0] = brm_check_expr(self->checker, self->args[0], self->wanted);
    operands[1] = brm_refuse_negative(self->checker, brm_arg_as(self, 1, BRM_DURATION),
                                      &self->args[1]->span, "time");
    if (operands[0] == NULL) {
        return NULL;
    }
    if (operands[0]->aggregate != NULL) {
        brm_complain(&self->checker->diagnostics, &self->args[0]->span, "type-mismatch",
                     "`hold` cannot take a value of type %s", operands[0]->aggregate->name);
        brm_hint(&self->checker->diagnostics, "hold one of its fields or items");
        return NULL;
    }
    brm_term model = {BRM_TERM_HOLD, operands[0]->type, operands[0]->enumeration,
                      .operand_count = 2, .operands = operands};
    return brm_compound_term(self->checker, &model, &self->expr->span);
}

static const brm_term *check_tagged(const call *self)
{
    const brm_word *name = brm_check_bare_name(self->checker, self->args[0], "a tag");
    const brm_variable *tag = name != NULL ? brm_check_tag(self->checker, name) : NULL;
    return brm_variable_term(self->checker, tag, &self->expr->span);
}

static const brm_term *check_len(const call *self)
{
    return brm_operator_term(self->checker, self->op, BRM_INT,
                             brm_check_any_list(self->checker, self->args[0]), NULL,
                             &self->expr->span);
}

static const brm_term *check_contains(const call *self)
{
    const brm_term *list = brm_check_any_list(self->checker, self->args[0]);
    const brm_term *item = list != NULL ? brm_check_as(self->checker, self->args[1],
                                                       BRM_TYPING_OF(list->aggregate->fields))
                                        : NULL;
    return brm_operator_term(self->checker, self->op, BRM_BOOL, list, item, &self->expr->span);
}

static const brm_term *check_claimed(const call *self)
{
    const brm_term *entity = brm_arg_as(self, 0, BRM_ENTITY);
    return brm_compound_term(
        self->checker,
        BRM_MODEL(CLAIMED, BRM_TYPING(BRM_BOOL), .operand_count = 1, .operands = &entity),
        &self->expr->span);
}

static const brm_term *check_stopwatch(const call *self, brm_term_kind kind)
{
    brm_checker *checker = self->checker;
    const brm_span *span = &self->expr->span;
    const char *name = self->args[0]->form == BRM_FORM_NAME ? self->args[0]->name.text : "";
    brm_entry *event = brm_look_up(&checker->body.locals, name) == NULL
                           ? brm_look_up(&checker->names, name)
                           : NULL;
    bool is_of_event = event != NULL && event->form == BRM_FORM_EVENT && kind != BRM_TERM_SUSTAINED;
    const brm_term *operands[] = {
        is_of_event ? brm_constant_term(checker, brm_bool(false), NULL, span)
                    : brm_arg_as(self, 0, BRM_BOOL),
        kind == BRM_TERM_SINCE ? brm_constant_term(checker, brm_duration(0), NULL, span)
                               : brm_refuse_negative(checker, brm_arg_as(self, 1, BRM_DURATION),
                                                     &self->args[1]->span, "time"),
    };
    brm_term model = {kind, kind == BRM_TERM_SINCE ? BRM_DURATION : BRM_BOOL, .operand_count = 2,
                      .operands = operands};
    if (is_of_event) {
        event->is_heeded = true;
        model.callee = event->symbol;
    }
    return !is_of_event || brm_is_ready(checker, event, span)
               ? brm_compound_term(checker, &model, span)
               : NULL;
}

static const brm_term *check_within(const call *self)
{
    return check_stopwatch(self, BRM_TERM_WITHIN);
}

static const brm_term *check_sustained(const call *self)
{
    return check_stopwatch(self, BRM_TERM_SUSTAINED);
}

static const brm_term *check_since(const call *self)
{
    return check_stopwatch(self, BRM_TERM_SINCE);
}

// Where it belongs, check_args.c takes it.
static const brm_term *refuse_follow(const call *self)
{
    brm_complain(&self->checker->diagnostics, &self->expr->span, "misplaced",
                 "`follow` goes only around a whole argument of a task, tree or graph");
    brm_hint(&self->checker->diagnostics, "for example, `walk_to(follow(target))`");
    return NULL;
}

typedef struct function {
    brm_builtin_info info;
    const brm_term *(*check)(const call *self);
    brm_operator op;
} function;

#define FUNCTION(name, example, ...) .info = {name, "function", example, BRM_NAMES(__VA_ARGS__)}

static const function functions[] = {
    {FUNCTION("min", "min(health, 10)", "a", "b"), brm_check_extreme, BRM_OP_MIN},
    {FUNCTION("max", "max(health, 0)", "a", "b"), brm_check_extreme, BRM_OP_MAX},
    {FUNCTION("abs", "abs(offset)", "a"), brm_check_abs, BRM_OP_ABS},
    {FUNCTION("clamp", "clamp(hunger, 0, 1)", "x", "low", "high"), brm_check_clamp, BRM_OP_MIN},
    {FUNCTION("lerp", "lerp(1s, 4s, calm)", "a", "b", "t"), brm_check_lerp, BRM_OP_LERP},
    {FUNCTION("sqrt", "sqrt(hunger)", "x"), brm_check_of_floats, BRM_OP_SQRT},
    {FUNCTION("pow", "pow(hunger, 3)", "x", "y"), brm_check_of_floats, BRM_OP_POW},
    {FUNCTION("exp", "exp(-range)", "x"), brm_check_of_floats, BRM_OP_EXP},
    {FUNCTION("curve", "curve(hunger, 0, 0, 0.5, 0.1, 1, 1)", NULL), brm_check_curve, BRM_OP_CURVE},
    {FUNCTION("int", "int(speed)", "x"), brm_check_int, BRM_OP_TO_INT},
    {FUNCTION("float", "float(health)", "n"), brm_check_float, BRM_OP_TO_FLOAT},
    {FUNCTION("length", "length(velocity)", "v"), brm_check_of_vectors, BRM_OP_LENGTH},
    {FUNCTION("distance", "distance(home, here)", "a", "b"), brm_check_distance, BRM_OP_SUBTRACT},
    {FUNCTION("dot", "dot(facing, velocity)", "a", "b"), brm_check_of_vectors, BRM_OP_DOT},
    {FUNCTION("vec3", "vec3(1, 0, 2)", "x", "y", "z"), brm_check_of_floats, BRM_OP_VEC3},
    {FUNCTION("len", "len(pack)", "list"), check_len, BRM_OP_COUNT},
    {FUNCTION("contains", "contains(seen, target)", "list", "item"), check_contains,
     BRM_OP_CONTAINS},
    {FUNCTION("if", "if(is_day, 20, 5)", "condition", "then", "else"), brm_check_if},
    {FUNCTION("random", "random(1, 6)", "low", "high"), brm_check_random},
    {FUNCTION("chance", "chance(0.25)", "p"), check_chance},
    {FUNCTION("hold", "hold(is_near, 2s)", "value", "time"), check_hold},
    {FUNCTION("tagged", "tagged(busy)", "tag"), check_tagged},
    {FUNCTION("within", "within(sees_player, 2s)", "condition", "time"), check_within},
    {FUNCTION("sustained", "sustained(sees_player, 500ms)", "condition", "time"), check_sustained},
    {FUNCTION("since", "since(hit)", "condition"), check_since},
    {FUNCTION("claimed", "claimed(bed)", "entity"), check_claimed},
    {FUNCTION("follow", "follow(target)", "value"), refuse_follow},
};

#define FUNCTION_COUNT (sizeof functions / sizeof *functions)

static const function *find(const char *name)
{
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        if (strcmp(functions[i].info.name, name) == 0) {
            return &functions[i];
        }
    }
    return NULL;
}

const brm_builtin_info *brm_function_at(size_t index)
{
    return index < FUNCTION_COUNT ? &functions[index].info : NULL;
}

bool brm_is_function(const char *name)
{
    return find(name) != NULL;
}

void brm_offer_functions(brm_suggestion *suggestion)
{
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        brm_suggestion_offer(suggestion, functions[i].info.name);
    }
}

// By its spelling, or as one begins the other: `dist`, `random_range`.
static bool is_near(const char *written, const char *name)
{
    size_t length = strlen(written);
    size_t shorter = brm_least(length, strlen(name));
    return (shorter >= 3 && strncmp(written, name, shorter) == 0) ||
           (length <= BRM_LONGEST_COMPARED &&
            brm_edit_distance(written, length, name, strlen(name)) <= (length + 1) / 3);
}

void brm_hint_functions(brm_checker *checker, const char *written, const char *declared)
{
    const char *near[FUNCTION_COUNT + 1] = {declared};
    size_t count = declared != NULL;
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        near[count] = functions[i].info.name;
        count += is_near(written, near[count]);
    }
    bool lists_all = count == 0;
    for (; lists_all && count < FUNCTION_COUNT; count++) {
        near[count] = functions[count].info.name;
    }
    brm_buffer list = {.allocator = &checker->scratch.allocator};
    for (size_t i = 0; i < count; i++) {
        brm_buffer_add_string(&list, i == 0 ? "`" : i + 1 < count ? ", `" : " or `");
        brm_buffer_add_string(&list, near[i]);
        brm_buffer_add_string(&list, "`");
    }
    brm_hint(&checker->diagnostics,
             lists_all ? "declare it as a `func`, `condition` or `query`, or use %s"
                       : "did you mean %s?",
             brm_buffer_string(&list));
    checker->scratch.failed |= list.failed;
    brm_buffer_free(&list);
}

const brm_term *brm_check_function(brm_checker *checker, const brm_expr_syntax *expr,
                                   brm_typing wanted)
{
    const function *called = find(expr->name.text);
    call self = {checker, expr, {NULL}, wanted, called->op};
    const char *const *params = called->info.params;
    uint32_t count = 0;
    while (params[count] != NULL) {
        count++;
    }
    bool takes_any = count == 0 || (called->check == brm_check_random && expr->args == NULL);
    if (!takes_any && !brm_match_args(checker, &expr->name, expr->args, params, count, self.args)) {
        return NULL;
    }
    return called->check(&self);
}
