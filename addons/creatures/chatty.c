// The chatty decorator.
#include "behaviour.h"

enum {
    ARG_TOPIC,
    ARG_LEAST,
    ARG_MOST
};

typedef struct chatty_state {
    brm_time next_line;
    bool has_begun;
} chatty_state;

enum {
    CHATTY_VERSION = 1
};

static bool transfer_chatty(void *context, void *state, brm_archive *archive, uint32_t version)
{
    (void)context;
    static const state_field fields[] = {{BRM_DURATION, offsetof(chatty_state, next_line)},
                                         {BRM_BOOL, offsetof(chatty_state, has_begun)},
                                         {0}};
    return version == CHATTY_VERSION && brm_creature_transfer_fields(fields, state, archive);
}

static brm_time draw_moment(const brm_call *call, brm_time least, brm_time most)
{
    brm_time gap = random_time(call, least, most);
    return gap > 0 ? deadline_after(call, gap) : call->now;
}

// Nothing happens on entry, so a child that declines four times a second is never announced.
static brm_status update_chatty(const brm_call *call)
{
    chatty_state *state = call->state;
    const brm_body_def *body = body_of(call);
    if (!body->say) {
        return wake_at(call, BRM_TIME_MAX);
    }
    brm_time least = call->args[ARG_LEAST].as_duration;
    if (!state->has_begun) {
        state->has_begun = true;
        state->next_line = draw_moment(call, 0, least);
    }
    if (call->now >= state->next_line) {
        body->say(body->context, call, call->args[ARG_TOPIC].as_string, brm_random(call));
        state->next_line = draw_moment(call, least, call->args[ARG_MOST].as_duration);
    }
    return wake_at(call, state->next_line);
}

brm_result brm_creature_bind_chatty(brm_world *world, void *body)
{
    brm_decorator_def def = {
        .size = sizeof def,
        .update = update_chatty,
        .context = body,
        .state = {.size = sizeof(chatty_state),
                  .version = CHATTY_VERSION,
                  .transfer = transfer_chatty},
    };
    return brm_bind_decorator(world, "chatty(topic: string, least: duration, most: duration)",
                              &def);
}
