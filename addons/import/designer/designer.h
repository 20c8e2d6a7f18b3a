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
    const imp_json *json; // NULL if it is empty
    imp_list guids;       // of the Unity objects that its fields refer to by number; "" for none
    // Of a component.
    bool runs_once;
    const char *external_guid;
    brm_position external_position;
    const imp_json *overrides; // its own JSON, once `json` is the external tree's
} bd_behavior;

// Of bd_behavior (asset.c).
imp_list bd_read_asset(imp_job *job, brm_source source);

// The asset that a task was read from: the tree's own, or one that a reference has put in it.
typedef struct bd_origin {
    const bd_behavior *behavior;
    struct bd_origin *outer;  // that holds the reference; NULL for the tree's own
    const imp_json *settings; // the reference's values for variables
    brm_name_table variables, interruptions;
    bool is_declared; // its variables are
} bd_origin;

typedef struct bd_task {
    const imp_json *json;
    bd_origin *origin;
    bool is_referred_to; // it is the root of another asset
    const char *type;
    const char *stock_type; // without its namespace if Behavior Designer supplies it; else NULL
    imp_list children;      // those that are enabled
    imp_list disabled;      // of imp_json
    imp_node *node;         // once it has been translated
    // For restarts.c.
    imp_node *question; // a conditional's `node`, but for keeping its answer
    imp_var *answer, *has_ended;
    imp_var *is_owed; // an event that has been taken, and that the task is yet to see
} bd_task;

// What all the tasks of one custom type have in common.
typedef struct bd_type {
    bool is_conditional;
    bool is_known, is_guess, has_output, has_many_children;
    brm_name_table constant_fields;
} bd_type;

typedef struct bd_importer {
    imp_job *job;
    brm_name_table types, globals, base_classes;
    brm_name_table assets_by_guid, paths_by_guid;
    size_t paths_seen; // how many of the project's have been looked at for a guid
    size_t tasks_read;
} bd_importer;

// The rest of the project (project.c)

void bd_follow_external(bd_importer *bd, bd_behavior *behavior);
// Adds the roots of the trees that a Behavior Tree Reference stands for. False, with none added, if
// one is not in the project.
bool bd_follow_reference(bd_importer *bd, const bd_task *reference, imp_list *tasks,
                         unsigned depth);
void bd_warn_of_reference(bd_importer *bd, const bd_task *reference);

// Kinds of task (kinds.c)

void bd_read_classes(bd_importer *bd);
bd_type *bd_type_of(bd_importer *bd, const bd_task *task);
// Call it for each task, once its children have been read.
void bd_learn_type(bd_importer *bd, const bd_task *task);

// Tasks (tree.c)

bd_task *bd_read_task(bd_importer *bd, bd_origin *origin, const imp_json *json, unsigned depth);
// Adds it to the tasks or, for a reference, what it stands for. One that is disabled adds nothing.
void bd_add_task(bd_importer *bd, bd_origin *origin, const imp_json *json, imp_list *tasks,
                 unsigned depth);
imp_node *bd_translate(bd_importer *bd, bd_task *task);
imp_list bd_translate_children(bd_importer *bd, const bd_task *task);

// Fields and variables (fields.c)

// Once for each origin.
void bd_declare_variables(bd_importer *bd, bd_origin *origin);
// NULL for a member that is not a field.
const char *bd_field_name(const imp_json *member);
const imp_json *bd_field(const bd_task *task, const char *name);
bool bd_names_variable(const imp_json *field);
// Zero for a field that is absent.
imp_expr *bd_value(bd_importer *bd, const bd_task *task, const char *name);
// A setting that must be known now.
bool bd_flag(bd_importer *bd, const bd_task *task, const char *name);
bool bd_is_output_name(const char *field_name);
imp_node *bd_pass_fields(bd_importer *bd, const bd_task *task, imp_node *call);

// The tasks that come with it (parents.c, leaves.c). Each gives NULL for one that it does not know.

imp_node *bd_stock_parent(bd_importer *bd, bd_task *task);
imp_node *bd_stock_leaf(bd_importer *bd, const bd_task *task);
// What a Perform Interruption sets to end the Interrupt with that ID.
imp_var *bd_interruption(bd_importer *bd, const bd_task *task, const char *id);
enum {
    BD_INTERRUPT_WITH_SUCCESS = 1,
    BD_INTERRUPT_WITH_FAILURE = 2,
};

// Conditional aborts (aborts.c)

bool bd_has_abort(const bd_task *task);
bool bd_aborts_self(const bd_task *task);
bool bd_is_conditional(bd_importer *bd, const bd_task *task);
// Whether it has a conditional that an abort of the composite above it would ask again.
bool bd_is_watched(bd_importer *bd, const bd_task *task);
// A copy with no label or comments, which stay where the task itself is written.
imp_node *bd_asked_again(imp_job *job, imp_node *node);
// A Sequence or a Selector.
imp_node *bd_in_order(bd_importer *bd, const bd_task *task);

// Aborts that start a group of tasks again (restarts.c)

// Before a child of a composite is translated: has the conditionals in it keep their answers.
void bd_watch(bd_importer *bd, bd_task *child);
// What a task that has been translated as `node` becomes, with what it must keep for that.
imp_node *bd_keep_answer(bd_importer *bd, bd_task *task, imp_node *node);
imp_node *bd_note_end(bd_importer *bd, const bd_task *task, imp_node *node);
// Runs `body`, from its beginning again whenever an answer changes in one of those children.
imp_node *bd_restart_on_change(bd_importer *bd, const imp_list *watched, imp_node *body);
// Calls bd_watch() on the children that can abort a composite of any other kind, and lists them.
imp_list bd_watch_children(bd_importer *bd, const bd_task *task);

#endif
