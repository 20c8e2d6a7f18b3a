// What a replica looks like, and costs, at 10 updates a second, 100 ms of delay and 5% loss.
// The host owns the creatures and one peer watches them, at 60 frames a second.
#include "game.h"

#include <bramble/net.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FRAMES_A_SECOND 60
#define FRAME (BRM_SECOND / FRAMES_A_SECOND)
#define DELAY (100 * BRM_MILLISECOND)
#define SPEED 5.0F
#define FIELD 200 // the creatures are spread over a square of this side

enum {
    LOSS_PERCENT = 5,
    FRAMES_TO_SETTLE = 180,
    // IPv4, UDP, and DTLS's with its tag.
    HEADER_BYTES = 20 + 8 + 13 + 16,
};

typedef struct packet {
    brm_time due;
    size_t length;
    struct packet *next;
    uint8_t bytes[BRM_NET_MAX_PACKET];
} packet;

typedef struct end {
    struct wire *line;
    brm_world *world;
    brm_tree tree;
    brm_net *session;
    packet *first, *last; // on their way to the other end
    uint64_t bytes_sent;
} end;

typedef struct wire {
    end ends[2];
    game dice;
    brm_time now;
    brm_program *brain; // NULL if the creatures have none
} wire;

typedef enum movement {
    STANDS,
    WALKS,
    WALKS_AND_RESTS,
    WALKS_AND_THINKS,
} movement;

// No two of its checkpoints are alike.
static const char thinker[] =
    "task walk; var laps: int\n"
    "tree walker { parallel { walk; loop { wait(700ms); set laps += 1 } } }\n";

typedef struct walker {
    brm_placement truth;
    brm_vec3 shown, latest;
    bool is_resting;
} walker;

typedef struct outcome {
    float true_jump, smoothed_jump, raw_jump;
    uint64_t bytes;
} outcome;

static void send_packet(void *context, uint64_t address, const void *bytes, size_t length)
{
    end *from = context;
    (void)address;
    from->bytes_sent += length + HEADER_BYTES;
    if (game_random(&from->line->dice) % 100 >= LOSS_PERCENT) {
        packet *sent = bench_allocate(1, sizeof *sent);
        sent->due = from->line->now + DELAY;
        sent->length = length;
        memcpy(sent->bytes, bytes, length);
        *(from->first != NULL ? &from->last->next : &from->first) = sent;
        from->last = sent;
    }
}

static void deliver(end *from, brm_net *to, brm_time now)
{
    while (from->first != NULL && from->first->due <= now) {
        packet *arrived = from->first;
        from->first = arrived->next;
        brm_net_receive(to, now, 0, arrived->bytes, arrived->length);
        free(arrived);
    }
}

static void play_frame(wire *line)
{
    line->now += FRAME;
    for (int i = 0; i < 2; i++) {
        deliver(&line->ends[1 - i], line->ends[i].session, line->now);
        bench_check(line->ends[i].world, brm_step(line->ends[i].world, line->now));
        bench_check(NULL, brm_net_update(line->ends[i].session, line->now));
    }
}

// About once a second it turns anywhere, and may stop or start.
static void walk(walker *self, game *dice, bool may_rest)
{
    if (game_random(dice) % 60 == 0) {
        self->truth.heading = (float)(game_random(dice) % 360) / 360;
        self->is_resting = may_rest && game_random(dice) % 4 == 0;
    }
    float step = self->is_resting ? 0 : SPEED / FRAMES_A_SECOND;
    self->truth.position.x += step * sinf(self->truth.heading * 6.2831853F);
    self->truth.position.z += step * cosf(self->truth.heading * 6.2831853F);
}

static void note_jump(float *largest, brm_vec3 *before, brm_vec3 after)
{
    *largest = fmaxf(*largest, hypotf(after.x - before->x, after.z - before->z));
    *before = after;
}

static brm_status count_steps(const brm_call *call)
{
    ++*(uint32_t *)call->state;
    return BRM_RUNNING;
}

static brm_agent spawn_agent(void *context, brm_entity id)
{
    const end *own = context;
    brm_agent agent = {0};
    brm_agent_def def = {.size = sizeof def, .tree = own->tree, .seed = id};
    if (own->line->brain != NULL) {
        bench_check(own->world, brm_spawn(own->world, &def, &agent));
    }
    return agent;
}

