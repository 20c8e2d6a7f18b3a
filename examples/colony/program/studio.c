// --studio: serves Bramble Studio. The answer to `look` is lines of fields, separated by tabs,
// which studio/src/field/scene.ts reads. Places are in hundredths of a unit.
#include <bramble/creatures.h>
#include <bramble/debug.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

enum {
    MOST_FILES = 32,
    SHOWN_STORIES = 2,
    // The bits of a thing's flags.
    BURNING = 4,
    SPENT = 16,
    MOVING = 32,
};

static brm_debug *debug;

static unsigned flags_of(const colony_thing *it)
{
    bool is_plant = it->kind == COLONY_BUSH || it->kind == COLONY_OAK;
    return (it->kind == COLONY_CAMPFIRE && it->growth > 0 ? BURNING : 0) |
           ((is_plant && it->growth < 1) || it->is_down || it->work == COLONY_SLEEP ? SPENT : 0) |
           (it->is_moving ? MOVING : 0);
}

static void put_thing(FILE *out, const colony *c, const char *role, const colony_thing *it)
{
    const colony_thing *holder = colony_find(c, it->holder);
    brm_vec3 at = holder ? holder->position : it->position;
    // Items that share a place are spread out a little.
    int spread = colony_is_item(it) ? (int)(it->id % 5) * 12 - 24 : 0;
    const char *look = holder                                       ? "carried"
                       : it->is_shut                                ? "shut"
                       : it->kind == COLONY_BUSH && it->growth >= 1 ? "berries"
                       : it->kind == COLONY_COLONIST                ? colony_name(it)
                                                                    : "";
    fprintf(out, "%s\t%u\t%d\t%d\t%d\t%u\t%u:%u\t%s\t%s\t%s\n", role, it->id,
            (int)(at.x * 100) + spread,
            (int)(at.z * 100) + (colony_is_item(it) || colony_is_person(it) ? 30 : 0) +
                (holder != NULL),
            (int)(it->facing.x * 100), flags_of(it), it->agent.index, it->agent.generation,
            colony_kind_name(it->kind), look,
            colony_is_person(it) && it->work != COLONY_NO_WORK && it->work != COLONY_SLEEP
                ? colony_doing(it)
                : "");
}

static void put_ground(FILE *out)
{
    for (int z = 0; z < COLONY_DEPTH; z++) {
        for (int x = 0; x < COLONY_WIDTH; x++) {
            char ground = colony_ground(x, z);
            if (ground != '.') {
                fprintf(out, "thing\t0\t%d\t%d\t0\t0\t0:0\t%s\n", x * 100 + 50, z * 100 + 50,
                        ground == '#'   ? "wall"
                        : ground == '^' ? "rock"
                        : ground == '~' ? "water"
                                        : "floor");
            }
        }
    }
}

// `request` ends with the chosen agent's index and generation.
static void look(FILE *out, const session *s, const char *request)
{
    const colony *c = s->colony;
    fprintf(out, "sky\t%d\t%d\t%u\t%s\tsummer\n", COLONY_WIDTH * 100, COLONY_DEPTH * 100,
            colony_day(c), colony_is_night(c) ? "night" : "day");
    put_ground(out);
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        char agent[32];
        size_t length =
            (size_t)snprintf(agent, sizeof agent, " %u %u", it->agent.index, it->agent.generation);
        put_thing(out, c, "thing", it);
        if (colony_is_person(it) && strlen(request) > length &&
            strcmp(request + strlen(request) - length, agent) == 0) {
            put_thing(out, c, "chosen", it);
        }
    }
    for (size_t age = SHOWN_STORIES; age-- > 0;) {
        const journal_line *line = journal_at(&s->log, age);
        fprintf(out, "story\t%s\n", line ? line->text : "");
    }
}

static const char *answer(void *context, const char *request, brm_write_fn write, void *out)
{
    static char text[1 << 16];
    session *s = context;
    if (strcmp(request, "raid") == 0) {
        colony_call_raid(s->colony);
        return NULL;
    }
    FILE *stream = strncmp(request, "look", 4) == 0 ? fmemopen(text, sizeof text - 1, "w") : NULL;
    if (!stream) {
        return "the colony knows look and raid";
    }
    look(stream, s, request);
    fclose(stream);
    write(out, text, strlen(text));
    return NULL;
}

static void name(void *context, brm_agent agent, char *text, size_t size)
{
    const colony_thing *person = brm_get_user(colony_world(((session *)context)->colony), agent);
    if (person) {
        snprintf(text, size, "%s", colony_name(person));
    }
}

bool studio_start(session *s)
{
    static char paths[MOST_FILES][PATH_MAX];
    brm_debug_file files[MOST_FILES];
    const char *folder = s->folder.path;
    uint32_t count = 0;
    for (const brm_source *brain; count < MOST_FILES && (brain = colony_brain_at(s->colony, count));
         count++) {
        snprintf(paths[count], PATH_MAX, "%s%s%s", folder ? folder : "", folder ? "/" : "",
                 brain->name);
        files[count] =
            (brm_debug_file){paths[count], count == 0 ? colony_program(s->colony) : NULL,
                             folder && access(paths[count], F_OK) == 0 ? NULL : brain->text};
    }
    brm_debug_def def = {.size = sizeof def,
                         .world = colony_world(s->colony),
                         .files = files,
                         .file_count = count,
                         .import = brm_import_creatures,
                         .name = name,
                         .answer = answer,
                         .context = s,
                         .title = "colony"};
    brm_result result = brm_debug_start(&def, &debug);
    if (result != BRM_OK) {
        fprintf(stderr, "colony: cannot serve Studio: %s\n", brm_result_name(result));
        return false;
    }
    journal_add(&s->log, TONE_NOTE, brm_debug_url(debug));
    fflush(stdout);
    return true;
}

bool studio_poll(void)
{
    return brm_debug_poll(debug);
}

void studio_stop(void)
{
    brm_debug_stop(debug);
    debug = NULL;
}
