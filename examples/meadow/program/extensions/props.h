// What is shared and has no owner: the sky, and things that are made during play, such as traps and
// fires. Every machine runs those itself, and the host keeps the record for those who join later.
#ifndef MEADOW_PROPS_H
#define MEADOW_PROPS_H

#include <bramble/net.h>

#include <meadow.h>

// A thing's prop has the thing's id. These come after.
#define SKY_PROP (UINT64_C(1) << 32)
#define TIME_UP_PROP (SKY_PROP + 1)

// Call it before each update.
void share_props(meadow *m, brm_net *session, bool is_host);

// Returns the thing that the prop has added to this meadow, or 0.
meadow_id take_prop(meadow *m, const brm_prop *prop);

#endif
