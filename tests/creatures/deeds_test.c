// A deed that is under way, through pauses and loads.
#include "mock_body.h"

static const struct errand {
    const char *task, *action;
    brm_entity target;
} errands[] = {
    {"do_action(\"lever\")", "use", 1},
    {"go_home", "go_home", HOME},
    {"run_away(\"lever\", see: 5, safe: 9, home: true)", "go_home", HOME},
};

static void begin_deed(size_t errand, bool can_resume)
{
    set_up();
    if (can_resume) {
        add_resume_deed();
    }
    game.act_result = BRM_RUNNING;
    put(1, "lever", at(0, 2));
    set_home(HOME, at(2, 0));
    think(errands[errand].task);
    run_for(2);
    assert_int_equal(game.acts, 1);
}

static void assert_ends_when_finished(int acts)
{
    assert_int_equal(finish_within(5), BRM_RUNNING);
    assert_true(game.has_deed);
    assert_int_equal(brm_finish(game.world, game.ticket, BRM_SUCCESS), BRM_OK);
    assert_int_equal(finish_within(0.02), BRM_SUCCESS);
    assert_int_equal(game.acts, acts);
}

TEST(a_pause_leaves_a_deed_under_way)
{
    for (size_t i = 0; i < COUNT(errands); i++) {
        begin_deed(i, false);
        brm_pause(game.world, game.agent);
        run_for(1);
        snapshot saved = save_world();
        load_world(&saved, false);
        brm_resume(game.world, game.agent);
        assert_ends_when_finished(1);
    }
}

TEST(a_deed_that_ends_in_a_pause_ends_its_task_afterwards)
{
    begin_deed(0, false);
    brm_pause(game.world, game.agent);
    assert_int_equal(brm_finish(game.world, game.ticket, BRM_SUCCESS), BRM_OK);
    assert_int_equal(finish_within(1), BRM_RUNNING);
    brm_resume(game.world, game.agent);
    assert_int_equal(finish_within(0.02), BRM_SUCCESS);
    assert_int_equal(game.acts, 1);
}

TEST(a_loaded_world_waits_on_the_saved_ticket)
{
    for (size_t i = 0; i < COUNT(errands); i++) {
        begin_deed(i, false);
        for (int loads = 0; loads < 2; loads++) {
            snapshot saved = save_world();
            load_world(&saved, true);
        }
        assert_ends_when_finished(1);
    }
}

TEST(a_body_is_given_the_new_ticket_and_the_remapped_deed)
{
    for (size_t i = 0; i < COUNT(errands); i++) {
        begin_deed(i, true);
        game.ticket = (brm_ticket){0};
        save_and_restore();
        assert_int_equal(game.resumed_deeds, 1);
        assert_string_equal(game.deed.action, errands[i].action);
        assert_int_equal(game.deed.target, errands[i].target + 1000);
        assert_ends_when_finished(1);
    }
}

TEST(a_deed_that_the_game_did_not_load_is_begun_again)
{
    for (size_t i = 0; i < COUNT(errands); i++) {
        begin_deed(i, true);
        snapshot saved = save_world();
        game.has_deed = false;
        load_world(&saved, true);
        assert_ends_when_finished(2);
    }
}

TEST(a_deed_that_was_finished_just_before_the_save_is_not)
{
    begin_deed(0, true);
    assert_int_equal(brm_finish(game.world, game.ticket, BRM_SUCCESS), BRM_OK);
    game.has_deed = false;
    save_and_restore();
    assert_int_equal(finish_within(0.02), BRM_SUCCESS);
    assert_int_equal(game.acts, 1);
}

TEST(a_deed_fails_if_the_body_cannot_be_given_its_new_ticket)
{
    for (size_t i = 0; i < COUNT(errands); i++) {
        begin_deed(i, false);
        save_and_restore();
        snapshot saved = save_world();
        load_world(&saved, false);
        assert_int_equal(finish_within(0.02), BRM_FAILURE);
        assert_true(game.acts == 1 && !game.has_deed);
    }
}
