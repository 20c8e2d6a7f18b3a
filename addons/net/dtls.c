// The handshakes and records of each DTLS connection.
#include "dtls.h"

#include <openssl/err.h>

#define HANDSHAKE_TIME (3 * BRM_SECOND)
// After this long with no answer, the other end may have lost the connection.
#define SUSPICIOUS_SILENCE (2 * BRM_SECOND)
#define IDLE_TIME (600 * BRM_SECOND)

enum {
    MAX_CONTACTS = 6 * BRM_NET_MAX_PEERS,
    // What strangers may cost.
    MAX_HANDSHAKES = 32,
    MAX_HANDSHAKES_PER_IP = 8,
    MAX_DATAGRAMS_PER_HANDSHAKE = 32,
    HELLOS_PER_UPDATE = 128,
    HANDSHAKES_PER_UPDATE = 16,
    LARGEST_DATAGRAM = 1500,
    // Where things are in a record, by RFC 6347.
    EPOCH_AT = 3,
    SEQUENCE_AT = 5,
    LENGTH_AT = 11,
    RECORD_HEADER = DTLS1_RT_HEADER_LENGTH,
    RANDOM_AT = RECORD_HEADER + DTLS1_HM_HEADER_LENGTH + 2,
    TAG_SIZE = 16,
    WINDOW = 64,
};

typedef struct connection {
    SSL *ssl;
    // Only to tell a replay from a forgery; OpenSSL refuses both, and does not say which it was.
    uint64_t newest, seen;
} connection;

typedef struct contact {
    roster_key key; // its address
    // The second was replaced, and is kept for what is still on its way.
    connection ready[2];
    SSL *handshake;
    uint32_t datagrams; // that the handshake was given
    brm_time began_at, heard_at, used_at;
    brm_time asked_at; // the first send since it was heard; negative if there was none
    size_t waiting_length;
    uint8_t waiting[BRM_NET_MAX_PACKET]; // the latest packet that had no connection to go by
} contact;

bool brm_dtls_open(dtls *self, const char *code, datagram_fn send, void *send_context)
{
    static const brm_allocator standard;
    *self = (dtls){.context = {.send = send, .send_context = send_context},
                   .contacts = {.allocator = &standard, .item_size = sizeof(contact)},
                   .unused_address = BIO_ADDR_new()};
    return brm_dtls_context_open(&self->context, code) && self->unused_address != NULL;
}

static bool is_accepting(const contact *other)
{
    return other->handshake != NULL && SSL_is_server(other->handshake);
}

static void end_handshake(dtls *self, contact *other)
{
    self->handshakes -= is_accepting(other);
    SSL_free(other->handshake);
    other->handshake = NULL;
}

static void forget(dtls *self, contact *other)
{
    end_handshake(self, other);
    SSL_free(other->ready[0].ssl);
    SSL_free(other->ready[1].ssl);
    roster_remove(&self->contacts, other);
}

void brm_dtls_close(dtls *self)
{
    while (self->contacts.count > 0) {
        forget(self, self->contacts.items[0]);
    }
    if (self->contacts.allocator != NULL) {
        roster_free(&self->contacts);
    }
    SSL_free(self->listener);
    BIO_ADDR_free(self->unused_address);
    brm_dtls_context_close(&self->context);
}

// When there are too many, the one that has been silent longest makes room.
static contact *find_or_add(dtls *self, uint64_t address)
{
    contact *other = roster_find(&self->contacts, address);
    if (other != NULL) {
        return other;
    }
    for (size_t i = 0; self->contacts.count == MAX_CONTACTS && i < MAX_CONTACTS; i++) {
        contact *each = self->contacts.items[i];
        other = other == NULL || each->heard_at < other->heard_at ? each : other;
    }
    if (other != NULL) {
        forget(self, other);
    }
    other = roster_add(&self->contacts, address);
    if (other != NULL) {
        other->heard_at = other->asked_at = -1;
    }
    return other;
}

static void set_datagram(dtls *self, uint64_t address, byte_reader datagram)
{
    self->context.address = address;
    self->context.datagram = datagram;
    ERR_clear_error();
}

static void write_packet(dtls *self, contact *other, const void *bytes, size_t length)
{
    set_datagram(self, other->key.id, (byte_reader){0});
    SSL_write(other->ready[0].ssl, bytes, (int)length);
}

static void finish_handshake(dtls *self, contact *other)
{
    self->handshakes -= is_accepting(other);
    SSL_free(other->ready[1].ssl);
    other->ready[1] = other->ready[0];
    other->ready[0] = (connection){.ssl = other->handshake};
    other->handshake = NULL;
    other->heard_at = other->used_at = self->context.now;
    other->asked_at = -1;
    if (other->waiting_length > 0) {
        write_packet(self, other, other->waiting, other->waiting_length);
        other->waiting_length = 0;
    }
}

