#include <stdlib.h>
#include <string.h>

#include "random_game.h"

static void make_times(game_script *script, dice *dice)
{
    // The engine keeps near and far wake times apart, so some steps leap.
    static const brm_time gaps[] = {0,      1,      16667,  33333,   50000,   99999,     100000,
                                    100000, 100001, 250000, 1000000, 4200000, 100000000, 1LL << 40};
    bool is_regular = one_in(dice, 2);
    brm_time now = one_in(dice, 4) ? PICK(dice, gaps) : 0;
    for (int step = 0; step < MAX_STEPS; step++) {
        script->times[step] = now;
        now += is_regular || one_in(dice, 2) ? 100 * BRM_MILLISECOND : PICK(dice, gaps);
    }
}

static const char *alphabet_of(leaf_id leaf)
{
    switch (leaf_shapes[leaf].kind) {
    case BRM_DECL_CONDITION:
        return "TF";
    case BRM_DECL_ACTION:
        return "SSF";
    case BRM_DECL_TASK:
        return "RRRRRRSFDD";
    case BRM_DECL_DECORATOR:
        return "RRRRRRRRRRSFD";
    case BRM_DECL_COMPOSITE:
        return "0011223344D";
    default:
        return "01234";
    }
}

static void make_letters(game_script *script, dice *dice)
{
    static const int patiences[] = {2, 4, 8, 30};
    int sleepiness = roll(dice, 4);
    for (leaf_id leaf = 0; leaf < LEAF_TOTAL; leaf++) {
        const char *alphabet = alphabet_of(leaf);
        int patience = PICK(dice, patiences);
        for (int agent = 0; agent < MAX_AGENTS; agent++) {
            char *letters = script->letters[agent][leaf];
            for (int step = 0; step < MAX_STEPS; step++) {
                letters[step] = alphabet[roll(dice, (int)strlen(alphabet))];
                if (step && !one_in(dice, patience)) {
                    letters[step] = letters[step - 1];
                }
            }
        }
        script->sleeps[leaf] =
            leaf >= LEAF_TASK && roll(dice, 3) < sleepiness ? random_span(dice) : 0;
        script->is_passive[leaf] = leaf >= LEAF_WRAP && one_in(dice, 2);
    }
}

static void make_control(game_input *input, dice *dice)
{
    static const input_kind kinds[] = {INPUT_PAUSE,   INPUT_PAUSE,   INPUT_RESUME,  INPUT_RESUME,
                                       INPUT_RESUME,  INPUT_WAKE,    INPUT_WAKE,    INPUT_RETHINK,
                                       INPUT_RETHINK, INPUT_RESTART, INPUT_RESTART, INPUT_STOP,
                                       INPUT_INTERVAL};
    input->kind = PICK(dice, kinds);
    input->value = brm_duration(one_in(dice, 3) ? 0 : random_span(dice));
}

static void make_post(game_input *input, dice *dice, uint64_t seed, unsigned features)
{
    input->kind = one_in(dice, 6) ? INPUT_POST_ALL : INPUT_POST;
    if (features & WITH_SHARING && one_in(dice, 6)) {
        input->kind = INPUT_POST_GROUP;
    }
    input->subject = (int)random_event(dice, seed);
    bool has_data = event_shapes[input->subject].field && !one_in(dice, 6);
    input->value = has_data ? random_value(dice, BRM_INT) : (brm_value){BRM_NONE};
    if (has_data && features & WITH_DATA && event_shapes[input->subject].goal) {
        input->goal = random_value(dice, TYPE_GOAL);
    }
}

static game_input make_input(const game_script *script, dice *dice, uint64_t seed,
                             unsigned features, bool has_controls)
{
    game_input input = {.agent = roll(dice, script->agent_count)};
    if (has_controls && one_in(dice, 4)) {
        make_control(&input, dice);
    } else if (features & WITH_CUSTOM && one_in(dice, 8)) {
        input.kind = INPUT_FINISH;
        input.subject = one_in(dice, 3) ? BRM_FAILURE : BRM_SUCCESS;
    } else if (one_in(dice, 3)) {
        make_post(&input, dice, seed, features);
    } else if (features & WITH_SHARING && one_in(dice, 8)) {
        input.kind = INPUT_JOIN;
        input.subject = roll(dice, GROUP_COUNT);
    } else {
        int vars = features & WITH_SHARING ? VAR_GROUP_SLOT : FIRST_SHARED_VAR;
        input.kind = INPUT_SET;
        input.subject = roll(dice, one_in(dice, 2) ? vars : VAR_F);
        if (features & WITH_DATA && one_in(dice, 3)) {
            vars = features & WITH_SHARING ? DECLARED_VARS : VAR_GROUP_GOALS;
            input.subject = one_in(dice, 5) ? VAR_WHO : VAR_NUMS + roll(dice, vars - VAR_NUMS);
        }
        input.value = random_value(dice, var_shapes[input.subject].initial.type);
    }
    return input;
}

