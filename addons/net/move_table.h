// The content of a moves packet: a row of bits for each creature. A column is only as wide as the
// spread of its values needs, so height on level ground, and ids in a run, take no room at all.
#ifndef NET_MOVE_TABLE_H
#define NET_MOVE_TABLE_H

#include "message.h"

typedef struct net_move {
    brm_peer owner;
    uint64_t stamp; // in milliseconds since its owner began
    brm_entity creature;
    wire_placement place;
} net_move;

enum {
    MOVE_COLUMNS = 4 // x, y, z, and the step from the id before
};

typedef struct move_table {
    net_move move; // the latest that was read
    int64_t least[MOVE_COLUMNS];
    unsigned widths[MOVE_COLUMNS];
    const uint8_t *bits;
    size_t bits_read, rows_left;
    bool failed;
} move_table;

// Writes as many moves of one owner and stamp as fit a packet, and returns how many. That is at
// least 1, as `count` must be.
size_t brm_move_table_put(brm_buffer *out, const net_move *moves, size_t count);

// Fills in the owner and the stamp of the table's `move`.
move_table brm_move_table_open(byte_reader packet);

// False at the end, or if the table is malformed.
bool brm_move_table_next(move_table *table);

#endif
