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
    imp_var *target, *source;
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
    bool is_list = types >> IMP_LISTS != 0;
    types = is_list ? types >> IMP_LISTS : types;
    for (size_t i = 0; i < IMP_COUNT(order); i++) {
        if (types & bit(order[i])) {
            return is_list ? imp_list_of(order[i]) : order[i];
        }
    }
    return BRM_STRING;
}

brm_type imp_wider_type(brm_type a, brm_type b)
{
    return widest(bit(a) | bit(b));
}

static imp_var *root_of(imp_var *variable)
{
    while (variable->type_parent) {
        imp_var *parent = variable->type_parent;
        if (parent->type_parent) {
            variable->type_parent = parent->type_parent;
        }
        variable = parent;
    }
    return variable;
}

void imp_must_hold(imp_var *variable, brm_type type)
{
    root_of(variable)->evidence |= bit(type);
}

void imp_hint(imp_var *variable, brm_type type)
{
    root_of(variable)->hints |= bit(type);
}

void imp_hint_expr(const imp_expr *expr, brm_type type)
{
    if (expr->kind == IMP_VARIABLE) {
        imp_hint(expr->variable, type);
    }
}

void imp_share_type(imp_var *a, imp_var *b)
{
    a = root_of(a);
    b = root_of(b);
    if (a != b) {
        a->evidence |= b->evidence;
        a->hints |= b->hints;
        b->type_parent = a;
    }
}

static type_link *link_types(imp_job *job, imp_var *target, imp_var *source, link_kind kind)
{
    type_link *link = IMP_NEW(job, type_link);
    *link = (type_link){target, source, kind, BRM_NONE};
    imp_push(job, &job->type_links, link);
    return link;
}

void imp_link_item(imp_job *job, imp_var *list, imp_var *item)
{
    link_types(job, list, item, ITEM);
}

static bool may_pass_for_number(const imp_expr *value)
{
    double number;
    return value->kind == IMP_LITERAL && value->type == BRM_STRING &&
           (!*value->text || imp_constant(value, &number));
}

static void link_operands(imp_job *job, imp_var *target, const imp_expr *value)
{
    if (value->variable || value->type != BRM_NONE) {
        link_types(job, target, value->variable, OPERAND)->type =
            may_pass_for_number(value) ? BRM_NONE : value->type;
        return;
    }
    for (size_t i = value->kind == IMP_CHOICE; i < 3 && value->operands[i]; i++) {
        link_operands(job, target, value->operands[i]);
    }
}

void imp_flow(imp_job *job, imp_var *target, const imp_expr *value)
{
    if (value->kind == IMP_VARIABLE) {
        imp_share_type(target, value->variable);
    } else if (value->kind == IMP_ITEM) {
        imp_link_item(job, value->operands[0]->variable, target);
    } else if (may_pass_for_number(value) || (imp_item_type(value->type) && !*value->text)) {
        // Text that can pass for a number, or for nothing, need not make the variable a string.
        imp_hint(target, value->type);
    } else if (value->type != BRM_NONE) {
        imp_must_hold(target, value->type);
    } else if (value->kind == IMP_CHOICE) {
        imp_flow(job, target, value->operands[1]);
        imp_flow(job, target, value->operands[2]);
    } else {
        link_operands(job, target, value);
    }
}

void imp_flow_loosely(imp_job *job, imp_var *target, const imp_expr *value)
{
    if (value->kind == IMP_VARIABLE) {
        link_types(job, target, value->variable, STORED);
    } else {
        imp_flow(job, target, value);
    }
}

void imp_compare_types(imp_job *job, const char *symbol, const imp_expr *a, const imp_expr *b)
{
    if (a->kind != IMP_VARIABLE) {
        return;
    }
    if (!imp_is_one_of(symbol, "== !=")) {
        imp_hint(a->variable, BRM_FLOAT);
    }
    if (b->kind == IMP_VARIABLE) {
        link_types(job, a->variable, b->variable, COMPARED);
    } else {
        imp_hint(a->variable, b->type == BRM_NONE ? BRM_FLOAT : b->type);
    }
}

static void follow_copy(const type_link *link)
{
    if (link->kind != COMPARED && link->kind != STORED) {
        return;
    }
    imp_var *target = root_of(link->target);
    imp_var *source = root_of(link->source);
    if (!target->evidence || !source->evidence) {
        imp_share_type(target, source);
    } else if (link->kind == STORED) {
        target->evidence |= source->evidence;
    }
}

// What nothing is known to store in may hold any number, whatever it is multiplied by.
static void widen_operand(const type_link *link)
{
    if (link->kind == OPERAND && link->source && !root_of(link->source)->evidence) {
        imp_must_hold(link->source, BRM_FLOAT);
    }
}

static void follow_operand(const type_link *link)
{
    if (link->kind == OPERAND) {
        imp_must_hold(link->target, BRM_INT);
        imp_must_hold(link->target, link->type);
        imp_share_type(link->target, link->source ? link->source : link->target);
    }
}

static void follow_item(const type_link *link)
{
    if (link->kind == ITEM && link->source) {
        imp_var *list = root_of(link->target);
        imp_var *item = root_of(link->source);
        list->evidence |= item->evidence << IMP_LISTS;
        item->evidence |= list->evidence >> IMP_LISTS;
    }
}

// With nothing to go by, the items are what their use suggests, or else the game's handles.
static void guess_item_type(const type_link *link)
{
    if (link->kind == ITEM && root_of(link->target)->evidence >> IMP_LISTS == 0) {
        unsigned hints = link->source ? root_of(link->source)->hints % (1U << IMP_LISTS) : 0;
        imp_must_hold(link->target, imp_list_of(hints ? widest(hints) : BRM_ENTITY));
    }
}

void imp_infer_types(imp_job *job)
{
    static void (*const stages[])(const type_link *) = {
        follow_copy, follow_item,     widen_operand, follow_operand,
        follow_item, guess_item_type, follow_item,   follow_copy,
    };
    for (size_t stage = 0; stage < IMP_COUNT(stages); stage++) {
        for (size_t i = 0; i < job->type_links.count; i++) {
            stages[stage](job->type_links.items[i]);
        }
    }
}

bool imp_is_type_known(imp_var *variable)
{
    const imp_var *root = root_of(variable);
    return root->evidence || root->hints;
}

brm_type imp_var_type(imp_var *variable)
{
    const imp_var *root = root_of(variable);
    return widest(root->evidence ? root->evidence : root->hints);
}

brm_type imp_expr_type(imp_expr *expr)
{
    if (expr->kind == IMP_VARIABLE) {
        return imp_var_type(expr->variable);
    }
    if (expr->kind == IMP_ITEM) {
        return imp_item_type(imp_expr_type(expr->operands[0]));
    }
    if (expr->type == BRM_NONE && expr->kind != IMP_ZERO) {
        unsigned types = 0;
        bool is_all_text = true;
        for (size_t i = expr->kind == IMP_CHOICE; i < 3 && expr->operands[i]; i++) {
            brm_type type = imp_expr_type(expr->operands[i]);
            types |= bit(type);
            is_all_text = is_all_text && type == BRM_STRING;
        }
        if (expr->kind == IMP_CHOICE || (is_all_text && imp_is(expr->text, "+"))) {
            expr->type = widest(types);
        } else {
            expr->type = types & ~(bit(BRM_BOOL) | bit(BRM_INT)) ? BRM_FLOAT : BRM_INT;
        }
    }
    return expr->type;
}
