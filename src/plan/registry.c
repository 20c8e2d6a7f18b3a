#include "plan/registry.h"

#include <string.h>

void brm_registry_free(brm_registry *registry)
{
    brm_release(&registry->arena.allocator, registry->names,
                registry->name_capacity * sizeof(brm_name *));
    brm_free_strings(&registry->strings);
    brm_arena_free(&registry->arena);
}

brm_value brm_registry_adopt(brm_registry *registry, brm_value value)
{
    if (value.type == BRM_STRING) {
        const char *text = brm_pool_string(&registry->strings, value.as_string, true);
        registry->arena.failed |= text == NULL;
        value.as_string = text != NULL ? text : "";
    }
    return value;
}

static void adopt_at(void *registry, char *at)
{
    brm_value text =
        brm_registry_adopt(registry, brm_value_of(BRM_STRING, brm_load_cell(at, BRM_STRING)));
    brm_store_at(at, &text);
}

void brm_registry_store(brm_registry *registry, void *content, const brm_value *value)
{
    brm_store_at(content, value);
    brm_each_string(content,
                    &(brm_param_info){.type = value->type, .aggregate = brm_aggregate_of(*value)},
                    adopt_at, registry);
}

brm_name *brm_registry_find_name(const brm_registry *registry, const char *text)
{
    return brm_name_table_find(&registry->names_by_text, text, strlen(text));
}

brm_name *brm_registry_add_name(brm_registry *registry, const char *text)
{
    brm_name *name = brm_registry_find_name(registry, text);
    if (name != NULL) {
        return name;
    }
    brm_arena *arena = &registry->arena;
    size_t length = strlen(text);
    uint32_t id = registry->name_count + 1;
    name = brm_arena_allocate(arena, 1, sizeof *name);
    const char *copy = brm_arena_string(arena, text, length);
    if (name == NULL || copy == NULL ||
        !brm_reserve(&arena->allocator, &registry->names, &registry->name_capacity, (size_t)id + 1,
                     sizeof(brm_name *)) ||
        !brm_name_table_put(&registry->names_by_text, arena, copy, length, name)) {
        return NULL;
    }
    *name = (brm_name){.text = copy, .id = id, .group_slot = BRM_NO_SLOT};
    registry->names[id] = name;
    registry->name_count = id;
    return name;
}

static bool skip_word(const char **text, const char *word)
{
    *text += strspn(*text, " \t\r\n");
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0) {
        return false;
    }
    *text += length;
    return true;
}

// A list may leave its capacity out.
static bool skip_type(const char **text, const brm_param_info *info)
{
    if (info->type != BRM_LIST) {
        return skip_word(text, info->aggregate != NULL     ? info->aggregate->name
                               : info->enumeration != NULL ? info->enumeration->name
                                                           : brm_type_name(info->type));
    }
    return skip_word(text, "list") && skip_word(text, "<") &&
           skip_type(text, info->aggregate->fields) &&
           skip_word(text, skip_word(text, ",") ? strrchr(info->aggregate->name, ' ') + 1 : ">");
}

static bool signature_matches(const char *text, const brm_symbol *leaf)
{
    bool matches = skip_word(&text, "(");
    for (uint32_t i = 0; matches && i < leaf->decl.param_count; i++) {
        const brm_param_info *param = &leaf->params[i]->info;
        matches = (i == 0 || skip_word(&text, ",")) &&
                  (!param->is_out || skip_word(&text, "out ")) && skip_word(&text, param->name) &&
                  skip_word(&text, ":") && skip_type(&text, param);
    }
    return matches && skip_word(&text, ")");
}

static const char *leaf_keyword(brm_decl_kind kind)
{
    static const char *const keywords[] = {"condition", "query",     "action",
                                           "task",      "decorator", "composite"};
    return keywords[kind - BRM_DECL_CONDITION];
}

brm_result brm_registry_binding(const brm_registry *registry, const brm_symbol *leaf,
                                brm_binding **binding, brm_fault *fault)
{
    const brm_decl *decl = &leaf->decl;
    const brm_position *at = &decl->position;
    const char *keyword = leaf_keyword(decl->kind);
    *binding = brm_name_table_find(&registry->bindings, decl->name, strlen(decl->name));
    if (*binding == NULL) {
        return brm_fail(fault, BRM_ERROR_BINDING,
                        "%s:%u:%u: %s `%s` is not bound; call brm_bind_%s() before loading",
                        at->file, at->line, at->column, keyword, decl->name, keyword);
    }
    if ((*binding)->kind != decl->kind) {
        return brm_fail(fault, BRM_ERROR_BINDING,
                        "%s:%u:%u: %s `%s` is bound with brm_bind_%s(); use brm_bind_%s()",
                        at->file, at->line, at->column, keyword, decl->name,
                        leaf_keyword((*binding)->kind), keyword);
    }
    if ((*binding)->answer_type != BRM_NONE && (*binding)->answer_type != decl->type) {
        const char *bound = brm_type_name((*binding)->answer_type);
        return brm_fail(fault, BRM_ERROR_BINDING,
                        "%s:%u:%u: query `%s` is bound with brm_bind_%s_query(); declare it `: %s`",
                        at->file, at->line, at->column, decl->name, bound, bound);
    }
    if (*(*binding)->signature != '\0' && !signature_matches((*binding)->signature, leaf)) {
        return brm_fail(fault, BRM_ERROR_BINDING,
                        "%s:%u:%u: the game binds `%s%s`; declare those parameters, in that order",
                        at->file, at->line, at->column, decl->name, (*binding)->signature);
    }
    return BRM_OK;
}
