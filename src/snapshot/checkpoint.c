// Rollback: a copy of a world's pages and schedule, byte for byte, so that putting it back wakes no
// one and costs little more than the copying. Who is watched is no part of it.
#include "bramble/snapshot.h"
#include "world/agents.h"
#include "world/collect.h"
#include "world/commands.h"
#include "world/groups.h"
#include "world/inbox.h"
#include "world/pages.h"
#include "world/schedule.h"

// `kept` holds each page's entry, then the page, its extras and its inbox; then the regions'
// timers, the active pages, the backlog, the reservations, the shared values and rooms, and each
// group's entry, values and rooms.
struct brm_checkpoint {
    brm_allocator allocator; // the game's own, since it may outlast the world
    const brm_core *owner;
    brm_core core; // its numbers; its pointers are not to be followed
    brm_kept_bytes kept;
    size_t capacity;
};

#define EXTRAS_SIZE (BRM_PAGE_AGENTS * sizeof(brm_extra))

static size_t aligned(size_t size)
{
    return (size + 7) / 8 * 8;
}

static size_t regions_size(const brm_core *core)
{
    return (core->page_count + BRM_REGION_PAGES - 1) / BRM_REGION_PAGES * sizeof(int32_t);
}

static size_t active_size(const brm_core *core)
{
    return (core->page_count + 63) / 64 * sizeof(uint64_t);
}

static size_t backlog_size(const brm_core *core)
{
    return core->backlog.end * sizeof(brm_index_range);
}

// A load that failed may have named group variables that the groups have no room for.
static size_t values_size(const brm_core *core, const brm_group_slot *group)
{
    size_t count = core->registry.group_slot_count;
    return (count < group->value_capacity ? count : group->value_capacity) * sizeof(brm_value);
}

static size_t rooms_size(size_t end, size_t capacity)
{
    return end < capacity ? end : capacity;
}

static size_t reservations_size(const brm_core *core)
{
    return core->reservations.count > 0 ? core->reservations.capacity * sizeof(brm_reservation) : 0;
}

static bool has_inbox(const brm_page *page)
{
    return page->inbox != NULL && page->with_posts != 0;
}

// Copies to `*at` and moves on, or with no `base` only measures.
static void put(char *base, size_t *at, const void *bytes, size_t size)
{
    if (base != NULL && size > 0) {
        memcpy(base + *at, bytes, size);
    }
    *at += aligned(size);
}

static size_t put_all(const brm_core *core, char *base)
{
    size_t at = 0;
    for (uint32_t number = 0; number < core->page_count; number++) {
        const brm_page *page = core->pages[number].page;
        put(base, &at, &core->pages[number], sizeof(brm_page_entry));
        put(base, &at, page, brm_page_size(page->live != 0 ? page->stride : 0));
        put(base, &at, page->extras, page->extras != NULL ? EXTRAS_SIZE : 0);
        put(base, &at, page->inbox, has_inbox(page) ? page->inbox->size : 0);
    }
    put(base, &at, core->region_earliest, regions_size(core));
    put(base, &at, core->active_pages.words, active_size(core));
    put(base, &at, core->backlog.ranges, backlog_size(core));
    put(base, &at, core->reservations.slots, reservations_size(core));
    put(base, &at, core->rooms, rooms_size(core->registry.rooms_end.own, core->room_capacity));
    for (uint32_t id = 1; id <= core->registry.name_count; id++) {
        put(base, &at, &core->registry.names[id]->value, sizeof(brm_value));
    }
    for (uint32_t index = 1; index < core->group_end; index++) {
        const brm_group_slot *group = &core->groups[index];
        put(base, &at, group, sizeof *group);
        put(base, &at, group->values, values_size(core, group));
        put(base, &at, group->rooms,
            rooms_size(core->registry.rooms_end.in_group, group->room_capacity));
    }
    return at;
}

