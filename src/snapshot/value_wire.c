// Types and values as bytes.
#include "program/program.h"
#include "snapshot/wire.h"

#define MAX_BLOCKS 1024 // twice what the largest agent holds

typedef struct written_type {
    const void *type;
    uint32_t number;
} written_type;

typedef struct brm_room_block {
    struct brm_room_block *next;
    char bytes[BRM_MAX_AGGREGATE_SIZE];
} brm_room_block;

// Refers to a type that has been written. False if it has not, and is to follow.
static bool refer_to(brm_writer *writer, const char *name, const void *type)
{
    const written_type *known = brm_name_table_find(&writer->types, name, strlen(name));
    bool is_known = known != NULL && known->type == type;
    brm_put_number(writer, is_known ? known->number : 0);
    return is_known;
}

static void note_type(brm_writer *writer, const char *name, written_type type)
{
    written_type *copy = brm_arena_allocate(&writer->arena, 1, sizeof *copy);
    brm_remember_written(writer, &writer->types, name,
                         copy != NULL ? memcpy(copy, &type, sizeof type) : NULL);
}

void brm_put_field(brm_writer *writer, const brm_param_info *field)
{
    const brm_enum_info *enumeration = field->enumeration;
    const brm_aggregate *aggregate = field->aggregate;
    brm_put_string(writer, field->name);
    brm_put_number(writer, field->type);
    if (enumeration != NULL && !refer_to(writer, enumeration->name, enumeration)) {
        brm_put_number(writer, enumeration->member_count);
        for (uint32_t i = 0; i < enumeration->member_count; i++) {
            brm_put_string(writer, enumeration->members[i]);
        }
        note_type(writer, enumeration->name, (written_type){enumeration, ++writer->enum_count});
    }
    if (aggregate != NULL && !refer_to(writer, aggregate->name, aggregate)) {
        brm_put_number(writer,
                       field->type == BRM_LIST ? aggregate->capacity : aggregate->field_count);
        for (uint32_t i = 0; i < aggregate->field_count; i++) {
            brm_put_field(writer, &aggregate->fields[i]);
        }
        note_type(writer, aggregate->name, (written_type){aggregate, ++writer->aggregate_count});
    }
}

// Only the game can make a NaN, and platforms disagree on its bits.
static uint32_t float_bits(float number)
{
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? UINT32_C(0x7fc00000) : bits;
}

static bool is_zero(const brm_value *value)
{
    const brm_vec3 *vector = &value->as_vec3;
    switch (value->type) {
    case BRM_BOOL:
        return !value->as_bool;
    case BRM_FLOAT:
        return float_bits(value->as_float) == 0;
    case BRM_STRING:
        return value->as_string == NULL || *value->as_string == '\0';
    case BRM_VEC3:
        return (float_bits(vector->x) | float_bits(vector->y) | float_bits(vector->z)) == 0;
    case BRM_ENTITY:
        return value->as_entity == 0;
    case BRM_DURATION:
        return value->as_duration == 0;
    case BRM_LIST:
    case BRM_STRUCT:
        return brm_count_items(*value) == 0;
    default:
        return value->as_int == 0;
    }
}

static void put_items(brm_writer *writer, brm_value value)
{
    uint32_t count = brm_count_items(value);
    if (value.type == BRM_LIST) {
        brm_put_number(writer, count);
    }
    for (uint32_t first = 0; first < count; first += 8) {
        brm_value items[8];
        for (uint32_t i = 0; i < 8; i++) {
            items[i] = brm_get_item(value, first + i);
        }
        brm_put_values(writer, items, count - first < 8 ? count - first : 8);
    }
}

