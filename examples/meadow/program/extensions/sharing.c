#include "sharing.h"

#include <stdio.h>
#include <string.h>

enum {
    LOOK_AT = 8
};

void put_u32(uint8_t *bytes, uint32_t number)
{
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(number >> 8 * i);
    }
}

uint32_t get_u32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

size_t write_condition(const meadow_view *view, uint8_t *bytes)
{
    char *look = (char *)bytes + LOOK_AT;
    put_u32(bytes, view->flags & ~(uint32_t)(MEADOW_STEERED | MEADOW_REMOTE));
    put_u32(bytes + 4, (uint32_t)view->health);
    snprintf(look, CONDITION_SIZE - LOOK_AT, "%s", view->look);
    return LOOK_AT + strlen(look) + 1;
}

void read_condition(const uint8_t *bytes, size_t length, meadow_view *view)
{
    if (length > LOOK_AT && length <= CONDITION_SIZE && bytes[length - 1] == '\0') {
        view->flags = get_u32(bytes);
        view->health = (int16_t)get_u32(bytes + 4);
        view->look = (const char *)bytes + LOOK_AT;
    }
}

bool look_at(const meadow *m, brm_entity id, meadow_view *view)
{
    return id <= UINT32_MAX && meadow_look(m, (meadow_id)id, view);
}

void put_away(meadow *m, meadow_id id)
{
    meadow_view view;
    meadow_set_remote(m, id, true, (brm_agent){0});
    if (meadow_look(m, id, &view)) {
        view.flags = MEADOW_HIDDEN;
        meadow_mirror(m, &view);
    }
}

static void *attach(void *m, brm_entity creature, brm_agent agent)
{
    meadow_set_remote(m, (meadow_id)creature, false, agent);
    return NULL;
}

static brm_agent make_agent(void *m, brm_entity creature)
{
    meadow_view view = {0};
    meadow_set_remote(m, (meadow_id)creature, false, (brm_agent){0});
    look_at(m, creature, &view);
    return view.agent;
}

static void depart(void *m, brm_entity creature, brm_agent agent)
{
    (void)agent;
    meadow_set_remote(m, (meadow_id)creature, true, (brm_agent){0});
}

brm_handover_def meadow_handover(meadow *m)
{
    return (brm_handover_def){.size = sizeof(brm_handover_def),
                              .context = m,
                              .attach = attach,
                              .spawn = make_agent,
                              .depart = depart};
}
