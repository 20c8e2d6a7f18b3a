// A session's state, and the requests that it answers. docs/internals/studio-protocol.md describes
// them.
#ifndef BRAMBLE_DEBUG_SESSION_H
#define BRAMBLE_DEBUG_SESSION_H

#include "../support/copy_text.h"
#include "../support/values.h"
#include "bramble/bramble.h"
#include "bramble/debug.h"
#include "bramble/record.h"
#include "bramble/tools.h"
#include "json.h"

#define BRM_MAX_RECORDED 64
#define BRM_MAX_LISTED 8
#define BRM_MAX_BREAKPOINTS 64 // each has a bit in brm_tries
#define BRM_MAX_FORCES 64
#define BRM_MAX_ADDED_FILES 64
#define BRM_NAME_SIZE 128

typedef struct brm_session_file {
    char *path;
    brm_program **program;
    bool is_in_memory;
    brm_buffer text;          // as last read or saved
    const char *problem;      // why it could not be read the last time, or NULL
    uint64_t running;         // the revision that the game has
    const brm_program *known; // what `*program` was when that was noted
    // For the request in hand.
    brm_source draft; // `text` is NULL if it brought none
    uint64_t draft_base;
    bool is_read; // by the latest compile
} brm_session_file;

// What a node is known by across reloads.
typedef struct brm_node_name {
    uint64_t key, words;
    uint64_t end; // makes a tree that is nested otherwise another shape
} brm_node_name;

// A node of a loaded tree.
typedef struct brm_node_ref {
    brm_tree tree;
    brm_node node;
    uint64_t key;
    brm_buffer names; // of that tree's nodes
} brm_node_ref;

typedef struct brm_condition {
    char text[256];    // empty for none
    char problem[256]; // why it does not compile; it is then taken to hold
    brm_suite *suite;
} brm_condition;

typedef enum brm_break_moment {
    BRM_BREAK_START,
    BRM_BREAK_END,
    BRM_BREAK_INTERRUPT,
    BRM_BREAK_TRY,
} brm_break_moment;

typedef struct brm_breakpoint {
    brm_node_ref ref;
    brm_break_moment when;
    brm_agent agent; // all zero for any
    brm_condition condition;
} brm_breakpoint;

typedef struct brm_hit {
    brm_node_ref ref; // with no names
    brm_break_moment when;
    brm_agent agent;
} brm_hit;

// Of one agent in the latest step, with a bit for each breakpoint.
typedef struct brm_tries {
    uint64_t entered, worked;
    bool is_at_work; // it has just entered a task or action, which may yet decline
} brm_tries;

typedef struct brm_forcing {
    brm_node_ref ref;
    brm_agent agent;
    brm_status result;
} brm_forcing;

typedef struct brm_control {
    bool is_paused;
    uint32_t steps_owed;
    brm_observer observer;
    brm_breakpoint breakpoints[BRM_MAX_BREAKPOINTS];
    uint32_t breakpoint_count;
    brm_forcing forces[BRM_MAX_FORCES];
    uint32_t force_count;
    brm_agent newcomer_cursor;
    brm_tries *tries; // by agent's index
    size_t try_capacity;
    brm_buffer entrants; // the agents that have some
    bool is_stale;       // the breakpoints are yet to be moved to a reloaded tree
    bool has_hit;
    brm_hit hit;
    uint32_t hit_count;
} brm_control;

typedef struct brm_history {
    brm_recorder *recorder;
    brm_agent recorded[BRM_MAX_RECORDED]; // the one asked about last comes first
    uint32_t recorded_count;
    brm_agent listed[BRM_MAX_LISTED]; // thrashers, which are recorded besides
    brm_recording *view;              // of `viewed`, for the message in hand
    brm_agent viewed;
    brm_recording *opened; // from a file
} brm_history;

typedef struct brm_stub brm_stub;

typedef struct brm_rehearsal {
    brm_program *program;
    brm_stub *stubs;
    uint32_t spawned_trees;
    char step_error[512]; // the latest since the brain was saved, with its place
} brm_rehearsal;

