/// Multiplayer: one machine thinks for each creature, every machine sees what it does, and the
/// running brain moves on when its owner goes, as the session does when its host goes. Link
/// bramble::net.
///
/// A session has no sockets and no clock. A transport carries its packets, which may be lost,
/// repeated or reordered but not read or forged; net_enet.h is one. Use a session from the thread
/// that steps its world. Callbacks come from brm_net_update() unless they say otherwise, and may
/// call anything here but that, brm_net_receive() and brm_net_destroy().
#ifndef BRAMBLE_NET_H
#define BRAMBLE_NET_H

#include "base.h"
#include "handover.h"

#define BRM_NET_MAX_PACKET 1200      ///< Bytes.
#define BRM_NET_MAX_PEERS 64         ///< At once, with the host.
#define BRM_NET_MAX_CREATURES 65536  ///< In a session.
#define BRM_NET_MAX_PARCEL (1 << 20) ///< Bytes of one creature's brain and body.
#define BRM_NET_MAX_EFFECT 1024 ///< Bytes of a deed, post, look, value or prop, or the settings.
#define BRM_NET_MAX_PROPS 65536
#define BRM_NET_MAX_SHARED_VARS 32

/// One machine's end of a session.
typedef struct brm_net brm_net;

/// A machine in a session. It keeps its number if it comes back, and no other is given that one.
typedef uint32_t brm_peer;
/// The machine that began the session. It is the host whenever it is there.
#define BRM_HOST_PEER ((brm_peer)0)
#define BRM_NO_PEER UINT32_MAX

/// Where a creature is. It travels in steps of 1/64 unit, up to 16,000,000, and 1/256 turn.
typedef struct brm_placement {
    brm_vec3 position;
    float heading; ///< In turns, from 0 up to 1.
} brm_placement;

/// A creature as this machine knows it. It and its bytes last until the next update.
typedef struct brm_replica {
    brm_entity creature;
    uint32_t kind; ///< The game's own number.
    bool is_player;
    brm_peer owner;
    uint64_t epoch; ///< Rises with each grant.
    bool is_mine;
    brm_agent agent;         ///< If it is mine.
    brm_placement placement; ///< Smoothed, if it is not mine.
    brm_placement latest;    ///< The newest that was received.
    const void *look;
    size_t look_length;
} brm_replica;

typedef enum brm_effect_kind {
    BRM_EFFECT_APPEAR, ///< The creature is new to this machine. Its GRANT follows.
    BRM_EFFECT_GRANT,  ///< It has a new owner. If that is this machine, it arrives next.
    BRM_EFFECT_START,  ///< The task `name` started.
    BRM_EFFECT_STOP,
    BRM_EFFECT_ENTER, ///< The graph state `name` was entered.
    BRM_EFFECT_EXIT,
    BRM_EFFECT_ACT,    ///< The action `name` succeeded.
    BRM_EFFECT_WRITE,  ///< The shared variable `name` became `value`.
    BRM_EFFECT_LOOK,   ///< brm_net_show() was given `bytes`.
    BRM_EFFECT_DEED,   ///< brm_net_tell() was given `bytes`.
    BRM_EFFECT_VANISH, ///< It is destroyed, or the session is over. What was running has stopped.
} brm_effect_kind;

/// Something that the host accepted. Every machine gets the same ones in the same order, the owner
/// too; one that joins late gets the present state as effects. It lasts until the callback returns.
typedef struct brm_effect {
    brm_effect_kind kind;
    const brm_replica *replica;
    const char *name;
    brm_value value;
    const void *bytes;
    size_t length;
    /// Of a deed: the machine that told it, which may have handed the creature over since.
    brm_peer teller;
} brm_effect;

/// Lasting state that is no creature, such as a trap or the weather. It lasts until the next
/// update.
typedef struct brm_prop {
    uint64_t id;
    const void *bytes;
    size_t length; ///< 0 if it has been removed.
} brm_prop;

/// An event on its way to a creature.
typedef struct brm_letter {
    brm_entity from; ///< 0 for the game itself.
    brm_entity to;
    const char *event;
    const brm_value *data;
    uint32_t count;
} brm_letter;

/// A machine that could own a creature: one that is in the session, living, and not leaving.
typedef struct brm_candidate {
    brm_peer peer;
    float distance; ///< From the creature to its nearest player; infinite if it has none.
} brm_candidate;

