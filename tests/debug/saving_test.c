// Saving into a game of two programs that import one file.
#include <bramble/bramble.h>
#include <bramble/snapshot.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "client.h"

static const char shared_text[] = "task nap\ntask walk\ntree rest { nap }\n";
static const char cat_text[] = "import \"shared.brain\"\ntree cat { rest }\n";
static const char dog_text[] = "import \"shared.brain\"\ntree dog { rest }\n";

static struct game {
    const char *folder;
    brm_world *world;
    brm_program *programs[2];
    brm_debug_file files[3];
    brm_debug_session *session;
    const char *revisions[3];
} game;

static const char *import(void *context, const char *path, const char *from, brm_source *source)
{
    (void)context;
    (void)from;
    *source = (brm_source){path, shared_text, 0};
    return NULL;
}

static void end_game(void *unused)
{
    (void)unused;
    brm_world_destroy(game.world);
    brm_program_destroy(game.programs[0]);
    brm_program_destroy(game.programs[1]);
}

static void start_game(uint32_t agents_of_each)
{
    game = (struct game){.folder = scratch_folder()};
    after_test(end_game, NULL);
    assert_int_equal(brm_world_create(NULL, &game.world), BRM_OK);
    brm_bind_task(game.world, "nap", &(brm_task_def){.size = sizeof(brm_task_def)});
    brm_bind_task(game.world, "walk", &(brm_task_def){.size = sizeof(brm_task_def)});
    for (int i = 0; i < 2; i++) {
        const char *text = i ? dog_text : cat_text;
        const char *path = write_file(game.folder, i ? "dog.brain" : "cat.brain", text);
        brm_compile_def def = {.size = sizeof def, .source = {path, text, 0}, .import = import};
        brm_agent_def agent = {.size = sizeof agent};
        assert_int_equal(brm_compile(&def, &game.programs[i]), BRM_OK);
        assert_int_equal(brm_load(game.world, game.programs[i], NULL, &agent.tree), BRM_OK);
        for (uint32_t count = 0; count < agents_of_each; count++) {
            brm_spawn(game.world, &agent, NULL);
        }
        game.files[i] = (brm_debug_file){path, &game.programs[i], NULL};
    }
    game.files[2].path = write_file(game.folder, "shared.brain", shared_text);
    game.session =
        open_session((brm_debug_def){.world = game.world, .files = game.files, .file_count = 3});
    for (int i = 0; i < 3; i++) {
        const json_t *file = ask(game.session, formatted("read %d", i), "");
        game.revisions[i] = at(file, "revision");
    }
    brm_step(game.world, 0);
}

static json_t *save(int file, const char *text)
{
    return ask(game.session, formatted("save %d %s %zu", file, game.revisions[file], strlen(text)),
               text);
}

static const char *doings(void)
{
    brm_step(game.world, brm_now(game.world) + 1);
    return each(json_object_get(ask(game.session, "agents 0 9", ""), "agents"), "doing");
}

TEST(saving_an_import_reloads_every_program_that_reads_it)
{
    start_game(1);
    chmod(game.files[2].path, 0640);
    assert_string_equal(at(save(2, "task walk\r\ntree rest { walk }"), "isSaved"), "true");
    assert_string_equal(doings(), "walk walk ");
    assert_string_equal(read_file(game.files[2].path), "task walk\r\ntree rest { walk }");
    struct stat file;
    assert_int_equal(stat(game.files[2].path, &file), 0);
    assert_int_equal(file.st_mode & 0777, 0640);
}

TEST(saving_leaves_other_programs_alone)
{
    start_game(1);
    const brm_program *dog = game.programs[1];
    save(0, "import \"shared.brain\"\ntree cat { walk }\n");
    assert_string_equal(doings(), "walk nap ");
    assert_ptr_equal(game.programs[1], dog);
}

