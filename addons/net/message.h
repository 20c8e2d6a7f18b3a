// The messages of the reliable stream; docs/internals/multiplayer-protocol.md describes each.
#ifndef NET_MESSAGE_H
#define NET_MESSAGE_H

#include "../support/value_wire.h"
#include "bramble/net.h"

enum {
    NET_MAX_FRAME = 256 << 20,
    NET_MAX_FIELDS = 64, // of a post
    NET_MAX_NAME = 255,
    NET_MAX_STEPS = 1024000000, // from the origin, along an axis
    NET_MAX_ACTIVITIES = 16384, // bytes of all that one creature is running
    NET_LOOK_INDEX = BRM_NET_MAX_SHARED_VARS,
};

#define NET_STAMP_LIMIT (UINT64_C(1) << 48)

// A placement as it travels.
typedef struct wire_placement {
    int32_t axes[3];
    uint8_t heading;
} wire_placement;

typedef enum message_kind {
    // From an owner, and passed on to all if the host accepts them.
    MESSAGE_BEGIN,      // `bytes`: one activity
    MESSAGE_END,        // the same
    MESSAGE_ACT,        // the same, of the class ACTIVITY_ACTION
    MESSAGE_ACTIVITIES, // `bytes`: every activity
    MESSAGE_VALUE,      // `number`: a shared variable, with a value as `bytes`; or NET_LOOK_INDEX
    MESSAGE_DEED,       // `bytes`; `number`: the machine that told it, as the host fills it in
    MESSAGE_REST,       // `number`: the stamp; `flag`: it is a teleport; `place`
    MESSAGE_GONE,
    MESSAGE_CHECKPOINT, // `bytes`: a patch, or none; `number`: how many more posts it holds
    MESSAGE_YIELD,      // the same, and passed on as that
    // The same, or from any machine with a `creature` of 0.
    MESSAGE_POST, // `number`: who it is for; `bytes`: the event's name, and values
    MESSAGE_PROP, // `number`: its id; `bytes`
    // From any machine, for the host alone.
    MESSAGE_LIVING, // `flag`
    MESSAGE_LEAVE,
    // Commands, from a machine that is or was the host. None has an epoch.
    MESSAGE_SPAWN,     // as APPEAR; `bytes`: the owner plus 1 or else 0, and a patch
    MESSAGE_HAND_OVER, // `number`: the next owner
    MESSAGE_REMOVE,
    MESSAGE_DISBAND, // passed on
    // From the host.
    MESSAGE_MEMBER, // `number`: the peer; `bytes`: a member_status
    MESSAGE_TAKEN,  // `number`: the peer; `bytes`: the number of its batch
    MESSAGE_HOST,   // `number`: the peer
    MESSAGE_APPEAR, // `number`: the kind; `flag`: it is a player; `place`
    MESSAGE_GRANT,  // `number`: the owner
    MESSAGE_RECALL, // `number`: the next owner, or BRM_NO_PEER
    MESSAGE_KIND_COUNT,
} message_kind;

// An activity is a task, a state or an action. It is written as one of these letters, a name and a
// NUL.
enum {
    ACTIVITY_TASK = 't',
    ACTIVITY_STATE = 's',
    ACTIVITY_ACTION = 'a',
};

typedef struct message {
    message_kind kind;
    brm_entity creature;
    uint64_t epoch;
    uint64_t number;
    bool flag;
    wire_placement place;
    byte_reader bytes;
} message;

enum {
    IS_PRESENT = 1,
    IS_AWAY = 2, // present, but silent for the takeover time
    IS_LIVING = 4,
    IS_LEAVING = 8, // or has left, and is not looked for
    HAS_HOSTED = 16,
};

// What the session knows of a machine.
typedef struct member_status {
    unsigned flags;
    uint64_t token; // 0 if it is forgotten
    uint64_t identity, address;
    uint64_t batch; // the latest batch of its proposals that was judged
} member_status;

// Writes a message with its length before it.
void brm_message_put(brm_buffer *out, const message *note);

// False if the next message is malformed; it is skipped. `note->bytes` points into `messages`.
bool brm_message_take(byte_reader *messages, message *note);

void brm_message_put_member(brm_buffer *out, brm_peer peer, const member_status *member);
member_status brm_member_status_take(byte_reader *in);

// Fills in the event, and its data in `fields`. `room` is as for take_value().
void brm_letter_take(byte_reader *in, brm_letter *letter, brm_value fields[NET_MAX_FIELDS],
                     value_room *room);

// A stream is made of frames, which are acted on only when whole. Each is a length, a number and
// then messages.
void brm_frame_put(brm_buffer *out, uint64_t number, byte_reader messages);

typedef enum frame_outcome {
    FRAME_TAKEN,
    FRAME_INCOMPLETE, // nothing was used
    FRAME_ENDLESS,    // its length is past the limit, so the stream is of no more use
} frame_outcome;

// `frame` begins with the number.
frame_outcome brm_frame_take(byte_reader *stream, byte_reader *frame);

wire_placement brm_placement_to_wire(brm_placement placement);
brm_placement brm_placement_from_wire(wire_placement place);
bool brm_wire_placement_equals(wire_placement a, wire_placement b);

#endif
