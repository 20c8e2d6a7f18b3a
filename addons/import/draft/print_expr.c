// Writes values and expressions as brain text, converting between types where needed.
#include <float.h>
#include <math.h>
#include <string.h>

#include "print.h"

typedef enum binding {
    BINDS_ANYHOW,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_TIGHTEST,
} binding;

static void print(imp_job *job, brm_buffer *out, imp_expr *expr, brm_type type, binding least);

void imp_print_string(imp_job *job, brm_buffer *out, const char *text)
{
    imp_append(job, out, "\"");
    while (*text) {
        const char *start = text;
        uint32_t code = imp_next_code_point(&text);
        if (code == '"' || code == '\\') {
            imp_append(job, out, code == '"' ? "\\\"" : "\\\\");
        } else if (code == '\n' || code == '\t') {
            imp_append(job, out, code == '\n' ? "\\n" : "\\t");
        } else if (imp_is_unprintable(code)) {
            imp_append(job, out, imp_format(job, "\\u{%X}", code));
        } else {
            imp_append_bytes(job, out, start, (size_t)(text - start));
        }
    }
    imp_append(job, out, "\"");
}

static const char *spell_literal(imp_job *job, const imp_expr *literal, brm_type type);

static const char *spell_list(imp_job *job, const imp_expr *literal, brm_type item_type)
{
    imp_list items = literal ? literal->items : (imp_list){0};
    for (const char *text = literal && !items.count ? literal->text : NULL; text && *text;) {
        size_t length = strcspn(text, ";");
        const char *item =
            item_type == BRM_STRING ? imp_copy(job, text, length) : imp_trim(job, text, length);
        imp_push(job, &items, imp_guess_literal(job, item));
        text += length + (text[length] == ';');
    }
    imp_make_room(job, items.count);
    brm_buffer list = {0};
    imp_append(job, &list, "[");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = spell_literal(job, items.items[i], item_type);
        if (!item) {
            imp_fail(job, "", "`%s` is in a list of %ss, but is not one",
                     ((imp_expr *)items.items[i])->text, brm_type_name(item_type));
        }
        imp_append(job, &list, i ? ", " : "");
        imp_append(job, &list, item);
    }
    imp_append(job, &list, "]");
    return list.bytes;
}

const char *imp_type_name(imp_job *job, brm_type type)
{
    enum {
        USUAL_CAPACITY = 64
    };
    if (!imp_item_type(type)) {
        return brm_type_name(type);
    }
    const char *item = brm_type_name(imp_item_type(type));
    return job->longest_list > USUAL_CAPACITY
               ? imp_format(job, "list<%s, %zu>", item, job->longest_list)
               : imp_format(job, "list<%s>", item);
}

// As part of a name.
static const char *type_word(imp_job *job, brm_type type)
{
    return imp_item_type(type) ? imp_format(job, "%s_list", brm_type_name(imp_item_type(type)))
                               : brm_type_name(type);
}

// NULL if the literal cannot be of that type.
static const char *spell_literal(imp_job *job, const imp_expr *literal, brm_type type)
{
    static const char *const zeros[] = {
        [BRM_BOOL] = "false",         [BRM_INT] = "0",       [BRM_FLOAT] = "0",
        [BRM_VEC3] = "vec3(0, 0, 0)", [BRM_ENTITY] = "none", [BRM_DURATION] = "0s",
    };
    const char *text = literal && literal->text ? literal->text : "";
    if (literal && literal->kind == IMP_VERBATIM) {
        return literal->type == type ? text : NULL;
    }
    if (imp_item_type(type)) {
        return spell_list(job, literal, imp_item_type(type));
    }
    if (type == BRM_STRING) {
        brm_buffer quoted = {0};
        imp_print_string(job, &quoted, text);
        return quoted.bytes;
    }
    double value;
    if (!*text) {
        return zeros[type];
    }
    if (!imp_constant(literal, &value)) {
        return NULL;
    }
    if (type == BRM_BOOL) {
        return value != 0 ? "true" : "false";
    }
    if (type == BRM_INT) {
        double whole = trunc(fmax(-INT32_MAX, fmin(value, INT32_MAX)));
        if (whole != value) {
            imp_warn(job, "%s is not a 32-bit int, and becomes %.0f", text, whole);
        }
        return imp_numeral(job, whole, 15);
    }
    if (type != BRM_FLOAT) {
        return NULL;
    }
    value = fabs(value) < FLT_MIN ? 0 : fmax(-3.4e38, fmin(value, 3.4e38));
    return imp_numeral(job, value, fabs(value) > INT32_MAX ? 9 : 15);
}

void imp_print_constant(imp_job *job, brm_buffer *out, const imp_expr *literal, brm_type type)
{
    const char *text = spell_literal(job, literal, type);
    if (!text) {
        imp_warn(job, "the value %s is not a %s, and is left out", literal->text,
                 imp_type_name(job, type));
        text = spell_literal(job, NULL, type);
    }
    imp_append(job, out, text);
}

