#include "lang/unicode.h"

typedef struct range {
    uint32_t first, last;
} range;

#define IS_AMONG(point, ranges) is_among(point, ranges, sizeof(ranges) / sizeof *(ranges))

static bool is_among(uint32_t point, const range *ranges, size_t count)
{
    for (size_t i = 0; i < count && ranges[i].first <= point; i++) {
        if (point <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

// Listing the blocks of punctuation and symbols is short, and admits scripts that are yet to come.
bool brm_is_name_point(uint32_t point)
{
    static const range not_letters[] = {
        {0x80, 0xA9},     {0xAB, 0xB4},       {0xB6, 0xB9},          {0xBB, 0xBF},
        {0xD7, 0xD7},     {0xF7, 0xF7},       {0x37E, 0x37E},        {0x60C, 0x60C},
        {0x61B, 0x61F},   {0x1680, 0x1680},   {0x2000, 0x200B},      {0x200E, 0x206F},
        {0x20A0, 0x20CF}, {0x2190, 0x2BFF},   {0x2E00, 0x2E7F},      {0x3000, 0x3004},
        {0x3008, 0x3020}, {0xD800, 0xF8FF},   {0xFE10, 0xFE1F},      {0xFE30, 0xFE6F},
        {0xFEFF, 0xFF0F}, {0xFF1A, 0xFF20},   {0xFF3B, 0xFF40},      {0xFF5B, 0xFF65},
        {0xFFE0, 0xFFFF}, {0x1F000, 0x1FBFF}, {0xE0000, UINT32_MAX},
    };
    if (point < 0x80) {
        return (point | 0x20) - 'a' < 26 || point - '0' < 10 || point == '_';
    }
    return !IS_AMONG(point, not_letters);
}

// With the spaces that arrive by pasting or from an input method, and a BOM left by joining files.
bool brm_is_blank_point(uint32_t point)
{
    static const range blanks[] = {
        {'\t', '\t'},     {' ', ' '},       {0xA0, 0xA0},     {0x2000, 0x200B},
        {0x202F, 0x202F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
    };
    return IS_AMONG(point, blanks);
}

bool brm_is_control_point(uint32_t point)
{
    static const range controls[] = {
        {0, 0x1F},        {0x7F, 0x9F},     {0x61C, 0x61C},
        {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069},
    };
    return IS_AMONG(point, controls);
}

uint32_t brm_point_width(uint32_t point)
{
    static const range marks[] = {
        {0x300, 0x36F},   {0x591, 0x5BD},   {0x64B, 0x65F},   {0xE34, 0xE3A},   {0xE47, 0xE4E},
        {0x200B, 0x200D}, {0x20D0, 0x20FF}, {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF},
    };
    static const range wide[] = {
        {0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
        {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},
        {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD},
    };
    if (IS_AMONG(point, marks)) {
        return 0;
    }
    return IS_AMONG(point, wide) ? 2 : 1;
}
