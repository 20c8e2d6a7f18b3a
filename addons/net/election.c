// Who is the host.
//
// A machine that has lost its host *seeks*: it sends *reports* to every member, and the one with
// the longest log takes over. No majority is needed, as two friends have none once either has gone.
// So a partition leaves two hosts. Each goes on calling the machines that it misses, and when the
// two hear each other, the lesser gives up its log and follows the greater.
#include "session.h"

enum {
    // In takeover times: how long a minority waits, since it may be the one that is cut off.
    MINORITY_PATIENCE = 4,
    // A machine that was dropped is called this much less often, for this many timeouts.
    DROPPED_CALL_INTERVAL = 5,
    DROPPED_CALL_TIMEOUTS = 10,
    MAX_REPORTS = 2 * BRM_NET_MAX_PEERS,
};

typedef enum net_role {
    ROLE_HOST,
    ROLE_GUEST,
    ROLE_SEEKER,
} net_role;

typedef struct net_report {
    roster_key key; // the sender's join token
    uint64_t serial, address;
    brm_time heard_at;
    brm_peer peer;
    net_role role;
    bool is_leaving;
    bool is_spent; // it has been acted on, or came before this machine lost its host
    log_position position;
    uint32_t following; // of a host: the machines that are in touch with it
    uint64_t lead;      // of a guest: the address of its host
} net_report;

void brm_net_init_election(brm_net *session)
{
    session->election.reports =
        (roster){.allocator = &session->def.allocator, .item_size = sizeof(net_report)};
}

static bool has_role(const net_report *report, net_role role)
{
    return report != NULL && report->role == role && !report->is_spent;
}

static net_report own_report(const brm_net *session)
{
    net_role role = session->election.is_seeking ? ROLE_SEEKER : ROLE_GUEST;
    // What a host reads after a stall was sent long ago, and is no sign that anyone still follows.
    // It answers as it reads, so before an update can have noticed the stall.
    bool is_waking = session->received_at - session->now >= session->def.takeover_time;
    bool is_followed = session->is_host && !session->authority.has_stalled && !is_waking;
    return (net_report){.key.id = session->token,
                        .peer = session->info.self,
                        .role = session->is_host ? ROLE_HOST : role,
                        .is_leaving = session->is_leaving,
                        .position = session->log.end,
                        .following = is_followed ? brm_net_count_in_touch(session) : 0,
                        .lead = session->leader.address};
}

static void send_report(brm_net *session, uint64_t address, const net_report *own, bool asks)
{
    brm_buffer *out = &session->packet;
    brm_net_begin_packet(session, PACKET_REPORT, 0, 0);
    put_fixed(out, session->id, 8);
    put_number(out, own->key.id);
    put_number(out, ++session->election.serial);
    put_number(out, own->peer);
    put_number(out, own->role);
    put_number(out, own->is_leaving);
    brm_log_put_position(out, own->position);
    put_number(out, own->following);
    put_number(out, own->lead);
    put_number(out, asks);
    brm_net_send_packet(session, address);
}

bool brm_net_take_report(brm_net *session, uint64_t address, byte_reader packet)
{
    roster *reports = &session->election.reports;
    uint64_t id = take_fixed(&packet, 8);
    uint64_t token = take_number(&packet, UINT64_MAX);
    net_report heard = {.address = address, .heard_at = session->awake};
    heard.serial = take_number(&packet, UINT64_MAX);
    heard.peer = (brm_peer)take_number(&packet, BRM_NO_PEER - 1);
    heard.role = (net_role)take_number(&packet, ROLE_SEEKER);
    heard.is_leaving = take_number(&packet, 1) != 0;
    heard.position = brm_log_take_position(&packet);
    heard.following = (uint32_t)take_number(&packet, BRM_NET_MAX_PEERS);
    heard.lead = take_number(&packet, UINT64_MAX);
    bool asks = take_number(&packet, 1) != 0;
    if (!reader_is_done(&packet)) {
        return false;
    }
    if (id != session->id || session->token == 0 || token == session->token) {
        session->info.unauthorised += id != session->id && session->token != 0;
        return true;
    }
    net_report *report = roster_find(reports, token);
    if (report == NULL && reports->count < MAX_REPORTS) {
        report = roster_add(reports, token);
    }
    if (report != NULL && heard.serial > report->serial) {
        heard.key = report->key;
        *report = heard;
    }
    if (asks && session->info.state == BRM_NET_LIVE) {
        net_report own = own_report(session);
        send_report(session, address, &own, false);
    }
    return true;
}

