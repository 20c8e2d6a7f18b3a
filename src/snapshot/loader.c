#include "snapshot/loader.h"

#include "base/hash.h"
#include "snapshot/saved_posts.h"
#include "tick/kept_open.h"
#include "tick/leaves.h"
#include "tick/visit.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/sweep.h"

uint32_t brm_hash_source_name(const brm_plan *plan)
{
    const char *name = plan->layout->program->name;
    return (uint32_t)brm_mix(brm_hash_bytes(BRM_HASH_START, name, strlen(name)));
}

const brm_param_info *brm_shared_field(const brm_registry *registry, uint32_t id, brm_scope scope)
{
    const brm_place *place = registry->names[id]->place;
    return place != NULL && place->variable->storage == (brm_storage)scope ? &place->variable->info
                                                                           : NULL;
}

brm_result brm_open_loader(brm_loader *loader, brm_world *world, const brm_restore_def *def,
                           brm_snapshot_kind kind)
{
    *loader = (brm_loader){.world = world, .reader.arena = &loader->arena};
    brm_result result = brm_check_idle(world);
    result = result == BRM_OK ? brm_take_def(world, &loader->def, sizeof *def, def) : result;
    if (result != BRM_OK) {
        return result;
    }
    if (loader->def.bytes == NULL && loader->def.length > 0) {
        return brm_refuse_null(world, "bytes");
    }
    result = brm_open_snapshot(&loader->reader, loader->def.bytes, loader->def.length, kind,
                               &world->fault);
    if (result == BRM_OK) {
        loader->arena.allocator = world->core->allocator;
        loader->intake =
            (brm_intake){&world->core->registry, loader->def.remap, loader->def.context, false};
        brm_lock_world(world->core);
    }
    return result;
}

bool brm_loader_reserve(brm_loader *loader, void *list, size_t *capacity, size_t needed,
                        size_t size)
{
    if (!brm_reserve(&loader->arena.allocator, list, capacity, needed, size)) {
        brm_reader_out_of_memory(&loader->reader);
    }
    return loader->reader.result == BRM_OK;
}

void brm_note_loss(void *context, brm_loss loss)
{
    brm_loader *loader = context;
    if (brm_loader_reserve(loader, &loader->losses, &loader->loss_capacity, loader->loss_count + 1,
                           sizeof loss)) {
        loader->losses[loader->loss_count++] = loss;
    }
}

// What a snapshot says of a tree.
typedef struct description {
    const uint8_t *name, *schema;
    size_t name_size, schema_size;
    uint32_t source, id;
} description;

static bool is_unedited(const description *saved, const brm_tree_schema *schema)
{
    return schema->size == saved->schema_size &&
           memcmp(schema->bytes, saved->schema, schema->size) == 0;
}

#define BEST_SCORE 7

// Of several trees of the name: one from the same file, else one unedited, else one of the same id.
// Below 0 if it cannot be the saved one.
static int score_of(brm_loader *loader, const description *saved, uint32_t id)
{
    brm_plan *plan = loader->world->core->trees[id].plan;
    const char *name = plan->symbol->decl.name;
    if ((loader->is_taken != NULL && loader->is_taken[id]) || strlen(name) != saved->name_size ||
        memcmp(name, saved->name, saved->name_size) != 0) {
        return -1;
    }
    const brm_tree_schema *schema = brm_schema_of(plan);
    if (schema == NULL) {
        brm_reader_out_of_memory(&loader->reader);
        return -1;
    }
    return (brm_hash_source_name(plan) == saved->source) * 4 + is_unedited(saved, schema) * 2 +
           (id == saved->id);
}

