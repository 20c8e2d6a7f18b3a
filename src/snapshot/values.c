// Carries variables, arguments and locals through an edit, by name. A local may have become a
// variable or moved to another tree, and the other way round; what finds no place is reported.
#include "snapshot/migrate.h"

static uint32_t find_name(const brm_fields *fields, const char *name, uint32_t likely)
{
    uint32_t place = brm_find_field(fields->infos, fields->count, name, likely);
    return place < fields->count ? place : BRM_NO_FIELD;
}

// As opposed to arguments. A custom node's are not told apart.
static bool has_locals(uint8_t role)
{
    return role != BRM_ROLE_TASK && role != BRM_ROLE_REQUEST && role != BRM_ROLE_CONTROL &&
           role != BRM_ROLE_ITEMS;
}

// A value of the image.
typedef struct old_value {
    const brm_value *value; // NULL for none
    const brm_param_info *info;
    bool *is_carried; // NULL if the tree is unedited
} old_value;

static old_value old_variable(const brm_migration *m, uint32_t i)
{
    return (old_value){&m->image->variables[i], &m->from->variables.infos[i],
                       m->is_carried != NULL ? &m->is_carried[i] : NULL};
}

static old_value old_held(const brm_migration *m, const brm_part *part, uint32_t i)
{
    size_t place = m->from->variables.count + (size_t)(part->held + i - m->image->values);
    return (old_value){&part->held[i], &m->from->nodes[part->node].held.infos[i],
                       m->is_carried != NULL ? &m->is_carried[place] : NULL};
}

// Returns whether the value is now in the record.
static bool carry(brm_migration *m, old_value old, const brm_fields *news, uint32_t i)
{
    brm_conversion done = brm_convert_value(m->intake, *old.value, old.info, &news->infos[i],
                                            brm_field(m->record, news->offsets[i]));
    if (old.is_carried != NULL) {
        *old.is_carried = true;
    }
    if (done.loss != NULL) {
        brm_lose(m, old.info->name, "", done.loss);
    }
    return done.is_stored;
}

// The innermost local of that name whose own tree no longer has it, around or beneath `near`.
static old_value find_stray_local(const brm_migration *m, const brm_part *near, const char *name)
{
    const brm_part *parts = m->image->parts;
    for (const brm_part *part = parts + near->end; part-- != parts;) {
        const brm_schema_node *node = &m->from->nodes[part->node];
        if (parts + part->end <= near || part->standing != BRM_STANDING_RUNNING ||
            !has_locals(node->role)) {
            continue;
        }
        brm_node heir = brm_successor(m, part->node);
        uint32_t i = find_name(&node->held, name, 0);
        if (i != BRM_NO_FIELD &&
            (heir == BRM_NO_NODE || find_name(&m->to->nodes[heir].held, name, i) == BRM_NO_FIELD)) {
            return old_held(m, part, i);
        }
    }
    return (old_value){0};
}

static old_value find_stray(const brm_migration *m, const brm_part *near, const char *name)
{
    old_value local = find_stray_local(m, near, name);
    uint32_t i = local.value == NULL && m->loses_variables ? find_name(&m->from->variables, name, 0)
                                                           : BRM_NO_FIELD;
    return i != BRM_NO_FIELD && m->variables[i] == BRM_NO_FIELD ? old_variable(m, i) : local;
}

void brm_migrate_variables(brm_migration *m)
{
    const brm_fields *news = &m->to->variables;
    m->blank_count = 0;
    if (m->is_carried != NULL) {
        memset(m->is_carried, 0, m->from->variables.count + m->image->value_count);
    }
    for (uint32_t i = 0; i < m->from->variables.count; i++) {
        uint32_t place = m->variables != NULL ? m->variables[i] : i;
        if (place != BRM_NO_FIELD && !carry(m, old_variable(m, i), news, place) &&
            m->blank_count < news->count) {
            m->blanks[m->blank_count++] = news->offsets[place];
        }
    }
    for (uint32_t i = 0; m->gains_variables && i < news->count; i++) {
        old_value local = m->is_new_variable[i]
                              ? find_stray_local(m, m->image->parts, news->infos[i].name)
                              : (old_value){0};
        bool is_blank = local.value != NULL ? !carry(m, local, news, i)
                                            : m->is_new_variable[i] && m->loses_variables;
        if (is_blank && m->blank_count < news->count) {
            m->blanks[m->blank_count++] = news->offsets[i];
        }
    }
}

static bool is_local(const brm_migration *m, brm_node id, uint32_t field)
{
    const brm_plan_node *node = &m->plan->nodes[id];
    const brm_variable *variable =
        field < node->local_count ? node->locals[field].place.variable : NULL;
    return variable != NULL && !variable->is_read_only &&
           (variable->info.is_out || variable->index >= variable->owner->decl.param_count);
}

