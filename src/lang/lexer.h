// From text to tokens.
#ifndef BRM_LANG_LEXER_H
#define BRM_LANG_LEXER_H

#include "lang/diagnostics.h"

typedef enum brm_token_kind {
    BRM_TOKEN_END,
    BRM_TOKEN_BAD, // already reported
    BRM_TOKEN_COMMENT,
    BRM_TOKEN_NAME,
    BRM_TOKEN_NUMBER, // with any unit
    BRM_TOKEN_STRING,
    BRM_TOKEN_TRUE,
    BRM_TOKEN_FALSE,
    BRM_TOKEN_CLOSE_ANGLE, // of a list's type
    BRM_TOKEN_CLOSE_BRACKET,
    BRM_TOKEN_CLOSE_PAREN,
    BRM_TOKEN_OPEN_BRACE,
    BRM_TOKEN_CLOSE_BRACE,
    BRM_TOKEN_SEMICOLON,
    // Something must follow each of the rest.
    BRM_TOKEN_OPEN_PAREN,
    BRM_TOKEN_OPEN_BRACKET,
    BRM_TOKEN_OPEN_ANGLE,
    BRM_TOKEN_COMMA,
    BRM_TOKEN_COLON,
    BRM_TOKEN_DOT,
    BRM_TOKEN_RANGE,
    BRM_TOKEN_ARROW,
    BRM_TOKEN_ASSIGN,
    BRM_TOKEN_PLUS_ASSIGN,
    BRM_TOKEN_MINUS_ASSIGN,
    BRM_TOKEN_NOT,
    BRM_TOKEN_OR,
    BRM_TOKEN_AND,
    BRM_TOKEN_EQUAL,
    BRM_TOKEN_NOT_EQUAL,
    BRM_TOKEN_LESS,
    BRM_TOKEN_LESS_EQUAL,
    BRM_TOKEN_GREATER,
    BRM_TOKEN_GREATER_EQUAL,
    BRM_TOKEN_PLUS,
    BRM_TOKEN_MINUS,
    BRM_TOKEN_TIMES,
    BRM_TOKEN_DIVIDE,
    BRM_TOKEN_REMAINDER,
} brm_token_kind;

typedef struct brm_token {
    brm_span span;
    brm_token_kind kind;
    bool starts_line;
} brm_token;

typedef struct brm_lexer {
    brm_diagnostics *diagnostics;
    const brm_file *file;
    uint32_t at, line, column;
    uint32_t previous_line;
    uint32_t open_angles;
    bool follows_list; // the latest token is that word
} brm_lexer;

brm_lexer brm_lexer_for(brm_diagnostics *diagnostics, const brm_file *file);
brm_token brm_lex(brm_lexer *lexer);

static inline bool brm_needs_more(brm_token_kind kind)
{
    return kind >= BRM_TOKEN_OPEN_PAREN;
}

// Line breaks are free between these.
static inline bool brm_is_opener(brm_token_kind kind)
{
    return kind == BRM_TOKEN_OPEN_PAREN || kind == BRM_TOKEN_OPEN_BRACKET;
}

static inline bool brm_is_closer(brm_token_kind kind)
{
    return kind == BRM_TOKEN_CLOSE_PAREN || kind == BRM_TOKEN_CLOSE_BRACKET;
}

// How a reserved word or a sign is written.
const char *brm_token_spelling(brm_token_kind kind);

bool brm_span_is(const brm_span *span, const char *text);

// The span's tokens without comments or line breaks, so the same however the file was saved.
// Never NULL.
const char *brm_on_one_line(brm_arena *arena, const brm_span *span);

// Whether all of the text is one name, and not a reserved one.
bool brm_is_name(const char *text);

#endif
