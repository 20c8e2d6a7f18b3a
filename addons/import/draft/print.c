#include "print.h"

#include <string.h>

enum {
    INDENT = 2,
    PAGE_WIDTH = 100,
    NARROWEST_COMMENT = 40,
};

typedef struct printer {
    bri_job *job;
    bri_page page;
    size_t depth;
} printer;

static void print_line(printer *p, const char *text, const brm_position *origin)
{
    for (size_t i = 0; *text && i < p->depth * INDENT; i++) {
        bri_append(p->job, &p->page.text, " ");
    }
    bri_append(p->job, &p->page.text, text);
    bri_append(p->job, &p->page.text, "\n");
    bri_push(p->job, &p->page.origins, origin);
    if (p->page.text.length > BRI_MAX_BYTES) {
        bri_fail_limit(p->job, "MiB of brain text", BRI_MAX_BYTES >> 20);
    }
}

static void print_gap(printer *p)
{
    const brm_buffer *text = &p->page.text;
    if (text->length >= 2 && text->bytes[text->length - 2] != '\n') {
        print_line(p, "", NULL);
    }
}

static bool is_gap(const char *text)
{
    uint32_t code = bri_next_code_point(&text);
    return code == ' ' || bri_is_unprintable(code);
}

// Keeps the text's line breaks but not its indentation, and wraps what is long.
static void print_comment(printer *p, const char *text)
{
    size_t indent = p->depth * INDENT;
    size_t width =
        indent + NARROWEST_COMMENT < PAGE_WIDTH ? PAGE_WIDTH - indent : NARROWEST_COMMENT;
    brm_buffer line = {0};
    for (;;) {
        const char *word = text;
        while (!is_gap(text)) {
            bri_next_code_point(&text);
        }
        size_t length = (size_t)(text - word);
        if (length && line.length && line.length + 1 + length > width) {
            print_line(p, line.bytes, NULL);
            line.length = 0;
        }
        if (length) {
            bri_append(p->job, &line, line.length ? " " : "# ");
            bri_append_bytes(p->job, &line, word, length);
        }
        if (line.length && (!*text || *text == '\n')) {
            print_line(p, line.bytes, NULL);
            line.length = 0;
        }
        if (!*text) {
            return;
        }
        bri_next_code_point(&text);
    }
}

static void print_comments(printer *p, const bri_list *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        print_comment(p, notes->items[i]);
    }
}

static void print_set(bri_job *job, brm_buffer *line, const bri_node *node)
{
    bri_expr *value = ((bri_arg *)node->args.items[0])->value;
    bri_var *target = bri_unalias(node->target);
    brm_type type = bri_var_type(target);
    const char *sign = "";
    if (node->sign) {
        sign = node->sign;
        type = bri_item_type(type);
    } else if (value->kind == BRI_OPERATOR && value->operands[1] &&
               bri_is_one_of(value->text, "+ -") && value->operands[0]->variable == node->target &&
               (type == BRM_INT || type == BRM_FLOAT)) {
        sign = value->text;
        value = value->operands[1];
    }
    bri_append(job, line, bri_format(job, "set %s %s= ", target->name, sign));
    bri_print_expr(job, line, value, type);
}

// The node up to its block. Prints the comments that go above it, since writing it may add some.
static brm_buffer begin_node(printer *p, const bri_node *node)
{
    bri_job *job = p->job;
    brm_buffer line = {0};
    bri_place outer = bri_enter(job, node->position);
    if (node->target) {
        print_set(job, &line, node);
    } else if (node->item) {
        bri_append(job, &line, bri_format(job, "for_each(%s in ", node->item->name));
        bri_print_expr(job, &line, ((bri_arg *)node->args.items[0])->value, BRM_NONE);
        bri_append(job, &line, ")");
    } else if (node->word && node->decl) {
        bri_append(job, &line, bri_format(job, "on(%s, again: ignore)", node->decl->name));
    } else {
        bri_append(job, &line, node->word ? node->word : node->decl->name);
        bri_print_args(job, &line, node);
    }
    if (node->label) {
        bri_append(job, &line, " ");
        bri_print_string(job, &line, node->label);
    }
    bri_list warnings = {0};
    bri_leave(job, outer, &warnings);
    print_comments(p, &node->notes);
    print_comments(p, &warnings);
    return line;
}

