// Moving through tokens, and getting back on track after an error.
#include "lang/parser.h"

#include "lang/literal.h"
#include "program/program.h"
#include "util/value_text.h"

#include <string.h>

#define LONGEST_QUOTE 60

static brm_token lex_past_comments(brm_parser *parser)
{
    brm_token token = brm_lex(&parser->lexer);
    while (token.kind == BRM_TOKEN_COMMENT) {
        token = brm_lex(&parser->lexer);
    }
    return token;
}

static void stop(brm_parser *parser)
{
    parser->is_stopped = parser->is_lost = true;
    parser->token.kind = parser->next.kind = BRM_TOKEN_END;
}

void brm_parser_advance(brm_parser *parser)
{
    if (parser->diagnostics->arena->failed || brm_has_enough_errors(parser->diagnostics)) {
        stop(parser);
    }
    if (parser->is_stopped) {
        return;
    }
    if (brm_is_opener(parser->token.kind)) {
        parser->paren_indent = parser->open_parens++ == 0 ? parser->indent : parser->paren_indent;
    } else if (brm_is_closer(parser->token.kind) && parser->open_parens > 0) {
        parser->open_parens--;
    }
    parser->previous = parser->token;
    parser->token = parser->next;
    parser->next = lex_past_comments(parser);
    if (parser->token.starts_line) {
        parser->indent = parser->token.span.column;
    }
}

brm_parser brm_parser_for(brm_diagnostics *diagnostics, const brm_file *file)
{
    brm_parser parser = {.diagnostics = diagnostics, .lexer = brm_lexer_for(diagnostics, file)};
    parser.token.span = (brm_span){file, file->first, file->first, 1, 1};
    parser.next = lex_past_comments(&parser);
    brm_parser_advance(&parser);
    return parser;
}

void *brm_parser_allocate(brm_parser *parser, size_t size)
{
    void *piece = brm_arena_allocate(parser->diagnostics->arena, 1, size);
    if (piece != NULL) {
        return piece;
    }
    stop(parser);
    return memset(&parser->spare, 0, sizeof parser->spare);
}

bool brm_parser_at(const brm_parser *parser, brm_token_kind kind)
{
    return !parser->is_lost && parser->token.kind == kind;
}

bool brm_parser_continues_with(const brm_parser *parser, brm_token_kind kind)
{
    return brm_parser_at(parser, kind) && (!parser->token.starts_line || parser->open_parens > 0);
}

bool brm_parser_at_word(const brm_parser *parser, const char *word)
{
    return brm_parser_at(parser, BRM_TOKEN_NAME) && brm_span_is(&parser->token.span, word);
}

bool brm_parser_name_follows(const brm_parser *parser)
{
    return parser->next.kind == BRM_TOKEN_NAME && !parser->next.starts_line;
}

bool brm_parser_accept(brm_parser *parser, brm_token_kind kind)
{
    bool matches = brm_parser_at(parser, kind);
    if (matches) {
        brm_parser_advance(parser);
    }
    return matches;
}

bool brm_parser_accept_word(brm_parser *parser, const char *word)
{
    return !parser->token.starts_line && brm_parser_at_word(parser, word) &&
           brm_parser_accept(parser, BRM_TOKEN_NAME);
}

static bool is_reserved_word(brm_token_kind kind)
{
    return kind == BRM_TOKEN_TRUE || kind == BRM_TOKEN_FALSE ||
           (kind >= BRM_TOKEN_NOT && kind <= BRM_TOKEN_AND);
}

brm_word brm_parser_name(brm_parser *parser, const char *what)
{
    brm_word word = {NULL, parser->token.span};
    bool is_next_declaration = parser->token.starts_line && brm_needs_more(parser->previous.kind) &&
                               brm_parser_at_declaration(parser);
    if (!brm_parser_at(parser, BRM_TOKEN_NAME) || is_next_declaration) {
        bool was_lost = parser->is_lost;
        brm_parser_expected(parser, what);
        if (!was_lost && is_reserved_word(parser->token.kind)) {
            brm_hint(parser->diagnostics, "`%s` is reserved, so it cannot be a name",
                     brm_token_spelling(parser->token.kind));
        }
        return word;
    }
    word.text = brm_arena_string(parser->diagnostics->arena, word.span.file->text + word.span.start,
                                 word.span.end - word.span.start);
    brm_parser_advance(parser);
    return word;
}

brm_word brm_parser_string(brm_parser *parser)
{
    brm_word word = {brm_read_string(parser->diagnostics, &parser->token.span), parser->token.span};
    brm_parser_advance(parser);
    return word;
}

static void hint_at_common_slips(brm_parser *parser)
{
    const brm_span *found = &parser->token.span;
    const char *text = found->file->text + found->start;
    if (parser->previous.kind == BRM_TOKEN_NUMBER &&
        brm_time_unit(text, found->end - found->start) != 0) {
        brm_hint(parser->diagnostics, "a unit goes right after its number, as in `250ms`");
    } else if (parser->token.kind == BRM_TOKEN_DOT || parser->previous.kind == BRM_TOKEN_DOT) {
        brm_hint(parser->diagnostics, "a float has digits on both sides of its point: `0.5`");
    }
}

