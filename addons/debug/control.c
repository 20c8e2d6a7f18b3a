// Pausing and stepping, and the state of the world as a whole.
#include "session.h"

#include "../support/each_tree.h"

#define MAX_STEPS 100000

void brm_control_resolve(brm_debug_session *session)
{
    brm_move_breakpoints(session);
    brm_renew_observer(session);
    brm_move_forces(session);
}

void brm_control_reset(brm_debug_session *session)
{
    brm_control *control = &session->control;
    while (control->breakpoint_count > 0) {
        brm_drop_breakpoint(control, control->breakpoint_count - 1);
    }
    while (control->force_count > 0) {
        brm_drop_force(session, control->force_count - 1);
    }
    brm_renew_observer(session);
    control->is_paused = control->has_hit = false;
    control->steps_owed = 0;
}

static void drop_what_is_for_no_one(brm_debug_session *session)
{
    brm_control *control = &session->control;
    for (uint32_t i = control->breakpoint_count; i-- > 0;) {
        brm_agent agent = control->breakpoints[i].agent;
        if (!brm_is_no_agent(agent) && !brm_is_alive(session->world, agent)) {
            brm_drop_breakpoint(control, i);
        }
    }
    for (uint32_t i = control->force_count; i-- > 0;) {
        if (!brm_is_alive(session->world, control->forces[i].agent)) {
            brm_drop_force(session, i);
        }
    }
}

bool brm_control_poll(brm_debug_session *session)
{
    brm_control *control = &session->control;
    bool must_look = control->breakpoint_count > 0 || control->force_count > 0;
    for (uint32_t i = 0; i < session->file_count; i++) {
        must_look |= brm_is_compiled_anew(&session->files[i]);
    }
    if (must_look) {
        brm_session_notice_reloads(session);
    }
    drop_what_is_for_no_one(session);
    brm_watch_newcomers(session);
    if (control->steps_owed > 0) {
        control->steps_owed--;
        return true;
    }
    return !control->is_paused;
}

static void write_trees(const brm_debug_session *session, brm_buffer *out)
{
    brm_tree_info info = {.size = sizeof info};
    brm_json_open(out, "trees", '[');
    EACH_TREE (session->world, tree, info) {
        brm_json_open(out, NULL, '{');
        brm_json_number(out, "id", tree.id);
        brm_json_string(out, "name", info.name);
        for (uint32_t i = 0; i < session->file_count; i++) {
            if (session->files[i].program && *session->files[i].program == info.program) {
                brm_json_number(out, "file", i);
                break;
            }
        }
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

void brm_answer_world(brm_request *request)
{
    const brm_debug_session *session = request->session;
    const brm_control *control = &session->control;
    brm_buffer *out = request->out;
    brm_world_info info = {.size = sizeof info};
    brm_require_ok(request, brm_describe_world(session->world, &info));
    brm_json_number(out, "now", brm_now(session->world));
    brm_json_number(out, "epoch", session->epoch);
    brm_json_number(out, "agents", info.agents);
    brm_json_number(out, "asleep", info.asleep);
    brm_json_number(out, "visited", info.visited);
    brm_json_number(out, "postsLost", (int64_t)info.posts_lost);
    if (session->rehearsal.step_error[0] != '\0') {
        brm_json_string(out, "stepError", session->rehearsal.step_error);
    }
    brm_json_bool(out, "isPaused", control->is_paused);
    write_trees(session, out);
    brm_write_breakpoints(session, out);
    brm_write_forces(session, out);
}

void brm_answer_pause(brm_request *request)
{
    request->session->control.is_paused = true;
    request->session->control.steps_owed = 0;
}

void brm_answer_resume(brm_request *request)
{
    brm_control *control = &request->session->control;
    control->is_paused = control->has_hit = false;
    control->steps_owed = 0;
}

void brm_answer_step(brm_request *request)
{
    brm_control *control = &request->session->control;
    uint64_t count = 0;
    if (brm_take_number(request, MAX_STEPS - control->steps_owed, &count)) {
        control->is_paused = true;
        control->has_hit = false;
        control->steps_owed += (uint32_t)count;
    }
}
