// Gives a node that goes on, or is adopted, its own state in the new record.
#include "snapshot/fill.h"

#include "tick/kept_open.h"
#include "tick/order.h"

// Returns why it cannot, or NULL.
static const char *fill_block(brm_migration *m, const brm_part *part, const brm_plan_node *node)
{
    const brm_state_block *def = &node->binding->state;
    void *state = memset(brm_field(m->record, node->block), 0, def->size);
    if (part->block_form == BRM_BLOCK_TRANSFERRED && def->transfer != NULL) {
        return brm_transfer_in(node->binding, state, m->intake, part->block, part->block_size,
                               part->version)
                   ? NULL
                   : "its transfer hook refused the saved state";
    }
    if (part->block_form == BRM_BLOCK_REFUSED) {
        return def->transfer != NULL ? "its transfer hook refused to save it"
                                     : "its state holds a string, and has no transfer hook";
    }
    bool fits = part->block_form == BRM_BLOCK_LIVE ||
                (part->block_form == BRM_BLOCK_BYTES && def->transfer == NULL &&
                 part->version == def->version && part->state_size == def->size);
    if (!fits) {
        return "its state was saved under another version, size or transfer hook";
    }
    memcpy(state, part->block, part->block_size);
    return part->block_form == BRM_BLOCK_BYTES ? brm_remap_block(m->intake, def, state) : NULL;
}

const char *brm_fill_run(brm_migration *m, const brm_part *part, const brm_plan_node *node)
{
    brm_time wake = brm_migrated_deadline(m, part->left, NULL);
    if (node->kind != BRM_CLAUSE_TASK) {
        wake = node->binding->update != NULL ? wake : BRM_NEVER;
    } else if (part->outcome != BRM_OUTCOME_NONE) {
        wake = part->outcome == BRM_OUTCOME_SUCCESS ? BRM_FINISHED_SUCCESS : BRM_FINISHED_FAILURE;
    }
    brm_store_time(m->record, node->state + BRM_LEAF_WAKE, wake);
    brm_store_u32(m->record, node->state + BRM_LEAF_TICKET, part->count);
    return fill_block(m, part, node);
}

// The longest that a wait, a timeout or a graph's timer can be, if that is known.
static const brm_expr *longest_time(const brm_plan_node *node)
{
    if (node->second == NULL) {
        return node->value;
    }
    if (node->value->kind != BRM_TERM_CONSTANT || node->second->kind != BRM_TERM_CONSTANT) {
        return NULL;
    }
    return node->value->constant.as_duration > node->second->constant.as_duration ? node->value
                                                                                  : node->second;
}

static void fill_timer(brm_migration *m, const brm_part *part, brm_node id)
{
    const brm_plan_node *node = brm_new_node(m, id);
    if (part == NULL) {
        brm_arm_later(m, id, BRM_NO_FIELD);
        return;
    }
    bool has_fired = node->kind == BRM_CLAUSE_HANDLE_TIMER && part->left == BRM_NEVER;
    brm_time time = brm_migrated_deadline(m, part->left, has_fired ? NULL : longest_time(node));
    bool stays_frozen = part->is_frozen && node->third != NULL;
    brm_store_time(m->record, node->state, stays_frozen ? -1 - (time - m->image->clock) : time);
}

static void fill_loop(brm_migration *m, const brm_part *part, brm_node id)
{
    const brm_plan_node *node = brm_new_node(m, id);
    if (node->value == NULL) {
        return;
    }
    bool is_over_limit = part != NULL && node->value->kind == BRM_TERM_CONSTANT &&
                         (int32_t)part->count > node->value->constant.as_int;
    if (part == NULL || part->count == 0 || is_over_limit) {
        brm_arm_later(m, id, BRM_NO_FIELD);
    } else {
        brm_store_u32(m->record, node->state, part->count);
    }
}

// Timers that the state had go on, and those that are new to it start now.
static void fill_timers(brm_migration *m, const brm_part *part, brm_node id)
{
    const brm_part *parts = m->image->parts;
    const brm_part *end = part != NULL ? parts + part->end : NULL;
    for (const brm_part *timer = part != NULL ? part + 1 : NULL; timer != end;
         timer = parts + timer->end) {
        brm_node handler = brm_successor(m, timer->node);
        if (brm_old_role(m, timer) == BRM_ROLE_TIMER && timer->standing == BRM_STANDING_RUNNING &&
            handler != BRM_NO_NODE && brm_new_node(m, handler)->parent == id) {
            brm_mark_node(m, handler);
            fill_timer(m, timer, handler);
        }
    }
    const brm_plan_node *node = brm_new_node(m, id);
    for (uint32_t i = 0;
         i < node->child_count && brm_is_handler(brm_new_node(m, node->children[i])); i++) {
        brm_node handler = node->children[i];
        if (brm_new_node(m, handler)->kind == BRM_CLAUSE_HANDLE_TIMER &&
            brm_mark_node(m, handler)) {
            fill_timer(m, NULL, handler);
        }
    }
}

