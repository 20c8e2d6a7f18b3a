/// Looking into trees, agents and worlds. Nothing here changes what an agent does.
///
/// For a struct named `..._info` that the caller supplies, set `size` to its `sizeof` first.
#ifndef BRAMBLE_INSPECT_H
#define BRAMBLE_INSPECT_H

#include "base.h"
#include "program.h"

typedef struct brm_tree_info {
    size_t size;
    const char *name;
    const brm_program *program;
    uint32_t node_count;
    /// All that an agent of this tree takes in a crowd, with the bound leaves' state.
    uint32_t bytes_per_agent;
} brm_tree_info;

/// Ids count up from 1 in order of loading, so BRM_ERROR_NOT_FOUND marks the end of a walk.
BRM_API brm_result brm_describe_tree(brm_world *world, brm_tree tree, brm_tree_info *info);

/// Strings belong to the program.
typedef struct brm_node_info {
    size_t size;
    /// The keyword ("priority", "while", "state"); for a declared name, the keyword that declared
    /// it ("task", "tree", "graph"). The root is "root", and the body of a block "sequence".
    const char *kind;
    /// The leaf, tree, state, event or variable that it names; else the keyword.
    const char *name;
    const char *label; ///< Empty if it has none.
    const char *text;  ///< As written, without label or children: "while(not is_day)".
    brm_position position;
    brm_node parent; ///< BRM_NO_NODE for the root.
    /// One past its last descendant. Its first child is the next node, and each child's `end` is
    /// the next child.
    brm_node end;
    /// Names the node across edits, saves and platforms.
    uint64_t key;
    /// Whether the node keeps asking the game while it, or a later rival, is running; and at what
    /// period, 0 being every step.
    bool polls;
    brm_time period;
    /// Where a handler or `goto` leads: a state, or the graph if it ends that. Else BRM_NO_NODE.
    brm_node target;
} brm_node_info;
BRM_API brm_result brm_describe_node(brm_world *world, brm_tree tree, brm_node node,
                                     brm_node_info *info);

/// The first node with that label or, failing that, that name; else BRM_NO_NODE.
BRM_API brm_node brm_find_node(brm_world *world, brm_tree tree, const char *label_or_name);

typedef struct brm_agent_info {
    size_t size;
    brm_tree tree;
    brm_group group;
    bool is_paused;
    bool is_stopped;
    bool is_awake;     ///< It will be visited on the next step, whenever that is.
    brm_time now;      ///< Its own clock.
    brm_time interval; ///< From brm_set_interval(); 0 if it is stepped on every step.
} brm_agent_info;

/// A leaf may ask only about its own agent.
BRM_API brm_result brm_describe_agent(brm_world *world, brm_agent agent, brm_agent_info *info);

/// BRM_RUNNING while the node lasts, its result if it ended in the latest step, else BRM_READY.
/// Agents keep no history, so results below the root are known only while the agent is watched
/// (brm_watch). Node 0 gives the tree's status. Not from inside a leaf.
BRM_API brm_result brm_get_status(brm_world *world, brm_agent agent, brm_node node,
                                  brm_status *status);

/// A local, or a parameter that is not given a constant. A name in parentheses is the node's own.
typedef struct brm_local_info {
    size_t size;
    const char *name;
    brm_type type;
    const brm_enum_info *enumeration; ///< For BRM_ENUM, else NULL.
    brm_value value;                  ///< Of type BRM_NONE unless the node is running.
    const brm_aggregate *aggregate;   ///< For BRM_LIST and BRM_STRUCT, else NULL.
} brm_local_info;

/// `node` is the call of a tree, a root, or a node whose block has locals. `index` counts from 0,
/// so BRM_ERROR_NOT_FOUND marks the end of a walk. Neither is for use from inside a leaf. A write
/// lasts until the call ends, and is BRM_ERROR_STALE unless it is running.
BRM_API brm_result brm_describe_local(brm_world *world, brm_agent agent, brm_node node,
                                      uint32_t index, brm_local_info *info);
BRM_API brm_result brm_set_local(brm_world *world, brm_agent agent, brm_node node, uint32_t index,
                                 brm_value value);

typedef struct brm_world_info {
    size_t size;
    uint32_t agents;
    /// Between them, every agent. Awake ones will be visited on the next step.
    uint32_t awake, asleep, paused;
    /// Of the latest step: agents visited, and agents that its budget left over.
    uint32_t visited, left_over;
    /// Sleepers woken since the world was made, by cause.
    uint64_t woken_by_timer, woken_by_event, woken_by_write, woken_by_game;
    size_t bytes, peak_bytes; ///< Allocated, programs aside.
    /// Since the world was made: posts that found no room, counted for each agent that missed one.
    uint64_t posts_lost;
} brm_world_info;

/// Not from inside a leaf.
BRM_API brm_result brm_describe_world(brm_world *world, brm_world_info *info);

/// A node that keeps agents from sleeping.
typedef struct brm_wakeful {
    brm_tree tree;
    brm_node node;
    brm_position position;
    const char *reason; ///< Such as "the task does not sleep".
    brm_time period;    ///< How often it wakes them; 0 is every step.
    uint32_t agents;
} brm_wakeful;

/// Reports each node that is costing visits now, the one with most agents first. Not from inside
/// a leaf.
BRM_API brm_result brm_report_wakeful(brm_world *world,
                                      void (*report)(void *context, const brm_wakeful *wakeful),
                                      void *context);

/// A task thrashes when it is interrupted this many times or more, no further apart than this,
/// without once succeeding. Timeouts, races, and transitions on events or timers do not count.
#define BRM_THRASH_COUNT 4
#define BRM_THRASH_GAP (3 * BRM_SECOND)

/// Starts or stops counting every agent's interruptions, in 32 bytes each. Off by default, and free
/// while it is. A reload starts the count afresh. Not from inside a leaf.
BRM_API brm_result brm_count_thrash(brm_world *world, bool counts);

typedef struct brm_thrasher {
    brm_agent agent;
    brm_tree tree;
    brm_node node;  ///< Its task that is interrupted most.
    uint32_t count; ///< Of that task's interruptions in this spell, up to 4,095.
} brm_thrasher;

/// Reports each agent that is thrashing now, in order of index. `report` must not change the world.
/// Not from inside a leaf.
BRM_API brm_result brm_report_thrashers(brm_world *world,
                                        void (*report)(void *context, const brm_thrasher *thrasher),
                                        void *context);

#endif
