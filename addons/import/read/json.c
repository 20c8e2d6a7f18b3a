// The nth object that jansson gives begins at the nth brace outside a string. Counting braces then
// finds that in the file, where the JSON may itself be a quoted string.
#include "json.h"

#include <jansson.h>
#include <string.h>

#include "../../support/json_scan.h"
#include "draft/print.h"

enum {
    MAX_VALUES = 4000000
};

typedef struct reader {
    bri_job *job;
    const char *text, *written;
    brm_position position; // of `written`
} reader;

// Moves to `end` in the text, and to the last brace before it in the file.
static void advance(reader *r, const char *end)
{
    for (; r->text < end; r->text++) {
        const char *brace = *r->text == '{' ? strchr(r->written, '{') : NULL;
        if (brace) {
            bri_advance(&r->position, r->written, (size_t)(brace + 1 - r->written));
            r->written = brace + 1;
        } else if (*r->text == '{') {
            r->written = "";
        }
    }
}

static brm_position next_object_position(reader *r)
{
    const char *c = r->text;
    while (*c && *c != '{') {
        c = scan_json_step(c);
    }
    advance(r, *c ? c + 1 : c);
    return (brm_position){r->position.file, r->position.line, r->position.column - 1};
}

static bri_json *convert(reader *r, json_t *source, brm_position around)
{
    bri_job *job = r->job;
    bri_json *value = BRI_NEW(job, bri_json);
    value->position = around;
    if (json_is_object(source)) {
        value->kind = BRI_JSON_OBJECT;
        value->position = next_object_position(r);
        for (void *i = json_object_iter(source); i; i = json_object_iter_next(source, i)) {
            bri_json *member = convert(r, json_object_iter_value(i), value->position);
            member->key = bri_format(job, "%s", json_object_iter_key(i));
            bri_push(job, &value->items, member);
            bri_put(job, &value->members, member->key, member);
        }
    } else if (json_is_array(source)) {
        value->kind = BRI_JSON_ARRAY;
        for (size_t i = 0; i < json_array_size(source); i++) {
            bri_push(job, &value->items, convert(r, json_array_get(source, i), around));
        }
    } else if (json_is_string(source)) {
        value->kind = BRI_JSON_STRING;
        value->text = bri_copy(job, json_string_value(source), json_string_length(source));
    } else if (json_is_number(source)) {
        value->kind = BRI_JSON_NUMBER;
        value->text = bri_numeral(job, json_number_value(source), 15);
    } else if (json_is_boolean(source)) {
        value->kind = BRI_JSON_BOOL;
        value->text = json_is_true(source) ? "true" : "false";
    }
    return value;
}

// jansson would take gigabytes over a file of nothing but small values.
static void limit_values(bri_job *job, const char *text)
{
    size_t values = 0;
    for (const char *c = text; *c; c = scan_json_step(c)) {
        values += *c == ',' || *c == '{' || *c == '[';
    }
    if (values > MAX_VALUES) {
        bri_fail_limit(job, "JSON values", MAX_VALUES);
    }
}

// C# writes the bare word Infinity. This is as long, so columns stay right.
static char *replace_infinities(bri_job *job, const char *text)
{
    static const char largest_float[] = {'3', '.', '4', '0', '0', 'e', '3', '8'};
    char *copy = bri_copy(job, text, strlen(text));
    for (const char *c = text; *c; c = scan_json_step(c)) {
        if (*c == 'I' && bri_starts_with(c, "Infinity")) {
            memcpy(copy + (c - text), largest_float, sizeof largest_float);
        }
    }
    return copy;
}

static void release_document(void *document)
{
    json_decref(document);
}

bri_json *bri_read_json(bri_job *job, const char *text, const char *written, brm_position position)
{
    reader r = {job, text, written, position};
    limit_values(job, text);
    json_error_t error;
    json_t *document = json_loads(replace_infinities(job, text),
                                  JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!document) {
        if (json_error_code(&error) == json_error_out_of_memory || error.position < 0) {
            bri_fail_memory(job);
        }
        if (text == written) {
            bri_advance(&r.position, text, error.position ? (size_t)error.position - 1 : 0);
        } else {
            advance(&r, text + error.position);
        }
        job->at = r.position;
        if (json_error_code(&error) == json_error_stack_overflow) {
            bri_fail_limit(job, "levels of nesting", BRI_MAX_DEPTH);
        }
        bri_fail(job, "", "malformed JSON: %s", error.text);
    }
    bri_hold(job, document, release_document);
    bri_json *value = convert(&r, document, position);
    bri_release(job);
    return value;
}

bri_json *bri_read_json_file(bri_job *job, brm_source source)
{
    return bri_read_json(job, source.text, source.text, (brm_position){source.name, 1, 1});
}

bri_json *bri_member(const bri_json *object, const char *key)
{
    bri_json *member = object ? bri_get(&object->members, key) : NULL;
    if (member) {
        member->is_used = true;
    }
    return member && member->kind != BRI_JSON_NULL ? member : NULL;
}

const char *bri_member_text(const bri_json *object, const char *key)
{
    const bri_json *member = bri_member(object, key);
    return member ? member->text : NULL;
}

bri_list bri_member_items(const bri_json *object, const char *key)
{
    const bri_json *member = bri_member(object, key);
    return member ? member->items : (bri_list){0};
}

static void write_value(bri_job *job, brm_buffer *out, const bri_json *value)
{
    bool is_object = value->kind == BRI_JSON_OBJECT;
    if (value->kind == BRI_JSON_STRING) {
        bri_print_string(job, out, value->text);
    } else if (!is_object && value->kind != BRI_JSON_ARRAY) {
        bri_append(job, out, value->text ? value->text : "null");
    } else {
        bri_append(job, out, is_object ? "{" : "[");
        for (size_t i = 0; i < value->items.count; i++) {
            const bri_json *item = value->items.items[i];
            bri_append(job, out, i ? "," : "");
            if (is_object) {
                bri_print_string(job, out, item->key);
                bri_append(job, out, ":");
            }
            write_value(job, out, item);
        }
        bri_append(job, out, is_object ? "}" : "]");
    }
}

const char *bri_json_text(bri_job *job, const bri_json *value)
{
    brm_buffer out = {0};
    write_value(job, &out, value);
    return out.bytes;
}
