// A brain's values, as JSON writes them.
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../../addons/support/values.h"
#include "../../src/util/value_text.h"
#include "../report.h"
#include "../suggest.h"
#include "json_file.h"

#define LARGEST_EXACT_DOUBLE 0x1p53

bool cli_json_whole(const cli_json *json, cli_json_place place, int64_t low, int64_t high,
                    int64_t *number)
{
    const json_t *value = cli_json_at(json, place);
    double real = json_real_value(value);
    // Some writers put ".0" after every number.
    bool is_whole_real =
        json_is_real(value) && fabs(real) <= LARGEST_EXACT_DOUBLE && real == floor(real);
    *number = is_whole_real ? (int64_t)real : json_integer_value(value);
    if ((is_whole_real || json_is_integer(value)) && *number >= low && *number <= high) {
        return true;
    }
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, low, high);
    return cli_json_expected(json, place, wanted);
}

// NaN if it is not a duration.
static double count_microseconds(const json_t *value)
{
    if (json_is_number(value)) {
        return json_number_value(value) * 1e3;
    }
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    char *unit;
    double count = strtod(text, &unit);
    brm_time microseconds = brm_time_unit(unit, strlen(unit));
    return unit != text && microseconds != 0 ? count * (double)microseconds : NAN;
}

bool cli_json_duration(const cli_json *json, cli_json_place place, brm_time *duration)
{
    double microseconds = count_microseconds(cli_json_at(json, place));
    if (!(fabs(microseconds) <= (double)BRM_TIME_MAX)) {
        return cli_json_expected(json, place,
                                 "milliseconds or a duration such as \"1.5s\", up to 73,000 years");
    }
    *duration = llround(microseconds);
    return true;
}

static bool read_float(const cli_json *json, cli_json_place place, float *number)
{
    const json_t *value = cli_json_at(json, place);
    if (!json_is_number(value) || fabs(json_number_value(value)) > FLT_MAX) {
        return cli_json_expected(json, place, "a number that fits a float");
    }
    *number = (float)json_number_value(value);
    return true;
}

static bool read_vec3(const cli_json *json, cli_json_place place, brm_vec3 *vector)
{
    json_t *list = cli_json_at(json, place);
    if (json_array_size(list) != 3) {
        return cli_json_expected(json, place, "a list of three numbers");
    }
    return read_float(json, (cli_json_place){list, NULL, 0}, &vector->x) &&
           read_float(json, (cli_json_place){list, NULL, 1}, &vector->y) &&
           read_float(json, (cli_json_place){list, NULL, 2}, &vector->z);
}

static bool read_member(const cli_json *json, cli_json_place place,
                        const brm_enum_info *enumeration, int32_t *member)
{
    const char *name = json_string_value(cli_json_at(json, place));
    cli_suggestion suggestion = {.typed = name ? name : ""};
    *member = brm_member_named(enumeration, suggestion.typed);
    if (*member >= 0) {
        return true;
    }
    for (uint32_t i = 0; i < enumeration->member_count; i++) {
        cli_offer(&suggestion, enumeration->members[i]);
    }
    char *wanted =
        cli_format("a member of `%s`, such as \"%s\"", enumeration->name, enumeration->members[0]);
    cli_json_expected(json, place, wanted);
    cli_hint_suggestion(&suggestion);
    free(wanted);
    return false;
}

bool cli_json_has_only_fields(const cli_json *json, json_t *object, const brm_decl *event,
                              const brm_aggregate *type)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        cli_suggestion suggestion = {.typed = json_object_iter_key(at)};
        const brm_param_info *field;
        for (uint32_t i = 0;
             (field = event ? brm_decl_param(event, i) : brm_aggregate_field(type, i)) &&
             strcmp(field->name, suggestion.typed) != 0;
             i++) {
            cli_offer(&suggestion, field->name);
        }
        if (!field) {
            cli_json_error(json, (cli_json_place){object, suggestion.typed, 0},
                           "%s`%s` has no field `%s`", event ? "the event " : "",
                           event ? event->name : brm_aggregate_name(type), suggestion.typed);
            cli_hint_suggestion(&suggestion);
            return false;
        }
    }
    return true;
}

static bool read_items(const cli_json *json, cli_json_place place, const brm_param_info *type,
                       brm_value *value)
{
    json_t *given = cli_json_at(json, place);
    bool is_list = type->type == BRM_LIST;
    brm_value zero = brm_aggregate_zero(type->aggregate);
    size_t count = is_list ? json_array_size(given) : brm_count_items(zero);
    if (is_list ? !json_is_array(given) || count > brm_aggregate_capacity(type->aggregate)
                : !json_is_object(given)) {
        char *wanted =
            cli_format(is_list ? "a list that fits a `%s`" : "an object of the fields of `%s`",
                       name_of_type(type));
        cli_json_expected(json, place, wanted);
        free(wanted);
        return false;
    }
    brm_value *items = cli_must(calloc(count + 1, sizeof *items));
    bool is_read = is_list || cli_json_has_only_fields(json, given, NULL, type->aggregate);
    *value = (is_list ? brm_list : brm_struct)(items, (uint32_t)count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        const brm_param_info *item = brm_aggregate_field(type->aggregate, i);
        cli_json_place inner = {given, is_list ? NULL : item->name, i};
        items[i] = brm_get_item(zero, i);
        is_read = !cli_json_at(json, inner) || cli_json_value(json, inner, item, &items[i]);
    }
    return is_read;
}

void cli_json_free_value(brm_value value)
{
    if (has_items(value.type) && !brm_aggregate_of(value)) { // a default is the program's
        for (uint32_t i = 0; i < brm_count_items(value); i++) {
            cli_json_free_value(brm_get_item(value, i));
        }
        free((void *)value.as_aggregate.content);
    }
}

bool cli_json_value(const cli_json *json, cli_json_place place, const brm_param_info *type,
                    brm_value *value)
{
    const json_t *given = cli_json_at(json, place);
    int64_t whole = 0;
    bool is_read;
    *value = zero_of_type(type->type);
    switch (type->type) {
    case BRM_BOOL:
        value->as_bool = json_is_true(given);
        return json_is_boolean(given) || cli_json_expected(json, place, "true or false");
    case BRM_INT:
        is_read = cli_json_whole(json, place, INT32_MIN, INT32_MAX, &whole);
        value->as_int = (int32_t)whole;
        return is_read;
    case BRM_FLOAT:
        return read_float(json, place, &value->as_float);
    case BRM_STRING:
        value->as_string = json_string_value(given);
        return value->as_string || cli_json_expected(json, place, "a string");
    case BRM_VEC3:
        return read_vec3(json, place, &value->as_vec3);
    case BRM_ENTITY:
        is_read = json_is_null(given) || cli_json_whole(json, place, 0, INT64_MAX, &whole);
        value->as_entity = (brm_entity)whole;
        return is_read;
    case BRM_DURATION:
        return cli_json_duration(json, place, &value->as_duration);
    case BRM_LIST:
    case BRM_STRUCT:
        return read_items(json, place, type, value);
    default:
        return read_member(json, place, type->enumeration, &value->as_int);
    }
}
