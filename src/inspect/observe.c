// Observers, and the notices that they are sent.
#include "world/agents.h"
#include "world/commands.h"
#include "world/pages.h"
#include "world/schedule.h"

// Keeps a result for brm_get_status().
static brm_result remember(brm_core *core, const brm_notice *notice)
{
    const brm_record *record = brm_record_for(core, notice->agent);
    if (record == NULL || record->tree != notice->tree.id) {
        return BRM_OK;
    }
    uint32_t index = notice->agent.index;
    brm_watching *watching = &brm_page_of(core, index)->watches[index % BRM_PAGE_AGENTS];
    if (!brm_reserve(&core->allocator, &watching->results, &watching->capacity,
                     brm_plan_of(core, record)->node_count, 1)) {
        return BRM_ERROR_MEMORY;
    }
    if (watching->step != core->step_count) {
        watching->step = core->step_count;
        memset(watching->results, BRM_READY, watching->capacity);
    }
    watching->results[notice->node] = (uint8_t)notice->status;
    return BRM_OK;
}

// The command's `id` has a bit for each observer that was watching.
static brm_result deliver(brm_world *world, const brm_command *command, const void *payload)
{
    brm_core *core = world->core;
    brm_notice copy = *(const brm_notice *)payload;
    const brm_notice *notice = &copy;
    copy.value = brm_with_trailing(copy.value, (const brm_notice *)payload + 1);
    bool has_status = notice->kind == BRM_NOTICE_RESULT || notice->kind == BRM_NOTICE_STOP;
    if (has_status && remember(core, notice) != BRM_OK) {
        return BRM_ERROR_MEMORY;
    }
    for (uint32_t rest = command->id; rest != 0; rest &= rest - 1) {
        const brm_observer_slot *observer = &core->observers[brm_lowest_bit(rest)];
        if (observer->notice != NULL) {
            observer->notice(observer->context, notice);
        }
    }
    return BRM_OK;
}

static brm_notice *queue_notice(brm_thread *thread, uint32_t index, brm_notice_kind kind,
                                brm_node node, uint32_t trailing_size)
{
    const brm_core *core = thread->core;
    const brm_record *record = brm_record_at(core, index);
    brm_watching *watching = &brm_page_of(core, index)->watches[index % BRM_PAGE_AGENTS];
    brm_agent agent = {index, record->generation};
    if (kind == BRM_NOTICE_TREE) {
        watching->step = 0;
    }
    brm_notice *notice = brm_enqueue(
        thread,
        (brm_command){
            deliver, {agent}, watching->observers, (uint32_t)sizeof *notice + trailing_size});
    thread->lost_effect |= notice == NULL;
    if (notice != NULL) {
        *notice = (brm_notice){.kind = kind,
                               .agent = agent,
                               .tree = {record->tree},
                               .now = core->now,
                               .node = node,
                               .other = BRM_NO_NODE};
    }
    return notice;
}

brm_notice *brm_notify(brm_thread *thread, uint32_t index, brm_notice_kind kind, brm_node node)
{
    return queue_notice(thread, index, kind, node, 0);
}

brm_notice *brm_notify_named(brm_thread *thread, uint32_t index, brm_notice_kind kind,
                             brm_node node, const char *name, const brm_enum_info *enumeration,
                             brm_value value)
{
    brm_notice *notice = queue_notice(thread, index, kind, node, brm_trailing_size(&value));
    if (notice != NULL) {
        notice->name = name;
        notice->value = value;
        notice->enumeration = enumeration;
        brm_put_trailing(notice + 1, &value);
    }
    return notice;
}

void brm_notify_value(brm_thread *thread, brm_notice_kind kind, brm_node node, const char *name,
                      brm_value value)
{
    if (thread->is_watched) {
        brm_notify_named(thread, thread->vm.call.agent.index, kind, node, name, NULL, value);
    }
}

void brm_notify_pair(brm_thread *thread, brm_notice_kind kind, brm_node node, brm_node other)
{
    brm_notice *notice =
        thread->is_watched ? brm_notify(thread, thread->vm.call.agent.index, kind, node) : NULL;
    if (notice != NULL) {
        notice->other = other;
    }
}

