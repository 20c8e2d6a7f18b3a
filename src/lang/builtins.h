// The nodes and handlers that need no declaration.
#ifndef BRM_LANG_BUILTINS_H
#define BRM_LANG_BUILTINS_H

#include "bramble/tools.h"
#include "lang/suggest.h"
#include "program/program.h"

#define BRM_MAX_BUILTIN_PARAMS 6
#define BRM_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum brm_shape {
    BRM_SHAPE_LEAF,
    BRM_SHAPE_STATEMENT, // a leaf whose keyword has a name after it
    BRM_SHAPE_DECORATOR,
    BRM_SHAPE_COMPOSITE,
    BRM_SHAPE_HOOK,    // a handler with no target
    BRM_SHAPE_HANDLER, // one that may have a target
} brm_shape;

// What an argument must be, and where in its clause it goes.
typedef enum brm_option_kind {
    BRM_OPTION_TEST,   // `value`, a bool
    BRM_OPTION_TIME,   // `value`, a duration
    BRM_OPTION_SPAN,   // the same, or a range that ends in `second`
    BRM_OPTION_NUMBER, // `value`, a float
    BRM_OPTION_AMOUNT, // the same, not negative
    BRM_OPTION_COUNT,  // `value`, an int
    BRM_OPTION_START,
    BRM_OPTION_WHILE,
    BRM_OPTION_PERIOD,
    BRM_OPTION_NEED,
    BRM_OPTION_PACED,
    BRM_OPTION_FORGET,
    BRM_OPTION_FROM,
    BRM_OPTION_AGAIN,
    BRM_OPTION_ELSE,
    BRM_OPTION_EVENT,
    BRM_OPTION_SLOT,
    BRM_OPTION_MARGIN,
    BRM_OPTION_LEAST,
    BRM_OPTION_RESUME,
    BRM_OPTION_OVERLAP,
    BRM_OPTION_KEEP_OPEN,
    BRM_OPTION_PER_STEP,
    BRM_OPTION_KEEP_RESULT,
    BRM_OPTION_OWN, // left to the node's own check
} brm_option_kind;

typedef struct brm_builtin {
    brm_clause_kind kind;
    brm_shape shape;
    brm_builtin_info info;
    uint32_t required_count;
    brm_option_kind options[BRM_MAX_BUILTIN_PARAMS];
} brm_builtin;

const brm_builtin *brm_find_builtin_node(const char *keyword);
const brm_builtin *brm_find_builtin_handler(const char *keyword);
void brm_offer_builtins(brm_suggestion *suggestion, bool handlers);

// In check_function.c. NULL past the last.
const brm_builtin_info *brm_function_at(size_t index);

// Whether a declaration may take its name.
bool brm_can_be_hidden(const brm_builtin *builtin);

#endif
