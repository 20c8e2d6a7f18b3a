/// Bramble Studio's end in the game: a debugger and live editor, served to a browser.
///
/// Link bramble::debug for the server, or bramble::session to carry the same messages over a
/// transport of your own. Nothing here is for use from inside a leaf, or from two threads at once.
#ifndef BRAMBLE_DEBUG_H
#define BRAMBLE_DEBUG_H

#include "base.h"
#include "program.h"

/// Raised whenever a client of the former protocol would go wrong.
#define BRM_DEBUG_PROTOCOL 2

/// A brain file that Studio may read and write. It touches no other, but see `rehearse`.
typedef struct brm_debug_file {
    const char *path;
    /// Where the game keeps the program compiled from this file; NULL for a file that is only
    /// imported. A save reloads the world, destroys the old program and stores the new one here.
    brm_program **program;
    /// If not NULL, the file's text: it then lives in memory, and the disk is left alone.
    const char *text;
} brm_debug_file;

/// Strings and `files` are copied.
typedef struct brm_debug_def {
    size_t size;
    /// Default: none, which leaves the questions about text and recordings.
    brm_world *world;
    const brm_debug_file *files;
    uint32_t file_count;
    /// In place of a `world`: runs each tree of the first file, with leaves that are flipped by
    /// hand. Each poll that returns true has then made a step of 1/30 s. A draft may import
    /// other .brain files from the folders of `files`, which can then be edited too.
    bool rehearse;
    /// Finds the imports that are not among `files`. The browser chooses the path and sees the
    /// result, so do not read the disk here. Default: such an import is an error.
    brm_import_fn import;
    /// Writes what an agent is called, with a NUL. Default: its tree's name and its index.
    void (*name)(void *context, brm_agent agent, char *text, size_t text_size);
    /// Answers the protocol's `game` request by writing text, and returns NULL; or
    /// returns why it cannot.
    const char *(*answer)(void *context, const char *request, brm_write_fn write, void *out);
    void *context;
    const char *title; ///< The game's name. Default: "game".
    /// For the server: the IPv4 address that it listens on. Default: "127.0.0.1". Traffic is not
    /// encrypted, so choose another only on a network that you trust.
    const char *address;
    /// Default: one that goes with the first file or the title, so that a browser finds its drafts
    /// again; if that is taken, any that is free.
    uint16_t port;
} brm_debug_def;

typedef struct brm_debug brm_debug;

/// Starts serving, on threads of its own that never touch the world. Takes two of the world's
/// observers while a browser is attached. On failure `*debug` is NULL: BRM_ERROR_ARGUMENT for a bad
/// def or address, and BRM_ERROR_IO if it cannot listen there.
BRM_API brm_result brm_debug_start(const brm_debug_def *def, brm_debug **debug);

/// Where to point a browser. It holds the token, so whoever has it can edit the files.
BRM_API const char *brm_debug_url(const brm_debug *debug);

/// Call it before each step. It answers what is waiting and never waits itself. False means that
/// Studio has paused the game: skip the step, hold the clock, and keep polling. True for NULL.
BRM_API bool brm_debug_poll(brm_debug *debug);

/// Call it before destroying the world. NULL is fine.
BRM_API void brm_debug_stop(brm_debug *debug);

/// The protocol with no transport: messages in, messages out.
typedef struct brm_debug_session brm_debug_session;

/// On failure `*session` is NULL.
BRM_API brm_result brm_debug_session_create(const brm_debug_def *def, brm_debug_session **session);

/// Call it before destroying the world. NULL is fine.
BRM_API void brm_debug_session_destroy(brm_debug_session *session);

/// Answers one message, whatever it holds, with one call of `write`. Only that and memory can fail.
BRM_API brm_result brm_debug_session_answer(brm_debug_session *session, const void *message,
                                            size_t length, brm_write_fn write, void *context);

/// As brm_debug_poll(), but that it has nothing to answer.
BRM_API bool brm_debug_session_poll(brm_debug_session *session);

/// For when the last client has gone: resumes the game, and drops breakpoints, forced results and
/// records.
BRM_API void brm_debug_session_detach(brm_debug_session *session);

#endif
