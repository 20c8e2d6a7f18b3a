// BehaviorTree.CPP's scripting language. Assignments, which it allows inside expressions, become
// `set` nodes that run first.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "btcpp.h"

enum {
    ASSIGNMENT,
    CHOICE,
    OR,
    AND,
    COMPARISON,
    BIT_OR,
    BIT_AND,
    SUM,
    PRODUCT,
    PREFIX,
};

typedef struct infix {
    const char *symbol;
    int level;
    const char *meaning; // an operator of the brain language, or the query that the game must bind
} infix;

// A symbol comes before any shorter one that begins it.
static const infix infixes[] = {
    {"||", OR, "or"},         {"&&", AND, "and"},        {"==", COMPARISON, "=="},
    {"!=", COMPARISON, "!="}, {"<=", COMPARISON, "<="},  {">=", COMPARISON, ">="},
    {"<", COMPARISON, "<"},   {">", COMPARISON, ">"},    {"|", BIT_OR, "bit_or"},
    {"^", BIT_OR, "bit_xor"}, {"&", BIT_AND, "bit_and"}, {"..", SUM, "concatenate"},
    {"+", SUM, "+"},          {"-", SUM, "-"},           {"*", PRODUCT, "*"},
    {"/", PRODUCT, "/"},
};

typedef struct parser {
    bt_importer *bt;
    bri_job *job;
    const char *code, *next;
    bri_list *effects;
    unsigned depth;
} parser;

static bri_expr *parse(parser *p, int least);

static _Noreturn void expected(const parser *p, const char *what)
{
    bri_fail(p->job, "", "expected %s %s in the script `%.200s`", what,
             *p->next ? bri_format(p->job, "at `%.20s`", p->next) : "at the end", p->code);
}

static bool accept(parser *p, const char *symbol)
{
    p->next += strspn(p->next, BRI_SPACES);
    if (!bri_starts_with(p->next, symbol)) {
        return false;
    }
    p->next += strlen(symbol);
    return true;
}

static size_t name_length(const char *text)
{
    size_t length = *text == '@';
    while (bri_is_lower(text[length]) || bri_is_upper(text[length]) || text[length] == '_' ||
           (unsigned char)text[length] >= 0x80 || (length && bri_is_digit(text[length]))) {
        length++;
    }
    return length;
}

static bri_expr *parse_number(parser *p)
{
    double value;
    const char *start = p->next;
    if (bri_starts_with(start, "0x") || bri_starts_with(start, "0X")) {
        char *end;
        value = (double)strtoull(start, &end, 16);
        p->next = end;
    } else {
        p->next += bri_scan_number(start, &value);
    }
    if (name_length(p->next)) {
        expected(p, "an operator");
    }
    bri_expr *number = bri_number(p->job, value);
    if (memchr(start, '.', (size_t)(p->next - start))) {
        number->type = BRM_FLOAT;
    } else if (number->type != BRM_INT && value == floor(value)) {
        bri_warn(p->job, "%s does not fit a 32-bit int, and becomes a float", number->text);
    }
    return number;
}

static bri_expr *parse_operand(parser *p)
{
    bri_job *job = p->job;
    double value;
    if (accept(p, "-")) {
        bri_expr *operand = parse(p, PREFIX);
        if (operand->type != BRM_STRING && bri_constant(operand, &value)) {
            bri_expr *negative = bri_number(job, -value);
            negative->type = bri_wider_type(negative->type, operand->type);
            return negative;
        }
        return bri_operator(job, "-", operand, NULL);
    }
    if (accept(p, "!")) {
        return bri_not(job, parse(p, PREFIX));
    }
    if (accept(p, "~")) {
        return bri_operator(job, "-", bri_number(job, -1), parse(p, PREFIX));
    }
    if (accept(p, "(")) {
        bri_expr *inner = parse(p, ASSIGNMENT);
        if (!accept(p, ")")) {
            expected(p, "`)`");
        }
        return inner;
    }
    const char *start = p->next;
    if (*start == '\'' || *start == '"') {
        const char *end = strchr(start + 1, *start);
        if (!end) {
            expected(p, "a closing quote");
        }
        p->next = end + 1;
        return bri_literal(job, BRM_STRING, bri_copy(job, start + 1, (size_t)(end - start - 1)));
    }
    if (bri_is_digit(*start)) {
        return parse_number(p);
    }
    const char *name = bri_copy(job, start, name_length(start));
    if (!*name) {
        expected(p, "a value");
    }
    p->next += strlen(name);
    return bri_is_one_of(name, "true false") ? bri_bool(job, *name == 't')
                                             : bri_read(job, bri_bt_entry(p->bt, name, BT_READS));
}

// NULL, having read nothing, if no assignment comes next.
static bri_expr *parse_assignment(parser *p)
{
    static const char *const signs[] = {":=", "=", "+=", "-=", "*=", "/="};
    bri_job *job = p->job;
    const char *start = p->next + strspn(p->next, BRI_SPACES);
    size_t length = name_length(start);
    const char *after = start + length + strspn(start + length, BRI_SPACES);
    for (size_t i = 0; length && i < BRI_COUNT(signs); i++) {
        if (!bri_starts_with(after, signs[i]) || bri_starts_with(after, "==")) {
            continue;
        }
        p->next = after + strlen(signs[i]);
        bri_expr *value = parse(p, ASSIGNMENT);
        bri_var *target =
            bri_bt_entry(p->bt, bri_copy(job, start, length), i == 0 ? BT_OVERWRITES : BT_UPDATES);
        if (i >= 2) {
            value = bri_operator(job, bri_copy(job, signs[i], 1), bri_read(job, target), value);
        }
        bri_push(job, p->effects, bri_set(job, target, value));
        return bri_read(job, target);
    }
    return NULL;
}

