// A task's block may hold a string anywhere, so all memory is searched for their addresses.
#include "world/collect.h"

#include "world/inbox.h"

#define LEAST_WORTH_COLLECTING 65536

void brm_list_kept_bytes(brm_core *core, brm_kept_bytes *kept)
{
    brm_unlist_kept_bytes(kept);
    kept->next = core->kept;
    kept->link = &core->kept;
    if (kept->next != NULL) {
        kept->next->link = &kept->next;
    }
    core->kept = kept;
}

void brm_unlist_kept_bytes(brm_kept_bytes *kept)
{
    if (kept->link == NULL) {
        return;
    }
    *kept->link = kept->next;
    if (kept->next != NULL) {
        kept->next->link = kept->link;
    }
    kept->link = NULL;
}

void brm_part_from_kept_bytes(brm_core *core)
{
    for (brm_kept_bytes *kept = core->kept; kept != NULL; kept = kept->next) {
        kept->link = NULL;
    }
    core->kept = NULL;
}

static void mark_page(brm_core *core, const brm_page *page)
{
    for (uint64_t live = page->live; live != 0; live &= live - 1) {
        const brm_record *record = brm_record_in(page, brm_lowest_bit(live));
        brm_mark_strings(&core->registry.strings, record + 1,
                         brm_plan_of(core, record)->size - sizeof *record);
    }
    if (page->inbox != NULL) {
        brm_mark_strings(&core->registry.strings, page->inbox + 1,
                         page->inbox->size - sizeof *page->inbox);
    }
}

static void mark_value(brm_string_pool *pool, const brm_value *value)
{
    if (value->type == BRM_STRING) {
        brm_mark_strings(pool, &value->as_string, sizeof value->as_string);
    }
}

void brm_collect_strings(brm_core *core)
{
    brm_string_pool *pool = &core->registry.strings;
    if (pool->added_bytes < LEAST_WORTH_COLLECTING + pool->kept_bytes ||
        pool->added_bytes < core->bytes / 4) {
        return;
    }
    for (uint32_t number = 0; number < core->page_count; number++) {
        mark_page(core, core->pages[number].page);
    }
    for (uint32_t id = 1; id <= core->registry.name_count; id++) {
        mark_value(pool, &core->registry.names[id]->value);
    }
    brm_mark_strings(pool, core->rooms, core->room_capacity);
    for (uint32_t index = 1; index < core->group_end; index++) {
        brm_mark_strings(pool, core->groups[index].rooms, core->groups[index].room_capacity);
        for (size_t slot = 0; slot < core->groups[index].value_capacity; slot++) {
            mark_value(pool, &core->groups[index].values[slot]);
        }
    }
    for (const brm_kept_bytes *kept = core->kept; kept != NULL; kept = kept->next) {
        brm_mark_strings(pool, kept->bytes, kept->size);
    }
    brm_sweep_strings(pool);
}
