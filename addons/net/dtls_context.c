// OpenSSL's settings and callbacks.
#include "dtls_context.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>

// With a key exchange, a code that leaks later opens no recording.
#define CIPHER "ECDHE-PSK-CHACHA20-POLY1305"
#define COOKIE_PERIOD (30 * BRM_SECOND)

enum {
    COOKIE_SIZE = 16,
    LARGEST_DATAGRAM = 1252,
    FIRST_WAIT_US = 200000,
    LONGEST_WAIT_US = 800000,
    // What a stranger can make OpenSSL set aside for a message. It raises this to one record.
    LARGEST_HANDSHAKE_MESSAGE = 1024,
};

static int write_datagram(BIO *bio, const char *bytes, int length)
{
    const dtls_context *context = BIO_get_data(bio);
    context->send(context->send_context, context->address, bytes, (size_t)length);
    return length;
}

static int read_datagram(BIO *bio, char *bytes, int room)
{
    dtls_context *context = BIO_get_data(bio);
    byte_reader datagram = context->datagram;
    context->datagram = (byte_reader){0};
    BIO_clear_retry_flags(bio);
    if (datagram.left == 0 || datagram.left > (size_t)room) {
        BIO_set_retry_read(bio);
        return -1;
    }
    memcpy(bytes, datagram.next, datagram.left);
    return (int)datagram.left;
}

static long control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static dtls_context *context_of(const SSL *ssl)
{
    return SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl));
}

static bool compute_cookie(const dtls_context *context, brm_time now, unsigned char *cookie)
{
    unsigned char facts[16];
    unsigned char digest[EVP_MAX_MD_SIZE];
    brm_store_fixed(facts, context->address, 8);
    brm_store_fixed(facts + 8, (uint64_t)((now + COOKIE_PERIOD) / COOKIE_PERIOD), 8);
    if (HMAC(EVP_sha256(), context->cookie_secret, sizeof context->cookie_secret, facts,
             sizeof facts, digest, NULL) == NULL) {
        return false;
    }
    memcpy(cookie, digest, COOKIE_SIZE);
    return true;
}

static int make_cookie(SSL *ssl, unsigned char *cookie, unsigned *length)
{
    *length = COOKIE_SIZE;
    return compute_cookie(context_of(ssl), context_of(ssl)->now, cookie);
}

static int check_cookie(SSL *ssl, const unsigned char *cookie, unsigned length)
{
    const dtls_context *context = context_of(ssl);
    unsigned char right[COOKIE_SIZE];
    for (brm_time age = 0; length == COOKIE_SIZE && age <= COOKIE_PERIOD; age += COOKIE_PERIOD) {
        if (compute_cookie(context, context->now - age, right) &&
            CRYPTO_memcmp(cookie, right, COOKIE_SIZE) == 0) {
            return 1;
        }
    }
    return 0;
}

static unsigned give_key(const shared_key *key, unsigned char *secret, unsigned room)
{
    if (room < sizeof key->secret) {
        return 0;
    }
    memcpy(secret, key->secret, sizeof key->secret);
    return sizeof key->secret;
}

static unsigned offer_key(SSL *ssl, const char *hint, char *name, unsigned name_room,
                          unsigned char *secret, unsigned room)
{
    const shared_key *key = &context_of(ssl)->key;
    (void)hint;
    snprintf(name, name_room, "%s", key->name);
    return give_key(key, secret, room);
}

static unsigned look_key_up(SSL *ssl, const char *name, unsigned char *secret, unsigned room)
{
    dtls_context *context = context_of(ssl);
    if (name == NULL || strcmp(name, context->key.name) != 0) {
        context->wrong_codes++;
        return 0;
    }
    return give_key(&context->key, secret, room);
}

// OpenSSL's own first wait is a second, which is all that a takeover has.
static unsigned next_wait(SSL *ssl, unsigned last_us)
{
    (void)ssl;
    return last_us == 0 ? FIRST_WAIT_US : last_us < LONGEST_WAIT_US ? 2 * last_us : last_us;
}

bool brm_dtls_context_open(dtls_context *context, const char *code)
{
    SSL_CTX *settings = context->settings = SSL_CTX_new(DTLS_method());
    BIO_METHOD *method = context->method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "datagram");
    if (settings == NULL || method == NULL) {
        return false;
    }
    SSL_CTX_set_options(settings, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_session_cache_mode(settings, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_max_cert_list(settings, LARGEST_HANDSHAKE_MESSAGE);
    SSL_CTX_set_cookie_generate_cb(settings, make_cookie);
    SSL_CTX_set_cookie_verify_cb(settings, check_cookie);
    SSL_CTX_set_psk_client_callback(settings, offer_key);
    SSL_CTX_set_psk_server_callback(settings, look_key_up);
    return SSL_CTX_set_app_data(settings, context) &&
           SSL_CTX_set_min_proto_version(settings, DTLS1_2_VERSION) &&
           SSL_CTX_set_max_proto_version(settings, DTLS1_2_VERSION) &&
           SSL_CTX_set_cipher_list(settings, CIPHER) &&
           SSL_CTX_set1_groups_list(settings, "X25519") &&
           BIO_meth_set_write(method, write_datagram) && BIO_meth_set_read(method, read_datagram) &&
           BIO_meth_set_ctrl(method, control) &&
           RAND_bytes(context->cookie_secret, sizeof context->cookie_secret) == 1 &&
           brm_join_code_key(code, &context->key);
}

void brm_dtls_context_close(dtls_context *context)
{
    SSL_CTX_free(context->settings);
    BIO_meth_free(context->method);
    OPENSSL_cleanse(context, sizeof *context);
}

SSL *brm_dtls_context_make(dtls_context *context)
{
    SSL *ssl = SSL_new(context->settings);
    BIO *bio = BIO_new(context->method);
    if (ssl == NULL || bio == NULL) {
        SSL_free(ssl);
        BIO_free(bio);
        return NULL;
    }
    BIO_set_data(bio, context);
    SSL_set_bio(ssl, bio, bio);
    SSL_set_mtu(ssl, LARGEST_DATAGRAM);
    DTLS_set_timer_cb(ssl, next_wait);
    return ssl;
}
