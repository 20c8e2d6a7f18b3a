/// Brains compiled to C ahead of time. `bramble build` writes the code.
///
/// The game still loads the brain's text. A tree runs as compiled code for as long as that fits it,
/// and is otherwise interpreted, with the same results. An agent that is watched is interpreted.
#ifndef BRAMBLE_COMPILED_H
#define BRAMBLE_COMPILED_H

#include "program.h"

/// What generated C defines.
typedef struct brm_compiled brm_compiled;

/// Writes C for each tree and graph of the program that an agent can run. It defines
/// `const brm_compiled NAME`, so `name` must be an identifier. No leaf need be bound.
BRM_API brm_result brm_generate_c(const brm_program *program, const char *name, brm_write_fn write,
                                  void *context);

/// Has each tree that the code fits run as that code, whether it is loaded already or comes later.
/// The code must outlast the world. BRM_ERROR_FORMAT if it was built with another release's
/// headers; the trees are then interpreted.
BRM_API brm_result brm_use_compiled(brm_world *world, const brm_compiled *code);

/// Whether the tree runs as compiled code. A reload may change the answer.
BRM_API bool brm_is_compiled(const brm_world *world, brm_tree tree);

#endif
