/// A flight recorder for chosen agents, and the questions that a recording answers.
/// Link bramble::record.
///
/// Every string that a recording hands out is UTF-8 with control characters escaped, so it is safe
/// on a terminal. A call that fills `text` always ends it with a NUL, and cuts it short if it must.
#ifndef BRAMBLE_RECORD_H
#define BRAMBLE_RECORD_H

#include "base.h"
#include "inspect.h"
#include "observe.h"

/// Room for any refusal, and for any answer about names of an ordinary length.
#define BRM_ANSWER_SIZE 4096

/// Keeps the recent past of some agents of one world. Not for use from inside a leaf.
typedef struct brm_recorder brm_recorder;

/// What a recorder held at one moment. It needs no world or program, and is immutable, so any
/// number of threads may question it.
typedef struct brm_recording brm_recording;

typedef struct brm_recorder_def {
    size_t size;
    /// How many of each agent's latest notices are sure to be kept, at 80 bytes each. From 16
    /// to 16,777,216; default 16,384.
    uint32_t capacity;
    brm_allocator allocator;
} brm_recorder_def;

/// Takes one of the world's observers. `def` may be NULL. On failure `*recorder` is NULL.
BRM_API brm_result brm_recorder_create(brm_world *world, const brm_recorder_def *def,
                                       brm_recorder **recorder);

/// Call it before destroying the world. NULL is fine.
BRM_API void brm_recorder_destroy(brm_recorder *recorder);

/// Starts recording an agent, or renames one that is being recorded. `name` is copied; if it is
/// NULL the agent's index serves. Memory is taken here, and later only for a string or a tree
/// that is new to the recorder, or the summary of a very large tree. Those are freed some time
/// after the last notice of them is overwritten. The record outlives the agent.
BRM_API brm_result brm_record(brm_recorder *recorder, brm_agent agent, const char *name);

/// Stops recording an agent, living or not, and frees its record.
BRM_API brm_result brm_recorder_forget(brm_recorder *recorder, brm_agent agent);

/// Writes a recording of `agent`, or of every recorded agent if it is all zero. Any platform can
/// open it. Recording goes on. A record that ran out of memory gives BRM_ERROR_MEMORY until its
/// agent's next notice starts it afresh.
BRM_API brm_result brm_recorder_save(const brm_recorder *recorder, brm_agent agent,
                                     brm_write_fn write, void *context);

/// The same as saving and then opening, for asking about a game that is running.
BRM_API brm_result brm_recorder_view(const brm_recorder *recorder, brm_agent agent,
                                     brm_recording **recording);

typedef struct brm_recording_def {
    size_t size;
    const void *bytes; ///< Not kept.
    size_t length;
    brm_allocator allocator;
} brm_recording_def;

/// On failure `*recording` is NULL and `text`, which may be NULL, gives the cause.
BRM_API brm_result brm_recording_open(const brm_recording_def *def, brm_recording **recording,
                                      char *text, size_t text_size);

/// NULL is fine.
BRM_API void brm_recording_destroy(brm_recording *recording);

/// One agent's part of a recording, which owns it. Later releases may add fields at the end.
typedef struct brm_track {
    const char *name;
    brm_agent agent;
    brm_time from, to; ///< The times that can be asked about.
    bool is_partial;   ///< What came before `from` was overwritten.
} brm_track;

/// In order of agent index. NULL past the last.
BRM_API const brm_track *brm_recording_track(const brm_recording *recording, uint32_t index);

typedef struct brm_question_def {
    size_t size;
    /// The answer is about the state after every step up to this time. BRM_TIME_MAX is the end.
    brm_time at;
    /// Asks about the nodes with this label or, failing that, this name or text: a line for each.
    const char *name;
    /// Asks about one node, if there is no `name`. Default: the root, which stands for the agent.
    brm_node node;
} brm_question_def;