TEST(an_error_changes_nothing)
{
    start_game(1);
    const json_t *reply = save(2, "task walk\ntree rest { wlak }");
    assert_string_equal(at(reply, "isSaved"), "false");
    assert_string_equal(at(reply, "diagnostics.0.line"), "2");
    assert_contains(at(save(2, "task fly\ntree rest { fly }"), "error"), "fly");
    assert_string_equal(doings(), "nap nap ");
    assert_string_equal(read_file(game.files[2].path), shared_text);
}

TEST(a_save_that_the_second_program_refuses_costs_the_first_nothing)
{
    start_game(1);
    const char *rich_cat = "var gold: int; task nap; tree cat { nap }";
    game.revisions[0] = at(save(0, rich_cat), "revisions.0");
    ask(game.session, "set 0:1 gold", "7");
    const char *cat = "task walk\ntree cat { walk }";
    const char *dog = "task fly\ntree dog { fly }";
    const char *request = formatted("save 0 %s %zu 1 %s %zu", game.revisions[0], strlen(cat),
                                    game.revisions[1], strlen(dog));
    assert_contains(at(ask(game.session, request, formatted("%s%s", cat, dog)), "error"), "fly");
    assert_string_equal(doings(), "nap nap ");
    assert_string_equal(read_file(game.files[0].path), rich_cat);
    assert_string_equal(at(ask(game.session, "agent 0:1", ""), "declarations.0.value"), "7");
}

TEST(a_file_that_changed_on_disk_is_not_overwritten)
{
    start_game(1);
    write_file(game.folder, "cat.brain", "# theirs");
    assert_string_equal(at(save(0, "task walk\ntree cat { walk }"), "conflicts"), "[0]");
    assert_string_equal(read_file(game.files[0].path), "# theirs");
    assert_string_equal(doings(), "nap nap ");
}

static const char walking_cat[] = "import \"shared.brain\"\ntree cat { walk }\n";

TEST(a_read_only_file_is_left_as_it_is_and_so_is_the_game)
{
    start_game(1);
    chmod(game.files[0].path, 0444);
    assert_contains(at(save(0, walking_cat), "error"), "cat.brain: it is read-only");
    assert_string_equal(read_file(game.files[0].path), cat_text);
    assert_string_equal(doings(), "nap nap ");
}

TEST(so_is_one_whose_write_fails_half_way)
{
    start_game(1);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    const json_t *reply = save(0, walking_cat);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_contains(at(reply, "error"), "cannot write");
    assert_string_equal(read_file(game.files[0].path), cat_text);
    assert_string_equal(doings(), "nap nap ");
    assert_string_equal(at(save(0, walking_cat), "isSaved"), "true");
}

TEST(a_file_that_is_gone_holds_up_no_other_and_can_be_saved_again)
{
    start_game(1);
    remove(game.files[1].path);
    remove(game.files[2].path);
    assert_string_equal(each(json_object_get(ask(game.session, "files", ""), "files"), "isMissing"),
                        "false true true ");
    assert_string_equal(at(save(0, walking_cat), "isSaved"), "true");
    assert_string_equal(at(ask(game.session, "read 1", ""), "text"), dog_text);
    assert_string_equal(at(save(1, dog_text), "isSaved"), "true");
    assert_string_equal(read_file(game.files[1].path), dog_text);
}

TEST(the_same_save_twice_is_no_conflict)
{
    start_game(1);
    save(0, walking_cat);
    assert_string_equal(at(save(0, walking_cat), "isSaved"), "true");
}

static bool runs_what_is_on_disk(int file)
{
    const json_t *about =
        json_array_get(json_object_get(ask(game.session, "files", ""), "files"), (size_t)file);
    return strcmp(at(about, "running"), at(about, "revision")) == 0;
}

TEST(the_session_knows_which_text_the_game_runs)
{
    start_game(1);
    write_file(game.folder, "cat.brain", walking_cat);
    write_file(game.folder, "dog.brain", "task walk; tree dog { walk }");
    assert_false(runs_what_is_on_disk(0));
    assert_true(runs_what_is_on_disk(2));

    brm_compile_def def = {.size = sizeof def, .source = {"cat", walking_cat, 0}, .import = import};
    brm_program *old = game.programs[0];
    assert_int_equal(brm_compile(&def, &game.programs[0]), BRM_OK);
    assert_int_equal(brm_reload(game.world, old, game.programs[0], NULL, NULL), BRM_OK);
    brm_program_destroy(old);
    brm_debug_session_poll(game.session);
    assert_true(runs_what_is_on_disk(0));
    assert_false(runs_what_is_on_disk(1));
    save(1, "task walk; tree dog { walk }");
    assert_true(runs_what_is_on_disk(1));
    assert_string_equal(doings(), "walk walk ");
}

