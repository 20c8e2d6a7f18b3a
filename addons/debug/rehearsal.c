// A brain with no game: each tree gets an agent, and each leaf gives the answer that the designer
// chose. Custom decorators pass their child's result on, and custom composites act as a sequence.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/leaf_binding.h"
#include "bramble/snapshot.h"
#include "session.h"

#define MAX_TREES 64

// What a task may be told to do. An action has the two results.
static const char *const result_names[] = {"decline", "running", "success", "failure"};
#define DECLINE BRM_READY

struct brm_stub {
    brm_stub *next;
    brm_decl_kind kind;
    brm_status outcome;
    brm_value answer;
    void *block; // that the answer points into
    char name[];
};

static brm_value give_answer(const brm_call *call)
{
    return ((const brm_stub *)call->context)->answer;
}

static bool give_truth(const brm_call *call)
{
    return give_answer(call).as_bool;
}

static brm_status run_task(const brm_call *call)
{
    brm_status outcome = ((const brm_stub *)call->context)->outcome;
    return outcome == DECLINE ? BRM_FAILURE : outcome;
}

static bool run_action(const brm_call *call)
{
    return run_task(call) == BRM_SUCCESS;
}

static bool is_willing(const brm_call *call)
{
    return ((const brm_stub *)call->context)->outcome != DECLINE;
}

static bool is_leaf(const brm_decl *decl)
{
    return decl->kind >= BRM_DECL_CONDITION;
}

static brm_result bind(brm_world *world, brm_stub *leaf)
{
    const leaf_binding binding = {
        .condition = give_truth,
        .query = give_answer,
        .action = run_action,
        .task = {.can_start = is_willing, .update = run_task},
        .composite = {.choose = choose_in_order},
        .context = leaf,
    };
    return bind_by_kind(world, leaf->name, leaf->kind, binding);
}

static brm_stub *find(brm_stub *leaf, const char *name)
{
    while (leaf != NULL && strcmp(leaf->name, name) != 0) {
        leaf = leaf->next;
    }
    return leaf;
}

brm_result brm_bind_stubs(brm_world *world, const brm_program *program, brm_stub **stubs)
{
    brm_stub *earlier = *stubs;
    brm_result result = BRM_OK;
    const brm_decl *decl;
    for (uint32_t i = 0; result == BRM_OK && (decl = brm_program_decl(program, i)) != NULL; i++) {
        const brm_stub *known = find(earlier, decl->name);
        if (known != NULL && (known->kind != decl->kind || known->answer.type != decl->type)) {
            return BRM_ERROR_BINDING;
        }
        if (known != NULL || !is_leaf(decl)) {
            continue;
        }
        size_t name_size = strlen(decl->name) + 1;
        brm_stub *leaf = calloc(1, sizeof *leaf + name_size);
        if (leaf == NULL) {
            return BRM_ERROR_MEMORY;
        }
        memcpy(leaf->name, decl->name, name_size);
        leaf->next = *stubs;
        leaf->kind = decl->kind;
        leaf->outcome = decl->kind == BRM_DECL_TASK ? BRM_RUNNING : BRM_SUCCESS;
        leaf->answer = zero_of_type(decl->type);
        *stubs = leaf;
        result = bind(world, leaf);
    }
    return result;
}

void brm_free_stubs(brm_stub *stubs)
{
    while (stubs != NULL) {
        brm_stub *next = stubs->next;
        free(stubs->block);
        free(stubs);
        stubs = next;
    }
}

// A tree that needs arguments does not load, and is seen where it is called.
static brm_result spawn_agent(brm_debug_session *session, const char *name)
{
    brm_rehearsal *rehearsal = &session->rehearsal;
    brm_agent_def def = {.size = sizeof def};
    if (rehearsal->spawned_trees == MAX_TREES ||
        brm_load(session->world, rehearsal->program, name, &def.tree) != BRM_OK ||
        def.tree.id <= rehearsal->spawned_trees) {
        return BRM_OK;
    }
    rehearsal->spawned_trees = def.tree.id;
    return brm_spawn(session->world, &def, NULL);
}

static brm_result spawn_agents(brm_debug_session *session)
{
    brm_result result = spawn_agent(session, NULL);
    const brm_decl *decl;
    for (uint32_t i = 0;
         result == BRM_OK && (decl = brm_program_decl(session->rehearsal.program, i)) != NULL;
         i++) {
        if (!decl->is_imported && (decl->kind == BRM_DECL_TREE || decl->kind == BRM_DECL_GRAPH)) {
            result = spawn_agent(session, decl->name);
        }
    }
    return result;
}

