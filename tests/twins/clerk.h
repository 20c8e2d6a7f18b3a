// Leaves are not called in the order in which their effects are applied, and the ledger needs the
// latter. So each deed follows a pause of one idle agent, the clerk, whose task then enters it.
#ifndef TESTS_TWINS_CLERK_H
#define TESTS_TWINS_CLERK_H

#include "ledger.h"

void bind_clerk(game *self);
// Spawns it, and takes a step to start its task.
void hire_clerk(game *self);
// Call it just before doing the deed. `world` is the caller's.
void tell_clerk(game *self, brm_world *world, deed coming);

#endif
