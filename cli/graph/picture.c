#include "picture.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"

typedef struct picture {
    cli_canvas *canvas;
    const brm_outline *outline;
    uint32_t root;
    json_t *targets; // from name to id
} picture;

static const brm_item *item_at(const picture *self, uint32_t index)
{
    return brm_outline_item(self->outline, index);
}

static size_t id_of(const picture *self, uint32_t index)
{
    return self->canvas->next_id + (index - self->root);
}

static bool is_named(const brm_item *item, const char *keyword)
{
    return strcmp(item->keyword, keyword) == 0;
}

static bool holds_handlers(const picture *self, const brm_item *item)
{
    return item->kind == BRM_ITEM_DECLARATION
               ? item == item_at(self, self->root) && is_named(item, "graph")
               : is_named(item, "state") && item->name_range.start != item->head.start;
}

static bool is_always(const brm_item *item)
{
    return is_named(item, "always") && item->name_range.start != item->head.start;
}

static bool is_handler(const picture *self, const brm_item *item)
{
    return is_always(item) ||
           (!holds_handlers(self, item) && holds_handlers(self, item_at(self, item->parent)));
}

// A handler with a target and nothing to do is drawn as an arrow alone.
static bool is_arrow(const picture *self, uint32_t index)
{
    const brm_item *item = item_at(self, index);
    return is_handler(self, item) && *item->target && item->end == index + 1;
}

static uint32_t first_state(const picture *self, uint32_t parent)
{
    for (uint32_t i = parent + 1; i < item_at(self, parent)->end; i = item_at(self, i)->end) {
        if (holds_handlers(self, item_at(self, i))) {
            return i;
        }
    }
    return BRM_NO_ITEM;
}

static void note_target(const picture *self, const char *name, size_t id)
{
    json_object_set_new(self->targets, name, cli_must(json_integer((json_int_t)id)));
}

// Whether it is a tree, a graph or a slot.
static bool note_call(const picture *self, const char *name)
{
    return self->canvas->calls(self->canvas->context, name);
}

// Notes the trees that are given as arguments, or as defaults, in a head such as `a(b: c(1))`.
static void note_arguments(const picture *self, const char *head)
{
    for (const char *at = head + strcspn(head, "("); *at != '\0';) {
        size_t length = strcspn(at, " (),:=\"");
        if (length > 0 && at[length] != ':') {
            char *word = cli_must(strndup(at, length));
            note_call(self, word);
            free(word);
        }
        bool is_string = *at == '"';
        for (at += length > 0 ? length : 1; is_string && *at != '\0'; at++) {
            is_string = *at != '"';
            at += *at == '\\' && at[1] != '\0';
        }
    }
}

static cli_shape shape_of(const picture *self, uint32_t index)
{
    const brm_item *item = item_at(self, index);
    if (holds_handlers(self, item)) {
        return CLI_SHAPE_STATE;
    }
    if (item->end > index + 1 || is_handler(self, item)) {
        return CLI_SHAPE_CONTROL;
    }
    bool is_statement = item->name_range.start != item->head.start;
    const brm_decl *decl =
        is_statement ? NULL : brm_program_find(self->canvas->program, item->name);
    if (!is_statement && note_call(self, item->name)) {
        note_arguments(self, item->text);
        return CLI_SHAPE_CALL;
    }
    bool asks = is_named(item, "check") || (decl && decl->kind == BRM_DECL_CONDITION);
    return asks ? CLI_SHAPE_QUESTION : CLI_SHAPE_LEAF;
}

static void draw_boxes(const picture *self, uint32_t parent)
{
    const cli_graph_writer *writer = self->canvas->writer;
    for (uint32_t i = parent + 1; i < item_at(self, parent)->end; i = item_at(self, i)->end) {
        const brm_item *item = item_at(self, i);
        if (item->kind != BRM_ITEM_NODE || is_arrow(self, i)) {
            continue;
        }
        cli_shape shape = shape_of(self, i);
        bool is_state = shape == CLI_SHAPE_STATE;
        bool is_group = is_state && first_state(self, i) != BRM_NO_ITEM;
        if (is_state) {
            note_target(self, item->name, id_of(self, i));
        }
        if (is_group) {
            writer->open_group(id_of(self, i), item->name);
        }
        const char *text = item->text + (is_state ? strlen("state ") : 0);
        writer->box(id_of(self, i), shape, (cli_caption){item->label, text});
        draw_boxes(self, i);
        fputs(is_group ? writer->group_closing : "", stdout);
    }
}

