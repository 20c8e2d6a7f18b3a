// What a line of a test may have, and a node may not.
#ifndef BRM_LANG_TEST_SYNTAX_H
#define BRM_LANG_TEST_SYNTAX_H

#include "lang/syntax.h"

// 2, at least 2 or at most 2
typedef struct brm_count_syntax {
    const brm_expr_syntax *number; // NULL if no count was written
    bool allows_more, allows_fewer;
} brm_count_syntax;

typedef struct brm_test_syntax {
    brm_word aim;         // before a `:`
    brm_word tree, group; // of an `agent`
    brm_count_syntax times, agents;
    bool is_of_post;     // `posted` or `never posted`
    bool is_after_child; // of a `script`
} brm_test_syntax;

#endif
