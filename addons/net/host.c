// The host's side of its links: admitting machines, reading their proposals and dropping them.
#include "session.h"

// For a link that was asked for and never used, in takeover times.
#define UNANSWERED_PATIENCE 5

net_member *brm_net_present(const brm_net *session, brm_peer peer)
{
    net_member *member = roster_find(&session->members, peer);
    return member != NULL && (member->decided.flags & IS_PRESENT) ? member : NULL;
}

static bool is_guest(const brm_net *session, const net_member *member)
{
    return (member->decided.flags & IS_PRESENT) && member->key.id != session->info.self;
}

static bool is_in_touch(const brm_net *session, const net_member *member)
{
    brm_time heard_at = member->link != NULL ? member->link->heard_at : member->heard_at;
    return is_guest(session, member) && brm_net_is_recent(session, heard_at);
}

uint32_t brm_net_count_in_touch(const brm_net *session)
{
    uint32_t count = 1;
    for (size_t i = 0; i < session->members.count; i++) {
        count += is_in_touch(session, session->members.items[i]);
    }
    return count;
}

uint64_t brm_net_stable_index(const brm_net *session)
{
    uint64_t stable = session->log.end.index;
    for (size_t i = 0; i < session->members.count; i++) {
        const net_member *member = session->members.items[i];
        uint64_t index = member->link != NULL ? member->link->index : 0;
        stable = is_in_touch(session, member) && index < stable ? index : stable;
    }
    return stable;
}

void brm_net_announce(brm_net *session, const net_member *member)
{
    brm_message_put_member(&session->authority.entry, (brm_peer)member->key.id, &member->decided);
    brm_net_check_memory(session, !session->authority.entry.failed);
    session->authority.needs_review = true;
}

void brm_net_drop(brm_net *session, net_member *member, bool has_left)
{
    if (member->link != NULL) {
        brm_net_remove_link(session, member->link);
    }
    member->decided.flags = (member->decided.flags & HAS_HOSTED) | (has_left ? IS_LEAVING : 0);
    brm_net_review_ownerships(session);
    brm_net_announce(session, member);
}

static void turn_away(brm_net *session, net_link *link, brm_net_state reason)
{
    brm_net_send_goodbye(session, link, reason);
    brm_net_remove_link(session, link);
}

static net_member *find_identity(const brm_net *session, uint64_t identity)
{
    for (size_t i = 0; identity != 0 && i < session->members.count; i++) {
        net_member *member = session->members.items[i];
        if (member->decided.identity == identity && member->key.id != session->info.self) {
            return member;
        }
    }
    return NULL;
}

static bool is_full(const brm_net *session)
{
    size_t count = 1;
    for (size_t i = 0; i < session->members.count; i++) {
        count += is_guest(session, session->members.items[i]);
    }
    return count >= BRM_NET_MAX_PEERS || session->authority.latest_peer + 1 == BRM_NO_PEER;
}

// Makes room by forgetting the earliest of those that have gone.
static net_member *add_member(brm_net *session)
{
    net_member *earliest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < session->members.count; i++) {
        net_member *member = session->members.items[i];
        bool is_gone = member->decided.token != 0 && !(member->decided.flags & IS_PRESENT);
        count += member->decided.token != 0;
        if (is_gone && member->key.id != BRM_HOST_PEER &&
            (earliest == NULL || member->key.id < earliest->key.id)) {
            earliest = member;
        }
    }
    if (count >= MAX_MEMBERS && earliest != NULL) {
        earliest->decided = (member_status){0};
        brm_net_announce(session, earliest);
    }
    net_member *added = roster_add(&session->members, ++session->authority.latest_peer);
    brm_net_check_memory(session, added != NULL);
    return added;
}

// Returns whether the guest's log is a start of this one. If not, it is sent a copy.
static bool send_welcome(brm_net *session, net_link *link, const net_member *member, bool is_known)
{
    byte_reader missed = {0};
    bool has_log = is_known && link->hello.position.index > 0 &&
                   brm_log_after(&session->log, link->hello.position, &missed);
    brm_buffer frame = {.allocator = &session->def.allocator};
    put_number(&frame, session->info.self);
    put_number(&frame, member->key.id);
    put_number(&frame, member->decided.token);
    brm_log_put_position(&frame, session->log.end);
    if (!has_log) {
        brm_net_write_copy(session, &frame);
    }
    brm_frame_put(&link->stream.out, session->id, buffer_reader(&frame));
    brm_buffer_add(&link->stream.out, missed.next, has_log ? missed.left : 0);
    brm_net_check_memory(session, !frame.failed);
    brm_buffer_free(&frame);
    return has_log;
}

