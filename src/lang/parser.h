// What the parts of the parser share.
//
// After an error the parser `is_lost`: nothing more matches and nothing more is reported, until
// brm_parser_recover has skipped to the end of the node or declaration.
#ifndef BRM_LANG_PARSER_H
#define BRM_LANG_PARSER_H

#include "lang/syntax.h"

typedef struct brm_parser {
    brm_diagnostics *diagnostics;
    brm_lexer lexer;
    brm_token previous, token, next;
    uint32_t open_parens, node_depth, expr_depth;
    uint32_t node_count, term_count; // in this declaration
    uint32_t indent;                 // the column at which the current line starts
    uint32_t paren_indent;           // that of the line with the outermost open `(`
    brm_span suspect_brace;          // the first `{` whose `}` is indented less than its own line
    bool is_in_test;
    bool is_lost;
    bool is_unwinding; // a `}` is missing, so every open block ends here
    bool is_stopped;   // by a limit or lack of memory; only the end of the file follows
    union {
        brm_expr_syntax expr;
        brm_arg_syntax arg;
        brm_var_syntax var;
        brm_type_syntax type;
        brm_node_syntax node;
        brm_decl_syntax decl;
    } spare;
} brm_parser;

brm_parser brm_parser_for(brm_diagnostics *diagnostics, const brm_file *file);

// A zeroed piece of syntax. Out of memory, it stops the parser and gives `spare`.
void *brm_parser_allocate(brm_parser *parser, size_t size);

void brm_parser_advance(brm_parser *parser);

// Whether the token is of that kind, and no line break cuts it off from what went before.
bool brm_parser_continues_with(const brm_parser *parser, brm_token_kind kind);
bool brm_parser_at(const brm_parser *parser, brm_token_kind kind);
bool brm_parser_at_word(const brm_parser *parser, const char *word);
bool brm_parser_name_follows(const brm_parser *parser); // after the token, on its line

// These move past the token if it matches.
bool brm_parser_accept(brm_parser *parser, brm_token_kind kind);
bool brm_parser_accept_word(brm_parser *parser, const char *word); // on the same line
brm_word brm_parser_name(brm_parser *parser, const char *what);
brm_word brm_parser_string(brm_parser *parser);

// Reports "expected `what`", and is then lost.
void brm_parser_expected(brm_parser *parser, const char *what);

// Counts one more level, or reports the limit and stops.
bool brm_parser_descend(brm_parser *parser, uint32_t *depth, const char *what);
void brm_parser_too_deep(brm_parser *parser, const brm_span *span, const char *what);

// Counts a node or term, and stops at the limit rather than fill memory with the rest.
void brm_parser_count(brm_parser *parser, uint32_t *count, uint32_t limit, const char *what);

// In a list in parentheses, whether an item comes next; else takes the `)`.
bool brm_parser_list_goes_on(brm_parser *parser, bool is_first);

// Requires a line break, `;` or `}`.
void brm_parser_end_item(brm_parser *parser);

// Skips to the end of the item or to its `{`. True if the parser was lost.
bool brm_parser_recover(brm_parser *parser);

const brm_expr_syntax *brm_parse_expr(brm_parser *parser); // NULL if lost
const brm_arg_syntax *brm_parse_args(brm_parser *parser);  // if a `(` comes next
// A name, with any fields and indexes after it.
const brm_expr_syntax *brm_parse_part(brm_parser *parser);
brm_node_syntax *brm_parse_call(brm_parser *parser, const char *what);

// The head of a line of a test; NULL if it is written as a node is.
brm_node_syntax *brm_parse_test_line(brm_parser *parser);

// At a `{`. The locals at its head go to `owner`, if that is given.
void brm_parse_block(brm_parser *parser, brm_block_syntax *block, brm_decl_syntax *owner);

// name: type = value
void brm_parse_variable(brm_parser *parser, brm_var_syntax *variable);

// Whether a keyword that starts a declaration is next, with a name or string after it.
bool brm_parser_at_declaration(const brm_parser *parser);

#endif
