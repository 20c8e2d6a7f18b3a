// After an edit, nothing that was done is done again, and no job runs on with a blank.
#include <string.h>

#include "patching.h"

typedef struct edit_case {
    const char *before, *after;
    const char *resets; // after two steps, and once `a` is true
    const char *rest_of_run;
} edit_case;

static const char *brain_of(const char *rest)
{
    static text source;
    after_test((void (*)(void *))text_free, &source);
    text_clear(&source);
    text_add(&source, "action pay; action give; action find(out n: int); action show(n: int)\n%s",
             rest);
    return text_of(&source);
}

// By a reload, and by a load; and then saved and loaded once more, as the edit has left it.
static void check_edits(const edit_case *cases, size_t count)
{
    for (size_t i = 0; i < count * 2; i++) {
        const edit_case *each = &cases[i / 2];
        given(brain_of(each->before));
        brm_agent agent = spawn(NULL);
        skip_steps(2);
        saved snapshot = save_world();
        if (i % 2) {
            given_later(brain_of(each->after), 0);
        }
        text got = {0};
        text_add(&got, "%s", i % 2 ? restore_world(snapshot) : edit_to(brain_of(each->after)));
        text_add(&got, " | %s", restore_world(save_world()));
        set(agent, "a", brm_bool(true));
        for (int steps = 0; steps < 3; steps++) {
            text_add(&got, "%s", step());
        }
        text want = {0};
        text_add(&want, "%s | %s", each->resets, each->rest_of_run);
        if (strcmp(text_of(&got), text_of(&want)) != 0) {
            fail_msg("%s\n=> %s\ngave \"%s\"", each->before, each->after, text_of(&got));
        }
        text_free(&got);
        text_free(&want);
    }
}

#define ONCE(nodes) "once tree main { " nodes " }"

TEST(removing_the_running_last_child_repeats_nothing)
{
    static const edit_case cases[] = {
        {ONCE("pay; give; idle"), ONCE("pay; give"), "reset:idle", ""},
        {ONCE("pay; idle"), ONCE("pay"), "reset:idle", ""},
        {ONCE("while(not b) { pay; idle }; give"), ONCE("while(not b) { pay }; give"), "reset:idle",
         "give:S"},
        {ONCE("sequence { pay; idle }; give"), ONCE("pay; give"), "reset:idle", "give:S"},
        {ONCE("sequence { pay; idle; show(1) }; give"), ONCE("pay; show(1); give"), "reset:idle",
         "show(1):S give:S"},
        {ONCE("selector { selector { invert { pay }; failure; idle }; give }"),
         ONCE("selector { selector { invert { pay }; failure }; give }"), "reset:idle", "give:S"},
        {ONCE("priority { sequence { pay; idle }; give }"), ONCE("priority { pay; give }"),
         "reset:idle", ""},
        {ONCE("parallel { pay; idle }; give"), ONCE("pay; give"), "reset:idle", "give:S"},
        {ONCE("parallel { sequence { pay; idle }; wait_until(a) }; give"),
         ONCE("parallel { pay; wait_until(a) }; give"), "reset:idle", "give:S"},
        {ONCE("ranked_selector { score(3) { invert { pay } }; score(2) { idle }; score(1) { give } "
              "}"),
         ONCE("ranked_selector { score(3) { invert { pay } }; score(1) { give } }"), "reset:idle",
         "give:S"},
        {"tree job { pay; idle }\n" ONCE("job; give"), "tree job { pay }\n" ONCE("job; give"),
         "reset:idle", "give:S"},
    };
    check_edits(cases, COUNT(cases));
}

#define JOB(name) "pay; set " name " = 8; wait_until(a); show(" name ")"

TEST(a_value_follows_its_name_wherever_it_is_declared)
{
    static const edit_case cases[] = {
        {ONCE("var item: int; " JOB("item")),
         "tree job { var item: int; " JOB("item") " }\n" ONCE("job"), "", "show(8):S"},
        {"tree job { var item: int; " JOB("item") " }\n" ONCE("job"),
         ONCE("var item: int; " JOB("item")), "", "show(8):S"},
        {ONCE("var item: int; " JOB("item")), "var item: int\n" ONCE(JOB("item")), "", "show(8):S"},
        {"var item: int\n" ONCE(JOB("item")), ONCE("var item: int; " JOB("item")), "", "show(8):S"},
    };
    check_edits(cases, COUNT(cases));
}

TEST(a_sequence_goes_back_to_set_a_blank_and_no_further)
{
    static const edit_case cases[] = {
        {ONCE("var item: int; " JOB("item")), ONCE("var cargo: int; " JOB("cargo")),
         "reset:wait_until reset:item", "show(8):S"},
        {"var item: int\n" ONCE(JOB("item")), "var cargo: int\n" ONCE(JOB("cargo")),
         "reset:wait_until reset:item", "show(8):S"},
        {ONCE("var item: int; " JOB("item")),
         "tree job { var cargo: int; " JOB("cargo") " }\n" ONCE("job"),
         "reset:wait_until reset:item", "show(8):S"},
        {ONCE("pay; wait_until(a); give"), ONCE("var n: int; pay; find(n); wait_until(a); show(n)"),
         "reset:wait_until", "find(0):S show(0):S"},
        {ONCE("pay; wait_until(a); give"), ONCE("var n: int; find(n); pay; wait_until(a); give"),
         "", "give:S"},
        {ONCE("priority { failure; wait_until(a) }"),
         ONCE("var n: int; priority { while(b) { find(n); show(n) }; wait_until(a) }"), "", ""},
    };
    check_edits(cases, COUNT(cases));
}

TEST(a_zero_that_may_have_been_renamed_is_reported)
{
    given("var ammo = 30; tree main { idle }");
    set(spawn(NULL), "ammo", brm_int(0));
    EDIT("var bullets = 30; tree main { idle }", "reset:ammo");
}
