// The worlds that a meadow can start as. The first patch is drawn from a picture, and wild patches
// are added beside it until the rabbits have room.
#include <string.h>

#include "pictures.h"
#include "state.h"

enum {
    RABBITS_A_PATCH = 32,
    BURROWS_A_PATCH = 8,
    WILD_CARROTS = 20,
    WILD_TREES = 6,
    WILD_ROCKS = 3,
    WILD_THINGS = BURROWS_A_PATCH + WILD_CARROTS + WILD_TREES + WILD_ROCKS,
    DEFAULT_SPARE_ROOM = 1024,
    // No picture has more.
    PICTURE_CREATURES = 12,
    PICTURE_THINGS = 160,
};

struct scenario {
    meadow_scenario about;
    uint32_t rabbits;
    const char *const *picture; // NULL is a wild patch, with a player.
    uint32_t carrots;
    bool repeats; // Every patch is the picture.
    void (*begin)(meadow *m);
    void (*direct)(meadow *m); // After each step.
};

static brm_vec3 random_place(meadow *m, brm_vec3 corner)
{
    float x = corner.x + random_between(m, 2, MEADOW_PATCH_WIDTH - 2);
    return (brm_vec3){x, 0, corner.z + random_between(m, 2, MEADOW_PATCH_DEPTH - 2)};
}

static void bring_storms(meadow *m)
{
    if (m->calendar % SECONDS(MEADOW_SECONDS_PER_DAY) == SECONDS(25) && !m->is_sky_held) {
        brm_vec3 place = random_place(m, (brm_vec3){0, 0, 0});
        const entity *tallest =
            entity_by_id(m, meadow_nearest(m, "tree bush burrow", place, MEADOW_PATCH_DEPTH));
        if (tallest) {
            nature_strike_lightning(m, tallest);
        }
    }
}

static void hold_the_day(meadow *m)
{
    meadow_hold_sky(m, true);
}

static void begin_siege(meadow *m)
{
    meadow_set_phase(m, MEADOW_DUSK);
    meadow_hold_sky(m, true);
    meadow_steer(m, meadow_first(m, MEADOW_PLAYER), (brm_vec3){0, 0, 0}, false);
}

static void begin_guards(meadow *m)
{
    meadow_hold_sky(m, true);
    meadow_steer(m, meadow_first(m, MEADOW_PLAYER), (brm_vec3){0, 0, 0}, false);
}

// The player starts at the very edge of both guards' sight, and for ten seconds rocks across it.
static void fidget(meadow *m)
{
    enum {
        SWING = 10
    };
    if (m->steps <= SECONDS(10)) {
        float way = (m->steps + SWING / 2 - 1) / SWING % 2 ? 1 : -1;
        meadow_steer(m, meadow_first(m, MEADOW_PLAYER),
                     (brm_vec3){m->steps < SECONDS(10) ? way : 0, 0, 0}, false);
    }
}

static const char *const no_rows[] = {NULL};

static const scenario scenarios[] = {
    {{"meadow", "a little of everything"}, 12, picture_village, 20, .direct = bring_storms},
    {{"warren", "rabbits, burrows and carrots, a hound and the player"}, 32, .picture = NULL},
    {{"county", "the meadow over and over, one for every 32 rabbits"},
     800,
     picture_village,
     20,
     .repeats = true,
     .direct = bring_storms},
    {{"traps", "bait, and no carrots"}, 8, .picture = picture_traps},
    {{"wildfire", "a fire at the edge of a wood"}, 12, picture_wildfire, .carrots = 20},
    {{"woodcutters", "two pigs and a stand of trees"},
     0,
     picture_woodcutters,
     .begin = hold_the_day},
    {{"siege", "hounds and spiders, and the player behind a wall"},
     0,
     picture_siege,
     .begin = begin_siege},
    {{"cottage", "a villager with three needs"}, 0, .picture = picture_cottage},
    {{"guards", "a guard with `hold`, and a rookie without"},
     0,
     picture_guards,
     .begin = begin_guards,
     .direct = fidget},
    {{"empty", "bare grass"}, 0, .picture = no_rows},
};