typedef struct brm_net_def {
    size_t size;
    brm_world *world; ///< With its trees loaded: every machine must have the same ones.
    bool is_host;     ///< This machine begins the session.
    /// With the time of the first update, tells this run from earlier ones, whose stray packets are
    /// then ignored. Give a random one if your clock starts at 0.
    uint32_t nonce;
    /// Whatever else must be equal on every machine, such as the game's version and map. Copied.
    const void *settings;
    size_t settings_length;
    /// The agent variables that other machines are told of.
    const char *const *variables;
    uint32_t variable_count;
    const brm_handover_def *handover;

    /// Required: sends one packet. For one that joins, `address` 0 is the machine that it joins.
    /// Any other is one that brm_net_receive() was given, here or on the host. It is also called
    /// from brm_net_receive() and brm_net_destroy(), and must not call the session.
    void (*send)(void *context, uint64_t address, const void *bytes, size_t length);
    void *send_context;

    void (*effect)(void *context, const brm_effect *effect);
    /// A machine joined or went. On joining, it is told of each that is there, and of itself.
    void (*presence)(void *context, brm_peer peer, bool is_present);
    /// On the host: picks a creature's owner from one or more candidates, or returns BRM_NO_PEER to
    /// destroy it. It must not change the session. Default: the nearest, then the earliest to join.
    brm_peer (*choose)(void *context, brm_entity creature, const brm_candidate *candidates,
                       uint32_t count);
    void *context;

    brm_time move_interval;       ///< Between a creature's positions. Default 100 ms.
    brm_time checkpoint_interval; ///< Default 1 s.
    /// The silence after which a machine is dropped, and a join fails. Default 30 s.
    brm_time timeout;
    float snap_distance; ///< A replica this far from its true place jumps there. Default 10.
    brm_allocator allocator;

    /// The silence after which a machine's creatures go to others. A host is replaced after half as
    /// long again. The same on every machine; default 1 s, and never more than `timeout`.
    brm_time takeover_time;
    /// Optional: a number that is the same in each run of this player's game, such as an account's.
    /// A game that is started again then gets the brm_peer that it had.
    uint64_t identity;

    /// The session has this host now. Also called on joining.
    void (*host)(void *context, brm_peer host);
    /// A prop was set or removed. On joining, it is told of each.
    void (*prop)(void *context, const brm_prop *prop);
    /// On a creature's owner, in place of brm_post(): changes the body, posts to the agent, or
    /// both. What it changes must be in the checkpoint. BRM_ERROR_LIMIT has it called again later.
    brm_result (*deliver)(void *context, const brm_replica *replica, const brm_letter *letter);
    /// This machine has missed effects, or has had some that no longer count. Its creatures have
    /// departed, and the present state follows as effects. Undo what the game made of past deeds.
    void (*reset)(void *context);
} brm_net_def;

/// Takes one of the world's observers. On failure `*session` is NULL.
BRM_API brm_result brm_net_create(const brm_net_def *def, brm_net **session);

/// Says goodbye, unreliably, and frees the session. Creatures depart and vanish here, and go on
/// elsewhere from their checkpoints. Call it before destroying the world. NULL is fine.
BRM_API void brm_net_destroy(brm_net *session);

/// Says that the transport lets in only invited players, and that no one else can read, alter or
/// replay its packets. Without this a session sends and takes nothing, and its first update ends it
/// as BRM_NET_INSECURE. brm_enet_update() calls it for you.
BRM_API void brm_net_trust_transport(brm_net *session);

/// Takes a packet from whatever the transport calls `address`. One that is not acceptable is
/// dropped and counted. `now` is real time, on any clock that never goes back.
BRM_API void brm_net_receive(brm_net *session, brm_time now, uint64_t address, const void *bytes,
                             size_t length);

/// Acts on what was received, and sends what is due. Call it on each frame, outside brm_step().
/// BRM_ERROR_MEMORY ends the session, as does BRM_ERROR_ARGUMENT for a transport that is not
/// trusted.
BRM_API brm_result brm_net_update(brm_net *session, brm_time now);

typedef enum brm_net_state {
    BRM_NET_JOINING,
    BRM_NET_LIVE, ///< Also while it looks for a host.
    // The rest are ends.
    BRM_NET_LEFT,
    BRM_NET_HOST_GONE, ///< It disbanded the session, or never let this machine in.
    BRM_NET_DROPPED,   ///< It broke the protocol, or another machine has its `identity`.
    BRM_NET_FULL,
    BRM_NET_OTHER_PROTOCOL,
    BRM_NET_OTHER_SETTINGS,
    BRM_NET_OTHER_BRAIN, ///< Or other shared variables.
    BRM_NET_OUT_OF_MEMORY,
    BRM_NET_WRONG_CODE,
    BRM_NET_INSECURE, ///< See brm_net_trust_transport().
} brm_net_state;

/// For a transport that the host has turned away: ends a session that is still joining, with one of
/// the ends above.
BRM_API void brm_net_refuse(brm_net *session, brm_net_state reason);

