#include "audit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_STANDING (20 * BRM_SECOND)
#define LONGEST_IDLE (100 * BRM_SECOND)
#define LONGEST_CARRY (90 * BRM_SECOND)
#define LONGEST_RAID (90 * BRM_SECOND)

typedef struct reach_map {
    bool is_reached[COLONY_DEPTH][COLONY_WIDTH];
    bool is_solid[COLONY_DEPTH][COLONY_WIDTH];
} reach_map;

static void find_if(bool is_wrong, audit *self, const colony *c, const colony_thing *it,
                    const char *what)
{
    if (is_wrong && !*self->finding) {
        snprintf(self->finding, sizeof self->finding, "at %.1f s, %s at (%.1f, %.1f) %s",
                 (double)colony_now(c) / BRM_SECOND, it ? colony_name(it) : "an item",
                 it ? it->position.x : 0, it ? it->position.z : 0, what);
    }
}

static audit_entry *entry_of(audit *self, const colony_thing *it)
{
    return &self->entries[it->id % COLONY_MAX_THINGS];
}

void audit_hear(void *context, const colony *c, const colony_story *story)
{
    audit *self = context;
    const colony_thing *it = story->target;
    if (story->verb == COLONY_HIT) {
        entry_of(self, story->actor)->moved = colony_now(c);
    }
    if (!it || story->verb < COLONY_MADE || story->verb > COLONY_STOLE) {
        return;
    }
    audit_entry *entry = entry_of(self, it);
    bool is_new = story->verb == COLONY_MADE;
    bool is_taken = story->verb == COLONY_PICKED_UP;
    find_if(entry->item != (is_new ? 0 : it->id), self, c, it, "was doubled");
    find_if(!is_new && entry->holder != (is_taken ? 0 : story->actor->id), self, c, it,
            "was in other hands");
    bool is_gone = story->verb == COLONY_USED_UP || story->verb == COLONY_STOLE;
    entry->item = is_gone ? 0 : it->id;
    entry->holder = is_new ? it->holder : is_taken ? story->actor->id : 0;
    entry->handled = colony_now(c);
}

static void flood(reach_map *map, int x, int z)
{
    if (strchr("._", colony_ground(x, z)) && !map->is_solid[z][x] && !map->is_reached[z][x]) {
        map->is_reached[z][x] = true;
        flood(map, x + 1, z);
        flood(map, x - 1, z);
        flood(map, x, z + 1);
        flood(map, x, z - 1);
    }
}

// A door is no bar, since a colonist can open it.
static reach_map reach_from(const colony *c, brm_vec3 start)
{
    reach_map map = {0};
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        map.is_solid[(int)it->position.z][(int)it->position.x] |=
            it->kind == COLONY_OAK || it->kind == COLONY_STOVE || it->kind >= COLONY_HARP;
    }
    flood(&map, (int)start.x, (int)start.z);
    return map;
}

static bool is_beside(const reach_map *map, brm_vec3 at)
{
    static const int ways[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 5; i++) {
        int x = (int)at.x + ways[i][0];
        int z = (int)at.z + ways[i][1];
        if (colony_ground(x, z) != '^' && map->is_reached[z][x]) {
            return true;
        }
    }
    return false;
}

static bool can_reach_food(const colony *c, const colony_thing *person)
{
    reach_map map = reach_from(c, person->position);
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        bool is_food = it->kind == COLONY_BERRIES || it->kind == COLONY_MEAL ||
                       (it->kind == COLONY_BUSH && it->growth >= 1);
        if (is_food && (it->holder ? it->holder == person->id : is_beside(&map, it->position))) {
            return true;
        }
    }
    return false;
}

static void check_items(audit *self, const colony *c)
{
    for (int slot = 0; slot < COLONY_MAX_THINGS; slot++) {
        uint32_t item = self->entries[slot].item;
        find_if(item && !colony_find(c, item), self, c, NULL, "was lost");
    }
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        const audit_entry *entry = entry_of(self, it);
        if (!colony_is_item(it)) {
            continue;
        }
        find_if(entry->item != it->id, self, c, it, "was doubled");
        find_if(entry->holder != it->holder, self, c, it, "was in other hands");
        find_if(it->holder &&
                    (!colony_find(c, it->holder) || colony_now(c) - entry->handled > LONGEST_CARRY),
                self, c, it, "was lost in someone's hands");
        if (!it->holder && !it->pile && colony_now(c) % (10 * BRM_SECOND) == 0) {
            reach_map map = reach_from(c, (brm_vec3){21, 0, 11});
            find_if(!is_beside(&map, it->position), self, c, it, "was lost out of reach");
        }
    }
}

// Colonists may shelter for as long as a raid lasts.
static void check_progress(audit *self, const colony *c, const colony_thing *person, bool is_raid)
{
    audit_entry *entry = entry_of(self, person);
    brm_time now = colony_now(c);
    bool is_colonist = person->kind == COLONY_COLONIST;
    bool is_excused = person->work != COLONY_NO_WORK || person->is_down || (is_raid && is_colonist);
    if (entry->person != person->id) {
        *entry = (audit_entry){.person = person->id, .came = now, .moved = now, .worked = now};
    }
    if (is_excused ||
        hypotf(person->position.x - entry->place.x, person->position.z - entry->place.z) > 1) {
        entry->place = person->position;
        entry->moved = now;
    }
    entry->worked = is_excused ? now : entry->worked;
    find_if(now - entry->moved > LONGEST_STANDING, self, c, person, "was stuck");
    find_if(is_colonist && now - entry->worked > LONGEST_IDLE, self, c, person,
            "was stuck doing nothing");
    find_if(!is_colonist && now - entry->came > LONGEST_RAID, self, c, person,
            "was stuck in the colony");
}

bool audit_check(audit *self, const colony *c)
{
    bool is_raid = false;
    bool is_used[COLONY_MAX_THINGS] = {0};
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        is_raid |= colony_is_person(it) && it->kind != COLONY_COLONIST;
    }
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        if (!colony_is_person(it)) {
            continue;
        }
        find_if(it->target && is_used[it->target % COLONY_MAX_THINGS], self, c, it,
                "used what another was using");
        is_used[it->target % COLONY_MAX_THINGS] |= it->target != 0;
        find_if(it->hunger >= 1 && can_reach_food(c, it), self, c, it, "starved beside food");
        self->most_hunger = fmaxf(self->most_hunger, it->hunger);
        check_progress(self, c, it, is_raid);
    }
    check_items(self, c);
    return !*self->finding;
}
