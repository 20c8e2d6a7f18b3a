// What each kind of edit does to a running agent.
#include <string.h>

#include "patching.h"

#define LEAVES "task go(n: int); action pay; action give; group var slots: int\n"

typedef struct edit_case {
    const char *before, *after;
    const char *on_reload, *next_step; // after two steps
} edit_case;

static void check_edits(const edit_case *cases, size_t count)
{
    for (const edit_case *each = cases; each < cases + count; each++) {
        text source = {0};
        text_add(&source, LEAVES "tree main { %s }", each->before);
        given(text_of(&source));
        post(spawn(NULL), "hit");
        skip_steps(2);
        text_clear(&source);
        text_add(&source, LEAVES "tree main { %s }", each->after);
        text got = {0};
        text_add(&got, "%s", edit_to(text_of(&source)));
        const char *next = step();
        if (strcmp(text_of(&got), each->on_reload) != 0 || strcmp(next, each->next_step) != 0) {
            fail_msg("%s => %s gave \"%s\", then \"%s\"", each->before, each->after, text_of(&got),
                     next);
        }
        text_free(&source);
        text_free(&got);
    }
}

TEST(siblings_come_go_and_change_places)
{
    static const edit_case cases[] = {
        {"pay; walk; give", "give; pay; walk", "", "walk:R"},
        {"pay; walk; give", "walk; give", "", "walk:R"},
        {"go(1); go(2)", "go(0); go(1); go(2)", "", "go(1):R"},
        {"go(1); go(2)", "go(2); go(1)", "", "go(1):R"},
        {"priority { while(a) { walk }; while(not b) { walk }; rest }",
         "priority { while(not b) { walk }; while(a) { walk }; rest }", "", "walk:R"},
        {"selector { sequence { pay; walk }; sequence { give; flee } }",
         "selector { sequence { rest; give }; sequence { pay; walk; act }; sequence { give; flee } "
         "}",
         "", "walk:R"},
        {"priority { while(a) { flee }; walk }", "priority { while(not a) { flee }; walk }", "",
         "-walk:preempted +flee flee:R"},
        {"parallel { walk; flee }", "parallel { rest; flee; walk }", "",
         "+rest rest:R flee:R walk:R"},
        {"parallel { pay; walk }", "parallel { walk; give; pay }", "", "walk:R give:S"},
        {"ranked_selector { score(1) { flee }; score(2) { walk } }",
         "ranked_selector { score(9) { rest }; score(2) { walk }; score(1) { flee } }", "",
         "walk:R"},
    };
    check_edits(cases, COUNT(cases));
}

TEST(arguments_and_labels_change)
{
    static const edit_case cases[] = {
        {"pay; go(1)", "pay; go(7)", "", "go(7):R"},
        {"go(1); pay; go(2)", "go(3); pay; go(4)", "", "go(3):R"},
        {"set x = 4; go(x); pay", "set x = 5; go(x + 1); pay", "", "go(4):R"},
        {"set x = 4; go(1)", "set x = 4; go(x)", "", "go(4):R"},
        {"pay; walk \"Old\"", "pay; walk \"New\"", "", "walk:R"},
        {"go(1) \"A\"; go(2) \"B\"", "go(1) \"B\"; go(2) \"A\"", "", "go(2):R"},
        {"while(not a) { pay; walk }", "while(not b) { pay; walk }", "", "walk:R"},
        {"pay; wait(1h); give", "pay; wait(50ms); give", "", "give:S"},
    };
    check_edits(cases, COUNT(cases));
}

TEST(nodes_are_wrapped_and_unwrapped)
{
    static const edit_case cases[] = {
        {"pay; walk", "pay; timeout(1s) { walk }", "", "walk:R"},
        {"pay; walk", "pay; timeout(50ms) { walk }", "", "-walk:timeout"},
        {"pay; walk", "pay; while(a) { walk }", "", "-walk:guard"},
        {"pay; go(1)", "pay; loop(times: 2) { cooldown(1s) { go(2) } }", "", "go(2):R"},
        {"pay; walk", "pay; parallel { flee; walk }", "", "+flee flee:R walk:R"},
        {"pay; walk", "pay; random_selector { flee; walk }", "", "walk:R"},
        {"pay; timeout(150ms) { walk }", "pay; invert { timeout(150ms) { walk } }", "",
         "-walk:timeout"},
        {"pay; timeout(150ms) { walk }", "pay; walk", "", "walk:R"},
        {"on(hit) { walk }", "walk", "", "walk:R"},
        {"while(not a) { walk }", "while(not a) { pay; walk; give }", "", "walk:R"},
        {"while(not a) { pay; walk; give }", "while(not a) { walk }", "", "walk:R"},
        {"pay; walk", "selector { give; walk }", "", "walk:R"},
        {"pay; walk", "pay; part } tree part { var n = x; give; walk", "", "walk:R"},
        {"pay; part } tree part { give; walk", "pay; give; walk", "", "walk:R"},
    };
    check_edits(cases, COUNT(cases));
}

