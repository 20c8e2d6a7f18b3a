// A session's state, and the requests that it answers. docs/studio-protocol.md describes them.
#ifndef BRAMBLE_DEBUG_SESSION_H
#define BRAMBLE_DEBUG_SESSION_H

#include "../support/copy_text.h"
#include "bramble/bramble.h"
#include "bramble/debug.h"
#include "bramble/record.h"
#include "json.h"

#define BRM_MAX_RECORDED 64
#define BRM_MAX_BREAKPOINTS 64
#define BRM_NAME_SIZE 128

typedef struct brm_session_file {
    char *path;
    brm_program **program;
    bool is_in_memory;
    brm_buffer text;  // as last read or saved
    brm_source draft; // for the request in hand; `text` is NULL if it brought none
} brm_session_file;

typedef struct brm_breakpoint {
    brm_tree tree;
    uint64_t key;
    brm_node node; // where `key` is in today's tree, or BRM_NO_NODE
    brm_notice_kind when;
    brm_agent agent; // all zero for any
} brm_breakpoint;

typedef struct brm_control {
    bool is_paused;
    uint32_t steps_owed;
    brm_observer observer;
    brm_breakpoint breakpoints[BRM_MAX_BREAKPOINTS];
    uint32_t breakpoint_count;
    brm_agent newcomer_cursor;
    bool has_hit;
    brm_breakpoint hit;
    uint32_t hit_count;
} brm_control;

typedef struct brm_history {
    brm_recorder *recorder;
    brm_agent recorded[BRM_MAX_RECORDED]; // the one asked about last comes first
    uint32_t recorded_count;
    brm_recording *view; // of `viewed`, for the message in hand
    brm_agent viewed;
    brm_recording *opened; // from a file
} brm_history;

typedef struct brm_stand_in brm_stand_in;

typedef struct brm_rehearsal {
    brm_program *program;
    brm_stand_in *stand_ins;
    uint32_t cast_trees;
    char step_error[512]; // the latest since the brain was saved, with its place
} brm_rehearsal;

struct brm_debug_session {
    brm_debug_def def;
    brm_world *world;
    char *title;
    brm_session_file *files;
    uint32_t file_count;
    bool has_read_draft; // set by an import
    // `epoch` rises whenever a tree is loaded or reloaded, by the game or by a save.
    uint32_t epoch;
    uint64_t trees_hash;
    brm_control control;
    brm_history history;
    brm_rehearsal rehearsal;
};

// A handler writes the members of its reply. If it refuses, what it wrote is dropped.
typedef struct brm_request {
    brm_debug_session *session;
    const char *args; // those not yet taken
    const char *body; // followed by a NUL
    size_t body_length;
    brm_buffer *out;
    char refusal[512];
} brm_request;

// Keeps the first refusal. Returns false.
bool brm_refuse(brm_request *request, const char *format, ...);

// Refuses with the world's own sentence, unless `result` is BRM_OK.
bool brm_world_agrees(brm_request *request, brm_result result);

// These take the next argument, or refuse and return false.
bool brm_take_word(brm_request *request, char word[BRM_NAME_SIZE]);
bool brm_take_number(brm_request *request, uint64_t max, uint64_t *number);
bool brm_take_key(brm_request *request, uint64_t *key);
bool brm_take_time(brm_request *request, brm_time *time);
bool brm_take_agent(brm_request *request, brm_agent *agent);
bool brm_take_tree(brm_request *request, brm_tree *tree, brm_tree_info *info);

static inline bool brm_same_agent(brm_agent a, brm_agent b)
{
    return a.index == b.index && a.generation == b.generation;
}

static inline bool brm_is_no_agent(brm_agent agent)
{
    return brm_same_agent(agent, (brm_agent){0});
}

// session.c
void brm_session_notice_reloads(brm_debug_session *session);

// agents.c
void brm_agent_name(const brm_debug_session *session, brm_agent agent, char name[BRM_NAME_SIZE]);
void brm_write_node(brm_buffer *out, const brm_node_info *info);
void brm_answer_agents(brm_request *request);
void brm_answer_crowd(brm_request *request);
void brm_answer_wakeful(brm_request *request);

// variables.c
void brm_write_value(brm_buffer *out, const char *key, brm_value value,
                     const brm_enum_info *enumeration);
// A string lasts as long as `text`.
bool brm_parse_value(brm_request *request, const char *text, brm_type type,
                     const brm_enum_info *enumeration, brm_value *value);
void brm_write_declaration(brm_buffer *out, const brm_decl *decl);
void brm_answer_agent(brm_request *request);
void brm_answer_set(brm_request *request);
void brm_answer_post(brm_request *request);

// control.c
bool brm_control_poll(brm_debug_session *session);
void brm_control_resolve(brm_debug_session *session);
void brm_control_reset(brm_debug_session *session);
void brm_answer_world(brm_request *request);
void brm_answer_pause(brm_request *request);
void brm_answer_resume(brm_request *request);
void brm_answer_step(brm_request *request);
void brm_answer_break(brm_request *request);

// history.c
void brm_history_drop_view(brm_history *history);
void brm_history_reset(brm_history *history);
void brm_answer_record(brm_request *request);
void brm_answer_tree(brm_request *request);
void brm_answer_mind(brm_request *request);
void brm_answer_why(brm_request *request);
void brm_answer_timeline(brm_request *request);
void brm_answer_thrash(brm_request *request);
void brm_answer_export(brm_request *request);
void brm_answer_open(brm_request *request);

// sources.c
// Takes the drafts that the remaining arguments and the body hold, and reads the other files.
bool brm_take_drafts(brm_request *request);
bool brm_take_file(brm_request *request, uint32_t *index);
bool brm_refresh_file(brm_request *request, brm_session_file *file);
brm_source brm_source_of(const brm_session_file *file);
// A brm_import_fn whose context is the session.
const char *brm_session_import(void *session, const char *path, const char *importer,
                               brm_source *source);
// Writes diagnostics into the open array of `out`, if given. NULL if there were errors.
brm_program *brm_session_compile(brm_debug_session *session, const brm_session_file *file,
                                 bool lint, brm_buffer *out);

// editing.c
void brm_answer_read(brm_request *request);
void brm_answer_check(brm_request *request);
void brm_answer_save(brm_request *request);

// outline.c
void brm_answer_outline(brm_request *request);
void brm_answer_format(brm_request *request);

// assist.c
void brm_answer_builtins(brm_request *request);
void brm_answer_complete(brm_request *request);
void brm_answer_describe(brm_request *request);

// rehearsal.c
// Binds those leaves of `program` that `*stand_ins` lacks. They must outlast the world.
brm_result brm_bind_stand_ins(brm_world *world, const brm_program *program,
                              brm_stand_in **stand_ins);
void brm_free_stand_ins(brm_stand_in *stand_ins);
// Takes `program`, keeping what is running where it can. `reset` is told of the rest.
brm_result brm_rehearse(brm_debug_session *session, brm_program *program, brm_reset_fn reset,
                        void *context);
void brm_rehearsal_end(brm_debug_session *session);
void brm_answer_leaves(brm_request *request);
void brm_answer_flip(brm_request *request);

#endif
