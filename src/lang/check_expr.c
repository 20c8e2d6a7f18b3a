// Expressions: what their names mean.
#include "lang/checker.h"

#include <string.h>

static bool is_question(const brm_entry *entry)
{
    return entry->form == BRM_FORM_CONDITION || entry->form == BRM_FORM_QUERY ||
           entry->form == BRM_FORM_FUNC;
}

static bool gives_a_value(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form == BRM_FORM_VAR || form == BRM_FORM_CONST || is_question(entry);
}

bool brm_is_declared_value(const brm_checker *checker, const char *name)
{
    const brm_entry *entry = brm_look_up(&checker->names, name);
    return brm_look_up(&checker->body.locals, name) != NULL ||
           (entry != NULL && gives_a_value(entry));
}

static const brm_term *member_term(brm_checker *checker, const brm_enum_info *enumeration,
                                   const brm_word *name)
{
    const brm_entry *entry = brm_look_up(&checker->names, enumeration->name);
    const char *const *member = entry != NULL ? brm_look_up(&entry->members, name->text) : NULL;
    if (member == NULL) {
        return NULL;
    }
    brm_value value = brm_enum((int32_t)(member - enumeration->members));
    return brm_constant_term(checker, value, enumeration, &name->span);
}

static void complain_of_unknown_value(brm_checker *checker, const brm_word *name, brm_typing wanted)
{
    brm_diagnostics *diagnostics = &checker->diagnostics;
    const brm_entry *owner = brm_look_up(&checker->member_names, name->text);
    if (owner != NULL && wanted.enumeration == NULL) {
        brm_complain(diagnostics, &name->span, "unknown-name",
                     "`%s` is a member of an enum, but no enum is expected here", name->text);
        brm_hint(diagnostics, "write `%s.%s`", owner->name, name->text);
        return;
    }
    if (!brm_complain_unknown(checker, name, "name")) {
        return;
    }
    if (wanted.enumeration != NULL) {
        brm_hint_one_of(diagnostics, name->text, wanted.enumeration->members);
    }
    brm_suggestion suggestion = brm_suggestion_for(diagnostics, name->text);
    brm_suggestion_offer(&suggestion, "true");
    brm_suggestion_offer(&suggestion, "false");
    brm_suggestion_offer(&suggestion, "none");
    brm_suggestion_offer(&suggestion, "self");
    brm_offer_functions(&suggestion);
    brm_suggestion_offer_table(&suggestion, &checker->body.locals, NULL);
    brm_suggestion_offer_table(&suggestion, &checker->names, gives_a_value);
    brm_suggestion_hint(&suggestion);
    if (wanted.type == BRM_STRING) {
        brm_hint(diagnostics, "if it is text, put it in quotes: \"%s\"", name->text);
    }
    brm_hint(diagnostics, "declare it, as a `var`, `const`, `condition` or `query`");
}

const brm_term *brm_check_question(brm_checker *checker, const brm_entry *callee,
                                   const brm_word *name, const brm_arg_syntax *args)
{
    const brm_term *const *operands = brm_check_args(checker, callee, name, args);
    if (operands == NULL) {
        return NULL;
    }
    const brm_decl *decl = &callee->symbol->decl;
    brm_term *model = BRM_MODEL(CALL, *decl, .operand_count = decl->param_count,
                                .operands = operands, .callee = callee->symbol);
    model->kind = callee->form == BRM_FORM_FUNC       ? BRM_TERM_FUNC
                  : callee->syntax->span.file == NULL ? BRM_TERM_SELF
                                                      : model->kind;
    return brm_compound_term(checker, model, &name->span);
}

// Its first use declares `query self: entity`, which is written in no file.
static const brm_entry *declare_self(brm_checker *checker, const brm_word *name)
{
    brm_decl_syntax *syntax = brm_borrow(checker, 1, sizeof *syntax);
    if (syntax == NULL) {
        return NULL;
    }
    *syntax = (brm_decl_syntax){.form = BRM_FORM_QUERY,
                                .head = {.name = *name, .type.name = {"entity", name->span}}};
    brm_declare(checker, syntax);
    brm_entry *entry = brm_look_up(&checker->names, name->text);
    if (entry != NULL) {
        brm_check_signature(checker, entry);
        entry->progress = BRM_CHECKED;
    }
    return entry != NULL && entry->symbol != NULL ? entry : NULL;
}

