// The fleet's requests to JetStream.
#include "store.h"

#include <stdio.h>

enum {
    SUBJECT_SIZE = 80,
    HEADER_ROOM = 256, // headers count toward the server's limit
    LARGEST_PAYLOAD = 512 << 10,
    SETUP_PATIENCE_MS = 5000,
    SETUP_TRIES = 6,
    SETUP_PAUSE_MS = 40,
    // A server stores a write before it checks the account's limit, and then takes it back. With
    // only the latest head kept, that would leave a zone with none.
    HEADS_KEPT = 2,
};

static const char *const log_words[LOG_COUNT] = {"parts", "mail"};

static bool check(store *nats, natsStatus status, const char *doing)
{
    if (status != NATS_OK) {
        natsStatus last = NATS_OK;
        const char *detail = nats_GetLastError(&last);
        detail = last == status && detail != NULL ? detail : natsStatus_GetText(status);
        // The client begins with the place in its own source, such as "(js.c:535): ".
        const char *place_end = *detail == '(' ? strstr(detail, "): ") : NULL;
        snprintf(nats->error, sizeof nats->error, "cannot %s: %s", doing,
                 place_end != NULL ? place_end + 3 : detail);
        nats->is_silent |= status != NATS_ERR;
    }
    return status == NATS_OK;
}

// Each that succeeds is followed by a request, and then by end_request().
static bool begin_request(store *nats)
{
    const char *fault = nats->is_silent ? NULL : brm_connection_fault(&nats->server);
    if (fault != NULL) {
        snprintf(nats->error, sizeof nats->error, "cannot reach the server: %s", fault);
        nats->is_silent = true;
    }
    if (!nats->is_silent) {
        nats->guard = brm_guard_pipe();
    }
    return !nats->is_silent;
}

static natsStatus end_request(const store *nats, natsStatus status)
{
    brm_unguard_pipe(nats->guard);
    return status;
}

static bool open_context(store *nats, int64_t patience_ms, jsCtx **context)
{
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = patience_ms;
    return check(nats, natsConnection_JetStream(context, nats->server.client, &options),
                 "use JetStream");
}

// An earlier release's bucket keeps fewer heads. Whatever goes wrong here is met again in making
// it.
static void update_bucket(const store *nats, jsCtx *context)
{
    jsStreamInfo *info = NULL;
    if (js_GetStreamInfo(&info, context, nats->bucket, NULL, NULL) == NATS_OK &&
        info->Config->MaxMsgsPerSubject < HEADS_KEPT) {
        info->Config->MaxMsgsPerSubject = HEADS_KEPT;
        js_UpdateStream(NULL, context, info->Config, NULL, NULL);
    }
    jsStreamInfo_Destroy(info);
}

// Making a stream that exists with the same settings succeeds.
static bool make_storage(store *nats, jsCtx *context, uint32_t replicas, kvStore **heads)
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
    kvConfig_Init(&config);
    config.Bucket = nats->name;
    config.Replicas = (int)replicas;
    config.History = HEADS_KEPT;
    update_bucket(nats, context);
    return check(nats, js_CreateKeyValue(heads, context, &config), "make the bucket");
}

