#include "brain_panel.h"

#include <string.h>

typedef struct page {
    area place;
    int rows_used;
    brm_world *world;
    brm_agent agent;
    brm_tree tree;
} page;

static void add_line(page *p, int indent, int ink, attr_t style, const char *text)
{
    if (p->rows_used < p->place.rows) {
        ink_use(ink, INK_PANEL, style);
        ink_write(p->place.top + p->rows_used++, p->place.left + indent, p->place.columns - indent,
                  text);
    }
}

// Turns `wander(radius: 20)` into `wander(20)`.
static void drop_argument_names(char *text)
{
    char *to = text;
    bool is_quoted = false;
    for (const char *from = text; *from;) {
        size_t length = strspn(from, "abcdefghijklmnopqrstuvwxyz_");
        if (!is_quoted && length > 0 && from[length] == ':' && from[length + 1] == ' ') {
            from += length + 2;
        } else {
            is_quoted ^= *from == '"';
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static void add_node(page *p, brm_node node, brm_node_info info, int indent);

static void add_children(page *p, brm_node parent, brm_node end, int indent)
{
    brm_node_info info = {.size = sizeof info};
    for (brm_node child = parent + 1; child < end && p->rows_used < p->place.rows &&
                                      brm_describe_node(p->world, p->tree, child, &info) == BRM_OK;
         child = info.end) {
        add_node(p, child, info, indent);
    }
}

static void add_node(page *p, brm_node node, brm_node_info info, int indent)
{
    brm_status status = BRM_READY;
    brm_get_status(p->world, p->agent, node, &status);
    bool is_running = status == BRM_RUNNING;
    if (strcmp(info.kind, "root") == 0 || (strcmp(info.kind, "sequence") == 0 && !info.label[0])) {
        add_children(p, node, info.end, indent);
        return;
    }
    char line[256];
    int start = snprintf(line, sizeof line, "%s %.100s%s", is_running ? ">" : " ", info.label,
                         info.label[0] ? ": " : "");
    snprintf(line + start, sizeof line - (size_t)start, "%s", info.text);
    if (indent + (int)strlen(line) > p->place.columns) {
        drop_argument_names(line + start);
    }
    add_line(p, indent, is_running ? INK_GREEN : INK_FAINT, is_running ? A_BOLD : A_NORMAL, line);
    if (is_running || indent == 0) {
        add_children(p, node, info.end, indent + 2);
    }
}

static void add_variables(page *p, const brm_program *program)
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        brm_value value;
        if (decl->kind != BRM_DECL_VAR || decl->scope != BRM_SCOPE_AGENT ||
            brm_get(p->world, p->agent, brm_find_var(p->world, decl->name), &value) != BRM_OK) {
            continue;
        }
        char line[128];
        if (value.type == BRM_FLOAT) {
            float share = value.as_float < 1 ? value.as_float : 1;
            snprintf(line, sizeof line, "%-10s %5.2f %.*s", decl->name, value.as_float,
                     share > 0 ? (int)(share * 16) : 0, "================");
        } else if (value.type == BRM_INT) {
            snprintf(line, sizeof line, "%-10s %d", decl->name, value.as_int);
        } else if (value.type == BRM_BOOL && value.as_bool) {
            snprintf(line, sizeof line, "%s", decl->name);
        } else {
            continue;
        }
        add_line(p, 2, INK_BLUE, A_NORMAL, line);
    }
}

int brain_draw(area place, brm_world *world, brm_agent agent, const char *name, const char *doing)
{
    page p = {.place = place, .world = world, .agent = agent};
    add_line(&p, 0, INK_GOLD, A_BOLD, name);
    add_line(&p, 0, INK_TEXT, A_NORMAL, doing);
    p.rows_used++;

    brm_agent_info info = {.size = sizeof info};
    brm_tree_info tree = {.size = sizeof tree};
    brm_node_info root = {.size = sizeof root};
    if (brm_describe_agent(p.world, agent, &info) == BRM_OK &&
        brm_describe_tree(p.world, info.tree, &tree) == BRM_OK &&
        brm_describe_node(p.world, info.tree, 0, &root) == BRM_OK) {
        p.tree = info.tree;
        add_node(&p, 0, root, 0);
        p.rows_used++;
        add_variables(&p, tree.program);
    }
    return p.rows_used;
}
