// What the server says of one open document, in the protocol's JSON. `documents` is an object from
// each open URI to its text, and holds `uri`. NULL stands for null.
#ifndef CLI_LSP_ANSWERS_H
#define CLI_LSP_ANSWERS_H

#include <jansson.h>

json_t *cli_lsp_diagnostics(json_t *documents, const char *uri);
json_t *cli_lsp_completion(json_t *documents, const char *uri, const json_t *position);
json_t *cli_lsp_hover(json_t *documents, const char *uri, const json_t *position);
json_t *cli_lsp_definition(json_t *documents, const char *uri, const json_t *position);
json_t *cli_lsp_formatting(json_t *documents, const char *uri);

#endif
