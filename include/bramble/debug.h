/// Connects a game to Bramble Studio, a debugger and live editor that runs in a browser.
///
/// Link bramble::debug for the server. Or link bramble::session, and carry the same messages over a
/// transport of your own. Do not call these functions from inside a leaf, or from two threads at
/// once.
#ifndef BRAMBLE_DEBUG_H
#define BRAMBLE_DEBUG_H

#include "base.h"
#include "program.h"

/// The protocol's version. It rises with each change that would break an older client.
#define BRM_DEBUG_PROTOCOL 2

/// A brain file that Studio may read and write. Studio touches no other file, except as `rehearse`
/// allows.
typedef struct brm_debug_file {
    const char *path;
    /// The address of your pointer to the program that was compiled from this file. Use NULL for a
    /// file that is only imported. Saving in Studio reloads the world, destroys the old program,
    /// and stores the new one here.
    brm_program **program;
    /// Optional. The file's text. If you give it, the file is kept in memory and the disk is not
    /// used.
    const char *text;
} brm_debug_file;

/// Settings for the server or a session. The strings and `files` are copied.
typedef struct brm_debug_def {
    size_t size;
    /// The world to debug. Default: none, so Studio can work only with brain text and recordings.
    brm_world *world;
    const brm_debug_file *files;
    uint32_t file_count;
    /// Set this instead of `world` to try brains without a game. Studio runs each tree of the first
    /// file, and the user sets the leaves' results by hand. Each poll that returns true has made
    /// one tick of 1/30 s. A file being edited may import other .brain files from the folders of
    /// `files`, and Studio can then edit those too.
    bool rehearse;
    /// Finds the imports that are not among `files`. The browser chooses the path and sees the
    /// result, so do not read the disk here. Default: such an import is an error.
    brm_import_fn import;
    /// Writes the name that Studio shows for an agent into `text`, ending with a NUL. Default: the
    /// name of its tree, and its index.
    void (*name)(void *context, brm_agent agent, char *text, size_t text_size);
    /// Answers the protocol's `game` request. Pass the answer's text to `write`, with `out` as its
    /// context, and return NULL. To refuse, return the reason. Default: every such request is
    /// refused.
    const char *(*answer)(void *context, const char *request, brm_write_fn write, void *out);
    void *context;
    const char *title; ///< The game's name. Default: "game".
    /// The IPv4 address that the server listens on. Default: "127.0.0.1". Traffic is not encrypted,
    /// so choose another address only on a network that you trust.
    const char *address;
    /// The server's port. Default: a port derived from the first file or the title, so that a
    /// browser finds its unsaved edits again. If that one is taken, any free port is used.
    uint16_t port;
} brm_debug_def;

typedef struct brm_debug brm_debug;

/// Starts the server. It has its own threads, which never touch the world. While a browser is
/// attached, it uses two of the world's observers.
///
/// Returns BRM_ERROR_ARGUMENT for a bad def or address, and BRM_ERROR_IO if it cannot listen there.
/// On failure `*debug` is NULL.
BRM_API brm_result brm_debug_start(const brm_debug_def *def, brm_debug **debug);

/// Returns the URL to open in a browser. The server owns the string. It includes the access token,
/// so anyone who has it can edit the files.
BRM_API const char *brm_debug_url(const brm_debug *debug);

/// Answers the requests that are waiting, and never blocks. Call it before each tick. It returns
/// false while Studio has paused the game: skip the tick, hold your clock, and keep polling. It
/// returns true if `debug` is NULL.
BRM_API bool brm_debug_poll(brm_debug *debug);

/// Stops the server and frees it. Call it before you destroy the world. Does nothing for NULL.
BRM_API void brm_debug_stop(brm_debug *debug);

/// Studio's protocol without a server. You pass it each message, and send back its answer.
typedef struct brm_debug_session brm_debug_session;

/// Creates a session. On failure `*session` is NULL.
BRM_API brm_result brm_debug_session_create(const brm_debug_def *def, brm_debug_session **session);

/// Frees a session. Call it before you destroy the world. Does nothing for NULL.
BRM_API void brm_debug_session_destroy(brm_debug_session *session);

/// Answers one message, with exactly one call of `write`. Even a malformed message gets an answer.
/// It fails only if an argument is NULL, `write` returns false, or memory runs out.
BRM_API brm_result brm_debug_session_answer(brm_debug_session *session, const void *message,
                                            size_t length, brm_write_fn write, void *context);

/// Call it before each tick. Like brm_debug_poll(), it returns false while the game is paused. It
/// answers no messages, and returns true if `session` is NULL.
BRM_API bool brm_debug_session_poll(brm_debug_session *session);

/// Call it when the last client has disconnected. It resumes the game, and discards the
/// breakpoints, forced results and recordings. Does nothing for NULL.
BRM_API void brm_debug_session_detach(brm_debug_session *session);

#endif
