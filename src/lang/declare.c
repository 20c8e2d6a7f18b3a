// Declarations: their names, types, parameters and values.
#include "lang/checker.h"

#include <string.h>

static bool has_body(brm_decl_form form)
{
    return form == BRM_FORM_TREE || form == BRM_FORM_GRAPH;
}

static bool can_be_a_node(brm_decl_form form)
{
    return has_body(form) ||
           (form >= BRM_FORM_REQUEST && form <= BRM_FORM_COMPOSITE && form != BRM_FORM_QUERY);
}

static brm_type builtin_type(const char *name)
{
    for (int type = BRM_BOOL; type < BRM_ENUM; type++) {
        if (strcmp(brm_type_name((brm_type)type), name) == 0) {
            return (brm_type)type;
        }
    }
    return BRM_NONE;
}

static bool is_name_free(brm_checker *checker, const brm_decl_syntax *syntax)
{
    const brm_word *name = &syntax->head.name;
    const brm_builtin *node =
        can_be_a_node(syntax->form) ? brm_find_builtin_node(name->text) : NULL;
    bool is_node = node != NULL ? !brm_can_be_hidden(node)
                                : can_be_a_node(syntax->form) && strcmp(name->text, "else") == 0;
    if (!is_node && (syntax->form != BRM_FORM_ENUM || builtin_type(name->text) == BRM_NONE)) {
        return true;
    }
    brm_complain(&checker->diagnostics, &name->span, "reserved-name",
                 "`%s` is a built-in %s, so this %s cannot take its name", name->text,
                 is_node ? "node" : "type", brm_decl_keyword(syntax->form));
    brm_hint(&checker->diagnostics, "choose another, such as `my_%s`", name->text);
    return false;
}

void brm_declare(brm_checker *checker, const brm_decl_syntax *syntax)
{
    brm_entry *entry = brm_borrow(checker, 1, sizeof *entry);
    if (entry == NULL) {
        return;
    }
    const brm_word *name = &syntax->head.name;
    *entry = (brm_entry){.syntax = syntax, .name = name->text, .form = syntax->form};
    entry->is_broken = syntax->head.is_broken;
    brm_entry *first = brm_look_up(&checker->names, name->text);
    if (first == NULL) {
        entry->is_broken |= !is_name_free(checker, syntax);
        brm_enter_name(checker, &checker->names, name->text, entry);
    } else if (first->form == BRM_FORM_UNKNOWN || entry->form == BRM_FORM_UNKNOWN) {
        return;
    } else if (first->syntax->span.file == syntax->span.file || has_body(entry->form)) {
        brm_complain_repeated(checker, name, &first->syntax->head.name.span);
        entry->is_broken = true;
    }
    entry->original = first;
    *(checker->last_entry != NULL ? &checker->last_entry->next : &checker->entries) = entry;
    checker->last_entry = entry;
}

void brm_check_enum(brm_checker *checker, brm_entry *entry)
{
    const brm_decl_syntax *syntax = entry->syntax;
    brm_enum_info *info = brm_keep(checker, 1, sizeof *info);
    const char **members = brm_keep(checker, syntax->param_count + 1, sizeof *members);
    if (info == NULL || members == NULL || entry->is_broken) {
        entry->is_broken = true;
        return;
    }
    *info = (brm_enum_info){brm_keep_string(checker, entry->name), members, 0};
    for (const brm_var_syntax *member = syntax->params; member != NULL; member = member->next) {
        const char *name = member->name.text;
        if (brm_look_up(&entry->members, name) != NULL) {
            brm_complain(&checker->diagnostics, &member->span, "repeated-name",
                         "`%s` is already a member of `%s`", name, entry->name);
            brm_hint(&checker->diagnostics, "rename or delete one of the two");
        }
        members[info->member_count] = brm_keep_string(checker, name);
        brm_enter_name(checker, &entry->members, name, &members[info->member_count++]);
        brm_enter_name(checker, &checker->member_names, name, entry);
    }
    entry->enumeration = info;
}

static bool is_enum(const void *entry)
{
    return ((const brm_entry *)entry)->form == BRM_FORM_ENUM;
}