static void advance_handshake(dtls *self, contact *other, byte_reader datagram)
{
    set_datagram(self, other->key.id, datagram);
    int result = SSL_do_handshake(other->handshake);
    if (result == 1) {
        finish_handshake(self, other);
    } else if (SSL_get_error(other->handshake, result) != SSL_ERROR_WANT_READ ||
               ++other->datagrams > MAX_DATAGRAMS_PER_HANDSHAKE) {
        if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_TLSV1_ALERT_UNKNOWN_PSK_IDENTITY) {
            self->refused_by = other->key.id;
        }
        end_handshake(self, other);
    }
}

static void begin_handshake(dtls *self, contact *other, SSL *ssl)
{
    end_handshake(self, other);
    other->handshake = ssl;
    other->datagrams = 0;
    other->began_at = self->context.now;
    self->handshakes += is_accepting(other);
    advance_handshake(self, other, (byte_reader){0});
}

void brm_dtls_send(dtls *self, uint64_t address, const void *bytes, size_t length)
{
    brm_time now = self->context.now;
    contact *other = length > 0 && length <= BRM_NET_MAX_PACKET ? find_or_add(self, address) : NULL;
    if (other == NULL) {
        return;
    }
    other->used_at = now;
    other->asked_at = other->asked_at < 0 ? now : other->asked_at;
    bool is_ready = other->ready[0].ssl != NULL;
    if (is_ready) {
        write_packet(self, other, bytes, length);
    } else {
        memcpy(other->waiting, bytes, length);
        other->waiting_length = length;
    }
    if (other->handshake == NULL && (!is_ready || now - other->asked_at > SUSPICIOUS_SILENCE)) {
        SSL *ssl = brm_dtls_context_make(&self->context);
        if (ssl != NULL) {
            SSL_set_connect_state(ssl);
            begin_handshake(self, other, ssl);
        }
    }
    ERR_clear_error();
}

void brm_dtls_tick(dtls *self, brm_time now)
{
    self->context.now = now;
    self->hellos_left = HELLOS_PER_UPDATE;
    self->handshakes_left = HANDSHAKES_PER_UPDATE;
    for (size_t i = self->contacts.count; i-- > 0;) {
        contact *other = self->contacts.items[i];
        if (other->handshake != NULL) {
            set_datagram(self, other->key.id, (byte_reader){0});
            if (now - other->began_at > HANDSHAKE_TIME ||
                DTLSv1_handle_timeout(other->handshake) < 0) {
                end_handshake(self, other);
                ERR_clear_error();
            }
        }
        if (other->handshake == NULL &&
            (other->ready[0].ssl == NULL || now - other->used_at > IDLE_TIME)) {
            forget(self, other);
        }
    }
}

static bool has_room_for(const dtls *self, uint64_t address)
{
    uint32_t neighbours = 0;
    for (size_t i = 0; i < self->contacts.count; i++) {
        const contact *other = self->contacts.items[i];
        neighbours += is_accepting(other) && other->key.id != address &&
                      other->key.id >> PORT_BITS == address >> PORT_BITS;
    }
    return neighbours < MAX_HANDSHAKES_PER_IP && self->handshakes_left > 0;
}

static void end_oldest_handshake(dtls *self)
{
    contact *oldest = NULL;
    for (size_t i = 0; i < self->contacts.count; i++) {
        contact *other = self->contacts.items[i];
        if (is_accepting(other) && (oldest == NULL || other->began_at < oldest->began_at)) {
            oldest = other;
        }
    }
    if (oldest != NULL) {
        end_handshake(self, oldest);
    }
}

// Nothing is kept until the sender returns a cookie, which shows that the address is its own.
static void listen_to(dtls *self, uint64_t address, byte_reader hello)
{
    if (self->hellos_left == 0 || (self->hellos_left--, !has_room_for(self, address))) {
        self->strangers++;
        return;
    }
    self->listener =
        self->listener != NULL ? self->listener : brm_dtls_context_make(&self->context);
    set_datagram(self, address, hello);
    if (self->listener == NULL || DTLSv1_listen(self->listener, self->unused_address) <= 0) {
        self->strangers += ERR_peek_error() != 0;
        return;
    }
    if (self->handshakes >= MAX_HANDSHAKES) {
        end_oldest_handshake(self);
    }
    contact *other = find_or_add(self, address);
    if (other != NULL) {
        self->handshakes_left--;
        begin_handshake(self, other, self->listener);
        self->listener = NULL;
    }
}

static void take_hello(dtls *self, uint64_t address, contact *other, byte_reader hello)
{
    int order = 1;
    if (other != NULL && other->handshake != NULL) {
        unsigned char random[SSL3_RANDOM_SIZE];
        SSL_get_client_random(other->handshake, random, sizeof random);
        order = memcmp(hello.next + RANDOM_AT, random, sizeof random);
    }
    // When two machines call each other at once, the one with the lesser random number answers.
    if (order == 0 && is_accepting(other)) {
        advance_handshake(self, other, hello);
    } else if (order > 0 || is_accepting(other)) {
        listen_to(self, address, hello);
    }
}