static const brm_term *declared_term(brm_checker *checker, const brm_entry *entry,
                                     const brm_word *name)
{
    if (is_question(entry)) {
        return brm_check_question(checker, entry, name, NULL);
    }
    if (!brm_is_ready(checker, entry, &name->span)) {
        return NULL;
    }
    return entry->form == BRM_FORM_CONST
               ? entry->constant
               : brm_variable_term(checker, entry->symbol->variable, &name->span);
}

// The enum of what a name is declared as, if that is known yet.
static const brm_enum_info *declared_enum(const brm_variable *local, const brm_entry *entry)
{
    if (local != NULL) {
        return local->info.enumeration;
    }
    if (entry != NULL && entry->constant != NULL) {
        return entry->constant->enumeration;
    }
    return entry != NULL && entry->symbol != NULL ? entry->symbol->decl.enumeration : NULL;
}

static const brm_term *check_name(brm_checker *checker, const brm_word *name, brm_typing wanted)
{
    const brm_variable *local = brm_look_up(&checker->body.locals, name->text);
    const brm_entry *entry = brm_look_up(&checker->names, name->text);
    if (wanted.enumeration != NULL && declared_enum(local, entry) != wanted.enumeration) {
        const brm_term *member = member_term(checker, wanted.enumeration, name);
        if (member != NULL) {
            return member;
        }
    }
    if (local != NULL && local->info.type == BRM_TREE) {
        brm_complain_misused(checker, name, &(brm_entry){.form = BRM_FORM_TREE}, "a value");
        return NULL;
    }
    if (local != NULL) {
        return brm_variable_term(checker, local, &name->span);
    }
    if (entry == NULL && strcmp(name->text, "self") == 0) {
        entry = declare_self(checker, name);
    }
    if (entry != NULL && gives_a_value(entry)) {
        return declared_term(checker, entry, name);
    }
    if (strcmp(name->text, "none") == 0) {
        return brm_constant_term(checker, brm_zero(BRM_ENTITY), NULL, &name->span);
    }
    if (entry != NULL) {
        brm_complain_misused(checker, name, entry, "a value");
    } else {
        complain_of_unknown_value(checker, name, wanted);
    }
    return NULL;
}

// Only a test can name an entity.
static const brm_term *check_entity(brm_checker *checker, const brm_expr_syntax *expr)
{
    const char *const params[] = {"id", NULL};
    const brm_expr_syntax *arg = NULL;
    if (!brm_match_args(checker, &expr->name, expr->args, params, 1, &arg)) {
        arg = NULL;
    }
    const brm_term *id = brm_check_constant(checker, arg, BRM_TYPING(BRM_INT), "an id");
    id = brm_refuse_negative(checker, id, &expr->span, "id");
    return id == NULL
               ? NULL
               : brm_constant_term(checker, brm_entity_value((brm_entity)id->constant.as_int), NULL,
                                   &expr->span);
}

bool brm_can_be_called(const void *entry)
{
    return entry != NULL &&
           (is_question(entry) || ((const brm_entry *)entry)->form == BRM_FORM_STRUCT);
}

static const brm_term *check_call(brm_checker *checker, const brm_expr_syntax *expr,
                                  brm_typing wanted)
{
    const brm_word *name = &expr->name;
    const brm_entry *entry = brm_look_up(&checker->names, name->text);
    if (entry != NULL && is_question(entry)) {
        return brm_check_question(checker, entry, name, expr->args);
    }
    if (entry != NULL && entry->form == BRM_FORM_STRUCT) {
        return brm_check_struct(checker, entry, expr);
    }
    if (brm_is_function(name->text)) {
        return brm_check_function(checker, expr, wanted);
    }
    if (checker->is_in_test && strcmp(name->text, "entity") == 0) {
        return check_entity(checker, expr);
    }
    if (brm_is_declared_value(checker, name->text)) {
        brm_complain(&checker->diagnostics, &name->span, "misused-name",
                     "`%s` is a value, so it cannot be called", name->text);
        brm_hint(&checker->diagnostics, "write it without parentheses");
    } else if (entry != NULL) {
        brm_complain_misused(checker, name, entry, "a condition or query");
    } else if (brm_complain_unknown(checker, name, "function")) {
        brm_suggestion declared = brm_suggestion_for(&checker->diagnostics, name->text);
        brm_suggestion_offer_table(&declared, &checker->names, brm_can_be_called);
        brm_hint_functions(checker, name->text, declared.best);
    }
    return NULL;
}

