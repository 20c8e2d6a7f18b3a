// Posts, deeds and props: nothing is lost on the way, and nothing comes twice.
#include <string.h>

#include "party.h"

static machine *owner_of(network *net, int asked, brm_entity id)
{
    return MACHINE(net, (int)owner_on(net, asked, id));
}

static network *open_slow_party(void)
{
    network *net = open_network();
    net->delay = 60 * BRM_MILLISECOND;
    gather(net);
    return net;
}

TEST(posts_are_delivered_once_through_hand_overs_and_crashes)
{
    for (int crashing = 0; crashing < 2; crashing++) {
        network *net = open_slow_party();
        for (int32_t i = 1; i <= 120; i++) {
            assert_int_equal(wound(MACHINE(net, 2), 0, 1, i), BRM_OK);
            if (i % 10 == 0 && i <= 40) {
                brm_net_hand_over(MACHINE(net, 0)->session, 1, (brm_peer)(i / 10 + crashing) % 2);
            } else if (i == 60) {
                assert_int_equal(owner_on(net, 2, 1), crashing);
                network_crash(net, crashing);
            }
            network_run(net, net->frame);
        }
        network_run(net, 2 * BRM_SECOND);
        assert_int_equal(machine_read(owner_of(net, 2, 1), 1, "wounds"), 120);
        assert_int_equal(machine_read(owner_of(net, 2, 1), 1, "depths"), 120 * 121 / 2);
    }
}

TEST(more_posts_than_an_agent_holds_wait_their_turn)
{
    network *net = open_party();
    for (int i = 0; i < 2000; i++) {
        assert_int_equal(wound(MACHINE(net, 2), 0, 1, 1), BRM_OK);
    }
    network_run(net, 3 * BRM_SECOND);
    assert_int_equal(machine_read(MACHINE(net, 1), 1, "wounds"), 2000);
    assert_int_equal(machine_info(MACHINE(net, 1)).undelivered, 0);
}

static int deliveries;

static brm_result push(void *context, const brm_replica *replica, const brm_letter *letter)
{
    assert_string_equal(letter->event, "push");
    assert_int_equal(letter->from, FIRST_PLAYER + 2);
    assert_string_equal(letter->data[1].as_string, "hard");
    ((machine *)context)->pigs[replica->creature].position.x += letter->data[0].as_float;
    deliveries++;
    return BRM_OK;
}

TEST(the_game_can_deliver_a_post_to_its_own_data)
{
    network *net = open_network();
    for (int i = 0; i < 3; i++) {
        network_add(net, i,
                    &(brm_net_def){.deliver = push, .checkpoint_interval = 99 * BRM_SECOND});
        network_run(net, BRM_SECOND);
    }
    gather(net);
    run_until_blow(net, 0, 1);
    MACHINE(net, 1)->is_idle = true;
    deliveries = 0;
    brm_value data[] = {brm_float(5), brm_string("hard")};
    brm_letter letter = {FIRST_PLAYER + 2, 1, "push", data, 2};
    assert_int_equal(brm_net_post(MACHINE(net, 2)->session, &letter), BRM_OK);
    network_run(net, BRM_SECOND);
    assert_true(MACHINE(net, 1)->pigs[1].position.x == 125);
    // No checkpoint holds it, so it is delivered again, to the position that was saved.
    network_crash(net, 1);
    network_run(net, 2 * BRM_SECOND);
    assert_int_equal(deliveries, 2);
    assert_true(owner_of(net, 0, 1)->pigs[1].position.x == 125);
}

TEST(a_post_that_cannot_be_sent_says_why)
{
    static char long_text[BRM_NET_MAX_EFFECT + 1];
    network *net = open_party();
    brm_net *session = MACHINE(net, 2)->session;
    brm_value text = brm_string(memset(long_text, 'x', BRM_NET_MAX_EFFECT));
    assert_int_equal(wound(MACHINE(net, 2), 0, 9, 1), BRM_ERROR_NOT_FOUND);
    assert_int_equal(wound(MACHINE(net, 2), 1, 1, 1), BRM_ERROR_STALE);
    assert_int_equal(brm_net_post(session, &(brm_letter){.to = 1, .event = "tickle"}),
                     BRM_ERROR_NOT_FOUND);
    assert_int_equal(brm_net_post(session, &(brm_letter){0, 1, "wound", &text, 1}),
                     BRM_ERROR_LIMIT);
    assert_int_equal(brm_net_post(session, &(brm_letter){.to = 1}), BRM_ERROR_ARGUMENT);
    text = brm_string("deep");
    assert_int_equal(brm_net_post(session, &(brm_letter){0, 1, "wound", &text, 1}), BRM_OK);
    network_run(net, BRM_SECOND);
    assert_int_equal(machine_info(MACHINE(net, 1)).undelivered, 1);
}

