/// Multiplayer. One machine owns each creature and runs its brain, and every machine sees what the
/// creature does. The running brain moves to another machine when its owner goes. The session also
/// survives the loss of its host. Link bramble::net.
///
/// A session has no sockets and no clock. A transport, such as the one in net_enet.h, carries its
/// packets. The transport may lose, repeat or reorder them, but must not let outsiders read or
/// forge them.
///
/// Use a session from the thread that calls brm_step() on its world. Callbacks are called from
/// brm_net_update(), unless their comments say otherwise. They may call any function here except
/// brm_net_update(), brm_net_receive() and brm_net_destroy().
#ifndef BRAMBLE_NET_H
#define BRAMBLE_NET_H

#include "base.h"
#include "handover.h"

#define BRM_NET_MAX_PACKET 1200     ///< Bytes in a packet.
#define BRM_NET_MAX_PEERS 64        ///< Machines at once, including the host.
#define BRM_NET_MAX_CREATURES 65536 ///< Creatures in a session.
/// The most bytes in one creature's checkpoint, or in the value of a shared variable.
#define BRM_NET_MAX_PARCEL (1 << 20)
/// The most bytes in a deed, an event, a look, a prop or the settings.
#define BRM_NET_MAX_EFFECT 1024
#define BRM_NET_MAX_PROPS 65536
#define BRM_NET_MAX_SHARED_VARS 32

/// One machine's end of a session.
typedef struct brm_net brm_net;

/// The number of a machine in a session. A machine that rejoins keeps its number, and no other
/// machine is ever given it.
typedef uint32_t brm_peer;
/// The machine that began the session. It is the host whenever it is present.
#define BRM_HOST_PEER ((brm_peer)0)
#define BRM_NO_PEER UINT32_MAX

/// Where a creature is. Coordinates can be up to 16,000,000, and are sent to a precision of 1/64
/// unit. The heading is sent to a precision of 1/256 turn.
typedef struct brm_placement {
    brm_vec3 position;
    float heading; ///< In turns, from 0 up to 1.
} brm_placement;

/// This machine's view of a creature. The session owns it. It and `look` are valid until the next
/// update.
typedef struct brm_replica {
    brm_entity creature;
    uint32_t kind; ///< Your own number, from brm_creature_def.
    bool is_player;
    brm_peer owner;
    uint64_t epoch;          ///< Rises each time the creature is given an owner.
    bool is_mine;            ///< This machine is the owner.
    brm_agent agent;         ///< Valid only if `is_mine`.
    brm_placement placement; ///< Where to draw it. Smoothed, unless `is_mine`.
    brm_placement latest;    ///< The newest placement that was received.
    const void *look;        ///< The bytes that the owner gave to brm_net_show().
    size_t look_length;
} brm_replica;

typedef enum brm_effect_kind {
    BRM_EFFECT_APPEAR, ///< The creature is new to this machine. A GRANT follows.
    BRM_EFFECT_GRANT,  ///< It has a new owner. On that machine, `arrive` is called next.
    BRM_EFFECT_START,  ///< The task `name` started.
    BRM_EFFECT_STOP,   ///< The task `name` stopped.
    BRM_EFFECT_ENTER,  ///< The graph state `name` was entered.
    BRM_EFFECT_EXIT,   ///< The graph state `name` was left.
    BRM_EFFECT_ACT,    ///< The action `name` succeeded.
    BRM_EFFECT_WRITE,  ///< The shared variable `name` became `value`.
    BRM_EFFECT_LOOK,   ///< brm_net_show() was given `bytes`.
    BRM_EFFECT_DEED,   ///< brm_net_tell() was given `bytes`.
    BRM_EFFECT_VANISH, ///< It was destroyed, or the session ended. Its tasks have stopped.
} brm_effect_kind;

/// A change to a creature that the host has accepted. Every machine, including the owner, gets the
/// same effects in the same order. A machine that joins late gets the present state as effects. An
/// effect is valid until the callback returns.
typedef struct brm_effect {
    brm_effect_kind kind;
    const brm_replica *replica;
    const char *name;
    brm_value value;
    const void *bytes;
    size_t length;
    /// For a deed: the machine that sent it. That machine may no longer own the creature.
    brm_peer teller;
} brm_effect;

/// Lasting state that is not a creature, such as a trap or the weather. A prop that the session
/// gives you is valid until the next update.
typedef struct brm_prop {
    uint64_t id; ///< Any number that you choose.
    const void *bytes;
    size_t length; ///< In bytes. 0 means that the prop is removed.
} brm_prop;

