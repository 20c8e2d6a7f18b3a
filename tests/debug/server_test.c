// The server's threads, under the sanitizers. studio/tests has the refusals and the browser.
#include <arpa/inet.h>
#include <bramble/bramble.h>
#include <bramble/debug.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/test.h"

static void stop(void *debug)
{
    brm_debug_stop(debug);
}

static brm_debug *start(void)
{
    brm_debug_file file = {.path = "a.brain", .text = "tree a { idle }"};
    brm_debug_def def = {.size = sizeof def, .files = &file, .file_count = 1, .rehearse = true};
    brm_debug *debug = NULL;
    assert_int_equal(brm_debug_start(&def, &debug), BRM_OK);
    after_test(stop, debug);
    return debug;
}

static uint16_t port_of(const brm_debug *debug)
{
    return (uint16_t)strtoul(strrchr(brm_debug_url(debug), ':') + 1, NULL, 10);
}

// Runs the game until the client has been sent `part`.
static void await(brm_debug *debug, int client, const char *part)
{
    char got[4096] = "";
    for (size_t length = 0; strstr(got, part) == NULL;) {
        brm_debug_poll(debug);
        if (poll(&(struct pollfd){client, POLLIN, 0}, 1, 1) == 1) {
            assert_true(length + 1 < sizeof got && read(client, got + length, 1) == 1);
            length += got[length] != '\0';
        }
    }
}

static int connect_to(brm_debug *debug)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(port_of(debug)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    dprintf(client,
            "GET /socket%s HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n",
            strchr(brm_debug_url(debug), '?'));
    await(debug, client, "\r\n\r\n");
    return client;
}

// One short frame, masked with zeros.
static void say(int client, const char *message)
{
    char frame[128] = {(char)0x82, (char)(0x80 | strlen(message))};
    int length = 6 + snprintf(frame + 6, sizeof frame - 6, "%s", message);
    assert_int_equal(write(client, frame, (size_t)length), length);
}

TEST(clients_take_turns_and_the_last_to_leave_resumes_the_game)
{
    brm_debug *debug = start();
    int clients[] = {connect_to(debug), connect_to(debug)};
    for (int i = 0; i < 20; i++) {
        say(clients[0], "0 hello\n");
        say(clients[1], "0 pause\n");
        await(debug, clients[0], "a.brain");
        await(debug, clients[1], "[{}]");
    }
    assert_false(brm_debug_poll(debug));
    close(clients[0]);
    close(clients[1]);
    while (!brm_debug_poll(debug)) {
        poll(NULL, 0, 1);
    }
}

TEST(stopping_does_not_wait_for_an_answer_that_will_never_come)
{
    int client = connect_to(start());
    say(client, "0 hello\n");
    assert_int_equal(poll(&(struct pollfd){client, POLLIN, 0}, 1, 50), 0);
    close(client);
}

TEST(a_taken_port_and_a_bad_address_are_refused)
{
    brm_debug_def def = {.size = sizeof def, .port = port_of(start())};
    brm_debug *second = NULL;
    assert_int_equal(brm_debug_start(&def, &second), BRM_ERROR_IO);
    def.address = "here";
    assert_int_equal(brm_debug_start(&def, &second), BRM_ERROR_ARGUMENT);
    assert_null(second);
    assert_true(brm_debug_poll(second));
}

TEST(fields_beyond_the_size_of_a_def_are_not_read)
{
    brm_debug_def def = {.size = offsetof(brm_debug_def, address), .address = "here"};
    brm_debug *debug = NULL;
    assert_ok(brm_debug_start(&def, &debug));
    after_test(stop, debug);
    assert_contains(brm_debug_url(debug), "http://127.0.0.1:");
}
