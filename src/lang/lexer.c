#include "lang/lexer.h"

#include "lang/unicode.h"

#include <string.h>

#define LONGEST_TYPE 1024

static const char *const spellings[] = {
    [BRM_TOKEN_TRUE] = "true",       [BRM_TOKEN_FALSE] = "false",
    [BRM_TOKEN_CLOSE_PAREN] = ")",   [BRM_TOKEN_OPEN_BRACE] = "{",
    [BRM_TOKEN_CLOSE_BRACE] = "}",   [BRM_TOKEN_SEMICOLON] = ";",
    [BRM_TOKEN_OPEN_PAREN] = "(",    [BRM_TOKEN_COMMA] = ",",
    [BRM_TOKEN_COLON] = ":",         [BRM_TOKEN_DOT] = ".",
    [BRM_TOKEN_RANGE] = "..",        [BRM_TOKEN_ARROW] = "->",
    [BRM_TOKEN_ASSIGN] = "=",        [BRM_TOKEN_PLUS_ASSIGN] = "+=",
    [BRM_TOKEN_MINUS_ASSIGN] = "-=", [BRM_TOKEN_NOT] = "not",
    [BRM_TOKEN_OR] = "or",           [BRM_TOKEN_AND] = "and",
    [BRM_TOKEN_EQUAL] = "==",        [BRM_TOKEN_NOT_EQUAL] = "!=",
    [BRM_TOKEN_LESS] = "<",          [BRM_TOKEN_LESS_EQUAL] = "<=",
    [BRM_TOKEN_GREATER] = ">",       [BRM_TOKEN_GREATER_EQUAL] = ">=",
    [BRM_TOKEN_PLUS] = "+",          [BRM_TOKEN_MINUS] = "-",
    [BRM_TOKEN_TIMES] = "*",         [BRM_TOKEN_DIVIDE] = "/",
    [BRM_TOKEN_REMAINDER] = "%",     [BRM_TOKEN_OPEN_BRACKET] = "[",
    [BRM_TOKEN_CLOSE_BRACKET] = "]", [BRM_TOKEN_OPEN_ANGLE] = "<",
    [BRM_TOKEN_CLOSE_ANGLE] = ">",
};

// Signs from other languages. Each is an error, then read as what was meant.
static const struct {
    const char *written;
    brm_token_kind meant;
} foreign_signs[] = {
    {"&&", BRM_TOKEN_AND},   {"||", BRM_TOKEN_OR},      {"~=", BRM_TOKEN_NOT_EQUAL},
    {"=>", BRM_TOKEN_ARROW}, {"//", BRM_TOKEN_COMMENT}, {"/*", BRM_TOKEN_COMMENT},
    {"!", BRM_TOKEN_NOT},
};

const char *brm_token_spelling(brm_token_kind kind)
{
    return kind == BRM_TOKEN_COMMENT ? "#" : spellings[kind];
}

bool brm_span_is(const brm_span *span, const char *text)
{
    size_t length = span->end - span->start;
    return strncmp(span->file->text + span->start, text, length) == 0 && text[length] == '\0';
}

brm_lexer brm_lexer_for(brm_diagnostics *diagnostics, const brm_file *file)
{
    return (brm_lexer){diagnostics, file, file->first, .line = 1, .column = 1};
}

static const char *rest(const brm_lexer *lexer)
{
    return lexer->file->text + lexer->at;
}

// At the end this is the text's NUL.
static uint32_t peek(const brm_lexer *lexer)
{
    size_t at = lexer->at;
    uint32_t byte = (unsigned char)*rest(lexer);
    return byte < 0x80 ? byte : brm_utf8_next(lexer->file->text, lexer->file->length, &at);
}

static void skip(brm_lexer *lexer, size_t points)
{
    for (; points > 0; points--) {
        do {
            lexer->at++;
        } while (brm_is_continuation_byte(*rest(lexer)));
        lexer->column++;
    }
}

static bool at_line_end(const brm_lexer *lexer)
{
    return *rest(lexer) == '\0' || brm_is_line_break(*rest(lexer));
}

static void skip_line(brm_lexer *lexer)
{
    while (!at_line_end(lexer)) {
        skip(lexer, 1);
    }
}

static void skip_space(brm_lexer *lexer)
{
    for (;;) {
        const char *text = rest(lexer);
        if (brm_is_line_break(text[0])) {
            lexer->at += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
            lexer->line++;
            lexer->column = 1;
        } else if (text[0] == ' ' || brm_is_blank_point(peek(lexer))) {
            skip(lexer, 1);
        } else {
            return;
        }
    }
}

