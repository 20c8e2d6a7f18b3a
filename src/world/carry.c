#include "world/carry.h"

brm_loss brm_pack_fields(brm_intake *intake, const brm_layout *layout, const brm_event_slot *event,
                         brm_event_data data, char *packed)
{
    const brm_symbol *symbol = event->symbol;
    brm_loss loss = {symbol->decl.name, "", NULL};
    const char *unfilled = NULL;
    uint32_t found = 0;
    memcpy(packed, brm_field(layout->blank, event->fields), event->fields_size);
    for (uint32_t i = 0; i < symbol->decl.param_count; i++) {
        const brm_variable *field = symbol->params[i];
        uint32_t given = brm_find_field(data.fields, data.count, field->info.name, i);
        if (given == data.count) {
            unfilled = field->info.has_default ? unfilled : field->info.name;
            continue;
        }
        found++;
        const char *why =
            brm_convert_value(intake, data.values[given], &data.fields[given], &field->info,
                              packed + (layout->places[field->index].offset - event->fields))
                .loss;
        loss = why != NULL ? (brm_loss){symbol->decl.name, field->info.name, why} : loss;
    }
    if (loss.why == NULL && unfilled != NULL && found < data.count) {
        loss = (brm_loss){symbol->decl.name, unfilled,
                          "the post has other fields, but none of that name"};
    }
    return loss;
}

brm_event_data brm_unpack_fields(const brm_event_slot *event, const char *packed, brm_value *values)
{
    brm_event_data data = {event->infos, values, event->symbol->decl.param_count};
    for (uint32_t i = 0; i < data.count; i++) {
        values[i] = brm_value_at(packed, &data.fields[i]);
        packed += brm_size_of(&data.fields[i]);
    }
    return data;
}

#define INTAKE_OF(move) (&(brm_intake){.registry = &(move)->world->core->registry})

static void report(const brm_move *move, brm_loss loss)
{
    if (loss.why != NULL) {
        brm_report_loss(move->world, move->reset, move->context, move->agent, loss);
    }
}

static void carry_variable(const brm_move *move, const brm_place *from, const brm_place *to,
                           brm_record *record)
{
    const brm_param_info *info = &from->variable->info;
    brm_value value = brm_value_at(brm_field(move->old, from->offset), info);
    const char *why = to == NULL || to->is_shared
                          ? "the new tree's brain has no such variable"
                          : brm_convert_value(INTAKE_OF(move), value, info, &to->variable->info,
                                              brm_field(record, to->offset))
                                .loss;
    // Coming back gives a variable its first value, so that one is not lost.
    bool is_untouched = why != NULL && brm_same_value(&value, &from->variable->initial->constant);
    if (to != NULL || !is_untouched) {
        report(move, (brm_loss){from->variable->info.name, "", why});
    }
}

void brm_carry_variables(const brm_move *move)
{
    brm_record *record = brm_record_at(move->world->core, move->agent.index);
    memcpy(record, move->to->blank, move->to->size);
    memcpy(record, move->old, BRM_RECORD_VARIABLES);
    const brm_program *program = move->from->program;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        if (program->variables[i]->storage == BRM_STORED_AGENT) {
            const brm_name *name = brm_registry_find_name(&move->world->core->registry,
                                                          program->variables[i]->info.name);
            carry_variable(move, &move->from->places[i], brm_meaning_of(move->to, name->id)->place,
                           record);
        }
    }
    for (const brm_event_slot *was = move->from->events;
         was < move->from->events + move->from->event_count; was++) {
        const brm_event_slot *event = brm_meaning_of(move->to, was->id)->event;
        brm_value values[BRM_MAX_PARAMS];
        if (event != NULL) {
            brm_pack_fields(INTAKE_OF(move), move->to, event,
                            brm_unpack_fields(was, brm_field(move->old, was->fields), values),
                            brm_field(record, event->fields));
        }
    }
}

size_t brm_room_to_carry_posts(const brm_record *record, const brm_layout *from,
                               const brm_layout *to)
{
    size_t count = 0;
    for (uint32_t i = 0; (record->flags & BRM_AGENT_HAS_POSTS) != 0 && i < from->event_count; i++) {
        count += brm_load_u16(record, from->events[i].count);
    }
    return count * brm_room_for_post(to);
}

const char *brm_refuse_post(const brm_event_slot *event, bool has_arrived)
{
    if (event == NULL) {
        return "the event is no longer declared";
    }
    return has_arrived && event->symbol->keep == 0 ? "the event is no longer kept" : NULL;
}

void brm_restore_post(brm_core *core, uint32_t index, const brm_event_slot *event,
                      const char *packed, brm_time deadline)
{
    brm_page *page = brm_page_of(core, index);
    brm_record *record = brm_record_in(page, index);
    if (brm_load_u16(record, event->count) == UINT16_MAX) {
        return; // only a forged snapshot has more
    }
    brm_waiting_post *post = brm_append_post(page, index, event, packed);
    if (deadline >= 0) {
        post->has_arrived = true;
        brm_set_post_deadline(post, event, deadline);
    }
    brm_count_post(record, event, 1);
    brm_set_has_posts(page, index, record, true);
}

static void carry_post(const brm_move *move, const brm_event_slot *was, const char *data,
                       brm_time deadline)
{
    const brm_event_slot *event = brm_meaning_of(move->to, was->id)->event;
    brm_loss loss = {was->symbol->decl.name, "", brm_refuse_post(event, deadline >= 0)};
    if (event != NULL && loss.why == NULL) {
        brm_value values[BRM_MAX_PARAMS];
        char packed[BRM_MAX_FIELDS_SIZE];
        loss = brm_pack_fields(INTAKE_OF(move), move->to, event,
                               brm_unpack_fields(was, data, values), packed);
        brm_restore_post(move->world->core, move->agent.index, event, packed, deadline);
    }
    report(move, loss);
}

void brm_carry_posts(const brm_move *move)
{
    uint32_t index = move->agent.index;
    brm_page *page = brm_page_of(move->world->core, index);
    brm_waiting_post *post = brm_first_post(page, index);
    if ((move->old->flags & BRM_AGENT_HAS_POSTS) == 0) {
        return;
    }
    if (post == NULL) {
        const brm_event_slot *lone = brm_counted_event(move->old, move->from);
        carry_post(move, lone, brm_field(move->old, lone->fields), -1);
    }
    // Each is added again, behind the last of the old ones.
    const brm_waiting_post *last =
        post != NULL ? brm_post_at(page->inbox, page->inbox->last[index % BRM_PAGE_AGENTS]) : NULL;
    for (; post != NULL; post = post != last ? brm_post_at(page->inbox, post->next) : NULL) {
        const brm_event_slot *was = &move->from->events[post->event];
        post->is_gone = true;
        carry_post(move, was, brm_post_data(post),
                   post->has_arrived ? brm_post_deadline(post, was) : -1);
    }
    brm_set_has_posts(page, index, brm_record_in(page, index), brm_unlink_gone_posts(page, index));
}
