// A file as written. Lists are linked through `next`. What could not be read is marked
// `is_broken`: its error has been reported, and the checker says no more about it.
#ifndef BRM_LANG_SYNTAX_H
#define BRM_LANG_SYNTAX_H

#include "lang/lexer.h"

#include <string.h>

// A name or a string. `text` is NULL if none was written.
typedef struct brm_word {
    const char *text;
    brm_span span;
} brm_word;

typedef enum brm_expr_form {
    BRM_FORM_LITERAL, // `value`
    BRM_FORM_NAME,    // `name`
    BRM_FORM_CALL,    // `name`, `args`
    BRM_FORM_MEMBER,  // `left`.`name`
    BRM_FORM_UNARY,   // `op` `left`
    BRM_FORM_BINARY,  // `left` `op` `right`
    BRM_FORM_RANGE,   // `left`..`right`
    BRM_FORM_INDEX,   // `left`[`right`]
    BRM_FORM_LIST,    // [`args`]
    BRM_FORM_IN,      // `name` in `left`
} brm_expr_form;

typedef struct brm_expr_syntax {
    brm_expr_form form;
    brm_token_kind op;
    uint32_t height;
    brm_span span;
    brm_word name; // for an operator, its span alone
    brm_value value;
    const struct brm_expr_syntax *left, *right;
    const struct brm_arg_syntax *args;
} brm_expr_syntax;

typedef struct brm_arg_syntax {
    const struct brm_arg_syntax *next;
    brm_word name;
    const brm_expr_syntax *value;
} brm_arg_syntax;

// `name`, or list<`item`, `capacity`>.
typedef struct brm_type_syntax {
    brm_word name;
    const struct brm_type_syntax *item;
    const brm_expr_syntax *capacity;
} brm_type_syntax;

// A parameter, field, local, variable or constant; or, with only a name, an enum's member.
typedef struct brm_var_syntax {
    const struct brm_var_syntax *next;
    brm_span span;
    brm_word name;
    brm_type_syntax type;
    const brm_expr_syntax *value;
    bool is_out, is_broken;
} brm_var_syntax;

typedef struct brm_block_syntax {
    brm_span span; // from brace to brace; `file` is NULL if there are none
    const struct brm_node_syntax *first;
    const brm_var_syntax *locals; // but for those at the head of a tree or graph
    uint32_t count;
    bool is_broken; // something in it was skipped
} brm_block_syntax;

// keyword subject(args) op value to audience "label" { block } else ... -> target
typedef struct brm_node_syntax {
    const struct brm_node_syntax *next;
    brm_span span;
    uint32_t head_end; // before the label
    brm_token_kind op; // of a `set`
    brm_word keyword;
    brm_word subject; // after `set`, `post`, `goto`, `finish`, `state` or `always`
    brm_word label;
    brm_word audience, target;
    brm_word verb; // of a test's `expect`, as is the next
    bool is_negated;
    const struct brm_test_syntax *test; // may be NULL, even in a test
    const brm_arg_syntax *args;
    const brm_expr_syntax *value;
    const brm_expr_syntax *part; // what a `set` writes, if that is not its whole `subject`
    brm_block_syntax block;
    // Has the keyword `else` and a block, which for an `else if` has no braces. Or it is a
    // `finally`.
    const struct brm_node_syntax *otherwise;
    bool is_broken;
} brm_node_syntax;

// Those of brm_decl_kind, which keep their values, and those that a program does not list.
typedef enum brm_decl_form {
    BRM_FORM_TREE = BRM_DECL_TREE,
    BRM_FORM_GRAPH = BRM_DECL_GRAPH,
    BRM_FORM_VAR = BRM_DECL_VAR,
    BRM_FORM_EVENT = BRM_DECL_EVENT,
    BRM_FORM_REQUEST = BRM_DECL_REQUEST,
    BRM_FORM_CONDITION = BRM_DECL_CONDITION,
    BRM_FORM_QUERY = BRM_DECL_QUERY,
    BRM_FORM_ACTION = BRM_DECL_ACTION,
    BRM_FORM_TASK = BRM_DECL_TASK,
    BRM_FORM_DECORATOR = BRM_DECL_DECORATOR,
    BRM_FORM_COMPOSITE = BRM_DECL_COMPOSITE,
    BRM_FORM_CONST,
    BRM_FORM_ENUM,
    BRM_FORM_STRUCT,
    BRM_FORM_FUNC,
    BRM_FORM_IMPORT,
    BRM_FORM_TEST,
    BRM_FORM_UNKNOWN, // a misspelt keyword and a name
} brm_decl_form;

typedef struct brm_decl_syntax {
    const struct brm_decl_syntax *next;
    brm_decl_form form;
    brm_span span;
    uint32_t head_end; // before the block
    // Its name, an import's path or a test's title; any type and value. An event's value is its
    // `keep`.
    brm_var_syntax head;
    const brm_var_syntax *params, *locals; // an enum's members are its `params`
    uint32_t param_count, local_count;
    const brm_node_syntax *with;   // or a test's `for`
    const brm_arg_syntax *options; // of a test
    brm_word fills;
    brm_block_syntax block;
    brm_scope scope;
    bool is_once, is_exclusive, merges;
    bool is_slot; // a tree with a value in place of a block
} brm_decl_syntax;

typedef struct brm_file_syntax {
    const brm_decl_syntax *first;
    bool is_cut_short; // by a limit, so that nothing can be said of the rest
} brm_file_syntax;

// Allocates from the diagnostics' arena. If that fails the result must not be read.
brm_file_syntax brm_parse(brm_diagnostics *diagnostics, const brm_file *file);

const char *brm_decl_keyword(brm_decl_form form);

static inline bool brm_is_always(const brm_node_syntax *node)
{
    return node->subject.text != NULL && strcmp(node->keyword.text, "always") == 0;
}

static inline bool brm_has_block(const brm_node_syntax *node)
{
    return node->block.span.file != NULL;
}

#endif
