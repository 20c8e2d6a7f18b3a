// Posting events, to one agent or to many.
#ifndef BRM_WORLD_POSTS_H
#define BRM_WORLD_POSTS_H

#include "world/world.h"

void brm_do_post(brm_thread *thread, const brm_op *op);

#endif
