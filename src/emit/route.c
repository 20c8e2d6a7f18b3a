// Flattens the guards above each place to rest into the list of questions that a visit asks when
// nothing has changed, with the answers that mean so.
#include "emit/code.h"

#define MAX_CHECKS 32 // which keeps the cost of a wide priority linear

typedef struct draft {
    brm_leg legs[MAX_CHECKS + 1];
    brm_check checks[MAX_CHECKS];
    uint32_t leg_count, check_count;
} draft;

static bool add_check(draft *route, const brm_op *op, uint8_t test, bool passes)
{
    if (route->check_count == MAX_CHECKS) {
        return false;
    }
    route->checks[route->check_count++] = (brm_check){op, test, passes != op->negated};
    return true;
}

static bool add_checks(draft *route, const brm_op *guard)
{
    if (guard->code != BRM_GUARD_BRANCH) {
        return add_check(route, guard, guard->test, true);
    }
    for (const brm_op *turn = guard->first; turn != guard->yes; turn = turn->no) {
        if (!add_check(route, turn, turn->refusal, false)) {
            return false;
        }
        if (turn->refusal == BRM_TEST_NONE) {
            break;
        }
    }
    return true;
}

// Adds the guards from the outermost down to this one. False if there can be no route.
static bool add_guards(draft *route, const brm_op *guard)
{
    if (guard == NULL) {
        return true;
    }
    if (guard->code == BRM_GUARD_CONTROL || guard->code == BRM_GUARD_STATE ||
        !add_guards(route, guard->outer)) {
        return false;
    }
    if (guard->clean_bit == 0 && guard->code != BRM_GUARD_TIMEOUT) {
        return true;
    }
    uint32_t first = route->check_count;
    if (!add_checks(route, guard)) {
        return false;
    }
    brm_leg leg = {&route->checks[first], NULL, guard->period, guard->clean_bit, true};
    for (uint32_t i = first; i < route->check_count; i++) {
        uint8_t test = route->checks[i].test;
        leg.only_calls &= test == BRM_TEST_CALL;
        if (test == BRM_TEST_CALL || test == BRM_TEST_CAN_START) {
            leg.clean_bit = BRM_NEVER_CLEAN;
        }
    }
    brm_leg *last = route->leg_count > 0 ? &route->legs[route->leg_count - 1] : NULL;
    if (last == NULL || last->period != leg.period || last->clean_bit != BRM_NEVER_CLEAN ||
        leg.clean_bit != BRM_NEVER_CLEAN) {
        last = &route->legs[route->leg_count++];
        *last = leg;
    }
    last->only_calls &= leg.only_calls;
    last->end = &route->checks[route->check_count];
    return true;
}

static const brm_leg *make_route(brm_arena *arena, const brm_op *guard)
{
    static const brm_leg empty;
    draft route;
    route.leg_count = 0;
    route.check_count = 0;
    if (!add_guards(&route, guard)) {
        return NULL;
    }
    if (route.leg_count == 0) {
        return &empty;
    }
    brm_leg *legs = brm_arena_allocate(arena, route.leg_count + 1, sizeof *legs);
    brm_check *checks = brm_arena_allocate(arena, route.check_count, sizeof *checks);
    if (legs == NULL || checks == NULL) {
        return NULL;
    }
    memcpy(checks, route.checks, route.check_count * sizeof *checks);
    for (uint32_t i = 0; i < route.leg_count; i++) {
        legs[i] = route.legs[i];
        legs[i].checks = checks + (route.legs[i].checks - route.checks);
        legs[i].end = checks + (route.legs[i].end - route.checks);
    }
    return legs;
}

bool brm_plan_find_routes(brm_plan *plan)
{
    const brm_op *previous = NULL;
    for (brm_node id = 0; id < plan->node_count; id++) {
        brm_op *place = (brm_op *)plan->code.resumes[brm_at(id)];
        if (place == NULL || place->strand != offsetof(brm_record, pc) ||
            (place->code != BRM_RESUME_TASK && place->code != BRM_RESUME_WAIT &&
             place->code != BRM_RESUME_WAIT_FOR && place->code != BRM_RESUME_IDLE)) {
            continue;
        }
        place->route = previous != NULL && previous->outer == place->outer
                           ? previous->route
                           : make_route(&plan->arena, place->outer);
        previous = place;
    }
    return !plan->arena.failed;
}
