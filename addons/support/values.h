// Any value, lists and structs included: copies of one, and its text as a brain's test writes it.
#ifndef SUPPORT_VALUES_H
#define SUPPORT_VALUES_H

#include "../../src/util/buffer.h"
#include "../../src/util/value_text.h"
#include "bramble/tools.h"

// The name and type of a declaration, or of a local.
#define TYPE_OF(typed)                                                    \
    ((brm_param_info){(typed)->name, (typed)->type, (typed)->enumeration, \
                      .aggregate = (typed)->aggregate})

static inline bool has_items(brm_type type)
{
    return type == BRM_LIST || type == BRM_STRUCT;
}

static inline const char *name_of_type(const brm_param_info *type)
{
    return type->aggregate != NULL     ? brm_aggregate_name(type->aggregate)
           : type->enumeration != NULL ? type->enumeration->name
                                       : brm_type_name(type->type);
}

// It points into no program, so a struct's is one with no field given.
static inline brm_value zero_of_type(brm_type type)
{
    brm_value zero;
    memset(&zero, 0, sizeof zero);
    zero.type = type;
    return type == BRM_STRING ? brm_string("") : zero;
}

// As `==` has it. They are of one type.
static inline bool values_are_equal(brm_value a, brm_value b)
{
    bool are_equal = brm_count_items(a) == brm_count_items(b);
    for (uint32_t i = 0; are_equal && i < brm_count_items(a); i++) {
        are_equal = values_are_equal(brm_get_item(a, i), brm_get_item(b, i));
    }
    switch (a.type) {
    case BRM_BOOL:
        return a.as_bool == b.as_bool;
    case BRM_INT:
    case BRM_ENUM:
        return a.as_int == b.as_int;
    case BRM_FLOAT:
        return a.as_float == b.as_float;
    case BRM_STRING:
        return strcmp(a.as_string, b.as_string) == 0;
    case BRM_VEC3:
        return a.as_vec3.x == b.as_vec3.x && a.as_vec3.y == b.as_vec3.y &&
               a.as_vec3.z == b.as_vec3.z;
    case BRM_ENTITY:
    case BRM_DURATION:
        return a.as_entity == b.as_entity;
    default:
        return are_equal;
    }
}

// The bytes that a copy of its string or its items takes.
static inline size_t size_of_copy(brm_value value)
{
    size_t size = value.type == BRM_STRING ? (strlen(value.as_string) / 8 + 1) * 8 : 0;
    for (uint32_t i = 0; i < brm_count_items(value); i++) {
        size += sizeof value + size_of_copy(brm_get_item(value, i));
    }
    return size;
}

// A copy that points only into `*room`, which is aligned and moves on.
static inline brm_value copy_value(brm_value value, char **room)
{
    char *start = *room;
    uint32_t count = brm_count_items(value);
    if (value.type == BRM_STRING) {
        *room += size_of_copy(value);
        return brm_string(
            (const char *)memcpy(start, value.as_string, strlen(value.as_string) + 1));
    }
    brm_value *items = (brm_value *)(void *)start;
    *room += count * sizeof value;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = copy_value(brm_get_item(value, i), room);
    }
    return !has_items(value.type)   ? value
           : value.type == BRM_LIST ? brm_list(items, count)
                                    : brm_struct(items, count);
}

// Where text goes. `add` returns false once it wants no more.
typedef struct text_sink {
    bool (*add)(void *context, const char *text, size_t length);
    void *context;
} text_sink;

static inline bool add_to_buffer(void *buffer, const char *text, size_t length)
{
    return brm_buffer_add(buffer, text, length);
}

static inline bool write_word(text_sink to, const char *word)
{
    return to.add(to.context, word, strlen(word));
}

static inline bool write_quoted(text_sink to, const char *string)
{
    bool goes_on = write_word(to, "\"");
    for (; goes_on && *string != '\0'; string++) {
        char escape[16] = {'\\', *string};
        bool is_control = (unsigned char)*string < ' ' || *string == 0x7f;
        if (is_control) {
            snprintf(escape, sizeof escape, "\\u{%X}", (unsigned)*string);
        }
        goes_on = write_word(to, escape + !(is_control || *string == '"' || *string == '\\'));
    }
    return goes_on && write_word(to, "\"");
}

