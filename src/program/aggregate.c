#include "program/aggregate.h"

#include "program/operator.h"

// What the game makes has its count and its items' type where a view has its type, and is odd.
static bool is_view(const brm_value *value)
{
    return (value->as_aggregate.form & 1) == 0;
}

const brm_aggregate *brm_aggregate_of(brm_value value)
{
    return brm_is_aggregate(value.type) && is_view(&value) ? brm_type_of_view(&value) : NULL;
}

uint32_t brm_count_items(brm_value value)
{
    if (!brm_is_aggregate(value.type) || value.as_aggregate.content == NULL) {
        return 0;
    }
    const brm_aggregate *type = brm_aggregate_of(value);
    if (type == NULL) {
        return (uint32_t)(value.as_aggregate.form >> 8);
    }
    return type->capacity > 0 ? brm_u32_at(value.as_aggregate.content) : type->field_count;
}

brm_value brm_get_item(brm_value value, uint32_t index)
{
    if (index >= brm_count_items(value)) {
        return brm_zero(BRM_NONE);
    }
    const char *content = value.as_aggregate.content;
    if (is_view(&value)) {
        const brm_aggregate *type = brm_type_of_view(&value);
        return brm_value_at(content + brm_offset_of_item(type, index),
                            brm_info_of_item(type, index));
    }
    brm_type type = brm_type_of_array(&value);
    if (type == BRM_NONE || type > BRM_ENUM) {
        return type == BRM_NONE ? ((const brm_value *)value.as_aggregate.content)[index]
                                : brm_zero(BRM_NONE);
    }
    size_t stride = type == BRM_STRING ? sizeof(char *) : brm_type_size(type);
    return brm_value_of(type, brm_load_cell(content + index * stride, type));
}

const char *brm_aggregate_name(const brm_aggregate *aggregate)
{
    return aggregate != NULL ? aggregate->name : "";
}

uint32_t brm_aggregate_capacity(const brm_aggregate *aggregate)
{
    return aggregate != NULL ? aggregate->capacity : 0;
}

const brm_param_info *brm_aggregate_field(const brm_aggregate *aggregate, uint32_t index)
{
    bool exists = aggregate != NULL && (aggregate->capacity > 0 || index < aggregate->field_count);
    return exists ? brm_info_of_item(aggregate, index) : NULL;
}

bool brm_measure_aggregate(brm_aggregate *type)
{
    uint64_t size = 0;
    type->depth = 1;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const brm_aggregate *inner = type->fields[i].aggregate;
        type->offsets[i] = (uint32_t)size;
        size += brm_size_of(&type->fields[i]);
        type->depth = inner != NULL && inner->depth >= type->depth ? inner->depth + 1 : type->depth;
    }
    size = type->capacity > 0 ? BRM_LIST_HEADER + size * type->capacity : size;
    type->size = (uint32_t)size;
    return size <= BRM_MAX_AGGREGATE_SIZE && type->depth <= BRM_MAX_AGGREGATE_DEPTH;
}

static bool same_fields(const brm_aggregate *a, const brm_aggregate *b)
{
    bool same = a->capacity == b->capacity && a->field_count == b->field_count;
    for (uint32_t i = 0; same && a != b && i < a->field_count; i++) {
        same = strcmp(a->fields[i].name, b->fields[i].name) == 0 &&
               brm_same_type(&a->fields[i], &b->fields[i]);
    }
    return same;
}

bool brm_same_type(const brm_param_info *a, const brm_param_info *b)
{
    if (a->type != b->type || a->type != BRM_ENUM) {
        return a->type == b->type &&
               (a->aggregate == NULL || same_fields(a->aggregate, b->aggregate));
    }
    bool same = a->enumeration->member_count == b->enumeration->member_count;
    for (uint32_t i = 0; same && i < a->enumeration->member_count; i++) {
        same = strcmp(a->enumeration->members[i], b->enumeration->members[i]) == 0;
    }
    return same;
}

brm_value brm_aggregate_zero(const brm_aggregate *aggregate)
{
    static const uint32_t no_items;
    if (aggregate == NULL) {
        return brm_zero(BRM_NONE);
    }
    return brm_view(aggregate->capacity > 0 ? (const char *)&no_items : aggregate->blank,
                    aggregate);
}

brm_value brm_blank_of(const brm_param_info *info)
{
    return info->aggregate != NULL ? brm_aggregate_zero(info->aggregate) : brm_zero(info->type);
}

void brm_each_string(char *content, const brm_param_info *info,
                     void (*each)(void *context, char *at), void *context)
{
    const brm_aggregate *type = info->aggregate;
    if (info->type == BRM_STRING) {
        each(context, content);
    }
    uint32_t count = type != NULL ? brm_count_items(brm_view(content, type)) : 0;
    for (uint32_t i = 0; i < count; i++) {
        brm_each_string(content + brm_offset_of_item(type, i), brm_info_of_item(type, i), each,
                        context);
    }
}

bool brm_has_part_at(const char *content, const brm_aggregate *type, uint32_t offset)
{
    if (type == NULL || offset == 0) {
        return true;
    }
    uint32_t index = type->capacity > 0 ? (offset - BRM_LIST_HEADER) / brm_size_of(type->fields)
                                        : type->field_count - 1;
    while (brm_offset_of_item(type, index) > offset) {
        index--;
    }
    uint32_t start = brm_offset_of_item(type, index);
    return index < brm_count_items(brm_view(content, type)) &&
           brm_has_part_at(content + start, brm_info_of_item(type, index)->aggregate,
                           offset - start);
}

static brm_change_result change_list(char *list, const brm_change *change)
{
    const brm_aggregate *type = change->list;
    uint32_t count = brm_u32_at(list);
    if (change->kind == BRM_CHANGE_APPEND) {
        if (count >= type->capacity) {
            return BRM_LIST_IS_FULL;
        }
        brm_store_at(list + brm_offset_of_item(type, count), &change->value);
        brm_put_u32_at(list, count + 1);
        return BRM_CHANGED;
    }
    uint32_t at = brm_find_item(brm_view(list, type), &change->value);
    if (at == count) {
        return BRM_UNCHANGED;
    }
    memmove(list + brm_offset_of_item(type, at), list + brm_offset_of_item(type, at + 1),
            (size_t)(count - at - 1) * brm_size_of(type->fields));
    brm_put_u32_at(list, count - 1);
    return BRM_CHANGED;
}

brm_change_result brm_apply_change(void *variable, const brm_change *change)
{
    char *part = (char *)variable + change->offset;
    if (change->kind >= BRM_CHANGE_APPEND) {
        return change_list(part, change);
    }
    brm_value value = change->value;
    brm_value old = brm_value_at(
        part, &(brm_param_info){.type = value.type, .aggregate = brm_aggregate_of(value)});
    if (change->kind == BRM_CHANGE_ADD) {
        brm_put_cell(&value, value.type,
                     brm_sum(value.type, brm_cell_of(&old), brm_cell_of(&value)));
    }
    if (brm_same_value(&old, &value)) {
        return BRM_UNCHANGED;
    }
    brm_store_at(part, &value);
    return BRM_CHANGED;
}
