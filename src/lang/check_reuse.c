// Trees that other trees are given: as arguments, and by filling slots.
#include "lang/checker.h"

static const brm_clause *check_call_of(brm_checker *checker, const brm_word *name,
                                       const brm_arg_syntax *args, const brm_span *span)
{
    brm_node_syntax call = {.span = *span, .head_end = span->end, .keyword = *name, .args = args};
    return brm_check_node(checker, &call, BRM_CLAUSE_SEQUENCE);
}

// Expansion makes a copy of it wherever the callee has its parameter.
const brm_term *brm_check_tree_argument(brm_checker *checker, const brm_expr_syntax *expr,
                                        const brm_variable *param)
{
    const brm_checked_variable *uses = (const brm_checked_variable *)param;
    brm_body_scope *body = &checker->body;
    if ((expr->form != BRM_FORM_NAME && expr->form != BRM_FORM_CALL) || body->entry == NULL) {
        brm_complain(&checker->diagnostics, &expr->span, "type-mismatch",
                     "`%s` takes a tree, not a value", param->info.name);
        brm_hint(&checker->diagnostics,
                 "name a tree, a graph or a leaf, with any arguments of its own");
        return NULL;
    }
    uint32_t copies = body->copies;
    body->copies = brm_times_copies(checker, uses->copies);
    body->depth += uses->depth;
    const brm_clause *clause = check_call_of(checker, &expr->name, expr->args, &expr->span);
    body->depth -= uses->depth;
    body->copies = copies;
    return clause != NULL
               ? brm_compound_term(checker, BRM_MODEL(NODE, BRM_TYPING(BRM_TREE), .clause = clause),
                                   &expr->span)
               : NULL;
}

// A default sees only what the file declares.
void brm_check_tree_defaults(brm_checker *checker)
{
    const brm_symbol *tree = checker->body.entry->symbol;
    checker->body.locals = (brm_name_table){0};
    for (uint32_t i = 0; i < tree->decl.param_count; i++) {
        brm_checked_variable *param = (brm_checked_variable *)tree->params[i];
        if (param->variable.info.type == BRM_TREE && param->syntax->value != NULL) {
            param->variable.initial =
                brm_check_tree_argument(checker, param->syntax->value, &param->variable);
        }
    }
}

static bool is_slot(const void *entry)
{
    return ((const brm_entry *)entry)->syntax->is_slot;
}

void brm_list_fillers(brm_checker *checker)
{
    for (brm_entry *entry = checker->entries; entry != NULL && !brm_checker_gave_up(checker);
         entry = entry->next) {
        const brm_word *name = &entry->syntax->fills;
        brm_entry *slot = name->text != NULL && !entry->is_broken
                              ? brm_check_reference(checker, name, is_slot, "a slot", "slot")
                              : NULL;
        if (slot != NULL) {
            entry->next_filler = slot->fillers;
            slot->fillers = entry;
        }
    }
}

// As if the slot called it, with each parameter that both have. Errors point at its `fills`.
static const brm_clause *check_filler(brm_checker *checker, const brm_entry *filler)
{
    const brm_span *span = &filler->syntax->fills.span;
    const brm_arg_syntax *args = NULL;
    for (const char **name = filler->param_names; name != NULL && *name != NULL; name++) {
        brm_arg_syntax *arg = brm_borrow(checker, 1, sizeof *arg);
        brm_expr_syntax *value = brm_borrow(checker, 1, sizeof *value);
        if (arg != NULL && value != NULL && brm_look_up(&checker->body.locals, *name) != NULL) {
            *value = (brm_expr_syntax){BRM_FORM_NAME, .span = *span, .name = {*name, *span}};
            *arg = (brm_arg_syntax){args, value->name, value};
            args = arg;
        }
    }
    brm_clause *call =
        (brm_clause *)check_call_of(checker, &(brm_word){filler->name, *span}, args, span);
    if (call != NULL) {
        call->text = call->name;
    }
    return call;
}

const brm_clause *brm_check_slot(brm_checker *checker, const brm_entry *slot)
{
    const brm_decl_syntax *syntax = slot->syntax;
    brm_node_syntax whole = {
        .span = syntax->span, .head_end = syntax->head_end, .keyword = syntax->head.name};
    brm_clause *clause = brm_begin_clause(checker, &whole);
    if (clause == NULL) {
        return NULL;
    }
    clause->kind = BRM_CLAUSE_SLOT;
    clause->keyword = "slot";
    clause->value = brm_check_as(checker, syntax->head.value, BRM_TYPING(BRM_STRING));
    for (const brm_entry *filler = slot->fillers; filler != NULL; filler = filler->next_filler) {
        clause->child_count++;
    }
    const brm_clause **children = brm_keep(checker, clause->child_count, sizeof(brm_clause *));
    bool is_sound = children != NULL && clause->value != NULL;
    uint32_t left = clause->child_count;
    for (const brm_entry *filler = slot->fillers; children != NULL && filler != NULL;
         filler = filler->next_filler) {
        is_sound &= (children[--left] = check_filler(checker, filler)) != NULL;
    }
    clause->children = children;
    return brm_end_clause(checker, clause, &whole, is_sound);
}
