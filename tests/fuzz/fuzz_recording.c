// Opens a recording and asks it everything. The frame is mended first: random bytes would hardly
// ever pass the checksum.
#include "../../addons/record/entry.h"
#include "../../addons/support/bytes.h"

enum {
    NODES_ASKED = 24
};

static void check_text(const char *text, bool may_break_lines)
{
    for (; *text != '\0'; text++) {
        if (((uint8_t)*text < 0x20 && !(may_break_lines && *text == '\n')) || *text == 0x7f) {
            abort();
        }
    }
}

typedef struct inquiry {
    const brm_track *track;
    brm_time at;
} inquiry;

static void ask(void *context, brm_node node, const brm_node_info *info, brm_status status)
{
    const inquiry *asking = context;
    char text[300];
    brm_question_def question = {sizeof question, asking->at, node % 4 ? NULL : info->name, node};
    check_text(info->text, false);
    if (node < NODES_ASKED && status <= BRM_FAILURE) {
        brm_explain(asking->track, &question, text, sizeof text);
        check_text(text, true);
    }
}

static void take_moment(void *context, const brm_moment *moment)
{
    (void)context;
    check_text(moment->text, false);
}

static void take_thrash(void *context, const brm_thrash *thrash)
{
    (void)context;
    check_text(thrash->text, false);
}

static void question(const uint8_t *bytes, size_t size)
{
    brm_recording_def def = {.size = sizeof def, .bytes = bytes, .length = size};
    brm_recording *recording;
    char cause[BRM_ANSWER_SIZE];
    if (brm_recording_open(&def, &recording, cause, sizeof cause) != BRM_OK && *cause == '\0') {
        abort();
    }
    const brm_track *track;
    for (uint32_t i = 0; i < 4 && (track = brm_recording_track(recording, i)); i++) {
        for (int part = 0; part <= 2; part++) {
            inquiry asking = {track, track->from + (track->to - track->from) * part / 2};
            if (brm_report_nodes(track, asking.at, ask, &asking) != BRM_OK) {
                abort();
            }
        }
        brm_report_timeline(track, take_moment, NULL);
        brm_report_thrash(track, take_thrash, NULL);
    }
    brm_recording_destroy(recording);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copy = size >= REC_HEADER_SIZE + REC_CHECKSUM_SIZE && size % 16 ? malloc(size) : NULL;
    if (copy == NULL) {
        question(data, size);
        return 0;
    }
    size_t body = size - REC_CHECKSUM_SIZE;
    memcpy(copy, data, size);
    brm_store_fixed(copy + REC_HEADER_SIZE - 8, size, 8);
    brm_store_fixed(copy + body, brm_hash_bytes(BRM_HASH_START, copy, body), REC_CHECKSUM_SIZE);
    question(copy, size);
    free(copy);
    return 0;
}
