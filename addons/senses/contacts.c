// An agent's contacts: out of its variables, into order, and back.
#include "senses.h"

// As `contact` is in senses.brain.
static const brm_member members[] = {
    {BRM_ENTITY, offsetof(contact, who)},      {BRM_VEC3, offsetof(contact, position)},
    {BRM_DURATION, offsetof(contact, age)},    {BRM_FLOAT, offsetof(contact, awareness)},
    {BRM_ENUM, offsetof(contact, by)},         {BRM_BOOL, offsetof(contact, is_seen)},
    {BRM_BOOL, offsetof(contact, is_noticed)},
};
static const brm_struct_layout layout = {sizeof(contact), sizeof members / sizeof *members,
                                         members};

sense_names brm_senses_find_names(brm_world *world)
{
    return (sense_names){
        brm_find_var(world, "contacts"),   brm_find_var(world, "focus"),
        brm_find_var(world, "sees_focus"), brm_find_var(world, "awareness"),
        brm_find_var(world, "last_known"), brm_find_var(world, "reports"),
        brm_find_event(world, "noticed"),  brm_find_event(world, "lost"),
        brm_find_event(world, "forgot"),   brm_find_event(world, "heard"),
        brm_find_event(world, "touched"),  brm_find_event(world, "hurt"),
    };
}

brm_result brm_contacts_read(brm_world *world, const sense_names *names, brm_agent agent,
                             contact_list *known)
{
    known->count = 0;
    known->is_sure = false;
    brm_result result = brm_get_structs(world, agent, names->contacts, &layout, known->contacts,
                                        BRM_MAX_CONTACTS, &known->count);
    for (contact *it = known->contacts; it < known->contacts + known->count; it++) {
        it->was_seen = it->is_seen;
        it->was_noticed = it->is_noticed;
    }
    known->first = known->count > 0 ? known->contacts[0] : (contact){0};
    return result;
}

static bool is_same_point(brm_vec3 a, brm_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

brm_result brm_contacts_write(brm_world *world, const sense_names *names, brm_agent agent,
                              const contact_list *known)
{
    static const contact nobody;
    const contact *first = known->count > 0 ? known->contacts : &nobody;
    const contact *old = &known->first;
    bool is_new = !known->is_sure || first->who != old->who || first->is_seen != old->is_seen ||
                  first->is_noticed != old->is_noticed;
    // Only the notice of a write can fail, so all are made and the variables always agree.
    brm_result results[5] = {
        brm_set_structs(world, agent, names->contacts, &layout, known->contacts, known->count)};
    if (is_new || first->awareness != old->awareness) {
        results[1] = brm_set(world, agent, names->awareness, brm_float(first->awareness));
    }
    if (known->count > 0 && (is_new || !is_same_point(first->position, old->position))) {
        results[2] = brm_set(world, agent, names->last_known, brm_vector(first->position));
    }
    if (is_new) {
        brm_entity focus = first->is_noticed ? first->who : 0;
        results[3] = brm_set(world, agent, names->focus, brm_entity_value(focus));
        results[4] =
            brm_set(world, agent, names->sees_focus, brm_bool(focus != 0 && first->is_seen));
    }
    brm_result result = BRM_OK;
    for (size_t i = 0; result == BRM_OK && i < sizeof results / sizeof *results; i++) {
        result = results[i];
    }
    return result;
}

contact *brm_contacts_find(contact_list *known, brm_entity who)
{
    for (uint32_t i = 0; i < known->count; i++) {
        if (known->contacts[i].who == who) {
            return &known->contacts[i];
        }
    }
    return NULL;
}

contact *brm_contacts_learn(contact_list *known, brm_entity who, brm_vec3 position, sense by,
                            float gain)
{
    contact *it = brm_contacts_find(known, who);
    if (it == NULL) {
        it = &known->contacts[known->count++];
        *it = (contact){.who = who};
    }
    it->position = position;
    it->age = 0;
    it->by = (int32_t)by;
    it->awareness = lesser(it->awareness + gain, 1);
    it->is_noticed |= it->awareness == 1;
    return it;
}

static bool outranks(const contact *a, const contact *b)
{
    if (a->is_noticed != b->is_noticed) {
        return a->is_noticed;
    }
    return a->is_seen != b->is_seen ? a->is_seen : a->awareness > b->awareness;
}

// Ties keep their order, so the focus does not flit between two that are both in view.
static void rank(contact_list *known)
{
    for (uint32_t i = 1; i < known->count; i++) {
        contact it = known->contacts[i];
        uint32_t place = i;
        for (; place > 0 && outranks(&it, &known->contacts[place - 1]); place--) {
            known->contacts[place] = known->contacts[place - 1];
        }
        known->contacts[place] = it;
    }
}

// What is in view is kept however faint, or a full memory would make the perceiver blind.
static void make_room(contact_list *known)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        count += known->contacts[i].awareness > 0;
    }
    for (int takes_seen = 0; takes_seen < 2; takes_seen++) {
        for (uint32_t i = known->count; count > BRM_MAX_CONTACTS && i-- > 0;) {
            contact *it = &known->contacts[i];
            if (it->awareness > 0 && (takes_seen || !it->is_seen)) {
                it->awareness = 0;
                count--;
            }
        }
    }
}

brm_result brm_senses_post(brm_senses *senses, const perceiver *self, brm_event event,
                           const brm_value *data, uint32_t count)
{
    brm_result result = brm_post(senses->world, agent_of(senses, self), event, data, count);
    return result == BRM_ERROR_LIMIT ? BRM_OK : brm_senses_pass_on(senses, result);
}

static brm_result post_changes(brm_senses *senses, const perceiver *self, const contact *it)
{
    bool is_kept = it->awareness > 0;
    if (is_kept && it->is_noticed == it->was_noticed && (it->is_seen || !it->was_seen)) {
        return BRM_OK;
    }
    const sense_names *names = &senses->names;
    brm_value data[] = {brm_entity_value(it->who), brm_vector(it->position), brm_enum(it->by)};
    if (!it->was_noticed) {
        return is_kept && it->is_noticed ? brm_senses_post(senses, self, names->noticed, data, 3)
                                         : BRM_OK;
    }
    brm_result result = BRM_OK;
    if (it->was_seen && !it->is_seen) {
        result = brm_senses_post(senses, self, names->lost, data, 2);
    }
    return result != BRM_OK || is_kept ? result
                                       : brm_senses_post(senses, self, names->forgot, data, 2);
}

// The posts come first: if one finds no memory, nothing is written and a later look posts again.
brm_result brm_contacts_commit(brm_senses *senses, const perceiver *self, contact_list *known)
{
    rank(known);
    make_room(known);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        brm_result result = post_changes(senses, self, &known->contacts[i]);
        if (result != BRM_OK) {
            return result;
        }
        if (known->contacts[i].awareness > 0) {
            known->contacts[kept++] = known->contacts[i];
        }
    }
    known->count = kept;
    return brm_senses_pass_on(
        senses, brm_contacts_write(senses->world, &senses->names, agent_of(senses, self), known));
}