// `[stack(kind: "wood", owner: entity(7))]`. Returns whether all was taken.
static inline bool write_value(text_sink to, brm_value value, const brm_param_info *type)
{
    if (value.type == BRM_STRING) {
        return write_quoted(to, value.as_string);
    }
    if (value.type == BRM_ENUM && type->enumeration != NULL &&
        (uint32_t)value.as_int < type->enumeration->member_count) {
        return write_word(to, type->enumeration->members[value.as_int]);
    }
    if (!has_items(value.type)) {
        bool is_entity = value.type == BRM_ENTITY && value.as_entity != 0;
        return write_word(to, is_entity ? "entity(" : "") &&
               write_word(to, brm_value_to_text(value).text) &&
               write_word(to, is_entity ? ")" : "");
    }
    bool is_list = value.type == BRM_LIST;
    bool goes_on =
        write_word(to, is_list ? "" : name_of_type(type)) && write_word(to, is_list ? "[" : "(");
    const brm_param_info *item;
    for (uint32_t i = 0; goes_on && i < brm_count_items(value) &&
                         (item = brm_aggregate_field(type->aggregate, i)) != NULL;
         i++) {
        goes_on = write_word(to, i > 0 ? ", " : "") && write_word(to, item->name) &&
                  write_word(to, is_list ? "" : ": ") &&
                  write_value(to, brm_get_item(value, i), item);
    }
    return goes_on && write_word(to, is_list ? "]" : ")");
}

static inline void add_value_text(brm_buffer *text, brm_value value, const brm_param_info *type)
{
    write_value((text_sink){add_to_buffer, text}, value, type);
}

static inline void add_words(brm_buffer *text, const char *first, const char *second,
                             const char *third)
{
    brm_buffer_add_string(text, first);
    brm_buffer_add_string(text, second);
    brm_buffer_add_string(text, third);
}

static inline bool declares_type(brm_buffer *text, const char *start, const char *name)
{
    for (const char *at = brm_buffer_string(text); (at = strstr(at, start)) != NULL;) {
        at += strlen(start);
        if (strncmp(at, name, strlen(name)) == 0 && at[strlen(name)] == ' ') {
            return true;
        }
    }
    return false;
}

// Adds the enums and structs that a type needs, and that the text lacks, to the text of a brain.
static inline void declare_type(brm_buffer *text, const brm_param_info *type)
{
    const char *start = type->type == BRM_ENUM ? "\nenum " : "\nstruct ";
    const brm_param_info *field = brm_aggregate_field(type->aggregate, 0);
    if (type->type == BRM_LIST) {
        declare_type(text, field);
    }
    if ((type->type != BRM_ENUM && type->type != BRM_STRUCT) ||
        declares_type(text, start, name_of_type(type))) {
        return;
    }
    for (uint32_t i = 0; (field = brm_aggregate_field(type->aggregate, i)) != NULL; i++) {
        declare_type(text, field);
    }
    add_words(text, start, name_of_type(type), " { ");
    for (uint32_t i = 0; type->enumeration != NULL && i < type->enumeration->member_count; i++) {
        add_words(text, i > 0 ? ", " : "", type->enumeration->members[i], "");
    }
    for (uint32_t i = 0; (field = brm_aggregate_field(type->aggregate, i)) != NULL; i++) {
        add_words(text, i > 0 ? ", " : "", field->name, ": ");
        add_words(text, name_of_type(field), " = ", "");
        add_value_text(text, brm_get_item(brm_aggregate_zero(type->aggregate), i), field);
    }
    brm_buffer_add_string(text, " }\n");
}

// Has the compiler read a constant, as a test's `set` does. The value lasts as long as the suite,
// which is NULL if the text is not one of that type. `def` gives the allocator, and where errors
// go.
static inline brm_suite *read_value(const char *text, const brm_param_info *type,
                                    brm_compile_def def, brm_value *value)
{
    brm_buffer brain = {.allocator = &def.allocator};
    brm_suite *suite = NULL;
    declare_type(&brain, type);
    add_words(&brain, "var _value_: ", name_of_type(type), "\ntree _tree_ { idle }\n");
    add_words(&brain, "test \"value\" { set _value_ = (", text, "\n); step; expect true }\n");
    def.size = sizeof def;
    def.source = (brm_source){"value", brm_buffer_string(&brain), 0};
    if (!brain.failed && brm_suite_create(&def, &suite) == BRM_OK &&
        brm_suite_test(suite, 1) == NULL && brm_test_line_at(brm_suite_test(suite, 0), 3) == NULL) {
        *value = brm_test_line_at(brm_suite_test(suite, 0), 0)->value;
    } else {
        brm_suite_destroy(suite);
        suite = NULL;
    }
    brm_buffer_free(&brain);
    return suite;
}

#endif
