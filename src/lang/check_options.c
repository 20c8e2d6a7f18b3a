// The arguments of built-in nodes and handlers.
#include "lang/checker.h"

#include <stdio.h>

#define DEFAULT_LIMIT (10 * BRM_SECOND) // of a `finally`
#define MAX_PER_STEP 10000

typedef struct option {
    brm_checker *checker;
    brm_clause *clause;
    const brm_node_syntax *node;
    const char *name;
    const brm_expr_syntax *expr;
} option;

static bool is_event(const void *entry)
{
    return ((const brm_entry *)entry)->form == BRM_FORM_EVENT;
}

static bool is_event_or_request(const void *entry)
{
    return is_event(entry) || ((const brm_entry *)entry)->form == BRM_FORM_REQUEST;
}

brm_entry *brm_check_event(brm_checker *checker, const brm_word *name, bool allows_request)
{
    return brm_check_reference(checker, name, allows_request ? is_event_or_request : is_event,
                               "an event", "event");
}

static bool take_event(const option *self)
{
    const brm_word *name = brm_check_bare_name(self->checker, self->expr, "an event");
    bool is_handler = self->clause->kind == BRM_CLAUSE_HANDLE_EVENT;
    brm_entry *event = name != NULL ? brm_check_event(self->checker, name, is_handler) : NULL;
    if (event != NULL) {
        event->is_heeded = true;
        self->clause->symbol = event->symbol;
        self->clause->name = event->symbol->decl.name;
    }
    return event != NULL;
}

static bool take_slot(const option *self)
{
    const brm_expr_syntax *expr = self->expr;
    const brm_term *term = brm_check_expr(self->checker, expr, BRM_TYPING(BRM_NONE));
    if (term != NULL && term->type == BRM_ENTITY) {
        self->clause->kind = BRM_CLAUSE_CLAIM_ENTITY;
        return brm_add_own_local(self->checker, self->clause, &(brm_word){"(entity)", expr->span},
                                 term);
    }
    const brm_variable *slot =
        term != NULL && term->kind == BRM_TERM_VARIABLE ? term->variable : NULL;
    if (slot == NULL || slot->info.type != BRM_INT ||
        (slot->storage != BRM_STORED_GROUP && slot->storage != BRM_STORED_WORLD)) {
        if (term != NULL) {
            const char *name = slot != NULL ? slot->info.name : "this";
            brm_complain(
                &self->checker->diagnostics, &expr->span, "type-mismatch",
                "`claim` takes an entity, or counts its holders in a shared int, which `%s` is not",
                name);
            brm_hint(&self->checker->diagnostics, "declare `group var %s: int`, or `world var`",
                     slot != NULL ? name : "name");
        }
        return false;
    }
    self->clause->variable = slot;
    self->clause->name = slot->info.name;
    return true;
}

static const brm_term *amount(const option *self, const brm_expr_syntax *expr, brm_type type)
{
    const brm_term *term = brm_check_as(self->checker, expr, BRM_TYPING(type));
    return brm_refuse_negative(self->checker, term, &expr->span, self->name);
}

static bool take_span(const option *self)
{
    const brm_expr_syntax *expr = self->expr;
    bool is_range = expr->form == BRM_FORM_RANGE;
    const brm_term *low = amount(self, is_range ? expr->left : expr, BRM_DURATION);
    const brm_term *high = is_range ? amount(self, expr->right, BRM_DURATION) : low;
    if (low == NULL || high == NULL) {
        return false;
    }
    if (low->kind == BRM_TERM_CONSTANT && high->kind == BRM_TERM_CONSTANT &&
        low->constant.as_duration > high->constant.as_duration) {
        brm_complain(&self->checker->diagnostics, &expr->span, "out-of-range",
                     "this range ends before it starts");
        brm_hint(&self->checker->diagnostics, "put the shorter time first");
        return false;
    }
    self->clause->value = low;
    self->clause->second = is_range ? high : NULL;
    return true;
}

static const brm_term *constant(const option *self, brm_type type)
{
    char what[16];
    snprintf(what, sizeof what, "`%s`", self->name);
    return brm_check_constant(self->checker, self->expr, BRM_TYPING(type), what);
}

static bool take_period(const option *self)
{
    const brm_term *term = brm_refuse_negative(self->checker, constant(self, BRM_DURATION),
                                               &self->expr->span, self->name);
    self->clause->period = term != NULL ? term->constant.as_duration : 0;
    return term != NULL;
}

static bool take_need(const option *self)
{
    const brm_term *term = constant(self, BRM_INT);
    uint32_t children = self->node->block.count;
    if (term == NULL || children == 0) {
        return false;
    }
    if (term->constant.as_int < 1 || (uint32_t)term->constant.as_int > children) {
        brm_complain(&self->checker->diagnostics, &self->expr->span, "out-of-range",
                     "`need` is %ld, but this `parallel` has %u %s", (long)term->constant.as_int,
                     children, children == 1 ? "child" : "children");
        brm_hint(&self->checker->diagnostics, "give from 1 to %u, or leave it out to need all",
                 children);
        return false;
    }
    self->clause->need = (uint32_t)term->constant.as_int;
    return true;
}

static bool take_per_step(const option *self)
{
    const brm_term *term = constant(self, BRM_INT);
    if (term == NULL) {
        return false;
    }
    if (term->constant.as_int < 1 || term->constant.as_int > MAX_PER_STEP) {
        brm_complain(&self->checker->diagnostics, &self->expr->span, "out-of-range",
                     "`per_step` is %ld", (long)term->constant.as_int);
        brm_hint(&self->checker->diagnostics,
                 "give from 1 to %d, or leave it out to begin each pass on a new step",
                 MAX_PER_STEP);
        return false;
    }
    self->clause->per_step = (uint32_t)term->constant.as_int;
    return true;
}

