// Makes and runs brains of each shape at two sizes, for growth.sh to count. It prints a line for
// each stretch between begin_count() and end_count().
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bramble/bramble.h"
#include "support/text.h"

#define SMALL 300
#define LARGE 3000
#define STEPS 4
// Shares no factor with either size, so its multiples shuffle the children.
#define STRIDE 1237

// In `each`, @ counts up from 0, < counts down, ~ is shuffled, and ^ is the next @, in a ring.
typedef struct shape {
    const char *name, *head, *each, *tail;
    bool takes_a_step_each;
} shape;

static const char declarations[] = "var one: float = 1; var is_off: bool; event poke\n"
                                   "condition no; action pass; action fail; task work\n";

// Every child of every shape calls a leaf, which shows that the steps reached it.
static const shape shapes[] = {
    {"sequence", "tree main { sequence {", "pass", "} }"},
    {"sequence, paced", "tree main { sequence(paced: true) {", "pass", "} }", true},
    {"sequence of tasks", "tree main { sequence {", "race { work; wait(1s) }", "} }", true},
    {"selector", "tree main { selector {", "fail", "} }"},
    {"selector of cooldowns", "tree main { selector {", "cooldown(1s, from: end) { fail }", "} }"},
    {"priority", "tree main { priority {", "fail", "work } }"},
    {"priority of guards", "tree main { priority {", "while(no) { work }", "work } }"},
    {"priority of listeners", "tree main { priority {", "on(poke) { fail }", "work } }"},
    {"reactive_sequence", "tree main { reactive_sequence {", "pass", "work } }"},
    {"utility", "tree main { utility {", "score(one * ~) { fail }", "} }"},
    {"utility, last runs", "tree main { utility {", "score(one * ~) { fail }",
     "score(-1) { work } } }"},
    {"ranked_selector", "tree main { ranked_selector {", "score(one * ~) { fail }", "} }"},
    {"parallel", "tree main { parallel(need: 1) {", "fail", "} }"},
    {"parallel of tasks", "tree main { timeout(2s) { parallel {", "work", "} } }"},
    {"random_selector", "tree main { random_selector {", "fail", "} }"},
    {"constant weights", "tree main { random_selector {", "weight(1 + ~) { fail }", "} }"},
    {"variable weights", "tree main { random_selector {", "weight(one + ~) { fail }", "} }"},
    {"timers in order", "graph main { state only {", "at(@us + 1us) { pass }", "} }"},
    {"timers reversed", "graph main { state only {", "at(<us + 1us) { pass }", "} }"},
    {"timers shuffled", "graph main { state only {", "at(~us + 1us) { pass }", "} }"},
    {"timers from variables", "graph main { state only {",
     "after(one * ~us + 1us, while: not is_off) { pass }", "} }"},
    {"states", "graph main {", "state s@ { enter { pass }; after(1s) -> s^ }", "}", true},
    {"states that run trees", "graph main {", "state s@ { run { work }; on(poke) -> s^ }", "}",
     true},
    {"when handlers", "graph main { state only {", "when(no) { pass }", "} }"},
    {"on handlers", "graph main { state only {", "on(poke, if: no) { pass }", "} }"},
    {"always handlers", "tree main {", "always on(poke) { pass }", "work }"},
    {"states and handlers", "graph main {", "when(no) -> s@; state s@ { run { work } }", "}"},
};

static bool is_silent;
static const char *row;
static int calls;

// Callgrind knows these two by name.
__attribute__((noinline)) void begin_count(void)
{
    __asm__ volatile("");
}

__attribute__((noinline)) void end_count(const char *stage)
{
    printf("%s\t%s\n", is_silent ? "" : row, stage);
}

static void must(bool is_fine, const char *problem)
{
    if (!is_fine) {
        fprintf(stderr, "%s: %s\n", row, problem);
        exit(1);
    }
}

static bool say_yes(const brm_call *call)
{
    (void)call;
    calls++;
    return true;
}

static bool say_no(const brm_call *call)
{
    return !say_yes(call);
}

static brm_status keep_working(const brm_call *call)
{
    say_yes(call);
    return BRM_RUNNING;
}

static void write_brain(const shape *shape, int size, text *source)
{
    static const char marks[] = "@<~^";
    text_add(source, "%s%s\n", declarations, shape->head);
    for (int i = 0; i < size; i++) {
        const int numbers[] = {i, size - 1 - i, i * STRIDE % size, (i + 1) % size};
        for (const char *at = shape->each; *at;) {
            size_t plain = strcspn(at, marks);
            text_add(source, "%.*s", (int)plain, at);
            at += plain;
            if (*at) {
                text_add(source, "%d", numbers[strchr(marks, *at++) - marks]);
            }
        }
        text_add(source, "\n");
    }
    text_add(source, "%s\n", shape->tail);
}

static void print_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    fputs(diagnostic->text, stderr);
}

static brm_program *compile(const shape *shape, int size)
{
    text source = {0};
    write_brain(shape, size, &source);
    const brm_compile_def def = {
        .size = sizeof def, .source = {row, source.bytes, 0}, .report = print_diagnostic};
    brm_program *program;
    begin_count();
    must(brm_compile(&def, &program) == BRM_OK, "the brain has errors");
    end_count("compile");
    text_free(&source);
    return program;
}

static brm_world *open_world(void)
{
    const brm_task_def work = {.size = sizeof work, .update = keep_working};
    brm_world *world;
    must(brm_world_create(NULL, &world) == BRM_OK &&
             brm_bind_condition(world, "no", say_no, NULL) == BRM_OK &&
             brm_bind_action(world, "pass", say_yes, NULL) == BRM_OK &&
             brm_bind_action(world, "fail", say_no, NULL) == BRM_OK &&
             brm_bind_task(world, "work", &work) == BRM_OK,
         "cannot make a world");
    return world;
}

static void measure(const shape *shape, int size)
{
    row = shape->name;
    brm_program *program = compile(shape, size);
    brm_world *world = open_world();
    brm_agent_def def = {.size = sizeof def};
    brm_agent agent;

    begin_count();
    brm_result result = brm_load(world, program, "main", &def.tree);
    end_count("load");
    must(result == BRM_OK && brm_spawn(world, &def, &agent) == BRM_OK, brm_last_error(world));

    brm_event poke = brm_find_event(world, "poke");
    calls = 0;
    begin_count();
    for (int step = 0; step < (shape->takes_a_step_each ? size : STEPS); step++) {
        must(brm_post(world, agent, poke, NULL, 0) == BRM_OK &&
                 brm_step(world, step * BRM_SECOND) == BRM_OK,
             "a step failed");
    }
    end_count("step");
    must(calls >= size, "the steps did not reach every child");

    brm_world_destroy(world);
    brm_program_destroy(program);
}

int main(void)
{
    // The first calls into libc cost more, which would flatter the first shape.
    is_silent = true;
    measure(&shapes[0], SMALL);
    is_silent = false;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        measure(&shapes[i], SMALL);
        measure(&shapes[i], LARGE);
    }
    return 0;
}
