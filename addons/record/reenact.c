#include "reenact.h"

#include "../support/leaf_binding.h"

typedef struct stand_in {
    rec_trial *trial;
    const brm_decl *leaf;
} stand_in;

static rec_script *find_script(const rec_trial *trial, const brm_decl *leaf, const char *label)
{
    rec_script *scripts = (rec_script *)trial->scripts.bytes;
    for (size_t i = 0; i < trial->scripts.length / sizeof *scripts; i++) {
        if (scripts[i].leaf == leaf && strcmp(scripts[i].label, label) == 0) {
            return &scripts[i];
        }
    }
    return NULL;
}

static rec_script script_for(const rec_trial *trial, const brm_decl *leaf, const char *label)
{
    const rec_script *script = find_script(trial, leaf, label);
    script = script != NULL ? script : find_script(trial, leaf, "");
    rec_script unscripted = {leaf, "", BRM_READY,
                             leaf->aggregate != NULL ? brm_aggregate_zero(leaf->aggregate)
                                                     : zero_of_type(leaf->type)};
    if (leaf->kind == BRM_DECL_TASK || leaf->kind == BRM_DECL_ACTION) {
        unscripted.status = leaf->kind == BRM_DECL_TASK ? BRM_RUNNING : BRM_SUCCESS;
    }
    return script != NULL ? *script : unscripted;
}

static rec_script script_of(const brm_call *call)
{
    const stand_in *self = call->context;
    brm_node_info node = {.size = sizeof node, .label = ""};
    brm_describe_node(call->world, self->trial->tree, call->node, &node);
    return script_for(self->trial, self->leaf, node.label);
}

// The first of that type, or `param_count`.
static uint32_t out_param(const rec_script *script)
{
    uint32_t index = 0;
    const brm_param_info *param;
    while ((param = brm_decl_param(script->leaf, index)) != NULL &&
           !(param->is_out && param->type == script->value.type)) {
        index++;
    }
    return index;
}

static brm_value give_answer(const brm_call *call)
{
    return script_of(call).value;
}

static bool give_truth(const brm_call *call)
{
    return script_of(call).value.as_bool;
}

static bool can_start(const brm_call *call)
{
    return script_of(call).status != BRM_READY;
}

static brm_status update(const brm_call *call)
{
    rec_script script = script_of(call);
    if (script.status == BRM_SUCCESS && out_param(&script) < script.leaf->param_count) {
        brm_output(call, out_param(&script), script.value);
    }
    return script.status == BRM_READY ? BRM_RUNNING : script.status;
}

static bool act(const brm_call *call)
{
    return update(call) == BRM_SUCCESS;
}

static void note_error(void *trial, const brm_log_entry *entry)
{
    ((rec_trial *)trial)->has_error |= entry->is_error;
}

static brm_result bind_leaves(rec_trial *trial)
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(trial->program, i)) != NULL; i++) {
        brm_buffer_add(&trial->leaves, &(stand_in){trial, decl}, sizeof(stand_in));
    }
    brm_result result = trial->leaves.failed ? BRM_ERROR_MEMORY : BRM_OK;
    stand_in *leaves = (stand_in *)trial->leaves.bytes;
    for (size_t i = 0; result == BRM_OK && i < trial->leaves.length / sizeof *leaves; i++) {
        const leaf_binding binding = {.condition = give_truth,
                                      .query = give_answer,
                                      .action = act,
                                      .task = {.can_start = can_start, .update = update},
                                      .composite = {.choose = choose_in_order},
                                      .context = &leaves[i]};
        result = bind_by_kind(trial->world, leaves[i].leaf->name, leaves[i].leaf->kind, binding);
    }
    return result;
}

brm_result brm_rec_trial_open(rec_trial *trial, const brm_program *program, const char *tree,
                              brm_time step, brm_buffer *text)
{
    *trial = (rec_trial){.text = text, .program = program, .step = step};
    trial->leaves.allocator = trial->scripts.allocator = text->allocator;
    const brm_world_def def = {.size = sizeof def,
                               .no_scatter = true,
                               .log = note_error,
                               .context = trial,
                               .allocator = *brm_buffer_allocator(text)};
    brm_observer observer;
    brm_result result = brm_world_create(&def, &trial->world);
    result = result == BRM_OK ? bind_leaves(trial) : result;
    result = result == BRM_OK ? brm_load(trial->world, program, tree, &trial->tree) : result;
    const brm_agent_def agent = {.size = sizeof agent, .tree = trial->tree};
    result = result == BRM_OK ? brm_spawn(trial->world, &agent, &trial->agent) : result;
    result = result == BRM_OK ? brm_observer_add(trial->world, NULL, NULL, &observer) : result;
    return result == BRM_OK ? brm_watch(trial->world, observer, trial->agent, true) : result;
}

void brm_rec_trial_close(rec_trial *trial)
{
    brm_world_destroy(trial->world);
    trial->text->failed |= trial->scripts.failed;
    brm_buffer_free(&trial->leaves);
    brm_buffer_free(&trial->scripts);
}

