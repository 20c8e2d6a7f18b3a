// Bot Army's fork of the editor has nodes of its own, and writes a leaf's call in its title, as in
// `wait(1, 10)` or `Shop.buy("hat", {{count}})`.
#include <string.h>

#include "behavior3.h"

typedef struct title_call {
    const char *function;
    bri_list args; // their text
    const char *rest;
} title_call;

static bool parse_title(bri_job *job, const char *title, title_call *call)
{
    size_t length = title ? strcspn(title, "( ") : 0;
    if (!length || title[length] != '(') {
        return false;
    }
    *call = (title_call){.function = bri_copy(job, title, length)};
    const char *start = title + length + 1;
    size_t depth = 0;
    bool is_quoted = false;
    for (const char *c = start; *c; c++) {
        if (is_quoted || *c == '"') {
            is_quoted ^= *c == '"';
            c += c[0] == '\\' && c[1];
        } else if (!depth && (*c == ',' || *c == ')')) {
            const char *arg = bri_trim(job, start, (size_t)(c - start));
            if (*arg) {
                bri_push(job, &call->args, arg);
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

static bri_expr *argument(b3_importer *b3, const title_call *call, size_t index)
{
    const char *text = call->args.items[index];
    size_t length = strlen(text);
    if (length >= 2 && text[0] == '"' && text[length - 1] == '"') {
        return bri_literal(b3->job, BRM_STRING, bri_copy(b3->job, text + 1, length - 2));
    }
    return bri_b3_text_value(b3, text);
}

static bri_node *leaf(b3_importer *b3, const b3_node *node, const title_call *call)
{
    bri_job *job = b3->job;
    size_t count = call->args.count;
    if (bri_is(node->type, "wait") && count <= 2) {
        bri_expr *least = count ? argument(b3, call, 0) : bri_number(job, 5);
        return count == 2 ? bri_wait_between(job, least, argument(b3, call, 1))
                          : bri_wait(job, bri_duration(job, least, BRM_SECOND));
    }
    if (bri_is(node->type, "log") && count == 1) {
        return bri_log(job, argument(b3, call, 0));
    }
    if (bri_is(node->type, "succeed_rate") && count == 1) {
        return bri_check(job, bri_function(job, "chance", BRM_BOOL, argument(b3, call, 0), NULL));
    }
    bri_node *result = bri_call(job, bri_declare_action(job, call->function));
    for (size_t i = 0; i < count; i++) {
        bri_var *param = bri_param(job, result->decl, bri_format(job, "arg%zu", i + 1));
        bri_pass(job, result, param, argument(b3, call, i));
    }
    return result;
}

// Runs one child, and unlike a random selector tries no other if that fails.
static bri_node *one_at_random(b3_importer *b3, const b3_node *node)
{
    bri_job *job = b3->job;
    bri_var *picked = bri_local(job, "picked", BRM_BOOL);
    bri_node *draw = bri_word(job, "random_selector");
    for (size_t i = 0; i < node->children.count; i++) {
        bri_node *child =
            BRI_NODE(job, "sequence", bri_set_bool(job, picked, true), node->children.items[i]);
        child = bri_if(job, bri_not(job, bri_read(job, picked)), child, NULL);
        if (bri_is(node->type, "random_weighted")) {
            bri_expr *weight = bri_b3_property(b3, node->child_sources.items[i], "weight");
            child = bri_option(job, BRI_NODE(job, "weight", child), NULL, BRM_FLOAT,
                               weight ? weight : bri_number(job, 1));
        }
        bri_add(job, draw, child);
    }
    return BRI_NODE(job, "sequence", bri_set_bool(job, picked, false), draw);
}

static bri_node *parent(b3_importer *b3, const b3_node *node)
{
    static const char *const decorators[][2] = {
        {"negate", "invert"},
        {"always_fail", "force_failure"},
        {"always_succeed", "force_success"},
        {"repeat_until_fail", "until_failure"},
        {"repeat_until_succeed", "until_success"},
    };
    bri_job *job = b3->job;
    const char *word = BRI_LOOK_UP(node->type, decorators);
    if (word) {
        return BRI_NODE(job, word, bri_b3_child(b3, node));
    }
    if (bri_is_one_of(node->type, "sequence select")) {
        return bri_parent_of(job, bri_is(node->type, "select") ? "selector" : "sequence",
                             &node->children);
    }
    if (bri_is_one_of(node->type, "random random_weighted")) {
        return one_at_random(b3, node);
    }
    if (bri_is(node->type, "repeat_n")) {
        bri_expr *count = bri_b3_property(b3, node->json, "n");
        return bri_repeat(job, "repeat", count, bri_b3_child(b3, node), 0);
    }
    return NULL;
}

// Elsewhere a title such as `Find(<kind>)` only shows the node's properties.
static bool is_call_in_title(const b3_node *node, const title_call *call)
{
    return bri_is_one_of(node->type, "runner wait log succeed_rate error done") ||
           (strchr(call->function, '.') && !strchr(node->title, '<'));
}

bri_node *bri_b3_bot_army_node(b3_importer *b3, b3_node *node)
{
    title_call call;
    if (node->children.count) {
        bri_node *result = parent(b3, node);
        node->is_title_used = result && bri_is_alike(node->title, node->type);
        return result;
    }
    if (!parse_title(b3->job, node->title, &call) || !is_call_in_title(node, &call)) {
        return NULL;
    }
    node->is_title_used = bri_is_blank(call.rest);
    return leaf(b3, node, &call);
}
