// brm_reload() as a call: imports, refusals, callbacks and observers.
#include <stdlib.h>
#include <string.h>

#include "patching.h"

static const char *imported;

static const char *import_part(void *context, const char *path, const char *importer,
                               brm_source *source)
{
    (void)context, (void)importer;
    *source = (brm_source){path, imported, 0};
    return NULL;
}

static void destroy_program(void *each)
{
    end_world();
    brm_program_destroy(each);
}

static brm_result compile_importing(const char *part, brm_program **made)
{
    imported = part;
    brm_compile_def def = {
        .size = sizeof def,
        .source = {"main.brain", "import \"sub.brain\"\naction act\ntree main { act; sub }", 0},
        .import = import_part};
    brm_result result = brm_compile(&def, made);
    after_test(destroy_program, *made);
    return result;
}

TEST(an_edit_to_an_imported_file_reaches_a_running_agent_and_a_bad_one_does_not)
{
    given("action c; action d; tree unused { idle }");
    script("walk", "RRS");
    brm_program *first, *second, *broken;
    brm_tree tree;
    OK(compile_importing("task walk; action c; tree sub { walk; c }", &first));
    OK(brm_load(world, first, NULL, &tree));
    spawn_with((brm_agent_def){.tree = tree});
    STEP("act:S +walk walk:R");
    OK(compile_importing("task walk; action d; tree sub { walk; d }", &second));
    OK(brm_reload(world, first, second, note_reset, NULL));
    STEP("walk:R");
    FAILS(compile_importing("tree sub { walk; ", &broken), BRM_ERROR_BRAIN);
    FAILS(brm_reload(world, second, broken, note_reset, NULL), BRM_ERROR_ARGUMENT);
    STEP("walk:S d:S");
}

TEST(a_refused_reload_says_why_and_changes_nothing)
{
    given("world var w: int\ntree main { walk }");
    spawn(NULL);
    step();
    brm_program *other = compile("world var w: int\ntree other { idle }");
    OK(brm_load(world, other, NULL, &(brm_tree){0}));
    uint64_t before = world_hash();

    FAILS(brm_reload(world, program, compile("tree renamed { flee }"), NULL, NULL),
          BRM_ERROR_NOT_FOUND);
    CONTAINS(brm_last_error(world), "`main`");
    FAILS(brm_reload(world, program, compile("task fly\ntree main { fly }"), NULL, NULL),
          BRM_ERROR_BINDING);
    CONTAINS(brm_last_error(world), "fly");
    brm_program *clashing = compile("world var w: bool\ntree main { flee }");
    FAILS(brm_reload(world, program, clashing, NULL, NULL), BRM_ERROR_TYPE);
    FAILS(brm_reload(world, clashing, program, NULL, NULL), BRM_ERROR_NOT_FOUND);
    FAILS(brm_reload(world, program, other, NULL, NULL), BRM_ERROR_ARGUMENT);

    assert_int_equal(world_hash(), before);
    STEP("walk:R");
}

TEST(agents_of_other_programs_and_agents_that_changed_tree_are_told_apart)
{
    given("tree main { walk }");
    brm_tree other;
    OK(brm_load(world, compile("tree main { rest }"), NULL, &other));
    brm_agent ann = spawn("ann");
    brm_agent bob = spawn_with((brm_agent_def){.tree = other, .user = "bob"});
    OK(brm_set_tree(world, ann, other));
    OK(brm_set_tree(world, bob, load(NULL)));
    step();
    EDIT("var big: vec3; var bigger: vec3\ntree main { parallel { walk; flee } }", "");
    STEP("ann.rest:R bob.walk:R bob.+flee bob.flee:R");
}

static brm_agent victim;

static void meddle(const brm_call *call, brm_stop_reason reason)
{
    if (reason != BRM_STOP_RELOADED) {
        return;
    }
    brm_agent_def def = {.size = sizeof def, .tree = {1}, .user = "new"};
    for (int i = 0; i < 70; i++) {
        OK(brm_spawn(call->world, &def, NULL));
    }
    OK(brm_set(call->world, call->agent, brm_find_var(call->world, "x"), brm_int(5)));
    OK(brm_restart(call->world, call->agent));
    OK(brm_remove(call->world, victim));
    FAILS(brm_reload(call->world, program, program, NULL, NULL), BRM_ERROR_BUSY);
}

