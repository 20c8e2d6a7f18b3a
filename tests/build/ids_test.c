// The header that `bramble build` writes, as a game uses it.
#include <stdio.h>
#include <string.h>

#include "bramble/bramble.h"
#include "kit.h"
#include "support/test.h"

#define OK(call) assert_int_equal((call), BRM_OK)

static brm_world *world;
static brm_program *program;
static brm_tree tree;
static kit_ids ids;

static void destroy_program(void *thing)
{
    brm_program_destroy(thing);
}

static void destroy_world(void *thing)
{
    brm_world_destroy(thing);
}

// `old` and `replacement` are of one length.
static brm_program *compile_edited(const char *old, const char *replacement)
{
    char source[2048] = "";
    FILE *file = fopen("every_type.brain", "rb");
    assert_non_null(file);
    assert_true(fread(source, 1, sizeof source - 1, file) < sizeof source - 1);
    fclose(file);
    char *at = strstr(source, old);
    assert_non_null(at);
    for (const char *letter = replacement; *letter; letter++) {
        *at++ = *letter;
    }
    const brm_compile_def def = {.size = sizeof def, .source = {"kit", source, 0}};
    brm_program *made;
    OK(brm_compile(&def, &made));
    after_test(destroy_program, made);
    return made;
}

static void load(brm_program *wanted)
{
    program = wanted;
    OK(brm_world_create(NULL, &world));
    after_test(destroy_world, world);
    OK(brm_load(world, program, kit_tree_main, &tree));
}

static brm_agent spawn(brm_group group)
{
    brm_agent agent;
    OK(brm_spawn(world, &(brm_agent_def){sizeof(brm_agent_def), tree, .group = group}, &agent));
    return agent;
}

static brm_agent begin(void)
{
    load(compile_edited("", ""));
    OK(kit_attach(world, &ids));
    return spawn((brm_group){0});
}

static brm_value by_name(brm_agent agent, const char *name)
{
    brm_value value;
    OK(brm_get(world, agent, brm_find_var(world, name), &value));
    return value;
}

TEST(attaching_compiles_the_trees_that_are_loaded_and_those_to_come)
{
    load(compile_edited("", ""));
    assert_false(brm_is_compiled(world, tree));
    OK(kit_attach(world, &ids));
    assert_true(brm_is_compiled(world, tree));
    OK(brm_load(world, program, kit_tree_t_u00fcr, &tree));
    assert_true(brm_is_compiled(world, tree));
}

TEST(attaching_to_a_brain_that_lacks_a_name_changes_nothing)
{
    load(compile_edited("var speed", "var haste"));
    ids = (kit_ids){0};
    assert_int_equal(kit_attach(world, &ids), BRM_ERROR_NOT_FOUND);
    assert_int_equal(ids.var_health.var.id, 0);
    assert_false(brm_is_compiled(world, tree));
    assert_int_equal(kit_attach(NULL, &ids), BRM_ERROR_ARGUMENT);
    assert_int_equal(kit_attach(world, NULL), BRM_ERROR_ARGUMENT);
}