/// Says in a sentence or two why the agent was doing what it did, or why a node ran or did not.
/// With BRM_ERROR_TIME (outside the track) and BRM_ERROR_NOT_FOUND (no such node), `text` gives the
/// cause. It has no final line break.
BRM_API brm_result brm_explain(const brm_track *track, const brm_question_def *question, char *text,
                               size_t text_size);

typedef enum brm_reason_kind {
    BRM_REASON_ANSWER, ///< One sentence on the node that was asked about.
    BRM_REASON_NOTE,   ///< What else there is to say of it, if anything.
    BRM_REASON_CHOICE, ///< A node that chose among branches, or a live state. They follow.
    BRM_REASON_BRANCH, ///< A branch of that choice or a way out of that state, and how it fared.
} brm_reason_kind;

/// It lasts until the callback returns. Later releases may add fields at the end.
typedef struct brm_reason {
    brm_reason_kind kind;
    brm_node node;
    brm_status status; ///< Of a branch, as brm_report_nodes() gives it.
    bool has_score;
    float score;
    const char *text;
} brm_reason;

/// The answer of brm_explain() in parts, for showing as a list. For a node, the choice is the
/// nearest at or above it that was made. For node 0, there is each on the way to what is running.
BRM_API brm_result brm_report_reasons(const brm_track *track, brm_time at, brm_node node,
                                      void (*report)(void *context, const brm_reason *reason),
                                      void *context);

/// Reports each node of the tree that the agent had at `at`, in order, with its status: running,
/// the result of its latest run if that still bears on what the agent does, or else ready.
BRM_API brm_result brm_report_nodes(const brm_track *track, brm_time at,
                                    void (*report)(void *context, brm_node node,
                                                   const brm_node_info *info, brm_status status),
                                    void *context);

/// One line of a timeline. It lasts until the callback returns. Later releases may add fields at
/// the end.
typedef struct brm_moment {
    brm_notice_kind kind;
    brm_time time;
    brm_time since;    ///< When the run began that a RESULT or STOP ends; else `time`.
    brm_node node;     ///< In the tree of that time, or BRM_NO_NODE.
    brm_status status; ///< Of a RESULT.
    /// Whether it is something that the agent did or met, rather than a step in its thinking.
    bool is_notable;
    const char *text; ///< Such as "wander was interrupted by OnFire".
    /// As in a brm_notice, but that `name` is never NULL, and an enum's member is a string.
    const char *name;
    brm_value value;
} brm_moment;

/// Reports a track's moments, oldest first. It opens with the tree, an ENTER for each node that
/// was already running, and a WRITE that is not notable for each of the agent's own variables.
BRM_API brm_result brm_report_timeline(const brm_track *track,
                                       void (*report)(void *context, const brm_moment *moment),
                                       void *context);

/// A task that was interrupted and started again and again. It lasts until the callback returns.
typedef struct brm_thrash {
    brm_node node; ///< In the tree of that time.
    brm_time from, to;
    uint32_t count;   ///< Of interruptions.
    const char *text; ///< What happened, and the fix.
} brm_thrash;

/// Reports each spell of thrash in a track, oldest first.
BRM_API brm_result brm_report_thrash(const brm_track *track,
                                     void (*report)(void *context, const brm_thrash *thrash),
                                     void *context);

typedef struct brm_test_def {
    size_t size;
    const brm_program *program; ///< The brain that the agent ran.
    brm_time from, to;          ///< Default: the whole track.
    brm_write_fn write;
    void *context;
} brm_test_def;

/// Writes a `test` block that gives a new agent what the recorded one was given in that stretch,
/// and expects what it did. The test is run as it is written, and ends where it cannot follow, so
/// it passes on `program`. `note`, which may be NULL, says if it covers another stretch than was
/// asked for. With BRM_ERROR_TIME and BRM_ERROR_NOT_FOUND (no test can be made) it gives the cause.
BRM_API brm_result brm_write_test(const brm_track *track, const brm_test_def *def, char *note,
                                  size_t note_size);

#endif
