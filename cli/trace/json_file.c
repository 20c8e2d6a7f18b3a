#include "json_file.h"

#include <stdlib.h>
#include <string.h>

#include "../../addons/support/json_scan.h"
#include "../../src/util/utf8.h"
#include "../report.h"

#define BOM "\xef\xbb\xbf"
#define LONGEST_QUOTE 40

bool cli_json_open(cli_json *json, brm_source source)
{
    if (source.length >= strlen(BOM) && memcmp(source.text, BOM, strlen(BOM)) == 0) {
        source.text += strlen(BOM);
        source.length -= strlen(BOM);
    }
    json_error_t error;
    int flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
    *json = (cli_json){source, json_loadb(source.text, source.length, (size_t)flags, &error)};
    if (!json->root) {
        brm_position position = {source.name, error.line > 0 ? (uint32_t)error.line : 1,
                                 error.column > 0 ? (uint32_t)error.column : 1};
        cli_error_at(position, "not valid JSON: %s", error.text);
        if (json_error_code(&error) == json_error_invalid_utf8 ||
            memchr(source.text, 0, source.length)) {
            cli_hint("save the file as UTF-8");
        }
    }
    return json->root;
}

void cli_json_close(cli_json *json)
{
    json_decref(json->root);
    json->root = NULL;
}

json_t *cli_json_at(const cli_json *json, cli_json_place place)
{
    if (!place.parent) {
        return json->root;
    }
    return place.key ? json_object_get(place.parent, place.key)
                     : json_array_get(place.parent, place.index);
}

// Counts the keys and values before `place`, and returns whether that is within `value`.
static bool count_tokens_before(json_t *value, cli_json_place place, size_t *count)
{
    ++*count;
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member)
    {
        if (value == place.parent && place.key && strcmp(key, place.key) == 0) {
            return true;
        }
        ++*count;
        if (count_tokens_before(member, place, count)) {
            return true;
        }
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        if ((value == place.parent && i == place.index) ||
            count_tokens_before(json_array_get(value, i), place, count)) {
            return true;
        }
    }
    return false;
}

static brm_position locate(const cli_json *json, cli_json_place place)
{
    size_t tokens = 0;
    if (!place.parent || !count_tokens_before(json->root, place, &tokens)) {
        tokens = 0;
    }
    const char *at = scan_json_first(json->source.text);
    for (; tokens > 0; tokens--) {
        at = scan_json_next(at);
    }
    brm_position position = {json->source.name, 1, 1};
    for (const char *letter = json->source.text; letter < at; letter++) {
        if (*letter == '\n') {
            position.line++;
            position.column = 1;
        } else if (!brm_is_continuation_byte(*letter)) {
            position.column++;
        }
    }
    return position;
}

bool cli_json_error(const cli_json *json, cli_json_place place, const char *format, ...)
{
    brm_position position = locate(json, place);
    char *where = cli_format("%s:%u:%u", position.file, position.line, position.column);
    va_list values;
    va_start(values, format);
    cli_verror(where, format, values);
    va_end(values);
    free(where);
    return false;
}

bool cli_json_expected(const cli_json *json, cli_json_place place, const char *wanted)
{
    const json_t *value = cli_json_at(json, place);
    char *text = cli_must(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)));
    const char *found = text;
    if (strlen(text) > LONGEST_QUOTE) {
        found = json_is_object(value) ? "an object" : json_is_array(value) ? "a list" : "a string";
    }
    if (place.key) {
        cli_json_error(json, place, "`%s` takes %s, not %s", place.key, wanted, found);
    } else {
        cli_json_error(json, place, "expected %s, not %s", wanted, found);
    }
    free(text);
    return false;
}
