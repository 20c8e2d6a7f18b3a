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

static bool is_name_free(brm_checker *checker, const brm_decl_syntax *syntax)
{
    const brm_word *name = &syntax->head.name;
    const brm_builtin *node =
        can_be_a_node(syntax->form) ? brm_find_builtin_node(name->text) : NULL;
    bool is_node = node != NULL ? !brm_can_be_hidden(node)
                                : can_be_a_node(syntax->form) && strcmp(name->text, "else") == 0;
    if (!is_node && ((syntax->form != BRM_FORM_ENUM && syntax->form != BRM_FORM_STRUCT) ||
                     brm_builtin_type(name->text) == BRM_NONE)) {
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

static const char *value_noun(brm_storage storage)
{
    return storage == BRM_STORED_FIELD ? "a field's default" : "a declared value";
}

static brm_checked_variable *begin_variable(brm_checker *checker, const brm_var_syntax *syntax,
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
    return checked;
}

brm_checked_variable *brm_check_variable(brm_checker *checker, const brm_var_syntax *syntax,
                                         brm_storage storage)
{
    brm_checked_variable *checked = begin_variable(checker, syntax, storage);
    if (checked == NULL) {
        return NULL;
    }
    brm_variable *variable = &checked->variable;
    bool has_type = syntax->type.name.text != NULL;
    brm_typing typing = brm_check_type(checker, &syntax->type);
    if (syntax->is_broken || (has_type && typing.type == BRM_NONE)) {
        return checked;
    }
    if (syntax->value == NULL) {
        variable->initial = brm_blank_term(checker, typing, &syntax->name.span);
    } else if (storage == BRM_STORED_LOCAL) {
        variable->initial = brm_check_as(checker, syntax->value, typing);
    } else {
        variable->initial = brm_check_constant(checker, syntax->value, typing, value_noun(storage));
    }
    typing = variable->initial != NULL ? BRM_TYPING_OF(variable->initial) : typing;
    variable->info.type = typing.type;
    variable->info.enumeration = typing.enumeration;
    variable->info.aggregate = typing.aggregate;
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
    if (entry->form < BRM_FORM_ACTION || entry->form == BRM_FORM_FUNC) {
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

// The default of one of type tree is checked with the body.
static brm_checked_variable *check_param(brm_checker *checker, const brm_entry *entry,
                                         const brm_var_syntax *param, bool is_field)
{
    const char *type = param->type.name.text;
    const brm_entry *declared = brm_look_up(&checker->names, "tree");
    if (!has_body(entry->form) || param->is_out || type == NULL || strcmp(type, "tree") != 0 ||
        (declared != NULL &&
         (declared->form == BRM_FORM_ENUM || declared->form == BRM_FORM_STRUCT))) {
        return brm_check_variable(checker, param, is_field ? BRM_STORED_FIELD : BRM_STORED_LOCAL);
    }
    brm_checked_variable *checked = begin_variable(checker, param, BRM_STORED_LOCAL);
    if (checked != NULL) {
        checked->variable.info.type = BRM_TREE;
    }
    return checked;
}

static void check_params(brm_checker *checker, brm_entry *entry)
{
    const brm_decl_syntax *syntax = entry->syntax;
    brm_symbol *symbol = entry->symbol;
    size_t room = (size_t)syntax->param_count + syntax->local_count;
    const brm_variable **params = brm_keep(checker, room, sizeof *params);
    entry->param_names = brm_borrow(checker, (size_t)syntax->param_count + 1, sizeof(char *));
    symbol->params = params;
    bool are_fields = entry->form == BRM_FORM_EVENT || entry->form == BRM_FORM_REQUEST ||
                      entry->form == BRM_FORM_STRUCT;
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
        brm_checked_variable *checked = check_param(checker, entry, param, are_fields);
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
        checked->variable.is_read_only = !param->is_out;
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
    entry->symbol->decl.aggregate = variable->info.aggregate;
}

static void give_answer(brm_entry *entry, brm_typing answer)
{
    entry->symbol->decl.type = answer.type;
    entry->symbol->decl.enumeration = answer.enumeration;
    entry->symbol->decl.aggregate = answer.aggregate;
    entry->is_broken |= answer.type == BRM_NONE;
}

static void check_formula(brm_checker *checker, brm_entry *entry)
{
    const brm_var_syntax *head = &entry->syntax->head;
    brm_symbol *symbol = entry->symbol;
    brm_typing answer = brm_check_type(checker, &head->type);
    if (!entry->is_broken && (answer.type != BRM_NONE || head->type.name.text == NULL)) {
        for (uint32_t i = 0; i < symbol->decl.param_count; i++) {
            brm_enter_name(checker, &checker->body.locals, symbol->params[i]->info.name,
                           symbol->params[i]);
        }
        symbol->formula = brm_check_as(checker, head->value, answer);
        checker->body = (brm_body_scope){.entry = NULL};
    }
    give_answer(entry,
                symbol->formula != NULL ? BRM_TYPING_OF(symbol->formula) : BRM_TYPING(BRM_NONE));
}

static void check_fields_size(brm_checker *checker, brm_entry *event)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < event->symbol->decl.param_count; i++) {
        size += brm_size_of(&event->symbol->params[i]->info);
    }
    if (size > BRM_MAX_FIELDS_SIZE) {
        brm_complain(&checker->diagnostics, &event->syntax->head.name.span, "too-large",
                     "the fields of `%s` take %u bytes, past the limit of 4,096", event->name,
                     size);
        brm_hint(&checker->diagnostics,
                 "give its lists smaller capacities, or keep the data in a `group var`");
    }
}

static void check_answer_and_keep(brm_checker *checker, brm_entry *entry)
{
    const brm_var_syntax *head = &entry->syntax->head;
    brm_symbol *symbol = entry->symbol;
    if (entry->form == BRM_FORM_EVENT) {
        check_fields_size(checker, entry);
    }
    if (entry->form == BRM_FORM_CONDITION) {
        symbol->decl.type = BRM_BOOL;
    } else if (entry->form == BRM_FORM_STRUCT) {
        brm_make_struct(checker, entry);
    } else if (entry->form == BRM_FORM_FUNC) {
        check_formula(checker, entry);
    } else if (head->type.name.text != NULL) {
        give_answer(entry, brm_check_type(checker, &head->type));
    } else if (entry->form == BRM_FORM_EVENT && head->value != NULL) {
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
    bool has_symbol = entry->form < BRM_FORM_CONST || entry->form == BRM_FORM_STRUCT ||
                      entry->form == BRM_FORM_FUNC;
    brm_symbol *symbol = has_symbol ? brm_keep(checker, 1, sizeof *symbol) : NULL;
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