static bool is_worth_calling(const brm_net *session, const net_member *member)
{
    unsigned flags = member->agreed.flags;
    if (member->key.id == session->info.self || (flags & (IS_PRESENT | IS_LEAVING)) == IS_LEAVING) {
        return false;
    }
    if (flags & IS_PRESENT) {
        return !session->is_host || member->link == NULL || (flags & IS_AWAY);
    }
    return session->election.calls % DROPPED_CALL_INTERVAL == 0 &&
           (!session->is_host ||
            session->awake - member->heard_at < DROPPED_CALL_TIMEOUTS * session->def.timeout);
}

void brm_net_call_members(brm_net *session)
{
    net_election *election = &session->election;
    if (!(session->is_host || election->is_seeking) || session->now < election->next_call) {
        return;
    }
    net_report own = own_report(session);
    election->next_call = session->now + session->def.takeover_time / HEARTBEATS_PER_TAKEOVER;
    for (size_t i = 0; i < session->members.count; i++) {
        const net_member *member = session->members.items[i];
        if (is_worth_calling(session, member)) {
            send_report(session, member->agreed.address, &own, true);
        }
    }
    // The other half may have a host, or a seeker, that this one never knew.
    for (size_t i = 0; i < election->reports.count; i++) {
        const net_report *report = election->reports.items[i];
        const net_member *sender = roster_find(&session->members, report->peer);
        bool is_known = sender != NULL && sender->agreed.token == report->key.id;
        if (report->role == ROLE_GUEST && report->lead != 0 &&
            !(session->is_host && is_known && sender->link != NULL &&
              brm_net_is_recent(session, sender->link->heard_at))) {
            send_report(session, report->lead, &own, true);
        } else if (report->role != ROLE_GUEST && !is_known) {
            send_report(session, report->address, &own, true);
        }
    }
    election->calls++;
}

static void become_host_member(brm_net *session)
{
    net_member *self = roster_find(&session->members, session->info.self);
    self = self != NULL ? self : roster_add(&session->members, session->info.self);
    if (self == NULL) {
        brm_net_check_memory(session, false);
        return;
    }
    self->decided.batch = self->decided.token == session->token ? self->decided.batch : 0;
    self->decided.token = session->token;
    self->decided.identity = session->def.identity;
    self->decided.flags = IS_PRESENT | HAS_HOSTED | (session->is_living ? IS_LIVING : 0);
    session->is_host = session->has_hosted = true;
    brm_net_announce(session, self);
}

void brm_net_begin_session(brm_net *session)
{
    // The first term's epochs count up from 1, and stop short of this.
    session->token = UINT64_C(1) << EPOCH_COUNT_BITS;
    brm_net_add_to_entry(session, &(message){.kind = MESSAGE_HOST, .number = BRM_HOST_PEER});
    become_host_member(session);
}

static void restore_members(brm_net *session)
{
    net_authority *authority = &session->authority;
    authority->latest_peer = session->info.self;
    for (size_t i = 0; i < session->members.count; i++) {
        net_member *member = session->members.items[i];
        const net_report *report = roster_find(&session->election.reports, member->agreed.token);
        bool is_seeking = has_role(report, ROLE_SEEKER);
        member->decided = member->agreed;
        member->heard_at = session->awake - (is_seeking ? 0 : session->def.takeover_time + 1);
        authority->latest_peer = member->key.id > authority->latest_peer ? (brm_peer)member->key.id
                                                                         : authority->latest_peer;
    }
}

// A host judges its own proposals as it makes them. Those that it made as a guest are judged now.
static void judge_own_batches(brm_net *session)
{
    net_member *self = roster_find(&session->members, session->info.self);
    byte_reader kept = buffer_reader(&session->proposals.kept);
    while (kept.left > 0 && !brm_net_is_over(session)) {
        brm_net_judge_batch(session, self, take_blob(&kept));
    }
}

