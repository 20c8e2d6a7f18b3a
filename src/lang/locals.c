// The locals of trees and blocks, and how long their names last.
#include "lang/checker.h"

static void enter_local(brm_checker *checker, brm_checked_variable *checked, const brm_word *name)
{
    brm_variable *variable = &checked->variable;
    brm_symbol *tree = checker->body.entry->symbol;
    const brm_checked_variable *first = brm_look_up(&checker->body.locals, variable->info.name);
    variable->index = tree->index_count++;
    variable->owner = tree;
    if (first != NULL) {
        brm_complain_repeated(checker, name, &first->syntax->name.span);
    } else if (name->text[0] != '(') {
        brm_enter_name(checker, &checker->body.locals, variable->info.name, variable);
    }
    brm_add_bulk(checker, &(brm_bulk){.terms = brm_term_size(variable->initial)}, &name->span);
}

void brm_declare_tree_locals(brm_checker *checker)
{
    brm_symbol *symbol = checker->body.entry->symbol;
    const brm_variable **params = (const brm_variable **)symbol->params;
    for (; symbol->index_count < symbol->decl.param_count; symbol->index_count++) {
        const brm_variable *param = params[symbol->index_count];
        brm_enter_name(checker, &checker->body.locals, param->info.name, param);
    }
    for (const brm_var_syntax *local = checker->body.entry->syntax->locals; local != NULL;
         local = local->next) {
        brm_checked_variable *checked =
            local->name.text != NULL ? brm_check_variable(checker, local, BRM_STORED_LOCAL) : NULL;
        if (checked != NULL) {
            params[symbol->decl.param_count + symbol->local_count++] = &checked->variable;
            enter_local(checker, checked, &local->name);
        }
    }
}

// The list doubles whenever its length is a power of two.
static bool add_local(brm_checker *checker, brm_clause *clause, brm_checked_variable *checked)
{
    uint32_t count = clause->local_count;
    const brm_variable **locals = (const brm_variable **)clause->locals;
    if ((count & (count - 1)) == 0) {
        locals = brm_keep(checker, count > 0 ? 2 * (size_t)count : 1, sizeof(brm_variable *));
    }
    if (locals == NULL || checked == NULL) {
        return false;
    }
    for (uint32_t i = 0; locals != clause->locals && i < count; i++) {
        locals[i] = clause->locals[i];
    }
    locals[clause->local_count++] = &checked->variable;
    clause->locals = locals;
    enter_local(checker, checked, &checked->syntax->name);
    return true;
}

const brm_var_syntax *brm_declare_locals(brm_checker *checker, brm_clause *clause,
                                         const brm_var_syntax *local, const brm_node_syntax *node)
{
    for (; brm_comes_before(local, node); local = local->next) {
        if (local->name.text != NULL) {
            add_local(checker, clause, brm_check_variable(checker, local, BRM_STORED_LOCAL));
        }
    }
    return local;
}

const brm_var_syntax *brm_refuse_locals(brm_checker *checker, const brm_var_syntax *local,
                                        const brm_node_syntax *node)
{
    if (brm_comes_before(local, node)) {
        brm_complain(&checker->diagnostics, &local->span, "misplaced",
                     "a local cannot be declared here");
        brm_hint(&checker->diagnostics, "%s",
                 node == NULL
                     ? "no node follows that could use it"
                     : "move it to the start of this block, or into the branch that uses it");
    }
    return brm_declare_locals(checker, &(brm_clause){0}, local, node); // so its uses are no errors
}

bool brm_add_own_local(brm_checker *checker, brm_clause *clause, const brm_word *name,
                       const brm_term *initial)
{
    brm_var_syntax *syntax = brm_borrow(checker, 1, sizeof *syntax);
    brm_checked_variable *checked = brm_keep(checker, 1, sizeof *checked);
    if (syntax == NULL || checked == NULL) {
        return false;
    }
    brm_typing typing = initial != NULL ? BRM_TYPING_OF(initial) : BRM_TYPING(BRM_NONE);
    syntax->name = *name;
    checked->syntax = syntax;
    checked->is_used = true;
    checked->variable = (brm_variable){
        .info = {brm_keep_string(checker, name->text), typing.type, typing.enumeration,
                 .aggregate = typing.aggregate},
        .storage = BRM_STORED_LOCAL,
        .initial = initial,
        .position = brm_span_position(&name->span),
        .is_read_only = true,
    };
    return add_local(checker, clause, checked) && initial != NULL;
}

void brm_forget_locals(brm_checker *checker, const brm_clause *clause)
{
    for (uint32_t i = 0; i < clause->local_count; i++) {
        const char *name = clause->locals[i]->info.name;
        if (brm_look_up(&checker->body.locals, name) == clause->locals[i]) {
            brm_enter_name(checker, &checker->body.locals, name, NULL);
        }
    }
}