brm_result brm_checkpoint_take(brm_world *world, brm_checkpoint **checkpoint)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || checkpoint == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "checkpoint");
    }
    const brm_core *core = world->core;
    brm_checkpoint *kept = *checkpoint;
    if (kept == NULL && (kept = brm_allocate(&core->def.allocator, sizeof *kept)) != NULL) {
        kept->allocator = core->def.allocator;
    }
    size_t size = put_all(core, NULL);
    if (kept != NULL && size >= kept->capacity) {
        size_t capacity = size + size / 8 + 1;
        char *bytes = brm_allocate_uncleared(&kept->allocator, capacity);
        if (bytes != NULL) {
            brm_release(&kept->allocator, kept->kept.bytes, kept->capacity);
            kept->kept.bytes = bytes;
            kept->capacity = capacity;
        }
    }
    if (kept == NULL || size >= kept->capacity) {
        brm_checkpoint_destroy(kept != *checkpoint ? kept : NULL);
        return brm_out_of_memory(&world->fault);
    }
    kept->kept.size = put_all(core, kept->kept.bytes);
    brm_list_kept_bytes(world->core, &kept->kept);
    kept->owner = core;
    kept->core = *core;
    *checkpoint = kept;
    return BRM_OK;
}

void brm_checkpoint_destroy(brm_checkpoint *checkpoint)
{
    if (checkpoint != NULL) {
        brm_allocator allocator = checkpoint->allocator;
        brm_unlist_kept_bytes(&checkpoint->kept);
        brm_release(&allocator, checkpoint->kept.bytes, checkpoint->capacity);
        brm_release(&allocator, checkpoint, sizeof *checkpoint);
    }
}

static const void *take(const char **at, size_t size)
{
    *at += aligned(size);
    return *at - aligned(size);
}

typedef struct kept_page {
    const brm_page_entry *entry;
    const brm_page *page;
    const brm_extra *extras; // or NULL
    const brm_inbox *inbox;  // likewise
} kept_page;

static kept_page take_page(const char **at)
{
    kept_page kept = {take(at, sizeof(brm_page_entry)), NULL, NULL, NULL};
    kept.page = (const brm_page *)*at;
    take(at, brm_page_size(kept.page->live != 0 ? kept.page->stride : 0));
    kept.extras = kept.page->extras != NULL ? take(at, EXTRAS_SIZE) : NULL;
    kept.inbox = has_inbox(kept.page) ? take(at, ((const brm_inbox *)*at)->size) : NULL;
    return kept;
}

static bool fits_inbox(brm_core *core, brm_page *page, const brm_inbox *kept)
{
    return kept == NULL || (page->inbox != NULL && page->inbox->capacity >= kept->size) ||
           brm_reserve_inbox(core, page, kept->size);
}

static void restore_inbox(brm_inbox *inbox, const brm_inbox *kept)
{
    uint32_t capacity = inbox->capacity;
    if (kept != NULL) {
        memcpy(inbox, kept, kept->size);
    } else if (inbox->live > 0) {
        *inbox = (brm_inbox){.size = sizeof *inbox};
    }
    inbox->capacity = capacity;
}

// Only grows things, so that the world is as it was if this fails. Rolling back by a few frames
// finds everything large enough.
static bool make_room(brm_core *core, const brm_checkpoint *checkpoint)
{
    const brm_core *then = &checkpoint->core;
    const char *at = checkpoint->kept.bytes;
    for (uint32_t number = 0; number < then->page_count; number++) {
        kept_page kept = take_page(&at);
        uint32_t stride = kept.page->stride;
        if ((number == core->page_count && !brm_add_page(core, stride)) ||
            (stride > core->pages[number].page->stride && !brm_restride(core, number, stride)) ||
            (kept.extras != NULL && brm_need_extra(core, number * BRM_PAGE_AGENTS) == NULL) ||
            !fits_inbox(core, core->pages[number].page, kept.inbox) ||
            (kept.page->kind != 0 && !brm_sparse_reserve(&core->trees[kept.page->kind].open_pages,
                                                         &core->allocator, number))) {
            return false;
        }
    }
    while (core->group_end < then->group_end) {
        if (!brm_add_group_slot(core)) {
            return false;
        }
    }
    for (uint32_t id = 1; core->observers_made > 0 && id <= core->tree_count; id++) {
        if (brm_has_tree(core, id) && !brm_ready_for_watching(core->trees[id].plan)) {
            return false;
        }
    }
    return brm_fit_groups(core) &&
           brm_fit_reservations(&core->reservations, &core->allocator, then->reservations.count) &&
           brm_reserve(&core->allocator, &core->backlog.ranges, &core->backlog.capacity,
                       then->backlog.end, sizeof(brm_index_range));
}

