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

static void print(bri_job *job, brm_buffer *out, bri_expr *expr, brm_type type, binding least);

void bri_print_string(bri_job *job, brm_buffer *out, const char *text)
{
    bri_append(job, out, "\"");
    while (*text) {
        const char *start = text;
        uint32_t code = bri_next_code_point(&text);
        if (code == '"' || code == '\\') {
            bri_append(job, out, code == '"' ? "\\\"" : "\\\\");
        } else if (code == '\n' || code == '\t') {
            bri_append(job, out, code == '\n' ? "\\n" : "\\t");
        } else if (bri_is_unprintable(code)) {
            bri_append(job, out, bri_format(job, "\\u{%X}", code));
        } else {
            bri_append_bytes(job, out, start, (size_t)(text - start));
        }
    }
    bri_append(job, out, "\"");
}

static const char *spell_literal(bri_job *job, const bri_expr *literal, brm_type type);

static const char *spell_list(bri_job *job, const bri_expr *literal, brm_type item_type)
{
    bri_list items = literal ? literal->items : (bri_list){0};
    for (const char *text = literal && !items.count ? literal->text : NULL; text && *text;) {
        size_t length = strcspn(text, ";");
        const char *item =
            item_type == BRM_STRING ? bri_copy(job, text, length) : bri_trim(job, text, length);
        bri_push(job, &items, bri_guess_literal(job, item));
        text += length + (text[length] == ';');
    }
    bri_make_room(job, items.count);
    brm_buffer list = {0};
    bri_append(job, &list, "[");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = spell_literal(job, items.items[i], item_type);
        if (!item) {
            bri_fail(job, "", "`%s` is in a list of %ss, but is not one",
                     ((bri_expr *)items.items[i])->text, brm_type_name(item_type));
        }
        bri_append(job, &list, i ? ", " : "");
        bri_append(job, &list, item);
    }
    bri_append(job, &list, "]");
    return list.bytes;
}

const char *bri_type_name(bri_job *job, brm_type type)
{
    enum {
        USUAL_CAPACITY = 64
    };
    if (!bri_item_type(type)) {
        return brm_type_name(type);
    }
    const char *item = brm_type_name(bri_item_type(type));
    return job->longest_list > USUAL_CAPACITY
               ? bri_format(job, "list<%s, %zu>", item, job->longest_list)
               : bri_format(job, "list<%s>", item);
}

// As part of a name.
static const char *type_word(bri_job *job, brm_type type)
{
    return bri_item_type(type) ? bri_format(job, "%s_list", brm_type_name(bri_item_type(type)))
                               : brm_type_name(type);
}

// NULL if the literal cannot be of that type.
static const char *spell_literal(bri_job *job, const bri_expr *literal, brm_type type)
{
    static const char *const zeros[] = {
        [BRM_BOOL] = "false",         [BRM_INT] = "0",       [BRM_FLOAT] = "0",
        [BRM_VEC3] = "vec3(0, 0, 0)", [BRM_ENTITY] = "none", [BRM_DURATION] = "0s",
    };
    const char *text = literal && literal->text ? literal->text : "";
    if (literal && literal->kind == BRI_VERBATIM) {
        return literal->type == type ? text : NULL;
    }
    if (bri_item_type(type)) {
        return spell_list(job, literal, bri_item_type(type));
    }
    if (type == BRM_STRING) {
        brm_buffer quoted = {0};
        bri_print_string(job, &quoted, text);
        return quoted.bytes;
    }
    double value;
    if (!*text) {
        return zeros[type];
    }
    if (!bri_constant(literal, &value)) {
        return NULL;
    }
    if (type == BRM_BOOL) {
        return value != 0 ? "true" : "false";
    }
    if (type == BRM_INT) {
        double whole = trunc(fmax(-INT32_MAX, fmin(value, INT32_MAX)));
        if (whole != value) {
            bri_warn(job, "%s is not a 32-bit int, and becomes %.0f", text, whole);
        }
        return bri_numeral(job, whole, 15);
    }
    if (type != BRM_FLOAT) {
        return NULL;
    }
    value = fabs(value) < FLT_MIN ? 0 : fmax(-3.4e38, fmin(value, 3.4e38));
    return bri_numeral(job, value, fabs(value) > INT32_MAX ? 9 : 15);
}

void bri_print_constant(bri_job *job, brm_buffer *out, const bri_expr *literal, brm_type type)
{
    const char *text = spell_literal(job, literal, type);
    if (!text) {
        bri_warn(job, "the value %s is not a %s, and is left out", literal->text,
                 bri_type_name(job, type));
        text = spell_literal(job, NULL, type);
    }
    bri_append(job, out, text);
}

