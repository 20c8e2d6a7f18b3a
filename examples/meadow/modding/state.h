#ifndef MEADOW_MODS_STATE_H
#define MEADOW_MODS_STATE_H

#include "mods.h"

#include <bramble/lua.h>

#include <lauxlib.h>

// What a script may change just now.
typedef enum mod_phase {
    MODS_READ_ONLY, // The meadow is in the middle of something.
    MODS_LOADING,   // Species.
    MODS_BETWEEN,   // Entities.
} mod_phase;

struct meadow_mods {
    meadow *meadow; // NULL once it is destroyed.
    lua_State *L;
    brm_lua *link;
    mod_phase phase;
    uint64_t seed;
    meadow_tell_fn tell;
    void *context;
};

// What meadow.lua is written with. Their upvalue is the meadow_mods.
extern const luaL_Reg mod_functions[];

// Has a species' agents made by meadow.lua.
void mods_take_species(meadow_mods *mods, meadow_species *species);

#endif
