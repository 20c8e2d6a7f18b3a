// A multiplayer session's state.
//
// Each machine sends *proposals* to the host, whose *authority* decides which to accept. What it
// accepts in one update is an *entry* in the *log*. Every machine gets the log in order, the host
// too, and makes its replicas, members and props from the log alone. So any machine has all that it
// needs to be the next host.
#ifndef NET_SESSION_H
#define NET_SESSION_H

#include "../support/handover.h"
#include "../support/roster.h"
#include "bramble/observe.h"
#include "channel.h"
#include "log.h"
#include "message.h"
#include "move_table.h"
#include "packet.h"
#include "smoothing.h"

enum {
    HEARTBEATS_PER_TAKEOVER = 10,
    MAX_MEMBERS = 4 * BRM_NET_MAX_PEERS, // with those that may come back
};

// What a machine says of itself on asking for a link.
typedef struct net_hello {
    uint64_t identity;
    brm_peer peer;
    uint64_t token; // 0 for a newcomer
    uint64_t highest_term;
    log_position position; // its index is 0 if the log is of no use
    bool is_living, is_leaving;
} net_hello;

// The host has one for each other machine, and each of those has one to the host.
typedef struct net_link {
    roster_key key; // numbered by the host
    uint64_t address;
    uint32_t nonce; // picked by the other machine
    brm_peer peer;  // on the host: the other machine, once it is admitted
    net_hello hello;
    channel stream;
    brm_time made_at, heard_at; // on the waking clock
    brm_time sent_at;
    uint64_t index;    // the guest's latest entry; on a guest, the latest that all have
    bool has_answered; // it has shown that it hears us
    bool is_admitted, is_broken, has_left;
} net_link;

// A machine that is in the session, or has been.
typedef struct net_member {
    roster_key key;
    member_status agreed; // as the log has it
    playback clock;
    uint64_t copy; // the latest copy of the session that had it
    // For the authority.
    member_status decided;
    net_link *link;
    brm_time heard_at;
} net_member;

// The authority's record of a creature.
typedef struct net_ownership {
    roster_key key;
    brm_peer owner, next_owner; // `next_owner` is BRM_NO_PEER unless a hand-over named one
    uint64_t epoch;
    wire_placement place;
    bool is_player, is_recalled;
} net_ownership;

// What the owner keeps of a creature, besides its replica.
typedef struct net_owned {
    wire_placement sent;
    bool is_moving, is_teleport;
    bool needs_checkpoint, needs_review;
    uint32_t unsent_variables; // a bit for each whose large value is waiting to be sent
    brm_time checkpoint_due;
    brm_buffer look, checkpoint; // as last sent
    size_t posts_read;           // bytes of the replica's `posts` that were delivered
    uint64_t delivered;          // posts since the last checkpoint
} net_owned;

typedef struct net_replica {
    roster_key key;
    brm_replica public;
    brm_buffer activities;
    brm_buffer *values;    // each shared variable's value, then the look
    brm_buffer checkpoint; // the last checkpoint
    brm_buffer posts;      // the posts that are not in it, as messages
    bool is_recalled, has_held_deeds;
    brm_peer next_owner;
    uint64_t copy;
    trail path;
    net_owned owned;
} net_replica;

// A machine's proposals go in numbered batches, each accepted whole or not at all. It keeps them
// until every machine has their entry, so that it can send a new host what was lost with the old
// one.
typedef struct net_proposals {
    brm_buffer open;
    brm_buffer kept; // frames
    uint64_t latest_batch;
    // Batches up to this one can go once every machine has that entry.
    uint64_t marked_batch, marked_index;
} net_proposals;

typedef struct net_authority {
    roster ownerships, players; // a player is a roster_key with its creature's id
    brm_buffer entry;           // the next to be published
    uint64_t term, latest_epoch;
    brm_peer latest_peer;
    uint32_t recalls;    // under way
    bool has_held_deeds; // some wait for those recalls, so no more are begun
    bool has_put_off, needs_review;
    bool is_resigning;
    bool has_stalled;      // and no machine has been heard since the pause that followed
    brm_time paused_until; // on the waking clock
} net_authority;

// The host that a machine follows, or asks to.
typedef struct net_leader {
    bool is_known, has_left;
    brm_peer peer;
    uint64_t address;
    uint32_t nonce; // of our link to it
    brm_time heard_at;
} net_leader;