static void put_value(brm_writer *writer, const brm_value *value)
{
    switch (value->type) {
    case BRM_INT:
    case BRM_ENUM:
        brm_put_signed(writer, value->as_int);
        break;
    case BRM_FLOAT:
        brm_put_fixed(writer, float_bits(value->as_float), 4);
        break;
    case BRM_STRING:
        brm_put_string(writer, value->as_string);
        break;
    case BRM_VEC3:
        brm_put_fixed(
            writer, float_bits(value->as_vec3.x) | (uint64_t)float_bits(value->as_vec3.y) << 32, 8);
        brm_put_fixed(writer, float_bits(value->as_vec3.z), 4);
        break;
    case BRM_ENTITY:
        brm_put_number(writer, value->as_entity);
        break;
    case BRM_DURATION:
        brm_put_signed(writer, value->as_duration);
        break;
    case BRM_LIST:
    case BRM_STRUCT:
        put_items(writer, *value);
        break;
    default: // a bool that is not zero is true
        break;
    }
}

void brm_put_values(brm_writer *writer, const brm_value *values, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += 8) {
        uint32_t present = 0;
        for (uint32_t i = 0; i < 8 && first + i < count; i++) {
            present |= is_zero(&values[first + i]) ? 0 : 1U << i;
        }
        brm_put_fixed(writer, present, 1);
        for (uint32_t i = 0; present >> i != 0; i++) {
            if ((present >> i & 1) != 0) {
                put_value(writer, &values[first + i]);
            }
        }
    }
}

// NULL once the reader has failed.
static const brm_enum_info *get_enum(brm_reader *reader)
{
    size_t number = (size_t)brm_get_number(reader, reader->enum_count);
    if (number > 0) {
        return reader->enums[number - 1];
    }
    uint32_t count = brm_get_count(reader);
    brm_expect(reader, count > 0, "an enum has no members");
    brm_enum_info *enumeration = brm_reader_allocate(reader, 1, sizeof *enumeration);
    const char **members = brm_reader_allocate(reader, count, sizeof *members);
    if (enumeration == NULL || members == NULL ||
        !brm_extend_table(reader, &reader->enums, &reader->enum_capacity, reader->enum_count)) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        members[i] = brm_get_string(reader);
    }
    *enumeration = (brm_enum_info){"", members, count};
    reader->enums[reader->enum_count++] = enumeration;
    return enumeration;
}

static brm_param_info get_field(brm_reader *reader, uint32_t depth);

// NULL once the reader has failed.
static const brm_aggregate *get_aggregate(brm_reader *reader, bool is_list, uint32_t depth)
{
    size_t number = (size_t)brm_get_number(reader, reader->aggregate_count);
    if (number > 0) {
        const brm_aggregate *known = reader->aggregates[number - 1];
        return brm_expect(reader, (known->capacity > 0) == is_list, "a list is taken for a struct")
                   ? known
                   : NULL;
    }
    uint32_t count =
        (uint32_t)brm_get_number(reader, is_list ? BRM_MAX_AGGREGATE_SIZE : BRM_MAX_PARAMS);
    brm_expect(reader, count > 0 && depth < BRM_MAX_AGGREGATE_DEPTH,
               "a type is empty, or too deep");
    uint32_t field_count = is_list ? 1 : count;
    brm_aggregate *type = brm_reader_allocate(reader, 1, sizeof *type);
    brm_param_info *fields = brm_reader_allocate(reader, field_count, sizeof *fields);
    uint32_t *offsets = brm_reader_allocate(reader, field_count, sizeof *offsets);
    if (type == NULL || fields == NULL || offsets == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; i < field_count && reader->result == BRM_OK; i++) {
        fields[i] = get_field(reader, depth + 1);
    }
    *type = (brm_aggregate){"", is_list ? count : 0, field_count, fields, .offsets = offsets};
    if (!brm_expect(reader, brm_measure_aggregate(type), "a type is too large") ||
        !brm_extend_table(reader, &reader->aggregates, &reader->aggregate_capacity,
                          reader->aggregate_count)) {
        return NULL;
    }
    return reader->aggregates[reader->aggregate_count++] = type;
}