void brm_rehearsal_end(brm_debug_session *session)
{
    brm_debug_session_detach(session);
    brm_world_destroy(session->world);
    brm_program_destroy(session->rehearsal.program);
    brm_free_stubs(session->rehearsal.stubs);
    session->world = NULL;
    session->rehearsal = (brm_rehearsal){0};
}

static void keep_error(void *context, const brm_log_entry *entry)
{
    brm_rehearsal *rehearsal = context;
    if (entry->is_error && entry->position.file != NULL) {
        snprintf(rehearsal->step_error, sizeof rehearsal->step_error, "%s:%u: %s",
                 entry->position.file, entry->position.line, entry->text);
    } else if (entry->is_error) {
        snprintf(rehearsal->step_error, sizeof rehearsal->step_error, "%s", entry->text);
    }
}

brm_result brm_rehearse(brm_debug_session *session, brm_program *program, brm_reset_fn reset,
                        void *context)
{
    brm_rehearsal *rehearsal = &session->rehearsal;
    rehearsal->step_error[0] = '\0';
    if (rehearsal->program != NULL &&
        brm_bind_stubs(session->world, program, &rehearsal->stubs) == BRM_OK &&
        brm_reload(session->world, rehearsal->program, program, reset, context) == BRM_OK) {
        brm_program_destroy(rehearsal->program);
        rehearsal->program = program;
        return spawn_agents(session);
    }
    // No game holds us to the old leaves and trees, so start again.
    if (rehearsal->program != NULL) {
        reset(context, &(brm_reset){.what = "every agent",
                                    .why = "a leaf has changed its kind, or a tree is gone"});
    }
    brm_rehearsal_end(session);
    rehearsal->program = program;
    const brm_world_def def = {
        .size = sizeof def, .no_scatter = true, .log = keep_error, .context = rehearsal};
    brm_result result = brm_world_create(&def, &session->world);
    if (result != BRM_OK || program == NULL) {
        return result;
    }
    result = brm_bind_stubs(session->world, program, &rehearsal->stubs);
    return result == BRM_OK ? spawn_agents(session) : result;
}

static bool is_question(const brm_decl *decl)
{
    return decl->kind == BRM_DECL_CONDITION || decl->kind == BRM_DECL_QUERY;
}

void brm_answer_leaves(brm_request *request)
{
    const brm_rehearsal *rehearsal = &request->session->rehearsal;
    brm_buffer *out = request->out;
    const brm_decl *decl;
    brm_json_open(out, "leaves", '[');
    for (uint32_t i = 0;
         rehearsal->program && (decl = brm_program_decl(rehearsal->program, i)) != NULL; i++) {
        const brm_stub *leaf = find(rehearsal->stubs, decl->name);
        if (leaf == NULL || decl->kind > BRM_DECL_TASK) {
            continue;
        }
        brm_json_open(out, NULL, '{');
        brm_write_declaration(out, decl);
        if (is_question(decl)) {
            brm_write_value(out, "value", leaf->answer, &TYPE_OF(decl));
        } else {
            brm_json_string(out, "value", result_names[leaf->outcome]);
        }
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

static void flip_answer(brm_request *request, const brm_decl *decl, brm_stub *leaf)
{
    brm_value answer;
    void *block = brm_parse_value(request, request->payload, &TYPE_OF(decl), &answer);
    if (block != NULL) {
        free(leaf->block);
        leaf->block = block;
        leaf->answer = answer;
    }
}

void brm_answer_flip(brm_request *request)
{
    const brm_rehearsal *rehearsal = &request->session->rehearsal;
    brm_stub *leaf = find(rehearsal->stubs, request->args);
    const brm_decl *decl = leaf ? brm_program_find(rehearsal->program, leaf->name) : NULL;
    if (decl == NULL) {
        brm_refuse(request, "there is no leaf `%s` to flip", request->args);
        return;
    }
    if (is_question(decl)) {
        flip_answer(request, decl, leaf);
        return;
    }
    for (int outcome = decl->kind == BRM_DECL_TASK ? DECLINE : BRM_SUCCESS; outcome <= BRM_FAILURE;
         outcome++) {
        if (strcmp(request->payload, result_names[outcome]) == 0) {
            leaf->outcome = (brm_status)outcome;
            return;
        }
    }
    brm_refuse(request, "`%s` cannot give `%s`", leaf->name, request->payload);
}
