// Answers about posts, `always` blocks and claims.
#include "scene.h"

static const char pig_brain[] = "var health: int = 3; var on_fire: bool; event hit\n"
                                "task panic; task flee; task graze\n"
                                "tree pig {\n"
                                "  always on(hit, if: health > 0) \"Hurt\" { set health -= 1 }\n"
                                "  priority { while(on_fire) { panic }; on(hit) { flee }; graze }\n"
                                "}\n";

TEST(an_always_block_says_when_it_ran_or_why_not)
{
    open_scene(pig_brain, NULL);
    run_to(1);
    assert_string_equal(why("Hurt"), "Hurt did not run: hit had not come.");
    post("hit");
    run_to(4);
    assert_string_equal(why("Hurt"), "Hurt ran at 0.2s, and succeeded.");
    assert_string_equal(why("set health -= 1"), "`set health -= 1` ran at 0.2s, and succeeded.");
    set_var("health", brm_int(0));
    post("hit");
    run_to(6);
    assert_string_equal(why("Hurt"), "Hurt did not run when hit came at 0.5s: `health > 0` was "
                                     "false (health = 0). It last ran at 0.2s, and succeeded.");
}

TEST(an_always_block_is_not_what_the_agent_is_doing)
{
    open_scene("event hit; action wave; action cry\n"
               "tree t { always on(hit) { cry }; wait(150ms); wave }",
               NULL);
    post("hit");
    run_to(0);
    assert_string_equal(why("cry"), "cry ran at 0s, and succeeded.");
    assert_contains(why(NULL), "had been running `wait(150ms)` since 0s.");
}

TEST(a_subtree_that_was_not_running_did_not_hear)
{
    open_scene("event hit; action cry; task walk\n"
               "tree part { always on(hit) { cry }; idle }\ntree t { walk; part }",
               NULL);
    run_to(0);
    post("hit");
    run_to(2);
    assert_string_equal(why("cry"), "cry did not run when hit came at 0.1s: part was not running.");
}

TEST(a_graph_has_always_blocks_too)
{
    open_scene("event hit; action cry\ngraph g { always on(hit) { cry }; state calm }\n"
               "tree t { g }",
               NULL);
    run_to(0);
    post("hit");
    run_to(2);
    assert_string_equal(why("cry"), "cry ran at 0.1s, and succeeded.");
    assert_string_equal(why(NULL), "rabbit had been in state calm since 0s.");
}

TEST(a_post_that_only_always_heard_is_pointed_out)
{
    open_scene(pig_brain, NULL);
    set_var("on_fire", brm_bool(true));
    run_to(1);
    post("hit");
    run_to(3);
    assert_contains(why("flee"),
                    "was running panic. hit came at 0.2s, and only Hurt had handled it.");
    assert_null(strstr(notable_moments(), "dropped"));
}

TEST(a_refused_post_is_not_called_unheard)
{
    scene *s = open_scene(pig_brain, NULL);
    run_to(0);
    brm_event hit = brm_find_event(s->world, "hit");
    while (brm_post(s->world, s->agent, hit, NULL, 0) == BRM_OK) {
    }
    assert_contains(notable_moments(), "hit was refused: too many were waiting");
}

TEST(each_post_of_a_step_is_told_with_its_own_pass)
{
    open_scene(pig_brain, NULL);
    run_to(0);
    post("hit");
    post("hit");
    run_to(1);
    assert_contains(notable_moments(), "100 hit came\n"
                                       "100 health became 2\n"
                                       "100 Hurt ran\n"
                                       "100 graze was interrupted by `on(hit)`\n"
                                       "100 flee started\n"
                                       "100 hit came\n"
                                       "100 health became 1\n"
                                       "100 Hurt ran\n"
                                       "100 flee was interrupted because hit came again\n"
                                       "100 flee started\n");
    assert_contains(why(NULL), "running flee since 0.1s, because hit came at 0.1s.");
}

TEST(each_transition_of_a_step_has_its_own_handler)
{
    open_scene("event push; event pull\n"
               "graph door { state shut { on(push) -> ajar }; state ajar { on(pull) -> open }\n"
               "  state open }",
               NULL);
    run_to(0);
    post("push");
    post("pull");
    run_to(1);
    assert_contains(notable_moments(), "from shut to ajar, by `on(push)`\n100 pull came\n"
                                       "100 the graph went from ajar to open, by `on(pull)`\n");
    assert_contains(why(NULL), "because `on(pull)` fired in ajar.");
}

TEST(a_while_that_a_further_pass_ends_is_told_by_its_own_test)
{
    open_scene("var d: int; event go; event far; task flee\n"
               "tree t { always on(far) { set d = 20 }\n"
               "  priority { on(go) { while(d < 10, start: d < 3) { parallel { flee; "
               "wait_for(far) } } }; idle } }",
               NULL);
    run_to(0);
    post("go");
    post("far");
    run_to(1);
    assert_contains(why("flee"), "`d < 10` was false (d = 20)");
}

TEST(a_claim_is_granted_in_the_step_that_asks)
{
    open_scene("world var seats: int; task sit\ntree t { claim(seats, max: 1) { sit } }", NULL);
    run_to(0);
    assert_string_equal(why(NULL), "rabbit had been running sit since 0s.");
}