static bool takes_one_child(const bri_node *node)
{
    return bri_is_one_of(node->word, "if while on invert force_success force_failure loop repeat "
                                     "until_success until_failure timeout score weight for_each");
}

static bool is_plain(const bri_node *node, const char *word)
{
    return bri_is(node->word, word) && !node->label && !node->args.count;
}

static void print_node(printer *p, const bri_node *node);

// Prints a child of a block that runs its nodes as `word` would. Another of those needs no block.
static void print_within(printer *p, const bri_node *child, const char *word, bool is_only_child)
{
    if (word && is_plain(child, word) && (is_only_child || !child->is_authored)) {
        print_comments(p, &child->notes);
        for (size_t i = 0; i < child->children.count; i++) {
            print_within(p, child->children.items[i], word, false);
        }
    } else {
        print_node(p, child);
    }
}

static void print_block(printer *p, const bri_node *node)
{
    const char *word = NULL;
    if (takes_one_child(node)) {
        word = "sequence";
    } else if (bri_is_one_of(node->word, "sequence selector") && !node->args.count) {
        word = node->word;
    }
    p->depth++;
    for (size_t i = 0; i < node->children.count; i++) {
        print_within(p, node->children.items[i], word, node->children.count == 1);
    }
    p->depth--;
}

// Puts a block of one short line beside its opening, which is the line before.
static void close_block(printer *p, size_t opening, size_t first_line, const brm_position *origin)
{
    brm_buffer *text = &p->page.text;
    if (p->page.origins.count == first_line + 2) {
        char *inner = strchr(text->bytes + opening, '\n');
        size_t indent = (p->depth + 1) * INDENT;
        if (text->length - opening - indent + 1 <= PAGE_WIDTH && !strchr(inner, '{')) {
            *inner++ = ' ';
            memmove(inner, inner + indent, strlen(inner + indent));
            text->length -= indent + 1;
            bri_append(p->job, text, " }\n");
            p->page.origins.count--;
            return;
        }
    }
    print_line(p, "}", origin);
}

static void print_node(printer *p, const bri_node *node)
{
    bool is_glue = !node->is_authored && (is_plain(node, "sequence") || is_plain(node, "selector"));
    if (is_glue && node->children.count == 1) {
        print_comments(p, &node->notes);
        print_node(p, node->children.items[0]);
        return;
    }
    brm_buffer line = begin_node(p, node);
    if (!node->children.count) {
        print_line(p, line.bytes, &node->position);
        return;
    }
    size_t opening = p->page.text.length;
    size_t first_line = p->page.origins.count;
    bri_append(p->job, &line, " {");
    print_line(p, line.bytes, &node->position);
    print_block(p, node);
    if (node->otherwise) {
        print_line(p, "} else {", &node->position);
        p->depth++;
        print_within(p, node->otherwise, "sequence", true);
        p->depth--;
    }
    close_block(p, opening, first_line, &node->position);
}

static void print_typed_name(bri_job *job, brm_buffer *line, bri_var *variable, bool has_value)
{
    brm_type type = bri_var_type(variable);
    bri_append(job, line, bri_format(job, "%s: %s", variable->name, bri_type_name(job, type)));
    if (has_value) {
        bri_append(job, line, " = ");
        bri_print_constant(job, line, variable->initial, type);
    }
}

static void print_variables(printer *p, const bri_list *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        bri_var *variable = variables->items[i];
        if (variable->is_item) {
            continue;
        }
        brm_buffer line = {0};
        bri_place outer = bri_enter(p->job, p->job->at);
        bri_append(p->job, &line, variable->is_world ? "world var " : "var ");
        print_typed_name(p->job, &line, variable, variable->initial != NULL);

        bri_leave(p->job, outer, &variable->notes);
        print_comments(p, &variable->notes);
        print_line(p, line.bytes, NULL);
    }
}

static void print_file_variables(printer *p)
{
    bri_list typed = {0};
    bri_list untyped = {0};
    for (size_t i = 0; i < p->job->variables.count; i++) {
        bri_var *variable = p->job->variables.items[i];
        bri_push(p->job, bri_is_type_known(variable) ? &typed : &untyped, variable);
    }
    print_variables(p, &typed);
    if (untyped.count) {
        print_gap(p);
        print_comment(p, "The original does not say what type these are.");
        print_variables(p, &untyped);
    }
}

