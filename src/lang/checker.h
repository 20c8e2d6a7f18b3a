// What the parts of the checker share. It turns syntax into the model of program/program.h.
//
// A term or clause that is NULL could not be made: the cause has been reported, or memory has run
// out. Whatever is built on it is NULL too, with no further report.
#ifndef BRM_LANG_CHECKER_H
#define BRM_LANG_CHECKER_H

#include "lang/builtins.h"
#include "lang/forecast.h"
#include "lang/syntax.h"

// A type. As what is wanted of an expression, BRM_NONE is anything.
typedef struct brm_typing {
    brm_type type;
    const brm_enum_info *enumeration;
    const brm_aggregate *aggregate;
} brm_typing;

#define BRM_TYPING(type) ((brm_typing){type, NULL, NULL})
// Of a term, a brm_param_info or a brm_decl.
#define BRM_TYPING_OF(typed) ((brm_typing){(typed)->type, (typed)->enumeration, (typed)->aggregate})
#define BRM_MODEL(kind, typing, ...)                                                       \
    (&(brm_term){BRM_TERM_##kind, (typing).type, (typing).enumeration, (typing).aggregate, \
                 __VA_ARGS__})

// What the checker knows of a variable, term or clause follows it in memory.
typedef struct brm_checked_variable {
    brm_variable variable; // of no type if its declaration is at fault
    const brm_var_syntax *syntax;
    bool is_used;
    uint32_t copies, depth; // of a parameter of type tree: how often its tree has it, and how deep
    void *history;          // for brm_lint_rivals
} brm_checked_variable;

typedef struct brm_checked_clause {
    brm_clause clause;
    brm_span head;
} brm_checked_clause;

typedef struct brm_checked_term {
    brm_term term;
    uint32_t height, size; // with the defaults of the calls in it, and the formulas of its funcs
    bool needs_agent;      // for more than declared variables
    bool has_memory;
} brm_checked_term;

// How large a tree is once its calls are expanded.
typedef struct brm_bulk {
    uint32_t depth, nodes, terms;
    bool is_past_limit;
} brm_bulk;

typedef enum brm_progress {
    BRM_UNCHECKED,
    BRM_WAITING, // on what it uses
    BRM_CHECKED,
} brm_progress;

// A declaration, while it is checked.
typedef struct brm_entry {
    struct brm_entry *next;
    const brm_decl_syntax *syntax;
    const char *name;
    brm_decl_form form;
    struct brm_entry *original; // if this one repeats another file's
    bool is_broken;             // its uses cannot be checked

    brm_symbol *symbol;
    const char **param_names; // ends with NULL
    const brm_term *constant;
    const brm_enum_info *enumeration;
    brm_name_table members; // to their places in `enumeration`
    const brm_aggregate *aggregate;
    struct brm_entry *fillers, *next_filler; // the trees that fill a slot, last first

    brm_progress progress;
    struct brm_need *needs;
    struct brm_entry *waiter, *awaited;

    brm_bulk bulk;
    bool lasts;     // may report running, so that a handler cannot call it
    bool is_heeded; // of an event or request: something here or in another agent may want it
    struct brm_entry *next_body;
    brm_forecast forecast;
} brm_entry;

// The tree or graph that is being checked.
typedef struct brm_body_scope {
    brm_entry *entry;
    brm_name_table locals; // to brm_checked_variable
    brm_name_table states; // to brm_state_name
    uint32_t state_count;
    uint32_t depth;
    uint32_t copies;    // that expansion makes of what is being checked, which may be an argument
    bool is_in_handler; // or in an `always`: only nodes that end at once are allowed
    bool is_in_always;
} brm_body_scope;

