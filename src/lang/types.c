// Types as they are written, and the lists and structs that they make.
#include "lang/checker.h"

#include <stdio.h>

#define DEFAULT_CAPACITY 64

brm_type brm_builtin_type(const char *name)
{
    for (int type = BRM_BOOL; type < BRM_ENUM; type++) {
        if (strcmp(brm_type_name((brm_type)type), name) == 0) {
            return (brm_type)type;
        }
    }
    return BRM_NONE;
}

static bool is_type(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form == BRM_FORM_ENUM || form == BRM_FORM_STRUCT;
}

static void hint_at_type(brm_checker *checker, const char *written)
{
    static const char *const foreign[][2] = {
        {"boolean", "bool"},   {"integer", "int"},     {"number", "float"},  {"double", "float"},
        {"str", "string"},     {"vector", "vec3"},     {"time", "duration"}, {"Vector3", "vec3"},
        {"list", "list<int>"}, {"array", "list<int>"},
    };
    brm_suggestion suggestion = brm_suggestion_for(&checker->diagnostics, written);
    for (int type = BRM_BOOL; type < BRM_ENUM; type++) {
        brm_suggestion_offer(&suggestion, brm_type_name((brm_type)type));
    }
    brm_suggestion_offer_table(&suggestion, &checker->names, is_type);
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        suggestion.best = strcmp(foreign[i][0], written) == 0 ? foreign[i][1] : suggestion.best;
    }
    brm_suggestion_hint(&suggestion);
    brm_hint(&checker->diagnostics, "the types are bool, int, float, duration, string, vec3, "
                                    "entity, list<...>, and each `enum` and `struct`");
}

static bool measure(brm_checker *checker, brm_aggregate *type, const brm_span *span)
{
    type->offsets = brm_keep(checker, type->field_count, sizeof *type->offsets);
    if (type->offsets == NULL || type->fields == NULL) {
        return false;
    }
    if (!brm_measure_aggregate(type)) {
        bool is_deep = type->depth > BRM_MAX_AGGREGATE_DEPTH;
        brm_complain(&checker->diagnostics, span, is_deep ? "too-deep" : "too-large",
                     "`%s` is past the limit of %s", type->name,
                     is_deep ? "16 lists and structs within one another" : "65,536 bytes");
        brm_hint(&checker->diagnostics,
                 "keep the data in the game, and ask for what is needed with a `query`");
        return false;
    }
    checker->largest_aggregate =
        type->size > checker->largest_aggregate ? type->size : checker->largest_aggregate;
    return true;
}

brm_typing brm_list_type(brm_checker *checker, brm_typing item, uint32_t capacity,
                         const brm_span *span)
{
    size_t size = strlen(brm_typing_name(item)) + sizeof "list<, 4294967295>";
    char *name = brm_borrow(checker, size, 1);
    if (name == NULL || item.type == BRM_NONE) {
        return BRM_TYPING(BRM_NONE);
    }
    snprintf(name, size, "list<%s, %u>", brm_typing_name(item), capacity);
    const brm_aggregate *known = brm_look_up(&checker->lists, name);
    if (known != NULL) {
        return (brm_typing){BRM_LIST, NULL, known};
    }
    brm_aggregate *list = brm_keep(checker, 1, sizeof *list);
    brm_param_info *items = brm_keep(checker, 1, sizeof *items);
    if (list == NULL || items == NULL) {
        return BRM_TYPING(BRM_NONE);
    }
    *items = (brm_param_info){"", item.type, item.enumeration, .aggregate = item.aggregate};
    *list = (brm_aggregate){brm_keep_string(checker, name), capacity, 1, .fields = items};
    if (!measure(checker, list, span)) {
        return BRM_TYPING(BRM_NONE);
    }
    brm_enter_name(checker, &checker->lists, name, list);
    return (brm_typing){BRM_LIST, NULL, list};
}

static brm_typing check_list_type(brm_checker *checker, const brm_type_syntax *syntax)
{
    brm_typing item = brm_check_type(checker, syntax->item);
    if (syntax->capacity == NULL) {
        return brm_list_type(checker, item, DEFAULT_CAPACITY, &syntax->name.span);
    }
    const brm_term *capacity =
        brm_check_constant(checker, syntax->capacity, BRM_TYPING(BRM_INT), "a capacity");
    if (capacity != NULL && capacity->constant.as_int < 1) {
        brm_complain(&checker->diagnostics, &syntax->capacity->span, "out-of-range",
                     "a list needs room for an item");
        brm_hint(&checker->diagnostics, "give 1 or more, or leave it out for %d", DEFAULT_CAPACITY);
        capacity = NULL;
    }
    return capacity != NULL ? brm_list_type(checker, item, (uint32_t)capacity->constant.as_int,
                                            &syntax->name.span)
                            : BRM_TYPING(BRM_NONE);
}

brm_typing brm_check_type(brm_checker *checker, const brm_type_syntax *syntax)
{
    const brm_word *name = &syntax->name;
    if (name->text == NULL || syntax->item != NULL) {
        return name->text != NULL ? check_list_type(checker, syntax) : BRM_TYPING(BRM_NONE);
    }
    brm_type type = brm_builtin_type(name->text);
    const brm_entry *entry = type == BRM_NONE ? brm_look_up(&checker->names, name->text) : NULL;
    if (entry != NULL && entry->enumeration != NULL) {
        return (brm_typing){BRM_ENUM, entry->enumeration, NULL};
    }
    if (entry != NULL && entry->form == BRM_FORM_STRUCT &&
        brm_is_ready(checker, entry, &name->span)) {
        return (brm_typing){BRM_STRUCT, NULL, entry->aggregate};
    }
    if (type == BRM_NONE && strcmp(name->text, "tree") == 0) {
        brm_complain(&checker->diagnostics, &name->span, "misplaced",
                     "only a parameter of a tree or graph can be of type `tree`");
        brm_hint(&checker->diagnostics, "to choose a tree as the brain runs, use a `slot`");
    } else if (entry != NULL && !is_type(entry)) {
        brm_complain_misused(checker, name, entry, "a type");
    } else if (entry == NULL && type == BRM_NONE && brm_complain_unknown(checker, name, "type")) {
        hint_at_type(checker, name->text);
    }
    return BRM_TYPING(type);
}

void brm_make_struct(brm_checker *checker, brm_entry *entry)
{
    const brm_symbol *symbol = entry->symbol;
    uint32_t count = symbol->decl.param_count;
    brm_aggregate *type = brm_keep(checker, 1, sizeof *type);
    brm_param_info *fields = brm_keep(checker, count, sizeof *fields);
    entry->is_broken |= type == NULL || fields == NULL || count == 0;
    for (uint32_t i = 0; !entry->is_broken && i < count; i++) {
        fields[i] = symbol->params[i]->info;
        entry->is_broken |= symbol->params[i]->initial == NULL;
    }
    if (entry->is_broken || type == NULL) {
        return;
    }
    *type = (brm_aggregate){symbol->decl.name, 0, count, .fields = fields};
    char *blank = measure(checker, type, &entry->syntax->head.name.span)
                      ? brm_keep(checker, type->size, 1)
                      : NULL;
    for (uint32_t i = 0; blank != NULL && i < count; i++) {
        brm_store_at(blank + type->offsets[i], &symbol->params[i]->initial->constant);
    }
    type->blank = blank;
    entry->aggregate = type;
    entry->is_broken = blank == NULL;
}
