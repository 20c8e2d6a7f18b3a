// Packing a creature into a parcel and out again, for sessions and fleets alike.
// A parcel is the agent's snapshot, which may be empty; the game's body; and the snapshot's length.
// With that last, the parcels of one species begin alike, which a fleet's checkpoint makes use of.
#ifndef ADDONS_SUPPORT_HANDOVER_H
#define ADDONS_SUPPORT_HANDOVER_H

#include "../../src/util/sized_struct.h"
#include "bramble/handover.h"
#include "bramble/snapshot.h"
#include "bramble/world.h"
#include "bytes.h"

enum {
    PARCEL_TRAILER = 4
};

typedef struct courier {
    brm_world *world;
    brm_handover_def game;

    brm_buffer parcel; // the latest that was packed
    uint64_t minds_lost;
} courier;

// `def` may be NULL. False if it has no `size`.
static inline bool courier_open(courier *carrier, brm_world *world, const brm_handover_def *def,
                                const brm_allocator *allocator)
{
    *carrier = (courier){.world = world, .parcel.allocator = allocator};
    return def == NULL || brm_read_def(&carrier->game, sizeof carrier->game, def);
}

static inline void courier_close(courier *carrier)
{

    brm_buffer_free(&carrier->parcel);
}

// Fills `carrier->parcel`.
static inline brm_result courier_pack(courier *carrier, brm_entity creature, brm_agent agent)
{

    brm_buffer_clear(&carrier->parcel);
    if (brm_is_alive(carrier->world, agent)) {
        brm_save_def save = {
            .size = sizeof save, .write = brm_buffer_add, .context = &carrier->parcel};
        brm_result result = brm_save_agent(carrier->world, agent, &save);
        if (result != BRM_OK) {
            return carrier->parcel.failed ? BRM_ERROR_MEMORY : result;
        }
    }
    size_t mind_length = carrier->parcel.length;
    if (carrier->game.save != NULL) {
        carrier->game.save(carrier->game.context, creature, brm_buffer_add, &carrier->parcel);
    }
    put_fixed(&carrier->parcel, mind_length, PARCEL_TRAILER);
    return carrier->parcel.failed ? BRM_ERROR_MEMORY : BRM_OK;
}

typedef struct courier_arrival {
    const brm_handover_def *game;
    brm_entity creature;
} courier_arrival;

static inline void *courier_attach(void *context, brm_agent agent, uint64_t saved_id)
{
    const courier_arrival *arrival = context;
    const brm_handover_def *game = arrival->game;
    (void)saved_id;
    return game->attach != NULL ? game->attach(game->context, arrival->creature, agent) : NULL;
}

// Leaves the body in `parcel`.
static inline byte_reader courier_take_mind(byte_reader *parcel)
{
    byte_reader trailer = *parcel;
    take_bytes(&trailer, parcel->left - PARCEL_TRAILER);
    size_t length = (size_t)take_fixed(&trailer, PARCEL_TRAILER);
    parcel->left -= reader_require(parcel, !trailer.failed) ? PARCEL_TRAILER : 0;
    const uint8_t *bytes = take_bytes(parcel, length);
    return (byte_reader){bytes, parcel->failed ? 0 : length, parcel->failed};
}

// Returns the creature's agent, which is all zero if it has none. An empty parcel is a new
// creature.
static inline brm_agent courier_unpack(courier *carrier, brm_entity creature, byte_reader parcel)
{
    const brm_handover_def *game = &carrier->game;
    byte_reader mind = parcel.left > 0 ? courier_take_mind(&parcel) : parcel;
    brm_agent agent = {0};
    if (game->arrive != NULL) {
        game->arrive(game->context, creature, parcel.next, parcel.left);
    }
    courier_arrival arrival = {game, creature};
    brm_restore_def restore = {.size = sizeof restore,
                               .bytes = mind.next,
                               .length = mind.left,
                               .attach = courier_attach,
                               .context = &arrival};
    if (mind.left > 0 && brm_restore_agent(carrier->world, &restore, &agent) == BRM_OK) {
        return agent;
    }
    carrier->minds_lost += mind.left > 0 || mind.failed;
    return game->spawn != NULL ? game->spawn(game->context, creature) : (brm_agent){0};
}

static inline void courier_dismiss(courier *carrier, brm_entity creature, brm_agent agent)
{
    if (carrier->game.depart != NULL) {
        carrier->game.depart(carrier->game.context, creature, agent);
    }
    if (brm_is_alive(carrier->world, agent)) {
        brm_remove(carrier->world, agent);
    }
}

#endif
