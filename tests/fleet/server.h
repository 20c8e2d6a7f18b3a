// A NATS server of the test's own, on loopback. It stops when the test ends.
#ifndef TESTS_FLEET_SERVER_H
#define TESTS_FLEET_SERVER_H

#include <sys/types.h>

// Returns its URL. Its messages are at most 64 KiB, so that checkpoints need several.
const char *start_server(void);
// With more lines for its configuration file, which may set STORE_SIZE.
const char *start_server_with(const char *settings);
// It takes the new lines in place of those, a moment later.
void reload_server(const char *settings);

// It asks for TLS and credentials, and has the files of secrets.sh.
const char *start_secure_server(void);

enum {
    PATH_SIZE = 128
};
// Fills in the path of a file in the server's folder, and returns it.
const char *server_file(const char *name, char path[PATH_SIZE]);

// By SIGKILL.
void kill_server(void);
// On the same port and store.
void restart_server(void);

// A child that dies with this process.
pid_t fork_child(void);
void kill_child(pid_t *child);

#endif