static const brm_term *check_field(brm_checker *checker, const brm_entry *event,
                                   const brm_word *name)
{
    if (!brm_is_ready(checker, event, &name->span)) {
        return NULL;
    }
    for (uint32_t i = 0; i < event->symbol->decl.param_count; i++) {
        if (strcmp(event->param_names[i], name->text) == 0) {
            return brm_variable_term(checker, event->symbol->params[i], &name->span);
        }
    }
    brm_complain(&checker->diagnostics, &name->span, "unknown-name", "`%s` has no field `%s`",
                 event->name, name->text);
    brm_hint_one_of(&checker->diagnostics, name->text, event->param_names);
    brm_hint(&checker->diagnostics, "declare it: `%s %s(%s: int)`", brm_decl_keyword(event->form),
             event->name, name->text);
    return NULL;
}

static const brm_term *check_enum_member(brm_checker *checker, const brm_entry *entry,
                                         const brm_word *name)
{
    if (entry->enumeration == NULL) {
        return NULL;
    }
    if (brm_look_up(&entry->members, name->text) == NULL) {
        brm_complain(&checker->diagnostics, &name->span, "unknown-name", "`%s` has no member `%s`",
                     entry->name, name->text);
        brm_hint_one_of(&checker->diagnostics, name->text, entry->enumeration->members);
    }
    return member_term(checker, entry->enumeration, name);
}

static const brm_term *check_member(brm_checker *checker, const brm_expr_syntax *expr)
{
    const char *owner = expr->left->form == BRM_FORM_NAME ? expr->left->name.text : "";
    const brm_entry *entry = brm_look_up(&checker->names, owner);
    const brm_variable *local = brm_look_up(&checker->body.locals, owner);
    // Only a vec3 or a struct has fields, so `mood.calm` can be read even beside a parameter named
    // `mood`.
    if (entry != NULL &&
        (local == NULL || (local->info.type != BRM_VEC3 && local->info.type != BRM_STRUCT))) {
        if (entry->form == BRM_FORM_ENUM) {
            return check_enum_member(checker, entry, &expr->name);
        }
        if (entry->form == BRM_FORM_EVENT || entry->form == BRM_FORM_REQUEST) {
            return check_field(checker, entry, &expr->name);
        }
    }
    return brm_check_part(checker, brm_check_expr(checker, expr->left, BRM_TYPING(BRM_NONE)), expr);
}

static const brm_term *check_literal(brm_checker *checker, const brm_expr_syntax *expr)
{
    brm_value value = expr->value;
    if (value.type == BRM_STRING) {
        value.as_string = brm_keep_string(checker, value.as_string);
    }
    return brm_constant_term(checker, value, NULL, &expr->span);
}

