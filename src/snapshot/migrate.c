// All of a migration but the running nodes, which are place.c's.
#include "snapshot/migrate.h"

#include "tick/routines.h"
#include "tick/running.h"
#include "tick/visit.h"

// For each of one list of names, its place in another. A name is `stride` bytes after the last.
static uint32_t *match_names(brm_arena *arena, const void *olds, uint32_t old_count,
                             const void *news, uint32_t new_count, size_t stride)
{
    brm_name_table table = {0};
    for (uint32_t i = 0; i < new_count; i++) {
        const char *const *name = (const void *)((const char *)news + i * stride);
        brm_name_table_put(&table, arena, *name, strlen(*name), name);
    }
    uint32_t *places = brm_arena_allocate(arena, old_count, sizeof *places);
    for (uint32_t i = 0; places != NULL && i < old_count; i++) {
        const char *const *name = (const void *)((const char *)olds + i * stride);
        const char *found = brm_name_table_find(&table, *name, strlen(*name));
        places[i] = found != NULL ? (uint32_t)((size_t)(found - (const char *)news) / stride)
                                  : BRM_NO_FIELD;
    }
    return places;
}

static void find_new_variables(brm_migration *m)
{
    for (uint32_t i = 0; i < m->to->variables.count; i++) {
        m->is_new_variable[i] = true;
    }
    for (uint32_t i = 0; i < m->from->variables.count; i++) {
        if (m->variables[i] != BRM_NO_FIELD) {
            m->is_new_variable[m->variables[i]] = false;
        } else {
            m->loses_variables = true;
        }
    }
    for (uint32_t i = 0; i < m->to->variables.count; i++) {
        m->gains_variables |= m->is_new_variable[i];
    }
}

bool brm_prepare_migration(brm_migration *migration, const brm_tree_schema *from,
                           const brm_plan *plan, brm_arena *arena)
{
    const brm_tree_schema *to = plan->schema;
    migration->from = from;
    migration->to = to;
    migration->plan = plan;
    migration->armings = brm_arena_allocate(arena, to->node_count + to->image->value_capacity,
                                            sizeof *migration->armings);
    migration->marks = brm_arena_allocate(arena, to->node_count, sizeof *migration->marks);
    if (from == to) {
        return !arena->failed;
    }
    migration->variables =
        match_names(arena, from->variables.infos, from->variables.count, to->variables.infos,
                    to->variables.count, sizeof(brm_param_info));
    migration->events = match_names(arena, from->events, from->event_count, to->events,
                                    to->event_count, sizeof(char *));
    size_t value_count = from->variables.count;
    for (brm_node id = 0; id < from->node_count; id++) {
        const brm_schema_node *node = &from->nodes[id];
        value_count += (size_t)node->held.count * (brm_is_openable(node) ? 2 : 1);
    }
    migration->is_carried = brm_arena_allocate(arena, value_count, sizeof(bool));
    migration->blanks = brm_arena_allocate(arena, to->variables.count, sizeof *migration->blanks);
    migration->is_new_variable = brm_arena_allocate(arena, to->variables.count, sizeof(bool));
    if (!brm_match_schemas(&migration->match, from, to, arena) || arena->failed) {
        return false;
    }
    find_new_variables(migration);
    return true;
}

void brm_lose(const brm_migration *migration, const char *name, const char *label, const char *why)
{
    if (migration->report != NULL) {
        migration->report(migration->context, (brm_loss){name, label, why});
    }
}

brm_time brm_migrated_deadline(const brm_migration *migration, brm_time left, const brm_expr *limit)
{
    if (limit != NULL && limit->kind == BRM_TERM_CONSTANT && left > 0 &&
        limit->constant.as_duration < BRM_TIME_MAX && limit->constant.as_duration < left) {
        left = limit->constant.as_duration > 0 ? limit->constant.as_duration : 0;
    }
    if (left == BRM_NEVER) {
        return BRM_NEVER;
    }
    brm_time deadline = migration->image->clock + left;
    return deadline > 0 ? deadline : 0;
}

// Among the memories of one name, it keeps its turn. Returns BRM_NO_FIELD if it has none.
static uint32_t find_memory(const brm_fields *olds, uint32_t old, const brm_fields *news)
{
    const char *name = olds->infos[old].name;
    uint32_t first = olds != news ? brm_find_field(olds->infos, olds->count, name, 0) : 0;
    uint32_t place =
        olds != news ? brm_find_field(news->infos, news->count, name, 0) + old - first : old;
    return place < news->count && strcmp(news->infos[place].name, name) == 0 ? place : BRM_NO_FIELD;
}

