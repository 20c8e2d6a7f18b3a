// The BehaviorTree.CPP importer's parts.
#ifndef IMPORT_BTCPP_H
#define IMPORT_BTCPP_H

#include "draft/draft.h"
#include "read/xml.h"

// That library has a third result, SKIPPED, which a brain lacks. So a node is translated knowing
// what its parent would do about a skip: it ends with the result that has the same effect, and
// adds 1 to `counter` if the parent must still be able to tell.
typedef struct bt_skip {
    bool succeeds;
    bri_var *counter;
} bt_skip;

#define BT_SKIP_SUCCEEDS ((bt_skip){true, NULL})
#define BT_SKIP_FAILS ((bt_skip){false, NULL})

typedef struct bt_tree {
    const char *id;
    bri_element *element; // NULL for the graph that runs an `_onHalted` script
    bri_decl *decl;
    bool is_v4, is_main, has_namesake;
    enum {
        BT_UNSEEN,
        BT_OPEN,
        BT_SURVEYED
    } state;
    unsigned height;
    bri_list keys, callers, calls; // of bt_key, then of bt_call
    brm_name_table keys_by_name;
    bool is_shared; // has more than one instance
    bool has_skip;
    bt_skip skip; // as its first caller wanted; the counter is an `out` parameter
} bt_tree;

// What the <TreeNodesModel> and the nodes themselves say of a custom node.
typedef struct bt_model {
    const char *kind;     // "Action", "Condition", "Control", "Decorator" or "SubTree"
    bri_element *element; // its entry, if it has one
    brm_name_table literal_ports;
    bool has_many_children;
} bt_model;

typedef struct bt_importer {
    bri_job *job;
    brm_name_table files, trees_by_id, models, globals, uses;
    bri_list trees;         // in written order
    bri_list callees_first; // the same
    bri_list model_entries;
    bt_tree *tree;
    // Whether the node being translated has run by the time that any later node of its tree does.
    bool is_certain;
    size_t mentions, connections;
} bt_importer;

typedef struct bt_node bt_node;

// When a node can be skipped, apart from its own `_skipIf` and `_while`.
typedef enum bt_skip_rule {
    BT_NEVER,
    BT_WITH_ALL_CHILDREN,
    BT_WITH_ANY_CHILD,
    BT_WITH_FIRST_CHILD,
    BT_BY_ITSELF,
} bt_skip_rule;

typedef struct bt_builtin {
    const char *names; // separated by spaces
    size_t min_children, max_children;
    const char *required; // a port, or NULL
    bt_skip_rule skip_rule;
    bri_node *(*translate)(bt_importer *bt, const bt_node *node, bt_skip skip);
} bt_builtin;

#define BT_MANY SIZE_MAX

// Each ends with an empty row.
extern const bt_builtin bri_bt_controls[], bri_bt_decorators[], bri_bt_actions[],
    bri_bt_queue_nodes[], bri_bt_nav2_nodes[];

// The `meaning` of an element in a tree.
struct bt_node {
    bri_element *element;
    const bt_node *parent;
    const char *type;
    size_t child_count;
    const bt_builtin *builtin;
    bt_tree *callee;
    bool is_call;                 // even if the tree is not in these files
    bool core_can_skip, can_skip; // without its own preconditions, and with them
};

// Reading (load.c, survey.c)

void bri_bt_load(bt_importer *bt, const bri_list *sources);
// The tree that a call at `job->at` means, or NULL.
bt_tree *bri_bt_find_tree(bt_importer *bt, const char *id);
bt_model *bri_bt_model_of(bt_importer *bt, const char *type);
// Gives each element its bt_node, refuses cycles and fills `callees_first`.
void bri_bt_survey(bt_importer *bt);

// The files as a whole (uses.c)

// Of a key, in whichever tree.
typedef struct bt_uses {
    bri_list texts; // that are assigned to it
    brm_name_table has_text;
    bool is_vector;
} bt_uses;
bt_uses *bri_bt_uses_of(bt_importer *bt, const char *key);
void bri_bt_note_uses(bt_importer *bt, const bt_node *node, bool is_v4);
// Above 0 if what it holds is more like format 4 than format 3.
int bri_bt_weigh_format(const bri_element *element);

