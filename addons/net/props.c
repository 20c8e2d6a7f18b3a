// Lasting state that is no creature, and has no owner.
#include "session.h"

typedef struct net_prop {
    roster_key key;
    brm_prop public;
    brm_buffer bytes;
    uint64_t copy; // the latest copy of the session that had it
} net_prop;

void brm_net_init_props(brm_net *session)
{
    session->props = (roster){.allocator = &session->def.allocator, .item_size = sizeof(net_prop)};
}

brm_result brm_net_set_prop(brm_net *session, brm_entity by, const brm_prop *prop)
{
    brm_result result = brm_net_check_open(session);
    if (result != BRM_OK) {
        return result;
    }
    if (prop == NULL || (prop->bytes == NULL && prop->length > 0)) {
        return BRM_ERROR_ARGUMENT;
    }
    bool is_new = prop->length > 0 && roster_find(&session->props, prop->id) == NULL;
    if (prop->length > BRM_NET_MAX_EFFECT ||
        (is_new && session->props.count >= BRM_NET_MAX_PROPS)) {
        return BRM_ERROR_LIMIT;
    }
    return brm_net_propose_act(session, by,
                               (message){.kind = MESSAGE_PROP,
                                         .number = prop->id,
                                         .bytes = {prop->bytes, prop->length, false}});
}

static void report(const brm_net *session, const brm_prop *prop)
{
    if (session->def.prop != NULL) {
        session->def.prop(session->def.context, prop);
    }
}

static void remove_prop(brm_net *session, net_prop *prop)
{
    brm_prop removed = {.id = prop->key.id};
    brm_buffer_free(&prop->bytes);
    roster_remove(&session->props, prop);
    report(session, &removed);
}

void brm_net_apply_prop(brm_net *session, const message *note)
{
    net_prop *prop = roster_find(&session->props, note->number);
    if (note->bytes.left == 0) {
        if (prop != NULL) {
            remove_prop(session, prop);
        }
        return;
    }
    // During a copy, those that are about to be swept away still count.
    if (prop == NULL && session->props.count >= (size_t)BRM_NET_MAX_PROPS << session->is_copying) {
        session->info.undelivered++;
        return;
    }
    prop = prop != NULL ? prop : roster_add(&session->props, note->number);
    if (prop == NULL) {
        brm_net_check_memory(session, false);
        return;
    }
    prop->copy = session->copy;
    prop->bytes.allocator = &session->def.allocator;
    if (!buffer_equals(&prop->bytes, note->bytes) &&
        brm_net_check_memory(session, buffer_assign(&prop->bytes, note->bytes))) {
        prop->public = (brm_prop){note->number, prop->bytes.bytes, prop->bytes.length};
        report(session, &prop->public);
    }
}

void brm_net_write_props(const brm_net *session, brm_buffer *out)
{
    for (size_t i = 0; i < session->props.count; i++) {
        const net_prop *prop = session->props.items[i];
        brm_message_put(out, &(message){.kind = MESSAGE_PROP,
                                        .number = prop->key.id,
                                        .bytes = buffer_reader(&prop->bytes)});
    }
}

void brm_net_sweep_props(brm_net *session)
{
    for (size_t i = session->props.count; i-- > 0;) {
        net_prop *prop = session->props.items[i];
        if (prop->copy != session->copy) {
            remove_prop(session, prop);
        }
    }
}

void brm_net_free_props(brm_net *session)
{
    for (size_t i = 0; i < session->props.count; i++) {
        net_prop *prop = session->props.items[i];
        brm_buffer_free(&prop->bytes);
    }
    roster_free(&session->props);
}

const brm_prop *brm_net_find_prop(const brm_net *session, uint64_t id)
{
    const net_prop *prop = session != NULL ? roster_find(&session->props, id) : NULL;
    return prop != NULL ? &prop->public : NULL;
}

const brm_prop *brm_net_prop(const brm_net *session, uint32_t index)
{
    if (session == NULL || index >= session->props.count) {
        return NULL;
    }
    return &((const net_prop *)session->props.items[index])->public;
}
