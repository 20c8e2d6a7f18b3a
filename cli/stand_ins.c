#include "stand_ins.h"

#include <stdlib.h>

#include "../addons/support/leaf_binding.h"
#include "../addons/support/values.h"
#include "report.h"

typedef struct cli_stand_in {
    const cli_director *director;
    const brm_decl *leaf;
} stand_in;

const char *cli_letters(const brm_decl *leaf)
{
    switch (leaf->kind) {
    case BRM_DECL_CONDITION:
        return "FT";
    case BRM_DECL_ACTION:
        return "SF";
    case BRM_DECL_TASK:
        return "RSFD";
    default:
        return NULL;
    }
}

static bool plays(const brm_call *call, char letter)
{
    const stand_in *self = call->context;
    const cli_director *director = self->director;
    return director->letter && director->letter(director->context, self->leaf, call) == letter;
}

static void announce(const brm_call *call, cli_act act)
{
    const stand_in *self = call->context;
    if (self->director->acted) {
        self->director->acted(self->director->context, self->leaf, call, act);
    }
}

static bool ask_condition(const brm_call *call)
{
    return plays(call, 'T');
}

static brm_value ask_query(const brm_call *call)
{
    const stand_in *self = call->context;
    const cli_director *director = self->director;
    brm_value answer = {BRM_NONE, {false}};
    if (director->answer) {
        answer = director->answer(director->context, self->leaf, call);
    }
    return answer.type == BRM_NONE ? zero_of_type(self->leaf->type) : answer;
}

static bool do_action(const brm_call *call)
{
    bool fails = plays(call, 'F');
    announce(call, fails ? CLI_FAILED : CLI_SUCCEEDED);
    return !fails;
}

static bool can_start_task(const brm_call *call)
{
    return !plays(call, 'D');
}

static void start_task(const brm_call *call)
{
    announce(call, CLI_STARTED);
}

static brm_status play_ending(const brm_call *call)
{
    if (plays(call, 'S')) {
        announce(call, CLI_SUCCEEDED);
        return BRM_SUCCESS;
    }
    if (plays(call, 'F')) {
        announce(call, CLI_FAILED);
        return BRM_FAILURE;
    }
    return BRM_RUNNING;
}

static brm_status update_task(const brm_call *call)
{
    brm_status status = play_ending(call);
    if (status != BRM_RUNNING) {
        return status;
    }
    announce(call, CLI_RAN);
    const stand_in *self = call->context;
    const cli_director *director = self->director;
    brm_time sleep = director->sleep ? director->sleep(director->context, self->leaf, call) : 0;
    return sleep > 0 ? brm_sleep(call, sleep) : BRM_RUNNING;
}

static void stop_task(const brm_call *call, brm_stop_reason reason)
{
    if (reason != BRM_STOP_SUCCEEDED && reason != BRM_STOP_FAILED) {
        announce(call, CLI_INTERRUPTED);
    }
}

static brm_status follow_child(const brm_call *call, brm_status result)
{
    const stand_in *self = call->context;
    const cli_director *director = self->director;
    if (director->after) {
        result = director->after(director->context, self->leaf, call, result);
    }
    if (result != BRM_RUNNING) {
        announce(call, result == BRM_SUCCESS ? CLI_SUCCEEDED : CLI_FAILED);
    }
    return result;
}

static brm_status choose_child(const brm_call *call, brm_choice *choice)
{
    brm_status status = play_ending(call);
    return status == BRM_RUNNING ? choose_in_order(call, choice) : status;
}

static brm_result bind_stand_in(brm_world *world, stand_in *self)
{
    leaf_binding binding = {
        .condition = ask_condition,
        .query = ask_query,
        .action = do_action,
        .task = {.can_start = can_start_task,
                 .start = start_task,
                 .update = update_task,
                 .stop = stop_task},
        .composite = {.choose = choose_in_order},
        .context = self,
    };
    const cli_director *director = self->director;
    if (self->leaf->kind >= BRM_DECL_DECORATOR && director->directs &&
        director->directs(director->context, self->leaf)) {
        binding.decorator = (brm_decorator_def){.can_start = can_start_task,
                                                .before = play_ending,
                                                .update = play_ending,
                                                .after = follow_child};
        binding.composite = (brm_composite_def){
            .can_start = can_start_task, .choose = choose_child, .update = play_ending};
    }
    return bind_by_kind(world, self->leaf->name, self->leaf->kind, binding);
}

bool cli_open_stage(cli_stage *stage, const brm_program *program, const brm_world_def *def,
                    const cli_director *director)
{
    *stage = (cli_stage){.director = director ? *director : (cli_director){0}};
    brm_result result = brm_world_create(def, &stage->world);
    if (result != BRM_OK) {
        cli_error(NULL, "cannot make a world: %s", brm_result_name(result));
        return false;
    }
    uint32_t count = 0;
    while (brm_program_decl(program, count)) {
        count++;
    }
    stage->stand_ins = cli_must(calloc(count + 1, sizeof *stage->stand_ins));
    for (uint32_t i = 0; i < count; i++) {
        stage->stand_ins[i] = (stand_in){&stage->director, brm_program_decl(program, i)};
        if (bind_stand_in(stage->world, &stage->stand_ins[i]) != BRM_OK) {
            cli_error_at(stage->stand_ins[i].leaf->position, "%s", brm_last_error(stage->world));
            return false;
        }
    }
    return true;
}

void cli_close_stage(cli_stage *stage)
{
    brm_world_destroy(stage->world);
    free(stage->stand_ins);
    *stage = (cli_stage){0};
}
