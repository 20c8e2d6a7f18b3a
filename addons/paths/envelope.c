// What a mesh file and a save have in common: magic bytes, a format, a length and a checksum.
#include "mesh.h"

enum {
    FORMAT = 1,
    MAGIC_SIZE = 8,
    HEADER_SIZE = MAGIC_SIZE + 4 + 8,
    CHECKSUM_SIZE = 8,
};

void brm_envelope_begin(brm_buffer *out, const char *magic)
{
    brm_buffer_add(out, magic, MAGIC_SIZE);
    put_fixed(out, FORMAT, 4);
    put_fixed(out, 0, 8);
}

brm_result brm_envelope_send(brm_buffer *out, brm_write_fn write, void *context, error_text *error)
{
    if (!out->failed) {
        brm_store_fixed((uint8_t *)out->bytes + HEADER_SIZE - 8, out->length + CHECKSUM_SIZE, 8);
        put_fixed(out, brm_hash_bytes(BRM_HASH_START, out->bytes, out->length), CHECKSUM_SIZE);
    }
    brm_result result = BRM_OK;
    if (write == NULL) {
        result = fail_with(error, BRM_ERROR_ARGUMENT, "`write` is NULL");
    } else if (out->failed) {
        result = fail_for_memory(error);
    } else if (!write(context, out->bytes, out->length)) {
        result = fail_with(error, BRM_ERROR_IO, "`write` refused the bytes");
    }
    brm_buffer_free(out);
    return result;
}

// Leaves the reader on the contents.
brm_result brm_envelope_open(byte_reader *in, const char *magic, const char *noun,
                             error_text *error)
{
    const uint8_t *bytes = in->next;
    size_t length = bytes != NULL ? in->left : 0;
    if (length == 0) {
        return fail_with(error, BRM_ERROR_FORMAT, "the %s is empty", noun);
    }
    // The magic bytes end in a line break, which a copy in text mode alters.
    if (length >= MAGIC_SIZE && memcmp(bytes, magic, MAGIC_SIZE - 1) == 0 &&
        bytes[MAGIC_SIZE - 1] == '\r') {
        return fail_with(error, BRM_ERROR_FORMAT,
                         "the %s has had its line breaks converted; copy it as binary", noun);
    }
    if (memcmp(bytes, magic, length < MAGIC_SIZE ? length : MAGIC_SIZE) != 0) {
        return fail_with(error, BRM_ERROR_FORMAT,
                         "this is not a %s: it does not begin as Bramble's do", noun);
    }
    if (length < HEADER_SIZE + CHECKSUM_SIZE) {
        return fail_with(error, BRM_ERROR_FORMAT, "the %s is cut short, at %zu bytes", noun,
                         length);
    }
    unsigned long long format = brm_load_fixed(bytes + MAGIC_SIZE, 4);
    unsigned long long stated = brm_load_fixed(bytes + HEADER_SIZE - 8, 8);
    if (format != FORMAT) {
        return fail_with(error, BRM_ERROR_FORMAT,
                         "the %s is in format %llu, and this release reads format %d", noun, format,
                         FORMAT);
    }
    if (stated != length) {
        return fail_with(error, BRM_ERROR_FORMAT, "the %s %s: it has %zu bytes, and not %llu", noun,
                         stated > length ? "is cut short" : "is too long", length, stated);
    }
    length -= CHECKSUM_SIZE;
    if (brm_hash_bytes(BRM_HASH_START, bytes, length) != brm_load_fixed(bytes + length, 8)) {
        return fail_with(error, BRM_ERROR_FORMAT, "the %s is damaged: its checksum is wrong", noun);
    }
    *in = (byte_reader){bytes + HEADER_SIZE, length - HEADER_SIZE, false};
    return BRM_OK;
}
