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
    NET_MAX_DOINGS = 16384,     // bytes of all that one creature is running
    NET_LOOK_SLOT = BRM_NET_MAX_SHARED_VARS,
};

#define NET_STAMP_LIMIT (UINT64_C(1) << 48)

// A placement as it travels.
typedef struct spot {
    int32_t axes[3];
    uint8_t heading;
} spot;

typedef enum message_kind {
    // From an owner, and passed on to all if the host accepts them.
    MESSAGE_BEGIN,  // `bytes`: one doing
    MESSAGE_END,    // the same
    MESSAGE_ACT,    // the same, of the class DOING_ACTION
    MESSAGE_DOINGS, // `bytes`: every doing
    MESSAGE_SLOT,   // `number`: a shared variable, with a value as `bytes`; or NET_LOOK_SLOT
    MESSAGE_DEED,   // `bytes`; `number`: the machine that told it, as the host fills it in
    MESSAGE_REST,   // `number`: the stamp; `flag`: it is a teleport; `place`
    MESSAGE_GONE,
    MESSAGE_CHECKPOINT, // `bytes`: a patch, or none; `number`: how many more posts it holds
    MESSAGE_YIELD,      // the same, and passed on as that
    // The same, or from any machine with a `creature` of 0.
    MESSAGE_POST, // `number`: who it is for; `bytes`: the event's name, and values
    MESSAGE_PROP, // `number`: its id; `bytes`
    // From any machine, for the host alone.
    MESSAGE_LIVING, // `flag`
    MESSAGE_LEAVE,
    // Orders, from a machine that is or was the host. None has an epoch.
    MESSAGE_SPAWN,     // as APPEAR; `bytes`: the owner plus 1 or else 0, and a patch
    MESSAGE_HAND_OVER, // `number`: the heir
    MESSAGE_REMOVE,
    MESSAGE_DISBAND, // passed on
    // From the host.
    MESSAGE_MEMBER, // `number`: the peer; `bytes`: a standing
    MESSAGE_TAKEN,  // `number`: the peer; `bytes`: the number of its batch
    MESSAGE_HOST,   // `number`: the peer
    MESSAGE_APPEAR, // `number`: the kind; `flag`: it is a player; `place`
    MESSAGE_GRANT,  // `number`: the owner
    MESSAGE_RECALL, // `number`: the heir, or BRM_NO_PEER
    MESSAGE_KIND_COUNT,
} message_kind;

// A doing is one of these letters, a name and a NUL.
enum {
    DOING_TASK = 't',
    DOING_STATE = 's',
    DOING_ACTION = 'a',
};

typedef struct message {
    message_kind kind;
    brm_entity creature;
    uint64_t epoch;
    uint64_t number;
    bool flag;
    spot place;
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
typedef struct standing {
    unsigned flags;
    uint64_t ticket; // 0 if it is forgotten
    uint64_t identity, address;
    uint64_t batch; // the latest of its claims that was judged
} standing;

// Writes a message with its length before it.
void brm_message_put(brm_buffer *out, const message *note);

// False if the next message is malformed; it is skipped. `note->bytes` points into `messages`.
bool brm_message_take(byte_reader *messages, message *note);

void brm_message_put_member(brm_buffer *out, brm_peer peer, const standing *member);
standing brm_standing_take(byte_reader *in);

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

spot brm_spot_of(brm_placement placement);
brm_placement brm_spot_placement(spot place);
bool brm_spot_equals(spot a, spot b);

#endif
