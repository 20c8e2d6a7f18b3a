// Tells a debugger or a recording why an agent saw nothing.
#include "senses.h"

#include <inttypes.h>
#include <stdio.h>

// The target that one would ask about: its first contact, or else the nearest.
static const brm_target *find_subject(const perceiver *self, const brm_pose *eyes,
                                      const contact_list *known, const brm_target *targets,
                                      uint32_t count)
{
    const brm_target *nearest = NULL;
    float least = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brm_target *target = &targets[i];
        if (known->count > 0 && target->entity == known->contacts[0].who) {
            return target;
        }
        float distance = space_distance(eyes->position, target->position);
        if (is_of_interest(self, target->entity, target->kinds) &&
            (nearest == NULL || distance < least ||
             (distance == least && target->entity < nearest->entity))) {
            nearest = target;
            least = distance;
        }
    }
    return known->count > 0 && known->contacts[0].is_noticed ? NULL : nearest;
}

static const char *hindrance(const brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                             const brm_target *target)
{
    if (target == NULL) {
        return "it was not among the targets";
    }
    if (!is_of_interest(self, target->entity, target->kinds)) {
        return "not a kind that it looks for";
    }
    // Sight of it has been lost, if it ever was had, so the plain cone is the one that counts.
    contact_list nothing;
    nothing.count = 0;
    candidate unused;
    switch (brm_sight_judge(self, eyes, &nothing, target, &unused)) {
    case CONCEALED:
        return "concealed";
    case OUT_OF_RANGE:
        return "out of range";
    case OUTSIDE_CONE:
        return "outside the cone";
    default:
        return brm_sight_is_clear(senses, self, eyes, target) ? "too many were nearer"
                                                              : "no line of sight";
    }
}

static void write_cause(const brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                        contact_list *known, const brm_target *subject, char *text, size_t size)
{
    if (subject == NULL && known->count == 0) {
        snprintf(text, size, "there was nothing to see");
        return;
    }
    brm_entity who = subject != NULL ? subject->entity : known->contacts[0].who;
    char name[80] = "";
    if (senses->def.name != NULL) {
        senses->def.name(senses->def.context, who, name, sizeof name - 1);
    }
    if (name[0] == '\0') {
        snprintf(name, sizeof name, "entity %" PRIu64, who);
    }
    const contact *it = brm_contacts_find(known, who);
    if (it != NULL && it->is_seen) {
        snprintf(text, size, "had not seen %s for long enough", name);
    } else {
        snprintf(text, size, "did not see %s: %s", name, hindrance(senses, self, eyes, subject));
    }
}

brm_result brm_senses_explain(brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                              contact_list *known, const brm_target *targets, uint32_t count)
{
    contact first = known->count > 0 ? known->contacts[0] : (contact){0};
    if (first.is_noticed && first.is_seen) {
        return BRM_OK;
    }
    char cause[160];
    write_cause(senses, self, eyes, known, find_subject(self, eyes, known, targets, count), cause,
                sizeof cause);
    const sense_names *names = &senses->names;
    // Each is explained while it is false, none, 0 or empty.
    brm_var blanks[] = {names->sees_focus, names->focus, names->awareness, names->contacts};
    uint32_t blank_count = known->count == 0 ? 4 : (first.is_noticed ? 1 : 2);
    brm_result result = BRM_OK;
    for (uint32_t i = 0; result == BRM_OK && i < blank_count; i++) {
        result = brm_give_variable_cause(senses->world, agent_of(senses, self), blanks[i], cause);
    }
    return brm_senses_pass_on(senses, result);
}