void bri_print_args(bri_job *job, brm_buffer *out, const bri_node *node)
{
    for (size_t i = 0; i < node->args.count; i++) {
        const bri_arg *arg = node->args.items[i];
        const char *name = arg->param ? arg->param->name : arg->option;
        bri_append(job, out, i ? ", " : "(");
        if (name) {
            bri_append(job, out, name);
            bri_append(job, out, ": ");
        }
        bri_print_expr(job, out, arg->value, arg->param ? bri_var_type(arg->param) : arg->type);
    }
    bri_append(job, out, node->args.count ? ")" : "");
}

// Hands what the language cannot do to a query. Its first parameter is of `types[0]`, and so on.
static void print_helper(bri_job *job, brm_buffer *out, const char *name, brm_type result,
                         bri_expr *const operands[3], const brm_type types[3])
{
    static const char *const param_names[] = {"a", "b", "c"};
    bri_decl *query = bri_declare_helper(job, BRM_DECL_QUERY, name, result);
    for (size_t i = 0; i < 3 && operands[i]; i++) {
        bri_must_hold(bri_param(job, query, param_names[i]), types[i]);
    }
    bri_name_helper(job, query);
    bri_warn(job, "a brain cannot work this out itself, so the game must bind `%s`", query->name);
    bri_append(job, out, query->name);
    for (size_t i = 0; i < 3 && operands[i]; i++) {
        bri_append(job, out, i ? ", " : "(");
        bri_print_expr(job, out, operands[i], types[i]);
    }
    bri_append(job, out, ")");
}

static binding binding_of(const bri_expr *expr)
{
    const char *symbol = expr->text;
    if (!expr->operands[1]) {
        return bri_is(symbol, "not") ? BINDS_NOT : BINDS_SIGN;
    }
    if (bri_is_one_of(symbol, "or and")) {
        return bri_is(symbol, "or") ? BINDS_OR : BINDS_AND;
    }
    if (bri_is_comparison(symbol)) {
        return BINDS_COMPARISON;
    }
    return bri_is_one_of(symbol, "+ -") ? BINDS_SUM : BINDS_PRODUCT;
}

static bool is_number(brm_type type)
{
    return type == BRM_BOOL || type == BRM_INT || type == BRM_FLOAT;
}

// Text that is compared with a number is read as a number.
static brm_type type_to_compare(bri_expr *expr, bri_expr *other)
{
    brm_type type = bri_expr_type(expr);
    double value;
    if (type != BRM_STRING || !is_number(bri_expr_type(other))) {
        return type;
    }
    if (expr->kind == BRI_LITERAL && !*expr->text) {
        return BRM_BOOL;
    }
    if (bri_constant(expr, &value)) {
        return value == trunc(value) ? BRM_INT : BRM_FLOAT;
    }
    return type;
}

static brm_type operand_type(bri_expr *expr)
{
    bri_expr *a = expr->operands[0];
    bri_expr *b = expr->operands[1];
    if (binding_of(expr) != BINDS_COMPARISON) {
        return bri_expr_type(expr);
    }
    brm_type type = bri_wider_type(type_to_compare(a, b), type_to_compare(b, a));
    if (bri_is_one_of(expr->text, "== !=")) {
        return type;
    }
    bool is_all_text = bri_expr_type(a) == BRM_STRING && bri_expr_type(b) == BRM_STRING;
    return is_all_text ? BRM_STRING : type == BRM_INT || type == BRM_BOOL ? BRM_INT : BRM_FLOAT;
}

static void print_binary(bri_job *job, brm_buffer *out, bri_expr *expr, brm_type type)
{
    bri_expr *a = expr->operands[0];
    bri_expr *b = expr->operands[1];
    binding own = binding_of(expr);
    if (bri_is(expr->text, "/") && bri_expr_type(a) != BRM_FLOAT) {
        // Ints would be divided as ints.
        bri_append(job, out, "float(");
        print(job, out, a, is_number(bri_expr_type(a)) ? BRM_INT : BRM_FLOAT, BINDS_ANYHOW);
        bri_append(job, out, ")");
    } else {
        bool is_scale = type == BRM_DURATION && bri_expr_type(a) != BRM_DURATION;
        print(job, out, a, is_scale ? BRM_FLOAT : type, own == BINDS_COMPARISON ? own + 1 : own);
    }
    bri_append(job, out, bri_is(expr->text, "..") ? ".." : bri_format(job, " %s ", expr->text));
    print(job, out, b, type, own <= BINDS_AND ? own : own + 1);
}

// `flag == true` is `flag`. NULL if `expr` is not like that.
static bri_expr *without_bool_literal(bri_job *job, bri_expr *expr)
{
    double value;
    if (!bri_is_one_of(expr->text, "== !=") || bri_expr_type(expr->operands[0]) != BRM_BOOL ||
        !bri_constant(expr->operands[1], &value) || (value != 0 && value != 1)) {
        return NULL;
    }
    return (value == 1) == bri_is(expr->text, "==") ? expr->operands[0]
                                                    : bri_not(job, expr->operands[0]);
}

