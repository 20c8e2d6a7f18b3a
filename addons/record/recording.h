// An opened recording, and a place in one of its tracks.
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "history.h"

// Kinds of node, as far as answers tell them apart.
typedef enum rec_role {
    REC_PLAIN,
    REC_ROOT,
    REC_TASK, // or a request
    REC_ACTION,
    REC_TEST, // check, or a condition alone
    REC_WAIT,
    REC_WAIT_UNTIL,
    REC_WAIT_FOR,
    REC_SEQUENCE,
    REC_SELECTOR,
    REC_RANDOM,
    REC_RANKED,
    REC_PARALLEL,
    REC_PRIORITY,
    REC_REACTIVE,
    REC_UTILITY,
    REC_IF,
    REC_WHILE,
    REC_ON,
    REC_SCORE,
    REC_INVERT,
    REC_FORCE,
    REC_REPEATER,
    REC_TIMEOUT,
    REC_COOLDOWN,
    REC_CLAIM,
    REC_BEST,
    REC_EACH,
    REC_TRY,
    REC_SLOT,
    REC_CUSTOM,
    REC_GRAPH,
    REC_STATE,
    REC_HANDLER,
    REC_ALWAYS,
} rec_role;

typedef struct rec_node {
    brm_node_info info;
    rec_role role;
    uint32_t name; // info.name, as an id
    uint32_t depth;
    bool has_namesake; // another node has its name, but not its text
} rec_node;

typedef struct rec_tree {
    rec_node *nodes;
    uint32_t node_count;
} rec_tree;

typedef struct rec_track {
    brm_track public; // first, so that one can be cast to the other
    const brm_recording *recording;
    rec_entry *entries;
    uint32_t count, summary_count;
    uint32_t most_nodes; // among its trees
} rec_track;

struct brm_recording {
    brm_allocator allocator;
    char *text;
    size_t text_size;
    const char **strings;
    rec_tree *trees;
    rec_track *tracks;
    uint32_t string_count, tree_count, track_count;
};

// The history of a track up to some entry, with the tree of that time.
typedef struct rec_view {
    const rec_track *track;
    const char *const *strings;
    const rec_node *nodes;
    uint32_t node_count;
    rec_history history;
    brm_time at;
} rec_view;

// Gives a node its role, once its parent's is known.
void brm_rec_classify(rec_tree *tree, brm_node id);

// A view before the first entry. Close it whatever the result.
brm_result brm_rec_view_open(rec_view *view, const brm_track *track);
void brm_rec_view_close(rec_view *view);

// Takes in the next entry.
void brm_rec_view_add(rec_view *view, const rec_entry *entry);

// Takes a view that was just opened to a time, or to the end for BRM_TIME_MAX. False if that is
// outside the track.
bool brm_rec_view_seek(rec_view *view, brm_time at);

#define REC_EACH_CHILD(view, child, parent)                                       \
    for (brm_node child = (parent) + 1; (child) < (view)->nodes[parent].info.end; \
         (child) = (view)->nodes[child].info.end)

static inline rec_role rec_role_of(const rec_view *view, brm_node node)
{
    return view->nodes[node].role;
}

static inline brm_node rec_parent(const rec_view *view, brm_node node)
{
    return view->nodes[node].info.parent;
}

static inline const rec_node_past *rec_past(const rec_view *view, brm_node node)
{
    return &view->history.nodes[node];
}

static inline bool rec_is_leaf(const rec_view *view, brm_node node)
{
    return view->nodes[node].info.end == node + 1;
}

// A node is within itself.
static inline bool rec_is_within(const rec_view *view, brm_node node, brm_node outer)
{
    return node >= outer && node < view->nodes[outer].info.end;
}

static inline bool rec_is_running(const rec_view *view, brm_node node)
{
    return rec_past(view, node)->run.enter != NULL && rec_past(view, node)->run.end == NULL;
}

// Whether `entry` exists and came after `earlier`, if that exists.
static inline bool rec_follows(const rec_entry *entry, const rec_entry *earlier)
{
    return entry != NULL && (earlier == NULL || entry > earlier);
}

// Whether `entry` exists and belongs to the latest run of `node`.
static inline bool rec_is_in_run(const rec_view *view, const rec_entry *entry, brm_node node)
{
    const rec_entry *enter = rec_past(view, node)->run.enter;
    return enter != NULL && rec_follows(entry, enter);
}

// Whether brm_force() gave the latest run of the node its result, or stopped it.
static inline bool rec_was_forced(const rec_view *view, brm_node node)
{
    return rec_is_in_run(view, rec_past(view, node)->force, node);
}

// Whether the node was entered in the latest run of its parent.
static inline bool rec_was_tried(const rec_view *view, brm_node node)
{
    const rec_entry *enter = rec_past(view, node)->run.enter;
    return node == 0 ? enter != NULL : rec_is_in_run(view, enter, rec_parent(view, node));
}

// How the latest run ended; BRM_READY if it was interrupted, is running or never was.
static inline brm_status rec_result(const rec_view *view, brm_node node)
{
    const rec_entry *end = rec_past(view, node)->run.end;
    return end != NULL && end->kind == BRM_NOTICE_RESULT ? (brm_status)end->detail : BRM_READY;
}

// The child of `outer` that holds `node`, which must lie beneath it.
brm_node brm_rec_branch(const rec_view *view, brm_node outer, brm_node node);

// The child that is running, else the last to end in the node's latest run, else BRM_NO_NODE.
// Handlers and `always` blocks do not count.
brm_node brm_rec_chosen_child(const rec_view *view, brm_node node);

// Whether what became of the node in its parent's latest run is still a reason for what the parent
// does: not so for a branch below the running one in a priority, which is no longer being tried.
bool brm_rec_still_bears(const rec_view *view, brm_node node, brm_node chosen_sibling);

// The outermost node at or above `node` that has no part in what the agent is doing. An `always`
// block stands apart from that, so the search ends beneath it.
brm_node brm_rec_untried_branch(const rec_view *view, brm_node node);

#endif
