// Expressions and arguments.
#include "lang/literal.h"
#include "lang/parser.h"
#include "program/program.h"

#define EXPRESSION "this expression"

enum {
    NO_LEVEL,
    OR_LEVEL,
    AND_LEVEL,
    NOT_LEVEL,
    COMPARISON_LEVEL,
    SUM_LEVEL,
    PRODUCT_LEVEL,
    SIGN_LEVEL,
};

static int binary_level(brm_token_kind kind)
{
    if (kind >= BRM_TOKEN_TIMES) {
        return PRODUCT_LEVEL;
    }
    if (kind >= BRM_TOKEN_PLUS) {
        return SUM_LEVEL;
    }
    if (kind >= BRM_TOKEN_EQUAL) {
        return COMPARISON_LEVEL;
    }
    if (kind == BRM_TOKEN_AND) {
        return AND_LEVEL;
    }
    return kind == BRM_TOKEN_OR ? OR_LEVEL : NO_LEVEL;
}

static brm_expr_syntax *begin(brm_parser *parser, brm_expr_form form, brm_expr_syntax *left)
{
    brm_parser_count(parser, &parser->term_count, BRM_MAX_TERMS, "8,000,000 expression terms");
    brm_expr_syntax *expr = brm_parser_allocate(parser, sizeof *expr);
    expr->span = left != NULL ? left->span : parser->token.span;
    expr->form = form;
    expr->op = parser->token.kind;
    expr->name.span = parser->token.span;
    expr->left = left;
    return expr;
}

static uint32_t above(uint32_t height, const brm_expr_syntax *part)
{
    return part != NULL && part->height >= height ? part->height + 1 : height;
}

// A chain of operators grows tall with no recursion here, but the checker would recurse down it.
static brm_expr_syntax *finish(brm_parser *parser, brm_expr_syntax *expr)
{
    if (parser->is_lost) {
        return NULL;
    }
    expr->span.end = parser->previous.span.end;
    expr->height = above(above(1, expr->left), expr->right);
    for (const brm_arg_syntax *arg = expr->args; arg != NULL; arg = arg->next) {
        expr->height = above(expr->height, arg->value);
    }
    if (expr->height > BRM_MAX_DEPTH) {
        brm_parser_too_deep(parser, &expr->name.span, EXPRESSION);
        return NULL;
    }
    return expr;
}

static brm_expr_syntax *parse_level(brm_parser *parser, int level);

static brm_expr_syntax *parse_literal(brm_parser *parser)
{
    brm_expr_syntax *expr = begin(parser, BRM_FORM_LITERAL, NULL);
    bool is_negated = brm_parser_accept(parser, BRM_TOKEN_MINUS);
    const brm_token *token = &parser->token;
    if (token->kind == BRM_TOKEN_NUMBER) {
        expr->value = brm_read_number(parser->diagnostics, &token->span, is_negated);
    } else if (token->kind == BRM_TOKEN_STRING) {
        expr->value = brm_string(brm_read_string(parser->diagnostics, &token->span));
    } else {
        expr->value = brm_bool(token->kind == BRM_TOKEN_TRUE);
    }
    brm_parser_advance(parser);
    return finish(parser, expr);
}

static brm_expr_syntax *parse_parenthesised(brm_parser *parser)
{
    brm_span span = parser->token.span;
    brm_parser_advance(parser);
    brm_expr_syntax *inner = parse_level(parser, OR_LEVEL);
    if (inner == NULL || !brm_parser_accept(parser, BRM_TOKEN_CLOSE_PAREN)) {
        brm_parser_expected(parser, "`)`");
        brm_hint(parser->diagnostics, "the `(` is at line %u, column %u", span.line, span.column);
        return NULL;
    }
    span.end = parser->previous.span.end;
    inner->span = span;
    return inner;
}

static brm_expr_syntax *parse_name(brm_parser *parser)
{
    brm_expr_syntax *expr = begin(parser, BRM_FORM_NAME, NULL);
    expr->name = brm_parser_name(parser, "a value");
    if (expr->name.text == NULL) {
        brm_hint(parser->diagnostics, "a value is a number, a duration, a string, `true`, `false`, "
                                      "a variable or a call");
    }
    if (brm_parser_continues_with(parser, BRM_TOKEN_OPEN_PAREN)) {
        expr->form = BRM_FORM_CALL;
        expr->args = brm_parse_args(parser);
    }
    return finish(parser, expr);
}

static brm_expr_syntax *parse_list(brm_parser *parser)
{
    brm_expr_syntax *expr = begin(parser, BRM_FORM_LIST, NULL);
    const brm_arg_syntax **link = &expr->args;
    brm_parser_advance(parser);
    while (!parser->is_lost && !brm_parser_accept(parser, BRM_TOKEN_CLOSE_BRACKET)) {
        brm_arg_syntax *item = brm_parser_allocate(parser, sizeof *item);
        item->value = parse_level(parser, OR_LEVEL);
        *link = item;
        link = &item->next;
        if (!brm_parser_accept(parser, BRM_TOKEN_COMMA) &&
            !brm_parser_at(parser, BRM_TOKEN_CLOSE_BRACKET)) {
            brm_parser_expected(parser, "`,` or `]`");
            brm_hint(parser->diagnostics, "a list is written `[3, 9, 5]`");
        }
    }
    return finish(parser, expr);
}

