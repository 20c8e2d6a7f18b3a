// Giving the body orders, and keeping them true through pauses and loads.
#include <bramble/inspect.h>

#include "behaviour.h"

float brm_creature_move_by(const brm_call *call, brm_vec3 direction, float distance, bool run)
{
    if (!BODY_HAS(call, move_until) || !isfinite(distance)) {
        return body_move(call, direction, run);
    }
    brm_vec3 position = body_pose(call).position;
    order *last = order_of(call);
    last->kind = ORDER_MOVE_UNTIL;
    last->direction = direction;
    last->run = run;
    brm_vec3 end = plane_moved(position, direction, distance);
    last->end_x = end.x;
    last->end_z = end.z;
    end.y = position.y;
    return body_of(call)->move_until(body_of(call)->context, call, direction, end, run);
}

brm_status brm_creature_act(const brm_call *call, brm_deed deed, brm_ticket ticket)
{
    // A creature that could not land within reach has come as near as it can.
    deed.reach = greater(deed.reach, distance_to(call, deed.position));
    body_face(call, deed.position);
    brm_status status = body_of(call)->act(body_of(call)->context, call, &deed, ticket);
    order_of(call)->kind = status == BRM_RUNNING ? ORDER_ACT : ORDER_STOP;
    return status;
}

brm_status brm_creature_send(const brm_call *call, brm_goal goal)
{
    order *last = order_of(call);
    last->kind = ORDER_TRAVEL;
    last->point = goal.point;
    last->reach = goal.reach;
    last->least = goal.least;
    last->run = goal.run;
    return body_of(call)->travel(body_of(call)->context, call, &goal);
}

static brm_status send_again(const brm_call *call)
{
    const order *last = order_of(call);
    brm_goal goal = {last->point, last->reach, last->least, last->run};
    // A save may come from a game whose body could travel.
    return BODY_HAS(call, travel) ? brm_creature_send(call, goal) : BRM_FAILURE;
}

void brm_creature_move_again(const brm_call *call)
{
    const order *last = order_of(call);
    const brm_body_def *body = body_of(call);
    if (last->kind == ORDER_TRAVEL) {
        send_again(call);
    } else if (last->kind == ORDER_MOVE_UNTIL && BODY_HAS(call, move_until)) {
        brm_vec3 end = {last->end_x, body_pose(call).position.y, last->end_z};
        body->move_until(body->context, call, last->direction, end, last->run);
    } else if (last->kind == ORDER_MOVE || last->kind == ORDER_MOVE_UNTIL) {
        body->move(body->context, call, last->direction, last->run);
    }
}

// Leaves the order as it is, to be given again. A deed is left to finish, since `stop` would drop
// it.
static void halt(const brm_call *call)
{
    if (!is_acting(call)) {
        body_of(call)->stop(body_of(call)->context, call);
    }
}

void brm_creature_stop(const brm_call *call, brm_stop_reason reason)
{
    (void)reason;
    if (!call->is_discarded) {
        body_stop(call);
    }
}

void brm_creature_pause(const brm_call *call, bool is_paused)
{
    if (is_paused) {
        halt(call);
    } else {
        brm_creature_move_again(call);
    }
    // A slowed agent's next look may be far off, and the world may have changed meanwhile.
    order_of(call)->was_paused = true;
    brm_wake(call->world, call->agent);
}

// The order waits for the next step, since a game may load its creatures after their agents.
void brm_creature_resume(const brm_call *call, const behaviour *task)
{
    if (task->head_size == sizeof(errand) && is_acting(call)) {
        brm_creature_resume_deed(call);
    }
    brm_agent_info agent = {.size = sizeof agent};
    if (brm_describe_agent(call->world, call->agent, &agent) == BRM_OK && agent.is_paused) {
        halt(call); // The end of the pause gives the order.
        return;
    }
    order_of(call)->is_owed = !is_acting(call);
    brm_wake(call->world, call->agent);
}

brm_status brm_creature_update(const brm_call *call, const behaviour *task)
{
    order *last = order_of(call);
    bool is_early = call->now < last->until && !last->was_paused;
    last->was_paused = false;
    if (last->kind == ORDER_TRAVEL) {
        last->is_owed = false;
        // Only the end of the journey brings a look forward, so a load's wake changes nothing.
        if (is_early && !task->looks_when_woken && send_again(call) == BRM_RUNNING) {
            return sleep_until(call, last->until);
        }
    } else if (last->is_owed) {
        last->is_owed = false;
        if (last->kind == ORDER_NONE || last->kind == ORDER_STOP) {
            halt(call);
        }
        brm_creature_move_again(call);
        // A look ahead of time would make the loaded game differ from the one that was saved.
        if (last->kind != ORDER_NONE && is_early) {
            return sleep_until(call, last->until);
        }
    }
    return task->update(call);
}
