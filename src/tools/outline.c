// Flattens a file's syntax into the items that editors see.
#include "bramble/tools.h"
#include "tools/lone_file.h"

#include <string.h>

struct brm_outline {
    brm_arena arena; // holds the strings, and this struct
    brm_item *items;
    size_t count, capacity;
};

static brm_range range_of(const brm_span *span)
{
    return (brm_range){span->start, span->end > span->start ? span->end : span->start};
}

static void take_word(const brm_word *word, const char **text, brm_range *range)
{
    *text = word->text != NULL ? word->text : "";
    *range = word->text != NULL ? range_of(&word->span) : (brm_range){0, 0};
}

static brm_item describe(brm_outline *outline, brm_item_kind kind, const char *keyword,
                         const brm_word *name, const brm_span *whole, uint32_t head_end)
{
    brm_span head = brm_span_until(*whole, head_end);
    brm_item item = {kind, .keyword = keyword, .label = "", .target = ""};
    item.text = brm_on_one_line(&outline->arena, &head);
    item.position =
        brm_span_position(kind == BRM_ITEM_NODE || name->text == NULL ? whole : &name->span);
    item.whole = range_of(whole);
    item.head = range_of(&head);
    take_word(name, &item.name, &item.name_range);
    return item;
}

static uint32_t open_item(brm_outline *outline, const brm_item *item, uint32_t parent)
{
    if (!brm_reserve(&outline->arena.allocator, &outline->items, &outline->capacity,
                     outline->count + 1, sizeof *item)) {
        outline->arena.failed = true;
        return BRM_NO_ITEM;
    }
    outline->items[outline->count] = *item;
    outline->items[outline->count].parent = parent;
    return (uint32_t)outline->count++;
}

static void close_item(brm_outline *outline, uint32_t index)
{
    if (index != BRM_NO_ITEM) {
        outline->items[index].end = (uint32_t)outline->count;
    }
}

static void add_variable(brm_outline *outline, const brm_var_syntax *variable, brm_item_kind kind,
                         uint32_t parent)
{
    if (variable->name.text != NULL) {
        const char *keyword = variable->is_out ? "out" : "";
        brm_item item = describe(outline, kind, kind == BRM_ITEM_LOCAL ? "var" : keyword,
                                 &variable->name, &variable->span, variable->span.end);
        close_item(outline, open_item(outline, &item, parent));
    }
}

static void add_variables(brm_outline *outline, const brm_var_syntax *variable, brm_item_kind kind,
                          uint32_t parent)
{
    for (; variable != NULL; variable = variable->next) {
        add_variable(outline, variable, kind, parent);
    }
}

static void add_nodes(brm_outline *outline, const brm_node_syntax *node,
                      const brm_var_syntax *local, uint32_t parent)
{
    for (; node != NULL; node = node->next) {
        for (; local != NULL && local->span.start < node->span.start; local = local->next) {
            add_variable(outline, local, BRM_ITEM_LOCAL, parent);
        }
        if (node->keyword.text == NULL) {
            continue;
        }
        bool has_subject = node->subject.text != NULL;
        brm_item item =
            describe(outline, BRM_ITEM_NODE, node->keyword.text,
                     has_subject ? &node->subject : &node->keyword, &node->span, node->head_end);
        bool is_goto = has_subject && strcmp(item.keyword, "goto") == 0;
        take_word(&node->label, &item.label, &item.label_range);
        take_word(is_goto ? &node->subject : &node->target, &item.target, &item.target_range);
        item.block = range_of(&node->block.span);
        uint32_t index = open_item(outline, &item, parent);
        add_nodes(outline, node->block.first, node->block.locals, index);
        add_nodes(outline, node->otherwise, NULL, index);
        close_item(outline, index);
    }
    add_variables(outline, local, BRM_ITEM_LOCAL, parent);
}

static void add_declaration(brm_outline *outline, const brm_decl_syntax *decl)
{
    brm_item item = describe(outline, BRM_ITEM_DECLARATION,
                             decl->is_slot ? "slot" : brm_decl_keyword(decl->form),
                             &decl->head.name, &decl->span, decl->head_end);
    if (decl->with != NULL) {
        take_word(&decl->with->keyword, &item.target, &item.target_range);
    }
    if (decl->fills.text != NULL) {
        take_word(&decl->fills, &item.target, &item.target_range);
    }
    item.block = range_of(&decl->block.span);
    uint32_t index = open_item(outline, &item, BRM_NO_ITEM);
    add_variables(outline, decl->params,
                  decl->form == BRM_FORM_ENUM ? BRM_ITEM_MEMBER : BRM_ITEM_PARAMETER, index);
    add_variables(outline, decl->locals, BRM_ITEM_LOCAL, index);
    add_nodes(outline, decl->block.first, decl->block.locals, index);
    close_item(outline, index);
}

brm_result brm_outline_create(const brm_compile_def *def, brm_outline **outline)
{
    if (outline == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *outline = NULL;
    brm_lone_file lone;
    brm_result result = brm_parse_lone_file(def, &lone);
    bool is_read = result == BRM_OK || result == BRM_ERROR_BRAIN;
    brm_outline *made = is_read ? brm_arena_allocate(&lone.arena, 1, sizeof *made) : NULL;
    if (made == NULL) {
        brm_arena_free(&lone.arena);
        return is_read ? BRM_ERROR_MEMORY : result;
    }
    made->arena = lone.arena;
    for (const brm_decl_syntax *decl = lone.decls; decl != NULL; decl = decl->next) {
        if (decl->form != BRM_FORM_UNKNOWN) {
            add_declaration(made, decl);
        }
    }
    if (made->arena.failed) {
        brm_outline_destroy(made);
        return BRM_ERROR_MEMORY;
    }
    *outline = made;
    return result;
}

void brm_outline_destroy(brm_outline *outline)
{
    if (outline != NULL) {
        brm_arena arena = outline->arena;
        brm_release(&arena.allocator, outline->items, outline->capacity * sizeof *outline->items);
        brm_arena_free(&arena);
    }
}

const brm_item *brm_outline_item(const brm_outline *outline, uint32_t index)
{
    return outline != NULL && index < outline->count ? &outline->items[index] : NULL;
}
