// The actions of world.brain, and `work`. Nothing here stops two people from using one thing: that
// is for their brains, with `claim`.
#include "state.h"

#define ANY_KIND COLONY_KIND_COUNT
#define NO_ITEM COLONY_COLONIST

static const struct work_rule {
    colony_kind on;
    colony_kind uses; // from the hands
    int seconds;      // 0 for one that goes on
    float noise;      // how far it is heard
} work_kinds[COLONY_NO_WORK] = {
    [COLONY_HARVEST] = {COLONY_BUSH, NO_ITEM, 2, 0},
    [COLONY_CHOP] = {COLONY_OAK, NO_ITEM, 5, 16},
    [COLONY_COOK] = {COLONY_STOVE, COLONY_BERRIES, 3, 5},
    [COLONY_BUILD] = {COLONY_BLUEPRINT, COLONY_WOOD, 4, 14},
    [COLONY_STOKE] = {COLONY_CAMPFIRE, COLONY_WOOD, 1, 0},
    [COLONY_TEND] = {COLONY_COLONIST, NO_ITEM, 3, 0},
    [COLONY_SMASH] = {COLONY_DOOR, NO_ITEM, 5, 14},
    [COLONY_EAT] = {ANY_KIND, NO_ITEM, 2, 0},
    [COLONY_SLEEP] = {ANY_KIND, NO_ITEM, 0, 3},
    [COLONY_PLAY] = {ANY_KIND, NO_ITEM, 0, 12},
    [COLONY_WASH] = {COLONY_WELL, NO_ITEM, 0, 5},
    [COLONY_WARM_UP] = {COLONY_CAMPFIRE, NO_ITEM, 0, 0},
};

float noise_of(colony_work work)
{
    return work < COLONY_NO_WORK ? work_kinds[work].noise : 0;
}

// The argument at `index`, if it is there, of that kind and within reach.
static thing *at_hand(const brm_call *call, int index, colony_kind kind)
{
    const thing *self = call->user;
    thing *it = find(call->context, call->args[index].as_entity);
    bool is_at_hand = it && (kind == ANY_KIND || it->kind == kind) &&
                      (it->holder ? it->holder == self->id
                                  : distance(self->position, it->position) <= LONGEST_REACH);
    return is_at_hand ? it : NULL;
}

static bool pick_up(const brm_call *call)
{
    const thing *self = call->user;
    thing *it = at_hand(call, 0, ANY_KIND);
    if (!it || !colony_is_item(it) || it->holder ||
        count_things(call->context, self->id, 0) == MOST_CARRIED) {
        return false;
    }
    it->holder = self->id;
    it->pile = 0;
    tell(call->context, COLONY_PICKED_UP, self, it);
    return true;
}

static bool let_go(const brm_call *call, const thing *pile)
{
    const thing *self = call->user;
    thing *it = at_hand(call, 0, ANY_KIND);
    if (!it || !it->holder) {
        return false;
    }
    it->holder = 0;
    it->pile = pile ? pile->id : 0;
    it->position = pile ? pile->position : self->position;
    tell(call->context, pile ? COLONY_STORED : COLONY_DROPPED, self, it);
    return true;
}

static bool put_down(const brm_call *call)
{
    return let_go(call, NULL);
}

static bool store(const brm_call *call)
{
    const thing *pile = at_hand(call, 1, COLONY_STOCKPILE);
    return pile && count_things(call->context, 0, pile->id) < MOST_IN_A_PILE && let_go(call, pile);
}

// False if too much has changed in this step already.
static bool note_change(colony *c, const thing *it)
{
    if (c->changed_count == MOST_PEOPLE) {
        return false;
    }
    c->changed_cells[c->changed_count++] = it->id;
    return true;
}

static bool swing(const brm_call *call)
{
    thing *door = at_hand(call, 0, COLONY_DOOR);
    if (!door || door->is_shut == call->args[1].as_bool || !note_change(call->context, door)) {
        return false;
    }
    door->is_shut = !door->is_shut;
    tell(call->context, door->is_shut ? COLONY_SHUT : COLONY_OPENED, call->user, door);
    return true;
}

static bool leave(const brm_call *call)
{
    const thing *self = call->user;
    brm_vec3 at = self->position;
    if (at.x > 3 && at.z > 3 && at.x < COLONY_WIDTH - 3 && at.z < COLONY_DEPTH - 3) {
        return false;
    }
    EACH_THING (call->context, it) {
        if (it->holder == self->id) {
            tell(call->context, COLONY_STOLE, self, it);
            *it = (thing){0};
        }
    }
    tell(call->context, COLONY_LEFT, self, NULL);
    return brm_remove(call->world, call->agent) == BRM_OK;
}

static thing *in_hands(const colony *c, const thing *self, colony_kind kind)
{
    EACH_THING (c, it) {
        if (it->holder == self->id && it->kind == kind) {
            return it;
        }
    }
    return NULL;
}

