#include "line.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"

typedef struct cli_trace_word {
    brm_node node;
    cli_act act;
} word;

typedef struct cli_trace_node {
    const char *name;
    bool acts;       // it is a task or an action
    bool is_entered; // as far as the notices have got, and it has not declined
    bool is_fresh;   // entered in this step, and its first update is not yet printed
} node_facts;

void cli_trace_line_open(cli_trace_line *line, FILE *out, brm_world *world, brm_tree tree)
{
    *line = (cli_trace_line){.out = out};
    brm_node_info node = {.size = sizeof node};
    for (brm_node i = 0; brm_describe_node(world, tree, i, &node) == BRM_OK; i++) {
        line->nodes = cli_grow(line->nodes, i, sizeof *line->nodes);
        line->nodes[i] = (node_facts){
            .name = node.name,
            .acts = strcmp(node.kind, "task") == 0 || strcmp(node.kind, "action") == 0,
        };
        line->has_states = line->has_states || strcmp(node.kind, "state") == 0;
    }
}

void cli_trace_line_close(cli_trace_line *line)
{
    free(line->words);
    free(line->nodes);
    *line = (cli_trace_line){0};
}

void cli_trace_line_begin(cli_trace_line *line, int64_t step)
{
    line->count = 0;
    line->printed = 0;
    fprintf(line->out, "%" PRId64 ":", step);
}

void cli_trace_line_act(cli_trace_line *line, brm_node node, cli_act act)
{
    line->words = cli_grow(line->words, line->count, sizeof *line->words);
    line->words[line->count++] = (word){node, act};
}

static word print_word(cli_trace_line *line)
{
    static const struct {
        const char *before, *after;
    } marks[] = {
        [CLI_STARTED] = {"+", ""}, [CLI_RAN] = {"", ":R"},        [CLI_SUCCEEDED] = {"", ":S"},
        [CLI_FAILED] = {"", ":F"}, [CLI_INTERRUPTED] = {"-", ""},
    };
    word next = line->words[line->printed++];
    node_facts *node = &line->nodes[next.node];
    node->is_fresh = node->is_fresh && next.act == CLI_STARTED;
    fprintf(line->out, " %s%s%s", marks[next.act].before, node->name, marks[next.act].after);
    return next;
}

static void print_to_end_of_run(cli_trace_line *line, brm_node node)
{
    while (line->printed < line->count) {
        word last = print_word(line);
        if (last.node == node && last.act != CLI_STARTED && last.act != CLI_RAN) {
            return;
        }
    }
}

// A task that goes on running makes no notice. It came before the transition if it was entered
// before it or, having been resumed, is written before the state.
static bool came_before(const cli_trace_line *line, word next, brm_node state)
{
    const node_facts *node = &line->nodes[next.node];
    if (next.act == CLI_STARTED) {
        return node->is_fresh;
    }
    return next.act == CLI_RAN && node->is_entered && (node->is_fresh || next.node < state);
}

void cli_trace_line_notice(void *context, const brm_notice *notice)
{
    cli_trace_line *line = context;
    if (notice->node == BRM_NO_NODE) {
        return;
    }
    node_facts *node = &line->nodes[notice->node];
    switch (notice->kind) {
    case BRM_NOTICE_ENTER:
    case BRM_NOTICE_DECLINE:
        node->is_entered = node->acts && notice->kind == BRM_NOTICE_ENTER;
        node->is_fresh = node->is_entered;
        break;
    case BRM_NOTICE_RESULT:
    case BRM_NOTICE_STOP:
        if (node->is_entered) {
            print_to_end_of_run(line, notice->node);
        }
        node->is_entered = false;
        break;
    case BRM_NOTICE_TRANSITION:
        while (line->printed < line->count &&
               came_before(line, line->words[line->printed], notice->node)) {
            print_word(line);
        }
        fprintf(line->out, " >%s", node->name);
        break;
    default:
        break;
    }
}

void cli_trace_line_end(cli_trace_line *line, brm_status status)
{
    static const char *const names[] = {
        [BRM_READY] = "ready",
        [BRM_RUNNING] = "running",
        [BRM_SUCCESS] = "success",
        [BRM_FAILURE] = "failure",
    };
    print_to_end_of_run(line, BRM_NO_NODE);
    fprintf(line->out, " => %s\n", names[status]);
}
