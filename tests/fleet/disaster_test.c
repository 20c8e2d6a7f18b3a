// Three worker processes, whose agents keep moving between zones while things go wrong.
// BRAMBLE_AGENTS sets how many agents there are.
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server.h"
#include "support/dice.h"
#include "support/test.h"
#include "worker.h"

enum {
    WORKERS = 3,
    MAX_AGENTS = 1000000,
};

#define LEASE (1500 * BRM_MILLISECOND)
#define PATIENCE (60 * BRM_SECOND)

typedef struct report {
    atomic_int round; // of the census that the rest belongs to
    brm_fleet_info info;
    uint32_t agents_in_world, agents_made;
    bool holds[MAX_AGENTS + 1];
} report;

// Shared with the workers.
typedef struct board {
    atomic_int round;
    atomic_bool is_migrating;
    report reports[WORKERS];
} board;

static board *shared;
static pid_t children[WORKERS];
static int frozen = -1;
static uint32_t agent_count;
static uint32_t made_at_start[WORKERS];

static void take_census(const worker *self, report *own, int round)
{
    brm_world_info world = {.size = sizeof world};
    brm_describe_world(self->world, &world);
    own->agents_in_world = world.agents;
    own->agents_made = self->agents_made;
    own->info = worker_info(self);
    for (brm_entity id = 1; id <= agent_count; id++) {
        own->holds[id] = worker_read(self, id, "age") >= 0;
    }
    own->round = round;
}

static void work(const char *url, report *own)
{
    static worker self;
    dice luck = {(uint64_t)getpid()};
    if (worker_open(&self, agent_count, (brm_fleet_def){.url = url, .lease = LEASE}) != BRM_OK) {
        _exit(1);
    }
    for (brm_time end = real_time() + 10 * PATIENCE; real_time() < end; usleep(30000)) {
        worker_frame(&self);
        for (uint32_t i = 0; shared->is_migrating && i < 10 + agent_count / 500; i++) {
            brm_entity id = 1 + (brm_entity)roll(&luck, (int)agent_count);
            brm_fleet_move(self.fleet, id, (uint32_t)roll(&luck, ZONES));
        }
        if (own->round != shared->round) {
            take_census(&self, own, shared->round);
        }
    }
    _exit(0);
}

static void start_worker(int number, const char *url)
{
    made_at_start[number] = 0;
    if ((children[number] = fork_child()) == 0) {
        work(url, &shared->reports[number]);
    }
}

static void clean_up(void *unused)
{
    (void)unused;
    for (int i = 0; i < WORKERS; i++) {
        kill_child(&children[i]);
    }
    munmap(shared, sizeof *shared);
}

static bool is_awake(int number)
{
    return children[number] != 0 && number != frozen;
}

static void ask_everyone(brm_time deadline)
{
    shared->round++;
    for (int i = 0; i < WORKERS; i++) {
        while (is_awake(i) && shared->reports[i].round != shared->round) {
            assert_true(real_time() < deadline);
            usleep(10000);
        }
    }
}

// Whether zones are evenly shared, nothing is on its way, and each agent is in just one place.
static bool is_whole(uint32_t living)
{
    uint32_t total = 0;
    for (int i = 0; i < WORKERS; i++) {
        const report *each = &shared->reports[i];
        if (!is_awake(i)) {
            continue;
        }
        assert_int_equal(each->info.duplicates + each->info.minds_lost, 0);
        assert_int_equal(each->agents_in_world, each->info.creatures);
        if (each->info.zones != ZONES / living || each->info.is_sending) {
            return false;
        }
        total += each->info.creatures;
    }
    for (uint32_t id = 1; total == agent_count && id <= agent_count; id++) {
        int copies = 0;
        for (int i = 0; i < WORKERS; i++) {
            copies += is_awake(i) && shared->reports[i].holds[id];
        }
        total -= copies != 1;
    }
    return total == agent_count;
}

// A duplicate might still be in the mail, so it must stay whole for longer than a checkpoint takes.
static void expect_whole(const char *after, uint32_t living)
{
    brm_time began = real_time();
    brm_time whole_since = BRM_TIME_MAX;
    shared->is_migrating = false;
    while (real_time() - whole_since < LEASE) {
        usleep(200000);
        ask_everyone(began + PATIENCE);
        brm_time now = real_time();
        whole_since = !is_whole(living) ? BRM_TIME_MAX : whole_since < now ? whole_since : now;
        assert_true(now < began + PATIENCE);
    }
    uint64_t moves = 0;
    for (int i = 0; i < WORKERS; i++) {
        moves += is_awake(i) ? shared->reports[i].info.moved_in : 0;
        // No zone may have been filled afresh.
        made_at_start[i] =
            strcmp(after, "start") == 0 ? shared->reports[i].agents_made : made_at_start[i];
        assert_int_equal(shared->reports[i].agents_made, made_at_start[i]);
    }
    print_message("%s: %u agents, each once, after %.1f s; %llu arrivals so far\n", after,
                  agent_count, (double)(whole_since - began) / BRM_SECOND,
                  (unsigned long long)moves);
    shared->is_migrating = true;
    usleep(LEASE);
}

// Each round has a new name, so its workers race to make the storage.
TEST(workers_that_start_together_all_get_in)
{
    const char *url = start_server();
    for (int round = 0; round < 100; round++) {
        char name[16];
        pid_t racers[8];
        snprintf(name, sizeof name, "race%d", round);
        for (size_t i = 0; i < sizeof racers / sizeof *racers; i++) {
            if ((racers[i] = fork_child()) == 0) {
                static worker self;
                brm_result result =
                    worker_open(&self, 1, (brm_fleet_def){.url = url, .name = name});
                fputs(self.cause, stderr);
                _exit(result != BRM_OK);
            }
        }
        for (size_t i = 0; i < sizeof racers / sizeof *racers; i++) {
            int status = -1;
            waitpid(racers[i], &status, 0);
            assert_int_equal(status, 0);
        }
    }
}

TEST(a_kill_a_freeze_and_a_restart_lose_no_agent_and_duplicate_none)
{
    const char *asked = getenv("BRAMBLE_AGENTS");
    const char *url = start_server();
    agent_count = asked != NULL ? (uint32_t)strtoul(asked, NULL, 10) : 6000;
    assert_in_range(agent_count, ZONES, MAX_AGENTS);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(shared != MAP_FAILED);
    after_test(clean_up, NULL);
    for (int i = 0; i < WORKERS; i++) {
        start_worker(i, url);
    }
    expect_whole("start", WORKERS);

    kill_child(&children[0]);
    usleep(LEASE);
    expect_whole("kill", WORKERS - 1);
    start_worker(0, url);
    expect_whole("join", WORKERS);

    uint64_t lost_before = shared->reports[1].info.leases_lost;
    frozen = 1;
    kill(children[1], SIGSTOP);
    expect_whole("freeze", WORKERS - 1);
    kill(children[1], SIGCONT);
    frozen = -1;
    usleep(LEASE / 2);
    expect_whole("thaw", WORKERS);
    assert_true(shared->reports[1].info.leases_lost > lost_before);

    kill_server();
    usleep(LEASE);
    restart_server();
    usleep(LEASE / 2);
    expect_whole("server restart", WORKERS);
    assert_true(shared->reports[0].info.moved_in > 0);
}