static const char *refusal_of(const char *text)
{
    return at(ask(game.session, formatted("check 0 - 0 %zu", strlen(text)), text), "refusal");
}

TEST(a_check_finds_what_the_game_would_refuse)
{
    start_game(1);
    assert_contains(refusal_of("task fly\ntree cat { fly }"), "fly");
    assert_contains(refusal_of("task nap\ntree kitten { nap }"), "`cat`");
    assert_string_equal(refusal_of(walking_cat), "");
    assert_string_equal(doings(), "nap nap ");
}

TEST(a_file_that_is_not_utf8_is_said_not_to_be)
{
    start_game(1);
    write_file(game.folder, "cat.brain", "# caf\xe9\n");
    const json_t *file = ask(game.session, "read 0", "");
    assert_string_equal(at(file, "isUtf8"), "false");
    assert_string_equal(at(file, "text"), "# caf\xef\xbf\xbd\n");
}

TEST(an_agent_that_is_removed_keeps_its_past_and_leaves_no_breakpoint)
{
    start_game(1);
    const json_t *nodes = json_object_get(ask(game.session, "tree 0:1 now", ""), "nodes");
    ask(game.session, formatted("break 1 %s start 0:1 1", at(nodes, "2.key")), "");
    ask(game.session, formatted("force 0:1 %s failure", at(nodes, "1.key")), "");
    assert_string_equal(at(ask(game.session, "world", ""), "forces.0.agent"), "0:1");
    brm_remove(game.world, (brm_agent){0, 1});
    assert_true(brm_debug_session_poll(game.session));
    const json_t *world = ask(game.session, "world", "");
    assert_string_equal(at(world, "breakpoints"), "[]");
    assert_string_equal(at(world, "forces"), "[]");
    assert_contains(at(ask(game.session, "why 0:1 now", ""), "reasons.0.text"), "was removed");
}

TEST(a_crowd_that_thrashes_is_counted_whole_and_its_listed_agents_are_recorded)
{
    start_game(500);
    save(0, "world var odd: bool; task nap; task walk\n"
            "tree cat { priority { while(odd) { walk }; nap } }");
    assert_string_equal(at(ask(game.session, "thrashers", ""), "agents"), "0");
    const json_t *found = NULL;
    for (int step = 0; step < 30; step++) {
        brm_set(game.world, (brm_agent){0}, brm_find_var(game.world, "odd"), brm_bool(step % 2));
        brm_step(game.world, brm_now(game.world) + BRM_SECOND / 10);
        found = ask(game.session, "thrashers", "");
    }
    assert_string_equal(at(found, "agents"), "500");
    assert_int_equal(json_array_size(json_object_get(found, "listed")), 8);
    assert_contains(at(ask(game.session, formatted("thrash %s", at(found, "listed.7.agent")), ""),
                       "spells.0.text"),
                    "`odd` kept changing");
    brm_stop(game.world, (brm_agent){3, 4});
    assert_string_equal(at(ask(game.session, "crowd 1 0", ""), "stopped.example"), "3:4");
}

TEST(a_census_in_pages_counts_each_agent_once)
{
    start_game(15000);
    json_int_t counted = 0;
    int pages = 0;
    for (const char *next = "0"; *next != '\0'; pages++) {
        const json_t *page = ask(game.session, formatted("crowd 2 %s", next), "");
        counted += json_integer_value(json_object_get(page, "agents"));
        assert_string_equal(at(page, "running.2.agents"), at(page, "agents"));
        next = at(page, "next");
    }
    assert_int_equal(counted, 15000);
    assert_true(pages > 1);
}
