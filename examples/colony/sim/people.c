// Colonists and raiders: legs, senses, needs and wounds.
#include <stdio.h>
#include <string.h>

#include "state.h"

static const struct physique {
    float walk_speed, run_speed;
    float sight, fov, hearing;
    float blow, range; // the health that it takes, and from how far
    float concealment;
} physiques[] = {
    [COLONY_COLONIST] = {2.4F, 4.2F, 9, 160, 1, 0.1F, LONGEST_REACH, 0},
    [COLONY_BRUTE] = {1.8F, 3.6F, 8, 120, 1, 0.22F, LONGEST_REACH, 0},
    [COLONY_ARCHER] = {2, 3.8F, 12, 100, 0.8F, 0.14F, 7, 0},
    [COLONY_THIEF] = {2.4F, 4.6F, 7, 200, 1.4F, 0.05F, LONGEST_REACH, 0.5F},
};

static uint32_t side_of(const thing *person)
{
    return person->kind == COLONY_COLONIST ? SIDE_COLONY : SIDE_RAIDERS;
}

static bool locate(void *c, const brm_call *call, brm_entity id, brm_vec3 *position)
{
    const thing *it = colony_find(c, id);
    (void)call;
    if (it) {
        *position = it->position;
    }
    return it && !it->holder;
}

static bool nearest(void *c, const brm_call *call, const brm_search *search, brm_sighting *found)
{
    uint32_t side = strcmp(search->tags, "colonist") == 0 ? SIDE_COLONY
                    : strcmp(search->tags, "raider") == 0 ? SIDE_RAIDERS
                                                          : 0;
    float range = search->range;
    found->entity = 0;
    EACH_THING (c, it) {
        brm_sighting seen = {it->id, it->position};
        if (colony_is_person(it) && it != call->user && side_of(it) == side && !it->is_down &&
            distance(search->center, it->position) <= range &&
            is_in_sight(c, search->center, it->position) &&
            (!search->accept || search->accept(search, &seen))) {
            range = distance(search->center, it->position);
            *found = seen;
        }
    }
    return found->entity != 0;
}

static bool home(void *c, const brm_call *call, brm_home *found)
{
    (void)c;
    (void)call;
    *found = (brm_home){.position = HEARTH};
    return true;
}

static bool sees_point(void *c, const brm_call *call, brm_vec3 point)
{
    return is_in_sight(c, ((const thing *)call->user)->position, point);
}

static brm_status strike(void *context, const brm_call *call, const brm_deed *deed,
                         brm_ticket ticket)
{
    colony *c = context;
    const thing *self = call->user;
    const thing *victim = colony_find(c, deed->target);
    (void)ticket;
    if (!victim || !colony_is_person(victim) || self->is_down || c->blow_count == MOST_PEOPLE ||
        distance(self->position, victim->position) > physiques[self->kind].range) {
        return BRM_FAILURE;
    }
    c->blows[c->blow_count++] = (blow){self->id, victim->id};
    return BRM_SUCCESS;
}

static brm_pose pose(void *c, brm_entity id)
{
    const thing *it = colony_find(c, id);
    return it ? (brm_pose){it->position, it->facing} : (brm_pose){.facing = {1, 0, 0}};
}

static bool sees_target(void *c, brm_entity id, brm_vec3 eyes, const brm_target *target)
{
    const thing *self = colony_find(c, id);
    return self && !self->is_down && self->work != COLONY_SLEEP &&
           is_in_sight(c, eyes, target->position);
}

static float carry(void *c, brm_entity id, brm_vec3 ears, const brm_noise *noise)
{
    (void)id;
    return distance(ears, noise->position) < 2 * noise->range &&
                   is_in_sight(c, ears, noise->position)
               ? 1
               : 0.6F;
}

static void name(void *c, brm_entity id, char *text, size_t size)
{
    const thing *it = colony_find(c, id);
    snprintf(text, size, "%s", it ? colony_name(it) : "someone who has gone");
}

