// Plays a test's lines against its agents.
#include "trial.h"

#include <stdlib.h>

#include "../../addons/support/values.h"
#include "../report.h"

// A name that matches nothing fails the test, or `expect never` would pass on a misspelling.
static void find_nodes(cli_trial *self)
{
    uint32_t steps = 0;
    uint32_t since = 1;
    for (uint32_t index = 0; index < self->line_count; index++) {
        const brm_test_line *line = brm_test_line_at(self->test, index);
        bool is_never = line->kind == BRM_LINE_NEVER;
        if (line->kind == BRM_LINE_STEP) {
            since = steps + 1;
            steps += line->count;
        } else if (is_never) {
            self->nevers = cli_grow(self->nevers, self->never_count, sizeof index);
            self->nevers[self->never_count++] = index;
        }
        bool is_found = false;
        for (uint32_t i = 0; line->name && i < line->agent_count; i++) {
            is_found |= cli_find_nodes(&self->agents[line->agents[i]], self->stage.world, line,
                                       index, is_never ? 1 : since);
        }
        if (line->name && !is_found) {
            cli_fail_unknown_node(self, line);
        }
    }
}

brm_value cli_read_variable(const cli_trial *trial, const cli_agent *agent,
                            const brm_decl *variable)
{
    brm_world *world = trial->stage.world;
    brm_value value = zero_of_type(variable->type);
    brm_get(world, agent->handle, brm_find_var(world, variable->name), &value);
    return value;
}

typedef struct reader {
    const cli_trial *trial;
    const cli_agent *agent;
} reader;

static brm_value read_for(void *context, const brm_decl *variable)
{
    const reader *from = context;
    return cli_read_variable(from->trial, from->agent, variable);
}

static bool allows(brm_test_count count, uint64_t number)
{
    return number >= count.least && (number <= count.most || count.most == UINT32_MAX);
}

cli_finding cli_examine(const cli_trial *trial, const cli_agent *agent, uint32_t index)
{
    const brm_test_line *line = brm_test_line_at(trial->test, index);
    if (line->kind == BRM_LINE_EXPECT) {
        return brm_line_holds(line, read_for, &(reader){trial, agent}) ? CLI_MET : CLI_UNMET;
    }
    if (!agent->line_watches[index]) {
        return CLI_LEFT_OUT;
    }
    uint64_t count = cli_watch_count(agent->line_watches[index]);
    bool is_so = line->times.is_given ? allows(line->times, count) : count > 0;
    return is_so != line->is_negated ? CLI_MET : CLI_UNMET;
}

static void check_line(cli_trial *self, uint32_t index)
{
    const brm_test_line *line = brm_test_line_at(self->test, index);
    uint32_t counts[CLI_UNMET + 1] = {0};
    for (uint32_t i = 0; i < line->agent_count; i++) {
        counts[cli_examine(self, &self->agents[line->agents[i]], index)]++;
    }
    uint32_t met = counts[CLI_MET];
    brm_test_count quorum = line->quorum;
    if (line->kind == BRM_LINE_NEVER) {
        if (quorum.is_given ? allows(quorum, met) : met > 0) {
            bool are_too_few = quorum.is_given && quorum.least == 0;
            cli_fail_line(self, index, met, are_too_few ? CLI_UNMET : CLI_MET);
        }
    } else if (quorum.is_given ? !allows(quorum, met) : counts[CLI_UNMET] > 0) {
        cli_fail_line(self, index, met, quorum.is_given && met > quorum.most ? CLI_MET : CLI_UNMET);
    }
}

// A `never` is about each step by itself.
static void check_never(cli_trial *self, uint32_t index)
{
    check_line(self, index);
    const brm_test_line *line = brm_test_line_at(self->test, index);
    for (uint32_t i = 0; i < line->agent_count; i++) {
        cli_watch_restart(self->agents[line->agents[i]].line_watches[index], self->step + 1);
    }
}

static void take_steps(cli_trial *self, const brm_test_line *line)
{
    for (uint32_t i = 0; i < line->count && !self->has_failed; i++) {
        brm_time now = self->step++ * self->test->step;
        cli_succeeds(self, line->position, brm_step(self->stage.world, now));
        for (size_t k = 0; k < self->never_count && !self->has_failed; k++) {
            check_never(self, self->nevers[k]);
        }
    }
}

// However many agents the line is aimed at, none hears it twice.
static brm_result post(const cli_trial *self, const brm_test_line *line)
{
    brm_world *world = self->stage.world;
    brm_event event = brm_find_event(world, line->decl->name);
    uint32_t count = line->decl->param_count;
    if (line->audience == BRM_SCOPE_WORLD) {
        return brm_post_all(world, event, line->args, count);
    }
    bool *has_heard = cli_must(calloc((size_t)self->agent_count + 1, sizeof *has_heard));
    brm_result result = BRM_OK;
    for (uint32_t i = 0; i < line->agent_count && result == BRM_OK; i++) {
        const cli_agent *agent = &self->agents[line->agents[i]];
        uint32_t group = agent->info->group;
        if (line->audience == BRM_SCOPE_AGENT) {
            result = brm_post(world, agent->handle, event, line->args, count);
        } else if (!has_heard[group]) {
            has_heard[group] = true;
            result = brm_post_group(world, self->groups[group], event, line->args, count);
        }
    }
    free(has_heard);
    return result;
}

static void play_line(cli_trial *self, uint32_t index)
{
    const brm_test_line *line = brm_test_line_at(self->test, index);
    brm_world *world = self->stage.world;
    if (line->kind == BRM_LINE_SET) {
        brm_var variable = brm_find_var(world, line->decl->name);
        for (uint32_t i = 0; i < line->agent_count && !self->has_failed; i++) {
            const cli_agent *agent = &self->agents[line->agents[i]];
            cli_succeeds(self, line->position,
                         brm_set(world, agent->handle, variable, line->value));
        }
    } else if (line->kind == BRM_LINE_POST) {
        cli_succeeds(self, line->position, post(self, line));
    } else if (line->kind == BRM_LINE_STEP) {
        take_steps(self, line);
    } else if (line->kind == BRM_LINE_SCRIPT) {
        for (uint32_t i = 0; i < line->agent_count; i++) {
            cli_add_script(&self->agents[line->agents[i]].scripts, line);
        }
    } else if (line->kind != BRM_LINE_NEVER) {
        check_line(self, index);
    }
}

char *cli_run_test(const brm_suite *suite, const brm_test *test, cli_coverage *coverage)
{
    cli_text report;
    cli_trial self = {
        .test = test, .program = brm_suite_program(suite), .report = cli_open_text(&report)};
    while (brm_test_line_at(test, self.line_count)) {
        self.line_count++;
    }
    if (cli_open_game(&self)) {
        find_nodes(&self);
        for (uint32_t i = 0; i < self.line_count && !self.has_failed; i++) {
            play_line(&self, i);
        }
        for (uint32_t i = 0; coverage && i < self.agent_count; i++) {
            cli_coverage_add_run(coverage, self.program, self.stage.world, self.agents[i].tree,
                                 self.agents[i].is_entered);
        }
    }
    cli_close_game(&self);
    free(self.nevers);
    cli_close_text(&report);
    if (self.has_failed) {
        return report.bytes;
    }
    free(report.bytes);
    return NULL;
}
