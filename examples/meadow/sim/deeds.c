// What creatures can do to the world.
#include <string.h>

#include "state.h"

enum {
    TRAP_HOLDS_SECONDS = 30,
    SPOOKED_SECONDS = 3
};

static bool pick(meadow *m, entity *actor, entity *bush)
{
    story_report(m, MEADOW_PICKED, actor, bush, NULL);
    // Until its graph has seen the event, no one else may have the same berries.
    grid_set_tags(m, bush, bush->tags & ~m->tag.ripe);
    brm_post(m->world, bush->agent, m->name.picked, NULL, 0);
    return true;
}

static bool eat(meadow *m, entity *actor, entity *food)
{
    if (food->tags & m->tag.ripe) {
        return pick(m, actor, food);
    }
    story_report(m, MEADOW_ATE, actor, food, NULL);
    bool is_trap = food->kind == MEADOW_TRAP;
    if (food->kind != MEADOW_POT) {
        spend(m, food);
    }
    if (is_trap && actor->tags & m->tag.prey) {
        actor->recovers_at = m->steps + SECONDS(TRAP_HOLDS_SECONDS);
        go_inside(m, actor, food, MEADOW_CAUGHT);
        story_report(m, MEADOW_WAS_CAUGHT, actor, food, NULL);
    }
    return true;
}

static bool go_home(meadow *m, entity *actor, entity *home)
{
    if (home->id != actor->home || home->flags & MEADOW_BURNING) {
        return false;
    }
    go_inside(m, actor, home, 0);
    story_report(m, MEADOW_WENT_HOME, actor, home, NULL);
    return true;
}

static bool wear_down(meadow *m, entity *actor, entity *target, meadow_verb blow, meadow_verb last)
{
    if (target->health <= 0) {
        return false;
    }
    if (--target->health == 0) {
        spend(m, target);
    } else if (target->agent.generation && !(target->flags & MEADOW_STEERED)) {
        // A steered creature's brain is stopped, and would hear of every blow when it is let go.
        brm_value attacker = brm_entity_value(actor->id);
        brm_post(m->world, target->agent, m->name.hit, &attacker, 1);
    }
    story_report(m, target->health ? blow : last, actor, target, NULL);
    return true;
}

static bool attack(meadow *m, entity *actor, entity *target)
{
    return wear_down(m, actor, target, MEADOW_HIT, MEADOW_BEAT);
}

static bool chop(meadow *m, entity *actor, entity *tree)
{
    return wear_down(m, actor, tree, MEADOW_CHOPPED, MEADOW_FELLED);
}

static bool haunt(meadow *m, entity *actor, entity *target)
{
    target->spooked_until = m->steps + SECONDS(SPOOKED_SECONDS);
    set_flags(m, target, target->flags | MEADOW_SPOOKED);
    story_report(m, MEADOW_HAUNTED, actor, target, NULL);
    return true;
}

static bool sleep_in(meadow *m, entity *actor, entity *bed)
{
    story_report(m, MEADOW_SLEPT, actor, bed, NULL);
    return true;
}

static bool use_privy(meadow *m, entity *actor, entity *privy)
{
    story_report(m, MEADOW_USED_PRIVY, actor, privy, NULL);
    return true;
}

static bool reset_trap(meadow *m, entity *actor, entity *trap)
{
    story_report(m, MEADOW_SET_TRAP, actor, trap, NULL);
    let_out(m, trap);
    set_flags(m, trap, trap->flags & ~(unsigned)MEADOW_SPENT);
    return true;
}

static bool put_down(meadow *m, entity *actor, meadow_kind kind, float ahead, meadow_verb verb)
{
    brm_vec3 place = moved(actor->position, actor->orders.facing, ahead);
    if (!terrain_is_open(&m->land, place)) {
        place = actor->position;
    }
    const entity *made = entity_by_id(m, meadow_spawn(m, kind, place, 0));
    if (made) {
        story_report(m, verb, actor, made, NULL);
    }
    return made != NULL;
}

static bool lay_trap(meadow *m, entity *actor, entity *target)
{
    (void)target;
    return put_down(m, actor, MEADOW_TRAP, 1, MEADOW_SET_TRAP);
}

static bool light_fire(meadow *m, entity *actor, entity *target)
{
    (void)target;
    return put_down(m, actor, MEADOW_FIRE, 2, MEADOW_LIT_FIRE);
}

static bool open_up(meadow *m, entity *actor, entity *target)
{
    (void)target;
    return let_out(m, actor);
}

static const deed_rule rules[] = {
    {"eat", "", true, 0.6F, SECONDS(2), eat},
    {"go_home", NULL, true, 0.5F, 0, go_home},
    {"attack", NULL, true, 1.5F, 0, attack},
    {"chop", "tree", true, 1.2F, 0, chop},
    {"haunt", "prey folk", true, 1.5F, 0, haunt},
    {"pick", "ripe", true, 1, SECONDS(1), pick},
    {"sleep", "bed", true, 0.5F, SECONDS(8), sleep_in},
    {"use_privy", "privy", true, 0.5F, SECONDS(2), use_privy},
    {"reset_trap", "sprung", true, 1, SECONDS(1), reset_trap},
    {"lay_trap", NULL, false, 0, SECONDS(1), lay_trap},
    {"light_fire", NULL, false, 0, SECONDS(1), light_fire},
    {"let_out", NULL, false, 0, 0, open_up},
};

const deed_rule *deed_find(const char *name)
{
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (strcmp(rules[i].name, name) == 0) {
            return &rules[i];
        }
    }
    return NULL;
}

tag_filter deed_filter(const meadow *m, const deed_rule *rule, const entity *actor)
{
    tag_filter filter =
        rule->wants[0] ? tags_parse(&m->tags, rule->wants) : m->species[actor->kind].diet;
    filter.none |= m->tag.burning;
    return filter;
}

bool deed_suits(const meadow *m, deed_order deed, const entity *actor)
{
    if (!actor->tags || !deed.rule->needs_target) {
        return actor->tags != 0;
    }
    const entity *target = entity_by_id(m, deed.target);
    return target && target != actor && target->tags &&
           (!deed.rule->wants || tags_match(deed_filter(m, deed.rule, actor), target->tags));
}

static bool do_deed(meadow *m, entity *actor, deed_order deed)
{
    return deed_suits(m, deed, actor) && deed.rule->apply(m, actor, entity_by_id(m, deed.target));
}

bool deed_attempt(meadow *m, entity *actor, deed_order deed)
{
    if (m->def.allow && deed_suits(m, deed, actor) &&
        !m->def.allow(m->def.context, m, actor->id, deed.rule->name, deed.target)) {
        return false;
    }
    return do_deed(m, actor, deed);
}

bool meadow_do(meadow *m, meadow_id actor, const char *deed, meadow_id target)
{
    entity *e = entity_by_id(m, actor);
    deed_order order = {deed_find(deed), target};
    return e && order.rule && do_deed(m, e, order);
}
