// A brain under construction. Each importer builds one; then its types are inferred, its names are
// made legal and distinct, and it is printed.
#ifndef IMPORT_DRAFT_H
#define IMPORT_DRAFT_H

#include "job.h"
#include "read/json.h"
#include "text.h"

typedef struct bri_expr bri_expr;
typedef struct bri_node bri_node;

// A variable, a local or a parameter.
typedef struct bri_var {
    const char *wanted;    // its name in the other tool
    const char *name;      // set by bri_assign_names()
    struct bri_var *alias; // written in its place; has no alias itself
    void *owner;           // for the importer's use
    bri_expr *initial;     // a literal, or NULL
    bool is_out;
    bool is_world;
    bool is_made_up; // by the importer
    bool is_item;    // of a `for_each`, which declares it
    size_t times_passed;
    bri_list notes;
    // Variables that must share a type form a set, whose root holds a bit for each brm_type that
    // they must be able to hold, and for each that their use suggests.
    struct bri_var *type_parent;
    unsigned evidence, hints;
} bri_var;

// Anything declared but a variable.
typedef struct bri_decl {
    brm_decl_kind kind;
    const char *wanted;
    const char *name;
    bool is_made_up; // by the importer, so it gives way to the user's names
    bool is_main, is_once;
    brm_type type; // of a query
    brm_position position;
    bri_list notes, params, locals;
    brm_name_table params_by_key;
    size_t times_called;
    bri_node *body; // of a graph: the `exit` block of its one state
} bri_decl;

typedef struct bri_arg {
    const char *option; // of a built-in node; NULL if it goes by position
    brm_type type;      // that the built-in node takes; BRM_NONE for any
    bri_var *param;     // of a declaration
    bri_expr *value;
} bri_arg;

typedef enum bri_expr_kind {
    BRI_LITERAL,  // `text` is its value, and it is written as whichever type is needed
    BRI_VERBATIM, // `text` is brain text
    BRI_ZERO,     // of whichever type is needed
    BRI_VARIABLE,
    BRI_CALL,     // of the condition or query in `call`
    BRI_FUNCTION, // `text` names it
    BRI_OPERATOR, // `text` is its symbol; one operand or two
    BRI_ITEM,     // a[b]
    BRI_CHOICE,   // a ? b : c
} bri_expr_kind;

struct bri_expr {
    bri_expr_kind kind;
    brm_type type; // BRM_NONE while it depends on variables
    const char *text;
    bri_var *variable;
    bri_node *call;
    bri_expr *operands[3];
    bri_list items; // of a list literal; with none, its text is cut at each `;`
    unsigned depth, size;
};

// A node may stand in more than one place.
struct bri_node {
    const char *word; // a built-in node; NULL for a call
    bri_decl *decl;   // what is called, or the event of an `on`
    bri_var *target;  // of a `set`
    const char *sign; // of a `set` that adds or removes an item
    bri_var *item;    // of a `for_each`
    bri_list args, children, notes;
    bri_node *otherwise; // the `else` of an `if`
    const char *label;
    brm_position position;
    bool is_authored; // stands for a node of the original, so it is not merged into its parent
    bool may_write, may_last;
    bool may_come_and_go; // a task or a parallel's branch in it can start and end in one step
    unsigned depth;
};

// Declarations (decl.c)

bri_var *bri_new_var(bri_job *job, const char *wanted, brm_type type);
bri_var *bri_file_var(bri_job *job, const char *wanted, brm_type type);
// The file's variable that `table` has under that name, which is made and added if need be.
bri_var *bri_named_var(bri_job *job, brm_name_table *table, const char *wanted);
// One of the file's that holds what a node of the other tool remembered.
bri_var *bri_memory(bri_job *job, const char *wanted, brm_type type);
// Of `job->tree`.
bri_var *bri_local(bri_job *job, const char *wanted, brm_type type);
bri_var *bri_unalias(bri_var *variable);

