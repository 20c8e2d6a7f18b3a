#include "reenact.h"

#include "../support/leaf_binding.h"

typedef struct stand_in {
    rec_stage *stage;
    const brm_decl *leaf;
} stand_in;

static rec_script *find_script(const rec_stage *stage, const brm_decl *leaf, const char *label)
{
    rec_script *scripts = (rec_script *)stage->scripts.bytes;
    for (size_t i = 0; i < stage->scripts.length / sizeof *scripts; i++) {
        if (scripts[i].leaf == leaf && strcmp(scripts[i].label, label) == 0) {
            return &scripts[i];
        }
    }
    return NULL;
}

static rec_script script_for(const rec_stage *stage, const brm_decl *leaf, const char *label)
{
    const rec_script *script = find_script(stage, leaf, label);
    script = script != NULL ? script : find_script(stage, leaf, "");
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
    brm_describe_node(call->world, self->stage->tree, call->node, &node);
    return script_for(self->stage, self->leaf, node.label);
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

static void note_error(void *stage, const brm_log_entry *entry)
{
    ((rec_stage *)stage)->has_error |= entry->is_error;
}

static brm_result bind_leaves(rec_stage *stage)
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(stage->program, i)) != NULL; i++) {
        brm_buffer_add(&stage->leaves, &(stand_in){stage, decl}, sizeof(stand_in));
    }
    brm_result result = stage->leaves.failed ? BRM_ERROR_MEMORY : BRM_OK;
    stand_in *leaves = (stand_in *)stage->leaves.bytes;
    for (size_t i = 0; result == BRM_OK && i < stage->leaves.length / sizeof *leaves; i++) {
        const leaf_binding binding = {.condition = give_truth,
                                      .query = give_answer,
                                      .action = act,
                                      .task = {.can_start = can_start, .update = update},
                                      .composite = {.choose = choose_in_order},
                                      .context = &leaves[i]};
        result = bind_by_kind(stage->world, leaves[i].leaf->name, leaves[i].leaf->kind, binding);
    }
    return result;
}

brm_result brm_rec_stage_open(rec_stage *stage, const brm_program *program, const char *tree,
                              brm_time step, brm_buffer *text)
{
    *stage = (rec_stage){.text = text, .program = program, .step = step};
    stage->leaves.allocator = stage->scripts.allocator = text->allocator;
    const brm_world_def def = {.size = sizeof def,
                               .no_scatter = true,
                               .log = note_error,
                               .context = stage,
                               .allocator = *brm_buffer_allocator(text)};
    brm_observer observer;
    brm_result result = brm_world_create(&def, &stage->world);
    result = result == BRM_OK ? bind_leaves(stage) : result;
    result = result == BRM_OK ? brm_load(stage->world, program, tree, &stage->tree) : result;
    const brm_agent_def agent = {.size = sizeof agent, .tree = stage->tree};
    result = result == BRM_OK ? brm_spawn(stage->world, &agent, &stage->agent) : result;
    result = result == BRM_OK ? brm_observer_add(stage->world, NULL, NULL, &observer) : result;
    return result == BRM_OK ? brm_watch(stage->world, observer, stage->agent, true) : result;
}

void brm_rec_stage_close(rec_stage *stage)
{
    brm_world_destroy(stage->world);
    stage->text->failed |= stage->scripts.failed;
    brm_buffer_free(&stage->leaves);
    brm_buffer_free(&stage->scripts);
}

static bool is_same(brm_value a, brm_value b)
{
    return a.type == b.type && values_are_equal(a, b);
}

// Steps are written when the next line is, so that a run of them makes one line.
static void begin_line(rec_stage *stage, const char *word, const char *name)
{
    if (stage->steps == stage->steps_written + 1) {
        brm_buffer_add_string(stage->text, "  step\n");
    } else if (stage->steps > stage->steps_written) {
        // The first step is at time 0.
        uint32_t gaps = stage->steps - (stage->steps_written > 0 ? stage->steps_written : 1);
        add_words(stage->text, "  wait(", brm_value_to_text(brm_duration(gaps * stage->step)).text,
                  ")\n");
    }
    stage->steps_written = stage->steps;
    add_words(stage->text, "  ", word, " ");
    brm_buffer_add_string(stage->text, name);
}