const meadow_scenario *meadow_scenario_at(uint32_t index)
{
    return index < sizeof scenarios / sizeof *scenarios ? &scenarios[index].about : NULL;
}

static uint32_t rabbit_count(const meadow *m)
{
    if (m->def.no_rabbits) {
        return 0;
    }
    return m->def.rabbits ? m->def.rabbits : m->scenario->rabbits;
}

// A scenario that is not about rabbits keeps them out of its first patch.
static uint32_t patch_count(const meadow *m)
{
    uint32_t count = (rabbit_count(m) + RABBITS_A_PATCH - 1) / RABBITS_A_PATCH;
    return count == 0 || m->scenario->rabbits == 0 ? count + 1 : count;
}

brm_result scenario_lay_out(meadow *m)
{
    uint32_t index = 0;
    while (m->def.scenario && meadow_scenario_at(index) &&
           strcmp(scenarios[index].about.name, m->def.scenario) != 0) {
        index++;
    }
    if (!meadow_scenario_at(index)) {
        return BRM_ERROR_NOT_FOUND;
    }
    m->scenario = &scenarios[index];
    if (rabbit_count(m) > MEADOW_MAX_RABBITS) {
        return BRM_ERROR_LIMIT;
    }
    uint64_t patches = patch_count(m);
    uint64_t pictures = m->scenario->repeats ? patches : 1;
    uint64_t spare = m->def.spare_room ? m->def.spare_room : DEFAULT_SPARE_ROOM;
    uint64_t creatures = spare + rabbit_count(m) + pictures * PICTURE_CREATURES + patches;
    uint64_t things = spare + pictures * PICTURE_THINGS + (patches - pictures) * WILD_THINGS;
    if (creatures + things >= SLOT_MASK) {
        return BRM_ERROR_LIMIT;
    }
    int32_t columns = 1;
    while ((uint64_t)columns * (uint64_t)columns * MEADOW_PATCH_WIDTH <
           patches * MEADOW_PATCH_DEPTH) {
        columns++;
    }
    int32_t rows = ((int32_t)patches + columns - 1) / columns;
    return terrain_init(&m->land, columns * MEADOW_PATCH_WIDTH, rows * MEADOW_PATCH_DEPTH) &&
                   grid_init(m) && entities_init(m, (uint32_t)creatures, (uint32_t)things)
               ? BRM_OK
               : BRM_ERROR_MEMORY;
}

typedef struct patch {
    meadow *m;
    brm_vec3 corner;
    const entity *burrows[BURROWS_A_PATCH];
    uint32_t burrow_count;
    bool has_failed;
} patch;

static void place(patch *p, meadow_kind kind, brm_vec3 position, meadow_id home)
{
    const entity *e = entity_by_id(p->m, meadow_spawn(p->m, kind, position, home));
    p->has_failed |= !e;
    if (e && kind == MEADOW_BURROW && p->burrow_count < BURROWS_A_PATCH) {
        p->burrows[p->burrow_count++] = e;
    }
}

static void scatter(patch *p, meadow_kind kind, uint32_t count)
{
    while (count > 0) {
        brm_vec3 position = random_place(p->m, p->corner);
        if (terrain_is_open(&p->m->land, position)) {
            place(p, kind, position, 0);
            count--;
        }
    }
}

static void draw_kind(patch *p, const char *const *rows, brm_vec3 origin, meadow_kind kind)
{
    const species *s = &p->m->species[kind];
    for (size_t z = 0; rows[z]; z++) {
        const char *found = strchr(rows[z], s->is.glyph);
        for (; found; found = strchr(found + 1, s->is.glyph)) {
            brm_vec3 at = {origin.x + (float)(found - rows[z]) + 0.5F, 0,
                           origin.z + (float)z + 0.5F};
            const char *home = p->m->species[s->has.lives_in].is.name;
            place(p, kind, at,
                  s->has.lives_in ? meadow_nearest(p->m, home, at, MEADOW_PATCH_DEPTH) : 0);
        }
    }
}

