/// For editors and other tools: a brain's layout, its outline, and the tests written in it.
///
/// Each call takes the def of brm_compile(), and reports through it.
#ifndef BRAMBLE_TOOLS_H
#define BRAMBLE_TOOLS_H

#include "program.h"

/// Writes `def->source` in the standard layout, with its comments, its line endings and any BOM.
/// Imports are not read and names are not checked. After a syntax error it writes nothing.
BRM_API brm_result brm_format(const brm_compile_def *def, brm_write_fn write, void *context);

/// Bytes `start` up to `end` of the text as it was given. Both are 0 for a part that is absent.
typedef struct brm_range {
    uint32_t start, end;
} brm_range;

typedef enum brm_item_kind {
    BRM_ITEM_DECLARATION, ///< Also an import or a test.
    BRM_ITEM_PARAMETER,   ///< Also a field.
    BRM_ITEM_LOCAL,
    BRM_ITEM_MEMBER, ///< Of an enum.
    BRM_ITEM_NODE,   ///< Also a state, a handler, an `else` or a line of a test.
} brm_item_kind;

#define BRM_NO_ITEM UINT32_MAX

/// One thing that is written in a file. The outline owns it; later releases may add fields at the
/// end. A string is empty where nothing is written.
typedef struct brm_item {
    brm_item_kind kind;
    uint32_t parent; ///< BRM_NO_ITEM for a declaration.
    /// One past its last descendant. Its first child is the next item, and each child's `end` is
    /// the next child. The last child of an `if` may be an `else`, which holds any `if` after it;
    /// that of a `try` is its `finally`.
    uint32_t end;
    /// Of a declaration: "task", "var", "import". Of a node, its first word: "while", "wander".
    const char *keyword;
    /// What it declares; an import's path; the word after `set`, `post`, `goto`, `finish`,
    /// `state` or `always`. For any other node, `keyword`.
    const char *name;
    const char *label;
    const char *target; ///< After `->` or `goto`; for a tree, the name after `with` or `fills`.
    const char *text;   ///< Its head on one line, without comments.
    /// The same as a compiled program gives: the start of a node, the name of anything else.
    brm_position position;
    brm_range whole; ///< With its block, `else` and target.
    brm_range head;  ///< Up to any label or block.
    brm_range name_range, label_range, target_range;
    brm_range block; ///< With its braces; without the `}` if that is missing.
} brm_item;

typedef struct brm_outline brm_outline;

/// Lists what `def->source` holds, without reading imports or checking names. A syntax error gives
/// BRM_ERROR_BRAIN and an outline of what could be read; after any other failure it is NULL.
BRM_API brm_result brm_outline_create(const brm_compile_def *def, brm_outline **outline);

/// NULL is fine.
BRM_API void brm_outline_destroy(brm_outline *outline);

/// In written order. NULL past the last.
BRM_API const brm_item *brm_outline_item(const brm_outline *outline, uint32_t index);

/// A word that needs no declaration. Later releases may add fields at the end.
typedef struct brm_builtin_info {
    const char *name;
    const char *kind;          ///< "leaf", "decorator", "composite", "handler" or "function".
    const char *example;       ///< Such as "timeout(5s) { ... }".
    const char *const *params; ///< Their names, ending with NULL.
} brm_builtin_info;

/// NULL past the last. `on` comes twice, as a decorator and as a handler.
BRM_API const brm_builtin_info *brm_builtin_at(uint32_t index);

typedef enum brm_line_kind {
    BRM_LINE_SET,  ///< Writes `value` to the variable `decl`.
    BRM_LINE_POST, ///< Posts the event `decl`, with every field in `args`.
    BRM_LINE_STEP, ///< Takes `count` steps.
    /// The leaf `decl` gives `value` or `status` when it is given `args`. It writes those that are
    /// `out` on success.
    BRM_LINE_SCRIPT,
    BRM_LINE_EXPECT, ///< brm_line_holds() is to be true.
    /// The rest expect something of the nodes called `name`: those of the leaf `decl` that were
    /// given `args`, if there are any. `is_negated` expects the opposite.
    BRM_LINE_RUNNING,
    BRM_LINE_RAN,
    BRM_LINE_SUCCEEDED,
    BRM_LINE_FAILED,
    BRM_LINE_STOPPED,
    BRM_LINE_NEVER, ///< If `decl` is an event, it is about the nodes that post that.
    BRM_LINE_STARTED,
    BRM_LINE_POSTED, ///< About the nodes that post the event `decl`.
} brm_line_kind;

/// How many of something a line expects.
typedef struct brm_test_count {
    bool is_given;
    uint32_t least, most;
} brm_test_count;

/// A line of a test. The suite owns it; later releases may add fields at the end.
typedef struct brm_test_line {
    brm_line_kind kind;
    brm_position position;
    const char *text;
    const brm_decl *decl;
    /// A node's name or label. In a script it is NULL, unless that is for one labelled node.
    const char *name;
    /// NULL, or one for each parameter of `decl`: BRM_NONE where none was written.
    const brm_value *args;
    brm_value value;
    brm_status status; ///< BRM_READY is a task that declines.
    uint32_t count;
    bool is_negated;
    /// The agents that it is aimed at, as rising indexes for brm_test_agent_at().
    const uint32_t *agents;
    uint32_t agent_count;
    brm_test_count times;  ///< For each agent. Default: at least one.
    brm_test_count quorum; ///< For how many of the agents it is to hold. Default: all.
    bool has_audience;     ///< A post, or an expectation of one, says `to`.
    brm_scope audience;
    bool is_after_child; ///< A decorator gives `status` when its child ends.
} brm_test_line;

/// The suite owns it; later releases may add fields at the end.
typedef struct brm_test_agent {
    const char *name; ///< NULL for the one agent of a test that declares none.
    const char *tree;
    uint32_t group; ///< Counted from 1; 0 is the common group.
    brm_entity entity;
} brm_test_agent;

/// The suite owns it; later releases may add fields at the end.
typedef struct brm_test {
    const char *name;
    brm_position position;
    const char *tree; ///< The name of the tree or graph of an agent that names none.
    brm_time step;    ///< The time from one step to the next.
    uint64_t seed;
} brm_test;

/// A program, and the tests of the file itself.
typedef struct brm_suite brm_suite;

/// Compiles as brm_compile() does, and checks the tests too. On failure `*suite` is NULL.
BRM_API brm_result brm_suite_create(const brm_compile_def *def, brm_suite **suite);

/// Frees its program too. NULL is fine.
BRM_API void brm_suite_destroy(brm_suite *suite);

BRM_API const brm_program *brm_suite_program(const brm_suite *suite);

/// In written order. NULL past the last.
BRM_API const brm_test *brm_suite_test(const brm_suite *suite, uint32_t index);
BRM_API const brm_test_line *brm_test_line_at(const brm_test *test, uint32_t index);
BRM_API const brm_test_agent *brm_test_agent_at(const brm_test *test, uint32_t index);

/// Works out the expression of a BRM_LINE_EXPECT, asking `read` for each variable that it needs.
BRM_API bool brm_line_holds(const brm_test_line *line,
                            brm_value (*read)(void *context, const brm_decl *variable),
                            void *context);

#endif
