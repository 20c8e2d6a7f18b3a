// Applies the log's messages about creatures to this machine's replicas.
#include "patch.h"
#include "session.h"

static void report(const brm_net *session, const net_replica *replica, brm_effect effect)
{
    effect.replica = &replica->public;
    if (session->def.effect != NULL) {
        session->def.effect(session->def.context, &effect);
    }
}

static void report_activity(const brm_net *session, const net_replica *replica,
                            const char *activity, bool begins)
{
    brm_effect_kind of_task = begins ? BRM_EFFECT_START : BRM_EFFECT_STOP;
    brm_effect_kind of_state = begins ? BRM_EFFECT_ENTER : BRM_EFFECT_EXIT;
    report(session, replica,
           (brm_effect){.kind = *activity == ACTIVITY_TASK ? of_task : of_state,
                        .name = activity + 1});
}

// Removes the latest activity of that name from a list. False if there is none.
static bool remove_activity(brm_buffer *activities, const char *activity)
{
    const char *found = NULL;
    for (byte_reader in = buffer_reader(activities); in.left > 0;) {
        const char *next = take_text(&in);
        found = strcmp(next, activity) == 0 ? next : found;
    }
    if (found != NULL) {
        brm_buffer_cut(activities, (size_t)(found - activities->bytes), strlen(activity) + 1);
    }
    return found != NULL;
}

static void begin_activity(brm_net *session, net_replica *replica, const char *activity)
{
    if (replica->activities.length + strlen(activity) < NET_MAX_ACTIVITIES &&
        brm_net_check_memory(
            session, brm_buffer_add(&replica->activities, activity, strlen(activity) + 1))) {
        report_activity(session, replica, activity, true);
    }
}

// Ends what is not in `wanted`, the latest first, then begins the rest of it.
static void replace_activities(brm_net *session, net_replica *replica, byte_reader wanted)
{
    brm_buffer missing = {.allocator = &session->def.allocator};
    brm_buffer *activities = &replica->activities;
    brm_net_check_memory(session, buffer_assign(&missing, wanted));
    for (size_t start = activities->length; start > 0;) {
        do {
            start--;
        } while (start > 0 && activities->bytes[start - 1] != '\0');
        const char *activity = activities->bytes + start;
        if (!remove_activity(&missing, activity)) {
            report_activity(session, replica, activity, false);
            brm_buffer_cut(activities, start, strlen(activity) + 1);
        }
    }
    for (byte_reader in = buffer_reader(&missing); in.left > 0;) {
        begin_activity(session, replica, take_text(&in));
    }
    brm_buffer_free(&missing);
}

static void take_new_value(brm_net *session, net_replica *replica, const message *note)
{
    uint32_t count = session->def.variable_count;
    bool is_look = note->number == NET_LOOK_INDEX;
    if (!is_look && note->number >= count) {
        session->info.malformed++;
        return;
    }
    brm_buffer *stored = &replica->values[is_look ? count : note->number];
    byte_reader bytes = note->bytes;
    if (buffer_equals(stored, bytes) ||
        !brm_net_check_memory(session, buffer_assign(stored, bytes))) {
        return;
    }
    if (is_look) {
        replica->public.look = stored->bytes;
        replica->public.look_length = stored->length;
        report(session, replica,
               (brm_effect){.kind = BRM_EFFECT_LOOK, .bytes = bytes.next, .length = bytes.left});
    } else if (brm_net_check_memory(
                   session, reserve_value_room(&session->room, &session->def.allocator, bytes))) {
        report(session, replica,
               (brm_effect){.kind = BRM_EFFECT_WRITE,
                            .name = session->variable_names[note->number],
                            .value = take_value(&bytes, &session->room)});
    }
}

static void appear(brm_net *session, const message *note)
{
    const brm_allocator *allocator = &session->def.allocator;
    uint32_t value_count = session->def.variable_count + 1;
    brm_buffer *values = brm_allocate_array(allocator, value_count, sizeof *values);
    net_replica *replica = values != NULL ? roster_add(&session->replicas, note->creature) : NULL;
    if (replica == NULL) {
        brm_release_array(allocator, values, value_count, sizeof *values);
        brm_net_check_memory(session, false);
        return;
    }
    for (uint32_t i = 0; i < value_count; i++) {
        values[i].allocator = allocator;
    }
    replica->values = values;
    replica->activities.allocator = replica->checkpoint.allocator = replica->posts.allocator =
        allocator;
    replica->copy = session->copy;
    replica->public = (brm_replica){.creature = note->creature,
                                    .kind = (uint32_t)note->number,
                                    .is_player = note->flag,
                                    .owner = BRM_NO_PEER,
                                    .placement = brm_placement_from_wire(note->place),
                                    .latest = brm_placement_from_wire(note->place)};
    report(session, replica, (brm_effect){.kind = BRM_EFFECT_APPEAR});
}

// A copy of the session names a creature that this machine knows already.
static void reappear(brm_net *session, net_replica *replica, const message *note)
{
    replica->copy = session->copy;
    replica->public.epoch = 0;
    replica->public.latest = brm_placement_from_wire(note->place);
    brm_buffer_clear(&replica->checkpoint);
    brm_buffer_clear(&replica->posts);
}

