// --host and --join: one meadow on several machines, with a player on each.
#include <bramble/net_enet.h>

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "extension.h"
#include "parties.h"
#include "props.h"
#include "sharing.h"

#define TURN 6.2831853F
#define LEAVING_TIME (2 * BRM_SECOND)
#define ASKING_TIME (5 * BRM_SECOND)

// A deed is its target, whether its teller owned that, and its name.
enum {
    DEED_NAME_AT = 5
};

// The session's settings: all that decides what a new meadow holds.
typedef struct recipe {
    uint8_t seed[8], rabbits[4], no_rabbits;
    char scenario[32];
} recipe;

static char address[300];
static const char *code;
static bool is_founder;
static bool is_time_up; // that of the machine that began the session
static recipe settings;
static brm_enet *enet;
static brm_net *session;
static party parties[PARTY_COUNT];
static brm_peer peers[BRM_NET_MAX_PEERS];
static size_t peer_count;

// `target` is a switch to set, or NULL.
static const char *take_address(void *target, const char *value)
{
    size_t length = strcspn(value, "/");
    if (*address != '\0') {
        return "only one of --host and --join may be given";
    }
    if (length == 0 || length >= sizeof address) {
        return "expected ADDRESS:PORT or ADDRESS:PORT/CODE";
    }
    memcpy(address, value, length);
    code = value[length] == '/' ? value + length + 1 : NULL;
    return target != NULL ? take_switch(target, value) : NULL;
}

__attribute__((format(printf, 2, 3))) static void say(meadow_run *run, const char *format, ...)
{
    char line[128];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    run->note(run, line);
}

static bool complain(const char *cause)
{
    fprintf(stderr, "meadow: cannot %s %s: %s\n", is_founder ? "host on" : "join", address, cause);
    return false;
}

static brm_time real_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * BRM_SECOND + now.tv_nsec / 1000;
}

static brm_net_info describe(void)
{
    brm_net_info info = {.size = sizeof info};
    brm_describe_net(session, &info);
    return info;
}

static bool is_host(void)
{
    brm_net_info info = describe();
    return info.host != BRM_NO_PEER && info.host == info.self;
}

static bool open_session(brm_net_def def)
{
    def.size = sizeof def;
    def.is_host = is_founder;
    def.nonce = (uint32_t)real_time();
    def.send = brm_enet_send;
    def.send_context = enet;
    brm_result result = brm_net_create(&def, &session);
    return result == BRM_OK || complain(brm_result_name(result));
}

static void wait_while(brm_net_state state, brm_time limit)
{
    for (brm_time end = real_time() + limit; describe().state == state && real_time() < end;) {
        brm_enet_update(enet, session, real_time());
        usleep(2000);
    }
}

static void close_session(void)
{
    brm_net_destroy(session);
    session = NULL;
}

// A host tells a machine that has other settings what its own are, so one asks by having none.
static bool ask_for_recipe(void)
{
    brm_world *world = NULL;
    bool is_known = false;
    if (brm_world_create(NULL, &world) == BRM_OK &&
        open_session((brm_net_def){.world = world, .timeout = ASKING_TIME})) {
        wait_while(BRM_NET_JOINING, BRM_TIME_MAX);
        brm_net_info info = describe();
        is_known = info.state == BRM_NET_OTHER_SETTINGS && info.settings_length == sizeof settings;
        if (is_known) {
            memcpy(&settings, info.settings, sizeof settings);
            settings.scenario[sizeof settings.scenario - 1] = '\0';
        } else {
            complain(info.summary);
        }
    }
    close_session();
    brm_world_destroy(world);
    return is_known;
}