void brm_rec_stage_script(rec_stage *stage, rec_script script)
{
    static const char *const plays[] = {"declines", "running", "success", "failure"};
    const brm_decl *leaf = script.leaf;
    bool is_question = leaf->kind == BRM_DECL_CONDITION || leaf->kind == BRM_DECL_QUERY;
    const brm_param_info *out = is_question ? NULL : brm_decl_param(leaf, out_param(&script));
    script.value.type = is_question || out != NULL ? script.value.type : BRM_NONE;
    rec_script old = script_for(stage, leaf, script.label);
    if (old.status == script.status && is_same(old.value, script.value)) {
        return;
    }
    rec_script *own = find_script(stage, leaf, script.label);
    if (own != NULL) {
        *own = script;
    } else {
        brm_buffer_add(&stage->scripts, &script, sizeof script);
    }
    begin_line(stage, "script", leaf->name);
    if (out != NULL) {
        add_words(stage->text, "(", out->name, ": ");
        add_value_text(stage->text, script.value, out);
        brm_buffer_add_string(stage->text, ")");
    }
    if (*script.label != '\0') {
        brm_buffer_add_string(stage->text, " ");
        write_quoted((text_sink){add_to_buffer, stage->text}, script.label);
    }
    brm_buffer_add_string(stage->text, " = ");
    if (is_question) {
        add_value_text(stage->text, script.value, &TYPE_OF(leaf));
    } else {
        brm_buffer_add_string(stage->text, plays[script.status]);
    }
    brm_buffer_add_string(stage->text, "\n");
}

static bool holds(const rec_stage *stage, const brm_decl *variable, brm_value value)
{
    brm_value own = {0};
    brm_get(stage->world, stage->agent, brm_find_var(stage->world, variable->name), &own);
    return is_same(own, value);
}

static void write_comparison(rec_stage *stage, const char *word, const brm_decl *variable,
                             const char *sign, brm_value value)
{
    begin_line(stage, word, variable->name);
    brm_buffer_add_string(stage->text, sign);
    add_value_text(stage->text, value, &TYPE_OF(variable));
    brm_buffer_add_string(stage->text, "\n");
}

void brm_rec_stage_set(rec_stage *stage, const brm_decl *variable, brm_value value)
{
    if (!holds(stage, variable, value)) {
        brm_set(stage->world, stage->agent, brm_find_var(stage->world, variable->name), value);
        write_comparison(stage, "set", variable, " = ", value);
    }
}

void brm_rec_stage_expect_value(rec_stage *stage, const brm_decl *variable, brm_value value)
{
    if (holds(stage, variable, value)) {
        write_comparison(stage, "expect", variable, " == ", value);
    }
}

void brm_rec_stage_post(rec_stage *stage, const brm_decl *event, const brm_value *fields,
                        uint32_t count)
{
    brm_event id = brm_find_event(stage->world, event->name);
    stage->has_error |= brm_post(stage->world, stage->agent, id, fields, count) != BRM_OK;
    begin_line(stage, "post", event->name);
    for (uint32_t i = 0; i < count; i++) {
        const brm_param_info *field = brm_decl_param(event, i);
        add_words(stage->text, i == 0 ? "(" : ", ", field->name, ": ");
        add_value_text(stage->text, fields[i], field);
    }
    brm_buffer_add_string(stage->text, count > 0 ? ")\n" : "\n");
}

void brm_rec_stage_step(rec_stage *stage)
{
    stage->has_error |= brm_step(stage->world, stage->steps++ * stage->step) != BRM_OK;
}

bool brm_rec_stage_has(const rec_stage *stage, const char *name, brm_status status)
{
    brm_node_info info = {.size = sizeof info};
    for (brm_node node = 0; brm_describe_node(stage->world, stage->tree, node, &info) == BRM_OK;
         node++) {
        brm_status own = BRM_READY;
        if (strcmp(info.name, name) == 0 &&
            brm_get_status(stage->world, stage->agent, node, &own) == BRM_OK && own == status) {
            return true;
        }
    }
    return false;
}

void brm_rec_stage_expect(rec_stage *stage, const char *what, const char *name)
{
    begin_line(stage, "expect", what);
    add_words(stage->text, " ", name, "\n");
}
