// Plays a test's lines against one agent.
#include "trial.h"

#include <stdlib.h>
#include <string.h>

#include "../report.h"

static brm_node_info describe(const cli_trial *self, brm_world *world, brm_node node)
{
    brm_node_info info = {.size = sizeof info, .label = "", .name = ""};
    brm_describe_node(world, self->tree, node, &info);
    return info;
}

static const brm_test_line *script_for(const cli_trial *self, const brm_decl *leaf,
                                       const brm_call *call)
{
    const brm_test_line *general = NULL;
    for (size_t i = 0; i < self->script_count; i++) {
        const brm_test_line *script = self->scripts[i];
        if (script->decl == leaf && !script->name) {
            general = script;
        } else if (script->decl == leaf &&
                   strcmp(script->name, describe(self, call->world, call->node).label) == 0) {
            return script;
        }
    }
    return general;
}

static void add_script(cli_trial *self, const brm_test_line *line)
{
    for (size_t i = 0; i < self->script_count; i++) {
        const brm_test_line *old = self->scripts[i];
        if (old->decl == line->decl && (old->name && line->name ? strcmp(old->name, line->name) == 0
                                                                : old->name == line->name)) {
            self->scripts[i] = line;
            return;
        }
    }
    self->scripts = cli_grow(self->scripts, self->script_count, sizeof line);
    self->scripts[self->script_count++] = line;
}

static char play_letter(void *context, const brm_decl *leaf, const brm_call *call)
{
    const brm_test_line *script = script_for(context, leaf, call);
    if (!script) {
        return 0;
    }
    if (leaf->kind == BRM_DECL_CONDITION) {
        return script->value.as_bool ? 'T' : 'F';
    }
    return "DRSF"[script->status];
}

static brm_value play_answer(void *context, const brm_decl *leaf, const brm_call *call)
{
    const brm_test_line *script = script_for(context, leaf, call);
    return script ? script->value : cli_zero(leaf->type);
}

static void note_act(void *context, const brm_decl *leaf, const brm_call *call, cli_act act)
{
    cli_trial *self = context;
    cli_watch_act(self->node_watches[call->node], call, act, self->step);
    for (brm_node above = self->parents[call->node]; act != CLI_INTERRUPTED && above != BRM_NO_NODE;
         above = self->parents[above]) {
        for (cli_watch *watch = self->node_watches[above]; watch; watch = watch->next_of_node) {
            watch->ran = self->step;
        }
    }
    const brm_test_line *script = act == CLI_SUCCEEDED ? script_for(self, leaf, call) : NULL;
    for (uint32_t i = 0; script && script->args && i < leaf->param_count; i++) {
        if (script->args[i].type != BRM_NONE) {
            brm_output(call, i, script->args[i]);
        }
    }
}

static void note_notice(void *context, const brm_notice *notice)
{
    cli_trial *self = context;
    if (notice->kind == BRM_NOTICE_WRITE) {
        brm_var variable = brm_find_var(self->stage.world, notice->name);
        self->writes[variable.id] =
            (cli_write){notice->node != BRM_NO_NODE ? self->step : 0, notice->node, false};
    } else if (notice->node != BRM_NO_NODE) {
        self->is_entered[notice->node] |= notice->kind == BRM_NOTICE_ENTER;
        cli_watch_notice(self->node_watches[notice->node], notice, self->step);
    }
}

static void note_log(void *context, const brm_log_entry *entry)
{
    cli_trial *self = context;
    if (entry->is_error && !self->has_failed) {
        cli_fail_at(self, entry->position.file ? entry->position : self->test->position, "%s",
                    entry->text);
    } else {
        char **slot = &self->log[self->log_count++ % CLI_LOG_LINES_KEPT];
        free(*slot);
        *slot = cli_format("step %u: %s", self->step - 1, entry->text);
    }
}

static bool is_called(const brm_node_info *node, const brm_test_line *line, bool by_label)
{
    return strcmp(by_label ? node->label : node->name, line->name) == 0 && *line->name;
}