/// An event for a creature, as given to brm_net_post() and `deliver`.
typedef struct brm_letter {
    brm_entity from; ///< The creature that acts, or 0 for the game itself.
    brm_entity to;
    const char *event;     ///< The event's name.
    const brm_value *data; ///< The event's fields: `count` values.
    uint32_t count;
} brm_letter;

/// A machine that could own a creature. It is in the session, is living, and is not leaving.
typedef struct brm_candidate {
    brm_peer peer;
    float distance; ///< From the creature to that machine's nearest player; infinite if none.
} brm_candidate;

typedef struct brm_net_def {
    size_t size;
    brm_world *world; ///< Required. Load its trees first, the same on every machine.
    bool is_host;     ///< True on the machine that begins the session.
    /// Tells this run of the game from earlier runs, so that their stray packets are ignored. It is
    /// combined with the time of the first update. Give a random number if your clock starts at 0.
    uint32_t nonce;
    /// Anything else that must be equal on every machine, such as the game's version and map. The
    /// bytes are copied.
    const void *settings;
    size_t settings_length;
    /// The names of the agent variables whose values are sent to the other machines. Each write is
    /// sent at once. A value of more than BRM_NET_MAX_EFFECT bytes waits until the link has room,
    /// and then only the latest is sent.
    const char *const *variables;
    uint32_t variable_count;
    /// How your game saves and loads a creature that moves between machines. Copied.
    const brm_handover_def *handover;

    /// Required. Sends one packet. On a machine that is joining, `address` 0 means the machine that
    /// it joins. Any other address was given to brm_net_receive(), here or on the host. This is
    /// also called from brm_net_receive() and brm_net_destroy(). It must not call the session.
    void (*send)(void *context, uint64_t address, const void *bytes, size_t length);
    void *send_context;

    /// Called for each effect.
    void (*effect)(void *context, const brm_effect *effect);
    /// Called when a machine joins or leaves. When this machine joins, it is called for every
    /// machine that is present, including this one.
    void (*presence)(void *context, brm_peer peer, bool is_present);
    /// Called on the host to pick a creature's owner. There is at least one candidate. Return
    /// BRM_NO_PEER to destroy the creature. It must not change the session. Default: the nearest
    /// candidate, and among equals the one that joined first.
    brm_peer (*choose)(void *context, brm_entity creature, const brm_candidate *candidates,
                       uint32_t count);
    void *context; ///< Passed to every callback except `send`.

    /// The time between the positions that are sent for a moving creature. Default 100 ms.
    brm_time move_interval;
    /// The time between a creature's checkpoints. A checkpoint is a snapshot of its agent, with
    /// what `save` writes. After a crash, the next owner continues from it. Default 1 s.
    brm_time checkpoint_interval;
    /// A machine that is silent for this long is dropped, and a join fails after this long. Default
    /// 30 s.
    brm_time timeout;
    /// A replica that is this far from its true position jumps there. Default 10 units.
    float snap_distance;
    brm_allocator allocator;

    /// When a machine is silent for this long, its creatures go to other machines. A silent host is
    /// replaced after 1.5 times as long. It must be the same on every machine. Default 1 s. It is
    /// reduced to `timeout` if that is shorter.
    brm_time takeover_time;
    /// Optional. A number that is the same in every run of this player's game, such as an account
    /// id. A game that is restarted then gets its old brm_peer back.
    uint64_t identity;

    /// Called when the session has a new host, and when this machine joins.
    void (*host)(void *context, brm_peer host);
    /// Called when a prop is set or removed. When this machine joins, it is called for every prop.
    void (*prop)(void *context, const brm_prop *prop);
    /// Optional. Called on a creature's owner instead of brm_post(), for an event from
    /// brm_net_post(). It can change your own data, post to the agent, or both. Whatever it changes
    /// must be in the checkpoint. Return BRM_ERROR_LIMIT to be called again later.
    brm_result (*deliver)(void *context, const brm_replica *replica, const brm_letter *letter);
    /// Called when this machine has missed effects, or has had effects that no longer count, as
    /// after a network partition. Undo the results of past deeds here. `depart` has already been
    /// called for this machine's creatures, and the present state follows as effects.
    void (*reset)(void *context);
} brm_net_def;

