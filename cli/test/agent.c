#include "agent.h"

#include <stdlib.h>
#include <string.h>

#include "../report.h"

brm_node_info cli_describe(brm_world *world, const cli_agent *agent, brm_node node)
{
    brm_node_info info = {.size = sizeof info, .kind = "", .label = "", .name = "", .text = ""};
    brm_describe_node(world, agent->tree, node, &info);
    return info;
}

brm_result cli_open_agent(cli_agent *agent, brm_world *world, const brm_program *program,
                          brm_group group, uint32_t line_count)
{
    brm_tree_info tree = {.size = sizeof tree};
    brm_result result = brm_load(world, program, agent->info->tree, &agent->tree);
    result = result == BRM_OK ? brm_describe_tree(world, agent->tree, &tree) : result;
    if (result != BRM_OK) {
        return result;
    }
    agent->node_count = tree.node_count;
    agent->nodes = cli_must(calloc(tree.node_count, sizeof *agent->nodes));
    agent->is_entered = cli_must(calloc(tree.node_count, sizeof *agent->is_entered));
    agent->line_watches = cli_must(calloc((size_t)line_count + 1, sizeof *agent->line_watches));
    for (brm_node i = 0; i < tree.node_count; i++) {
        brm_node_info node = cli_describe(world, agent, i);
        agent->nodes[i] = (cli_agent_node){.label = node.label, .parent = node.parent};
    }
    brm_agent_def def = {.size = sizeof def, .tree = agent->tree, .user = agent, .group = group};
    return brm_spawn(world, &def, &agent->handle);
}

void cli_close_agent(cli_agent *agent)
{
    for (brm_node i = 0; i < agent->node_count; i++) {
        for (cli_watch *next, *watch = agent->nodes[i].watches; watch; watch = next) {
            next = watch->next_of_node;
            cli_watch_destroy(watch);
        }
    }
    for (size_t i = 0; i < CLI_LOG_LINES_KEPT; i++) {
        free(agent->log[i]);
    }
    free(agent->nodes);
    free(agent->is_entered);
    free(agent->line_watches);
    free(agent->scripts.lines);
}

bool cli_is_of_post(const brm_test_line *line)
{
    return line->decl && line->decl->kind == BRM_DECL_EVENT;
}

static const char *const audiences[] = {[BRM_SCOPE_AGENT] = " to self",
                                        [BRM_SCOPE_GROUP] = " to group",
                                        [BRM_SCOPE_WORLD] = " to world"};

const char *cli_audience_words(const brm_test_line *line)
{
    return line->has_audience ? audiences[line->audience] : "";
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool posts_as_expected(const brm_node_info *node, const brm_test_line *line)
{
    brm_scope audience = BRM_SCOPE_AGENT;
    if (ends_with(node->text, audiences[BRM_SCOPE_GROUP])) {
        audience = BRM_SCOPE_GROUP;
    } else if (ends_with(node->text, audiences[BRM_SCOPE_WORLD])) {
        audience = BRM_SCOPE_WORLD;
    }
    return strcmp(node->kind, "post") == 0 && (!line->has_audience || line->audience == audience);
}

static bool is_called(const brm_node_info *node, const brm_test_line *line, bool by_label)
{
    return strcmp(by_label ? node->label : node->name, line->name) == 0 && *line->name;
}

bool cli_find_nodes(cli_agent *agent, brm_world *world, const brm_test_line *line, uint32_t index,
                    uint32_t since)
{
    brm_node_info node = cli_describe(world, agent, brm_find_node(world, agent->tree, line->name));
    bool has_label = is_called(&node, line, true);
    if (line->kind == BRM_LINE_SCRIPT) {
        return has_label;
    }
    cli_watch **link = &agent->line_watches[index];
    for (brm_node i = 0; i < agent->node_count; i++) {
        node = cli_describe(world, agent, i);
        if (is_called(&node, line, has_label && !line->decl) &&
            (!cli_is_of_post(line) || posts_as_expected(&node, line))) {
            *link = cli_watch_create(line, i, since);
            (*link)->next_of_node = agent->nodes[i].watches;
            agent->nodes[i].watches = *link;
            link = &(*link)->next_of_line;
        }
    }
    return agent->line_watches[index] != NULL;
}

static void note_work(const cli_agent *agent, brm_node node, uint32_t step)
{
    for (; node != BRM_NO_NODE; node = agent->nodes[node].parent) {
        cli_watch_work(agent->nodes[node].watches, step);
    }
}

// Notices come when the step is over. So the work of a new run waits for the notice of its entry,
// which tells what runs it lies in.
void cli_agent_act(cli_agent *agent, const brm_decl *leaf, const brm_call *call, cli_act act,
                   uint32_t step)
{
    cli_agent_node *node = &agent->nodes[call->node];
    cli_watch_act(node->watches, call->args, act, step);
    if (act == CLI_STARTED || leaf->kind == BRM_DECL_ACTION) {
        node->pending_starts++;
    } else if (leaf->kind == BRM_DECL_TASK && act != CLI_INTERRUPTED && node->pending_starts == 0) {
        note_work(agent, call->node, step);
    }
}

void cli_agent_notice(cli_agent *agent, const brm_notice *notice, uint32_t step)
{
    cli_agent_node *node = &agent->nodes[notice->node];
    cli_watch_notice(node->watches, notice, step);
    agent->is_entered[notice->node] |= notice->kind == BRM_NOTICE_ENTER;
    if (notice->kind == BRM_NOTICE_ENTER && node->pending_starts > 0) {
        node->pending_starts--;
        note_work(agent, notice->node, step);
    }
}
