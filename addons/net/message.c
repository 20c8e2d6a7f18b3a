// Writing messages and frames, and checking them as they are read.
#include "message.h"

#include <math.h>

#include "patch.h"

#define STEPS_PER_UNIT 64

enum {
    HAS_CREATURE = 1,
    HAS_NUMBER = 2,
    HAS_FLAG = 4,
    HAS_PLACE = 8,
    LENGTH_SIZE = 5, // of a frame, at most
    MAX_PATCH = BRM_NET_MAX_PARCEL + PATCH_OVERHEAD,
    SMALL = 64, // bytes that hold any message's fields, or a member_status
};

static const struct {
    uint8_t fields;
    uint64_t max_number;
    size_t max_bytes;
} shapes[MESSAGE_KIND_COUNT] = {
    [MESSAGE_BEGIN] = {HAS_CREATURE, 0, NET_MAX_NAME + 2},
    [MESSAGE_END] = {HAS_CREATURE, 0, NET_MAX_NAME + 2},
    [MESSAGE_ACT] = {HAS_CREATURE, 0, NET_MAX_NAME + 2},
    [MESSAGE_ACTIVITIES] = {HAS_CREATURE, 0, NET_MAX_ACTIVITIES},
    [MESSAGE_VALUE] = {HAS_CREATURE | HAS_NUMBER, NET_LOOK_INDEX, BRM_NET_MAX_PARCEL},
    [MESSAGE_DEED] = {HAS_CREATURE | HAS_NUMBER, BRM_NO_PEER - 1, BRM_NET_MAX_EFFECT},
    [MESSAGE_REST] = {HAS_CREATURE | HAS_NUMBER | HAS_FLAG | HAS_PLACE, NET_STAMP_LIMIT, 0},
    [MESSAGE_GONE] = {HAS_CREATURE, 0, 0},
    [MESSAGE_CHECKPOINT] = {HAS_CREATURE | HAS_NUMBER, UINT32_MAX, MAX_PATCH},
    [MESSAGE_YIELD] = {HAS_CREATURE | HAS_NUMBER, UINT32_MAX, MAX_PATCH},
    [MESSAGE_POST] = {HAS_CREATURE | HAS_NUMBER, UINT64_MAX, BRM_NET_MAX_EFFECT},
    [MESSAGE_PROP] = {HAS_CREATURE | HAS_NUMBER, UINT64_MAX, BRM_NET_MAX_EFFECT},
    [MESSAGE_LIVING] = {HAS_FLAG, 0, 0},
    [MESSAGE_LEAVE] = {0, 0, 0},
    [MESSAGE_SPAWN] = {HAS_CREATURE | HAS_NUMBER | HAS_FLAG | HAS_PLACE, UINT32_MAX, MAX_PATCH},
    [MESSAGE_HAND_OVER] = {HAS_CREATURE | HAS_NUMBER, BRM_NO_PEER - 1, 0},
    [MESSAGE_REMOVE] = {HAS_CREATURE, 0, 0},
    [MESSAGE_DISBAND] = {0, 0, 0},
    [MESSAGE_MEMBER] = {HAS_NUMBER, BRM_NO_PEER - 1, SMALL},
    [MESSAGE_TAKEN] = {HAS_NUMBER, BRM_NO_PEER - 1, BRM_LONGEST_VARINT},
    [MESSAGE_HOST] = {HAS_NUMBER, BRM_NO_PEER - 1, 0},
    [MESSAGE_APPEAR] = {HAS_CREATURE | HAS_NUMBER | HAS_FLAG | HAS_PLACE, UINT32_MAX, 0},
    [MESSAGE_GRANT] = {HAS_CREATURE | HAS_NUMBER, BRM_NO_PEER - 1, 0},
    [MESSAGE_RECALL] = {HAS_CREATURE | HAS_NUMBER, BRM_NO_PEER, 0},
};

static int32_t steps_of(float coordinate)
{
    double steps = round((double)coordinate * STEPS_PER_UNIT);
    return isnan(steps) ? 0 : (int32_t)fmax(-NET_MAX_STEPS, fmin(steps, NET_MAX_STEPS));
}

wire_placement brm_placement_to_wire(brm_placement placement)
{
    brm_vec3 at = placement.position;
    float turn = isfinite(placement.heading) ? placement.heading - floorf(placement.heading) : 0;
    return (wire_placement){{steps_of(at.x), steps_of(at.y), steps_of(at.z)},
                            (uint8_t)lroundf(turn * 256)};
}

brm_placement brm_placement_from_wire(wire_placement place)
{
    return (brm_placement){{(float)place.axes[0] / STEPS_PER_UNIT,
                            (float)place.axes[1] / STEPS_PER_UNIT,
                            (float)place.axes[2] / STEPS_PER_UNIT},
                           (float)place.heading / 256};
}

bool brm_wire_placement_equals(wire_placement a, wire_placement b)
{
    return memcmp(a.axes, b.axes, sizeof a.axes) == 0 && a.heading == b.heading;
}

static void put_placement(brm_buffer *out, wire_placement place)
{
    for (size_t i = 0; i < 3; i++) {
        put_signed(out, place.axes[i]);
    }
    put_fixed(out, place.heading, 1);
}

