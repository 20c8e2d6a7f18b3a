// The stimuli that the game reports: noises, touches, blows, and that something is gone.
#include "senses.h"

static brm_result perceive(brm_senses *senses, const perceiver *self, brm_entity who,
                           brm_vec3 position, sense by, float gain)
{
    if (who == 0 || who == self->entity) {
        return BRM_OK;
    }
    contact_list known;
    brm_result result =
        brm_contacts_read(senses->world, &senses->names, agent_of(senses, self), &known);
    if (result != BRM_OK) {
        return brm_senses_pass_on(senses, result);
    }
    contact *it = brm_contacts_learn(&known, who, position, by, gain);
    contact news = *it;
    // Among equals the latest goes first, or a full memory would shut it out.
    if (!it->is_seen) {
        memmove(known.contacts + 1, known.contacts, (size_t)(it - known.contacts) * sizeof *it);
        known.contacts[0] = news;
    }
    result = brm_contacts_commit(senses, self, &known);
    return result == BRM_OK && self->shares && news.is_noticed
               ? brm_reports_give(senses, self, &news, 1)
               : result;
}

// Whether it is a living agent whose brain has senses.
static bool is_present(brm_senses *senses, const perceiver *self)
{
    brm_agent agent = agent_of(senses, self);
    brm_value awareness;
    return brm_is_alive(senses->world, agent) &&
           brm_get(senses->world, agent, senses->names.awareness, &awareness) == BRM_OK;
}

static brm_result hear(brm_senses *senses, const perceiver *self, brm_vec3 ears,
                       const brm_noise *noise)
{
    const brm_senses_def *def = &senses->def;
    float distance = space_distance(ears, noise->position);
    float range = noise->range * self->hearing;
    if (!(distance < range) || !is_of_interest(self, noise->source, noise->kinds)) {
        return BRM_OK;
    }
    if (def->carry != NULL) {
        float share = def->carry(def->context, self->entity, ears, noise);
        range *= share > 1 ? 1 : share;
    }
    if (!(distance < range) || !is_present(senses, self)) {
        return BRM_OK;
    }
    brm_value data[] = {brm_vector(noise->position), brm_entity_value(noise->source),
                        brm_float(1 - distance / range),
                        brm_string(noise->what != NULL ? noise->what : "")};
    brm_result result = brm_senses_post(senses, self, senses->names.heard, data, 4);
    return result == BRM_OK ? perceive(senses, self, noise->source, noise->position, BY_HEARING,
                                       noise->strength > 0 ? noise->strength : 1)
                            : result;
}

static brm_result index_noises(brm_senses *senses, const brm_noise *noises, uint32_t count,
                               float *furthest)
{
    *furthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brm_noise *noise = &noises[i];
        const char *problem = !is_point(noise->position) ? "has a `position` that is not finite"
                              : !(noise->range >= 0)     ? "has a `range` that is not 0 or more"
                              : !(noise->strength >= 0)  ? "has a `strength` that is not 0 or more"
                                                         : NULL;
        if (problem != NULL) {
            return fail_with(&senses->error, BRM_ERROR_ARGUMENT, "noise %u %s", (unsigned)i,
                             problem);
        }
        *furthest = greater(*furthest, noise->range);
    }
    if (!grid_begin(&senses->grid, &senses->def.allocator, count, 2 * *furthest)) {
        return fail_for_memory(&senses->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        grid_add(&senses->grid, noises[i].position, i);
    }
    grid_finish(&senses->grid);
    return BRM_OK;
}

static int compare_places(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

brm_result brm_senses_hear(brm_senses *senses, const brm_noise *noises, uint32_t count)
{
    brm_result result = brm_senses_check_between_steps(senses);
    if (result != BRM_OK || count == 0) {
        return result;
    }
    if (noises == NULL) {
        return fail_with(&senses->error, BRM_ERROR_ARGUMENT, "`noises` is NULL");
    }
    float furthest;
    result = index_noises(senses, noises, count, &furthest);
    for (uint32_t index = 0; result == BRM_OK && index < senses->perceiver_end; index++) {
        const perceiver *self = &senses->perceivers[index];
        if (self->hearing == 0 || !brm_is_alive(senses->world, agent_of(senses, self))) {
            continue;
        }
        brm_vec3 ears = senses->def.pose(senses->def.context, self->entity).position;
        uint32_t nearby = grid_gather(&senses->grid, ears, furthest * self->hearing);
        if (nearby > 1) {
            qsort(senses->grid.found, nearby, sizeof *senses->grid.found, compare_places);
        }
        for (uint32_t i = 0; result == BRM_OK && i < nearby; i++) {
            result = hear(senses, self, ears, &noises[senses->grid.found[i]]);
        }
    }
    return result;
}

static brm_result feel(brm_senses *senses, brm_agent agent, brm_entity who, brm_vec3 position,
                       sense by, float amount)
{
    brm_result result = brm_senses_check_between_steps(senses);
    if (result != BRM_OK) {
        return result;
    }
    if (agent.generation == 0 || agent.index >= senses->perceiver_end ||
        senses->perceivers[agent.index].generation != agent.generation) {
        return fail_with(&senses->error, BRM_ERROR_NOT_FOUND,
                         "agent %u is no perceiver; see brm_senses_add()", (unsigned)agent.index);
    }
    if (!is_point(position)) {
        return fail_with(&senses->error, BRM_ERROR_ARGUMENT, "`position` is not finite");
    }
    const perceiver *self = &senses->perceivers[agent.index];
    brm_value data[] = {brm_entity_value(who), brm_vector(position), brm_float(amount)};
    result = by == BY_TOUCH ? brm_senses_post(senses, self, senses->names.touched, data, 2)
                            : brm_senses_post(senses, self, senses->names.hurt, data, 3);
    return result == BRM_OK ? perceive(senses, self, who, position, by, 1) : result;
}

brm_result brm_senses_touch(brm_senses *senses, brm_agent agent, brm_entity who, brm_vec3 position)
{
    return feel(senses, agent, who, position, BY_TOUCH, 0);
}

brm_result brm_senses_hurt(brm_senses *senses, brm_agent agent, brm_entity who, brm_vec3 position,
                           float amount)
{
    return feel(senses, agent, who, position, BY_DAMAGE, amount);
}

brm_result brm_senses_forget(brm_senses *senses, brm_entity who)
{
    brm_result result = brm_senses_check_between_steps(senses);
    for (uint32_t index = 0; result == BRM_OK && index < senses->perceiver_end; index++) {
        const perceiver *self = &senses->perceivers[index];
        if (self->generation == 0 || !is_present(senses, self)) {
            continue;
        }
        contact_list known;
        brm_contacts_read(senses->world, &senses->names, agent_of(senses, self), &known);
        contact *it = brm_contacts_find(&known, who);
        if (it != NULL) {
            it->awareness = 0;
            result = brm_contacts_commit(senses, self, &known);
        }
        result = result == BRM_OK && self->shares ? brm_reports_drop(senses, self, who) : result;
    }
    return result;
}
