// Binding the behaviours, and importing their declarations.
#include <string.h>

#include "behaviour.h"

extern const brm_source brm_creatures_brains[];

#define EACH_TASK(X) \
    X(run_away)      \
    X(panic)         \
    X(wander)        \
    X(leash)         \
    X(patrol)        \
    X(do_action)     \
    X(go_home)       \
    X(chase_and_attack) X(attack_wall) X(follow) X(approach) X(face) X(stand_still) X(move_to)

// A call's context is the body, so only the hook itself can say which behaviour is meant.
#define DEFINE_HOOKS(name)                                                           \
    static brm_status update_##name(const brm_call *call)                            \
    {                                                                                \
        return brm_creature_update(call, &brm_creature_##name);                      \
    }                                                                                \
    static void resume_##name(const brm_call *call)                                  \
    {                                                                                \
        brm_creature_resume(call, &brm_creature_##name);                             \
    }                                                                                \
    static bool transfer_##name(void *context, void *state, brm_archive *archive,    \
                                uint32_t version)                                    \
    {                                                                                \
        (void)context;                                                               \
        return brm_creature_transfer(&brm_creature_##name, state, archive, version); \
    }
EACH_TASK(DEFINE_HOOKS)

typedef struct hooks {
    const behaviour *task;
    brm_status (*update)(const brm_call *call);
    void (*resume)(const brm_call *call);
    bool (*transfer)(void *context, void *state, brm_archive *archive, uint32_t version);
} hooks;

#define LIST_HOOKS(name) {&brm_creature_##name, update_##name, resume_##name, transfer_##name},
static const hooks tasks[] = {EACH_TASK(LIST_HOOKS)};

static brm_result bind_task(brm_world *world, const hooks *bound, void *body)
{
    const behaviour *task = bound->task;
    brm_task_def def = {
        .size = sizeof def,
        .can_start = task->can_start,
        .start = task->start,
        .update = bound->update,
        .stop = brm_creature_stop,
        .context = body,
        .state = {.size = task->state_size,
                  .version = STATE_VERSION,
                  .transfer = bound->transfer,
                  .resume = bound->resume},
        .pause = brm_creature_pause,
    };
    return brm_bind_task(world, task->signature, &def);
}

brm_result brm_bind_creatures(brm_world *world, const brm_body_def *body)
{
    if (!world || !body || body->size < offsetof(brm_body_def, move_until) || !body->pose ||
        !body->move || !body->stop) {
        return BRM_ERROR_ARGUMENT;
    }
    void *context = (void *)body;
    brm_result result = brm_creature_bind_questions(world, context);
    for (size_t i = 0; result == BRM_OK && i < sizeof tasks / sizeof *tasks; i++) {
        result = bind_task(world, &tasks[i], context);
    }
    return result == BRM_OK ? brm_creature_bind_chatty(world, context) : result;
}

const char *brm_import_creatures(void *context, const char *path, const char *importer,
                                 brm_source *source)
{
    (void)context;
    (void)importer;
    // In the order of embedding. The names are unlike any file's, which could be "senses.brain".
    static const struct {
        const char *path, *name;
    } known[] = {{"creatures", "<creatures>"}, {"senses", "<senses>"}, {"paths", "<paths>"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(path, known[i].path) == 0) {
            *source = brm_creatures_brains[i];
            source->name = known[i].name;
            return NULL;
        }
    }
    return "only \"creatures\", \"senses\" and \"paths\" can be imported here";
}