void imp_print_args(imp_job *job, brm_buffer *out, const imp_node *node)
{
    for (size_t i = 0; i < node->args.count; i++) {
        const imp_arg *arg = node->args.items[i];
        const char *name = arg->param ? arg->param->name : arg->option;
        imp_append(job, out, i ? ", " : "(");
        if (name) {
            imp_append(job, out, name);
            imp_append(job, out, ": ");
        }
        imp_print_expr(job, out, arg->value, arg->param ? imp_var_type(arg->param) : arg->type);
    }
    imp_append(job, out, node->args.count ? ")" : "");
}

// Hands what the language cannot do to a query. Its first parameter is of `types[0]`, and so on.
static void print_helper(imp_job *job, brm_buffer *out, const char *name, brm_type result,
                         imp_expr *const operands[3], const brm_type types[3])
{
    static const char *const param_names[] = {"a", "b", "c"};
    imp_decl *query = imp_declare_helper(job, BRM_DECL_QUERY, name, result);
    for (size_t i = 0; i < 3 && operands[i]; i++) {
        imp_must_hold(imp_param(job, query, param_names[i]), types[i]);
    }
    imp_name_helper(job, query);
    imp_warn(job, "a brain cannot work this out itself, so the game must bind `%s`", query->name);
    imp_append(job, out, query->name);
    for (size_t i = 0; i < 3 && operands[i]; i++) {
        imp_append(job, out, i ? ", " : "(");
        imp_print_expr(job, out, operands[i], types[i]);
    }
    imp_append(job, out, ")");
}

static binding binding_of(const imp_expr *expr)
{
    const char *symbol = expr->text;
    if (!expr->operands[1]) {
        return imp_is(symbol, "not") ? BINDS_NOT : BINDS_SIGN;
    }
    if (imp_is_one_of(symbol, "or and")) {
        return imp_is(symbol, "or") ? BINDS_OR : BINDS_AND;
    }
    if (imp_is_comparison(symbol)) {
        return BINDS_COMPARISON;
    }
    return imp_is_one_of(symbol, "+ -") ? BINDS_SUM : BINDS_PRODUCT;
}

static bool is_number(brm_type type)
{
    return type == BRM_BOOL || type == BRM_INT || type == BRM_FLOAT;
}

// Text that is compared with a number is read as a number.
static brm_type type_to_compare(imp_expr *expr, imp_expr *other)
{
    brm_type type = imp_expr_type(expr);
    double value;
    if (type != BRM_STRING || !is_number(imp_expr_type(other))) {
        return type;
    }
    if (expr->kind == IMP_LITERAL && !*expr->text) {
        return BRM_BOOL;
    }
    if (imp_constant(expr, &value)) {
        return value == trunc(value) ? BRM_INT : BRM_FLOAT;
    }
    return type;
}

static brm_type operand_type(imp_expr *expr)
{
    imp_expr *a = expr->operands[0];
    imp_expr *b = expr->operands[1];
    if (binding_of(expr) != BINDS_COMPARISON) {
        return imp_expr_type(expr);
    }
    brm_type type = imp_wider_type(type_to_compare(a, b), type_to_compare(b, a));
    if (imp_is_one_of(expr->text, "== !=")) {
        return type;
    }
    bool is_all_text = imp_expr_type(a) == BRM_STRING && imp_expr_type(b) == BRM_STRING;
    return is_all_text ? BRM_STRING : type == BRM_INT || type == BRM_BOOL ? BRM_INT : BRM_FLOAT;
}

static void print_binary(imp_job *job, brm_buffer *out, imp_expr *expr, brm_type type)
{
    imp_expr *a = expr->operands[0];
    imp_expr *b = expr->operands[1];
    binding own = binding_of(expr);
    if (imp_is(expr->text, "/") && imp_expr_type(a) != BRM_FLOAT) {
        // Ints would be divided as ints.
        imp_append(job, out, "float(");
        print(job, out, a, is_number(imp_expr_type(a)) ? BRM_INT : BRM_FLOAT, BINDS_ANYHOW);
        imp_append(job, out, ")");
    } else {
        bool is_scale = type == BRM_DURATION && imp_expr_type(a) != BRM_DURATION;
        print(job, out, a, is_scale ? BRM_FLOAT : type, own == BINDS_COMPARISON ? own + 1 : own);
    }
    imp_append(job, out, imp_is(expr->text, "..") ? ".." : imp_format(job, " %s ", expr->text));
    print(job, out, b, type, own <= BINDS_AND ? own : own + 1);
}

// `flag == true` is `flag`. NULL if `expr` is not like that.
static imp_expr *without_bool_literal(imp_job *job, imp_expr *expr)
{
    double value;
    if (!imp_is_one_of(expr->text, "== !=") || imp_expr_type(expr->operands[0]) != BRM_BOOL ||
        !imp_constant(expr->operands[1], &value) || (value != 0 && value != 1)) {
        return NULL;
    }
    return (value == 1) == imp_is(expr->text, "==") ? expr->operands[0]
                                                    : imp_not(job, expr->operands[0]);
}

