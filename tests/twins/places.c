#include "places.h"

#include <string.h>

#include "brain.h"
#include "support/test.h"

enum {
    SEATS,
    GROUP_SLOT,
    WORLD_SLOT,
    SLOTS
};
static const char *const slot_names[SLOTS] = {"seats", "gslot", "wslot"};

// A claim that found no room in its agent's new group runs until that agent's next step.
typedef struct holders {
    int sure, running;
} holders;

static int group_number(const game *self, brm_group group)
{
    int number = GROUPS - 1;
    while (number > 0 && memcmp(&self->progress.groups[number], &group, sizeof group) != 0) {
        number--;
    }
    return number;
}

static void count_holders(const game *self, const ledger *accounts, brm_tree tree, brm_node claim,
                          int slot, holders counts[GROUPS])
{
    brm_world *world = self->world;
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        brm_agent_info info = {.size = sizeof info};
        brm_status status = BRM_READY;
        MUST(self, brm_describe_agent(world, agent, &info));
        MUST(self, info.tree.id == tree.id ? brm_get_status(world, agent, claim, &status) : BRM_OK);
        if (status == BRM_RUNNING) {
            holders *count = &counts[slot == WORLD_SLOT ? 0 : group_number(self, info.group)];
            count->running++;
            count->sure += slot == WORLD_SLOT || !accounts->accounts[agent.index].has_moved;
        }
    }
}

static void expect_count(const game *self, int slot, int group, holders count)
{
    brm_var var = brm_find_var(self->world, slot_names[slot]);
    brm_value value;
    MUST(self, slot == WORLD_SLOT
                   ? brm_get(self->world, (brm_agent){0}, var, &value)
                   : brm_group_get(self->world, self->progress.groups[group], var, &value));
    if (value.as_int < count.sure || value.as_int > count.running ||
        (slot == SEATS && value.as_int > SEAT_COUNT)) {
        fail_msg("%s of group %d is %d, with %d to %d holders", slot_names[slot], group,
                 value.as_int, count.sure, count.running);
    }
}

int expect_slots_to_count_holders(const game *self, const ledger *accounts)
{
    holders counts[SLOTS][GROUPS] = {0};
    for (const brm_tree *tree = self->trees; tree < self->trees + TREES; tree++) {
        brm_node_info info = {.size = sizeof info};
        for (brm_node at = 0; brm_describe_node(self->world, *tree, at, &info) == BRM_OK; at++) {
            for (int slot = 0; slot < SLOTS && strcmp(info.kind, "claim") == 0; slot++) {
                if (strcmp(info.name, slot_names[slot]) == 0) {
                    count_holders(self, accounts, *tree, at, slot, counts[slot]);
                }
            }
        }
    }
    int total = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        for (int group = 0; group < (slot == WORLD_SLOT ? 1 : GROUPS); group++) {
            expect_count(self, slot, group, counts[slot][group]);
            total += counts[slot][group].running;
        }
    }
    return total;
}
