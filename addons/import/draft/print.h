// From a finished draft to brain text.
#ifndef IMPORT_PRINT_H
#define IMPORT_PRINT_H

#include "draft.h"

// Gives everything a name that the language allows and nothing else has (names.c).
void bri_assign_names(bri_job *job);
// For what is declared later, while printing.
void bri_name_helper(bri_job *job, bri_decl *decl);

// Writes `expr` as a value of `type`, converting it if need be; BRM_NONE takes it as it is.
void bri_print_expr(bri_job *job, brm_buffer *out, bri_expr *expr, brm_type type);
// The same for a literal or NULL, where a constant is needed. What does not fit becomes zero.
void bri_print_constant(bri_job *job, brm_buffer *out, const bri_expr *literal, brm_type type);
const char *bri_type_name(bri_job *job, brm_type type);
void bri_print_string(bri_job *job, brm_buffer *out, const char *text);
// With their parentheses, if there are any.
void bri_print_args(bri_job *job, brm_buffer *out, const bri_node *node);

typedef struct bri_page {
    brm_buffer text;
    bri_list origins; // for each line, the brm_position that it came from, or NULL
} bri_page;

bri_page bri_print(bri_job *job);

#endif
