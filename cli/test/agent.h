// One agent of a test, and what has been seen of it.
#ifndef CLI_TEST_AGENT_H
#define CLI_TEST_AGENT_H

#include "scripts.h"
#include "watch.h"

#define CLI_LOG_LINES_KEPT 10

typedef struct cli_agent_node {
    cli_watch *watches;
    const char *label;
    brm_node parent;
    uint32_t pending_starts; // starts whose notices of entry have yet to come
} cli_agent_node;

typedef struct cli_agent {
    const brm_test_agent *info;
    brm_tree tree;
    brm_agent handle;
    cli_scripts scripts;

    uint32_t node_count;
    cli_agent_node *nodes;
    bool *is_entered;
    cli_watch **line_watches;
    char *log[CLI_LOG_LINES_KEPT]; // a ring
    size_t log_count;
} cli_agent;

// Loads its tree and spawns it, with itself as the agent's pointer. Give it `info` and zero the
// rest first, and close it either way.
brm_result cli_open_agent(cli_agent *agent, brm_world *world, const brm_program *program,
                          brm_group group, uint32_t line_count);
void cli_close_agent(cli_agent *agent);

brm_node_info cli_describe(brm_world *world, const cli_agent *agent, brm_node node);

bool cli_is_of_post(const brm_test_line *line);
// " to group", " to world", " to self", or nothing if the line does not say.
const char *cli_audience_words(const brm_test_line *line);

// Whether its tree has a node that the line names. For an expectation, they are watched.
bool cli_find_nodes(cli_agent *agent, brm_world *world, const brm_test_line *line, uint32_t index,
                    uint32_t since);

void cli_agent_act(cli_agent *agent, const brm_decl *leaf, const brm_call *call, cli_act act,
                   uint32_t step);
void cli_agent_notice(cli_agent *agent, const brm_notice *notice, uint32_t step);

#endif
