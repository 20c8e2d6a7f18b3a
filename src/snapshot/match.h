// Which node of an edited tree is which node of the old one.
#ifndef BRM_SNAPSHOT_MATCH_H
#define BRM_SNAPSHOT_MATCH_H

#include "snapshot/schema.h"

// Each node's partner, or BRM_NO_NODE. Partners have one role and one name, bar the roots.
typedef struct brm_match {
    brm_node *new_of, *old_of;
    brm_node *next_paired; // by old node, and one more: the first from there on that has a partner
} brm_match;

// False when out of memory.
bool brm_match_schemas(brm_match *match, const brm_tree_schema *from, const brm_tree_schema *to,
                       brm_arena *arena);

#endif
