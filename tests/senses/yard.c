#include "yard.h"

#include <stdio.h>

const char counting_brain[] =
    "var times_noticed: int; var times_lost: int; var times_forgot: int\n"
    "var times_heard: int; var times_touched: int; var times_hurt: int\n"
    "var loudness: float; var what: string; var wounds: float\n"
    "event amnesia(who: entity)\n"
    "tree main {\n"
    "  always on(noticed) { set times_noticed += 1 }\n"
    "  always on(lost) { set times_lost += 1 }\n"
    "  always on(forgot) { set times_forgot += 1 }\n"
    "  always on(heard) { set times_heard += 1; set loudness = heard.loudness; set what = "
    "heard.what }\n"
    "  always on(touched) { set times_touched += 1 }\n"
    "  always on(hurt) { set times_hurt += 1; set wounds += hurt.amount }\n"
    "  always on(amnesia) { forget(amnesia.who) }\n"
    "  priority { while(sees_focus) \"Fight\" { idle }; idle }\n"
    "}\n";

static brm_pose pose(void *context, brm_entity perceiver)
{
    return ((const yard *)context)->poses[perceiver - FIRST_PERCEIVER];
}

bool yard_is_clear(const yard *self, brm_vec3 from, brm_vec3 to)
{
    return self->wall_x == 0 || (from.x < self->wall_x) == (to.x < self->wall_x);
}

static bool in_sight(void *context, brm_entity perceiver, brm_vec3 eyes, const brm_target *target)
{
    (void)perceiver;
    ((yard *)context)->sight_tests++;
    return yard_is_clear(context, eyes, target->position);
}

static float carry(void *context, brm_entity perceiver, brm_vec3 ears, const brm_noise *noise)
{
    (void)perceiver;
    return yard_is_clear(context, ears, noise->position) ? 1 : 0.5F;
}

static void name(void *context, brm_entity entity, char *text, size_t size)
{
    (void)context;
    snprintf(text, size, "%s", entity == 1 ? "the player" : "");
}

static void print_problem(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    fputs(diagnostic->text, stderr);
}

brm_program *yard_compile(const char *brain)
{
    char text[4096];
    snprintf(text, sizeof text, "import \"senses\"\n%s", brain);
    brm_compile_def def = {.size = sizeof def,
                           .source = {"yard.brain", text},
                           .import = brm_import_senses,
                           .report = print_problem};
    brm_program *program;
    assert_ok(brm_compile(&def, &program));
    return program;
}

void yard_close(yard *self)
{
    brm_recorder_destroy(self->recorder);
    brm_world_destroy(self->world);
    brm_senses_destroy(self->senses);
    brm_program_destroy(self->program);
    memset(self, 0, sizeof *self);
}

static yard all[8];
static bool will_close_all;

static void close_all(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT(all); i++) {
        yard_close(&all[i]);
    }
    will_close_all = false;
}

yard *yard_open(const char *brain, const brm_allocator *allocator, brm_jobs jobs)
{
    yard *self = all;
    while (self->program != NULL) {
        self++;
        assert_true(self < all + COUNT(all));
    }
    if (!will_close_all) {
        after_test(close_all, NULL);
        will_close_all = true;
    }
    self->program = yard_compile(brain);
    brm_world_def world = {.size = sizeof world, .jobs = jobs};
    brm_senses_def def = {.size = sizeof def,
                          .context = self,
                          .pose = pose,
                          .in_sight = in_sight,
                          .carry = carry,
                          .name = name};
    if (allocator != NULL) {
        world.allocator = def.allocator = *allocator;
    }
    assert_ok(brm_world_create(&world, &self->world));
    assert_ok(brm_senses_create(self->world, &def, &self->senses));
    assert_ok(brm_load(self->world, self->program, NULL, &self->tree));
    return self;
}

brm_agent yard_add(yard *self, brm_vec3 position, brm_perceiver_def def)
{
    uint32_t who = self->perceiver_count++;
    brm_agent_def agent = {.size = sizeof agent, .tree = self->tree};
    def.size = sizeof def;
    def.entity = FIRST_PERCEIVER + who;
    self->defs[who] = def;
    self->poses[who] = (brm_pose){position, {1, 0, 0}};
    assert_ok(brm_spawn(self->world, &agent, &self->agents[who]));
    assert_ok(brm_senses_add(self->senses, self->agents[who], &def));
    return self->agents[who];
}

brm_target *yard_target(yard *self, float x, float z)
{
    brm_target *target = &self->targets[self->target_count++];
    *target = (brm_target){.entity = self->target_count, .position = {x, 0, z}};
    return target;
}

void yard_step(yard *self, brm_time frame)
{
    assert_ok(brm_step(self->world, brm_now(self->world) + frame));
    assert_ok(brm_senses_look(self->senses, self->targets, self->target_count));
}

void yard_look(yard *self, int count)
{
    while (count-- > 0) {
        yard_step(self, LOOK);
    }
}

brm_value yard_get(yard *self, uint32_t who, const char *name)
{
    brm_value value;
    assert_ok(brm_get(self->world, self->agents[who], brm_find_var(self->world, name), &value));
    return value;
}

brm_value yard_contact(yard *self, uint32_t who, brm_entity entity, uint32_t field)
{
    brm_value contacts = yard_get(self, who, "contacts");
    for (uint32_t i = 0; i < brm_count_items(contacts); i++) {
        if (brm_get_item(brm_get_item(contacts, i), WHO).as_entity == entity) {
            return brm_get_item(brm_get_item(contacts, i), field);
        }
    }
    return (brm_value){BRM_NONE, {false}};
}

int yard_times(yard *self, uint32_t who, const char *event)
{
    char name[32];
    snprintf(name, sizeof name, "times_%s", event);
    assert_ok(brm_step(self->world, brm_now(self->world)));
    return yard_get(self, who, name).as_int;
}

void yard_record(yard *self)
{
    brm_recorder_def small = {.size = sizeof small, .capacity = 64};
    assert_ok(brm_recorder_create(self->world, &small, &self->recorder));
    assert_ok(brm_record(self->recorder, self->agents[0], "guard"));
}

const char *yard_why(yard *self, const char *node)
{
    static char text[BRM_ANSWER_SIZE];
    brm_recording *recording;
    assert_ok(brm_step(self->world, brm_now(self->world)));
    assert_ok(brm_recorder_view(self->recorder, self->agents[0], &recording));
    brm_question_def question = {.size = sizeof question, .at = BRM_TIME_MAX, .name = node};
    brm_result result =
        brm_explain(brm_recording_track(recording, 0), &question, text, sizeof text);
    brm_recording_destroy(recording);
    assert_ok(result);
    return text;
}
