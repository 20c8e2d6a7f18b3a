// How far apart two names are, for "did you mean".
#ifndef BRM_UTIL_EDIT_DISTANCE_H
#define BRM_UTIL_EDIT_DISTANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BRM_LONGEST_COMPARED 64

static inline size_t brm_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline bool brm_is_same_letter(char a, char b)
{
    int letter = a | 0x20;
    return a == b || (letter == (b | 0x20) && letter >= 'a' && letter <= 'z');
}

// Edits from one to the other, a swap of neighbours being one and a change of case none. Neither
// length may be over BRM_LONGEST_COMPARED.
static inline size_t brm_edit_distance(const char *a, size_t a_length, const char *b,
                                       size_t b_length)
{
    uint8_t rows[3][BRM_LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = (uint8_t)j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t cost = brm_least(brm_least(above[j], row[j - 1]) + 1,
                                    (size_t)above[j - 1] + !brm_is_same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && brm_is_same_letter(a[i - 1], b[j - 2]) &&
                brm_is_same_letter(a[i - 2], b[j - 1])) {
                cost = brm_least(cost, (size_t)rows[(i + 1) % 3][j - 2] + 1);
            }
            row[j] = (uint8_t)cost;
        }
    }
    return rows[a_length % 3][b_length];
}

#endif
