// Turns the notices of a machine's own agents into proposals, so that all can see what they do.
#include "bramble/inspect.h"
#include "session.h"

// ACTIVITY_TASK, ACTIVITY_STATE, ACTIVITY_ACTION, or 0 for a node that other machines are not told
// of.
static char class_of(const brm_node_info *node)
{
    const char *kind = node->kind;
    if (strlen(node->name) > NET_MAX_NAME) {
        return 0;
    }
    if (strcmp(kind, "task") == 0 || strcmp(kind, "request") == 0) {
        return ACTIVITY_TASK;
    }
    if (strcmp(kind, "state") == 0) {
        return ACTIVITY_STATE;
    }
    return strstr(kind, "action") != NULL ? ACTIVITY_ACTION : 0;
}

static void put_activity(brm_buffer *out, char class, const char *name)
{
    brm_buffer_add(out, &class, 1);
    put_text(out, name);
}

static void propose_activity(brm_net *session, const net_replica *replica, message_kind kind,
                             char class, const char *name)
{
    brm_buffer_clear(&session->scratch);
    put_activity(&session->scratch, class, name);
    brm_net_propose_scratch(session, replica, kind, 0);
}

// A large value waits until the link has room, so only the latest of its writes may be sent.
static void propose_variable(brm_net *session, net_replica *replica, uint32_t index,
                             brm_value value)
{
    uint32_t bit = UINT32_C(1) << index;
    if (replica->owned.unsent_variables & bit) {
        return;
    }
    brm_buffer_clear(&session->scratch);
    put_value(&session->scratch, value);
    if (session->scratch.length <= BRM_NET_MAX_EFFECT) {
        brm_net_propose_scratch(session, replica, MESSAGE_VALUE, index);
    } else {
        replica->owned.unsent_variables |= bit;
    }
}

static bool read_variable(const brm_net *session, const net_replica *replica, uint32_t index,
                          brm_value *value)
{
    brm_world *world = session->def.world;
    brm_var variable = brm_find_var(world, session->variable_names[index]);
    return brm_is_alive(world, replica->public.agent) &&
           brm_get(world, replica->public.agent, variable, value) == BRM_OK;
}

void brm_net_send_large_values(brm_net *session, net_replica *replica)
{
    for (uint32_t i = 0; replica->owned.unsent_variables != 0 && i < session->def.variable_count;
         i++) {
        brm_value value;
        if (!(replica->owned.unsent_variables >> i & 1) ||
            !read_variable(session, replica, i, &value)) {
            continue;
        }
        brm_buffer_clear(&session->scratch);
        put_value(&session->scratch, value);
        if (session->scratch.length <= BRM_NET_MAX_PARCEL) {
            brm_net_propose_scratch(session, replica, MESSAGE_VALUE, i);
        } else {
            session->info.oversized++;
        }
    }
    replica->owned.unsent_variables = 0;
}

// A task is entered before it is asked whether it can start, and before its rival is stopped. So
// its start is told only when something else happens.
void brm_net_confirm_start(brm_net *session)
{
    if (session->starter != NULL) {
        propose_activity(session, session->starter, MESSAGE_BEGIN, ACTIVITY_TASK,
                         session->starting);
        session->starter = NULL;
    }
}

static void propose_node(brm_net *session, net_replica *replica, const brm_notice *notice)
{
    brm_node_info node = {.size = sizeof node};
    bool is_known =
        brm_describe_node(session->def.world, notice->tree, notice->node, &node) == BRM_OK;
    char class = (char)(is_known ? class_of(&node) : 0);
    if (class == ACTIVITY_TASK && notice->kind == BRM_NOTICE_ENTER) {
        session->starting = brm_intern(session->def.world, node.name);
        session->starter =
            brm_net_check_memory(session, session->starting != NULL) ? replica : NULL;
    } else if (class == ACTIVITY_ACTION && notice->status == BRM_SUCCESS) {
        propose_activity(session, replica, MESSAGE_ACT, class, node.name);
    } else if (class == ACTIVITY_TASK || class == ACTIVITY_STATE) {
        bool begins = notice->kind == BRM_NOTICE_ENTER;
        propose_activity(session, replica, begins ? MESSAGE_BEGIN : MESSAGE_END, class, node.name);
    }
}

void brm_net_take_notice(void *context, const brm_notice *notice)
{
    brm_net *session = context;
    net_replica *replica = map_get(&session->by_agent, notice->agent.index);
    bool has_declined = session->has_declined;
    if (replica == NULL || brm_net_is_over(session) || notice->kind == BRM_NOTICE_READ) {
        return;
    }
    session->has_declined = notice->kind == BRM_NOTICE_DECLINE;
    if (session->has_declined) {
        session->starter = NULL;
    } else if (notice->kind != BRM_NOTICE_STOP || notice->reason != BRM_STOP_PREEMPTED) {
        brm_net_confirm_start(session);
    }
    if (notice->kind == BRM_NOTICE_TREE || notice->reason == BRM_STOP_RELOADED) {
        replica->owned.needs_review = true;
    } else if (notice->kind == BRM_NOTICE_ENTER || notice->kind == BRM_NOTICE_STOP ||
               (notice->kind == BRM_NOTICE_RESULT && !has_declined)) {
        propose_node(session, replica, notice);
    }
    for (uint32_t i = 0; notice->kind == BRM_NOTICE_WRITE && i < session->def.variable_count; i++) {
        if (strcmp(notice->name, session->variable_names[i]) == 0) {
            propose_variable(session, replica, i, notice->value);
        }
    }
}

// Proposes every variable and activity of the creature. Each machine reports only what has changed.
void brm_net_propose_all(brm_net *session, net_replica *replica)
{
    brm_world *world = session->def.world;
    brm_agent agent = replica->public.agent;
    brm_agent_info info = {.size = sizeof info};
    brm_node_info node = {.size = sizeof node};
    bool is_alive = brm_is_alive(world, agent) && brm_describe_agent(world, agent, &info) == BRM_OK;
    for (uint32_t i = 0; i < session->def.variable_count; i++) {
        brm_value value;
        if (read_variable(session, replica, i, &value)) {
            propose_variable(session, replica, i, value);
        }
    }
    brm_buffer_clear(&session->scratch);
    for (brm_node i = 0; is_alive && brm_describe_node(world, info.tree, i, &node) == BRM_OK; i++) {
        brm_status status = BRM_READY;
        char class = class_of(&node);
        if (class != 0 && brm_get_status(world, agent, i, &status) == BRM_OK &&
            status == BRM_RUNNING &&
            session->scratch.length + NET_MAX_NAME + 2 <= NET_MAX_ACTIVITIES) {
            put_activity(&session->scratch, class, node.name);
        }
    }
    brm_net_propose_scratch(session, replica, MESSAGE_ACTIVITIES, 0);
    replica->owned.needs_review = false;
}