bri_decl *bri_new_decl(bri_job *job, brm_decl_kind kind, const char *wanted);
// The one declaration of that kind and name.
bri_decl *bri_declare(bri_job *job, brm_decl_kind kind, const char *wanted);
// Whether the user listed it, by its whole name or its last part, as finishing at once.
bool bri_is_instant(bri_job *job, const char *wanted);
// The same for one that only asks a question.
bool bri_is_condition(bri_job *job, const char *wanted);
// An action if it finishes at once, or else a task.
bri_decl *bri_declare_action(bri_job *job, const char *wanted);
// Something that a brain cannot do, and that the game must therefore bind.
bri_decl *bri_declare_helper(bri_job *job, brm_decl_kind kind, const char *wanted, brm_type type);
// The one parameter of that name.
bri_var *bri_param(bri_job *job, bri_decl *decl, const char *wanted);
void bri_add_param(bri_job *job, bri_decl *decl, bri_var *param);

// Types (types.c)

// Here a list's type is a number past every brm_type, which tells the type of its items too.
enum {
    BRI_LISTS = 16
};

static inline brm_type bri_list_of(brm_type item)
{
    return (unsigned)item < BRI_LISTS ? item + BRI_LISTS : item;
}

// BRM_NONE unless it is a list.
static inline brm_type bri_item_type(brm_type list)
{
    return (unsigned)list > BRI_LISTS ? list - BRI_LISTS : BRM_NONE;
}

// `list` is one, and `item`, which may be NULL, goes into it or comes out.
void bri_link_item(bri_job *job, bri_var *list, bri_var *item);
void bri_must_hold(bri_var *variable, brm_type type);
void bri_hint(bri_var *variable, brm_type type);
void bri_hint_expr(const bri_expr *expr, brm_type type);
void bri_share_type(bri_var *a, bri_var *b);
// `value` is stored in `target`.
void bri_flow(bri_job *job, bri_var *target, const bri_expr *value);
// The same, but a variable with a type of its own keeps it.
void bri_flow_loosely(bri_job *job, bri_var *target, const bri_expr *value);
void bri_compare_types(bri_job *job, const char *symbol, const bri_expr *a, const bri_expr *b);
void bri_infer_types(bri_job *job);
// These are for afterwards.
bool bri_is_type_known(bri_var *variable);
brm_type bri_var_type(bri_var *variable);
brm_type bri_expr_type(bri_expr *expr);
brm_type bri_wider_type(brm_type a, brm_type b);

// Expressions (expr.c)

bri_expr *bri_literal(bri_job *job, brm_type type, const char *text);
// Untyped text: a bool or a number if it reads as one, or else a string.
bri_expr *bri_guess_literal(bri_job *job, const char *text);
bri_expr *bri_bool(bri_job *job, bool value);
bri_expr *bri_number(bri_job *job, double value);
bri_expr *bri_zero(bri_job *job);
bri_expr *bri_verbatim(bri_job *job, brm_type type, const char *text);
bri_expr *bri_read(bri_job *job, bri_var *variable);
bri_expr *bri_ask(bri_job *job, bri_node *call);
// `b` may be NULL in these two. A function of BRM_NONE has the type of its operands.
bri_expr *bri_function(bri_job *job, const char *name, brm_type type, bri_expr *a, bri_expr *b);
bri_expr *bri_operator(bri_job *job, const char *symbol, bri_expr *a, bri_expr *b);
// `a` may be NULL, which gives `b`.
bri_expr *bri_join(bri_job *job, const char *symbol, bri_expr *a, bri_expr *b);
bri_expr *bri_compare(bri_job *job, bri_var *variable, const char *symbol, double number);
bri_expr *bri_not(bri_job *job, bri_expr *a);
bri_expr *bri_choice(bri_job *job, bri_expr *condition, bri_expr *a, bri_expr *b);
bri_expr *bri_item(bri_job *job, bri_var *list, bri_expr *index);
// `amount` times `unit`, which is BRM_MILLISECOND or BRM_SECOND.
bri_expr *bri_duration(bri_job *job, bri_expr *amount, brm_time unit);
bool bri_is_comparison(const char *symbol);
// Whether it is a literal that reads as a number; true and false are 1 and 0.
bool bri_constant(const bri_expr *expr, double *value);

// Nodes (node.c). Children that are NULL are left out.

bri_node *bri_word(bri_job *job, const char *word);
bri_node *bri_add(bri_job *job, bri_node *parent, bri_node *child);
bri_node *bri_add_all(bri_job *job, bri_node *parent, const bri_list *children);
bri_node *bri_parent(bri_job *job, const char *word, bri_node *const *children, size_t count);
#define BRI_NODE(job, word, ...)                       \
    bri_parent(job, word, (bri_node *[]){__VA_ARGS__}, \
               sizeof((bri_node *[]){__VA_ARGS__}) / sizeof(bri_node *))
