// Making and reading join codes, and deriving their keys.
#include "join_code.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <string.h>

enum {
    GROUP = 5,
    SYMBOLS = 4 * GROUP,
};

static const char alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

static void write_code(const unsigned char symbols[SYMBOLS], char *code)
{
    for (size_t i = 0; i < SYMBOLS; i++) {
        *code++ = alphabet[symbols[i] % 32];
        if (i % GROUP == GROUP - 1) {
            *code++ = i < SYMBOLS - 1 ? '-' : '\0';
        }
    }
}

brm_result brm_enet_make_code(char code[BRM_JOIN_CODE_SIZE])
{
    unsigned char symbols[SYMBOLS];
    if (code == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *code = '\0';
    if (RAND_bytes(symbols, sizeof symbols) != 1) {
        return BRM_ERROR_IO;
    }
    write_code(symbols, code);
    return BRM_OK;
}

// Letters that look like digits stand for them. NULL if it is no symbol.
static const char *find_symbol(int letter)
{
    letter += letter >= 'a' && letter <= 'z' ? 'A' - 'a' : 0;
    return strchr(alphabet, letter == 'O' ? '0' : letter == 'I' || letter == 'L' ? '1' : letter);
}

bool brm_join_code_read(const char *typed, char code[BRM_JOIN_CODE_SIZE])
{
    unsigned char symbols[SYMBOLS];
    size_t count = 0;
    bool is_blank = true;
    *code = '\0';
    for (; typed != NULL && *typed != '\0'; typed++) {
        unsigned char letter = (unsigned char)*typed;
        is_blank &= letter <= ' ';
        // Chat programs put in dashes and spaces of their own, which are not ASCII.
        if (letter <= ' ' || letter == '-' || letter >= 0x80) {
            continue;
        }
        const char *symbol = find_symbol(letter);
        if (symbol == NULL || count == SYMBOLS) {
            return false;
        }
        symbols[count++] = (unsigned char)(symbol - alphabet);
    }
    if (count == SYMBOLS) {
        write_code(symbols, code);
    }
    return count == SYMBOLS || is_blank;
}

static bool derive(const char *code, const char *purpose, unsigned char out[32])
{
    return HMAC(EVP_sha256(), purpose, (int)strlen(purpose), (const unsigned char *)code,
                strlen(code), out, NULL) != NULL;
}

bool brm_join_code_key(const char *code, shared_key *key)
{
    unsigned char name[32];
    if (!derive(code, "bramble key", key->secret) || !derive(code, "bramble name", name)) {
        return false;
    }
    for (size_t i = 0; i < sizeof key->name / 2; i++) {
        snprintf(key->name + 2 * i, 3, "%02x", name[i]);
    }
    return true;
}