static bool configure(meadow_run *run)
{
    char cause[128];
    brm_enet_def transport = {sizeof transport, address, is_founder, code};
    meadow_def *def = &run->def;
    if (*address == '\0') {
        return true;
    }
    if (brm_enet_create(&transport, &enet, cause, sizeof cause) != BRM_OK) {
        return complain(cause);
    }
    run->real_time = true;
    run->seconds = run->has_seconds ? run->seconds : -1;
    if (is_founder) {
        put_u32(settings.seed, (uint32_t)def->seed);
        put_u32(settings.seed + 4, (uint32_t)(def->seed >> 32));
        put_u32(settings.rabbits, def->rabbits);
        settings.no_rabbits = def->no_rabbits;
        snprintf(settings.scenario, sizeof settings.scenario, "%s",
                 def->scenario != NULL ? def->scenario : meadow_scenario_at(0)->name);
        return true;
    }
    if (!ask_for_recipe()) {
        return false;
    }
    def->seed = get_u32(settings.seed) | (uint64_t)get_u32(settings.seed + 4) << 32;
    def->rabbits = get_u32(settings.rabbits);
    def->no_rabbits = settings.no_rabbits != 0;
    def->scenario = settings.scenario;
    return true;
}

static brm_placement placement_of(const meadow_view *view)
{
    return (brm_placement){view->position, atan2f(view->facing.x, view->facing.z) / TURN};
}

static void mirror(meadow *m, const brm_replica *replica, brm_placement placement)
{
    meadow_view view;
    if (!look_at(m, replica->creature, &view)) {
        return;
    }
    view.position = placement.position;
    view.facing = (brm_vec3){sinf(placement.heading * TURN), 0, cosf(placement.heading * TURN)};
    if (replica->look_length > 0) {
        read_condition(replica->look, replica->look_length, &view);
    } else if (is_in_a_party(parties, view.id)) {
        view.flags = 0;
    }
    meadow_mirror(m, &view);
}

static void arrive(void *m, brm_entity creature, const void *bytes, size_t length)
{
    const brm_replica *replica = brm_net_find(session, creature);
    (void)bytes, (void)length;
    mirror(m, replica, replica->latest);
}

static void publish(meadow *m, brm_entity id)
{
    meadow_view view;
    uint8_t look[CONDITION_SIZE];
    if (!look_at(m, id, &view)) {
        brm_net_remove(session, id);
        return;
    }
    brm_net_place(session, id, placement_of(&view), false);
    brm_net_show(session, id, look, write_condition(&view, look));
}

static bool is_mine(meadow_id id)
{
    const brm_replica *replica = brm_net_find(session, id);
    return replica != NULL && replica->is_mine;
}

// The teller does the deed at once; the others do it when the host has accepted it.
static bool allow(meadow_run *run, meadow_id actor, const char *deed, meadow_id target)
{
    uint8_t bytes[CONDITION_SIZE];
    char *name = (char *)bytes + DEED_NAME_AT;
    (void)run;
    // What these make travels as a prop.
    if (session == NULL || strcmp(deed, "lay_trap") == 0 || strcmp(deed, "light_fire") == 0) {
        return true;
    }
    put_u32(bytes, target);
    bytes[4] = is_mine(target);
    snprintf(name, sizeof bytes - DEED_NAME_AT, "%s", deed);
    brm_net_tell(session, actor, bytes, DEED_NAME_AT + strlen(name) + 1);
    return true;
}

// Only what the target's owner does counts, and the target may have changed hands on the way.
static void take_deed(meadow *m, meadow_id actor, const brm_effect *effect)
{
    const uint8_t *bytes = effect->bytes;
    if (effect->length <= DEED_NAME_AT || bytes[effect->length - 1] != '\0') {
        return;
    }
    meadow_id target = get_u32(bytes);
    if (is_mine(target) ? !bytes[4] : effect->teller != describe().self) {
        meadow_do(m, actor, (const char *)bytes + DEED_NAME_AT, target);
    }
}

static void take_effect(void *context, const brm_effect *effect)
{
    meadow_run *run = context;
    const brm_replica *replica = effect->replica;
    meadow_view view;
    if (!look_at(run->meadow, replica->creature, &view)) {
        return;
    }
    bool is_creature = meadow_species_of(run->meadow, view.kind)->walk_speed > 0;
    if (effect->kind == BRM_EFFECT_GRANT && replica->is_player) {
        run->player = replica->owner == describe().self ? view.id : run->player;
    } else if (effect->kind == BRM_EFFECT_GRANT && is_creature && !run->on_terminal && is_host()) {
        say(run, "owner %" PRIu32 " %" PRIu32, view.id, replica->owner);
    } else if (effect->kind == BRM_EFFECT_DEED) {
        take_deed(run->meadow, view.id, effect);
    } else if (effect->kind == BRM_EFFECT_VANISH && describe().state == BRM_NET_LIVE) {
        if (is_creature) {
            put_away(run->meadow, view.id);
        } else {
            meadow_remove(run->meadow, view.id);
        }
    }
}

