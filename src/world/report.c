#include "world/report.h"

#include "tick/visit.h"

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

char *brm_queue_line(brm_thread *thread, brm_node node, bool is_error, size_t length)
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
    char *room = brm_queue_line(thread, node, true, strlen(text));
    if (room != NULL) {
        memcpy(room, text, strlen(text) + 1);
    }
}
