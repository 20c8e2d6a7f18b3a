#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

enum {
    BLOCK_BYTES = 64 << 10,
    MAX_MIB_HELD = 2047,
};

typedef struct bri_block {
    struct bri_block *next;
    size_t used, size;
    max_align_t bytes[];
} bri_block;

void *bri_try_alloc(bri_job *job, size_t size)
{
    size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    bri_block *block = job->blocks;
    if (!block || block->size - block->used < size) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        job->bytes_held += room;
        block = job->bytes_held >> 20 < MAX_MIB_HELD
                    ? brm_allocate_array(&job->def.allocator, 1, sizeof *block + room)
                    : NULL;
        if (!block) {
            return NULL;
        }
        *block = (bri_block){.next = job->blocks, .size = room};
        job->blocks = block;
    }
    block->used += size;
    return (char *)block->bytes + block->used - size;
}

void *bri_alloc(bri_job *job, size_t size)
{
    void *memory = bri_try_alloc(job, size);
    if (!memory) {
        bri_fail_memory(job);
    }
    return memory;
}

void bri_hold(bri_job *job, void *thing, void (*release)(void *thing))
{
    job->held = thing;
    job->release_held = release;
}

void bri_release(bri_job *job)
{
    if (job->held) {
        job->release_held(job->held);
        job->held = NULL;
    }
}

void bri_free_all(bri_job *job)
{
    bri_release(job);
    while (job->blocks) {
        bri_block *next = job->blocks->next;
        brm_release_block(&job->def.allocator, job->blocks, sizeof *next + job->blocks->size);
        job->blocks = next;
    }
}

static void *enlarge(bri_job *job, const void *old, size_t old_size, size_t new_size)
{
    void *memory = bri_alloc(job, new_size);
    return old_size ? memcpy(memory, old, old_size) : memory;
}

void bri_push(bri_job *job, bri_list *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 2;
        list->items = enlarge(job, list->items, list->count * sizeof(void *),
                              list->capacity * sizeof(void *));
    }
    list->items[list->count++] = (void *)item;
}

void bri_push_all(bri_job *job, bri_list *list, const bri_list *more)
{
    for (size_t i = 0; i < more->count; i++) {
        bri_push(job, list, more->items[i]);
    }
}

void *bri_get(const brm_name_table *table, const char *key)
{
    return table->count ? (void *)brm_name_slot(table, key, strlen(key))->value : NULL;
}

void bri_put(bri_job *job, brm_name_table *table, const char *key, const void *value)
{
    if (table->count * 2 >= table->capacity) {
        size_t capacity = table->capacity ? table->capacity * 2 : 4;
        brm_name_slots_move(table, bri_alloc(job, capacity * sizeof *table->entries), capacity);
    }
    brm_name_slots_set(table, key, strlen(key), value);
}

static void *allocate_for_buffer(void *job, size_t size)
{
    return bri_try_alloc(job, size);
}

void bri_append_bytes(bri_job *job, brm_buffer *buffer, const char *bytes, size_t length)
{
    job->buffer_allocator = (brm_allocator){allocate_for_buffer, NULL, job};
    buffer->allocator = &job->buffer_allocator;
    if (!brm_buffer_add(buffer, bytes, length)) {
        bri_fail_memory(job);
    }
}

void bri_append(bri_job *job, brm_buffer *buffer, const char *text)
{
    bri_append_bytes(job, buffer, text, strlen(text));
}

char *bri_copy(bri_job *job, const char *bytes, size_t length)
{
    return enlarge(job, bytes, length, length + 1);
}

// NULL if memory ran out: the caller must end its list of arguments before it may jump.
static char *try_format(bri_job *job, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : bri_try_alloc(job, (size_t)length + 1);
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, values);
    }
    return text;
}

#define FORMAT_ARGUMENTS(text, job, format)       \
    do {                                          \
        va_list values;                           \
        va_start(values, format);                 \
        (text) = try_format(job, format, values); \
        va_end(values);                           \
        if (!(text)) {                            \
            bri_fail_memory(job);                 \
        }                                         \
    } while (0)

char *bri_format(bri_job *job, const char *format, ...)
{
    char *text;
    FORMAT_ARGUMENTS(text, job, format);
    return text;
}

static _Noreturn void stop(bri_job *job, brm_result result, const char *message, const char *hint)
{
    job->result = result;
    job->error = (bri_finding){.position = job->at, .message = message, .hint = hint};
    longjmp(job->on_error, 1);
}

void bri_fail(bri_job *job, const char *hint, const char *format, ...)
{
    char *message;
    FORMAT_ARGUMENTS(message, job, format);
    stop(job, BRM_ERROR_FORMAT, message, hint);
}

void bri_fail_limit(bri_job *job, const char *what, long limit)
{
    const char *groups = "";
    for (; limit >= 1000; limit /= 1000) {
        groups = bri_format(job, ",%03ld%s", limit % 1000, groups);
    }
    stop(job, BRM_ERROR_LIMIT, bri_format(job, "past the limit of %ld%s %s", limit, groups, what),
         "");
}

void bri_limit_depth(bri_job *job, size_t depth)
{
    if (depth > BRI_MAX_DEPTH) {
        bri_fail_limit(job, "levels of nesting", BRI_MAX_DEPTH);
    }
}

void bri_fail_memory(bri_job *job)
{
    if (job->bytes_held >> 20 >= MAX_MIB_HELD) {
        stop(job, BRM_ERROR_LIMIT, "past the limit of 2 GiB of working memory", "");
    }
    stop(job, BRM_ERROR_MEMORY, "out of memory", "");
}

void bri_warn(bri_job *job, const char *format, ...)
{
    char *message;
    FORMAT_ARGUMENTS(message, job, format);
    const char *note = bri_format(job, "Warning: %s.", message);
    if (!job->notes.count || !bri_is(job->notes.items[job->notes.count - 1], note)) {
        bri_note(job, note);
    }

    const char *key =
        bri_format(job, "%s:%u:%u:%s", job->at.file, job->at.line, job->at.column, message);
    if (!bri_get(&job->warnings_seen, key)) {
        bri_finding *warning = BRI_NEW(job, bri_finding);
        *warning = (bri_finding){job->at, message, "", job->warnings.count};
        bri_put(job, &job->warnings_seen, key, warning);
        bri_push(job, &job->warnings, warning);
    }
}

void bri_note(bri_job *job, const char *text)
{
    if (!bri_is_blank(text)) {
        bri_push(job, &job->notes, text);
    }
}

bri_place bri_enter(bri_job *job, brm_position position)
{
    bri_place outer = {job->at, job->notes};
    job->at = position;
    job->notes = (bri_list){0};
    return outer;
}

void bri_leave(bri_job *job, bri_place outer, bri_list *notes)
{
    if (job->notes.count) {
        // The node may be a translated child, whose own comments stay next to it.
        bri_push_all(job, &job->notes, notes);
        *notes = job->notes;
    }
    job->at = outer.at;
    job->notes = outer.notes;
}
