// Links that go silent, and stores that fill up.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client.h"
#include "relay.h"
#include "server.h"
#include "support/test.h"
#include "worker.h"

enum {
    AGENTS = 24
};

#define LEASE BRM_SECOND

static worker only;
static int refusals;

static void play_frame(void)
{
    brm_result result = brm_fleet_update(only.fleet);
    assert_true(result == BRM_OK || result == BRM_ERROR_IO);
    refusals += result != BRM_OK;
    only.game_time += BRM_SECOND / 30;
    assert_int_equal(brm_step(only.world, only.game_time), BRM_OK);
    usleep(10000);
}

static void join(const char *url)
{
    brm_fleet_def def = {.url = url, .lease = LEASE, .checkpoint_interval = LEASE / 5};
    refusals = 0;
    after_test(worker_close, &only);
    assert_int_equal(worker_open(&only, AGENTS, def), BRM_OK);
}

// Until it has every creature, and has saved as many zones as there are.
static void play_until_well(void)
{
    uint64_t before = worker_info(&only).checkpoints;
    PLAY_UNTIL(worker_info(&only).creatures == AGENTS &&
               worker_info(&only).checkpoints >= before + ZONES);
}

static void assert_recovers_within_three_leases(void)
{
    brm_time start = real_time();
    play_until_well();
    print_message("well again after %d ms\n", (int)((real_time() - start) / BRM_MILLISECOND));
    assert_true(real_time() - start < 3 * LEASE);
    assert_int_equal(only.agents_made, AGENTS);
    assert_int_equal(refusals, 0);
}

TEST(a_silent_connection_is_replaced)
{
    join(start_relay(start_server()));
    play_until_well();
    play_until_well();
    silence_connections();
    assert_recovers_within_three_leases();

    set_outage(true);
    silence_connections();
    PLAY_UNTIL(worker_info(&only).zones == 0);
    // The client holds its lock while it dials, and no update may wait for that.
    brm_time end = real_time() + LEASE;
    int frames = 0;
    for (; real_time() < end; frames++) {
        play_frame();
    }
    assert_true(frames > 20);
    assert_non_null(strstr(worker_info(&only).last_error, "cannot reach the server"));
    set_outage(false);
    assert_recovers_within_three_leases();
}

// A server refuses writes once it is past its limit. An account takes back the one that passes it.
static const char server_limit[] = "STORE_SIZE: 1048576\n";
#define ACCOUNT_LIMIT(bytes)                                           \
    "no_auth_user: w\naccounts { game { jetstream { max_file: " #bytes \
    " }, users: [{ user: w, password: w }] } }\n"
static const char account_limit[] = ACCOUNT_LIMIT(1048576);

// With that many bytes or, for SIZE_MAX, all that it will take.
static void add_ballast(jsCtx *client, size_t total)
{
    static const char bytes[32768];
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = "ballast";
    assert_int_equal(js_AddStream(NULL, client, &config, NULL, NULL), NATS_OK);
    for (size_t size = sizeof bytes; size > 0 && total >= size;) {
        bool fits = js_Publish(NULL, client, "ballast", bytes, (int)size, NULL, NULL) == NATS_OK;
        total -= fits ? size : 0;
        size /= fits ? 1 : 2;
    }
}

static void make_room(jsCtx *client)
{
    assert_int_equal(js_PurgeStream(client, "ballast", NULL, NULL), NATS_OK);
    play_until_well();
    refusals = 0;
    play_until_well();
    assert_int_equal(refusals, 0);
    assert_int_equal(only.agents_made, AGENTS);
}

static void outgrow_the_store(const char *settings)
{
    const char *url = start_server_with(settings);
    jsCtx *client = open_client(url);
    add_ballast(client, 950000);
    join(url);
    play_until_well();
    play_until_well();
    // Zone 0 then needs three parts, and there is room for one or two.
    only.data_size = 80000;
    PLAY_UNTIL(refusals >= 8);
    print_message("%s\n", worker_info(&only).last_error);
    assert_non_null(strstr(worker_info(&only).last_error, "resource"));
    assert_int_equal(count_messages(client, "bramble_parts"), ZONES);
    assert_int_equal(worker_info(&only).leases_lost, 0);
    make_room(client);
    assert_int_equal(count_messages(client, "bramble_parts"), ZONES + 2);
}

TEST(a_checkpoint_that_does_not_fit_is_an_error_and_leaves_nothing_behind)
{
    outgrow_the_store(server_limit);
}

TEST(nor_does_one_that_is_too_much_for_its_account)
{
    outgrow_the_store(account_limit);
}

static void fill_the_store(const char *settings, void (*fill)(jsCtx *client))
{
    const char *url = start_server_with(settings);
    jsCtx *client = open_client(url);
    brm_value one = brm_int(1);
    join(url);
    play_until_well();
    play_until_well();
    fill(client);
    assert_int_equal(brm_fleet_post(only.fleet, 0, 1, "poke", &one, 1), BRM_OK);
    PLAY_UNTIL(worker_info(&only).zones == 0);
    refusals = 0;
    PLAY_UNTIL(refusals > 0 && strstr(worker_info(&only).last_error, "resource") != NULL);
    assert_int_equal(count_messages(client, "bramble_parts"), ZONES);
    make_room(client);
    assert_int_equal(worker_read(&only, 1, "pokes"), 1);
}

static void fill_server(jsCtx *client)
{
    add_ballast(client, SIZE_MAX);
}

TEST(a_full_server_is_an_error_until_there_is_room)
{
    fill_the_store(server_limit, fill_server);
}

static void lower_account_limit(jsCtx *client)
{
    add_ballast(client, 600000);
    reload_server(ACCOUNT_LIMIT(500000));
    while (js_Publish(NULL, client, "ballast", "x", 1, NULL, NULL) == NATS_OK) {
        usleep(10000);
    }
}

TEST(an_account_past_its_limit_loses_no_zone_and_no_event)
{
    fill_the_store(account_limit, lower_account_limit);
}
