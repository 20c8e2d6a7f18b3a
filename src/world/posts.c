#include "world/posts.h"

#include "tick/suspend.h"
#include "tick/visit.h"
#include "world/admit.h"
#include "world/carry.h"
#include "world/groups.h"
#include "world/schedule.h"
#include "world/variables.h"

// A command's payload. Its `id` is the audience, a brm_scope.
typedef struct message {
    const brm_event_slot *event; // as its sender declares it
    uint32_t field_count;        // the rest take their defaults
    bool is_followed;            // by another to its audience, before any agent changes group
    char fields[];               // packed as that event's are
} message;

// One post on its way to its audience.
typedef struct fan_out {
    brm_world *world;
    const brm_command *command;
    const message *sent;
    const brm_name *name;
    bool lacks_room;
    uint32_t hearers;     // agents that would miss it if it were dropped
    uint32_t overflows;   // agents that did
    brm_agent full;       // the lowest of those, since the order of a group is not saved
    const brm_plan *plan; // of the latest agent, for whose tree the rest is made ready
    const brm_event_slot *event;
    bool is_heard, may_be_lone;
    brm_loss misfit; // of the first program that could not take its data
    const brm_symbol *misfit_event;
    const char *packed; // the data, as `event` has it
    char *room;         // for that, where the sender's will not do
} fan_out;

static void repack(fan_out *f)
{
    brm_value values[BRM_MAX_PARAMS];
    brm_event_data data = brm_unpack_fields(f->sent->event, f->sent->fields, values);
    data.count = f->sent->field_count;
    brm_loss loss = brm_pack_fields(&(brm_intake){.registry = &f->world->core->registry},
                                    f->plan->layout, f->event, data, f->room);
    if (f->misfit.why == NULL) {
        f->misfit = loss;
        f->misfit_event = f->event->symbol;
    }
    f->packed = f->room;
}

static bool may_be_lone(const brm_plan *plan, const brm_event_slot *event)
{
    return event->symbol->keep == 0 && (event->field_bits & plan->reads_between_steps) == 0;
}

// Whether its data is packed as that event's.
static bool fits(const message *sent, const brm_event_slot *event)
{
    return event == sent->event && sent->field_count == event->symbol->decl.param_count;
}

static void make_ready(fan_out *f, const brm_plan *plan)
{
    bool is_packed = f->plan != NULL && f->plan->layout == plan->layout;
    f->plan = plan;
    f->event = brm_meaning_of(plan->layout, f->name->id)->event;
    if (f->event == NULL) {
        return;
    }
    const brm_event_use *use = &plan->event_uses[f->event->index];
    f->is_heard = use->has_listener || use->first_always != 0;
    f->may_be_lone = may_be_lone(plan, f->event);
    if (fits(f->sent, f->event)) {
        f->packed = f->sent->fields;
    } else if (!is_packed) {
        repack(f);
    }
}

static void remove_oldest(const fan_out *f, brm_page *page, uint32_t index, brm_record *record)
{
    brm_waiting_post *post = brm_first_post(page, index);
    while (post != NULL && post->event != f->event->index) {
        post = brm_post_at(page->inbox, post->next);
    }
    if (post != NULL) {
        post->is_gone = true;
    }
    brm_count_post(record, f->event, -1);
    brm_set_has_posts(page, index, record, brm_unlink_gone_posts(page, index));
}

// False if the agent has all that it can hold. Where nothing listens, only the latest data matters.
static bool make_way(fan_out *f, brm_page *page, uint32_t index, brm_record *record)
{
    uint32_t limit = f->event->symbol->merges ? 1 : f->world->core->def.max_posts;
    while (brm_load_u16(record, f->event->count) >= limit) {
        if (f->is_heard && !f->event->symbol->merges) {
            if (f->overflows++ == 0 || index < f->full.index) {
                f->full = (brm_agent){index, record->generation};
            }
            if ((record->flags & BRM_AGENT_WATCHED) != 0) {
                brm_notify_named(f->world, index, BRM_NOTICE_DROP, BRM_NO_NODE, f->name->text, NULL,
                                 brm_bool(true));
            }
            return false;
        }
        remove_oldest(f, page, index, record);
    }
    return true;
}

