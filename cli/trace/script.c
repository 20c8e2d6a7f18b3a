#include "script.h"

#include <stdlib.h>
#include <string.h>

#include "../../addons/support/values.h"
#include "../command.h"
#include "../report.h"
#include "../stand_ins.h"
#include "../suggest.h"

#define MAX_STEPS 1000000000
#define KIND(kind) (1u << (kind))
#define LEAF_KINDS \
    (KIND(BRM_DECL_CONDITION) | KIND(BRM_DECL_QUERY) | KIND(BRM_DECL_ACTION) | KIND(BRM_DECL_TASK))

static const char *const kind_names[] = {
    [BRM_DECL_TREE] = "a tree",           [BRM_DECL_GRAPH] = "a graph",
    [BRM_DECL_VAR] = "a variable",        [BRM_DECL_EVENT] = "an event",
    [BRM_DECL_REQUEST] = "a request",     [BRM_DECL_CONDITION] = "a condition",
    [BRM_DECL_QUERY] = "a query",         [BRM_DECL_ACTION] = "an action",
    [BRM_DECL_TASK] = "a task",           [BRM_DECL_DECORATOR] = "a decorator",
    [BRM_DECL_COMPOSITE] = "a composite",
};

typedef struct reader {
    cli_script *script;
    const cli_json *json;
    json_t *labels; // from each label on a leaf to an object whose keys are the leaves that bear it
} reader;

typedef bool (*member_reader)(const reader *self, cli_json_place place);

// Goes on after a bad member, so that one run reports them all.
static bool read_members(const reader *self, cli_json_place place, const char *wanted,
                         member_reader read)
{
    json_t *object = cli_json_at(self->json, place);
    if (object && !json_is_object(object)) {
        return cli_json_expected(self->json, place, wanted);
    }
    int faults = 0;
    for (void *at = json_object_iter(object); at && faults < 20;
         at = json_object_iter_next(object, at)) {
        faults += !read(self, (cli_json_place){object, json_object_iter_key(at), 0});
    }
    return faults == 0;
}

// The declaration `name` if it is of one of the `kinds`; else NULL, after printing why.
static const brm_decl *find_decl(const reader *self, cli_json_place place, const char *name,
                                 unsigned kinds, const char *wanted)
{
    const brm_program *program = self->script->program;
    const brm_decl *decl = brm_program_find(program, name);
    if (decl && (KIND(decl->kind) & kinds)) {
        return decl;
    }
    if (decl) {
        cli_json_error(self->json, place, "`%s` is %s, not a%s %s", name, kind_names[decl->kind],
                       wanted[0] == 'e' ? "n" : "", wanted);
        return NULL;
    }
    bool takes_labels = kinds & LEAF_KINDS;
    cli_json_error(self->json, place, "the brain has no %s `%s`%s", wanted, name,
                   takes_labels ? ", and no leaf of the tree has that label" : "");
    cli_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        if (KIND(decl->kind) & kinds) {
            cli_offer(&suggestion, decl->name);
        }
    }
    for (void *at = json_object_iter(self->labels); at && takes_labels;
         at = json_object_iter_next(self->labels, at)) {
        cli_offer(&suggestion, json_object_iter_key(at));
    }
    cli_hint_suggestion(&suggestion);
    return NULL;
}

static bool check_key(const reader *self, cli_json_place place)
{
    static const char *const keys[] = {"steps", "tree",   "step_ms", "seed",
                                       "vars",  "events", "leaves",  "sleep_ms"};
    cli_suggestion suggestion = {.typed = place.key};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (strcmp(place.key, keys[i]) == 0) {
            return true;
        }
        cli_offer(&suggestion, keys[i]);
    }
    cli_json_error(self->json, place, "a script has no key `%s`", place.key);
    if (!cli_hint_suggestion(&suggestion)) {
        cli_hint("the keys are steps, tree, step_ms, seed, vars, events, leaves and sleep_ms");
    }
    return false;
}

static bool read_span(const cli_json *json, cli_json_place place, brm_time *span)
{
    return cli_json_duration(json, place, span) &&
           (*span >= 0 || cli_json_expected(json, place, "a time of 0 or more"));
}

