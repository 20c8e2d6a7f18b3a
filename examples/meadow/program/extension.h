// How an add-on gives the `meadow` program its flags. Put NAME.c in extensions/, defining
// `const meadow_extension NAME_extension`, and beside it a NAME.cmake that holds
// `meadow_extension(NAME [SOURCES more.c] [LIBRARIES target...])`.
#ifndef MEADOW_EXTENSION_H
#define MEADOW_EXTENSION_H

#include <flags.h>
#include <meadow.h>

// A run of the program.
typedef struct meadow_run {
    // Filled from the flags. The callbacks in it are the program's.
    meadow_def def;
    meadow *meadow;
    // The creature that the keys walk and the map follows.
    meadow_id player;
    bool on_terminal;
    // Game time keeps to the wall clock. Always so on a terminal.
    bool real_time;
    // Game seconds to run for; negative is no end. `has_seconds` says that --seconds gave it.
    double seconds;
    bool has_seconds;
    // The folder of .brain files that is reloaded when they change, or NULL.
    const char *brains;
    // Stays in the title bar of a terminal, or is NULL.
    const char *notice;
    // While set, frames go on and the meadow is not stepped.
    bool is_paused;
    // Set it to end the run. SIGINT and SIGTERM do.
    bool is_over;
    // For a `finish` that has printed what went wrong: the program exits with 1.
    bool has_failed;
    // Adds a line to the story log; when piped, prints and flushes it.
    void (*note)(struct meadow_run *run, const char *line);
} meadow_run;

// Every callback is optional, and is called whether or not the extension's flags were given. One
// that returns false has printed why, and the program exits with 1.
typedef struct meadow_extension {
    const flag *flags; // Ends with a NULL name.
    // After the flags, before anything is printed and before the meadow is made: may change
    // `run->def`, `real_time`, `seconds` and `brains`.
    bool (*configure)(meadow_run *run);
    // As meadow_def.prepare; `run->meadow` is set.
    bool (*prepare)(meadow_run *run);
    // The meadow is populated; the terminal is not yet taken, and nothing has been printed.
    bool (*start)(meadow_run *run);
    // Before each step, and about 30 times a second while paused.
    bool (*poll)(meadow_run *run);
    void (*story)(meadow_run *run, const meadow_story *story);
    // As meadow_def.allow.
    bool (*allow)(meadow_run *run, meadow_id actor, const char *deed, meadow_id target);
    // Before the meadow is destroyed, if it was made.
    void (*finish)(meadow_run *run);
    // Last of all, whatever happened.
    void (*clean_up)(void);
} meadow_extension;

// Written by the build. Ends with NULL.
extern const meadow_extension *const meadow_extensions[];

#endif
