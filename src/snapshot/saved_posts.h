// An agent's waiting posts, to and from a snapshot.
#ifndef BRM_SNAPSHOT_SAVED_POSTS_H
#define BRM_SNAPSHOT_SAVED_POSTS_H

#include "snapshot/loader.h"

void brm_put_posts(brm_writer *writer, const brm_core *core, uint32_t index);

// Reads the posts of the agent whose image has just been read, into the loader.
void brm_get_posts(brm_loader *loader, brm_saved_tree *tree);

// Gives them to the agent, now that it has its record. False when out of memory.
bool brm_place_posts(const brm_loader *loader, brm_core *core, uint32_t index);

#endif