// Nodes (translate.c)

const bt_node *bri_bt_child(const bt_node *node, size_t index);
bri_node *bri_bt_translate_child(bt_importer *bt, const bt_node *node, size_t index, bt_skip skip);
// The first `count` children.
bri_list bri_bt_translate_children(bt_importer *bt, const bt_node *node, size_t count,
                                   bt_skip skip);
// An attribute's text; NULL if it is absent or blank.
const char *bri_bt_text(const bt_node *node, const char *name);
bool bri_bt_flag(bt_importer *bt, const bt_node *node, const char *name, bool otherwise);
// A port that takes a number. NULL if it is absent.
bri_expr *bri_bt_number(bt_importer *bt, const bt_node *node, const char *name, brm_type type);
bri_expr *bri_bt_milliseconds(bt_importer *bt, const bt_node *node, const char *name);
// SUCCESS, FAILURE, SKIPPED or RUNNING; `otherwise` if the port is absent.
const char *bri_bt_status(bt_importer *bt, const bt_node *node, const char *name,
                          const char *otherwise);
bri_node *bri_bt_end_with(bt_importer *bt, const char *status, bt_skip skip);

// Skips (skips.c)

bri_node *bri_bt_skipped(bt_importer *bt, bt_skip skip);

// For a node that is skipped when `needed` of its children are, and would then end as `natural`.
// Translate those children with `inner`, and pass what the node becomes through bri_bt_end_watch().
typedef struct bt_watch {
    bt_skip outer, inner;
    size_t needed;
} bt_watch;
bt_watch bri_bt_watch_skips(bt_importer *bt, bt_skip outer, bool natural, size_t needed);
// The same for a node that is skipped with all of its children.
bt_watch bri_bt_watch_children(bt_importer *bt, const bt_node *node, bt_skip outer, bool natural);
bri_node *bri_bt_end_watch(bt_importer *bt, bt_watch watch, bri_node *body);

// bri_after(), where a skipped body runs neither node. Translate the body with `inner`.
bt_watch bri_bt_watch_ending(bt_importer *bt, bt_skip outer, bool can_skip);
bri_node *bri_bt_after(bt_importer *bt, bt_watch watch, bri_node *body, bri_node *on_success,
                       bri_node *on_failure);

// The blackboard (blackboard.c)

typedef enum bt_access {
    BT_READS,
    BT_UPDATES,
    BT_OVERWRITES,
} bt_access;

// The key in `{key}`, `${key}` or `{=}`; NULL for a literal.
const char *bri_bt_key_in(bt_importer *bt, const char *text, const char *port);
bri_var *bri_bt_entry(bt_importer *bt, const char *key, bt_access access);
// What a port's text stands for.
bri_expr *bri_bt_value(bt_importer *bt, const char *text, const char *port);
// For ports that name an entry, with or without braces.
bri_var *bri_bt_named_entry(bt_importer *bt, const char *text, const char *port, bt_access access);
// What a node remembers between runs. Each instance of the tree has its own.
bri_var *bri_bt_memory(bt_importer *bt, const char *name, brm_type type);

typedef struct bt_call bt_call;
bt_call *bri_bt_new_call(bt_importer *bt, bt_tree *callee, bri_node *node, bool shares_keys);
void bri_bt_remap(bt_importer *bt, bt_call *call, const char *port, bri_expr *value);
// Decides which entries are the file's variables, and which parameters or locals.
void bri_bt_place_entries(bt_importer *bt);

// Scripts (script.c)

bri_node *bri_bt_script(bt_importer *bt, const char *code);
// The value of the last statement. Adds what it assigns on the way to `effects`.
bri_expr *bri_bt_condition(bt_importer *bt, const char *code, bri_list *effects);
bri_node *bri_bt_with_effects(bt_importer *bt, const bri_list *effects, bri_node *node);

// Custom nodes and subtrees (custom.c)

bri_node *bri_bt_custom(bt_importer *bt, const bt_node *node);
bri_node *bri_bt_subtree(bt_importer *bt, const bt_node *node, bt_skip skip);
void bri_bt_declare_models(bt_importer *bt);
bool bri_bt_is_port(const char *attribute);

bool bri_bt_is_nav2_condition(const char *type);

#endif