static void print_operator(bri_job *job, brm_buffer *out, bri_expr *expr, binding least)
{
    static const brm_type strings[] = {BRM_STRING, BRM_STRING, BRM_NONE};
    bri_expr *plain = without_bool_literal(job, expr);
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
    bri_append(job, out, own < least ? "(" : "");
    if (!expr->operands[1]) {
        bri_append(job, out, own == BINDS_NOT ? "not " : "-");
        print(job, out, expr->operands[0], type, BINDS_TIGHTEST);
    } else if (type == BRM_STRING && !bri_is_one_of(expr->text, "== !=")) {
        print_helper(job, out, "compare_strings", BRM_INT, expr->operands, strings);
        bri_append(job, out, bri_format(job, " %s 0", expr->text));
    } else {
        print_binary(job, out, expr, type);
    }
    bri_append(job, out, own < least ? ")" : "");
}

static void print_choice(bri_job *job, brm_buffer *out, bri_expr *expr)
{
    for (size_t i = 0; i < 3; i++) {
        bri_append(job, out, i ? ", " : "if(");
        bri_print_expr(job, out, expr->operands[i], i ? bri_expr_type(expr) : BRM_BOOL);
    }
    bri_append(job, out, ")");
}

static void print_function(bri_job *job, brm_buffer *out, const char *name,
                           bri_expr *const operands[2], brm_type operand_types)
{
    bri_append(job, out, name);
    for (size_t i = 0; i < 2 && operands[i]; i++) {
        bri_append(job, out, i ? ", " : "(");
        bri_print_expr(job, out, operands[i], operand_types);
    }
    bri_append(job, out, ")");
}

static void print_conversion(bri_job *job, brm_buffer *out, bri_expr *expr, brm_type type,
                             binding least)
{
    brm_type own = bri_expr_type(expr);
    if (own == BRM_INT && type == BRM_FLOAT) {
        print(job, out, expr, own, least);
    } else if (type == BRM_BOOL && (is_number(own) || own == BRM_ENTITY)) {
        print(job, out, bri_operator(job, "!=", expr, bri_zero(job)), type, least);
    } else if (is_number(own) && is_number(type)) {
        print_function(job, out, "int", (bri_expr *[]){expr, NULL}, own);
    } else {
        const char *name = bri_format(job, "%s_to_%s", type_word(job, own), type_word(job, type));
        print_helper(job, out, name, type, (bri_expr *[]){expr, NULL, NULL},
                     (brm_type[]){own, BRM_NONE, BRM_NONE});
    }
}

static void print(bri_job *job, brm_buffer *out, bri_expr *expr, brm_type type, binding least)
{
    if (expr->kind == BRI_LITERAL || expr->kind == BRI_ZERO || expr->kind == BRI_VERBATIM) {
        const char *text = spell_literal(job, expr, type);
        if (text) {
            bool is_signed = *text == '-' && least > BINDS_SIGN;
            bri_append(job, out, is_signed ? bri_format(job, "(%s)", text) : text);
            return;
        }
    }
    if (bri_expr_type(expr) != type) {
        print_conversion(job, out, expr, type, least);
    } else if (expr->kind == BRI_VARIABLE) {
        bri_append(job, out, bri_unalias(expr->variable)->name);
    } else if (expr->kind == BRI_CALL) {
        bri_append(job, out, expr->call->decl->name);
        bri_print_args(job, out, expr->call);
    } else if (expr->kind == BRI_FUNCTION && bri_is_one_of(expr->text, "len contains")) {
        print_function(job, out, expr->text, expr->operands, BRM_NONE);
    } else if (expr->kind == BRI_FUNCTION) {
        print_function(job, out, expr->text, expr->operands,
                       bri_is_one_of(expr->text, "min max") ? type : BRM_FLOAT);
    } else if (expr->kind == BRI_CHOICE) {
        print_choice(job, out, expr);
    } else if (expr->kind == BRI_ITEM) {
        bri_print_expr(job, out, expr->operands[0], BRM_NONE);
        bri_append(job, out, "[");
        bri_print_expr(job, out, expr->operands[1], BRM_INT);
        bri_append(job, out, "]");
    } else {
        print_operator(job, out, expr, least);
    }
}

void bri_print_expr(bri_job *job, brm_buffer *out, bri_expr *expr, brm_type type)
{
    type = type == BRM_NONE ? bri_expr_type(expr) : type;
    print(job, out, expr, type == BRM_NONE ? BRM_STRING : type, BINDS_ANYHOW);
}
