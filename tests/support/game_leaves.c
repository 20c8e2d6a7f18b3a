#include "game_leaves.h"

#include <inttypes.h>
#include <string.h>

static const char status_letters[] = "-RSF";

// A string or list from a world would not outlast it.
static uint64_t hash_of(brm_value value)
{
    uint64_t hash = 0;
    switch (value.type) {
    case BRM_BOOL:
        return value.as_bool;
    case BRM_FLOAT: {
        float number = value.as_float + 0.0F; // which has no negative zero
        memcpy(&hash, &number, sizeof number);
        return hash;
    }
    case BRM_STRING:
        for (const char *letter = value.as_string; *letter; letter++) {
            hash = brm_mix(hash + (unsigned char)*letter);
        }
        return hash;
    case BRM_VEC3:
        hash =
            brm_mix(hash_of(brm_float(value.as_vec3.x)) + 1) + hash_of(brm_float(value.as_vec3.y));
        return brm_mix(hash) + hash_of(brm_float(value.as_vec3.z));
    case BRM_ENTITY:
        return value.as_entity;
    case BRM_DURATION:
        return (uint64_t)value.as_duration;
    case BRM_LIST:
    case BRM_STRUCT:
        for (uint32_t i = 0; i < brm_count_items(value); i++) {
            hash = brm_mix(hash + 1) + hash_of(brm_get_item(value, i));
        }
        return hash;
    default:
        return (uint32_t)value.as_int;
    }
}

void game_open(random_game *game, const game_script *script)
{
    *game = (random_game){.script = script};
    for (int agent = 0; agent < MAX_AGENTS; agent++) {
        for (int var = 0; var < DECLARED_VARS; var++) {
            game->agents[agent].shown[var] = hash_of(initial_value((var_id)var));
        }
    }
}

void game_close(random_game *game)
{
    text_free(&game->trace);
    for (int agent = 0; agent < MAX_AGENTS; agent++) {
        text_free(&game->agents[agent].words);
    }
}

int game_open_runs(const random_game *game)
{
    int count = 0;
    for (int agent = 0; agent < MAX_AGENTS; agent++) {
        count += game->agents[agent].open_runs;
    }
    return count;
}

uint32_t leaf_state_size(leaf_id leaf)
{
    static const uint32_t sizes[] = {0, 0, 1, 4, 12, MAX_STATE_BYTES};
    return leaf >= LEAF_JOB ? 3 : leaf >= LEAF_TASK ? sizes[leaf - LEAF_TASK] : 0;
}

static char letter_of(const leaf_call *call, leaf_id leaf)
{
    const random_game *game = call->game;
    return game->script->letters[call->agent][leaf][game->step < MAX_STEPS ? game->step : 0];
}

// Writes the leaf's word. Every byte of its state counts its calls, which shows a block that was
// not zeroed, or was moved wrongly, or that another node wrote on.
static text *note(const leaf_call *call, const char *before)
{
    text *words = &call->game->agents[call->agent].words;
    text_add(words, call->n ? " %s%s(%d)" : " %s%s", before, leaf_shapes[call->leaf].name, call->n);
    if (call->goal.type && !same_value(call->goal, blank_goal())) {
        text_add(words, "/");
        print_value(words, call->goal);
    }
    uint32_t size = leaf_state_size(call->leaf);
    if (size) {
        text_add(words, memcmp(call->state, call->state + 1, size - 1) ? "#torn" : "#%d",
                 call->state[0]);
        memset(call->state, call->state[0] + 1, size);
    }
    return words;
}

static brm_status note_status(const leaf_call *call, const char *before, brm_status status)
{
    text_add(note(call, before), ":%c", status_letters[status]);
    return status;
}

static brm_status scripted_status(const leaf_call *call)
{
    char letter = letter_of(call, call->leaf);
    return letter == 'S' ? BRM_SUCCESS : letter == 'F' ? BRM_FAILURE : BRM_RUNNING;
}

brm_value leaf_ask(const leaf_call *call)
{
    int32_t count = letter_of(call, LEAF_COUNT) - '0';
    if (call->leaf == LEAF_COUNT) {
        return brm_int(count);
    }
    if (call->leaf > LEAF_COUNT) {
        int choice =
            call->leaf == LEAF_SELF ? call->agent : letter_of(call, call->leaf) - '0' + count;
        return query_answer(call->leaf, (uint32_t)choice);
    }
    return brm_bool(call->leaf == LEAF_OVER ? call->n > count : letter_of(call, call->leaf) == 'T');
}

