#include "scene.h"

#include <stdio.h>
#include <string.h>

#define MAX_SPIES 64

static const char common[] = "task walk; task flee; task rest; action act; action hook; "
                             "condition near; var a: bool; var b: bool; var x: int; var y: int; "
                             "event hit; event call\n";

typedef struct spy {
    const brm_decl *leaf;
    const char *letters;
    brm_time sleep;
} spy;

brm_world *world;
brm_program *program;
void (*hook)(const brm_call *call);
int questions;

static struct {
    spy spies[MAX_SPIES];
    size_t spy_count, steps;
    int open_runs;
    text words, taken;
} scene;

static text *begin_word(const char *agent_name)
{
    text_add(&scene.words, "%s%s%s", scene.words.length ? " " : "", agent_name ? agent_name : "",
             agent_name ? "." : "");
    return &scene.words;
}

void note(const brm_call *call, const char *format, ...)
{
    char word[256];
    va_list values;
    va_start(values, format);
    vsnprintf(word, sizeof word, format, values);
    va_end(values);
    text_add(begin_word(call ? call->user : NULL), "%s", word);
}

// Only numbers and strings are shown.
static void note_leaf(const brm_call *call, const char *before, const char *after)
{
    const brm_decl *leaf = ((const spy *)call->context)->leaf;
    text *out = begin_word(call->user);
    text_add(out, "%s%s", before, leaf->name);
    for (uint32_t i = 0; i < leaf->param_count; i++) {
        brm_value arg = call->args[i];
        text_add(out, i ? "," : "(");
        if (arg.type == BRM_STRING) {
            text_add(out, "%s", arg.as_string);
        } else if (arg.type == BRM_INT || arg.type == BRM_FLOAT) {
            text_add(out, "%g", arg.type == BRM_INT ? (double)arg.as_int : arg.as_float);
        }
    }
    text_add(out, "%s%s", leaf->param_count ? ")" : "", after);
}

static bool plays(const brm_call *call, char letter)
{
    const char *letters = ((const spy *)call->context)->letters;
    size_t last = strlen(letters) - 1;
    return letters[scene.steps < last ? scene.steps : last] == letter;
}

static bool ask(const brm_call *call)
{
    questions++;
    return plays(call, 'T');
}

static bool act(const brm_call *call)
{
    note_leaf(call, "", plays(call, 'F') ? ":F" : ":S");
    return !plays(call, 'F');
}

static bool run_hook(const brm_call *call)
{
    if (hook) {
        hook(call);
    }
    return true;
}

static bool can_start(const brm_call *call)
{
    return !plays(call, 'D');
}

static void start(const brm_call *call)
{
    scene.open_runs++;
    note_leaf(call, "+", "");
}

static brm_status update(const brm_call *call)
{
    if (plays(call, 'S') || plays(call, 'F')) {
        return act(call) ? BRM_SUCCESS : BRM_FAILURE;
    }
    note_leaf(call, "", ":R");
    brm_time sleep = ((const spy *)call->context)->sleep;
    return sleep ? brm_sleep(call, sleep) : BRM_RUNNING;
}

const char *reason_name(brm_stop_reason reason)
{
    static const char *const names[] = {"succeeded", "failed",  "preempted", "guard",
                                        "timeout",   "event",   "parallel",  "transition",
                                        "halted",    "removed", "reloaded"};
    return names[reason];
}

static void stop(const brm_call *call, brm_stop_reason reason)
{
    scene.open_runs--;
    if (reason != BRM_STOP_SUCCEEDED && reason != BRM_STOP_FAILED) {
        note_leaf(call, "-", ":");
        text_add(&scene.words, "%s", reason_name(reason));
    }
}

static void note_log(void *context, const brm_log_entry *entry)
{
    (void)context;
    text_add(begin_word(NULL), "%s:%s", entry->is_error ? "error" : "log", entry->text);
}

static void bind_spy(const brm_decl *leaf)
{
    assert_true(scene.spy_count < MAX_SPIES);
    spy *self = &scene.spies[scene.spy_count++];
    *self = (spy){leaf, "R", 0};
    const brm_task_def task = {sizeof task, can_start, start, update, stop, self, {0}};
    if (leaf->kind == BRM_DECL_CONDITION) {
        OK(brm_bind_condition(world, leaf->name, ask, self));
    } else if (leaf->kind == BRM_DECL_ACTION) {
        OK(brm_bind_action(world, leaf->name, strcmp(leaf->name, "hook") ? act : run_hook, self));
    } else if (leaf->kind == BRM_DECL_TASK) {
        OK(brm_bind_task(world, leaf->name, &task));
    }
}

static void print_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    print_error("%s", diagnostic->text);
}

static brm_program *programs[8];
static size_t program_count;

brm_program *compile(const char *brain)
{
    text source = {0};
    text_add(&source, "%s%s", common, brain);
    const brm_compile_def def = {.size = sizeof def,
                                 .source = {"test.brain", text_of(&source), 0},
                                 .report = print_diagnostic};
    assert_true(program_count < COUNT(programs));
    brm_result result = brm_compile(&def, &programs[program_count]);
    text_free(&source);
    OK(result);
    return programs[program_count++];
}

