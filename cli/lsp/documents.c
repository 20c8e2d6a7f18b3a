#include "documents.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../../src/util/utf8.h"
#include "../files.h"
#include "../report.h"

#define FILE_SCHEME "file://"

char *cli_lsp_path(const char *uri)
{
    bool is_file = strncmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) == 0;
    const char *from = is_file ? strchr(uri + strlen(FILE_SCHEME), '/') : NULL;
    char *path = cli_format("%s", uri);
    char *to = path;
    for (; from != NULL && *from != '\0'; from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) &&
            isxdigit((unsigned char)from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
        *to = '\0';
    }
    return path;
}

char *cli_lsp_uri(const char *path)
{
    brm_buffer uri = {0};
    cli_append(&uri, FILE_SCHEME, strlen(FILE_SCHEME));
    for (const unsigned char *at = (const unsigned char *)path; *at != '\0'; at++) {
        char spelling[4];
        bool is_plain = isalnum(*at) || strchr("/-._~", *at) != NULL;
        snprintf(spelling, sizeof spelling, is_plain ? "%c" : "%%%02X", *at);
        cli_append(&uri, spelling, strlen(spelling));
    }
    return uri.bytes;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

const char *cli_lsp_find(json_t *documents, const char *path)
{
    for (void *at = json_object_iter(documents); at; at = json_object_iter_next(documents, at)) {
        char *open = cli_lsp_path(json_object_iter_key(at));
        bool is_found = is_same_file(open, path);
        free(open);
        if (is_found) {
            return json_object_iter_key(at);
        }
    }
    return NULL;
}

static const char *start_of_line(const char *text, json_int_t line)
{
    for (; line > 0 && *text != '\0'; line--) {
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
    }
    return text;
}

// Moves past one code point, but not past the line's end. Returns its size in UTF-16 units.
static int advance(const char **at)
{
    unsigned char first = (unsigned char)**at;
    if (first == '\0' || first == '\r' || first == '\n') {
        return 0;
    }
    do {
        ++*at;
    } while (brm_is_continuation_byte(**at));
    return first >= 0xF0 ? 2 : 1;
}

size_t cli_lsp_offset(const char *text, const json_t *position)
{
    const char *at = start_of_line(text, json_integer_value(json_object_get(position, "line")));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    for (int size = 1; units > 0 && size > 0; units -= size) {
        size = advance(&at);
    }
    return (size_t)(at - text);
}

json_t *cli_lsp_range(const char *text, json_int_t line, json_int_t column, json_int_t length)
{
    line -= line > 0;
    const char *at = start_of_line(text, line);
    json_int_t start = at == text && strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? advance(&at) : 0;
    for (; column > 1; column--) {
        start += advance(&at);
    }
    json_int_t end = start;
    for (; length > 0; length--) {
        end += advance(&at);
    }
    return json_pack("{s{sIsI}s{sIsI}}", "start", "line", line, "character", start, "end", "line",
                     line, "character", end);
}