static uint32_t find_tree(brm_loader *loader, const description *saved)
{
    brm_core *core = loader->world->core;
    if (brm_has_tree(core, saved->id) && score_of(loader, saved, saved->id) == BEST_SCORE) {
        return saved->id;
    }
    uint32_t best = 0;
    uint32_t namesakes = 0;
    int best_score = 0;
    for (uint32_t id = brm_newest_namesake(core, (const char *)saved->name, saved->name_size);
         id != 0; id = core->trees[id].older_namesake) {
        int score = score_of(loader, saved, id);
        best = score >= best_score ? id : best;
        best_score = score >= best_score ? score : best_score;
        namesakes += score >= 0;
    }
    if (loader->reader.result != BRM_OK) {
        return 0;
    }
    if (namesakes == 1 || best_score > 0) {
        return best;
    }
    char name[80] = {0};
    for (size_t i = 0; i < saved->name_size && i + 1 < sizeof name; i++) {
        name[i] = (char)(saved->name[i] < ' ' || saved->name[i] == 0x7f ? '?' : saved->name[i]);
    }
    brm_trim_cut_character(name);
    brm_reader_fail(
        &loader->reader,
        brm_fail(&loader->world->fault, BRM_ERROR_NOT_FOUND,
                 namesakes == 0 ? "the snapshot needs a tree `%s`: brm_load() it first"
                                : "several loaded trees could be the snapshot's `%s`: load them in "
                                  "the same order, or from the same files, as when it was saved",
                 name),
        NULL);
    return 0;
}

static const brm_tree_schema *get_edited_schema(brm_loader *loader, const description *saved)
{
    brm_reader reader = {
        .at = saved->schema, .end = saved->schema + saved->schema_size, .arena = &loader->arena};
    const brm_tree_schema *schema = brm_get_schema(&reader);
    if (!brm_expect(&reader, reader.at == reader.end, "bytes follow a tree's end")) {
        brm_reader_fail(&loader->reader, reader.result, reader.flaw);
        schema = NULL;
    }
    brm_reader_free(&reader);
    return schema;
}

brm_saved_tree *brm_get_tree(brm_loader *loader)
{
    brm_reader *reader = &loader->reader;
    description saved;
    saved.name = brm_get_span(reader, &saved.name_size);
    saved.source = (uint32_t)brm_get_fixed(reader, 4);
    saved.id = brm_get_u32(reader);
    saved.schema = brm_get_span(reader, &saved.schema_size);
    brm_saved_tree *tree = brm_reader_allocate(reader, 1, sizeof *tree);
    if (tree == NULL || (tree->id = find_tree(loader, &saved)) == 0) {
        return NULL;
    }
    const brm_plan *plan = loader->world->core->trees[tree->id].plan;
    const brm_tree_schema *schema =
        is_unedited(&saved, plan->schema) ? plan->schema : get_edited_schema(loader, &saved);
    if (schema == NULL) {
        return NULL;
    }
    tree->image = schema->image != NULL ? schema->image : brm_make_image(schema, &loader->arena);
    tree->migration =
        (brm_migration){.intake = &loader->intake, .report = brm_note_loss, .context = loader};
    if (tree->image == NULL ||
        !brm_prepare_migration(&tree->migration, schema, plan, &loader->arena)) {
        brm_reader_out_of_memory(reader);
        return NULL;
    }
    return tree;
}

brm_arrival *brm_get_agent(brm_loader *loader, brm_saved_tree *tree, brm_time clock,
                           brm_record *record)
{
    brm_reader *reader = &loader->reader;
    const brm_migration *migration = &tree->migration;
    uint64_t id = brm_get_number(reader, UINT64_MAX);
    tree->image->clock = clock - brm_get_signed(reader, clock - BRM_TIME_MAX, clock);
    brm_get_image(reader, tree->image);
    if (reader->result != BRM_OK) {
        return NULL;
    }
    brm_migrate(&tree->migration, tree->image, record);
    brm_get_posts(loader, tree);
    record->tree = (uint16_t)tree->id;
    if (!brm_loader_reserve(loader, &loader->armings, &loader->arming_capacity,
                            loader->arming_count + migration->arming_count, sizeof(brm_arming)) ||
        !brm_loader_reserve(loader, &loader->arrivals, &loader->arrival_capacity,
                            loader->arrival_count + 1, sizeof(brm_arrival))) {
        return NULL;
    }
    for (uint32_t i = 0; i < migration->arming_count; i++) {
        loader->armings[loader->arming_count++] = migration->armings[i];
    }
    brm_arrival *arrival = &loader->arrivals[loader->arrival_count++];
    *arrival = (brm_arrival){{0, 0}, id, loader->arming_count, loader->loss_count};
    return arrival;
}

