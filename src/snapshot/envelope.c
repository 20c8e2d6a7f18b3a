// What surrounds a snapshot: a mark, the format and the kind; then its length and checksum.
#include "base/hash.h"
#include "snapshot/wire.h"

#include <string.h>

enum {
    MARK_SIZE = 4,
    HEADER_SIZE = MARK_SIZE + 2,
    LENGTH_SIZE = 4,
    CHECKSUM_SIZE = 8,
    TRAILER_SIZE = LENGTH_SIZE + CHECKSUM_SIZE,
    FLUSH_SIZE = 16384,
};

static const char mark[] = "BRMS";

// Each round is one to one, so damage within one word never goes unseen.
static uint64_t add_to_checksum(uint64_t checksum, const void *start, size_t size)
{
    const uint8_t *bytes = start;
    for (size_t at = 0; at < size; at += 8) {
        uint8_t word[8] = {0};
        if (size - at >= sizeof word) {
            memcpy(word, bytes + at, sizeof word);
        } else {
            memcpy(word, bytes + at, size - at);
        }
        uint64_t number = (uint64_t)word[0] | (uint64_t)word[1] << 8 | (uint64_t)word[2] << 16 |
                          (uint64_t)word[3] << 24 | (uint64_t)word[4] << 32 |
                          (uint64_t)word[5] << 40 | (uint64_t)word[6] << 48 |
                          (uint64_t)word[7] << 56;
        checksum = brm_mix(checksum + number + BRM_GOLDEN_GAMMA);
    }
    return checksum;
}

static void hand_on(brm_writer *writer, size_t size)
{
    if (writer->failed) {
        return;
    }
    writer->failed =
        writer->write != NULL && !writer->write(writer->context, writer->out.bytes, size);
    writer->was_refused = writer->failed;
    writer->flushed += size;
    brm_buffer_cut(&writer->out, 0, size);
}

void brm_begin_snapshot(brm_writer *writer, brm_snapshot_kind kind)
{
    brm_put_bytes(writer, mark, MARK_SIZE);
    brm_put_fixed(writer, BRM_SNAPSHOT_FORMAT, 1);
    brm_put_fixed(writer, kind, 1);
}

void brm_flush_if_full(brm_writer *writer)
{
    if (writer->out.length >= FLUSH_SIZE && !writer->failed) {
        size_t whole_words = writer->out.length / 8 * 8;
        writer->checksum = add_to_checksum(writer->checksum, writer->out.bytes, whole_words);
        hand_on(writer, whole_words);
    }
}

uint64_t brm_end_snapshot(brm_writer *writer)
{
    brm_put_fixed(writer, writer->flushed + writer->out.length + TRAILER_SIZE, LENGTH_SIZE);
    writer->checksum = add_to_checksum(writer->checksum, writer->out.bytes, writer->out.length);
    brm_put_fixed(writer, writer->checksum, CHECKSUM_SIZE);
    hand_on(writer, writer->out.length);
    return writer->checksum;
}

static const char *find_damage(const uint8_t *bytes, size_t length)
{
    if (length < HEADER_SIZE + TRAILER_SIZE ||
        brm_load_fixed(bytes + length - TRAILER_SIZE, LENGTH_SIZE) != (uint32_t)length) {
        return "truncated, or has bytes added: it does not end with its own length";
    }
    size_t summed = length - CHECKSUM_SIZE;
    bool is_intact = add_to_checksum(0, bytes, summed) == brm_load_fixed(bytes + summed, 8);
    return is_intact ? NULL : "corrupt: its checksum does not match";
}

brm_result brm_open_snapshot(brm_reader *reader, const void *bytes, size_t length,
                             brm_snapshot_kind kind, brm_fault *fault)
{
    const uint8_t *start = bytes;
    if (length > 0 && memcmp(start, mark, length < MARK_SIZE ? length : MARK_SIZE) != 0) {
        return brm_fail(fault, BRM_ERROR_FORMAT, "not a snapshot: it does not start with %s", mark);
    }
    if (length > MARK_SIZE && start[MARK_SIZE] > BRM_SNAPSHOT_FORMAT) {
        return brm_fail(
            fault, BRM_ERROR_FORMAT,
            "the snapshot is of format %d, from a newer release; this one reads up to %d",
            start[MARK_SIZE], BRM_SNAPSHOT_FORMAT);
    }
    const char *damage = find_damage(start, length);
    if (damage != NULL) {
        return brm_fail(fault, BRM_ERROR_FORMAT, "the snapshot is %s", damage);
    }
    if (start[MARK_SIZE + 1] != kind) {
        return brm_fail(fault, BRM_ERROR_FORMAT, "the snapshot is not of %s",
                        kind == BRM_SNAPSHOT_WORLD ? "a world; try brm_restore_agent()"
                                                   : "one agent; try brm_restore_world()");
    }
    reader->format = start[MARK_SIZE];
    reader->at = start + HEADER_SIZE;
    reader->end = start + length - TRAILER_SIZE;
    brm_expect(reader, start[MARK_SIZE] > 0, "there is no format 0");
    return BRM_OK;
}

brm_result brm_close_snapshot(brm_reader *reader, brm_fault *fault)
{
    brm_expect(reader, reader->at == reader->end, "bytes follow its end");
    if (reader->result == BRM_ERROR_FORMAT) {
        return brm_fail(fault, BRM_ERROR_FORMAT, "the snapshot is corrupt: %s", reader->flaw);
    }
    return reader->result == BRM_ERROR_MEMORY ? brm_out_of_memory(fault) : reader->result;
}
