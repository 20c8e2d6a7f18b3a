// Says at which step a test failed, and why.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/value_text.h"
#include "../report.h"
#include "../suggest.h"
#include "trial.h"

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

void cli_fail_unknown_node(cli_trial *trial, const brm_test_line *line)
{
    bool is_script = line->kind == BRM_LINE_SCRIPT;
    cli_fail_at(trial, line->position, "`%s` has no node %s `%s`", trial->test->tree,
                is_script ? "labelled" : "called", line->name);
    cli_suggestion suggestion = {.typed = line->name};
    brm_node_info node = {.size = sizeof node};
    for (brm_node i = 0; brm_describe_node(trial->stage.world, trial->tree, i, &node) == BRM_OK;
         i++) {
        cli_offer(&suggestion, node.label);
        cli_offer(&suggestion, is_script ? "" : node.name);
    }
    if (suggestion.best && *suggestion.best) {
        fputs("  help: did you mean `", trial->report);
        cli_print_escaped(trial->report, suggestion.best);
        fputs("`?\n", trial->report);
    }
}

static void print_answer(FILE *out, const char *heading, const brm_track *track,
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
        fprintf(out, "  %s: %.*s\n", heading, length, line);
        line += length;
    }
}

// `about` asks for nothing if it is all zero.
static void print_why(const cli_trial *trial, brm_question_def about)
{
    brm_recording *recording;
    if (trial->step > 0 && brm_recorder_view(trial->recorder, trial->agent, &recording) == BRM_OK) {
        const brm_track *track = brm_recording_track(recording, 0);
        if (about.name || about.node != 0) {
            print_answer(trial->report, "why", track, about);
        }
        print_answer(trial->report, "now", track, (brm_question_def){0});
        brm_recording_destroy(recording);
    }
    size_t kept = trial->log_count < CLI_LOG_LINES_KEPT ? trial->log_count : CLI_LOG_LINES_KEPT;
    for (size_t i = trial->log_count - kept; i < trial->log_count; i++) {
        fputs("  log: ", trial->report);
        cli_print_escaped(trial->report, trial->log[i % CLI_LOG_LINES_KEPT]);
        fputc('\n', trial->report);
    }
}

// Unlike brm_value_to_text(), it gives times in seconds, as the rest of a report does, and entities
// as a test writes them.
static void print_value(FILE *out, brm_value value, const brm_enum_info *enumeration)
{
    switch (value.type) {
    case BRM_FLOAT:
        fprintf(out, "%.8g", (double)value.as_float);
        break;
    case BRM_STRING:
        cli_print_quoted(out, value.as_string);
        break;
    case BRM_VEC3:
        fprintf(out, "vec3(%.8g, %.8g, %.8g)", (double)value.as_vec3.x, (double)value.as_vec3.y,
                (double)value.as_vec3.z);
        break;
    case BRM_ENTITY:
        fprintf(out, value.as_entity ? "entity(%" PRIu64 ")" : "none", value.as_entity);
        break;
    case BRM_DURATION:
        fprintf(out, "%.16gs", (double)value.as_duration / (double)BRM_SECOND);
        break;
    case BRM_ENUM:
        fputs(enumeration->members[value.as_int], out);
        break;
    default:
        fputs(brm_value_to_text(value).text, out);
    }
}

static void print_latest_args(const cli_trial *trial, const cli_watch *watch)
{
    for (; watch; watch = watch->next_of_line) {
        const brm_decl *leaf = watch->line->decl;
        if (!watch->has_latest_args) {
            continue;
        }
        fprintf(trial->report, "  given: %s(", leaf->name);
        const char *separator = "";
        for (uint32_t i = 0; i < leaf->param_count; i++) {
            const brm_param_info *param = brm_decl_param(leaf, i);
            if (!param->is_out) {
                fprintf(trial->report, "%s%s: ", separator, param->name);
                print_value(trial->report, watch->latest_args[i], param->enumeration);
                separator = ", ";
            }
        }
        fputs(")\n", trial->report);
    }
}

void cli_fail_node(cli_trial *trial, const cli_watch *first_of_line, const cli_watch *culprit)
{
    const brm_test_line *line = first_of_line->line;
    cli_fail_at(trial, line->position, "`%s` does not hold", line->text);
    print_latest_args(trial, first_of_line);
    print_why(trial, culprit ? (brm_question_def){.node = culprit->node}
                             : (brm_question_def){.name = line->name});
}

static brm_value read_aloud(void *context, const brm_decl *variable)
{
    cli_trial *trial = context;
    brm_world *world = trial->stage.world;
    brm_value value = cli_trial_read(trial, variable);
    cli_write *write = &trial->writes[brm_find_var(world, variable->name).id];
    if (write->is_told) {
        return value;
    }
    write->is_told = true;
    fprintf(trial->report, "  why: %s is ", variable->name);
    print_value(trial->report, value, variable->enumeration);
    brm_node_info node = {.size = sizeof node};
    if (write->step > 0 && brm_describe_node(world, trial->tree, write->node, &node) == BRM_OK) {
        char *source = cli_format(", written in step %u by `%s` at %s:%u", write->step - 1,
                                  node.text, node.position.file, node.position.line);
        cli_print_escaped(trial->report, source);
        free(source);
    }
    fputc('\n', trial->report);
    return value;
}

void cli_fail_expression(cli_trial *trial, const brm_test_line *line)
{
    cli_fail_at(trial, line->position, "`%s` does not hold", line->text);
    brm_line_holds(line, read_aloud, trial);
    print_why(trial, (brm_question_def){0});
}
