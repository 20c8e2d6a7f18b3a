#include "relay.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/test.h"

enum {
    MAX_SOCKETS = 128
};

static struct {
    pthread_t thread;
    struct sockaddr_in server;
    // The listener, one that is unused, then each connection's two ends.
    struct pollfd sockets[MAX_SOCKETS];
    atomic_size_t count;
    atomic_size_t first_live;
    atomic_bool is_out, is_over;
} relay;

static void take_connection(void)
{
    int ends[] = {accept(relay.sockets[0].fd, NULL, NULL), socket(AF_INET, SOCK_STREAM, 0)};
    bool is_live = connect(ends[1], (struct sockaddr *)&relay.server, sizeof relay.server) == 0 &&
                   !relay.is_out;
    for (size_t i = 0; i < COUNT(ends); i++) {
        setsockopt(ends[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        relay.sockets[relay.count + i] = (struct pollfd){.fd = ends[i], .events = POLLIN};
    }
    relay.count += 2;
    if (!is_live) {
        silence_connections();
    }
}

static void *carry(void *unused)
{
    static char bytes[1 << 16];
    while (!relay.is_over) {
        poll(relay.sockets, relay.count, 10);
        for (size_t i = 2; i < relay.count; i++) {
            struct pollfd *from = &relay.sockets[i];
            ssize_t length = from->revents != 0 && i >= relay.first_live
                                 ? read(from->fd, bytes, sizeof bytes)
                                 : 0;
            if (length > 0) {
                send(relay.sockets[i ^ 1].fd, bytes, (size_t)length, MSG_NOSIGNAL);
            } else if (from->revents != 0) {
                from->fd = ~from->fd; // poll() passes over it, and it stays open
            }
        }
        if (relay.sockets[0].revents != 0 && relay.count < MAX_SOCKETS) {
            take_connection();
        }
    }
    return unused;
}

static void stop_relay(void *unused)
{
    (void)unused;
    relay.is_over = true;
    pthread_join(relay.thread, NULL);
    for (size_t i = 0; i < relay.count; i++) {
        int socket = relay.sockets[i].fd;
        if (i != 1) {
            close(socket < 0 ? ~socket : socket);
        }
    }
}

const char *start_relay(const char *server_url)
{
    static char url[32];
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof own;
    memset(&relay, 0, sizeof relay);
    relay.server = own;
    relay.server.sin_port = htons((uint16_t)strtol(strrchr(server_url, ':') + 1, NULL, 10));
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&own, size), 0);
    assert_int_equal(listen(listener, 8), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&own, &size), 0);
    relay.sockets[0] = (struct pollfd){.fd = listener, .events = POLLIN};
    relay.sockets[1].fd = -1;
    relay.count = 2;
    assert_int_equal(pthread_create(&relay.thread, NULL, carry, NULL), 0);
    after_test(stop_relay, NULL);
    snprintf(url, sizeof url, "nats://127.0.0.1:%u", (unsigned)ntohs(own.sin_port));
    return url;
}

void silence_connections(void)
{
    relay.first_live = relay.count;
}

void set_outage(bool is_out)
{
    relay.is_out = is_out;
}