static void report_deed(const brm_net *session, const net_replica *replica, const message *note)
{
    report(session, replica,
           (brm_effect){.kind = BRM_EFFECT_DEED,
                        .bytes = note->bytes.next,
                        .length = note->bytes.left,
                        .teller = (brm_peer)note->number});
}

// While a creature is between owners, a deed could be a blow that no machine would carry out.
static void take_deed(brm_net *session, net_replica *replica, const message *note)
{
    if (session->recalls == 0) {
        report_deed(session, replica, note);
        return;
    }
    replica->has_held_deeds = true;
    brm_message_put(&session->held_deeds, note);
    brm_net_check_memory(session, !session->held_deeds.failed);
}

// Those of one creature or, if that is NULL, all.
static void report_held_deeds(brm_net *session, const net_replica *only)
{
    brm_buffer held = session->held_deeds;
    session->held_deeds = (brm_buffer){.allocator = held.allocator};
    message note;
    for (byte_reader in = buffer_reader(&held); brm_net_next_message(session, &in, &note);) {
        net_replica *replica = roster_find(&session->replicas, note.creature);
        if (only != NULL && replica != only) {
            brm_message_put(&session->held_deeds, &note);
        } else if (replica != NULL) {
            replica->has_held_deeds = false;
            report_deed(session, replica, &note);
        }
    }
    brm_net_check_memory(session, !session->held_deeds.failed);
    brm_buffer_free(&held);
}

static void end_recall(brm_net *session, net_replica *replica)
{
    if (replica->is_recalled) {
        replica->is_recalled = false;
        if (--session->recalls == 0) {
            report_held_deeds(session, NULL);
        }
    }
}

void brm_net_vanish(brm_net *session, net_replica *replica)
{
    uint32_t value_count = session->def.variable_count + 1;
    end_recall(session, replica);
    if (replica->has_held_deeds) {
        report_held_deeds(session, replica);
    }
    brm_net_release(session, replica);
    replace_activities(session, replica, (byte_reader){0});
    report(session, replica, (brm_effect){.kind = BRM_EFFECT_VANISH});
    for (uint32_t i = 0; i < value_count; i++) {
        brm_buffer_free(&replica->values[i]);
    }
    brm_release_array(&session->def.allocator, replica->values, value_count,
                      sizeof *replica->values);
    brm_buffer_free(&replica->activities);
    brm_buffer_free(&replica->checkpoint);
    brm_buffer_free(&replica->posts);
    roster_remove(&session->replicas, replica);
}

static void take_grant(brm_net *session, net_replica *replica, const message *note)
{
    brm_net_release(session, replica);
    replica->public.owner = (brm_peer)note->number;
    replica->public.epoch = note->epoch;
    // Stamps are on the owner's clock, so the old ones mean nothing now.
    replica->path = (trail){0};
    // What a copy says is this machine's is granted again straight after.
    bool is_mine = replica->public.owner == session->info.self;
    if (!(is_mine && session->is_copying)) {
        report(session, replica, (brm_effect){.kind = BRM_EFFECT_GRANT});
    }
    if (is_mine && !session->is_copying) {
        brm_net_adopt(session, replica);
    }
    end_recall(session, replica);
}

static void take_recall(brm_net *session, net_replica *replica, const message *note)
{
    session->recalls += !replica->is_recalled;
    replica->is_recalled = true;
    replica->next_owner = (brm_peer)note->number;
    brm_net_yield(session, replica);
}

static void take_checkpoint(brm_net *session, net_replica *replica, const message *note)
{
    brm_buffer *patched = &session->scratch;
    if (note->bytes.left == 0) {
        brm_net_cut_posts(replica, note->number);
    } else if (brm_patch_apply(patched, buffer_reader(&replica->checkpoint), note->bytes,
                               BRM_NET_MAX_PARCEL)) {
        brm_net_check_memory(session, buffer_assign(&replica->checkpoint, buffer_reader(patched)));
        brm_net_cut_posts(replica, note->number);
    } else if (brm_net_check_memory(session, !patched->failed)) {
        session->info.malformed++;
    }
}

static void take_effect(brm_net *session, net_replica *replica, const message *note)
{
    const char *activity = (const char *)note->bytes.next;
    switch (note->kind) {
    case MESSAGE_BEGIN:
        begin_activity(session, replica, activity);
        break;
    case MESSAGE_END:
        if (remove_activity(&replica->activities, activity)) {
            report_activity(session, replica, activity, false);
        }
        break;
    case MESSAGE_ACT:
        report(session, replica, (brm_effect){.kind = BRM_EFFECT_ACT, .name = activity + 1});
        break;
    case MESSAGE_ACTIVITIES:
        replace_activities(session, replica, note->bytes);
        break;
    case MESSAGE_VALUE:
        take_new_value(session, replica, note);
        break;
    case MESSAGE_DEED:
        take_deed(session, replica, note);
        break;
    case MESSAGE_REST:
        brm_net_add_sample(replica, note->number, note->place, true, note->flag);
        break;
    case MESSAGE_GONE:
        brm_net_vanish(session, replica);
        break;
    case MESSAGE_CHECKPOINT:
        take_checkpoint(session, replica, note);
        break;
    case MESSAGE_RECALL:
        take_recall(session, replica, note);
        break;
    default:
        session->info.malformed++;
    }
}

