// From a finished draft to brain text.
#ifndef IMPORT_PRINT_H
#define IMPORT_PRINT_H

#include "draft.h"

// Gives everything a name that the language allows and nothing else has (names.c).
void imp_assign_names(imp_job *job);
// For what is declared later, while printing.
void imp_name_helper(imp_job *job, imp_decl *decl);

// Writes `expr` as a value of `type`, converting it if need be; BRM_NONE takes it as it is.
void imp_print_expr(imp_job *job, brm_buffer *out, imp_expr *expr, brm_type type);
// The same for a literal or NULL, where a constant is needed. What does not fit becomes zero.
void imp_print_constant(imp_job *job, brm_buffer *out, const imp_expr *literal, brm_type type);
const char *imp_type_name(imp_job *job, brm_type type);
void imp_print_string(imp_job *job, brm_buffer *out, const char *text);
// With their parentheses, if there are any.
void imp_print_args(imp_job *job, brm_buffer *out, const imp_node *node);

typedef struct imp_page {
    brm_buffer text;
    imp_list origins; // for each line, the brm_position that it came from, or NULL
} imp_page;

imp_page imp_print(imp_job *job);

#endif
