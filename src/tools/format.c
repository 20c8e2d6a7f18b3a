// The formatter copies the tokens and comments of a file that parses, in order, and chooses only
// the space between them. So it can lose nothing, and needs no rule for each kind of node.
#include "bramble/tools.h"
#include "lang/unicode.h"
#include "program/program.h"
#include "tools/lone_file.h"

#include <string.h>

#define INDENT 2
#define HANGING_INDENT 4
#define FURTHEST_ALIGNMENT 60
#define MOST_OPEN (2 * BRM_MAX_DEPTH) // braces, or parentheses, in a file that parses

typedef struct printer {
    brm_buffer out;
    const char *line_ending;
    uint32_t column, line_indent;

    const char *spans_lines; // for each `{` still to come
    bool blocks[MOST_OPEN];  // whether each open one spans lines
    uint32_t block_count;
    struct {
        uint32_t items, closer; // their columns, if they start a line
    } parens[MOST_OPEN];
    uint32_t paren_count;

    brm_token previous; // comments and `;` aside
    bool previous_is_sign, previous_is_else, previous_is_in;
    bool follows_comment, follows_semicolon, follows_blank_line;
    bool has_begun, is_in_test;
} printer;

static const char *line_ending_of(const brm_file *file)
{
    const char *first = file->text + strcspn(file->text, "\r\n");
    if (first[0] != '\r') {
        return "\n";
    }
    return first[1] == '\n' ? "\r\n" : "\r";
}

static void find_tall_blocks(brm_lexer lexer, brm_buffer *spans_lines)
{
    struct {
        size_t index;
        uint32_t line;
    } open[MOST_OPEN] = {{0, 0}};
    size_t count = 0;
    for (brm_token token = brm_lex(&lexer); token.kind != BRM_TOKEN_END && !spans_lines->failed;
         token = brm_lex(&lexer)) {
        if (token.kind == BRM_TOKEN_OPEN_BRACE) {
            open[count].index = spans_lines->length;
            open[count++].line = token.span.line;
            brm_buffer_repeat(spans_lines, 0, 1);
        } else if (token.kind == BRM_TOKEN_CLOSE_BRACE && count > 0) {
            count--;
            spans_lines->bytes[open[count].index] = (char)(open[count].line != token.span.line);
        }
    }
}

static void print_text(printer *self, const char *text, size_t length)
{
    brm_buffer_add(&self->out, text, length);
    for (size_t at = 0; at < length;) {
        self->column += brm_point_width(brm_utf8_next(text, length, &at));
    }
    self->has_begun = true;
}

static bool is_in_tall_block(const printer *self)
{
    return self->block_count == 0 || self->blocks[self->block_count - 1];
}

static bool is_unfinished(const printer *self)
{
    brm_token_kind kind = self->previous.kind;
    return self->paren_count > 0 || (brm_needs_more(kind) && kind != BRM_TOKEN_COMMA);
}

static uint32_t indent_for(const printer *self, brm_token_kind kind)
{
    if (self->paren_count > 0) {
        return brm_is_closer(kind) ? self->parens[self->paren_count - 1].closer
                                   : self->parens[self->paren_count - 1].items;
    }
    uint32_t depth = self->block_count - (kind == BRM_TOKEN_CLOSE_BRACE);
    return depth * INDENT + (is_unfinished(self) ? HANGING_INDENT : 0);
}

static void start_line(printer *self, brm_token_kind kind)
{
    bool opens_block = self->previous.kind == BRM_TOKEN_OPEN_BRACE && !self->follows_comment;
    bool keeps_blank = self->follows_blank_line && !opens_block && !is_unfinished(self) &&
                       kind != BRM_TOKEN_CLOSE_BRACE;
    for (int i = 0; self->has_begun && i < 1 + keeps_blank; i++) {
        brm_buffer_add_string(&self->out, self->line_ending);
    }
    if (brm_is_opener(self->previous.kind)) {
        uint32_t closer = self->parens[self->paren_count - 1].closer;
        self->parens[self->paren_count - 1].items = closer + HANGING_INDENT;
    }
    self->column = self->line_indent = indent_for(self, kind);
    brm_buffer_repeat(&self->out, ' ', self->column);
}

static void print_comment(printer *self, const brm_token *token, bool starts_line)
{
    const char *text = token->span.file->text + token->span.start;
    size_t length = token->span.end - token->span.start;
    while (text[length - 1] == ' ' || text[length - 1] == '\t') {
        length--;
    }
    if (starts_line) {
        start_line(self, token->kind);
    } else {
        print_text(self, " ", 1);
    }
    print_text(self, text, length);
    self->follows_comment = true;
}

static bool follows_a_value(const printer *self)
{
    return self->previous.kind >= BRM_TOKEN_NAME && self->previous.kind <= BRM_TOKEN_CLOSE_PAREN &&
           !self->previous_is_in &&
           !(self->is_in_test && brm_span_is(&self->previous.span, "expect"));
}

static bool is_else(const printer *self, const brm_token *token)
{
    return self->previous.kind == BRM_TOKEN_CLOSE_BRACE && brm_span_is(&token->span, "else");
}

static bool breaks_before(const printer *self, const brm_token *token, bool starts_line)
{
    if (self->follows_comment || !self->has_begun) {
        return true;
    }
    bool follows_tall_block = self->blocks[self->block_count]; // if a `}` went before
    if (token->kind == BRM_TOKEN_OPEN_BRACE || token->kind == BRM_TOKEN_ARROW ||
        (is_else(self, token) && follows_tall_block) || self->previous_is_else) {
        return false;
    }
    bool is_at_edge = self->previous.kind == BRM_TOKEN_OPEN_BRACE ||
                      token->kind == BRM_TOKEN_CLOSE_BRACE || self->follows_semicolon;
    return starts_line || (is_at_edge && is_in_tall_block(self));
}