void brm_net_apply_to_creature(brm_net *session, const message *note)
{
    net_replica *replica = roster_find(&session->replicas, note->creature);
    bool is_known = replica != NULL && note->kind == MESSAGE_APPEAR && session->is_copying;
    if (is_known &&
        (replica->public.kind != note->number || replica->public.is_player != note->flag)) {
        brm_net_vanish(session, replica);
        appear(session, note);
    } else if (is_known) {
        reappear(session, replica, note);
    } else if (note->kind == MESSAGE_APPEAR && replica == NULL && note->creature != 0 &&
               session->replicas.count < (size_t)BRM_NET_MAX_CREATURES << session->is_copying) {
        appear(session, note);
    } else if (replica != NULL && note->kind == MESSAGE_GRANT &&
               note->epoch > replica->public.epoch) {
        take_grant(session, replica, note);
    } else if (replica != NULL) {
        take_effect(session, replica, note);
    } else {
        session->info.malformed++;
    }
}

void brm_net_write_replica(brm_net *session, const net_replica *replica, brm_buffer *out)
{
    const brm_replica *known = &replica->public;
    message note = brm_net_about(replica, MESSAGE_APPEAR);
    note.number = known->kind;
    note.flag = known->is_player;
    note.place = brm_placement_to_wire(known->latest);
    brm_message_put(out, &note);
    note.kind = MESSAGE_GRANT;
    note.number = known->owner;
    brm_message_put(out, &note);
    note.kind = MESSAGE_VALUE;
    for (uint32_t i = 0; i <= session->def.variable_count; i++) {
        note.number = i < session->def.variable_count ? i : NET_LOOK_INDEX;
        note.bytes = buffer_reader(&replica->values[i]);
        if (note.bytes.left > 0 || note.number == NET_LOOK_INDEX) {
            brm_message_put(out, &note);
        }
    }
    note.kind = MESSAGE_ACTIVITIES;
    note.bytes = buffer_reader(&replica->activities);
    brm_message_put(out, &note);
    brm_buffer_clear(&session->scratch);
    brm_patch_make(&session->scratch, (byte_reader){0}, buffer_reader(&replica->checkpoint));
    note = brm_net_about(replica, MESSAGE_CHECKPOINT);
    note.bytes = buffer_reader(&session->scratch);
    brm_net_check_memory(session, !session->scratch.failed);
    brm_message_put(out, &note);
    brm_buffer_add(out, replica->posts.bytes, replica->posts.length);
    if (replica->is_recalled) {
        note = brm_net_about(replica, MESSAGE_RECALL);
        note.number = replica->next_owner;
        brm_message_put(out, &note);
    }
    // So that a position sent before it stopped, and delayed, is not taken for the newest.
    if (replica->path.count > 0) {
        const sample *newest = &replica->path.samples[replica->path.count - 1];
        note = brm_net_about(replica, MESSAGE_REST);
        note.number = (uint64_t)(newest->stamp / BRM_MILLISECOND);
        note.place = brm_placement_to_wire(newest->placement);
        brm_message_put(out, &note);
    }
}

void brm_net_add_sample(net_replica *replica, uint64_t stamp, wire_placement place, bool is_rest,
                        bool is_teleport)
{
    trail *path = &replica->path;
    sample added = {(brm_time)stamp * BRM_MILLISECOND, brm_placement_from_wire(place), is_rest,
                    is_teleport};
    brm_trail_add(path, added);
    if (!replica->public.is_mine) {
        replica->public.latest = path->samples[path->count - 1].placement;
    }
}

void brm_net_smooth(brm_net *session, brm_time elapsed)
{
    for (size_t i = 0; i < session->members.count; i++) {
        net_member *member = session->members.items[i];
        brm_playback_advance(&member->clock, elapsed, session->def.move_interval);
    }
    for (size_t i = 0; i < session->replicas.count; i++) {
        net_replica *replica = session->replicas.items[i];
        const net_member *owner = roster_find(&session->members, replica->public.owner);
        if (!replica->public.is_mine && owner != NULL) {
            brm_time stamp = owner->clock.is_known ? session->now - owner->clock.lag : BRM_TIME_MAX;
            brm_trail_follow(&replica->path, stamp, elapsed, &session->def,
                             &replica->public.placement);
        }
    }
}

const brm_replica *brm_net_find(const brm_net *session, brm_entity creature)
{
    const net_replica *replica = session != NULL ? roster_find(&session->replicas, creature) : NULL;
    return replica != NULL ? &replica->public : NULL;
}

const brm_replica *brm_net_replica(const brm_net *session, uint32_t index)
{
    if (session == NULL || index >= session->replicas.count) {
        return NULL;
    }
    return &((const net_replica *)session->replicas.items[index])->public;
}