static void add_to_order(brm_migration *m, const brm_plan_node *node, brm_node child,
                         uint32_t *count)
{
    if (child != BRM_NO_NODE && brm_mark_node(m, child)) {
        brm_store_order(m->record, node, ++*count, brm_new_node(m, child)->ordinal);
    }
}

void brm_fill_order(brm_migration *m, const brm_part *part, brm_node id, brm_node running)
{
    const brm_plan_node *node = brm_new_node(m, id);
    uint32_t old_count = part != NULL ? m->from->nodes[part->node].child_count : 0;
    uint32_t tried = part != NULL ? part->count : 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tried; i++) {
        add_to_order(m, node, brm_heir_of(m, part->order[i], id), &count);
    }
    add_to_order(m, node, running, &count);
    brm_store_order(m->record, node, 0, count);
    for (uint32_t i = tried; i < old_count; i++) {
        add_to_order(m, node, brm_heir_of(m, part->order[i], id), &count);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        add_to_order(m, node, node->children[i], &count);
    }
}

static void open_strands(brm_migration *m, brm_node id)
{
    const brm_plan_node *node = brm_new_node(m, id);
    brm_rest_at(m, brm_at(id));
    brm_store_u32(m->record, node->state + BRM_PARALLEL_SUCCESSES, 0);
    brm_store_u32(m->record, node->state + BRM_PARALLEL_FAILURES, 0);
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_store_u32(m->record, brm_new_node(m, node->children[i])->strand, BRM_PC_FRESH);
    }
}

void brm_fill_own_state(brm_migration *m, const brm_part *part, brm_node id)
{
    switch (m->to->nodes[id].role) {
    case BRM_ROLE_WAIT:
    case BRM_ROLE_TIMEOUT:
        fill_timer(m, part, id);
        break;
    case BRM_ROLE_FINALLY:
        if (brm_new_node(m, id)->clause->lasts) {
            fill_timer(m, part, id);
        }
        break;
    case BRM_ROLE_LOOP:
        fill_loop(m, part, id);
        break;
    case BRM_ROLE_PAIR:
    case BRM_ROLE_PARALLEL:
        open_strands(m, id);
        break;
    case BRM_ROLE_GRAPH:
    case BRM_ROLE_STATE:
        fill_timers(m, part, id);
        break;
    default:
        break;
    }
}

// Returns why it cannot, or NULL. What would have to be worked out afresh cannot be, until the node
// is entered.
static const char *fill_open(brm_migration *m, const brm_part *part, brm_node id)
{
    brm_record *record = m->record;
    m->record = brm_open_view(m->plan, record, id);
    m->arming_count = 0;
    brm_fill_held(m, part, part, id);
    brm_fill_own_state(m, part, id);
    const char *why = m->arming_count > 0 ? "it was kept open, and has been edited"
                      : brm_old_role(m, part) == BRM_ROLE_TASK
                          ? brm_fill_run(m, part, brm_new_node(m, id))
                          : NULL;
    m->record = record;
    return why;
}

void brm_place_open(brm_migration *m, const brm_memory *memory)
{
    brm_part *part = memory->open;
    const brm_schema_node *old = &m->from->nodes[part->node];
    brm_node id = brm_successor(m, part->node);
    bool has_place = id != BRM_NO_NODE && brm_new_node(m, id)->opening != 0 &&
                     m->to->nodes[id].role == old->role;
    const char *why = has_place ? fill_open(m, part, id) : "it was kept open, and no longer can be";
    part->fate = why == NULL ? BRM_FATE_KEPT : BRM_FATE_LOST;
    if (why != NULL) {
        brm_lose(m, old->name, old->label, why);
        return;
    }
    uint32_t ordinal = brm_place_in_series(m, part->node, (uint32_t)memory->value.as_int, id);
    brm_store_u32(m->record, brm_open_mark(m->plan, brm_new_node(m, id)), ordinal + 1);
}
