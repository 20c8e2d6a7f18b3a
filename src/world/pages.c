#include "world/pages.h"

#include "world/inbox.h"
#include "world/schedule.h"

bool brm_add_page(brm_core *core, uint32_t stride)
{
    const brm_allocator *allocator = &core->allocator;
    uint32_t number = core->page_count;
    if (!brm_reserve(allocator, &core->pages, &core->page_capacity, (size_t)number + 1,
                     sizeof *core->pages) ||
        !brm_reserve(allocator, &core->region_earliest, &core->region_capacity,
                     number / BRM_REGION_PAGES + 1, sizeof *core->region_earliest) ||
        !brm_bitset_reserve(&core->active_pages, allocator, number + 1) ||
        !brm_bitset_reserve(&core->vacant_pages, allocator, number + 1)) {
        return false;
    }
    brm_page *page = brm_allocate(allocator, brm_page_size(stride));
    if (page == NULL) {
        return false;
    }
    *page = (brm_page){.stride = stride};
    for (uint32_t i = 0; i < BRM_PAGE_AGENTS; i++) {
        page->timers[i] = BRM_NO_TIMER;
    }
    if (number % BRM_REGION_PAGES == 0) {
        core->region_earliest[number / BRM_REGION_PAGES] = BRM_NO_TIMER;
    }
    core->pages[core->page_count++] = (brm_page_entry){page, BRM_NO_TIMER, false};
    brm_bitset_add(&core->vacant_pages, number);
    return true;
}

bool brm_restride(brm_core *core, uint32_t number, uint32_t stride)
{
    brm_page *old = core->pages[number].page;
    if (old->stride == stride) {
        return true;
    }
    brm_page *page = brm_allocate(&core->allocator, brm_page_size(stride));
    if (page == NULL) {
        return false;
    }
    *page = *old;
    page->stride = stride;
    for (uint64_t live = old->live; live != 0; live &= live - 1) {
        uint32_t i = brm_lowest_bit(live);
        memcpy(brm_record_in(page, i), brm_record_in(old, i),
               stride < old->stride ? stride : old->stride);
    }
    brm_release(&core->allocator, old, brm_page_size(old->stride));
    core->pages[number].page = page;
    return true;
}

void brm_file_page(brm_core *core, uint32_t number)
{
    brm_page *page = core->pages[number].page;
    bool is_vacant = page->live == 0;
    (is_vacant ? brm_bitset_add : brm_bitset_remove)(&core->vacant_pages, number);
    if (page->kind != 0) {
        brm_sparse_put(&core->trees[page->kind].open_pages, number, !is_vacant && ~page->live != 0);
    }
    if (is_vacant) {
        page->kind = 0;
        page->is_mixed = false;
    }
}

static brm_result open_page(brm_core *core, uint32_t tree, uint32_t *number)
{
    brm_loaded *loaded = &core->trees[tree];
    *number = brm_bitset_next(&core->vacant_pages, 0);
    if (*number == BRM_NO_BIT) {
        *number = core->page_count;
        if (*number == BRM_MAX_PAGES) {
            return BRM_ERROR_LIMIT;
        }
        if (!brm_add_page(core, loaded->plan->size)) {
            return BRM_ERROR_MEMORY;
        }
    }
    if (!brm_sparse_reserve(&loaded->open_pages, &core->allocator, *number) ||
        !brm_restride(core, *number, loaded->plan->size)) {
        return BRM_ERROR_MEMORY;
    }
    core->pages[*number].page->kind = (uint16_t)tree;
    return BRM_OK;
}

brm_result brm_take_index(brm_core *core, uint32_t tree, uint32_t *index)
{
    uint32_t number = brm_sparse_next(&core->trees[tree].open_pages, 0);
    brm_result result = number == BRM_NO_BIT ? open_page(core, tree, &number) : BRM_OK;
    if (result != BRM_OK) {
        return result;
    }
    brm_page *page = core->pages[number].page;
    *index = number * BRM_PAGE_AGENTS + brm_lowest_bit(~page->live);
    page->live |= brm_bit(*index);
    core->agent_count++;
    if (page->live == brm_bit(*index) || page->live == UINT64_MAX) {
        brm_file_page(core, number);
    }
    return BRM_OK;
}

