#include "snapshot/wire.h"

#include <string.h>

// Longer strings are always spelled out, so that a few bytes cannot stand for much work.
#define MAX_SHARED_STRING 64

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

void brm_put_fixed(brm_writer *writer, uint64_t number, uint32_t size)
{
    uint8_t *room = room_for(writer, size);
    if (room != NULL) {
        writer->out.length += size;
        brm_store_fixed(room, number, size);
    }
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

void brm_remember_written(brm_writer *writer, brm_name_table *table, const char *name,
                          const void *value)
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
        brm_remember_written(writer, &writer->strings, text, number);
    }
}

void brm_reader_free(brm_reader *reader)
{
    const brm_allocator *allocator = &reader->arena->allocator;
    brm_release(allocator, reader->strings, reader->string_capacity * sizeof *reader->strings);
    brm_release(allocator, reader->enums, reader->enum_capacity * sizeof *reader->enums);
    brm_release(allocator, reader->aggregates,
                reader->aggregate_capacity * sizeof(brm_aggregate *));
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

bool brm_extend_table(brm_reader *reader, void *table, size_t *capacity, size_t count)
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
        brm_extend_table(reader, &reader->strings, &reader->string_capacity,
                         reader->string_count)) {
        reader->strings[reader->string_count++] = (const char *)start;
    }
    return (const char *)start;
}
