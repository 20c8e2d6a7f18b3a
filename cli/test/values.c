#include "values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/value_text.h"
#include "../report.h"

bool cli_is_same(brm_value a, brm_value b)
{
    switch (a.type) {
    case BRM_BOOL:
        return a.as_bool == b.as_bool;
    case BRM_FLOAT:
        return a.as_float == b.as_float;
    case BRM_STRING:
        return strcmp(a.as_string, b.as_string) == 0;
    case BRM_VEC3:
        return a.as_vec3.x == b.as_vec3.x && a.as_vec3.y == b.as_vec3.y &&
               a.as_vec3.z == b.as_vec3.z;
    case BRM_ENTITY:
        return a.as_entity == b.as_entity;
    case BRM_DURATION:
        return a.as_duration == b.as_duration;
    default:
        return a.as_int == b.as_int;
    }
}

brm_value cli_copy_value(brm_value value)
{
    return value.type == BRM_STRING ? brm_string(cli_format("%s", value.as_string)) : value;
}

void cli_free_value(brm_value value)
{
    if (value.type == BRM_STRING) {
        free((char *)value.as_string);
    }
}

bool cli_is_matched(const brm_test_line *line, uint32_t param)
{
    return line->args && line->args[param].type != BRM_NONE &&
           !brm_decl_param(line->decl, param)->is_out;
}

bool cli_has_args(const brm_test_line *line, const brm_value *args)
{
    for (uint32_t i = 0; line->args && i < line->decl->param_count; i++) {
        if (cli_is_matched(line, i) && !cli_is_same(line->args[i], args[i])) {
            return false;
        }
    }
    return true;
}

static void print_entity(FILE *out, const brm_test *test, brm_entity entity)
{
    const brm_test_agent *agent;
    for (uint32_t i = 0; (agent = brm_test_agent_at(test, i)); i++) {
        if (agent->entity == entity) {
            fputs(agent->name ? agent->name : "self", out);
            return;
        }
    }
    fprintf(out, entity ? "entity(%" PRIu64 ")" : "none", entity);
}

void cli_print_value(FILE *out, const brm_test *test, brm_value value,
                     const brm_enum_info *enumeration)
{
    switch (value.type) {
    case BRM_FLOAT:
        fprintf(out, "%.8g", (double)value.as_float);
        break;
    case BRM_STRING:
        cli_print_quoted(out, value.as_string);
        break;
    case BRM_VEC3:
        fprintf(out, "vec3(%.8g, %.8g, %.8g)", (double)value.as_vec3.x, (double)value.as_vec3.y,
                (double)value.as_vec3.z);
        break;
    case BRM_ENTITY:
        print_entity(out, test, value.as_entity);
        break;
    case BRM_DURATION:
        fprintf(out, "%.16gs", (double)value.as_duration / (double)BRM_SECOND);
        break;
    case BRM_ENUM:
        fputs(enumeration->members[value.as_int], out);
        break;
    default:
        fputs(brm_value_to_text(value).text, out);
    }
}
