// Packs a creature into bytes and unpacks it again, for multiplayer sessions and fleets alike.
//
// The bytes are the agent's snapshot, which may be empty; the game's own data; and the snapshot's
// length. The length comes last so that creatures of one species begin with the same bytes, which a
// fleet stores only once.
#ifndef ADDONS_SUPPORT_HANDOVER_H
#define ADDONS_SUPPORT_HANDOVER_H

#include "../../src/util/sized_struct.h"
#include "bramble/handover.h"
#include "bramble/snapshot.h"
#include "bramble/world.h"
#include "bytes.h"

enum {
    TRAILER_SIZE = 4
};

typedef struct handover_state {
    brm_world *world;
    brm_handover_def game;

    brm_buffer packed; // the latest creature
    uint64_t brains_lost;
} handover_state;

// `def` may be NULL. False if it has no `size`.
static inline bool handover_open(handover_state *self, brm_world *world,
                                 const brm_handover_def *def, const brm_allocator *allocator)
{
    *self = (handover_state){.world = world, .packed.allocator = allocator};
    return def == NULL || brm_read_def(&self->game, sizeof self->game, def);
}

static inline void handover_close(handover_state *self)
{

    brm_buffer_free(&self->packed);
}

// Fills `self->packed`.
static inline brm_result handover_pack(handover_state *self, brm_entity creature, brm_agent agent)
{

    brm_buffer_clear(&self->packed);
    if (brm_is_alive(self->world, agent)) {
        brm_save_def save = {
            .size = sizeof save, .write = brm_buffer_add, .context = &self->packed};
        brm_result result = brm_save_agent(self->world, agent, &save);
        if (result != BRM_OK) {
            return self->packed.failed ? BRM_ERROR_MEMORY : result;
        }
    }
    size_t snapshot_length = self->packed.length;
    if (self->game.save != NULL) {
        self->game.save(self->game.context, creature, brm_buffer_add, &self->packed);
    }
    put_fixed(&self->packed, snapshot_length, TRAILER_SIZE);
    return self->packed.failed ? BRM_ERROR_MEMORY : BRM_OK;
}

typedef struct handover_arrival {
    const brm_handover_def *game;
    brm_entity creature;
} handover_arrival;

static inline void *handover_attach(void *context, brm_agent agent, uint64_t saved_id)
{
    const handover_arrival *arrival = context;
    const brm_handover_def *game = arrival->game;
    (void)saved_id;
    return game->attach != NULL ? game->attach(game->context, arrival->creature, agent) : NULL;
}

// Leaves the game's own data in `packed`.
static inline byte_reader handover_take_snapshot(byte_reader *packed)
{
    byte_reader trailer = *packed;
    take_bytes(&trailer, packed->left - TRAILER_SIZE);
    size_t length = (size_t)take_fixed(&trailer, TRAILER_SIZE);
    packed->left -= reader_require(packed, !trailer.failed) ? TRAILER_SIZE : 0;
    const uint8_t *bytes = take_bytes(packed, length);
    return (byte_reader){bytes, packed->failed ? 0 : length, packed->failed};
}

// Returns the creature's agent, which is all zero if it has none. A new creature has no bytes.
static inline brm_agent handover_unpack(handover_state *self, brm_entity creature,
                                        byte_reader packed)
{
    const brm_handover_def *game = &self->game;
    byte_reader snapshot = packed.left > 0 ? handover_take_snapshot(&packed) : packed;
    brm_agent agent = {0};
    if (game->arrive != NULL) {
        game->arrive(game->context, creature, packed.next, packed.left);
    }
    handover_arrival arrival = {game, creature};
    brm_restore_def restore = {.size = sizeof restore,
                               .bytes = snapshot.next,
                               .length = snapshot.left,
                               .attach = handover_attach,
                               .context = &arrival};
    if (snapshot.left > 0 && brm_restore_agent(self->world, &restore, &agent) == BRM_OK) {
        return agent;
    }
    self->brains_lost += snapshot.left > 0 || snapshot.failed;
    return game->spawn != NULL ? game->spawn(game->context, creature) : (brm_agent){0};
}

static inline void handover_depart(handover_state *self, brm_entity creature, brm_agent agent)
{
    if (self->game.depart != NULL) {
        self->game.depart(self->game.context, creature, agent);
    }
    if (brm_is_alive(self->world, agent)) {
        brm_remove(self->world, agent);
    }
}

#endif