/// Set `size` first.
typedef struct brm_net_info {
    size_t size;
    brm_net_state state;
    const char *summary; ///< The state in words, such as "the host runs another brain".
    /// With BRM_NET_OTHER_SETTINGS, the host's. They last as long as the session.
    const void *settings;
    size_t settings_length;
    brm_peer self;
    uint32_t peers, creatures, owned;
    uint64_t bytes_sent, bytes_received;
    /// Dropped: packets or messages that break the format; packets or values over their limits; and
    /// what came from a machine that is not the owner, or is not in the session.
    uint64_t malformed, oversized, unauthorised;
    /// Brains that arrived and could not be restored, and checkpoints that could not be made.
    uint64_t minds_lost, checkpoints_failed;
    brm_peer host; ///< BRM_NO_PEER while this machine hears none.
    uint32_t props;
    /// Posts that found no such creature or event, or no room; props that found no room.
    uint64_t undelivered;
    uint64_t resets; ///< Calls of the def's `reset`.
} brm_net_info;
BRM_API brm_result brm_describe_net(const brm_net *session, brm_net_info *info);

/// A machine that is not living is no candidate, and hands over all but its players. Each begins as
/// living; a host that only serves should say that it is not.
BRM_API brm_result brm_net_set_living(brm_net *session, bool is_living);

/// Hands everything over, then ends as BRM_NET_LEFT; go on updating until it does. A host first
/// makes another machine the host.
BRM_API brm_result brm_net_leave(brm_net *session);

// "The host" below is the present one, or any machine that has been. One that has been replaced
// passes the call on, and cannot say whether it will succeed.

/// For the host: ends the session for all, here as BRM_NET_LEFT and elsewhere as BRM_NET_HOST_GONE.
/// Go on updating until it does.
BRM_API brm_result brm_net_disband(brm_net *session);

typedef struct brm_creature_def {
    size_t size;
    brm_entity creature; ///< Not 0, and not in use. Small numbers take fewer bytes.
    uint32_t kind;
    brm_placement placement;
    /// A player stays with the machine `peer`, and vanishes when that goes.
    bool is_player;
    brm_peer peer;
    /// Optional: an agent that is already running. It is packed and departs, to arrive at its
    /// owner.
    brm_agent agent;
} brm_creature_def;

/// For the host: adds a creature, and grants it. BRM_ERROR_NOT_FOUND if it can have no owner.
BRM_API brm_result brm_net_spawn(brm_net *session, const brm_creature_def *def);

/// For the host: moves a creature to a candidate, with nothing repeated or lost.
BRM_API brm_result brm_net_hand_over(brm_net *session, brm_entity creature, brm_peer peer);

/// For the host or the owner: destroys a creature on every machine.
BRM_API brm_result brm_net_remove(brm_net *session, brm_entity creature);

// For a creature's owner; any other machine gets BRM_ERROR_STALE. A leaf on the stepping thread may
// call these.

/// Says where the creature is, as often as you like. With `is_teleport`, replicas jump there.
BRM_API brm_result brm_net_place(brm_net *session, brm_entity creature, brm_placement placement,
                                 bool is_teleport);

/// Sets the game's own lasting state of the creature, such as its health. It is sent if it changed.
BRM_API brm_result brm_net_show(brm_net *session, brm_entity creature, const void *bytes,
                                size_t length);

/// Sends something that the creature does to the world, such as a blow. Carry it out when it comes
/// back as an effect. It is accepted together with the next checkpoint, so it is never repeated.
BRM_API brm_result brm_net_tell(brm_net *session, brm_entity creature, const void *bytes,
                                size_t length);

// For any machine. These two take a creature that acts, or 0 for the game itself. What a creature
// does is for its owner alone to say, and is accepted as a deed is.

/// Posts an event to a creature, wherever it is owned. It lands exactly once, through hand-overs
/// and crashes. BRM_ERROR_NOT_FOUND for an unknown creature or, with no `deliver`, event.
/// BRM_ERROR_LIMIT if it is too long, or the creature is far behind with its posts.
BRM_API brm_result brm_net_post(brm_net *session, const brm_letter *letter);

/// Sets a prop or, if `length` is 0, removes it. That takes effect when the host has accepted it,
/// and the last to be accepted stands.
BRM_API brm_result brm_net_set_prop(brm_net *session, brm_entity by, const brm_prop *prop);

/// NULL if there is no such prop.
BRM_API const brm_prop *brm_net_find_prop(const brm_net *session, uint64_t id);

/// Each prop, in no fixed order. NULL past the last.
BRM_API const brm_prop *brm_net_prop(const brm_net *session, uint32_t index);

/// NULL if there is no such creature.
BRM_API const brm_replica *brm_net_find(const brm_net *session, brm_entity creature);

/// Each creature, in no fixed order. NULL past the last.
BRM_API const brm_replica *brm_net_replica(const brm_net *session, uint32_t index);

#endif
