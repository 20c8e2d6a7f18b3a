// What a machine asks the authority to accept. Each claim is judged once, whoever is host by then.
#include "session.h"

void brm_net_claim(brm_net *session, const message *note)
{
    brm_message_put(&session->claims.open, note);
    if (brm_net_check_memory(session, !session->claims.open.failed) && session->is_host &&
        !brm_net_is_over(session)) {
        brm_net_judge(session, roster_find(&session->members, session->info.self), note);
    }
}

// A host leaves only once it has been replaced.
void brm_net_claim_standing(brm_net *session)
{
    brm_net_claim(session, &(message){.kind = MESSAGE_LIVING, .flag = session->is_living});
    if (session->is_leaving && !session->is_host) {
        brm_net_claim(session, &(message){.kind = MESSAGE_LEAVE});
    }
}

static void acknowledge(brm_net *session, net_member *sender, uint64_t batch)
{
    uint8_t bytes[BRM_LONGEST_VARINT];
    size_t length = (size_t)(brm_store_varint(bytes, batch) - bytes);
    sender->decided.batch = batch;
    brm_net_tell_all(session, &(message){.kind = MESSAGE_TAKEN,
                                         .number = sender->key.id,
                                         .bytes = {bytes, length, false}});
}

void brm_net_seal_claims(brm_net *session)
{
    net_claims *claims = &session->claims;
    net_link *host = brm_net_host_link(session);
    brm_net_pay_checkpoints(session);
    if (claims->open.length == 0 || brm_net_is_over(session)) {
        return;
    }
    brm_frame_put(&claims->kept, ++claims->latest_batch, buffer_reader(&claims->open));
    if (host != NULL && host->is_admitted) {
        brm_frame_put(&host->stream.out, claims->latest_batch, buffer_reader(&claims->open));
    } else if (session->is_host) {
        acknowledge(session, roster_find(&session->members, session->info.self),
                    claims->latest_batch);
    }
    brm_buffer_clear(&claims->open);
    brm_net_check_memory(session, !claims->kept.failed);
}

void brm_net_release_claims(brm_net *session, uint64_t stable_index)
{
    net_claims *claims = &session->claims;
    const net_member *self = roster_find(&session->members, session->info.self);
    if (stable_index == 0 || self == NULL || self->agreed.ticket != session->ticket ||
        stable_index < claims->marked_index) {
        return;
    }
    byte_reader rest = buffer_reader(&claims->kept);
    for (byte_reader in = rest; in.left > 0; rest = in) {
        byte_reader batch = take_blob(&in);
        if (take_number(&batch, UINT64_MAX) > claims->marked_batch) {
            break;
        }
    }
    brm_buffer_cut(&claims->kept, 0, claims->kept.length - rest.left);
    claims->marked_batch = self->agreed.batch;
    claims->marked_index = session->log.end.index;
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
