// TLS and credentials, and what the client must leave alone. The first test must be the first in
// its process to use the client.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../addons/fleet/nats_guard.h"
#include "server.h"
#include "support/test.h"
#include "worker.h"

enum {
    AGENTS = 24
};

static worker only;

static void play_frame(void)
{
    worker_frame(&only);
    usleep(10000);
}

// The server's certificate names localhost, and not its address.
static brm_fleet_def secure(const char *server_url)
{
    static char url[64];
    static char paths[4][PATH_SIZE];
    snprintf(url, sizeof url, "tls://localhost%s", strrchr(server_url, ':'));
    return (brm_fleet_def){.url = url,
                           .lease = BRM_SECOND,
                           .credentials_file = server_file("user.creds", paths[0]),
                           .ca_file = server_file("ca.pem", paths[1]),
                           .certificate_file = server_file("worker.pem", paths[2]),
                           .key_file = server_file("worker.key", paths[3])};
}

static volatile sig_atomic_t broken_pipes;

static void count_broken_pipe(int number)
{
    (void)number;
    broken_pipes++;
}

static void break_a_pipe(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(write(ends[1], "x", 1), -1);
    close(ends[1]);
}

// NOLINTBEGIN(cert-msc*): the game's own use of rand() is what is tested
TEST(a_secure_fleet_outlives_its_server_and_leaves_rand_and_sigpipe_alone)
{
    brm_fleet_def def = secure(start_secure_server());
    signal(SIGPIPE, count_broken_pipe);
    srand(7);
    int expected[] = {rand(), rand()};
    srand(7);
    assert_int_equal(rand(), expected[0]);

    after_test(worker_close, &only);
    assert_int_equal(worker_open(&only, AGENTS, def), BRM_OK);
    PLAY_UNTIL(worker_info(&only).checkpoints >= ZONES);
    kill_server();
    PLAY_UNTIL(worker_info(&only).zones == 0);
    restart_server();
    PLAY_UNTIL(worker_info(&only).creatures == AGENTS);
    assert_int_equal(only.agents_made, AGENTS);

    assert_int_equal(rand(), expected[1]);
    assert_int_equal(broken_pipes, 0);
    break_a_pipe();
    assert_int_equal(broken_pipes, 1);
}
// NOLINTEND(cert-msc*)

TEST(a_pipe_that_breaks_in_a_request_raises_no_signal)
{
    signal(SIGPIPE, count_broken_pipe);
    broken_pipes = 0;
    pipe_guard guard = brm_guard_pipe();
    break_a_pipe();
    brm_unguard_pipe(guard);
    assert_int_equal(broken_pipes, 0);
}

TEST(each_end_must_prove_itself)
{
    char path[PATH_SIZE];
    const char *url = start_secure_server();
    brm_fleet_def defs[7];
    for (size_t i = 0; i < COUNT(defs); i++) {
        defs[i] = secure(url);
    }
    defs[0].credentials_file = NULL;
    assert_refused(defs[0], BRM_ERROR_IO, "Authorization Violation");
    defs[1].credentials_file = server_file("stranger.creds", path);
    assert_refused(defs[1], BRM_ERROR_IO, "Authorization Violation");
    defs[2].credentials_file = server_file("missing.creds", path);
    assert_refused(defs[2], BRM_ERROR_IO, "missing.creds");
    defs[3].ca_file = NULL;
    assert_refused(defs[3], BRM_ERROR_IO, "SSL handshake");
    defs[4].url = url;
    assert_refused(defs[4], BRM_ERROR_IO, "mismatch");
    defs[5].certificate_file = defs[5].key_file = NULL;
    assert_refused(defs[5], BRM_ERROR_IO, "cannot connect");
    defs[6].key_file = NULL;
    assert_refused(defs[6], BRM_ERROR_ARGUMENT, "key_file");
}

TEST(a_tls_url_never_connects_in_the_clear)
{
    brm_fleet_def def = {.url = secure(start_server()).url};
    assert_refused(def, BRM_ERROR_IO, "Secure Connection");
}
