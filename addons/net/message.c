#include "message.h"

#include <math.h>

#define STEPS_PER_UNIT 64
#define MAX_STEPS 1024000000

enum {
    HAS_CREATURE = 1,
    HAS_NUMBER = 2,
    HAS_FLAG = 4,
    HAS_PLACE = 8,
    LENGTH_SIZE = 3, // at most
};

static const struct {
    uint8_t fields;
    uint64_t max_number;
    size_t max_bytes;
} shapes[MESSAGE_KIND_COUNT] = {
    [MESSAGE_BEGIN] = {HAS_CREATURE, 0, NET_MAX_NAME + 2},
    [MESSAGE_END] = {HAS_CREATURE, 0, NET_MAX_NAME + 2},
    [MESSAGE_ACT] = {HAS_CREATURE, 0, NET_MAX_NAME + 2},
    [MESSAGE_DOINGS] = {HAS_CREATURE, 0, NET_MAX_DOINGS},
    [MESSAGE_SLOT] = {HAS_CREATURE | HAS_NUMBER, NET_LOOK_SLOT, BRM_NET_MAX_EFFECT},
    [MESSAGE_DEED] = {HAS_CREATURE, 0, BRM_NET_MAX_EFFECT},
    [MESSAGE_REST] = {HAS_CREATURE | HAS_NUMBER | HAS_FLAG | HAS_PLACE, NET_STAMP_LIMIT, 0},
    [MESSAGE_GONE] = {HAS_CREATURE, 0, 0},
    [MESSAGE_CHECKPOINT] = {HAS_CREATURE, 0, BRM_NET_MAX_PARCEL},
    [MESSAGE_YIELD] = {HAS_CREATURE, 0, BRM_NET_MAX_PARCEL},
    [MESSAGE_LIVING] = {HAS_FLAG, 0, 0},
    [MESSAGE_LEAVE] = {0, 0, 0},
    [MESSAGE_PRESENCE] = {HAS_NUMBER | HAS_FLAG, BRM_NO_PEER - 1, 0},
    [MESSAGE_APPEAR] = {HAS_CREATURE | HAS_NUMBER | HAS_FLAG | HAS_PLACE, UINT32_MAX, 0},
    [MESSAGE_GRANT] = {HAS_CREATURE | HAS_NUMBER, BRM_NO_PEER - 1, BRM_NET_MAX_PARCEL},
    [MESSAGE_RECALL] = {HAS_CREATURE, 0, 0},
};

static int32_t steps_of(float coordinate)
{
    double steps = round((double)coordinate * STEPS_PER_UNIT);
    return isnan(steps) ? 0 : (int32_t)fmax(-MAX_STEPS, fmin(steps, MAX_STEPS));
}

spot brm_spot_of(brm_placement placement)
{
    brm_vec3 at = placement.position;
    float turn = isfinite(placement.heading) ? placement.heading - floorf(placement.heading) : 0;
    return (spot){{steps_of(at.x), steps_of(at.y), steps_of(at.z)}, (uint8_t)lroundf(turn * 256)};
}

brm_placement brm_spot_placement(spot place)
{
    return (brm_placement){{(float)place.axes[0] / STEPS_PER_UNIT,
                            (float)place.axes[1] / STEPS_PER_UNIT,
                            (float)place.axes[2] / STEPS_PER_UNIT},
                           (float)place.heading / 256};
}

bool brm_spot_equals(spot a, spot b)
{
    return memcmp(a.axes, b.axes, sizeof a.axes) == 0 && a.heading == b.heading;
}

void brm_spot_put(brm_buffer *out, spot place, spot base)
{
    for (size_t i = 0; i < 3; i++) {
        put_signed(out, (int64_t)place.axes[i] - base.axes[i]);
    }
    put_fixed(out, place.heading, 1);
}

