// Each sample was written by the release that brought in its format, from a brain below. Every
// later release must open them: never write them anew.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "patching.h"

static const char sample_brain[] =
    "enum mood { calm, wary, angry }\n"
    "var m: mood; var f: float; var name: string; var spot: vec3; var who: entity\n"
    "var patience: duration; world var day: int; group var slots: int\n"
    "event loot(count: int) keep 10s; request chop; action say(n: int)\n"
    "graph body {\n"
    "  on(chop) -> swing\n"
    "  state still {}\n"
    "  state swing(busy) { at(4s, while: a) { say(1) }; after(3s) { finish success } -> still }\n"
    "}\n"
    "tree errand(n: int) { timeout(1min) { wait(2s); say(n) } }\n"
    "tree main with body {\n"
    "  parallel {\n"
    "    cooldown(1h) { success }\n"
    "    sequence { chop; say(2) }\n"
    "    loop(times: 2) { errand(x) }\n"
    "    claim(slots, max: 1) { while(hold(x > 0, 1s)) { walk } }\n"
    "    random_sequence { wait(4s); wait(4s) }\n"
    "    sequence { wait(5s); wait_for(loot); say(loot.count) }\n"
    "  }\n"
    "}\n";

static saved read_sample(const char *path)
{
    saved sample = {0};
    unsigned char bytes[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_true(size > 0 && saved_append(&sample, bytes, size));
    after_test(free, sample.bytes);
    return sample;
}

// Saved one second after it began.
static void expect_sample_agent(brm_agent agent)
{
    assert_int_equal(get(agent, "m").as_int, 2);
    assert_true(get(agent, "f").as_float == -1.5F);
    assert_string_equal(get(agent, "name").as_string, "Kani ñ");
    assert_true(get(agent, "spot").as_vec3.z == 3);
    assert_int_equal(get(agent, "who").as_entity, UINT64_MAX);
    assert_int_equal(get(agent, "patience").as_duration, -90 * SECOND);
    assert_int_equal(get(agent, "slots").as_int, 1);
    assert_string_equal(step_at(101 * SECOND - 1), "walk:R");
    assert_string_equal(step_at(101 * SECOND), "say(7):S walk:R");
    assert_string_equal(step_at(102 * SECOND), "walk:R");
    assert_string_equal(step_at(103 * SECOND), "walk:R");
    STEP("say(2):S walk:R");
    assert_string_equal(step_at(104 * SECOND), "say(7):S walk:R say(9):S");
}

static void open_world(const char *path)
{
    given_later(sample_brain, 100 * SECOND);
    assert_string_equal(restore_world(read_sample(path)), "");
    brm_agent agent = brm_next_agent(world, (brm_agent){0});
    assert_int_equal(census().paused, 1);
    assert_int_equal(get(agent, "day").as_int, 12);
    expect_sample_agent(agent);
}

static void open_agent(const char *path)
{
    given_later(sample_brain, 100 * SECOND);
    load(NULL);
    brm_restore_def def = restoring(read_sample(path));
    brm_agent agent;
    OK(brm_restore_agent(world, &def, &agent));
    expect_sample_agent(agent);
}

TEST(the_samples_of_every_format_open)
{
    open_world("format-1-world.bin");
    open_world("format-2-world.bin");
    open_agent("format-1-agent.bin");
    open_agent("format-2-agent.bin");
}

static const char posts_brain[] =
    "event bite(n: int) keep 10s; event heal(n: int); group var slots: int\n"
    "tree main { claim(slots) { priority { while(a) { idle }\n"
    "  on(heal) { log(\"heal\", heal.n); idle }; on(bite) { log(\"bite\", bite.n); idle }; idle } "
    "} }";

// Its agent took a place in one group and moved to another. A kept `bite` has arrived, and a `heal`
// has not. In format 2 a second `bite` comes between them.
TEST(the_samples_with_posts_and_a_moved_claim_open)
{
    for (int format = 1; format <= 2; format++) {
        given(posts_brain);
        assert_string_equal(
            restore_world(read_sample(format == 1 ? "format-1-posts.bin" : "format-2-posts.bin")),
            "");
        brm_agent agent = brm_next_agent(world, (brm_agent){0});
        brm_value common;
        OK(brm_group_get(world, (brm_group){0}, brm_find_var(world, "slots"), &common));
        assert_int_equal(common.as_int, 0);
        assert_int_equal(get(agent, "slots").as_int, 1);
        set(agent, "a", brm_bool(false));
        STEP(format == 1 ? "log:heal 3" : "log:bite 1 log:bite 2 log:heal 3");
        OK(brm_restart(world, agent));
        STEP(format == 1 ? "log:bite 1" : "");
    }
}

static brm_result offer(saved snapshot, bool as_world)
{
    // A copy of the exact size, so that a sanitizer sees any read past the end.
    unsigned char *copy = snapshot.length > 0 ? malloc(snapshot.length) : NULL;
    brm_restore_def def = restoring((saved){copy, snapshot.length});
    if (copy) {
        memcpy(copy, snapshot.bytes, snapshot.length);
    }
    brm_result result =
        as_world ? brm_restore_world(world, &def) : brm_restore_agent(world, &def, NULL);
    free(copy);
    return result;
}

static void given_game_under_way(void)
{
    given(sample_brain);
    spawn(NULL);
    skip_steps(2);
}

static void for_each_sample(void (*check)(saved sample, bool as_world))
{
    given_game_under_way();
    uint64_t before = world_hash();
    check(read_sample("format-1-world.bin"), true);
    check(read_sample("format-1-agent.bin"), false);
    check(read_sample("format-2-world.bin"), true);
    check(read_sample("format-2-agent.bin"), false);
    assert_int_equal(world_hash(), before);
    assert_string_equal(words(), "");
}

static void check_truncations(saved sample, bool as_world)
{
    for (size_t length = 0; length < sample.length; length++) {
        FAILS(offer((saved){sample.bytes, length}, as_world), BRM_ERROR_FORMAT);
        CONTAINS(brm_last_error(world), "truncated");
    }
    for (size_t length = sample.length; length-- > SAVED_HEADER + SAVED_TRAILER;) {
        seal((saved){sample.bytes, length});
        FAILS(offer((saved){sample.bytes, length}, as_world), BRM_ERROR_FORMAT);
        CONTAINS(brm_last_error(world), "corrupt");
    }
}

TEST(every_truncation_is_refused_even_with_a_right_checksum)
{
    for_each_sample(check_truncations);
}

static void check_flips(saved sample, bool as_world)
{
    for (size_t bit = 0; bit < sample.length * 8; bit++) {
        sample.bytes[bit / 8] ^= 1U << bit % 8;
        FAILS(offer(sample, as_world), BRM_ERROR_FORMAT);
        sample.bytes[bit / 8] ^= 1U << bit % 8;
    }
}

TEST(every_flipped_bit_is_refused)
{
    for_each_sample(check_flips);
}

static void check_causes(saved sample, bool as_world)
{
    FAILS(offer(sample, !as_world), BRM_ERROR_FORMAT);
    CONTAINS(brm_last_error(world), as_world ? "brm_restore_world" : "brm_restore_agent");
    sample.bytes[40]++;
    FAILS(offer(sample, as_world), BRM_ERROR_FORMAT);
    CONTAINS(brm_last_error(world), "checksum");
    sample.bytes[4] = 3;
    FAILS(offer(sample, as_world), BRM_ERROR_FORMAT);
    CONTAINS(brm_last_error(world), "format 3, from a newer release");
    sample.bytes[0] = '{';
    FAILS(offer(sample, as_world), BRM_ERROR_FORMAT);
    CONTAINS(brm_last_error(world), "not a snapshot");
}

TEST(a_refusal_gives_its_cause)
{
    for_each_sample(check_causes);
    given("tree other { idle }");
    load(NULL);
    FAILS(offer(read_sample("format-1-world.bin"), true), BRM_ERROR_NOT_FOUND);
    CONTAINS(brm_last_error(world), "`main`");
}

TEST(a_refusal_gives_the_whole_name_of_a_missing_tree)
{
    given("tree café { idle }");
    spawn("café");
    saved snapshot = save_world();
    given("tree other { idle }");
    load(NULL);
    FAILS(offer(snapshot, true), BRM_ERROR_NOT_FOUND);
    CONTAINS(brm_last_error(world), "`café`");
}

static bool refuse_bytes(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return false;
}

static void save_from_a_leaf(const brm_call *call)
{
    saved snapshot = {0};
    brm_save_def def = saving_to(&snapshot);
    note(call, "%s", brm_result_name(brm_save_world(call->world, &def)));
}

TEST(misuse_is_refused)
{
    given("tree main { hook }");
    brm_agent agent = spawn(NULL);
    brm_save_def def = {.size = sizeof def};
    FAILS(brm_save_world(NULL, &def), BRM_ERROR_ARGUMENT);
    FAILS(brm_save_world(world, NULL), BRM_ERROR_ARGUMENT);
    FAILS(brm_save_world(world, &def), BRM_ERROR_ARGUMENT);
    def.write = refuse_bytes;
    FAILS(brm_save_agent(world, agent, &def), BRM_ERROR_IO);
    FAILS(brm_save_agent(world, (brm_agent){agent.index, 99}, &def), BRM_ERROR_STALE);
    FAILS(brm_restore_world(world, NULL), BRM_ERROR_ARGUMENT);
    FAILS(brm_restore_world(world, &(brm_restore_def){sizeof(brm_restore_def), NULL, 9}),
          BRM_ERROR_ARGUMENT);
    FAILS(brm_hash(world, NULL), BRM_ERROR_ARGUMENT);
    FAILS(brm_checkpoint_take(world, NULL), BRM_ERROR_ARGUMENT);
    FAILS(brm_checkpoint_restore(world, NULL), BRM_ERROR_ARGUMENT);
    assert_false(brm_transfer(NULL, (brm_value[]){brm_int(0)}));
    hook = save_from_a_leaf;
    STEP("BRM_ERROR_BUSY");
}
