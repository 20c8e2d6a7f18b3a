#include "store.h"

#include <stdio.h>

enum {
    SUBJECT_SIZE = 80,
    HEADER_ROOM = 256, // headers count toward the server's limit
    LARGEST_PAYLOAD = 512 << 10,
    SETUP_PATIENCE_MS = 5000,
};

static const char *const log_words[LOG_COUNT] = {"parts", "mail"};

static bool check(store *nats, natsStatus status, const char *doing)
{
    if (status != NATS_OK) {
        natsStatus last = NATS_OK;
        const char *detail = nats_GetLastError(&last);
        snprintf(nats->error, sizeof nats->error, "cannot %s: %s", doing,
                 last == status && detail != NULL ? detail : natsStatus_GetText(status));
        nats->is_silent |= status != NATS_ERR;
    }
    return status == NATS_OK;
}

static bool can_ask(store *nats)
{
    if (!nats->is_silent && natsConnection_Status(nats->connection) != NATS_CONN_STATUS_CONNECTED) {
        check(nats, NATS_CONNECTION_DISCONNECTED, "reach the server");
    }
    return !nats->is_silent;
}

static void ignore_fault(natsConnection *connection, natsSubscription *subscription,
                         natsStatus status, void *context)
{
    (void)connection, (void)subscription, (void)status, (void)context;
}

static bool connect_to(store *nats, const char *url)
{
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status == NATS_OK) {
        natsOptions_SetMaxReconnect(options, -1);
        natsOptions_SetReconnectWait(options, 100);
        natsOptions_SetSendAsap(options, true);
        // A frozen server must not hold the game in a write.
        natsOptions_SetWriteDeadline(options, SETUP_PATIENCE_MS);
        // The default handler prints.
        natsOptions_SetErrorHandler(options, ignore_fault, NULL);
        status = natsOptions_SetURL(options, url);
    }
    status = status == NATS_OK ? natsConnection_Connect(&nats->connection, options) : status;
    natsOptions_Destroy(options);
    return check(nats, status, "connect to the NATS server");
}

static bool open_context(store *nats, int64_t patience_ms, jsCtx **context)
{
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = patience_ms;
    return check(nats, natsConnection_JetStream(context, nats->connection, &options),
                 "use JetStream");
}

// Making a stream that exists with the same settings succeeds, so workers may race.
static bool make_storage(store *nats, jsCtx *context, uint32_t replicas)
{
    char subject[SUBJECT_SIZE];
    const char *subjects[] = {subject};
    for (store_log log = 0; log < LOG_COUNT; log++) {
        jsStreamConfig config;
        jsStreamConfig_Init(&config);
        snprintf(nats->logs[log], sizeof nats->logs[log], "%s_%s", nats->name, log_words[log]);
        snprintf(subject, sizeof subject, "%s.%s.*", nats->name, log_words[log]);
        config.Name = nats->logs[log];
        config.Subjects = subjects;
        config.SubjectsLen = 1;
        config.Replicas = replicas;
        config.AllowDirect = log == LOG_MAIL;
        if (!check(nats, js_AddStream(NULL, context, &config, NULL, NULL),
                   "make a stream (is the server run with -js?)")) {
            return false;
        }
    }
    kvConfig config;
    kvStore *heads = NULL;
    kvConfig_Init(&config);
    config.Bucket = nats->name;
    config.Replicas = (int)replicas;
    bool is_made = check(nats, js_CreateKeyValue(&heads, context, &config), "make the bucket");
    kvStore_Destroy(heads);
    return is_made;
}

static brm_result agree_on_zones(store *nats, uint32_t zone_count)
{
    char ours[16];
    kvEntry *theirs = NULL;
    snprintf(ours, sizeof ours, "%u", zone_count);
    if (kvStore_CreateString(NULL, nats->heads, "zones", ours) == NATS_OK) {
        return BRM_OK;
    }
    if (!check(nats, kvStore_Get(&theirs, nats->heads, "zones"), "read the number of zones")) {
        return BRM_ERROR_IO;
    }
    bool agrees = strcmp(kvEntry_ValueString(theirs), ours) == 0;
    if (!agrees) {
        snprintf(nats->error, sizeof nats->error, "the fleet `%s` has %lu zones, not %s",
                 nats->name, strtoul(kvEntry_ValueString(theirs), NULL, 10), ours);
    }
    kvEntry_Destroy(theirs);
    return agrees ? BRM_OK : BRM_ERROR_ARGUMENT;
}

