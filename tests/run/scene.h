// One world for one test, with a spy bound to every leaf. It is freed when the test ends, which
// fails the test if a `start` has had no `stop`.
#ifndef TESTS_RUN_SCENE_H
#define TESTS_RUN_SCENE_H

#include "bramble/bramble.h"
#include "support/test.h"
#include "support/text.h"

#define MS BRM_MILLISECOND
#define SECOND BRM_SECOND

extern brm_world *world;
extern brm_program *program;

// What the action `hook` does.
extern void (*hook)(const brm_call *call);

// How often conditions have been asked.
extern int questions;

// The brain comes after these declarations, on line 2:
//     task walk, flee, rest; action act, hook; condition near; var a, b: bool; var x, y: int;
//     event hit, call
// A test may bind a leaf in place of its spy until it spawns an agent.
void given(const char *brain);
void given_world(brm_world_def def, const char *brain);

// With no log, as by default.
void given_unlogged(brm_world_def def, const char *brain);

// A job system that runs its jobs one by one, from the last.
brm_jobs jobs_in_reverse(uint32_t thread_count);

// Another program, with the same declarations first. Its other leaves are not bound.
brm_program *compile(const char *brain);

brm_tree load(const char *name);

// Compiles another program, and loads its default tree.
brm_tree load_other(const char *brain);

// The name, which may be NULL, is the agent's `user` and goes before its words: "ann.+walk".
brm_agent spawn(const char *name);
brm_agent spawn_with(brm_agent_def def);

// A letter for each step, as in `bramble trace`.
void script(const char *leaf, const char *letters);
void sleeps(const char *task, brm_time duration);

// Adds a word, as a spy would.
void note(const brm_call *call, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *reason_name(brm_stop_reason reason);

// Takes the words so far: those of `bramble trace`, with arguments, with the reason after an
// interruption ("-walk:guard"), and with log lines ("log:text", "error:text").
const char *words(void);

// Steps, 100 ms after the step before unless told, and takes the words.
const char *step(void);
const char *step_at(brm_time now);
const char *step_within(brm_budget_def budget);
void skip_steps(int count);

void set(brm_agent agent, const char *var, brm_value value);
brm_value get(brm_agent agent, const char *var);
void post(brm_agent agent, const char *event);
void post_int(brm_agent agent, const char *event, int32_t first_field);
brm_group make_group(void);
brm_status status_of(brm_agent agent, const char *label_or_name); // NULL for the root
brm_world_info census(void);
int occurrences(const char *within, const char *part);

// Destroys the world now.
void end_world(void);

#define OK(call) assert_string_equal(brm_result_name(call), "BRM_OK")
#define FAILS(call, result) assert_string_equal(brm_result_name(call), #result)
#define STEP(expected) assert_string_equal(step(), expected)
#define CONTAINS(within, part)                                  \
    do {                                                        \
        const char *whole = (within);                           \
        if (!occurrences(whole, part)) {                        \
            fail_msg("\"%s\" is not in \"%s\"", (part), whole); \
        }                                                       \
    } while (0)

#endif
