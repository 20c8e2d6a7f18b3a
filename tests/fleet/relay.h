// Carries connections to the test's server, and can lose their bytes without closing them.
#ifndef TESTS_FLEET_RELAY_H
#define TESTS_FLEET_RELAY_H

#include <stdbool.h>

// Returns the URL to use in place of the server's. It stops when the test ends.
const char *start_relay(const char *server_url);

// Those that are open carry nothing ever again.
void silence_connections(void);

// While this is set, nor do new ones.
void set_outage(bool is_out);

#endif
