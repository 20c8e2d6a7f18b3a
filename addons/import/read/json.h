// JSON whose objects know where they stand in the file.
#ifndef IMPORT_JSON_H
#define IMPORT_JSON_H

#include "job.h"

typedef enum imp_json_kind {
    IMP_JSON_NULL,
    IMP_JSON_BOOL,
    IMP_JSON_NUMBER,
    IMP_JSON_STRING,
    IMP_JSON_ARRAY,
    IMP_JSON_OBJECT,
} imp_json_kind;

typedef struct imp_json {
    imp_json_kind kind;
    const char *key;  // within its object
    const char *text; // of a bool, a number or a string
    imp_list items;   // of an array or object, in written order
    brm_name_table members;
    brm_position position; // of an object; anything else has that of the object around it
    bool is_used;
} imp_json;

// `written` is the text as it stands in the file, at `position`. It differs from `text` when the
// JSON was a quoted string in some other format.
imp_json *imp_read_json(imp_job *job, const char *text, const char *written, brm_position position);
imp_json *imp_read_json_file(imp_job *job, brm_source source);

// These accept NULL, and give NULL or an empty list for what is absent, null or of another kind.
imp_json *imp_member(const imp_json *object, const char *key); // marks it as used
const char *imp_member_text(const imp_json *object, const char *key);
imp_list imp_member_items(const imp_json *object, const char *key);

// On one line.
const char *imp_json_text(imp_job *job, const imp_json *value);

#endif
