// `bramble studio`: serves Studio for a brain, with no game.
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "brain.h"
#include "bramble/creatures.h"
#include "bramble/debug.h"
#include "command.h"
#include "files.h"
#include "report.h"

enum {
    OPTION_NO_OPEN,
    OPTION_PORT,
};

#ifdef CLI_HAS_STUDIO

static volatile sig_atomic_t is_over;

static void end(int signal_number)
{
    (void)signal_number;
    is_over = 1;
}

static bool create_if_missing(const char *path)
{
    static const char starter[] = "tree main {\n  idle\n}\n";
    const char *suffix = strrchr(path, '.');
    struct stat file;
    if (suffix == NULL || strcmp(suffix, ".brain") != 0 || lstat(path, &file) == 0 ||
        errno != ENOENT) {
        return true;
    }
    if (!cli_replace_file(path, starter, sizeof starter - 1)) {
        return false;
    }
    cli_hint("%s is a new file", path);
    return true;
}

// Has the importer list the brain and what it imports now, from whatever folder. A brain with
// errors opens too, so that they can be mended there. NULL after printing why.
static cli_importer *gather_files(const char *path)
{
    brm_buffer text;
    if (!create_if_missing(path) || !cli_read_file(path, (size_t)4 << 20, &text)) {
        return NULL;
    }
    cli_importer *importer = cli_importer_create(path);
    brm_program_destroy(
        cli_compile_with(importer, (brm_source){path, text.bytes, text.length}, false));
    free(text.bytes);
    return importer;
}

static void open_browser(const char *url)
{
    extern char **environ;
#ifdef __APPLE__
    char *arguments[] = {"open", (char *)url, NULL};
#else
    char *arguments[] = {"xdg-open", (char *)url, NULL};
#endif
    pid_t child;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) != 0) {
        cli_hint("there is no %s here, so open that address yourself", arguments[0]);
    }
}

static cli_exit serve(const brm_debug_def *def, bool opens_browser)
{
    brm_debug *debug = NULL;
    brm_result result = brm_debug_start(def, &debug);
    if (result != BRM_OK) {
        cli_error(NULL, "cannot serve Studio: %s",
                  result == BRM_ERROR_IO ? "the port cannot be used" : brm_result_name(result));
        return CLI_BAD_INPUT;
    }
    signal(SIGINT, end);
    signal(SIGTERM, end);
    puts(brm_debug_url(debug));
    fflush(stdout);
    if (opens_browser) {
        open_browser(brm_debug_url(debug));
    }
    while (!is_over) {
        brm_debug_poll(debug);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 30}, NULL);
    }
    brm_debug_stop(debug);
    return CLI_OK;
}

static cli_exit run(const cli_args *args)
{
    uint64_t port = 0;
    const char *path = args->operand_count > 0 ? args->operands[0] : NULL;
    if (!cli_number_option(args, OPTION_PORT, UINT16_MAX, &port)) {
        return CLI_BAD_USAGE;
    }
    if (path != NULL && strcmp(path, "-") == 0) {
        return cli_usage_error(args->command, "Studio saves what it edits, so it needs a file");
    }
    // With no path there is no file to list.
    cli_importer *importer = path != NULL ? gather_files(path) : cli_importer_create("");
    if (importer == NULL) {
        return CLI_BAD_INPUT;
    }
    brm_debug_def def = {.size = sizeof def,
                         .rehearse = path != NULL,
                         .import = brm_import_creatures,
                         .title = path,
                         .port = (uint16_t)port};
    brm_debug_file *files = NULL;
    for (const char *next; (next = cli_importer_file(importer, def.file_count));) {
        def.files = files = cli_grow(files, def.file_count, sizeof *files);
        files[def.file_count++] = (brm_debug_file){.path = next};
    }
    cli_exit status = serve(&def, args->values[OPTION_NO_OPEN] == NULL);
    free(files);
    cli_importer_destroy(importer);
    return status;
}

#else

static cli_exit run(const cli_args *args)
{
    (void)args;
    cli_error(NULL, "this bramble was built without CivetWeb, which Studio needs");
    return CLI_BAD_INPUT;
}

#endif

const cli_command cli_studio_command = {
    .name = "studio",
    .summary = "Watch, question and edit a brain in a browser",
    .usage = "[--no-open] [--port N] [FILE]",
    .details = "Runs FILE with leaves that you flip by hand; with no FILE, the meadow playground.\n"
               "A FILE.brain that is not there is made.\n"
               "The first line of output is the address. Ctrl+C ends it.\n",
    .options = {[OPTION_NO_OPEN] = {"no-open", NULL, "leave the browser shut"},
                [OPTION_PORT] = {"port", "N", "listen there, not on the file's usual port"}},
    .max_operands = 1,
    .run = run,
};
