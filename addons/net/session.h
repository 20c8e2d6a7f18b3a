// A session's insides.
//
// The host's *authority* decides who owns what, and which messages count. What it accepts is
// *news*, which reaches every machine, itself included, as one ordered stream. *Replicas* are made
// from the news alone. A *mind* is what the owner adds to a replica.
#ifndef NET_SESSION_H
#define NET_SESSION_H

#include "../support/handover.h"
#include "../support/roster.h"
#include "bramble/observe.h"
#include "channel.h"
#include "message.h"
#include "smoothing.h"

#define NET_MAGIC "BRMN"
enum {
    NET_PROTOCOL = 2
};

typedef enum packet_kind {
    PACKET_HELLO = 1,
    PACKET_GOODBYE,
    PACKET_STREAM,
    PACKET_MOVES,
} packet_kind;

// Who a packet is from or for.
typedef struct net_contact {
    uint64_t address;
    uint32_t nonce;
    brm_peer peer; // of the two ends, the one that is not the host
    brm_time heard_at;
} net_contact;

// The host has one for each other machine, and each of those has one to the host.
typedef struct net_link {
    roster_key key;
    net_contact contact;
    channel stream;
    brm_time sent_at;
    bool has_answered; // it has shown that it hears us
    bool is_admitted, is_living, is_leaving, is_broken;
} net_link;

// The authority's record of a creature.
typedef struct net_title {
    roster_key key;
    brm_peer owner, heir; // `heir` is asked for by a hand-over, or BRM_NO_PEER
    uint64_t epoch;
    spot place;
    bool is_player, is_recalled;
    brm_buffer parcel;
} net_title;

typedef struct net_mind {
    spot sent;
    bool is_moving, is_teleport;
    bool needs_checkpoint, needs_review;
    brm_time checkpoint_due;
    uint64_t checkpoint_hash;
    brm_buffer look; // as last sent
} net_mind;

typedef struct net_replica {
    roster_key key;
    brm_replica public;
    brm_buffer doings;
    brm_buffer *slots; // each shared variable's value, then the look
    trail path;
    net_mind mind;
} net_replica;

typedef struct net_member {
    roster_key key;
    playback clock;
} net_member;

typedef struct net_move {
    brm_peer owner;
    uint64_t stamp; // in milliseconds since its owner began
    brm_entity creature;
    spot place;
} net_move;

struct brm_net {
    brm_net_def def; // with defaults filled in; its arrays are not kept
    brm_net_info info;
    brm_time now, began_at, next_move, next_hello;
    bool has_begun, is_busy, is_living, is_leaving;
    uint64_t fingerprint;
    brm_buffer settings;
    const char *variable_names[BRM_NET_MAX_SHARED_VARS];
    brm_buffer packet, scratch;

    roster links;
    brm_peer latest_peer;
    brm_buffer claims, news; // what the host sends to its own authority, and hears from it

    roster titles, players; // a player is a roster_key with its title's id
    uint64_t latest_epoch;

    roster members, replicas;
    net_move *moves; // to be sent or passed on
    size_t move_count, move_capacity;

    courier carrier;
    brm_observer observer;
    id_map by_agent;
    // A task that was entered, and has not yet declined or been joined by other work.
    net_replica *starter;
    const char *starting;
    bool has_declined; // the latest notice was a DECLINE
};

// session.c

bool brm_net_is_over(const brm_net *session);
void brm_net_end(brm_net *session, brm_net_state state);

// Ends the session if `succeeded` is false: machines that missed a message would disagree for ever.
bool brm_net_check_memory(brm_net *session, bool succeeded);

// Sends a message to the authority.
void brm_net_claim(brm_net *session, const message *note);

// Gives each whole message in `bytes` to the authority as from `sender` or, if that is BRM_NO_PEER,
// to the replicas. False if the stream is of no more use.
bool brm_net_deliver(brm_net *session, brm_buffer *bytes, brm_peer sender);

// links.c

// The link to the host, on a machine that is not the host; NULL until it answers.
net_link *brm_net_host_link(const brm_net *session);
void brm_net_begin_packet(brm_net *session, packet_kind kind, const net_contact *to);
void brm_net_send_packet(brm_net *session, uint64_t address);
void brm_net_take_packet(brm_net *session, brm_time now, uint64_t address, byte_reader packet);
void brm_net_read_links(brm_net *session);
void brm_net_write_links(brm_net *session);
void brm_net_close_links(brm_net *session);

// authority.c

void brm_net_judge(brm_net *session, brm_peer sender, const message *note);
void brm_net_admit(brm_net *session, net_link *link);
// Once the peer's link is gone.
void brm_net_bury(brm_net *session, brm_peer peer);
bool brm_net_owns_any(const brm_net *session, brm_peer peer);
void brm_net_free_titles(brm_net *session);

// replica.c

void brm_net_hear(brm_net *session, const message *note);
// Writes the messages that would make the present members and replicas.
void brm_net_write_present(brm_net *session, brm_buffer *out);
void brm_net_add_sample(net_replica *replica, uint64_t stamp, spot place, bool is_rest,
                        bool is_teleport);
void brm_net_smooth(brm_net *session, brm_time elapsed);
void brm_net_clear_replicas(brm_net *session);

// mind.c

void brm_net_take_notice(void *context, const brm_notice *notice);
void brm_net_adopt(brm_net *session, net_replica *replica, byte_reader parcel);
void brm_net_yield(brm_net *session, net_replica *replica);
void brm_net_release(brm_net *session, net_replica *replica);
void brm_net_tend_minds(brm_net *session);
// A message about a creature that this machine owns.
message brm_net_about(const net_replica *replica, message_kind kind);

// moves.c

uint64_t brm_net_stamp(const brm_net *session);
void brm_net_send_rest(brm_net *session, net_replica *replica);
void brm_net_send_moves(brm_net *session);
// False if the packet is malformed.
bool brm_net_take_moves(brm_net *session, brm_time now, const net_link *link, byte_reader packet);

#endif
