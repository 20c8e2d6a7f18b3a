#include "suggest.h"

#include <string.h>

#include "../src/util/edit_distance.h"
#include "report.h"

void cli_offer(cli_suggestion *suggestion, const char *name)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t length = strlen(name);
    if (typed_length > BRM_LONGEST_COMPARED || length > BRM_LONGEST_COMPARED) {
        return;
    }
    size_t distance = brm_edit_distance(suggestion->typed, typed_length, name, length);
    if (distance <= (length + 1) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

bool cli_hint_suggestion(const cli_suggestion *suggestion)
{
    if (suggestion->best) {
        cli_hint("did you mean `%s`?", suggestion->best);
    }
    return suggestion->best;
}