TEST(a_wrapper_that_must_let_its_child_in_is_entered_afresh)
{
    static const edit_case cases[] = {
        {"pay; walk", "pay; on(call) { walk }", "reset:walk -walk:reloaded", ""},
        {"pay; walk", "pay; claim(slots, max: 1) { walk }", "reset:walk -walk:reloaded",
         "+walk walk:R"},
    };
    check_edits(cases, COUNT(cases));
    CONTAINS(last_why, "moved");
}

TEST(what_is_gone_is_stopped_and_its_parent_goes_on)
{
    static const edit_case cases[] = {
        {"pay; walk; give", "pay; give", "reset:walk -walk:reloaded", "give:S"},
        {"pay; walk; give", "pay; flee; give", "reset:walk -walk:reloaded", "+flee flee:R"},
        {"go(1); go(2); pay", "go(2); pay", "reset:go -go(1):reloaded", "+go(2) go(2):R"},
        {"pay; priority { while(not a) \"Calm\" { walk }; rest }",
         "pay; priority { while(a) { flee } }", "reset:walk -walk:reloaded", ""},
        {"pay; priority { walk \"Stroll\"; flee; rest }", "pay; priority { flee; rest }",
         "reset:walk \"Stroll\" -walk:reloaded", "+flee flee:R"},
        {"parallel { walk; flee; rest }", "parallel { walk; rest }", "reset:flee -flee:reloaded",
         "walk:R rest:R"},
        {"parallel { walk; flee }", "walk", "reset:flee -flee:reloaded", "walk:R"},
        {"parallel { pay; give; walk }; rest", "parallel { pay; give }; rest",
         "reset:walk -walk:reloaded", "+rest rest:R"},
    };
    check_edits(cases, COUNT(cases));
}

TEST(a_wait_keeps_its_time_left)
{
    given("tree main { wait(1s); act }");
    spawn(NULL);
    step_at(0);
    step_at(600 * MS);
    EDIT("tree main { hook; force_success { wait(5s) }; act }", "");
    assert_string_equal(step_at(999 * MS), "");
    assert_string_equal(step_at(1 * SECOND), "act:S");
}

TEST(cooldowns_and_holds_go_with_their_nodes)
{
    given("tree main { priority { cooldown(1s) { act }; while(hold(a, 1s)) { flee }; walk } }");
    brm_agent agent = spawn(NULL);
    skip_steps(2);
    set(agent, "a", brm_bool(true));
    STEP("-walk:preempted +flee flee:R");
    set(agent, "a", brm_bool(false));
    EDIT("tree main { priority { while(b) { rest }; cooldown(2s) { act }\n"
         "while(hold(a, 1s)) { flee }; walk } }",
         "");
    assert_string_equal(step_at(999 * MS), "flee:R");
    assert_string_equal(step_at(1 * SECOND), "act:S -flee:preempted");
    EDIT("tree main { walk }", "reset:cooldown reset:hold");
}

TEST(a_claim_that_is_unwrapped_or_lost_frees_its_place)
{
    given(
        LEAVES
        "tree main { parallel { claim(slots, max: 2) { walk }; claim(slots, max: 2) { flee } } }");
    brm_agent agent = spawn(NULL);
    skip_steps(2);
    assert_int_equal(get(agent, "slots").as_int, 2);
    EDIT(LEAVES "tree main { parallel { walk; claim(slots, max: 2) { flee } } }", "");
    assert_int_equal(get(agent, "slots").as_int, 1);
    EDIT(LEAVES "tree main { walk }", "reset:flee -flee:reloaded");
    assert_int_equal(get(agent, "slots").as_int, 0);
}

TEST(variables_go_by_name_and_enums_by_member)
{
    given("enum mood { calm, wary, angry }\n"
          "var m: mood = angry; var gone_member: mood = wary; var n = 3; var t = 4; var old = 5\n"
          "world var w: mood = angry; group var g: mood = angry; group var was_wary: mood = wary\n"
          "tree main { idle }");
    brm_group pack;
    OK(brm_group_create(world, &pack));
    brm_agent agent = spawn_with((brm_agent_def){.group = pack});
    brm_var n = brm_find_var(world, "n");
    EDIT("enum mood { bored, angry, calm }\n"
         "var fresh = 9; var t: bool; var n: float; var gone_member: mood = calm; var m: mood\n"
         "world var w: mood; group var g: mood; group var was_wary: mood = calm\n"
         "tree main { idle }",
         "reset:gone_member reset:t reset:old reset:was_wary reset:was_wary");
    assert_int_equal(get(agent, "m").as_int, 1);
    assert_int_equal(get(agent, "w").as_int, 1);
    assert_int_equal(get(agent, "g").as_int, 1);
    assert_int_equal(get(agent, "gone_member").as_int, 2);
    assert_int_equal(get(agent, "was_wary").as_int, 2);
    assert_int_equal(get(agent, "fresh").as_int, 9);
    assert_true(get(agent, "n").as_float == 3);
    assert_int_equal(brm_find_var(world, "n").id, n.id);
}