typedef struct net_election {
    roster reports;
    bool is_seeking;
    brm_time began_at, next_call;
    uint64_t calls, serial;
} net_election;

struct brm_net {
    brm_net_def def; // with defaults filled in; its arrays are not kept
    brm_net_info info;
    brm_time now, began_at, next_move, next_hello;
    brm_time received_at; // the latest packet
    // The waking clock. It leaves out this machine's own stalls, so that they do not make other
    // machines seem silent.
    brm_time awake;
    bool has_begun, is_busy, is_trusted, is_living, is_leaving, is_disbanded;
    bool is_host, has_hosted;
    uint64_t fingerprint;
    brm_buffer settings;
    const char *variable_names[BRM_NET_MAX_SHARED_VARS];
    brm_buffer packet, scratch;
    value_room room;

    uint64_t id; // tells this session from others
    uint64_t
        token; // the join token, which tells this run of the game from others with its peer number
    uint64_t join_address; // of the machine that this one joined, as the transport knows it
    uint64_t highest_term;
    roster links;
    uint64_t latest_link;
    net_leader leader;
    net_election election;
    net_proposals proposals;
    net_authority authority;

    net_log log;
    roster members, replicas, props;
    brm_peer host;
    uint32_t recalls;
    brm_buffer held_deeds; // as messages
    uint64_t copy;         // counts the copies of the session that were taken
    bool is_copying;
    bool awaits_grants; // it took a copy, and has yet to be granted its creatures again
    net_move *moves;    // to be sent or passed on
    size_t move_count, move_capacity;

