// What the parts that check a test share.
#ifndef BRM_TOOLS_TEST_SCOPE_H
#define BRM_TOOLS_TEST_SCOPE_H

#include "lang/test_syntax.h"
#include "tools/passes.h"

typedef enum brm_alias_kind {
    BRM_ALIAS_AGENT,
    BRM_ALIAS_CROWD, // declared with a count
    BRM_ALIAS_GROUP,
} brm_alias_kind;

// The agents that one name stands for.
typedef struct brm_alias {
    brm_alias_kind kind;
    brm_span span;
    uint32_t *agents;
    uint32_t count, filled;
    uint32_t group;
    brm_entity entity; // of its first agent
} brm_alias;

typedef struct brm_test_scope {
    brm_checker *checker;
    brm_checked_test *test;
    brm_name_table aliases;
    brm_alias everyone, only;
    uint32_t group_count;
    uint32_t steps;

    // The line at hand.
    const brm_node_syntax *node;
    const brm_test_syntax *parts;
    brm_checked_line *checked;
    brm_test_line *line;
} brm_test_scope;

// check_agents.c
const brm_entry *brm_default_test_tree(const brm_checker *checker);
const char *brm_check_test_tree(brm_checker *checker, const brm_decl_syntax *syntax,
                                const brm_entry *fallback);
// Checks the `agent` lines at the head of a test, and returns the first of the rest.
const brm_node_syntax *brm_check_agents(brm_test_scope *self, const brm_node_syntax *first);
void brm_aim_line(const brm_test_scope *self);

// check_test_values.c
typedef enum brm_test_args {
    BRM_EVERY_ARG,  // defaults are filled in
    BRM_GIVEN_ARGS, // some, but none that is `out`
    BRM_ANY_ARGS,
} brm_test_args;

// The expression, with each agent's name replaced by its entity. NULL after an error.
const brm_expr_syntax *brm_with_entities(const brm_test_scope *self, const brm_expr_syntax *expr);
// BRM_NONE after an error, or if `expr` is NULL.
brm_value brm_check_test_value(const brm_test_scope *self, const brm_expr_syntax *expr,
                               brm_typing wanted);
// The argument of a line that takes one; NULL if it is absent or there are others.
const brm_expr_syntax *brm_only_test_arg(const brm_test_scope *self, const brm_word *callee,
                                         const char *name);
void brm_check_test_args(const brm_test_scope *self, const brm_entry *owner, brm_test_args which);
void brm_check_test_audience(const brm_test_scope *self);

// check_expectation.c
void brm_check_expectation(const brm_test_scope *self);

#endif
