#include "../../addons/net/patch.h"
#include "support/dice.h"
#include "support/test.h"

static size_t round_trip(const brm_buffer *before, const brm_buffer *after)
{
    brm_buffer patch = {0};
    brm_buffer made = {0};
    brm_patch_make(&patch, buffer_reader(before), buffer_reader(after));
    size_t length = patch.length;
    assert_true(length <= after->length + PATCH_OVERHEAD);
    assert_true(
        brm_patch_apply(&made, buffer_reader(before), buffer_reader(&patch), after->length));
    assert_true(buffer_equals(&made, buffer_reader(after)));
    assert_false(
        brm_patch_apply(&made, buffer_reader(before), buffer_reader(&patch), after->length - 1));
    brm_buffer_free(&patch);
    brm_buffer_free(&made);
    return length;
}

TEST(a_patch_makes_the_new_bytes_and_grows_only_with_the_edits)
{
    dice luck = {1};
    brm_buffer before = {0};
    brm_buffer after = {0};
    for (int trial = 0; trial < 2000; trial++) {
        int edits = 0;
        int letters = trial % 2 ? 256 : 2;
        int rarity = 1 + roll(&luck, 300);
        brm_buffer_clear(&before);
        brm_buffer_clear(&after);
        for (int i = roll(&luck, trial % 100 == 0 ? 20000 : 600); i > 0; i--) {
            uint64_t byte = (uint64_t)roll(&luck, letters);
            bool is_edited = roll(&luck, rarity) == 0;
            put_fixed(&before, byte, 1);
            put_fixed(&after, is_edited ? byte * 77 + 1 : byte, is_edited ? (unsigned)i % 3 : 1);
            edits += is_edited;
        }
        put_fixed(&after, 0, 1);
        size_t length = round_trip(&before, &after);
        assert_true(letters == 2 || rarity < 20 || length <= 8 + 10 * (size_t)edits);
    }
    brm_buffer_free(&before);
    brm_buffer_free(&after);
}

TEST(a_patch_that_copies_from_outside_is_refused)
{
    static const uint8_t patches[][2] = {{0xa8, 0}, {0xa0, 2}, {0x90, 1}, {0x21, 0}, {2, 0}};
    brm_buffer made = {0};
    for (size_t i = 0; i < COUNT(patches); i++) {
        assert_false(brm_patch_apply(&made, (byte_reader){(const uint8_t *)"abcd", 4, false},
                                     (byte_reader){patches[i], 2, false}, 100));
    }
    brm_buffer_free(&made);
}
