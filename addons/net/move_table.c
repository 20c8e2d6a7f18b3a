// Packs positions into rows of bits, and unpacks them.
#include "move_table.h"

#include "packet.h"

enum {
    ID_COLUMN = 3,
    HEADING_BITS = 8,
    // The owner, the stamp, the first id, and each column's least value and width.
    LARGEST_HEAD = 5 + 7 + 10 + 3 * (5 + 1) + (10 + 1),
    MOST_BITS = 8 * (BRM_NET_MAX_PACKET - NET_LARGEST_HEADER - LARGEST_HEAD),
};

typedef struct spread {
    int64_t least[MOVE_COLUMNS], most[MOVE_COLUMNS];
} spread;

static int64_t cell_of(const net_move *moves, size_t row, size_t column)
{
    if (column != ID_COLUMN) {
        return moves[row].place.axes[column];
    }
    return row > 0 ? (int64_t)(moves[row].creature - moves[row - 1].creature) : 1;
}

static unsigned width_of(const spread *values, size_t column)
{
    unsigned width = 0;
    for (uint64_t span = (uint64_t)values->most[column] - (uint64_t)values->least[column]; span > 0;
         span >>= 1) {
        width++;
    }
    return width;
}

static size_t count_rows(const net_move *moves, size_t count, spread *values)
{
    size_t rows = 0;
    for (; rows < count && moves[rows].owner == moves->owner && moves[rows].stamp == moves->stamp;
         rows++) {
        spread wider = *values;
        size_t row_bits = HEADING_BITS;
        for (size_t i = 0; i < MOVE_COLUMNS; i++) {
            int64_t cell = cell_of(moves, rows, i);
            wider.least[i] = rows == 0 || cell < wider.least[i] ? cell : wider.least[i];
            wider.most[i] = rows == 0 || cell > wider.most[i] ? cell : wider.most[i];
            row_bits += width_of(&wider, i);
        }
        if ((rows + 1) * row_bits > MOST_BITS) {
            break;
        }
        *values = wider;
    }
    return rows;
}

static void put_bits(uint8_t *bits, size_t *at, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++, ++*at) {
        bits[*at / 8] |= (uint8_t)((value >> i & 1) << *at % 8);
    }
}

size_t brm_move_table_put(brm_buffer *out, const net_move *moves, size_t count)
{
    spread values = {0};
    unsigned widths[MOVE_COLUMNS];
    uint8_t bits[MOST_BITS / 8] = {0};
    size_t at = 0;
    size_t rows = count_rows(moves, count, &values);
    put_number(out, moves->owner);
    put_number(out, moves->stamp);
    put_number(out, moves->creature - 1);
    for (size_t i = 0; i < MOVE_COLUMNS; i++) {
        widths[i] = width_of(&values, i);
        put_signed(out, values.least[i]);
        put_number(out, widths[i]);
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < MOVE_COLUMNS; i++) {
            put_bits(bits, &at, (uint64_t)cell_of(moves, row, i) - (uint64_t)values.least[i],
                     widths[i]);
        }
        put_bits(bits, &at, moves[row].place.heading, HEADING_BITS);
    }
    brm_buffer_add(out, bits, (at + 7) / 8);
    return rows;
}

move_table brm_move_table_open(byte_reader packet)
{
    move_table table = {.move.owner = take_u32(&packet)};
    size_t row_bits = HEADING_BITS;
    table.move.stamp = take_number(&packet, NET_STAMP_LIMIT);
    table.move.creature = take_number(&packet, UINT64_MAX);
    for (size_t i = 0; i < MOVE_COLUMNS; i++) {
        table.least[i] = take_signed(&packet, i == ID_COLUMN ? INT64_MAX : INT32_MAX);
        table.widths[i] = (unsigned)take_number(&packet, i == ID_COLUMN ? 64 : 32);
        row_bits += table.widths[i];
    }
    table.bits = packet.next;
    table.rows_left = 8 * packet.left / row_bits;
    table.failed = packet.failed || 8 * packet.left % row_bits >= 8;
    return table;
}

static uint64_t take_bits(move_table *table, unsigned width)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++, table->bits_read++) {
        value |= (uint64_t)(table->bits[table->bits_read / 8] >> table->bits_read % 8 & 1) << i;
    }
    return value;
}

bool brm_move_table_next(move_table *table)
{
    if (table->failed || table->rows_left == 0) {
        return false;
    }
    table->rows_left--;
    for (size_t i = 0; i < ID_COLUMN; i++) {
        int64_t steps = table->least[i] + (int64_t)take_bits(table, table->widths[i]);
        table->failed |= llabs(steps) > NET_MAX_STEPS;
        table->move.place.axes[i] = table->failed ? 0 : (int32_t)steps;
    }
    table->move.creature +=
        (uint64_t)table->least[ID_COLUMN] + take_bits(table, table->widths[ID_COLUMN]);
    table->move.place.heading = (uint8_t)take_bits(table, HEADING_BITS);
    return !table->failed;
}
