// The other tools mostly leave values untyped. A variable gets the narrowest type that can hold all
// that is stored in it; if nothing is, the type that its use suggests; failing that, string.
#include "draft.h"

typedef enum link_kind {
    COMPARED,
    STORED,
    OPERAND, // of a sum or the like that is stored
    ITEM,    // of the target, which is a list
} link_kind;

typedef struct type_link {
    bri_var *target, *source;
    link_kind kind;
    brm_type type; // of an operand that is no variable
} type_link;

static unsigned bit(brm_type type)
{
    return type == BRM_NONE ? 0 : 1U << type;
}

static brm_type widest(unsigned types)
{
    static const brm_type order[] = {BRM_DURATION, BRM_STRING, BRM_VEC3, BRM_ENTITY,
                                     BRM_FLOAT,    BRM_INT,    BRM_BOOL};
    bool is_list = types >> BRI_LISTS != 0;
    types = is_list ? types >> BRI_LISTS : types;
    for (size_t i = 0; i < BRI_COUNT(order); i++) {
        if (types & bit(order[i])) {
            return is_list ? bri_list_of(order[i]) : order[i];
        }
    }
    return BRM_STRING;
}

brm_type bri_wider_type(brm_type a, brm_type b)
{
    return widest(bit(a) | bit(b));
}

static bri_var *root_of(bri_var *variable)
{
    while (variable->type_parent) {
        bri_var *parent = variable->type_parent;
        if (parent->type_parent) {
            variable->type_parent = parent->type_parent;
        }
        variable = parent;
    }
    return variable;
}

void bri_must_hold(bri_var *variable, brm_type type)
{
    root_of(variable)->evidence |= bit(type);
}

void bri_hint(bri_var *variable, brm_type type)
{
    root_of(variable)->hints |= bit(type);
}

void bri_hint_expr(const bri_expr *expr, brm_type type)
{
    if (expr->kind == BRI_VARIABLE) {
        bri_hint(expr->variable, type);
    }
}

void bri_share_type(bri_var *a, bri_var *b)
{
    a = root_of(a);
    b = root_of(b);
    if (a != b) {
        a->evidence |= b->evidence;
        a->hints |= b->hints;
        b->type_parent = a;
    }
}

static type_link *link_types(bri_job *job, bri_var *target, bri_var *source, link_kind kind)
{
    type_link *link = BRI_NEW(job, type_link);
    *link = (type_link){target, source, kind, BRM_NONE};
    bri_push(job, &job->type_links, link);
    return link;
}

void bri_link_item(bri_job *job, bri_var *list, bri_var *item)
{
    link_types(job, list, item, ITEM);
}

static bool may_pass_for_number(const bri_expr *value)
{
    double number;
    return value->kind == BRI_LITERAL && value->type == BRM_STRING &&
           (!*value->text || bri_constant(value, &number));
}

static void link_operands(bri_job *job, bri_var *target, const bri_expr *value)
{
    if (value->variable || value->type != BRM_NONE) {
        link_types(job, target, value->variable, OPERAND)->type =
            may_pass_for_number(value) ? BRM_NONE : value->type;
        return;
    }
    for (size_t i = value->kind == BRI_CHOICE; i < 3 && value->operands[i]; i++) {
        link_operands(job, target, value->operands[i]);
    }
}

void bri_flow(bri_job *job, bri_var *target, const bri_expr *value)
{
    if (value->kind == BRI_VARIABLE) {
        bri_share_type(target, value->variable);
    } else if (value->kind == BRI_ITEM) {
        bri_link_item(job, value->operands[0]->variable, target);
    } else if (may_pass_for_number(value) || (bri_item_type(value->type) && !*value->text)) {
        // Text that can pass for a number, or for nothing, need not make the variable a string.
        bri_hint(target, value->type);
    } else if (value->type != BRM_NONE) {
        bri_must_hold(target, value->type);
    } else if (value->kind == BRI_CHOICE) {
        bri_flow(job, target, value->operands[1]);
        bri_flow(job, target, value->operands[2]);
    } else {
        link_operands(job, target, value);
    }
}