void brm_parser_expected(brm_parser *parser, const char *what)
{
    const brm_token *token = &parser->token;
    bool is_reported = parser->is_lost || parser->is_unwinding || token->kind == BRM_TOKEN_BAD;
    bool is_on_later_line = token->starts_line && parser->previous.kind != BRM_TOKEN_END &&
                            (parser->open_parens > 0 || brm_needs_more(parser->previous.kind));
    parser->is_lost = true;
    if (is_reported) {
        parser->diagnostics->awaiting_hint = NULL;
    } else if (token->kind == BRM_TOKEN_END || is_on_later_line) {
        const brm_span *last = &parser->previous.span;
        uint32_t length = last->end - last->start;
        brm_complain(parser->diagnostics, last, "syntax", "expected %s after `%.*s`", what,
                     (int)(length < LONGEST_QUOTE ? length : LONGEST_QUOTE),
                     last->file->text + last->start);
    } else {
        uint32_t length = token->span.end - token->span.start;
        brm_complain(parser->diagnostics, &token->span, "syntax", "expected %s, but found `%.*s`",
                     what, (int)(length < LONGEST_QUOTE ? length : LONGEST_QUOTE),
                     token->span.file->text + token->span.start);
        hint_at_common_slips(parser);
    }
    brm_hint_for_now(parser->diagnostics,
                     parser->node_depth > 0
                         ? "a node is written `name(arguments) \"label\" { children }`"
                         : "declarations are written like `var name: type = value` and `task "
                           "name(parameter: type)`");
}

void brm_parser_too_deep(brm_parser *parser, const brm_span *span, const char *what)
{
    if (!parser->is_stopped) {
        brm_complain(parser->diagnostics, span, "too-deep",
                     "%s is nested deeper than the limit of %d", what, BRM_MAX_DEPTH);
        brm_hint(parser->diagnostics,
                 "make it flatter; each link in a chain of operators or of `else if` is a level");
    }
    stop(parser);
}

bool brm_parser_descend(brm_parser *parser, uint32_t *depth, const char *what)
{
    if (*depth == BRM_MAX_DEPTH) {
        brm_parser_too_deep(parser, &parser->token.span, what);
        return false;
    }
    ++*depth;
    return true;
}

void brm_parser_count(brm_parser *parser, uint32_t *count, uint32_t limit, const char *what)
{
    if (++*count > limit && !parser->is_stopped) {
        brm_complain(parser->diagnostics, &parser->token.span, "too-large",
                     "this declaration is past the limit of %s", what);
        brm_hint(parser->diagnostics, "split the work among several agents' trees");
        stop(parser);
    }
}

bool brm_parser_list_goes_on(brm_parser *parser, bool is_first)
{
    bool is_separated = is_first || brm_parser_accept(parser, BRM_TOKEN_COMMA);
    if (brm_parser_accept(parser, BRM_TOKEN_CLOSE_PAREN)) {
        return false;
    }
    if (!is_separated) {
        brm_parser_expected(parser, "`,` or `)`");
        if (parser->token.kind == BRM_TOKEN_ASSIGN) {
            brm_hint(parser->diagnostics, "compare with `==`; name an argument with `name: value`");
        }
        brm_hint(parser->diagnostics, "put commas between the items, and close each `(`");
    }
    return !parser->is_lost;
}

static bool at_item_end(const brm_parser *parser)
{
    brm_token_kind kind = parser->token.kind;
    return kind == BRM_TOKEN_END || kind == BRM_TOKEN_SEMICOLON || kind == BRM_TOKEN_CLOSE_BRACE;
}

void brm_parser_end_item(brm_parser *parser)
{
    if (!parser->token.starts_line && !at_item_end(parser)) {
        brm_parser_expected(parser, "a line break or `;`");
        brm_hint(parser->diagnostics, "%s",
                 parser->token.kind == BRM_TOKEN_ASSIGN
                     ? "write to a variable with `set name = value`"
                     : "arguments go in parentheses, and each node or declaration on its own line");
    }
}

// A `(` may never be closed, so a line is taken to go on only where it looks so.
static bool line_goes_on(const brm_parser *parser)
{
    brm_token_kind kind = parser->token.kind;
    return parser->open_parens > 0 && !brm_parser_at_declaration(parser) &&
           (brm_needs_more(parser->previous.kind) || brm_needs_more(kind) || brm_is_closer(kind) ||
            parser->indent > parser->paren_indent);
}

bool brm_parser_recover(brm_parser *parser)
{
    if (!parser->is_lost) {
        return false;
    }
    parser->diagnostics->awaiting_hint = NULL;
    while (!at_item_end(parser) && parser->token.kind != BRM_TOKEN_OPEN_BRACE &&
           (!parser->token.starts_line || line_goes_on(parser))) {
        brm_parser_advance(parser);
    }
    parser->open_parens = 0;
    parser->is_lost = parser->is_stopped;
    return true;
}
