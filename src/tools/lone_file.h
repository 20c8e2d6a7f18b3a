// One file, parsed without its imports and left unchecked.
#ifndef BRM_TOOLS_LONE_FILE_H
#define BRM_TOOLS_LONE_FILE_H

#include "lang/syntax.h"

typedef struct brm_lone_file {
    brm_arena arena;      // holds the rest; the caller frees it, whatever the result
    const brm_file *file; // NULL if it could not be opened
    const brm_decl_syntax *decls;
} brm_lone_file;

// Reports any errors through the def.
brm_result brm_parse_lone_file(const brm_compile_def *def, brm_lone_file *lone);

#endif