static wire_placement take_placement(byte_reader *in)
{
    wire_placement place;
    for (size_t i = 0; i < 3; i++) {
        int64_t steps = take_signed(in, INT32_MAX);
        place.axes[i] = reader_require(in, llabs(steps) <= NET_MAX_STEPS) ? (int32_t)steps : 0;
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

// What is written always fits. The allocator tells the compiler that `room` is never freed.
static brm_buffer buffer_in(char room[SMALL])
{
    static const brm_allocator no_heap = {.allocate = allocate_nothing};
    return (brm_buffer){.allocator = &no_heap, .bytes = room, .capacity = SMALL};
}

void brm_message_put(brm_buffer *out, const message *note)
{
    char room[SMALL];
    brm_buffer head = buffer_in(room);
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
        put_placement(&head, note->place);
    }
    put_number(out, head.length + note->bytes.left);
    brm_buffer_add(out, room, head.length);
    brm_buffer_add(out, note->bytes.next, note->bytes.left);
}

void brm_message_put_member(brm_buffer *out, brm_peer peer, const member_status *member)
{
    char room[SMALL];
    brm_buffer bytes = buffer_in(room);
    put_number(&bytes, member->flags);
    put_number(&bytes, member->token);
    put_number(&bytes, member->identity);
    put_number(&bytes, member->address);
    put_number(&bytes, member->batch);
    brm_message_put(
        out, &(message){.kind = MESSAGE_MEMBER, .number = peer, .bytes = buffer_reader(&bytes)});
}

member_status brm_member_status_take(byte_reader *in)
{
    member_status member = {.flags = (unsigned)take_number(in, 2 * HAS_HOSTED - 1)};
    member.token = take_number(in, UINT64_MAX);
    member.identity = take_number(in, UINT64_MAX);
    member.address = take_number(in, UINT64_MAX);
    member.batch = take_number(in, UINT64_MAX);
    reader_require(in, member.token != 0 || member.flags == 0);
    return member;
}

void brm_letter_take(byte_reader *in, brm_letter *letter, brm_value fields[NET_MAX_FIELDS],
                     value_room *room)
{
    letter->event = take_text(in);
    letter->data = fields;
    for (letter->count = 0; in->left > 0 && letter->count < NET_MAX_FIELDS; letter->count++) {
        fields[letter->count] = take_value(in, room);
    }
}

static void take_activity(byte_reader *in, bool is_action)
{
    const char *activity = take_text(in);
    size_t length = strlen(activity);
    reader_require(in, length > 1 && length <= NET_MAX_NAME + 1 &&
                           (is_action ? *activity == ACTIVITY_ACTION
                                      : *activity == ACTIVITY_TASK || *activity == ACTIVITY_STATE));
    for (size_t i = 0; i < length; i++) {
        reader_require(in, (uint8_t)activity[i] > ' ' && activity[i] != 0x7f);
    }
}

static bool has_sound_bytes(const message *note)
{
    byte_reader in = note->bytes;
    brm_value fields[NET_MAX_FIELDS];
    if (note->kind == MESSAGE_ACTIVITIES) {
        while (in.left > 0) {
            take_activity(&in, false);
        }
    } else if (note->kind <= MESSAGE_ACT) {
        take_activity(&in, note->kind == MESSAGE_ACT);
    } else if (note->kind == MESSAGE_VALUE && note->number == NET_LOOK_INDEX) {
        return in.left <= BRM_NET_MAX_EFFECT;
    } else if (note->kind == MESSAGE_VALUE) {
        take_value(&in, NULL);
    } else if (note->kind == MESSAGE_POST) {
        brm_letter_take(&in, &(brm_letter){0}, fields, NULL);
    } else if (note->kind == MESSAGE_MEMBER) {
        brm_member_status_take(&in);
    } else {
        return true;
    }
    return reader_is_done(&in);
}

bool brm_message_take(byte_reader *messages, message *note)
{
    byte_reader in = take_blob(messages);
    *note = (message){.kind = (message_kind)take_number(&in, MESSAGE_KIND_COUNT - 1)};
    unsigned fields = shapes[note->kind].fields;
    if (fields & HAS_CREATURE) {
        note->creature = take_number(&in, UINT64_MAX);
        note->epoch = take_number(&in, UINT64_MAX);
    }
    note->number = fields & HAS_NUMBER ? take_number(&in, shapes[note->kind].max_number) : 0;
    note->flag = (fields & HAS_FLAG) && take_number(&in, 1) != 0;
    note->place = fields & HAS_PLACE ? take_placement(&in) : (wire_placement){0};
    note->bytes = in;
    return !in.failed && in.left <= shapes[note->kind].max_bytes && has_sound_bytes(note);
}

void brm_frame_put(brm_buffer *out, uint64_t number, byte_reader messages)
{
    uint8_t head[BRM_LONGEST_VARINT];
    size_t length = (size_t)(brm_store_varint(head, number) - head);
    put_number(out, length + messages.left);
    brm_buffer_add(out, head, length);
    brm_buffer_add(out, messages.next, messages.left);
}

frame_outcome brm_frame_take(byte_reader *stream, byte_reader *frame)
{
    byte_reader rest = *stream;
    size_t length = (size_t)take_number(&rest, NET_MAX_FRAME);
    if (rest.failed) {
        return stream->left < LENGTH_SIZE ? FRAME_INCOMPLETE : FRAME_ENDLESS;
    }
    *frame = (byte_reader){take_bytes(&rest, length), length, false};
    if (rest.failed) {
        return FRAME_INCOMPLETE;
    }
    *stream = rest;
    return FRAME_TAKEN;
}
