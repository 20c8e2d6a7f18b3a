// The game's part in a test: its world and agents, and leaves that follow its scripts.
#include <stdlib.h>
#include <string.h>

#include "../../addons/support/values.h"
#include "../report.h"
#include "trial.h"

// Each agent has a recorder's usual room, until a crowd must share.
#define NOTICES_FOR_ONE 16384
#define NOTICES_FOR_ALL (32 * NOTICES_FOR_ONE)

static const brm_test_line *script_for(const brm_decl *leaf, const brm_call *call)
{
    const cli_agent *agent = call->user;
    const char *label = call->node < agent->node_count ? agent->nodes[call->node].label : "";
    return cli_find_script(&agent->scripts, leaf, label, call->args);
}

static char play_letter(void *context, const brm_decl *leaf, const brm_call *call)
{
    (void)context;
    const brm_test_line *script = script_for(leaf, call);
    if (!script || script->is_after_child) {
        return 0;
    }
    if (leaf->kind == BRM_DECL_CONDITION) {
        return script->value.as_bool ? 'T' : 'F';
    }
    return "DRSF"[script->status];
}

static brm_value play_answer(void *context, const brm_decl *leaf, const brm_call *call)
{
    (void)context;
    const brm_test_line *script = script_for(leaf, call);
    if (script) {
        return script->value;
    }
    const cli_agent *agent = call->user;
    bool is_self =
        leaf->type == BRM_ENTITY && leaf->param_count == 0 && strcmp(leaf->name, "self") == 0;
    return is_self ? brm_entity_value(agent->info->entity) : zero_of_type(leaf->type);
}

static brm_status play_after(void *context, const brm_decl *leaf, const brm_call *call,
                             brm_status child_result)
{
    (void)context;
    const brm_test_line *script = script_for(leaf, call);
    return script && script->is_after_child ? script->status : child_result;
}

static bool is_scripted(void *context, const brm_decl *leaf)
{
    const cli_trial *self = context;
    const brm_test_line *line;
    for (uint32_t i = 0; (line = brm_test_line_at(self->test, i)); i++) {
        if (line->kind == BRM_LINE_SCRIPT && line->decl == leaf) {
            return true;
        }
    }
    return false;
}

static void note_act(void *context, const brm_decl *leaf, const brm_call *call, cli_act act)
{
    const cli_trial *self = context;
    cli_agent_act(call->user, leaf, call, act, self->step);
    const brm_test_line *script = act == CLI_SUCCEEDED ? script_for(leaf, call) : NULL;
    for (uint32_t i = 0; script && script->args && i < leaf->param_count; i++) {
        if (script->args[i].type != BRM_NONE && brm_decl_param(leaf, i)->is_out) {
            brm_output(call, i, script->args[i]);
        }
    }
}

// A variable has one scope, so the rows of agents serve for groups and for the world too.
cli_write *cli_latest_write(const cli_trial *trial, const cli_agent *agent,
                            const brm_decl *variable)
{
    size_t row = variable->scope == BRM_SCOPE_GROUP ? agent->info->group : 0;
    row = variable->scope == BRM_SCOPE_AGENT ? (size_t)(agent - trial->agents) : row;
    return &trial->writes[row * trial->variable_count +
                          brm_find_var(trial->stage.world, variable->name).id];
}

static void note_notice(void *context, const brm_notice *notice)
{
    cli_trial *self = context;
    cli_agent *agent = brm_get_user(self->stage.world, notice->agent);
    if (agent && notice->kind == BRM_NOTICE_WRITE) {
        const brm_decl *variable = brm_program_find(self->program, notice->name);
        if (variable && variable->kind == BRM_DECL_VAR) {
            *cli_latest_write(self, agent, variable) =
                (cli_write){notice->node != BRM_NO_NODE ? self->step : 0, agent, notice->node};
        }
    } else if (agent && notice->node != BRM_NO_NODE) {
        cli_agent_notice(agent, notice, self->step);
    }
}

