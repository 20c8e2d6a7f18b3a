// A brain under construction. Each importer builds one; then its types are inferred, its names are
// made legal and distinct, and it is printed.
#ifndef IMPORT_DRAFT_H
#define IMPORT_DRAFT_H

#include "job.h"
#include "read/json.h"
#include "text.h"

typedef struct imp_expr imp_expr;
typedef struct imp_node imp_node;

// A variable, a local or a parameter.
typedef struct imp_var {
    const char *wanted;    // its name in the other tool
    const char *name;      // set by imp_assign_names()
    struct imp_var *alias; // written in its place; has no alias itself
    void *owner;           // for the importer's use
    imp_expr *initial;     // a literal, or NULL
    bool is_out;
    bool is_world;
    bool is_made_up; // by the importer
    bool is_item;    // of a `for_each`, which declares it
    size_t times_passed;
    imp_list notes;
    // Variables that must share a type form a set, whose root holds a bit for each brm_type that
    // they must be able to hold, and for each that their use suggests.
    struct imp_var *type_parent;
    unsigned evidence, hints;
} imp_var;

// Anything declared but a variable.
typedef struct imp_decl {
    brm_decl_kind kind;
    const char *wanted;
    const char *name;
    bool is_made_up; // by the importer, so it gives way to the user's names
    bool is_main, is_once;
    brm_type type; // of a query
    brm_position position;
    imp_list notes, params, locals;
    brm_name_table params_by_key;
    size_t times_called;
    imp_node *body; // of a graph: the `exit` block of its one state
} imp_decl;

typedef struct imp_arg {
    const char *option; // of a built-in node; NULL if it goes by position
    brm_type type;      // that the built-in node takes; BRM_NONE for any
    imp_var *param;     // of a declaration
    imp_expr *value;
} imp_arg;

typedef enum imp_expr_kind {
    IMP_LITERAL,  // `text` is its value, and it is written as whichever type is needed
    IMP_VERBATIM, // `text` is brain text
    IMP_ZERO,     // of whichever type is needed
    IMP_VARIABLE,
    IMP_CALL,     // of the condition or query in `call`
    IMP_FUNCTION, // `text` names it
    IMP_OPERATOR, // `text` is its symbol; one operand or two
    IMP_ITEM,     // a[b]
    IMP_CHOICE,   // a ? b : c
} imp_expr_kind;

struct imp_expr {
    imp_expr_kind kind;
    brm_type type; // BRM_NONE while it depends on variables
    const char *text;
    imp_var *variable;
    imp_node *call;
    imp_expr *operands[3];
    imp_list items; // of a list literal; with none, its text is cut at each `;`
    unsigned depth, size;
};

// A node may stand in more than one place.
struct imp_node {
    const char *word; // a built-in node; NULL for a call
    imp_decl *decl;   // what is called, or the event of an `on`
    imp_var *target;  // of a `set`
    const char *sign; // of a `set` that adds or removes an item
    imp_var *item;    // of a `for_each`
    imp_list args, children, notes;
    imp_node *otherwise; // the `else` of an `if`
    const char *label;
    brm_position position;
    bool is_authored; // stands for a node of the original, so it is not merged into its parent
    bool may_write, may_last;
    bool may_come_and_go; // a task or a parallel's branch in it can start and end in one step
    unsigned depth;
};

// Declarations (decl.c)

imp_var *imp_new_var(imp_job *job, const char *wanted, brm_type type);
imp_var *imp_file_var(imp_job *job, const char *wanted, brm_type type);
// The file's variable that `table` has under that name, which is made and added if need be.
imp_var *imp_named_var(imp_job *job, brm_name_table *table, const char *wanted);
// One of the file's that holds what a node of the other tool remembered.
imp_var *imp_memory(imp_job *job, const char *wanted, brm_type type);
// Of `job->tree`.
imp_var *imp_local(imp_job *job, const char *wanted, brm_type type);
imp_var *imp_unalias(imp_var *variable);