BRM_INLINE void deliver(fan_out *f, uint32_t number, uint64_t agents)
{
    brm_core *core = f->world->core;
    brm_page *page = core->pages[number].page;
    uint64_t woken = 0;
    for (; agents != 0; agents &= agents - 1) {
        uint32_t index = number * BRM_PAGE_AGENTS + brm_lowest_bit(agents);
        brm_record *record = brm_record_in(page, index);
        if (brm_plan_of(core, record) != f->plan) {
            make_ready(f, brm_plan_of(core, record));
        }
        const brm_event_slot *event = f->event;
        if (event == NULL) {
            continue;
        }
        f->hearers += f->is_heard && !event->symbol->merges;
        if ((record->flags & BRM_AGENT_HAS_POSTS) != 0 && !make_way(f, page, index, record)) {
            continue;
        }
        if ((record->flags & BRM_AGENT_HAS_POSTS) == 0 && f->may_be_lone) {
            memcpy(brm_field(record, event->fields), f->packed, event->fields_size);
        } else {
            brm_list_lone_post(page, index, f->plan->layout);
            brm_append_post(page, index, event, f->packed);
        }
        brm_count_post(record, event, 1);
        brm_set_has_posts(page, index, record, true);
        woken |= brm_mark_dirty_in_bulk(core, index, record, BRM_WOKEN_BY_EVENT);
    }
    brm_wake_in_page(core, number, woken, BRM_WOKEN_BY_EVENT);
}

// All the room is found first, so that a post reaches everyone or waits whole.
BRM_INLINE void reserve(fan_out *f, uint32_t number, uint64_t agents)
{
    brm_core *core = f->world->core;
    brm_page *page = core->pages[number].page;
    size_t size = 0;
    bool lists_first = f->name->keeping_programs > 0 || core->reads_posts_between_steps;
    for (agents &= lists_first ? UINT64_MAX : page->with_posts; agents != 0; agents &= agents - 1) {
        uint32_t slot = brm_lowest_bit(agents);
        const brm_layout *layout = brm_plan_of(core, brm_record_in(page, slot))->layout;
        bool has_lone =
            (page->with_posts & brm_bit(slot)) != 0 && brm_first_post(page, slot) == NULL;
        if (brm_meaning_of(layout, f->name->id)->event != NULL) {
            size += brm_room_for_post(layout) * (has_lone ? 2 : 1);
        }
    }
    if (size == 0) {
        return;
    }
    size += page->inbox != NULL && page->inbox->fan_out == core->fan_out_count
                ? page->inbox->promised
                : 0;
    if (brm_reserve_inbox(core, page, size)) {
        page->inbox->fan_out = core->fan_out_count;
        page->inbox->promised = (uint32_t)size;
    } else {
        f->lacks_room = true;
    }
}

static uint64_t in_common_group(const brm_page *page)
{
    uint64_t agents = page->live;
    for (uint32_t i = 0; page->extras != NULL && i < BRM_PAGE_AGENTS; i++) {
        agents &= page->extras[i].group != 0 ? ~brm_bit(i) : UINT64_MAX;
    }
    return agents;
}

static void go_through_audience(fan_out *f,
                                void (*each)(fan_out *, uint32_t number, uint64_t agents))
{
    const brm_core *core = f->world->core;
    const brm_command *command = f->command;
    if (command->group.generation == 0) {
        for (uint32_t number = 0; number < core->page_count; number++) {
            const brm_page *page = core->pages[number].page;
            each(f, number, command->id == BRM_SCOPE_WORLD ? page->live : in_common_group(page));
        }
    } else if (brm_group_exists(core, command->group)) {
        for (uint32_t member = core->groups[command->group.index].first_member; member != 0;
             member = brm_extra_at(core, member - 1)->next_member) {
            each(f, (member - 1) / BRM_PAGE_AGENTS, brm_bit(member - 1));
        }
    }
}