static bool read_clock(cli_script *script)
{
    const cli_json *json = script->json;
    const cli_json_place steps = {json->root, "steps", 0};
    const cli_json_place step_ms = {json->root, "step_ms", 0};
    if (!cli_json_at(json, steps)) {
        cli_json_error(json, (cli_json_place){0},
                       "the script does not say how many `steps` to run");
        cli_hint("the least script is {\"steps\": 10}");
        return false;
    }
    if (!cli_json_whole(json, steps, 0, MAX_STEPS, &script->steps) ||
        (cli_json_at(json, step_ms) && !read_span(json, step_ms, &script->step_time))) {
        return false;
    }
    return script->steps <= 1 || script->step_time <= BRM_TIME_MAX / (script->steps - 1) ||
           cli_json_error(json, step_ms, "the last step would be past the limit of 73,000 years");
}

bool cli_read_script_settings(cli_script *script, const cli_json *json, const brm_program *program)
{
    *script = (cli_script){.json = json, .program = program, .step_time = 100 * BRM_MILLISECOND};
    const reader self = {script, json, NULL};
    const cli_json_place seed = {json->root, "seed", 0};
    const cli_json_place tree = {json->root, "tree", 0};
    if (!read_members(&self, (cli_json_place){0}, "an object such as {\"steps\": 10}", check_key) ||
        !read_clock(script) ||
        (cli_json_at(json, seed) && !cli_json_whole(json, seed, 0, INT64_MAX, &script->seed))) {
        return false;
    }
    if (!cli_json_at(json, tree)) {
        return true;
    }
    script->tree = json_string_value(cli_json_at(json, tree));
    if (!script->tree) {
        return cli_json_expected(json, tree, "the name of a tree or graph");
    }
    return find_decl(&self, tree, script->tree, KIND(BRM_DECL_TREE) | KIND(BRM_DECL_GRAPH),
                     "tree or graph");
}

static cli_input *add_input(cli_script *script, const brm_decl *decl, uint32_t room)
{
    script->inputs = cli_grow(script->inputs, script->input_count, sizeof *script->inputs);
    cli_input *input = &script->inputs[script->input_count];
    *input = (cli_input){.order = script->input_count++, .decl = decl, .value_room = room};
    input->values = room ? cli_must(calloc(room, sizeof *input->values)) : NULL;
    return input;
}

static bool read_step_key(const cli_json *json, cli_json_place place, int64_t *step)
{
    uint64_t number = 0;
    if (!cli_parse_number(place.key, MAX_STEPS, &number)) {
        return cli_json_error(json, place, "`%s` is not a step's number, from 0 to %d", place.key,
                              MAX_STEPS);
    }
    *step = (int64_t)number;
    return true;
}

static bool read_value_input(const reader *self, cli_json_place place, bool has_step,
                             const brm_decl *decl, cli_leaf_script *entry)
{
    cli_input *input = add_input(self->script, decl, 1);
    input->entry = entry;
    return (!has_step || read_step_key(self->json, place, &input->step)) &&
           cli_json_value(self->json, place, &TYPE_OF(decl), input->values);
}

// Values by step, or one value from the start.
static bool read_timeline(const reader *self, cli_json_place place, const brm_decl *decl,
                          cli_leaf_script *entry)
{
    json_t *steps = cli_json_at(self->json, place);
    const char *key = json_object_iter_key(json_object_iter(steps));
    if (decl->type == BRM_STRUCT && !(key && *key >= '0' && *key <= '9')) { // no field is so named
        return read_value_input(self, place, false, decl, entry);
    }
    bool is_read = json_is_object(steps) || read_value_input(self, place, false, decl, entry);
    for (void *at = json_object_iter(steps); at && is_read; at = json_object_iter_next(steps, at)) {
        cli_json_place member = {steps, json_object_iter_key(at), 0};
        is_read = read_value_input(self, member, true, decl, entry);
    }
    return is_read;
}

static bool read_var(const reader *self, cli_json_place place)
{
    const brm_decl *decl = find_decl(self, place, place.key, KIND(BRM_DECL_VAR), "variable");
    return decl && read_timeline(self, place, decl, NULL);
}

static bool read_event_data(const cli_json *json, cli_json_place place, cli_input *input)
{
    json_t *data = cli_json_at(json, place);
    if (!json_is_object(data)) {
        return cli_json_expected(json, place, "an object of the event's fields");
    }
    if (!cli_json_has_only_fields(json, data, input->decl, NULL)) {
        return false;
    }
    for (size_t left = json_object_size(data); left; input->value_count++) {
        const brm_param_info *field = brm_decl_param(input->decl, input->value_count);
        brm_value *value = &input->values[input->value_count];
        cli_json_place member = {data, field->name, 0};
        if (cli_json_at(json, member)) {
            if (!cli_json_value(json, member, field, value)) {
                return false;
            }
            left--;
        } else if (field->has_default) {
            return cli_json_error(json, place, "give `%s` too: only the last fields take defaults",
                                  field->name);
        } else {
            *value = zero_of_type(field->type);
        }
    }
    return true;
}

