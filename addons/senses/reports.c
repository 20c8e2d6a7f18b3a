// Sharing with a group. A member writes what it senses for itself into one variable of the group,
// which the others read when they look. So a sighting costs the same in a group of any size.
#include "senses.h"

typedef struct report {
    brm_entity who;
    brm_vec3 position;
    brm_time at;
    brm_entity from;
} report;

// As `report` is in senses.brain.
static const brm_member members[] = {{BRM_ENTITY, offsetof(report, who)},
                                     {BRM_VEC3, offsetof(report, position)},
                                     {BRM_DURATION, offsetof(report, at)},
                                     {BRM_ENTITY, offsetof(report, from)}};
static const brm_struct_layout layout = {sizeof(report), sizeof members / sizeof *members, members};

typedef struct reports {
    uint32_t count;
    report items[MAX_REPORTS];
} reports;

static void read_reports(brm_senses *senses, const perceiver *self, reports *all)
{
    all->count = 0;
    brm_get_structs(senses->world, agent_of(senses, self), senses->names.reports, &layout,
                    all->items, MAX_REPORTS, &all->count);
}

static brm_result write_reports(brm_senses *senses, const perceiver *self, const reports *all)
{
    return brm_senses_pass_on(senses, brm_set_structs(senses->world, agent_of(senses, self),
                                                      senses->names.reports, &layout, all->items,
                                                      all->count));
}

// The report on `who`, or else a free place, or else the oldest.
static report *place_for(reports *all, brm_entity who)
{
    report *oldest = all->items;
    for (report *it = all->items; it < all->items + all->count; it++) {
        if (it->who == who) {
            return it;
        }
        oldest = it->at < oldest->at ? it : oldest;
    }
    return all->count < MAX_REPORTS ? &all->items[all->count++] : oldest;
}

brm_result brm_reports_give(brm_senses *senses, const perceiver *self, const contact *news,
                            uint32_t count)
{
    // Not the time of the look: one who looked just before in this step must still find it new.
    brm_time now = brm_latest_step(senses->world).to;
    reports all;
    read_reports(senses, self, &all);
    for (uint32_t i = 0; i < count; i++) {
        *place_for(&all, news[i].who) = (report){news[i].who, news[i].position, now, self->entity};
    }
    return write_reports(senses, self, &all);
}

void brm_reports_take(brm_senses *senses, const perceiver *self, brm_vec3 position,
                      contact_list *known, brm_step_span since)
{
    reports all;
    read_reports(senses, self, &all);
    for (const report *it = all.items; it < all.items + all.count; it++) {
        if (it->at < since.from || it->who == 0 || it->who == self->entity ||
            it->from == self->entity ||
            !(space_distance(position, it->position) <= self->report_range)) {
            continue;
        }
        brm_time age = since.to > it->at ? since.to - it->at : 0;
        contact *own = brm_contacts_find(known, it->who);
        if (own == NULL || own->age > age) {
            brm_contacts_learn(known, it->who, it->position, BY_ALLY, 1)->age = age;
        } else if (!own->is_noticed) {
            own->awareness = 1;
            own->is_noticed = true;
        }
    }
}

brm_result brm_reports_drop(brm_senses *senses, const perceiver *self, brm_entity who)
{
    reports all;
    read_reports(senses, self, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.items[i].who == who) {
            all.items[i] = all.items[--all.count];
            return write_reports(senses, self, &all);
        }
    }
    return BRM_OK;
}