struct brm_debug_session {
    brm_debug_def def;
    brm_world *world;
    char *title;
    brm_session_file *files; // with room for those that a rehearsal's imports add
    uint32_t file_count;
    bool counts_thrash;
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
    const char *args;    // those not yet taken
    const char *payload; // followed by a NUL
    size_t payload_length;
    brm_buffer *out;
    char refusal[512];
} brm_request;

// Keeps the first refusal. Returns false.
bool brm_refuse(brm_request *request, const char *format, ...);

// Refuses with the world's own message, unless `result` is BRM_OK.
bool brm_require_ok(brm_request *request, brm_result result);

// These take the next argument, or refuse and return false.
bool brm_take_word(brm_request *request, char word[BRM_NAME_SIZE]);
bool brm_take_number(brm_request *request, uint64_t max, uint64_t *number);
bool brm_take_key(brm_request *request, uint64_t *key);
bool brm_take_time(brm_request *request, brm_time *time);
bool brm_take_agent(brm_request *request, brm_agent *agent);
bool brm_take_tree(brm_request *request, brm_tree *tree, brm_tree_info *info);
bool brm_take_living_agent(brm_request *request, brm_agent *agent, brm_tree *tree,
                           brm_tree_info *info);

extern const char *const brm_status_names[4];

static inline bool brm_same_agent(brm_agent a, brm_agent b)
{
    return a.index == b.index && a.generation == b.generation;
}

static inline bool brm_is_no_agent(brm_agent agent)
{
    return brm_same_agent(agent, (brm_agent){0});
}

// By the game, since Studio last looked.
static inline bool brm_is_compiled_anew(const brm_session_file *file)
{
    return file->program != NULL && *file->program != file->known;
}

// session.c
bool brm_has_reloaded(const brm_debug_session *session);
void brm_session_notice_reloads(brm_debug_session *session);

// nodes.c. A list of names has one for each node of a tree.
void brm_add_node_name(brm_buffer *names, const brm_node_info *info);
// Changes when the tree does.
uint64_t brm_shape_of_names(const brm_buffer *names);
// These give BRM_NO_NODE if there is none.
brm_node brm_find_key(const brm_buffer *names, uint64_t key);
brm_node brm_follow_node(const brm_buffer *before, brm_node node, const brm_buffer *after);
// Takes a key. Free the reference's names whatever the result.
bool brm_take_node_ref(brm_request *request, brm_tree tree, brm_node_ref *ref);
// After a reload. False if the node is gone.
bool brm_move_node_ref(brm_world *world, brm_node_ref *ref);
void brm_write_node_ref(brm_buffer *out, brm_world *world, const brm_node_ref *ref);

static inline const brm_node_name *brm_node_name_at(const brm_buffer *names, brm_node node)
{
    const brm_node_name *all = (const brm_node_name *)names->bytes;
    return node < names->length / sizeof *all ? &all[node] : NULL;
}

// agents.c
void brm_agent_name(const brm_debug_session *session, brm_agent agent, char name[BRM_NAME_SIZE]);
void brm_write_agent(brm_buffer *out, const brm_debug_session *session, brm_agent agent);
void brm_write_node(brm_buffer *out, const brm_node_info *info);
void brm_answer_agents(brm_request *request);
void brm_answer_rows(brm_request *request);
void brm_answer_place(brm_request *request);
void brm_answer_crowd(brm_request *request);
void brm_answer_wakeful(brm_request *request);

// thrashers.c
void brm_answer_thrashers(brm_request *request);

// values.c
void brm_write_value(brm_buffer *out, const char *key, brm_value value, const brm_param_info *type);
// What the value points at is in the block that it returns, for free(). NULL after refusing.
void *brm_parse_value(brm_request *request, const char *text, const brm_param_info *type,
                      brm_value *value);
void brm_write_typed_name(brm_buffer *out, const brm_param_info *typed);
void brm_write_declaration(brm_buffer *out, const brm_decl *decl);

// variables.c
void brm_answer_agent(brm_request *request);
void brm_answer_set(brm_request *request);
void brm_answer_set_local(brm_request *request);
void brm_answer_post(brm_request *request);

