#include "watch.h"

#include <stdlib.h>

#include "../report.h"
#include "values.h"

cli_watch *cli_watch_create(const brm_test_line *line, brm_node node, uint32_t since)
{
    size_t arg_count = line->args ? line->decl->param_count : 0;
    cli_watch *watch = cli_must(calloc(1, sizeof *watch + arg_count * sizeof(brm_value)));
    *watch = (cli_watch){.line = line, .node = node, .since = since};
    return watch;
}

static void forget_args(cli_watch *watch)
{
    for (uint32_t i = 0; watch->has_latest_args && i < watch->line->decl->param_count; i++) {
        cli_free_value(watch->latest_args[i]);
    }
}

static void keep_args(cli_watch *watch, const brm_value *args)
{
    forget_args(watch);
    for (uint32_t i = 0; i < watch->line->decl->param_count; i++) {
        watch->latest_args[i] = cli_copy_value(args[i]);
    }
    watch->has_latest_args = true;
}

void cli_watch_destroy(cli_watch *watch)
{
    forget_args(watch);
    free(watch);
}

static void open_run(cli_watch *watch, uint32_t step)
{
    watch->entered = step;
    watch->is_open = true;
    watch->is_counted = false;
}

// The latest run ran in that step.
static void count_run(cli_watch *watch, uint32_t step)
{
    if (step >= watch->since && !watch->is_counted) {
        watch->is_counted = true;
        watch->ran++;
        watch->started += watch->entered >= watch->since;
    }
}

static void close_run(cli_watch *watch, uint32_t *endings, uint32_t step)
{
    if (endings == &watch->succeeded) {
        count_run(watch, step);
    } else if (watch->is_open && watch->entered < step) {
        count_run(watch, step - 1);
    }
    *endings += step >= watch->since;
    watch->is_open = false;
}

static void note_field(cli_watch *watch, const brm_notice *notice, uint32_t step)
{
    brm_value *field = &watch->latest_args[watch->fields_seen++];
    cli_free_value(*field);
    *field = cli_copy_value(notice->value);
    watch->has_latest_args = true;
    if (watch->fields_seen == watch->line->decl->param_count) {
        watch->fields_seen = 0;
        if (cli_has_args(watch->line, watch->latest_args)) {
            open_run(watch, step);
            close_run(watch, &watch->succeeded, step);
        }
    }
}

// A line that gives arguments goes by the leaf's own calls alone, or by the post's fields.
void cli_watch_notice(cli_watch *first_of_node, const brm_notice *notice, uint32_t step)
{
    for (cli_watch *watch = first_of_node; watch; watch = watch->next_of_node) {
        if (watch->line->args) {
            if (notice->kind == BRM_NOTICE_FIELD) {
                note_field(watch, notice, step);
            }
        } else if (notice->kind == BRM_NOTICE_ENTER) {
            open_run(watch, step);
        } else if (notice->kind == BRM_NOTICE_STOP) {
            close_run(watch, &watch->stopped, step);
        } else if (notice->kind == BRM_NOTICE_RESULT) {
            close_run(watch, notice->status == BRM_SUCCESS ? &watch->succeeded : &watch->failed,
                      step);
        }
    }
}

void cli_watch_work(cli_watch *first_of_node, uint32_t step)
{
    for (cli_watch *watch = first_of_node; watch; watch = watch->next_of_node) {
        if (!watch->line->args) {
            count_run(watch, step);
        }
    }
}

void cli_watch_act(cli_watch *first_of_node, const brm_value *args, cli_act act, uint32_t step)
{
    for (cli_watch *watch = first_of_node; watch; watch = watch->next_of_node) {
        if (!watch->line->args) {
            continue;
        }
        keep_args(watch, args);
        if (!cli_has_args(watch->line, args)) {
            // A running task's arguments may have changed.
            watch->is_open = false;
        } else if (act == CLI_INTERRUPTED) {
            close_run(watch, &watch->stopped, step);
        } else {
            if (!watch->is_open) {
                open_run(watch, step);
            }
            count_run(watch, step);
            if (act == CLI_SUCCEEDED || act == CLI_FAILED) {
                close_run(watch, act == CLI_SUCCEEDED ? &watch->succeeded : &watch->failed, step);
            }
        }
    }
}

static uint32_t count_of(const cli_watch *watch)
{
    bool is_uncounted = watch->is_open && !watch->is_counted;
    switch (watch->line->kind) {
    case BRM_LINE_RUNNING:
        return watch->is_open;
    case BRM_LINE_STARTED:
        return watch->started + (is_uncounted && watch->entered >= watch->since);
    case BRM_LINE_SUCCEEDED:
    case BRM_LINE_POSTED:
        return watch->succeeded;
    case BRM_LINE_FAILED:
        return watch->failed;
    case BRM_LINE_STOPPED:
        return watch->stopped;
    default:
        return watch->ran + is_uncounted;
    }
}

uint64_t cli_watch_count(const cli_watch *first_of_line)
{
    uint64_t count = 0;
    for (const cli_watch *watch = first_of_line; watch; watch = watch->next_of_line) {
        count += count_of(watch);
    }
    return count;
}

const cli_watch *cli_watch_find(const cli_watch *first_of_line)
{
    while (first_of_line && count_of(first_of_line) == 0) {
        first_of_line = first_of_line->next_of_line;
    }
    return first_of_line;
}

void cli_watch_restart(cli_watch *first_of_line, uint32_t step)
{
    for (cli_watch *watch = first_of_line; watch; watch = watch->next_of_line) {
        watch->since = step;
        watch->is_counted = false;
        watch->ran = watch->started = watch->succeeded = watch->failed = watch->stopped = 0;
    }
}
