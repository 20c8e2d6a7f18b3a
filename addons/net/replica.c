// What every machine makes of the host's news of creatures.
#include "patch.h"
#include "session.h"

static void report(const brm_net *session, const net_replica *replica, brm_effect effect)
{
    effect.replica = &replica->public;
    if (session->def.effect != NULL) {
        session->def.effect(session->def.context, &effect);
    }
}

static void report_doing(const brm_net *session, const net_replica *replica, const char *doing,
                         bool begins)
{
    brm_effect_kind of_task = begins ? BRM_EFFECT_START : BRM_EFFECT_STOP;
    brm_effect_kind of_state = begins ? BRM_EFFECT_ENTER : BRM_EFFECT_EXIT;
    report(session, replica,
           (brm_effect){.kind = *doing == DOING_TASK ? of_task : of_state, .name = doing + 1});
}

// Removes the latest doing of that name from a list. False if there is none.
static bool strike_out(brm_buffer *doings, const char *doing)
{
    const char *found = NULL;
    for (byte_reader in = buffer_reader(doings); in.left > 0;) {
        const char *next = take_text(&in);
        found = strcmp(next, doing) == 0 ? next : found;
    }
    if (found != NULL) {
        brm_buffer_cut(doings, (size_t)(found - doings->bytes), strlen(doing) + 1);
    }
    return found != NULL;
}

static void begin_doing(brm_net *session, net_replica *replica, const char *doing)
{
    if (replica->doings.length + strlen(doing) < NET_MAX_DOINGS &&
        brm_net_check_memory(session, brm_buffer_add(&replica->doings, doing, strlen(doing) + 1))) {
        report_doing(session, replica, doing, true);
    }
}

// Ends what is not in `wanted`, the latest first, then begins the rest of it.
static void replace_doings(brm_net *session, net_replica *replica, byte_reader wanted)
{
    brm_buffer missing = {.allocator = &session->def.allocator};
    brm_buffer *doings = &replica->doings;
    brm_net_check_memory(session, buffer_assign(&missing, wanted));
    for (size_t start = doings->length; start > 0;) {
        do {
            start--;
        } while (start > 0 && doings->bytes[start - 1] != '\0');
        const char *doing = doings->bytes + start;
        if (!strike_out(&missing, doing)) {
            report_doing(session, replica, doing, false);
            brm_buffer_cut(doings, start, strlen(doing) + 1);
        }
    }
    for (byte_reader in = buffer_reader(&missing); in.left > 0;) {
        begin_doing(session, replica, take_text(&in));
    }
    brm_buffer_free(&missing);
}

