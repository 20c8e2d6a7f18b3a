#include "brain_shape.h"

#define BOOL(content)                          \
    {                                          \
        .type = BRM_BOOL, .as_bool = (content) \
    }
#define INT(content)                         \
    {                                        \
        .type = BRM_INT, .as_int = (content) \
    }

// clang-format off
const var_shape var_shapes[VAR_COUNT] = {
    [VAR_A] = {"a", BOOL(false)},
    [VAR_B] = {"b", BOOL(true)},
    [VAR_C] = {"c", BOOL(false)},
    [VAR_X] = {"x", INT(0)},
    [VAR_Y] = {"y", INT(2)},
    [VAR_F] = {"f", {.type = BRM_FLOAT, .as_float = 1.5f}},
    [VAR_D] = {"d", {.type = BRM_DURATION, .as_duration = 200 * BRM_MILLISECOND}},
    [VAR_MOOD] = {"temper", {.type = BRM_ENUM, .as_int = 1}},
    [VAR_NAME] = {"word", {.type = BRM_STRING, .as_string = ""}},
    [VAR_SPOT] = {"spot", {.type = BRM_VEC3, .as_vec3 = {0, 1, 0}}},
    [VAR_WHO] = {"who", {.type = BRM_ENTITY, .as_entity = 0}},
    [VAR_GROUP_INT] = {"gx", INT(1), BRM_SCOPE_GROUP},
    [VAR_GROUP_BOOL] = {"ga", BOOL(false), BRM_SCOPE_GROUP},
    [VAR_WORLD_INT] = {"wx", INT(0), BRM_SCOPE_WORLD},
    [VAR_WORLD_BOOL] = {"wa", BOOL(true), BRM_SCOPE_WORLD},
    [VAR_GROUP_SLOT] = {"gslot", INT(0), BRM_SCOPE_GROUP},
    [VAR_WORLD_SLOT] = {"wslot", INT(0), BRM_SCOPE_WORLD},
    [VAR_NUMS] = {"nums", {TYPE_INTS}},
    [VAR_MANY] = {"many", {TYPE_INTS}},
    [VAR_GOAL] = {"aimed", {TYPE_GOAL}},
    [VAR_GOALS] = {"goals", {TYPE_GOALS}},
    [VAR_GROUP_GOALS] = {"ggoals", {TYPE_GOALS}, BRM_SCOPE_GROUP},
    [VAR_WORLD_NUMS] = {"wnums", {TYPE_INTS}, BRM_SCOPE_WORLD},
    [VAR_WORLD_GOAL] = {"wgoal", {TYPE_GOAL}, BRM_SCOPE_WORLD},
    [VAR_DAMAGE] = {"hit.n", INT(FIELD_DEFAULT)},
    [VAR_LEVEL] = {"alarm.n", INT(FIELD_DEFAULT)},
    [VAR_RANGE] = {"sight.n", INT(FIELD_DEFAULT)},
    [VAR_TRAIL] = {"scent.n", INT(FIELD_DEFAULT)},
    [VAR_POWER] = {"chop.n", INT(FIELD_DEFAULT)},
    [VAR_HIT_GOAL] = {"hit.g", {TYPE_GOAL}},
    [VAR_ALARM_GOAL] = {"alarm.g", {TYPE_GOAL}},
    [VAR_IN_INT] = {"p", INT(0)},
    [VAR_IN_BOOL] = {"q", BOOL(true)},
    [VAR_IN_INTS] = {"s", {TYPE_INTS}},
    [VAR_IN_GOAL] = {"g", {TYPE_GOAL}},
    [VAR_OUT] = {"r", INT(0)},
    [VAR_LOCAL_INT] = {"i", INT(0)},
    [VAR_LOCAL_BOOL] = {"k", BOOL(false)},
    [VAR_BLOCK_INT] = {"v", INT(0), .stand_in = VAR_X},
    [VAR_BLOCK_BOOL] = {"v", BOOL(false), .stand_in = VAR_C},
    [VAR_BLOCK_INTS] = {"v", {TYPE_INTS}, .stand_in = VAR_NUMS},
    [VAR_BLOCK_GOAL] = {"v", {TYPE_GOAL}, .stand_in = VAR_GOAL},
    [VAR_ITEM_INT] = {"it", INT(0), .stand_in = VAR_Y},
    [VAR_ITEM_GOAL] = {"it", {TYPE_GOAL}, .stand_in = VAR_GOAL},
};