static bool take_flag(const option *self, bool *flag)
{
    const brm_term *term = constant(self, BRM_BOOL);
    *flag = term != NULL && term->constant.as_bool;
    return term != NULL;
}

static bool take_choice(const option *self, brm_option_kind kind)
{
    static const char *const starts[] = {"success", "start", "end", NULL};
    static const char *const agains[] = {"restart", "ignore", NULL};
    static const char *const results[] = {"success", "failure", NULL};
    int choice;
    if (kind == BRM_OPTION_FROM) {
        choice = brm_check_word(self->checker, self->expr, starts);
        self->clause->counts_from = choice < 0 ? BRM_FROM_SUCCESS : (brm_cooldown_start)choice;
    } else if (kind == BRM_OPTION_AGAIN) {
        choice = brm_check_word(self->checker, self->expr, agains);
        self->clause->ignores_again = choice == 1;
    } else {
        choice = brm_check_word(self->checker, self->expr, results);
        self->clause->succeeds = choice == 0;
    }
    return choice >= 0;
}

static bool take_term(const option *self, const brm_term **place, brm_type type)
{
    *place = brm_check_as(self->checker, self->expr, BRM_TYPING(type));
    return *place != NULL;
}

static bool take_amount(const option *self, brm_type type)
{
    self->clause->value = amount(self, self->expr, type);
    return self->clause->value != NULL;
}

static bool take(const option *self, brm_option_kind kind)
{
    brm_clause *clause = self->clause;
    switch (kind) {
    case BRM_OPTION_TEST:
        return take_term(self, &clause->value, BRM_BOOL);
    case BRM_OPTION_TIME:
        return take_amount(self, BRM_DURATION);
    case BRM_OPTION_SPAN:
        return take_span(self);
    case BRM_OPTION_NUMBER:
        return take_term(self, &clause->value, BRM_FLOAT);
    case BRM_OPTION_AMOUNT:
        return take_amount(self, BRM_FLOAT);
    case BRM_OPTION_COUNT:
        return take_amount(self, BRM_INT);
    case BRM_OPTION_START:
        return take_term(self, &clause->second, BRM_BOOL);
    case BRM_OPTION_WHILE:
        return take_term(self, &clause->third, BRM_BOOL);
    case BRM_OPTION_PERIOD:
        return take_period(self);
    case BRM_OPTION_NEED:
        return take_need(self);
    case BRM_OPTION_PACED:
        return take_flag(self, &clause->paced);
    case BRM_OPTION_FORGET:
        return take_flag(self, &clause->forgets);
    case BRM_OPTION_RESUME:
        return take_flag(self, &clause->resumes);
    case BRM_OPTION_OVERLAP:
        return take_flag(self, &clause->overlaps);
    case BRM_OPTION_KEEP_OPEN:
        return take_flag(self, &clause->keeps_open);
    case BRM_OPTION_KEEP_RESULT:
        return take_flag(self, &clause->keeps_result);
    case BRM_OPTION_PER_STEP:
        return take_per_step(self);
    case BRM_OPTION_MARGIN:
        return take_term(self, &clause->margin, BRM_FLOAT);
    case BRM_OPTION_LEAST:
        return take_term(self, &clause->least, BRM_FLOAT);
    case BRM_OPTION_OWN:
        return true;
    case BRM_OPTION_EVENT:
        return take_event(self);
    case BRM_OPTION_SLOT:
        return take_slot(self);
    default:
        return take_choice(self, kind);
    }
}

bool brm_match_options(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                       const brm_builtin *builtin, const brm_expr_syntax **given)
{
    if (node->is_broken) {
        return false;
    }
    if (node->args == NULL && builtin->required_count > 0) {
        brm_complain(&checker->diagnostics, &node->keyword.span, "missing-argument",
                     "`%s` needs its %s, in parentheses", builtin->info.name,
                     builtin->info.params[0]);
        brm_hint(&checker->diagnostics, "for example, `%s`", builtin->info.example);
        return false;
    }
    bool is_sound = brm_match_args(checker, &node->keyword, node->args, builtin->info.params,
                                   builtin->required_count, given);
    if (clause->kind == BRM_CLAUSE_PARALLEL) {
        clause->need = builtin->info.params[0] != NULL ? node->block.count : 1;
    } else if (clause->kind == BRM_CLAUSE_CLAIM) {
        clause->value = brm_constant_term(checker, brm_int(1), NULL, &node->span);
    } else if (clause->kind == BRM_CLAUSE_FINALLY) {
        clause->value = brm_constant_term(checker, brm_duration(DEFAULT_LIMIT), NULL, &node->span);
    } else if (clause->kind == BRM_CLAUSE_TRY) {
        is_sound &=
            brm_add_own_local(checker, clause, &(brm_word){"(succeeded)", node->span},
                              brm_constant_term(checker, brm_bool(false), NULL, &node->span));
    }
    for (size_t i = 0; i < BRM_MAX_BUILTIN_PARAMS; i++) {
        if (given[i] != NULL) {
            option self = {checker, clause, node, builtin->info.params[i], given[i]};
            is_sound &= take(&self, builtin->options[i]);
        }
    }
    return is_sound;
}

bool brm_check_options(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                       const brm_builtin *builtin)
{
    const brm_expr_syntax *given[BRM_MAX_BUILTIN_PARAMS] = {NULL};
    return brm_match_options(checker, clause, node, builtin, given);
}