static void skip_name(brm_lexer *lexer)
{
    while (brm_is_name_point(peek(lexer))) {
        skip(lexer, 1);
    }
}

static brm_token_kind kind_of_word(const char *text, size_t length)
{
    static const brm_token_kind reserved[] = {BRM_TOKEN_TRUE, BRM_TOKEN_FALSE, BRM_TOKEN_NOT,
                                              BRM_TOKEN_OR, BRM_TOKEN_AND};
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++) {
        const char *word = spellings[reserved[i]];
        if (word[0] == text[0] && strlen(word) == length && memcmp(word, text, length) == 0) {
            return reserved[i];
        }
    }
    return BRM_TOKEN_NAME;
}

bool brm_is_name(const char *text)
{
    size_t length = strlen(text);
    for (size_t at = 0; at < length;) {
        if (!brm_is_name_point(brm_utf8_next(text, length, &at))) {
            return false;
        }
    }
    return length > 0 && !brm_is_digit(text[0]) && kind_of_word(text, length) == BRM_TOKEN_NAME;
}

// Takes whatever clings to the digits; brm_read_number judges it.
static void skip_number(brm_lexer *lexer)
{
    for (;;) {
        skip_name(lexer);
        const char *text = rest(lexer);
        bool is_sign = (text[0] == '-' || text[0] == '+') && (text[-1] | 0x20) == 'e';
        if ((text[0] != '.' && !is_sign) || !brm_is_digit(text[1])) {
            return;
        }
        skip(lexer, 1);
    }
}

static brm_token_kind lex_string(brm_lexer *lexer, brm_span *span)
{
    skip(lexer, 1);
    while (!at_line_end(lexer) && *rest(lexer) != '"') {
        bool escapes = *rest(lexer) == '\\';
        skip(lexer, 1);
        skip(lexer, escapes && !at_line_end(lexer));
    }
    if (!at_line_end(lexer)) {
        skip(lexer, 1);
        return BRM_TOKEN_STRING;
    }
    span->end = lexer->at;
    brm_complain(lexer->diagnostics, span, "syntax", "this string has no closing `\"`");
    brm_hint(lexer->diagnostics, "a string ends on its own line; write `\\n` for a line break");
    return BRM_TOKEN_BAD;
}

static bool is_foreign_quote(uint32_t point)
{
    return point == '\'' || point == '`' || point == 0xAB || point == 0xBB ||
           (point >= 0x2018 && point <= 0x201F) || point == 0x300C || point == 0x300D;
}

static void lex_stray(brm_lexer *lexer, brm_span *span)
{
    uint32_t point = peek(lexer);
    skip(lexer, 1);
    span->end = lexer->at;
    if (brm_is_control_point(point)) {
        brm_complain(lexer->diagnostics, span, "syntax", "the control character U+%04X is here",
                     point);
        brm_hint(lexer->diagnostics, "delete it");
        return;
    }
    brm_complain(lexer->diagnostics, span, "syntax", "`%.*s` (U+%04X) has no meaning here",
                 (int)(span->end - span->start), lexer->file->text + span->start, point);
    if (is_foreign_quote(point)) {
        brm_hint(lexer->diagnostics, "strings and labels go in straight double quotes: \"...\"");
        while (!at_line_end(lexer) && !is_foreign_quote(peek(lexer))) {
            skip(lexer, 1);
        }
        skip(lexer, !at_line_end(lexer));
    } else if (point > 0xFF00 && point < 0xFF5F) {
        brm_hint(lexer->diagnostics, "write the narrow `%c`", (char)(point - 0xFEE0));
    } else if (point == 0x2013 || point == 0x2014 || point == 0x2212) {
        brm_hint(lexer->diagnostics, "write a plain `-`");
    }
    brm_hint(lexer->diagnostics, "outside strings and comments, names are letters, digits and `_`");
}

// Its length if the text starts with it, else 0.
static size_t match(const char *text, const char *sign)
{
    if (text[0] != sign[0]) {
        return 0;
    }
    size_t length = strlen(sign);
    return strncmp(text, sign, length) == 0 ? length : 0;
}