static void hint_at_type(brm_checker *checker, const char *written)
{
    static const char *const foreign[][2] = {
        {"boolean", "bool"}, {"integer", "int"}, {"number", "float"},  {"double", "float"},
        {"str", "string"},   {"vector", "vec3"}, {"time", "duration"}, {"Vector3", "vec3"},
    };
    brm_suggestion suggestion = brm_suggestion_for(&checker->diagnostics, written);
    for (int type = BRM_BOOL; type < BRM_ENUM; type++) {
        brm_suggestion_offer(&suggestion, brm_type_name((brm_type)type));
    }
    brm_suggestion_offer_table(&suggestion, &checker->names, is_enum);
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        suggestion.best = strcmp(foreign[i][0], written) == 0 ? foreign[i][1] : suggestion.best;
    }
    brm_suggestion_hint(&suggestion);
    brm_hint(&checker->diagnostics,
             "the types are bool, int, float, duration, string, vec3, entity, and each `enum`");
}

static brm_typing check_type(brm_checker *checker, const brm_word *name)
{
    brm_type type = builtin_type(name->text);
    const brm_entry *entry = type == BRM_NONE ? brm_look_up(&checker->names, name->text) : NULL;
    if (entry != NULL && entry->enumeration != NULL) {
        return (brm_typing){BRM_ENUM, entry->enumeration};
    }
    if (entry != NULL && entry->form != BRM_FORM_ENUM) {
        brm_complain_misused(checker, name, entry, "a type");
    } else if (entry == NULL && type == BRM_NONE && brm_complain_unknown(checker, name, "type")) {
        hint_at_type(checker, name->text);
    }
    return BRM_TYPING(type);
}

static const char *value_noun(brm_storage storage)
{
    return storage == BRM_STORED_FIELD ? "a field's default" : "a declared value";
}

brm_checked_variable *brm_check_variable(brm_checker *checker, const brm_var_syntax *syntax,
                                         brm_storage storage)
{
    brm_checked_variable *checked = brm_keep(checker, 1, sizeof *checked);
    if (checked == NULL) {
        return NULL;
    }
    brm_variable *variable = &checked->variable;
    checked->syntax = syntax;
    variable->info.name = brm_keep_string(checker, syntax->name.text);
    variable->info.is_out = syntax->is_out;
    variable->info.has_default = syntax->value != NULL;
    variable->storage = storage;
    variable->position = brm_span_position(&syntax->name.span);
    bool has_type = syntax->type.text != NULL;
    brm_typing typing = has_type ? check_type(checker, &syntax->type) : BRM_TYPING(BRM_NONE);
    if (syntax->is_broken || (has_type && typing.type == BRM_NONE)) {
        return checked;
    }
    if (syntax->value == NULL) {
        variable->initial = brm_constant_term(checker, brm_zero(typing.type), typing.enumeration,
                                              &syntax->name.span);
    } else if (storage == BRM_STORED_LOCAL) {
        variable->initial = brm_check_as(checker, syntax->value, typing);
    } else {
        variable->initial = brm_check_constant(checker, syntax->value, typing, value_noun(storage));
    }
    typing = variable->initial != NULL ? brm_typing_of(variable->initial) : typing;
    variable->info.type = typing.type;
    variable->info.enumeration = typing.enumeration;
    return checked;
}

void brm_list_variable(brm_checker *checker, brm_variable *variable)
{
    if (!brm_reserve(&checker->scratch.allocator, &checker->variables, &checker->variable_capacity,
                     checker->variable_count + 1, sizeof *checker->variables)) {
        checker->scratch.failed = true;
        return;
    }
    variable->index = (uint32_t)checker->variable_count;
    checker->variables[checker->variable_count++] = variable;
}

static void check_direction(brm_checker *checker, const brm_entry *entry,
                            const brm_var_syntax *param)
{
    if (!param->is_out || has_body(entry->form)) {
        return;
    }
    if (entry->form < BRM_FORM_ACTION) {
        brm_complain(&checker->diagnostics, &param->span, "misplaced",
                     "`%s` cannot have an `out` parameter, since no %s can", entry->name,
                     brm_decl_keyword(entry->form));
        brm_hint(&checker->diagnostics, "an action can write one, and a query can return a value");
    } else if (param->value != NULL) {
        brm_complain(&checker->diagnostics, &param->value->span, "misplaced",
                     "a leaf's `out` parameter cannot have a default");
        brm_hint(&checker->diagnostics, "delete it; passing an `out` parameter is optional");
    }
}

