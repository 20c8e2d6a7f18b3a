// Workers in this process, taking turns.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client.h"
#include "server.h"
#include "support/test.h"
#include "worker.h"

enum {
    AGENTS = 120
};

static worker workers[2];

static brm_fleet_def quick(const char *url)
{
    return (brm_fleet_def){
        .url = url, .lease = BRM_SECOND, .checkpoint_interval = 200 * BRM_MILLISECOND};
}

static worker *join(int number, brm_fleet_def def)
{
    after_test(worker_close, &workers[number]);
    assert_int_equal(worker_open(&workers[number], AGENTS, def), BRM_OK);
    return &workers[number];
}

static void play_frame(void)
{
    for (size_t i = 0; i < COUNT(workers); i++) {
        if (workers[i].fleet != NULL) {
            worker_frame(&workers[i]);
        }
    }
    usleep(10000);
}

static void join_both(void)
{
    brm_fleet_def def = quick(start_server());
    join(0, def);
    PLAY_UNTIL(worker_info(&workers[0]).creatures == AGENTS &&
               worker_read(&workers[0], 1, "age") > 0);
    join(1, def);
    PLAY_UNTIL(worker_info(&workers[0]).zones == ZONES / 2 &&
               worker_info(&workers[1]).zones == ZONES / 2);
}

// One that is on that worker, in the zone where it began.
static brm_entity creature_on(const worker *holder)
{
    brm_entity id = 1;
    while (brm_fleet_find(holder->fleet, id, NULL) == BRM_NO_ZONE) {
        id++;
    }
    return id;
}

TEST(zones_are_shared_on_joining_and_handed_back_on_leaving)
{
    join_both();
    brm_entity id = creature_on(&workers[1]);
    assert_int_equal(workers[1].agents_made, 0);
    assert_int_equal(worker_info(&workers[1]).creatures, AGENTS / 2);
    int32_t age = worker_read(&workers[1], id, "age");
    assert_true(age > 0);
    worker_close(&workers[1]);
    PLAY_UNTIL(worker_read(&workers[0], id, "age") >= 0);
    assert_int_equal(worker_read(&workers[0], id, "age"), age);
    PLAY_UNTIL(worker_info(&workers[0]).creatures == AGENTS);
}

TEST(an_event_finds_its_creature_and_follows_one_that_moved)
{
    join_both();
    brm_entity mover = creature_on(&workers[0]);
    brm_entity other = creature_on(&workers[1]);
    uint32_t from = brm_fleet_find(workers[0].fleet, mover, NULL);
    uint32_t to = brm_fleet_find(workers[1].fleet, other, NULL);
    brm_value three = brm_int(3);
    assert_int_equal(brm_fleet_post(workers[0].fleet, to, 0, "poke", &three, 1), BRM_OK);
    PLAY_UNTIL(worker_read(&workers[1], other, "pokes") == 3);
    assert_int_equal(brm_fleet_move(workers[1].fleet, mover, to), BRM_ERROR_STALE);
    assert_int_equal(brm_fleet_move(workers[0].fleet, mover, to), BRM_OK);
    assert_int_equal(brm_fleet_post(workers[1].fleet, from, mover, "poke", &three, 1), BRM_OK);
    assert_int_equal(brm_fleet_post(workers[1].fleet, to, other, "no_such_event", NULL, 0), BRM_OK);
    PLAY_UNTIL(worker_read(&workers[1], mover, "pokes") > 0 &&
               worker_info(&workers[1]).undelivered > 0);
    assert_int_equal(worker_read(&workers[1], mover, "pokes"), 3);
    assert_int_equal(worker_read(&workers[0], mover, "pokes"), -1);
    assert_int_equal(worker_info(&workers[1]).undelivered, 1);
}

TEST(an_event_does_not_overtake_a_creature_on_its_way_to_the_zone)
{
    brm_fleet_def def = quick(start_server());
    def.checkpoint_interval = 2 * BRM_SECOND;
    worker *only = join(0, def);
    brm_value three = brm_int(3);
    PLAY_UNTIL(worker_info(only).checkpoints >= ZONES);
    assert_ok(brm_fleet_move(only->fleet, 1, 5));
    assert_ok(brm_fleet_post(only->fleet, 5, 1, "poke", &three, 1));
    PLAY_UNTIL(worker_read(only, 1, "pokes") > 0 || worker_info(only).undelivered > 0);
    assert_int_equal(worker_read(only, 1, "pokes"), 3);
}

