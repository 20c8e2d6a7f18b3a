// One import: its memory, its containers and its findings.
//
// Everything is allocated from the job and freed with it, so an error needs no unwinding: it jumps
// straight back to brm_import_trees(). What another library allocated is given to imp_hold().
#ifndef IMPORT_JOB_H
#define IMPORT_JOB_H

#include <setjmp.h>

#include "../../src/util/buffer.h"
#include "../../src/util/name_slots.h"
#include "bramble/import.h"

#ifdef __GNUC__
#define IMP_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define IMP_PRINTF(format_index)
#endif

#define IMP_COUNT(array) (sizeof(array) / sizeof(array)[0])

enum {
    IMP_MAX_BYTES = 64 << 20,
    IMP_MAX_DEPTH = 256,
    IMP_MAX_NODES = 1000000,
    IMP_MAX_PARAMS = 64,
    IMP_MAX_ITEMS = 4096,
};

// Zero it to begin.
typedef struct imp_list {
    void **items;
    size_t count, capacity;
} imp_list;

typedef struct imp_finding {
    brm_position position;
    const char *message;
    const char *hint;
    size_t serial;
} imp_finding;

typedef struct imp_job {
    brm_import_def def;
    brm_import_info counts;

    struct imp_block *blocks;
    size_t bytes_held;
    brm_allocator buffer_allocator; // of buffers: it takes from the blocks
    void *held;
    void (*release_held)(void *held);

    jmp_buf on_error;
    brm_result result;
    imp_finding error;
    imp_list warnings;
    brm_name_table warnings_seen;

    // The place being translated, and the comments that will stand above what it becomes.
    brm_position at;
    imp_list notes;

    // The draft of the brain; see draft/draft.h.
    imp_list heading, decls, variables, type_links;
    brm_name_table decls_by_key, file_names, probes;
    size_t longest_list;
    bool uses_log;
    struct imp_decl *tree;
} imp_job;

// Zeroed memory. imp_try_alloc() returns NULL where imp_alloc() ends the import.
void *imp_try_alloc(imp_job *job, size_t size);
void *imp_alloc(imp_job *job, size_t size);
void imp_free_all(imp_job *job);
#define IMP_NEW(job, type) ((type *)imp_alloc(job, sizeof(type)))

// Has `release` called on an error, or by imp_release(). One thing can be held at a time.
void imp_hold(imp_job *job, void *thing, void (*release)(void *thing));
void imp_release(imp_job *job);

void imp_push(imp_job *job, imp_list *list, const void *item);
void imp_push_all(imp_job *job, imp_list *list, const imp_list *more);

// The key is not copied. imp_get() gives NULL for one that is absent.
void *imp_get(const brm_name_table *table, const char *key);
void imp_put(imp_job *job, brm_name_table *table, const char *key, const void *value);

void imp_append_bytes(imp_job *job, brm_buffer *buffer, const char *bytes, size_t length);
void imp_append(imp_job *job, brm_buffer *buffer, const char *text);
char *imp_copy(imp_job *job, const char *bytes, size_t length);
char *imp_format(imp_job *job, const char *format, ...) IMP_PRINTF(2);

// These end the import with an error at `job->at`. The hint may be empty.
_Noreturn void imp_fail(imp_job *job, const char *hint, const char *format, ...) IMP_PRINTF(3);
_Noreturn void imp_fail_limit(imp_job *job, const char *what, long limit);
_Noreturn void imp_fail_memory(imp_job *job);
// Ends the import if nodes nest deeper than a brain allows.
void imp_limit_depth(imp_job *job, size_t depth);

// Says what is not carried over exactly: a warning at `job->at`, and a comment in the output.
void imp_warn(imp_job *job, const char *format, ...) IMP_PRINTF(2);

// A comment alone. NULL and blank text are ignored.
void imp_note(imp_job *job, const char *text);

// What imp_enter() set aside.
typedef struct imp_place {
    brm_position at;
    imp_list notes;
} imp_place;

// Between these two, findings belong to `position`; their comments are then added to `notes`.
imp_place imp_enter(imp_job *job, brm_position position);
void imp_leave(imp_job *job, imp_place outer, imp_list *notes);

#endif