imp_decl *imp_new_decl(imp_job *job, brm_decl_kind kind, const char *wanted);
// The one declaration of that kind and name.
imp_decl *imp_declare(imp_job *job, brm_decl_kind kind, const char *wanted);
// Whether the user listed it, by its whole name or its last part, as finishing at once.
bool imp_is_instant(imp_job *job, const char *wanted);
// The same for one that only asks a question.
bool imp_is_condition(imp_job *job, const char *wanted);
// An action if it finishes at once, or else a task.
imp_decl *imp_declare_action(imp_job *job, const char *wanted);
// Something that a brain cannot do, and that the game must therefore bind.
imp_decl *imp_declare_helper(imp_job *job, brm_decl_kind kind, const char *wanted, brm_type type);
// The one parameter of that name.
imp_var *imp_param(imp_job *job, imp_decl *decl, const char *wanted);
void imp_add_param(imp_job *job, imp_decl *decl, imp_var *param);

// Types (types.c)

// Here a list's type is a number past every brm_type, which tells the type of its items too.
enum {
    IMP_LISTS = 16
};

static inline brm_type imp_list_of(brm_type item)
{
    return (unsigned)item < IMP_LISTS ? item + IMP_LISTS : item;
}

// BRM_NONE unless it is a list.
static inline brm_type imp_item_type(brm_type list)
{
    return (unsigned)list > IMP_LISTS ? list - IMP_LISTS : BRM_NONE;
}

// `list` is one, and `item`, which may be NULL, goes into it or comes out.
void imp_link_item(imp_job *job, imp_var *list, imp_var *item);
void imp_must_hold(imp_var *variable, brm_type type);
void imp_hint(imp_var *variable, brm_type type);
void imp_hint_expr(const imp_expr *expr, brm_type type);
void imp_share_type(imp_var *a, imp_var *b);
// `value` is stored in `target`.
void imp_flow(imp_job *job, imp_var *target, const imp_expr *value);
// The same, but a variable with a type of its own keeps it.
void imp_flow_loosely(imp_job *job, imp_var *target, const imp_expr *value);
void imp_compare_types(imp_job *job, const char *symbol, const imp_expr *a, const imp_expr *b);
void imp_infer_types(imp_job *job);
// These are for afterwards.
bool imp_is_type_known(imp_var *variable);
brm_type imp_var_type(imp_var *variable);
brm_type imp_expr_type(imp_expr *expr);
brm_type imp_wider_type(brm_type a, brm_type b);

// Expressions (expr.c)

imp_expr *imp_literal(imp_job *job, brm_type type, const char *text);
// Untyped text: a bool or a number if it reads as one, or else a string.
imp_expr *imp_guess_literal(imp_job *job, const char *text);
imp_expr *imp_bool(imp_job *job, bool value);
imp_expr *imp_number(imp_job *job, double value);
imp_expr *imp_zero(imp_job *job);
imp_expr *imp_verbatim(imp_job *job, brm_type type, const char *text);
imp_expr *imp_read(imp_job *job, imp_var *variable);
imp_expr *imp_ask(imp_job *job, imp_node *call);
// `b` may be NULL in these two. A function of BRM_NONE has the type of its operands.
imp_expr *imp_function(imp_job *job, const char *name, brm_type type, imp_expr *a, imp_expr *b);
imp_expr *imp_operator(imp_job *job, const char *symbol, imp_expr *a, imp_expr *b);
// `a` may be NULL, which gives `b`.
imp_expr *imp_join(imp_job *job, const char *symbol, imp_expr *a, imp_expr *b);
imp_expr *imp_compare(imp_job *job, imp_var *variable, const char *symbol, double number);
imp_expr *imp_not(imp_job *job, imp_expr *a);
imp_expr *imp_choice(imp_job *job, imp_expr *condition, imp_expr *a, imp_expr *b);
imp_expr *imp_item(imp_job *job, imp_var *list, imp_expr *index);
// `amount` times `unit`, which is BRM_MILLISECOND or BRM_SECOND.
imp_expr *imp_duration(imp_job *job, imp_expr *amount, brm_time unit);
bool imp_is_comparison(const char *symbol);
// Whether it is a literal that reads as a number; true and false are 1 and 0.
bool imp_constant(const imp_expr *expr, double *value);

// Nodes (node.c). Children that are NULL are left out.

imp_node *imp_word(imp_job *job, const char *word);
imp_node *imp_add(imp_job *job, imp_node *parent, imp_node *child);
imp_node *imp_add_all(imp_job *job, imp_node *parent, const imp_list *children);
imp_node *imp_parent(imp_job *job, const char *word, imp_node *const *children, size_t count);
#define IMP_NODE(job, word, ...)                       \
    imp_parent(job, word, (imp_node *[]){__VA_ARGS__}, \
               sizeof((imp_node *[]){__VA_ARGS__}) / sizeof(imp_node *))