static void note_log(void *context, const brm_log_entry *entry)
{
    cli_trial *self = context;
    cli_agent *agent = brm_get_user(self->stage.world, entry->agent);
    if (entry->is_error && !self->has_failed) {
        const char *name = agent ? agent->info->name : NULL;
        cli_fail_at(self, entry->position.file ? entry->position : self->test->position, "%s%s%s",
                    name ? name : "", name ? ": " : "", entry->text);
    } else if (agent) {
        char **slot = &agent->log[agent->log_count++ % CLI_LOG_LINES_KEPT];
        free(*slot);
        *slot = cli_format("step %u: %s", self->step - 1, entry->text);
    }
}

static brm_result add_agent(cli_trial *self, uint32_t index, brm_observer observer)
{
    brm_world *world = self->stage.world;
    cli_agent *agent = &self->agents[index];
    const brm_test_agent *info = agent->info = brm_test_agent_at(self->test, index);
    brm_group *group = &self->groups[info->group];
    bool is_new_group = info->group != 0 && group->generation == 0;
    brm_result result = is_new_group ? brm_group_create(world, group) : BRM_OK;
    if (result == BRM_OK) {
        result = cli_open_agent(agent, world, self->program, *group, self->line_count);
    }
    result = result == BRM_OK ? brm_watch(world, observer, agent->handle, true) : result;
    const char *name = info->name ? info->name : info->tree;
    return result == BRM_OK ? brm_record(self->recorder, agent->handle, name) : result;
}

static size_t count_variables(const cli_trial *self)
{
    uint32_t last_id = 0;
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(self->program, i)); i++) {
        uint32_t id =
            decl->kind == BRM_DECL_VAR ? brm_find_var(self->stage.world, decl->name).id : 0;
        last_id = id > last_id ? id : last_id;
    }
    return (size_t)last_id + 1;
}

bool cli_open_game(cli_trial *trial)
{
    const brm_test *test = trial->test;
    brm_world_def world_def = {.size = sizeof world_def,
                               .seed = test->seed,
                               .no_scatter = true,
                               .log = note_log,
                               .context = trial};
    cli_director director = {.letter = play_letter,
                             .answer = play_answer,
                             .acted = note_act,
                             .context = trial,
                             .directs = is_scripted,
                             .after = play_after};
    if (!cli_open_stage(&trial->stage, trial->program, &world_def, &director)) {
        cli_fail_at(trial, test->position, "its world could not be made");
        return false;
    }
    uint32_t count = 1;
    while (brm_test_agent_at(test, count)) {
        count++;
    }
    trial->agent_count = count;
    trial->agents = cli_must(calloc(count, sizeof *trial->agents));
    trial->groups = cli_must(calloc((size_t)count + 1, sizeof *trial->groups));
    uint32_t share = NOTICES_FOR_ALL / count;
    brm_recorder_def recorder = {.size = sizeof recorder,
                                 .capacity = share < NOTICES_FOR_ONE ? share : NOTICES_FOR_ONE};
    brm_observer observer;
    brm_world *world = trial->stage.world;
    brm_result result = brm_observer_add(world, note_notice, trial, &observer);
    result = result == BRM_OK ? brm_recorder_create(world, &recorder, &trial->recorder) : result;
    for (uint32_t i = 0; i < count && result == BRM_OK; i++) {
        result = add_agent(trial, i, observer);
    }
    trial->variable_count = count_variables(trial);
    trial->writes =
        cli_must(calloc(((size_t)count + 1) * trial->variable_count, sizeof *trial->writes));
    return cli_succeeds(trial, test->position, result);
}

void cli_close_game(cli_trial *trial)
{
    brm_recorder_destroy(trial->recorder);
    trial->recorder = NULL;
    cli_close_stage(&trial->stage);
    for (uint32_t i = 0; i < trial->agent_count; i++) {
        cli_close_agent(&trial->agents[i]);
    }
    free(trial->agents);
    free(trial->groups);
    free(trial->writes);
}