bri_node *bri_parent_of(bri_job *job, const char *word, const bri_list *children);
bri_node *bri_option(bri_job *job, bri_node *node, const char *name, brm_type type,
                     bri_expr *value);
bri_node *bri_call(bri_job *job, bri_decl *decl);
bri_node *bri_pass(bri_job *job, bri_node *call, bri_var *param, bri_expr *value);
bri_node *bri_set(bri_job *job, bri_var *target, bri_expr *value);
bri_node *bri_if(bri_job *job, bri_expr *condition, bri_node *then, bri_node *otherwise);
// Marks what a node of the original became. `label` may be NULL.
bri_node *bri_authored(bri_job *job, bri_node *node, const char *label);

// Ways to say things that have no node of their own, and short forms (idioms.c)

bri_node *bri_result(bri_job *job, bool succeeds);
bri_node *bri_check(bri_job *job, bri_expr *condition);
bri_node *bri_wait(bri_job *job, bri_expr *duration);
// A random time between two numbers of seconds, in either order.
bri_node *bri_wait_between(bri_job *job, bri_expr *a, bri_expr *b);
bri_node *bri_wait_until(bri_job *job, bri_expr *condition);
bri_node *bri_timeout(bri_job *job, bri_expr *duration, bri_node *child);
bri_node *bri_while(bri_job *job, bri_expr *condition, bri_node *child, bool else_succeeds);
bri_node *bri_log(bri_job *job, bri_expr *message);
bri_node *bri_paced(bri_job *job, bri_node *composite);
bri_node *bri_set_number(bri_job *job, bri_var *target, double value);
bri_node *bri_set_bool(bri_job *job, bri_var *target, bool value);
bri_node *bri_increment(bri_job *job, bri_var *counter);
// As the `per_step` of a node that goes through all its passes in one tick.
#define BRI_ALL_PASSES UINT16_MAX
// `loop`, `repeat` or `until_success`. A count that is NULL or negative means for ever. `per_step`
// may be 0.
bri_node *bri_repeat(bri_job *job, const char *word, bri_expr *count, bri_node *child,
                     unsigned per_step);
// A `repeat` that ends as its last pass did.
bri_node *bri_repeat_keeping_result(bri_job *job, bri_expr *count, bri_node *child,
                                    unsigned per_step);
// Runs `test`, and then one of the others. `otherwise` may be NULL.
bri_node *bri_if_succeeds(bri_job *job, bri_node *test, bri_node *then, bri_node *otherwise);
// Runs `body`, then one of two nodes that cannot fail, and ends as `body` did. Either may be NULL.
bri_node *bri_after(bri_job *job, bri_node *body, bri_node *on_success, bri_node *on_failure);
// Runs `body`, stores whether it succeeded, and succeeds.
bri_node *bri_store_result(bri_job *job, bri_var *target, bri_node *body);
// Starts again from its first child on every step, going on past successes or past failures.
bri_node *bri_reactive(bri_job *job, bool is_sequence, const bri_list *children);
// The same, but a child that a running rival displaces goes on later where it was.
bri_node *bri_reactive_keeping_open(bri_job *job, bool is_sequence, const bri_list *children);
// The expression that is true when `node` would succeed, if it only asks questions; else NULL.
// With `keep_text`, also NULL if that would lose a label or a comment.
bri_expr *bri_as_expression(bri_job *job, bri_node *node, bool keep_text);

// Lists (lists.c)

// NULL unless it is an array of bools, numbers or strings.
bri_expr *bri_json_list(bri_job *job, const bri_json *array);
// All the lists of a brain have one capacity, so that any can be passed for any other.
void bri_make_room(bri_job *job, size_t items);
bri_expr *bri_length(bri_job *job, bri_var *list);
bri_expr *bri_has_items(bri_job *job, bri_var *list);
// `sign` is "+" or "-".
bri_node *bri_change_list(bri_job *job, bri_var *list, const char *sign, bri_expr *item);
// Runs `child` with each item in `value`.
bri_node *bri_for_each(bri_job *job, bri_var *value, bri_expr *list, bri_node *child);

#endif
