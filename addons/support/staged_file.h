// Replacing a file so that it holds the old contents or the new, whatever happens. Needs POSIX.
#ifndef ADDONS_SUPPORT_STAGED_FILE_H
#define ADDONS_SUPPORT_STAGED_FILE_H

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../src/util/buffer.h"

static inline bool write_all(int file, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(file, bytes, length);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes += written > 0 ? written : 0;
        length -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

// Writes a new file beside `target`, and its path into `temporary`, which must be empty. Returns 0
// or an errno value. Either way, finish_staged_file() must follow.
static inline int stage_file(const char *target, mode_t mode, const void *bytes, size_t length,
                             brm_buffer *temporary)
{
    brm_buffer_add_string(temporary, target);
    brm_buffer_add_string(temporary, ".XXXXXX");
    int file = temporary->failed ? -1 : mkstemp(temporary->bytes);
    if (file < 0) {
        int cause = temporary->failed ? ENOMEM : errno;
        brm_buffer_free(temporary);
        return cause;
    }
    bool is_written = write_all(file, bytes, length) && fchmod(file, mode) == 0 && fsync(file) == 0;
    int cause = is_written ? 0 : errno;
    return close(file) != 0 && cause == 0 ? errno : cause;
}

// Puts the new file, if there is one, in the target's place or throws it away. Returns 0 or an
// errno value.
static inline int finish_staged_file(const char *target, brm_buffer *temporary, bool keep)
{
    int cause = 0;
    if (temporary->bytes != NULL && (!keep || rename(temporary->bytes, target) != 0)) {
        cause = keep ? errno : 0;
        unlink(temporary->bytes);
    }
    brm_buffer_free(temporary);
    return cause;
}

#endif
