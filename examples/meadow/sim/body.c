// How brains reach the meadow: the body that addons/creatures asks for, and two leaves more.
#include "state.h"

// An agent that drives nothing senses the meadow from the empty slot 0.
static const entity *self(const meadow *m, const brm_call *call)
{
    const entity *e = entity_of_agent(m, call->agent);
    return e ? e : m->entities;
}

// NULL if the brain is not in charge of an entity.
static entity *obedient(const meadow *m, const brm_call *call)
{
    entity *e = entity_of_agent(m, call->agent);
    return e && !(e->flags & (MEADOW_STEERED | MEADOW_HIDDEN | MEADOW_SPENT)) ? e : NULL;
}

static brm_pose pose(void *context, const brm_call *call)
{
    const entity *e = self(context, call);
    return (brm_pose){e->position, e->orders.facing};
}

static bool locate(void *context, const brm_call *call, brm_entity id, brm_vec3 *position)
{
    (void)call;
    const entity *e = entity_by_id(context, id);
    if (e && e->tags) {
        *position = e->position;
    }
    return e && e->tags;
}

static bool nearest(void *context, const brm_call *call, const brm_search *search,
                    brm_sighting *found)
{
    const meadow *m = context;
    const entity *e = grid_nearest(m, tags_parse(&m->tags, search->tags), search, self(m, call));
    if (e) {
        *found = (brm_sighting){e->id, e->position};
    }
    return e != NULL;
}

static bool home(void *context, const brm_call *call, brm_home *found)
{
    const entity *e = self(context, call);
    const entity *place = entity_by_id(context, e->home);
    *found = place ? (brm_home){place->id, place->position, place->flags & MEADOW_BURNING}
                   : (brm_home){0, e->birthplace, false};
    return true;
}

static bool can_walk(void *context, const brm_call *call, brm_vec3 direction, float distance)
{
    const meadow *m = context;
    brm_vec3 from = self(m, call)->position;
    return terrain_can_walk(&m->land, from, moved(from, direction, distance));
}

static bool in_sight(void *context, const brm_call *call, brm_vec3 point)
{
    const meadow *m = context;
    return terrain_can_see(&m->land, self(m, call)->position, point);
}

static bool waypoint(void *context, const brm_call *call, const char *route, uint32_t index,
                     brm_vec3 *point)
{
    return scenario_waypoint(self(context, call), route, index, point);
}

static bool choose(void *context, const brm_call *call, const char *what, float range,
                   brm_deed *deed)
{
    const meadow *m = context;
    const deed_rule *rule = deed_find(what);
    if (!rule || !rule->needs_target) {
        return rule != NULL;
    }
    const entity *e = self(m, call);
    brm_search search = {.center = e->position, .range = range};
    const entity *target =
        rule->wants ? grid_nearest(m, deed_filter(m, rule, e), &search, e) : NULL;
    if (target) {
        *deed = (brm_deed){rule->name, target->id, target->position, rule->reach};
    }
    return target != NULL;
}

static float move(void *context, const brm_call *call, brm_vec3 direction, bool run)
{
    entity *e = obedient(context, call);
    if (e) {
        order_walk(context, e, direction, run);
    }
    return e ? e->orders.speed : 0;
}

static float move_until(void *context, const brm_call *call, brm_vec3 direction, brm_vec3 end,
                        bool run)
{
    entity *e = obedient(context, call);
    if (e) {
        order_walk(context, e, direction, run);
        order_halt_at(e, end);
    }
    return e ? e->orders.speed : 0;
}

static void stop(void *context, const brm_call *call)
{
    entity *e = obedient(context, call);
    if (e) {
        order_stop(e);
    }
}

static void face(void *context, const brm_call *call, brm_vec3 direction)
{
    entity *e = obedient(context, call);
    if (e) {
        order_face(e, direction);
    }
}

// False if it cannot be done.
static bool make_order(const meadow *m, const entity *e, const char *name, brm_entity target,
                       deed_order *order)
{
    *order = (deed_order){deed_find(name), (meadow_id)target};
    return e && order->rule && order->target == target && deed_suits(m, *order, e);
}

// An entity does one deed a step.
static bool do_at_once(meadow *m, entity *e, deed_order order)
{
    if (e->orders.instant.rule) {
        return false;
    }
    order_news(m, e)->instant = order;
    return true;
}

static brm_status act(void *context, const brm_call *call, const brm_deed *deed, brm_ticket ticket)
{
    meadow *m = context;
    entity *e = obedient(m, call);
    deed_order order;
    stop(m, call);
    if (!make_order(m, e, deed->action, deed->target, &order)) {
        return BRM_FAILURE;
    }
    if (order.rule->takes == 0) {
        return do_at_once(m, e, order) ? BRM_SUCCESS : BRM_FAILURE;
    }
    orders *given = order_news(m, e);
    given->slow = order;
    given->slow_ends = m->steps + order.rule->takes;
    given->ticket = ticket;
    return BRM_RUNNING;
}

// A deed stays behind when an agent moves. It changes nothing until it ends, so it can be begun
// again.
static bool resume_deed(void *context, const brm_call *call, const brm_deed *deed,
                        brm_ticket ticket)
{
    entity *e = obedient(context, call);
    if (!e || e->orders.slow.rule != deed_find(deed->action) ||
        e->orders.slow.target != deed->target) {
        return false;
    }
    e->orders.ticket = ticket;
    return true;
}

static void say(void *context, const brm_call *call, const char *topic, uint32_t pick)
{
    entity *e = obedient(context, call);
    if (e) {
        order_news(context, e)->line = brm_intern(call->world, story_line(topic, pick));
    }
}

static bool perform(const brm_call *call)
{
    meadow *m = call->context;
    entity *e = obedient(m, call);
    deed_order order;
    return make_order(m, e, call->args[0].as_string, call->args[1].as_entity, &order) &&
           do_at_once(m, e, order);
}

static bool show(const brm_call *call)
{
    entity *e = entity_of_agent(call->context, call->agent);
    if (e) {
        // The entity keeps its look for longer than an argument lasts.
        order_news(call->context, e)->look = brm_intern(call->world, call->args[0].as_string);
    }
    return e != NULL;
}

brm_result body_bind(meadow *m)
{
    m->body = (brm_body_def){
        .size = sizeof m->body,
        .context = m,
        .pose = pose,
        .locate = locate,
        .nearest = nearest,
        .home = home,
        .can_walk = can_walk,
        .in_sight = in_sight,
        .waypoint = waypoint,
        .choose = choose,
        .move = move,
        .stop = stop,
        .face = face,
        .act = act,
        .say = say,
        .move_until = move_until,
        .resume_deed = resume_deed,
    };
    brm_result result = brm_bind_creatures(m->world, &m->body);
    if (result == BRM_OK) {
        result = brm_bind_action(m->world, "perform(deed: string, target: entity)", perform, m);
    }
    return result == BRM_OK ? brm_bind_action(m->world, "show(look: string)", show, m) : result;
}
