// Which unit squares stop walkers, and which stop sight.
#ifndef MEADOW_TERRAIN_H
#define MEADOW_TERRAIN_H

#include <bramble/base.h>

enum {
    TILE_SOLID = 1,
    TILE_OPAQUE = 2,
};

typedef struct terrain {
    int32_t width, depth;
    uint8_t *tiles; // Two bits each.
} terrain;

bool terrain_init(terrain *land, int32_t width, int32_t depth);
void terrain_free(terrain *land);

// Whether the point is inside the meadow, on a square that is not solid.
bool terrain_is_open(const terrain *land, brm_vec3 point);

// The point must be inside the meadow.
void terrain_set(terrain *land, brm_vec3 point, unsigned bits);

// Neither tests the square that the line starts in, nor sight the one that it ends in.
bool terrain_can_walk(const terrain *land, brm_vec3 from, brm_vec3 to);
bool terrain_can_see(const terrain *land, brm_vec3 from, brm_vec3 to);

static inline bool terrain_holds(const terrain *land, brm_vec3 point)
{
    return point.x >= 0 && point.z >= 0 && point.x < (float)land->width &&
           point.z < (float)land->depth;
}

#endif