static void hear_of_prop(void *context, const brm_prop *prop)
{
    meadow_run *run = context;
    meadow_view view;
    if (meadow_look(run->meadow, take_prop(run->meadow, prop), &view) && !run->on_terminal) {
        say(run, "thing %" PRIu32 " %s", view.id, meadow_species_of(run->meadow, view.kind)->name);
    }
    is_time_up |= prop->id == TIME_UP_PROP && prop->length > 0;
}

// `peer` is for a player, and else BRM_NO_PEER.
static brm_result share(meadow *m, meadow_id id, brm_peer peer)
{
    meadow_view view;
    if (!meadow_look(m, id, &view)) {
        return BRM_ERROR_NOT_FOUND;
    }
    brm_creature_def def = {sizeof def,          id,   view.kind, placement_of(&view),
                            peer != BRM_NO_PEER, peer, view.agent};
    return brm_net_spawn(session, &def);
}

static void take_presence(void *context, brm_peer peer, bool is_present)
{
    size_t place = 0;
    if (peer != describe().self && describe().state == BRM_NET_LIVE) {
        say(context, is_present ? "peer %" PRIu32 " joined" : "peer %" PRIu32 " left", peer);
    }
    while (place < peer_count && peers[place] != peer) {
        place++;
    }
    if (is_present && place == peer_count && peer_count < BRM_NET_MAX_PEERS) {
        peers[peer_count++] = peer;
    } else if (!is_present && place < peer_count) {
        peers[place] = peers[--peer_count];
    }
}

static void take_host(void *context, brm_peer host)
{
    static bool has_had_one;
    brm_enet_info info = {.size = sizeof info};
    brm_describe_enet(enet, &info);
    if (has_had_one && host == describe().self) {
        say(context, "this machine is the host now, on port %u", (unsigned)info.port);
    } else if (has_had_one) {
        say(context, "peer %" PRIu32 " is the host now", host);
    }
    has_had_one = true;
    // Before the creatures of a host that has gone are given away.
    if (host == describe().self) {
        brm_net_set_living(session, true);
    }
}

// One an update, since a party looks free until then. With every party taken, a machine has no
// player.
static void admit_a_newcomer(meadow *m)
{
    const party *vacant = find_party(parties, session, BRM_NO_PEER);
    size_t next = 0;
    while (next < peer_count && find_party(parties, session, peers[next]) != NULL) {
        next++;
    }
    if (vacant == NULL || next == peer_count || share(m, vacant->player, peers[next]) != BRM_OK) {
        return;
    }
    for (int i = 0; i < RABBITS_PER_PARTY; i++) {
        share(m, vacant->rabbits[i], BRM_NO_PEER);
        brm_net_hand_over(session, vacant->rabbits[i], peers[next]);
    }
}

// All but the ground: the host shares it, and any other machine waits to be told of it.
static bool share_scenario(meadow *m)
{
    meadow_view view;
    for (meadow_id id = 0; (id = meadow_next(m, id)) != 0 && meadow_look(m, id, &view);) {
        if (view.kind == MEADOW_ROCK || view.kind == MEADOW_WATER || is_in_a_party(parties, id)) {
            continue;
        }
        if (!is_founder) {
            meadow_set_remote(m, id, true, (brm_agent){0});
        } else if (share(m, id, BRM_NO_PEER) != BRM_OK) {
            return complain("the meadow has more in it than a session holds");
        }
    }
    return true;
}

// What the scenario began with, and the host's meadow has since lost.
static void remove_leftovers(meadow *m)
{
    meadow_view view;
    for (meadow_id id = 0; (id = meadow_next(m, id)) != 0 && meadow_look(m, id, &view);) {
        if (view.flags & MEADOW_REMOTE && !is_in_a_party(parties, id) &&
            !brm_net_find(session, id)) {
            meadow_remove(m, id);
        }
    }
}

