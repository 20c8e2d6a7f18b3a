// The meadow, alone and with Studio watching one rabbit. Each frame the session is asked what the
// app asks of a game that runs in real time; one that runs faster is asked less for each frame.
#include <inttypes.h>
#include <scene.h>
#include <string.h>

#include "../src/util/buffer.h"
#include "bench.h"

static bool take_reply(void *context, const void *bytes, size_t size)
{
    static const char refusal[] = "{\"error\"";
    for (size_t at = 0; at + sizeof refusal <= size; at++) {
        if (memcmp((const char *)bytes + at, refusal, sizeof refusal - 1) == 0) {
            return false;
        }
    }
    (void)context;
    return true;
}

static void ask(brm_debug_session *session, const char *message)
{
    bench_check(NULL,
                brm_debug_session_answer(session, message, strlen(message), take_reply, NULL));
}

static void ask_as_the_app_does(brm_debug_session *session, meadow *m, uint32_t frame)
{
    meadow_view rabbit;
    meadow_look(m, meadow_first(m, MEADOW_RABBIT), &rabbit);
    int x = (int)(rabbit.position.x * 100);
    int z = (int)(rabbit.position.z * 100);
    char id[24];
    char message[256];
    snprintf(id, sizeof id, "%" PRIu32 ":%" PRIu32, rabbit.agent.index, rabbit.agent.generation);
    snprintf(message, sizeof message, "0 game look %d %d %d %d\n", x - 1500, z - 1600, x + 1500,
             z + 1600);
    ask(session, message);
    if (frame % 6 == 0) {
        int length = snprintf(message, sizeof message,
                              "0 world\n0 agent %s\n0 mind %s now\n0 why %s now\n", id, id, id);
        if (frame % 12 == 0) {
            brm_time since =
                meadow_now(m) < 12 * BENCH_FRAME ? 0 : meadow_now(m) - 12 * BENCH_FRAME;
            snprintf(message + length, sizeof message - (size_t)length,
                     "0 timeline %s %" PRId64 "\n0 agents 0 16\n", id, since);
        }
        ask(session, message);
    }
    if (frame % 30 == 0) {
        ask(session, "0 files\n");
    }
}

// The app has the first agents recorded, so that they have a past when they are chosen.
static void record_ahead(brm_debug_session *session, const brm_world *world)
{
    brm_agent agent = {0};
    for (int count = 0; count < 48; count++) {
        char message[48];
        agent = brm_next_agent(world, agent);
        snprintf(message, sizeof message, "0 record %" PRIu32 ":%" PRIu32 "\n", agent.index,
                 agent.generation);
        ask(session, message);
    }
}

// The causes are asked of each agent that the reply lists.
static void ask_who_thrashes(brm_debug_session *session, meadow *m, uint32_t frame)
{
    static const char message[] = "0 thrashers\n";
    static const char key[] = "\"agent\":\"";
    (void)m;
    if (frame % 30 != 0) {
        return;
    }
    brm_buffer reply = {0};
    bench_check(
        NULL, brm_debug_session_answer(session, message, strlen(message), brm_buffer_add, &reply));
    for (const char *id = reply.bytes; (id = strstr(id, key)) != NULL;) {
        char question[48];
        id += strlen(key);
        snprintf(question, sizeof question, "0 thrash %.*s\n", (int)strcspn(id, "\""), id);
        ask(session, question);
    }
    brm_buffer_free(&reply);
}

static const brm_source jittery_rabbit = {
    "rabbit.brain",
    "import \"meadow.brain\"; var haunted: bool; var on_fire: bool; event gohome\n"
    "tree rabbit { priority(period: 250ms) {\n"
    "  run_away(from: \"scarytoprey\", see: 3, safe: 6)\n"
    "  while(chance(0.5)) { stand_still }\n"
    "  wander(radius: 20) } }\n",
    0};

// `rabbit` and `ask_in` may be NULL.
static void run_meadow(bench_run *run, const brm_source *rabbit,
                       void (*ask_in)(brm_debug_session *session, meadow *m, uint32_t frame))
{
    static meadow_scene scene;
    meadow *m = NULL;
    brm_debug_session *session = NULL;
    bench_check(NULL,
                meadow_create(&(meadow_def){.scenario = "warren", .rabbits = run->agents}, &m));
    meadow_hold_sky(m, true);
    bench_check(NULL, rabbit != NULL ? meadow_reload(m, rabbit, 1) : BRM_OK);
    if (ask_in != NULL) {
        brm_debug_def def = meadow_scene_open(&scene, m, meadow_first(m, MEADOW_PLAYER), NULL);
        bench_check(NULL, brm_debug_session_create(&def, &session));
        record_ahead(session, meadow_world(m));
    }
    bench_start(run);
    for (uint32_t frame = 0; frame < run->frames; frame++) {
        if (ask_in != NULL) {
            ask_in(session, m, frame);
            brm_debug_session_poll(session);
        }
        bench_check(meadow_world(m), meadow_step(m));
    }
    bench_stop(run);
    run->bytes = bench_peak_bytes(meadow_world(m));
    run->checksum = (uint32_t)meadow_hash(m);
    brm_debug_session_destroy(session);
    meadow_destroy(m);
}

static void run_alone(bench_run *run)
{
    run_meadow(run, NULL, NULL);
}

static void run_watched(bench_run *run)
{
    run_meadow(run, NULL, ask_as_the_app_does);
}

static void run_thrashing(bench_run *run)
{
    run_meadow(run, &jittery_rabbit, NULL);
}

static void run_counted(bench_run *run)
{
    run_meadow(run, &jittery_rabbit, ask_who_thrashes);
}

const bench_workload bench_studio = {
    .name = "studio",
    .summary = "the meadow's rabbits, with Studio watching one of them",
    .agents = 100000,
    .frames = 300,
    .rows = {{"bramble", run_alone, 0}, {"bramble-studio", run_watched, 0}},
};

const bench_workload bench_thrash = {
    .name = "thrash",
    .summary = "rabbits that all thrash, with Studio counting and listing them",
    .agents = 100000,
    .frames = 150,
    .rows = {{"bramble", run_thrashing, 0}, {"bramble-studio", run_counted, 0}},
};
