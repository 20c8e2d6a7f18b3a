// The `bramble` program as a user meets it: its exit status, and what goes to each stream.
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bramble/base.h"
#include "support/test.h"

extern char **environ;

static char folder[32];
static char out[1 << 14];
static char err[1 << 14];

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void *unused)
{
    (void)unused;
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    folder[0] = '\0';
}

// Each test works in a folder of its own.
static void write_file(const char *name, const char *text)
{
    if (!folder[0]) {
        snprintf(folder, sizeof folder, "/tmp/bramble-XXXXXX");
        assert_non_null(mkdtemp(folder));
        after_test(remove_folder, NULL);
        assert_int_equal(chdir(folder), 0);
    }
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void read_file(const char *name, char text[sizeof out])
{
    FILE *file = fopen(name, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof out - 1, file)] = '\0';
    fclose(file);
}

// Runs the program with the words of `line`, and returns its exit status.
static int run_with(const char *line, const char *input, const char *output_path)
{
    char words[256];
    char *argv[16] = {BRAMBLE};
    snprintf(words, sizeof words, "%s", line);
    for (int count = 1; (argv[count] = strtok(count == 1 ? words : NULL, " "));) {
        count++;
    }
    write_file("stdin", input);
    write_file("stdout", "");
    write_file("stderr", "");
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, 0, "stdin", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 1, output_path, O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 2, "stderr", O_WRONLY, 0);
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, BRAMBLE, &streams, NULL, argv, environ), 0);
    posix_spawn_file_actions_destroy(&streams);
    assert_int_equal(waitpid(child, &status, 0), child);
    read_file("stdout", out);
    read_file("stderr", err);
    // A sanitizer exits with 1 too.
    if (!WIFEXITED(status) || strstr(err, "Sanitizer") || strstr(err, "runtime error")) {
        fail_msg("bramble %s crashed:\n%s", line, err);
    }
    return WEXITSTATUS(status);
}

static int run(const char *line)
{
    return run_with(line, "", "stdout");
}

static int trace(const char *brain, const char *script)
{
    write_file("a.brain", brain);
    write_file("a.json", script);
    return run("trace a.brain --script a.json");
}

#define CONTAINS(text, part)                                 \
    do {                                                     \
        if (!strstr(text, part)) {                           \
            fail_msg("\"%s\" is not in:\n%s", (part), text); \
        }                                                    \
    } while (0)

TEST(help_and_version_go_to_stdout)
{
    assert_int_equal(run("--version"), 0);
    assert_string_equal(out, "bramble " BRM_VERSION "\n");
    assert_int_equal(run("--help"), 0);
    CONTAINS(out, "  trace ");
    assert_int_equal(run("trace --help"), 0);
    CONTAINS(out, "--script FILE");
    assert_string_equal(err, "");
}

