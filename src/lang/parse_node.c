// Nodes and blocks. States and handlers are written as nodes are, and the checker tells them apart.
#include "lang/parser.h"
#include "program/program.h"

static bool takes_subject(const brm_parser *parser)
{
    static const char *const keywords[] = {"set", "post", "goto", "finish", "state", "always"};
    for (size_t i = 0; brm_parser_name_follows(parser) && i < sizeof keywords / sizeof *keywords;
         i++) {
        if (brm_parser_at_word(parser, keywords[i])) {
            return true;
        }
    }
    return false;
}

static void parse_assignment(brm_parser *parser, brm_node_syntax *node)
{
    node->op = parser->token.kind;
    if (node->op < BRM_TOKEN_ASSIGN || node->op > BRM_TOKEN_MINUS_ASSIGN) {
        brm_parser_expected(parser, "`=`, `+=` or `-=`");
        brm_hint(parser->diagnostics, "write `set name = value`");
        return;
    }
    brm_parser_advance(parser);
    node->value = brm_parse_expr(parser);
}

brm_node_syntax *brm_parse_call(brm_parser *parser, const char *what)
{
    brm_node_syntax *node = brm_parser_allocate(parser, sizeof *node);
    node->span = parser->token.span;
    bool has_subject = takes_subject(parser);
    bool is_set = has_subject && brm_parser_at_word(parser, "set");
    bool is_post = has_subject && brm_parser_at_word(parser, "post");
    node->keyword = brm_parser_name(parser, what);
    if (is_set &&
        (parser->next.kind == BRM_TOKEN_DOT || parser->next.kind == BRM_TOKEN_OPEN_BRACKET)) {
        const brm_expr_syntax *whole = node->part = brm_parse_part(parser);
        while (whole != NULL && whole->left != NULL) {
            whole = whole->left;
        }
        node->subject = whole != NULL ? whole->name : node->subject;
    } else if (has_subject) {
        node->subject = brm_parser_name(parser, "a name");
    }
    if (is_set) {
        parse_assignment(parser, node);
    } else {
        node->args = brm_parse_args(parser);
    }
    if (is_post && brm_parser_accept_word(parser, "to")) {
        node->audience = brm_parser_name(parser, "`group` or `world`");
    }
    node->span.end = node->head_end = parser->previous.span.end;
    return node;
}

static void complain_of_else(brm_parser *parser, const brm_span *span)
{
    brm_complain(parser->diagnostics, span, "misplaced", "this `else` follows no `if`");
    brm_hint(parser->diagnostics,
             "write `if(...) { ... } else { ... }`; to fall back, use `selector`");
}

static brm_node_syntax *parse_head(brm_parser *parser)
{
    bool is_else = brm_parser_at_word(parser, "else");
    brm_node_syntax *node = brm_parse_call(parser, "a node");
    if (is_else && !parser->is_lost) {
        complain_of_else(parser, &node->keyword.span);
        parser->is_lost = true;
    }
    if (brm_parser_continues_with(parser, BRM_TOKEN_STRING)) {
        node->label = brm_parser_string(parser);
    }
    return node;
}

static brm_node_syntax *parse_node(brm_parser *parser);

static const brm_node_syntax *parse_else(brm_parser *parser)
{
    brm_node_syntax *branch = brm_parser_allocate(parser, sizeof *branch);
    branch->span = parser->token.span;
    branch->head_end = branch->span.end;
    branch->keyword = brm_parser_name(parser, "`else`");
    if (brm_parser_at(parser, BRM_TOKEN_OPEN_BRACE)) {
        brm_parse_block(parser, &branch->block, NULL);
    } else if (brm_parser_at_word(parser, "if")) {
        branch->block.first = parse_node(parser);
        branch->block.count = 1;
    } else {
        brm_parser_expected(parser, "`{` or `if`");
        brm_hint(parser->diagnostics, "write `else { ... }`");
        branch->is_broken = true;
    }
    branch->span.end = parser->previous.span.end;
    return branch;
}

// On a line of its own with no block or argument, it is a leaf of that name.
static bool is_at_finally(const brm_parser *parser, const brm_node_syntax *before)
{
    return before->keyword.text != NULL && strcmp(before->keyword.text, "try") == 0 &&
           brm_has_block(before) && brm_parser_at_word(parser, "finally") &&
           (!parser->token.starts_line || parser->next.kind == BRM_TOKEN_OPEN_BRACE ||
            parser->next.kind == BRM_TOKEN_OPEN_PAREN);
}

