#include "brain.h"

#include <stdlib.h>
#include <string.h>

#include "game.h"

static void write_hearing(text *source)
{
    for (int i = 0; i < EVENT_COUNT; i++) {
        const event_shape *event = &event_shapes[i];
        text_add(source, "  always on(%s) { hear(%d, %s) }\n", event->name, i,
                 event->field ? var_shapes[event->field].name : "0");
    }
    text_add(source, "  always on(hit, if: hit.n %% 2 == 0) { set word = fresh(hit.n) }\n");
}

// `line` is a `post` node.
static void write_post(text *source, const char *line, int n)
{
    int event = 0;
    const char *name = line + strlen("post ");
    while (strncmp(name, event_shapes[event].name, strlen(event_shapes[event].name)) != 0) {
        event++;
    }
    event = event_for_anyone(event);
    static const char *const audiences[] = {"", " to group", " to world"};
    brm_scope scope = strstr(line, " to group")   ? BRM_SCOPE_GROUP
                      : strstr(line, " to world") ? BRM_SCOPE_WORLD
                                                  : BRM_SCOPE_AGENT;
    // A crowd that all post to all would leave no room for any other post.
    text_add(source, "if(%s) { sending(%d, %d, %d); post %s",
             scope == BRM_SCOPE_AGENT ? "true" : "is_loud", event, n, scope,
             event_shapes[event].name);
    if (event_shapes[event].field) {
        text_add(source, "(%d)", n);
    }
    text_add(source, "%s } else { success }\n", audiences[scope]);
}

static void write_with_fresh_strings(text *source, const char *line)
{
    static const char word[] = "\"fox\"";
    for (const char *found; (found = strstr(line, word)); line = found + strlen(word)) {
        text_add(source, "%.*sfresh(x)", (int)(found - line), line);
    }
    text_add(source, "%s\n", line);
}

static void write_routines(text *source, char *lines)
{
    bool is_at_head = false; // of `main`
    for (int number = 0; *lines; number++) {
        char *line = lines;
        lines += strcspn(lines, "\n");
        *lines++ = '\0';
        const char *node = line + strspn(line, " ");
        if (is_at_head && strncmp(node, "var ", 4) != 0) {
            write_hearing(source);
            is_at_head = false;
        }
        if (strncmp(node, "post ", 5) == 0) {
            text_add(source, "%.*s", (int)(node - line), line);
            write_post(source, node, number);
        } else {
            write_with_fresh_strings(source, line);
        }
        is_at_head = is_at_head || (node == line && strstr(line, " main"));
    }
}

void write_twin_brain(uint64_t seed, text *source)
{
    random_brain *brain = random_brain_create(seed, WITH_EVERYTHING | WITH_EXTRAS);
    brain->is_once = false; // one that has ended hears nothing
    text random = {0};
    random_brain_print(brain, &random);
    free(brain);

    int declared = (int)strcspn(random.bytes, "\n");
    text_add(source,
             "%.*s; group var seats: int; var deed: int; task stamp; condition is_loud; query "
             "fresh(n: int): string; "
             "action hear(kind: int, n: int); action sending(kind: int, n: int, scope: int)\n",
             declared, random.bytes);
    write_routines(source, random.bytes + declared + 1);
    text_free(&random);

    text_add(source, "tree clerk { stamp }\ntree drone {\n");
    write_hearing(source);
    text_add(source,
             "  priority(period: 200ms) {\n"
             "    on(alarm) { claim(seats, max: %d) { t0(alarm.n) } }\n"
             "    while(hold(fresh(x), 300ms) != word or a) { claim(seats, max: %d) { t3 } }\n"
             "    sequence { wait(100ms..900ms); act; job }\n"
             "  }\n"
             "}\n",
             SEAT_COUNT, SEAT_COUNT);
}
