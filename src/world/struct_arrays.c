// A list of structs to and from a C array, for those who would find a brm_value a field too slow.
#include "world/admit.h"
#include "world/schedule.h"
#include "world/variables.h"

// The type of the list's items, if the layout describes just that and every field is plain.
static const brm_aggregate *match(const brm_aggregate *list, const brm_struct_layout *layout)
{
    const brm_aggregate *item = list != NULL && list->capacity > 0 ? list->fields->aggregate : NULL;
    if (item == NULL || layout == NULL || item->capacity > 0 ||
        item->field_count != layout->member_count) {
        return NULL;
    }
    for (uint32_t i = 0; i < item->field_count; i++) {
        brm_type type = item->fields[i].type;
        if (type != layout->members[i].type || type == BRM_STRING || brm_is_aggregate(type)) {
            return NULL;
        }
    }
    return item;
}

static brm_result read_list(brm_world *world, brm_agent agent, brm_var var,
                            const brm_struct_layout *layout, brm_value *list,
                            const brm_aggregate **item)
{
    brm_result result = brm_get(world, agent, var, list);
    if (result != BRM_OK) {
        return result;
    }
    *item = match(list->type == BRM_LIST ? brm_type_of_view(list) : NULL, layout);
    if (*item == NULL) {
        brm_fail(&world->fault, BRM_ERROR_TYPE,
                 "`%s` is not a list of structs whose fields are as the layout has them",
                 world->core->registry.names[var.id]->text);
        return BRM_ERROR_TYPE;
    }
    return BRM_OK;
}

brm_result brm_get_structs(brm_world *world, brm_agent agent, brm_var var,
                           const brm_struct_layout *layout, void *array, uint32_t capacity,
                           uint32_t *count)
{
    brm_value list;
    const brm_aggregate *item;
    brm_result result = read_list(world, agent, var, layout, &list, &item);
    if (result != BRM_OK || array == NULL || count == NULL) {
        return result != BRM_OK ? result
                                : brm_refuse_null(world, count == NULL ? "count" : "array");
    }
    uint32_t stored = brm_u32_at(list.as_aggregate.content);
    uint32_t wanted = *count = stored < capacity ? stored : capacity;
    for (uint32_t field = 0; field < item->field_count; field++) {
        brm_type type = item->fields[field].type;
        const char *from =
            (const char *)list.as_aggregate.content + BRM_LIST_HEADER + item->offsets[field];
        char *to = (char *)array + layout->members[field].offset;
        for (uint32_t i = 0; i < wanted; i++, from += item->size, to += layout->size) {
            brm_store_cell(to, type, brm_load_cell(from, type));
        }
    }
    return BRM_OK;
}

// False if an enum has no such member.
static bool pack(char *content, const brm_aggregate *item, const brm_struct_layout *layout,
                 const char *array, uint32_t count)
{
    brm_put_u32_at(content, count);
    for (uint32_t field = 0; count > 0 && field < item->field_count; field++) {
        const brm_param_info *info = &item->fields[field];
        brm_type type = info->type;
        bool needs_taming = type == BRM_FLOAT || type == BRM_VEC3 || type == BRM_DURATION;
        const char *from = array + layout->members[field].offset;
        char *to = content + BRM_LIST_HEADER + item->offsets[field];
        for (uint32_t i = 0; i < count; i++, from += layout->size, to += item->size) {
            brm_cell cell = brm_load_cell(from, type);
            if (type == BRM_ENUM && cell.low >= info->enumeration->member_count) {
                return false;
            }
            brm_store_cell(to, type, needs_taming ? brm_tamed(type, cell) : cell);
        }
    }
    return true;
}

brm_result brm_set_structs(brm_world *world, brm_agent agent, brm_var var,
                           const brm_struct_layout *layout, const void *array, uint32_t count)
{
    brm_value old;
    const brm_aggregate *item;
    brm_result result = read_list(world, agent, var, layout, &old, &item);
    if (result != BRM_OK || (array == NULL && count > 0)) {
        return result != BRM_OK ? result : brm_refuse_null(world, "array");
    }
    brm_core *core = world->core;
    const char *name = core->registry.names[var.id]->text;
    const brm_aggregate *type = brm_type_of_view(&old);
    if (count > type->capacity) {
        return brm_fail(&world->fault, BRM_ERROR_LIMIT,
                        "`%s` was given %u items for a %s; raise the capacity", name, count,
                        type->name);
    }
    if (!pack(world->admitted, item, layout, array, count)) {
        return brm_fail(&world->fault, BRM_ERROR_TYPE, "an enum of `%s` has no such member", name);
    }
    brm_value list = brm_view(world->admitted, type);
    brm_record *record = core->phase == BRM_IDLE ? brm_record_for(core, agent) : NULL;
    const brm_place *place = record != NULL ? brm_place_in(core, record, var.id) : NULL;
    if (place == NULL || place->is_shared || (record->flags & BRM_AGENT_WATCHED) != 0) {
        return brm_set(world, agent, var, list);
    }
    char *content = brm_field(record, place->offset);
    uint32_t size = brm_used_size(&list);
    bool is_read = brm_is_read_now(core, record, place);
    brm_mark_dirty_if(core, agent.index, record,
                      is_read && memcmp(content, world->admitted, size) != 0, BRM_WOKEN_BY_WRITE);
    memcpy(content, world->admitted, size);
    return BRM_OK;
}
