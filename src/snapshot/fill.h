// What place.c writes into the new record. `part` is NULL for a node that is adopted.
#ifndef BRM_SNAPSHOT_FILL_H
#define BRM_SNAPSHOT_FILL_H

#include "snapshot/migrate.h"

static inline const brm_plan_node *brm_new_node(const brm_migration *m, brm_node id)
{
    return &m->plan->nodes[id];
}

static inline brm_schema_role brm_old_role(const brm_migration *m, const brm_part *part)
{
    return (brm_schema_role)m->from->nodes[part->node].role;
}

static inline void brm_rest_at(brm_migration *m, brm_pc pc)
{
    brm_store_u32(m->record, brm_new_node(m, brm_pc_node(pc))->strand, pc);
}

// Returns false if the node was marked already.
static inline bool brm_mark_node(brm_migration *m, brm_node id)
{
    bool is_new = m->marks[id] != m->mark;
    m->marks[id] = m->mark;
    return is_new;
}

// The state that a node has whether it is kept or adopted, bar its order and its values.
void brm_fill_own_state(brm_migration *m, const brm_part *part, brm_node id);

// Children that were tried stay so, and new ones come last.
void brm_fill_order(brm_migration *m, const brm_part *part, brm_node id, brm_node running);

// A task's or a custom node's. Returns why it cannot, or NULL.
const char *brm_fill_run(brm_migration *m, const brm_part *part, const brm_plan_node *node);

#endif
