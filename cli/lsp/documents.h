// The files that an editor has open, and places in them as the Language Server Protocol counts:
// lines from 0, and UTF-16 units.
#ifndef CLI_LSP_DOCUMENTS_H
#define CLI_LSP_DOCUMENTS_H

#include <jansson.h>
#include <stdbool.h>

// Each returns a new string. A URI that is not a file's stands for itself.
char *cli_lsp_path(const char *uri);
char *cli_lsp_uri(const char *path);

// `documents` is an object from each open URI to its text. Returns the URI under which the file at
// `path` is open, or NULL.
const char *cli_lsp_find(json_t *documents, const char *path);

size_t cli_lsp_offset(const char *text, const json_t *position);

// From a line and column as Bramble counts them: from 1, in code points, after any BOM.
json_t *cli_lsp_range(const char *text, json_int_t line, json_int_t column, json_int_t length);

#endif
