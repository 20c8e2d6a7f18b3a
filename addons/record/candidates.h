// What a `best` made of its items.
#ifndef RECORD_CANDIDATES_H
#define RECORD_CANDIDATES_H

#include "phrases.h"

// The CANDIDATE entries of a node's latest evaluation: those that were scored, from the best down,
// follow those that `where` left out.
typedef struct rec_candidates {
    const rec_entry *first, *scored, *end;
} rec_candidates;

rec_candidates brm_rec_candidates(const rec_view *view, brm_node node);

// The entry of the item that a `best` or a `for_each` has given its child in its latest run, or
// NULL.
const rec_entry *brm_rec_item(const rec_view *view, brm_node node);

// "bed = entity 2"
void brm_rec_say_item(rec_text *text, const rec_view *view, const rec_entry *item);

// "scored 0.5, below `min`"
void brm_rec_say_standing(rec_text *text, const rec_entry *candidate);

// "bed = entity 2 was the best candidate, with 0.9 (entity 1 scored 0.1)"
void brm_rec_say_choice(rec_text *text, const rec_view *view, brm_node node);

// " had no candidate (entity 1 was left out by `where`)"
void brm_rec_say_no_candidate(rec_text *text, const rec_view *view, brm_node node);

#endif
