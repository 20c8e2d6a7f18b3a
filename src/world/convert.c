#include "world/convert.h"

uint32_t brm_find_field(const brm_param_info *fields, uint32_t count, const char *name,
                        uint32_t likely)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (likely + i) % count;
        if (fields[at].name == name || strcmp(fields[at].name, name) == 0) {
            return at;
        }
    }
    return count;
}

static bool rename_member(brm_value *value, const brm_enum_info *from, const brm_enum_info *to)
{
    const char *name = from->members[value->as_int];
    for (uint32_t i = 0; i < to->member_count; i++) {
        uint32_t member = ((uint32_t)value->as_int + i) % to->member_count;
        if (strcmp(to->members[member], name) == 0) {
            value->as_int = (int32_t)member;
            return true;
        }
    }
    return false;
}

static bool can_convert(const brm_param_info *from, const brm_param_info *to)
{
    if (from->type == BRM_LIST && to->type == BRM_LIST) {
        return can_convert(from->aggregate->fields, to->aggregate->fields);
    }
    return from->type == to->type || (from->type == BRM_INT && to->type == BRM_FLOAT);
}

static const char *convert_items(brm_intake *intake, brm_value list, const brm_aggregate *from,
                                 const brm_aggregate *to, char *content)
{
    const char *loss = NULL;
    uint32_t count = 0;
    uint32_t at = 0;
    for (; at < brm_count_items(list) && count < to->capacity; at++) {
        brm_conversion item =
            brm_convert_value(intake, brm_get_item(list, at), from->fields, to->fields,
                              content + brm_offset_of_item(to, count));
        count += item.is_stored;
        loss = item.loss != NULL ? item.loss : loss;
    }
    brm_put_u32_at(content, count);
    return at < brm_count_items(list) ? "its list no longer has room for every item" : loss;
}

static const char *convert_fields(brm_intake *intake, brm_value value, const brm_aggregate *from,
                                  const brm_aggregate *to, char *content)
{
    const char *loss = NULL;
    uint32_t found = 0;
    for (uint32_t i = 0; i < to->field_count; i++) {
        uint32_t old = brm_find_field(from->fields, from->field_count, to->fields[i].name, i);
        brm_conversion field = {false, NULL};
        if (old < from->field_count) {
            field = brm_convert_value(intake, brm_get_item(value, old), &from->fields[old],
                                      &to->fields[i], content + to->offsets[i]);
            loss = field.loss != NULL ? field.loss : loss;
            found++;
        }
        if (!field.is_stored) {
            brm_value blank = brm_get_item(brm_view(to->blank, to), i);
            brm_registry_store(intake->registry, content + to->offsets[i], &blank);
        }
    }
    return found < from->field_count ? "a field of its struct is gone" : loss;
}

brm_conversion brm_convert_value(brm_intake *intake, brm_value value, const brm_param_info *from,
                                 const brm_param_info *to, void *content)
{
    if (!can_convert(from, to)) {
        return (brm_conversion){false, "its type has changed"};
    }
    if (to->aggregate != NULL) {
        return (brm_conversion){true, (to->type == BRM_LIST ? convert_items : convert_fields)(
                                          intake, value, from->aggregate, to->aggregate, content)};
    }
    if (from->enumeration != to->enumeration &&
        !rename_member(&value, from->enumeration, to->enumeration)) {
        return (brm_conversion){false, "its enum no longer has that member"};
    }
    if (from->type != to->type) {
        value = brm_float((float)value.as_int);
    } else if (to->type == BRM_STRING) {
        const char *copy = brm_pool_string(&intake->registry->strings, value.as_string, false);
        intake->is_out_of_memory |= copy == NULL;
        value.as_string = copy != NULL ? copy : "";
    } else if (to->type == BRM_ENTITY && value.as_entity != 0 && intake->remap != NULL) {
        value.as_entity = intake->remap(intake->context, value.as_entity);
    }
    brm_store_cell(content, to->type, brm_tamed(to->type, brm_cell_of(&value)));
    return (brm_conversion){true, NULL};
}