typedef struct brm_checker {
    const brm_compile_def *def;
    brm_arena scratch;
    brm_arena kept; // becomes the program's
    brm_diagnostics diagnostics;

    brm_name_table files;
    const brm_file *main_file;
    const brm_decl_syntax *main_decls;
    bool lacks_a_file; // so that an unknown name may be no mistake
    bool is_cut_short;

    brm_entry *entries, *last_entry;
    brm_entry *bodies, *last_body; // callees first
    brm_entry *current;
    brm_name_table names;        // to brm_entry
    brm_name_table member_names; // to an enum's brm_entry that has it
    brm_name_table tags;         // to brm_variable
    brm_name_table lists;        // to brm_aggregate, by its name
    uint32_t largest_aggregate;
    size_t folding_work;
    const brm_variable **variables;
    size_t variable_count, variable_capacity;
    brm_body_scope body;
    bool is_in_test;
} brm_checker;

// checker.c
bool brm_checker_gave_up(const brm_checker *checker);
void *brm_keep(brm_checker *checker, size_t count, size_t item_size);
void *brm_borrow(brm_checker *checker, size_t count, size_t item_size); // until the check ends
const char *brm_keep_string(brm_checker *checker, const char *string);  // never NULL
void *brm_look_up(const brm_name_table *table, const char *name);
void brm_enter_name(brm_checker *checker, brm_name_table *table, const char *name,
                    const void *value);
// The declaration of that name, if `admits` it; else NULL, reported. `what` has its article, and
// `example` is a keyword that would declare it.
brm_entry *brm_check_reference(brm_checker *checker, const brm_word *name,
                               bool (*admits)(const void *entry), const char *what,
                               const char *example);
void brm_complain_repeated(brm_checker *checker, const brm_word *name, const brm_span *first);
// False if it was not reported, since an import that failed may declare it.
bool brm_complain_unknown(brm_checker *checker, const brm_word *name, const char *what);
// Says what the name is instead of `what`.
void brm_complain_misused(brm_checker *checker, const brm_word *name, const brm_entry *entry,
                          const char *what);
// The place of the word in a list that ends with NULL; else -1, reported.
int brm_check_choice(brm_checker *checker, const brm_word *word, const char *const *choices);

// imports.c: parses every file, and lists its declarations.
void brm_read_files(brm_checker *checker);

// declare.c
void brm_declare(brm_checker *checker, const brm_decl_syntax *syntax);
void brm_check_enum(brm_checker *checker, brm_entry *entry);
void brm_check_signature(brm_checker *checker, brm_entry *entry);
brm_checked_variable *brm_check_variable(brm_checker *checker, const brm_var_syntax *syntax,
                                         brm_storage storage);
void brm_list_variable(brm_checker *checker, brm_variable *variable);

// types.c. After an error the type is BRM_NONE.
brm_type brm_builtin_type(const char *name);
brm_typing brm_check_type(brm_checker *checker, const brm_type_syntax *syntax);
brm_typing brm_list_type(brm_checker *checker, brm_typing item, uint32_t capacity,
                         const brm_span *span);
// Once its fields are checked, as its symbol's parameters.
void brm_make_struct(brm_checker *checker, brm_entry *entry);

// agreement.c: reports a repeated declaration that is unlike the first.
void brm_check_agreement(brm_checker *checker, const brm_entry *entry);

// order.c: each declaration is checked after those that it uses, with no recursion.
void brm_check_signatures(brm_checker *checker);
void brm_check_bodies(brm_checker *checker);
// Whether what a use needs has been checked; if not, the use closes a cycle, which is reported.
bool brm_is_ready(brm_checker *checker, const brm_entry *entry, const brm_span *use);
// "a -> b -> a", without the middle of a long one. `next` walks from `first` to `last`.
void brm_describe_cycle(brm_buffer *text, const void *first, const void *last,
                        const void *(*next)(const void *), const char *(*name)(const void *));

// terms.c
const char *brm_typing_name(brm_typing typing);
bool brm_is_typed(const brm_term *term, brm_typing typing);
// Whether both are lists, of one type of item.
bool brm_have_like_items(brm_typing a, brm_typing b);
uint32_t brm_term_size(const brm_term *term);
const brm_term *brm_blank_term(brm_checker *checker, brm_typing typing, const brm_span *span);