static void print_operator(imp_job *job, brm_buffer *out, imp_expr *expr, binding least)
{
    static const brm_type strings[] = {BRM_STRING, BRM_STRING, BRM_NONE};
    imp_expr *plain = without_bool_literal(job, expr);
    if (plain) {
        print(job, out, plain, BRM_BOOL, least);
        return;
    }
    binding own = binding_of(expr);
    brm_type type = operand_type(expr);
    if (type == BRM_STRING && own == BINDS_SUM) {
        print_helper(job, out, "join_strings", BRM_STRING, expr->operands, strings);
        return;
    }
    imp_append(job, out, own < least ? "(" : "");
    if (!expr->operands[1]) {
        imp_append(job, out, own == BINDS_NOT ? "not " : "-");
        print(job, out, expr->operands[0], type, BINDS_TIGHTEST);
    } else if (type == BRM_STRING && !imp_is_one_of(expr->text, "== !=")) {
        print_helper(job, out, "compare_strings", BRM_INT, expr->operands, strings);
        imp_append(job, out, imp_format(job, " %s 0", expr->text));
    } else {
        print_binary(job, out, expr, type);
    }
    imp_append(job, out, own < least ? ")" : "");
}

static void print_choice(imp_job *job, brm_buffer *out, imp_expr *expr)
{
    for (size_t i = 0; i < 3; i++) {
        imp_append(job, out, i ? ", " : "if(");
        imp_print_expr(job, out, expr->operands[i], i ? imp_expr_type(expr) : BRM_BOOL);
    }
    imp_append(job, out, ")");
}

static void print_function(imp_job *job, brm_buffer *out, const char *name,
                           imp_expr *const operands[2], brm_type operand_types)
{
    imp_append(job, out, name);
    for (size_t i = 0; i < 2 && operands[i]; i++) {
        imp_append(job, out, i ? ", " : "(");
        imp_print_expr(job, out, operands[i], operand_types);
    }
    imp_append(job, out, ")");
}

static void print_conversion(imp_job *job, brm_buffer *out, imp_expr *expr, brm_type type,
                             binding least)
{
    brm_type own = imp_expr_type(expr);
    if (own == BRM_INT && type == BRM_FLOAT) {
        print(job, out, expr, own, least);
    } else if (type == BRM_BOOL && (is_number(own) || own == BRM_ENTITY)) {
        print(job, out, imp_operator(job, "!=", expr, imp_zero(job)), type, least);
    } else if (is_number(own) && is_number(type)) {
        print_function(job, out, "int", (imp_expr *[]){expr, NULL}, own);
    } else {
        const char *name = imp_format(job, "%s_to_%s", type_word(job, own), type_word(job, type));
        print_helper(job, out, name, type, (imp_expr *[]){expr, NULL, NULL},
                     (brm_type[]){own, BRM_NONE, BRM_NONE});
    }
}

static void print(imp_job *job, brm_buffer *out, imp_expr *expr, brm_type type, binding least)
{
    if (expr->kind == IMP_LITERAL || expr->kind == IMP_ZERO || expr->kind == IMP_VERBATIM) {
        const char *text = spell_literal(job, expr, type);
        if (text) {
            bool is_signed = *text == '-' && least > BINDS_SIGN;
            imp_append(job, out, is_signed ? imp_format(job, "(%s)", text) : text);
            return;
        }
    }
    if (imp_expr_type(expr) != type) {
        print_conversion(job, out, expr, type, least);
    } else if (expr->kind == IMP_VARIABLE) {
        imp_append(job, out, imp_unalias(expr->variable)->name);
    } else if (expr->kind == IMP_CALL) {
        imp_append(job, out, expr->call->decl->name);
        imp_print_args(job, out, expr->call);
    } else if (expr->kind == IMP_FUNCTION && imp_is_one_of(expr->text, "len contains")) {
        print_function(job, out, expr->text, expr->operands, BRM_NONE);
    } else if (expr->kind == IMP_FUNCTION) {
        print_function(job, out, expr->text, expr->operands,
                       imp_is_one_of(expr->text, "min max") ? type : BRM_FLOAT);
    } else if (expr->kind == IMP_CHOICE) {
        print_choice(job, out, expr);
    } else if (expr->kind == IMP_ITEM) {
        imp_print_expr(job, out, expr->operands[0], BRM_NONE);
        imp_append(job, out, "[");
        imp_print_expr(job, out, expr->operands[1], BRM_INT);
        imp_append(job, out, "]");
    } else {
        print_operator(job, out, expr, least);
    }
}

void imp_print_expr(imp_job *job, brm_buffer *out, imp_expr *expr, brm_type type)
{
    type = type == BRM_NONE ? imp_expr_type(expr) : type;
    print(job, out, expr, type == BRM_NONE ? BRM_STRING : type, BINDS_ANYHOW);
}
