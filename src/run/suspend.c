#include "run/suspend.h"

#include "run/visit.h"

#define MAX_ROOM_EACH 512 // that a queue keeps for a suspended visit's effects

// A command's payload. The lane's state follows.
typedef struct suspended {
    const brm_op *op;
    int32_t number;
    size_t from, to; // where in the queue its later effects lie
} suspended;

typedef enum direction {
    MEASURING,
    SAVING,
    RESTORING,
} direction;

typedef struct copier {
    direction way;
    char *bytes;
    size_t size;
} copier;

static void copy(copier *c, void *live, size_t size)
{
    if (c->way == SAVING) {
        memcpy(c->bytes + c->size, live, size);
    } else if (c->way == RESTORING) {
        memcpy(live, c->bytes + c->size, size);
    }
    c->size += size;
}

// Each part's size is known from those before it, so one function serves in both directions.
static void copy_visit(copier *c, brm_lane *lane, const brm_op *op)
{
    copy(c, &lane->call, sizeof lane->call);
    lane->call.world = lane;
    copy(c, (char *)lane + offsetof(brm_lane, record),
         offsetof(brm_lane, levels) - offsetof(brm_lane, record));
    copy(c, lane->levels, (lane->plan->max_depth + 1) * sizeof *lane->levels);
    copy(c, lane->ranks, brm_node_of(lane, op->node)->scratch * sizeof *lane->ranks);
    if (lane->is_shelved) {
        const brm_plan_node *incumbent = brm_node_of(lane, lane->pending->node);
        copy(c, lane->shelf, incumbent->state_end - incumbent->state);
    }
    for (uint32_t i = 0; i < lane->offer_count; i++) {
        copy(c, &lane->offered[i], sizeof *lane->offered);
        copy(c, &lane->offers[lane->offered[i]], sizeof *lane->offers);
    }
    for (uint32_t id = lane->last_overlay; id != 0; id = lane->overlays[id].next) {
        copy(c, &lane->overlays[id], sizeof *lane->overlays);
        lane->overlays[id].session = lane->session;
    }
}

static brm_result apply_later_effects(brm_world *world, const brm_command *command,
                                      const void *payload)
{
    (void)command;
    const suspended *visit = payload;
    size_t at = visit->from;
    return brm_apply_commands(world, &at, visit->to) ? BRM_OK : BRM_ERROR_MEMORY;
}

bool brm_find_later_effects(brm_command *command, size_t *from, size_t *to)
{
    if (command->apply != apply_later_effects) {
        return false;
    }
    const suspended *visit = brm_payload(command);
    *from = visit->from;
    *to = visit->to;
    return true;
}

static size_t room_for_effects(const brm_core *core)
{
    return core->effect_reserve < MAX_ROOM_EACH ? core->effect_reserve : MAX_ROOM_EACH;
}

bool brm_suspend(brm_lane *lane, const brm_op *op, int32_t number)
{
    copier c = {MEASURING, NULL, 0};
    copy_visit(&c, lane, op);
    lane->suspended_reserve += room_for_effects(lane->core);
    suspended *visit = brm_enqueue(
        lane, (brm_command){
                  apply_later_effects, {lane->call.agent}, 0, (uint32_t)(sizeof *visit + c.size)});
    if (visit == NULL) {
        lane->suspended_reserve -= room_for_effects(lane->core);
        return false;
    }
    *visit = (suspended){op, number, 0, 0};
    copy_visit(&(copier){SAVING, (char *)(visit + 1), 0}, lane, op);
    for (; lane->offer_count > 0; lane->offer_count--) {
        lane->offers[lane->offered[lane->offer_count - 1]].is_present = false;
    }
    lane->pending = NULL;
    lane->is_shelved = lane->is_delivering = lane->is_further_pass = lane->is_quick = false;
    lane->written = 0;
    brm_stay_awake(lane);
    return true;
}

void brm_resume_suspended(brm_lane *lane,
                          void (*go_on)(brm_lane *lane, const brm_op *op, int32_t number))
{
    for (size_t at = 0; lane->suspended_reserve > 0;) {
        brm_command *command = (brm_command *)(lane->queue.bytes + at);
        size_t size = brm_queued_size(command->payload_size);
        if (command->apply == apply_later_effects) {
            suspended *visit = brm_payload(command);
            lane->suspended_reserve -= room_for_effects(lane->core);
            lane->session++;
            visit->from = lane->queue.size;
            copy_visit(&(copier){RESTORING, (char *)(visit + 1), 0}, lane, visit->op);
            go_on(lane, visit->op, visit->number);
            visit =
                brm_payload((brm_command *)(lane->queue.bytes + at)); // the queue may have moved
            visit->to = lane->queue.size;
        }
        at += size;
    }
    lane->record = NULL;
}