imp_node *imp_parent_of(imp_job *job, const char *word, const imp_list *children);
imp_node *imp_option(imp_job *job, imp_node *node, const char *name, brm_type type,
                     imp_expr *value);
imp_node *imp_call(imp_job *job, imp_decl *decl);
imp_node *imp_pass(imp_job *job, imp_node *call, imp_var *param, imp_expr *value);
imp_node *imp_set(imp_job *job, imp_var *target, imp_expr *value);
imp_node *imp_if(imp_job *job, imp_expr *condition, imp_node *then, imp_node *otherwise);
// Marks what a node of the original became. `label` may be NULL.
imp_node *imp_authored(imp_job *job, imp_node *node, const char *label);

// Ways to say things that have no node of their own, and short forms (idioms.c)

imp_node *imp_result(imp_job *job, bool succeeds);
imp_node *imp_check(imp_job *job, imp_expr *condition);
imp_node *imp_wait(imp_job *job, imp_expr *duration);
// A random time between two numbers of seconds, in either order.
imp_node *imp_wait_between(imp_job *job, imp_expr *a, imp_expr *b);
imp_node *imp_wait_until(imp_job *job, imp_expr *condition);
imp_node *imp_timeout(imp_job *job, imp_expr *duration, imp_node *child);
imp_node *imp_while(imp_job *job, imp_expr *condition, imp_node *child, bool else_succeeds);
imp_node *imp_log(imp_job *job, imp_expr *message);
imp_node *imp_paced(imp_job *job, imp_node *composite);
imp_node *imp_set_number(imp_job *job, imp_var *target, double value);
imp_node *imp_set_bool(imp_job *job, imp_var *target, bool value);
imp_node *imp_increment(imp_job *job, imp_var *counter);
// As the `per_step` of a node that goes through all its passes in one tick.
#define IMP_ALL_PASSES UINT16_MAX
// `loop`, `repeat` or `until_success`. A count that is NULL or negative means for ever. `per_step`
// may be 0.
imp_node *imp_repeat(imp_job *job, const char *word, imp_expr *count, imp_node *child,
                     unsigned per_step);
// A `repeat` that ends as its last pass did.
imp_node *imp_repeat_keeping_result(imp_job *job, imp_expr *count, imp_node *child,
                                    unsigned per_step);
// Runs `test`, and then one of the others. `otherwise` may be NULL.
imp_node *imp_if_succeeds(imp_job *job, imp_node *test, imp_node *then, imp_node *otherwise);
// Runs `body`, then one of two nodes that cannot fail, and ends as `body` did. Either may be NULL.
imp_node *imp_after(imp_job *job, imp_node *body, imp_node *on_success, imp_node *on_failure);
// Runs `body`, stores whether it succeeded, and succeeds.
imp_node *imp_store_result(imp_job *job, imp_var *target, imp_node *body);
// Starts again from its first child on every step, going on past successes or past failures.
imp_node *imp_reactive(imp_job *job, bool is_sequence, const imp_list *children);
// The same, but a child that a running rival displaces goes on later where it was.
imp_node *imp_reactive_keeping_open(imp_job *job, bool is_sequence, const imp_list *children);
// The expression that is true when `node` would succeed, if it only asks questions; else NULL.
// With `keep_text`, also NULL if that would lose a label or a comment.
imp_expr *imp_as_expression(imp_job *job, imp_node *node, bool keep_text);

// Lists (lists.c)

// NULL unless it is an array of bools, numbers or strings.
imp_expr *imp_json_list(imp_job *job, const imp_json *array);
// All the lists of a brain have one capacity, so that any can be passed for any other.
void imp_make_room(imp_job *job, size_t items);
imp_expr *imp_length(imp_job *job, imp_var *list);
imp_expr *imp_has_items(imp_job *job, imp_var *list);
// `sign` is "+" or "-".
imp_node *imp_change_list(imp_job *job, imp_var *list, const char *sign, imp_expr *item);
// Runs `child` with each item in `value`.
imp_node *imp_for_each(imp_job *job, imp_var *value, imp_expr *list, imp_node *child);

#endif
