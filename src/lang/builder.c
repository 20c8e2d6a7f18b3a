// The builder writes text, so that it shares the parser, the checker and their messages.
#include "bramble/builder.h"

#include "lang/lexer.h"
#include "lang/literal.h"
#include "program/program.h"

#include <string.h>

struct brm_builder {
    brm_allocator allocator;
    brm_buffer text;
    uint32_t depth, line_count;
    size_t line_start;
    const char *misuse, *hint; // the first, which is on the last line
};

brm_builder *brm_builder_create(const brm_allocator *allocator)
{
    brm_allocator chosen = allocator != NULL ? *allocator : (brm_allocator){NULL, NULL, NULL};
    brm_builder *builder = brm_allocate(&chosen, sizeof *builder);
    if (builder != NULL) {
        builder->allocator = chosen;
        builder->text.allocator = &builder->allocator;
    }
    return builder;
}

void brm_builder_destroy(brm_builder *builder)
{
    if (builder != NULL) {
        brm_allocator allocator = builder->allocator;
        brm_buffer_free(&builder->text);
        brm_release(&allocator, builder, sizeof *builder);
    }
}

static void refuse(brm_builder *builder, const char *misuse, const char *hint)
{
    if (builder->misuse == NULL) {
        builder->misuse = misuse;
        builder->hint = hint;
    }
}

static bool begin_line(brm_builder *builder, uint32_t closed)
{
    if (builder == NULL || builder->misuse != NULL || builder->text.failed) {
        return false;
    }
    if (builder->depth < closed) {
        refuse(builder, "this brm_builder_close() has no block to close",
               "match each with one brm_builder_open()");
    } else {
        builder->depth -= closed;
    }
    builder->line_start = builder->text.length;
    builder->line_count++;
    uint32_t indent = builder->depth < BRM_MAX_DEPTH ? builder->depth : BRM_MAX_DEPTH;
    brm_buffer_repeat(&builder->text, ' ', (size_t)2 * indent);
    return true;
}

static void fill_gap(brm_builder *builder, char gap, const brm_value *value)
{
    if (gap == '?') {
        if (!brm_write_literal(&builder->text, value)) {
            refuse(builder, "a value for `?` cannot be written in a brain",
                   "give an enum's member by name, with `$`; floats must be finite, strings not "
                   "NULL, and the only entity is none");
        }
    } else if (value->type == BRM_STRING && value->as_string != NULL &&
               brm_is_name(value->as_string)) {
        brm_buffer_add_string(&builder->text, value->as_string);
    } else {
        refuse(builder, "a value for `$` is not a name",
               "give a string of letters, digits and `_` that does not start with a digit");
    }
}

static void fill_piece(brm_builder *builder, const char *piece, const brm_value *values,
                       uint32_t count)
{
    uint32_t gaps = 0;
    bool is_quoted = false;
    bool is_escaped = false;
    for (; *piece != '\0' && *piece != '\n' && *piece != '\r'; piece++) {
        bool is_gap = !is_quoted && (*piece == '?' || *piece == '$');
        if (is_gap && gaps < count && values != NULL) {
            fill_gap(builder, *piece, &values[gaps]);
        } else {
            brm_buffer_add(&builder->text, piece, 1);
        }
        gaps += is_gap;
        is_quoted ^= *piece == '"' && !is_escaped;
        is_escaped = is_quoted && *piece == '\\' && !is_escaped;
    }
    if (*piece != '\0') {
        refuse(builder, "this piece holds a line break", "make a call for each line");
    } else if (gaps != count || (count > 0 && values == NULL)) {
        refuse(builder, "the number of values is not that of the `?` and `$` in this piece",
               "give one value for each, in order");
    }
}

// A piece that is cut short would run on into the next one.
static void require_whole_piece(brm_builder *builder)
{
    const char *line = brm_buffer_string(&builder->text) + builder->line_start;
    brm_file file = {"", line, .length = (uint32_t)(builder->text.length - builder->line_start)};
    brm_diagnostics muted = {.is_muted = true};
    brm_lexer lexer = brm_lexer_for(&muted, &file);
    brm_token_kind last = BRM_TOKEN_END;
    long open = 0;
    for (brm_token token = brm_lex(&lexer); token.kind != BRM_TOKEN_END && open >= 0;
         token = brm_lex(&lexer)) {
        last = token.kind;
        open += (brm_is_opener(last) || last == BRM_TOKEN_OPEN_BRACE) -
                (brm_is_closer(last) || last == BRM_TOKEN_CLOSE_BRACE);
    }
    if (open != 0 || brm_needs_more(last) || last == BRM_TOKEN_END || last == BRM_TOKEN_COMMENT) {
        refuse(builder, "this piece is not a whole declaration or node",
               "close each `(`, leave out comments, and let brm_builder_open() write the `{`");
    }
}

static void add_piece(brm_builder *builder, const char *piece, const brm_value *values,
                      uint32_t count, bool opens)
{
    if (!begin_line(builder, 0)) {
        return;
    }
    fill_piece(builder, piece != NULL ? piece : "", values, count);
    if (!builder->text.failed && builder->text.length <= BRM_MAX_SOURCE_BYTES) {
        require_whole_piece(builder);
    }
    brm_buffer_add_string(&builder->text, opens ? " {\n" : "\n");
    builder->depth += opens;
}

void brm_builder_add(brm_builder *builder, const char *piece, const brm_value *values,
                     uint32_t count)
{
    add_piece(builder, piece, values, count, false);
}

void brm_builder_open(brm_builder *builder, const char *piece, const brm_value *values,
                      uint32_t count)
{
    add_piece(builder, piece, values, count, true);
}

void brm_builder_close(brm_builder *builder)
{
    if (begin_line(builder, 1)) {
        brm_buffer_add_string(&builder->text, "}\n");
    }
}

const char *brm_builder_text(brm_builder *builder)
{
    bool is_sound = builder != NULL && builder->misuse == NULL && !builder->text.failed;
    return is_sound ? brm_buffer_string(&builder->text) : NULL;
}

static brm_result report_misuse(const brm_builder *builder, const brm_compile_def *def)
{
    brm_arena arena = {.allocator = def->allocator};
    brm_diagnostics diagnostics = {.arena = &arena};
    const brm_file *file = brm_file_open(&diagnostics, &def->source, def->source.name, 0);
    if (file != NULL) {
        brm_span span = {file, (uint32_t)builder->line_start, file->length, builder->line_count, 1};
        brm_complain(&diagnostics, &span, "builder", "%s", builder->misuse);
        brm_hint(&diagnostics, "%s", builder->hint);
    }
    brm_result result = brm_deliver_diagnostics(&diagnostics, def);
    brm_arena_free(&arena);
    return result;
}

brm_result brm_builder_compile(brm_builder *builder, const brm_compile_def *def,
                               brm_program **program)
{
    if (program == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *program = NULL;
    if (builder == NULL || builder->text.failed) {
        return BRM_ERROR_MEMORY;
    }
    brm_compile_def settings = {.allocator = builder->allocator};
    if (def != NULL && !brm_read_def(&settings, sizeof settings, def)) {
        return BRM_ERROR_ARGUMENT;
    }
    settings.size = sizeof settings;
    settings.source = (brm_source){settings.source.name != NULL ? settings.source.name : "builder",
                                   brm_buffer_string(&builder->text), builder->text.length};
    return builder->misuse != NULL ? report_misuse(builder, &settings)
                                   : brm_compile(&settings, program);
}
