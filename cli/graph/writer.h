// The notations that `bramble graph` writes. Labels are users' text, and stay text in each.
#ifndef CLI_GRAPH_WRITER_H
#define CLI_GRAPH_WRITER_H

#include <stddef.h>

typedef enum cli_shape {
    CLI_SHAPE_ROOT,
    CLI_SHAPE_CONTROL, // has children
    CLI_SHAPE_LEAF,
    CLI_SHAPE_QUESTION,
    CLI_SHAPE_CALL,
    CLI_SHAPE_STATE,
    CLI_SHAPE_END,
} cli_shape;

typedef enum cli_link {
    CLI_LINK_CHILD,
    CLI_LINK_PART, // from a state to what it does
    CLI_LINK_TRANSITION,
} cli_link;

// Two lines; either may be empty.
typedef struct cli_caption {
    const char *heading, *text;
} cli_caption;

// Each prints to stdout. A box must be written before any link to it.
typedef struct cli_graph_writer {
    const char *name;
    const char *opening, *closing;
    void (*open_group)(size_t id, const char *heading);
    const char *group_closing;
    void (*box)(size_t id, cli_shape shape, cli_caption caption);
    void (*link)(size_t from, size_t to, cli_link link, cli_caption caption);
} cli_graph_writer;

// NULL if there is none of that name.
const cli_graph_writer *cli_find_graph_writer(const char *name);

#endif
