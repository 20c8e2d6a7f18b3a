// Eight machines on a bad network, hosts among them, which die, join, leave, crash, stall and are
// cut off. BRAMBLE_SEEDS sets how many runs there are.
#include <stdlib.h>
#include <string.h>

#include "party.h"

enum {
    PIGS = 6,
    TURNS = 24,
    MAX_GRANTS = 4096,
    MAX_DEEDS = 1024,
};

#define TURN (400 * BRM_MILLISECOND)
// Long enough for any host to have heard of a change, though it had to be elected first.
#define STEADY (8 * BRM_SECOND)

#define CHECK(condition)                                                                        \
    do {                                                                                        \
        if (!(condition)) {                                                                     \
            fail_msg("seed %d at %d ms: %s", run.seed, (int)(run.net->now / 1000), #condition); \
        }                                                                                       \
    } while (0)

typedef struct grant {
    uint64_t epoch;
    brm_entity creature;
    brm_peer owner;
} grant;

typedef struct witness {
    bool is_living, is_leaving;
    bool has_wavered; // it has not been a candidate all along
    brm_time changed_at, healed_at;
    // Since it joined, or was reset.
    uint32_t deeds[MAX_DEEDS]; // serials
    int deed_count;
    blow last[PIGS + 1], before_reset[PIGS + 1];
} witness;

static struct {
    network *net;
    int seed;
    bool has_partitions, has_drops;
    grant grants[MAX_GRANTS]; // a hash table
    witness endpoints[MACHINES];
} run;

// Over all seeds, to show that the hard cases came up.
static struct {
    int grants, rival_owners, rival_hosts, hosts_killed, resets, destroyed, blows;
} seen;

static bool is_live(int number)
{
    const machine *game = MACHINE(run.net, number);
    return game->session != NULL && machine_info(game).state == BRM_NET_LIVE;
}

static bool is_host(int number)
{
    const machine *game = MACHINE(run.net, number);
    return is_live(number) && machine_info(game).host == machine_info(game).self;
}

static int number_of(const machine *self)
{
    return (int)((const endpoint *)self - run.net->endpoints);
}

// Every machine sees a pig's blows numbered one after another, from owners that never overlap.
static void check_deed(witness *self, const brm_effect *effect)
{
    blow deed;
    blow *last = &self->last[effect->replica->creature];
    memcpy(&deed, effect->bytes, sizeof deed);
    CHECK(deed.striker == effect->teller);
    CHECK(last->serial == 0 || (deed.chops == last->chops + 1 && deed.epoch >= last->epoch));
    // Only a partition undoes what a machine that is still there has seen.
    CHECK(run.has_partitions || deed.chops > self->before_reset[effect->replica->creature].chops);
    CHECK(self->deed_count < MAX_DEEDS);
    self->deeds[self->deed_count++] = deed.serial;
    *last = deed;
}

// On any machine, in any half of the session, an epoch means one grant.
static void check_grant(const brm_replica *known)
{
    size_t place = (size_t)(known->epoch * 0x9e3779b97f4a7c15U >> 52);
    for (size_t tries = 0; run.grants[place].epoch != 0 && run.grants[place].epoch != known->epoch;
         tries++) {
        CHECK(tries < MAX_GRANTS);
        place = (place + 1) % MAX_GRANTS;
    }
    grant *first = &run.grants[place];
    if (first->epoch == 0) {
        *first = (grant){known->epoch, known->creature, known->owner};
        seen.grants++;
    }
    CHECK(first->creature == known->creature && first->owner == known->owner);
}

static void check_effect(machine *self, const brm_effect *effect)
{
    int number = number_of(self);
    if (effect->kind == BRM_EFFECT_GRANT) {
        check_grant(effect->replica);
    } else if (effect->kind == BRM_EFFECT_DEED) {
        check_deed(&run.endpoints[number], effect);
    } else if (effect->kind == BRM_EFFECT_VANISH && !effect->replica->is_player &&
               is_host(number)) {
        seen.destroyed++;
        for (int i = 0; i < MACHINES && !run.has_partitions; i++) {
            const witness *other = &run.endpoints[i];
            bool is_steady = run.net->now - other->changed_at > (i == number ? 0 : STEADY);
            CHECK(!(is_live(i) && other->is_living && !other->is_leaving && is_steady));
        }
    }
}

static void forget_deeds(machine *self)
{
    witness *own = &run.endpoints[number_of(self)];
    seen.resets++;
    own->deed_count = 0;
    memcpy(own->before_reset, own->last, sizeof own->last);
    memset(own->last, 0, sizeof own->last);
}

static void add_player(machine *self, brm_peer peer, bool is_present)
{
    CHECK(peer < FIRST_PLAYER);
    if (is_present && is_host(number_of(self))) {
        spawn_player(self, peer, (float)roll(&run.net->luck, 100));
    }
}

// Some come back from a crash as themselves.
static void join(int number)
{
    network *net = run.net;
    brm_net_def def = {.identity = number % 2 == 0 ? (uint64_t)number + 1 : 0,
                       .timeout = run.has_drops ? 2500 * BRM_MILLISECOND : 0};
    machine_close(MACHINE(net, number));
    for (int i = 0; i < MACHINES; i++) {
        net->joins = is_host(i) ? i : net->joins;
    }
    machine *game = network_add(net, number, &def);
    game->on_effect = check_effect;
    game->on_presence = add_player;
    game->on_reset = forget_deeds;
    game->ring = PIGS;
    run.endpoints[number] =
        (witness){.is_living = true, .has_wavered = net->now > 0, .changed_at = net->now};
}

static bool has_company(int number)
{
    for (int i = 0; i < MACHINES; i++) {
        if (i != number && is_live(i) && !run.endpoints[i].is_leaving) {
            return true;
        }
    }
    return false;
}

static void disturb(int number, int way)
{
    network *net = run.net;
    machine *game = MACHINE(net, number);
    witness *own = &run.endpoints[number];
    if (!is_live(number) &&
        (game->session == NULL || way < 3 || machine_info(game).state != BRM_NET_JOINING)) {
        join(number);
    } else if (way >= 7 && run.has_partitions) {
        net->endpoints[number].is_stalled = way == 7;
        net->endpoints[number].side = way == 7 ? 0 : way - 7;
        own->healed_at = net->now + roll(&net->luck, 7000) * BRM_MILLISECOND;
    } else if (way < 4 || !has_company(number)) {
        own->is_living ^= true;
        own->has_wavered = true;
        own->changed_at = net->now;
        brm_net_set_living(game->session, own->is_living);
    } else if (way == 4) {
        own->is_leaving = own->has_wavered = true;
        brm_net_leave(game->session);
    } else {
        own->has_wavered = true;
        seen.hosts_killed += is_host(number);
        network_crash(net, number);
    }
}

static void count_rivals(void)
{
    int hosts = 0;
    for (int i = 0; i < MACHINES; i++) {
        hosts += is_host(i);
    }
    seen.rival_hosts += hosts > 1;
    for (brm_entity id = 1; id <= PIGS; id++) {
        int thinkers = 0;
        for (int i = 0; i < MACHINES; i++) {
            const brm_replica *known = brm_net_find(MACHINE(run.net, i)->session, id);
            thinkers += known != NULL && known->is_mine;
        }
        seen.rival_owners += thinkers > 1;
    }
}

static void take_turn(bool is_calm)
{
    network *net = run.net;
    for (int i = 0; i < MACHINES; i++) {
        if (is_calm || net->now >= run.endpoints[i].healed_at) {
            net->endpoints[i].side = 0;
            net->endpoints[i].is_stalled = false;
        }
        // The machine that it asked has gone.
        if (MACHINE(net, i)->session != NULL &&
            machine_info(MACHINE(net, i)).state == BRM_NET_JOINING &&
            net->now - run.endpoints[i].changed_at > 2 * BRM_SECOND) {
            join(i);
        }
    }
    // Some seeds are deadly enough to leave no candidate.
    for (int i = 0; !is_calm && i < 1 + run.seed % 3; i++) {
        int number = roll(&net->luck, MACHINES);
        disturb(number, roll(&net->luck, 10));
    }
    for (int i = 0; !is_calm && i < MACHINES; i++) {
        if (is_host(i) && !net->endpoints[i].is_stalled) {
            brm_entity id = 1 + (brm_entity)roll(&net->luck, PIGS);
            brm_net_hand_over(MACHINE(net, i)->session, id, (brm_peer)roll(&net->luck, 12));
            if (roll(&net->luck, 10) == 0) {
                disturb(i, 4 + roll(&net->luck, 6));
            }
        }
    }
    network_run(net, TURN);
    count_rivals();
}

static bool is_running(const machine *owner, brm_agent agent, const char *node)
{
    brm_status status = BRM_READY;
    brm_get_status(owner->world, agent, brm_find_node(owner->world, owner->tree, node), &status);
    return status == BRM_RUNNING;
}

// NULL if the pig was destroyed.
static const machine *find_owner(brm_entity id)
{
    const machine *owner = NULL;
    for (int i = 0; i < MACHINES; i++) {
        const brm_replica *known = brm_net_find(MACHINE(run.net, i)->session, id);
        if (known != NULL && known->is_mine) {
            CHECK(owner == NULL);
            owner = MACHINE(run.net, i);
        }
    }
    return owner;
}

static void check_agreement(brm_entity id)
{
    const machine *owner = find_owner(id);
    const brm_replica *truth = owner != NULL ? brm_net_find(owner->session, id) : NULL;
    for (int i = 0; i < MACHINES; i++) {
        const brm_replica *known = brm_net_find(MACHINE(run.net, i)->session, id);
        const pig *shown = &MACHINE(run.net, i)->pigs[id];
        CHECK(!is_live(i) || (known != NULL) == (truth != NULL));
        CHECK(truth != NULL || run.endpoints[i].has_wavered || run.has_drops);
        if (!is_live(i) || truth == NULL) {
            continue;
        }
        CHECK(known->owner == truth->owner && known->epoch == truth->epoch);
        CHECK(shown->chops == machine_read(owner, id, "chops"));
        CHECK(run.endpoints[i].last[id].serial == 0 ||
              run.endpoints[i].last[id].chops == shown->chops);
        CHECK(shown->walking == is_running(owner, truth->agent, "walk"));
        CHECK(shown->calm == is_running(owner, truth->agent, "calm"));
        CHECK(shown->cross == is_running(owner, truth->agent, "cross"));
        CHECK(known->placement.position.x == truth->placement.position.x);
        CHECK(known->placement.position.z == truth->placement.position.z);
    }
}

// The blows are of depths 1, 2, 3 and so on, so one lost cannot hide one repeated.
static void check_wounds(brm_entity striker, brm_entity victim)
{
    const machine *owners[] = {find_owner(striker), find_owner(victim)};
    if (owners[0] != NULL && owners[1] != NULL) {
        int32_t blows = machine_read(owners[0], striker, "chops");
        CHECK(machine_read(owners[1], victim, "wounds") == blows);
        CHECK(machine_read(owners[1], victim, "depths") == blows * (blows + 1) / 2);
        seen.blows += blows;
    }
}

static void check_one_history(int number, int other)
{
    const witness *a = &run.endpoints[number];
    const witness *b = &run.endpoints[other];
    CHECK(machine_info(MACHINE(run.net, number)).host ==
          machine_info(MACHINE(run.net, other)).host);
    for (int i = 1; i <= a->deed_count && i <= b->deed_count; i++) {
        CHECK(a->deeds[a->deed_count - i] == b->deeds[b->deed_count - i]);
    }
}

static void check_the_end(void)
{
    int hosts = 0;
    for (int i = 0; i < MACHINES; i++) {
        hosts += is_host(i);
        for (int j = 0; j < i; j++) {
            if (is_live(i) && is_live(j)) {
                check_one_history(i, j);
            }
        }
        if (is_live(i)) {
            brm_net_info info = machine_info(MACHINE(run.net, i));
            CHECK(info.malformed + info.minds_lost == 0 && !run.endpoints[i].is_leaving);
        }
    }
    CHECK(hosts == 1);
    for (brm_entity id = 1; id <= PIGS; id++) {
        check_agreement(id);
        check_wounds(id, id % PIGS + 1);
    }
}

static void play(int seed)
{
    network *net = network_open((uint64_t)seed);
    memset(&run, 0, sizeof run);
    run.net = net;
    run.seed = seed;
    run.has_partitions = seed % 4 != 0;
    run.has_drops = seed % 4 == 3;
    net->loss = 20;
    net->duplication = 10;
    net->delay = 20 * BRM_MILLISECOND;
    net->jitter = 200 * BRM_MILLISECOND;
    for (int i = 0; i < MACHINES; i++) {
        join(i);
    }
    for (int i = 0; i < MACHINES; i++) {
        while (!is_live(i)) {
            CHECK(net->now < STEADY);
            network_run(net, net->frame);
        }
    }
    for (brm_entity id = 1; id <= PIGS; id++) {
        CHECK(spawn_pig(MACHINE(net, 0), id, (float)roll(&net->luck, 100)) == BRM_OK);
    }
    network_run(net, BRM_SECOND);
    // A machine cannot keep a creature that it has never heard of.
    for (int i = 0; i < MACHINES; i++) {
        while (!MACHINE(net, i)->pigs[PIGS].exists) {
            CHECK(net->now < 2 * STEADY);
            network_run(net, net->frame);
        }
    }
    for (int turn = 0; turn <= TURNS; turn++) {
        take_turn(turn == TURNS);
    }
    for (int i = 0; i < MACHINES; i++) {
        MACHINE(net, i)->is_idle = true;
    }
    network_run(net, STEADY);
    // Else a pig could still be waiting for a machine that has crashed.
    for (int i = 0; i < MACHINES; i++) {
        brm_net_set_living(MACHINE(net, i)->session, true);
    }
    network_run(net, STEADY / 2);
    settle(net);
    // No wait is long enough for every run of losses.
    net->loss = 0;
    network_run(net, STEADY / 2);
    check_the_end();
    network_close(net);
}

TEST(one_owner_no_loss_each_blow_once_and_agreement_in_the_end)
{
    const char *asked = getenv("BRAMBLE_SEEDS");
    long seeds = asked != NULL ? strtol(asked, NULL, 10) : 1000;
    for (int seed = 1; seed <= seeds; seed++) {
        play(seed);
    }
    print_message("%ld seeds: %d hosts killed, %d grants, %d blows, %d destroyed; sightings of two "
                  "thinkers %d, and of two hosts %d; %d resets\n",
                  seeds, seen.hosts_killed, seen.grants, seen.blows, seen.destroyed,
                  seen.rival_owners, seen.rival_hosts, seen.resets);
    assert_true(seen.grants > 10 * seeds && seen.blows > 50 * seeds && seen.hosts_killed > seeds);
    assert_true(seen.rival_owners > seeds && seen.rival_hosts > seeds / 2 && seen.destroyed > 0);
}