bool leaf_act(const leaf_call *call, int32_t *output)
{
    *output = letter_of(call, LEAF_COUNT) - '0';
    return note_status(call, "", scripted_status(call)) == BRM_SUCCESS;
}

bool leaf_can_start(const leaf_call *call)
{
    for (uint32_t i = 0; i < leaf_state_size(call->leaf); i++) {
        call->state[i]++;
    }
    return letter_of(call, call->leaf) != 'D';
}

void leaf_start(const leaf_call *call)
{
    call->game->agents[call->agent].open_runs++;
    text_add(note(call, "+"), "@%" PRId64, call->now);
}

brm_status leaf_update(const leaf_call *call)
{
    return note_status(call, "", scripted_status(call));
}

void leaf_stop(const leaf_call *call, brm_stop_reason reason)
{
    static const char *const reasons[] = {"succeeded", "failed",  "preempted", "guard",
                                          "timeout",   "event",   "parallel",  "transition",
                                          "halted",    "removed", "reloaded"};
    call->game->agents[call->agent].open_runs--;
    text_add(note(call, "-"), ":%s", reasons[reason]);
}

void leaf_pause(const leaf_call *call, bool is_paused)
{
    text_add(note(call, is_paused ? "pause:" : "resume:"), "@%" PRId64, call->now);
}

brm_status leaf_before(const leaf_call *call)
{
    call->game->agents[call->agent].open_runs++;
    return note_status(call, "+", scripted_status(call));
}

brm_status leaf_after(const leaf_call *call, brm_status child_result)
{
    char digit = letter_of(call, LEAF_COUNT);
    brm_status status = digit == '0' ? BRM_RUNNING : digit == '1' ? BRM_FAILURE : child_result;
    return note_status(call, "after:", status);
}

brm_status leaf_choose(const leaf_call *call, brm_choice *choice)
{
    call->game->agents[call->agent].open_runs += choice->result == BRM_READY;
    uint32_t turns = call->state[0] - 1u; // `can_start` has counted one
    char letter = letter_of(call, call->leaf);
    uint32_t digit = letter == 'D' ? 0 : (uint32_t)(letter - '0');
    text_add(note(call, ""), ":%u%c", choice->child, status_letters[choice->result]);
    choice->child = (choice->child + digit) % choice->child_count;
    return turns <= digit ? BRM_RUNNING : choice->result;
}

void game_note_log(random_game *game, int agent, bool is_error, const char *line)
{
    if (is_error) {
        game->agents[agent].has_erred = true;
    } else {
        text_add(&game->agents[agent].words, " log:%s", line);
    }
}

void game_note_refusal(random_game *game, int agent)
{
    text_add(&game->agents[agent].words, " refused");
    game->has_reported_loss = true;
}

void game_note_losses(random_game *game, uint64_t count)
{
    if (count || game->has_reported_loss) {
        text_add(&game->trace, "%d: %" PRIu64 " posts lost, %s\n", game->step, count,
                 game->has_reported_loss ? "reported" : "in silence");
    }
    game->has_reported_loss = false;
}

bool same_value(brm_value a, brm_value b)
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
    case BRM_LIST:
    case BRM_STRUCT: {
        bool is_same = brm_count_items(a) == brm_count_items(b);
        for (uint32_t i = 0; is_same && i < brm_count_items(a); i++) {
            is_same = same_value(brm_get_item(a, i), brm_get_item(b, i));
        }
        return is_same;
    }
    default:
        return a.as_int == b.as_int;
    }
}

void game_note_step(random_game *game, int agent, brm_status status,
                    const brm_value vars[DECLARED_VARS])
{
    game_agent *self = &game->agents[agent];
    text_add(&game->trace, "%d.%d:%s%s => %c", game->step, agent, text_of(&self->words),
             self->has_erred ? " log:error" : "", status_letters[status]);
    text_clear(&self->words);
    self->has_erred = false;
    for (int var = 0; var < count_declared(game->script->features); var++) {
        uint64_t hash = hash_of(vars[var]);
        if (hash != self->shown[var]) {
            text_add(&game->trace, " %s=", var_shapes[var].name);
            print_value(&game->trace, vars[var]);
            self->shown[var] = hash;
        }
    }
    text_add(&game->trace, "\n");
}
