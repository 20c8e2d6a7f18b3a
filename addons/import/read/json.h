// JSON whose objects know where they stand in the file.
#ifndef IMPORT_JSON_H
#define IMPORT_JSON_H

#include "job.h"

typedef enum bri_json_kind {
    BRI_JSON_NULL,
    BRI_JSON_BOOL,
    BRI_JSON_NUMBER,
    BRI_JSON_STRING,
    BRI_JSON_ARRAY,
    BRI_JSON_OBJECT,
} bri_json_kind;

typedef struct bri_json {
    bri_json_kind kind;
    const char *key;  // within its object
    const char *text; // of a bool, a number or a string
    bri_list items;   // of an array or object, in written order
    brm_name_table members;
    brm_position position; // of an object; anything else has that of the object around it
    bool is_used;
} bri_json;

// `written` is the text as it stands in the file, at `position`. It differs from `text` when the
// JSON was a quoted string in some other format.
bri_json *bri_read_json(bri_job *job, const char *text, const char *written, brm_position position);
bri_json *bri_read_json_file(bri_job *job, brm_source source);

// These accept NULL, and give NULL or an empty list for what is absent, null or of another kind.
bri_json *bri_member(const bri_json *object, const char *key); // marks it as used
const char *bri_member_text(const bri_json *object, const char *key);
bri_list bri_member_items(const bri_json *object, const char *key);

// On one line.
const char *bri_json_text(bri_job *job, const bri_json *value);

#endif
