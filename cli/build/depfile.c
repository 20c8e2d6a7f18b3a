#include "depfile.h"

#include <string.h>

#include "../report.h"

static bool write_path(FILE *out, const char *before, const char *path, const char *after)
{
    if (strpbrk(path, "\n\r\t\\")) {
        cli_error(path, "a depfile cannot hold a path with a line break, a tab or a backslash");
        cli_hint("rename the file or its folder");
        return false;
    }
    fputs(before, out);
    for (const char *at = path; *at; at++) {
        fprintf(out, "%s%c", *at == '$' ? "$" : strchr(" #:", *at) ? "\\" : "", *at);
    }
    fputs(after, out);
    return true;
}

bool cli_write_depfile(FILE *out, const char *target, const cli_importer *importer)
{
    bool is_fine = write_path(out, "", target, ":");
    const char *path;
    for (size_t i = 0; is_fine && (path = cli_importer_file(importer, i)); i++) {
        is_fine = write_path(out, " \\\n ", path, "");
    }
    fputc('\n', out);
    // An empty rule for each, so that Make goes on when an import has been deleted.
    for (size_t i = 0; is_fine && (path = cli_importer_file(importer, i)); i++) {
        is_fine = write_path(out, "", path, ":\n");
    }
    return is_fine;
}
