// Whose turn it is to look, and all that a look does.
#include "senses.h"

// Awareness that rounding has left just above 0 would outlast `memory` by a look.
#define FAINTEST 1e-4F
#define LONGEST_RUN 64

typedef struct turn {
    uint32_t place;      // among the TURNS
    brm_step_span since; // the times of its look before, and of this one
} turn;

static brm_time latest_beat(brm_time time, brm_time phase, brm_time period)
{
    return time - ((time - phase) % period + period) % period;
}

static uint32_t find_turns(const brm_senses *senses, turn *turns)
{
    brm_step_span step = brm_latest_step(senses->world);
    brm_time period = senses->def.period;
    uint32_t count = 0;
    for (uint32_t place = 0; place < TURNS; place++) {
        brm_time phase = period * place / TURNS;
        brm_time beat = latest_beat(step.to, phase, period);
        if (beat > step.from) {
            turns[count++] = (turn){place, {latest_beat(step.from, phase, period), beat}};
        }
    }
    return count;
}

static void fade(const perceiver *self, contact_list *known, brm_time elapsed)
{
    float loss = self->memory < BRM_TIME_MAX ? (float)elapsed / (float)self->memory : 0;
    for (uint32_t i = 0; i < known->count; i++) {
        contact *it = &known->contacts[i];
        if (!it->is_seen) {
            it->age = it->age < BRM_TIME_MAX - elapsed ? it->age + elapsed : BRM_TIME_MAX;
            it->awareness = it->awareness - loss > FAINTEST ? it->awareness - loss : 0;
        }
    }
}

static brm_result report_sightings(brm_senses *senses, const perceiver *self,
                                   const contact_list *known)
{
    uint32_t count = 0;
    while (count < known->count && known->contacts[count].is_noticed &&
           known->contacts[count].is_seen) {
        count++;
    }
    return count > 0 ? brm_reports_give(senses, self, known->contacts, count) : BRM_OK;
}

typedef struct scene {
    const brm_target *targets;
    uint32_t count;
} scene;

static brm_result look_closely(brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                               const scene *all, brm_glimpse state, brm_step_span since)
{
    contact_list known;
    known.count = 0;
    known.first = (contact){0};
    if (state.value != 0) {
        brm_contacts_read(senses->world, &senses->names, agent_of(senses, self), &known);
    }
    // They differ only if the brain has written to what the senses keep.
    known.is_sure = known.first.awareness == state.value;
    for (uint32_t i = 0; i < known.count; i++) {
        known.contacts[i].is_seen = false;
    }
    uint32_t nearby = grid_gather(&senses->grid, eyes->position, self->tracking.range);
    brm_sight_see(senses, self, eyes, &known, all->targets, nearby, since.to - since.from);
    fade(self, &known, since.to - since.from);
    if (self->shares) {
        brm_reports_take(senses, self, eyes->position, &known, since);
    }
    brm_result result = BRM_OK;
    if (state.value != 0 || known.count > 0) {
        result = brm_contacts_commit(senses, self, &known);
    }
    if (result == BRM_OK && self->shares) {
        result = report_sightings(senses, self, &known);
    }
    if (result == BRM_OK && state.is_watched) {
        result = brm_senses_explain(senses, self, eyes, &known, all->targets, all->count);
    }
    return result;
}

// Perceivers are taken some at a time, and each stage is done for them all. In a large crowd most
// of the cost is waiting for memory, and those waits then overlap.
#define BATCH 128
typedef struct batch {
    uint32_t count;
    brm_agent agents[BATCH];
    const turn *turns[BATCH];
    brm_glimpse states[BATCH];
    brm_pose poses[BATCH];
} batch;

