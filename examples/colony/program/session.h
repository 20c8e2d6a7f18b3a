// A run of the program.
#ifndef COLONY_SESSION_H
#define COLONY_SESSION_H

#include <brain_folder.h>
#include <colony.h>

typedef struct session {
    colony_def def;
    colony *colony;
    double seconds; // Game time to run for; negative is no end.
    bool real_time, wants_studio;
    const char *load_path, *save_path;
    brain_folder folder;
    const char *brains; // What --brains gave, or NULL.
    journal log;

    SCREEN *screen; // NULL unless the terminal is taken.
    uint32_t chosen;
    int speed; // Steps in a frame.
    bool is_paused, is_over, hides_brain;
} session;

// terminal.c
void terminal_read_keys(session *s);
void terminal_draw(session *s);

// saves.c. These return false after saying why.
bool read_save_file(session *s);
bool may_write_save_file(const session *s);
bool write_save_file(const session *s);

// studio.c
bool studio_start(session *s);
// False while Studio has paused the game.
bool studio_poll(void);
void studio_stop(void);

#endif
