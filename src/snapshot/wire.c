#include "snapshot/wire.h"

#include "program/operator.h"

#include <math.h>
#include <string.h>

// Longer strings are always spelled out, so that a few bytes cannot stand for much work.
#define MAX_SHARED_STRING 64

typedef struct written_enum {
    const brm_enum_info *enumeration;
    uint32_t number;
} written_enum;

void brm_writer_free(brm_writer *writer)
{
    brm_buffer_free(&writer->out);
    brm_arena_free(&writer->arena);
}

BRM_NO_INLINE static void grow(brm_writer *writer, size_t size)
{
    writer->out.allocator = &writer->arena.allocator;
    writer->failed = writer->failed || !brm_buffer_reserve(&writer->out, size + 512);
}

// Where the next `size` bytes go, or NULL.
BRM_INLINE uint8_t *room_for(brm_writer *writer, size_t size)
{
    if (BRM_RARELY(size >= writer->out.capacity - writer->out.length)) {
        grow(writer, size);
    }
    return writer->failed ? NULL : (uint8_t *)writer->out.bytes + writer->out.length;
}

void brm_put_bytes(brm_writer *writer, const void *bytes, size_t size)
{
    uint8_t *room = size > 0 ? room_for(writer, size) : NULL;
    if (room != NULL) {
        memcpy(room, bytes, size);
        writer->out.length += size;
    }
}

BRM_INLINE void put_fixed(brm_writer *writer, uint64_t number, uint32_t size)
{
    uint8_t *room = room_for(writer, size);
    if (room != NULL) {
        writer->out.length += size;
        brm_store_fixed(room, number, size);
    }
}

void brm_put_fixed(brm_writer *writer, uint64_t number, uint32_t size)
{
    put_fixed(writer, number, size);
}

void brm_put_number(brm_writer *writer, uint64_t number)
{
    uint8_t *room = room_for(writer, BRM_LONGEST_VARINT);
    if (room != NULL) {
        const uint8_t *end = brm_store_varint(room, number);
        writer->out.length = (size_t)(end - (uint8_t *)writer->out.bytes);
    }
}

void brm_put_signed(brm_writer *writer, int64_t number)
{
    brm_put_number(writer, brm_zigzag(number));
}

void brm_put_span(brm_writer *writer, const void *bytes, size_t size)
{
    brm_put_number(writer, size);
    brm_put_bytes(writer, bytes, size);
}

static void remember(brm_writer *writer, brm_name_table *table, const char *name, const void *value)
{
    if (value == NULL || !brm_name_table_put(table, &writer->arena, name, strlen(name), value)) {
        writer->failed = true;
    }
}

void brm_put_string(brm_writer *writer, const char *text)
{
    size_t length = strlen(text);
    const size_t *known = brm_name_table_find(&writer->strings, text, length);
    brm_put_number(writer, known != NULL ? *known : 0);
    if (known != NULL) {
        return;
    }
    brm_put_bytes(writer, text, length + 1);
    if (length <= MAX_SHARED_STRING) {
        size_t *number = brm_arena_allocate(&writer->arena, 1, sizeof *number);
        if (number != NULL) {
            *number = writer->strings.count + 1;
        }
        remember(writer, &writer->strings, text, number);
    }
}

static void put_enum(brm_writer *writer, const brm_enum_info *enumeration)
{
    const char *name = enumeration->name;
    written_enum *known = brm_name_table_find(&writer->enums, name, strlen(name));
    if (known != NULL && known->enumeration == enumeration) {
        brm_put_number(writer, known->number);
        return;
    }
    brm_put_number(writer, 0);
    brm_put_number(writer, enumeration->member_count);
    for (uint32_t i = 0; i < enumeration->member_count; i++) {
        brm_put_string(writer, enumeration->members[i]);
    }
    known = brm_arena_allocate(&writer->arena, 1, sizeof *known);
    if (known != NULL) {
        *known = (written_enum){enumeration, ++writer->enum_count};
    }
    remember(writer, &writer->enums, name, known);
}

void brm_put_field(brm_writer *writer, const brm_param_info *field)
{
    brm_put_string(writer, field->name);
    brm_put_number(writer, field->type);
    if (field->type == BRM_ENUM) {
        put_enum(writer, field->enumeration);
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
    default:
        return value->as_int == 0;
    }
}

static void put_vector(brm_writer *writer, brm_vec3 vector)
{
    uint8_t *room = room_for(writer, 12);
    if (room != NULL) {
        writer->out.length += 12;
        brm_store_fixed(room, float_bits(vector.x), 4);
        brm_store_fixed(room + 4, float_bits(vector.y), 4);
        brm_store_fixed(room + 8, float_bits(vector.z), 4);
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
        put_fixed(writer, float_bits(value->as_float), 4);
        break;
    case BRM_STRING:
        brm_put_string(writer, value->as_string);
        break;
    case BRM_VEC3:
        put_vector(writer, value->as_vec3);
        break;
    case BRM_ENTITY:
        brm_put_number(writer, value->as_entity);
        break;
    case BRM_DURATION:
        brm_put_signed(writer, value->as_duration);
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
        put_fixed(writer, present, 1);
        for (uint32_t i = 0; present >> i != 0; i++) {
            if ((present >> i & 1) != 0) {
                put_value(writer, &values[first + i]);
            }
        }
    }
}