uint32_t brm_foresee_index(brm_core *core, uint32_t tree)
{
    brm_promises *promises = &core->promises;
    brm_loaded *loaded = &core->trees[tree];
    if (loaded->promise_round != promises->round) {
        loaded->promise_round = promises->round;
        loaded->promised_slots = 0;
        loaded->next_open_page = 0;
    }
    if (loaded->promised_slots == 0) {
        uint32_t open = brm_sparse_next(&loaded->open_pages, loaded->next_open_page);
        uint32_t vacant = brm_bitset_next(&core->vacant_pages, promises->next_vacant_page);
        if (open != BRM_NO_BIT) {
            loaded->promise_page = open;
            loaded->next_open_page = open + 1;
        } else if (vacant != BRM_NO_BIT) {
            loaded->promise_page = vacant;
            promises->next_vacant_page = vacant + 1;
        } else {
            loaded->promise_page = core->page_count + promises->new_pages++;
        }
        loaded->promised_slots = open != BRM_NO_BIT ? ~core->pages[open].page->live : UINT64_MAX;
    }
    uint32_t slot = brm_lowest_bit(loaded->promised_slots);
    loaded->promised_slots &= loaded->promised_slots - 1;
    return loaded->promise_page * BRM_PAGE_AGENTS + slot;
}

void brm_free_index(brm_core *core, uint32_t index)
{
    brm_page *page = brm_page_of(core, index);
    brm_unschedule(core, index);
    if ((page->with_posts & brm_bit(index)) != 0) {
        brm_unlink_posts(page, index);
    }
    page->live &= ~brm_bit(index);
    if (page->extras != NULL) {
        page->extras[index % BRM_PAGE_AGENTS] = (brm_extra){0};
    }
    if (page->watches != NULL) {
        page->watches[index % BRM_PAGE_AGENTS].observers = 0;
    }
    core->agent_count--;
    if (page->live == 0 || page->live == ~brm_bit(index)) {
        brm_file_page(core, index / BRM_PAGE_AGENTS);
    }
}

brm_extra *brm_need_extra(brm_core *core, uint32_t index)
{
    brm_page *page = brm_page_of(core, index);
    if (page->extras == NULL) {
        page->extras = brm_allocate(&core->allocator, BRM_PAGE_AGENTS * sizeof *page->extras);
    }
    return page->extras != NULL ? &page->extras[index % BRM_PAGE_AGENTS] : NULL;
}

uint32_t brm_next_live(const brm_core *core, uint32_t from)
{
    uint64_t later = ~UINT64_C(0) << (from % BRM_PAGE_AGENTS);
    for (uint32_t number = from / BRM_PAGE_AGENTS; number < core->page_count; number++) {
        uint64_t live = core->pages[number].page->live & later;
        if (live != 0) {
            return number * BRM_PAGE_AGENTS + brm_lowest_bit(live);
        }
        later = ~UINT64_C(0);
    }
    return BRM_NO_BIT;
}

static void free_page(brm_core *core, brm_page *page)
{
    const brm_allocator *allocator = &core->allocator;
    for (uint32_t i = 0; page->watches != NULL && i < BRM_PAGE_AGENTS; i++) {
        brm_release(allocator, page->watches[i].results, page->watches[i].capacity);
    }
    brm_release(allocator, page->watches, BRM_PAGE_AGENTS * sizeof *page->watches);
    brm_free_inbox(core, page);
    brm_release(allocator, page->extras, BRM_PAGE_AGENTS * sizeof *page->extras);
    brm_release(allocator, page, brm_page_size(page->stride));
}

void brm_free_pages(brm_core *core)
{
    const brm_allocator *allocator = &core->allocator;
    for (uint32_t number = 0; number < core->page_count; number++) {
        free_page(core, core->pages[number].page);
    }
    brm_release(allocator, core->pages, core->page_capacity * sizeof *core->pages);
    brm_release(allocator, core->region_earliest, core->region_capacity * sizeof(int32_t));
    brm_release(allocator, core->backlog.ranges, core->backlog.capacity * sizeof(brm_index_range));
    brm_bitset_free(&core->vacant_pages, allocator);
    brm_bitset_free(&core->active_pages, allocator);
}
