// Telling Lua what a restore or a reload could not keep.
#ifndef BRAMBLE_LUA_SNAPSHOT_H
#define BRAMBLE_LUA_SNAPSHOT_H

#include <bramble/snapshot.h>

// A brm_reset_fn whose context is a link.
void brl_report_reset(void *context, const brm_reset *reset);

#endif