void brm_reader_free(brm_reader *reader)
{
    const brm_allocator *allocator = &reader->arena->allocator;
    brm_release(allocator, reader->strings, reader->string_capacity * sizeof *reader->strings);
    brm_release(allocator, reader->enums, reader->enum_capacity * sizeof *reader->enums);
}

void brm_reader_fail(brm_reader *reader, brm_result result, const char *flaw)
{
    if (reader->result == BRM_OK) {
        reader->result = result;
        reader->flaw = flaw;
    }
    reader->at = reader->end;
}

void brm_reader_out_of_memory(brm_reader *reader)
{
    brm_reader_fail(reader, BRM_ERROR_MEMORY, NULL);
}

void *brm_reader_allocate(brm_reader *reader, size_t count, size_t item_size)
{
    void *items =
        reader->result == BRM_OK ? brm_arena_allocate(reader->arena, count, item_size) : NULL;
    if (items == NULL) {
        brm_reader_out_of_memory(reader);
    }
    return items;
}

static size_t bytes_left(const brm_reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

uint64_t brm_get_number(brm_reader *reader, uint64_t max)
{
    uint64_t number = 0;
    size_t size = brm_load_varint(reader->at, bytes_left(reader), &number);
    if (size == 0) {
        bool is_cut = bytes_left(reader) < BRM_LONGEST_VARINT;
        brm_expect(reader, false, is_cut ? "it ends too soon" : "a number is too long");
        return 0;
    }
    reader->at += size;
    return brm_expect(reader, number <= max, "a number is out of range") ? number : 0;
}

int64_t brm_get_signed(brm_reader *reader, int64_t min, int64_t max)
{
    int64_t number = brm_unzigzag(brm_get_number(reader, UINT64_MAX));
    bool is_within = number >= min && number <= max;
    return brm_expect(reader, is_within, "a number is out of range") ? number : 0;
}

uint32_t brm_get_count(brm_reader *reader)
{
    uint32_t count = brm_get_u32(reader);
    return brm_expect(reader, count <= bytes_left(reader), "it ends too soon") ? count : 0;
}

const uint8_t *brm_get_span(brm_reader *reader, size_t *size)
{
    *size = brm_get_count(reader);
    reader->at += *size;
    return reader->at - *size;
}

// Makes room for one more pointer in a table.
static bool extend(brm_reader *reader, void *table, size_t *capacity, size_t count)
{
    if (!brm_reserve(&reader->arena->allocator, table, capacity, count + 1, sizeof(void *))) {
        brm_reader_out_of_memory(reader);
    }
    return reader->result == BRM_OK;
}

const char *brm_get_string(brm_reader *reader)
{
    size_t number = (size_t)brm_get_number(reader, reader->string_count);
    if (number > 0) {
        return reader->strings[number - 1];
    }
    const uint8_t *start = reader->at;
    const uint8_t *end = memchr(start, '\0', bytes_left(reader));
    if (end == NULL) {
        brm_expect(reader, false, "a string has no end");
        return "";
    }
    reader->at = end + 1;
    if (end - start <= MAX_SHARED_STRING &&
        extend(reader, &reader->strings, &reader->string_capacity, reader->string_count)) {
        reader->strings[reader->string_count++] = (const char *)start;
    }
    return (const char *)start;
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
        !extend(reader, &reader->enums, &reader->enum_capacity, reader->enum_count)) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        members[i] = brm_get_string(reader);
    }
    *enumeration = (brm_enum_info){"", members, count};
    reader->enums[reader->enum_count++] = enumeration;
    return enumeration;
}

brm_param_info brm_get_field(brm_reader *reader)
{
    brm_param_info field = {.name = brm_get_string(reader)};
    field.type = (brm_type)brm_get_number(reader, BRM_ENUM);
    brm_expect(reader, field.type != BRM_NONE, "a value has no type");
    field.enumeration = field.type == BRM_ENUM ? get_enum(reader) : NULL;
    return field;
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

void brm_get_values(brm_reader *reader, const brm_param_info *fields, brm_value *values,
                    uint32_t count)
{
    uint64_t present = 0;
    for (uint32_t i = 0; i < count && reader->result == BRM_OK; i++, present >>= 1) {
        present = i % 8 == 0 ? brm_get_fixed(reader, 1) : present;
        values[i] = brm_zero(fields[i].type);
        if ((present & 1) != 0) {
            get_value(reader, &fields[i], &values[i]);
        }
    }
}
