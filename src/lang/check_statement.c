// The leaves that have a grammar of their own: set, post, goto, finish and log.
#include "lang/checker.h"

static const brm_term *check_target(brm_checker *checker, const brm_variable *variable,
                                    const brm_expr_syntax *part)
{
    return part->form == BRM_FORM_NAME
               ? brm_variable_term(checker, variable, &part->span)
               : brm_check_part(checker, check_target(checker, variable, part->left), part);
}

static const brm_variable *check_whole(brm_checker *checker, const brm_node_syntax *node)
{
    const brm_entry *entry = brm_look_up(&checker->names, node->subject.text);
    if (node->part == NULL || entry == NULL ||
        (entry->form != BRM_FORM_EVENT && entry->form != BRM_FORM_REQUEST) ||
        brm_look_up(&checker->body.locals, entry->name) != NULL) {
        return brm_check_writable(checker, &node->subject);
    }
    brm_complain(&checker->diagnostics, &node->part->span, "read-only",
                 "the data of `%s` cannot be written", entry->name);
    brm_hint(&checker->diagnostics, "copy it into a variable");
    return NULL;
}

static bool check_set(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node)
{
    const brm_variable *variable = check_whole(checker, node);
    clause->second =
        variable != NULL && node->part != NULL ? check_target(checker, variable, node->part) : NULL;
    if (variable == NULL || (node->part != NULL && clause->second == NULL)) {
        if (node->value->form != BRM_FORM_NAME && node->value->form != BRM_FORM_LIST) {
            brm_check_expr(checker, node->value, BRM_TYPING(BRM_NONE));
        }
        return false;
    }
    brm_typing typing =
        clause->second != NULL ? BRM_TYPING_OF(clause->second) : BRM_TYPING_OF(&variable->info);
    bool subtracts = node->op == BRM_TOKEN_MINUS_ASSIGN;
    clause->variable = variable;
    clause->name = variable->info.name;
    if (node->op != BRM_TOKEN_ASSIGN && typing.type == BRM_LIST) {
        clause->change = subtracts ? BRM_CHANGE_REMOVE : BRM_CHANGE_APPEND;
        typing = BRM_TYPING_OF(typing.aggregate->fields);
    } else if (node->op != BRM_TOKEN_ASSIGN) {
        clause->change = BRM_CHANGE_ADD;
    }
    if (clause->change == BRM_CHANGE_ADD && typing.type != BRM_INT && typing.type != BRM_FLOAT &&
        typing.type != BRM_DURATION && typing.type != BRM_VEC3) {
        brm_complain(&checker->diagnostics, &node->subject.span, "type-mismatch",
                     "`%s` cannot change %s`%s`, which is of type %s", brm_token_spelling(node->op),
                     node->part != NULL ? "this part of " : "", clause->name,
                     brm_typing_name(typing));
        brm_hint(&checker->diagnostics, "it takes a number, duration, vec3 or list; use `=`");
        return false;
    }
    clause->value = brm_check_as(checker, node->value, typing);
    if (clause->change == BRM_CHANGE_ADD && subtracts) {
        clause->value = brm_operator_term(checker, BRM_OP_NEGATE, typing.type, clause->value, NULL,
                                          &node->value->span);
    }
    return clause->value != NULL;
}

static bool check_post(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node)
{
    static const char *const audiences[] = {"group", "world", NULL};
    brm_entry *event = brm_check_event(checker, &node->subject, false);
    if (event != NULL) {
        event->is_heeded |= node->audience.text != NULL;
        clause->symbol = event->symbol;
        clause->name = event->symbol->decl.name;
        clause->args = brm_check_args(checker, event, &node->subject, node->args);
        clause->arg_count = event->symbol->decl.param_count;
    }
    if (node->audience.text != NULL) {
        int audience = brm_check_choice(checker, &node->audience, audiences);
        if (audience < 0) {
            return false;
        }
        clause->audience = audience == 0 ? BRM_SCOPE_GROUP : BRM_SCOPE_WORLD;
    }
    return clause->args != NULL;
}

static bool check_handler_statement(brm_checker *checker, brm_clause *clause,
                                    const brm_node_syntax *node)
{
    static const char *const results[] = {"success", "failure", NULL};
    static const char *const no_params[] = {NULL};
    if (!checker->body.is_in_handler || checker->body.is_in_always) {
        brm_complain(&checker->diagnostics, &node->keyword.span, "misplaced",
                     "`%s` can be used only in a graph's handler", clause->keyword);
        brm_hint(&checker->diagnostics, "%s",
                 checker->body.is_in_always
                     ? "`always` chooses no state; write a plain `on(...)` handler for that"
                     : "end the tree with `success` or `failure`; a state acts on "
                       "that with `on_success` or `on_failure`");
        return false;
    }
    if (!brm_match_args(checker, &node->keyword, node->args, no_params, 0, NULL)) {
        return false;
    }
    if (clause->kind == BRM_CLAUSE_GOTO) {
        clause->name = brm_keep_string(checker, node->subject.text);
        return brm_check_target(checker, clause, &node->subject);
    }
    int result = brm_check_choice(checker, &node->subject, results);
    clause->succeeds = result == 0;
    return result >= 0;
}

bool brm_check_statement(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                         const brm_builtin *builtin)
{
    if (node->is_broken) {
        return false;
    }
    if (node->subject.text == NULL) {
        brm_complain(&checker->diagnostics, &node->keyword.span, "syntax",
                     "`%s` needs a name after it", builtin->info.name);
        brm_hint(&checker->diagnostics, "for example, `%s`", builtin->info.example);
        return false;
    }
    switch (clause->kind) {
    case BRM_CLAUSE_SET:
        return check_set(checker, clause, node);
    case BRM_CLAUSE_POST:
        return check_post(checker, clause, node);
    default:
        return check_handler_statement(checker, clause, node);
    }
}

bool brm_check_log(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node)
{
    uint32_t count = 0;
    for (const brm_arg_syntax *arg = node->args; arg != NULL; arg = arg->next) {
        if (arg->name.text != NULL || ++count > BRM_MAX_PARAMS) {
            brm_complain(&checker->diagnostics, &arg->value->span, "extra-argument",
                         "`log` takes up to %d values, without names", BRM_MAX_PARAMS);
            brm_hint(&checker->diagnostics, "for example, `log(\"health is\", health)`");
            return false;
        }
    }
    const brm_term **terms = brm_keep(checker, count, sizeof *terms);
    bool is_sound = terms != NULL;
    for (const brm_arg_syntax *arg = node->args; terms != NULL && arg != NULL; arg = arg->next) {
        terms[clause->arg_count] = brm_check_expr(checker, arg->value, BRM_TYPING(BRM_NONE));
        is_sound &= terms[clause->arg_count++] != NULL;
    }
    clause->args = terms;
    return is_sound;
}
