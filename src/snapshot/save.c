// Writes snapshots. A world's hash is the checksum of one, less all that only says where it came
// from: such as generations and tickets, which a load does not give out a second time.
#include "snapshot/archive.h"
#include "snapshot/image.h"
#include "snapshot/saved_posts.h"
#include "world/groups.h"
#include "world/pages.h"
#include "world/variables.h"

typedef struct saver {
    brm_world *world;
    brm_save_def def;
    bool is_hashing;
    brm_writer writer, spare;
    uint32_t *tree_numbers; // by id: from 1 in order of first mention, or 0
    uint32_t tree_count;
} saver;

static void put_tree(saver *s, uint32_t id)
{
    brm_plan *plan = s->world->core->trees[id].plan;
    const brm_tree_schema *schema = brm_schema_of(plan);
    if (schema == NULL) {
        s->writer.failed = true;
        return;
    }
    const char *name = plan->symbol->decl.name;
    brm_put_span(&s->writer, name, strlen(name));
    if (!s->is_hashing) {
        brm_put_fixed(&s->writer, brm_hash_source_name(plan), 4);
        brm_put_number(&s->writer, id);
    }
    brm_put_span(&s->writer, schema->bytes, schema->size);
}

// The first mention of a tree is followed by the tree.
static void mention_tree(saver *s, uint32_t id)
{
    bool is_first = s->tree_numbers[id] == 0;
    s->tree_numbers[id] = is_first ? ++s->tree_count : s->tree_numbers[id];
    brm_put_number(&s->writer, s->tree_numbers[id]);
    if (is_first) {
        put_tree(s, id);
    }
}

static void forget_tickets(brm_part *parts, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        parts[i].count = parts[i].block_form == BRM_BLOCK_LIVE ? 0 : parts[i].count;
    }
}

static void forget_history(brm_image *image)
{
    image->just_ended = false;
    image->tickets = 0;
    forget_tickets(image->parts, image->part_count);
    forget_tickets(image->open_parts, image->open_count);
}

// The time of saving, on the game's clock. Until a loaded world steps, it is that of its snapshot.
static void put_moment(saver *s)
{
    const brm_core *core = s->world->core;
    if (!s->is_hashing) {
        brm_put_number(&s->writer, (uint64_t)(core->awaits_clock ? core->saved_at : core->now));
    }
}

// Its tree must have been put. Its clock is written as its lag behind `clock`.
static void put_agent(saver *s, uint32_t index, brm_time clock)
{
    const brm_core *core = s->world->core;
    const brm_record *record = brm_record_at(core, index);
    const brm_plan *plan = brm_plan_of(core, record);
    if (s->writer.failed) {
        return;
    }
    brm_agent agent = {index, record->generation};
    brm_put_number(&s->writer, s->def.identify != NULL
                                   ? s->def.identify(s->def.context, agent, record->user)
                                   : 0);
    brm_image *image = brm_capture(core, index, plan, record);
    if (s->is_hashing) {
        forget_history(image);
    }
    brm_put_signed(&s->writer, clock - image->clock);
    brm_put_image(&s->writer, &s->spare, image, plan, &core->registry.strings);
    brm_put_posts(&s->writer, core, index);
    brm_flush_if_full(&s->writer);
}

// The variables of one scope, with the world's or the common group's values; then for groups, each
// slot and its values.
static void put_shared(saver *s, brm_scope scope)
{
    const brm_core *core = s->world->core;
    const brm_registry *registry = &core->registry;
    uint32_t *ids = brm_arena_allocate(&s->writer.arena, registry->name_count, sizeof *ids);
    brm_value *values = brm_arena_allocate(&s->writer.arena, registry->name_count, sizeof *values);
    if (ids == NULL || values == NULL) {
        s->writer.failed = true;
        return;
    }
    uint32_t count = 0;
    for (uint32_t id = 1; id <= registry->name_count; id++) {
        if (brm_shared_field(registry, id, scope) != NULL) {
            values[count] = brm_get_shared(core, 0, registry->names[id]);
            ids[count++] = id;
        }
    }
    brm_put_number(&s->writer, count);
    for (uint32_t i = 0; i < count; i++) {
        brm_put_field(&s->writer, brm_shared_field(registry, ids[i], scope));
    }
    brm_put_values(&s->writer, values, count);
    if (scope == BRM_SCOPE_WORLD) {
        return;
    }
    uint32_t last = core->group_end > 0 ? core->group_end - 1 : 0;
    while (last > 0 && core->groups[last].generation == 0) {
        last--;
    }
    brm_put_number(&s->writer, last);
    for (uint32_t at = 1; at <= last; at++) {
        const brm_group_slot *group = &core->groups[at];
        for (uint32_t i = 0; group->generation != 0 && i < count; i++) {
            values[i] = brm_get_shared(core, at, registry->names[ids[i]]);
        }
        brm_put_number(&s->writer, s->is_hashing ? group->generation != 0 : group->generation);
        brm_put_values(&s->writer, values, group->generation != 0 ? count : 0);
        brm_flush_if_full(&s->writer);
    }
}

