// Lists and structs as plain bytes. A struct is its fields, packed. A list is a uint32_t count and
// then room for its items; what lies past the last means nothing.
//
// The engine passes one around as a *view*: a value that points at those bytes, and at their type.
#ifndef BRM_PROGRAM_AGGREGATE_H
#define BRM_PROGRAM_AGGREGATE_H

#include "bramble/internal/vm.h"
#include "program/cell.h"

#define BRM_MAX_AGGREGATE_SIZE 65536
#define BRM_MAX_AGGREGATE_DEPTH 16

struct brm_aggregate {
    const char *name;
    uint32_t capacity;    // 0 for a struct
    uint32_t field_count; // a list has one, for its items
    const brm_param_info *fields;
    uint32_t *offsets;
    uint32_t size, depth;
    const char
        *blank; // a struct's defaults, with the program's own strings; NULL in a snapshot's type
};

static inline uint32_t brm_stored_size(brm_type type, const brm_aggregate *aggregate)
{
    return aggregate != NULL ? aggregate->size : brm_type_size(type);
}

static inline uint32_t brm_size_of(const brm_param_info *info)
{
    return brm_stored_size(info->type, info->aggregate);
}

static inline brm_value brm_view(const void *content, const brm_aggregate *type)
{
    return (brm_value){type->capacity > 0 ? BRM_LIST : BRM_STRUCT,
                       .as_aggregate = {content, (uintptr_t)type}};
}

static inline const brm_aggregate *brm_type_of_view(const brm_value *view)
{
    return (const brm_aggregate *)view->as_aggregate.form; // NOLINT(performance-no-int-to-ptr)
}

// Of the C array in a list that the game made; BRM_NONE for any other list.
static inline brm_type brm_type_of_array(const brm_value *list)
{
    uintptr_t form = list->as_aggregate.form;
    return (brm_type)((form & 1) != 0 ? (form & 0xff) >> 1 : 0);
}

// What is stored at `content`.
static inline brm_value brm_value_at(const void *content, const brm_param_info *info)
{
    return info->aggregate != NULL ? brm_view(content, info->aggregate)
                                   : brm_value_of(info->type, brm_load_cell(content, info->type));
}

static inline const brm_param_info *brm_info_of_item(const brm_aggregate *type, uint32_t index)
{
    return &type->fields[type->capacity > 0 ? 0 : index];
}

static inline uint32_t brm_offset_of_item(const brm_aggregate *type, uint32_t index)
{
    return type->capacity > 0 ? BRM_LIST_HEADER + index * brm_size_of(type->fields)
                              : type->offsets[index];
}

// The bytes that storing it takes, which for a list end with its last item.
static inline uint32_t brm_used_size(const brm_value *value)
{
    if (!brm_is_aggregate(value->type)) {
        return brm_type_size(value->type);
    }
    const brm_aggregate *type = brm_type_of_view(value);
    return type->capacity > 0 ? brm_offset_of_item(type, brm_u32_at(value->as_aggregate.content))
                              : type->size;
}

// A list or struct must be a view, of the type that is kept there.
static inline void brm_store_at(void *content, const brm_value *value)
{
    if (brm_is_aggregate(value->type)) {
        memmove(content, value->as_aggregate.content, brm_used_size(value));
    } else {
        brm_store_cell(content, value->type, brm_cell_of(value));
    }
}

// A value that waits in a queue has the bytes of its list or struct after it.
static inline uint32_t brm_trailing_size(const brm_value *value)
{
    return brm_is_aggregate(value->type) ? brm_used_size(value) : 0;
}

static inline void brm_put_trailing(void *after, const brm_value *value)
{
    if (brm_is_aggregate(value->type)) {
        brm_store_at(after, value);
    }
}

static inline brm_value brm_with_trailing(brm_value value, const void *after)
{
    return brm_is_aggregate(value.type) ? brm_view(after, brm_type_of_view(&value)) : value;
}

// Fills in the offsets, size and depth. False if it is past a limit.
bool brm_measure_aggregate(brm_aggregate *type);

// Whether a value of one can stand in the other: the same type, with the same members or fields.
bool brm_same_type(const brm_param_info *a, const brm_param_info *b);

// False, 0, "", `none`, an enum's first member, an empty list, or a struct's defaults.
brm_value brm_blank_of(const brm_param_info *info);

// Calls `each` for where every string in it is stored.
void brm_each_string(char *content, const brm_param_info *info,
                     void (*each)(void *context, char *at), void *context);

// Whether what lies at that offset is in use, and not past the last item of some list.
bool brm_has_part_at(const char *content, const brm_aggregate *type, uint32_t offset);

// What `set` does to a variable, or to a part of one.
typedef enum brm_change_kind {
    BRM_CHANGE_ASSIGN,
    BRM_CHANGE_ADD,
    BRM_CHANGE_APPEND,
    BRM_CHANGE_REMOVE,
} brm_change_kind;

typedef struct brm_change {
    brm_change_kind kind;
    uint32_t offset;           // of the part, in the variable
    const brm_aggregate *list; // the part's type, to append or remove
    brm_value value;
} brm_change;

static inline brm_change brm_whole_change(brm_value value, bool adds)
{
    return (brm_change){adds ? BRM_CHANGE_ADD : BRM_CHANGE_ASSIGN, 0, NULL, value};
}

typedef enum brm_change_result {
    BRM_UNCHANGED,
    BRM_CHANGED,
    BRM_LIST_IS_FULL,
} brm_change_result;

brm_change_result brm_apply_change(void *variable, const brm_change *change);

#endif
