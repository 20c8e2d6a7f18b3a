// The table of things, and the stories that are told of them.
#include "../../../src/util/hash.h"
#include "state.h"

const colony_thing *colony_next(const colony *c, const colony_thing *it)
{
    for (it = it ? it + 1 : c->is.things; it < c->is.things + c->is.slot_count; it++) {
        if (it->id) {
            return it;
        }
    }
    return NULL;
}

// An id holds its slot, and a serial number so that a brain never takes one thing for another.
const colony_thing *colony_find(const colony *c, brm_entity id)
{
    const thing *it = &c->is.things[id % COLONY_MAX_THINGS];
    return id && it->id == id ? it : NULL;
}

thing *add_thing(colony *c, colony_kind kind, brm_vec3 position)
{
    uint32_t slot = 0;
    while (slot < COLONY_MAX_THINGS && c->is.things[slot].id) {
        slot++;
    }
    if (slot == COLONY_MAX_THINGS) {
        return NULL;
    }
    c->is.slot_count += slot == c->is.slot_count;
    c->is.serial = c->is.serial % (UINT32_MAX / COLONY_MAX_THINGS - 1) + 1;
    c->is.things[slot] = (thing){.id = c->is.serial * COLONY_MAX_THINGS + slot,
                                 .kind = kind,
                                 .position = position,
                                 .work = COLONY_NO_WORK};
    return &c->is.things[slot];
}

// Those that `holder` carries, or else those that are in `pile`.
uint32_t count_things(const colony *c, uint32_t holder, uint32_t pile)
{
    uint32_t count = 0;
    EACH_THING (c, it) {
        count += it->holder == holder && it->pile == pile;
    }
    return count;
}

static uint32_t tally_of(colony_verb verb, colony_work work)
{
    return verb == COLONY_FINISHED || verb == COLONY_BEGAN ? COLONY_VERB_COUNT + work : verb;
}

uint32_t colony_tally(const colony *c, colony_verb verb, colony_work work)
{
    return c->is.tallies[tally_of(verb, work)];
}

static void tell_story(colony *c, colony_story story)
{
    c->is.tallies[tally_of(story.verb, story.work)]++;
    if (c->def.story) {
        c->def.story(c->def.context, c, &story);
    }
}

void tell(colony *c, colony_verb verb, const thing *actor, const thing *target)
{
    tell_story(c, (colony_story){verb, COLONY_NO_WORK, actor, target});
}

void tell_work(colony *c, colony_verb verb, const thing *actor, const thing *target)
{
    tell_story(c, (colony_story){verb, actor->work, actor, target});
}

uint32_t draw(colony *c, uint32_t count)
{
    return (uint32_t)(brm_mix(++c->is.random) % count);
}
