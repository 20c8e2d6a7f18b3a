// What `bramble replay` and `bramble why` share.
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "bramble/record.h"
#include "command.h"

// NULL after printing why.
brm_recording *cli_open_recording(const char *path);

// The agent with that name or else that index; for a NULL `agent`, the only one. NULL after
// printing why.
const brm_track *cli_find_track(const char *path, const brm_recording *recording,
                                const char *agent);

// Reads an option such as "12.5s" or "250ms", leaving `*time` alone if it was not given. Returns
// false after printing a usage error.
bool cli_time_option(const cli_args *args, int option, brm_time *time);

// Prints each case of thrash that overlaps the times from `from` to `to`. False if memory ran out.
bool cli_print_thrash(const brm_track *track, brm_time from, brm_time to);

#endif