// A post's fields, or a list of several posts'.
static bool read_posts(const reader *self, cli_json_place place, const brm_decl *event)
{
    json_t *several = cli_json_at(self->json, place);
    bool is_list = json_is_array(several);
    int64_t step = 0;
    bool is_read = read_step_key(self->json, place, &step);
    for (size_t i = 0; is_read && i < (is_list ? json_array_size(several) : 1); i++) {
        cli_input *input = add_input(self->script, event, event->param_count);
        input->step = step;
        is_read = read_event_data(self->json, is_list ? (cli_json_place){several, NULL, i} : place,
                                  input);
    }
    return is_read;
}

static bool read_event(const reader *self, cli_json_place place)
{
    const cli_json *json = self->json;
    const brm_decl *decl = find_decl(self, place, place.key, KIND(BRM_DECL_EVENT), "event");
    json_t *steps = cli_json_at(json, place);
    if (decl && !json_is_array(steps) && !json_is_object(steps)) {
        return cli_json_expected(json, place, "a list of steps, or an object from step to data");
    }
    bool is_read = decl;
    for (size_t i = 0; is_read && i < json_array_size(steps); i++) {
        is_read = cli_json_whole(json, (cli_json_place){steps, NULL, i}, 0, MAX_STEPS,
                                 &add_input(self->script, decl, 0)->step);
    }
    for (void *at = json_object_iter(steps); at && is_read; at = json_object_iter_next(steps, at)) {
        is_read = read_posts(self, (cli_json_place){steps, json_object_iter_key(at), 0}, decl);
    }
    return is_read;
}

// [step, event], or [step, event, fields].
static bool read_listed_post(const reader *self, cli_json_place place)
{
    const cli_json *json = self->json;
    json_t *post = cli_json_at(json, place);
    const char *name = json_string_value(json_array_get(post, 1));
    if (!name || json_array_size(post) > 3) {
        return cli_json_expected(json, place, "a post such as [3, \"hit\", {\"damage\": 5}]");
    }
    const brm_decl *event =
        find_decl(self, (cli_json_place){post, NULL, 1}, name, KIND(BRM_DECL_EVENT), "event");
    if (!event) {
        return false;
    }
    cli_input *input = add_input(self->script, event, event->param_count);
    return cli_json_whole(json, (cli_json_place){post, NULL, 0}, 0, MAX_STEPS, &input->step) &&
           (json_array_size(post) == 2 ||
            read_event_data(json, (cli_json_place){post, NULL, 2}, input));
}

static bool read_events(const reader *self, cli_json_place place)
{
    json_t *posts = cli_json_at(self->json, place);
    bool is_read = json_is_array(posts) ||
                   read_members(self, place, "an object such as {\"hit\": [3, 7]}", read_event);
    for (size_t i = 0; is_read && i < json_array_size(posts); i++) {
        is_read = read_listed_post(self, (cli_json_place){posts, NULL, i});
    }
    return is_read;
}

cli_leaf_script *cli_find_leaf_script(const cli_script *script, const char *key)
{
    const json_t *number = json_object_get(script->leaf_numbers, key);
    return number ? &script->leaves[json_integer_value(number)] : NULL;
}

static cli_leaf_script *add_leaf_script(cli_script *script, const char *key)
{
    if (!cli_find_leaf_script(script, key)) {
        json_int_t count = (json_int_t)json_object_size(script->leaf_numbers);
        json_object_set_new(script->leaf_numbers, key, json_integer(count));
    }
    return cli_must(cli_find_leaf_script(script, key));
}

// Reads the member for each leaf that its key stands for, as a name or as a label.
static bool read_for_leaves(const reader *self, cli_json_place place, unsigned kinds,
                            const char *wanted,
                            bool (*read)(const reader *, cli_json_place, const brm_decl *))
{
    json_t *labelled = json_object_get(self->labels, place.key);
    const brm_decl *named = brm_program_find(self->script->program, place.key);
    bool is_read = true;
    if (!labelled || (named && (KIND(named->kind) & kinds))) {
        named = find_decl(self, place, place.key, kinds, wanted);
        is_read = named && read(self, place, named);
    }
    for (void *at = json_object_iter(labelled); at && is_read;
         at = json_object_iter_next(labelled, at)) {
        const brm_decl *leaf = find_decl(self, place, json_object_iter_key(at), kinds, wanted);
        is_read = leaf && read(self, place, leaf);
    }
    return is_read;
}