static void welcome(brm_net *session, net_link *link, net_member *member, bool is_known)
{
    const net_hello *hello = &link->hello;
    // So that what it was granted in another half of the session is older than all to come.
    if (hello->highest_term > session->authority.term) {
        session->highest_term = hello->highest_term > session->highest_term ? hello->highest_term
                                                                            : session->highest_term;
        brm_net_begin_term(session);
    }
    if (!is_known) {
        member->decided =
            (member_status){.token = brm_net_next_epoch(session), .identity = hello->identity};
    }
    if (member->link != NULL) {
        brm_net_remove_link(session, member->link);
    }
    member->link = link;
    member->heard_at = link->heard_at;
    member->decided.address = link->address;
    member->decided.flags = (member->decided.flags & (HAS_HOSTED | IS_LEAVING)) | IS_PRESENT |
                            (hello->is_living ? IS_LIVING : 0);
    member->decided.flags |= member->key.id == BRM_HOST_PEER ? HAS_HOSTED : 0;
    link->peer = (brm_peer)member->key.id;
    link->is_admitted = true;
    link->index = 0;
    bool has_log = send_welcome(session, link, member, is_known);
    brm_net_announce(session, member);
    if (!has_log) {
        brm_net_grant_again(session, link->peer);
    }
}

static void admit(brm_net *session, net_link *link)
{
    const net_hello *hello = &link->hello;
    net_member *member = roster_find(&session->members, hello->peer);
    bool is_known = member != NULL && hello->token != 0 && member->decided.token == hello->token &&
                    hello->peer != session->info.self;
    member = is_known ? member : find_identity(session, hello->identity);
    bool is_present = member != NULL && (member->decided.flags & IS_PRESENT);
    if (is_known && member->link != NULL && link->nonce - member->link->nonce > INT32_MAX) {
        // It has asked again since.
        brm_net_remove_link(session, link);
    } else if (!is_known && is_present && hello->token != 0 && is_in_touch(session, member)) {
        turn_away(session, link, BRM_NET_DROPPED);
    } else if (!is_present && is_full(session)) {
        turn_away(session, link, BRM_NET_FULL);
    } else {
        if (!is_known && is_present) {
            brm_net_drop(session, member, false);
        }
        member = member != NULL ? member : add_member(session);
        if (member != NULL) {
            welcome(session, link, member, is_known);
        }
    }
}

// False if the stream is of no more use.
static bool read_batches(brm_net *session, net_member *member)
{
    brm_buffer *in = &member->link->stream.in;
    byte_reader stream = buffer_reader(in);
    byte_reader frame;
    frame_outcome outcome;
    while ((outcome = brm_frame_take(&stream, &frame)) == FRAME_TAKEN) {
        session->info.malformed += !brm_net_judge_batch(session, member, frame);
    }
    brm_buffer_cut(in, 0, in->length - stream.left);
    session->info.malformed += outcome == FRAME_ENDLESS;
    return outcome != FRAME_ENDLESS;
}

static void read_guest(brm_net *session, net_member *member)
{
    net_link *link = member->link;
    member_status *decided = &member->decided;
    member->heard_at = link != NULL ? link->heard_at : member->heard_at;
    if (!(decided->flags & IS_AWAY) != is_in_touch(session, member)) {
        decided->flags ^= IS_AWAY;
        brm_net_announce(session, member);
    }
    bool is_sound = link == NULL || read_batches(session, member);
    bool is_done = link != NULL && (decided->flags & IS_LEAVING) &&
                   !brm_net_owns_any(session, (brm_peer)member->key.id);
    if (link != NULL && (is_done || !is_sound)) {
        brm_net_send_goodbye(session, link, is_done ? BRM_NET_LEFT : BRM_NET_DROPPED);
    }
    if (is_done || !is_sound || (link != NULL && link->has_left)) {
        brm_net_drop(session, member, true);
    } else if (session->awake - member->heard_at > session->def.timeout ||
               (link != NULL && brm_channel_backlog(&link->stream) > NET_MAX_FRAME)) {
        brm_net_drop(session, member, false);
    }
}

void brm_net_read_guests(brm_net *session)
{
    // Admitting one may remove another, and so move the last into its place.
    for (size_t i = session->links.count; i-- > 0 && !brm_net_is_over(session);) {
        net_link *link = i < session->links.count ? session->links.items[i] : NULL;
        if (link == NULL || link->is_admitted) {
            continue;
        }
        if (link->has_left ||
            session->awake - link->heard_at > UNANSWERED_PATIENCE * session->def.takeover_time) {
            brm_net_remove_link(session, link);
        } else if (link->has_answered) {
            admit(session, link);
        }
    }
    for (size_t i = 0; i < session->members.count && !brm_net_is_over(session); i++) {
        net_member *member = session->members.items[i];
        if (is_guest(session, member)) {
            read_guest(session, member);
        }
    }
}