static brm_node_syntax *parse_node(brm_parser *parser)
{
    brm_parser_count(parser, &parser->node_count, BRM_MAX_NODES, "1,000,000 nodes");
    bool is_allowed = brm_parser_descend(parser, &parser->node_depth, "this node");
    bool is_if = brm_parser_at_word(parser, "if");
    brm_node_syntax *node = parser->is_in_test ? brm_parse_test_line(parser) : NULL;
    if (node == NULL) {
        node = parse_head(parser);
    }
    if (!brm_parser_at(parser, BRM_TOKEN_OPEN_BRACE) && !brm_parser_at(parser, BRM_TOKEN_ARROW)) {
        brm_parser_end_item(parser);
    }
    node->is_broken = brm_parser_recover(parser);
    if (brm_parser_at(parser, BRM_TOKEN_OPEN_BRACE)) {
        brm_parse_block(parser, &node->block, NULL);
    }
    if (!is_if && !node->is_broken && brm_has_block(node) && brm_parser_at_word(parser, "else")) {
        complain_of_else(parser, &parser->token.span);
        node->is_broken = true;
    }
    if ((is_if || node->is_broken) && brm_parser_at_word(parser, "else")) {
        node->otherwise = parse_else(parser);
    } else if (is_at_finally(parser, node)) {
        node->otherwise = parse_node(parser);
    }
    if (brm_parser_accept(parser, BRM_TOKEN_ARROW)) {
        node->target = brm_parser_name(parser, "a state");
        node->is_broken |= parser->is_lost;
    }
    node->span.end = parser->previous.span.end;
    parser->node_depth -= is_allowed;
    return node;
}

static void report_open_brace(brm_parser *parser, const brm_span *innermost)
{
    if (!parser->is_unwinding && !parser->is_stopped) {
        const brm_span *suspect = &parser->suspect_brace;
        brm_complain(parser->diagnostics, suspect->file != NULL ? suspect : innermost, "syntax",
                     "this `{` is never closed");
        brm_hint(parser->diagnostics, "add a `}` where its block ends");
    }
    parser->is_unwinding = true;
}

static brm_var_syntax *parse_local(brm_parser *parser)
{
    brm_var_syntax *local = brm_parser_allocate(parser, sizeof *local);
    local->span = parser->token.span;
    if (parser->is_in_test) {
        brm_complain(parser->diagnostics, &local->span, "misplaced",
                     "a local cannot be declared here");
        brm_hint(parser->diagnostics, "a test uses the brain's own variables and constants");
    }
    brm_parser_advance(parser);
    brm_parse_variable(parser, local);
    return local;
}

static void skip_declaration(brm_parser *parser)
{
    brm_complain(parser->diagnostics, &parser->token.span, "misplaced",
                 "a declaration cannot be inside a block");
    brm_hint(parser->diagnostics, "move it to the top level, or close the block above with `}`");
    brm_parser_advance(parser);
    parser->is_lost = true;
}

// `test "name"` could be a labelled node, so it tells only where a brace is already in doubt.
static bool is_past_block(const brm_parser *parser, bool is_declaration)
{
    bool is_test = brm_parser_at_word(parser, "test") && parser->next.kind == BRM_TOKEN_STRING &&
                   (parser->suspect_brace.file != NULL || parser->is_in_test);
    return (is_declaration || is_test) && parser->token.starts_line && parser->indent == 1;
}

void brm_parse_block(brm_parser *parser, brm_block_syntax *block, brm_decl_syntax *owner)
{
    uint32_t indent = parser->indent;
    block->span = parser->token.span;
    brm_parser_advance(parser);
    const brm_node_syntax **link = &block->first;
    const brm_var_syntax **head_link = owner != NULL ? &owner->locals : NULL;
    const brm_var_syntax **local_link = &block->locals;
    while (parser->token.kind != BRM_TOKEN_CLOSE_BRACE) {
        if (brm_parser_accept(parser, BRM_TOKEN_SEMICOLON)) {
            continue;
        }
        uint32_t start = parser->token.span.start;
        bool is_local = brm_parser_at_word(parser, "var") && brm_parser_name_follows(parser);
        bool is_declaration = !is_local && brm_parser_at_declaration(parser);
        if (parser->token.kind == BRM_TOKEN_END || is_past_block(parser, is_declaration)) {
            report_open_brace(parser, &block->span);
            block->span.end = parser->previous.span.end;
            block->is_broken = true;
            return;
        }
        if (is_local) {
            brm_var_syntax *local = parse_local(parser);
            if (owner != NULL && block->count == 0) {
                *head_link = local;
                head_link = &local->next;
                owner->local_count++;
            } else {
                *local_link = local;
                local_link = &local->next;
            }
        } else if (is_declaration) {
            skip_declaration(parser);
        } else {
            brm_node_syntax *node = parse_node(parser);
            *link = node;
            link = &node->next;
            block->count++;
        }
        if (parser->token.span.start == start) {
            brm_parser_advance(parser);
            parser->is_lost = true;
        }
        brm_parser_end_item(parser);
        bool was_lost = brm_parser_recover(parser);
        block->is_broken |= was_lost;
        // A block that the skipping has stopped at is read as a nameless node, with no further
        // error.
        parser->is_lost |= was_lost && parser->token.kind == BRM_TOKEN_OPEN_BRACE;
    }
    if (parser->token.starts_line && parser->indent < indent &&
        parser->suspect_brace.file == NULL) {
        parser->suspect_brace = block->span;
    }
    block->span.end = parser->token.span.end;
    brm_parser_advance(parser);
}
