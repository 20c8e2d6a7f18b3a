// A patch is a series of steps. Each adds some new bytes, then copies some old ones; it may first
// shift the place that they are copied from. Its first byte holds both counts, if they are small.
#include "patch.h"

enum {
    // Shorter ones would not pay for their step: three numbers, of up to three bytes each.
    SHORTEST_COPY = 4,
    SHORTEST_COPY_IF_LONG = 12,
    LONG_CHECKPOINT = 8192,
    // Numbers in a snapshot grow and shrink by a few bytes, and shift what follows.
    REACH = 8,
    // In that byte. A count at its most has the rest in a number.
    MOST_FRESH = 7,
    MOST_COPIED = 15,
    COPIED_AT = 3,
    HAS_SHIFT = 0x80,
};

static size_t match(byte_reader before, byte_reader after, size_t at, int64_t shift)
{
    int64_t from = (int64_t)at + shift;
    size_t length = 0;
    while (from >= 0 && (size_t)from + length < before.left && at + length < after.left &&
           before.next[(size_t)from + length] == after.next[at + length]) {
        length++;
    }
    return length;
}

// Tries the present shift, the one that lines the ends up, and those near the first.
static size_t find_copy(byte_reader before, byte_reader after, size_t at, int64_t *shift)
{
    size_t shortest =
        before.left + after.left < LONG_CHECKPOINT ? SHORTEST_COPY : SHORTEST_COPY_IF_LONG;
    for (int i = 0; i < 2 * REACH + 2; i++) {
        int64_t nearby = *shift + (i % 2 == 0 ? i / 2 : -(i / 2));
        int64_t tried = i == 1 ? (int64_t)before.left - (int64_t)after.left : nearby;
        size_t length = match(before, after, at, tried);
        if (length >= shortest + (i > 0)) {
            *shift = tried;
            return length;
        }
    }
    return 0;
}

static void put_step(brm_buffer *out, const uint8_t *bytes, size_t fresh, size_t copied,
                     int64_t shift)
{
    put_fixed(out,
              (fresh < MOST_FRESH ? fresh : MOST_FRESH) |
                  (copied < MOST_COPIED ? copied : MOST_COPIED) << COPIED_AT |
                  (shift != 0 ? HAS_SHIFT : 0),
              1);
    if (fresh >= MOST_FRESH) {
        put_number(out, fresh - MOST_FRESH);
    }
    if (copied >= MOST_COPIED) {
        put_number(out, copied - MOST_COPIED);
    }
    if (shift != 0) {
        put_signed(out, shift);
    }
    brm_buffer_add(out, bytes, fresh);
}

void brm_patch_make(brm_buffer *out, byte_reader before, byte_reader after)
{
    size_t start = out->length;
    size_t written = 0;
    int64_t shift = 0;
    for (size_t at = 0; before.left > 0 && at < after.left;) {
        int64_t old_shift = shift;
        size_t length = find_copy(before, after, at, &shift);
        if (length > 0) {
            put_step(out, after.next + written, at - written, length, shift - old_shift);
            written = at + length;
        }
        at += length > 0 ? length : 1;
    }
    if (out->length - start > written + PATCH_OVERHEAD / 2) {
        out->length = start;
        written = 0;
    }
    if (written < after.left) {
        put_step(out, after.next + written, after.left - written, 0, 0);
    }
}

static size_t finish_count(byte_reader *patch, size_t count, size_t most)
{
    return count < most ? count : most + (size_t)take_number(patch, INT32_MAX);
}

bool brm_patch_apply(brm_buffer *after, byte_reader before, byte_reader patch, size_t limit)
{
    int64_t shift = 0;
    brm_buffer_clear(after);
    while (patch.left > 0 && reader_require(&patch, after->length <= limit && !after->failed)) {
        size_t head = (size_t)take_fixed(&patch, 1);
        size_t fresh = finish_count(&patch, head & MOST_FRESH, MOST_FRESH);
        size_t copied = finish_count(&patch, head >> COPIED_AT & MOST_COPIED, MOST_COPIED);
        shift += head & HAS_SHIFT ? take_signed(&patch, INT32_MAX) : 0;
        const uint8_t *bytes = take_bytes(&patch, fresh);
        brm_buffer_add(after, bytes, patch.failed ? 0 : fresh);
        int64_t from = (int64_t)after->length + shift;
        if (copied > 0 &&
            reader_require(&patch, from >= 0 && (uint64_t)from + copied <= before.left)) {
            brm_buffer_add(after, before.next + from, copied);
        }
    }
    return !patch.failed && !after->failed && after->length <= limit;
}
