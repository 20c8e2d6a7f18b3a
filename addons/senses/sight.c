// What one perceiver sees.
#include "senses.h"

// The share of `notice_time` that a target right beside the perceiver takes.
#define QUICKEST 0.25F

verdict brm_sight_judge(const perceiver *self, const brm_pose *eyes, contact_list *known,
                        const brm_target *target, candidate *found)
{
    const contact *it = brm_contacts_find(known, target->entity);
    cone view = it != NULL && it->was_noticed && it->was_seen ? self->tracking : self->plain;
    brm_vec3 offset = space_offset(eyes->position, target->position);
    float distance = sqrtf(space_dot(offset, offset));
    float range = view.range * (1 - target->concealment);
    if (!(distance <= range && range > 0)) {
        return distance <= view.range && view.range > 0 ? CONCEALED : OUT_OF_RANGE;
    }
    if (distance > self->near_range && view.cosine >= -1) {
        float facing_length = sqrtf(space_dot(eyes->facing, eyes->facing));
        if (!(space_dot(eyes->facing, offset) >= distance * facing_length * view.cosine)) {
            return OUTSIDE_CONE;
        }
    }
    *found = (candidate){target, distance, distance / range};
    return IN_CONE;
}

bool brm_sight_is_clear(const brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                        const brm_target *target)
{
    const brm_senses_def *def = &senses->def;
    return def->in_sight == NULL ||
           def->in_sight(def->context, self->entity, eyes->position, target);
}

// Ties go by entity, so that the order of the game's array decides nothing.
static bool is_nearer(const candidate *a, const candidate *b)
{
    return a->distance != b->distance ? a->distance < b->distance
                                      : a->target->entity < b->target->entity;
}

static void sift_down(candidate *heap, uint32_t count, uint32_t place)
{
    candidate it = heap[place];
    for (uint32_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && is_nearer(&heap[child + 1], &heap[child]);
        if (!is_nearer(&heap[child], &it)) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = it;
}

// The nearest are tried first, so a crowd in plain view costs only a few tests of line of sight.
void brm_sight_see(brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                   contact_list *known, const brm_target *targets, uint32_t count, brm_time elapsed)
{
    candidate *heap = senses->candidates;
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brm_target *target = &targets[senses->grid.found[i]];
        left += is_of_interest(self, target->entity, target->kinds) &&
                brm_sight_judge(self, eyes, known, target, &heap[left]) == IN_CONE;
    }
    for (uint32_t i = left / 2; i-- > 0;) {
        sift_down(heap, left, i);
    }
    for (uint32_t seen = 0; left > 0 && seen < BRM_MAX_SEEN;) {
        candidate next = heap[0];
        heap[0] = heap[--left];
        sift_down(heap, left, 0);
        if (brm_sight_is_clear(senses, self, eyes, next.target)) {
            float time = (float)self->notice_time * (QUICKEST + (1 - QUICKEST) * next.share);
            float gain = time > (float)elapsed ? (float)elapsed / time : 1;
            brm_contacts_learn(known, next.target->entity, next.target->position, BY_SIGHT, gain)
                ->is_seen = true;
            seen++;
        }
    }
}
