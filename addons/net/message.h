// The messages of the reliable stream; docs/multiplayer-protocol.md describes each.
#ifndef NET_MESSAGE_H
#define NET_MESSAGE_H

#include "../support/bytes.h"
#include "bramble/net.h"

enum {
    NET_MAX_MESSAGE = BRM_NET_MAX_PARCEL + 64,
    NET_MAX_NAME = 255,
    NET_MAX_DOINGS = 16384, // bytes of all that one creature is running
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
    MESSAGE_DEED,   // `bytes`
    MESSAGE_REST,   // `number`: the stamp; `flag`: it is a teleport; `place`
    MESSAGE_GONE,
    // From an owner, for the host alone.
    MESSAGE_CHECKPOINT, // `bytes`: a parcel
    MESSAGE_YIELD,      // the same; empty if none could be made
    // From a peer, about no creature.
    MESSAGE_LIVING, // `flag`
    MESSAGE_LEAVE,
    // From the host.
    MESSAGE_PRESENCE, // `number`: the peer; `flag`: it is present
    MESSAGE_APPEAR,   // `number`: the kind; `flag`: it is a player; `place`
    MESSAGE_GRANT,    // `number`: the owner; `bytes`: a parcel, to the owner alone
    MESSAGE_RECALL,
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

// Writes a message with its length before it.
void brm_message_put(brm_buffer *out, const message *note);

typedef enum message_outcome {
    MESSAGE_TAKEN,
    MESSAGE_INCOMPLETE, // nothing was used
    MESSAGE_MALFORMED,  // it was skipped
    MESSAGE_ENDLESS,    // its length is past the limit, so the stream is of no more use
} message_outcome;

// `note->bytes` points into the stream.
message_outcome brm_message_take(byte_reader *stream, message *note);

spot brm_spot_of(brm_placement placement);
brm_placement brm_spot_placement(spot place);
bool brm_spot_equals(spot a, spot b);

// As the difference from `base`.
void brm_spot_put(brm_buffer *out, spot place, spot base);
spot brm_spot_take(byte_reader *in, spot base);

#endif