static void watch_nodes(cli_trial *self, uint32_t index, bool by_label)
{
    const brm_test_line *line = brm_test_line_at(self->test, index);
    cli_watch **link = &self->line_watches[index];
    brm_node_info node = {.size = sizeof node};
    for (brm_node i = 0; brm_describe_node(self->stage.world, self->tree, i, &node) == BRM_OK;
         i++) {
        if (is_called(&node, line, by_label)) {
            size_t arg_count = line->args ? line->decl->param_count : 0;
            *link = cli_must(calloc(1, sizeof **link + arg_count * sizeof(brm_value)));
            **link = (cli_watch){.next_of_node = self->node_watches[i], .line = line, .node = i};
            self->node_watches[i] = *link;
            link = &(*link)->next_of_line;
        }
    }
}

static bool has_label(const cli_trial *self, const brm_test_line *line)
{
    brm_world *world = self->stage.world;
    brm_node_info node = describe(self, world, brm_find_node(world, self->tree, line->name));
    return is_called(&node, line, true);
}

// A name that matches nothing fails the test, or `expect never` would pass on a misspelling.
static void find_nodes(cli_trial *self, uint32_t index)
{
    const brm_test_line *line = brm_test_line_at(self->test, index);
    bool is_expectation = line->kind >= BRM_LINE_RUNNING;
    if (is_expectation) {
        watch_nodes(self, index, !line->args && has_label(self, line));
    }
    if (is_expectation ? !self->line_watches[index] : line->name && !has_label(self, line)) {
        cli_fail_unknown_node(self, line);
    }
    if (line->kind == BRM_LINE_NEVER) {
        self->nevers = cli_grow(self->nevers, self->never_count, sizeof index);
        self->nevers[self->never_count++] = index;
    }
}

static bool succeeds(cli_trial *self, brm_position position, brm_result result)
{
    if (result != BRM_OK) {
        cli_fail_at(self, position, "%s: %s", brm_result_name(result),
                    brm_last_error(self->stage.world));
    }
    return result == BRM_OK;
}

static bool set_up(cli_trial *self, const brm_program *program)
{
    const brm_test *test = self->test;
    brm_world_def world_def = {.size = sizeof world_def,
                               .seed = test->seed,
                               .no_scatter = true,
                               .log = note_log,
                               .context = self};
    cli_director director = {play_letter, play_answer, NULL, note_act, self};
    if (!cli_open_stage(&self->stage, program, &world_def, &director)) {
        cli_fail_at(self, test->position, "its world could not be made");
        return false;
    }
    brm_world *world = self->stage.world;
    brm_tree_info tree = {.size = sizeof tree};
    if (!succeeds(self, test->position, brm_load(world, program, test->tree, &self->tree)) ||
        !succeeds(self, test->position, brm_describe_tree(world, self->tree, &tree))) {
        return false;
    }
    uint32_t last_id = 0;
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        uint32_t id = decl->kind == BRM_DECL_VAR ? brm_find_var(world, decl->name).id : 0;
        last_id = id > last_id ? id : last_id;
    }
    self->writes = cli_must(calloc((size_t)last_id + 1, sizeof *self->writes));
    self->node_watches = cli_must(calloc(tree.node_count, sizeof *self->node_watches));
    self->is_entered = cli_must(calloc(tree.node_count, sizeof *self->is_entered));
    self->parents = cli_must(calloc(tree.node_count, sizeof *self->parents));
    for (brm_node i = 0; i < tree.node_count; i++) {
        self->parents[i] = describe(self, world, i).parent;
    }
    brm_agent_def agent = {.size = sizeof agent, .tree = self->tree};
    brm_observer observer;
    return succeeds(self, test->position, brm_spawn(world, &agent, &self->agent)) &&
           succeeds(self, test->position, brm_observer_add(world, note_notice, self, &observer)) &&
           succeeds(self, test->position, brm_watch(world, observer, self->agent, true)) &&
           succeeds(self, test->position, brm_recorder_create(world, NULL, &self->recorder)) &&
           succeeds(self, test->position, brm_record(self->recorder, self->agent, test->tree));
}

