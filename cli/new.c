// `bramble new`: writes the files of starter/ into a folder.
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "files.h"
#include "report.h"

enum {
    OPTION_FROM
};

// The files of starter/, ending with a NULL name.
extern const brm_source cli_starter_files[];

static bool make_empty_folder(const char *path)
{
    DIR *folder = mkdir(path, 0777) == 0 || errno == EEXIST ? opendir(path) : NULL;
    if (!folder) {
        cli_error(path, "cannot make the folder: %s", strerror(errno));
        return false;
    }
    const struct dirent *entry;
    while ((entry = readdir(folder)) &&
           (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            strcmp(entry->d_name, ".git") == 0)) {
    }
    if (entry) {
        cli_error(path, "the folder is not empty: it holds `%s`", entry->d_name);
        cli_hint("name a new folder, or an empty one");
    }
    closedir(folder);
    return !entry;
}

// CMake reads a quoted argument more than once, so no escape would keep these as text.
static bool can_quote(const char *url)
{
    for (const char *at = url; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("\"\\$;[]", *at)) {
            return false;
        }
    }
    return *url && *url != '-';
}

// The caller frees it. A folder is built as it stands: it may have no git, or uncommitted work.
static char *building_from(const char *text, const char *url)
{
    const char *line = strstr(text, "find_package(");
    char *lines =
        *url == '/'
            ? cli_format("add_subdirectory(\"%s\" bramble)", url)
            : cli_format("include(FetchContent)\n"
                         "FetchContent_Declare(bramble GIT_REPOSITORY \"%s\" GIT_TAG main)\n"
                         "FetchContent_MakeAvailable(bramble)",
                         url);
    char *whole = cli_format("%.*s%s%s", (int)(line - text), text, lines, strchr(line, '\n'));
    free(lines);
    return whole;
}

static bool write_file(const char *folder, const brm_source *file, const char *url)
{
    // Under its own name, git would apply that one to Bramble's sources.
    const char *dot = strcmp(file->name, "gitignore") == 0 ? "." : "";
    char *path = cli_format("%s/%s%s", folder, dot, file->name);
    char *text = url && strcmp(file->name, "CMakeLists.txt") == 0 ? building_from(file->text, url)
                                                                  : cli_format("%s", file->text);
    bool is_written = cli_replace_file(path, text, strlen(text));
    free(text);
    free(path);
    return is_written;
}

static cli_exit write_project(const cli_args *args, const char *url)
{
    const char *folder = args->operands[0];
    if (url && !can_quote(url)) {
        return cli_usage_error(args->command, "--from takes a git URL or a folder, which cannot "
                                              "start with a dash or hold any of \" \\ $ ; [ ]");
    }
    bool is_written = make_empty_folder(folder);
    for (const brm_source *file = cli_starter_files; is_written && file->name; file++) {
        is_written = write_file(folder, file, url);
    }
    if (is_written) {
        fputs("Wrote a project in ", stdout);
        cli_print_escaped(stdout, folder);
        puts(". In that folder:\n\n"
             "  cmake -B build\n  cmake --build build\n  build/game\n  ctest --test-dir build");
    }
    if (is_written && !url) {
        puts("\nCMake finds Bramble if `bramble` is on the PATH. If it is not, add\n"
             "-DCMAKE_PREFIX_PATH=FOLDER to the first line, naming the folder that holds bin/.");
    }
    return is_written ? CLI_OK : CLI_BAD_INPUT;
}

static bool holds_bramble(const char *folder)
{
    char *header = cli_format("%s/include/bramble/bramble.h", folder);
    bool is_there = access(header, F_OK) == 0;
    free(header);
    return is_there;
}

static cli_exit run(const cli_args *args)
{
    const char *url = args->values[OPTION_FROM];
    if (!url || strchr(url, ':') || !can_quote(url)) { // every git URL has a colon
        return write_project(args, url);
    }
    char *folder = realpath(url, NULL);
    cli_exit status = CLI_BAD_INPUT;
    if (folder && holds_bramble(folder)) {
        status = write_project(args, folder);
    } else {
        cli_error(url, "%s", folder ? "this folder is not Bramble's source" : strerror(errno));
        cli_hint("--from takes a git URL, or the folder that holds Bramble's include/ and src/");
    }
    free(folder);
    return status;
}

const cli_command cli_new_command = {
    .name = "new",
    .summary = "Start a game: a brain with a test, its leaves, and CMake",
    .usage = "[--from URL] FOLDER",
    .details =
        "FOLDER must be new or empty. The project uses the installed Bramble, or with --from\n"
        "fetches and builds its own copy.\n",
    .options = {[OPTION_FROM] = {"from", "URL",
                                 .help = "Bramble's git URL, or a folder of its source"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