static void draw(patch *p, const char *const *rows)
{
    size_t width = 0;
    size_t depth = 0;
    for (; rows[depth]; depth++) {
        width = strlen(rows[depth]) > width ? strlen(rows[depth]) : width;
    }
    size_t left = (MEADOW_PATCH_WIDTH - width) / 2;
    size_t top = (MEADOW_PATCH_DEPTH - depth) / 2;
    brm_vec3 origin = {p->corner.x + (float)left, 0, p->corner.z + (float)top};
    // Backwards, so that homes come before those who live in them.
    for (meadow_kind kind = MEADOW_BUILT_IN_KINDS; kind-- > 0;) {
        draw_kind(p, rows, origin, kind);
    }
}

static void grow_wild(patch *p)
{
    scatter(p, MEADOW_ROCK, WILD_ROCKS);
    scatter(p, MEADOW_TREE, WILD_TREES);
    scatter(p, MEADOW_BURROW, BURROWS_A_PATCH);
    scatter(p, MEADOW_CARROT, WILD_CARROTS);
    scatter(p, MEADOW_HOUND, 1);
}

// Returns how many it placed.
static uint32_t release_rabbits(patch *p, uint32_t wanted)
{
    uint32_t count = wanted < RABBITS_A_PATCH ? wanted : RABBITS_A_PATCH;
    if (p->burrow_count == 0) {
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        const entity *burrow = p->burrows[i % p->burrow_count];
        brm_vec3 position = burrow->position;
        position.x += random_between(p->m, -4, 4);
        position.z += random_between(p->m, -4, 4);
        place(p, MEADOW_RABBIT,
              terrain_is_open(&p->m->land, position) ? position : burrow->position, burrow->id);
    }
    return count;
}

bool scenario_populate(meadow *m)
{
    const scenario *s = m->scenario;
    uint32_t columns = (uint32_t)m->land.width / MEADOW_PATCH_WIDTH;
    uint32_t rabbits = rabbit_count(m);
    for (uint32_t i = 0; i < patch_count(m); i++) {
        uint32_t row = i / columns;
        patch p = {.m = m,
                   .corner = {(float)(i % columns * MEADOW_PATCH_WIDTH), 0,
                              (float)(row * MEADOW_PATCH_DEPTH)}};
        if (s->picture && (i == 0 || s->repeats)) {
            draw(&p, s->picture);
            scatter(&p, MEADOW_CARROT, s->carrots);
        } else {
            grow_wild(&p);
            scatter(&p, MEADOW_PLAYER, i == 0);
        }
        rabbits -= release_rabbits(&p, rabbits);
        if (p.has_failed) {
            return false;
        }
    }
    if (s->begin) {
        s->begin(m);
    }
    return true;
}

void scenario_direct(meadow *m)
{
    if (m->scenario->direct) {
        m->scenario->direct(m);
    }
}

// The one route is a stroll round the patch in which the walker was born.
bool scenario_waypoint(const entity *walker, const char *route, uint32_t index, brm_vec3 *point)
{
    static const brm_vec3 stroll[] = {{39, 0, 19}, {35, 0, 13}, {22, 0, 15}, {10, 0, 19},
                                      {15, 0, 29}, {27, 0, 25}, {43, 0, 27}};
    if (strcmp(route, "stroll") != 0 || index >= sizeof stroll / sizeof *stroll) {
        return false;
    }
    int32_t left = (int32_t)walker->birthplace.x / MEADOW_PATCH_WIDTH * MEADOW_PATCH_WIDTH;
    int32_t top = (int32_t)walker->birthplace.z / MEADOW_PATCH_DEPTH * MEADOW_PATCH_DEPTH;
    *point = (brm_vec3){(float)left + stroll[index].x, 0, (float)top + stroll[index].z};
    return true;
}