TEST(locals_go_by_name_and_new_ones_are_set)
{
    given("tree main { var p = 1; var q = 2; set p = 10; set q = 20; wait(200ms); log(p, q) }");
    set(spawn(NULL), "x", brm_int(7));
    step();
    EDIT("tree main { var r = x; var q = 2; var p = 1; set p = 10; set q = 20; wait(200ms)\n"
         "set y = p * 10000 + q * 100 + r }",
         "");
    skip_steps(2);
    assert_int_equal(get(brm_next_agent(world, (brm_agent){0}), "y").as_int, 102007);
}

TEST(a_waiting_event_keeps_its_data)
{
    given(LEAVES "event loot(kind: int, count: int)\nevent other\n"
                 "tree main { priority { on(loot) { go(loot.count) }; idle } }");
    brm_agent agent = spawn(NULL);
    OK(brm_post(world, agent, brm_find_event(world, "loot"), (brm_value[]){brm_int(0), brm_int(8)},
                2));
    post(agent, "other");
    EDIT(LEAVES
         "event loot(count: int)\ntree main { priority { on(loot) { go(loot.count) }; idle } }",
         "reset:other");
    STEP("+go(8) go(8):R");
}

#define BUSH(states) "action show(look: string)\ngraph main { " states " }"

TEST(a_graph_keeps_its_state_and_timers)
{
    given(BUSH("state ripe { on(hit) -> bare }\n"
               "state bare { enter { show(\"twigs\") }; after(1s) -> ripe }"));
    brm_agent agent = spawn(NULL);
    step();
    post(agent, "hit");
    STEP("show(twigs):S");
    EDIT(BUSH("state seed { after(1h) -> ripe }\n"
              "state grown(busy) { state ripe { enter { show(\"berries\") } }\n"
              "state bare { at(300ms) { act }; after(1s) -> ripe; run { while(tagged(busy)) { rest "
              "} } } }"),
         "");
    STEP("+rest rest:R");
    assert_string_equal(step_at(400 * MS), "act:S rest:R");
    assert_string_equal(step_at(1099 * MS), "rest:R");
    assert_string_equal(step_at(1100 * MS), "-rest:transition show(berries):S");
}

TEST(a_graph_whose_state_is_gone_exits_and_starts_over)
{
    given(BUSH("state one { exit { show(\"bye\") }; run { walk } }"));
    spawn(NULL);
    step();
    EDIT(BUSH("state two { enter { show(\"hello\") } }"), "reset:one -walk:reloaded show(bye):S");
    STEP("show(hello):S");
}

#define PIG(states) \
    "request chop\ngraph body { " states " }\ntree main with body { selector { chop; rest } }"

TEST(a_request_goes_on_with_its_state_and_fails_without_it)
{
    given(PIG("on(chop) -> swing; state still {}; state swing { after(1s) { finish success } }"));
    spawn(NULL);
    skip_steps(2);
    EDIT(PIG("on(chop) -> swing; state new {}; state still {}; state swing { after(1s) { finish "
             "success } }"),
         "");
    STEP("");
    EDIT(PIG("on(chop) -> still; state still {}"), "reset:swing");
    STEP("+rest rest:R");
}

TEST(a_tree_gains_and_loses_its_body)
{
    given("tree main { act; walk }");
    spawn(NULL);
    step();
    EDIT("graph body { state s { run { rest } } }\ntree main with body { act; walk }", "");
    STEP("walk:R +rest rest:R");
    EDIT("tree main { act; walk }", "reset:rest -rest:reloaded");
    STEP("walk:R");
}

TEST(a_once_tree_stays_ended_and_one_that_was_running_does_not_end)
{
    given("once tree main { if(a) { act } else { walk } }");
    set(spawn("ann"), "a", brm_bool(true));
    spawn("bob");
    step();
    EDIT("once tree main { flee }", "reset:walk bob.-walk:reloaded");
    STEP("bob.+flee bob.flee:R");
}

static uint64_t key_of(const char *name)
{
    brm_node_info info = {.size = sizeof info};
    OK(brm_describe_node(world, load(NULL), brm_find_node(world, load(NULL), name), &info));
    return info.key;
}

TEST(keys_outlast_edits)
{
    given(LEAVES "tree main { go(1); walk \"A\"; walk \"B\" }");
    uint64_t before[] = {key_of("go"), key_of("A"), key_of("B")};
    assert_true(before[1] != before[2]);
    EDIT(LEAVES "tree main { selector { walk \"B\"; pay; timeout(1s) { rest; go(2) } }\n"
                "invert \"C\" { walk \"A\" } }",
         "");
    assert_int_equal(key_of("go"), before[0]);
    assert_int_equal(key_of("A"), before[1]);
    assert_int_equal(key_of("B"), before[2]);
}
