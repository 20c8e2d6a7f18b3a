// Random scenes: against a test of every pair, and against twins that are saved or use threads.
#include "yard.h"

#include <bramble/pool.h>
#include <stdio.h>

static float draw(dice *rolls, float low, float high)
{
    return low + (high - low) * (float)roll(rolls, 100000) / 100000;
}

// Some scenes are dense, some are far from 0, and some have a few things very far away.
static brm_vec3 draw_point(dice *rolls, uint64_t seed)
{
    float size = seed % 3 == 0 ? 15 : 150;
    float middle = seed % 4 == 0 ? -9000 : 0;
    brm_vec3 point;
    point.x = middle + draw(rolls, -size, size);
    point.y = draw(rolls, 0, 3);
    point.z = one_in(rolls, 50) ? 1e12F : draw(rolls, -size, size);
    return point;
}

static void fill(yard *self, uint64_t seed, uint32_t perceiver_count)
{
    dice rolls = {seed};
    brm_group groups[2] = {0};
    assert_ok(brm_group_create(self->world, &groups[1]));
    self->wall_x = 7;
    while (self->perceiver_count < perceiver_count) {
        brm_perceiver_def def = {0};
        def.range = one_in(&rolls, 20) ? 500 : draw(&rolls, 0, 40);
        def.fov = draw(&rolls, 1, 400);
        def.near_range = draw(&rolls, 0, 3);
        def.tracking_range = draw(&rolls, 0, 60);
        def.tracking_fov = draw(&rolls, 0, 360);
        def.notice_time = roll(&rolls, 3) * BRM_SECOND / 2;
        def.memory = (1 + roll(&rolls, 4)) * BRM_SECOND / 2;
        def.interests = (uint32_t)roll(&rolls, 4);
        def.shares = one_in(&rolls, 3);
        brm_agent agent = yard_add(self, draw_point(&rolls, seed), def);
        assert_ok(brm_join(self->world, agent, PICK(&rolls, groups)));
    }
    for (int left = 1 + roll(&rolls, 120); left > 0; left--) {
        brm_target *target = yard_target(self, 0, 0);
        target->position = draw_point(&rolls, seed);
        target->kinds = (uint32_t)roll(&rolls, 4);
        target->concealment = one_in(&rolls, 4) ? draw(&rolls, 0, 1) : 0;
    }
}

static void stir(yard *self, uint64_t seed, int frame)
{
    dice rolls = {seed << 20 | (uint64_t)frame};
    for (uint32_t i = 0; i < self->target_count; i++) {
        self->targets[i].position.x += draw(&rolls, -2, 2);
        self->targets[i].position.z += draw(&rolls, -2, 2);
    }
    for (uint32_t i = 0; i < self->perceiver_count; i++) {
        self->poses[i].facing.x += draw(&rolls, -1, 1);
        self->poses[i].facing.z += draw(&rolls, -1, 1);
    }
    brm_noise noises[3] = {0};
    for (size_t i = 0; i < COUNT(noises); i++) {
        const brm_target *source = &self->targets[roll(&rolls, (int)self->target_count)];
        noises[i] = (brm_noise){source->entity, source->position, 0, source->kinds, 0.4F, "step"};
        noises[i].range = draw(&rolls, 0, 30);
    }
    assert_ok(brm_senses_hear(self->senses, noises, (uint32_t)roll(&rolls, 4)));
}

// Above 0 if the target is in view, by how clearly; below 0 if it is not.
static double clearness(const yard *self, uint32_t who, const brm_target *target, bool is_tracked,
                        double *distance)
{
    const brm_perceiver_def *def = &self->defs[who];
    brm_pose eyes = self->poses[who];
    double x = (double)target->position.x - eyes.position.x;
    double y = (double)target->position.y - eyes.position.y;
    double z = (double)target->position.z - eyes.position.z;
    *distance = sqrt(x * x + y * y + z * z);
    double range = fmaxf(fmaxf(def->range, def->near_range), is_tracked ? def->tracking_range : 0);
    double fov = fmaxf(def->fov, is_tracked ? def->tracking_fov : 0);
    double ahead = (x * eyes.facing.x + z * eyes.facing.z) / hypotf(eyes.facing.x, eyes.facing.z);
    double degrees = acos(ahead / *distance) * 180 / 3.141592653589793;
    bool is_wanted = target->kinds == 0 || def->interests == 0 || target->kinds & def->interests;
    if (!is_wanted || !yard_is_clear(self, eyes.position, target->position)) {
        return -1;
    }
    return fmin(range * (1 - target->concealment) - *distance,
                fmax(def->near_range - *distance, fov / 2 - degrees));
}

// Returns how many it sees.
static int check_perceiver(yard *self, uint32_t who, const bool *is_tracked)
{
    double distances[MOST_TARGETS] = {0};
    double margins[MOST_TARGETS] = {0};
    for (uint32_t i = 0; i < self->target_count; i++) {
        margins[i] = clearness(self, who, &self->targets[i], is_tracked[i], &distances[i]);
        if (fabs(margins[i]) < 1e-3) {
            return 0; // rounding may decide it either way
        }
    }
    int count = 0;
    for (uint32_t i = 0; i < self->target_count; i++) {
        int nearer = 0;
        for (uint32_t k = 0; margins[i] > 0 && k < self->target_count; k++) {
            nearer += margins[k] > 0 && distances[k] < distances[i];
        }
        bool is_seen = margins[i] > 0 && nearer < BRM_MAX_SEEN;
        assert_int_equal(yard_contact(self, who, i + 1, IS_SEEN).as_bool, is_seen);
        count += is_seen;
    }
    return count;
}