// BRM_MAX_OBSERVERS if there is none.
static uint32_t slot_with(const brm_core *core, uint32_t id)
{
    uint32_t slot = 0;
    while (slot < BRM_MAX_OBSERVERS && core->observers[slot].id != id) {
        slot++;
    }
    return slot;
}

static brm_result find_observer(brm_world *world, brm_observer observer, uint32_t *slot)
{
    *slot = slot_with(world->core, observer.id);
    return observer.id != 0 && *slot < BRM_MAX_OBSERVERS
               ? BRM_OK
               : brm_fail(&world->fault, BRM_ERROR_STALE, "that observer is gone, or never was");
}

brm_result brm_observer_add(brm_world *world, brm_notice_fn notice, void *context,
                            brm_observer *observer)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || observer == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "observer");
    }
    brm_core *core = world->core;
    uint32_t slot = slot_with(core, 0);
    if (slot == BRM_MAX_OBSERVERS) {
        return brm_fail(&world->fault, BRM_ERROR_LIMIT, "a world takes at most %d observers",
                        BRM_MAX_OBSERVERS);
    }
    core->observers_made = core->observers_made % UINT32_MAX + 1;
    core->observers[slot] = (brm_observer_slot){notice, context, core->observers_made};
    observer->id = core->observers_made;
    return BRM_OK;
}

static void stop_watching(brm_core *core, uint32_t index, uint32_t slot)
{
    brm_watching *watches = brm_page_of(core, index)->watches;
    if (watches != NULL &&
        (watches[index % BRM_PAGE_AGENTS].observers &= (uint8_t) ~(1U << slot)) == 0) {
        brm_set_flags(brm_record_at(core, index), BRM_AGENT_WATCHED, 0);
    }
}

brm_result brm_observer_remove(brm_world *world, brm_observer observer)
{
    uint32_t slot = 0;
    brm_result result = brm_check_idle(world);
    result = result == BRM_OK ? find_observer(world, observer, &slot) : result;
    if (result != BRM_OK) {
        return result;
    }
    brm_core *core = world->core;
    for (uint32_t index = 0; (index = brm_next_live(core, index)) != BRM_NO_BIT; index++) {
        stop_watching(core, index, slot);
    }
    core->observers[slot] = (brm_observer_slot){0};
    return BRM_OK;
}

static brm_result unwatch(brm_world *world, const brm_command *command, const void *payload)
{
    (void)payload;
    if (brm_record_for(world->core, command->agent) != NULL) {
        stop_watching(world->core, command->agent.index, command->id);
    }
    return BRM_OK;
}

static brm_result watch(brm_world *world, const brm_command *command, const void *payload)
{
    (void)payload;
    brm_core *core = world->core;
    brm_record *record = brm_record_for(core, command->agent);
    if (record == NULL) {
        return BRM_OK;
    }
    brm_page *page = brm_page_of(core, command->agent.index);
    if (page->watches == NULL) {
        page->watches = brm_allocate(&core->allocator, BRM_PAGE_AGENTS * sizeof *page->watches);
    }
    if (page->watches == NULL || !brm_ready_for_watching(brm_plan_of(core, record))) {
        return brm_out_of_memory(&world->fault);
    }
    brm_watching *watching = &page->watches[command->agent.index % BRM_PAGE_AGENTS];
    if (watching->observers == 0) {
        watching->step = 0;
        watching->woken_by = BRM_WOKEN_NOT;
    }
    watching->observers |= (uint8_t)(1U << command->id);
    brm_set_flags(record, 0, BRM_AGENT_WATCHED);
    // Its guards are asked once more, so that the observer learns why they stand as they do.
    brm_mark_dirty(core, command->agent.index, BRM_WOKEN_BY_GAME);
    return BRM_OK;
}

brm_result brm_watch(brm_world *world, brm_observer observer, brm_agent agent, bool watches)
{
    brm_record *record;
    uint32_t slot = 0;
    brm_result result = brm_check_agent(world, agent, &record);
    result = result == BRM_OK ? find_observer(world, observer, &slot) : result;
    brm_command command = {watches ? watch : unwatch, {agent}, slot, 0};
    return result == BRM_OK ? brm_submit(world, &command, NULL) : result;
}
