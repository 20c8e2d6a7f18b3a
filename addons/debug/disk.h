// The given brain files on disk. Each returns NULL, or why it cannot.
#ifndef BRAMBLE_DEBUG_DISK_H
#define BRAMBLE_DEBUG_DISK_H

#include "../../src/util/buffer.h"

extern const char brm_disk_missing[];

// Leaves `text` as it was unless it succeeds. Gives brm_disk_missing if there is no such file.
const char *brm_disk_read(const char *path, brm_buffer *text);

// Whether `path` is a file in the folder of the file `neighbour`, or beneath it, links followed.
bool brm_disk_is_beside(const char *path, const char *neighbour);

// Writes the text beside the file. Until it is kept, the file is as it was.
typedef struct brm_staged_file {
    char *target;
    brm_buffer temporary;
} brm_staged_file;
const char *brm_disk_stage(const char *path, const char *text, size_t length,
                           brm_staged_file *staged);

// Puts it in the file's place, or throws it away. Either is fine on a zeroed or failed one.
const char *brm_disk_settle(brm_staged_file *staged, bool keep);

#endif
