// As much of Unicode as reading and showing a brain needs.
#ifndef BRM_LANG_UNICODE_H
#define BRM_LANG_UNICODE_H

#include "util/utf8.h"

bool brm_is_name_point(uint32_t point);
bool brm_is_blank_point(uint32_t point);

// Whether a terminal would obey it rather than show it.
bool brm_is_control_point(uint32_t point);

// The cells that it takes in a terminal: 0, 1 or 2.
uint32_t brm_point_width(uint32_t point);

static inline bool brm_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool brm_is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

#endif