TEST(bad_usage_exits_2)
{
    static const char *const cases[][2] = {
        {"", "usage: bramble COMMAND"},
        {"chek a.brain", "unknown command `chek`"},
        {"check", "too few arguments"},
        {"check --fast a.brain", "unknown option `--fast`"},
        {"check --cost=1 a.brain", "--cost takes no value"},
        {"trace a.brain", "--script is required"},
        {"trace a.brain --script", "--script needs a value"},
        {"trace a.brain b.brain --script a.json", "unexpected argument `b.brain`"},
        {"trace - --script -", "cannot both be"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(run(cases[i][0]), 2);
        CONTAINS(err, cases[i][1]);
        assert_string_equal(out, "");
    }
}

TEST(check_reports_every_file_and_exits_1)
{
    write_file("good.brain", "task wander\ntree main { wander }\n");
    write_file("bad.brain", "task wander\ntree main { wandr; check(hungry) }\n");
    assert_int_equal(run("check good.brain"), 0);
    assert_string_equal(err, "");
    assert_int_equal(run("check bad.brain missing.brain . good.brain"), 1);
    CONTAINS(err, "bad.brain:2:13: error");
    CONTAINS(err, "did you mean `wander`?");
    CONTAINS(err, "bad.brain:2:26: error");
    CONTAINS(err, "missing.brain: error: cannot read");
    CONTAINS(err, "\n.: error: cannot read");
    assert_null(strchr(err, '\033'));
    assert_string_equal(out, "");
}

TEST(imports_are_found_beside_the_importer_and_read_once)
{
    write_file("a.brain", "import \"lib/b.brain\"\nimport \"lib/../lib/c.brain\"\n"
                          "import \"creatures\"\ntree main { nap }");
    assert_int_equal(mkdir("lib", 0700), 0);
    write_file("lib/b.brain", "import \"c.brain\"");
    write_file("lib/c.brain", "tree nap { wait(1s) }");
    assert_int_equal(run("check a.brain"), 0);
    write_file("lib/c.brain", "import \"../a.brain\"");
    assert_int_equal(run("check a.brain"), 1);
    CONTAINS(err, "lib/c.brain:1:");
}

TEST(cost_gives_the_bytes_and_the_guards_that_poll)
{
    write_file("a.brain", "var hurt: bool; condition near\n"
                          "tree wary { priority(period: 250ms) {\n"
                          "  while(hurt) { idle }\n"
                          "  if(near) { idle }\n"
                          "  idle } }\n"
                          "tree calm { while(hurt) { idle } }\n");
    assert_int_equal(run("check --cost a.brain"), 0);
    CONTAINS(out,
             "nodes\n  a.brain:4:3: if(near) polls the game every 250ms\na.brain:6: tree calm");
    CONTAINS(out, "no guard polls the game\n");
    CONTAINS(out, "a.brain:2: tree wary: ");
    assert_in_range(strtol(out + strlen("a.brain:2: tree wary: "), NULL, 10), 1, 64);
}

TEST(a_label_picks_letters_and_sleep_for_its_own_leaf_alone)
{
    assert_int_equal(
        trace(
            "task walk; condition near\n"
            "tree main { while(near) \"Far\" { parallel { walk \"Far\"; walk; walk \"Slow\" } } }",
            "{\"steps\": 3, \"leaves\": {\"near\": \"T\", \"walk\": \"RRS\", \"Far\": \"S\"},"
            " \"sleep_ms\": {\"Slow\": 200}}"),
        0);
    assert_string_equal(out, "0: +walk walk:S +walk walk:R +walk walk:R => running\n"
                             "1: walk:R => running\n"
                             "2: walk:S walk:S => success\n");
}

TEST(a_script_gives_values_of_every_type)
{
    assert_int_equal(
        trace("enum mood { calm, angry }\n"
              "var b: bool; var i: int; group var f: float; world var s: string; var v: vec3\n"
              "var e: entity; var d: duration; var m: mood; query range: float\n"
              "event hit(by: entity, damage: int, note: string = \"ow\")\n"
              "tree main { on(hit) { log(hit.note)\n"
              "  check(b and i == -3 and f == 1.5 and s == \"é\" and v == vec3(1, 2, 3) and\n"
              "    e != none and d == 1.5s and m == angry and range == 2 and\n"
              "    hit.by == none and hit.damage == 7) } }",
              "\xef\xbb\xbf{\"steps\": 3.0, \"step_ms\": 16.5,\r\n"
              "\"vars\": {\"b\": true, \"i\": {\"1\": -3, \"0\": 1}, \"f\": 1.5, \"s\": \"é\","
              " \"v\": [1, 2, 3], \"e\": 9, \"d\": \"1.5s\", \"m\": \"angry\"},"
              "\"leaves\": {\"range\": {\"1\": 2}},"
              "\"events\": {\"hit\": {\"1\": {\"damage\": 7}, \"2\": {\"note\": \"\\u001b\"}}}}"),
        0);
    assert_string_equal(out, "0: => failure\n1: => success\n2: => failure\n");
    assert_string_equal(err, "1: ow\n2: \\u{1b}\n");
}

TEST(transitions_stand_in_order_among_the_leaves)
{
    assert_int_equal(
        trace("task think; task walk; task hum; action wave; event go\n"
              "graph legs { state still { exit { wave }; on(go) -> moving }\n"
              "  state moving { enter { wave }; run { walk }; on_success -> still } }\n"
              "tree main { parallel { think; legs; hum } }",
              "{\"steps\": 3, \"events\": {\"go\": [1]}, \"leaves\": {\"walk\": \"RRS\"}}"),
        0);
    assert_string_equal(out, "0: +think think:R >still +hum hum:R => running\n"
                             "1: think:R >moving wave:S wave:S +walk walk:R hum:R => running\n"
                             "2: think:R walk:S >still hum:R => running\n");
}

TEST(a_fault_while_stepping_is_reported_and_exits_1)
{
    assert_int_equal(trace("graph main { state a { after(0s) -> a } }", "{\"steps\": 1}"), 1);
    CONTAINS(err, "error: step 0:");
    CONTAINS(out, "=> running\n");
}

TEST(a_bad_script_is_refused_with_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {"", "a.json:1:1: error: not valid JSON"},
        {"{\"steps\": 1,\n}", "a.json:2:1: error: not valid JSON"},
        {"{\"steps\": 1, \"steps\": 2}", "duplicate"},
        {" [1]", "a.json:1:2: error: expected an object"},
        {"{}", "how many `steps`"},
        {"{\"steps\": -1}", "`steps` takes a whole number"},
        {"{\"steps\": \"3\"}", "not \"3\""},
        {"{\"steps\": 3, \"step_ms\": -1}",
         "a.json:1:14: error: `step_ms` takes a time of 0 or more"},
        {"{\"steps\": 9999, \"step_ms\": 1e15}", "73,000 years"},
        {"{\"steps\": 1, \"Leaves\": {}}", "did you mean `leaves`?"},
        {"{\"steps\": 1, \"tree\": \"mian\"}", "did you mean `main`?"},
        {"{\"steps\": 1, \"vars\": {\"hugnry\": {}}}", "did you mean `hungry`?"},
        {"{\"steps\": 1, \"vars\": {\"hit\": {}}}", "`hit` is an event, not a variable"},
        {"{\"steps\": 1, \"vars\": {\"hungry\": {\"0\": true,\n \"1\": 1}}}",
         "a.json:2:2: error: `1` takes true or false, not 1"},
        {"{\"steps\": 1, \"vars\": {\"hungry\": {\"-1\": true}}}", "`-1` is not a step"},
        {"{\"steps\": 1, \"events\": {\"hit\": [0, 1.5]}}", "a.json:1:36: error: expected a whole"},
        {"{\"steps\": 1, \"events\": {\"hit\": 0}}", "a list of steps"},
        {"{\"steps\": 1, \"events\": {\"hit\": {\"0\": {\"powr\": 1}}}}", "did you mean `power`?"},
        {"{\"steps\": 1, \"events\": {\"hit\": {\"0\": {\"power\": 1}}}}", "give `side` too"},
        {"{\"steps\": 1, \"events\": {\"hit\": {\"0\": [{}, 3]}}}", "a.json:1:43: error: expected"},
        {"{\"steps\": 1, \"events\": [[\"hit\", 0]]}", "a post such as"},
        {"{\"steps\": 1, \"events\": [[0, \"hti\"]]}", "did you mean `hit`?"},
        {"{\"steps\": 1, \"leaves\": {\"walk\": \"RRT\"}}", "wrong letter for step 2"},
        {"{\"steps\": 1, \"leaves\": {\"walk\": \"\"}}", "whose letters are RSFD"},
        {"{\"steps\": 1, \"leaves\": {\"Strol\": \"R\"}}", "did you mean `Stroll`?"},
        {"{\"steps\": 1, \"sleep_ms\": {\"eat\": 5}}", "`eat` is an action, not a task"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(trace("var hungry: bool; event hit(side: int = 1, power: int = 1)\n"
                               "task walk; action eat; tree main { walk \"Stroll\" }",
                               cases[i][0]),
                         1);
        CONTAINS(err, cases[i][1]);
        assert_string_equal(out, "");
    }
}

TEST(a_trace_reads_stdin_and_saves_a_recording)
{
    write_file("a.brain", "task walk; tree main { walk }");
    assert_int_equal(
        run_with("trace a.brain --script - --record a.rec", "{\"steps\": 2}", "stdout"), 0);
    assert_string_equal(out, "0: +walk walk:R => running\n1: walk:R => running\n");
    assert_int_equal(run("replay a.rec"), 0);
    CONTAINS(out, "walk");
    assert_int_equal(
        run_with("trace a.brain --script - --record no/a.rec", "{\"steps\": 2}", "stdout"), 1);
    CONTAINS(err, "no/a.rec: error: cannot write");
}

static const char hits[] = "event hit(damage: int = 1); event killed\n"
                           "tree main { always on(hit) { log(hit.damage) }\n"
                           "  always on(killed) { log(\"killed\") }; idle }";

TEST(the_posts_of_a_step_are_made_in_written_order)
{
    static const char *const cases[][2] = {
        {"{\"hit\": [0, 0]}", "0: 1\n0: 1\n"},
        {"{\"killed\": [0], \"hit\": {\"0\": [{\"damage\": 5}, {}, {\"damage\": 3}]}}",
         "0: killed\n0: 5\n0: 1\n0: 3\n"},
        {"[[1, \"hit\"], [0, \"hit\", {\"damage\": 5}], [0, \"killed\"], [0, \"hit\"]]",
         "0: 5\n0: killed\n0: 1\n1: 1\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char script[256];
        snprintf(script, sizeof script, "{\"steps\": 2, \"events\": %s}", cases[i][0]);
        assert_int_equal(trace(hits, script), 0);
        assert_string_equal(err, cases[i][1]);
    }
}

TEST(too_many_posts_fail_a_trace_and_a_test)
{
    write_file("a.brain", "event ping\n"
                          "tree main { always on(ping) { post ping; post ping }; idle }\n"
                          "test \"echo\" { post ping; step(12); expect true }");
    write_file("a.json", "{\"steps\": 12, \"events\": {\"ping\": [0]}}");
    assert_int_equal(run("trace a.brain --script a.json"), 1);
    CONTAINS(err, "error: step 8:");
    CONTAINS(err, "ping");
    assert_int_equal(run("test a.brain"), 1);
    CONTAINS(out, "step 8, at 0.8s:");
    CONTAINS(out, "ping");
}

TEST(a_failure_shows_a_string_that_the_world_has_since_freed)
{
    write_file("a.brain", "var word: string; action say(what: string)\n"
                          "once tree main { say(word); idle }\n"
                          "test \"t\" { set word = \"first\"; step\n");
    FILE *brain = fopen("a.brain", "ab");
    assert_non_null(brain);
    for (int i = 0; i < 300; i++) {
        fprintf(brain, "set word = \"%01000d\"; step\n", i);
    }
    fputs("expect ran say(\"last\") }", brain);
    assert_int_equal(fclose(brain), 0);
    assert_int_equal(run("test a.brain"), 1);
    CONTAINS(out, "given: say(what: \"first\")");
}

TEST(a_full_disk_is_an_error)
{
    if (access("/dev/full", W_OK) != 0) {
        skip();
    }
    write_file("a.brain", "tree main { idle }");
    assert_int_equal(run_with("trace a.brain --script -", "{\"steps\": 1000000000}", "/dev/full"),
                     1);
    CONTAINS(err, "cannot write the output");
}