static brm_param_info get_field(brm_reader *reader, uint32_t depth)
{
    brm_param_info field = {.name = brm_get_string(reader)};
    field.type = (brm_type)brm_get_number(reader, BRM_STRUCT);
    brm_expect(reader, field.type != BRM_NONE, "a value has no type");
    field.enumeration = field.type == BRM_ENUM ? get_enum(reader) : NULL;
    field.aggregate =
        brm_is_aggregate(field.type) ? get_aggregate(reader, field.type == BRM_LIST, depth) : NULL;
    return field;
}

brm_param_info brm_get_field(brm_reader *reader)
{
    return get_field(reader, 0);
}

static float get_float(brm_reader *reader)
{
    uint32_t bits = (uint32_t)brm_get_fixed(reader, 4);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void get_value(brm_reader *reader, const brm_param_info *field, brm_value *value)
{
    switch (field->type) {
    case BRM_BOOL:
        value->as_bool = true;
        break;
    case BRM_FLOAT:
        value->as_float = get_float(reader);
        break;
    case BRM_STRING:
        value->as_string = brm_get_string(reader);
        break;
    case BRM_VEC3:
        value->as_vec3.x = get_float(reader);
        value->as_vec3.y = get_float(reader);
        value->as_vec3.z = get_float(reader);
        break;
    case BRM_ENTITY:
        value->as_entity = brm_get_number(reader, UINT64_MAX);
        break;
    case BRM_DURATION:
        value->as_duration = brm_get_signed(reader, INT64_MIN, INT64_MAX);
        break;
    default:
        value->as_int = (int32_t)brm_get_signed(reader, INT32_MIN, INT32_MAX);
        brm_expect(reader,
                   field->enumeration == NULL ||
                       (uint32_t)value->as_int < field->enumeration->member_count,
                   "an enum has no such member");
    }
}

// NULL once the reader has failed.
static char *take_room(brm_reader *reader, uint32_t size)
{
    if (reader->block == NULL || size > sizeof reader->block->bytes - reader->block_used) {
        brm_room_block **next = reader->block != NULL ? &reader->block->next : &reader->first_block;
        if (!brm_expect(reader, ++reader->blocks_used <= MAX_BLOCKS, "its lists are too large") ||
            (*next == NULL && (*next = brm_reader_allocate(reader, 1, sizeof **next)) == NULL)) {
            return NULL;
        }
        reader->block = *next;
        reader->block_used = 0;
    }
    reader->block_used += size;
    return reader->block->bytes + reader->block_used - size;
}

static void get_items(brm_reader *reader, const brm_aggregate *type, bool is_present, char *content)
{
    uint32_t count = type->field_count;
    if (type->capacity > 0) {
        count = is_present ? (uint32_t)brm_get_number(reader, type->capacity) : 0;
        brm_put_u32_at(content, count);
    }
    uint64_t present = 0;
    for (uint32_t i = 0; i < count && reader->result == BRM_OK; i++, present >>= 1) {
        const brm_param_info *info = brm_info_of_item(type, i);
        char *at = content + brm_offset_of_item(type, i);
        present = i % 8 == 0 ? brm_get_fixed(reader, 1) : present;
        if (info->aggregate != NULL) {
            get_items(reader, info->aggregate, (present & 1) != 0, at);
            continue;
        }
        brm_value item = brm_zero(info->type);
        if ((present & 1) != 0) {
            get_value(reader, info, &item);
        }
        brm_store_at(at, &item);
    }
}

void brm_get_values(brm_reader *reader, const brm_param_info *fields, brm_value *values,
                    uint32_t count)
{
    uint64_t present = 0;
    for (uint32_t i = 0; i < count && reader->result == BRM_OK; i++, present >>= 1) {
        const brm_aggregate *type = fields[i].aggregate;
        char *content = type != NULL ? take_room(reader, type->size) : NULL;
        present = i % 8 == 0 ? brm_get_fixed(reader, 1) : present;
        values[i] = content != NULL ? brm_view(content, type) : brm_zero(fields[i].type);
        if (content != NULL) {
            get_items(reader, type, (present & 1) != 0, content);
        } else if ((present & 1) != 0) {
            get_value(reader, &fields[i], &values[i]);
        }
    }
}