const brm_term *brm_check_expr(brm_checker *checker, const brm_expr_syntax *expr, brm_typing wanted)
{
    if (expr == NULL || brm_checker_gave_up(checker)) {
        return NULL;
    }
    switch (expr->form) {
    case BRM_FORM_LITERAL:
        return check_literal(checker, expr);
    case BRM_FORM_NAME:
        return check_name(checker, &expr->name, wanted);
    case BRM_FORM_CALL:
        return check_call(checker, expr, wanted);
    case BRM_FORM_MEMBER:
        return check_member(checker, expr);
    case BRM_FORM_UNARY:
        return brm_check_unary(checker, expr);
    case BRM_FORM_BINARY:
        return brm_check_binary(checker, expr);
    case BRM_FORM_INDEX:
        return brm_check_part(checker, brm_check_expr(checker, expr->left, BRM_TYPING(BRM_NONE)),
                              expr);
    case BRM_FORM_LIST:
        return brm_check_list(checker, expr, wanted);
    case BRM_FORM_IN:
        brm_complain(&checker->diagnostics, &expr->span, "misplaced",
                     "only `for_each` and `best` take `in`");
        brm_hint(&checker->diagnostics, "to look for an item, write `contains(list, %s)`",
                 expr->name.text);
        return NULL;
    default:
        brm_complain(&checker->diagnostics, &expr->span, "misplaced", "a range cannot be here");
        brm_hint(&checker->diagnostics, "only `wait`, `at` and `after` take one");
        return NULL;
    }
}

const brm_term *brm_check_as(brm_checker *checker, const brm_expr_syntax *expr, brm_typing wanted)
{
    const brm_term *term = brm_check_expr(checker, expr, wanted);
    return term != NULL ? brm_convert(checker, term, wanted, &expr->span) : NULL;
}

const brm_term *brm_check_constant(brm_checker *checker, const brm_expr_syntax *expr,
                                   brm_typing wanted, const char *what)
{
    const brm_term *term = brm_check_as(checker, expr, wanted);
    if (term == NULL || term->kind == BRM_TERM_CONSTANT) {
        return term;
    }
    brm_complain(&checker->diagnostics, &expr->span, "not-constant", "%s must be a constant", what);
    brm_hint(&checker->diagnostics, "use plain values and `const` names; variables, parameters and "
                                    "calls to the game are not known in time");
    return NULL;
}

const brm_term *brm_refuse_negative(brm_checker *checker, const brm_term *term,
                                    const brm_span *span, const char *what)
{
    if (term == NULL || term->kind != BRM_TERM_CONSTANT) {
        return term;
    }
    brm_value operands[] = {term->constant, brm_zero(term->type)};
    if (!brm_apply(BRM_OP_LESS, operands, 2).as_bool) {
        return term;
    }
    brm_complain(&checker->diagnostics, span, "out-of-range", "`%s` cannot be negative", what);
    brm_hint(&checker->diagnostics, "give zero or more");
    return NULL;
}

static bool is_variable(const void *entry)
{
    return ((const brm_entry *)entry)->form == BRM_FORM_VAR;
}

const brm_variable *brm_check_writable(brm_checker *checker, const brm_word *name)
{
    brm_diagnostics *diagnostics = &checker->diagnostics;
    const brm_variable *variable = brm_look_up(&checker->body.locals, name->text);
    const brm_entry *entry = brm_look_up(&checker->names, name->text);
    if (variable != NULL) {
        bool is_param = variable->index < variable->owner->decl.param_count;
        if (variable->is_read_only) {
            brm_complain(diagnostics, &name->span, "read-only", "the %s `%s` cannot be written",
                         is_param ? "parameter" : "item", name->text);
            if (is_param) {
                brm_hint(diagnostics, "declare it `out %s`, or copy it into a `var`", name->text);
            }
            brm_hint(diagnostics,
                     "it is a copy; write to the list itself, or copy it into a `var`");
            return NULL;
        }
    } else if (entry != NULL && is_variable(entry)) {
        variable = brm_is_ready(checker, entry, &name->span) ? entry->symbol->variable : NULL;
    } else if (entry != NULL) {
        brm_complain_misused(checker, name, entry, "a variable");
    } else if (brm_complain_unknown(checker, name, "variable")) {
        brm_suggestion suggestion = brm_suggestion_for(diagnostics, name->text);
        brm_suggestion_offer_table(&suggestion, &checker->body.locals, NULL);
        brm_suggestion_offer_table(&suggestion, &checker->names, is_variable);
        brm_suggestion_hint(&suggestion);
        brm_hint(diagnostics, "declare it, as in `var %s: int`", name->text);
    }
    if (variable == NULL || variable->info.type == BRM_NONE) {
        return NULL;
    }
    ((brm_checked_variable *)variable)->is_used = true;
    return variable;
}
