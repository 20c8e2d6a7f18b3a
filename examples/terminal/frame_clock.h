// Keeps a demo's frames to the wall clock, until it is interrupted.
#ifndef TERMINAL_FRAME_CLOCK_H
#define TERMINAL_FRAME_CLOCK_H

#include <stdbool.h>

#define FRAME_SECONDS (1.0 / 30)
#define POLL_SECONDS 0.25 // From one look at a folder of brains to the next.

double wall_clock(void);

// Returns when the frame after that one is due.
double wait_for_frame(double due);

// From now on, SIGINT and SIGTERM only make should_stop() true.
void catch_interrupts(void);

// Also true once the standard output cannot be written.
bool should_stop(void);

#endif