static inline const brm_checked_term *brm_facts_of(const brm_term *term)
{
    return (const brm_checked_term *)term;
}

const brm_term *brm_constant_term(brm_checker *checker, brm_value value,
                                  const brm_enum_info *enumeration, const brm_span *span);
const brm_term *brm_variable_term(brm_checker *checker, const brm_variable *variable,
                                  const brm_span *span);
// Copies `model` and its operands, and works out what is constant.
const brm_term *brm_compound_term(brm_checker *checker, const brm_term *model,
                                  const brm_span *span);
const brm_term *brm_operator_term(brm_checker *checker, brm_operator op, brm_type type,
                                  const brm_term *a, const brm_term *b, const brm_span *span);
const brm_term *brm_as_float(brm_checker *checker, const brm_term *term, const brm_span *span);
const brm_term *brm_convert(brm_checker *checker, const brm_term *term, brm_typing wanted,
                            const brm_span *span);

// check_expr.c. `wanted` only guides brm_check_expr; brm_check_as requires it.
const brm_term *brm_check_expr(brm_checker *checker, const brm_expr_syntax *expr,
                               brm_typing wanted);
const brm_term *brm_check_as(brm_checker *checker, const brm_expr_syntax *expr, brm_typing wanted);
const brm_term *brm_check_constant(brm_checker *checker, const brm_expr_syntax *expr,
                                   brm_typing wanted, const char *what);
const brm_term *brm_refuse_negative(brm_checker *checker, const brm_term *term,
                                    const brm_span *span, const char *what);
const brm_term *brm_check_question(brm_checker *checker, const brm_entry *callee,
                                   const brm_word *name, const brm_arg_syntax *args);
const brm_variable *brm_check_writable(brm_checker *checker, const brm_word *name);
bool brm_can_be_called(const void *entry); // in an expression; it may be NULL
bool brm_is_declared_value(const brm_checker *checker, const char *name);

// check_operator.c
const brm_term *brm_check_unary(brm_checker *checker, const brm_expr_syntax *expr);
const brm_term *brm_check_binary(brm_checker *checker, const brm_expr_syntax *expr);

// check_aggregate.c
const brm_term *brm_check_list(brm_checker *checker, const brm_expr_syntax *expr,
                               brm_typing wanted);
const brm_term *brm_check_struct(brm_checker *checker, const brm_entry *entry,
                                 const brm_expr_syntax *expr);
const brm_term *brm_check_any_list(brm_checker *checker, const brm_expr_syntax *expr);
// The field or item of `whole` that `expr` names.
const brm_term *brm_check_part(brm_checker *checker, const brm_term *whole,
                               const brm_expr_syntax *expr);

// check_function.c
bool brm_is_function(const char *name);
void brm_offer_functions(brm_suggestion *suggestion);
// Hints the built-in functions that are near the name, and `declared` if that is not NULL.
void brm_hint_functions(brm_checker *checker, const char *written, const char *declared);
const brm_term *brm_check_function(brm_checker *checker, const brm_expr_syntax *expr,
                                   brm_typing wanted);

// check_args.c. Puts each argument at its parameter's place in `matched`.
bool brm_match_args(brm_checker *checker, const brm_word *callee, const brm_arg_syntax *args,
                    const char *const *params, uint32_t required_count,
                    const brm_expr_syntax **matched);
// A term for each parameter, defaults filled in.
const brm_term *const *brm_check_args(brm_checker *checker, const brm_entry *callee,
                                      const brm_word *name, const brm_arg_syntax *args);
// The name that an argument must be; else NULL, reported.
const brm_word *brm_check_bare_name(brm_checker *checker, const brm_expr_syntax *expr,
                                    const char *what);

// brm_check_choice, for an argument.
int brm_check_word(brm_checker *checker, const brm_expr_syntax *expr, const char *const *choices);

// check_options.c: the arguments of built-in nodes and handlers, and the statements.
bool brm_check_options(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                       const brm_builtin *builtin);
brm_entry *brm_check_event(brm_checker *checker, const brm_word *name, bool allows_request);