    handover_state handover;
    brm_observer observer;
    id_map by_agent;
    bool needs_checkpoints;
    size_t next_large_sender; // the replica whose turn it is to send its large values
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

// BRM_OK if the session can be used.
brm_result brm_net_check_open(const brm_net *session);

// On the host: adds what it has accepted to the log, and applies it.
void brm_net_publish(brm_net *session);

// Takes the next sound message, and counts any other. False at the end.
bool brm_net_next_message(brm_net *session, byte_reader *messages, message *note);

// proposals.c

// Sends a message to the authority. The host's own is judged at once.
void brm_net_propose(brm_net *session, const message *note);
void brm_net_propose_status(brm_net *session);
// Ends the batch, with the checkpoints that must go with it.
void brm_net_end_batch(brm_net *session);
// Forgets what is safe, now that every machine has that entry.
void brm_net_release_batches(brm_net *session, uint64_t stable_index);
// False if the frame is malformed.
bool brm_net_judge_batch(brm_net *session, net_member *sender, byte_reader batch);

// links.c

void brm_net_begin_packet(brm_net *session, packet_kind kind, uint32_t nonce, uint64_t link);
void brm_net_send_packet(brm_net *session, uint64_t address);
void brm_net_take_packet(brm_net *session, brm_time now, uint64_t address, byte_reader packet);
void brm_net_send_goodbye(brm_net *session, const net_link *link, brm_net_state reason);
void brm_net_remove_link(brm_net *session, net_link *link);
void brm_net_write_links(brm_net *session);
// With `says_goodbye`, the other ends are told that this machine has gone.
void brm_net_close_links(brm_net *session, bool says_goodbye);
// Whether something heard at that time, on the waking clock, was heard within the takeover time.
bool brm_net_is_recent(const brm_net *session, brm_time heard_at);

// guest.c

// The link to the host, on a machine that is not the host; NULL until it answers.
net_link *brm_net_host_link(const brm_net *session);
void brm_net_follow(brm_net *session, brm_peer peer, uint64_t address);
void brm_net_unfollow(brm_net *session);
void brm_net_read_host(brm_net *session);

// host.c

// NULL if that machine is not in the session, as the authority has it.
net_member *brm_net_present(const brm_net *session, brm_peer peer);
void brm_net_announce(brm_net *session, const net_member *member);
void brm_net_drop(brm_net *session, net_member *member, bool has_left);
void brm_net_read_guests(brm_net *session);
// The machines that the host has heard lately, with itself.
uint32_t brm_net_count_in_touch(const brm_net *session);
// The latest entry that all of those have.
uint64_t brm_net_stable_index(const brm_net *session);

// election.c

void brm_net_init_election(brm_net *session);
// False if the packet is malformed.
bool brm_net_take_report(brm_net *session, uint64_t address, byte_reader packet);
// Makes this machine the host of a new session.
void brm_net_begin_session(brm_net *session);
// Before a host acts, and after a guest has read its link.
void brm_net_review_role(brm_net *session, brm_time elapsed);
// Whether this machine is the host, and sure enough of it to add to the log.
bool brm_net_can_publish(const brm_net *session);
void brm_net_call_members(brm_net *session);

// authority.c

void brm_net_add_to_entry(brm_net *session, const message *note);
void brm_net_judge(brm_net *session, net_member *sender, const message *note);
// Begins a term that is later than any that was heard of.
void brm_net_begin_term(brm_net *session);
uint64_t brm_net_next_epoch(brm_net *session);

// ownership.c

bool brm_net_is_candidate(const brm_net *session, brm_peer peer);
brm_peer brm_net_choose_owner(const brm_net *session, brm_entity creature, wire_placement place);
net_ownership *brm_net_add_ownership(brm_net *session, brm_entity creature, bool is_player,
                                     wire_placement place);
// With no owner, the creature is destroyed.
void brm_net_grant(brm_net *session, net_ownership *ownership, brm_peer owner);
void brm_net_pass_on(brm_net *session, net_ownership *ownership);
void brm_net_review_ownership(brm_net *session, net_ownership *ownership);
// Moves each creature that should not stay where it is.
void brm_net_review_ownerships(brm_net *session);
void brm_net_grant_again(brm_net *session, brm_peer owner);
bool brm_net_owns_any(const brm_net *session, brm_peer peer);
void brm_net_restore_ownerships(brm_net *session);
void brm_net_free_ownerships(brm_net *session);

// entries.c

void brm_net_apply(brm_net *session, byte_reader entry);
// Writes the messages that would make the session as it stands.
void brm_net_write_copy(brm_net *session, brm_buffer *out);
// Replaces what this machine knows.
void brm_net_take_copy(brm_net *session, byte_reader copy);

// replica.c

void brm_net_apply_to_creature(brm_net *session, const message *note);
void brm_net_write_replica(brm_net *session, const net_replica *replica, brm_buffer *out);
void brm_net_vanish(brm_net *session, net_replica *replica);
void brm_net_add_sample(net_replica *replica, uint64_t stamp, wire_placement place, bool is_rest,
                        bool is_teleport);
void brm_net_smooth(brm_net *session, brm_time elapsed);

// notices.c
void brm_net_take_notice(void *context, const brm_notice *notice);
void brm_net_confirm_start(brm_net *session);
void brm_net_propose_all(brm_net *session, net_replica *replica);
void brm_net_send_large_values(brm_net *session, net_replica *replica);

// owner.c
void brm_net_propose_scratch(brm_net *session, const net_replica *replica, message_kind kind,
                             uint64_t number);
void brm_net_adopt(brm_net *session, net_replica *replica);
void brm_net_yield(brm_net *session, net_replica *replica);
void brm_net_release(brm_net *session, net_replica *replica);
void brm_net_update_owned(brm_net *session);
// Makes the checkpoints that deeds have called for.
void brm_net_make_needed_checkpoints(brm_net *session);
// A message about a creature that this machine owns.
message brm_net_about(const net_replica *replica, message_kind kind);
// Proposes something that the creature `actor` does or, if that is 0, the game.
brm_result brm_net_propose_act(brm_net *session, brm_entity actor, message note);

// posts.c

void brm_net_apply_post(brm_net *session, const message *note);
void brm_net_deliver_posts(brm_net *session, net_replica *replica);
// Forgets the posts that a checkpoint holds.
void brm_net_cut_posts(net_replica *replica, uint64_t count);

// props.c

void brm_net_init_props(brm_net *session);
void brm_net_apply_prop(brm_net *session, const message *note);
void brm_net_write_props(const brm_net *session, brm_buffer *out);
// Removes those that the latest copy lacked.
void brm_net_sweep_props(brm_net *session);
void brm_net_free_props(brm_net *session);

// moves.c

void brm_net_send_rest(brm_net *session, net_replica *replica);
void brm_net_send_moves(brm_net *session);
// False if the packet is malformed.
bool brm_net_take_moves(brm_net *session, brm_time now, const net_link *link, byte_reader packet);

#endif
