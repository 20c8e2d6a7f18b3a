// Says at which step a test failed, and why.
#include <stdlib.h>
#include <string.h>

#include "../../addons/support/values.h"
#include "../report.h"
#include "../suggest.h"
#include "trial.h"
#include "values.h"

#define MOST_AGENTS_SHOWN 5

void cli_fail_at(cli_trial *trial, brm_position position, const char *format, ...)
{
    char text[BRM_ANSWER_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    trial->has_failed = true;
    cli_print_escaped(trial->report, position.file);
    fprintf(trial->report, ":%u:%u: ", position.line, position.column);
    if (trial->step > 0) {
        double seconds = (double)((trial->step - 1) * trial->test->step) / (double)BRM_SECOND;
        fprintf(trial->report, "step %u, at %.16gs: ", trial->step - 1, seconds);
    }
    cli_print_escaped(trial->report, text);
    fputc('\n', trial->report);
}

bool cli_succeeds(cli_trial *trial, brm_position position, brm_result result)
{
    if (result != BRM_OK) {
        cli_fail_at(trial, position, "%s: %s", brm_result_name(result),
                    brm_last_error(trial->stage.world));
    }
    return result == BRM_OK;
}

void cli_fail_unknown_node(cli_trial *trial, const brm_test_line *line)
{
    bool is_script = line->kind == BRM_LINE_SCRIPT;
    const char *sought = is_script ? "labelled" : "called";
    char *posts = cli_format("that posts `%s`%s", line->name, cli_audience_words(line));
    char *named = cli_format("%s `%s`", sought, line->name);
    const char *tree = trial->agents[line->agents[0]].info->tree;
    bool is_one_tree = true;
    cli_suggestion suggestion = {.typed = line->name};
    for (uint32_t k = 0; k < line->agent_count; k++) {
        const cli_agent *agent = &trial->agents[line->agents[k]];
        is_one_tree &= strcmp(agent->info->tree, tree) == 0;
        for (brm_node i = 0; i < agent->node_count && !cli_is_of_post(line); i++) {
            brm_node_info node = cli_describe(trial->stage.world, agent, i);
            cli_offer(&suggestion, node.label);
            cli_offer(&suggestion, is_script ? "" : node.name);
        }
    }
    if (is_one_tree) {
        cli_fail_at(trial, line->position, "`%s` has no node %s", tree,
                    cli_is_of_post(line) ? posts : named);
    } else {
        cli_fail_at(trial, line->position, "none of these agents has a node %s",
                    cli_is_of_post(line) ? posts : named);
    }
    free(posts);
    free(named);
    if (suggestion.best && *suggestion.best) {
        fputs("  help: did you mean `", trial->report);
        cli_print_escaped(trial->report, suggestion.best);
        fputs("`?\n", trial->report);
    }
}

// One agent's part of a report.
typedef struct agent_report {
    cli_trial *trial;
    const cli_agent *agent;
    bool *is_printed; // by variable id
} agent_report;

static FILE *begin_line(const agent_report *self, const char *heading)
{
    FILE *out = self->trial->report;
    fprintf(out, "%s%s: ", self->agent->info->name ? "    " : "  ", heading);
    return out;
}

static void print_answer(const agent_report *self, const char *heading, const brm_track *track,
                         brm_question_def question)
{
    char answer[BRM_ANSWER_SIZE];
    question.size = sizeof question;
    question.at = BRM_TIME_MAX;
    if (brm_explain(track, &question, answer, sizeof answer) != BRM_OK) {
        return;
    }
    for (const char *line = answer; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        fprintf(begin_line(self, heading), "%.*s\n", length, line);
        line += length;
    }
}

// `about` asks for nothing if it is all zero.
static void print_why(const agent_report *self, brm_question_def about)
{
    const cli_trial *trial = self->trial;
    const cli_agent *agent = self->agent;
    brm_recording *recording;
    if (trial->step > 0 &&
        brm_recorder_view(trial->recorder, agent->handle, &recording) == BRM_OK) {
        const brm_track *track = brm_recording_track(recording, 0);
        if (about.name || about.node != 0) {
            print_answer(self, "why", track, about);
        }
        print_answer(self, "now", track, (brm_question_def){0});
        brm_recording_destroy(recording);
    }
    size_t kept = agent->log_count < CLI_LOG_LINES_KEPT ? agent->log_count : CLI_LOG_LINES_KEPT;
    for (size_t i = agent->log_count - kept; i < agent->log_count; i++) {
        cli_print_escaped(begin_line(self, "log"), agent->log[i % CLI_LOG_LINES_KEPT]);
        fputc('\n', trial->report);
    }
}

static void print_latest_args(const agent_report *self, const cli_watch *watch)
{
    for (; watch; watch = watch->next_of_line) {
        const brm_decl *leaf = watch->line->decl;
        if (!watch->has_latest_args) {
            continue;
        }
        FILE *out = begin_line(self, "given");
        fprintf(out, "%s(", leaf->name);
        const char *separator = "";
        for (uint32_t i = 0; i < leaf->param_count; i++) {
            const brm_param_info *param = brm_decl_param(leaf, i);
            if (!param->is_out) {
                fprintf(out, "%s%s: ", separator, param->name);
                cli_print_value(out, self->trial->test, watch->latest_args[i], param);
                separator = ", ";
            }
        }
        fputs(")\n", out);
    }
}

static void report_nodes(const agent_report *self, const cli_watch *first_of_line)
{
    const brm_test_line *line = first_of_line->line;
    if (line->times.is_given) {
        uint64_t count = cli_watch_count(first_of_line);
        fprintf(begin_line(self, "count"), "%llu %s\n", (unsigned long long)count,
                count == 1 ? "time" : "times");
    }
    print_latest_args(self, first_of_line);
    const cli_watch *at_fault = cli_watch_find(first_of_line);
    at_fault = !at_fault && cli_is_of_post(line) ? first_of_line : at_fault;
    print_why(self, at_fault ? (brm_question_def){.node = at_fault->node}
                             : (brm_question_def){.name = line->name});
}

static brm_value read_and_print(void *context, const brm_decl *variable)
{
    const agent_report *self = context;
    cli_trial *trial = self->trial;
    brm_world *world = trial->stage.world;
    brm_value value = cli_read_variable(trial, self->agent, variable);
    bool *is_printed = &self->is_printed[brm_find_var(world, variable->name).id];
    if (*is_printed) {
        return value;
    }
    *is_printed = true;
    FILE *out = begin_line(self, "why");
    fprintf(out, "%s is ", variable->name);
    cli_print_value(out, trial->test, value, &TYPE_OF(variable));
    const cli_write *write = cli_latest_write(trial, self->agent, variable);
    if (write->step > 0) {
        brm_node_info node = cli_describe(world, write->agent, write->node);
        bool is_own = write->agent == self->agent;
        char *source = cli_format(", written in step %u by %s%s`%s` at %s:%u", write->step - 1,
                                  is_own ? "" : write->agent->info->name, is_own ? "" : "'s ",
                                  node.text, node.position.file, node.position.line);
        cli_print_escaped(out, source);
        free(source);
    }
    fputc('\n', out);
    return value;
}

static void report_agent(cli_trial *trial, const cli_agent *agent, uint32_t index)
{
    const brm_test_line *line = brm_test_line_at(trial->test, index);
    agent_report self = {trial, agent, NULL};
    if (agent->info->name) {
        fprintf(trial->report, "  %s:\n", agent->info->name);
    }
    if (line->kind != BRM_LINE_EXPECT) {
        report_nodes(&self, agent->line_watches[index]);
        return;
    }
    self.is_printed = cli_must(calloc(trial->variable_count, sizeof *self.is_printed));
    brm_line_holds(line, read_and_print, &self);
    free(self.is_printed);
    print_why(&self, (brm_question_def){0});
}

void cli_fail_line(cli_trial *trial, uint32_t index, uint32_t met, cli_finding at_fault)
{
    const brm_test_line *line = brm_test_line_at(trial->test, index);
    if (line->quorum.is_given) {
        cli_fail_at(trial, line->position, "`%s` does not hold: the count is %u", line->text, met);
    } else {
        cli_fail_at(trial, line->position, "`%s` does not hold", line->text);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->agent_count; i++) {
        const cli_agent *agent = &trial->agents[line->agents[i]];
        if (cli_examine(trial, agent, index) == at_fault && count++ < MOST_AGENTS_SHOWN) {
            report_agent(trial, agent, index);
        }
    }
    if (count > MOST_AGENTS_SHOWN) {
        fprintf(trial->report, "  and %u more\n", count - MOST_AGENTS_SHOWN);
    }
}
