// do_action, go_home and move_to.
#include "behaviour.h"

#define HOME_REACH 0.5F

brm_status brm_creature_run_errand(const brm_call *call, brm_deed deed, bool run, brm_time deadline)
{
    errand *job = call->state;
    if (is_acting(call)) {
        return job->has_lost_ticket ? BRM_FAILURE : sleep_until(call, deadline);
    }
    destination to = {deed.position, deed.reach, run, LONG_GLANCE, .is_for_deed = true};
    brm_status status = brm_creature_arrive(call, to, deadline);
    if (status != BRM_SUCCESS) {
        return status;
    }
    job->deed = deed;
    status = brm_creature_act(call, deed, brm_get_ticket(call));
    return status == BRM_RUNNING ? sleep_until(call, deadline) : status;
}

void brm_creature_resume_deed(const brm_call *call)
{
    errand *job = call->state;
    const brm_body_def *body = body_of(call);
    if (!BODY_HAS(call, resume_deed)) {
        job->has_lost_ticket |= call->is_new_agent;
    } else if (!job->has_lost_ticket &&
               !body->resume_deed(body->context, call, &job->deed, brm_get_ticket(call))) {
        job->way.last.kind = ORDER_NONE;
    }
}

bool brm_creature_way_home(const brm_call *call, brm_deed *deed)
{
    brm_home home;
    if (!body_of(call)->act || !body_home(call, &home) || !home.entity || home.is_burning) {
        return false;
    }
    *deed = (brm_deed){"go_home", home.entity, home.position, HOME_REACH};
    return true;
}

enum {
    ARG_WHAT,
    ARG_RANGE,
    ARG_RUN,
    ARG_GIVE_UP_AFTER
};

typedef struct action_state {
    errand job;
    brm_time deadline;
} action_state;

static bool choose_action(const brm_call *call)
{
    const brm_body_def *body = body_of(call);
    if (!body->choose || !body->act) {
        return false;
    }
    const char *what = call->args[ARG_WHAT].as_string;
    brm_deed deed = {what, 0, body_pose(call).position, 1};
    if (!body->choose(body->context, call, what, call->args[ARG_RANGE].as_float, &deed)) {
        return false;
    }
    action_state *state = call->state;
    deed.action = deed.action ? deed.action : what;
    state->job.deed = deed;
    state->deadline = deadline_after(call, call->args[ARG_GIVE_UP_AFTER].as_duration);
    return true;
}

static brm_status update_action(const brm_call *call)
{
    action_state *state = call->state;
    brm_deed *deed = &state->job.deed;
    if (!deed->action) {
        return BRM_FAILURE;
    }
    if (call->now >= state->deadline) {
        return fail_because(call, "its time ran out");
    }
    bool is_tracking = deed->target && !is_acting(call) && body_of(call)->locate;
    if (is_tracking && !body_locate(call, deed->target, &deed->position)) {
        return fail_because(call, "its target was gone");
    }
    return brm_creature_run_errand(call, *deed, call->args[ARG_RUN].as_bool, state->deadline);
}

const behaviour brm_creature_do_action = {
    .signature = "do_action(what: string, range: float, run: bool, give_up_after: duration)",
    .can_start = choose_action,
    .update = update_action,
    .state_size = sizeof(action_state),
    .head_size = sizeof(errand),
    .fields = {{BRM_STRING, offsetof(errand, deed.action)},
               {BRM_ENTITY, offsetof(errand, deed.target)},
               {BRM_VEC3, offsetof(errand, deed.position)},
               {BRM_FLOAT, offsetof(errand, deed.reach)},
               {BRM_DURATION, offsetof(action_state, deadline)},
               {BRM_INT, offsetof(trip, side)}},
};

static bool has_usable_home(const brm_call *call)
{
    brm_home home;
    return body_home(call, &home) && !home.is_burning;
}

static brm_status update_go_home(const brm_call *call)
{
    bool run = call->args[0].as_bool;
    brm_deed deed = {0};
    if (is_acting(call) || brm_creature_way_home(call, &deed)) {
        return brm_creature_run_errand(call, deed, run, BRM_TIME_MAX);
    }
    brm_home home;
    if (!body_home(call, &home) || home.is_burning) {
        return fail_because(call, home.is_burning ? "its home was burning" : "its home was gone");
    }
    return brm_creature_arrive(
        call, (destination){home.position, HOME_REACH, run, .longest = LONG_GLANCE}, BRM_TIME_MAX);
}

const behaviour brm_creature_go_home = {
    .signature = "go_home(run: bool)",
    .can_start = has_usable_home,
    .update = update_go_home,
    .state_size = sizeof(errand),
    .head_size = sizeof(errand),
    .fields = {{BRM_INT, offsetof(trip, side)}},
};

enum {
    MOVE_TO_POINT,
    MOVE_TO_DISTANCE,
    MOVE_TO_RUN
};

static brm_status update_move_to(const brm_call *call)
{
    // The point stays put, and a body that travels says when it is there.
    brm_time longest = BODY_HAS(call, travel) ? BRM_TIME_MAX : LONG_GLANCE;
    return brm_creature_arrive(call,
                               (destination){call->args[MOVE_TO_POINT].as_vec3,
                                             call->args[MOVE_TO_DISTANCE].as_float,
                                             call->args[MOVE_TO_RUN].as_bool, .longest = longest},
                               BRM_TIME_MAX);
}

const behaviour brm_creature_move_to = {
    .signature = "move_to(point: vec3, distance: float, run: bool)",
    .update = update_move_to,
    .state_size = sizeof(trip),
    .head_size = sizeof(trip),
    .fields = {{BRM_INT, offsetof(trip, side)}},
    .looks_when_woken = true,
};