static brm_result report_overflow(const fan_out *f, const brm_symbol *event)
{
    brm_core *core = f->world->core;
    brm_fault fault;
    core->posts_lost += f->overflows;
    brm_fail(&fault, BRM_ERROR_LIMIT,
             "a post of `%s` was lost for %u %s, with %u waiting already; declare it with `merge` "
             "if only the latest matters, or raise `max_posts`",
             f->name->text, f->overflows, f->overflows == 1 ? "agent" : "agents",
             core->def.max_posts);
    if (core->is_draining) {
        brm_report_error(f->world, f->full, event->decl.position, fault.text);
    } else {
        f->world->fault = fault;
    }
    return BRM_ERROR_LIMIT;
}

static void report_misfit(const fan_out *f, const brm_symbol *sender)
{
    brm_fault fault;
    const brm_position *at = &sender->decl.position;
    brm_fail(&fault, BRM_ERROR_TYPE,
             "`%s.%s` took its default, since the event as posted (%s:%u:%u) does not fit it; "
             "give the field one name and type in both",
             f->misfit.name, f->misfit.label, at->file, at->line, at->column);
    brm_report_error(f->world, (brm_agent){0, 0}, f->misfit_event->decl.position, fault.text);
}

// What the core's tally keeps for the posts of one event to one audience: while they are marked,
enum {
    LATEST_POST, // its offset in the queue, plus 1
    JOINS_BEFORE,
};

// and while they are applied.
enum {
    POSTS_MADE,
    FULL_HEARERS,     // if the latest that was made found every hearer full: how many, plus 1
    AUDIENCE_CHANGES, // the core's count at that time
};

static brm_apply_fn post_to_many;

static uint32_t *counts_of(brm_core *core, const brm_command *command, const message *sent)
{
    uint64_t audience = command->id == BRM_SCOPE_WORLD ? UINT32_MAX : command->group.index;
    return brm_tally_at(&core->tally, &core->allocator, audience << 32 | sent->event->id);
}

// Sets `is_followed`, going through the commands in the order in which they will be applied.
static bool mark_followed_posts(brm_core *core, size_t at, size_t end, uint32_t *joins)
{
    while (at < end) {
        brm_command *command = (brm_command *)(core->draining.bytes + at);
        size_t from;
        size_t to;
        if (brm_find_later_effects(command, &from, &to) && from < to) {
            if (!mark_followed_posts(core, from, to, joins)) {
                return false;
            }
            end = from < end ? from : end;
        } else if (command->apply == post_to_many) {
            uint32_t *counts = counts_of(core, command, brm_payload(command));
            if (counts == NULL) {
                return false;
            }
            if (counts[LATEST_POST] != 0) {
                message *earlier =
                    brm_payload((brm_command *)(core->draining.bytes + counts[LATEST_POST] - 1));
                earlier->is_followed =
                    command->id == BRM_SCOPE_WORLD || counts[JOINS_BEFORE] == *joins;
            }
            counts[LATEST_POST] = at < UINT32_MAX ? (uint32_t)at + 1 : 0;
            counts[JOINS_BEFORE] = *joins;
        }
        *joins += brm_is_join(command);
        at += brm_queued_size(command->payload_size);
    }
    return true;
}

// NULL when out of memory.
static uint32_t *counts_in_step(brm_core *core, const brm_command *command, const message *sent)
{
    if (!core->has_counted_posts) {
        brm_tally_clear(&core->tally);
        if (!mark_followed_posts(core, core->drained, core->draining.size, &(uint32_t){0})) {
            return NULL;
        }
        brm_tally_clear(&core->tally);
        core->has_counted_posts = true;
    }
    return counts_of(core, command, sent);
}

BRM_INLINE fan_out begin_fan_out(brm_world *world, const brm_command *command, const message *sent,
                                 char *room)
{
    return (fan_out){world, command, sent, world->core->registry.names[sent->event->id],
                     .room = room};
}

