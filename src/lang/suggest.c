#include "lang/suggest.h"

#include "util/edit_distance.h"

#include <string.h>

#define MOST_WORK 20000000 // cells of the distance tables, and names passed over

static size_t bounded_length(const char *name)
{
    size_t length = 0;
    while (length <= BRM_LONGEST_COMPARED && name[length] != '\0') {
        length++;
    }
    return length;
}

brm_suggestion brm_suggestion_for(brm_diagnostics *diagnostics, const char *written)
{
    size_t length = bounded_length(written);
    return (brm_suggestion){diagnostics, written, NULL, length, brm_least((length + 1) / 3, 4)};
}

static bool spend(brm_suggestion *suggestion, size_t work)
{
    suggestion->diagnostics->suggestion_work += work;
    return suggestion->diagnostics->suggestion_work < MOST_WORK;
}

bool brm_suggestion_offer(brm_suggestion *suggestion, const char *name)
{
    size_t length = bounded_length(name);
    size_t shorter = brm_least(length, suggestion->length);
    size_t longer = length + suggestion->length - shorter;
    if (longer > BRM_LONGEST_COMPARED || longer - shorter > suggestion->distance) {
        return spend(suggestion, length);
    }
    if (!spend(suggestion, shorter * longer)) {
        return false;
    }
    size_t edits = brm_edit_distance(suggestion->written, suggestion->length, name, length);
    bool wins_tie = suggestion->best == NULL || strcmp(name, suggestion->best) < 0;
    if ((edits < suggestion->distance || (edits == suggestion->distance && wins_tie)) &&
        strcmp(name, suggestion->written) != 0) {
        suggestion->best = name;
        suggestion->distance = edits;
    }
    return true;
}

void brm_suggestion_offer_table(brm_suggestion *suggestion, const brm_name_table *table,
                                bool (*admits)(const void *value))
{
    for (size_t i = 0; i < table->capacity && spend(suggestion, 1); i++) {
        const brm_name_entry *entry = &table->entries[i];
        if (entry->value != NULL && (admits == NULL || admits(entry->value))) {
            brm_suggestion_offer(suggestion, entry->name);
        }
    }
}

void brm_suggestion_hint(const brm_suggestion *suggestion)
{
    if (suggestion->best != NULL) {
        brm_hint(suggestion->diagnostics, "did you mean `%s`?", suggestion->best);
    }
}

void brm_hint_one_of(brm_diagnostics *diagnostics, const char *written, const char *const *words)
{
    brm_suggestion suggestion = brm_suggestion_for(diagnostics, written);
    brm_buffer list = {.allocator = &diagnostics->arena->allocator};
    size_t count = 0;
    for (; words[count] != NULL && count < 16; count++) {
        if (count > 0) {
            brm_buffer_add_string(&list, words[count + 1] == NULL ? " or " : ", ");
        }
        brm_buffer_add_string(&list, "`");
        brm_buffer_add(&list, words[count], bounded_length(words[count]));
        brm_buffer_add_string(&list, "`");
    }
    for (size_t i = 0; words[i] != NULL && brm_suggestion_offer(&suggestion, words[i]); i++) {
    }
    brm_suggestion_hint(&suggestion);
    if (count > 0) {
        brm_hint(diagnostics, "write %s%s", brm_buffer_string(&list),
                 words[count] != NULL ? ", ..." : "");
    }
    diagnostics->arena->failed |= list.failed;
    brm_buffer_free(&list);
}