static void open_wire(wire *line, walker *walkers, uint32_t count)
{
    for (int i = 0; i < 2; i++) {
        end *own = &line->ends[i];
        own->line = line;
        own->world = bench_create_world((brm_jobs){0});
        if (line->brain != NULL) {
            brm_task_def task = {
                .size = sizeof task, .update = count_steps, .state.size = sizeof(uint32_t)};
            bench_check(own->world, brm_bind_task(own->world, "walk", &task));
            own->tree = bench_load(own->world, line->brain);
        }
        brm_handover_def handover = {.size = sizeof handover, .context = own, .spawn = spawn_agent};
        brm_net_def def = {.size = sizeof def,
                           .handover = &handover,
                           .world = own->world,
                           .is_host = i == 0,
                           .send = send_packet,
                           .send_context = own};
        bench_check(NULL, brm_net_create(&def, &own->session));
        brm_net_trust_transport(own->session);
    }
    for (uint32_t i = 0; i < count; i++) {
        walkers[i].truth.position.x = (float)(game_random(&line->dice) % FIELD);
        walkers[i].truth.position.z = (float)(game_random(&line->dice) % FIELD);
        walkers[i].shown = walkers[i].latest = walkers[i].truth.position;
        brm_creature_def def = {
            .size = sizeof def, .creature = i + 1, .placement = walkers[i].truth};
        bench_check(NULL, brm_net_spawn(line->ends[0].session, &def));
    }
    for (int i = 0; i < FRAMES_TO_SETTLE || !brm_net_find(line->ends[1].session, count); i++) {
        play_frame(line);
    }
    line->ends[0].bytes_sent = 0;
}

static outcome play(const bench_run *run, uint32_t count, movement moves)
{
    wire line = {.dice.random = 1,
                 .brain = moves == WALKS_AND_THINKS ? bench_compile(thinker) : NULL};
    outcome seen = {0};
    walker *walkers = bench_allocate(run->agents, sizeof *walkers);
    open_wire(&line, walkers, count);
    for (uint32_t frame = 0; frame < run->frames; frame++) {
        for (uint32_t i = 0; moves != STANDS && i < count; i++) {
            brm_vec3 before = walkers[i].truth.position;
            walk(&walkers[i], &line.dice, moves == WALKS_AND_RESTS);
            note_jump(&seen.true_jump, &before, walkers[i].truth.position);
            brm_net_place(line.ends[0].session, i + 1, walkers[i].truth, false);
        }
        play_frame(&line);
        for (uint32_t i = 0; i < count; i++) {
            const brm_replica *replica = brm_net_find(line.ends[1].session, i + 1);
            if (replica == NULL) {
                bench_check(NULL, BRM_ERROR_STALE);
                break;
            }
            note_jump(&seen.smoothed_jump, &walkers[i].shown, replica->placement.position);
            note_jump(&seen.raw_jump, &walkers[i].latest, replica->latest.position);
        }
    }
    seen.bytes = line.ends[0].bytes_sent;
    for (int i = 0; i < 2; i++) {
        brm_net_destroy(line.ends[i].session);
        brm_world_destroy(line.ends[i].world);
        deliver(&line.ends[i], NULL, BRM_TIME_MAX);
    }
    brm_program_destroy(line.brain);
    free(walkers);
    return seen;
}

static void run_true(bench_run *run)
{
    run->figure = play(run, run->agents, WALKS_AND_RESTS).true_jump;
}

static void run_smoothed(bench_run *run)
{
    run->figure = play(run, run->agents, WALKS_AND_RESTS).smoothed_jump;
}

static void run_raw(bench_run *run)
{
    run->figure = play(run, run->agents, WALKS_AND_RESTS).raw_jump;
}

// Beyond what the link costs with one still creature.
static void measure_traffic(bench_run *run, movement moves)
{
    double bytes = (double)play(run, run->agents, moves).bytes - (double)play(run, 1, STANDS).bytes;
    run->figure = fmax(bytes, 0) / run->agents / ((double)run->frames / FRAMES_A_SECOND);
}

static void run_moving(bench_run *run)
{
    measure_traffic(run, WALKS);
}

static void run_thinking(bench_run *run)
{
    measure_traffic(run, WALKS_AND_THINKS);
}

static void run_still(bench_run *run)
{
    measure_traffic(run, STANDS);
}

const bench_workload bench_net_smoothing = {
    .name = "net-smoothing",
    .summary = "the largest jump in a frame, at 10 updates a second, 100 ms delay and 5% loss",
    .agents = 100,
    .frames = 3600,
    .figure = "units",
    .rows = {{"true", run_true, 1}, {"bramble", run_smoothed, 1}, {"unsmoothed", run_raw, 1}},
};

const bench_workload bench_net_traffic = {
    .name = "net-traffic",
    .summary = "what a creature costs to each peer on that link, with IP, UDP and DTLS headers",
    .agents = 100,
    .frames = 3600,
    .figure = "bytes/s",
    .rows = {{"moving", run_moving, 1}, {"thinking", run_thinking, 1}, {"still", run_still, 1}},
};