static bool is_same(brm_value a, brm_value b)
{
    return a.type == b.type && values_are_equal(a, b);
}

// Steps are written when the next line is, so that a run of them makes one line.
static void begin_line(rec_trial *trial, const char *word, const char *name)
{
    if (trial->steps == trial->steps_written + 1) {
        brm_buffer_add_string(trial->text, "  step\n");
    } else if (trial->steps > trial->steps_written) {
        // The first step is at time 0.
        uint32_t gaps = trial->steps - (trial->steps_written > 0 ? trial->steps_written : 1);
        add_words(trial->text, "  wait(", brm_value_to_text(brm_duration(gaps * trial->step)).text,
                  ")\n");
    }
    trial->steps_written = trial->steps;
    add_words(trial->text, "  ", word, " ");
    brm_buffer_add_string(trial->text, name);
}

void brm_rec_trial_script(rec_trial *trial, rec_script script)
{
    static const char *const plays[] = {"declines", "running", "success", "failure"};
    const brm_decl *leaf = script.leaf;
    bool is_question = leaf->kind == BRM_DECL_CONDITION || leaf->kind == BRM_DECL_QUERY;
    const brm_param_info *out = is_question ? NULL : brm_decl_param(leaf, out_param(&script));
    script.value.type = is_question || out != NULL ? script.value.type : BRM_NONE;
    rec_script old = script_for(trial, leaf, script.label);
    if (old.status == script.status && is_same(old.value, script.value)) {
        return;
    }
    rec_script *own = find_script(trial, leaf, script.label);
    if (own != NULL) {
        *own = script;
    } else {
        brm_buffer_add(&trial->scripts, &script, sizeof script);
    }
    begin_line(trial, "script", leaf->name);
    if (out != NULL) {
        add_words(trial->text, "(", out->name, ": ");
        add_value_text(trial->text, script.value, out);
        brm_buffer_add_string(trial->text, ")");
    }
    if (*script.label != '\0') {
        brm_buffer_add_string(trial->text, " ");
        write_quoted((text_sink){add_to_buffer, trial->text}, script.label);
    }
    brm_buffer_add_string(trial->text, " = ");
    if (is_question) {
        add_value_text(trial->text, script.value, &TYPE_OF(leaf));
    } else {
        brm_buffer_add_string(trial->text, plays[script.status]);
    }
    brm_buffer_add_string(trial->text, "\n");
}

static bool holds(const rec_trial *trial, const brm_decl *variable, brm_value value)
{
    brm_value own = {0};
    brm_get(trial->world, trial->agent, brm_find_var(trial->world, variable->name), &own);
    return is_same(own, value);
}

static void write_comparison(rec_trial *trial, const char *word, const brm_decl *variable,
                             const char *sign, brm_value value)
{
    begin_line(trial, word, variable->name);
    brm_buffer_add_string(trial->text, sign);
    add_value_text(trial->text, value, &TYPE_OF(variable));
    brm_buffer_add_string(trial->text, "\n");
}

void brm_rec_trial_set(rec_trial *trial, const brm_decl *variable, brm_value value)
{
    if (!holds(trial, variable, value)) {
        brm_set(trial->world, trial->agent, brm_find_var(trial->world, variable->name), value);
        write_comparison(trial, "set", variable, " = ", value);
    }
}

void brm_rec_trial_expect_value(rec_trial *trial, const brm_decl *variable, brm_value value)
{
    if (holds(trial, variable, value)) {
        write_comparison(trial, "expect", variable, " == ", value);
    }
}

void brm_rec_trial_post(rec_trial *trial, const brm_decl *event, const brm_value *fields,
                        uint32_t count)
{
    brm_event id = brm_find_event(trial->world, event->name);
    trial->has_error |= brm_post(trial->world, trial->agent, id, fields, count) != BRM_OK;
    begin_line(trial, "post", event->name);
    for (uint32_t i = 0; i < count; i++) {
        const brm_param_info *field = brm_decl_param(event, i);
        add_words(trial->text, i == 0 ? "(" : ", ", field->name, ": ");
        add_value_text(trial->text, fields[i], field);
    }
    brm_buffer_add_string(trial->text, count > 0 ? ")\n" : "\n");
}

void brm_rec_trial_step(rec_trial *trial)
{
    trial->has_error |= brm_step(trial->world, trial->steps++ * trial->step) != BRM_OK;
}

bool brm_rec_trial_has(const rec_trial *trial, const char *name, brm_status status)
{
    brm_node_info info = {.size = sizeof info};
    for (brm_node node = 0; brm_describe_node(trial->world, trial->tree, node, &info) == BRM_OK;
         node++) {
        brm_status own = BRM_READY;
        if (strcmp(info.name, name) == 0 &&
            brm_get_status(trial->world, trial->agent, node, &own) == BRM_OK && own == status) {
            return true;
        }
    }
    return false;
}

void brm_rec_trial_expect(rec_trial *trial, const char *what, const char *name)
{
    begin_line(trial, "expect", what);
    add_words(trial->text, " ", name, "\n");
}
