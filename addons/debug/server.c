// A session behind HTTP and a WebSocket. CivetWeb's threads do all the waiting: one that has a
// whole message stores it in its `client` and sleeps until the game's poll has answered it, then
// sends the answer itself. So a client has one message in hand at most, and the game touches no
// socket.
#include <arpa/inet.h>
#include <civetweb.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "../../src/util/hash.h"
#include "../../src/util/sized_struct.h"
#include "app.h"
#include "bramble/debug.h"
#include "json.h"

#define MAX_CLIENTS 4
#define MAX_MESSAGE_BYTES ((size_t)8 << 20)
#define TOKEN_BYTES 16
// Answers may take this share of a running game's time, and save up this much.
#define SHARE_OF_TIME 0.04
#define BURST_SECONDS 0.05
// Below the range from which systems hand ports out.
#define FIRST_USUAL_PORT 20000
#define USUAL_PORTS 10000
#define FINAL_FRAME 0x80

typedef enum client_state {
    CLIENT_NONE,
    CLIENT_IDLE,
    CLIENT_ASKING,
} client_state;

// The game may touch a client's buffers only while it is asking, and its connection only otherwise.
typedef struct client {
    _Atomic client_state state;
    brm_buffer message, reply;
} client;

struct brm_debug {
    brm_debug_session *session;
    struct mg_context *server;
    char token[2 * TOKEN_BYTES + 1];
    char url[96];
    pthread_mutex_t lock; // held only to sleep on `answered`, and to signal it
    pthread_cond_t answered;
    bool is_stopping;
    client clients[MAX_CLIENTS];
    atomic_bool was_left; // the last client has gone since the latest poll
    atomic_int client_count;
    uint32_t next_client;
    bool is_paused;
    double credit, credited_at;
};

static brm_debug *debug_of(const struct mg_connection *connection)
{
    return mg_get_user_data(mg_get_context(connection));
}

static bool has_token(const struct mg_connection *connection)
{
    const char *query = mg_get_request_info(connection)->query_string;
    const char *token = debug_of(connection)->token;
    char given[2 * TOKEN_BYTES + 1];
    if (query == NULL ||
        mg_get_var(query, strlen(query), "token", given, sizeof given) != 2 * TOKEN_BYTES) {
        return false;
    }
    // Every byte is compared, so that the time taken tells nothing.
    int difference = 0;
    for (size_t i = 0; i < sizeof given; i++) {
        difference |= given[i] ^ token[i];
    }
    return difference == 0;
}

// A page elsewhere can point its own name at this machine, but it cannot make that name an address.
// Any port will do, for the sake of tunnels.
static bool is_plain_host(const char *host)
{
    char name[INET_ADDRSTRLEN];
    size_t length = strcspn(host, ":");
    struct in_addr address;
    snprintf(name, sizeof name, "%.*s", (int)length, host);
    return length < sizeof name &&
           (strcmp(name, "localhost") == 0 || inet_pton(AF_INET, name, &address) == 1);
}

static const char *refusal_of(const struct mg_connection *connection)
{
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    if (host == NULL || !is_plain_host(host)) {
        return "Studio answers only at an IP address or at localhost.";
    }
    if (origin != NULL && (strncmp(origin, "http://", 7) != 0 || strcmp(origin + 7, host) != 0)) {
        return "Studio does not answer pages from other origins.";
    }
    return has_token(connection) ? NULL
                                 : "The token is missing or old: open the address that the game "
                                   "printed when it started.";
}

static int respond(struct mg_connection *connection, int status, const char *type,
                   const void *content, size_t length)
{
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
              "Cache-Control: no-store\r\nReferrer-Policy: no-referrer\r\nX-Frame-Options: DENY\r\n"
              "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, length);
    if (strcmp(mg_get_request_info(connection)->request_method, "HEAD") != 0) {
        mg_write(connection, content, length);
    }
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *reason)
{
    return respond(connection, status, "text/plain", reason, strlen(reason));
}

// Sees every request first. Returning 0 lets it on to the WebSocket.
static int serve(struct mg_connection *connection)
{
    const char *refusal = refusal_of(connection);
    const char *path = mg_get_request_info(connection)->local_uri;
    if (refusal != NULL) {
        return refuse(connection, 403, refusal);
    }
    if (path != NULL && strcmp(path, "/socket") == 0) {
        return 0;
    }
    for (const brm_app_file *file = brm_app_files; path != NULL && file->path != NULL; file++) {
        if (strcmp(path, file->path) == 0) {
            return respond(connection, 200, file->type, file->bytes, file->length);
        }
    }
    return refuse(connection, 404, "Studio has no such file.");
}