/// Creates this machine's end of a session. Free it with brm_net_destroy(). It uses one of the
/// world's observers. Returns BRM_ERROR_NOT_FOUND if one of `variables` does not exist. On failure
/// `*session` is NULL.
BRM_API brm_result brm_net_create(const brm_net_def *def, brm_net **session);

/// Sends a goodbye, which may be lost, and frees the session. On this machine, its own creatures
/// get `depart` and every creature vanishes. On the others they continue from their checkpoints.
/// Call it before you destroy the world. Does nothing for NULL.
BRM_API void brm_net_destroy(brm_net *session);

/// Confirms that the transport admits only invited players, and that no one else can read, alter or
/// replay its packets. Without this call a session sends and accepts nothing, and its first update
/// ends it as BRM_NET_INSECURE. brm_enet_update() calls it for you.
BRM_API void brm_net_trust_transport(brm_net *session);

/// Gives the session a packet from the machine that the transport knows as `address`. A bad packet
/// is dropped, and counted in brm_net_info. `now` is real time in microseconds, on any clock that
/// never goes back.
BRM_API void brm_net_receive(brm_net *session, brm_time now, uint64_t address, const void *bytes,
                             size_t length);

/// Acts on the packets that were received, and sends those that are due. Call it on each frame,
/// outside brm_step(), with the same clock as brm_net_receive(). Two errors end the session:
/// BRM_ERROR_MEMORY, and BRM_ERROR_ARGUMENT for a transport that is not trusted.
BRM_API brm_result brm_net_update(brm_net *session, brm_time now);

typedef enum brm_net_state {
    BRM_NET_JOINING,
    BRM_NET_LIVE, ///< Playing. This includes the time spent looking for a new host.
    // In all the other states, the session has ended.
    BRM_NET_LEFT,
    BRM_NET_HOST_GONE, ///< The host disbanded the session, or never admitted this machine.
    BRM_NET_DROPPED,   ///< This machine broke the protocol, or another has its `identity`.
    BRM_NET_FULL,
    BRM_NET_OTHER_PROTOCOL,
    BRM_NET_OTHER_SETTINGS,
    BRM_NET_OTHER_BRAIN, ///< The host has other brains, or other shared variables.
    BRM_NET_OUT_OF_MEMORY,
    BRM_NET_WRONG_CODE,
    BRM_NET_INSECURE, ///< See brm_net_trust_transport().
} brm_net_state;

/// Ends a session that is still joining. A transport calls this when the host has refused its
/// connection. `reason` is one of the ended states above.
BRM_API void brm_net_refuse(brm_net *session, brm_net_state reason);

/// The state of a session. Set `size` to its `sizeof` before you call brm_describe_net().
typedef struct brm_net_info {
    size_t size;
    brm_net_state state;
    const char *summary; ///< The state in words, such as "the host runs another brain".
    /// For BRM_NET_OTHER_SETTINGS: the host's settings. They are valid as long as the session.
    const void *settings;
    size_t settings_length;
    brm_peer self; ///< This machine.
    /// How many machines and creatures the session has, and how many creatures this machine owns.
    uint32_t peers, creatures, owned;
    uint64_t bytes_sent, bytes_received;
    /// Counts of what was dropped. `malformed` counts packets or messages that break the format,
    /// and `oversized` counts packets or values over their limits. `unauthorised` counts what came
    /// from a machine that is not the creature's owner, or is not in the session.
    uint64_t malformed, oversized, unauthorised;
    /// `minds_lost` counts the brains that arrived and could not be restored. `checkpoints_failed`
    /// counts the checkpoints that could not be made.
    uint64_t minds_lost, checkpoints_failed;
    brm_peer host; ///< BRM_NO_PEER while this machine hears from no host.
    uint32_t props;
    /// Counts the events that were dropped because the creature or event was unknown or there was
    /// no room, and the props that were dropped because there was no room.
    uint64_t undelivered;
    uint64_t resets; ///< Calls of the def's `reset`.
} brm_net_info;
BRM_API brm_result brm_describe_net(const brm_net *session, brm_net_info *info);

/// Says whether this machine's player is alive. A machine that is not living hands over all its
/// creatures except its players, and is given no more. Every machine starts as living. A dedicated
/// host that should run no brains can pass false.
BRM_API brm_result brm_net_set_living(brm_net *session, bool is_living);

/// Hands over all this machine's creatures, then ends the session here as BRM_NET_LEFT. Keep
/// updating until it ends. A host first makes another machine the host.
BRM_API brm_result brm_net_leave(brm_net *session);