static void take_steps(cli_trial *self, const brm_test_line *line)
{
    self->first_step = self->step + 1;
    for (uint32_t i = 0; i < line->count && !self->has_failed; i++) {
        brm_time now = self->step++ * self->test->step;
        succeeds(self, line->position, brm_step(self->stage.world, now));
        for (size_t k = 0; k < self->never_count && !self->has_failed; k++) {
            const cli_watch *culprit = cli_watch_find(self->line_watches[self->nevers[k]], 1);
            if (culprit) {
                cli_fail_node(self, culprit, culprit);
            }
        }
    }
}

brm_value cli_trial_read(void *trial, const brm_decl *variable)
{
    const cli_trial *self = trial;
    brm_value value = cli_zero(variable->type);
    brm_get(self->stage.world, self->agent, brm_find_var(self->stage.world, variable->name),
            &value);
    return value;
}

static void play_line(cli_trial *self, uint32_t index)
{
    const brm_test_line *line = brm_test_line_at(self->test, index);
    brm_world *world = self->stage.world;
    if (line->kind == BRM_LINE_SET) {
        brm_var variable = brm_find_var(world, line->decl->name);
        succeeds(self, line->position, brm_set(world, self->agent, variable, line->value));
    } else if (line->kind == BRM_LINE_POST) {
        brm_event event = brm_find_event(world, line->decl->name);
        succeeds(self, line->position,
                 brm_post(world, self->agent, event, line->args, line->decl->param_count));
    } else if (line->kind == BRM_LINE_STEP) {
        take_steps(self, line);
    } else if (line->kind == BRM_LINE_SCRIPT) {
        add_script(self, line);
    } else if (line->kind == BRM_LINE_EXPECT) {
        if (!brm_line_holds(line, cli_trial_read, self)) {
            cli_fail_expression(self, line);
        }
    } else if (line->kind != BRM_LINE_NEVER) {
        const cli_watch *found = cli_watch_find(self->line_watches[index], self->first_step);
        if ((found != NULL) == line->is_negated) {
            cli_fail_node(self, self->line_watches[index], found);
        }
    }
}

static void tear_down(cli_trial *self, uint32_t line_count)
{
    brm_recorder_destroy(self->recorder);
    self->recorder = NULL;
    cli_close_stage(&self->stage);
    for (uint32_t i = 0; i < line_count; i++) {
        for (cli_watch *next, *watch = self->line_watches[i]; watch; watch = next) {
            next = watch->next_of_line;
            cli_watch_destroy(watch);
        }
    }
    for (size_t i = 0; i < CLI_LOG_LINES_KEPT; i++) {
        free(self->log[i]);
    }
    free(self->line_watches);
    free(self->node_watches);
    free(self->is_entered);
    free(self->parents);
    free(self->writes);
    free(self->scripts);
    free(self->nevers);
}

char *cli_run_test(const brm_suite *suite, const brm_test *test, cli_coverage *coverage)
{
    char *report = NULL;
    size_t length = 0;
    uint32_t line_count = 0;
    while (brm_test_line_at(test, line_count)) {
        line_count++;
    }
    cli_trial self = {.test = test, .report = cli_must(open_memstream(&report, &length))};
    self.line_watches = cli_must(calloc((size_t)line_count + 1, sizeof *self.line_watches));
    if (set_up(&self, brm_suite_program(suite))) {
        for (uint32_t i = 0; i < line_count; i++) {
            find_nodes(&self, i);
        }
        for (uint32_t i = 0; i < line_count && !self.has_failed; i++) {
            play_line(&self, i);
        }
        if (coverage) {
            cli_coverage_add_run(coverage, brm_suite_program(suite), self.stage.world, self.tree,
                                 self.is_entered);
        }
    }
    tear_down(&self, line_count);
    fclose(self.report);
    if (!self.has_failed) {
        free(report);
    }
    return self.has_failed ? cli_must(report) : NULL;
}
