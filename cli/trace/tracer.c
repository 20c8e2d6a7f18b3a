#include "tracer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "../../addons/support/values.h"
#include "../files.h"
#include "../report.h"
#include "../stand_ins.h"
#include "bramble/record.h"
#include "line.h"
#include "script.h"

#define NOTICES_PER_NODE 8
#define MAX_NOTICES (1 << 20)

typedef struct tracer {
    const cli_trace_def *def;
    cli_script script;
    cli_stage stage;
    cli_trace_line line;
    brm_tree tree;
    brm_agent agent;
    int64_t step;
    bool has_faulted;
} tracer;

// The script for the label of the calling node, if that node is the leaf itself.
static const cli_leaf_script *script_by_label(const tracer *self, const brm_decl *leaf,
                                              const brm_call *call)
{
    brm_node_info node = {.size = sizeof node};
    if (brm_describe_node(call->world, self->tree, call->node, &node) != BRM_OK || !node.label[0] ||
        cli_leaf_of(self->def->program, &node) != leaf) {
        return NULL;
    }
    return cli_find_leaf_script(&self->script, node.label);
}

static const cli_leaf_script *script_for(const tracer *self, const brm_decl *leaf,
                                         const brm_call *call)
{
    const cli_leaf_script *entry = script_by_label(self, leaf, call);
    return entry && entry->is_in_leaves ? entry : cli_find_leaf_script(&self->script, leaf->name);
}

static char pick_letter(void *context, const brm_decl *leaf, const brm_call *call)
{
    const tracer *self = context;
    const cli_leaf_script *entry = script_for(self, leaf, call);
    if (!entry || !entry->letters) {
        return 0;
    }
    size_t step = (size_t)self->step;
    return entry->letters[step < entry->length ? step : entry->length - 1];
}

static brm_value pick_answer(void *context, const brm_decl *leaf, const brm_call *call)
{
    const cli_leaf_script *entry = script_for(context, leaf, call);
    return entry ? entry->answer : zero_of_type(BRM_NONE);
}

static brm_time pick_sleep(void *context, const brm_decl *leaf, const brm_call *call)
{
    const tracer *self = context;
    const cli_leaf_script *entry = script_by_label(self, leaf, call);
    if (!entry || !entry->is_in_sleeps) {
        entry = cli_find_leaf_script(&self->script, leaf->name);
    }
    return entry ? entry->sleep : 0;
}

static void note_act(void *context, const brm_decl *leaf, const brm_call *call, cli_act act)
{
    (void)leaf;
    tracer *self = context;
    cli_trace_line_act(&self->line, call->node, act);
}

static void print_log(void *context, const brm_log_entry *entry)
{
    tracer *self = context;
    if (entry->is_error) {
        cli_error_at(entry->position, "step %" PRId64 ": %s", self->step, entry->text);
        self->has_faulted = true;
        return;
    }
    fprintf(stderr, "%" PRId64 ": ", self->step);
    cli_print_escaped(stderr, entry->text);
    fputc('\n', stderr);
}

static bool succeeds(const tracer *self, brm_result result)
{
    if (result != BRM_OK) {
        cli_error(NULL, "%s", brm_last_error(self->stage.world));
    }
    return result == BRM_OK;
}

static brm_result play_input(const tracer *self, const cli_input *input)
{
    brm_world *world = self->stage.world;
    const char *name = input->decl->name;
    switch (input->decl->kind) {
    case BRM_DECL_VAR:
        return brm_set(world, self->agent, brm_find_var(world, name), input->values[0]);
    case BRM_DECL_EVENT:
        return brm_post(world, self->agent, brm_find_event(world, name), input->values,
                        input->value_count);
    default:
        input->entry->answer = input->values[0];
        return BRM_OK;
    }
}

static void tell_caller(const tracer *self)
{
    if (self->def->between_steps) {
        self->def->between_steps(self->def->context, self->stage.world, self->tree);
    }
}