static bool read_letters(const reader *self, cli_json_place place, const brm_decl *leaf)
{
    cli_leaf_script *entry = add_leaf_script(self->script, place.key);
    entry->is_in_leaves = true;
    if (leaf->kind == BRM_DECL_QUERY) {
        return read_timeline(self, place, leaf, entry);
    }
    const char *allowed = cli_letters(leaf);
    entry->letters = json_string_value(cli_json_at(self->json, place));
    if (!entry->letters || !entry->letters[0]) {
        cli_json_expected(self->json, place, "a string with a letter for each step");
    } else {
        entry->length = strspn(entry->letters, allowed);
        if (!entry->letters[entry->length]) {
            return true;
        }
        cli_json_error(self->json, place, "`%s` has a wrong letter for step %zu", place.key,
                       entry->length);
    }
    cli_hint("`%s` is %s, whose letters are %s", leaf->name, kind_names[leaf->kind], allowed);
    return false;
}

static bool read_leaf(const reader *self, cli_json_place place)
{
    return read_for_leaves(self, place, LEAF_KINDS, "leaf", read_letters);
}

static bool read_sleep_time(const reader *self, cli_json_place place, const brm_decl *leaf)
{
    (void)leaf;
    cli_leaf_script *entry = add_leaf_script(self->script, place.key);
    entry->is_in_sleeps = true;
    return read_span(self->json, place, &entry->sleep);
}

static bool read_sleep(const reader *self, cli_json_place place)
{
    return read_for_leaves(self, place, KIND(BRM_DECL_TASK), "task", read_sleep_time);
}

const brm_decl *cli_leaf_of(const brm_program *program, const brm_node_info *node)
{
    bool is_leaf = strcmp(node->kind, "task") == 0 || strcmp(node->kind, "action") == 0 ||
                   strcmp(node->kind, "condition") == 0 || strcmp(node->kind, "query") == 0;
    return is_leaf ? brm_program_find(program, node->name) : NULL;
}

static json_t *collect_labels(const brm_program *program, brm_world *world, brm_tree tree)
{
    json_t *labels = cli_must(json_object());
    brm_node_info node = {.size = sizeof node};
    for (brm_node i = 0; brm_describe_node(world, tree, i, &node) == BRM_OK; i++) {
        if (node.label[0] && cli_leaf_of(program, &node)) {
            if (!json_object_get(labels, node.label)) {
                json_object_set_new(labels, node.label, json_object());
            }
            json_object_set_new(json_object_get(labels, node.label), node.name, json_null());
        }
    }
    return labels;
}

static int compare_inputs(const void *left, const void *right)
{
    const cli_input *a = left;
    const cli_input *b = right;
    if (a->step != b->step) {
        return a->step < b->step ? -1 : 1;
    }
    bool a_posts = a->decl->kind == BRM_DECL_EVENT;
    if (a_posts != (b->decl->kind == BRM_DECL_EVENT)) {
        return a_posts ? 1 : -1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

bool cli_read_script_inputs(cli_script *script, brm_world *world, brm_tree tree)
{
    static const struct {
        const char *key, *wanted;
        member_reader read;
    } sections[] = {
        {"vars", "an object such as {\"hungry\": {\"3\": true}}", read_var},
        {"leaves", "an object such as {\"walk\": \"RRS\"}", read_leaf},
        {"sleep_ms", "an object such as {\"walk\": 250}", read_sleep},
    };
    json_t *root = script->json->root;
    size_t most_leaves = json_object_size(json_object_get(root, "leaves")) +
                         json_object_size(json_object_get(root, "sleep_ms"));
    script->leaves = cli_must(calloc(most_leaves + 1, sizeof *script->leaves));
    script->leaf_numbers = cli_must(json_object());
    const reader self = {script, script->json, collect_labels(script->program, world, tree)};
    bool is_read = read_events(&self, (cli_json_place){root, "events", 0});
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        cli_json_place place = {root, sections[i].key, 0};
        is_read = read_members(&self, place, sections[i].wanted, sections[i].read) && is_read;
    }
    json_decref(self.labels);
    if (script->inputs) {
        qsort(script->inputs, script->input_count, sizeof *script->inputs, compare_inputs);
    }
    return is_read;
}

void cli_free_script(cli_script *script)
{
    for (size_t i = 0; i < script->input_count; i++) {
        for (uint32_t k = 0; k < script->inputs[i].value_room; k++) {
            cli_json_free_value(script->inputs[i].values[k]);
        }
        free(script->inputs[i].values);
    }
    free(script->inputs);
    free(script->leaves);
    json_decref(script->leaf_numbers);
    *script = (cli_script){0};
}
