// The test's own connection to its server.
#ifndef TESTS_FLEET_CLIENT_H
#define TESTS_FLEET_CLIENT_H

#include <nats/nats.h>

// It is closed when the test ends. There is one at a time.
jsCtx *open_client(const char *url);

uint64_t count_messages(jsCtx *client, const char *stream);

#endif
