#include "../../addons/net/move_table.h"
#include "../../addons/net/packet.h"
#include "support/dice.h"
#include "support/test.h"

enum {
    MOVES = 400
};

static void fill(net_move *moves, dice *luck)
{
    static const int reaches[] = {0, 100, 20000, NET_MAX_STEPS};
    int reach = reaches[roll(luck, COUNT(reaches))];
    int shift = roll(luck, 2) * roll(luck, 64);
    for (size_t i = 0; i < MOVES; i++) {
        moves[i] = (net_move){.owner = i < MOVES - 20 ? BRM_NO_PEER - 1 : 0,
                              .stamp = i < MOVES - 10 ? NET_STAMP_LIMIT : 0,
                              .creature = shift > 0 ? (uint64_t)roll(luck, 999) << shift : i + 1,
                              .place.heading = (uint8_t)roll(luck, 256)};
        for (size_t axis = 0; axis < 3; axis++) {
            moves[i].place.axes[axis] = roll(luck, 2 * reach + 1) - reach;
        }
    }
}

TEST(any_moves_fit_their_packets_and_come_back_the_same)
{
    static net_move moves[MOVES];
    dice luck = {1};
    for (int trial = 0; trial < 100; trial++) {
        fill(moves, &luck);
        for (size_t done = 0; done < MOVES;) {
            brm_buffer out = {0};
            size_t end = done + brm_move_table_put(&out, moves + done, MOVES - done);
            assert_true(end > done && out.length + NET_LARGEST_HEADER <= BRM_NET_MAX_PACKET);
            for (move_table table = brm_move_table_open(buffer_reader(&out));
                 brm_move_table_next(&table); done++) {
                assert_true(done < end &&
                            brm_wire_placement_equals(table.move.place, moves[done].place));
                assert_int_equal(table.move.creature, moves[done].creature);
                assert_int_equal(table.move.owner, moves[done].owner);
                assert_int_equal(table.move.stamp, moves[done].stamp);
            }
            assert_int_equal(done, end);
            brm_buffer_free(&out);
        }
    }
}
