// Bot Army's fork of the editor has nodes of its own, and writes a leaf's call in its title, as in
// `wait(1, 10)` or `Shop.buy("hat", {{count}})`.
#include <string.h>

#include "behavior3.h"

typedef struct title_call {
    const char *function;
    imp_list args; // their text
    const char *rest;
} title_call;

static bool parse_title(imp_job *job, const char *title, title_call *call)
{
    size_t length = title ? strcspn(title, "( ") : 0;
    if (!length || title[length] != '(') {
        return false;
    }
    *call = (title_call){.function = imp_copy(job, title, length)};
    const char *start = title + length + 1;
    size_t depth = 0;
    bool is_quoted = false;
    for (const char *c = start; *c; c++) {
        if (is_quoted || *c == '"') {
            is_quoted ^= *c == '"';
            c += c[0] == '\\' && c[1];
        } else if (!depth && (*c == ',' || *c == ')')) {
            const char *arg = imp_trim(job, start, (size_t)(c - start));
            if (*arg) {
                imp_push(job, &call->args, arg);
            }
            start = call->rest = c + 1;
            if (*c == ')') {
                return true;
            }
        } else if (strchr("([{", *c)) {
            depth++;
        } else if (depth && strchr(")]}", *c)) {
            depth--;
        }
    }
    return false;
}

static imp_expr *argument(b3_importer *b3, const title_call *call, size_t index)
{
    const char *text = call->args.items[index];
    size_t length = strlen(text);
    if (length >= 2 && text[0] == '"' && text[length - 1] == '"') {
        return imp_literal(b3->job, BRM_STRING, imp_copy(b3->job, text + 1, length - 2));
    }
    return b3_text_value(b3, text);
}

static imp_node *leaf(b3_importer *b3, const b3_node *node, const title_call *call)
{
    imp_job *job = b3->job;
    size_t count = call->args.count;
    if (imp_is(node->type, "wait") && count <= 2) {
        imp_expr *least = count ? argument(b3, call, 0) : imp_number(job, 5);
        return count == 2 ? imp_wait_between(job, least, argument(b3, call, 1))
                          : imp_wait(job, imp_duration(job, least, BRM_SECOND));
    }
    if (imp_is(node->type, "log") && count == 1) {
        return imp_log(job, argument(b3, call, 0));
    }
    if (imp_is(node->type, "succeed_rate") && count == 1) {
        return imp_check(job, imp_function(job, "chance", BRM_BOOL, argument(b3, call, 0), NULL));
    }
    imp_node *result = imp_call(job, imp_declare_action(job, call->function));
    for (size_t i = 0; i < count; i++) {
        imp_var *param = imp_param(job, result->decl, imp_format(job, "arg%zu", i + 1));
        imp_pass(job, result, param, argument(b3, call, i));
    }
    return result;
}

// Runs one child, and unlike a random selector tries no other if that fails.
static imp_node *one_at_random(b3_importer *b3, const b3_node *node)
{
    imp_job *job = b3->job;
    imp_var *picked = imp_local(job, "picked", BRM_BOOL);
    imp_node *draw = imp_word(job, "random_selector");
    for (size_t i = 0; i < node->children.count; i++) {
        imp_node *child =
            IMP_NODE(job, "sequence", imp_set_bool(job, picked, true), node->children.items[i]);
        child = imp_if(job, imp_not(job, imp_read(job, picked)), child, NULL);
        if (imp_is(node->type, "random_weighted")) {
            imp_expr *weight = b3_property(b3, node->child_sources.items[i], "weight");
            child = imp_option(job, IMP_NODE(job, "weight", child), NULL, BRM_FLOAT,
                               weight ? weight : imp_number(job, 1));
        }
        imp_add(job, draw, child);
    }
    return IMP_NODE(job, "sequence", imp_set_bool(job, picked, false), draw);
}

static imp_node *parent(b3_importer *b3, const b3_node *node)
{
    static const char *const decorators[][2] = {
        {"negate", "invert"},
        {"always_fail", "force_failure"},
        {"always_succeed", "force_success"},
        {"repeat_until_fail", "until_failure"},
        {"repeat_until_succeed", "until_success"},
    };
    imp_job *job = b3->job;
    const char *word = IMP_LOOK_UP(node->type, decorators);
    if (word) {
        return IMP_NODE(job, word, b3_child(b3, node));
    }
    if (imp_is_one_of(node->type, "sequence select")) {
        return imp_parent_of(job, imp_is(node->type, "select") ? "selector" : "sequence",
                             &node->children);
    }
    if (imp_is_one_of(node->type, "random random_weighted")) {
        return one_at_random(b3, node);
    }
    if (imp_is(node->type, "repeat_n")) {
        imp_expr *count = b3_property(b3, node->json, "n");
        return imp_repeat(job, "repeat", count, b3_child(b3, node), 0);
    }
    return NULL;
}

// Elsewhere a title such as `Find(<kind>)` only shows the node's properties.
static bool is_call_in_title(const b3_node *node, const title_call *call)
{
    return imp_is_one_of(node->type, "runner wait log succeed_rate error done") ||
           (strchr(call->function, '.') && !strchr(node->title, '<'));
}

imp_node *b3_bot_army_node(b3_importer *b3, b3_node *node)
{
    title_call call;
    if (node->children.count) {
        imp_node *result = parent(b3, node);
        node->is_title_used = result && imp_is_alike(node->title, node->type);
        return result;
    }
    if (!parse_title(b3->job, node->title, &call) || !is_call_in_title(node, &call)) {
        return NULL;
    }
    node->is_title_used = imp_is_blank(call.rest);
    return leaf(b3, node, &call);
}
