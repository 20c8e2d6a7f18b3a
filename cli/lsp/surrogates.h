// Repairs halves of surrogate pairs in a message.
#ifndef CLI_LSP_SURROGATES_H
#define CLI_LSP_SURROGATES_H

#include <stddef.h>

// An editor may hold half of a surrogate pair, and Jansson refuses a message that has one. This
// puts U+FFFD in its place, as saving the file would; that is one UTF-16 unit too. `json` is
// followed by a NUL.
void cli_lsp_replace_lone_surrogates(char *json, size_t length);

#endif
