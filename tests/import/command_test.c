// `bramble import`, called in this process with its output sent to a file.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/files.h"
#include "harness.h"

extern const cli_command cli_import_command;

static void remove_file(void *path)
{
    remove(path);
}

static const char *scratch_file(const char *contents)
{
    char *path = format("%s", "/tmp/bramble-import-XXXXXX");
    int file = mkstemp(path);
    assert_true(file >= 0);
    close(file);
    after_test(remove_file, path);
    assert_true(cli_replace_file(path, contents, strlen(contents)));
    return path;
}

static cli_exit run(const char *line, text *printed)
{
    char *argv[16];
    int argc = 0;
    char *rest = NULL;
    for (char *words = format("import %s", line); (argv[argc] = strtok_r(words, " ", &rest));
         words = NULL) {
        argc++;
    }
    const char *path = scratch_file("");
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    int file = open(path, O_WRONLY);
    dup2(file, STDOUT_FILENO);
    optind = 0; // getopt starts afresh
    cli_exit status = cli_run_command(&cli_import_command, argc, argv);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    *printed = read_file(path);
    return status;
}

TEST(the_command_prints_the_brain_or_saves_it_and_reports)
{
    text printed;
    assert_int_equal(run("samples/hen.json --instant Peck,Flap", &printed), CLI_OK);
    assert_holds(&printed, "action Flap\naction Peck(times: int)");

    const char *input =
        scratch_file("<root>\n<BehaviorTree><SubTree ID='x'/></BehaviorTree></root>");
    const char *output = scratch_file("");
    assert_int_equal(run(format("%s --from btcpp --report -o %s", input, output), &printed),
                     CLI_OK);
    assert_holds(
        &printed,
        format("{\"trees\": 1, \"nodes_read\": 1, \"warnings\": [{\"file\": \"%s\", \"line\": 2,",
               input));
    printed = read_file(output);
    assert_holds(&printed, "task x");
}

TEST(a_failed_import_leaves_the_output_as_it_was)
{
    text printed;
    const char *output = scratch_file("precious");
    assert_int_equal(run(format("samples/hen.json --from btcpp -o %s", output), &printed),
                     CLI_BAD_INPUT);
    assert_int_equal(run(format("samples/hen.json --from word -o %s", output), &printed),
                     CLI_BAD_USAGE);
    assert_int_equal(run(format("%s -o %s", output, output), &printed), CLI_BAD_INPUT);
    printed = read_file(output);
    assert_string_equal(text_of(&printed), "precious");
}

TEST(the_command_takes_a_folder_or_a_file_of_one)
{
    text printed;
    assert_int_equal(run("samples/robot --strict", &printed), CLI_OK);
    assert_holds(&printed, "tree Charge {");
    assert_int_equal(
        run("samples/unity/Hen.prefab --project samples/unity --conditions Cluck", &printed),
        CLI_OK);
    assert_holds(&printed, "condition Cluck");
    assert_int_equal(run("samples/hen.json --project samples/gone", &printed), CLI_BAD_INPUT);
    assert_int_equal(run("samples/robot --project samples", &printed), CLI_BAD_USAGE);
}