// control.c
bool brm_control_poll(brm_debug_session *session);
void brm_control_resolve(brm_debug_session *session);
void brm_control_reset(brm_debug_session *session);
void brm_answer_world(brm_request *request);
void brm_answer_pause(brm_request *request);
void brm_answer_resume(brm_request *request);
void brm_answer_step(brm_request *request);

// breakpoints.c
// Whatever was entered in the latest step and has not ended has started.
void brm_settle_breakpoints(brm_debug_session *session);
void brm_watch_newcomers(brm_debug_session *session);
// Watches the agents that have breakpoints or forced nodes, and no others.
brm_result brm_renew_observer(brm_debug_session *session);
void brm_drop_breakpoint(brm_control *control, uint32_t index);
void brm_move_breakpoints(brm_debug_session *session);
void brm_write_breakpoints(const brm_debug_session *session, brm_buffer *out);
void brm_answer_break(brm_request *request);

// condition.c
bool brm_compile_condition(brm_condition *condition, brm_world *world, brm_tree tree);
bool brm_condition_holds(const brm_condition *condition, brm_world *world, brm_agent agent);

// forces.c
void brm_drop_force(brm_debug_session *session, uint32_t index);
void brm_move_forces(brm_debug_session *session);
void brm_write_forces(const brm_debug_session *session, brm_buffer *out);
void brm_answer_force(brm_request *request);

// history.c
void brm_history_drop_view(brm_history *history);
void brm_history_reset(brm_history *history);
// Records the agent in that place among the listed, instead of the one that had it.
void brm_history_list(brm_request *request, uint32_t place, brm_agent agent);
// Takes an agent and a time, which is brought within its track.
const brm_track *brm_take_moment(brm_request *request, brm_time *at);
void brm_require_readable(brm_request *request, brm_result result);
void brm_answer_record(brm_request *request);
void brm_answer_tree(brm_request *request);
void brm_answer_statuses(brm_request *request);
void brm_answer_why(brm_request *request);
void brm_answer_thrash(brm_request *request);
void brm_answer_test(brm_request *request);
void brm_answer_export(brm_request *request);
void brm_answer_open(brm_request *request);

// timeline.c
void brm_answer_timeline(brm_request *request);

// sources.c
// Takes the drafts that the remaining arguments and the payload hold, and reads the other files.
bool brm_take_drafts(brm_request *request);
// The same, where each comes with the revision that it was made from.
bool brm_take_drafts_to_save(brm_request *request);
bool brm_take_file(brm_request *request, uint32_t *index);
// A file that cannot be read keeps the text that it had.
void brm_refresh_file(brm_session_file *file);
uint64_t brm_revision_of(const brm_session_file *file);
brm_source brm_source_of(const brm_session_file *file);
// A brm_import_fn whose context is the session.
const char *brm_session_import(void *context, const char *path, const char *importer,
                               brm_source *source);
// Writes diagnostics into the open array of `out`, if given. NULL if there were errors.
brm_program *brm_session_compile(brm_debug_session *session, brm_session_file *file, bool lint,
                                 brm_buffer *out);
bool brm_is_loaded(brm_world *world, const brm_program *program);

// editing.c
void brm_answer_files(brm_request *request);
void brm_answer_read(brm_request *request);
void brm_answer_check(brm_request *request);

// saving.c
void brm_answer_save(brm_request *request);

// outline.c
void brm_answer_outline(brm_request *request);
void brm_answer_format(brm_request *request);

// assist.c
void brm_answer_builtins(brm_request *request);
void brm_answer_complete(brm_request *request);
void brm_answer_describe(brm_request *request);

// rehearsal.c
// Binds those leaves of `program` that `*stubs` lacks. They must outlast the world.
brm_result brm_bind_stubs(brm_world *world, const brm_program *program, brm_stub **stubs);
void brm_free_stubs(brm_stub *stubs);
// Takes `program`, keeping what is running where it can. `reset` is told of the rest.
brm_result brm_rehearse(brm_debug_session *session, brm_program *program, brm_reset_fn reset,
                        void *context);
void brm_rehearsal_end(brm_debug_session *session);
void brm_answer_leaves(brm_request *request);
void brm_answer_flip(brm_request *request);

#endif