uint32_t brm_place_in_series(const brm_migration *m, brm_node old, uint32_t distance, brm_node id)
{
    const brm_schema_node *olds = m->from->nodes;
    brm_node heir = BRM_NO_NODE;
    for (brm_node child = old + 1; heir == BRM_NO_NODE && child < olds[old].end;
         child = olds[child].end) {
        heir = child - old >= distance ? brm_heir_of(m, child, id) : BRM_NO_NODE;
    }
    return heir != BRM_NO_NODE ? m->plan->nodes[heir].ordinal : 0;
}

// Returns whether it found a place.
static bool migrate_memory(brm_migration *m, const brm_memory *memory)
{
    brm_node id = brm_successor(m, memory->node);
    const brm_fields *olds = &m->from->nodes[memory->node].memories;
    const brm_fields *news = id != BRM_NO_NODE ? &m->to->nodes[id].memories : NULL;
    uint32_t field = news != NULL ? find_memory(olds, memory->field, news) : BRM_NO_FIELD;
    brm_value value = brm_zero(field != BRM_NO_FIELD ? news->infos[field].type : BRM_NONE);
    if (field == BRM_NO_FIELD ||
        !brm_convert_value(m->intake, memory->value, &olds->infos[memory->field],
                           &news->infos[field], &value.as_vec3)
             .is_stored) {
        return false;
    }
    const brm_expr *source = news->sources[field];
    uint32_t offset = news->offsets[field];
    if (source == NULL && value.type == BRM_INT) {
        bool resumes = m->plan->nodes[id].clause->resumes;
        brm_store_u32(m->record, offset,
                      resumes ? brm_place_in_series(m, memory->node, (uint32_t)value.as_int, id)
                              : 0);
    } else if (source == NULL) {
        brm_store_time(m->record, offset,
                       brm_migrated_deadline(m, memory->left, m->plan->nodes[id].value));
    } else if (source->kind == BRM_TERM_HOLD) {
        brm_store_u8(m->record, offset + BRM_HOLD_HAS_VALUE, 1);
        brm_store_time(m->record, offset + BRM_HOLD_UNTIL,
                       brm_migrated_deadline(m, memory->left, &source->operands[1]));
        brm_store_at(brm_field(m->record, offset + BRM_HOLD_VALUE), &value);
    } else {
        brm_store_u8(m->record, offset + BRM_STOPWATCH_PHASE,
                     value.as_bool ? BRM_IS_TRUE : BRM_WAS_TRUE);
        brm_store_time(m->record, offset + BRM_STOPWATCH_SINCE,
                       m->image->clock -
                           (memory->left < BRM_TIME_MAX ? memory->left : BRM_TIME_MAX));
    }
    return true;
}

// Fills in what follows from where the agent rests.
static void note_running(void *context, brm_node id, brm_node child)
{
    brm_migration *m = context;
    const brm_plan_node *node = &m->plan->nodes[id];
    if (node->clause->resumes) {
        brm_store_u32(m->record, m->plan->memory + node->memory, m->plan->nodes[child].ordinal);
    }
    for (uint32_t i = 0; node->kind == BRM_CLAUSE_STATE && i < node->arg_count; i++) {
        uint32_t offset = node->args[i].place.offset;
        brm_store_int(m->record, offset, brm_load_int(m->record, offset) + 1);
    }
}

// A request that was being played by a state that is no longer live has failed.
static void post_request(brm_migration *m, const brm_part *part)
{
    static const uint8_t phases[] = {
        [BRM_OUTCOME_SUCCESS] = BRM_MAIL_SUCCEEDED, [BRM_OUTCOME_FAILURE] = BRM_MAIL_FAILED,
        [BRM_OUTCOME_ASKED] = BRM_MAIL_ASKED,       [BRM_OUTCOME_REFUSED] = BRM_MAIL_REFUSED,
        [BRM_OUTCOME_PLAYING] = BRM_MAIL_PLAYING,
    };
    uint32_t mailbox = m->plan->layout->mailbox;
    brm_node asker = brm_successor(m, part->node);
    brm_node player = brm_successor(m, part->player);
    bool is_abandoned = part->outcome == BRM_OUTCOME_PLAYING &&
                        (player == BRM_NO_NODE || !brm_is_running(m->plan, m->record, player));
    brm_store_u8(m->record, m->plan->nodes[asker].state + BRM_REQUEST_SENT, true);
    brm_store_u8(m->record, mailbox + BRM_MAIL_PHASE,
                 is_abandoned ? BRM_MAIL_FAILED : phases[part->outcome]);
    brm_store_u32(m->record, mailbox + BRM_MAIL_ASKER, asker);
    brm_store_u32(m->record, mailbox + BRM_MAIL_STATE, player);
}

