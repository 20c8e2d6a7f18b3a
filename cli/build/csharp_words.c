#include "csharp_words.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../../addons/support/values.h"
#include "../../src/util/utf8.h"
#include "../files.h"
#include "../report.h"

#define TEXT(self, ...) cli_c_keep((self)->names, cli_format(__VA_ARGS__))

static const char keywords[] =
    " abstract as base bool break byte case catch char checked class const continue decimal"
    " default delegate do double else enum event explicit extern false finally fixed float for"
    " foreach goto if implicit in int interface internal is lock long namespace new null object"
    " operator out override params private protected public readonly ref return sbyte sealed short"
    " sizeof stackalloc static string struct switch this throw true try typeof uint ulong"
    " unchecked unsafe ushort using virtual void volatile while ";

// What every object has, and what the written class does.
static const char inherited[] =
    " Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString ";
static const char written[] = " Bind Default Events ILeaves Register Trees Variables ";

static bool is_among(const char *words, const char *word, size_t length)
{
    for (const char *at = words; at[1] != '\0'; at = strchr(at + 1, ' ')) {
        if (strncmp(at + 1, word, length) == 0 && at[1 + length] == ' ') {
            return true;
        }
    }
    return false;
}

static const char *join_words(const cli_csharp *self, const char *name, bool is_capital)
{
    char *joined = cli_format("%s", name);
    size_t length = 0;
    for (const char *at = name; *at; at++) {
        bool is_start = length == 0 ? is_capital : at[-1] == '_';
        if (*at != '_') {
            int letter = (unsigned char)*at;
            joined[length] = (char)(is_start      ? toupper(letter)
                                    : length == 0 ? tolower(letter)
                                                  : letter);
            length++;
        }
    }
    joined[length] = '\0';
    const char *word = cli_c_word(self->names, cli_c_keep(self->names, joined));
    return length == 0 || isdigit((unsigned char)*word) ? TEXT(self, "_%s", word) : word;
}

const char *cli_csharp_pascal(const cli_csharp *self, const char *name, const char *outer)
{
    const char *word = join_words(self, name, true);
    bool is_taken = strcmp(word, outer) == 0 || is_among(inherited, word, strlen(word)) ||
                    (outer == self->class_name && is_among(written, word, strlen(word)));
    return is_taken ? TEXT(self, "%s_", word) : word;
}

const char *cli_csharp_camel(const cli_csharp *self, const char *name)
{
    const char *word = join_words(self, name, false);
    return is_among(keywords, word, strlen(word)) ? TEXT(self, "@%s", word) : word;
}

const char *cli_csharp_string(const cli_csharp *self, const char *text)
{
    brm_buffer literal = {0};
    cli_append(&literal, "\"", 1);
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t point = brm_utf8_next(text, length, &at);
        bool is_plain = point >= ' ' && point <= '~' && point != '"' && point != '\\';
        char piece[16];
        int size = snprintf(piece, sizeof piece,
                            is_plain          ? "%c"
                            : point <= 0xffff ? "\\u%04x"
                                              : "\\U%08x",
                            point);
        cli_append(&literal, piece, (size_t)size);
    }
    cli_append(&literal, "\"", 1);
    return cli_c_keep(self->names, literal.bytes);
}

const char *cli_csharp_type(const cli_csharp *self, const brm_param_info *type)
{
    static const char *const plain[] = {
        [BRM_BOOL] = "bool",
        [BRM_INT] = "int",
        [BRM_FLOAT] = "float",
        [BRM_STRING] = "string",
        [BRM_VEC3] = "vec3_",
        [BRM_ENTITY] = "global::Bramble.Entity",
        [BRM_DURATION] = "global::System.TimeSpan",
    };
    if (type->type == BRM_LIST) {
        return TEXT(self, "global::System.Collections.Generic.List<%s>",
                    cli_csharp_type(self, brm_aggregate_field(type->aggregate, 0)));
    }
    if (type->type < BRM_ENUM) {
        return plain[type->type];
    }

    return TEXT(self, "%s.%s", self->full_name,
                cli_csharp_pascal(self, name_of_type(type), self->class_name));
}

static const char *spell_float(const cli_csharp *self, float number)
{
    if (isinf(number)) {
        return number > 0 ? "float.PositiveInfinity" : "float.NegativeInfinity";
    }
    return TEXT(self, "%.9gf", (double)number);
}

static const char *spell_items(const cli_csharp *self, const brm_param_info *type, brm_value value)
{
    brm_buffer items = {0};
    cli_append(&items, "", 0);
    for (uint32_t i = 0; i < brm_count_items(value); i++) {
        const char *item =
            cli_csharp_value(self, brm_aggregate_field(type->aggregate, i), brm_get_item(value, i));
        cli_append(&items, ", ", i > 0 ? 2 : 0);
        cli_append(&items, item, strlen(item));
    }
    return TEXT(self, type->type == BRM_LIST ? "new %s { %s }" : "new %s(%s)",
                cli_csharp_type(self, type), cli_c_keep(self->names, items.bytes));
}

const char *cli_csharp_value(const cli_csharp *self, const brm_param_info *type, brm_value value)
{
    switch (type->type) {
    case BRM_BOOL:
        return value.as_bool ? "true" : "false";
    case BRM_INT:
        return TEXT(self, "%" PRId32, value.as_int);
    case BRM_FLOAT:
        return spell_float(self, value.as_float);
    case BRM_STRING:
        return cli_csharp_string(self, value.as_string);
    case BRM_VEC3:
        return TEXT(self, "new vec3_(%s, %s, %s)", spell_float(self, value.as_vec3.x),
                    spell_float(self, value.as_vec3.y), spell_float(self, value.as_vec3.z));
    case BRM_ENTITY:
        return "global::Bramble.Entity.None";
    case BRM_DURATION: // a TimeSpan counts tenths of a microsecond
        if (value.as_duration > INT64_MAX / 10 || value.as_duration < INT64_MIN / 10) {
            return TEXT(self, "global::System.TimeSpan.%sValue",
                        value.as_duration > 0 ? "Max" : "Min");
        }
        return TEXT(self, "new global::System.TimeSpan(%" PRId64 ")", value.as_duration * 10);
    case BRM_ENUM:
        return TEXT(self, "%s.%s", cli_csharp_type(self, type),
                    cli_csharp_pascal(self, type->enumeration->members[value.as_int], ""));
    default:
        return spell_items(self, type, value);
    }
}

const char *cli_csharp_name_problem(const char *name)
{
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, ".");
        if (!isalpha((unsigned char)*part)) {
            return "must start with an ASCII letter, and have one after each dot";
        }
        for (size_t i = 0; i < length; i++) {
            if (!isalnum((unsigned char)part[i]) && part[i] != '_') {
                return "may hold only ASCII letters, digits, `_` and dots";
            }
        }
        if (is_among(keywords, part, length)) {
            return "holds a keyword of C#";
        }
        if (part[length] == '\0') {
            bool is_taken = is_among(written, part, length) || strcmp(name, "Bramble") == 0 ||
                            strcmp(name, "System") == 0;
            return is_taken ? "would clash with a name that the code needs" : NULL;
        }
        part += length;
    }
}
