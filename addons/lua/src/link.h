// The link between a world and a Lua state.
//
// Two rules keep a script from doing harm.
// - The engine reaches Lua only through calls.h, which allocates nothing outside lua_pcall(). So no
//   error, not even a lack of memory, unwinds through the engine.
// - Lua reaches the engine only through a method, which pins the link while it runs. Any allocation
//   can run a finalizer, and so any script; but nothing that is pinned gets freed or reloaded.
#ifndef BRAMBLE_LUA_LINK_H
#define BRAMBLE_LUA_LINK_H

#include "../../../src/util/buffer.h"
#include "compat.h"

#include <bramble/bramble.h>
#include <bramble/lua.h>

// The places in a link's state table, which is the user value of its userdata.
enum {
    BRL_HANDLERS = 1, // The Lua half: functions by name.
    BRL_INSTANCES,    // By agent index + 1, the closures of a constructor-form brain.
    BRL_VISIT,        // Handlers that are fetched where looking up a name could raise an error.
    BRL_FAULT,
    BRL_FLUSH,
    BRL_TRACEBACK,
    BRL_TRAMPOLINE,
    BRL_LEAF_THREAD,
    BRL_FLUSH_THREAD,
    BRL_ANSWER,     // Keeps what the latest answer points at alive.
    BRL_ERROR_TEXT, // See push_state().
    BRL_USERDATA,
};

// The places in an agent object, a group object or an instance.
enum {
    BRL_GENERATION = 1,
    BRL_INDEX,
    BRL_SHAPE, // Instances only.
};

// One for each Lua state.
typedef struct brl_shared {
    int states; // A registry reference to the state tables, held weakly by link id.
    int last_id;
    int nesting;      // Leaves under way, each stepping the world of the next.
    brm_lua *running; // The link of the innermost.
} brl_shared;

// What has been done to one creature's body in the step under way. See turn.h.
typedef struct brl_turn {
    brm_agent agent;
    brm_time now;
    brm_node newcomer; // A custom node that has had its first Visit, or 0.
    bool has_moved;    // A behaviour has given an order, or a node with a CanStart has begun.
    bool is_hushed;
} brl_turn;

struct brm_lua {
    brm_world *world; // NULL once closed.
    brm_lua_def host; // All zero for a world that Lua made.
    brl_shared *shared;
    int id;
    int anchor; // A registry reference that keeps a game's link alive.

    // Leaves run on a thread of their own, whose stack room is known. It is empty between calls, so
    // a script that gets hold of it finds a dead coroutine. Both are NULL once Lua has let go.
    lua_State *thread;
    lua_State *flush_thread; // For brm_lua_flush(), which may cause calls of leaves.
    int holds;               // While above 0, the thread's stack is set up.
    brm_agent cached;        // Whose instance is on that stack.
    bool is_calling;
    const brm_call *call;
    brm_lua *outer;
    struct brl_question *question;
    uint32_t lost_faults;
    _Atomic bool was_called_by_worker;
    bool test_raised;

    int pins;
    bool is_finalized; // Finalized while pinned.
    struct brl_box *box;

    struct brl_binding *bindings;
    struct brl_program_use *programs;
    brm_buffer bytes;
    brm_observer observer;

    brm_body_def inner_body;   // The game's, or the one that calls a Lua body.
    brm_body_def wrapped_body; // The same, as behaviours get it.
    brm_body_def own_body;
    brl_turn turn;
    lua_Number seconds; // What Lua gave for the latest step, before it was rounded.
    bool no_scatter;

    // Of a world that runs one late node for the creature `lender` of a game: see borrowed_body.c.
    bool borrows_body;
    brm_agent lender;
    // Of a game's: a deed that such a node began in the first Visit of its custom node.
    bool is_first_visit, owes_deed;
    brm_deed owed_deed;
};

// What a link's userdata holds.
typedef struct brl_box {
    brm_lua *link;
} brl_box;

typedef struct brl_binding {
    struct brl_binding *next;
    brm_lua *link;
    char name[];
} brl_binding;

// Arguments start at 2, after the link.
typedef struct brl_method {
    const char *name;
    int (*run)(lua_State *L, brm_lua *link);
    unsigned flags;
} brl_method;

enum {
    BRL_BETWEEN_STEPS = 1, // Refused from inside a leaf.
    BRL_OWNER_ONLY = 2,    // Refused on a game's world.
    BRL_EVEN_CLOSED = 4,
};

// Each ends with a NULL name.
extern const brl_method brl_world_methods[], brl_agent_methods[], brl_variable_methods[],
    brl_leaf_methods[], brl_program_methods[], brl_snapshot_methods[];

brl_shared *brl_get_shared(lua_State *L);

// Pushes a link with no world yet. `handlers` and `instances` are absolute stack positions.
brm_lua *brl_push_link(lua_State *L, int handlers, int instances);

void brl_free_link(brm_lua *link);

// Pushes the link's state table, or nil if that is being collected. Raises no error.
void brl_push_state(lua_State *L, const brm_lua *link);

// Pushes a function of the Lua half.
void brl_push_handler(lua_State *L, const brm_lua *link, const char *name);

// The pointer to call the engine with.
static inline brm_world *brl_world(const brm_lua *link)
{
    return link->call ? link->call->world : link->world;
}

// The time of the step that a call is part of, as Lua gave it if Lua did.
lua_Number brl_exact_time(const brm_lua *link, const brm_world *world);

// Each of a world's worker threads has a pointer of its own.
static inline bool brl_is_on_worker(const brm_lua *link, const brm_call *call)
{
    return call && call->world != link->world;
}

static inline bool brl_same_agent(brm_agent a, brm_agent b)
{
    return a.index == b.index && a.generation == b.generation;
}

// Whether a leaf or another method is under way, as seen from a method.
bool brl_is_busy(const brm_lua *link);

// Raises the engine's message unless `result` is BRM_OK. Returns 0, for a method with no results.
int brl_check(lua_State *L, const brm_lua *link, brm_result result);

#endif
