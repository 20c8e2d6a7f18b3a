// Real processes on loopback, which are killed and stopped. BRAMBLE_STALL sets the seconds of a
// stall.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "station.h"
#include "support/test.h"

enum {
    PIGS = 20
};

// This process watches, as peer 2. The pigs are the host's, or peer 1's.
static struct {
    char code[BRM_JOIN_CODE_SIZE], address[32];
    int pipe[2];
    brm_peer owner;
    pid_t children[2];
    station watcher;
} party;

static void play_frame(station *self)
{
    station_frame(self, real_time());
    usleep(FRAME);
}

#define PLAY_UNTIL(self, condition)                              \
    for (brm_time end = real_time() + PATIENCE; !(condition);) { \
        assert_true(real_time() < end);                          \
        play_frame(self);                                        \
    }

static void play_host(const void *unused)
{
    static station host;
    (void)unused;
    if (!station_open(&host, "127.0.0.1:0", true, party.code)) {
        return;
    }
    snprintf(party.address, sizeof party.address, "%s", brm_enet_address(host.enet));
    bool is_told = write(party.pipe[1], party.address, sizeof party.address) > 0;
    for (brm_peer peer = 0; is_told; play_frame(&host)) {
        if (peer > 2 || spawn_player(&host.game, peer, 100.0F * (float)peer) != BRM_OK) {
            continue;
        }
        for (brm_entity id = 1; peer == party.owner && id <= PIGS; id++) {
            spawn_pig(&host.game, id, 100.0F * (float)peer);
        }
        if (peer++ == 1) {
            is_told = write(party.pipe[1], "", 1) > 0;
        }
    }
}

static void play_guest(const void *unused)
{
    static station guest;
    (void)unused;
    if (!station_open(&guest, party.address, false, party.code)) {
        return;
    }
    for (;;) {
        play_frame(&guest);
        if (brm_net_find_prop(guest.game.session, 1) && !brm_net_find_prop(guest.game.session, 2)) {
            brm_net_set_prop(guest.game.session, 0, &(brm_prop){2, "echo", 4});
        }
    }
}

static bool all_move(const float *marks)
{
    for (brm_entity id = 1; id <= PIGS; id++) {
        const brm_replica *known = brm_net_find(party.watcher.game.session, id);
        if (known == NULL || known->placement.position.z <= marks[id]) {
            return false;
        }
    }
    return true;
}

static void gather(brm_peer owner)
{
    char signal;
    party.owner = owner;
    assert_int_equal(brm_enet_make_code(party.code), BRM_OK);
    assert_int_equal(pipe(party.pipe), 0);
    start_child(&party.children[0], play_host, NULL);
    close(party.pipe[1]);
    assert_int_equal(read(party.pipe[0], party.address, sizeof party.address),
                     sizeof party.address);
    start_child(&party.children[1], play_guest, NULL);
    assert_int_equal(read(party.pipe[0], &signal, 1), 1);
    close(party.pipe[0]);
    after_test(station_close, &party.watcher);
    assert_true(station_open(&party.watcher, party.address, false, party.code));
    const machine *game = &party.watcher.game;
    PLAY_UNTIL(&party.watcher, game->pigs[FIRST_PLAYER + 2].exists && game->pigs[PIGS].blows >= 2);
    assert_int_equal(brm_net_find(game->session, PIGS)->owner, owner);
}

// Returns how long it is until every pig is seen to walk on under another owner.
static brm_time wait_for_takeover(void)
{
    float marks[PIGS + 1] = {0};
    brm_time start = real_time();
    for (bool is_waiting = true; is_waiting || !all_move(marks); play_frame(&party.watcher)) {
        assert_true(real_time() - start < PATIENCE);
        is_waiting = false;
        for (brm_entity id = 1; id <= PIGS; id++) {
            const brm_replica *known = brm_net_find(party.watcher.game.session, id);
            assert_non_null(known);
            marks[id] = known->owner == party.owner ? known->placement.position.z : marks[id];
            is_waiting |= known->owner == party.owner;
        }
    }
    return real_time() - start;
}

static int next_blows[PIGS + 1];

static void check_blow(machine *self, const brm_effect *effect)
{
    blow deed;
    if (effect->kind == BRM_EFFECT_DEED) {
        memcpy(&deed, effect->bytes, sizeof deed);
        assert_int_equal(deed.chops, self->pigs[effect->replica->creature].last_blow + 1);
        next_blows[effect->replica->creature]++;
    }
}

static void watch_blows(void)
{
    memset(next_blows, 0, sizeof next_blows);
    party.watcher.game.on_effect = check_blow;
}

static void kill_the_owner(brm_peer owner)
{
    gather(owner);
    watch_blows();
    end_child(&party.children[owner]);
    brm_time took = wait_for_takeover();
    print_message("moving again after %d ms\n", (int)(took / BRM_MILLISECOND));
    assert_true(took < 3 * BRM_SECOND);
    int so_far = next_blows[PIGS];
    PLAY_UNTIL(&party.watcher, next_blows[PIGS] > so_far);
    assert_int_equal(machine_info(&party.watcher.game).host, 1 - owner);
}

TEST(creatures_move_again_within_three_seconds_of_a_guests_death)
{
    kill_the_owner(1);
}

TEST(creatures_move_again_within_three_seconds_of_the_hosts_death)
{
    kill_the_owner(0);
}

static bool is_whole(void)
{
    brm_net_info info = machine_info(&party.watcher.game);
    return info.host == 0 && info.peers == 3 && info.creatures == PIGS + 3;
}

// `number` 2 is this process.
static void stall(brm_peer number, brm_time duration)
{
    gather(number % 2);
    watch_blows();
    if (number == 2) {
        usleep((useconds_t)duration);
    } else {
        kill(party.children[number], SIGSTOP);
        brm_time until = real_time() + duration;
        wait_for_takeover();
        while (real_time() < until) {
            play_frame(&party.watcher);
        }
        kill(party.children[number], SIGCONT);
    }
    // It hears, and is heard.
    brm_net *session = party.watcher.game.session;
    PLAY_UNTIL(&party.watcher, is_whole());
    assert_int_equal(brm_net_set_prop(session, 0, &(brm_prop){1, "x", 1}), BRM_OK);
    PLAY_UNTIL(&party.watcher, brm_net_find_prop(session, 2) != NULL);
    assert_true(is_whole());
    int so_far = next_blows[PIGS];
    PLAY_UNTIL(&party.watcher, next_blows[PIGS] > so_far);
    assert_int_equal(machine_info(&party.watcher.game).resets, 0);
}

static brm_time stall_time(void)
{
    const char *asked = getenv("BRAMBLE_STALL");
    return asked != NULL ? strtol(asked, NULL, 10) * BRM_SECOND : 0;
}

// By default, only for as long as it takes to be replaced.
TEST(a_host_that_is_stopped_comes_back_and_is_the_host_again)
{
    stall(0, stall_time());
}

TEST(a_guest_that_is_stopped_comes_back)
{
    stall(1, stall_time());
}

TEST(a_guest_that_sleeps_misses_nothing)
{
    stall(2, stall_time() > 0 ? stall_time() : 1200 * BRM_MILLISECOND);
}