// A target that is no state is `success` or `failure`.
static size_t draw_endings(const picture *self)
{
    uint32_t end = item_at(self, self->root)->end;
    size_t id = id_of(self, end);
    for (uint32_t i = self->root + 1; i < end; i++) {
        const char *target = item_at(self, i)->target;
        if (*target && !json_object_get(self->targets, target)) {
            note_target(self, target, id);
            self->canvas->writer->box(id++, CLI_SHAPE_END, (cli_caption){"", target});
        }
    }
    return id;
}

static bool is_else_or_finally(const picture *self, const brm_item *item)
{
    return is_named(item, "else") ||
           (is_named(item, "finally") && is_named(item_at(self, item->parent), "try"));
}

// Order is meaning, and a layout may not keep it, so children with siblings are numbered.
static void draw_child_link(const picture *self, uint32_t parent, uint32_t child, uint32_t number)
{
    const brm_item *item = item_at(self, child);
    const brm_item *next = item->end < item_at(self, parent)->end ? item_at(self, item->end) : NULL;
    char text[16] = "";
    if (!is_else_or_finally(self, item) &&
        (number > 1 || (next && !is_else_or_finally(self, next)))) {
        snprintf(text, sizeof text, "%u", number);
    }
    self->canvas->writer->link(id_of(self, parent), id_of(self, child), CLI_LINK_CHILD,
                               (cli_caption){"", text});
}

static void draw_links(const picture *self, uint32_t parent)
{
    const cli_graph_writer *writer = self->canvas->writer;
    const cli_caption none = {"", ""};
    size_t from = id_of(self, parent);
    bool has_handlers = holds_handlers(self, item_at(self, parent));
    uint32_t child_count = 0;
    uint32_t initial = has_handlers ? first_state(self, parent) : BRM_NO_ITEM;
    for (uint32_t i = parent + 1; i < item_at(self, parent)->end; i = item_at(self, i)->end) {
        const brm_item *item = item_at(self, i);
        size_t id = id_of(self, i);
        size_t target = (size_t)json_integer_value(json_object_get(self->targets, item->target));
        if (item->kind != BRM_ITEM_NODE) {
            continue;
        }
        if (is_arrow(self, i)) {
            writer->link(from, target, CLI_LINK_TRANSITION, (cli_caption){item->label, item->text});
            continue;
        }
        if (i == initial) {
            writer->link(from, id, CLI_LINK_TRANSITION, (cli_caption){"", "start"});
        } else if (is_handler(self, item)) {
            writer->link(from, id, CLI_LINK_PART, none);
        } else if (!has_handlers) {
            draw_child_link(self, parent, i, ++child_count);
        }
        draw_links(self, i);
        if (*item->target) {
            writer->link(id, target, CLI_LINK_TRANSITION, none);
        }
    }
}

void cli_draw(cli_canvas *canvas, const brm_outline *outline, uint32_t root)
{
    picture self = {canvas, outline, root, cli_must(json_object())};
    const brm_item *item = item_at(&self, root);

    canvas->writer->box(id_of(&self, root), CLI_SHAPE_ROOT, (cli_caption){"", item->text});
    draw_boxes(&self, root);
    size_t next_id = draw_endings(&self);

    draw_links(&self, root);
    note_arguments(&self, item->text);
    const brm_decl *body = brm_program_find(canvas->program, item->target);
    if (body && body->kind == BRM_DECL_GRAPH) {
        note_call(&self, body->name);
    }
    canvas->next_id = next_id;
    json_decref(self.targets);
}