// In the next four functions, "the host" means the present host or any former host. A former host
// forwards the call to the present one, so it cannot tell whether the call will succeed.

/// Ends the session for everyone. Only the host may call it. The state becomes BRM_NET_LEFT here,
/// and BRM_NET_HOST_GONE on the other machines. Keep updating until it ends.
BRM_API brm_result brm_net_disband(brm_net *session);

typedef struct brm_creature_def {
    size_t size;
    brm_entity creature; ///< Must not be 0 or in use. Small numbers take fewer bytes to send.
    uint32_t kind;       ///< Any number of your own, such as the species.
    brm_placement placement;
    /// A player always stays with the machine `peer`, and vanishes when that machine leaves.
    bool is_player;
    brm_peer peer;
    /// Optional. An agent that is already running here. It is saved and removed, with a call to
    /// `depart`, and is then restored on the creature's owner.
    brm_agent agent;
} brm_creature_def;

/// Adds a creature and gives it an owner. Only the host may call it. Returns BRM_ERROR_NOT_FOUND if
/// no machine can own it.
BRM_API brm_result brm_net_spawn(brm_net *session, const brm_creature_def *def);

/// Moves a creature to the machine `peer`, with nothing repeated or lost. Only the host may call
/// it, and not for a player. Returns BRM_ERROR_NOT_FOUND if the creature is unknown, or `peer` is
/// not a candidate.
BRM_API brm_result brm_net_hand_over(brm_net *session, brm_entity creature, brm_peer peer);

/// Destroys a creature on every machine. The host or the creature's owner may call it.
BRM_API brm_result brm_net_remove(brm_net *session, brm_entity creature);

// Only a creature's owner may call the next three functions. Any other machine gets
// BRM_ERROR_STALE. A leaf may call them if it runs on the thread that called brm_step().

/// Sets where the creature is. Call it as often as you like: positions are sent once every
/// `move_interval`. With `is_teleport`, the replicas jump there instead of moving smoothly.
BRM_API brm_result brm_net_place(brm_net *session, brm_entity creature, brm_placement placement,
                                 bool is_teleport);

/// Sets the creature's look, which is your own lasting data about it, such as its health. The bytes
/// are copied, and are sent only if they have changed.
BRM_API brm_result brm_net_show(brm_net *session, brm_entity creature, const void *bytes,
                                size_t length);

/// Sends a deed, which is something that the creature does to the world, such as a blow. The bytes
/// are copied. Apply the deed when it comes back as a BRM_EFFECT_DEED. The host accepts it together
/// with the creature's next checkpoint, so it is never repeated.
BRM_API brm_result brm_net_tell(brm_net *session, brm_entity creature, const void *bytes,
                                size_t length);

// Any machine may call the rest. brm_net_post() and brm_net_set_prop() take the creature that acts,
// or 0 for the game itself. Only a creature's owner can act for it. As with a deed, the host
// accepts the act together with the creature's next checkpoint.

/// Posts an event to a creature, whichever machine owns it. The event is copied, and is delivered
/// exactly once, even across hand-overs and crashes.
///
/// Returns BRM_ERROR_NOT_FOUND if the creature is unknown, or if the event is unknown and the def
/// has no `deliver`. Returns BRM_ERROR_LIMIT if the event is too large, or too many are already
/// waiting for the creature.
BRM_API brm_result brm_net_post(brm_net *session, const brm_letter *letter);

/// Sets a prop, or removes it if its `length` is 0. The bytes are copied. The change takes effect
/// when the host accepts it, and the last change to be accepted wins.
BRM_API brm_result brm_net_set_prop(brm_net *session, brm_entity by, const brm_prop *prop);

/// Returns the prop with that id, or NULL if there is none.
BRM_API const brm_prop *brm_net_find_prop(const brm_net *session, uint64_t id);

/// Lists the props, in no fixed order. Count `index` up from 0 until it returns NULL.
BRM_API const brm_prop *brm_net_prop(const brm_net *session, uint32_t index);

/// Returns the creature's replica, or NULL if there is no such creature.
BRM_API const brm_replica *brm_net_find(const brm_net *session, brm_entity creature);

/// Lists the creatures, in no fixed order. Count `index` up from 0 until it returns NULL.
BRM_API const brm_replica *brm_net_replica(const brm_net *session, uint32_t index);

#endif