// An agent that was not yet there is gone for its observers. Returns the slots that stay watched.
static uint64_t part_from_observers(brm_world *world, uint32_t number, const brm_page *kept)
{
    brm_page *page = world->core->pages[number].page;
    uint64_t watched = 0;
    for (uint64_t live = page->watches != NULL ? page->live : 0; live != 0; live &= live - 1) {
        uint32_t slot = brm_lowest_bit(live);
        if (page->watches[slot].observers == 0) {
            continue;
        }
        if ((kept->live & brm_bit(slot)) != 0 &&
            brm_record_in(kept, slot)->generation == brm_record_in(page, slot)->generation) {
            watched |= brm_bit(slot);
        } else {
            brm_notify(world, number * BRM_PAGE_AGENTS + slot, BRM_NOTICE_REMOVE, BRM_NO_NODE);
            page->watches[slot].observers = 0;
        }
    }
    return watched;
}

static void rejoin_observers(brm_world *world, uint32_t number, uint64_t watched)
{
    brm_page *page = world->core->pages[number].page;
    for (uint64_t live = page->live; live != 0; live &= live - 1) {
        uint32_t slot = brm_lowest_bit(live);
        bool is_watched = (watched & brm_bit(slot)) != 0;
        brm_set_flags(brm_record_in(page, slot), BRM_AGENT_WATCHED,
                      is_watched ? BRM_AGENT_WATCHED : 0);
        if (is_watched) {
            brm_notify(world, number * BRM_PAGE_AGENTS + slot, BRM_NOTICE_TREE, BRM_NO_NODE);
        }
    }
}

static void restore_page(brm_world *world, uint32_t number, kept_page kept)
{
    brm_core *core = world->core;
    brm_page *page = core->pages[number].page;
    brm_extra *extras = page->extras;
    brm_inbox *inbox = page->inbox;
    brm_watching *watches = page->watches;
    uint32_t stride = page->stride;
    uint64_t watched = part_from_observers(world, number, kept.page);
    if (stride == kept.page->stride && kept.page->live != 0) {
        memcpy(page, kept.page, brm_page_size(stride));
    } else {
        *page = *kept.page;
        page->stride = stride;
        for (uint64_t live = page->live; live != 0; live &= live - 1) {
            uint32_t slot = brm_lowest_bit(live);
            memcpy(brm_record_in(page, slot), brm_record_in(kept.page, slot), kept.page->stride);
        }
    }
    page->extras = extras;
    page->watches = watches;
    page->inbox = inbox;
    if (inbox != NULL) {
        restore_inbox(inbox, kept.inbox);
    }
    if (kept.extras != NULL) {
        memcpy(extras, kept.extras, EXTRAS_SIZE);
    } else if (extras != NULL) {
        memset(extras, 0, EXTRAS_SIZE);
    }
    core->pages[number] = *kept.entry;
    core->pages[number].page = page;
    brm_file_page(core, number);
    if (watches != NULL || kept.page->watches != NULL) {
        rejoin_observers(world, number, watched);
    }
}

static void restore_pages(brm_world *world, const brm_core *then, const char **at)
{
    brm_core *core = world->core;
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        brm_sparse_clear(&core->trees[id].open_pages);
    }
    for (uint32_t number = 0; number < then->page_count; number++) {
        restore_page(world, number, take_page(at));
    }
    brm_page vacant = {0};
    for (uint32_t i = 0; then->page_count < core->page_count && i < BRM_PAGE_AGENTS; i++) {
        vacant.timers[i] = BRM_NO_TIMER;
    }
    brm_page_entry empty = {.earliest = BRM_NO_TIMER};
    for (uint32_t number = then->page_count; number < core->page_count; number++) {
        restore_page(world, number, (kept_page){&empty, &vacant, NULL, NULL});
    }
}

static void restore_schedule(brm_core *core, const brm_core *then, const char **at)
{
    const int32_t *regions = take(at, regions_size(then));
    for (size_t i = 0; i < regions_size(core) / sizeof *regions; i++) {
        core->region_earliest[i] =
            i < regions_size(then) / sizeof *regions ? regions[i] : BRM_NO_TIMER;
    }
    const uint64_t *active = take(at, active_size(then));
    brm_bitset_clear(&core->active_pages);
    for (uint32_t number = 0; number < then->page_count; number++) {
        if ((active[number / 64] & brm_bit(number)) != 0) {
            brm_bitset_add(&core->active_pages, number);
        }
    }
    brm_backlog backlog = then->backlog;
    backlog.ranges = core->backlog.ranges;
    backlog.capacity = core->backlog.capacity;
    core->backlog = backlog;
    const brm_index_range *ranges = take(at, backlog_size(then));
    for (size_t i = 0; i < backlog.end; i++) {
        backlog.ranges[i] = ranges[i];
    }
}

