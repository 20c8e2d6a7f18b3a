// Checks a colony from outside, with a ledger and a map of its own.
#ifndef TESTS_COLONY_AUDIT_H
#define TESTS_COLONY_AUDIT_H

#include <colony.h>

// By a thing's slot.
typedef struct audit_entry {
    uint32_t item, holder; // As the stories have it.
    uint32_t person;
    brm_vec3 place;
    brm_time came, moved, worked, handled;
} audit_entry;

typedef struct audit {
    audit_entry entries[COLONY_MAX_THINGS];
    char finding[200]; // The first thing that was wrong.
    float most_hunger;
} audit;

// As a colony_def's `story`, with the audit as its context.
void audit_hear(void *context, const colony *c, const colony_story *story);

// Call it after each step. False once it has a finding.
bool audit_check(audit *self, const colony *c);

#endif