BRM_INLINE brm_result end_fan_out(const fan_out *f)
{
    if (f->misfit.why != NULL) {
        report_misfit(f, f->sent->event->symbol);
    }
    return f->overflows > 0 ? report_overflow(f, f->sent->event->symbol) : BRM_OK;
}

BRM_NO_INLINE static brm_result fan_out_to_one(brm_world *world, const brm_command *command,
                                               const void *payload)
{
    char room[BRM_MAX_FIELDS_SIZE];
    uint32_t index = command->agent.index;
    fan_out f = begin_fan_out(world, command, payload, room);
    world->core->fan_out_count++;
    reserve(&f, index / BRM_PAGE_AGENTS, brm_bit(index));
    if (f.lacks_room) {
        return brm_out_of_memory(&world->fault);
    }
    deliver(&f, index / BRM_PAGE_AGENTS, brm_bit(index));
    return end_fan_out(&f);
}

// Most posts are lone, and need no room and no conversion.
static inline brm_result post_to_one(brm_world *world, const brm_command *command,
                                     const void *payload)
{
    const message *sent = payload;
    brm_core *core = world->core;
    uint32_t index = command->agent.index;
    brm_record *record = brm_record_for(core, command->agent);
    if (record == NULL) {
        return BRM_OK;
    }
    const brm_plan *plan = brm_plan_of(core, record);
    const brm_event_slot *event = brm_meaning_of(plan->layout, sent->event->id)->event;
    if ((record->flags & BRM_AGENT_HAS_POSTS) != 0 || !fits(sent, event) ||
        !may_be_lone(plan, event)) {
        return fan_out_to_one(world, command, sent);
    }
    memcpy(brm_field(record, event->fields), sent->fields, event->fields_size);
    brm_count_post(record, event, 1);
    brm_set_has_posts(brm_page_of(core, index), index, record, true);
    brm_mark_dirty_if(core, index, record, true, BRM_WOKEN_BY_EVENT);
    return BRM_OK;
}

static brm_result post_to_many(brm_world *world, const brm_command *command, const void *payload)
{
    const message *sent = payload;
    brm_core *core = world->core;
    char room[BRM_MAX_FIELDS_SIZE];
    fan_out f = begin_fan_out(world, command, sent, room);
    // When a crowd all post to one another, only so many of the posts can make a difference.
    uint32_t *counts = core->is_draining ? counts_in_step(core, command, sent) : (uint32_t[3]){0};
    if (counts == NULL) {
        return BRM_ERROR_MEMORY;
    }
    bool finds_all_full = counts[POSTS_MADE] >= core->def.max_posts && counts[FULL_HEARERS] != 0 &&
                          counts[AUDIENCE_CHANGES] == core->audience_changes;
    if (sent->is_followed && (f.name->queuing_programs == 0 || finds_all_full)) {
        f.overflows = finds_all_full ? counts[FULL_HEARERS] - 1 : 0;
    } else {
        core->fan_out_count++;
        go_through_audience(&f, reserve);
        if (f.lacks_room) {
            return brm_out_of_memory(&world->fault);
        }
        go_through_audience(&f, deliver);
        counts[POSTS_MADE]++;
        counts[FULL_HEARERS] = f.overflows == f.hearers ? f.hearers + 1 : 0;
        counts[AUDIENCE_CHANGES] = core->audience_changes;
    }
    return end_fan_out(&f);
}

static uint32_t message_size(const brm_event_slot *event)
{
    return (uint32_t)sizeof(message) + event->fields_size;
}

