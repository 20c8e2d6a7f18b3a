#include "server.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "support/test.h"

static pid_t server;
static char folder[64], url[64];

pid_t fork_child(void)
{
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
#ifdef __linux__
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
#endif
    return child;
}

void kill_child(pid_t *child)
{
    if (*child > 0) {
        kill(*child, SIGKILL);
        waitpid(*child, NULL, 0);
    }
    *child = 0;
}

void kill_server(void)
{
    kill_child(&server);
}

static bool read_url(void)
{
    char path[128];
    char ports[256] = "";
    snprintf(path, sizeof path, "%s/nats-server_%d.ports", folder, (int)server);
    FILE *file = fopen(path, "r");
    if (file != NULL) {
        ports[fread(ports, 1, sizeof ports - 1, file)] = '\0';
        fclose(file);
    }
    const char *start = strstr(ports, "nats://");
    start = start != NULL ? start : strstr(ports, "tls://");
    const char *end = start != NULL ? strchr(start, '"') : NULL;
    return end != NULL && snprintf(url, sizeof url, "%.*s", (int)(end - start), start) > 0;
}

static void launch(const char *port)
{
    if ((server = fork_child()) == 0) {
        if (chdir(folder) == 0 && dup2(open("log", O_WRONLY | O_CREAT | O_APPEND, 0600), 2) == 2) {
            execlp(NATS_SERVER, "nats-server", "-c", "server.conf", "-a", "127.0.0.1", "-p", port,
                   "--ports_file_dir", folder, (char *)NULL);
        }
        _exit(127);
    }
    for (int tries = 0; !read_url(); tries++) {
        if (tries == 3000 || waitpid(server, NULL, WNOHANG) != 0) {
            fail_msg("%s did not start", NATS_SERVER);
        }
        usleep(10000);
    }
}

void restart_server(void)
{
    launch(strrchr(url, ':') + 1);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void stop_server(void *unused)
{
    (void)unused;
    kill_server();
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *server_file(const char *name, char path[PATH_SIZE])
{
    snprintf(path, PATH_SIZE, "%s/%s", folder, name);
    return path;
}

static void configure(const char *settings)
{
    char path[PATH_SIZE];
    FILE *file = fopen(server_file("server.conf", path), "w");
    assert_non_null(file);
    fprintf(file,
            "max_payload: 65536\nSTORE_SIZE: 1GB\n%s\n"
            "jetstream { store_dir: \"%s\", max_file_store: $STORE_SIZE, max_memory_store: 1MB }\n",
            settings, folder);
    fclose(file);
}

static void make_folder(void)
{
    snprintf(folder, sizeof folder, "/tmp/bramble-nats-XXXXXX");
    assert_non_null(mkdtemp(folder));
    after_test(stop_server, NULL);
}

const char *start_server_with(const char *settings)
{
    make_folder();
    configure(settings);
    launch("-1");
    return url;
}

const char *start_secure_server(void)
{
    int status = -1;
    make_folder();
    pid_t script = fork_child();
    if (script == 0) {
        _exit(chdir(folder) == 0 ? execl(SECRETS_SCRIPT, SECRETS_SCRIPT, (char *)NULL) : 1);
    }
    waitpid(script, &status, 0);
    assert_int_equal(status, 0);
    configure("include secure.conf");
    launch("-1");
    return url;
}

const char *start_server(void)
{
    return start_server_with("");
}

void reload_server(const char *settings)
{
    configure(settings);
    kill(server, SIGHUP);
}
