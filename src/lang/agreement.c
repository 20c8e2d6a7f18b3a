// Two files may declare the same thing, if they declare it alike.
#include "lang/checker.h"

#include <string.h>

// Each func has its own parameters.
static bool same_variable(const brm_variable *a, const brm_variable *b)
{
    return a == b || (a->storage == BRM_STORED_LOCAL && b->storage == BRM_STORED_LOCAL &&
                      a->index == b->index);
}

static bool same_term(const brm_term *a, const brm_term *b)
{
    if (a == b || a == NULL || b == NULL) {
        return a == b;
    }
    if (a->kind != b->kind || !brm_is_typed(a, BRM_TYPING_OF(b)) ||
        a->operand_count != b->operand_count ||
        (a->kind == BRM_TERM_CONSTANT && !brm_same_value(&a->constant, &b->constant)) ||
        (a->kind == BRM_TERM_VARIABLE && !same_variable(a->variable, b->variable)) ||
        (a->kind == BRM_TERM_FIELD && a->field != b->field) ||
        ((a->kind == BRM_TERM_CALL || a->kind == BRM_TERM_FUNC || brm_is_stopwatch(a->kind)) &&
         a->callee != b->callee) ||
        (a->kind == BRM_TERM_OPERATOR && a->op != b->op)) {
        return false;
    }
    for (uint32_t i = 0; i < a->operand_count; i++) {
        if (!same_term(a->operands[i], b->operands[i])) {
            return false;
        }
    }
    return true;
}

static bool same_param(const brm_variable *a, const brm_variable *b)
{
    return strcmp(a->info.name, b->info.name) == 0 && a->info.type == b->info.type &&
           a->info.enumeration == b->info.enumeration && a->info.aggregate == b->info.aggregate &&
           a->info.is_out == b->info.is_out && a->info.has_default == b->info.has_default &&
           same_term(a->initial, b->initial);
}

static bool same_members(const brm_enum_info *a, const brm_enum_info *b)
{
    bool same = a->member_count == b->member_count;
    for (uint32_t i = 0; same && i < a->member_count; i++) {
        same = strcmp(a->members[i], b->members[i]) == 0;
    }
    return same;
}

static const char *symbol_difference(const brm_symbol *a, const brm_symbol *b)
{
    if (a->decl.type != b->decl.type || a->decl.enumeration != b->decl.enumeration ||
        a->decl.aggregate != b->decl.aggregate) {
        return "type";
    }
    if (a->decl.scope != b->decl.scope) {
        return "scope";
    }
    if (a->variable != NULL && !same_term(a->variable->initial, b->variable->initial)) {
        return "value";
    }
    if (!same_term(a->formula, b->formula)) {
        return "formula";
    }
    if (a->keep != b->keep) {
        return "`keep`";
    }
    if (a->merges != b->merges) {
        return "`merge`";
    }
    if (a->is_exclusive != b->is_exclusive) {
        return "being `exclusive`";
    }
    bool same = a->decl.param_count == b->decl.param_count;
    for (uint32_t i = 0; same && i < a->decl.param_count; i++) {
        same = same_param(a->params[i], b->params[i]);
    }
    return same ? NULL : (brm_decl_form)a->decl.kind == BRM_FORM_STRUCT ? "fields" : "parameters";
}

static const char *difference(const brm_entry *a, const brm_entry *b)
{
    if (a->form != b->form) {
        return "kind";
    }
    if (a->form == BRM_FORM_CONST) {
        return same_term(a->constant, b->constant) ? NULL : "value";
    }
    if (a->form == BRM_FORM_ENUM) {
        return same_members(a->enumeration, b->enumeration) ? NULL : "members";
    }
    return symbol_difference(a->symbol, b->symbol);
}

void brm_check_agreement(brm_checker *checker, const brm_entry *entry)
{
    const brm_entry *original = entry->original;
    const char *unlike =
        entry->is_broken || original->is_broken ? NULL : difference(entry, original);
    if (unlike != NULL) {
        const brm_span *first = &original->syntax->head.name.span;
        brm_complain(&checker->diagnostics, &entry->syntax->head.name.span, "repeated-name",
                     "`%s` is also declared at %s:%u:%u, and the two differ in %s", entry->name,
                     first->file->name, first->line, first->column, unlike);
        brm_hint(&checker->diagnostics, "make them agree, or delete or rename this one");
    }
}
