// Many agents at once: the list, and the crowd's census. A request does a bounded share of the
// work and says where to go on, so that a huge crowd costs the game no long frame.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define MAX_ROWS 256
#define NAMES_PER_REQUEST 4096
#define STATUSES_PER_REQUEST 40000

static const char *tree_name(brm_world *world, brm_agent agent, brm_tree *tree)
{
    brm_agent_info about = {.size = sizeof about};
    brm_tree_info info = {.size = sizeof info, .name = "agent"};
    if (brm_describe_agent(world, agent, &about) == BRM_OK) {
        brm_describe_tree(world, about.tree, &info);
    }
    *tree = about.tree;
    return info.name;
}

void brm_agent_name(const brm_debug_session *session, brm_agent agent, char name[BRM_NAME_SIZE])
{
    name[0] = '\0';
    if (session->def.name != NULL && brm_is_alive(session->world, agent)) {
        session->def.name(session->def.context, agent, name, BRM_NAME_SIZE);
        name[BRM_NAME_SIZE - 1] = '\0';
    }
    if (name[0] == '\0') {
        brm_tree tree;
        snprintf(name, BRM_NAME_SIZE, "%s %" PRIu32, tree_name(session->world, agent, &tree),
                 agent.index);
    }
}

void brm_write_agent(brm_buffer *out, const brm_debug_session *session, brm_agent agent)
{
    char name[BRM_NAME_SIZE] = "any agent";
    if (!brm_is_no_agent(agent)) {
        brm_agent_name(session, agent, name);
    }
    brm_json_agent(out, "agent", agent);
    brm_json_string(out, "name", name);
}

void brm_write_node(brm_buffer *out, const brm_node_info *info)
{
    brm_json_open(out, NULL, '{');
    brm_json_hex(out, "key", info->key);
    brm_json_number(out, "parent", info->parent == BRM_NO_NODE ? -1 : (int64_t)info->parent);
    if (info->target != BRM_NO_NODE) {
        brm_json_number(out, "target", info->target);
    }
    brm_json_string(out, "kind", info->kind);
    brm_json_string(out, "name", info->name);
    brm_json_string(out, "label", info->label);
    brm_json_string(out, "text", info->text);
    brm_json_string(out, "file", info->position.file);
    brm_json_number(out, "line", info->position.line);
    brm_json_number(out, "column", info->position.column);
    brm_json_close(out, '}');
}

static bool is_running(brm_world *world, brm_agent agent, brm_node node)
{
    brm_status status = BRM_READY;
    return brm_get_status(world, agent, node, &status) == BRM_OK && status == BRM_RUNNING;
}

// The innermost running node, on the first running branch.
static const char *doing(brm_world *world, brm_agent agent, brm_tree tree)
{
    const char *name = "";
    brm_node_info info = {.size = sizeof info};
    brm_node end = BRM_NO_NODE;
    for (brm_node node = 0; node < end && brm_describe_node(world, tree, node, &info) == BRM_OK;) {
        if (is_running(world, agent, node)) {
            name = *info.label ? info.label : info.name;
            end = info.end;
            node++;
        } else {
            node = info.end;
        }
    }
    return name;
}

static brm_agent agent_after_skipping(const brm_world *world, uint64_t count)
{
    brm_agent agent = brm_next_agent(world, (brm_agent){0});
    for (; count > 0 && !brm_is_no_agent(agent); count--) {
        agent = brm_next_agent(world, agent);
    }
    return agent;
}

static char lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool holds(const char *text, const char *part)
{
    for (;; text++) {
        size_t same = 0;
        while (part[same] != '\0' && lower(text[same]) == lower(part[same])) {
            same++;
        }
        if (part[same] == '\0' || *text == '\0') {
            return part[same] == '\0';
        }
    }
}

static void write_next(brm_buffer *out, brm_agent agent, uint64_t place)
{
    if (!brm_is_no_agent(agent)) {
        brm_json_number(out, "next", (int64_t)place);
    }
}

static void write_row(brm_request *request, brm_agent agent, const char *name)
{
    brm_world *world = request->session->world;
    brm_buffer *out = request->out;
    brm_agent_info about = {.size = sizeof about};
    brm_describe_agent(world, agent, &about);
    brm_json_open(out, NULL, '{');
    brm_json_agent(out, "id", agent);
    brm_json_string(out, "name", name);
    brm_json_number(out, "tree", about.tree.id);
    brm_json_string(out, "doing", about.is_stopped ? "(stopped)" : doing(world, agent, about.tree));
    brm_json_close(out, '}');
}

void brm_answer_rows(brm_request *request)
{
    brm_agent agent;
    brm_json_open(request->out, "agents", '[');
    for (int count = 0;
         count < MAX_ROWS && *request->args != '\0' && brm_take_agent(request, &agent); count++) {
        if (brm_is_alive(request->session->world, agent)) {
            char name[BRM_NAME_SIZE];
            brm_agent_name(request->session, agent, name);
            write_row(request, agent, name);
        }
    }
    brm_json_close(request->out, ']');
}

