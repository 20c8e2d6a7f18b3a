// An agent's brain, with the running branch opened up.
#ifndef TERMINAL_BRAIN_PANEL_H
#define TERMINAL_BRAIN_PANEL_H

#include <bramble/bramble.h>

#include "ink.h"

// Returns the rows that it took.
int brain_draw(area place, brm_world *world, brm_agent agent, const char *name, const char *doing);

#endif
