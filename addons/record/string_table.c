#include "string_table.h"

const char *brm_rec_string(const rec_strings *strings, uint32_t id)
{
    return id == 0 ? "" : strings->text.bytes + strings->starts[id];
}

static uint32_t *find_slot(const rec_strings *strings, const char *text)
{
    size_t mask = strings->slot_count - 1;
    size_t slot = (size_t)brm_hash_bytes(BRM_HASH_START, text, strlen(text)) & mask;
    while (strings->slots[slot] != 0 &&
           strcmp(brm_rec_string(strings, strings->slots[slot]), text) != 0) {
        slot = (slot + 1) & mask;
    }
    return &strings->slots[slot];
}

static bool make_room(rec_strings *strings)
{
    const brm_allocator *allocator = strings->text.allocator;
    if (strings->count * 2 >= strings->slot_count) {
        if (!brm_reserve_array(allocator, &strings->slots, &strings->slot_count,
                               strings->slot_count > 0 ? strings->slot_count * 2 : 64,
                               sizeof *strings->slots)) {
            return false;
        }
        memset(strings->slots, 0, strings->slot_count * sizeof *strings->slots);
        for (uint32_t id = 1; id <= strings->count; id++) {
            *find_slot(strings, brm_rec_string(strings, id)) = id;
        }
    }
    return brm_reserve_array(allocator, &strings->starts, &strings->start_capacity,
                             strings->count + 2, sizeof *strings->starts);
}

uint32_t brm_rec_intern(rec_strings *strings, const char *text)
{
    if (text == NULL || *text == '\0') {
        return 0;
    }
    uint32_t id = strings->slot_count > 0 ? *find_slot(strings, text) : 0;
    if (id != 0) {
        return id;
    }
    size_t start = strings->text.length;
    strings->text.failed = false;
    if (!make_room(strings) || !brm_buffer_add(&strings->text, text, strlen(text) + 1)) {
        strings->failed = true;
        return 0;
    }
    id = (uint32_t)++strings->count;
    strings->starts[id] = start;
    *find_slot(strings, text) = id;
    return id;
}

void brm_rec_strings_free(rec_strings *strings)
{
    const brm_allocator *allocator = strings->text.allocator;
    brm_release_array(allocator, strings->starts, strings->start_capacity, sizeof *strings->starts);
    brm_release_array(allocator, strings->slots, strings->slot_count, sizeof *strings->slots);
    brm_buffer_free(&strings->text);
}
