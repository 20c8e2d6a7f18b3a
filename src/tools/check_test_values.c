// The values and arguments in a test's lines.
#include "tools/test_scope.h"

static const brm_alias *alias_named(const brm_test_scope *self, const brm_expr_syntax *expr)
{
    bool is_name = expr != NULL && expr->form == BRM_FORM_NAME;
    return is_name ? brm_look_up(&self->aliases, expr->name.text) : NULL;
}

static bool is_declared(const brm_checker *checker, const char *name)
{
    return brm_look_up(&checker->names, name) != NULL ||
           brm_look_up(&checker->member_names, name) != NULL;
}

static bool replace_in_args(const brm_test_scope *self, const brm_arg_syntax **link)
{
    while (*link != NULL) {
        brm_arg_syntax *copy = brm_borrow(self->checker, 1, sizeof *copy);
        if (copy == NULL) {
            return false;
        }
        *copy = **link;
        copy->value = brm_with_entities(self, copy->value);
        if (copy->value == NULL) {
            return false;
        }
        *link = copy;
        link = &copy->next;
    }
    return true;
}

// Before a dot, a name may be an enum's, but no entity's.
static const brm_expr_syntax *check_owner(const brm_test_scope *self, const brm_expr_syntax *expr)
{
    const char *owner = expr->left->name.text;
    if (is_declared(self->checker, owner)) {
        return expr;
    }
    brm_complain(&self->checker->diagnostics, &expr->span, "misplaced",
                 "a dot cannot read an agent's variable");
    brm_hint(&self->checker->diagnostics, "aim the line at it: `%s: expect %s == ...`", owner,
             expr->name.text);
    return NULL;
}

const brm_expr_syntax *brm_with_entities(const brm_test_scope *self, const brm_expr_syntax *expr)
{
    brm_checker *checker = self->checker;
    brm_expr_syntax *copy = expr != NULL ? brm_borrow(checker, 1, sizeof *copy) : NULL;
    if (copy == NULL) {
        return NULL;
    }
    const brm_alias *alias = alias_named(self, expr);
    *copy = *expr;
    if (alias != NULL && alias->kind == BRM_ALIAS_AGENT) {
        copy->form = BRM_FORM_LITERAL;
        copy->value = brm_entity_value(alias->entity);
        return copy;
    }
    if (alias != NULL && !is_declared(checker, expr->name.text)) {
        brm_complain(&checker->diagnostics, &expr->span, "misused-name",
                     "`%s` is not one agent, so it is no entity", expr->name.text);
        brm_hint(&checker->diagnostics, "give the one that you mean an `agent` line of its own");
        return NULL;
    }
    if (expr->form == BRM_FORM_MEMBER && alias_named(self, expr->left) != NULL) {
        return check_owner(self, expr);
    }
    copy->left = brm_with_entities(self, expr->left);
    copy->right = brm_with_entities(self, expr->right);
    bool is_sound =
        (copy->left != NULL || expr->left == NULL) && (copy->right != NULL || expr->right == NULL);
    return is_sound && replace_in_args(self, &copy->args) ? copy : NULL;
}

brm_value brm_check_test_value(const brm_test_scope *self, const brm_expr_syntax *expr,
                               brm_typing wanted)
{
    const brm_term *term = brm_check_constant(self->checker, brm_with_entities(self, expr), wanted,
                                              "a value in a test");
    return term != NULL ? term->constant : brm_zero(BRM_NONE);
}

const brm_expr_syntax *brm_only_test_arg(const brm_test_scope *self, const brm_word *callee,
                                         const char *name)
{
    const char *const params[] = {name, NULL};
    const brm_expr_syntax *given = NULL;
    bool is_matched = brm_match_args(self->checker, callee, self->node->args, params, 1, &given);
    return is_matched ? given : NULL;
}

void brm_check_test_args(const brm_test_scope *self, const brm_entry *owner, brm_test_args which)
{
    brm_checker *checker = self->checker;
    const brm_word *name = &self->node->subject;
    const brm_symbol *symbol = owner->symbol;
    const brm_expr_syntax *given[BRM_MAX_PARAMS] = {NULL};
    brm_value *values = brm_keep(checker, symbol->decl.param_count, sizeof *values);
    if (values == NULL || !brm_is_ready(checker, owner, &name->span) ||
        !brm_match_args(checker, name, self->node->args, owner->param_names, 0, given)) {
        return;
    }
    for (uint32_t i = 0; i < symbol->decl.param_count; i++) {
        const brm_variable *param = symbol->params[i];
        brm_typing wanted = BRM_TYPING_OF(&param->info);
        if (given[i] != NULL && param->info.is_out && which != BRM_ANY_ARGS) {
            brm_complain(&checker->diagnostics, &given[i]->span, "misplaced",
                         "`%s` is an `out` parameter", param->info.name);
            brm_hint(&checker->diagnostics,
                     "`script` gives what a leaf writes, and `expect` what it was given");
        } else if (given[i] != NULL && wanted.type != BRM_NONE) {
            values[i] = brm_check_test_value(self, given[i], wanted);
        } else if (which == BRM_EVERY_ARG && param->initial != NULL) {
            values[i] = param->initial->constant;
        }
    }
    self->line->args = which == BRM_EVERY_ARG || self->node->args != NULL ? values : NULL;
}

void brm_check_test_audience(const brm_test_scope *self)
{
    static const char *const words[] = {"self", "group", "world", NULL};
    static const brm_scope scopes[] = {BRM_SCOPE_AGENT, BRM_SCOPE_GROUP, BRM_SCOPE_WORLD};
    const brm_word *word = &self->node->audience;
    if (word->text != NULL && brm_look_up(&self->aliases, word->text) != NULL &&
        strcmp(word->text, "self") != 0 && strcmp(word->text, "group") != 0 &&
        strcmp(word->text, "world") != 0) {
        brm_complain(&self->checker->diagnostics, &word->span, "bad-choice",
                     "a post goes to `self`, `group` or `world`");
        brm_hint(&self->checker->diagnostics, "to post to `%s`, write `%s: post %s`", word->text,
                 word->text, self->node->subject.text);
        return;
    }
    int choice = word->text != NULL ? brm_check_choice(self->checker, word, words) : -1;
    self->line->has_audience = choice >= 0;
    self->line->audience = scopes[choice < 0 ? 0 : choice];
}