static const char *space_before(const printer *self, const brm_token *token)
{
    brm_token_kind before = self->previous.kind;
    if (self->follows_semicolon && before != BRM_TOKEN_OPEN_BRACE &&
        token->kind != BRM_TOKEN_CLOSE_BRACE) {
        return "; ";
    }
    if (brm_is_opener(before) || before == BRM_TOKEN_OPEN_ANGLE || before == BRM_TOKEN_DOT ||
        before == BRM_TOKEN_RANGE || self->previous_is_sign ||
        (before == BRM_TOKEN_OPEN_BRACE && token->kind == BRM_TOKEN_CLOSE_BRACE)) {
        return "";
    }
    switch (token->kind) {
    case BRM_TOKEN_OPEN_PAREN:
        return follows_a_value(self) && before != BRM_TOKEN_CLOSE_PAREN ? "" : " ";
    case BRM_TOKEN_OPEN_BRACKET:
        return follows_a_value(self) ? "" : " ";
    case BRM_TOKEN_OPEN_ANGLE:
    case BRM_TOKEN_CLOSE_ANGLE:
    case BRM_TOKEN_CLOSE_BRACKET:
    case BRM_TOKEN_CLOSE_PAREN:
    case BRM_TOKEN_COMMA:
    case BRM_TOKEN_COLON:
    case BRM_TOKEN_DOT:
    case BRM_TOKEN_RANGE:
        return "";
    default:
        return " ";
    }
}

static void note_nesting(printer *self, brm_token_kind kind)
{
    if (kind == BRM_TOKEN_OPEN_BRACE) {
        self->blocks[self->block_count++] = *self->spans_lines++ != 0;
    } else if (brm_is_opener(kind)) {
        bool aligns = self->column <= self->block_count * INDENT + FURTHEST_ALIGNMENT;
        self->parens[self->paren_count].closer = self->line_indent;
        self->parens[self->paren_count++].items =
            aligns ? self->column : self->line_indent + HANGING_INDENT;
    }
    self->block_count -= kind == BRM_TOKEN_CLOSE_BRACE;
    self->paren_count -= brm_is_closer(kind);
}

static void print_token(printer *self, const brm_token *token, bool starts_line)
{
    if (breaks_before(self, token, starts_line)) {
        start_line(self, token->kind);
    } else {
        const char *space = space_before(self, token);
        print_text(self, space, strlen(space));
    }
    print_text(self, token->span.file->text + token->span.start,
               token->span.end - token->span.start);
    if (self->block_count == 0 && token->kind == BRM_TOKEN_STRING) {
        self->is_in_test |= brm_span_is(&self->previous.span, "test");
    }
    note_nesting(self, token->kind);
    self->is_in_test &= self->block_count > 0 || token->kind != BRM_TOKEN_CLOSE_BRACE;
    self->previous_is_sign = token->kind == BRM_TOKEN_MINUS && !follows_a_value(self);
    self->previous_is_in = self->paren_count > 0 && self->previous.kind == BRM_TOKEN_NAME &&
                           brm_span_is(&token->span, "in");
    self->previous_is_else = is_else(self, token);
    self->previous = *token;
    self->follows_comment = self->follows_semicolon = false;
}

static void print_file(printer *self, brm_lexer lexer)
{
    brm_buffer_add(&self->out, lexer.file->text, lexer.file->first);
    uint32_t printed_line = 0;
    uint32_t read_line = 0;
    for (brm_token token = brm_lex(&lexer); token.kind != BRM_TOKEN_END; token = brm_lex(&lexer)) {
        bool starts_line = token.span.line != printed_line;
        self->follows_blank_line |= token.span.line > read_line + 1;
        read_line = token.span.line;
        if (token.kind == BRM_TOKEN_SEMICOLON) {
            self->follows_semicolon = true;
            continue;
        }
        if (token.kind == BRM_TOKEN_COMMENT) {
            print_comment(self, &token, starts_line);
        } else {
            print_token(self, &token, starts_line);
        }
        printed_line = token.span.line;
        self->follows_blank_line = false;
    }
    brm_buffer_add_string(&self->out, self->has_begun ? self->line_ending : "");
}

static brm_result format_file(const brm_lone_file *lone, brm_write_fn write, void *context)
{
    brm_diagnostics muted = {.is_muted = true};
    brm_lexer lexer = brm_lexer_for(&muted, lone->file);
    brm_buffer spans_lines = {.allocator = &lone->arena.allocator};
    find_tall_blocks(lexer, &spans_lines);
    printer self = {.out.allocator = &lone->arena.allocator,
                    .line_ending = line_ending_of(lone->file),
                    .spans_lines = brm_buffer_string(&spans_lines)};
    if (!spans_lines.failed) {
        print_file(&self, lexer);
    }
    brm_result result = spans_lines.failed || self.out.failed ? BRM_ERROR_MEMORY : BRM_OK;
    if (result == BRM_OK && !write(context, brm_buffer_string(&self.out), self.out.length)) {
        result = BRM_ERROR_IO;
    }
    brm_buffer_free(&spans_lines);
    brm_buffer_free(&self.out);
    return result;
}

brm_result brm_format(const brm_compile_def *def, brm_write_fn write, void *context)
{
    if (write == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_lone_file lone;
    brm_result result = brm_parse_lone_file(def, &lone);
    if (result == BRM_OK) {
        result = format_file(&lone, write, context);
    }
    brm_arena_free(&lone.arena);
    return result;
}
