#include "format_laws.h"

#include <string.h>

brm_result format_into(text *formatted, brm_source source)
{
    brm_compile_def def = {.size = sizeof def, .source = source};
    text_clear(formatted);
    return brm_format(&def, brm_buffer_add, formatted);
}

// Its printable ASCII, without what the formatter may add or drop.
static void add_ink(text *out, const char *from, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (from[i] > ' ' && from[i] < 0x7f && from[i] != ';') {
            text_add(out, "%c", from[i]);
        }
    }
}

static void note_code(void *context, const brm_diagnostic *diagnostic)
{
    text_add(context, "%s\n", diagnostic->code);
}

// The tree of items, and what the checker makes of it.
static void add_meaning(text *out, brm_source source)
{
    brm_compile_def def = {sizeof def, source, .report = note_code, .context = out, .lint = true};
    brm_outline *outline;
    brm_outline_create(&def, &outline);
    const brm_item *item;
    for (uint32_t i = 0; (item = brm_outline_item(outline, i)); i++) {
        text_add(out, "%d %u %u %s|%s|%s|%s|", (int)item->kind, item->parent, item->end,
                 item->keyword, item->name, item->label, item->target);
        add_ink(out, item->text, strlen(item->text));
    }
    brm_outline_destroy(outline);
    brm_program *program;
    text_add(out, "%d", (int)brm_compile(&def, &program));
    brm_program_destroy(program);
}

static bool differ(text *a, text *b)
{
    bool is_different = strcmp(text_of(a), text_of(b)) != 0;
    text_free(a);
    text_free(b);
    return is_different;
}

static const char *compare(brm_source before, const text *once)
{
    brm_source after = {before.name, text_of(once), once->length};
    text a = {0};
    text b = {0};
    add_ink(&a, before.text, before.length ? before.length : strlen(before.text));
    add_ink(&b, after.text, after.length);
    if (differ(&a, &b)) {
        return "every token and comment is kept, in order";
    }
    add_meaning(&a, before);
    add_meaning(&b, after);
    if (differ(&a, &b)) {
        return "the meaning is kept";
    }
    text_add(&a, "%s", after.text);
    format_into(&b, after);
    return differ(&a, &b) ? "a second run changes nothing" : NULL;
}

const char *broken_format_law(brm_source source)
{
    text once = {0};
    const char *law = NULL;
    if (format_into(&once, source) == BRM_OK) {
        law = compare(source, &once);
    } else if (once.length > 0) {
        law = "nothing is written after an error";
    }
    text_free(&once);
    return law;
}