static brm_result look_with(brm_senses *senses, batch *some, const scene *all)
{
    brm_result result =
        brm_senses_pass_on(senses, brm_glance(senses->world, senses->names.awareness, some->agents,
                                              some->count, some->states));
    for (uint32_t i = 0; result == BRM_OK && i < some->count; i++) {
        // A rollback may bring an agent back, so one that is gone keeps its place.
        some->states[i].is_there &= !some->states[i].is_paused;
        if (some->states[i].is_there) {
            brm_entity entity = senses->summaries[some->agents[i].index].entity;
            some->poses[i] = senses->def.pose(senses->def.context, entity);
        }
    }
    bool is_busy[BATCH];
    for (uint32_t i = 0; result == BRM_OK && i < some->count; i++) {
        uint32_t index = some->agents[i].index;
        brm_glimpse state = some->states[i];
        is_busy[i] = state.is_there && grid_may_find(&senses->grid, some->poses[i].position,
                                                     senses->summaries[index].range);
        is_busy[i] |=
            state.is_there && (state.value != 0 || state.is_watched ||
                               (senses->sharer_count > 0 && senses->perceivers[index].shares));
    }
    for (uint32_t i = 0; result == BRM_OK && i < some->count; i++) {
        if (is_busy[i]) {
            result = look_closely(senses, &senses->perceivers[some->agents[i].index],
                                  &some->poses[i], all, some->states[i], some->turns[i]->since);
        }
    }
    some->count = 0;
    return result;
}

// How many neighbours share a turn, from that index on. Longer runs read memory in order, and they
// are short enough beside the crowd so far to leave the frames within an eighth of even.
static uint32_t run_from(uint32_t index)
{
    uint32_t run = 1;
    while (run < LONGEST_RUN && index >= 16 * TURNS * run) {
        run *= 2;
    }
    return run;
}

static brm_result take_turns(brm_senses *senses, const scene *all)
{
    turn turns[TURNS];
    uint32_t turn_count = find_turns(senses, turns);
    batch some;
    some.count = 0;
    brm_result result = BRM_OK;
    for (uint32_t first = 0, run; first < senses->perceiver_end; first += TURNS * run) {
        run = run_from(first);
        for (const turn *it = turns; result == BRM_OK && it < turns + turn_count; it++) {
            uint32_t start = first + it->place * run;
            for (uint32_t index = start; index < start + run && index < senses->perceiver_end;
                 index++) {
                if (senses->summaries[index].generation != 0) {
                    some.agents[some.count] =
                        (brm_agent){index, senses->summaries[index].generation};
                    some.turns[some.count++] = it;
                }
            }
            result = some.count + LONGEST_RUN > BATCH ? look_with(senses, &some, all) : BRM_OK;
        }
    }
    return result == BRM_OK ? look_with(senses, &some, all) : result;
}

static brm_result index_targets(brm_senses *senses, const scene *all)
{
    const brm_allocator *allocator = &senses->def.allocator;
    // At twice the range, a look covers two cells each way.
    float cell_size = (float)(2.01 * senses->range_sum / senses->perceiver_count);
    if (!grid_begin(&senses->grid, allocator, all->count, cell_size) ||
        !brm_reserve_array(allocator, &senses->candidates, &senses->candidate_capacity,
                           all->count + (size_t)1, sizeof *senses->candidates)) {
        return fail_for_memory(&senses->error);
    }
    for (uint32_t i = 0; i < all->count; i++) {
        const brm_target *target = &all->targets[i];
        const char *problem = target->entity == 0           ? "has 0 as its `entity`"
                              : !is_point(target->position) ? "has a `position` that is not finite"
                              : !(target->concealment >= 0 && target->concealment <= 1)
                                  ? "has a `concealment` outside 0 to 1"
                                  : NULL;
        if (problem != NULL) {
            return fail_with(&senses->error, BRM_ERROR_ARGUMENT, "target %u %s", (unsigned)i,
                             problem);
        }
        grid_add(&senses->grid, target->position, i);
    }
    grid_finish(&senses->grid);
    return BRM_OK;
}

brm_result brm_senses_look(brm_senses *senses, const brm_target *targets, uint32_t count)
{
    brm_result result = brm_senses_check_between_steps(senses);
    if (result == BRM_OK && targets == NULL && count > 0) {
        return fail_with(&senses->error, BRM_ERROR_ARGUMENT, "`targets` is NULL");
    }
    if (result != BRM_OK || senses->perceiver_count == 0) {
        return result;
    }
    scene all = {targets, count};
    result = index_targets(senses, &all);
    return result == BRM_OK ? take_turns(senses, &all) : result;
}
