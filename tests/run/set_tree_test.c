// What an agent keeps when it is given a tree of another program.
#include "scene.h"

static void note_loss(void *context, const brm_reset *reset)
{
    (void)context;
    note(NULL, "lost:%s", reset->what);
}

static const char first[] =
    "enum mood { calm, angry }; var m = mood.angry; var speed = 3; var ammo = 30\n"
    "var hp = 9; var who = 1; event bite(n: int, by: mood) keep 1s; event gone\n"
    "tree main { force_success { cooldown(1min) \"Grenade\" { success } }; idle }";

static const char second[] =
    "enum mood { angry, calm }; var m = mood.calm; var speed: float; var who: entity\n"
    "event bite(by: mood, n: float) keep 1s\n"
    "tree other { wait_for(bite); log(m, speed, bite.n, bite.by) }";

TEST(values_and_posts_are_carried_as_a_reload_carries_them_and_the_rest_is_reported)
{
    given_world((brm_world_def){.reset = note_loss}, first);
    brm_agent agent = spawn(NULL);
    set(agent, "ammo", brm_int(0));
    post_int(agent, "bite", 1);
    step();
    post(agent, "gone");
    post_int(agent, "bite", 2);
    OK(brm_set_tree(world, agent, load_other(second)));
    assert_string_equal(words(), "lost:cooldown \"Grenade\" lost:ammo lost:who lost:gone");
    STEP("log:angry 3 1 calm log:angry 3 2 calm");
}

TEST(with_no_reset_a_loss_goes_to_the_log_and_the_last_error)
{
    given("var ammo = 30; tree main { idle }");
    brm_agent agent = spawn(NULL);
    set(agent, "ammo", brm_int(2));
    OK(brm_set_tree(world, agent, load_other("tree other { idle }")));
    CONTAINS(words(), "log:`ammo` was not kept");
    CONTAINS(brm_last_error(world), "`ammo` was not kept");
}
