// The beats of a period, for an agent that is not being visited.
#ifndef BRM_TICK_BEAT_H
#define BRM_TICK_BEAT_H

#include "bramble/internal/vm.h"

static inline brm_time brm_since_beat(brm_time now, brm_time period, uint16_t share)
{
    return brm_since_phase(brm_remainder(now, period), period, share);
}

static inline brm_time brm_next_beat(brm_time now, brm_time period, uint16_t share)
{
    return now - brm_since_beat(now, period, share) + period;
}

#endif