static brm_result agree_on_zones(store *nats, kvStore *heads, uint32_t zone_count)
{
    char ours[16];
    kvEntry *theirs = NULL;
    snprintf(ours, sizeof ours, "%u", zone_count);
    if (kvStore_CreateString(NULL, heads, "zones", ours) == NATS_OK) {
        return BRM_OK;
    }
    if (!check(nats, kvStore_Get(&theirs, heads, "zones"), "agree on the number of zones")) {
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

// The server may refuse a stream, or hide a key, while another worker is making the same one. All
// of it can be done twice, so the loser of that race goes again. A server that is silent is not
// asked again.
static brm_result set_up_storage(store *nats, jsCtx *context, const brm_fleet_def *def)
{
    for (int tries = 1;; tries++) {
        kvStore *heads = NULL;
        brm_time began = brm_fleet_clock();
        brm_result result = make_storage(nats, context, def->replicas, &heads)
                                ? agree_on_zones(nats, heads, def->zone_count)
                                : BRM_ERROR_IO;
        kvStore_Destroy(heads);
        if (result != BRM_ERROR_IO || tries == SETUP_TRIES ||
            brm_fleet_clock() - began >= SETUP_PATIENCE_MS * BRM_MILLISECOND / 2) {
            return result;
        }
        *nats->error = '\0';
        nats->is_silent = false;
        nats_Sleep((int64_t)SETUP_PAUSE_MS * tries);
    }
}

static brm_result open_store(store *nats, const brm_fleet_def *def)
{
    char subject[SUBJECT_SIZE];
    jsCtx *patient = NULL;
    snprintf(nats->name, sizeof nats->name, "%s", def->name);
    snprintf(nats->bucket, sizeof nats->bucket, "KV_%s", def->name);
    snprintf(subject, sizeof subject, "%s.workers", def->name);
    bool is_connected =
        check(nats, brm_connection_open(&nats->server, def), "connect to the NATS server") &&
        open_context(nats, SETUP_PATIENCE_MS, &patient);
    brm_result result = is_connected ? set_up_storage(nats, patient, def) : BRM_ERROR_IO;
    jsCtx_Destroy(patient);
    if (result != BRM_OK) {
        return result;
    }
    bool is_open =
        open_context(nats, def->lease / 3 / BRM_MILLISECOND, &nats->streams) &&
        check(nats, js_KeyValue(&nats->heads, nats->streams, def->name), "open the bucket") &&
        check(nats, natsConnection_SubscribeSync(&nats->heartbeats, nats->server.client, subject),
              "listen for workers");
    if (!is_open) {
        return BRM_ERROR_IO;
    }
    int64_t limit = natsConnection_GetMaxPayload(nats->server.client) - HEADER_ROOM;
    nats->max_payload = (size_t)(limit < HEADER_ROOM ? HEADER_ROOM : limit);
    nats->max_payload = nats->max_payload < LARGEST_PAYLOAD ? nats->max_payload : LARGEST_PAYLOAD;
    return BRM_OK;
}

brm_result brm_store_open(store *nats, const brm_fleet_def *def)
{
    if (!check(nats, brm_start_nats(), "start the NATS client")) {
        return BRM_ERROR_IO;
    }
    pipe_guard guard = brm_guard_pipe();
    brm_result result = open_store(nats, def);
    brm_unguard_pipe(guard);
    return result;
}

void brm_store_close(store *nats)
{
    pipe_guard guard = brm_guard_pipe();
    natsSubscription_Destroy(nats->heartbeats);
    kvStore_Destroy(nats->heads);
    jsCtx_Destroy(nats->streams);
    brm_connection_close(&nats->server);
    brm_unguard_pipe(guard);
}

static store_outcome outcome_of(store *nats, natsStatus status, const brm_buffer *out,
                                const char *doing)
{
    if (status == NATS_NOT_FOUND) {
        return STORE_NOTHING;
    }
    return check(nats, out->failed ? NATS_NO_MEMORY : status, doing) ? STORE_DONE : STORE_FAILED;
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

// Replaces `out` with the subject's first message after `*sequence`, if any, and advances that.
static store_outcome read_next(store *nats, const char *stream, const char *subject,
                               uint64_t *sequence, brm_buffer *out, const char *doing)
{
    natsMsg *message = NULL;
    jsDirectGetMsgOptions options = {.Sequence = *sequence + 1, .NextBySubject = subject};
    if (!begin_request(nats)) {
        return STORE_FAILED;
    }
    natsStatus status =
        end_request(nats, js_DirectGetMsg(&message, nats->streams, stream, NULL, &options));
    uint64_t found = status == NATS_OK ? natsMsg_GetSequence(message) : 0;
    if (status == NATS_OK) {
        brm_buffer_clear(out);
    }
    store_outcome outcome = take_message(nats, status, message, out, doing);
    *sequence = outcome == STORE_DONE ? found : *sequence;
    return outcome;
}

// Returns the key, which ends the subject.
static const char *name_head(const store *nats, uint32_t zone, char *subject)
{
    snprintf(subject, SUBJECT_SIZE, "$KV.%s.zone.%u", nats->name, zone);
    return subject + strlen("$KV..") + strlen(nats->name);
}

// Once it has taken a write back, a server of release 2.9 says that the key has no value, and gives
// it a revision of 0. The head before is still in the stream.
static store_outcome find_hidden_head(store *nats, const char *subject, brm_buffer *head)
{
    uint64_t sequence = 0;
    store_outcome outcome = STORE_DONE;
    while (outcome == STORE_DONE) {
        outcome = read_next(nats, nats->bucket, subject, &sequence, head, "read a lease");
    }
    return outcome == STORE_NOTHING && head->length > 0 ? STORE_DONE : outcome;
}

store_outcome brm_store_read_head(store *nats, uint32_t zone, brm_buffer *head, uint64_t *revision)
{
    char subject[SUBJECT_SIZE];
    kvEntry *entry = NULL;
    const char *key = name_head(nats, zone, subject);
    brm_buffer_clear(head);
    *revision = 0;
    if (!begin_request(nats)) {
        return STORE_FAILED;
    }
    natsStatus status = end_request(nats, kvStore_Get(&entry, nats->heads, key));
    if (status == NATS_OK) {
        brm_buffer_add(head, kvEntry_Value(entry), (size_t)kvEntry_ValueLen(entry));
        *revision = kvEntry_Revision(entry);
    }
    kvEntry_Destroy(entry);
    return status == NATS_NOT_FOUND ? find_hidden_head(nats, subject, head)
                                    : outcome_of(nats, status, head, "read a lease");
}

static store_outcome publish(store *nats, const char *subject, byte_reader bytes,
                             jsPubOptions *options, uint64_t *sequence, const char *doing)
{
    jsPubAck *ack = NULL;
    jsErrCode code = 0;
    if (!begin_request(nats)) {
        return STORE_FAILED;
    }
    natsStatus status = end_request(nats, js_Publish(&ack, nats->streams, subject, bytes.next,
                                                     (int)bytes.left, options, &code));
    // Losing a race is no fault.
    if (code == JSStreamWrongLastSequenceErr) {
        return STORE_NOTHING;
    }
    if (check(nats, status, doing)) {
        *sequence = ack->Sequence;
        jsPubAck_Destroy(ack);
        return STORE_DONE;
    }
    // A cluster that is between leaders is away, not unwilling.
    nats->is_silent |= code == JSClusterNotAvailErr;
    bool is_refused = code != 0 && !nats->is_silent;
    nats->refusals += is_refused;
    return is_refused ? STORE_NOTHING : STORE_FAILED;
}

// The bucket's own calls give one status for a lost race and for a full store, so this writes to
// the key's subject.
store_outcome brm_store_swap_head(store *nats, uint32_t zone, byte_reader head, uint64_t *revision)
{
    char subject[SUBJECT_SIZE];
    jsPubOptions options = {.ExpectLastSubjectSeq = *revision, .ExpectNoMessage = *revision == 0};
    uint64_t refusals = nats->refusals;
    const char *key = name_head(nats, zone, subject);
    store_outcome outcome = publish(nats, subject, head, &options, revision, "write a lease");
    // A key that was deleted by hand leaves a marker, which this call knows how to write over.
    if (outcome == STORE_NOTHING && *revision == 0 && nats->refusals == refusals &&
        begin_request(nats)) {
        natsStatus status = kvStore_Create(revision, nats->heads, key, head.next, (int)head.left);
        return end_request(nats, status) == NATS_OK ? STORE_DONE : STORE_FAILED;
    }
    return outcome;
}

static void name_subject(const store *nats, store_log log, uint32_t zone, char *subject)
{
    snprintf(subject, SUBJECT_SIZE, "%s.%s.%u", nats->name, log_words[log], zone);
}

store_outcome brm_store_append(store *nats, store_log log, uint32_t zone, byte_reader bytes,
                               const char *token, uint64_t *sequence)
{
    char subject[SUBJECT_SIZE];
    name_subject(nats, log, zone, subject);
    return publish(nats, subject, bytes, &(jsPubOptions){.MsgId = token}, sequence,
                   log == LOG_MAIL ? "send mail" : "store a checkpoint");
}

store_outcome brm_store_read_part(store *nats, uint64_t sequence, brm_buffer *out)
{
    natsMsg *message = NULL;
    if (!begin_request(nats)) {
        return STORE_FAILED;
    }
    natsStatus status = end_request(
        nats, js_GetMsg(&message, nats->streams, nats->logs[LOG_PARTS], sequence, NULL, NULL));
    return take_message(nats, status, message, out, "read a checkpoint");
}

store_outcome brm_store_read_mail(store *nats, uint32_t zone, uint64_t *sequence,
                                  brm_buffer *letter)
{
    char subject[SUBJECT_SIZE];
    name_subject(nats, LOG_MAIL, zone, subject);
    return read_next(nats, nats->logs[LOG_MAIL], subject, sequence, letter, "read mail");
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
    if (sequence > 1 && begin_request(nats)) {
        natsStatus status = js_PurgeStream(nats->streams, nats->logs[log], &options, NULL);
        check(nats, end_request(nats, status), "trim a stream");
    }
}

void brm_store_delete_part(store *nats, uint64_t sequence)
{
    if (begin_request(nats)) {
        natsStatus status =
            js_DeleteMsg(nats->streams, nats->logs[LOG_PARTS], sequence, NULL, NULL);
        check(nats, end_request(nats, status), "delete a part of a checkpoint");
    }
}

void brm_store_send_heartbeat(store *nats, uint64_t worker, bool is_staying)
{
    char subject[SUBJECT_SIZE];
    uint8_t heartbeat[9] = {is_staying};
    snprintf(subject, sizeof subject, "%s.workers", nats->name);
    brm_store_fixed(heartbeat + 1, worker, 8);
    if (begin_request(nats)) {
        end_request(nats, natsConnection_Publish(nats->server.client, subject, heartbeat,
                                                 sizeof heartbeat));
    }
}

bool brm_store_next_heartbeat(store *nats, uint64_t *worker, bool *is_staying)
{
    natsMsg *message = NULL;
    if (natsSubscription_NextMsg(&message, nats->heartbeats, 0) != NATS_OK) {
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