static void migrate_mailbox(brm_migration *m)
{
    for (uint32_t i = 0; i < m->image->part_count; i++) {
        const brm_part *part = &m->image->parts[i];
        if (m->from->nodes[part->node].role == BRM_ROLE_REQUEST && part->fate == BRM_FATE_KEPT &&
            part->outcome != BRM_OUTCOME_NONE) {
            post_request(m, part);
            return;
        }
    }
}

// What the flags say of the root must agree with where it now rests.
static unsigned root_flags(const brm_migration *m)
{
    const brm_plan *plan = m->plan;
    const brm_plan_node *body = &plan->nodes[plan->root + 1];
    if (m->record->pc == brm_before(0)) {
        return BRM_READY;
    }
    bool may_be_gated = brm_load_u32(m->record, body->strand) == brm_before(plan->root + 1) &&
                        (body->kind == BRM_CLAUSE_PRIORITY || body->kind == BRM_CLAUSE_UTILITY) &&
                        body->clause->period > 0 && !plan->symbol->is_once;
    if (!may_be_gated || !m->image->is_gated) {
        return m->image->status;
    }
    return m->image->status | BRM_AGENT_GATED | (m->image->just_ended ? BRM_AGENT_JUST_ENDED : 0U);
}

void brm_migrate(brm_migration *m, brm_image *image, brm_record *record)
{
    const brm_layout *layout = m->plan->layout;
    m->image = image;
    m->record = record;
    memcpy(record, layout->blank, layout->size);
    memset(brm_field(record, layout->size), 0, m->plan->size - layout->size);
    record->random = image->random;
    record->phase = image->phase;
    brm_store_u32(record, BRM_TICKET_COUNTER, image->tickets);
    brm_migrate_variables(m);
    for (uint32_t i = 0; i < image->memory_count; i++) {
        const brm_memory *memory = &image->memories[i];
        const brm_schema_node *owner = &m->from->nodes[memory->node];
        const char *name = owner->memories.infos[memory->field].name;
        if (memory->open != NULL) {
            brm_place_open(m, memory);
        } else if (!migrate_memory(m, memory) && memory->left > 0 &&
                   strcmp(name, BRM_STOPWATCH_NAME) != 0) {
            brm_lose(m, name, owner->label,
                     "it is no longer in the tree, and its timer is dropped");
        }
    }
    brm_place_parts(m);
    brm_report_lost_values(m);
    brm_each_running(m->plan, record, 0, note_running, m);
    if (layout->mailbox != 0) {
        migrate_mailbox(m);
    }
    brm_set_flags(record, 0,
                  root_flags(m) | (image->rethinks ? BRM_AGENT_RETHINK : 0U) |
                      (image->is_paused ? BRM_AGENT_PAUSED : 0U) |
                      (image->is_stopped ? BRM_AGENT_STOPPED : 0U) |
                      (image->interval != 0 ? BRM_AGENT_SLOWED : 0U));
}

void brm_arm(brm_thread *thread, brm_arming arming)
{
    const brm_plan_node *node = brm_node_of(thread, arming.node);
    const brm_schema_node *drawn = &thread->plan->schema->nodes[arming.node];
    if (arming.field != BRM_NO_FIELD) {
        brm_evaluate_into(thread, drawn->held.sources[arming.field],
                          drawn->held.offsets[arming.field]);
    } else if (drawn->role == BRM_ROLE_LOOP) {
        int32_t passes = brm_cell_int(brm_evaluate(thread, node->value));
        brm_store_int(thread->vm.record, node->state, passes > 1 ? passes : 1);
    } else {
        brm_store_time(thread->vm.record, node->state, brm_draw_deadline(thread, arming.node));
    }
}