TEST(a_stop_callback_may_spawn_restart_write_and_remove_during_a_reload)
{
    given("task odd\ntree main { parallel { walk; odd } }");
    OK(brm_bind_task(world, "odd", &(brm_task_def){sizeof(brm_task_def), .stop = meddle}));
    brm_agent ann = spawn("ann");
    victim = spawn("bob");
    step();
    EDIT("var big: vec3; var bigger = vec3(1, 2, 3)\ntree main { parallel { walk; wait(1s) } }",
         "reset:odd ann.-walk:halted bob.-walk:removed");
    assert_int_equal(get(ann, "x").as_int, 5);
    assert_int_equal(census().agents, 71);
    assert_int_equal(occurrences(step(), "+walk"), 71);
}

static void note_notice(void *context, const brm_notice *notice)
{
    (void)context;
    brm_node_info info = {.size = sizeof info};
    if (notice->kind == BRM_NOTICE_STOP) {
        OK(brm_describe_node(world, notice->tree, notice->node, &info));
        note(NULL, "stop:%s", info.name);
    } else if (notice->kind == BRM_NOTICE_TREE || notice->kind == BRM_NOTICE_REMOVE) {
        note(NULL, notice->kind == BRM_NOTICE_TREE ? "tree" : "remove");
    }
}

TEST(an_observer_hears_of_stops_in_the_old_tree_and_then_of_the_new)
{
    given("tree main { act; hook; act; walk }");
    brm_observer observer;
    OK(brm_observer_add(world, note_notice, NULL, &observer));
    OK(brm_watch(world, observer, spawn(NULL), true));
    step();
    EDIT("tree main { flee }", "reset:walk -walk:reloaded stop:walk stop:sequence stop:main tree");
    STEP("+flee flee:R");
}

TEST(a_watch_outlasts_a_load_or_a_rollback_that_brings_its_agent_back)
{
    given("tree main { idle }");
    brm_observer observer;
    OK(brm_observer_add(world, note_notice, NULL, &observer));
    brm_agent ann = spawn(NULL);
    saved snapshot = save_world();
    brm_checkpoint *checkpoint = NULL;
    OK(brm_checkpoint_take(world, &checkpoint));
    OK(brm_watch(world, observer, ann, true));
    OK(brm_watch(world, observer, spawn(NULL), true));
    assert_string_equal(restore_world(snapshot), "remove tree");
    OK(brm_watch(world, observer, spawn(NULL), true));
    OK(brm_checkpoint_restore(world, checkpoint));
    brm_checkpoint_destroy(checkpoint);
    assert_string_equal(words(), "remove tree");
    step();
    OK(brm_remove(world, ann));
    CONTAINS(words(), "remove");
}

TEST(paused_stopped_and_waiting_agents_stay_so)
{
    given("tree main { walk }");
    brm_agent paused = spawn("paused");
    brm_agent stopped = spawn("stopped");
    spawn_with((brm_agent_def){.user = "late", .first_step = SECOND});
    step();
    OK(brm_pause(world, paused));
    OK(brm_stop(world, stopped));
    words();
    EDIT("tree main { act; flee }", "reset:walk paused.-walk:reloaded");
    STEP("");
    OK(brm_resume(world, paused));
    assert_string_equal(step_at(SECOND), "paused.act:S paused.+flee paused.flee:R "
                                         "late.act:S late.+flee late.flee:R");
}

TEST(a_wide_tree_is_matched_whole)
{
    enum {
        WIDTH = 3000
    };
    text source = {0};
    for (int pass = 0; pass < 2; pass++) {
        text_clear(&source);
        text_add(&source, "task go(n: int)\ntree main { priority {\n");
        for (int i = 0; i < WIDTH; i++) {
            int n = pass ? WIDTH - 1 - i : i;
            text_add(&source, "while(x == %d) { %sgo(%d) }\n", n, pass ? "act; " : "", n);
        }
        text_add(&source, "} }");
        if (pass == 0) {
            given(text_of(&source));
            set(spawn(NULL), "x", brm_int(1234));
            step();
        }
    }
    EDIT(text_of(&source), "");
    text_free(&source);
    STEP("go(1234):R");
}

TEST(a_reload_can_be_checked_without_being_made)
{
    given("tree main { walk }");
    spawn(NULL);
    STEP("+walk walk:R");
    FAILS(brm_check_reload(world, program, compile("task fly; tree main { fly }")),
          BRM_ERROR_BINDING);
    CONTAINS(brm_last_error(world), "fly");
    FAILS(brm_check_reload(world, program, compile("tree other { walk }")), BRM_ERROR_NOT_FOUND);
    OK(brm_check_reload(world, program, compile("var fresh: int; tree main { rest }")));
    STEP("walk:R");
    OK(brm_reload(world, program, compile("var fresh: bool; tree main { flee }"), note_reset,
                  NULL));
    CONTAINS(step(), "+flee");
}
