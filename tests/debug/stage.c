#include "stage.h"

#include <string.h>

stage rehearse_text(const char *text)
{
    brm_debug_file file = {.path = "guard.brain", .text = text};
    brm_debug_session *session =
        open_session((brm_debug_def){.files = &file, .file_count = 1, .rehearse = true});
    const char *agent = at(ask(session, "agents 0 9", ""), "agents.0.id");
    ask(session, formatted("record %s", agent), "");
    return (stage){session, agent};
}

json_t *about(stage on, const char *verb, const char *args, const char *payload)
{
    return ask(on.session, formatted("%s %s%s%s", verb, on.agent, *args ? " " : "", args), payload);
}

int poll_times(stage on, int count)
{
    int steps = 0;
    while (count-- > 0) {
        steps += brm_debug_session_poll(on.session);
    }
    return steps;
}

const char *key_of(stage on, const char *name)
{
    const json_t *nodes = json_object_get(about(on, "tree", "now", ""), "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        if (strcmp(at(json_array_get(nodes, i), "name"), name) == 0 ||
            strcmp(at(json_array_get(nodes, i), "text"), name) == 0) {
            return at(json_array_get(nodes, i), "key");
        }
    }
    fail_msg("there is no node %s", name);
    return "";
}

json_t *save_text(stage on, const char *text)
{
    const char *revision = at(ask(on.session, "read 0", ""), "revision");
    return ask(on.session, formatted("save 0 %s %zu", revision, strlen(text)), text);
}
