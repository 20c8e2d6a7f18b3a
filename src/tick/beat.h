// The beats of a period fall at `phase + k * period`, where the phase is a share of the period.
#ifndef BRM_TICK_BEAT_H
#define BRM_TICK_BEAT_H

#include "bramble/base.h"

// How long ago the latest beat fell, at a time that is `remainder` past a multiple of the period.
// `period` is above 0, and `share` is in 65,536ths.
static inline brm_time brm_since_phase(brm_time remainder, brm_time period, uint16_t share)
{
    brm_time phase = (period >> 16) * share + (((period & 0xffff) * share) >> 16);
    return remainder - phase + (remainder < phase ? period : 0);
}

static inline brm_time brm_remainder(brm_time now, brm_time period)
{
    return now % period + (now % period < 0 ? period : 0);
}

static inline brm_time brm_since_beat(brm_time now, brm_time period, uint16_t share)
{
    return brm_since_phase(brm_remainder(now, period), period, share);
}

static inline brm_time brm_next_beat(brm_time now, brm_time period, uint16_t share)
{
    return now - brm_since_beat(now, period, share) + period;
}

#endif
