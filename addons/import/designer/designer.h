// The Behavior Designer importer's parts.
#ifndef IMPORT_DESIGNER_H
#define IMPORT_DESIGNER_H

#include "draft/draft.h"
#include "read/json.h"

#define BD_COMPOSITES                                                                             \
    "Sequence Selector Parallel ParallelSelector ParallelComplete RandomSelector RandomSequence " \
    "SelectorEvaluator PrioritySelector UtilitySelector"
#define BD_DECORATORS                                                                             \
    "Inverter ReturnSuccess ReturnFailure UntilSuccess UntilFailure Cooldown Repeater Interrupt " \
    "ConditionalEvaluator"

// One tree of a Unity file.
typedef struct bd_behavior {
    const char *asset_name, *name, *description;
    brm_position position;
    const bri_json *json; // NULL if it is empty
    bri_list guids;       // of the Unity objects that its fields refer to by number; "" for none
    // Of a component.
    bool runs_once;
    const char *external_guid;
    brm_position external_position;
    const bri_json *overrides; // its own JSON, once `json` is the external tree's
} bd_behavior;

// Of bd_behavior (asset.c).
bri_list bri_bd_read_asset(bri_job *job, brm_source source);

// The asset that a task was read from: the tree's own, or one that a reference has put in it.
typedef struct bd_origin {
    const bd_behavior *behavior;
    struct bd_origin *outer;  // that holds the reference; NULL for the tree's own
    const bri_json *settings; // the reference's values for variables
    brm_name_table variables, interruptions;
    bool is_declared; // its variables are
} bd_origin;

typedef struct bd_task {
    const bri_json *json;
    bd_origin *origin;
    bool is_referred_to; // it is the root of another asset
    const char *type;
    const char *stock_type; // without its namespace if Behavior Designer supplies it; else NULL
    bri_list children;      // those that are enabled
    bri_list disabled;      // of bri_json
    bri_node *node;         // once it has been translated
    // For restarts.c.
    bri_node *question; // a conditional's `node`, but for keeping its answer
    bri_var *answer, *has_ended;
    bri_var *is_owed; // an event that has been taken, and that the task is yet to see
} bd_task;

// What all the tasks of one custom type have in common.
typedef struct bd_type {
    bool is_conditional;
    bool is_known, is_guess, has_output, has_many_children;
    brm_name_table constant_fields;
} bd_type;

typedef struct bd_importer {
    bri_job *job;
    brm_name_table types, globals, base_classes;
    brm_name_table assets_by_guid, paths_by_guid;
    size_t paths_seen; // how many of the project's have been looked at for a guid
    size_t tasks_read;
} bd_importer;

// The rest of the project (project.c)

void bri_bd_follow_external(bd_importer *bd, bd_behavior *behavior);
// Adds the roots of the trees that a Behavior Tree Reference stands for. False, with none added, if
// one is not in the project.
bool bri_bd_follow_reference(bd_importer *bd, const bd_task *reference, bri_list *tasks,
                             unsigned depth);
void bri_bd_warn_of_reference(bd_importer *bd, const bd_task *reference);

// Kinds of task (kinds.c)

void bri_bd_read_classes(bd_importer *bd);
bd_type *bri_bd_type_of(bd_importer *bd, const bd_task *task);
// Call it for each task, once its children have been read.
void bri_bd_learn_type(bd_importer *bd, const bd_task *task);

// Tasks (tree.c)

bd_task *bri_bd_read_task(bd_importer *bd, bd_origin *origin, const bri_json *json, unsigned depth);
// Adds it to the tasks or, for a reference, what it stands for. One that is disabled adds nothing.
void bri_bd_add_task(bd_importer *bd, bd_origin *origin, const bri_json *json, bri_list *tasks,
                     unsigned depth);
bri_node *bri_bd_translate(bd_importer *bd, bd_task *task);
bri_list bri_bd_translate_children(bd_importer *bd, const bd_task *task);

// Fields and variables (fields.c)

// Once for each origin.
void bri_bd_declare_variables(bd_importer *bd, bd_origin *origin);
// NULL for a member that is not a field.
const char *bri_bd_field_name(const bri_json *member);
const bri_json *bri_bd_field(const bd_task *task, const char *name);
bool bri_bd_names_variable(const bri_json *field);
// Zero for a field that is absent.
bri_expr *bri_bd_value(bd_importer *bd, const bd_task *task, const char *name);
// A setting that must be known now.
bool bri_bd_flag(bd_importer *bd, const bd_task *task, const char *name);
bool bri_bd_is_output_name(const char *field_name);
bri_node *bri_bd_pass_fields(bd_importer *bd, const bd_task *task, bri_node *call);

// The tasks that come with it (parents.c, leaves.c). Each gives NULL for one that it does not know.

bri_node *bri_bd_stock_parent(bd_importer *bd, bd_task *task);
bri_node *bri_bd_stock_leaf(bd_importer *bd, const bd_task *task);
// What a Perform Interruption sets to end the Interrupt with that ID.
bri_var *bri_bd_interruption(bd_importer *bd, const bd_task *task, const char *id);
enum {
    BD_INTERRUPT_WITH_SUCCESS = 1,
    BD_INTERRUPT_WITH_FAILURE = 2,
};

// Conditional aborts (aborts.c)

bool bri_bd_has_abort(const bd_task *task);
bool bri_bd_aborts_self(const bd_task *task);
bool bri_bd_is_conditional(bd_importer *bd, const bd_task *task);
// Whether it has a conditional that an abort of the composite above it would ask again.
bool bri_bd_is_watched(bd_importer *bd, const bd_task *task);
// A copy with no label or comments, which stay where the task itself is written.
bri_node *bri_bd_asked_again(bri_job *job, bri_node *node);
// A Sequence or a Selector.
bri_node *bri_bd_in_order(bd_importer *bd, const bd_task *task);

// Aborts that start a group of tasks again (restarts.c)

// Before a child of a composite is translated: has the conditionals in it keep their answers.
void bri_bd_watch(bd_importer *bd, bd_task *child);
// What a task that has been translated as `node` becomes, with what it must keep for that.
bri_node *bri_bd_keep_answer(bd_importer *bd, bd_task *task, bri_node *node);
bri_node *bri_bd_note_end(bd_importer *bd, const bd_task *task, bri_node *node);
// Runs `body`, from its beginning again whenever an answer changes in one of those children.
bri_node *bri_bd_restart_on_change(bd_importer *bd, const bri_list *watched, bri_node *body);
// Calls bri_bd_watch() on the children that can abort a composite of any other kind, and lists
// them.
bri_list bri_bd_watch_children(bd_importer *bd, const bd_task *task);

#endif
