// The recorder's own copies of strings: a program's may be freed by a reload.
#ifndef RECORD_STRING_TABLE_H
#define RECORD_STRING_TABLE_H

#include "../support/bytes.h"

// Zero it and set `text.allocator` to begin.
typedef struct rec_strings {
    brm_buffer text;
    size_t *starts; // in `text`, by id
    uint32_t *slots;
    size_t count, start_capacity, slot_count;
    bool failed; // stays set until the caller clears it
} rec_strings;

// The id of a string, counting from 1. 0 for NULL or "", and when memory runs out.
uint32_t brm_rec_intern(rec_strings *strings, const char *text);
const char *brm_rec_string(const rec_strings *strings, uint32_t id);
void brm_rec_strings_free(rec_strings *strings);

#endif