void bri_flow_loosely(bri_job *job, bri_var *target, const bri_expr *value)
{
    if (value->kind == BRI_VARIABLE) {
        link_types(job, target, value->variable, STORED);
    } else {
        bri_flow(job, target, value);
    }
}

void bri_compare_types(bri_job *job, const char *symbol, const bri_expr *a, const bri_expr *b)
{
    if (a->kind != BRI_VARIABLE) {
        return;
    }
    if (!bri_is_one_of(symbol, "== !=")) {
        bri_hint(a->variable, BRM_FLOAT);
    }
    if (b->kind == BRI_VARIABLE) {
        link_types(job, a->variable, b->variable, COMPARED);
    } else {
        bri_hint(a->variable, b->type == BRM_NONE ? BRM_FLOAT : b->type);
    }
}

static void follow_copy(const type_link *link)
{
    if (link->kind != COMPARED && link->kind != STORED) {
        return;
    }
    bri_var *target = root_of(link->target);
    bri_var *source = root_of(link->source);
    if (!target->evidence || !source->evidence) {
        bri_share_type(target, source);
    } else if (link->kind == STORED) {
        target->evidence |= source->evidence;
    }
}

// What nothing is known to store in may hold any number, whatever it is multiplied by.
static void widen_operand(const type_link *link)
{
    if (link->kind == OPERAND && link->source && !root_of(link->source)->evidence) {
        bri_must_hold(link->source, BRM_FLOAT);
    }
}

static void follow_operand(const type_link *link)
{
    if (link->kind == OPERAND) {
        bri_must_hold(link->target, BRM_INT);
        bri_must_hold(link->target, link->type);
        bri_share_type(link->target, link->source ? link->source : link->target);
    }
}

static void follow_item(const type_link *link)
{
    if (link->kind == ITEM && link->source) {
        bri_var *list = root_of(link->target);
        bri_var *item = root_of(link->source);
        list->evidence |= item->evidence << BRI_LISTS;
        item->evidence |= list->evidence >> BRI_LISTS;
    }
}

// With nothing to go by, the items are what their use suggests, or else the game's handles.
static void guess_item_type(const type_link *link)
{
    if (link->kind == ITEM && root_of(link->target)->evidence >> BRI_LISTS == 0) {
        unsigned hints = link->source ? root_of(link->source)->hints % (1U << BRI_LISTS) : 0;
        bri_must_hold(link->target, bri_list_of(hints ? widest(hints) : BRM_ENTITY));
    }
}

void bri_infer_types(bri_job *job)
{
    static void (*const stages[])(const type_link *) = {
        follow_copy, follow_item,     widen_operand, follow_operand,
        follow_item, guess_item_type, follow_item,   follow_copy,
    };
    for (size_t stage = 0; stage < BRI_COUNT(stages); stage++) {
        for (size_t i = 0; i < job->type_links.count; i++) {
            stages[stage](job->type_links.items[i]);
        }
    }
}

bool bri_is_type_known(bri_var *variable)
{
    const bri_var *root = root_of(variable);
    return root->evidence || root->hints;
}

brm_type bri_var_type(bri_var *variable)
{
    const bri_var *root = root_of(variable);
    return widest(root->evidence ? root->evidence : root->hints);
}

brm_type bri_expr_type(bri_expr *expr)
{
    if (expr->kind == BRI_VARIABLE) {
        return bri_var_type(expr->variable);
    }
    if (expr->kind == BRI_ITEM) {
        return bri_item_type(bri_expr_type(expr->operands[0]));
    }
    if (expr->type == BRM_NONE && expr->kind != BRI_ZERO) {
        unsigned types = 0;
        bool is_all_text = true;
        for (size_t i = expr->kind == BRI_CHOICE; i < 3 && expr->operands[i]; i++) {
            brm_type type = bri_expr_type(expr->operands[i]);
            types |= bit(type);
            is_all_text = is_all_text && type == BRM_STRING;
        }
        if (expr->kind == BRI_CHOICE || (is_all_text && bri_is(expr->text, "+"))) {
            expr->type = widest(types);
        } else {
            expr->type = types & ~(bit(BRM_BOOL) | bit(BRM_INT)) ? BRM_FLOAT : BRM_INT;
        }
    }
    return expr->type;
}