static brm_expr_syntax *parse_fields_and_indexes(brm_parser *parser, brm_expr_syntax *expr)
{
    while (brm_parser_continues_with(parser, BRM_TOKEN_DOT) ||
           brm_parser_continues_with(parser, BRM_TOKEN_OPEN_BRACKET)) {
        expr = begin(parser, parser->token.kind == BRM_TOKEN_DOT ? BRM_FORM_MEMBER : BRM_FORM_INDEX,
                     expr);
        brm_parser_advance(parser);
        if (expr->form == BRM_FORM_MEMBER) {
            expr->name = brm_parser_name(parser, "a field's or member's name");
        } else if ((expr->right = parse_level(parser, OR_LEVEL)) == NULL ||
                   !brm_parser_accept(parser, BRM_TOKEN_CLOSE_BRACKET)) {
            brm_parser_expected(parser, "`]`");
            brm_hint(parser->diagnostics, "a list's first item is `name[0]`");
        }
        expr = finish(parser, expr);
    }
    return expr;
}

const brm_expr_syntax *brm_parse_part(brm_parser *parser)
{
    brm_expr_syntax *expr = begin(parser, BRM_FORM_NAME, NULL);
    expr->name = brm_parser_name(parser, "a name");
    return parse_fields_and_indexes(parser, finish(parser, expr));
}

static brm_expr_syntax *parse_operand(brm_parser *parser)
{
    brm_token_kind kind = parser->token.kind;
    if ((kind >= BRM_TOKEN_NUMBER && kind <= BRM_TOKEN_FALSE) ||
        (kind == BRM_TOKEN_MINUS && parser->next.kind == BRM_TOKEN_NUMBER)) {
        return parse_literal(parser);
    }
    if (kind == BRM_TOKEN_MINUS || kind == BRM_TOKEN_NOT) {
        brm_expr_syntax *expr = begin(parser, BRM_FORM_UNARY, NULL);
        brm_parser_advance(parser);
        expr->left = parse_level(parser, kind == BRM_TOKEN_NOT ? NOT_LEVEL : SIGN_LEVEL);
        return finish(parser, expr);
    }
    return parse_fields_and_indexes(parser, kind == BRM_TOKEN_OPEN_PAREN
                                                ? parse_parenthesised(parser)
                                            : kind == BRM_TOKEN_OPEN_BRACKET ? parse_list(parser)
                                                                             : parse_name(parser));
}

// An expression of operators that bind at least as tightly as `level`.
static brm_expr_syntax *parse_level(brm_parser *parser, int level)
{
    if (parser->is_lost || !brm_parser_descend(parser, &parser->expr_depth, EXPRESSION)) {
        return NULL;
    }
    brm_expr_syntax *expr = parse_operand(parser);
    parser->expr_depth--;
    int previous = NO_LEVEL;
    for (int found = binary_level(parser->token.kind);
         found >= level && brm_parser_continues_with(parser, parser->token.kind);
         found = binary_level(parser->token.kind)) {
        if (found == COMPARISON_LEVEL && previous == COMPARISON_LEVEL) {
            brm_complain(parser->diagnostics, &parser->token.span, "syntax",
                         "comparisons cannot be chained");
            brm_hint(parser->diagnostics, "write `a < b and b < c`");
            parser->is_lost = true;
        }
        previous = found;
        expr = begin(parser, BRM_FORM_BINARY, expr);
        brm_parser_advance(parser);
        expr->right = parse_level(parser, found + 1);
        expr = finish(parser, expr);
    }
    return expr;
}

const brm_expr_syntax *brm_parse_expr(brm_parser *parser)
{
    brm_expr_syntax *expr = parse_level(parser, OR_LEVEL);
    if (!brm_parser_continues_with(parser, BRM_TOKEN_RANGE)) {
        return expr;
    }
    expr = begin(parser, BRM_FORM_RANGE, expr);
    brm_parser_advance(parser);
    expr->right = parse_level(parser, OR_LEVEL);
    return finish(parser, expr);
}

static const brm_expr_syntax *parse_argument(brm_parser *parser)
{
    if (!brm_parser_at(parser, BRM_TOKEN_NAME) || parser->next.kind != BRM_TOKEN_NAME ||
        !brm_span_is(&parser->next.span, "in")) {
        return brm_parse_expr(parser);
    }
    brm_expr_syntax *expr = begin(parser, BRM_FORM_IN, NULL);
    parser->token.starts_line = false; // so it cannot be taken for a declaration
    expr->name = brm_parser_name(parser, "a name");
    brm_parser_advance(parser);
    expr->left = parse_level(parser, OR_LEVEL);
    return finish(parser, expr);
}

const brm_arg_syntax *brm_parse_args(brm_parser *parser)
{
    if (!brm_parser_continues_with(parser, BRM_TOKEN_OPEN_PAREN)) {
        return NULL;
    }
    brm_parser_advance(parser);
    const brm_arg_syntax *first = NULL;
    const brm_arg_syntax **link = &first;
    while (brm_parser_list_goes_on(parser, first == NULL)) {
        brm_arg_syntax *arg = brm_parser_allocate(parser, sizeof *arg);
        if (parser->next.kind == BRM_TOKEN_COLON) {
            arg->name = brm_parser_name(parser, "a parameter's name");
            brm_parser_accept(parser, BRM_TOKEN_COLON);
        }
        arg->value = parse_argument(parser);
        *link = arg;
        link = &arg->next;
    }
    return parser->is_lost ? NULL : first;
}
