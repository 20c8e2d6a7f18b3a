#include "world/log.h"

#include "tick/visit.h"
#include "util/value_text.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct line {
    brm_position position;
    bool is_error;
    char text[];
} line;

void brm_report_error(brm_world *world, brm_agent agent, brm_position position, const char *text)
{
    brm_core *core = world->core;
    if (core->def.log != NULL) {
        core->def.log(core->def.context, &(brm_log_entry){true, agent, position, text});
    }
    brm_fault *fault = core->def.log != NULL ? &world->fault : &core->error;
    if (fault == &core->error && *fault->text != '\0') {
        return;
    }
    if (position.line > 0) {
        brm_fail(fault, BRM_ERROR_STEP, "%s:%u:%u: %s", position.file, position.line,
                 position.column, text);
    } else {
        brm_fail(fault, BRM_ERROR_STEP, "%s", text);
    }
}

static bool only_enters_first_child(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_SEQUENCE || node->kind == BRM_CLAUSE_SELECTOR ||
           node->kind == BRM_CLAUSE_CALL || node->kind == BRM_CLAUSE_ARGUMENT ||
           node->kind == BRM_CLAUSE_TIMEOUT || node->kind == BRM_CLAUSE_COMMIT ||
           node->kind == BRM_CLAUSE_TRY;
}

void brm_warn_of_restarts(brm_world *world, const brm_plan *plan)
{
    brm_core *core = world->core;
    brm_phase phase = brm_lock_world(core);
    for (brm_node id = 1; core->def.log != NULL && id < plan->nodes->end; id++) {
        const brm_plan_node *first = &plan->nodes[id];
        const brm_plan_node *parent = &plan->nodes[first->parent];
        if (parent->kind != BRM_CLAUSE_PRIORITY || parent->clause->overlaps ||
            first->end == parent->end) {
            continue;
        }
        while (only_enters_first_child(first) && first->child_count > 0) {
            first = &plan->nodes[first->children[0]];
        }
        if (first->kind == BRM_CLAUSE_TASK && first->binding->test == NULL) {
            brm_fault warning;
            brm_fail(&warning, BRM_OK,
                     "warning: `%s` has no `can_start` and no guard, so while it keeps failing it "
                     "restarts the branches below it on every evaluation; give it one, or a "
                     "`cooldown`",
                     first->clause->name);
            core->def.log(core->def.context,
                          &(brm_log_entry){false, {0}, first->clause->position, warning.text});
        }
    }
    core->phase = phase;
}

void brm_report_loss(brm_world *world, brm_reset_fn reset, void *context, brm_agent agent,
                     brm_loss loss)
{
    brm_core *core = world->core;
    brm_fault labelled;
    brm_reset told = {agent, loss.name, loss.why};
    if (*loss.label != '\0') {
        brm_fail(&labelled, BRM_OK, "%s \"%s\"", loss.name, loss.label);
        told.what = labelled.text;
    }
    brm_fail(&world->fault, BRM_OK, "`%s` was not kept: %s", told.what, told.why);
    brm_phase phase = brm_lock_world(core);
    if (reset != NULL) {
        reset(context, &told);
    } else if (core->def.reset != NULL) {
        core->def.reset(core->def.context, &told);
    } else if (core->def.log != NULL) {
        core->def.log(core->def.context,
                      &(brm_log_entry){false, agent, {"", 0, 0}, world->fault.text});
    }
    core->phase = phase;
}

static brm_result deliver(brm_world *world, const brm_command *command, const void *payload)
{
    const line *queued = payload;
    if (queued->is_error) {
        brm_report_error(world, command->agent, queued->position, queued->text);
    } else {
        brm_log_entry entry = {false, command->agent, queued->position, queued->text};
        world->core->def.log(world->core->def.context, &entry);
    }
    return BRM_OK;
}

// Returns room for `length` bytes and a NUL, or NULL.
static char *queue_line(brm_thread *thread, brm_node node, bool is_error, size_t length)
{
    if (length > INT32_MAX) {
        return NULL;
    }
    uint32_t size = (uint32_t)(sizeof(line) + length + 1);
    line *queued = brm_enqueue(thread, (brm_command){deliver, {thread->vm.call.agent}, 0, size});
    if (queued == NULL) {
        thread->lost_effect = true;
        return NULL;
    }
    queued->position = brm_node_of(thread, node)->clause->position;
    queued->is_error = is_error;
    queued->text[length] = '\0';
    return queued->text;
}

void brm_log_error(brm_thread *thread, brm_node node, const char *format, ...)
{
    if (thread->has_queued_error && thread->core->def.log == NULL) {
        return; // a step returns only its first
    }
    thread->has_queued_error = true;
    char text[512];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    brm_trim_cut_character(text);
    char *room = queue_line(thread, node, true, strlen(text));
    if (room != NULL) {
        memcpy(room, text, strlen(text) + 1);
    }
}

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
        char *room = queue_line(thread, op->node, false, spell_all(clause, values, (pen){NULL, 0}));
        spell_all(clause, values, (pen){room, 0});
    }
}
