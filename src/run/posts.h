// Posting events, to one agent or to many.
#ifndef BRM_RUN_POSTS_H
#define BRM_RUN_POSTS_H

#include "run/world.h"

void brm_do_post(brm_lane *lane, brm_node id);

#endif
