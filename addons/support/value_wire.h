// Any value, with its type, as it travels between machines.
#ifndef ADDONS_SUPPORT_VALUE_WIRE_H
#define ADDONS_SUPPORT_VALUE_WIRE_H

#include "bytes.h"

enum {
    MAX_VALUE_DEPTH = 16 // as in the language
};

static inline bool put_nested_value(brm_buffer *out, brm_value value, int depth)
{
    bool is_sound = (unsigned)value.type <= BRM_STRUCT && depth <= MAX_VALUE_DEPTH;
    put_number(out, value.type);
    if (value.type == BRM_STRING) {
        put_text(out, value.as_string != NULL ? value.as_string : "");
    } else if (value.type == BRM_LIST || value.type == BRM_STRUCT) {
        put_number(out, brm_count_items(value));
        for (uint32_t i = 0; is_sound && i < brm_count_items(value); i++) {
            is_sound = put_nested_value(out, brm_get_item(value, i), depth + 1);
        }
    } else {
        put_plain_value(out, value);
    }
    return is_sound;
}

// False if no brain could hold it.
static inline bool put_value(brm_buffer *out, brm_value value)
{
    return put_nested_value(out, value, 0);
}

// Holds the items of the lists and structs that are read from one message. Zero it to begin.
typedef struct value_room {
    brm_value *items;
    size_t used, capacity;
} value_room;

// Empties the room, and makes it large enough for the message: every item takes a byte or more.
static inline bool reserve_value_room(value_room *room, const brm_allocator *allocator,
                                      byte_reader message)
{
    room->used = 0;
    return brm_reserve_array(allocator, &room->items, &room->capacity, message.left + 1,
                             sizeof *room->items);
}

static inline void free_value_room(value_room *room, const brm_allocator *allocator)
{
    brm_release_array(allocator, room->items, room->capacity, sizeof *room->items);
}

static inline brm_value take_nested_value(byte_reader *in, value_room *room, int depth)
{
    brm_type type = (brm_type)take_number(in, depth < MAX_VALUE_DEPTH ? BRM_STRUCT : BRM_ENUM);
    if (type != BRM_LIST && type != BRM_STRUCT) {
        return type == BRM_STRING ? brm_string(take_text(in)) : take_plain_value(in, type);
    }
    uint32_t count = take_count(in, 1);
    if (room == NULL || !reader_require(in, count <= room->capacity - room->used)) {
        for (uint32_t i = 0; i < count && !in->failed; i++) {
            take_nested_value(in, NULL, depth + 1);
        }
        return brm_list(NULL, 0);
    }
    brm_value *items = room->items + room->used;
    room->used += count;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = take_nested_value(in, room, depth + 1);
    }
    return type == BRM_LIST ? brm_list(items, count) : brm_struct(items, count);
}

// It points into the reader's bytes, and into the room. With no room, it is only checked.
static inline brm_value take_value(byte_reader *in, value_room *room)
{
    return take_nested_value(in, room, 0);
}

#endif
