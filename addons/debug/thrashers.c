// Who is thrashing, as the engine counts it. A few are listed by name and recorded, so that they
// have a past and a cause. They keep their places for as long as they thrash.
#include "session.h"

#define MAX_GROUPS 32

typedef struct census {
    brm_thrasher listed[BRM_MAX_LISTED]; // the latest word on each, with a `count` of 0 if none
    brm_thrasher worst[BRM_MAX_LISTED];  // of the rest, the worst first
    brm_thrasher groups[MAX_GROUPS];     // by task, with a `count` of agents
    uint32_t total;
} census;

static void take_thrasher(void *context, const brm_thrasher *found)
{
    census *all = context;
    all->total++;
    for (brm_thrasher *group = all->groups; group < all->groups + MAX_GROUPS; group++) {
        if (group->count == 0 || (group->tree.id == found->tree.id && group->node == found->node)) {
            *group = (brm_thrasher){found->agent, found->tree, found->node, group->count + 1};
            break;
        }
    }
    for (brm_thrasher *own = all->listed; own < all->listed + BRM_MAX_LISTED; own++) {
        if (brm_same_agent(own->agent, found->agent)) {
            *own = *found;
            return;
        }
    }
    for (int place = BRM_MAX_LISTED - 1; place >= 0 && all->worst[place].count < found->count;
         place--) {
        if (place + 1 < BRM_MAX_LISTED) {
            all->worst[place + 1] = all->worst[place];
        }
        all->worst[place] = *found;
    }
}

static void write_task(brm_request *request, const brm_thrasher *of, const char *count_name)
{
    brm_world *world = request->session->world;
    brm_node_info info = {.size = sizeof info};
    brm_describe_node(world, of->tree, of->node, &info);
    brm_write_node_ref(request->out, world, &(brm_node_ref){of->tree, of->node, info.key, {0}});
    brm_json_number(request->out, count_name, of->count);
}

void brm_answer_thrashers(brm_request *request)
{
    brm_debug_session *session = request->session;
    brm_buffer *out = request->out;
    census all = {0};
    for (int i = 0; i < BRM_MAX_LISTED; i++) {
        all.listed[i].agent = session->history.listed[i];
    }
    session->counts_thrash = true;
    if (!brm_require_ok(request, brm_count_thrash(session->world, true)) ||
        !brm_require_ok(request, brm_report_thrashers(session->world, take_thrasher, &all))) {
        return;
    }
    brm_json_number(out, "agents", all.total);
    brm_json_open(out, "tasks", '[');
    for (int i = 0; i < MAX_GROUPS && all.groups[i].count > 0; i++) {
        brm_json_open(out, NULL, '{');
        write_task(request, &all.groups[i], "agents");
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
    brm_json_open(out, "listed", '[');
    const brm_thrasher *next = all.worst;
    for (uint32_t i = 0; i < BRM_MAX_LISTED; i++) {
        if (all.listed[i].count == 0 && next->count > 0) {
            all.listed[i] = *next++;
            brm_history_list(request, i, all.listed[i].agent);
        }
        if (all.listed[i].count > 0) {
            brm_json_open(out, NULL, '{');
            write_task(request, &all.listed[i], "count");
            brm_write_agent(out, session, all.listed[i].agent);
            brm_json_close(out, '}');
        }
    }
    brm_json_close(out, ']');
}