TEST(a_machine_that_has_lost_its_creature_strikes_no_blow_with_it)
{
    network *net = open_party();
    net->endpoints[1].is_stalled = true;
    network_run(net, 2 * BRM_SECOND);
    assert_int_equal(wound(MACHINE(net, 1), 1, 1, 100), BRM_OK);
    assert_int_equal(brm_net_set_prop(MACHINE(net, 1)->session, 1, &(brm_prop){1, "x", 1}), BRM_OK);
    assert_int_equal(wound(MACHINE(net, 1), 0, 1, 1), BRM_OK);
    net->endpoints[1].is_stalled = false;
    network_run(net, BRM_SECOND);
    assert_int_equal(machine_read(owner_of(net, 0, 1), 1, "depths"), 1);
    assert_int_equal(machine_info(MACHINE(net, 0)).props, 0);
}

// As a game does that has a victim's owner carry out each blow.
static void wound_own_pigs(machine *self, const brm_effect *effect)
{
    for (brm_entity id = 1; effect->kind == BRM_EFFECT_DEED && effect->length == 3 && id <= 4;
         id++) {
        const brm_replica *victim = brm_net_find(self->session, id);
        if (victim->is_mine) {
            brm_add(self->world, victim->agent, brm_find_var(self->world, "wounds"), brm_int(1));
        }
    }
}

TEST(every_deed_finds_an_owner_however_hand_overs_overlap)
{
    network *net = open_slow_party();
    for (brm_entity id = 2; id <= 4; id++) {
        assert_int_equal(spawn_pig(MACHINE(net, 0), id, 0), BRM_OK);
    }
    network_run(net, BRM_SECOND);
    for (int i = 0; i < 3; i++) {
        MACHINE(net, i)->on_effect = wound_own_pigs;
    }
    uint64_t epoch = brm_net_find(MACHINE(net, 0)->session, 4)->epoch;
    for (int i = 0; i < 200; i++) {
        brm_net_hand_over(MACHINE(net, 0)->session, 1 + (brm_entity)i % 4, (brm_peer)i % 3);
        assert_int_equal(brm_net_tell(MACHINE(net, 2)->session, FIRST_PLAYER + 2, "hit", 3),
                         BRM_OK);
        network_run(net, net->frame);
        // They are held for a round trip, not until the hand-overs stop.
        assert_true(i < 199 || MACHINE(net, 0)->pigs[1].blows > 5);
    }
    network_run(net, 2 * BRM_SECOND);
    assert_true(brm_net_find(MACHINE(net, 0)->session, 4)->epoch > epoch + 50);
    for (brm_entity id = 1; id <= 4; id++) {
        assert_int_equal(machine_read(owner_of(net, 0, id), id, "wounds"), 200);
    }
}

static int32_t last_depth;

static void note_cuts(machine *self, const brm_effect *effect)
{
    (void)self;
    if (effect->kind == BRM_EFFECT_WRITE && brm_count_items(effect->value) == 2) {
        last_depth = brm_get_item(brm_get_item(effect->value, 1), 1).as_int;
    }
}

// The shared variable is a list in this brain.
TEST(lists_and_structs_travel_in_posts_and_shared_variables)
{
    brm_program *program =
        compile_brain("struct cut { limb: string, depth: int }; var chops: list<cut, 4>\n"
                      "event maul(cuts: list<cut, 4>); tree pig { always on(maul) { set chops = "
                      "maul.cuts }; idle }");
    after_test(destroy_program, program);
    network *net = open_network();
    net->program = program;
    gather(net);
    MACHINE(net, 0)->on_effect = note_cuts;
    brm_value fields[] = {brm_string("ear"), brm_int(1), brm_string("tail"), brm_int(7)};
    brm_value cuts = brm_list((brm_value[]){brm_struct(fields, 2), brm_struct(fields + 2, 2)}, 2);
    brm_letter letter = {0, 1, "maul", &cuts, 1};
    assert_int_equal(brm_net_post(MACHINE(net, 2)->session, &letter), BRM_OK);
    network_run(net, BRM_SECOND);
    assert_int_equal(last_depth, 7);
    cuts = brm_list(&cuts, 1);
    assert_int_equal(brm_net_post(MACHINE(net, 2)->session, &letter), BRM_ERROR_TYPE);
}

static struct {
    uint32_t count;
    int32_t last;
} lists_seen[2];

static void note_list(machine *self, const brm_effect *effect)
{
    (void)self;
    uint32_t count = effect->kind == BRM_EFFECT_WRITE ? brm_count_items(effect->value) : 0;
    if (count > 0) {
        lists_seen[effect->replica->creature - 1].count = count;
        lists_seen[effect->replica->creature - 1].last =
            brm_get_item(effect->value, count - 1).as_int;
    }
}

enum {
    LONG_LIST = 16000
};

static network *open_party_with_lists(void)
{
    brm_program *program = compile_brain("var chops: list<int, 16000>; tree pig { idle }");
    after_test(destroy_program, program);
    network *net = open_network();
    net->program = program;
    gather(net);
    memset(lists_seen, 0, sizeof lists_seen);
    return net;
}