game_script *game_script_create(uint64_t seed, unsigned features)
{
    game_script *script = calloc(1, sizeof *script);
    if (!script) {
        abort();
    }
    dice dice = {~seed};
    script->step_count = MAX_STEPS;
    script->features = features;
    script->agent_count = features & WITH_SHARING ? MAX_AGENTS : 1 + one_in(&dice, 4);
    make_times(script, &dice);
    make_letters(script, &dice);
    for (int agent = 0; agent < MAX_AGENTS; agent++) {
        script->phases[agent] = one_in(&dice, 2) ? 0 : roll(&dice, 65536);
        script->groups[agent] = one_in(&dice, 3);
    }
    // A brain that answers each post with two soon has that many, and a pass for each.
    script->max_posts = one_in(&dice, 3) ? 1 + roll(&dice, 5) : 10;
    bool has_controls = one_in(&dice, 2);
    bool has_bursts = one_in(&dice, 2);
    bool is_quiet = false;
    for (int step = 0; step < MAX_STEPS; step++) {
        is_quiet ^= one_in(&dice, 8);
        int count = is_quiet ? 0 : roll(&dice, 3 + script->agent_count);
        for (; count > 0 && script->input_count < MAX_INPUTS; count--) {
            game_input *input = &script->inputs[script->input_count++];
            *input = make_input(script, &dice, seed, features, has_controls);
            input->step = step;
        }
        int target = roll(&dice, script->agent_count);
        count = has_bursts && !is_quiet && one_in(&dice, 2) ? 2 + roll(&dice, 5) : 0;
        for (; count > 0 && script->input_count < MAX_INPUTS; count--) {
            game_input *input = &script->inputs[script->input_count++];
            *input = (game_input){step, target};
            make_post(input, &dice, seed, features);
        }
    }
    return script;
}

static void print_input(const game_input *input, text *out)
{
    static const char *const verbs[] = {"set",    "post",     "post_group", "post_all", "pause",
                                        "resume", "wake",     "rethink",    "stop",     "restart",
                                        "finish", "interval", "join"};
    text_add(out, "before %d.%d: %s ", input->step, input->agent, verbs[input->kind]);
    if (input->kind == INPUT_SET) {
        text_add(out, "%s ", var_shapes[input->subject].name);
    } else if (input->kind <= INPUT_POST_ALL) {
        text_add(out, "%s ", event_shapes[input->subject].name);
    } else if (input->kind == INPUT_FINISH) {
        text_add(out, "%s", input->subject == BRM_SUCCESS ? "success" : "failure");
    } else if (input->kind == INPUT_JOIN) {
        text_add(out, "%d", input->subject);
    }
    if (input->value.type && (input->kind <= INPUT_POST_ALL || input->kind == INPUT_INTERVAL)) {
        print_value(out, input->value);
    }
    if (input->goal.type) {
        text_add(out, ", ");
        print_value(out, input->goal);
    }
    text_add(out, "\n");
}

void game_script_print(const game_script *script, const char *source, text *out)
{
    const char *routines = source + strcspn(source, "\n");
    text_add(out, "max_posts: %d\ntimes:", script->max_posts);
    for (int step = 0; step < script->step_count; step++) {
        text_add(out, " ");
        print_value(out, brm_duration(script->times[step]));
    }
    for (int agent = 0; agent < script->agent_count; agent++) {
        text_add(out, "\nagent %d: phase %d/65536, group %d", agent, script->phases[agent],
                 script->groups[agent]);
        for (leaf_id leaf = 0; leaf < LEAF_TOTAL; leaf++) {
            if (leaf != LEAF_COUNT && !strstr(routines, leaf_shapes[leaf].name)) {
                continue;
            }
            text_add(out, ", %s %.*s", leaf_shapes[leaf].name, script->step_count,
                     script->letters[agent][leaf]);
            text_add(out, "%s", script->is_passive[leaf] ? " passive" : "");
            if (script->sleeps[leaf]) {
                text_add(out, " sleeping ");
                print_value(out, brm_duration(script->sleeps[leaf]));
            }
        }
    }
    text_add(out, "\n");
    for (int i = 0; i < script->input_count && script->inputs[i].step < script->step_count; i++) {
        print_input(&script->inputs[i], out);
    }
}