static bri_expr *parse_choice(parser *p, bri_expr *condition)
{
    bri_job *job = p->job;
    bri_list *outer = p->effects;
    bri_list effects[2] = {{0}, {0}};
    p->bt->is_certain = false;
    p->effects = &effects[0];
    bri_expr *a = parse(p, ASSIGNMENT);
    if (!accept(p, ":")) {
        expected(p, "`:`");
    }
    p->effects = &effects[1];
    bri_expr *b = parse(p, CHOICE);
    p->effects = outer;
    if (effects[0].count || effects[1].count) {
        bri_var *chosen = bri_local(job, "condition_held", BRM_BOOL);
        bri_push(job, outer, bri_set(job, chosen, bri_not(job, bri_not(job, condition))));
        condition = bri_read(job, chosen);
        bri_node *then = bri_bt_with_effects(p->bt, &effects[0], NULL);
        bri_push(job, outer,
                 bri_if(job, condition, then, bri_bt_with_effects(p->bt, &effects[1], NULL)));
    }
    return bri_choice(job, condition, a, b);
}

static bri_expr *apply(parser *p, const infix *operation, bri_expr *a, bri_expr *b)
{
    bri_job *job = p->job;
    bool is_bitwise = operation->level == BIT_OR || operation->level == BIT_AND;
    if (!is_bitwise && !bri_is(operation->symbol, "..")) {
        return bri_operator(job, operation->meaning, a, b);
    }
    brm_type type = is_bitwise ? BRM_INT : BRM_STRING;
    bri_decl *query = bri_declare_helper(job, BRM_DECL_QUERY, operation->meaning, type);
    bri_warn(job, "a brain has no `%s`, so the game must bind `%s`", operation->symbol,
             operation->meaning);
    bri_node *call = bri_call(job, query);
    for (int i = 0; i < 2; i++) {
        bri_var *param = bri_param(job, query, i ? "b" : "a");
        bri_must_hold(param, type);
        bri_pass(job, call, param, i ? b : a);
    }
    return bri_ask(job, call);
}

static const infix *accept_infix(parser *p, int least)
{
    p->next += strspn(p->next, BRI_SPACES);
    for (size_t i = 0; i < BRI_COUNT(infixes); i++) {
        if (bri_starts_with(p->next, infixes[i].symbol)) {
            return infixes[i].level >= least && accept(p, infixes[i].symbol) ? &infixes[i] : NULL;
        }
    }
    return NULL;
}

static bri_expr *parse_operations(parser *p, int least)
{
    bri_expr *left = parse_operand(p);
    bri_expr *compared = NULL; // `a < b < c` asks both `a < b` and `b < c`
    for (const infix *operation; (operation = accept_infix(p, least));) {
        bri_expr *right = parse(p, operation->level + 1);
        if (operation->level == COMPARISON && compared) {
            left = bri_operator(p->job, "and", left, apply(p, operation, compared, right));
        } else {
            left = apply(p, operation, left, right);
        }
        compared = operation->level == COMPARISON ? right : NULL;
    }
    return least <= CHOICE && accept(p, "?") ? parse_choice(p, left) : left;
}

static bri_expr *parse(parser *p, int least)
{
    if (++p->depth > BRI_MAX_DEPTH) {
        bri_fail_limit(p->job, "levels of nesting in an expression", BRI_MAX_DEPTH);
    }
    bri_expr *value = least == ASSIGNMENT ? parse_assignment(p) : NULL;
    value = value ? value : parse_operations(p, least);
    p->depth--;
    return value;
}

bri_expr *bri_bt_condition(bt_importer *bt, const char *code, bri_list *effects)
{
    bri_job *job = bt->job;
    if (bri_is_blank(code)) {
        bri_warn(job, "the script is empty, and is taken as true");
        return bri_bool(job, true);
    }
    if (bri_bt_key_in(bt, code, "code")) {
        bri_decl *action = bri_declare_helper(job, BRM_DECL_ACTION, "run_script", BRM_NONE);
        bri_var *text = bri_param(job, action, "code");
        bri_must_hold(text, BRM_STRING);
        bri_warn(job, "the script comes from the blackboard, so the game must bind `run_script`");
        bri_node *call = bri_pass(job, bri_call(job, action), text, bri_bt_value(bt, code, "code"));
        bri_var *result = bri_local(job, "script_result", BRM_BOOL);
        bri_push(job, effects, bri_store_result(job, result, call));
        return bri_read(job, result);
    }
    parser p = {bt, job, code, code, effects, 0};
    bri_expr *value;
    do {
        value = parse(&p, ASSIGNMENT);
        p.next += strspn(p.next, BRI_SPACES ";");
    } while (*p.next);
    return value;
}

bri_node *bri_bt_with_effects(bt_importer *bt, const bri_list *effects, bri_node *node)
{
    if (!effects->count) {
        return node ? node : bri_result(bt->job, true);
    }
    if (effects->count == 1 && !node) {
        return effects->items[0];
    }
    return bri_add(bt->job, bri_parent_of(bt->job, "sequence", effects), node);
}

bri_node *bri_bt_script(bt_importer *bt, const char *code)
{
    bri_list effects = {0};
    bri_bt_condition(bt, code, &effects);
    if (!effects.count && !bri_is_blank(code)) {
        bri_note(bt->job, bri_format(bt->job, "This script sets nothing: %s", code));
    }
    return bri_bt_with_effects(bt, &effects, NULL);
}
