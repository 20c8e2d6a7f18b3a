// Which file an import names, going by the paths alone: the file may be in no folder yet.
#ifndef ADDONS_SUPPORT_IMPORT_PATH_H
#define ADDONS_SUPPORT_IMPORT_PATH_H

#include "../../src/util/buffer.h"

// Adds each step of the path and a slash after it, with "." and ".." worked out.
static inline void add_path_steps(brm_buffer *out, const char *path, size_t length)
{
    if (length > 0 && path[0] == '/') {
        out->length = 0;
        brm_buffer_add_string(out, "/");
    }
    for (size_t at = 0, size; at < length && !out->failed; at += size + 1) {
        size = strcspn(path + at, "/");
        size_t last = out->length > 0 ? out->length - 1 : 0;
        while (last > 0 && out->bytes[last - 1] != '/') {
            last--;
        }
        bool can_climb = out->length > last + 1 && strcmp(out->bytes + last, "../") != 0;
        if (size == 2 && memcmp(path + at, "..", 2) == 0 && can_climb) {
            out->length = last;
            out->bytes[last] = '\0';
        } else if (size > 1 || (size == 1 && path[at] != '.')) {
            brm_buffer_add(out, path + at, size);
            brm_buffer_add_string(out, "/");
        }
    }
}

// Whether `path`, as written in the file `importer`, leads to `file`. False if memory ran out.
static inline bool import_leads_to(const char *path, const char *importer, const char *file)
{
    const char *slash = strrchr(importer, '/');
    brm_buffer wanted = {0};
    brm_buffer given = {0};
    add_path_steps(&wanted, importer, slash ? (size_t)(slash - importer) + 1 : 0);
    add_path_steps(&wanted, path, strlen(path));
    add_path_steps(&given, file, strlen(file));
    bool is_same = wanted.length > 0 && given.length == wanted.length && !given.failed &&
                   !wanted.failed && memcmp(given.bytes, wanted.bytes, given.length) == 0;
    brm_buffer_free(&wanted);
    brm_buffer_free(&given);
    return is_same;
}

#endif