// A client is added only now, because CivetWeb reports no close after a failed handshake.
static void add_client(struct mg_connection *connection, void *context)
{
    brm_debug *debug = context;
    for (client *own = debug->clients; own < debug->clients + MAX_CLIENTS; own++) {
        client_state expected = CLIENT_NONE;
        if (atomic_compare_exchange_strong(&own->state, &expected, CLIENT_IDLE)) {
            atomic_fetch_add(&debug->client_count, 1);
            mg_set_user_connection_data(connection, own);
            return;
        }
    }
    mg_set_user_connection_data(connection, NULL);
}

static int admit(const struct mg_connection *connection, void *context)
{
    mg_set_user_connection_data(connection, NULL);
    return atomic_load(&((brm_debug *)context)->client_count) >= MAX_CLIENTS;
}

static void remove_client(const struct mg_connection *connection, void *context)
{
    brm_debug *debug = context;
    client *own = mg_get_user_connection_data(connection);
    if (own == NULL) {
        return;
    }
    brm_buffer_free(&own->message);
    brm_buffer_free(&own->reply);
    atomic_store(&own->state, CLIENT_NONE);
    if (atomic_fetch_sub(&debug->client_count, 1) == 1) {
        atomic_store(&debug->was_left, true);
    }
}

static bool ask_the_game(brm_debug *debug, client *own)
{
    pthread_mutex_lock(&debug->lock);
    atomic_store(&own->state, CLIENT_ASKING);
    while (atomic_load(&own->state) == CLIENT_ASKING && !debug->is_stopping) {
        pthread_cond_wait(&debug->answered, &debug->lock);
    }
    bool is_answered = !debug->is_stopping;
    pthread_mutex_unlock(&debug->lock);
    return is_answered && own->reply.length > 0;
}

// Returning 0 closes the connection. CivetWeb hands over a message's frames one by one.
static int take_frame(struct mg_connection *connection, int bits, char *data, size_t size,
                      void *context)
{
    client *own = mg_get_user_connection_data(connection);
    int opcode = bits & 0xf;
    if (own == NULL || opcode == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE) {
        mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, "", 0);
        return 0;
    }
    if (opcode > MG_WEBSOCKET_OPCODE_BINARY) {
        return 1;
    }
    if (size > MAX_MESSAGE_BYTES - own->message.length ||
        !brm_buffer_add(&own->message, data, size)) {
        return 0;
    }
    if (!(bits & FINAL_FRAME)) {
        return 1;
    }
    // Binary, since a browser drops the connection over a text frame that is not UTF-8.
    bool is_sent = ask_the_game(context, own) &&
                   mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_BINARY, own->reply.bytes,
                                      own->reply.length) == (int)own->reply.length;
    own->message.length = own->reply.length = 0;
    return is_sent;
}

static int say_nothing(const struct mg_connection *connection, const char *message)
{
    (void)connection;
    (void)message;
    return 1;
}

static brm_result listen_at(brm_debug *debug, const char *address, uint16_t port)
{
    unsigned char secret[TOKEN_BYTES];
    if (getentropy(secret, sizeof secret) != 0) {
        return BRM_ERROR_IO;
    }
    for (size_t i = 0; i < sizeof secret; i++) {
        snprintf(debug->token + 2 * i, 3, "%02x", secret[i]);
    }
    char where[32];
    snprintf(where, sizeof where, "%s:%u", address, port);
    // Each open socket holds a thread, so there are more threads than clients. A client that misses
    // five pings is dropped.
    // clang-format off
    const char *options[] = {
        "listening_ports", where,
        "num_threads", "10",
        "tcp_nodelay", "1",
        "request_timeout_ms", "5000",
        "websocket_timeout_ms", "2000",
        "enable_websocket_ping_pong", "yes",
        NULL};
    // clang-format on
    const struct mg_callbacks callbacks = {.begin_request = serve, .log_message = say_nothing};
    struct mg_server_port bound;
    debug->server = mg_start(&callbacks, debug, options);
    if (debug->server == NULL || mg_get_server_ports(debug->server, 1, &bound) != 1) {
        return BRM_ERROR_IO;
    }
    mg_set_websocket_handler(debug->server, "/socket$", admit, add_client, take_frame,
                             remove_client, debug);
    snprintf(debug->url, sizeof debug->url, "http://%s:%d/?token=%s",
             strcmp(address, "0.0.0.0") == 0 ? "127.0.0.1" : address, bound.port, debug->token);
    return BRM_OK;
}

