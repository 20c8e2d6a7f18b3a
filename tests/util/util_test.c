#include "support/test.h"

#include "util/buffer.h"
#include "util/edit_distance.h"
#include "util/number_bytes.h"
#include "util/sized_struct.h"
#include "util/utf8.h"
#include "util/value_text.h"

#include <math.h>

static void *allocate_from_budget(void *context, size_t size)
{
    size_t *left = context;
    if (size > *left) {
        return NULL;
    }
    *left -= size;
    return malloc(size);
}

static void release_to_budget(void *context, void *block, size_t size)
{
    *(size_t *)context += size;
    free(block);
}

TEST(a_buffer_ends_in_a_nul_even_when_empty)
{
    brm_buffer buffer = {0};
    assert_true(brm_buffer_add(&buffer, NULL, 0));
    assert_string_equal(buffer.bytes, "");
    brm_buffer_add_string(&buffer, "rab");
    brm_buffer_repeat(&buffer, 'b', 2);
    assert_string_equal(buffer.bytes, "rabbb");
    brm_buffer_cut(&buffer, 0, buffer.length / 2);
    assert_string_equal(brm_buffer_string(&buffer), "bbb");
    brm_buffer_free(&buffer);
}

TEST(a_buffer_that_cannot_grow_keeps_its_bytes_and_fails_until_cleared)
{
    size_t left = 16;
    brm_allocator allocator = {allocate_from_budget, release_to_budget, &left};
    brm_buffer buffer = {.allocator = &allocator};
    brm_buffer_add_string(&buffer, "fox");
    assert_null(brm_buffer_extend(&buffer, 100));
    assert_false(brm_buffer_add(&buffer, "", 0));
    assert_string_equal(buffer.bytes, "fox");
    brm_buffer_clear(&buffer);
    assert_true(brm_buffer_add(&buffer, "owl", 3));
    assert_null(brm_buffer_extend(&buffer, SIZE_MAX));
    brm_buffer_free(&buffer);
    assert_int_equal(left, 16);
}

TEST(an_array_grows_with_zeroes_or_stays_as_it_was)
{
    size_t left = 64;
    brm_allocator allocator = {allocate_from_budget, release_to_budget, &left};
    size_t capacity = 2;
    uint32_t *items = brm_allocate_array(&allocator, capacity, sizeof *items);
    items[1] = 7;
    assert_true(brm_reserve_array(&allocator, &items, &capacity, 3, sizeof *items));
    assert_false(brm_reserve_array(&allocator, &items, &capacity, 100, sizeof *items));
    assert_false(brm_reserve_array(&allocator, &items, &capacity, SIZE_MAX, sizeof *items));
    assert_int_equal(capacity, 4);
    assert_memory_equal(items, ((uint32_t[]){0, 7, 0, 0}), 4 * sizeof *items);
    brm_release_array(&allocator, items, capacity, sizeof *items);
    assert_int_equal(left, 64);
}

TEST(a_struct_of_an_older_release_is_read_and_written_only_up_to_its_size)
{
    typedef struct sample {
        size_t size, old_field, new_field;
    } sample;
    sample theirs = {offsetof(sample, new_field), 1, 2};
    sample ours;
    assert_true(brm_read_def(&ours, sizeof ours, &theirs));
    assert_memory_equal(&ours, (&(sample){theirs.size, 1, 0}), sizeof ours);
    assert_true(brm_write_info(&theirs, &(sample){sizeof ours, 3, 4}, sizeof ours));
    assert_memory_equal(&theirs, (&(sample){ours.size, 3, 2}), sizeof ours);
    assert_false(brm_read_def(&ours, sizeof ours, &(sample){0}));
    assert_false(brm_write_info(NULL, &ours, sizeof ours));
}

TEST(numbers_are_stored_with_their_low_bits_first)
{
    uint8_t bytes[BRM_LONGEST_VARINT];
    brm_store_fixed(bytes, 0x0a0b0c0d, 3);
    assert_memory_equal(bytes, "\x0d\x0c\x0b", 3);
    assert_int_equal(brm_load_fixed(bytes, 3), 0x0b0c0d);
    assert_int_equal(brm_store_varint(bytes, 300) - bytes, 2);
    assert_memory_equal(bytes, "\xac\x02", 2);
    assert_int_equal(brm_zigzag(-2), 3);
    assert_int_equal(brm_zigzag(INT64_MIN), UINT64_MAX);
    assert_int_equal(brm_unzigzag(UINT64_MAX), INT64_MIN);
    assert_int_equal(brm_unzigzag(UINT64_MAX - 1), INT64_MAX);
}

TEST(a_varint_is_read_only_if_it_ends_in_time)
{
    uint8_t bytes[BRM_LONGEST_VARINT + 1] = {0};
    uint64_t number;
    for (size_t bits = 1; bits <= 64; bits++) {
        size_t size = (size_t)(brm_store_varint(bytes, UINT64_MAX >> (64 - bits)) - bytes);
        assert_int_equal(size, (bits + 6) / 7);
        assert_int_equal(brm_load_varint(bytes, size - 1, &number), 0);
        assert_int_equal(brm_load_varint(bytes, size, &number), size);
        assert_int_equal(number, UINT64_MAX >> (64 - bits));
    }
    bytes[BRM_LONGEST_VARINT - 1] |= 0x80;
    assert_int_equal(brm_load_varint(bytes, sizeof bytes, &number), 0);
}

TEST(every_scalar_value_survives_utf8)
{
    for (uint32_t point = 0; point <= 0x110000; point++) {
        char bytes[4];
        size_t length = brm_utf8_put(point, bytes);
        size_t at = 0;
        bool is_scalar = brm_is_scalar_value(point);
        assert_int_equal(brm_utf8_next(bytes, length, &at), is_scalar ? point : BRM_NOT_UTF8);
        assert_int_equal(at, is_scalar ? length : 1);
    }
}

TEST(values_are_written_in_their_shortest_form)
{
    assert_string_equal(brm_value_to_text(brm_float(0.1F)).text, "0.1");
    assert_string_equal(brm_value_to_text(brm_float(16777216)).text, "16777216");
    assert_string_equal(brm_value_to_text(brm_float(-1.5e30F)).text, "-1.5e+30");
    assert_string_equal(brm_value_to_text(brm_float(INFINITY)).text, "inf");
    assert_string_equal(brm_value_to_text(brm_int(INT32_MIN)).text, "-2147483648");
    assert_string_equal(brm_value_to_text(brm_duration(-2 * BRM_SECOND)).text, "-2s");
    assert_string_equal(brm_value_to_text(brm_duration(1500000)).text, "1500ms");
    assert_string_equal(brm_value_to_text(brm_duration(1001)).text, "1001us");
}

TEST(a_member_is_found_by_its_whole_name)
{
    const brm_enum_info mood = {"mood", (const char *[]){"calm", "calmer"}, 2};
    assert_int_equal(brm_member_named(&mood, "calm"), 0);
    assert_int_equal(brm_member_named(&mood, "calmer"), 1);
    assert_int_equal(brm_member_named(&mood, "cal"), -1);
}

TEST(a_swap_is_one_edit_and_a_change_of_case_none)
{
    assert_int_equal(brm_edit_distance("flee", 4, "lfee", 4), 1);
    assert_int_equal(brm_edit_distance("flee", 4, "FLEE", 4), 0);
    assert_int_equal(brm_edit_distance("", 0, "flee", 4), 4);
}
