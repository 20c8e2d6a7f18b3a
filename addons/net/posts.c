// Events for a creature. Every machine keeps each post until a checkpoint includes it, so whoever
// restores the creature knows which are still to be delivered.
#include "bramble/world.h"
#include "session.h"

// Senders stop at half, which leaves room for what is on its way.
#define MAX_POST_BYTES ((size_t)2 << 20)

brm_result brm_net_post(brm_net *session, const brm_letter *letter)
{
    brm_result result = brm_net_check_open(session);
    if (result != BRM_OK) {
        return result;
    }
    if (letter == NULL || letter->event == NULL || (letter->data == NULL && letter->count > 0)) {
        return BRM_ERROR_ARGUMENT;
    }
    const net_replica *replica = roster_find(&session->replicas, letter->to);
    // A host that has been replaced may have just ordered the creature.
    bool may_exist = session->is_host
                         ? roster_find(&session->authority.ownerships, letter->to) != NULL
                         : replica != NULL || session->has_hosted;
    if (!may_exist || (session->def.deliver == NULL &&
                       brm_find_event(session->def.world, letter->event).id == 0)) {
        return BRM_ERROR_NOT_FOUND;
    }
    if (letter->count > NET_MAX_FIELDS ||
        (replica != NULL && replica->posts.length > MAX_POST_BYTES / 2)) {
        return BRM_ERROR_LIMIT;
    }
    brm_buffer *bytes = &session->scratch;
    brm_buffer_clear(bytes);
    put_text(bytes, letter->event);
    for (uint32_t i = 0; i < letter->count; i++) {
        if (!put_value(bytes, letter->data[i])) {
            return BRM_ERROR_TYPE;
        }
    }
    if (bytes->failed || bytes->length > BRM_NET_MAX_EFFECT) {
        return bytes->failed ? BRM_ERROR_MEMORY : BRM_ERROR_LIMIT;
    }
    return brm_net_propose_act(
        session, letter->from,
        (message){.kind = MESSAGE_POST, .number = letter->to, .bytes = buffer_reader(bytes)});
}

static brm_result deliver(brm_net *session, const net_replica *replica, const message *note)
{
    brm_value fields[NET_MAX_FIELDS];
    brm_letter letter = {.from = note->creature, .to = note->number};
    byte_reader bytes = note->bytes;
    if (!reserve_value_room(&session->room, &session->def.allocator, bytes)) {
        return BRM_ERROR_MEMORY;
    }
    brm_letter_take(&bytes, &letter, fields, &session->room);
    if (session->def.deliver != NULL) {
        return session->def.deliver(session->def.context, &replica->public, &letter);
    }
    brm_world *world = session->def.world;
    return brm_post(world, replica->public.agent, brm_find_event(world, letter.event), letter.data,
                    letter.count);
}

void brm_net_deliver_posts(brm_net *session, net_replica *replica)
{
    net_owned *owned = &replica->owned;
    while (replica->public.is_mine && owned->posts_read < replica->posts.length) {
        message note;
        byte_reader rest = buffer_reader(&replica->posts);
        take_bytes(&rest, owned->posts_read);
        if (!brm_net_next_message(session, &rest, &note)) {
            return;
        }
        brm_result result = deliver(session, replica, &note);
        if (result == BRM_ERROR_LIMIT || result == BRM_ERROR_MEMORY) {
            return;
        }
        session->info.undelivered += result != BRM_OK;
        owned->posts_read = replica->posts.length - rest.left;
        owned->delivered++;
        // Else a flood of posts would reach the limit before the next checkpoint was due.
        owned->checkpoint_due =
            owned->posts_read > MAX_POST_BYTES / 8 ? session->now : owned->checkpoint_due;
    }
}

void brm_net_apply_post(brm_net *session, const message *note)
{
    net_replica *replica = roster_find(&session->replicas, note->number);
    if (replica == NULL || replica->posts.length > MAX_POST_BYTES) {
        session->info.undelivered++;
        return;
    }
    brm_message_put(&replica->posts, note);
    if (brm_net_check_memory(session, !replica->posts.failed)) {
        brm_net_deliver_posts(session, replica);
    }
}

void brm_net_cut_posts(net_replica *replica, uint64_t count)
{
    byte_reader rest = buffer_reader(&replica->posts);
    for (uint64_t i = 0; i < count && rest.left > 0; i++) {
        take_blob(&rest);
    }
    size_t cut = replica->posts.length - rest.left;
    brm_buffer_cut(&replica->posts, 0, cut);
    replica->owned.posts_read -= cut < replica->owned.posts_read ? cut : replica->owned.posts_read;
}
