#include "props.h"

#include <string.h>

#include "sharing.h"

// A thing is its kind, whether it is spent, and its x and z.
enum {
    THING_SIZE = 10,
    SKY_SIZE = 2,
};

static void put_float(uint8_t *bytes, float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_u32(bytes, bits);
}

static float get_float(const uint8_t *bytes)
{
    uint32_t bits = get_u32(bytes);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void set_if_changed(brm_net *session, brm_prop prop)
{
    const brm_prop *old = brm_net_find_prop(session, prop.id);
    if (old == NULL || old->length != prop.length ||
        memcmp(old->bytes, prop.bytes, prop.length) != 0) {
        brm_net_set_prop(session, 0, &prop);
    }
}

static void share_thing(const meadow *m, brm_net *session, uint64_t id)
{
    meadow_view view;
    if (!look_at(m, id, &view)) {
        brm_net_set_prop(session, 0, &(brm_prop){.id = id});
        return;
    }
    uint8_t bytes[THING_SIZE] = {(uint8_t)view.kind, (view.flags & MEADOW_SPENT) != 0};
    put_float(bytes + 2, view.position.x);
    put_float(bytes + 6, view.position.z);
    set_if_changed(session, (brm_prop){id, bytes, sizeof bytes});
}

static void share_sky(meadow *m, brm_net *session, bool is_host)
{
    const brm_prop *prop = brm_net_find_prop(session, SKY_PROP);
    meadow_hold_sky(m, !is_host);
    if (is_host) {
        meadow_sky sky = meadow_get_sky(m);
        uint8_t bytes[SKY_SIZE] = {(uint8_t)sky.phase, (uint8_t)sky.season};
        set_if_changed(session, (brm_prop){SKY_PROP, bytes, sizeof bytes});
    } else if (prop != NULL && prop->length == SKY_SIZE) {
        const uint8_t *bytes = prop->bytes;
        meadow_set_phase(m, bytes[0]);
        meadow_set_season(m, bytes[1]);
    }
}

void share_props(meadow *m, brm_net *session, bool is_host)
{
    const brm_prop *prop;
    share_sky(m, session, is_host);
    // Any prop that is no thing of the host's meadow is removed.
    for (uint32_t i = 0; is_host && (prop = brm_net_prop(session, i)); i++) {
        if (prop->id != SKY_PROP) {
            share_thing(m, session, prop->id);
        }
    }
    for (meadow_id id; (id = meadow_next_new_thing(m)) != 0;) {
        share_thing(m, session, id);
    }
}

meadow_id take_prop(meadow *m, const brm_prop *prop)
{
    const uint8_t *bytes = prop->bytes;
    meadow_view view;
    if (prop->id >= SKY_PROP) {
        return 0;
    }
    bool is_known = look_at(m, prop->id, &view);
    if (prop->length != THING_SIZE) {
        meadow_remove(m, (meadow_id)prop->id);
        return 0;
    }
    view = (meadow_view){.id = (meadow_id)prop->id,
                         .kind = bytes[0],
                         .flags = bytes[1] ? MEADOW_SPENT : 0,
                         .position = {get_float(bytes + 2), 0, get_float(bytes + 6)}};
    return meadow_mirror_thing(m, &view) && !is_known ? view.id : 0;
}
