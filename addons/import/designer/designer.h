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
    // Of a component.
    bool runs_once;
    const char *external_guid;
    brm_position external_position;
    const imp_json *overrides; // its own JSON, once `json` is the external tree's
} bd_behavior;

// Of bd_behavior (asset.c).
imp_list bd_read_asset(imp_job *job, brm_source source);

typedef struct bd_task {
    const imp_json *json;
    const char *type;
    const char *stock_type; // without its namespace if Behavior Designer supplies it; else NULL
    imp_list children;      // those that are enabled
    imp_list disabled;      // of imp_json
    imp_node *node;         // once it has been translated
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
    brm_name_table variables, interruptions; // of the tree being translated
} bd_importer;

// The rest of the project (project.c)

void bd_follow_external(imp_job *job, bd_behavior *behavior);
void bd_read_classes(bd_importer *bd);
// "Action" or "Conditional", if the user or the C# says which; else NULL.
const char *bd_kind_of(bd_importer *bd, const char *type);

// Tasks (tree.c)

bd_task *bd_read_task(bd_importer *bd, const imp_json *json, unsigned depth);
bd_type *bd_type_of(bd_importer *bd, const bd_task *task);
imp_node *bd_translate(bd_importer *bd, bd_task *task);
imp_list bd_translate_children(bd_importer *bd, const bd_task *task);

// Fields and variables (fields.c)

void bd_declare_variables(bd_importer *bd, const imp_list *variables);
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
imp_var *bd_interruption(bd_importer *bd, const char *id);
enum {
    BD_INTERRUPT_WITH_SUCCESS = 1,
    BD_INTERRUPT_WITH_FAILURE = 2,
};

// Conditional aborts (aborts.c)

bool bd_has_abort(const bd_task *task);
// For any other composite, once its children are translated.
void bd_warn_of_lost_aborts(bd_importer *bd, const bd_task *task);
// A Sequence or a Selector.
imp_node *bd_in_order(bd_importer *bd, const bd_task *task);

#endif