void brm_answer_place(brm_request *request)
{
    brm_agent sought;
    brm_agent agent = {0};
    int64_t place = -1;
    if (!brm_take_agent(request, &sought)) {
        return;
    }
    do {
        agent = brm_next_agent(request->session->world, agent);
        place++;
    } while (!brm_is_no_agent(agent) && agent.index < sought.index);
    brm_json_number(request->out, "place", place);
}

void brm_answer_agents(brm_request *request)
{
    brm_world *world = request->session->world;
    brm_buffer *out = request->out;
    uint64_t place = 0;
    uint64_t rows = 0;
    if (!brm_take_number(request, UINT32_MAX, &place) ||
        !brm_take_number(request, MAX_ROWS, &rows)) {
        return;
    }
    brm_agent agent = agent_after_skipping(world, place);
    brm_json_open(out, "agents", '[');
    for (uint64_t last = place + NAMES_PER_REQUEST;
         rows > 0 && place < last && !brm_is_no_agent(agent);
         place++, agent = brm_next_agent(world, agent)) {
        char name[BRM_NAME_SIZE];
        brm_tree tree;
        brm_agent_name(request->session, agent, name);
        const char *kind = tree_name(world, agent, &tree);
        if (!holds(name, request->payload) && !holds(kind, request->payload)) {
            continue;
        }
        write_row(request, agent, name);
        rows--;
    }
    brm_json_close(out, ']');
    write_next(out, agent, place);
}

typedef struct tally {
    uint64_t key;
    brm_node end;
    uint32_t agents;
    brm_agent example;
} tally;

// Returns how many statuses it asked for.
static uint32_t count_agent(brm_world *world, brm_agent agent, tally *nodes, uint32_t node_count)
{
    uint32_t asked = 0;
    for (brm_node node = 0; node < node_count; asked++) {
        if (!is_running(world, agent, node)) {
            node = nodes[node].end;
            continue;
        }
        if (nodes[node].agents++ == 0) {
            nodes[node].example = agent;
        }
        node++;
    }
    return asked;
}

static void write_tally(brm_buffer *out, const char *key, const tally *counted)
{
    brm_json_open(out, key, '{');
    brm_json_hex(out, "key", counted->key);
    brm_json_number(out, "agents", counted->agents);
    brm_json_agent(out, "example", counted->example);
    brm_json_close(out, '}');
}

void brm_answer_crowd(brm_request *request)
{
    brm_world *world = request->session->world;
    brm_buffer *out = request->out;
    brm_tree tree;
    brm_tree_info info;
    uint64_t place = 0;
    if (!brm_take_tree(request, &tree, &info) || !brm_take_number(request, UINT32_MAX, &place)) {
        return;
    }
    tally *nodes = calloc(info.node_count, sizeof *nodes);
    if (nodes == NULL) {
        brm_refuse(request, "out of memory");
        return;
    }
    for (brm_node node = 0; node < info.node_count; node++) {
        brm_node_info about = {.size = sizeof about, .end = node + 1};
        brm_describe_node(world, tree, node, &about);
        nodes[node] = (tally){.key = about.key, .end = about.end};
    }
    uint32_t counted = 0;
    tally stopped = {0};
    brm_agent agent = agent_after_skipping(world, place);
    for (uint32_t asked = 0; asked < STATUSES_PER_REQUEST && !brm_is_no_agent(agent);
         asked++, place++, agent = brm_next_agent(world, agent)) {
        brm_agent_info about = {.size = sizeof about};
        if (brm_describe_agent(world, agent, &about) == BRM_OK && about.tree.id == tree.id) {
            asked += count_agent(world, agent, nodes, info.node_count);
            counted++;
            if (about.is_stopped && stopped.agents++ == 0) {
                stopped.example = agent;
            }
        }
    }
    brm_json_number(out, "agents", counted);
    write_tally(out, "stopped", &stopped);
    brm_json_open(out, "running", '[');
    for (const tally *node = nodes; node < nodes + info.node_count; node++) {
        if (node->agents > 0) {
            write_tally(out, NULL, node);
        }
    }
    brm_json_close(out, ']');
    write_next(out, agent, place);
    free(nodes);
}

static void write_wakeful(void *context, const brm_wakeful *wakeful)
{
    brm_request *request = context;
    brm_node_info info = {.size = sizeof info};
    brm_describe_node(request->session->world, wakeful->tree, wakeful->node, &info);
    brm_json_open(request->out, NULL, '{');
    brm_json_number(request->out, "tree", wakeful->tree.id);
    brm_json_string(request->out, "text", info.text);
    brm_json_string(request->out, "reason", wakeful->reason);
    brm_json_number(request->out, "period", wakeful->period);
    brm_json_number(request->out, "agents", wakeful->agents);
    brm_json_close(request->out, '}');
}

void brm_answer_wakeful(brm_request *request)
{
    brm_json_open(request->out, "wakeful", '[');
    brm_require_ok(request, brm_report_wakeful(request->session->world, write_wakeful, request));
    brm_json_close(request->out, ']');
}