bool brm_set_clock(brm_core *core, uint32_t index, const brm_image *image)
{
    if (image->clock == core->now - core->epoch && image->interval == 0 && !image->is_paused) {
        return true;
    }
    brm_extra *extra = brm_need_extra(core, index);
    if (extra != NULL) {
        brm_put_clock(core, extra, image->clock, image->is_paused);
        extra->interval = image->interval;
    }
    return extra != NULL;
}

brm_result brm_finish_reading(brm_loader *loader)
{
    loader->world->core->phase = BRM_IDLE;
    if (loader->intake.is_out_of_memory) {
        brm_reader_out_of_memory(&loader->reader);
    }
    return brm_close_snapshot(&loader->reader, &loader->world->fault);
}

static void resume_run(brm_thread *thread, const brm_part *part)
{
    const brm_plan_node *node = brm_node_of(thread, part->node);
    if (part->block_form == BRM_BLOCK_LIVE && node->binding->state.resume != NULL) {
        brm_aim_call(thread, part->node);
        node->binding->state.resume(&thread->vm.call);
    }
}

// Outermost first, as they were started.
static void resume_runs(brm_thread *thread)
{
    const brm_image *image =
        brm_capture(thread->core, thread->vm.call.agent.index, thread->plan, thread->vm.record);
    for (uint32_t i = 0; i < image->part_count; i++) {
        resume_run(thread, &image->parts[i]);
    }
    for (uint32_t i = 0; i < image->open_count; i++) {
        brm_swap_open_state(thread, image->open_parts[i].node);
        resume_run(thread, &image->open_parts[i]);
        brm_swap_open_state(thread, image->open_parts[i].node);
    }
}

static void tell_of_losses(const brm_loader *loader)
{
    size_t arrival = 0;
    for (size_t i = 0; i < loader->loss_count; i++) {
        while (i >= loader->shared_loss_count && i >= loader->arrivals[arrival].loss_end) {
            arrival++;
        }
        brm_agent agent =
            i < loader->shared_loss_count ? (brm_agent){0, 0} : loader->arrivals[arrival].agent;
        brm_report_loss(loader->world, loader->def.reset, loader->def.context, agent,
                        loader->losses[i]);
    }
}

// Every agent is attached before any resumes, so that a hook may look at another's `user`.
void brm_welcome(brm_loader *loader, void (*prepare)(brm_thread *thread))
{
    brm_thread *thread = loader->world;
    thread->core->phase = BRM_FLUSHING;
    for (size_t i = 0; i < loader->arrival_count; i++) {
        const brm_arrival *arrival = &loader->arrivals[i];
        brm_mark_dirty(thread->core, arrival->agent.index, BRM_WOKEN_NOT);
        if (loader->def.attach != NULL) {
            brm_begin_agent(thread, arrival->agent.index);
            thread->vm.call.node = BRM_NO_NODE;
            void *user = loader->def.attach(loader->def.context, arrival->agent, arrival->id);
            thread->vm.record->user = user;
            brm_end_agent(thread);
        }
    }
    for (size_t i = 0, arming = 0; i < loader->arrival_count; i++) {
        brm_begin_agent(thread, loader->arrivals[i].agent.index);
        for (; arming < loader->arrivals[i].arming_end; arming++) {
            brm_arm(thread, loader->armings[arming]);
        }
        if (prepare != NULL) {
            prepare(thread);
        }
        if (thread->plan->schema->has_resume_hooks) {
            resume_runs(thread);
        }
        brm_end_agent(thread);
    }
    brm_flush_commands(thread, BRM_OK);
    tell_of_losses(loader);
}

void brm_close_loader(brm_loader *loader)
{
    const brm_allocator *allocator = &loader->arena.allocator;
    brm_release(allocator, loader->arrivals, loader->arrival_capacity * sizeof(brm_arrival));
    brm_release(allocator, loader->armings, loader->arming_capacity * sizeof(brm_arming));
    brm_release(allocator, loader->losses, loader->loss_capacity * sizeof(brm_loss));
    brm_release(allocator, loader->posts, loader->post_capacity * sizeof(brm_read_post));
    brm_reader_free(&loader->reader);
    brm_arena_free(&loader->arena);
}