brm_result brm_store_open(store *nats, const char *url, const char *name, uint32_t zone_count,
                          uint32_t replicas, brm_time patience)
{
    char subject[SUBJECT_SIZE];
    jsCtx *patient = NULL;
    snprintf(nats->name, sizeof nats->name, "%s", name);
    snprintf(subject, sizeof subject, "%s.workers", name);
    bool is_open =
        connect_to(nats, url) && open_context(nats, SETUP_PATIENCE_MS, &patient) &&
        make_storage(nats, patient, replicas) &&
        open_context(nats, patience / BRM_MILLISECOND, &nats->streams) &&
        check(nats, js_KeyValue(&nats->heads, nats->streams, name), "open the bucket") &&
        check(nats, natsConnection_SubscribeSync(&nats->greetings, nats->connection, subject),
              "listen for workers");
    jsCtx_Destroy(patient);
    if (!is_open) {
        return BRM_ERROR_IO;
    }
    int64_t limit = natsConnection_GetMaxPayload(nats->connection) - HEADER_ROOM;
    nats->max_payload = (size_t)(limit < HEADER_ROOM ? HEADER_ROOM : limit);
    nats->max_payload = nats->max_payload < LARGEST_PAYLOAD ? nats->max_payload : LARGEST_PAYLOAD;
    return agree_on_zones(nats, zone_count);
}

void brm_store_close(store *nats)
{
    natsSubscription_Destroy(nats->greetings);
    kvStore_Destroy(nats->heads);
    jsCtx_Destroy(nats->streams);
    natsConnection_Destroy(nats->connection);
}

static store_outcome outcome_of(store *nats, natsStatus status, const brm_buffer *out,
                                const char *doing)
{
    if (status == NATS_NOT_FOUND) {
        return STORE_NOTHING;
    }
    return check(nats, out->failed ? NATS_NO_MEMORY : status, doing) ? STORE_DONE : STORE_FAILED;
}

store_outcome brm_store_read_head(store *nats, uint32_t zone, brm_buffer *head, uint64_t *revision)
{
    char key[SUBJECT_SIZE];
    kvEntry *entry = NULL;
    snprintf(key, sizeof key, "zone.%u", zone);
    brm_buffer_clear(head);
    *revision = 0;
    if (!can_ask(nats)) {
        return STORE_FAILED;
    }
    natsStatus status = kvStore_Get(&entry, nats->heads, key);
    if (status == NATS_OK) {
        brm_buffer_add(head, kvEntry_Value(entry), (size_t)kvEntry_ValueLen(entry));
        *revision = kvEntry_Revision(entry);
    }
    kvEntry_Destroy(entry);
    return outcome_of(nats, status, head, "read a lease");
}

bool brm_store_swap_head(store *nats, uint32_t zone, byte_reader head, uint64_t *revision)
{
    char key[SUBJECT_SIZE];
    uint64_t next = 0;
    snprintf(key, sizeof key, "zone.%u", zone);
    if (!can_ask(nats)) {
        return false;
    }
    natsStatus status =
        *revision == 0
            ? kvStore_Create(&next, nats->heads, key, head.next, (int)head.left)
            : kvStore_Update(&next, nats->heads, key, head.next, (int)head.left, *revision);
    *revision = status == NATS_OK ? next : *revision;
    // Losing a race is the generic error, and no fault.
    return status != NATS_ERR && check(nats, status, "write a lease");
}

static void name_subject(const store *nats, store_log log, uint32_t zone, char *subject)
{
    snprintf(subject, SUBJECT_SIZE, "%s.%s.%u", nats->name, log_words[log], zone);
}