spot brm_spot_take(byte_reader *in, spot base)
{
    spot place;
    for (size_t i = 0; i < 3; i++) {
        int64_t steps = base.axes[i] + take_signed(in, INT32_MAX);
        place.axes[i] = reader_require(in, llabs(steps) <= MAX_STEPS) ? (int32_t)steps : 0;
    }
    place.heading = (uint8_t)take_fixed(in, 1);
    return place;
}

static void *allocate_nothing(void *context, size_t size)
{
    (void)context;
    (void)size;
    return NULL;
}

void brm_message_put(brm_buffer *out, const message *note)
{
    // The fields always fit. The allocator tells the compiler that `room` is never freed.
    static const brm_allocator no_heap = {.allocate = allocate_nothing};
    char room[64];
    brm_buffer head = {.allocator = &no_heap, .bytes = room, .capacity = sizeof room};
    unsigned fields = shapes[note->kind].fields;
    put_number(&head, note->kind);
    if (fields & HAS_CREATURE) {
        put_number(&head, note->creature);
        put_number(&head, note->epoch);
    }
    if (fields & HAS_NUMBER) {
        put_number(&head, note->number);
    }
    if (fields & HAS_FLAG) {
        put_number(&head, note->flag);
    }
    if (fields & HAS_PLACE) {
        brm_spot_put(&head, note->place, (spot){0});
    }
    put_number(out, head.length + note->bytes.left);
    brm_buffer_add(out, room, head.length);
    brm_buffer_add(out, note->bytes.next, note->bytes.left);
}

static void take_doing(byte_reader *in, bool is_action)
{
    const char *doing = take_text(in);
    size_t length = strlen(doing);
    reader_require(in, length > 1 && length <= NET_MAX_NAME + 1 &&
                           (is_action ? *doing == DOING_ACTION
                                      : *doing == DOING_TASK || *doing == DOING_STATE));
    for (size_t i = 0; i < length; i++) {
        reader_require(in, (uint8_t)doing[i] > ' ' && doing[i] != 0x7f);
    }
}

static bool has_sound_bytes(const message *note)
{
    byte_reader in = note->bytes;
    if (note->kind == MESSAGE_DOINGS) {
        while (in.left > 0) {
            take_doing(&in, false);
        }
    } else if (note->kind <= MESSAGE_ACT) {
        take_doing(&in, note->kind == MESSAGE_ACT);
    } else if (note->kind == MESSAGE_SLOT && note->number != NET_LOOK_SLOT) {
        take_value(&in);
    } else {
        return true;
    }
    return reader_is_done(&in);
}

message_outcome brm_message_take(byte_reader *stream, message *note)
{
    byte_reader rest = *stream;
    size_t length = (size_t)take_number(&rest, NET_MAX_MESSAGE);
    if (rest.failed) {
        return stream->left < LENGTH_SIZE ? MESSAGE_INCOMPLETE : MESSAGE_ENDLESS;
    }
    byte_reader in = {take_bytes(&rest, length), length, false};
    if (rest.failed) {
        return MESSAGE_INCOMPLETE;
    }
    *stream = rest;
    *note = (message){.kind = (message_kind)take_number(&in, MESSAGE_KIND_COUNT - 1)};
    unsigned fields = shapes[note->kind].fields;
    if (fields & HAS_CREATURE) {
        note->creature = take_number(&in, UINT64_MAX);
        note->epoch = take_number(&in, UINT64_MAX);
    }
    note->number = fields & HAS_NUMBER ? take_number(&in, shapes[note->kind].max_number) : 0;
    note->flag = (fields & HAS_FLAG) && take_number(&in, 1) != 0;
    note->place = fields & HAS_PLACE ? brm_spot_take(&in, (spot){0}) : (spot){0};
    note->bytes = in;
    bool is_sound = !in.failed && in.left <= shapes[note->kind].max_bytes && has_sound_bytes(note);
    return is_sound ? MESSAGE_TAKEN : MESSAGE_MALFORMED;
}