static void write_list(machine *owner, brm_entity id, uint32_t count, int32_t each)
{
    static brm_value items[LONG_LIST];
    for (uint32_t i = 0; i < count; i++) {
        items[i] = brm_int(each);
    }
    assert_ok(brm_set(owner->world, brm_net_find(owner->session, id)->agent,
                      brm_find_var(owner->world, "chops"), brm_list(items, count)));
}

TEST(a_long_list_reaches_every_machine_and_those_who_join_later)
{
    network *net = open_party_with_lists();
    MACHINE(net, 2)->on_effect = note_list;
    for (uint32_t count = 1; count <= LONG_LIST; count *= 5) {
        write_list(MACHINE(net, 1), 1, count, INT32_MAX);
        network_run(net, BRM_SECOND);
        assert_int_equal(lists_seen[0].count, count);
    }
    write_list(MACHINE(net, 1), 1, LONG_LIST, 7);
    network_run(net, BRM_SECOND);
    MACHINE(net, 2)->on_effect = NULL;
    lists_seen[0].count = 0;
    network_add(net, 3, NULL)->on_effect = note_list;
    network_run(net, BRM_SECOND);
    assert_int_equal(lists_seen[0].count, LONG_LIST);
    assert_int_equal(lists_seen[0].last, 7);
    assert_int_equal(machine_info(MACHINE(net, 1)).oversized, 0);
}

// To send every write would take more than ten times what the link can carry.
TEST(long_lists_that_keep_changing_take_turns_and_do_not_flood_the_link)
{
    network *net = open_party_with_lists();
    assert_ok(spawn_pig(MACHINE(net, 0), 2, 120));
    network_run(net, BRM_SECOND);
    net->delay = 100 * BRM_MILLISECOND;
    MACHINE(net, 2)->on_effect = note_list;
    for (int32_t frame = 1; frame <= 100; frame++) {
        write_list(MACHINE(net, 1), 1, LONG_LIST, frame << 24);
        write_list(MACHINE(net, 1), 2, LONG_LIST, frame << 24);
        network_run(net, net->frame);
    }
    assert_true(lists_seen[0].count > 0 && lists_seen[1].count > 0);
    network_run(net, 4 * BRM_SECOND);
    assert_int_equal(lists_seen[0].last, 100 << 24);
    assert_int_equal(lists_seen[1].last, 100 << 24);
}

static char heard[64];

static void note_prop(void *context, const brm_prop *prop)
{
    (void)context;
    strncat(heard, prop->length > 0 ? prop->bytes : "-", sizeof heard - strlen(heard) - 1);
}

TEST(props_last_and_reach_those_who_join_later)
{
    network *net = open_party();
    brm_net *session = MACHINE(net, 2)->session;
    assert_int_equal(brm_net_set_prop(session, 0, &(brm_prop){1, "fire", 5}), BRM_OK);
    assert_int_equal(brm_net_set_prop(session, 0, &(brm_prop){2, "trap", 5}), BRM_OK);
    assert_int_equal(brm_net_set_prop(session, 0, &(brm_prop){2, "sprung", 7}), BRM_OK);
    assert_int_equal(brm_net_set_prop(session, 0, &(brm_prop){.id = 1}), BRM_OK);
    assert_int_equal(brm_net_set_prop(session, 0, &(brm_prop){3, heard, BRM_NET_MAX_EFFECT + 1}),
                     BRM_ERROR_LIMIT);
    brm_net_leave(session);
    network_run(net, BRM_SECOND);
    *heard = '\0';
    machine *late = network_add(net, 3, &(brm_net_def){.prop = note_prop});
    network_run(net, BRM_SECOND);
    assert_string_equal(heard, "sprung");
    assert_int_equal(brm_net_prop(late->session, 0)->id, 2);
    assert_null(brm_net_prop(late->session, 1));
    assert_int_equal(brm_net_set_prop(late->session, 0, &(brm_prop){.id = 2}), BRM_OK);
    network_run(net, BRM_SECOND);
    assert_string_equal(heard, "sprung-");
    assert_null(brm_net_find_prop(MACHINE(net, 1)->session, 2));
}

TEST(a_machine_that_missed_more_than_the_log_keeps_gets_a_copy)
{
    static char bytes[BRM_NET_MAX_EFFECT];
    network *net = open_party();
    net->endpoints[2].is_stalled = true;
    network_run(net, 31 * BRM_SECOND);
    for (int i = 0; i < 6000; i++) {
        bytes[0] = (char)(i % 100);
        brm_net_set_prop(MACHINE(net, 0)->session, 0, &(brm_prop){1, bytes, sizeof bytes});
        network_run(net, i % 50 == 0 ? net->frame : 0);
    }
    network_run(net, 10 * BRM_SECOND);
    net->endpoints[2].is_stalled = false;
    network_run(net, 2 * BRM_SECOND);
    assert_int_equal(machine_info(MACHINE(net, 2)).resets, 1);
    assert_int_equal(machine_info(MACHINE(net, 2)).self, 2);
    assert_memory_equal(brm_net_find_prop(MACHINE(net, 2)->session, 1)->bytes, bytes, sizeof bytes);
}