// Whether the `<` after the word `list` begins a type, as in `list<int, 4>`, and not a comparison
// with a variable of that name: a `>` closes it on this line, with no value after that.
static bool begins_type(const char *text)
{
    size_t depth = 0;
    const char *at = text;
    for (; at < text + LONGEST_TYPE && (at == text || depth > 0); at++) {
        if (*at == '\0' || ((unsigned char)*at < 0x80 && !brm_is_name_point((uint32_t)*at) &&
                            strchr(" \t,<>", *at) == NULL)) {
            return false;
        }
        depth = depth + (*at == '<') - (*at == '>');
    }
    at += strspn(at, " \t");
    return depth == 0 && (*at == '\0' || strchr("\r\n#;,){}=", *at) != NULL) &&
           !(*at == '=' && at[-1] == '>' && memchr(text, ',', (size_t)(at - text)) != NULL);
}

static brm_token_kind lex_angle(brm_lexer *lexer)
{
    bool opens = *rest(lexer) == '<';
    lexer->open_angles += opens ? 1 : UINT32_MAX;
    skip(lexer, 1);
    return opens ? BRM_TOKEN_OPEN_ANGLE : BRM_TOKEN_CLOSE_ANGLE;
}

static brm_token_kind lex_sign(brm_lexer *lexer, brm_span *span)
{
    brm_token_kind found = BRM_TOKEN_BAD;
    size_t longest = 0;
    for (size_t kind = BRM_TOKEN_CLOSE_BRACKET; kind <= BRM_TOKEN_REMAINDER; kind++) {
        size_t length = kind != BRM_TOKEN_OPEN_ANGLE ? match(rest(lexer), spellings[kind]) : 0;
        if (length > longest) {
            longest = length;
            found = (brm_token_kind)kind;
        }
    }
    for (size_t i = 0; i < sizeof foreign_signs / sizeof *foreign_signs; i++) {
        size_t length = match(rest(lexer), foreign_signs[i].written);
        if (length > longest) {
            longest = length;
            found = foreign_signs[i].meant;
            span->end = span->start + (uint32_t)length;
            brm_complain(lexer->diagnostics, span, "syntax", "`%s` is not part of this language",
                         foreign_signs[i].written);
            brm_hint(lexer->diagnostics, "write `%s`", brm_token_spelling(found));
        }
    }
    skip(lexer, longest);
    if (found == BRM_TOKEN_BAD) {
        lex_stray(lexer, span);
    }
    return found;
}

brm_token brm_lex(brm_lexer *lexer)
{
    skip_space(lexer);
    brm_token token = {{lexer->file, lexer->at, lexer->at, lexer->line, lexer->column},
                       BRM_TOKEN_END,
                       lexer->line != lexer->previous_line};
    const char *text = rest(lexer);
    if (text[0] == '#') {
        token.kind = BRM_TOKEN_COMMENT;
    } else if (text[0] == '"') {
        token.kind = lex_string(lexer, &token.span);
    } else if (brm_is_digit(text[0])) {
        skip_number(lexer);
        token.kind = BRM_TOKEN_NUMBER;
    } else if (brm_is_name_point(peek(lexer))) {
        skip_name(lexer);
        token.kind = kind_of_word(text, lexer->at - token.span.start);
    } else if (lexer->open_angles > 0
                   ? text[0] == '<' || text[0] == '>'
                   : lexer->follows_list && text[0] == '<' && begins_type(text)) {
        token.kind = lex_angle(lexer);
    } else if (text[0] != '\0') {
        token.kind = lex_sign(lexer, &token.span);
    }
    if (token.kind == BRM_TOKEN_COMMENT) {
        skip_line(lexer);
    }
    token.span.end = lexer->at;
    lexer->previous_line = lexer->line;
    lexer->follows_list = token.kind == BRM_TOKEN_NAME && brm_span_is(&token.span, "list");
    return token;
}

const char *brm_on_one_line(brm_arena *arena, const brm_span *span)
{
    char *text = span->end > span->start
                     ? brm_arena_allocate(arena, (size_t)(span->end - span->start) + 1, 1)
                     : NULL;
    if (text == NULL) {
        return "";
    }
    brm_diagnostics muted = {.is_muted = true};
    brm_lexer lexer = {&muted,     span->file,   span->start,
                       span->line, span->column, .previous_line = span->line};
    brm_token previous = {.span.end = span->start};
    for (size_t length = 0; lexer.at < span->end;) {
        brm_token token = brm_lex(&lexer);
        if (token.kind == BRM_TOKEN_COMMENT || token.span.end > span->end) {
            continue;
        }
        bool hugs = brm_is_opener(previous.kind) || brm_is_closer(token.kind);
        if (token.span.start > previous.span.end && !hugs) {
            text[length++] = ' ';
        }
        size_t size = token.span.end - token.span.start;
        memcpy(text + length, span->file->text + token.span.start, size);
        length += size;
        previous = token;
    }
    return text;
}
