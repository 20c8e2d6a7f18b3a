#include "memory.h"

#include <stdlib.h>

#include "command.h"

void *cli_must(void *block)
{
    if (!block) {
        fputs("bramble: error: out of memory\n", stderr);
        exit(CLI_BAD_INPUT);
    }
    return block;
}

void *cli_grow(void *items, size_t count, size_t item_size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? cli_must(realloc(items, (count ? 2 * count : 1) * item_size)) : items;
}

char *cli_vformat(const char *format, va_list values)
{
    cli_text text;
    vfprintf(cli_open_text(&text), format, values);
    return cli_close_text(&text);
}

char *cli_format(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = cli_vformat(format, values);
    va_end(values);
    return text;
}

bool cli_append(void *buffer, const void *bytes, size_t size)
{
    cli_must(brm_buffer_add(buffer, bytes, size) ? buffer : NULL);
    return true;
}

FILE *cli_open_text(cli_text *text)
{
    *text = (cli_text){0};
    text->stream = cli_must(open_memstream(&text->bytes, &text->length));
    return text->stream;
}

char *cli_close_text(cli_text *text)
{
    bool is_whole = !ferror(text->stream);
    return cli_must(fclose(text->stream) == 0 && is_whole ? text->bytes : NULL);
}