bool brm_store_append(store *nats, store_log log, uint32_t zone, byte_reader bytes,
                      const char *token, uint64_t *sequence)
{
    char subject[SUBJECT_SIZE];
    jsPubOptions options;
    jsPubAck *ack = NULL;
    name_subject(nats, log, zone, subject);
    jsPubOptions_Init(&options);
    options.MsgId = token;
    if (!can_ask(nats) || !check(nats,
                                 js_Publish(&ack, nats->streams, subject, bytes.next,
                                            (int)bytes.left, &options, NULL),
                                 log == LOG_MAIL ? "send mail" : "store a checkpoint")) {
        return false;
    }
    *sequence = ack->Sequence;
    jsPubAck_Destroy(ack);
    return true;
}

static store_outcome take_message(store *nats, natsStatus status, natsMsg *message, brm_buffer *out,
                                  const char *doing)
{
    if (status == NATS_OK) {
        brm_buffer_add(out, natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message));
    }
    natsMsg_Destroy(message);
    return outcome_of(nats, status, out, doing);
}

store_outcome brm_store_read_part(store *nats, uint64_t sequence, brm_buffer *out)
{
    natsMsg *message = NULL;
    if (!can_ask(nats)) {
        return STORE_FAILED;
    }
    natsStatus status =
        js_GetMsg(&message, nats->streams, nats->logs[LOG_PARTS], sequence, NULL, NULL);
    return take_message(nats, status, message, out, "read a checkpoint");
}

store_outcome brm_store_read_mail(store *nats, uint32_t zone, uint64_t *sequence,
                                  brm_buffer *letter)
{
    char subject[SUBJECT_SIZE];
    natsMsg *message = NULL;
    jsDirectGetMsgOptions options = {.Sequence = *sequence + 1, .NextBySubject = subject};
    name_subject(nats, LOG_MAIL, zone, subject);
    brm_buffer_clear(letter);
    if (!can_ask(nats)) {
        return STORE_FAILED;
    }
    natsStatus status =
        js_DirectGetMsg(&message, nats->streams, nats->logs[LOG_MAIL], NULL, &options);
    uint64_t found = status == NATS_OK ? natsMsg_GetSequence(message) : 0;
    store_outcome outcome = take_message(nats, status, message, letter, "read mail");
    *sequence = outcome == STORE_DONE ? found : *sequence;
    return outcome;
}

void brm_store_trim(store *nats, store_log log, uint32_t zone, uint64_t sequence)
{
    char subject[SUBJECT_SIZE];
    jsOptions options;
    name_subject(nats, log, zone, subject);
    jsOptions_Init(&options);
    options.Stream.Purge.Subject = subject;
    options.Stream.Purge.Sequence = sequence;
    // The server takes a limit of 0 or 1 as no limit.
    if (sequence > 1 && can_ask(nats)) {
        check(nats, js_PurgeStream(nats->streams, nats->logs[log], &options, NULL),
              "trim a stream");
    }
}

void brm_store_greet(store *nats, uint64_t worker, bool is_staying)
{
    char subject[SUBJECT_SIZE];
    uint8_t greeting[9] = {is_staying};
    snprintf(subject, sizeof subject, "%s.workers", nats->name);
    brm_store_fixed(greeting + 1, worker, 8);
    if (can_ask(nats)) {
        natsConnection_Publish(nats->connection, subject, greeting, sizeof greeting);
    }
}

bool brm_store_next_greeting(store *nats, uint64_t *worker, bool *is_staying)
{
    natsMsg *message = NULL;
    if (natsSubscription_NextMsg(&message, nats->greetings, 0) != NATS_OK) {
        return false;
    }
    byte_reader in = {(const uint8_t *)natsMsg_GetData(message),
                      (size_t)natsMsg_GetDataLength(message), false};
    *is_staying = take_fixed(&in, 1) != 0;
    *worker = take_fixed(&in, 8);
    natsMsg_Destroy(message);
    return true;
}

uint64_t brm_store_unique_number(void)
{
    natsInbox *inbox = NULL;
    uint64_t number = natsInbox_Create(&inbox) == NATS_OK
                          ? brm_hash_bytes(BRM_HASH_START, inbox, strlen(inbox))
                          : 0;
    natsInbox_Destroy(inbox);
    return number;
}
