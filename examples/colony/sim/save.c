// A save is a header and three parts: the game's own state, the paths, and the agents. The senses
// keep all that they know in the agents. Numbers are in the machine's own byte order.
#include <stdlib.h>
#include <string.h>

#include "../../../src/util/hash.h"
#include "state.h"

enum {
    VERSION = 1,
    STATE = 0,
    PATHS,
    AGENTS,
    PARTS,
};

typedef struct header {
    char magic[8];
    uint32_t version;
    uint32_t lengths[PARTS];
    uint64_t checksum;
} header;

static const char magic[8] = COLONY_SAVE_MARK;

static size_t size_of_state(uint32_t slot_count)
{
    return offsetof(state, things) + slot_count * sizeof(thing);
}

static uint64_t identify(void *context, brm_agent agent, void *user)
{
    (void)context;
    (void)agent;
    return ((const thing *)user)->id;
}

brm_result colony_save(colony *c, brm_buffer *save)
{
    header head = {.version = VERSION, .lengths[STATE] = (uint32_t)size_of_state(c->is.slot_count)};
    brm_save_def agents = {sizeof agents, brm_buffer_add, identify, save};
    brm_buffer_add(save, &head, sizeof head);
    brm_buffer_add(save, &c->is, head.lengths[STATE]);
    size_t paths_start = save->length;
    brm_result result = brm_paths_save(c->paths, brm_buffer_add, save);
    size_t agents_start = save->length;
    if (result != BRM_OK || brm_save_world(c->world, &agents) != BRM_OK || save->failed) {
        return check(c, BRM_ERROR_MEMORY, "out of memory");
    }
    head.lengths[PATHS] = (uint32_t)(agents_start - paths_start);
    head.lengths[AGENTS] = (uint32_t)(save->length - agents_start);
    head.checksum =
        brm_hash_bytes(BRM_HASH_START, save->bytes + sizeof head, save->length - sizeof head);
    memcpy(head.magic, magic, sizeof magic);
    memcpy(save->bytes, &head, sizeof head);
    return BRM_OK;
}

static bool is_valid(const thing *it, uint32_t slot)
{
    brm_vec3 at = it->position;
    return (!it->id || it->id % COLONY_MAX_THINGS == slot) && it->kind < COLONY_KIND_COUNT &&
           it->work <= COLONY_NO_WORK && it->name < COLONISTS && at.x >= 0 && at.x < COLONY_WIDTH &&
           at.z >= 0 && at.z < COLONY_DEPTH;
}

static const char *read_state(colony *c, header *head)
{
    if (c->def.save_length < sizeof *head || memcmp(c->def.save, magic, sizeof magic) != 0) {
        return "it is not a colony's save";
    }
    memcpy(head, c->def.save, sizeof *head);
    if (head->version != VERSION) {
        return "it was saved by a later release";
    }
    const char *parts = (const char *)c->def.save + sizeof *head;
    size_t length = c->def.save_length - sizeof *head;
    bool is_whole =
        length == (uint64_t)head->lengths[STATE] + head->lengths[PATHS] + head->lengths[AGENTS] &&
        head->checksum == brm_hash_bytes(BRM_HASH_START, parts, length) &&
        head->lengths[STATE] <= sizeof c->is;
    memcpy(&c->is, parts, is_whole ? head->lengths[STATE] : 0);
    is_whole = is_whole && head->lengths[STATE] == size_of_state(c->is.slot_count);
    for (uint32_t slot = 0; is_whole && slot < c->is.slot_count; slot++) {
        is_whole = is_valid(&c->is.things[slot], slot);
    }
    return is_whole ? NULL : "it is damaged or cut short";
}

brm_result read_save(colony *c)
{
    header head;
    const char *problem = c->def.save ? read_state(c, &head) : NULL;
    return problem ? check(c, BRM_ERROR_FORMAT, problem) : BRM_OK;
}

static void *attach(void *context, brm_agent agent, uint64_t id)
{
    colony *c = context;
    thing *person = find(c, id);
    (void)agent;
    return person && colony_is_person(person) ? person : &c->nobody;
}

brm_result restore(colony *c)
{
    header head;
    memcpy(&head, c->def.save, sizeof head);
    const char *paths = (const char *)c->def.save + sizeof head + head.lengths[STATE];
    brm_restore_def agents = {.size = sizeof agents,
                              .bytes = paths + head.lengths[PATHS],
                              .length = head.lengths[AGENTS],
                              .attach = attach,
                              .context = c};
    brm_result result = brm_paths_restore(c->paths, paths, head.lengths[PATHS]);
    if (check(c, result, brm_paths_last_error(c->paths)) == BRM_OK) {
        result = check(c, brm_restore_world(c->world, &agents), NULL);
    }
    EACH_THING (c, it) {
        result = result == BRM_OK && colony_is_person(it) ? give_senses(c, it) : result;
    }
    return result;
}
