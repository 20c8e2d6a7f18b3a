#include "world/clock.h"

#include "world/pages.h"
#include "world/schedule.h"

#define LONGEST_FRAME (10 * BRM_SECOND)

// How far a gap is from the length of the saved game's last frame; BRM_NEVER if it is past `limit`.
static brm_time unlikeness(brm_time gap, brm_time frame, brm_time limit)
{
    frame = frame <= LONGEST_FRAME ? frame : 0; // a first step's runs from 0
    if (gap < 0 || gap > limit) {
        return BRM_NEVER;
    }
    return gap > frame ? gap - frame : frame - gap;
}

brm_time brm_moment_of_saving(const brm_core *core, brm_time now)
{
    if (now < 0 || now > BRM_TIME_MAX) {
        return core->now;
    }
    brm_time frame = core->now - core->previous;
    brm_time from_latest = unlikeness(now - core->now, frame, LONGEST_FRAME);
    if (unlikeness(now - core->saved_at, frame, LONGEST_FRAME + frame) < from_latest) {
        return core->saved_at;
    }
    return from_latest != BRM_NEVER || core->has_stepped ? core->now : now;
}

// The time of an agent's first step was given on the game's clock, and stays where it is on that.
static void keep_first_step(const brm_core *core, brm_record *record, brm_time shift)
{
    uint32_t offset = brm_plan_of(core, record)->layout->size;
    if ((record->flags & BRM_AGENT_DELAYED) != 0 && brm_load_time(record, offset) != 0) {
        brm_time first_step = brm_load_time(record, offset) - shift;
        brm_store_time(record, offset, first_step > 0 ? first_step : 0);
    }
    brm_set_flags(record, BRM_AGENT_DELAYED, 0);
}

void brm_move_clock(brm_core *core, brm_time latest)
{
    brm_time shift = latest - core->now;
    core->awaits_clock = false;
    core->now += shift;
    core->previous += shift;
    core->epoch += shift;
    for (size_t at = core->backlog.first; at < core->backlog.end; at++) {
        core->backlog.ranges[at].previous += shift;
    }
    core->timer_origin = core->now;
    core->timer_now = 0;
    for (uint32_t index = 0; (index = brm_next_live(core, index)) != BRM_NO_BIT; index++) {
        keep_first_step(core, brm_record_at(core, index), shift);
        brm_unschedule(core, index);
        brm_rouse(core, index, BRM_WOKEN_NOT);
    }
}
