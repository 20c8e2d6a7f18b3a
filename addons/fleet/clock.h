// The clock that times leases, checkpoints and waits for the server.
#ifndef FLEET_CLOCK_H
#define FLEET_CLOCK_H

#include <time.h>

#include "bramble/base.h"

static inline brm_time brm_fleet_clock(void)
{
    // Far enough from 0 that a time of 0 is long ago.
    const brm_time start = BRM_TIME_MAX / 2;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return start + now.tv_sec * BRM_SECOND + now.tv_nsec / 1000;
}

#endif
