// Making a recorder, and choosing its agents.
#include "recorder.h"

#include <inttypes.h>
#include <stdio.h>

#include "../../src/util/sized_struct.h"
#include "bramble/world.h"

enum {
    DEFAULT_CAPACITY = 16384,
    MIN_CAPACITY = 16,
    MAX_CAPACITY = 1 << 24,
};

static uint64_t order_of(brm_agent agent)
{
    return (uint64_t)agent.index << 32 | agent.generation;
}

static size_t place_of(const brm_recorder *recorder, brm_agent agent)
{
    size_t low = 0;
    size_t high = recorder->tape_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (order_of(recorder->tapes[middle].agent) < order_of(agent)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

rec_tape *brm_rec_find_tape(const brm_recorder *recorder, brm_agent agent)
{
    size_t place = place_of(recorder, agent);
    bool is_there =
        place < recorder->tape_count && order_of(recorder->tapes[place].agent) == order_of(agent);
    return is_there ? &recorder->tapes[place] : NULL;
}

static void take_notice(void *context, const brm_notice *notice)
{
    rec_tape *tape = brm_rec_find_tape(context, notice->agent);
    if (tape != NULL) {
        brm_rec_tape_add(context, tape, notice);
        brm_rec_sweep_strings(context);
    }
}

brm_result brm_recorder_create(brm_world *world, const brm_recorder_def *def,
                               brm_recorder **recorder)
{
    brm_recorder_def settings = {0};
    if (recorder == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *recorder = NULL;
    if (world == NULL || (def != NULL && !brm_read_def(&settings, sizeof settings, def))) {
        return BRM_ERROR_ARGUMENT;
    }
    uint32_t capacity = settings.capacity != 0 ? settings.capacity : DEFAULT_CAPACITY;
    if (capacity < MIN_CAPACITY || capacity > MAX_CAPACITY ||
        !brm_allocator_is_whole(&settings.allocator)) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_recorder *made = brm_allocate_array(&settings.allocator, 1, sizeof *made);
    if (made == NULL) {
        return BRM_ERROR_MEMORY;
    }
    made->allocator = settings.allocator;
    made->world = world;
    made->sure_count = capacity;
    made->strings.text.allocator = &made->allocator;
    brm_result result = brm_observer_add(world, take_notice, made, &made->observer);
    if (result != BRM_OK) {
        brm_release_array(&settings.allocator, made, 1, sizeof *made);
        return result;
    }
    *recorder = made;
    return BRM_OK;
}

void brm_recorder_destroy(brm_recorder *recorder)
{
    if (recorder == NULL) {
        return;
    }
    brm_allocator allocator = recorder->allocator;
    rec_history *scratch = &recorder->scratch;
    brm_observer_remove(recorder->world, recorder->observer);
    for (size_t i = 0; i < recorder->tape_count; i++) {
        brm_rec_tape_free(recorder, &recorder->tapes[i]);
    }
    brm_release_array(&allocator, recorder->tapes, recorder->tape_capacity,
                      sizeof *recorder->tapes);
    brm_release_array(&allocator, recorder->trees, recorder->tree_capacity,
                      sizeof *recorder->trees);
    brm_release_array(&allocator, scratch->nodes, recorder->scratch_nodes, sizeof *scratch->nodes);
    brm_release_array(&allocator, scratch->names, recorder->scratch_names, sizeof *scratch->names);
    brm_rec_strings_free(&recorder->strings);
    brm_release_array(&allocator, recorder, 1, sizeof *recorder);
}

static brm_result add_tape(brm_recorder *recorder, rec_tape tape)
{
    brm_result result = BRM_ERROR_MEMORY;
    if (brm_reserve_array(&recorder->allocator, &recorder->tapes, &recorder->tape_capacity,
                          recorder->tape_count + 1, sizeof tape) &&
        brm_reserve_array(&recorder->allocator, &tape.entries, &tape.capacity,
                          2 * recorder->sure_count, sizeof *tape.entries) &&
        brm_rec_tape_start(recorder, &tape)) {
        result = brm_watch(recorder->world, recorder->observer, tape.agent, true);
    }
    if (result != BRM_OK) {
        brm_rec_tape_free(recorder, &tape);
        return result;
    }
    size_t place = place_of(recorder, tape.agent);
    memmove(&recorder->tapes[place + 1], &recorder->tapes[place],
            (recorder->tape_count++ - place) * sizeof tape);
    recorder->tapes[place] = tape;
    return BRM_OK;
}

brm_result brm_record(brm_recorder *recorder, brm_agent agent, const char *name)
{
    if (recorder == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    rec_tape *tape = brm_rec_find_tape(recorder, agent);
    if (tape == NULL && !brm_is_alive(recorder->world, agent)) {
        return BRM_ERROR_STALE;
    }
    char index[16];
    snprintf(index, sizeof index, "%" PRIu32, agent.index);
    uint32_t id = brm_rec_intern(&recorder->strings, name != NULL && *name != '\0' ? name : index);
    if (id == 0) {
        return BRM_ERROR_MEMORY;
    }
    if (tape == NULL) {
        return add_tape(recorder, (rec_tape){.agent = agent, .name = id});
    }
    tape->name = id;
    return BRM_OK;
}

brm_result brm_recorder_forget(brm_recorder *recorder, brm_agent agent)
{
    if (recorder == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    rec_tape *tape = brm_rec_find_tape(recorder, agent);
    if (tape == NULL) {
        return BRM_ERROR_NOT_FOUND;
    }
    if (brm_is_alive(recorder->world, agent)) {
        brm_watch(recorder->world, recorder->observer, agent, false);
    }
    brm_rec_tape_free(recorder, tape);
    size_t later = --recorder->tape_count - (size_t)(tape - recorder->tapes);
    memmove(tape, tape + 1, later * sizeof *tape);
    return BRM_OK;
}