const event_shape event_shapes[SIGNAL_COUNT] = {
    [EVENT_HIT] = {"hit", 0, VAR_DAMAGE, false, VAR_HIT_GOAL},
    [EVENT_CALL] = {"call", 0, 0},
    [EVENT_ALARM] = {"alarm", 300 * BRM_MILLISECOND, VAR_LEVEL, false, VAR_ALARM_GOAL},
    [EVENT_NOISE] = {"noise", 1050 * BRM_MILLISECOND, 0},
    [EVENT_SIGHT] = {"sight", 0, VAR_RANGE, true},
    [EVENT_SCENT] = {"scent", 450 * BRM_MILLISECOND, VAR_TRAIL, true},
    [REQUEST_CHOP] = {"chop", 0, VAR_POWER},
    [REQUEST_REST] = {"rest", 0, 0},
};

const leaf_shape leaf_shapes[LEAF_TOTAL] = {
    {"near", BRM_DECL_CONDITION}, {"seen", BRM_DECL_CONDITION}, {"over", BRM_DECL_CONDITION},
    {"count", BRM_DECL_QUERY}, {"numbers", BRM_DECL_QUERY}, {"nearby", BRM_DECL_QUERY},
    {"self", BRM_DECL_QUERY},
    {"act", BRM_DECL_ACTION}, {"say", BRM_DECL_ACTION}, {"aim", BRM_DECL_ACTION, true},
    {"fetch", BRM_DECL_ACTION},
    {"t0", BRM_DECL_TASK}, {"t1", BRM_DECL_TASK}, {"t2", BRM_DECL_TASK}, {"t3", BRM_DECL_TASK, true},
    {"t4", BRM_DECL_TASK}, {"t5", BRM_DECL_TASK}, {"job", BRM_DECL_TASK, true},
    {"wrap", BRM_DECL_DECORATOR}, {"watch", BRM_DECL_DECORATOR},
    {"order", BRM_DECL_COMPOSITE},
};
// clang-format on

const char *const known_words[WORD_COUNT] = {"", "carrot", "fox"};
const char *const tag_names[TAG_COUNT] = {"busy", "moving"};

int count_declared(unsigned features)
{
    return features & WITH_DATA ? DECLARED_VARS : VAR_NUMS;
}

event_id random_event(dice *dice, uint64_t seed)
{
    static const event_id favourites[] = {EVENT_HIT,   EVENT_HIT,   EVENT_HIT,   EVENT_ALARM,
                                          EVENT_ALARM, EVENT_NOISE, EVENT_SIGHT, EVENT_SCENT};
    struct dice fixed = {seed};
    event_id first = PICK(&fixed, favourites);
    event_id second = (event_id)roll(&fixed, EVENT_COUNT);
    int choice = roll(dice, 4);
    return choice < 2 ? first : choice == 2 ? second : (event_id)roll(dice, EVENT_COUNT);
}

static int list_from(random_brain *brain, int *link, int *links[MAX_NODES], int count)
{
    for (; *link; link = &brain->nodes[*link].next) {
        links[count++] = link;
        count = list_from(brain, &brain->nodes[*link].child, links, count);
    }
    return count;
}

int list_links(random_brain *brain, int *links[MAX_NODES])
{
    int count = 0;
    for (int i = 0; i < ROUTINE_COUNT; i++) {
        count = list_from(brain, &brain->routines[i].always, links, count);
        count = list_from(brain, &brain->routines[i].body, links, count);
    }
    return count;
}
