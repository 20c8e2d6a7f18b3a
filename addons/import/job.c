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

typedef struct imp_block {
    struct imp_block *next;
    size_t used, size;
    max_align_t bytes[];
} imp_block;

void *imp_try_alloc(imp_job *job, size_t size)
{
    size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    imp_block *block = job->blocks;
    if (!block || block->size - block->used < size) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        job->bytes_held += room;
        block = job->bytes_held >> 20 < MAX_MIB_HELD
                    ? brm_allocate_array(&job->def.allocator, 1, sizeof *block + room)
                    : NULL;
        if (!block) {
            return NULL;
        }
        *block = (imp_block){.next = job->blocks, .size = room};
        job->blocks = block;
    }
    block->used += size;
    return (char *)block->bytes + block->used - size;
}

void *imp_alloc(imp_job *job, size_t size)
{
    void *memory = imp_try_alloc(job, size);
    if (!memory) {
        imp_fail_memory(job);
    }
    return memory;
}

void imp_hold(imp_job *job, void *thing, void (*release)(void *thing))
{
    job->held = thing;
    job->release_held = release;
}

void imp_release(imp_job *job)
{
    if (job->held) {
        job->release_held(job->held);
        job->held = NULL;
    }
}

void imp_free_all(imp_job *job)
{
    imp_release(job);
    while (job->blocks) {
        imp_block *next = job->blocks->next;
        brm_release_block(&job->def.allocator, job->blocks, sizeof *next + job->blocks->size);
        job->blocks = next;
    }
}

static void *enlarge(imp_job *job, const void *old, size_t old_size, size_t new_size)
{
    void *memory = imp_alloc(job, new_size);
    return old_size ? memcpy(memory, old, old_size) : memory;
}

void imp_push(imp_job *job, imp_list *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 2;
        list->items = enlarge(job, list->items, list->count * sizeof(void *),
                              list->capacity * sizeof(void *));
    }
    list->items[list->count++] = (void *)item;
}

void imp_push_all(imp_job *job, imp_list *list, const imp_list *more)
{
    for (size_t i = 0; i < more->count; i++) {
        imp_push(job, list, more->items[i]);
    }
}

void *imp_get(const brm_name_table *table, const char *key)
{
    return table->count ? (void *)brm_name_slot(table, key, strlen(key))->value : NULL;
}

void imp_put(imp_job *job, brm_name_table *table, const char *key, const void *value)
{
    if (table->count * 2 >= table->capacity) {
        size_t capacity = table->capacity ? table->capacity * 2 : 4;
        brm_name_slots_move(table, imp_alloc(job, capacity * sizeof *table->entries), capacity);
    }
    brm_name_slots_set(table, key, strlen(key), value);
}

static void *allocate_for_buffer(void *job, size_t size)
{
    return imp_try_alloc(job, size);
}

void imp_append_bytes(imp_job *job, brm_buffer *buffer, const char *bytes, size_t length)
{
    job->buffer_allocator = (brm_allocator){allocate_for_buffer, NULL, job};
    buffer->allocator = &job->buffer_allocator;
    if (!brm_buffer_add(buffer, bytes, length)) {
        imp_fail_memory(job);
    }
}

void imp_append(imp_job *job, brm_buffer *buffer, const char *text)
{
    imp_append_bytes(job, buffer, text, strlen(text));
}

char *imp_copy(imp_job *job, const char *bytes, size_t length)
{
    return enlarge(job, bytes, length, length + 1);
}

// NULL if memory ran out: the caller must end its list of arguments before it may jump.
static char *try_format(imp_job *job, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : imp_try_alloc(job, (size_t)length + 1);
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
            imp_fail_memory(job);                 \
        }                                         \
    } while (0)

char *imp_format(imp_job *job, const char *format, ...)
{
    char *text;
    FORMAT_ARGUMENTS(text, job, format);
    return text;
}

static _Noreturn void stop(imp_job *job, brm_result result, const char *message, const char *hint)
{
    job->result = result;
    job->error = (imp_finding){.position = job->at, .message = message, .hint = hint};
    longjmp(job->on_error, 1);
}

void imp_fail(imp_job *job, const char *hint, const char *format, ...)
{
    char *message;
    FORMAT_ARGUMENTS(message, job, format);
    stop(job, BRM_ERROR_FORMAT, message, hint);
}

void imp_fail_limit(imp_job *job, const char *what, long limit)
{
    const char *groups = "";
    for (; limit >= 1000; limit /= 1000) {
        groups = imp_format(job, ",%03ld%s", limit % 1000, groups);
    }
    stop(job, BRM_ERROR_LIMIT, imp_format(job, "past the limit of %ld%s %s", limit, groups, what),
         "");
}

void imp_limit_depth(imp_job *job, size_t depth)
{
    if (depth > IMP_MAX_DEPTH) {
        imp_fail_limit(job, "levels of nesting", IMP_MAX_DEPTH);
    }
}

void imp_fail_memory(imp_job *job)
{
    if (job->bytes_held >> 20 >= MAX_MIB_HELD) {
        stop(job, BRM_ERROR_LIMIT, "past the limit of 2 GiB of working memory", "");
    }
    stop(job, BRM_ERROR_MEMORY, "out of memory", "");
}

void imp_warn(imp_job *job, const char *format, ...)
{
    char *message;
    FORMAT_ARGUMENTS(message, job, format);
    const char *note = imp_format(job, "Warning: %s.", message);
    if (!job->notes.count || !imp_is(job->notes.items[job->notes.count - 1], note)) {
        imp_note(job, note);
    }

    const char *key =
        imp_format(job, "%s:%u:%u:%s", job->at.file, job->at.line, job->at.column, message);
    if (!imp_get(&job->warnings_seen, key)) {
        imp_finding *warning = IMP_NEW(job, imp_finding);
        *warning = (imp_finding){job->at, message, "", job->warnings.count};
        imp_put(job, &job->warnings_seen, key, warning);
        imp_push(job, &job->warnings, warning);
    }
}

void imp_note(imp_job *job, const char *text)
{
    if (!imp_is_blank(text)) {
        imp_push(job, &job->notes, text);
    }
}

imp_place imp_enter(imp_job *job, brm_position position)
{
    imp_place outer = {job->at, job->notes};
    job->at = position;
    job->notes = (imp_list){0};
    return outer;
}

void imp_leave(imp_job *job, imp_place outer, imp_list *notes)
{
    if (job->notes.count) {
        // The node may be a translated child, whose own comments stay next to it.
        imp_push_all(job, &job->notes, notes);
        *notes = job->notes;
    }
    job->at = outer.at;
    job->notes = outer.notes;
}
