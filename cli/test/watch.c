#include "watch.h"

#include <stdlib.h>
#include <string.h>

#include "../report.h"

static bool is_same(brm_value a, brm_value b)
{
    switch (a.type) {
    case BRM_BOOL:
        return a.as_bool == b.as_bool;
    case BRM_FLOAT:
        return a.as_float == b.as_float;
    case BRM_STRING:
        return strcmp(a.as_string, b.as_string) == 0;
    case BRM_VEC3:
        return a.as_vec3.x == b.as_vec3.x && a.as_vec3.y == b.as_vec3.y &&
               a.as_vec3.z == b.as_vec3.z;
    case BRM_ENTITY:
        return a.as_entity == b.as_entity;
    case BRM_DURATION:
        return a.as_duration == b.as_duration;
    default:
        return a.as_int == b.as_int;
    }
}

static bool has_args(const brm_test_line *line, const brm_call *call)
{
    for (uint32_t i = 0; line->args && i < line->decl->param_count; i++) {
        if (line->args[i].type != BRM_NONE && !is_same(line->args[i], call->args[i])) {
            return false;
        }
    }
    return true;
}

static void forget_args(cli_watch *watch)
{
    for (uint32_t i = 0; watch->has_latest_args && i < watch->line->decl->param_count; i++) {
        if (watch->latest_args[i].type == BRM_STRING) {
            free((char *)watch->latest_args[i].as_string);
        }
    }
}

static void keep_args(cli_watch *watch, const brm_value *args)
{
    forget_args(watch);
    for (uint32_t i = 0; i < watch->line->decl->param_count; i++) {
        watch->latest_args[i] =
            args[i].type == BRM_STRING ? brm_string(cli_format("%s", args[i].as_string)) : args[i];
    }
    watch->has_latest_args = true;
}

void cli_watch_destroy(cli_watch *watch)
{
    forget_args(watch);
    free(watch);
}

static void close_run(cli_watch *watch, uint32_t *ending, uint32_t step)
{
    if (ending == &watch->succeeded) {
        watch->ran = step;
    } else if (watch->is_open && watch->entered < step && watch->ran < step) {
        watch->ran = step - 1;
    }
    *ending = step;
    watch->is_open = false;
}

// Notices carry no arguments, so a line that gives some goes by the leaf's own calls alone.
void cli_watch_notice(cli_watch *first_of_node, const brm_notice *notice, uint32_t step)
{
    for (cli_watch *watch = first_of_node; watch; watch = watch->next_of_node) {
        if (watch->line->args) {
            continue;
        }
        if (notice->kind == BRM_NOTICE_ENTER) {
            watch->is_open = true;
            watch->entered = step;
        } else if (notice->kind == BRM_NOTICE_STOP) {
            close_run(watch, &watch->stopped, step);
        } else if (notice->kind == BRM_NOTICE_RESULT) {
            close_run(watch, notice->status == BRM_SUCCESS ? &watch->succeeded : &watch->failed,
                      step);
        }
    }
}

void cli_watch_act(cli_watch *first_of_node, const brm_call *call, cli_act act, uint32_t step)
{
    for (cli_watch *watch = first_of_node; watch; watch = watch->next_of_node) {
        if (watch->line->args) {
            keep_args(watch, call->args);
        }
        if (!has_args(watch->line, call)) {
            continue;
        }
        watch->ran = act == CLI_INTERRUPTED ? watch->ran : step;
        if (watch->line->args) {
            watch->is_open = act == CLI_STARTED || act == CLI_RAN;
            watch->succeeded = act == CLI_SUCCEEDED ? step : watch->succeeded;
            watch->failed = act == CLI_FAILED ? step : watch->failed;
            watch->stopped = act == CLI_INTERRUPTED ? step : watch->stopped;
        }
    }
}

static bool does(const cli_watch *watch, uint32_t since)
{
    switch (watch->line->kind) {
    case BRM_LINE_RUNNING:
        return watch->is_open;
    case BRM_LINE_SUCCEEDED:
        return watch->succeeded >= since;
    case BRM_LINE_FAILED:
        return watch->failed >= since;
    case BRM_LINE_STOPPED:
        return watch->stopped >= since;
    default:
        return watch->is_open || watch->ran >= since;
    }
}

const cli_watch *cli_watch_find(const cli_watch *first_of_line, uint32_t since)
{
    while (first_of_line && !does(first_of_line, since)) {
        first_of_line = first_of_line->next_of_line;
    }
    return first_of_line;
}