// A browser keeps drafts by address, so a game comes back on the port that it had if it can.
static uint16_t usual_port(const brm_debug_def *def)
{
    char *file = def->file_count > 0 ? realpath(def->files[0].path, NULL) : NULL;
    const char *name = file != NULL ? file : def->title != NULL ? def->title : "";
    uint64_t hash = brm_hash_bytes(BRM_HASH_START, name, strlen(name));
    free(file);
    return (uint16_t)(FIRST_USUAL_PORT + hash % USUAL_PORTS);
}

static brm_result listen_as_asked(brm_debug *debug, const brm_debug_def *def)
{
    const char *address = def->address ? def->address : "127.0.0.1";
    struct in_addr parsed;
    if (inet_pton(AF_INET, address, &parsed) != 1) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_result result = listen_at(debug, address, def->port != 0 ? def->port : usual_port(def));
    return debug->server == NULL && def->port == 0 ? listen_at(debug, address, 0) : result;
}

brm_result brm_debug_start(const brm_debug_def *def, brm_debug **debug)
{
    if (debug == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *debug = NULL;
    brm_debug_def settings;
    if (!brm_read_def(&settings, sizeof settings, def)) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_debug *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return BRM_ERROR_MEMORY;
    }
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->answered, NULL);
    mg_init_library(0);
    brm_result result = brm_debug_session_create(def, &made->session);
    result = result == BRM_OK ? listen_as_asked(made, &settings) : result;
    if (result != BRM_OK) {
        brm_debug_stop(made);
        return result;
    }
    *debug = made;
    return BRM_OK;
}

const char *brm_debug_url(const brm_debug *debug)
{
    return debug ? debug->url : "";
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// However much clients ask, they wait once their share of a running game's time is spent.
static bool has_credit(brm_debug *debug)
{
    double now = seconds_on(CLOCK_MONOTONIC);
    double credit = debug->credit + (now - debug->credited_at) * SHARE_OF_TIME;
    debug->credit = credit > BURST_SECONDS || debug->is_paused ? BURST_SECONDS : credit;
    debug->credited_at = now;
    return debug->credit > 0;
}

static void answer(brm_debug *debug, client *asker)
{
    double began = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    brm_debug_session_answer(debug->session, asker->message.bytes, asker->message.length,
                             brm_buffer_add, &asker->reply);
    debug->credit -= seconds_on(CLOCK_THREAD_CPUTIME_ID) - began;
    pthread_mutex_lock(&debug->lock);
    atomic_store(&asker->state, CLIENT_IDLE);
    pthread_mutex_unlock(&debug->lock);
    pthread_cond_broadcast(&debug->answered);
}

bool brm_debug_poll(brm_debug *debug)
{
    if (debug == NULL) {
        return true;
    }
    if (atomic_exchange(&debug->was_left, false)) {
        brm_debug_session_detach(debug->session);
    }
    for (int turn = 0; turn < MAX_CLIENTS; turn++) {
        client *asker = &debug->clients[debug->next_client];
        if (atomic_load(&asker->state) == CLIENT_ASKING) {
            if (!has_credit(debug)) {
                break;
            }
            answer(debug, asker);
        }
        debug->next_client = (debug->next_client + 1) % MAX_CLIENTS;
    }
    bool may_step = brm_debug_session_poll(debug->session);
    debug->is_paused = !may_step;
    return may_step;
}

void brm_debug_stop(brm_debug *debug)
{
    if (debug == NULL) {
        return;
    }
    pthread_mutex_lock(&debug->lock);
    debug->is_stopping = true;
    pthread_mutex_unlock(&debug->lock);
    pthread_cond_broadcast(&debug->answered);
    if (debug->server != NULL) {
        mg_stop(debug->server);
    }
    mg_exit_library();
    brm_debug_session_destroy(debug->session);
    pthread_cond_destroy(&debug->answered);
    pthread_mutex_destroy(&debug->lock);
    free(debug);
}