static void fill_slot(brm_net *session, net_replica *replica, const message *note)
{
    uint32_t count = session->def.variable_count;
    bool is_look = note->number == NET_LOOK_SLOT;
    if (!is_look && note->number >= count) {
        session->info.malformed++;
        return;
    }
    brm_buffer *slot = &replica->slots[is_look ? count : note->number];
    byte_reader bytes = note->bytes;
    if (buffer_equals(slot, bytes) || !brm_net_check_memory(session, buffer_assign(slot, bytes))) {
        return;
    }
    if (is_look) {
        replica->public.look = slot->bytes;
        replica->public.look_length = slot->length;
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
    uint32_t slot_count = session->def.variable_count + 1;
    brm_buffer *slots = brm_allocate_array(allocator, slot_count, sizeof *slots);
    net_replica *replica = slots != NULL ? roster_add(&session->replicas, note->creature) : NULL;
    if (replica == NULL) {
        brm_release_array(allocator, slots, slot_count, sizeof *slots);
        brm_net_check_memory(session, false);
        return;
    }
    for (uint32_t i = 0; i < slot_count; i++) {
        slots[i].allocator = allocator;
    }
    replica->slots = slots;
    replica->doings.allocator = replica->parcel.allocator = replica->mail.allocator = allocator;
    replica->copy = session->copy;
    replica->public = (brm_replica){.creature = note->creature,
                                    .kind = (uint32_t)note->number,
                                    .is_player = note->flag,
                                    .owner = BRM_NO_PEER,
                                    .placement = brm_spot_placement(note->place),
                                    .latest = brm_spot_placement(note->place)};
    report(session, replica, (brm_effect){.kind = BRM_EFFECT_APPEAR});
}

// A copy of the session names a creature that this machine knows already.
static void reappear(brm_net *session, net_replica *replica, const message *note)
{
    replica->copy = session->copy;
    replica->public.epoch = 0;
    replica->public.latest = brm_spot_placement(note->place);
    brm_buffer_clear(&replica->parcel);
    brm_buffer_clear(&replica->mail);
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
    uint32_t slot_count = session->def.variable_count + 1;
    end_recall(session, replica);
    if (replica->has_held_deeds) {
        report_held_deeds(session, replica);
    }
    brm_net_release(session, replica);
    replace_doings(session, replica, (byte_reader){0});
    report(session, replica, (brm_effect){.kind = BRM_EFFECT_VANISH});
    for (uint32_t i = 0; i < slot_count; i++) {
        brm_buffer_free(&replica->slots[i]);
    }
    brm_release_array(&session->def.allocator, replica->slots, slot_count, sizeof *replica->slots);
    brm_buffer_free(&replica->doings);
    brm_buffer_free(&replica->parcel);
    brm_buffer_free(&replica->mail);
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
    replica->heir = (brm_peer)note->number;
    brm_net_yield(session, replica);
}

static void take_checkpoint(brm_net *session, net_replica *replica, const message *note)
{
    brm_buffer *patched = &session->scratch;
    if (note->bytes.left == 0) {
        brm_net_cut_mail(replica, note->number);
    } else if (brm_patch_apply(patched, buffer_reader(&replica->parcel), note->bytes,
                               BRM_NET_MAX_PARCEL)) {
        brm_net_check_memory(session, buffer_assign(&replica->parcel, buffer_reader(patched)));
        brm_net_cut_mail(replica, note->number);
    } else if (brm_net_check_memory(session, !patched->failed)) {
        session->info.malformed++;
    }
}

static void take_effect(brm_net *session, net_replica *replica, const message *note)
{
    const char *doing = (const char *)note->bytes.next;
    switch (note->kind) {
    case MESSAGE_BEGIN:
        begin_doing(session, replica, doing);
        break;
    case MESSAGE_END:
        if (strike_out(&replica->doings, doing)) {
            report_doing(session, replica, doing, false);
        }
        break;
    case MESSAGE_ACT:
        report(session, replica, (brm_effect){.kind = BRM_EFFECT_ACT, .name = doing + 1});
        break;
    case MESSAGE_DOINGS:
        replace_doings(session, replica, note->bytes);
        break;
    case MESSAGE_SLOT:
        fill_slot(session, replica, note);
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

void brm_net_hear_of_creature(brm_net *session, const message *note)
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
    note.place = brm_spot_of(known->latest);
    brm_message_put(out, &note);
    note.kind = MESSAGE_GRANT;
    note.number = known->owner;
    brm_message_put(out, &note);
    note.kind = MESSAGE_SLOT;
    for (uint32_t i = 0; i <= session->def.variable_count; i++) {
        note.number = i < session->def.variable_count ? i : NET_LOOK_SLOT;
        note.bytes = buffer_reader(&replica->slots[i]);
        if (note.bytes.left > 0 || note.number == NET_LOOK_SLOT) {
            brm_message_put(out, &note);
        }
    }
    note.kind = MESSAGE_DOINGS;
    note.bytes = buffer_reader(&replica->doings);
    brm_message_put(out, &note);
    brm_buffer_clear(&session->scratch);
    brm_patch_make(&session->scratch, (byte_reader){0}, buffer_reader(&replica->parcel));
    note = brm_net_about(replica, MESSAGE_CHECKPOINT);
    note.bytes = buffer_reader(&session->scratch);
    brm_net_check_memory(session, !session->scratch.failed);
    brm_message_put(out, &note);
    brm_buffer_add(out, replica->mail.bytes, replica->mail.length);
    if (replica->is_recalled) {
        note = brm_net_about(replica, MESSAGE_RECALL);
        note.number = replica->heir;
        brm_message_put(out, &note);
    }
    // So that a position sent before it stopped, and delayed, is not taken for the newest.
    if (replica->path.count > 0) {
        const sample *newest = &replica->path.samples[replica->path.count - 1];
        note = brm_net_about(replica, MESSAGE_REST);
        note.number = (uint64_t)(newest->stamp / BRM_MILLISECOND);
        note.place = brm_spot_of(newest->placement);
        brm_message_put(out, &note);
    }
}

void brm_net_add_sample(net_replica *replica, uint64_t stamp, spot place, bool is_rest,
                        bool is_teleport)
{
    trail *path = &replica->path;
    sample added = {(brm_time)stamp * BRM_MILLISECOND, brm_spot_placement(place), is_rest,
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