TEST(perceivers_see_what_a_test_of_every_pair_does)
{
    static bool is_tracked[40][MOST_TARGETS];
    int sightings = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
        fill(self, seed, COUNT(is_tracked));
        for (int frame = 0; frame < 8; frame++) {
            stir(self, seed, frame);
            for (uint32_t who = 0; who < self->perceiver_count; who++) {
                for (uint32_t i = 0; i < self->target_count; i++) {
                    is_tracked[who][i] = yard_contact(self, who, i + 1, IS_SEEN).as_bool &&
                                         yard_contact(self, who, i + 1, IS_NOTICED).as_bool;
                }
            }
            yard_look(self, 1);
            for (uint32_t who = 0; who < self->perceiver_count; who++) {
                sightings += check_perceiver(self, who, is_tracked[who]);
            }
        }
        yard_close(self);
    }
    assert_true(sightings > 3000);
}

TEST(noises_reach_those_that_a_test_of_every_pair_says)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        dice rolls = {seed};
        yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
        fill(self, seed, 100);
        brm_noise noises[40] = {0};
        for (size_t i = 0; i < COUNT(noises); i++) {
            noises[i].position = draw_point(&rolls, seed);
            noises[i].range = draw(&rolls, 0, 50);
        }
        assert_ok(brm_senses_hear(self->senses, noises, COUNT(noises)));
        for (uint32_t who = 0; who < self->perceiver_count; who++) {
            int count = 0;
            float loudness = 0;
            brm_vec3 ears = self->poses[who].position;
            for (const brm_noise *it = noises; it < noises + COUNT(noises); it++) {
                float range = it->range * (yard_is_clear(self, ears, it->position) ? 1 : 0.5F);
                float distance = hypotf(hypotf(it->position.x - ears.x, it->position.z - ears.z),
                                        it->position.y - ears.y);
                count += distance < range;
                loudness = distance < range ? 1 - distance / range : loudness;
            }
            assert_int_equal(yard_times(self, who, "heard"), count);
            assert_float_equal(yard_get(self, who, "loudness").as_float, loudness, 1e-4);
        }
        yard_close(self);
    }
}

static uint64_t hash_of(const yard *self)
{
    uint64_t hash;
    assert_ok(brm_hash(self->world, &hash));
    return hash;
}

// Its clock starts from 0 again, and its perceivers are added in the other order.
static yard *copy_by_saving(yard *self)
{
    yard *copy = yard_open(counting_brain, NULL, (brm_jobs){0});
    yard made = *copy;
    *copy = *self;
    copy->program = made.program;
    copy->world = made.world;
    copy->senses = made.senses;
    brm_buffer bytes = {0};
    brm_save_def save = {.size = sizeof save, .write = brm_buffer_add, .context = &bytes};
    assert_ok(brm_save_world(self->world, &save));
    brm_restore_def load = {.size = sizeof load, .bytes = bytes.bytes, .length = bytes.length};
    assert_ok(brm_restore_world(copy->world, &load));
    brm_buffer_free(&bytes);
    for (uint32_t who = copy->perceiver_count; who-- > 0;) {
        assert_ok(brm_senses_add(copy->senses, copy->agents[who], &copy->defs[who]));
    }
    yard_close(self);
    return copy;
}

static void look_in_reverse(yard *self)
{
    brm_target reversed[MOST_TARGETS];
    for (uint32_t i = 0; i < self->target_count; i++) {
        reversed[i] = self->targets[self->target_count - 1 - i];
    }
    assert_ok(brm_senses_look(self->senses, reversed, self->target_count));
}

TEST(saves_reloads_rollbacks_threads_and_the_order_of_targets_change_nothing)
{
    const brm_time frame_time = BRM_SECOND / 30;
    brm_pool_def two = {.size = sizeof two, .thread_count = 2};
    brm_pool *pool;
    assert_ok(brm_pool_create(&two, &pool));
    for (uint64_t seed = 1; seed <= 3; seed++) {
        dice rolls = {seed};
        yard *first = yard_open(counting_brain, NULL, brm_pool_jobs(pool));
        yard *twin = yard_open(counting_brain, NULL, (brm_jobs){0});
        fill(first, seed, 140);
        fill(twin, seed, 140);
        yard_record(first);
        for (int frame = 0; frame < 60; frame++) {
            stir(first, seed, frame);
            yard_step(first, frame_time);
            stir(twin, seed, frame);
            if (one_in(&rolls, 10)) {
                brm_checkpoint *checkpoint = NULL;
                assert_ok(brm_checkpoint_take(twin->world, &checkpoint));
                assert_ok(brm_remove(twin->world, twin->agents[3]));
                yard_look(twin, 2);
                assert_ok(brm_checkpoint_restore(twin->world, checkpoint));
                brm_checkpoint_destroy(checkpoint);
            }
            assert_ok(brm_step(twin->world, brm_now(twin->world) + frame_time));
            twin = one_in(&rolls, 10) ? copy_by_saving(twin) : twin;
            look_in_reverse(twin);
            twin = one_in(&rolls, 10) ? copy_by_saving(twin) : twin;
            if (one_in(&rolls, 20)) {
                brm_program *again = yard_compile(counting_brain);
                assert_ok(brm_reload(twin->world, twin->program, again, NULL, NULL));
                brm_program_destroy(twin->program);
                twin->program = again;
            }
            if (hash_of(first) != hash_of(twin)) {
                fail_msg("seed %d parts from its twin in frame %d", (int)seed, frame);
            }
        }
        yard_close(first);
        yard_close(twin);
    }
    brm_pool_destroy(pool);
}