static bool play(tracer *self)
{
    const cli_script *script = &self->script;
    brm_world *world = self->stage.world;
    size_t input = 0;
    tell_caller(self);
    for (; self->step < script->steps && !ferror(self->def->out); self->step++) {
        for (; input < script->input_count && script->inputs[input].step == self->step; input++) {
            if (!succeeds(self, play_input(self, &script->inputs[input]))) {
                return false;
            }
        }
        brm_status status;
        cli_trace_line_begin(&self->line, self->step);
        if (!succeeds(self, brm_step(world, self->step * script->step_time)) ||
            !succeeds(self, brm_get_status(world, self->agent, 0, &status))) {
            return false;
        }
        cli_trace_line_end(&self->line, status);
        tell_caller(self);
    }
    // A run that was cut short must not be saved over a whole one.
    return fflush(self->def->out) == 0 && !ferror(self->def->out);
}

// A watched agent takes a slower path through the engine, so a trace watches only if it must.
static bool play_watching_if_needed(tracer *self)
{
    if (self->def->never_watch || (!self->line.has_states && !self->def->always_watch)) {
        return play(self);
    }
    brm_world *world = self->stage.world;
    brm_observer observer;
    return succeeds(self, brm_observer_add(world, cli_trace_line_notice, &self->line, &observer)) &&
           succeeds(self, brm_watch(world, observer, self->agent, true)) && play(self) &&
           succeeds(self, brm_observer_remove(world, observer));
}

static bool has_recorded(brm_result result)
{
    if (result != BRM_OK) {
        cli_error(NULL, "cannot record the agent: %s", brm_result_name(result));
    }
    return result == BRM_OK;
}

static bool play_and_record(tracer *self)
{
    brm_world *world = self->stage.world;
    brm_tree_info tree = {.size = sizeof tree};
    if (!succeeds(self, brm_describe_tree(world, self->tree, &tree))) {
        return false;
    }
    // Room for the whole run, unless it is a very long one. A post may add a pass.
    int64_t passes = self->script.steps + (int64_t)self->script.input_count + 2;
    int64_t notices = passes * (tree.node_count + 4) * NOTICES_PER_NODE;
    const brm_recorder_def def = {
        .size = sizeof def, .capacity = (uint32_t)(notices < MAX_NOTICES ? notices : MAX_NOTICES)};
    brm_recorder *recorder;
    brm_buffer file = {0};
    bool is_done = has_recorded(brm_recorder_create(world, &def, &recorder)) &&
                   has_recorded(brm_record(recorder, self->agent, tree.name)) &&
                   play_watching_if_needed(self) &&
                   has_recorded(brm_recorder_save(recorder, self->agent, cli_append, &file)) &&
                   cli_replace_file(self->def->record_path, file.bytes, file.length);
    brm_recorder_destroy(recorder);
    free(file.bytes);
    return is_done;
}

static bool open_world(tracer *self)
{
    const brm_world_def world_def = {.size = sizeof world_def,
                                     .seed = (uint64_t)self->script.seed,
                                     .no_scatter = true,
                                     .log = print_log,
                                     .context = self};
    const cli_director director = {pick_letter, pick_answer, pick_sleep, note_act, self};
    const brm_program *program = self->def->program;
    if (!cli_open_stage(&self->stage, program, &world_def, &director)) {
        return false;
    }
    brm_world *world = self->stage.world;
    if (!succeeds(self, brm_load(world, program, self->script.tree, &self->tree)) ||
        !cli_read_script_inputs(&self->script, world, self->tree)) {
        return false;
    }
    cli_trace_line_open(&self->line, self->def->out, world, self->tree);
    const brm_agent_def agent_def = {.size = sizeof agent_def, .tree = self->tree};
    return succeeds(self, brm_spawn(world, &agent_def, &self->agent));
}

bool cli_trace(const cli_trace_def *def)
{
    tracer self = {.def = def};
    cli_json json;
    bool is_done = cli_json_open(&json, def->script) &&
                   cli_read_script_settings(&self.script, &json, def->program) &&
                   open_world(&self) &&
                   (def->record_path ? play_and_record(&self) : play_watching_if_needed(&self));
    cli_close_stage(&self.stage);
    cli_trace_line_close(&self.line);
    cli_free_script(&self.script);
    cli_json_close(&json);
    return is_done && !self.has_faulted;
}