TEST(events_that_arrive_together_are_each_heard)
{
    worker *only = join(0, quick(start_server()));
    PLAY_UNTIL(worker_read(only, 1, "age") > 0);
    for (int32_t times = 1; times <= 100; times *= 10) {
        brm_value data = brm_int(times);
        assert_int_equal(brm_fleet_post(only->fleet, 0, 1, "poke", &data, 1), BRM_OK);
    }
    PLAY_UNTIL(worker_read(only, 1, "pokes") > 0);
    assert_int_equal(worker_read(only, 1, "pokes"), 111);

    brm_value times[] = {brm_int(5), brm_int(1000)};
    brm_value jabs = brm_list((brm_value[]){brm_struct(times, 1), brm_struct(times + 1, 1)}, 2);
    assert_int_equal(brm_fleet_post(only->fleet, 0, 1, "flurry", &jabs, 1), BRM_OK);
    PLAY_UNTIL(worker_read(only, 1, "pokes") > 111);
    assert_int_equal(worker_read(only, 1, "pokes"), 1111);
}

// The second worker's lease is far shorter, so it takes zones that the first still believes its
// own.
TEST(a_replaced_worker_is_fenced_whatever_its_clock_says)
{
    brm_fleet_def def = quick(start_server());
    def.lease = 4 * BRM_SECOND;
    worker *old = join(0, def);
    PLAY_UNTIL(worker_info(old).creatures == AGENTS &&
               worker_info(old).checkpoints >= 2 * (uint64_t)ZONES);
    def.lease = 300 * BRM_MILLISECOND;
    worker *successor = join(1, def);
    for (brm_time end = real_time() + 30 * BRM_SECOND; worker_info(successor).zones < ZONES;
         usleep(10000)) {
        assert_true(real_time() < end);
        worker_frame(successor);
    }
    assert_int_equal(brm_fleet_remove(old->fleet, 1), BRM_OK);
    assert_int_equal(brm_fleet_move(old->fleet, 2, 5), BRM_OK);
    uint64_t committed = worker_info(old).checkpoints;
    worker_frame(old);
    assert_int_equal(worker_info(old).checkpoints, committed);
    assert_true(worker_info(old).leases_lost > 0);
    worker_close(old);
    worker_close(successor);
    successor = join(1, quick(def.url));
    PLAY_UNTIL(worker_info(successor).zones == ZONES);
    assert_int_equal(worker_info(successor).creatures, AGENTS);
    assert_int_equal(brm_fleet_find(successor->fleet, 2, NULL), 1);
}

TEST(a_creature_too_large_for_a_message_is_kept_but_cannot_move)
{
    brm_fleet_def def = quick(start_server());
    worker *only = &workers[0];
    after_test(worker_close, only);
    assert_int_equal(worker_open(only, 1, def), BRM_OK);
    only->data_size = 200000;
    PLAY_UNTIL(worker_read(only, 1, "age") > 0);
    assert_int_equal(brm_fleet_move(only->fleet, 1, 1), BRM_ERROR_LIMIT);
    worker_close(only);
    assert_int_equal(worker_open(only, 1, def), BRM_OK);
    PLAY_UNTIL(worker_info(only).creatures == 1);
    assert_int_equal(only->agents_made, 0);
}

TEST(old_storage_is_freed_and_a_lost_checkpoint_is_not_papered_over)
{
    brm_fleet_def def = quick(start_server());
    worker *only = join(0, def);
    PLAY_UNTIL(worker_info(only).checkpoints > 3 * (uint64_t)ZONES);
    assert_int_equal(brm_fleet_move(only->fleet, 1, 5), BRM_OK);
    PLAY_UNTIL(worker_info(only).moved_in > 0);
    worker_close(only);
    jsCtx *client = open_client(def.url);
    assert_int_equal(count_messages(client, "bramble_mail"), 0);
    assert_int_equal(count_messages(client, "bramble_parts"), ZONES);
    assert_int_equal(js_PurgeStream(client, "bramble_parts", NULL, NULL), NATS_OK);
    only = join(0, def);
    PLAY_UNTIL(strstr(worker_info(only).last_error, "is missing or corrupt") != NULL);
    assert_int_equal(worker_info(only).zones + only->agents_made, 0);
}