static void take_over(brm_net *session)
{
    net_authority *authority = &session->authority;
    brm_net_unfollow(session);
    brm_net_end_batch(session);
    *authority = (net_authority){.ownerships = authority->ownerships,
                                 .players = authority->players,
                                 .entry = authority->entry};
    session->election.is_seeking = false;
    session->election.next_call = 0;
    restore_members(session);
    brm_net_restore_ownerships(session);
    brm_net_begin_term(session);
    become_host_member(session);
    // The game hears that it is the host before any creature is given away, or destroyed.
    authority->needs_review = false;
    if (session->awaits_grants) {
        brm_net_grant_again(session, session->info.self);
        session->awaits_grants = false;
    }
    judge_own_batches(session);
    authority->needs_review = false;
    brm_net_publish(session);
    authority->needs_review = true;
    net_member *last_host = brm_net_present(session, session->leader.peer);
    if (session->leader.has_left && last_host != NULL && last_host->key.id != session->info.self &&
        !brm_net_is_over(session)) {
        brm_net_drop(session, last_host, true);
    }
}

// The unpublished entry is lost, but its proposals are kept for the next host.
static void step_down(brm_net *session)
{
    net_report last_word = own_report(session);
    last_word.role = ROLE_SEEKER;
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        send_report(session, link->address, &last_word, false);
    }
    brm_net_unfollow(session);
    brm_net_free_ownerships(session);
    brm_buffer_clear(&session->authority.entry);
    session->is_host = false;
    session->leader = (net_leader){.peer = session->info.self, .nonce = session->leader.nonce};
    for (size_t i = session->members.count; i-- > 0;) {
        net_member *member = session->members.items[i];
        if (member->agreed.token == 0) {
            roster_remove(&session->members, member);
        }
    }
}

static bool is_greater_host(const net_report *a, const net_report *b)
{
    return a->following != b->following ? a->following > b->following
           : a->peer != b->peer         ? a->peer < b->peer
                                        : a->key.id < b->key.id;
}

static bool is_better_seeker(const net_report *a, const net_report *b)
{
    return a->position.term != b->position.term     ? a->position.term > b->position.term
           : a->position.index != b->position.index ? a->position.index > b->position.index
           : a->is_leaving != b->is_leaving         ? b->is_leaving
                                                    : is_greater_host(a, b);
}

static net_report *greatest_host(const brm_net *session)
{
    net_report *greatest = NULL;
    for (size_t i = 0; i < session->election.reports.count; i++) {
        net_report *report = session->election.reports.items[i];
        if (has_role(report, ROLE_HOST) &&
            (greatest == NULL || is_greater_host(report, greatest))) {
            greatest = report;
        }
    }
    return greatest;
}

static void follow(brm_net *session, net_report *host)
{
    brm_net_follow(session, host->peer, host->address);
    session->election.is_seeking = false;
    host->is_spent = true;
}

// For a host that is leaving, any guest that stays; for another, the one that began the session.
static bool has_successor(const brm_net *session)
{
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        const net_member *member = brm_net_present(session, link->peer);
        bool is_settled = link->peer == BRM_HOST_PEER &&
                          session->awake - link->made_at > 2 * session->def.takeover_time;
        if (member != NULL && !(member->decided.flags & (IS_AWAY | IS_LEAVING)) &&
            !link->hello.is_leaving && brm_net_is_recent(session, link->heard_at) &&
            (session->is_leaving || is_settled)) {
            return true;
        }
    }
    return false;
}

static void notice_stall(brm_net *session, brm_time elapsed)
{
    net_authority *authority = &session->authority;
    // The pause gives a host that has taken its place the time to say so.
    if (elapsed >= session->def.takeover_time && session->awake > authority->paused_until &&
        brm_net_count_in_touch(session) > 1) {
        authority->has_stalled = true;
        authority->paused_until = session->awake + session->def.takeover_time;
    }
    for (size_t i = 0; i < session->links.count; i++) {
        const net_link *link = session->links.items[i];
        authority->has_stalled &= !link->is_admitted || link->heard_at < authority->paused_until;
    }
}

static void review_host(brm_net *session, brm_time elapsed)
{
    notice_stall(session, elapsed);
    net_report own = own_report(session);
    net_report *rival = greatest_host(session);
    bool is_paused = session->awake < session->authority.paused_until;
    bool is_caught_up = brm_net_stable_index(session) == session->log.end.index;
    session->authority.is_resigning =
        !session->is_disbanded && !is_paused && has_successor(session);
    if (rival != NULL && is_greater_host(rival, &own)) {
        step_down(session);
        follow(session, rival);
    } else if (session->authority.is_resigning && is_caught_up) {
        step_down(session);
    } else if (!is_paused && ((session->is_disbanded && is_caught_up) ||
                              (session->is_leaving && brm_net_count_in_touch(session) == 1))) {
        brm_net_end(session, BRM_NET_LEFT);
    }
}

