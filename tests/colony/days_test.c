// Whole days of the colony's life, audited. BRAMBLE_SEEDS sets how many colonies are tried, and
// BRAMBLE_FIRST_SEED where it starts.
#include <stdio.h>
#include <string.h>

#include "audit.h"
#include "stage.h"
#include "support/setting.h"

#ifndef USUAL_SEEDS
#define USUAL_SEEDS 3
#endif

static audit books;

static colony *open_audited(uint64_t seed)
{
    books = (audit){0};
    return open_colony((colony_def){.seed = seed, .story = audit_hear, .context = &books});
}

static void live(colony *c, int steps)
{
    for (int i = 0; i < steps && audit_check(&books, c); i++) {
        step(c);
    }
}

TEST(for_ten_days_nothing_is_shared_lost_or_doubled_and_no_one_is_stuck_or_starves)
{
    static const colony_verb verbs[] = {COLONY_DROPPED, COLONY_STORED, COLONY_SHUT, COLONY_OPENED,
                                        COLONY_HIT};
    uint64_t first = setting_or("BRAMBLE_FIRST_SEED", 1);
    int failures = 0;
    float most_hunger = 0;
    for (uint64_t seed = first; seed < first + setting_or("BRAMBLE_SEEDS", USUAL_SEEDS); seed++) {
        colony *c = open_audited(seed);
        live(c, DAYS(10));
        for (size_t i = 0; !*books.finding && i < COUNT(verbs); i++) {
            assert_true(colony_tally(c, verbs[i], COLONY_NO_WORK) > 0);
        }
        for (colony_work work = 0; !*books.finding && work < COLONY_NO_WORK; work++) {
            bool is_rare = work == COLONY_TEND || work == COLONY_SMASH || work == COLONY_WASH;
            assert_true(is_rare || colony_tally(c, COLONY_FINISHED, work) > 0);
        }
        if (*books.finding) {
            print_error("seed %llu: %s\n", (unsigned long long)seed, books.finding);
            failures++;
        }
        most_hunger = books.most_hunger > most_hunger ? books.most_hunger : most_hunger;
        colony_destroy(c);
    }
    print_message("the greatest hunger was %.2f\n", most_hunger);
    assert_int_equal(failures, 0);
}

static void expect_finding(colony *c, const char *words)
{
    live(c, DAYS(2));
    colony_destroy(c);
    if (!strstr(books.finding, words)) {
        fail_msg("expected `%s`, but found `%s`", words, books.finding);
    }
}

TEST(without_claims_the_audit_finds_a_thing_shared)
{
    colony *c = open_audited(1);
    edit(c, "jobs.brain", "claim(on)", "sequence");
    expect_finding(c, "another was using");
}

TEST(without_an_appetite_the_audit_finds_someone_starving)
{
    colony *c = open_audited(1);
    edit(c, "colonist.brain", "score(wish_to_eat)", "score(0)");
    edit(c, "colonist.brain", "score(wish_to_sleep)", "score(0)"); // hunger keeps a sleeper awake
    expect_finding(c, "starved");
}

TEST(with_a_job_that_never_ends_the_audit_finds_someone_stuck)
{
    colony *c = open_audited(1);
    edit(c, "jobs.brain", "    stow\n", "    idle\n");
    expect_finding(c, "was stuck");
}

TEST(the_audit_finds_an_item_that_no_story_accounts_for)
{
    for (int is_doubled = 0; is_doubled <= 1; is_doubled++) {
        colony *c = open_audited(1);
        live(c, SECONDS(20));
        colony_thing *item = NULL;
        while (!colony_is_item(item = (colony_thing *)colony_next(c, item))) {
        }
        if (is_doubled) {
            books.entries[item->id % COLONY_MAX_THINGS].item = 0;
        } else {
            *item = (colony_thing){0};
        }
        expect_finding(c, is_doubled ? "doubled" : "was lost");
    }
}
