// Where agents are kept. An agent never changes its index, and a page holds agents of one tree, so
// that a sweep in order of index reads memory in order and runs the same code again and again.
#ifndef BRM_WORLD_PAGES_H
#define BRM_WORLD_PAGES_H

#include "world/world.h"

static inline size_t brm_page_size(uint32_t stride)
{
    return sizeof(brm_page) + (size_t)stride * BRM_PAGE_AGENTS;
}

// Makes the next page, vacant. False when out of memory, as for each bool below.
bool brm_add_page(brm_core *core, uint32_t stride);

// Gives the page's records another size, keeping as much of each as fits. The page moves.
bool brm_restride(brm_core *core, uint32_t number, uint32_t stride);

// Brings `vacant_pages` and its tree's `open_pages` up to date with the page's `live` and `kind`.
// That `open_pages` must have room for the page.
void brm_file_page(brm_core *core, uint32_t number);

// Takes the lowest free index in a page of that tree, else in a vacant page, else in a new one. The
// record is left unset, and the agent asleep.
brm_result brm_take_index(brm_core *core, uint32_t tree, uint32_t *index);
void brm_free_index(brm_core *core, uint32_t index);

// What brm_take_index() will give once it has been called for the core's promises so far. It
// changes nothing that a worker reads.
uint32_t brm_foresee_index(brm_core *core, uint32_t tree);

// NULL when out of memory.
brm_extra *brm_need_extra(brm_core *core, uint32_t index);

// The least living index that is at least `from`, or BRM_NO_BIT.
uint32_t brm_next_live(const brm_core *core, uint32_t from);

// Frees every page, and the schedule.
void brm_free_pages(brm_core *core);

#endif