bool brm_net_can_publish(const brm_net *session)
{
    return session->is_host && !session->authority.is_resigning && !brm_net_is_over(session) &&
           session->awake >= session->authority.paused_until;
}

// Of the machines that followed the lost host, this one among them.
typedef struct head_count {
    uint32_t expected, seeking;
    bool is_best;   // no seeker would be a better host than this one
    bool has_guest; // some machine still hears a host
} head_count;

static head_count count_heads(const brm_net *session)
{
    const roster *reports = &session->election.reports;
    net_report own = own_report(session);
    head_count heads = {.expected = 1, .seeking = 1, .is_best = true};
    for (size_t i = 0; i < session->members.count; i++) {
        const net_member *member = session->members.items[i];
        const net_report *report = roster_find(reports, member->agreed.token);
        bool is_seeking = has_role(report, ROLE_SEEKER);
        bool is_expected = (member->agreed.flags & (IS_PRESENT | IS_AWAY)) == IS_PRESENT &&
                           member->key.id != session->leader.peer;
        bool is_other = member->key.id != session->info.self;
        heads.expected += is_other && (is_expected || is_seeking);
        heads.seeking += is_other && is_seeking;
    }
    for (size_t i = 0; i < reports->count; i++) {
        const net_report *report = reports->items[i];
        heads.has_guest |= has_role(report, ROLE_GUEST);
        heads.is_best &= !has_role(report, ROLE_SEEKER) || !is_better_seeker(report, &own);
    }
    return heads;
}

static brm_time patience_for(const brm_net *session, head_count heads)
{
    brm_time takeover = session->def.takeover_time;
    bool is_majority = 2 * heads.seeking > heads.expected;
    // A host that is only silent may be heard again. One that went without warning may have let in
    // machines that this one never heard of, and they need the time to speak.
    brm_time least = session->leader.is_known   ? takeover / 2
                     : session->leader.has_left ? takeover / 4
                                                : 0;
    if (!heads.has_guest && is_majority) {
        return least + (heads.seeking == heads.expected ? 0 : takeover / 2);
    }
    return MINORITY_PATIENCE * takeover +
           (heads.has_guest && !is_majority ? session->def.timeout : 0);
}

static void seek(brm_net *session)
{
    head_count heads = count_heads(session);
    net_report *host = greatest_host(session);
    brm_time waited = session->awake - session->election.began_at;
    // A host that was alone, or asleep, must not replace the log of a crowd that is between hosts.
    uint32_t crowd = waited < session->def.takeover_time / 2 ? heads.expected : heads.seeking;
    if (host != NULL && 2 * host->following > crowd) {
        follow(session, host);
    } else if (heads.is_best && waited >= patience_for(session, heads)) {
        take_over(session);
    }
}

static void review_guest(brm_net *session)
{
    net_election *election = &session->election;
    net_leader *leader = &session->leader;
    for (size_t i = 0; leader->is_known && i < election->reports.count; i++) {
        net_report *report = election->reports.items[i];
        if (report->peer == leader->peer && report->role != ROLE_HOST && !report->is_spent) {
            report->is_spent = true;
            brm_net_unfollow(session);
        }
    }
    bool is_lost = !leader->is_known || !brm_net_is_recent(session, leader->heard_at);
    if (is_lost && !election->is_seeking) {
        election->began_at = session->awake;
        election->next_call = 0;
        for (size_t i = 0; i < election->reports.count; i++) {
            ((net_report *)election->reports.items[i])->is_spent = true;
        }
    }
    election->is_seeking = is_lost;
    if (is_lost) {
        seek(session);
    }
}

void brm_net_review_role(brm_net *session, brm_time elapsed)
{
    roster *reports = &session->election.reports;
    for (size_t i = reports->count; i-- > 0;) {
        net_report *report = reports->items[i];
        if (!brm_net_is_recent(session, report->heard_at)) {
            roster_remove(reports, report);
        }
    }
    if (session->is_host) {
        review_host(session, elapsed);
    }
    net_report *host = greatest_host(session);
    if (!session->is_host && session->info.state == BRM_NET_LIVE) {
        review_guest(session);
    } else if (session->info.state == BRM_NET_JOINING && host != NULL &&
               !brm_net_is_recent(session, session->leader.heard_at)) {
        // Its host went while letting it in.
        follow(session, host);
    }
}