void brm_do_post(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    brm_command post = {
        post_to_one, {thread->vm.call.agent}, node->clause->audience, message_size(node->event)};
    if (post.id != BRM_SCOPE_AGENT) {
        post.apply = post_to_many;
        post.group = post.id == BRM_SCOPE_GROUP
                         ? brm_group_of(thread->core, thread->vm.call.agent.index)
                         : (brm_group){0, 0};
    }
    message *sent = brm_enqueue_effect(thread, post);
    if (sent != NULL) {
        const brm_value *values = brm_args_of(thread, op);
        char *field = sent->fields;
        *sent = (message){.event = node->event, node->arg_count};
        for (uint32_t i = 0; i < node->arg_count; field += brm_size_of_expr(&node->args[i++])) {
            brm_store_at(field, &values[i]);
        }
        for (uint32_t i = 0; BRM_RARELY(thread->is_watched) && i < node->arg_count; i++) {
            brm_notify_value(thread, BRM_NOTICE_FIELD, op->node,
                             node->event->symbol->params[i]->info.name, values[i]);
        }
    }
    thread->vm.effects++;
}

// Checks the data against the event as `layout` declares it, or else as the oldest program does.
BRM_INLINE brm_result submit(brm_world *world, brm_command *post, brm_event event,
                             const brm_layout *layout, const brm_value *data, uint32_t count)
{
    const brm_registry *registry = &world->core->registry;
    union {
        message sent;
        char room[sizeof(message) + BRM_MAX_FIELDS_SIZE];
    } payload;
    message *sent = &payload.sent;
    sent->field_count = count;
    sent->is_followed = false;
    sent->event = layout != NULL ? brm_meaning_of(layout, event.id)->event : NULL;
    if (sent->event == NULL && event.id > 0 && event.id <= registry->name_count) {
        sent->event = registry->names[event.id]->event;
    }
    if (sent->event == NULL) {
        return brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                        "no loaded program declares that event; see brm_find_event()");
    }
    const brm_symbol *symbol = sent->event->symbol;
    if (count > symbol->decl.param_count) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT, "`%s` has %u fields, but was given %u",
                        symbol->decl.name, symbol->decl.param_count, count);
    }
    if (count > 0 && data == NULL) {
        return brm_refuse_null(world, "data");
    }
    char *packed = sent->fields;
    for (uint32_t i = 0; i < count; i++) {
        const brm_param_info *field = &symbol->params[i]->info;
        brm_cell value;
        brm_result result = BRM_OK;
        if (brm_fits_as_it_is(&data[i], field->type, &value)) {
            brm_store_cell(packed, field->type, value);
        } else if ((result = brm_admit_into(world, &data[i], field, packed)) != BRM_OK) {
            return result;
        }
        packed += brm_size_of(field);
    }
    post->payload_size = message_size(sent->event);
    return brm_submit(world, post, sent);
}

brm_result brm_post(brm_world *world, brm_agent agent, brm_event event, const brm_value *data,
                    uint32_t count)
{
    brm_record *record;
    brm_result result = brm_check_agent(world, agent, &record);
    brm_command post = {post_to_one, {agent}, BRM_SCOPE_AGENT, 0};
    return record != NULL
               ? submit(world, &post, event, brm_plan_of(world->core, record)->layout, data, count)
               : result;
}

brm_result brm_post_group(brm_world *world, brm_group group, brm_event event, const brm_value *data,
                          uint32_t count)
{
    brm_result result = brm_check_group(world, group);
    brm_command post = {.apply = post_to_many, .group = group, .id = BRM_SCOPE_GROUP};
    return result == BRM_OK ? submit(world, &post, event, NULL, data, count) : result;
}

brm_result brm_post_all(brm_world *world, brm_event event, const brm_value *data, uint32_t count)
{
    brm_result result = brm_check_caller(world);
    brm_command post = {.apply = post_to_many, .id = BRM_SCOPE_WORLD};
    return result == BRM_OK ? submit(world, &post, event, NULL, data, count) : result;
}

brm_event brm_find_event(brm_world *world, const char *text)
{
    const brm_registry *registry = world != NULL && text != NULL ? &world->core->registry : NULL;
    const brm_name *name = registry != NULL ? brm_registry_find_name(registry, text) : NULL;
    return (brm_event){name != NULL && name->event != NULL ? name->id : 0};
}
