#include "snapshot/saved_posts.h"

// An event as a snapshot declares it.
typedef struct brm_saved_event {
    brm_param_info *fields;
    uint32_t *variables; // for each field, its place among the schema's
    uint32_t count;
} brm_saved_event;

// `deadline` is below 0 for one that has not arrived.
static void put_post(brm_writer *writer, const brm_event_slot *event, const char *packed,
                     brm_time deadline, brm_time clock)
{
    brm_value values[BRM_MAX_PARAMS];
    brm_put_number(writer, (uint64_t)event->index * 2 + (deadline >= 0) + 1);
    if (deadline >= 0) {
        brm_put_time(writer, brm_time_left(deadline, clock));
    }
    brm_put_values(writer, values, brm_unpack_fields(event, packed, values).count);
}

void brm_put_posts(brm_writer *writer, const brm_core *core, uint32_t index)
{
    const brm_page *page = brm_page_of(core, index);
    const brm_record *record = brm_record_in(page, index);
    const brm_layout *layout = brm_plan_of(core, record)->layout;
    const brm_event_slot *event = brm_lone_event(page, index, layout);
    if (event != NULL) {
        put_post(writer, event, brm_field(record, event->fields), -1, 0);
    }
    for (const brm_waiting_post *post = brm_first_post(page, index); post != NULL;
         post = brm_post_at(page->inbox, post->next)) {
        event = &layout->events[post->event];
        put_post(writer, event, brm_post_data(post),
                 post->has_arrived ? brm_post_deadline(post, event) : -1,
                 brm_clock_of(core, index));
    }
    brm_put_number(writer, 0);
}

// A schema lists an event's fields among its variables, as "event.field". The first round counts
// them, and the second lists them.
static void find_fields(brm_reader *reader, const brm_tree_schema *schema,
                        const brm_name_table *events)
{
    for (uint32_t i = 0; i < schema->variables.count && reader->result == BRM_OK; i++) {
        const char *name = schema->variables.infos[i].name;
        size_t length = strcspn(name, ".");
        brm_saved_event *event =
            name[length] == '.' ? brm_name_table_find(events, name, length) : NULL;
        if (event != NULL && event->fields != NULL) {
            event->fields[event->count] = schema->variables.infos[i];
            event->fields[event->count].name = name + length + 1;
            event->variables[event->count] = i;
        }
        if (event != NULL) {
            brm_expect(reader, ++event->count <= BRM_MAX_PARAMS, "an event has too many fields");
        }
    }
}

static brm_saved_event *list_events(brm_reader *reader, const brm_tree_schema *schema)
{
    brm_name_table table = {0};
    brm_saved_event *events = brm_reader_allocate(reader, schema->event_count, sizeof *events);
    for (uint32_t i = 0; events != NULL && i < schema->event_count; i++) {
        if (!brm_name_table_put(&table, reader->arena, schema->events[i], strlen(schema->events[i]),
                                &events[i])) {
            brm_reader_out_of_memory(reader);
        }
    }
    find_fields(reader, schema, &table);
    for (uint32_t i = 0; events != NULL && i < schema->event_count; i++) {
        events[i].fields = brm_reader_allocate(reader, events[i].count, sizeof(brm_param_info));
        events[i].variables = brm_reader_allocate(reader, events[i].count, sizeof(uint32_t));
        events[i].count = 0;
    }
    find_fields(reader, schema, &table);
    return reader->result == BRM_OK ? events : NULL;
}

static void keep_post(brm_loader *loader, const brm_migration *migration, brm_pending_event pending,
                      brm_event_data data)
{
    uint32_t place = migration->events != NULL ? migration->events[pending.event] : pending.event;
    const brm_layout *layout = migration->plan->layout;
    const brm_event_slot *event = place != BRM_NO_FIELD ? &layout->events[place] : NULL;
    const char *why = brm_refuse_post(event, pending.has_arrived);
    if (why != NULL || event == NULL) {
        brm_note_loss(loader, (brm_loss){migration->from->events[pending.event], "", why});
        return;
    }
    char *packed = brm_reader_allocate(&loader->reader, event->fields_size, 1);
    if (packed == NULL || !brm_loader_reserve(loader, &loader->posts, &loader->post_capacity,
                                              loader->post_count + 1, sizeof *loader->posts)) {
        return;
    }
    brm_loss loss = brm_pack_fields(&loader->intake, layout, event, data, packed);
    if (loss.why != NULL) {
        brm_note_loss(loader, loss);
    }
    loader->posts[loader->post_count++] = (brm_read_post){
        event, packed,
        pending.has_arrived ? brm_migrated_deadline(migration, pending.left, NULL) : -1};
}

static void get_post(brm_loader *loader, brm_saved_tree *tree, brm_pending_event pending)
{
    brm_reader *reader = &loader->reader;
    if (tree->events == NULL && (tree->events = list_events(reader, tree->image->schema)) == NULL) {
        return;
    }
    const brm_saved_event *event = &tree->events[pending.event];
    brm_value values[BRM_MAX_PARAMS];
    for (uint32_t i = 0; i < event->count; i++) {
        values[i] = tree->image->variables[event->variables[i]];
    }
    if (reader->format > 1) {
        brm_forget_values(reader);
        brm_get_values(reader, event->fields, values, event->count);
    }
    if (reader->result == BRM_OK) {
        keep_post(loader, &tree->migration, pending,
                  (brm_event_data){event->fields, values, event->count});
    }
}

void brm_get_posts(brm_loader *loader, brm_saved_tree *tree)
{
    brm_reader *reader = &loader->reader;
    const brm_image *image = tree->image;
    loader->post_count = 0;
    for (int arrived = 1; arrived >= 0; arrived--) { // those that have arrived go first
        for (uint32_t i = 0; i < image->event_count; i++) {
            if (image->events[i].has_arrived == arrived) {
                get_post(loader, tree, image->events[i]);
            }
        }
    }
    bool may_have_arrived = true;
    for (uint64_t number;
         reader->format > 1 &&
         (number = brm_get_number(reader, (uint64_t)image->schema->event_count * 2)) != 0;) {
        bool has_arrived = (number - 1) % 2 != 0;
        brm_expect(reader, may_have_arrived || !has_arrived, "posts are out of order");
        may_have_arrived = has_arrived;
        get_post(loader, tree,
                 (brm_pending_event){(uint32_t)((number - 1) / 2), has_arrived,
                                     has_arrived ? brm_get_time(reader) : 0});
    }
}

bool brm_place_posts(const brm_loader *loader, brm_core *core, uint32_t index)
{
    const brm_layout *layout = brm_plan_of(core, brm_record_at(core, index))->layout;
    if (loader->post_count > 0 &&
        !brm_reserve_inbox(core, brm_page_of(core, index),
                           loader->post_count * brm_room_for_post(layout))) {
        return false;
    }
    for (const brm_read_post *post = loader->posts;
         post != NULL && post < loader->posts + loader->post_count; post++) {
        brm_restore_post(core, index, post->event, post->packed, post->deadline);
    }
    return true;
}
