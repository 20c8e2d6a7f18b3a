#include "snapshot/archive.h"

#include "base/bits.h"

#include <string.h>

// A hook's values each follow their type. Its strings may be temporaries, so none is referred to.
struct brm_archive {
    brm_writer *writer; // NULL when loading
    brm_reader reader;
    brm_intake *intake;
};

const char *brm_remap_block(brm_intake *intake, const brm_state_block *def, char *state)
{
    if (intake->remap == NULL || (def->has_no_entities && def->entities == 0)) {
        return NULL;
    }
    for (uint32_t i = 0; def->entities == 0 && i < def->size; i++) {
        if (state[i] != 0) {
            return "its state may hold an entity: bind it with `entities` or `has_no_entities`";
        }
    }
    for (uint64_t rest = def->entities; rest != 0; rest &= rest - 1) {
        char *at = state + (size_t)brm_lowest_bit(rest) * 4;
        brm_entity entity;
        memcpy(&entity, at, sizeof entity);
        entity = entity != 0 ? intake->remap(intake->context, entity) : 0;
        memcpy(at, &entity, sizeof entity);
    }
    return NULL;
}

static void save_value(brm_writer *writer, const brm_value *value)
{
    brm_put_number(writer, value->type);
    if (value->type == BRM_STRING) {
        const char *text = value->as_string != NULL ? value->as_string : "";
        brm_put_span(writer, text, strlen(text) + 1);
    } else {
        brm_put_values(writer, value, 1);
    }
}

static bool load_value(brm_archive *archive, brm_value *value)
{
    brm_reader *reader = &archive->reader;
    if (reader->at == reader->end || *reader->at != value->type) {
        return false;
    }
    reader->at++;
    brm_param_info field = {.type = value->type};
    brm_value loaded = {value->type, {false}};
    if (field.type == BRM_STRING) {
        size_t size = 0;
        loaded.as_string = (const char *)brm_get_span(reader, &size);
        brm_expect(reader, size > 0 && loaded.as_string[size - 1] == '\0', "a string has no end");
    } else {
        brm_get_values(reader, &field, &loaded, 1);
    }
    if (reader->result != BRM_OK) {
        return false;
    }
    *value = brm_zero(field.type);
    brm_convert_value(archive->intake, loaded, &field, &field, &value->as_vec3);
    return true;
}

bool brm_transfer(brm_archive *archive, brm_value *value)
{
    if (archive == NULL || value == NULL || value->type < BRM_BOOL || value->type > BRM_ENUM) {
        return false;
    }
    if (archive->writer == NULL) {
        return load_value(archive, value);
    }
    save_value(archive->writer, value);
    return true;
}

bool brm_is_remapping(const brm_archive *archive)
{
    return archive != NULL && archive->writer == NULL && archive->intake->remap != NULL;
}

bool brm_transfer_out(const brm_binding *binding, void *state, brm_writer *writer)
{
    brm_archive archive = {.writer = writer};
    writer->out.length = 0;
    return binding->state.transfer(binding->context, state, &archive, binding->state.version);
}

bool brm_transfer_in(const brm_binding *binding, void *state, brm_intake *intake,
                     const uint8_t *bytes, size_t size, uint32_t version)
{
    brm_archive archive = {.reader = {.at = bytes, .end = bytes + size}, .intake = intake};
    return binding->state.transfer(binding->context, state, &archive, version) &&
           archive.reader.result == BRM_OK;
}