static void close_heads(void *heads)
{
    kvStore_Destroy(heads);
}

static kvStore *open_heads(jsCtx *client)
{
    kvStore *heads = NULL;
    assert_int_equal(js_KeyValue(&heads, client, "bramble"), NATS_OK);
    after_test(close_heads, heads);
    return heads;
}

// Writes a zone's head as the first release does, and returns the format that it had.
static int write_in_format_1(kvStore *heads, uint32_t zone, uint8_t holder)
{
    char key[16];
    uint8_t head[256];
    kvEntry *entry = NULL;
    snprintf(key, sizeof key, "zone.%u", zone);
    assert_int_equal(kvStore_Get(&entry, heads, key), NATS_OK);
    int length = kvEntry_ValueLen(entry);
    assert_in_range(length, 10, sizeof head);
    memcpy(head, kvEntry_Value(entry), (size_t)length);
    kvEntry_Destroy(entry);
    int format = head[0];
    memcpy(head, (uint8_t[9]){1, holder}, 9);
    assert_int_equal(kvStore_Put(NULL, heads, key, head, length), NATS_OK);
    return format;
}

TEST(zones_of_the_first_release_open_and_its_workers_are_sent_no_creatures)
{
    brm_fleet_def def = quick(start_server());
    worker *only = join(0, def);
    PLAY_UNTIL(worker_info(only).creatures == AGENTS);
    worker_close(only);
    jsCtx *client = open_client(def.url);
    kvStore *heads = open_heads(client);
    for (uint32_t zone = 0; zone < ZONES; zone++) {
        // That release refuses a head in any other format, and says why.
        assert_int_equal(write_in_format_1(heads, zone, 0), 2);
    }

    // One of its workers goes on renewing zone 5.
    only = join(0, def);
    PLAY_UNTIL(write_in_format_1(heads, 5, 9) && worker_info(only).zones == ZONES - 1);
    assert_int_equal(brm_fleet_move(only->fleet, 1, 5), BRM_OK);
    PLAY_UNTIL(write_in_format_1(heads, 5, 9) &&
               strstr(worker_info(only).last_error, "zone 5 is held by a worker of an earlier"));
    assert_int_equal(count_messages(client, "bramble_mail"), 0);

    PLAY_UNTIL(worker_info(only).creatures == AGENTS);
    assert_int_equal(brm_fleet_find(only->fleet, 1, NULL), 5);
    assert_int_equal(only->agents_made + worker_info(only).minds_lost, 0);
}

TEST(the_first_releases_bucket_is_used_and_a_key_may_be_deleted_by_hand)
{
    brm_fleet_def def = quick(start_server());
    jsCtx *client = open_client(def.url);
    kvStore *heads = NULL;
    assert_int_equal(js_CreateKeyValue(&heads, client, &(kvConfig){.Bucket = "bramble"}), NATS_OK);
    after_test(close_heads, heads);
    worker *only = join(0, def);
    PLAY_UNTIL(worker_info(only).creatures == AGENTS);
    worker_close(only);
    assert_int_equal(kvStore_Delete(heads, "zone.3"), NATS_OK);
    only = join(0, def);
    PLAY_UNTIL(worker_info(only).creatures == AGENTS);
    assert_int_equal(only->agents_made, AGENTS / ZONES);
}

TEST(a_refusal_gives_its_cause)
{
    const char *url = start_server();
    worker_close(join(0, quick(url)));
    assert_refused((brm_fleet_def){.url = url, .zone_count = 5}, BRM_ERROR_ARGUMENT,
                   "has 12 zones, not 5");
    assert_refused((brm_fleet_def){.url = url, .name = "a.b"}, BRM_ERROR_ARGUMENT, "name");
    assert_refused((brm_fleet_def){0}, BRM_ERROR_ARGUMENT, "URL");
    kill_server();
    assert_refused((brm_fleet_def){.url = url}, BRM_ERROR_IO, "cannot connect");
}
