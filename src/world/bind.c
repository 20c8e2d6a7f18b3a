// Binds the game's functions to the names of leaves.
#include "world/world.h"

#define MAX_STATE_BYTES 65536

static brm_result bind(brm_world *world, const char *text, brm_binding binding, bool has_function)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || text == NULL || !has_function) {
        return result != BRM_OK ? result
                                : brm_refuse_null(world, text == NULL ? "name" : "function");
    }
    brm_registry *registry = &world->core->registry;
    size_t length = strcspn(text, " \t\r\n(");
    const char *signature = text + length + strspn(text + length, " \t\r\n");
    if (length == 0 || (*signature != '\0' && *signature != '(')) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                        "cannot bind \"%s\": write a name, or `name(parameter: type)`", text);
    }
    if (binding.state.size > MAX_STATE_BYTES) {
        return brm_fail(&world->fault, BRM_ERROR_LIMIT,
                        "`%s` has %u bytes of state; the most is %d", text, binding.state.size,
                        MAX_STATE_BYTES);
    }
    uint32_t words = binding.state.size / 4;
    if (words <= 64 && binding.state.entities >> (words > 0 ? words - 1 : 0) != 0) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                        "`%s` has an entity past the end of its %u bytes of state", text,
                        binding.state.size);
    }
    brm_binding *kept = brm_name_table_find(&registry->bindings, text, length);
    if (kept != NULL && kept->is_in_use) {
        return brm_fail(&world->fault, BRM_ERROR_BINDING,
                        "`%.*s` is already bound, and a loaded tree uses it", (int)length, text);
    }
    const char *copy = brm_arena_string(&registry->arena, text, strlen(text));
    bool is_new = kept == NULL;
    kept = is_new ? brm_arena_allocate(&registry->arena, 1, sizeof *kept) : kept;
    if (copy == NULL || kept == NULL ||
        (is_new &&
         !brm_name_table_put(&registry->bindings, &registry->arena, copy, length, kept))) {
        return brm_out_of_memory(&world->fault);
    }
    *kept = binding;
    kept->signature = copy + (signature - text);
    return BRM_OK;
}

static brm_result take_def(brm_world *world, void *ours, size_t size, const void *theirs)
{
    brm_result result = brm_check_idle(world);
    return result == BRM_OK ? brm_take_def(world, ours, size, theirs) : result;
}

brm_result brm_bind_condition(brm_world *world, const char *name, brm_condition_fn ask,
                              void *context)
{
    brm_binding binding = {BRM_DECL_CONDITION, .context = context, .test = ask};
    return bind(world, name, binding, ask != NULL);
}

brm_result brm_bind_query(brm_world *world, const char *name, brm_query_fn ask, void *context)
{
    brm_binding binding = {BRM_DECL_QUERY, .context = context, .query = ask};
    return bind(world, name, binding, ask != NULL);
}

brm_result brm_bind_float_query(brm_world *world, const char *name,
                                float (*ask)(const brm_call *call), void *context)
{
    brm_binding binding = {BRM_DECL_QUERY, .context = context, .answer_type = BRM_FLOAT,
                           .float_query = ask};
    return bind(world, name, binding, ask != NULL);
}

brm_result brm_bind_int_query(brm_world *world, const char *name,
                              int32_t (*ask)(const brm_call *call), void *context)
{
    brm_binding binding = {BRM_DECL_QUERY, .context = context, .answer_type = BRM_INT,
                           .int_query = ask};
    return bind(world, name, binding, ask != NULL);
}

brm_result brm_bind_action(brm_world *world, const char *name, brm_action_fn act, void *context)
{
    brm_binding binding = {BRM_DECL_ACTION, .context = context, .test = act};
    return bind(world, name, binding, act != NULL);
}

static brm_status await_ticket(const brm_call *call)
{
    return brm_sleep(call, BRM_TIME_MAX);
}

brm_result brm_bind_task(brm_world *world, const char *name, const brm_task_def *given)
{
    brm_task_def def = {0};
    brm_result result = take_def(world, &def, sizeof def, given);
    brm_binding binding = {BRM_DECL_TASK,
                           .context = def.context,
                           .test = def.can_start,
                           .start = def.start,
                           .update = def.update != NULL ? def.update : await_ticket,
                           .only_awaits = def.update == NULL,
                           .stop = def.stop,
                           .pause = def.pause,
                           .state = def.state};
    return result == BRM_OK ? bind(world, name, binding, true) : result;
}

brm_result brm_bind_decorator(brm_world *world, const char *name, const brm_decorator_def *given)
{
    brm_decorator_def def = {0};
    brm_result result = take_def(world, &def, sizeof def, given);
    brm_binding binding = {BRM_DECL_DECORATOR,
                           .context = def.context,
                           .test = def.can_start,
                           .before = def.before,
                           .update = def.update,
                           .after = def.after,
                           .stop = def.stop,
                           .state = def.state,
                           .stops_rivals =
                               def.before != NULL && def.stop != NULL && !def.is_passive};
    return result == BRM_OK ? bind(world, name, binding, true) : result;
}

brm_result brm_bind_composite(brm_world *world, const char *name, const brm_composite_def *given)
{
    brm_composite_def def = {0};
    brm_result result = take_def(world, &def, sizeof def, given);
    brm_binding binding = {
        BRM_DECL_COMPOSITE,    .context = def.context,
        .test = def.can_start, .update = def.update,
        .choose = def.choose,  .stop = def.stop,
        .state = def.state,    .stops_rivals = def.stop != NULL && !def.is_passive};
    return result == BRM_OK ? bind(world, name, binding, def.choose != NULL) : result;
}
