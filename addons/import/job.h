// One import: its memory, its containers and its findings.
//
// Everything is allocated from the job and freed with it, so an error needs no unwinding: it jumps
// straight back to brm_import_trees(). What another library allocated is given to bri_hold().
#ifndef IMPORT_JOB_H
#define IMPORT_JOB_H

#include <setjmp.h>

#include "../../src/util/buffer.h"
#include "../../src/util/name_slots.h"
#include "bramble/import.h"

#ifdef __GNUC__
#define BRI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define BRI_PRINTF(format_index)
#endif

#define BRI_COUNT(array) (sizeof(array) / sizeof(array)[0])

enum {
    BRI_MAX_BYTES = 64 << 20,
    BRI_MAX_DEPTH = 256,
    BRI_MAX_NODES = 1000000,
    BRI_MAX_PARAMS = 64,
    BRI_MAX_ITEMS = 4096,
};

// Zero it to begin.
typedef struct bri_list {
    void **items;
    size_t count, capacity;
} bri_list;

typedef struct bri_finding {
    brm_position position;
    const char *message;
    const char *hint;
    size_t serial;
} bri_finding;

typedef struct bri_job {
    brm_import_def def;
    brm_import_info counts;

    struct bri_block *blocks;
    size_t bytes_held;
    brm_allocator buffer_allocator; // of buffers: it takes from the blocks
    void *held;
    void (*release_held)(void *held);

    jmp_buf on_error;
    brm_result result;
    bri_finding error;
    bri_list warnings;
    brm_name_table warnings_seen;

    // The place being translated, and the comments that will stand above what it becomes.
    brm_position at;
    bri_list notes;

    // The draft of the brain; see draft/draft.h.
    bri_list heading, decls, variables, type_links;
    brm_name_table decls_by_key, file_names, probes;
    size_t longest_list;
    bool uses_log;
    struct bri_decl *tree;
} bri_job;

// Zeroed memory. bri_try_alloc() returns NULL where bri_alloc() ends the import.
void *bri_try_alloc(bri_job *job, size_t size);
void *bri_alloc(bri_job *job, size_t size);
void bri_free_all(bri_job *job);
#define BRI_NEW(job, type) ((type *)bri_alloc(job, sizeof(type)))

// Has `release` called on an error, or by bri_release(). One thing can be held at a time.
void bri_hold(bri_job *job, void *thing, void (*release)(void *thing));
void bri_release(bri_job *job);

void bri_push(bri_job *job, bri_list *list, const void *item);
void bri_push_all(bri_job *job, bri_list *list, const bri_list *more);

// The key is not copied. bri_get() gives NULL for one that is absent.
void *bri_get(const brm_name_table *table, const char *key);
void bri_put(bri_job *job, brm_name_table *table, const char *key, const void *value);

void bri_append_bytes(bri_job *job, brm_buffer *buffer, const char *bytes, size_t length);
void bri_append(bri_job *job, brm_buffer *buffer, const char *text);
char *bri_copy(bri_job *job, const char *bytes, size_t length);
char *bri_format(bri_job *job, const char *format, ...) BRI_PRINTF(2);

// These end the import with an error at `job->at`. The hint may be empty.
_Noreturn void bri_fail(bri_job *job, const char *hint, const char *format, ...) BRI_PRINTF(3);
_Noreturn void bri_fail_limit(bri_job *job, const char *what, long limit);
_Noreturn void bri_fail_memory(bri_job *job);
// Ends the import if nodes nest deeper than a brain allows.
void bri_limit_depth(bri_job *job, size_t depth);

// Says what is not carried over exactly: a warning at `job->at`, and a comment in the output.
void bri_warn(bri_job *job, const char *format, ...) BRI_PRINTF(2);

// A comment alone. NULL and blank text are ignored.
void bri_note(bri_job *job, const char *text);

// What bri_enter() set aside.
typedef struct bri_place {
    brm_position at;
    bri_list notes;
} bri_place;

// Between these two, findings belong to `position`; their comments are then added to `notes`.
bri_place bri_enter(bri_job *job, brm_position position);
void bri_leave(bri_job *job, bri_place outer, bri_list *notes);

#endif
