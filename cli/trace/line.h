// One step's line of a trace. Leaves act during the step, but a graph's transitions are heard of
// only when it ends, among the other notices; this puts the two back in order.
#ifndef CLI_TRACE_LINE_H
#define CLI_TRACE_LINE_H

#include <stdio.h>

#include "../stand_ins.h"

typedef struct cli_trace_line {
    FILE *out;
    struct cli_trace_word *words;
    size_t count, printed;
    struct cli_trace_node *nodes;
    bool has_states;
} cli_trace_line;

void cli_trace_line_open(cli_trace_line *line, FILE *out, brm_world *world, brm_tree tree);
void cli_trace_line_close(cli_trace_line *line);

void cli_trace_line_begin(cli_trace_line *line, int64_t step);
void cli_trace_line_act(cli_trace_line *line, brm_node node, cli_act act);
// A brm_notice_fn whose context is the line. Needed only if the tree `has_states`.
void cli_trace_line_notice(void *context, const brm_notice *notice);
void cli_trace_line_end(cli_trace_line *line, brm_status status);

#endif
