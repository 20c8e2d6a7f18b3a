// Names, and the story in English.
#include <ctype.h>
#include <stdio.h>

#include "state.h"

static const char *const kinds[COLONY_KIND_COUNT][2] = {
    {"colonist", ""},         {"brute", "the brute"},       {"archer", "the archer"},
    {"thief", "the thief"},   {"berries", "berries"},       {"meal", "a meal"},
    {"wood", "a log"},        {"bush", "a bush"},           {"oak", "an oak"},
    {"bed", "a bed"},         {"stove", "the stove"},       {"stockpile", "the stockpile"},
    {"door", "a door"},       {"blueprint", "a blueprint"}, {"harp", "the harp"},
    {"campfire", "the fire"}, {"well", "the well"},         {"chessboard", "chess"},
    {"wall", "a wall"},
};

// What someone is doing, and the words before the thing when it is told.
static const char *const work_kinds[COLONY_NO_WORK][2] = {
    {"harvesting", "picks berries from"},
    {"chopping", "fells"},
    {"cooking", "cooks a meal at"},
    {"building", "builds"},
    {"stoking", "stokes"},
    {"tending", "tends"},
    {"smashing", "smashes"},
    {"eating", "eats"},
    {"sleeping", "lies down in"},
    {"playing", "plays"},
    {"washing", "washes at"},
    {"warming up", "sits by"},
};

static const char *const verbs[COLONY_VERB_COUNT] = {
    [COLONY_DROPPED] = "drops",        [COLONY_STORED] = "stores",
    [COLONY_STOLE] = "gets away with", [COLONY_SHUT] = "shuts",
    [COLONY_OPENED] = "opens",         [COLONY_HIT] = "hits",
    [COLONY_FELL] = "falls",           [COLONY_GOT_UP] = "gets up",
    [COLONY_LEFT] = "leaves",          [COLONY_STARVES] = "is starving",
};

const char *colony_kind_name(colony_kind kind)
{
    return kinds[kind][0];
}

const char *colony_name(const colony_thing *it)
{
    static const char *const names[COLONISTS] = {"Ash",   "Briar", "Clover", "Dill",
                                                 "Elder", "Fern",  "Gorse",  "Hazel"};
    return it->kind == COLONY_COLONIST ? names[it->name % COLONISTS] : kinds[it->kind][1];
}

const char *colony_doing(const colony_thing *person)
{
    return person->is_down                  ? "out cold"
           : person->work != COLONY_NO_WORK ? work_kinds[person->work][0]
           : person->is_moving              ? "on the way"
                                            : "standing";
}

static const char *side_of_map(brm_vec3 at)
{
    return at.x < 3 ? "west" : at.x > COLONY_WIDTH - 3 ? "east" : at.z < 3 ? "north" : "south";
}

static const char *object_of(const colony_story *story)
{
    if (!story->target) {
        return "";
    }
    if (story->work == COLONY_BUILD) {
        brm_vec3 at = story->target->position;
        return colony_ground((int)at.x, (int)at.z) == '_' ? "a new door" : "a wall";
    }
    return colony_name(story->target);
}

bool colony_tell(const colony *c, const colony_story *story, char *text, size_t size)
{
    const char *verb = story->work == COLONY_NO_WORK                   ? verbs[story->verb]
                       : story->work == COLONY_SLEEP && !story->target ? "lies down on the ground"
                                                                       : work_kinds[story->work][1];
    if (story->verb == COLONY_DAWNED) {
        snprintf(text, size, "Day %u begins.", colony_day(c));
    } else if (story->verb == COLONY_NIGHT_FELL) {
        snprintf(text, size, "Night falls.");
    } else if (story->verb == COLONY_RAID_CAME) {
        snprintf(text, size, "Raiders come from the %s!", side_of_map(story->actor->position));
    } else if (verb) {
        snprintf(text, size, "%s %s%s%s.", colony_name(story->actor), verb,
                 story->target ? " " : "", object_of(story));
        *text = (char)toupper((unsigned char)*text);
    } else {
        return false;
    }
    return true;
}
