// Results that the designer has forced. The engine forgets them at a reload, and they are given to
// it again.
#include <string.h>

#include "session.h"

static brm_result impose(brm_world *world, const brm_forcing *force, brm_status result)
{
    brm_agent_info about = {.size = sizeof about};
    brm_result found = brm_describe_agent(world, force->agent, &about);
    return found != BRM_OK ? found
           : about.tree.id != force->ref.tree.id
               ? BRM_ERROR_STALE
               : brm_force(world, force->agent, force->ref.node, result);
}

void brm_drop_force(brm_debug_session *session, uint32_t index)
{
    brm_control *control = &session->control;
    brm_forcing *force = &control->forces[index];
    if (force->ref.node != BRM_NO_NODE) {
        impose(session->world, force, BRM_READY);
    }
    brm_buffer_free(&force->ref.names);
    memmove(force, force + 1, (--control->force_count - index) * sizeof *force);
}

void brm_move_forces(brm_debug_session *session)
{
    brm_control *control = &session->control;
    for (uint32_t i = control->force_count; i-- > 0;) {
        brm_forcing *force = &control->forces[i];
        if (!brm_move_node_ref(session->world, &force->ref) ||
            impose(session->world, force, force->result) != BRM_OK) {
            brm_drop_force(session, i);
        }
    }
}

void brm_write_forces(const brm_debug_session *session, brm_buffer *out)
{
    brm_json_open(out, "forces", '[');
    for (uint32_t i = 0; i < session->control.force_count; i++) {
        const brm_forcing *force = &session->control.forces[i];
        brm_json_open(out, NULL, '{');
        brm_write_node_ref(out, session->world, &force->ref);
        brm_write_agent(out, session, force->agent);
        brm_json_string(out, "result", brm_status_names[force->result]);
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

static bool take_force(brm_request *request, brm_forcing *force)
{
    brm_tree tree;
    brm_tree_info info;
    if (!brm_take_living_agent(request, &force->agent, &tree, &info) ||
        !brm_take_node_ref(request, tree, &force->ref)) {
        return false;
    }
    force->result = strcmp(request->args, "success") == 0   ? BRM_SUCCESS
                    : strcmp(request->args, "failure") == 0 ? BRM_FAILURE
                                                            : BRM_READY;
    return force->result != BRM_READY || strcmp(request->args, "none") == 0 ||
           brm_refuse(request, "a node is forced to success, failure or none");
}

void brm_answer_force(brm_request *request)
{
    brm_debug_session *session = request->session;
    brm_control *control = &session->control;
    brm_forcing force = {0};
    bool is_taken = take_force(request, &force);
    for (uint32_t i = control->force_count; is_taken && i-- > 0;) {
        if (brm_same_agent(control->forces[i].agent, force.agent) &&
            control->forces[i].ref.key == force.ref.key) {
            brm_drop_force(session, i);
        }
    }
    if (!is_taken || force.result == BRM_READY ||
        (control->force_count == BRM_MAX_FORCES &&
         !brm_refuse(request, "%d nodes at most can be forced", BRM_MAX_FORCES))) {
        brm_buffer_free(&force.ref.names);
        brm_renew_observer(session);
        return;
    }
    control->forces[control->force_count++] = force;
    if (!brm_require_ok(request, brm_renew_observer(session)) ||
        !brm_require_ok(request, impose(session->world, &force, force.result))) {
        brm_drop_force(session, control->force_count - 1);
    }
}