static void check_params(brm_checker *checker, brm_entry *entry)
{
    const brm_decl_syntax *syntax = entry->syntax;
    brm_symbol *symbol = entry->symbol;
    size_t room = (size_t)syntax->param_count + syntax->local_count;
    const brm_variable **params = brm_keep(checker, room, sizeof *params);
    entry->param_names = brm_borrow(checker, (size_t)syntax->param_count + 1, sizeof(char *));
    symbol->params = params;
    bool are_fields = entry->form == BRM_FORM_EVENT || entry->form == BRM_FORM_REQUEST;
    for (const brm_var_syntax *param = syntax->params; param != NULL && param->name.text != NULL;
         param = param->next) {
        uint32_t count = symbol->decl.param_count;
        if (count == BRM_MAX_PARAMS) {
            brm_complain(&checker->diagnostics, &param->span, "too-many-parameters",
                         "`%s` has more parameters than the limit of %d", entry->name,
                         BRM_MAX_PARAMS);
            brm_hint(&checker->diagnostics, "split it, or keep some of the values in variables");
            entry->is_broken = true;
            return;
        }
        brm_checked_variable *checked =
            brm_check_variable(checker, param, are_fields ? BRM_STORED_FIELD : BRM_STORED_LOCAL);
        if (checked == NULL || params == NULL || entry->param_names == NULL) {
            return;
        }
        check_direction(checker, entry, param);
        for (uint32_t i = 0; i < count; i++) {
            if (strcmp(entry->param_names[i], param->name.text) == 0) {
                const brm_var_syntax *first = ((const brm_checked_variable *)params[i])->syntax;
                brm_complain_repeated(checker, &param->name, &first->name.span);
                entry->is_broken = true;
                break;
            }
        }
        checked->variable.index = count;
        checked->variable.owner = symbol;
        if (!are_fields && !param->is_out && param->value == NULL) {
            checked->variable.initial = NULL;
        }
        entry->param_names[count] = param->name.text;
        params[symbol->decl.param_count++] = &checked->variable;
    }
}

static void check_value(brm_checker *checker, brm_entry *entry)
{
    const brm_decl_syntax *syntax = entry->syntax;
    const brm_checked_variable *checked =
        brm_check_variable(checker, &syntax->head, (brm_storage)syntax->scope);
    if (checked == NULL) {
        return;
    }
    const brm_variable *variable = &checked->variable;
    if (entry->form == BRM_FORM_CONST) {
        entry->constant = variable->initial;
        return;
    }
    entry->symbol->variable = variable;
    entry->symbol->decl.type = variable->info.type;
    entry->symbol->decl.enumeration = variable->info.enumeration;
}

static void check_answer_and_keep(brm_checker *checker, brm_entry *entry)
{
    const brm_var_syntax *head = &entry->syntax->head;
    brm_symbol *symbol = entry->symbol;
    if (entry->form == BRM_FORM_CONDITION) {
        symbol->decl.type = BRM_BOOL;
    } else if (head->type.text != NULL) {
        brm_typing answer = check_type(checker, &head->type);
        symbol->decl.type = answer.type;
        symbol->decl.enumeration = answer.enumeration;
        entry->is_broken |= answer.type == BRM_NONE;
    } else if (head->value != NULL) {
        const brm_term *keep =
            brm_check_constant(checker, head->value, BRM_TYPING(BRM_DURATION), "`keep`");
        keep = brm_refuse_negative(checker, keep, &head->value->span, "keep");
        symbol->keep = keep != NULL ? keep->constant.as_duration : 0;
    }
}

void brm_check_signature(brm_checker *checker, brm_entry *entry)
{
    const brm_decl_syntax *syntax = entry->syntax;
    if (entry->form == BRM_FORM_CONST) {
        check_value(checker, entry);
    }
    brm_symbol *symbol = entry->form < BRM_FORM_CONST ? brm_keep(checker, 1, sizeof *symbol) : NULL;
    if (symbol == NULL) {
        return;
    }
    entry->symbol = symbol;
    symbol->decl = (brm_decl){.kind = (brm_decl_kind)entry->form,
                              .name = brm_keep_string(checker, entry->name),
                              .position = brm_span_position(&syntax->head.name.span),
                              .is_imported = syntax->span.file != checker->main_file,
                              .scope = syntax->scope};
    symbol->is_once = syntax->is_once;
    symbol->merges = syntax->merges;
    symbol->is_exclusive = syntax->is_exclusive;
    if (entry->form == BRM_FORM_VAR) {
        check_value(checker, entry);
    } else {
        check_params(checker, entry);
        check_answer_and_keep(checker, entry);
    }
}
