// Recast and Detour may run out of memory at any size of heap.
#include "recast_heap.h"
#include "soup.h"
#include "town.h"

static recast_heap heap;

// Each try has just the room that the one before lacked, so every allocation that some size of heap
// refuses is refused in turn. Returns how many were.
static int try_each_capacity(brm_result (*work)(void *context), void *context)
{
    size_t before = heap.live_bytes;
    heap.capacity = before;
    for (int refusals = 0;; refusals++) {
        heap.needed = 0;
        brm_result result = work(context);
        assert_int_equal(result, heap.needed != 0 ? BRM_ERROR_MEMORY : BRM_OK);
        if (result == BRM_OK) {
            heap.capacity = SIZE_MAX;
            return refusals;
        }
        assert_int_equal(heap.live_bytes, before);
        heap.capacity = heap.needed;
    }
}

static void use_heap(void)
{
    heap = (recast_heap){.capacity = SIZE_MAX};
    use_recast_heap(&heap);
    after_test(use_recast_heap, NULL);
}

static brm_result create_and_destroy(void *def)
{
    brm_paths *paths;
    brm_result result = brm_paths_create(def, &paths, NULL, 0);
    brm_paths_destroy(paths);
    return result;
}

TEST(a_grid_is_built_or_refused_in_a_heap_of_any_size)
{
    use_heap();
    for (int seed = 1; seed <= count_seeds(3); seed++) {
        dice rolls = {(uint64_t)seed};
        plan map = random_plan(&rolls, 14, 12, seed % 3 * 25);
        brm_paths_def def = def_of(&map);
        def.radius = seed % 2 ? 0.3F : 0.49F;
        assert_true(try_each_capacity(create_and_destroy, &def) > 1);
        assert_int_equal(heap.live_bytes, 0);
    }
}

// Rough ground on several storeys takes Recast the most memory.
TEST(triangles_are_built_or_refused_in_a_heap_of_any_size)
{
    static soup level;
    use_heap();
    for (int seed = 1; seed <= count_seeds(2); seed++) {
        dice rolls = {(uint64_t)seed};
        level.quad_count = 0;
        for (int i = 0; i < 64 * (1 + seed % 3); i++) {
            brm_vec3 least = middle_of(i % 8, i / 8 % 8);
            int storey = i / 64;
            least.y = 3 * (float)storey + (float)roll(&rolls, 5) / 10;
            add_ramp(&level, least, (brm_vec3){least.x + 1, least.y + 0.2F, least.z + 1});
        }
        brm_paths_def def = def_of_soup(&level);
        def.radius = 0.1F;
        def.resolution = 0.15F;
        assert_true(try_each_capacity(create_and_destroy, &def) > 1);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static brm_result add_obstacle(void *self)
{
    uint64_t before = town_hash(self);
    brm_box box = {{5, 0, 5}, {3, 1, 1}, {1, 0, 1}};
    brm_result result = brm_paths_block(((town *)self)->paths, 1, box);
    assert_int_equal(town_hash(self) != before, result == BRM_OK);
    return result;
}

// It makes the search that walkers share.
static brm_result update(void *self)
{
    return brm_paths_update(((town *)self)->paths, FRAME);
}

TEST(a_change_or_an_update_that_finds_the_heap_full_loses_nothing)
{
    use_heap();
    plan map = {.width = 10, .depth = 10};
    town *self =
        town_open(def_of(&map), "once tree main { move_to(vec3(8.5, 0, 2.5)) }", (brm_jobs){0});
    town_add(self, "main", middle_of(2, 8));
    assert_ok(brm_step(self->world, 0));
    assert_true(try_each_capacity(add_obstacle, self) > 1);
    assert_true(try_each_capacity(update, self) > 0);
    assert_int_equal(town_finish(self, 0, 10), BRM_SUCCESS);
    town_close(self);
    assert_int_equal(heap.live_bytes, 0);
}
