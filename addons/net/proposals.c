// What a machine asks the host to accept. Each proposal is judged once, even if the host changes.
#include "session.h"

void brm_net_propose(brm_net *session, const message *note)
{
    brm_message_put(&session->proposals.open, note);
    if (brm_net_check_memory(session, !session->proposals.open.failed) && session->is_host &&
        !brm_net_is_over(session)) {
        brm_net_judge(session, roster_find(&session->members, session->info.self), note);
    }
}

// A host leaves only once it has been replaced.
void brm_net_propose_status(brm_net *session)
{
    brm_net_propose(session, &(message){.kind = MESSAGE_LIVING, .flag = session->is_living});
    if (session->is_leaving && !session->is_host) {
        brm_net_propose(session, &(message){.kind = MESSAGE_LEAVE});
    }
}

static void acknowledge(brm_net *session, net_member *sender, uint64_t batch)
{
    uint8_t bytes[BRM_LONGEST_VARINT];
    size_t length = (size_t)(brm_store_varint(bytes, batch) - bytes);
    sender->decided.batch = batch;
    brm_net_add_to_entry(session, &(message){.kind = MESSAGE_TAKEN,
                                             .number = sender->key.id,
                                             .bytes = {bytes, length, false}});
}

void brm_net_end_batch(brm_net *session)
{
    net_proposals *proposals = &session->proposals;
    net_link *host = brm_net_host_link(session);
    brm_net_make_needed_checkpoints(session);
    if (proposals->open.length == 0 || brm_net_is_over(session)) {
        return;
    }
    brm_frame_put(&proposals->kept, ++proposals->latest_batch, buffer_reader(&proposals->open));
    if (host != NULL && host->is_admitted) {
        brm_frame_put(&host->stream.out, proposals->latest_batch, buffer_reader(&proposals->open));
    } else if (session->is_host) {
        acknowledge(session, roster_find(&session->members, session->info.self),
                    proposals->latest_batch);
    }
    brm_buffer_clear(&proposals->open);
    brm_net_check_memory(session, !proposals->kept.failed);
}

void brm_net_release_batches(brm_net *session, uint64_t stable_index)
{
    net_proposals *proposals = &session->proposals;
    const net_member *self = roster_find(&session->members, session->info.self);
    if (stable_index == 0 || self == NULL || self->agreed.token != session->token ||
        stable_index < proposals->marked_index) {
        return;
    }
    byte_reader rest = buffer_reader(&proposals->kept);
    for (byte_reader in = rest; in.left > 0; rest = in) {
        byte_reader batch = take_blob(&in);
        if (take_number(&batch, UINT64_MAX) > proposals->marked_batch) {
            break;
        }
    }
    brm_buffer_cut(&proposals->kept, 0, proposals->kept.length - rest.left);
    proposals->marked_batch = self->agreed.batch;
    proposals->marked_index = session->log.end.index;
}

bool brm_net_judge_batch(brm_net *session, net_member *sender, byte_reader batch)
{
    uint64_t number = take_number(&batch, UINT64_MAX);
    if (batch.failed || number <= sender->decided.batch) {
        return !batch.failed;
    }
    acknowledge(session, sender, number);
    for (message note; brm_net_next_message(session, &batch, &note);) {
        brm_net_judge(session, sender, &note);
    }
    return true;
}
