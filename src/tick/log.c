#include "tick/log.h"

#include "util/value_text.h"
#include "world/report.h"

#include <stdio.h>

// A log is for reading, so its floats are rounded and its durations are in seconds.
static const char *spell(brm_value value, const brm_enum_info *enumeration, brm_value_text *buffer)
{
    char *text = buffer->text;
    size_t size = sizeof buffer->text;
    switch (value.type) {
    case BRM_STRING:
        return value.as_string;
    case BRM_ENUM:
        return enumeration->members[value.as_int];
    case BRM_FLOAT:
        snprintf(text, size, "%s", brm_number_to_text(value.as_float, FLT_DIG).text);
        return text;
    case BRM_VEC3:
        snprintf(text, size, "vec3(%s, %s, %s)", brm_number_to_text(value.as_vec3.x, FLT_DIG).text,
                 brm_number_to_text(value.as_vec3.y, FLT_DIG).text,
                 brm_number_to_text(value.as_vec3.z, FLT_DIG).text);
        return text;
    case BRM_DURATION:
        snprintf(text, size, "%ss",
                 brm_number_to_text((double)value.as_duration / (double)BRM_SECOND, DBL_DIG).text);
        return text;
    default:
        *buffer = brm_value_to_text(value);
        return text;
    }
}

// Where a line goes. With no `text` it is only measured.
typedef struct pen {
    char *text;
    size_t length;
} pen;

static void add(pen *to, const char *word)
{
    if (to->text != NULL) {
        memcpy(to->text + to->length, word, strlen(word) + 1);
    }
    to->length += strlen(word);
}

static void add_value(pen *to, brm_value value, const brm_enum_info *enumeration)
{
    const brm_aggregate *type = brm_aggregate_of(value);
    brm_value_text buffer;
    if (type == NULL) {
        add(to, spell(value, enumeration, &buffer));
        return;
    }
    add(to, value.type == BRM_LIST ? "" : type->name);
    add(to, value.type == BRM_LIST ? "[" : "(");
    for (uint32_t i = 0; i < brm_count_items(value); i++) {
        const brm_param_info *item = brm_info_of_item(type, i);
        add(to, i > 0 ? ", " : "");
        add(to, item->name);
        add(to, value.type == BRM_LIST ? "" : ": ");
        add_value(to, brm_get_item(value, i), item->enumeration);
    }
    add(to, value.type == BRM_LIST ? "]" : ")");
}

// With spaces between them. Returns the length.
static size_t spell_all(const brm_clause *clause, const brm_value *values, pen to)
{
    for (uint32_t i = 0; i < clause->arg_count; i++) {
        add(&to, i > 0 ? " " : "");
        add_value(&to, values[i], clause->args[i]->enumeration);
    }
    return to.length;
}

void brm_do_log(brm_thread *thread, const brm_op *op)
{
    const brm_clause *clause = brm_node_of(thread, op->node)->clause;
    const brm_value *values = brm_args_of(thread, op);
    thread->vm.effects++;
    if (thread->core->def.log != NULL) {
        char *room =
            brm_queue_line(thread, op->node, false, spell_all(clause, values, (pen){NULL, 0}));
        spell_all(clause, values, (pen){room, 0});
    }
}