// The same, which also gives the arguments, and leaves those of BRM_OPTION_OWN to the caller.
bool brm_match_options(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                       const brm_builtin *builtin, const brm_expr_syntax **given);

// locals.c. Declares those from `local` on that are written before `node`, or with no node all of
// them, as the clause's. Returns the next.
const brm_var_syntax *brm_declare_locals(brm_checker *checker, brm_clause *clause,
                                         const brm_var_syntax *local, const brm_node_syntax *node);
// Reports those, which are not where a local may be, and returns the next.
const brm_var_syntax *brm_refuse_locals(brm_checker *checker, const brm_var_syntax *local,
                                        const brm_node_syntax *node);
// Gives the clause one that is not written as a `var`. A name in parentheses is hidden from the
// brain.
bool brm_add_own_local(brm_checker *checker, brm_clause *clause, const brm_word *name,
                       const brm_term *initial);
void brm_forget_locals(brm_checker *checker, const brm_clause *clause);
// The parameters and first locals of the tree that is being checked.
void brm_declare_tree_locals(brm_checker *checker);

static inline bool brm_comes_before(const brm_var_syntax *local, const brm_node_syntax *node)
{
    return local != NULL && (node == NULL || local->span.start < node->span.start);
}

// check_items.c: for_each and best.
bool brm_check_items(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                     const brm_builtin *builtin);

// check_reuse.c
const brm_term *brm_check_tree_argument(brm_checker *checker, const brm_expr_syntax *expr,
                                        const brm_variable *param);
// Once the tree's body is checked.
void brm_check_tree_defaults(brm_checker *checker);
void brm_list_fillers(brm_checker *checker);
const brm_clause *brm_check_slot(brm_checker *checker, const brm_entry *slot);

// check_statement.c
bool brm_check_statement(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                         const brm_builtin *builtin);
bool brm_check_log(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node);

// clauses.c. Between these two, the node counts as a level of nesting.
brm_clause *brm_begin_clause(brm_checker *checker, const brm_node_syntax *node);
const brm_clause *brm_end_clause(brm_checker *checker, brm_clause *clause,
                                 const brm_node_syntax *node, bool is_sound);
brm_clause *brm_unwritten_clause(brm_checker *checker, brm_clause_kind kind, const char *keyword,
                                 const brm_span *span);
// Stops just past the limit of terms.
uint32_t brm_times_copies(const brm_checker *checker, uint32_t count);
// Adds to the size of the tree, at the present depth, and reports a limit that this passes.
void brm_add_bulk(brm_checker *checker, const brm_bulk *bulk, const brm_span *span);

// check_node.c. `parent` is BRM_CLAUSE_ROOT where it is not known.
const brm_clause *brm_check_node(brm_checker *checker, const brm_node_syntax *node,
                                 brm_clause_kind parent);
bool brm_check_only_child(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node);
bool brm_has_children(brm_checker *checker, const brm_word *owner, const brm_block_syntax *block);
void brm_check_body(brm_checker *checker, brm_entry *entry);
// For a brain that declares `try` itself, where a `finally` after one is just the next node.
void brm_part_finallys(brm_block_syntax *block);

// check_graph.c
void brm_declare_tags(brm_checker *checker, const brm_block_syntax *block);
const brm_variable *brm_check_tag(brm_checker *checker, const brm_word *name);
bool brm_check_target(brm_checker *checker, brm_clause *clause, const brm_word *name);
const brm_clause *brm_check_graph(brm_checker *checker, const brm_entry *entry,
                                  const brm_block_syntax *block);

// check_always.c. Checks the `always` blocks at the head of a body, and returns the rest of it.
brm_block_syntax brm_check_always(brm_checker *checker, const brm_entry *entry);
// Whether the node is an `always`, which is then reported as out of place.
bool brm_refuse_always(brm_checker *checker, const brm_node_syntax *node);

#endif
