// A machine that is not the host: following one, and reading its log.
#include "session.h"

net_link *brm_net_host_link(const brm_net *session)
{
    return !session->is_host && session->links.count > 0 ? session->links.items[0] : NULL;
}

void brm_net_unfollow(brm_net *session)
{
    brm_net_close_links(session, false);
    session->leader.is_known = false;
    // Another host may have another log.
    session->proposals.marked_batch = session->proposals.marked_index = 0;
}

void brm_net_follow(brm_net *session, brm_peer peer, uint64_t address)
{
    brm_net_unfollow(session);
    session->leader = (net_leader){.is_known = true,
                                   .peer = peer,
                                   .address = address,
                                   .nonce = session->leader.nonce + 1,
                                   .heard_at = session->awake};
    session->next_hello = 0;
}

static void take_peer_and_token(brm_net *session, brm_peer self, uint64_t token)
{
    // The host does not know this machine, so it cannot tell which of these it has judged.
    if (session->token != 0 && session->token != token) {
        brm_buffer_clear(&session->proposals.kept);
        brm_buffer_clear(&session->proposals.open);
        session->has_hosted = false;
    }
    session->info.self = self;
    session->token = token;
}

// The first frame says who is who. It holds a copy, unless the entries that were missed follow.
static bool take_welcome(brm_net *session, net_link *link, byte_reader frame)
{
    uint64_t id = take_number(&frame, UINT64_MAX);
    brm_peer host = (brm_peer)take_number(&frame, BRM_NO_PEER - 1);
    brm_peer self = (brm_peer)take_number(&frame, BRM_NO_PEER - 1);
    uint64_t token = take_number(&frame, UINT64_MAX);
    log_position position = brm_log_take_position(&frame);
    if (!reader_require(&frame, token != 0)) {
        return false;
    }
    session->id = id;
    session->leader.peer = host;
    take_peer_and_token(session, self, token);
    link->is_admitted = true;
    brm_buffer_add(&link->stream.out, session->proposals.kept.bytes,
                   session->proposals.kept.length);
    if (frame.left > 0) {
        session->highest_term =
            position.term > session->highest_term ? position.term : session->highest_term;
        brm_log_restart(&session->log, position);
        brm_net_take_copy(session, frame);
    }
    brm_net_propose_status(session);
    return true;
}

static bool take_entry(brm_net *session, byte_reader frame)
{
    uint64_t term = take_number(&frame, MAX_TERM);
    if (frame.failed) {
        return false;
    }
    session->highest_term = term > session->highest_term ? term : session->highest_term;
    session->awaits_grants = false;
    brm_net_check_memory(session, brm_log_append(&session->log, term, frame).left > 0);
    brm_net_apply(session, frame);
    return true;
}

// False if the stream is of no more use.
static bool read_frames(brm_net *session, net_link *link)
{
    byte_reader stream = buffer_reader(&link->stream.in);
    byte_reader frame;
    frame_outcome outcome = FRAME_TAKEN;
    bool is_sound = true;
    while (is_sound && !brm_net_is_over(session) &&
           (outcome = brm_frame_take(&stream, &frame)) == FRAME_TAKEN) {
        is_sound =
            link->is_admitted ? take_entry(session, frame) : take_welcome(session, link, frame);
    }
    brm_buffer_cut(&link->stream.in, 0, link->stream.in.length - stream.left);
    return is_sound && outcome != FRAME_ENDLESS;
}

void brm_net_read_host(brm_net *session)
{
    net_link *link = brm_net_host_link(session);
    net_leader *leader = &session->leader;
    if (link != NULL) {
        leader->heard_at = link->heard_at;
        if (!read_frames(session, link)) {
            session->info.malformed++;
            link->is_broken = true;
        }
    }
    bool is_joining = session->info.state == BRM_NET_JOINING;
    bool is_broken = link != NULL && link->is_broken;
    if (session->is_disbanded) {
        brm_net_end(session, session->def.is_host ? BRM_NET_LEFT : BRM_NET_HOST_GONE);
    } else if (is_joining && ((is_broken && link->has_left) ||
                              session->awake - leader->heard_at > session->def.timeout)) {
        brm_net_end(session, BRM_NET_HOST_GONE);
    } else if (is_broken && link->has_left) {
        brm_net_unfollow(session);
        leader->has_left = true;
    } else if (is_broken && session->is_leaving) {
        // The host answers a machine that it has let go as it would any stranger.
        brm_net_end(session, BRM_NET_LEFT);
    } else if (is_broken) {
        brm_net_follow(session, leader->peer, leader->address);
    }
}