static uint64_t sequence_of(byte_reader record)
{
    uint64_t sequence = 0;
    for (size_t i = SEQUENCE_AT; i < SEQUENCE_AT + 6 && i < record.left; i++) {
        sequence = sequence << 8 | record.next[i];
    }
    return sequence;
}

static void note_sequence(connection *link, uint64_t sequence)
{
    if (sequence > link->newest) {
        link->seen = sequence - link->newest < WINDOW ? link->seen << (sequence - link->newest) : 0;
        link->newest = sequence;
    }
    link->seen |= link->newest - sequence < WINDOW ? UINT64_C(1) << (link->newest - sequence) : 0;
}

static bool has_come(const connection *link, uint64_t sequence)
{
    uint64_t age = link->newest - sequence;
    return sequence <= link->newest && (age >= WINDOW || (link->seen >> age & 1));
}

static bool is_plain(byte_reader record)
{
    return record.next[EPOCH_AT] == 0 && record.next[EPOCH_AT + 1] == 0;
}

// The encrypted record that ends a datagram: a packet alone, or the last word of a handshake. Empty
// if there is none. OpenSSL 3.0 ends a connection on a record too short to hold its tag, which
// anyone can forge, so it is shown nothing else.
static byte_reader sealed_record(byte_reader datagram)
{
    while (datagram.left > RECORD_HEADER) {
        size_t length = (size_t)datagram.next[LENGTH_AT] << 8 | datagram.next[LENGTH_AT + 1];
        if (!is_plain(datagram)) {
            bool is_whole = length > TAG_SIZE && RECORD_HEADER + length == datagram.left;
            return is_whole ? datagram : (byte_reader){0};
        }
        take_bytes(&datagram, RECORD_HEADER + length);
    }
    return (byte_reader){0};
}

// Returns the length of the packet, or 0 if there was none.
static size_t read_packet(dtls *self, uint64_t address, connection *link, byte_reader datagram,
                          uint8_t packet[LARGEST_DATAGRAM])
{
    set_datagram(self, address, datagram);
    int length = link->ssl != NULL ? SSL_read(link->ssl, packet, LARGEST_DATAGRAM) : 0;
    if (length > 0) {
        note_sequence(link, sequence_of(datagram));
    } else if (link->ssl != NULL && SSL_get_error(link->ssl, length) != SSL_ERROR_WANT_READ) {
        SSL_free(link->ssl);
        *link = (connection){0};
    }
    return length > 0 ? (size_t)length : 0;
}

static bool is_record(byte_reader datagram)
{
    return datagram.left > RECORD_HEADER && datagram.next[0] >= SSL3_RT_CHANGE_CIPHER_SPEC &&
           datagram.next[0] <= SSL3_RT_APPLICATION_DATA && datagram.next[1] == DTLS1_VERSION_MAJOR;
}

static bool is_hello(byte_reader record)
{
    return record.left >= RANDOM_AT + SSL3_RANDOM_SIZE && record.next[0] == SSL3_RT_HANDSHAKE &&
           is_plain(record) && record.next[RECORD_HEADER] == SSL3_MT_CLIENT_HELLO;
}

static void take_sealed(dtls *self, contact *other, byte_reader datagram, datagram_fn receive,
                        void *context)
{
    uint8_t packet[LARGEST_DATAGRAM];
    size_t length = 0;
    byte_reader record = sealed_record(datagram);
    for (size_t i = 0; i < 2 && length == 0 && record.left > 0 && record.left <= LARGEST_DATAGRAM;
         i++) {
        length = read_packet(self, other->key.id, &other->ready[i], record, packet);
    }
    if (length > 0) {
        other->heard_at = other->used_at = self->context.now;
        other->asked_at = -1;
        receive(context, other->key.id, packet, length);
        return;
    }
    // The end of a handshake may come twice, and a packet may overtake it.
    bool is_data = is_record(datagram) && datagram.next[0] == SSL3_RT_APPLICATION_DATA;
    bool is_handshake = is_record(datagram) && !is_data && datagram.next[0] != SSL3_RT_ALERT;
    if (is_data && has_come(&other->ready[0], sequence_of(datagram))) {
        self->replayed++;
    } else if (!is_handshake && other->handshake == NULL) {
        self->altered++;
    }
}

bool brm_dtls_take(dtls *self, uint64_t address, byte_reader datagram, datagram_fn receive,
                   void *context)
{
    contact *other = roster_find(&self->contacts, address);
    bool is_sound = is_record(datagram) && datagram.left <= LARGEST_DATAGRAM;
    bool is_ready = other != NULL && other->ready[0].ssl != NULL;
    bool has_handshake = other != NULL && other->handshake != NULL;
    if (is_sound && is_hello(datagram)) {
        take_hello(self, address, other, datagram);
    } else if (is_sound && has_handshake && datagram.next[0] != SSL3_RT_APPLICATION_DATA) {
        advance_handshake(self, other, datagram);
    } else if (is_ready) {
        take_sealed(self, other, datagram, receive, context);
    } else {
        self->strangers += !(is_sound && has_handshake);
    }
    ERR_clear_error();
    return is_ready || is_record(datagram);
}