static void print_signature(printer *p, bri_decl *decl)
{
    static const char *const keywords[] = {
        [BRM_DECL_TREE] = "tree",           [BRM_DECL_GRAPH] = "graph",
        [BRM_DECL_EVENT] = "event",         [BRM_DECL_CONDITION] = "condition",
        [BRM_DECL_QUERY] = "query",         [BRM_DECL_ACTION] = "action",
        [BRM_DECL_TASK] = "task",           [BRM_DECL_DECORATOR] = "decorator",
        [BRM_DECL_COMPOSITE] = "composite",
    };
    bri_job *job = p->job;
    brm_buffer line = {0};
    bri_place outer = bri_enter(job, decl->position);
    bri_append(job, &line, decl->is_once ? "once " : "");
    bri_append(job, &line, bri_format(job, "%s %s", keywords[decl->kind], decl->name));
    for (size_t i = 0; i < decl->params.count; i++) {
        bri_var *param = decl->params.items[i];
        bool is_optional = param->initial || param->times_passed < decl->times_called;
        bri_append(job, &line, i ? ", " : "(");
        bri_append(job, &line, param->is_out ? "out " : "");
        print_typed_name(job, &line, param, is_optional && !param->is_out);
        if (is_optional && !param->initial && !param->is_out && param->times_passed) {
            bri_warn(job, "the file gives no default for `%s`, which some calls of `%s` leave out",
                     param->name, decl->name);
        }
        for (size_t j = 0; j < param->notes.count; j++) {
            bri_push(job, &decl->notes,
                     bri_format(job, "%s: %s", param->name, (char *)param->notes.items[j]));
        }
    }
    bri_append(job, &line, decl->params.count ? ")" : "");
    if (decl->kind == BRM_DECL_QUERY) {
        bri_append(job, &line, bri_format(job, ": %s", bri_type_name(job, decl->type)));
    }
    // Behavior Designer notes only that an event has come, not how often.
    const char *ending = decl->kind == BRM_DECL_EVENT ? " keep 8760h merge"
                         : decl->body                 ? " {"
                                                      : "";
    bri_append(job, &line, ending);
    bri_leave(job, outer, &decl->notes);
    print_comments(p, &decl->notes);
    print_line(p, line.bytes, &decl->position);
}

static void print_tree(printer *p, bri_decl *tree)
{
    print_gap(p);
    print_signature(p, tree);
    p->depth++;
    print_variables(p, &tree->locals);
    if (tree->kind == BRM_DECL_GRAPH) {
        print_line(p, "state waiting {", &tree->position);
        p->depth++;
        print_line(p, "exit {", &tree->position);
        p->depth++;
    }
    print_within(p, tree->body, "sequence", true);
    while (p->depth) {
        p->depth--;
        print_line(p, "}", &tree->position);
    }
}

// Subtrees come first, and the main tree last, which is where the tools look for it.
static int rank_of(const bri_decl *tree)
{
    return tree->is_main ? 2 : tree->times_called == 0;
}

bri_page bri_print(bri_job *job)
{
    static const brm_decl_kind order[] = {
        BRM_DECL_EVENT, BRM_DECL_CONDITION, BRM_DECL_QUERY,     BRM_DECL_ACTION,
        BRM_DECL_TASK,  BRM_DECL_DECORATOR, BRM_DECL_COMPOSITE,
    };
    // Trees are written first, since they may turn out to need helpers declared.
    printer trees = {.job = job};
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = 0; i < job->decls.count; i++) {
            bri_decl *decl = job->decls.items[i];
            if (decl->body && rank_of(decl) == rank) {
                print_tree(&trees, decl);
            }
        }
    }

    printer p = {.job = job};
    print_comments(&p, &job->heading);
    print_gap(&p);
    print_file_variables(&p);
    for (size_t k = 0; k < BRI_COUNT(order); k++) {
        print_gap(&p);
        for (size_t i = 0; i < job->decls.count; i++) {
            if (((bri_decl *)job->decls.items[i])->kind == order[k]) {
                print_signature(&p, job->decls.items[i]);
            }
        }
    }
    print_gap(&p);
    bri_append_bytes(job, &p.page.text, trees.page.text.bytes, trees.page.text.length);
    bri_push_all(job, &p.page.origins, &trees.page.origins);
    return p.page;
}