brm_result bind_people(colony *c)
{
    brm_body_def body = {.size = sizeof body,
                         .context = c,
                         .locate = locate,
                         .nearest = nearest,
                         .home = home,
                         .in_sight = sees_point,
                         .act = strike};
    brm_senses_def senses = {.size = sizeof senses,
                             .context = c,
                             .pose = pose,
                             .in_sight = sees_target,
                             .carry = carry,
                             .name = name};
    brm_result result = brm_bind_paths(c->world, c->paths, &body);
    return check(c, result == BRM_OK ? brm_senses_create(c->world, &senses, &c->senses) : result,
                 NULL);
}

brm_result give_senses(colony *c, const thing *person)
{
    const struct physique *has = &physiques[person->kind];
    brm_perceiver_def def = {.size = sizeof def,
                             .entity = person->id,
                             .range = has->sight,
                             .fov = has->fov,
                             .near_range = 2,
                             .tracking_fov = 360,
                             .notice_time = 600 * BRM_MILLISECOND,
                             .memory = 6 * BRM_SECOND,
                             .hearing = has->hearing,
                             .interests = side_of(person) ^ (SIDE_COLONY | SIDE_RAIDERS),
                             .shares = true};
    return check(c, brm_senses_add(c->senses, person->agent, &def),
                 brm_senses_last_error(c->senses));
}

// A brain that has been edited may lack any variable.
static void inform(colony *c, const thing *person, const char *variable, brm_value value)
{
    brm_set(c->world, person->agent, brm_find_var(c->world, variable), value);
}

void inform_of_condition(colony *c, const thing *person)
{
    inform(c, person, "health", brm_float(person->health));
    inform(c, person, "hunger", brm_float(person->hunger));
    inform(c, person, "fatigue", brm_float(person->fatigue));
    inform(c, person, "boredom", brm_float(person->boredom));
    inform(c, person, "is_down", brm_bool(person->is_down));
}

static float draw_share(colony *c, float most)
{
    return (float)draw(c, 101) / 100 * most;
}

brm_result add_person(colony *c, colony_kind kind, brm_vec3 position, thing **added)
{
    uint32_t people = 0;
    EACH_THING (c, it) {
        people += colony_is_person(it);
    }
    thing *self = *added = people < MOST_PEOPLE ? add_thing(c, kind, position) : NULL;
    if (!self) {
        return BRM_OK;
    }
    self->health = 1;
    self->facing.x = 1;
    brm_agent_def agent = {.size = sizeof agent,
                           .tree = c->trees[kind],
                           .user = self,
                           .group = kind == COLONY_COLONIST ? c->is.colonists : c->is.raiders,
                           .seed = self->id};
    brm_walker_def walker = {.size = sizeof walker,
                             .position = position,
                             .walk_speed = physiques[kind].walk_speed,
                             .run_speed = physiques[kind].run_speed};
    brm_result result = check(c, brm_spawn(c->world, &agent, &self->agent), NULL);
    if (result == BRM_OK) {
        result =
            check(c, brm_paths_add(c->paths, self->agent, &walker), brm_paths_last_error(c->paths));
    }
    if (kind == COLONY_COLONIST) {
        self->name = people;
        self->hunger = draw_share(c, 0.4F);
        self->fatigue = draw_share(c, 0.3F);
        self->boredom = draw_share(c, 0.5F);
        inform(c, self, "courage", brm_float(draw_share(c, 1)));
        inform(c, self, "love_of_outdoors", brm_float(draw_share(c, 1)));
    }
    inform(c, self, "way_out", brm_vector(position));
    inform_of_condition(c, self);
    return result == BRM_OK ? give_senses(c, self) : result;
}

static void set_down(colony *c, thing *person, bool is_down)
{
    const struct physique *has = &physiques[person->kind];
    person->is_down = is_down;
    brm_paths_set_speeds(c->paths, person->agent, is_down ? 0 : has->walk_speed,
                         is_down ? 0 : has->run_speed);
    tell(c, is_down ? COLONY_FELL : COLONY_GOT_UP, person, NULL);
}

