// Bad input, and a lack of memory.
#include "support/tally.h"
#include "yard.h"

static const brm_vec3 origin = {0, 0, 0};

#define assert_refused(call, result, cause)                            \
    do {                                                               \
        assert_int_equal((call), (result));                            \
        assert_contains(brm_senses_last_error(self->senses), (cause)); \
    } while (0)

TEST(bad_input_is_refused_by_name)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    brm_agent agent = yard_add(self, origin, (brm_perceiver_def){.range = 5});
    brm_perceiver_def def = {.size = sizeof def};
    assert_refused(brm_senses_add(self->senses, agent, &def), BRM_ERROR_ARGUMENT, "`entity`");
    def = (brm_perceiver_def){.size = sizeof def, .entity = 1, .fov = NAN};
    assert_refused(brm_senses_add(self->senses, agent, &def), BRM_ERROR_ARGUMENT, "`fov`");
    def.fov = 0;
    assert_refused(brm_senses_add(self->senses, (brm_agent){5, 5}, &def), BRM_ERROR_STALE, "agent");
    assert_refused(brm_senses_touch(self->senses, (brm_agent){5, 5}, 1, origin),
                   BRM_ERROR_NOT_FOUND, "agent 5 is no perceiver");
    brm_target targets[] = {{1, origin}, {2, {0, NAN, 0}}};
    assert_refused(brm_senses_look(self->senses, targets, 2), BRM_ERROR_ARGUMENT,
                   "target 1 has a `position` that is not finite");
    brm_noise noise = {.range = -1};
    assert_refused(brm_senses_hear(self->senses, &noise, 1), BRM_ERROR_ARGUMENT, "noise 0");
    assert_int_equal(brm_count_items(yard_get(self, 0, "contacts")), 0);

    brm_senses_def no_pose = {.size = sizeof no_pose};
    brm_senses *senses;
    assert_int_equal(brm_senses_create(self->world, &no_pose, &senses), BRM_ERROR_ARGUMENT);
    assert_null(senses);
}

static bool shout(const brm_call *call)
{
    yard *self = call->context;
    brm_noise noise = {.range = 5};
    assert_refused(brm_senses_hear(self->senses, &noise, 1), BRM_ERROR_BUSY, "after the step");
    return true;
}

static void destroy_program(void *program)
{
    brm_program_destroy(program);
}

TEST(a_brain_with_no_senses_and_a_call_from_a_leaf_are_told_so)
{
    brm_compile_def source = {.size = sizeof source,
                              .source = {"plain.brain", "action shout\nonce tree plain { shout }"}};
    brm_program *program;
    assert_ok(brm_compile(&source, &program));
    after_test(destroy_program, program);
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    brm_agent agent = yard_add(self, origin, (brm_perceiver_def){.range = 5});
    brm_tree plain;
    assert_ok(brm_bind_action(self->world, "shout", shout, self));
    assert_ok(brm_load(self->world, program, NULL, &plain));
    assert_ok(brm_set_tree(self->world, agent, plain));
    assert_refused(brm_senses_add(self->senses, agent, &self->defs[0]), BRM_ERROR_NOT_FOUND,
                   "the tree `plain` has no senses; add `import \"senses\"`");
    yard_target(self, 1, 0);
    yard_look(self, 1);
    assert_contains(brm_senses_last_error(self->senses), "after the step");
    assert_ok(brm_set_tree(self->world, agent, self->tree));
    yard_look(self, 1);
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 1);
}

TEST(an_agent_that_takes_the_place_of_a_perceiver_gets_no_senses)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    assert_ok(brm_remove(self->world, yard_add(self, origin, (brm_perceiver_def){.range = 5})));
    brm_agent_def def = {.size = sizeof def, .tree = self->tree};
    assert_ok(brm_spawn(self->world, &def, &self->agents[0]));
    brm_senses_remove(self->senses, yard_add(self, origin, (brm_perceiver_def){.range = 5}));
    yard_target(self, 1, 0);
    yard_look(self, 1);
    assert_ok(brm_senses_hear(self->senses, &(brm_noise){.source = 1, .range = 5}, 1));
    assert_int_equal(yard_times(self, 0, "noticed") + yard_times(self, 1, "noticed"), 0);
}

TEST(an_agent_that_is_saved_alone_keeps_what_it_knows)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    yard *other = yard_open(counting_brain, NULL, (brm_jobs){0});
    brm_agent agent = yard_add(self, origin, (brm_perceiver_def){0});
    assert_ok(brm_senses_touch(self->senses, agent, 7, origin));
    yard_look(self, 2);
    brm_buffer bytes = {0};
    brm_save_def save = {.size = sizeof save, .write = brm_buffer_add, .context = &bytes};
    assert_ok(brm_save_agent(self->world, agent, &save));
    brm_restore_def load = {.size = sizeof load, .bytes = bytes.bytes, .length = bytes.length};
    assert_ok(brm_restore_agent(other->world, &load, &other->agents[0]));
    brm_buffer_free(&bytes);
    assert_ok(brm_senses_add(other->senses, other->agents[0], &self->defs[0]));
    yard_look(other, 1);
    assert_int_equal(yard_contact(other, 0, 7, AGE).as_duration, 3 * LOOK);
}

TEST(no_sighting_is_lost_to_a_failed_allocation_and_a_steady_look_makes_none)
{
    static tally memory;
    brm_allocator allocator = tally_allocator(&memory);
    size_t failing = 0;
    for (bool has_failed = true; has_failed;) {
        memory = (tally){0};
        yard *self = yard_open(counting_brain, &allocator, (brm_jobs){0});
        yard_add(self, origin, (brm_perceiver_def){.range = 5, .shares = true});
        yard_target(self, 1, 0);
        assert_ok(brm_step(self->world, LOOK));
        memory.failing_call = memory.calls + ++failing;
        brm_result result = brm_senses_look(self->senses, self->targets, 1);
        has_failed = memory.calls >= memory.failing_call;
        assert_true(result == BRM_OK || (has_failed && result == BRM_ERROR_MEMORY));
        memory.failing_call = 0;
        yard_look(self, 2);
        assert_int_equal(yard_times(self, 0, "noticed"), 1);
        size_t calls = memory.calls;
        yard_look(self, 20);
        assert_int_equal(memory.calls, calls);
        yard_close(self);
        assert_int_equal(memory.live_bytes, 0);
    }
    assert_true(failing > 5);
}