static void put_backlog(saver *s)
{
    const brm_core *core = s->world->core;
    const brm_backlog *backlog = &core->backlog;
    brm_put_number(&s->writer, backlog->end - backlog->first);
    for (size_t at = backlog->first; at < backlog->end; at++) {
        brm_put_number(&s->writer, backlog->ranges[at].from);
        brm_put_number(&s->writer, backlog->ranges[at].to);
        brm_put_number(&s->writer, (uint64_t)(core->now - backlog->ranges[at].previous));
    }
}

// Which tree a page is kept for decides the indices, and so the order, of agents yet to come.
static void put_pages(saver *s, brm_time clock)
{
    const brm_core *core = s->world->core;
    uint32_t count = core->page_count;
    while (count > 0 && core->pages[count - 1].page->live == 0) {
        count--;
    }
    brm_put_number(&s->writer, count);
    int64_t generation = 0;
    for (uint32_t number = 0; number < count && !s->writer.failed; number++) {
        const brm_page *page = core->pages[number].page;
        if (page->live == 0) {
            brm_put_number(&s->writer, 0);
            continue;
        }
        mention_tree(s, page->kind);
        brm_put_number(&s->writer, ~page->live);
        for (uint64_t live = page->live; live != 0; live &= live - 1) {
            uint32_t index = number * BRM_PAGE_AGENTS + brm_lowest_bit(live);
            const brm_record *record = brm_record_in(page, index);
            mention_tree(s, record->tree);
            brm_put_signed(&s->writer, s->is_hashing ? 0 : record->generation - generation);
            brm_put_number(&s->writer, brm_extra_at(core, index)->group);
            put_agent(s, index, clock);
            generation = record->generation;
        }
    }
}

static void put_world(saver *s)
{
    const brm_core *core = s->world->core;
    brm_time clock = core->now - core->epoch;
    uint64_t gap = s->is_hashing ? 0 : (uint64_t)(core->now - core->previous);
    s->tree_numbers = brm_arena_allocate(&s->writer.arena, core->tree_count + 1, sizeof(uint32_t));
    s->writer.failed |= s->tree_numbers == NULL;
    brm_put_fixed(&s->writer, core->def.seed, 8);
    brm_put_number(&s->writer, core->spawn_count);
    brm_put_number(&s->writer, s->is_hashing ? 0 : core->groups_made);
    brm_put_number(&s->writer, (uint64_t)clock);
    brm_put_number(&s->writer, core->step_count > 0 ? gap + 1 : 0);
    brm_put_number(&s->writer, s->is_hashing ? 0 : core->generation);
    put_moment(s);
    put_backlog(s);
    put_shared(s, BRM_SCOPE_WORLD);
    put_shared(s, BRM_SCOPE_GROUP);
    put_pages(s, clock);
}

// `agent` is NULL for the whole world.
static brm_result save(saver *s, const brm_agent *agent, uint64_t *checksum)
{
    brm_core *core = s->world->core;
    s->writer = (brm_writer){
        .arena.allocator = core->allocator, .write = s->def.write, .context = s->def.context};
    s->spare = (brm_writer){.arena.allocator = core->allocator};
    brm_lock_world(core);
    brm_begin_snapshot(&s->writer, agent != NULL ? BRM_SNAPSHOT_AGENT : BRM_SNAPSHOT_WORLD);
    if (agent != NULL) {
        put_moment(s);
        put_tree(s, brm_record_at(core, agent->index)->tree);
        put_agent(s, agent->index, 0);
    } else {
        put_world(s);
    }
    *checksum = brm_end_snapshot(&s->writer);
    core->phase = BRM_IDLE;
    brm_writer_free(&s->writer);
    brm_writer_free(&s->spare);
    if (s->writer.was_refused) {
        return brm_fail(&s->world->fault, BRM_ERROR_IO, "`write` returned false");
    }
    return s->writer.failed ? brm_out_of_memory(&s->world->fault) : BRM_OK;
}

static brm_result save_with(brm_world *world, const brm_agent *agent, const brm_save_def *def)
{
    saver s = {.world = world};
    brm_result result = brm_check_idle(world);
    result = result == BRM_OK ? brm_take_def(world, &s.def, sizeof s.def, def) : result;
    if (result != BRM_OK || s.def.write == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "write");
    }
    if (agent != NULL && brm_record_for(world->core, *agent) == NULL) {
        return brm_refuse_agent(world, *agent);
    }
    uint64_t unused;
    return save(&s, agent, &unused);
}

brm_result brm_save_world(brm_world *world, const brm_save_def *def)
{
    return save_with(world, NULL, def);
}

brm_result brm_save_agent(brm_world *world, brm_agent agent, const brm_save_def *def)
{
    return save_with(world, &agent, def);
}

brm_result brm_hash(brm_world *world, uint64_t *hash)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || hash == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "hash");
    }
    return save(&(saver){.world = world, .is_hashing = true}, NULL, hash);
}