static bool can_work(const brm_call *call)
{
    const thing *self = call->user;
    colony_work work = (colony_work)call->args[0].as_int;
    if (work >= COLONY_NO_WORK || self->is_down) {
        return false;
    }
    const thing *on = at_hand(call, 1, work_kinds[work].on);
    if (!on) {
        return work == COLONY_SLEEP && !call->args[1].as_entity;
    }
    switch (work) {
    case COLONY_HARVEST:
    case COLONY_CHOP:
        return on->growth >= 1;
    case COLONY_EAT:
        return on->holder && on->kind != COLONY_WOOD;
    case COLONY_TEND:
        return on->is_down;
    case COLONY_SMASH:
        return on->is_shut;
    case COLONY_SLEEP:
        return on->kind == COLONY_BED;
    case COLONY_PLAY:
        return on->kind == COLONY_HARP || on->kind == COLONY_CHESSBOARD;
    default:
        return work_kinds[work].uses == NO_ITEM ||
               in_hands(call->context, self, work_kinds[work].uses);
    }
}

static void start_work(const brm_call *call)
{
    thing *self = call->user;
    self->work = (uint32_t)call->args[0].as_int;
    self->target = (uint32_t)call->args[1].as_entity;
    int seconds = work_kinds[self->work].seconds;
    *(brm_time *)call->state = seconds ? call->now + seconds * BRM_SECOND : BRM_TIME_MAX;
    if (!seconds) {
        tell_work(call->context, COLONY_BEGAN, self, find(call->context, self->target));
    }
}

static void use_up(colony *c, const thing *self, thing *item)
{
    tell(c, COLONY_USED_UP, self, item);
    *item = (thing){0};
}

static void make(colony *c, const thing *self, colony_kind kind, uint32_t holder)
{
    thing *item = add_thing(c, kind, self->position);
    if (item) {
        item->holder = holder;
        tell(c, COLONY_MADE, self, item);
    }
}

static void finish_work(colony *c, thing *self, thing *on)
{
    tell_work(c, COLONY_FINISHED, self, on);
    if (work_kinds[self->work].uses != NO_ITEM) {
        use_up(c, self, in_hands(c, self, work_kinds[self->work].uses));
    }
    switch (self->work) {
    case COLONY_HARVEST:
    case COLONY_CHOP:
        on->growth = 0;
        for (int i = 0; i < 2; i++) {
            make(c, self, on->kind == COLONY_OAK ? COLONY_WOOD : COLONY_BERRIES, 0);
        }
        break;
    case COLONY_COOK:
        make(c, self, COLONY_MEAL, self->id);
        break;
    case COLONY_BUILD:
        on->kind = colony_ground((int)on->position.x, (int)on->position.z) == '_' ? COLONY_DOOR
                                                                                  : COLONY_WALL;
        note_change(c, on);
        break;
    case COLONY_SMASH:
        on->kind = COLONY_BLUEPRINT;
        on->is_shut = false;
        note_change(c, on);
        break;
    case COLONY_STOKE:
        on->growth = 1;
        break;
    case COLONY_TEND:
        on->health = fmaxf(on->health, 0.6F);
        break;
    default:
        self->hunger = fmaxf(0, self->hunger - (on->kind == COLONY_MEAL ? 0.7F : 0.35F));
        inform_of_condition(c, self);
        use_up(c, self, on);
    }
}

static brm_status update_work(const brm_call *call)
{
    colony *c = call->context;
    thing *self = call->user;
    brm_time left = *(brm_time *)call->state - call->now;
    if (left > 0) {
        return brm_sleep(call, left);
    }
    if (self->work == COLONY_NO_WORK || !can_work(call) || c->changed_count == MOST_PEOPLE) {
        return BRM_FAILURE;
    }
    finish_work(c, self, find(c, call->args[1].as_entity));
    return BRM_SUCCESS;
}

static void stop_work(const brm_call *call, brm_stop_reason reason)
{
    thing *self = call->user;
    (void)reason;
    self->work = COLONY_NO_WORK;
    self->target = 0;
}

brm_result bind_actions(colony *c)
{
    static const struct {
        const char *signature;
        brm_action_fn act;
    } actions[] = {
        {"pick_up(it: entity)", pick_up},
        {"put_down(it: entity)", put_down},
        {"store(it: entity, pile: entity)", store},
        {"swing(it: entity, shut: bool)", swing},
        {"leave", leave},
    };
    brm_task_def task = {.size = sizeof task,
                         .can_start = can_work,
                         .start = start_work,
                         .update = update_work,
                         .stop = stop_work,
                         .context = c,
                         .state = {.size = sizeof(brm_time), .has_no_entities = true}};
    brm_result result = brm_bind_task(c->world, "work(at: work_kind, on: entity)", &task);
    for (size_t i = 0; result == BRM_OK && i < sizeof actions / sizeof *actions; i++) {
        result = brm_bind_action(c->world, actions[i].signature, actions[i].act, c);
    }
    return check(c, result, NULL);
}
