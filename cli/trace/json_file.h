// A JSON document that can say where in its text each part stands.
#ifndef CLI_TRACE_JSON_FILE_H
#define CLI_TRACE_JSON_FILE_H

#include <jansson.h>

#include "bramble/program.h"

typedef struct cli_json {
    brm_source source;
    json_t *root;
} cli_json;

// The member `key` of an object or, if that is NULL, the element `index` of an array. All zero is
// the root.
typedef struct cli_json_place {
    json_t *parent;
    const char *key;
    size_t index;
} cli_json_place;

// `source` must outlast the document, give its length, and have a NUL after that. Returns false
// after printing why.
bool cli_json_open(cli_json *json, brm_source source);
void cli_json_close(cli_json *json);

// NULL if there is no such member.
json_t *cli_json_at(const cli_json *json, cli_json_place place);

// Prints an error at the member's key, or at the element. Returns false.
bool cli_json_error(const cli_json *json, cli_json_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Prints that `wanted`, such as "a list of steps", should be there, and what is. Returns false.
bool cli_json_expected(const cli_json *json, cli_json_place place, const char *wanted);

// These return false after printing why.
bool cli_json_whole(const cli_json *json, cli_json_place place, int64_t low, int64_t high,
                    int64_t *number);

// A number of milliseconds, or a string as a brain would write it: "1.5s".
bool cli_json_duration(const cli_json *json, cli_json_place place, brm_time *duration);

// Whether each key names a field of `event` or, if that is NULL, of the struct `type`.
bool cli_json_has_only_fields(const cli_json *json, json_t *object, const brm_decl *event,
                              const brm_aggregate *type);
// A string in `value` belongs to the document. Free it whatever the result.
bool cli_json_value(const cli_json *json, cli_json_place place, const brm_param_info *type,
                    brm_value *value);
void cli_json_free_value(brm_value value);

#endif
