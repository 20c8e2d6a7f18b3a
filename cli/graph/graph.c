// `bramble graph`: finds the trees and graphs to draw.
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "../brain.h"
#include "../command.h"
#include "../files.h"
#include "../report.h"
#include "../suggest.h"
#include "picture.h"

enum {
    OPTION_FORMAT,
    OPTION_TREE,
};

typedef struct body {
    const brm_outline *outline;
    uint32_t item;
    bool is_queued;
} body;

// The trees and graphs of a file and its imports.
typedef struct catalog {
    cli_importer *importer;
    json_t *files, *places; // from a name to true; to the places in `bodies` that it may run
    brm_outline **outlines;
    body *bodies;
    size_t *queue;
    size_t outline_count, body_count, queue_count;
} catalog;

static json_t *places_of(catalog *self, const char *name)
{
    if (!json_object_get(self->places, name)) {
        json_object_set_new(self->places, name, cli_must(json_array()));
    }
    return json_object_get(self->places, name);
}

static void add_body(catalog *self, const brm_outline *outline, uint32_t index)
{
    const brm_item *item = brm_outline_item(outline, index);
    json_t *place = cli_must(json_integer((json_int_t)self->body_count));
    json_array_append_new(places_of(self, item->name), place);
    // The name after `fills`, and not that after `with`.
    const char *fills = strstr(item->text, " fills ");
    if (fills && strcmp(fills + strlen(" fills "), item->target) == 0) {
        json_array_append(places_of(self, item->target), place);
    }
    self->bodies = cli_grow(self->bodies, self->body_count, sizeof *self->bodies);
    self->bodies[self->body_count++] = (body){outline, index, false};
}

static void add_file(catalog *self, brm_source source)
{
    brm_compile_def def = {.size = sizeof def, .source = source};
    brm_outline *outline = NULL;
    if (json_object_get(self->files, source.name)) {
        return;
    }
    json_object_set_new_nocheck(self->files, source.name, json_true());
    brm_outline_create(&def, &outline);
    self->outlines = cli_grow(self->outlines, self->outline_count, sizeof *self->outlines);
    self->outlines[self->outline_count++] = cli_must(outline);
    const brm_item *item;
    for (uint32_t i = 0; (item = brm_outline_item(outline, i)); i = item->end) {
        if (strcmp(item->keyword, "tree") == 0 || strcmp(item->keyword, "graph") == 0) {
            add_body(self, outline, i);
        }
    }
}

static const char *import_and_add(void *context, const char *path, const char *from,
                                  brm_source *source)
{
    catalog *self = context;
    const char *problem = cli_import(self->importer, path, from, source);
    if (!problem) {
        add_file(self, *source);
    }
    return problem;
}

static bool enqueue(void *context, const char *name)
{
    catalog *self = context;
    const json_t *places = json_object_get(self->places, name);
    for (size_t i = 0; i < json_array_size(places); i++) {
        size_t place = (size_t)json_integer_value(json_array_get(places, i));
        if (!self->bodies[place].is_queued) {
            self->bodies[place].is_queued = true;
            self->queue = cli_grow(self->queue, self->queue_count, sizeof *self->queue);
            self->queue[self->queue_count++] = place;
        }
    }
    return places != NULL;
}

static bool choose(catalog *self, const brm_program *program, const char *file, const char *name)
{
    cli_suggestion suggestion = {.typed = name};
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        if (decl->kind != BRM_DECL_TREE && decl->kind != BRM_DECL_GRAPH) {
            continue;
        }
        if (name ? strcmp(decl->name, name) == 0 : !decl->is_imported) {
            enqueue(self, decl->name);
        } else if (name) {
            cli_offer(&suggestion, decl->name);
        }
    }
    if (self->queue_count == 0 && name) {
        cli_error(file, "there is no tree or graph `%s`", name);
        cli_hint_suggestion(&suggestion);
    } else if (self->queue_count == 0) {
        cli_error(file, "there is no tree or graph in this file");
        cli_hint("to draw one that it imports, name it with --tree");
    }
    return self->queue_count > 0;
}

static bool draw_file(catalog *self, brm_source source, const char *name,
                      const cli_graph_writer *writer)
{
    add_file(self, source);
    brm_compile_def def = {.size = sizeof def,
                           .source = source,
                           .import = import_and_add,
                           .report = cli_print_diagnostic,
                           .context = self};
    brm_program *program;
    brm_result result = brm_compile(&def, &program);
    bool can_draw =
        cli_is_compiled(source.name, result) && choose(self, program, source.name, name);
    if (can_draw) {
        cli_canvas canvas = {writer, program, 0, enqueue, self};
        fputs(writer->opening, stdout);
        for (size_t i = 0; i < self->queue_count; i++) {
            const body *next = &self->bodies[self->queue[i]];
            cli_draw(&canvas, next->outline, next->item);
        }
        fputs(writer->closing, stdout);
    }
    brm_program_destroy(program);
    return can_draw;
}

static cli_exit run(const cli_args *args)
{
    const char *format = args->values[OPTION_FORMAT];
    const cli_graph_writer *writer = cli_find_graph_writer(format ? format : "dot");
    if (!writer) {
        return cli_usage_error(args->command, "--format is `dot` or `mermaid`, not `%s`", format);
    }
    brm_buffer file;
    if (!cli_read_file(args->operands[0], CLI_MAX_TEXT_BYTES, &file)) {
        return CLI_BAD_INPUT;
    }
    brm_source source = {cli_file_name(args->operands[0]), file.bytes, file.length};
    catalog self = {cli_importer_create(source.name), cli_must(json_object()),
                    .places = cli_must(json_object())};
    bool is_drawn = draw_file(&self, source, args->values[OPTION_TREE], writer);
    for (size_t i = 0; i < self.outline_count; i++) {
        brm_outline_destroy(self.outlines[i]);
    }
    free(self.outlines);
    free(self.bodies);
    free(self.queue);
    json_decref(self.files);
    json_decref(self.places);
    cli_importer_destroy(self.importer);
    free(file.bytes);
    return is_drawn ? CLI_OK : CLI_BAD_INPUT;
}

const cli_command cli_graph_command = {
    .name = "graph",
    .summary = "Draw a brain, for Graphviz or Mermaid",
    .usage = "[--format dot|mermaid] [--tree NAME] FILE",
    .details = "Draws each tree and graph of the file, and those that they call.\n"
               "For a picture: bramble graph rabbit.brain | dot -Tsvg -o rabbit.svg\n",
    .options = {[OPTION_FORMAT] = {"format", "FORMAT", .help = "`dot`, the default, or `mermaid`"},
                [OPTION_TREE] = {"tree", "NAME",
                                 .help = "draw only this one, and those that it calls"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