static void show_code(meadow_run *run)
{
    static char notice[48];
    brm_enet_info info = {.size = sizeof info};
    brm_describe_enet(enet, &info);
    if (*info.code != '\0') {
        snprintf(notice, sizeof notice, "join code %s", info.code);
        run->notice = notice;
        say(run, "%s", notice);
        say(run, "others give --join ADDRESS:%u/%s", (unsigned)info.port, info.code);
    }
}

static bool start(meadow_run *run)
{
    meadow *m = run->meadow;
    if (*address == '\0') {
        return true;
    }
    brm_handover_def handover = meadow_handover(m);
    handover.arrive = arrive;
    if (!make_parties(m, parties)) {
        return complain("the meadow has no room for more players");
    }
    run->player = parties[0].player;
    meadow_set_machine(m, BRM_HOST_PEER);
    if (!open_session((brm_net_def){.world = meadow_world(m),
                                    .settings = &settings,
                                    .settings_length = sizeof settings,
                                    .handover = &handover,
                                    .effect = take_effect,
                                    .presence = take_presence,
                                    .host = take_host,
                                    .prop = hear_of_prop,
                                    .context = run}) ||
        !share_scenario(m)) {
        return false;
    }
    if (is_founder) {
        say(run, "listening on %s", brm_enet_address(enet));
        show_code(run);
        return true;
    }
    wait_while(BRM_NET_JOINING, BRM_TIME_MAX);
    if (describe().state != BRM_NET_LIVE) {
        return complain(describe().summary);
    }
    remove_leftovers(m);
    meadow_set_machine(m, describe().self);
    say(run, "joined %s as peer %" PRIu32, brm_enet_address(enet), describe().self);
    return true;
}

static bool poll_session(meadow_run *run)
{
    meadow *m = run->meadow;
    const brm_replica *replica;
    meadow_view player;
    if (session == NULL) {
        return true;
    }
    for (uint32_t i = 0; (replica = brm_net_replica(session, i)); i++) {
        if (replica->is_mine) {
            publish(m, replica->creature);
        }
    }
    share_props(m, session, is_host());
    if (is_host()) {
        admit_a_newcomer(m);
    }
    // The host stays a candidate even when its player is down, or the meadow would empty.
    bool is_down = meadow_look(m, run->player, &player) && player.flags & MEADOW_SPENT;
    brm_net_set_living(session, is_host() || !is_down);
    brm_enet_update(enet, session, real_time());
    for (uint32_t i = 0; (replica = brm_net_replica(session, i)); i++) {
        if (!replica->is_mine) {
            mirror(m, replica, replica->placement);
        }
    }
    brm_net_info info = describe();
    if (info.state != BRM_NET_LIVE) {
        say(run, "the session is over: %s", info.summary);
        run->is_over = true;
    } else if (is_time_up && !run->has_seconds) {
        say(run, "the host's time is up");
        run->is_over = true;
    }
    return info.state == BRM_NET_LIVE || info.state == BRM_NET_HOST_GONE;
}

static void finish(meadow_run *run)
{
    double played = (double)meadow_now(run->meadow) / BRM_SECOND + 1.0 / MEADOW_STEPS_PER_SECOND;
    if (session != NULL) {
        if (is_founder && run->has_seconds && played >= run->seconds) {
            brm_net_set_prop(session, 0, &(brm_prop){TIME_UP_PROP, "", 1});
        }
        brm_net_leave(session);
        wait_while(BRM_NET_LIVE, LEAVING_TIME);
    }
    close_session();
}

static void clean_up(void)
{
    brm_enet_destroy(enet);
}

static const flag flags[] = {
    {"host", "ADDRESS:PORT", "let others join, with the code that it prints; port 0 picks one",
     take_address, &is_founder},
    {"join", "ADDRESS:PORT/CODE", "play in that host's meadow; on loopback, no code is needed",
     take_address, NULL},
    {0},
};

const meadow_extension online_extension = {.flags = flags,
                                           .configure = configure,
                                           .start = start,
                                           .poll = poll_session,
                                           .allow = allow,
                                           .finish = finish,
                                           .clean_up = clean_up};
