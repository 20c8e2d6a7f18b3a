#include "scripts.h"

#include <string.h>

#include "../report.h"
#include "values.h"

static uint32_t count_matched(const brm_test_line *line)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->decl->param_count; i++) {
        count += cli_is_matched(line, i);
    }
    return count;
}

static bool is_more_specific(const brm_test_line *a, const brm_test_line *b)
{
    if (a->agent_count != b->agent_count) {
        return a->agent_count < b->agent_count;
    }
    return !a->name != !b->name ? a->name != NULL : count_matched(a) > count_matched(b);
}

static bool is_for_same_calls(const brm_test_line *a, const brm_test_line *b)
{
    bool is_same = a->decl == b->decl && a->agent_count == b->agent_count &&
                   (a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name);
    for (uint32_t i = 0; is_same && i < a->decl->param_count; i++) {
        is_same = cli_is_matched(a, i) == cli_is_matched(b, i);
    }
    return is_same && cli_has_args(a, b->args);
}

void cli_add_script(cli_scripts *scripts, const brm_test_line *line)
{
    const brm_test_line **lines = scripts->lines;
    for (size_t i = 0; i < scripts->count; i++) {
        if (is_for_same_calls(lines[i], line)) {
            memmove(&lines[i], &lines[i + 1], (scripts->count - i - 1) * sizeof line);
            lines[scripts->count - 1] = line;
            return;
        }
    }
    scripts->lines = cli_grow(lines, scripts->count, sizeof line);
    scripts->lines[scripts->count++] = line;
}

const brm_test_line *cli_find_script(const cli_scripts *scripts, const brm_decl *leaf,
                                     const char *label, const brm_value *args)
{
    const brm_test_line *best = NULL;
    for (size_t i = 0; i < scripts->count; i++) {
        const brm_test_line *line = scripts->lines[i];
        if (line->decl == leaf && (!line->name || strcmp(line->name, label) == 0) &&
            cli_has_args(line, args) && (!best || !is_more_specific(best, line))) {
            best = line;
        }
    }
    return best;
}