static void restore_bytes(void *to, const char **at, size_t size)
{
    if (size > 0) {
        memcpy(to, take(at, size), size);
    }
}

// A variable that no program had declared then takes its first value.
static void restore_shared(brm_core *core, const brm_core *then, const char **at)
{
    static const brm_group_slot unused;
    brm_refill_reservations(&core->reservations, take(at, reservations_size(then)),
                            reservations_size(then) / sizeof(brm_reservation));
    restore_bytes(core->rooms, at, rooms_size(then->registry.rooms_end.own, then->room_capacity));
    const brm_value *values = take(at, then->registry.name_count * aligned(sizeof *values));
    brm_bitset_clear(&core->free_groups);
    brm_bitset_clear(&core->changed_groups);
    for (uint32_t index = 1; index < core->group_end; index++) {
        brm_group_slot *group = &core->groups[index];
        const brm_group_slot *kept = index < then->group_end ? take(at, sizeof *kept) : &unused;
        restore_bytes(group->values, at, values_size(then, kept));
        restore_bytes(group->rooms, at,
                      rooms_size(then->registry.rooms_end.in_group, kept->room_capacity));
        group->generation = kept->generation;
        group->first_member = kept->first_member;
        group->changed = kept->changed;
        if (group->generation == 0) {
            brm_bitset_add(&core->free_groups, index);
        }
        if (group->changed != 0) {
            brm_bitset_add(&core->changed_groups, index);
        }
    }
    for (uint32_t id = 1; id <= core->registry.name_count; id++) {
        brm_name *name = core->registry.names[id];
        bool was_declared =
            id <= then->registry.name_count && values[id - 1].type == name->value.type;
        name->value = was_declared ? values[id - 1] : name->initial;
        if (!was_declared) {
            brm_renew_shared(core, name, name->place);
        }
    }
}

static void restore_numbers(brm_core *core, const brm_core *then)
{
    core->now = then->now;
    core->previous = then->previous;
    core->epoch = then->epoch;
    core->step_count = then->step_count;
    core->has_stepped = then->has_stepped;
    core->awaits_clock = then->awaits_clock;
    core->saved_at = then->saved_at;
    core->generation = then->generation;
    core->agent_count = then->agent_count;
    core->spawn_count = then->spawn_count;
    core->earliest = then->earliest;
    core->timer_now = then->timer_now;
    core->timer_origin = then->timer_origin;
    core->groups_made = then->groups_made;
    core->world_changed = then->world_changed;
    core->common_changed = then->common_changed;
    core->def.seed = then->def.seed;
}

static bool needs_unloaded_tree(const brm_core *core, const brm_checkpoint *checkpoint)
{
    uint64_t then = checkpoint->core.unload_count;
    const char *at = checkpoint->kept.bytes;
    bool needs = false;
    for (uint32_t i = 0; then != core->unload_count && i < checkpoint->core.page_count; i++) {
        const brm_page *page = take_page(&at).page;
        needs |= page->kind != 0 && core->trees[page->kind].freed_at > then;
        for (uint64_t live = page->is_mixed ? page->live : 0; live != 0; live &= live - 1) {
            needs |= core->trees[brm_record_in(page, brm_lowest_bit(live))->tree].freed_at > then;
        }
    }
    return needs;
}

brm_result brm_checkpoint_restore(brm_world *world, const brm_checkpoint *checkpoint)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || checkpoint == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "checkpoint");
    }
    brm_core *core = world->core;
    const brm_core *then = &checkpoint->core;
    if (checkpoint->owner != core || then->tree_count > core->tree_count ||
        then->registry.name_count > core->registry.name_count) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT, "the checkpoint is of another world");
    }
    if (then->reload_count != core->reload_count || needs_unloaded_tree(core, checkpoint)) {
        return brm_fail(&world->fault, BRM_ERROR_STALE,
                        "a program has been reloaded or unloaded since the checkpoint was taken");
    }
    if (!make_room(core, checkpoint)) {
        return brm_out_of_memory(&world->fault);
    }
    const char *at = checkpoint->kept.bytes;
    restore_numbers(core, then);
    restore_pages(world, then, &at);
    restore_schedule(core, then, &at);
    restore_shared(core, then, &at);
    brm_flush_if_idle(world);
    return BRM_OK;
}
