/// Gives Lua access to a C game's world, so that mods can add leaves and brains. Link
/// `bramble::lua5.1`, `bramble::lua5.4` or `bramble::luajit`, and the matching Lua library.
///
/// A Lua state works on one thread only, so create the world without `jobs`. If a worker thread
/// calls a Lua leaf, the leaf fails and the error is reported.
#ifndef BRAMBLE_LUA_H
#define BRAMBLE_LUA_H

#include "base.h"
#include "creatures.h"
#include "leaf.h"

struct lua_State;

/// The link between one world and one Lua state.
typedef struct brm_lua brm_lua;

typedef struct brm_lua_def {
    size_t size;
    brm_world *world;
    /// The body that you gave to brm_bind_creatures(), if any. Its callbacks are replaced by
    /// wrappers, so that a Lua brain can supply a home, a deed or a filter. Other agents behave as
    /// before.
    brm_body_def *body;
    /// Lets scripts spawn and remove agents. Those that they spawn have a NULL `user`.
    bool scripts_spawn;
    /// Receives each error in a Lua leaf, with its traceback, during brm_lua_flush(). Default: the
    /// Lua world's `on_error`.
    void (*report)(void *context, const char *text);
    void *context;
} brm_lua_def;

// Like Lua's own, these four functions may raise a Lua error: call them in protected mode.

/// Makes `require "bramble"` and `require "bramble.brains"` work with no files.
BRM_API void brm_lua_preload(struct lua_State *L);

/// Links the world to Lua, and pushes the world's Lua object. Free the returned link with
/// brm_lua_detach(). Scripts cannot tick, save, restore or close this world.
BRM_API brm_lua *brm_lua_attach(struct lua_State *L, const brm_lua_def *def);

/// Pushes the Lua object for an agent, or nil for a stale handle.
BRM_API void brm_lua_push_agent(struct lua_State *L, brm_lua *link, brm_agent agent);

/// Returns the handle of the agent object at stack position `index`, or zeros for any other value.
BRM_API brm_agent brm_lua_to_agent(struct lua_State *L, brm_lua *link, int index);

/// Call this after each tick. It reports errors, and starts and stops the brains that leaves asked
/// for. It also releases the closures of agents that your game removed.
BRM_API void brm_lua_flush(brm_lua *link);

/// Returns the brm_call of the Lua leaf that is running, or NULL. Use it in C functions that your
/// game exposes to Lua. They must call the world through its `world`, and can pass it to a body.
BRM_API const brm_call *brm_lua_current_call(const brm_lua *link);

/// Stops the Lua brains and frees the link. Call it right after brm_world_destroy(). You may close
/// the Lua state before destroying the world, or after this call. Lua leaves fail once the state is
/// closed. Does nothing for NULL.
BRM_API void brm_lua_detach(brm_lua *link);

#endif
