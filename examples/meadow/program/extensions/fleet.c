// --fleet: this process is one of several workers that share the rabbits, in strips from west to
// east. Each worker has its own copy of everything else.
#include <bramble/fleet.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "extension.h"
#include "sharing.h"

enum {
    ZONES = 12,
    POSITION_SIZE = 8,
    STEPS_PER_ROUND = 15,
    STEPS_PER_REPORT = 2 * MEADOW_STEPS_PER_SECOND,
};

// A rabbit goes this far into the next strip before it is sent there, so none is tossed to and fro.
#define MARGIN 1.0F
#define STEPS_PER_UNIT 256

static const char *url, *credentials_file, *ca_file;
static brm_fleet *fleet;
static brm_handover_def plain;
static uint64_t steps;
static bool was_refused; // since the last report

static bool configure(meadow_run *run)
{
    if (url != NULL) {
        run->real_time = true;
        run->seconds = run->has_seconds ? run->seconds : -1;
    }
    return true;
}

static uint32_t zone_at(const meadow *m, float x)
{
    float zone = x * ZONES / meadow_size(m).x;
    return zone < 0 ? 0 : zone >= ZONES ? ZONES - 1 : (uint32_t)zone;
}

static bool next_rabbit(const meadow *m, meadow_view *view)
{
    while (meadow_look(m, meadow_next(m, view->id), view)) {
        if (view->kind == MEADOW_RABBIT) {
            return true;
        }
    }
    return false;
}

static void save(void *m, brm_entity creature, brm_write_fn write, void *out)
{
    uint8_t state[POSITION_SIZE + CONDITION_SIZE];
    meadow_view view;
    if (look_at(m, creature, &view)) {
        put_u32(state, (uint32_t)(view.position.x * STEPS_PER_UNIT));
        put_u32(state + 4, (uint32_t)(view.position.z * STEPS_PER_UNIT));
        write(out, state, POSITION_SIZE + write_condition(&view, state + POSITION_SIZE));
    }
}

static void arrive(void *m, brm_entity creature, const void *bytes, size_t length)
{
    const uint8_t *state = bytes;
    meadow_view view;
    if (length > POSITION_SIZE && look_at(m, creature, &view)) {
        view.position.x = (float)get_u32(state) / STEPS_PER_UNIT;
        view.position.z = (float)get_u32(state + 4) / STEPS_PER_UNIT;
        read_condition(state + POSITION_SIZE, length - POSITION_SIZE, &view);
        meadow_mirror(m, &view);
    }
}

static void depart(void *m, brm_entity creature, brm_agent agent)
{
    (void)agent;
    put_away(m, (meadow_id)creature);
}

// By id, not by place: a rabbit that was here before has since moved. Each then goes to its strip.
static void populate(void *m, brm_fleet *worker, uint32_t zone)
{
    for (meadow_view view = {0}; next_rabbit(m, &view);) {
        if (view.id % ZONES == zone) {
            view.flags = 0;
            meadow_mirror(m, &view);
            brm_fleet_add(worker, zone, view.id, plain.spawn(m, view.id));
        }
    }
}

static bool start(meadow_run *run)
{
    meadow *m = run->meadow;
    char cause[256];
    if (url == NULL) {
        return true;
    }
    for (meadow_view view = {0}; next_rabbit(m, &view);) {
        put_away(m, view.id);
    }
    brm_handover_def handover = plain = meadow_handover(m);
    handover.save = save;
    handover.arrive = arrive;
    handover.depart = depart;
    brm_fleet_def def = {.size = sizeof def,
                         .world = meadow_world(m),
                         .url = url,
                         .name = "meadow",
                         .zone_count = ZONES,
                         .handover = &handover,
                         .populate = populate,
                         .context = m,
                         .credentials_file = credentials_file,
                         .ca_file = ca_file};
    if (brm_fleet_create(&def, &fleet, cause, sizeof cause) != BRM_OK) {
        fprintf(stderr, "meadow: %s\n", cause);
    }
    return fleet != NULL;
}

static void send_strays(const meadow *m)
{
    for (meadow_view view = {0}; next_rabbit(m, &view);) {
        uint32_t zone = brm_fleet_find(fleet, view.id, NULL);
        float x = view.position.x;
        if (zone != BRM_NO_ZONE &&
            (zone < zone_at(m, x - MARGIN) || zone > zone_at(m, x + MARGIN))) {
            brm_fleet_move(fleet, view.id, zone_at(m, x));
        }
    }
}

static void report(meadow_run *run)
{
    char line[200];
    brm_fleet_info info = {.size = sizeof info};
    brm_describe_fleet(fleet, &info);
    snprintf(line, sizeof line,
             "worker %d: %" PRIu32 " workers, %" PRIu32 " zones, %" PRIu32 " rabbits; %" PRIu64
             " came, %" PRIu64 " went, %" PRIu64 " leases lost",
             (int)getpid(), info.workers, info.zones, info.creatures, info.moved_in, info.moved_out,
             info.leases_lost);
    run->note(run, line);
    if (was_refused) {
        snprintf(line, sizeof line, "worker %d: %s", (int)getpid(), info.last_error);
        run->note(run, line);
    }
    was_refused = false;
}

static bool poll_fleet(meadow_run *run)
{
    if (fleet == NULL) {
        return true;
    }
    if (++steps % STEPS_PER_ROUND == 0) {
        send_strays(run->meadow);
    }
    if (steps % STEPS_PER_REPORT == 0) {
        report(run);
    }
    brm_result result = brm_fleet_update(fleet);
    was_refused |= result == BRM_ERROR_IO;
    if (result == BRM_ERROR_MEMORY) {
        run->note(run, "meadow: memory ran out");
        return false;
    }
    return true;
}

static void finish(meadow_run *run)
{
    (void)run;
    brm_fleet_destroy(fleet);
}

static const flag flags[] = {
    {"fleet", "URL", "share the rabbits with other workers, through that NATS server", take_text,
     &url},
    {"fleet-creds", "FILE", "log in to that server with these NATS credentials", take_text,
     &credentials_file},
    {"fleet-ca", "FILE", "trust that server if this authority signed its certificate", take_text,
     &ca_file},
    {0},
};

const meadow_extension fleet_extension = {
    .flags = flags, .configure = configure, .start = start, .poll = poll_fleet, .finish = finish};
