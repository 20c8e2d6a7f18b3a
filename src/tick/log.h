// The `log` node.
#ifndef BRM_TICK_LOG_H
#define BRM_TICK_LOG_H

#include "tick/visit.h"

brm_helper brm_do_log; // its arguments, as for an ASK

#endif