// A node's own locals go by their places, since an item may have been renamed.
bool brm_fill_held(brm_migration *m, const brm_part *part, const brm_part *near, brm_node id)
{
    const brm_fields *news = &m->to->nodes[id].held;
    const brm_fields *olds = part != NULL ? &m->from->nodes[part->node].held : NULL;
    uint8_t role = m->to->nodes[id].role;
    uint32_t needed = role == BRM_ROLE_ITEMS || role == BRM_ROLE_ENTITY_CLAIM
                          ? m->plan->nodes[id].clause->local_count
                          : 0;
    for (uint32_t i = 0; i < news->count; i++) {
        const char *name = news->infos[i].name;
        uint32_t own = olds == NULL                 ? BRM_NO_FIELD
                       : olds == news || i < needed ? i
                                                    : find_name(olds, name, i);
        old_value old = olds != NULL && own < olds->count ? old_held(m, part, own)
                        : is_local(m, id, i)              ? find_stray(m, near, name)
                                                          : (old_value){0};
        if (old.value != NULL && carry(m, old, news, i)) {
            continue;
        }
        if (i < needed) {
            return false;
        }
        memset(brm_field(m->record, news->offsets[i]), 0,
               brm_size_of(&news->infos[i])); // until it is armed
        brm_arm_later(m, id, i);
    }
    return true;
}

static bool is_blank(const brm_migration *m, const brm_place *place)
{
    bool found = false;
    for (uint32_t i = 0; i < m->blank_count; i++) {
        found |= m->blanks[i] == place->offset;
    }
    for (const brm_arming *arming = m->armings; arming < m->armings + m->arming_count; arming++) {
        found |=
            arming->field != BRM_NO_FIELD && is_local(m, arming->node, arming->field) &&
            m->plan->nodes[arming->node].locals[arming->field].place.variable == place->variable;
    }
    return found && !place->is_shared;
}

// The blank values that the node writes, as a wake set.
static uint64_t blanks_written(const brm_migration *m, const brm_plan_node *node)
{
    uint64_t written =
        node->kind == BRM_CLAUSE_SET && is_blank(m, node->places) ? node->places->bit : 0;
    bool is_leaf = node->kind == BRM_CLAUSE_ACTION || node->kind == BRM_CLAUSE_TASK ||
                   node->kind == BRM_CLAUSE_DECORATOR || node->kind == BRM_CLAUSE_COMPOSITE;
    for (uint32_t i = 0; is_leaf && i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        if (node->clause->symbol->params[i]->info.is_out && arg->kind == BRM_TERM_VARIABLE &&
            is_blank(m, &arg->place)) {
            written |= arg->place.bit;
        }
    }
    return written;
}

brm_node brm_writer_of_blank(const brm_migration *m, brm_node sequence, brm_node child)
{
    const brm_plan_node *nodes = m->plan->nodes;
    if (m->blank_count == 0 && m->arming_count == 0) {
        return BRM_NO_NODE;
    }
    uint64_t needed = 0;
    for (brm_node later = child; later < nodes[sequence].end; later = nodes[later].end) {
        needed |= nodes[later].reads;
    }
    for (brm_node id = sequence + 1, earlier = id; id < child; id++) {
        earlier = nodes[id].parent == sequence ? id : earlier;
        if ((blanks_written(m, &nodes[id]) & needed) != 0) {
            return earlier;
        }
    }
    return BRM_NO_NODE;
}

static bool is_zero(const brm_value *value)
{
    brm_value zero = brm_zero(value->type);
    bool are_zero = true;
    for (uint32_t i = 0; value->type == BRM_STRUCT && are_zero && i < brm_count_items(*value);
         i++) {
        brm_value field = brm_get_item(*value, i);
        are_zero = is_zero(&field);
    }
    return value->type == BRM_STRUCT ? are_zero : brm_same_value(value, &zero);
}

// One that is no longer held may have become a constant, or stand for the caller's variable.
static bool is_parameter(const brm_symbol *tree, const char *name)
{
    bool found = false;
    for (uint32_t i = 0; tree != NULL && i < tree->decl.param_count; i++) {
        found |= strcmp(tree->params[i]->info.name, name) == 0;
    }
    return found;
}

static bool was_carried(old_value old)
{
    return old.is_carried == NULL || *old.is_carried;
}

// A zero is no loss, unless something new may be taking its place with another first value.
static void report_lost_locals(const brm_migration *m, const brm_part *part)
{
    const brm_fields *olds = &m->from->nodes[part->node].held;
    brm_node heir = brm_successor(m, part->node);
    for (uint32_t i = 0; i < olds->count; i++) {
        old_value old = old_held(m, part, i);
        if (!was_carried(old) && (!is_zero(old.value) || m->arming_count > 0) &&
            !brm_is_own_local(old.info->name) &&
            !is_parameter(heir != BRM_NO_NODE ? m->plan->nodes[heir].clause->symbol : NULL,
                          old.info->name)) {
            brm_lose(m, old.info->name, "", "it is no longer a local of its tree");
        }
    }
}

void brm_report_lost_values(const brm_migration *m)
{
    for (uint32_t i = 0; m->loses_variables && i < m->from->variables.count; i++) {
        old_value old = old_variable(m, i);
        bool is_field = strchr(old.info->name, '.') != NULL;
        if (!was_carried(old) && (!is_zero(old.value) || (m->gains_variables && !is_field))) {
            brm_lose(m, old.info->name, "", "it is no longer an agent's variable");
        }
    }
    for (uint32_t at = 0; m->is_carried != NULL && at < m->image->part_count; at++) {
        const brm_part *part = &m->image->parts[at];
        if (part->fate != BRM_FATE_LOST && part->standing == BRM_STANDING_RUNNING &&
            (part->fate == BRM_FATE_KEPT || m->from->nodes[part->node].role != BRM_ROLE_CALL) &&
            has_locals(m->from->nodes[part->node].role)) {
            report_lost_locals(m, part);
        }
    }
}
