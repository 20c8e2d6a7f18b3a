// The NATS client's options, and its callbacks.
#include "connection.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    IS_DOWN = 1,
    IS_CLOSED = 2,
    IS_ABANDONED = 4,
};

enum {
    // A link is given up at the third ping with no answer, so in time to renew the leases.
    PINGS_PER_LEASE = 6,
    UNANSWERED_PINGS = 2,
    REDIAL_WAIT_MS = 100,
    SHORTEST_DIAL_MS = 1000,
    LONGEST_DIAL_MS = 2000,
};

static void note_down(natsConnection *client, void *state)
{
    (void)client;
    atomic_fetch_or((atomic_uint *)state, IS_DOWN);
}

static void note_up(natsConnection *client, void *state)
{
    (void)client;
    atomic_fetch_and((atomic_uint *)state, ~(unsigned)IS_DOWN);
}

static void note_closed(natsConnection *client, void *state)
{
    (void)client;
    if (atomic_fetch_or((atomic_uint *)state, IS_CLOSED) & IS_ABANDONED) {
        free(state);
    }
}

static void ignore_fault(natsConnection *client, natsSubscription *subscription, natsStatus status,
                         void *context)
{
    (void)client, (void)subscription, (void)status, (void)context;
}

static void set_timing(natsOptions *options, int64_t lease_ms)
{
    int64_t dial_ms = lease_ms < LONGEST_DIAL_MS ? lease_ms : LONGEST_DIAL_MS;
    natsOptions_SetTimeout(options, dial_ms > SHORTEST_DIAL_MS ? dial_ms : SHORTEST_DIAL_MS);
    natsOptions_SetPingInterval(options, lease_ms / PINGS_PER_LEASE);
    natsOptions_SetMaxPingsOut(options, UNANSWERED_PINGS);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, REDIAL_WAIT_MS);
    natsOptions_SetSendAsap(options, true);
    // A frozen server must not hold the game in a write.
    natsOptions_SetWriteDeadline(options, lease_ms / 3);
    // These two would draw on the game's rand().
    natsOptions_SetReconnectJitter(options, 0, 0);
    natsOptions_SetNoRandomize(options, true);
}

// The client takes no notice of a URL's scheme, and would send in the clear if the server let it.
static natsStatus set_security(natsOptions *options, const brm_fleet_def *def)
{
    bool has_certificate = def->certificate_file != NULL || def->key_file != NULL;
    bool is_secure = strncasecmp(def->url + strspn(def->url, " \t"), "tls:", 4) == 0 ||
                     def->ca_file != NULL || has_certificate;
    natsStatus status = natsOptions_SetSecure(options, is_secure);
    if (status == NATS_OK && def->ca_file != NULL) {
        status = natsOptions_LoadCATrustedCertificates(options, def->ca_file);
    }
    if (status == NATS_OK && has_certificate) {
        status = natsOptions_LoadCertificatesChain(options, def->certificate_file, def->key_file);
    }
    if (status == NATS_OK && def->credentials_file != NULL) {
        status = natsOptions_SetUserCredentialsFromFiles(options, def->credentials_file, NULL);
    }
    return status;
}

natsStatus brm_connection_open(connection *server, const brm_fleet_def *def)
{
    natsOptions *options = NULL;
    server->state = malloc(sizeof *server->state);
    natsStatus status = server->state != NULL ? natsOptions_Create(&options) : NATS_NO_MEMORY;
    if (status == NATS_OK) {
        atomic_init(server->state, 0);
        set_timing(options, def->lease / BRM_MILLISECOND);
        natsOptions_SetDisconnectedCB(options, note_down, server->state);
        natsOptions_SetReconnectedCB(options, note_up, server->state);
        natsOptions_SetClosedCB(options, note_closed, server->state);
        // The default handler prints.
        natsOptions_SetErrorHandler(options, ignore_fault, NULL);
        status = natsOptions_SetURL(options, def->url);
    }
    status = status == NATS_OK ? set_security(options, def) : status;
    status = status == NATS_OK ? natsConnection_Connect(&server->client, options) : status;
    natsOptions_Destroy(options);
    return status;
}

void brm_connection_close(connection *server)
{
    natsConnection_Destroy(server->client);
    if (server->client == NULL || atomic_fetch_or(server->state, IS_ABANDONED) & IS_CLOSED) {
        free(server->state);
    }
}

const char *brm_connection_fault(const connection *server)
{
    unsigned state = atomic_load(server->state);
    const char *text = NULL;
    // The client gives up for good when the server refuses its credentials.
    if (state & IS_CLOSED) {
        natsStatus status = natsConnection_GetLastError(server->client, &text);
        return text != NULL && *text != '\0' ? text : natsStatus_GetText(status);
    }
    return state & IS_DOWN ? "the connection is being made again" : NULL;
}
