// The Behavior3 importer's parts.
#ifndef IMPORT_BEHAVIOR3_H
#define IMPORT_BEHAVIOR3_H

#include "draft/draft.h"
#include "read/json.h"

typedef struct b3_importer {
    bri_job *job;
    brm_name_table trees_by_id, custom_types;
    brm_name_table types_with_many_children;
    brm_name_table trees_by_file, trees_by_path, variables; // of nested trees
    const bri_json *nodes;                                  // of the tree being translated
    brm_name_table visits; // from a node's id to whether it is still open
    size_t translated;
    unsigned depth;
} b3_importer;

typedef struct b3_node {
    const bri_json *json;
    const char *type;
    const char *title;
    bool is_title_used;     // as something other than a label
    bri_list children;      // of bri_node
    bri_list child_sources; // of bri_json
} b3_node;

bri_expr *bri_b3_literal(bri_job *job, const bri_json *value);
// NULL if the node has no such property, or it is blank. Marks it as used.
bri_expr *bri_b3_property(b3_importer *b3, const bri_json *node, const char *name);
// `{{name}}` is a property of the tree; anything else is a literal.
bri_expr *bri_b3_text_value(b3_importer *b3, const char *text);
// The only child; or, with a warning, `failure`.
bri_node *bri_b3_child(b3_importer *b3, const b3_node *node);

// Each gives NULL for a type that it does not know.
bri_node *bri_b3_standard_node(b3_importer *b3, b3_node *node);
bri_node *bri_b3_bot_army_node(b3_importer *b3, b3_node *node);

// A file of the other editor of that name (nested.c).
bool bri_b3_is_nested(const bri_json *file);
// Translates it, unless that is done or under way.
bri_decl *bri_b3_nested_tree(b3_importer *b3, const bri_json *file);

#endif