#define ROUND_TRIP(kind, c_type, name, member, value)            \
    do {                                                         \
        c_type got = 0;                                          \
        OK(kit_set_##kind(world, agent, ids.var_##name, value)); \
        OK(kit_get_##kind(world, agent, ids.var_##name, &got));  \
        assert_true(got == (value));                             \
        assert_true(by_name(agent, #name).member == (value));    \
    } while (0)

TEST(a_variable_of_each_type_is_written_and_read)
{
    brm_agent agent = begin();
    ROUND_TRIP(bool, bool, is_fed, as_bool, true);
    ROUND_TRIP(int, int32_t, health, as_int, -3);
    ROUND_TRIP(float, float, speed, as_float, 1.5F);
    ROUND_TRIP(entity, brm_entity, foe, as_entity, UINT64_MAX);
    ROUND_TRIP(duration, brm_time, patience, as_duration, BRM_TIME_MAX);
    ROUND_TRIP(mood, kit_mood, temper, as_int, kit_mood_angry);

    const char *title = NULL;
    OK(kit_set_string(world, agent, ids.var_title, "earl"));
    OK(kit_get_string(world, agent, ids.var_title, &title));
    assert_string_equal(title, "earl");
    brm_vec3 home = {0};
    OK(kit_set_vec3(world, agent, ids.var_home, (brm_vec3){1, 2, 3}));
    OK(kit_get_vec3(world, agent, ids.var_home, &home));
    assert_true(home.x == 1 && home.y == 2 && home.z == 3);
    int32_t size = 0;
    OK(kit_get_int(world, agent, ids.var_gr_u00f6_u00dfe, &size));
    assert_int_equal(size, 7);
}

TEST(shared_variables_belong_to_a_group_or_the_world)
{
    brm_agent loner = begin();
    brm_group pack;
    OK(brm_group_create(world, &pack));
    brm_agent member = spawn(pack);
    int32_t wolves = 0;
    OK(kit_set_group_int(world, pack, ids.var_wolves, 4));
    OK(kit_get_group_int(world, pack, ids.var_wolves, &wolves));
    assert_int_equal(wolves, 4);
    assert_int_equal(by_name(member, "wolves").as_int, 4);
    assert_int_equal(by_name(loner, "wolves").as_int, 0);

    kit_mood weather = kit_mood_calm;
    OK(kit_get_world_mood(world, ids.var_weather, &weather));
    assert_int_equal(weather, kit_mood_wary);
    OK(kit_set_world_mood(world, ids.var_weather, kit_mood_angry));
    assert_int_equal(by_name(loner, "weather").as_int, 2);
}

TEST(a_post_reaches_its_audience_with_its_fields)
{
    brm_agent loner = begin();
    brm_group pack;
    OK(brm_group_create(world, &pack));
    brm_agent member = spawn(pack);
    const kit_hit_data blow = {
        .entity_by = 9, .int_damage = 3, .enum_mood_leaves = kit_mood_angry, .string_cry = "yelp"};
    OK(kit_post_hit(world, loner, &ids, blow));
    OK(kit_post_group_bell(world, pack, &ids));
    OK(kit_post_all_bell(world, &ids));
    OK(brm_step(world, 0));
    assert_int_equal(by_name(loner, "health").as_int, 107);
    assert_int_equal(by_name(loner, "foe").as_entity, 9);
    assert_int_equal(by_name(loner, "temper").as_int, 2);
    assert_string_equal(by_name(loner, "title").as_string, "yelp");
    assert_int_equal(by_name(member, "health").as_int, 210);
}

TEST(a_read_that_fails_leaves_the_value_alone)
{
    brm_program *retyped = compile_edited("speed: float", "speed: bool ");
    brm_program *longer = compile_edited("calm, wary, angry", "calm,wary,angry,x");
    brm_agent agent = begin();
    float speed = 5;
    assert_int_equal(kit_get_float(world, agent, ids.var_speed, NULL), BRM_ERROR_ARGUMENT);
    OK(brm_reload(world, program, retyped, NULL, NULL));
    assert_int_equal(kit_get_float(world, agent, ids.var_speed, &speed), BRM_ERROR_TYPE);

    kit_mood temper = kit_mood_wary;
    OK(brm_reload(world, retyped, longer, NULL, NULL));
    OK(brm_set(world, agent, ids.var_temper.var, brm_enum(3)));
    assert_int_equal(kit_get_mood(world, agent, ids.var_temper, &temper), BRM_ERROR_TYPE);

    OK(brm_remove(world, agent));
    assert_int_equal(kit_get_float(world, agent, ids.var_speed, &speed), BRM_ERROR_STALE);
    assert_true(speed == 5 && temper == kit_mood_wary);
}