static void land(colony *c, blow hit)
{
    const thing *attacker = colony_find(c, hit.attacker);
    thing *victim = find(c, hit.victim);
    if (!attacker || !victim || victim->is_down) {
        return;
    }
    float harm = physiques[attacker->kind].blow;
    victim->health = fmaxf(0, victim->health - harm);
    tell(c, COLONY_HIT, attacker, victim);
    brm_senses_hurt(c->senses, victim->agent, attacker->id, attacker->position, harm);
    if (victim->health == 0) {
        set_down(c, victim, true);
        brm_senses_forget(c->senses, victim->id);
    }
    inform_of_condition(c, victim);
}

static float bounded(float level)
{
    return fminf(1, fmaxf(0, level));
}

static void pass_a_second(colony *c, thing *self)
{
    bool was_fed = self->hunger < 1;
    bool is_resting = self->work == COLONY_SLEEP || self->is_down;
    bool is_playing = self->work >= COLONY_PLAY && self->work != COLONY_NO_WORK;
    self->hunger = bounded(self->hunger + (self->is_down ? 0
                                           : is_resting  ? 1.0F / 300
                                                         : 1.0F / 150));
    self->fatigue = bounded(self->fatigue + (!is_resting    ? 1.0F / 130
                                             : self->target ? -1.0F / 25
                                                            : -1.0F / 45));
    self->boredom = bounded(self->boredom + (is_playing ? -1.0F / 9 : is_resting ? 0 : 1.0F / 110));
    self->health = bounded(self->health + 1.0F / 80);
    if (was_fed && self->hunger >= 1) {
        tell(c, COLONY_STARVES, self, NULL);
    }
    if (self->is_down && self->health >= 0.4F) {
        set_down(c, self, false);
    }
    inform_of_condition(c, self);
}

// A raider that has fallen is out of the story, and so is anyone who has left.
static void take_away(colony *c, thing *person)
{
    brm_remove(c->world, person->agent);
    brm_senses_forget(c->senses, person->id);
    EACH_THING (c, it) {
        if (it->holder == person->id) {
            it->holder = 0;
            it->position = person->position;
            tell(c, COLONY_DROPPED, person, it);
        }
    }
    *person = (thing){0};
}

static brm_result sense(colony *c)
{
    brm_target targets[MOST_PEOPLE];
    brm_noise noises[MOST_PEOPLE];
    uint32_t target_count = 0;
    uint32_t noise_count = 0;
    EACH_THING (c, it) {
        if (!colony_is_person(it) || it->is_down || target_count == MOST_PEOPLE) {
            continue;
        }
        float concealment = fmaxf(physiques[it->kind].concealment, colony_is_night(c) ? 0.4F : 0);
        targets[target_count++] = (brm_target){it->id, it->position, side_of(it), concealment};
        if ((c->is.frame + it->id) % COLONY_STEPS_PER_SECOND == 0 && noise_of(it->work) > 0) {
            noises[noise_count++] = (brm_noise){
                it->id, it->position, noise_of(it->work), side_of(it), 1, colony_doing(it)};
        }
    }
    brm_result result = brm_senses_hear(c->senses, noises, noise_count);
    return result == BRM_OK ? brm_senses_look(c->senses, targets, target_count) : result;
}

brm_result update_people(colony *c)
{
    for (uint32_t i = 0; i < c->blow_count; i++) {
        land(c, c->blows[i]);
    }
    c->blow_count = 0;
    EACH_THING (c, it) {
        brm_walker_info walker = {.size = sizeof walker};
        if (!colony_is_person(it)) {
            continue;
        }
        if (!brm_is_alive(c->world, it->agent) || (it->is_down && it->kind != COLONY_COLONIST) ||
            brm_paths_describe(c->paths, it->agent, &walker) != BRM_OK) {
            take_away(c, it);
            continue;
        }
        it->position = walker.pose.position;
        it->facing = walker.pose.facing;
        it->is_moving = walker.velocity.x != 0 || walker.velocity.z != 0;
        if (it->kind == COLONY_COLONIST && c->is.frame % COLONY_STEPS_PER_SECOND == 0) {
            pass_a_second(c, it);
        }
    }
    brm_result result = sense(c);
    return check(c, result, brm_senses_last_error(c->senses));
}