void end_world(void)
{
    brm_world_destroy(world);
    world = NULL;
}

static void close_scene(void *unused)
{
    (void)unused;
    end_world();
    while (program_count) {
        brm_program_destroy(programs[--program_count]);
    }
    int open_runs = scene.open_runs;
    text_free(&scene.words);
    text_free(&scene.taken);
    memset(&scene, 0, sizeof scene);
    hook = NULL;
    questions = 0;
    assert_int_equal(open_runs, 0);
}

void given_unlogged(brm_world_def def, const char *brain)
{
    close_scene(NULL);
    after_test(close_scene, NULL);
    def.size = sizeof def;
    OK(brm_world_create(&def, &world));
    program = compile(brain);
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        if (decl->kind >= BRM_DECL_CONDITION) {
            bind_spy(decl);
        }
    }
}

void given_world(brm_world_def def, const char *brain)
{
    def.log = def.log ? def.log : note_log;
    given_unlogged(def, brain);
}

void given(const char *brain)
{
    given_world((brm_world_def){.no_scatter = true}, brain);
}

static void run_in_reverse(void *context, void (*job)(void *, uint32_t), void *data, uint32_t count)
{
    (void)context;
    for (uint32_t i = count; i-- > 0;) {
        job(data, i);
    }
}

brm_jobs jobs_in_reverse(uint32_t thread_count)
{
    return (brm_jobs){run_in_reverse, NULL, thread_count};
}

brm_tree load(const char *name)
{
    brm_tree tree = {0};
    if (brm_load(world, program, name, &tree) != BRM_OK) {
        fail_msg("%s", brm_last_error(world));
    }
    return tree;
}

brm_tree load_other(const char *brain)
{
    brm_tree tree;
    OK(brm_load(world, compile(brain), NULL, &tree));
    return tree;
}

brm_agent spawn_with(brm_agent_def def)
{
    brm_agent agent;
    def.size = sizeof def;
    def.tree = def.tree.id ? def.tree : load(NULL);
    OK(brm_spawn(world, &def, &agent));
    return agent;
}

brm_agent spawn(const char *name)
{
    return spawn_with((brm_agent_def){.user = (void *)name});
}

static spy *find_spy(const char *leaf)
{
    size_t i = 0;
    while (i < scene.spy_count && strcmp(scene.spies[i].leaf->name, leaf) != 0) {
        i++;
    }
    assert_true(i < scene.spy_count);
    return &scene.spies[i];
}

void script(const char *leaf, const char *letters)
{
    find_spy(leaf)->letters = letters;
}

void sleeps(const char *task, brm_time duration)
{
    find_spy(task)->sleep = duration;
}

const char *words(void)
{
    text spare = scene.taken;
    scene.taken = scene.words;
    scene.words = spare;
    text_clear(&scene.words);
    return text_of(&scene.taken);
}

static brm_time next_time(void)
{
    return scene.steps ? brm_now(world) + 100 * MS : 0;
}

const char *step_at(brm_time now)
{
    OK(brm_step(world, now));
    scene.steps++;
    return words();
}

const char *step(void)
{
    return step_at(next_time());
}

const char *step_within(brm_budget_def budget)
{
    budget.size = sizeof budget;
    OK(brm_step_within(world, next_time(), &budget));
    scene.steps++;
    return words();
}

void skip_steps(int count)
{
    for (int i = 0; i < count; i++) {
        step();
    }
}

void set(brm_agent agent, const char *var, brm_value value)
{
    OK(brm_set(world, agent, brm_find_var(world, var), value));
}

brm_value get(brm_agent agent, const char *var)
{
    brm_value value;
    OK(brm_get(world, agent, brm_find_var(world, var), &value));
    return value;
}

void post(brm_agent agent, const char *event)
{
    OK(brm_post(world, agent, brm_find_event(world, event), NULL, 0));
}

void post_int(brm_agent agent, const char *event, int32_t first_field)
{
    OK(brm_post(world, agent, brm_find_event(world, event), (brm_value[]){brm_int(first_field)},
                1));
}

brm_group make_group(void)
{
    brm_group group;
    OK(brm_group_create(world, &group));
    return group;
}

brm_status status_of(brm_agent agent, const char *label_or_name)
{
    brm_agent_info info = {.size = sizeof info};
    OK(brm_describe_agent(world, agent, &info));
    brm_node node = label_or_name ? brm_find_node(world, info.tree, label_or_name) : 0;
    brm_status status;
    OK(brm_get_status(world, agent, node, &status));
    return status;
}

brm_world_info census(void)
{
    brm_world_info info = {.size = sizeof info};
    OK(brm_describe_world(world, &info));
    return info;
}

int occurrences(const char *within, const char *part)
{
    size_t length = strlen(part);
    int count = 0;
    for (; *within; within++) {
        count += *within == *part && strncmp(within, part, length) == 0;
    }
    return count;
}
