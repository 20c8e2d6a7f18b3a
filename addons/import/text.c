#include "text.h"

#include <math.h>
#include <string.h>

#include "../../src/util/utf8.h"
#include "../../src/util/value_text.h"

bool bri_is(const char *text, const char *other)
{
    return text && strcmp(text, other) == 0;
}

bool bri_is_blank(const char *text)
{
    return !text || !text[strspn(text, BRI_SPACES)];
}

bool bri_starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool bri_ends_with(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) &&
           bri_is(text + strlen(text) - strlen(suffix), suffix);
}

bool bri_is_one_of(const char *text, const char *words)
{
    while (text && *words) {
        size_t length = strcspn(words, " ");
        if (strncmp(text, words, length) == 0 && !text[length]) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

const char *bri_look_up(const char *text, const char *const (*pairs)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bri_is_one_of(text, pairs[i][0])) {
            return pairs[i][1];
        }
    }
    return NULL;
}

static int lower(char c)
{
    return bri_is_upper(c) ? c - 'A' + 'a' : c;
}

bool bri_is_alike(const char *text, const char *other)
{
    for (; text; text++, other++) {
        text += strspn(text, " ");
        other += strspn(other, " ");
        if (!*text || lower(*text) != lower(*other)) {
            return !*text && !*other;
        }
    }
    return false;
}

bool bri_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool bri_is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

bool bri_is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

char *bri_trim(bri_job *job, const char *text, size_t length)
{
    for (; length && strchr(BRI_SPACES, *text); length--) {
        text++;
    }
    while (length && strchr(BRI_SPACES, text[length - 1])) {
        length--;
    }
    return bri_copy(job, text, length);
}

const char *bri_last_part(const char *dotted)
{
    const char *dot = strrchr(dotted, '.');
    return dot && dot[1] ? dot + 1 : dotted;
}

bool bri_has_extension(bri_job *job, const char *path, const char *words)
{
    char *extension = bri_format(job, "%s", bri_last_part(path));
    for (char *c = extension; *c; c++) {
        *c = (char)lower(*c);
    }
    return bri_is_one_of(extension, words);
}

uint32_t bri_next_code_point(const char **text)
{
    unsigned char lead = (unsigned char)**text;
    size_t length = 0;
    uint32_t code = brm_utf8_next(*text, SIZE_MAX, &length);
    if (code == BRM_NOT_UTF8 && lead >= 0xC2 && lead <= 0xF4) {
        // A character that was cut short is one mistake, not one for each byte.
        while (length < 3 && brm_is_continuation_byte((*text)[length])) {
            length++;
        }
    }
    *text += length;
    return code == BRM_NOT_UTF8 ? 0xFFFD : code;
}

bool bri_is_unprintable(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x2028 && code_point <= 0x202E) ||
           (code_point >= 0x2066 && code_point <= 0x2069) || code_point == 0xFEFF ||
           code_point == 0xFFFD;
}

void bri_advance(brm_position *position, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
            position->line++;
            position->column = 1;
        } else if (!brm_is_continuation_byte(text[i])) {
            position->column++;
        }
    }
}

static size_t scan_digits(const char **text, double *value)
{
    size_t count = 0;
    for (; bri_is_digit(**text); ++*text, count++) {
        *value = *value * 10 + (**text - '0');
    }
    return count;
}

static double scan_sign(const char **text)
{
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

size_t bri_scan_number(const char *text, double *value)
{
    const char *end = text;
    double sign = scan_sign(&end);
    double digits = 0;
    size_t whole = scan_digits(&end, &digits);
    size_t decimals = 0;
    if (end[0] == '.' && end[1] != '.') {
        end++;
        decimals = scan_digits(&end, &digits);
    }
    double power = -(double)decimals;
    if (*end == 'e' || *end == 'E') {
        const char *after = end + 1;
        double exponent = 0;
        double exponent_sign = scan_sign(&after);
        if (scan_digits(&after, &exponent)) {
            power += exponent_sign * exponent;
            end = after;
        }
    }
    *value = sign * (power < 0 ? digits / pow(10, -power) : digits * pow(10, power));
    if (isnan(*value)) {
        *value = 0;
    }
    return whole + decimals ? (size_t)(end - text) : 0;
}

bool bri_parse_number(const char *text, double *value)
{
    size_t length = bri_scan_number(text, value);
    return length && !text[length];
}

const char *bri_numeral(bri_job *job, double value, int digits)
{
    return bri_format(job, "%s", brm_number_to_text(value == 0 ? 0 : value, digits).text);
}
