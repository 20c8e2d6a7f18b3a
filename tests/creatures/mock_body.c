#include "mock_body.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

mock_game game;

brm_vec3 at(float x, float z)
{
    return (brm_vec3){x, 0, z};
}

static float distance_between(brm_vec3 a, brm_vec3 b)
{
    return hypotf(a.x - b.x, a.z - b.z);
}

float distance_from(brm_vec3 point)
{
    return distance_between(game.position, point);
}

void put(int index, const char *tag, brm_vec3 position)
{
    game.props[index] = (prop){.tag = tag, .position = position};
}

void set_home(brm_entity entity, brm_vec3 position)
{
    game.has_home = true;
    game.home = (brm_home){entity, position, false};
}

static brm_vec3 ahead(brm_vec3 direction, float distance)
{
    return at(game.position.x + direction.x * distance, game.position.z + direction.z * distance);
}

static bool wall_bars(brm_vec3 to)
{
    brm_vec3 from = game.position;
    if ((from.x < game.wall_x) == (to.x < game.wall_x)) {
        return false;
    }
    float z = from.z + (to.z - from.z) * (game.wall_x - from.x) / (to.x - from.x);
    return fabsf(z) < game.wall_reach;
}

// Every callback checks that it is given the body's context and its own creature.
static void check(void *context, const brm_call *call)
{
    assert_ptr_equal(context, &game);
    assert_ptr_equal(call->world, game.world);
}

static brm_pose pose(void *context, const brm_call *call)
{
    check(context, call);
    return (brm_pose){game.position, game.facing};
}

static bool locate(void *context, const brm_call *call, brm_entity entity, brm_vec3 *position)
{
    check(context, call);
    brm_entity index = entity - game.id_shift;
    if (index >= MOST_PROPS || !game.props[index].tag) {
        return false;
    }
    *position = game.props[index].position;
    return true;
}

static bool nearest(void *context, const brm_call *call, const brm_search *search,
                    brm_sighting *found)
{
    check(context, call);
    float least = search->range;
    found->entity = 0;
    for (int i = 1; i < MOST_PROPS; i++) {
        brm_sighting candidate = {game.id_shift + (brm_entity)i, game.props[i].position};
        float distance = distance_between(search->center, candidate.position);
        if (game.props[i].tag && strcmp(game.props[i].tag, search->tags) == 0 &&
            distance <= least && (!search->accept || search->accept(search, &candidate))) {
            least = distance;
            *found = candidate;
        }
    }
    return found->entity != 0;
}

static bool home(void *context, const brm_call *call, brm_home *found)
{
    check(context, call);
    *found = game.home;
    return game.has_home;
}

static bool can_walk(void *context, const brm_call *call, brm_vec3 direction, float distance)
{
    check(context, call);
    // The creature has some width.
    brm_vec3 to = ahead(direction, distance + 0.1F);
    return !game.is_boxed_in && !wall_bars(to);
}

static bool in_sight(void *context, const brm_call *call, brm_vec3 point)
{
    check(context, call);
    return !wall_bars(point);
}

static bool waypoint(void *context, const brm_call *call, const char *route, uint32_t index,
                     brm_vec3 *point)
{
    check(context, call);
    if (strcmp(route, "beat") != 0 || index >= game.route_length) {
        return false;
    }
    *point = game.route[index];
    return true;
}

// The deed for a tag is to "use" the closest prop that has it.
static bool choose(void *context, const brm_call *call, const char *what, float range,
                   brm_deed *deed)
{
    brm_sighting found;
    if (strcmp(what, "dance") == 0) {
        return true;
    }
    if (!nearest(context, call, &(brm_search){what, game.position, range, NULL}, &found)) {
        return false;
    }
    *deed = (brm_deed){"use", found.entity, found.position, 1};
    return true;
}

static void face(void *context, const brm_call *call, brm_vec3 direction)
{
    check(context, call);
    assert_near(hypotf(direction.x, direction.z), 1, 1e-4);
    game.facing = direction;
}

static float move(void *context, const brm_call *call, brm_vec3 direction, bool run)
{
    face(context, call, direction);
    game.moves++;
    game.has_deed = false;
    game.has_end = false;
    game.speed = run ? game.pace.run_speed : game.pace.walk_speed;
    return game.speed;
}

static float move_until(void *context, const brm_call *call, brm_vec3 direction, brm_vec3 end,
                        bool run)
{
    assert_true(isfinite(end.x) && isfinite(end.z));
    float speed = move(context, call, direction, run);
    game.has_end = true;
    game.end = end;
    return speed;
}

static void stop(void *context, const brm_call *call)
{
    check(context, call);
    game.stops++;
    game.has_deed = false;
    game.speed = 0;
}

static brm_status act(void *context, const brm_call *call, const brm_deed *deed, brm_ticket ticket)
{
    check(context, call);
    assert_true(distance_from(deed->position) <= deed->reach + 1e-3F);
    game.acts++;
    game.speed = 0;
    game.deed = *deed;
    game.ticket = ticket;
    game.acted_at = game.now;
    game.has_deed = game.act_result == BRM_RUNNING;
    return game.act_result;
}

static bool resume_deed(void *context, const brm_call *call, const brm_deed *deed,
                        brm_ticket ticket)
{
    check(context, call);
    game.resumed_deeds++;
    game.deed = *deed;
    game.ticket = ticket;
    return game.has_deed;
}

static void say(void *context, const brm_call *call, const char *topic, uint32_t pick)
{
    (void)pick;
    check(context, call);
    game.lines++;
    game.topic = topic;
    game.spoke_at = game.now;
}

static void tear_down(void *unused)
{
    (void)unused;
    brm_world_destroy(game.world);
    brm_program_destroy(game.program);
    game = (mock_game){0};
}

void set_up(void)
{
    if (game.body.context == NULL) {
        after_test(tear_down, NULL);
    }
    tear_down(NULL);
    game.facing = at(1, 0);
    game.act_result = BRM_SUCCESS;
    game.pace = (pace){WALK_SPEED, RUN_SPEED, .frame = 0.01};
    game.body = (brm_body_def){
        sizeof game.body, &game,  pose, locate, nearest, home, can_walk,   in_sight,
        waypoint,         choose, move, stop,   face,    act,  .say = say,
    };
}

void add_move_until(void)
{
    game.body.move_until = move_until;
}

void add_resume_deed(void)
{
    game.body.resume_deed = resume_deed;
}

static void print_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    print_error("%s", diagnostic->text);
}

static brm_tree create_world(void)
{
    brm_tree tree;
    assert_int_equal(brm_world_create(NULL, &game.world), BRM_OK);
    assert_int_equal(brm_bind_creatures(game.world, &game.body), BRM_OK);
    assert_int_equal(brm_load(game.world, game.program, "main", &tree), BRM_OK);
    return tree;
}

static void set(const char *name, brm_value value)
{
    assert_int_equal(brm_set(game.world, game.agent, brm_find_var(game.world, name), value),
                     BRM_OK);
}

void think(const char *nodes)
{
    char text[1024];
    snprintf(text, sizeof text,
             "import \"creatures\"\nvar allowed = true\nvar prop_1: entity\n"
             "tree busy { var count: int; loop { set count += 1 } }\n"
             "once tree main { while(allowed) { %s } }",
             nodes);
    brm_compile_def def = {.size = sizeof def,
                           .source = {"test.brain", text, 0},
                           .import = brm_import_creatures,
                           .report = print_diagnostic};
    assert_int_equal(brm_compile(&def, &game.program), BRM_OK);
    brm_agent_def agent = {.size = sizeof agent, .tree = create_world()};
    assert_int_equal(brm_spawn(game.world, &agent, &game.agent), BRM_OK);
    set("prop_1", brm_entity_value(1));
    game.status = BRM_RUNNING;
    assert_int_equal(brm_set_interval(game.world, game.agent, llround(game.pace.interval * 1e6)),
                     BRM_OK);
    for (uint32_t i = 0; i < game.pace.crowd; i++) {
        assert_int_equal(brm_load(game.world, game.program, "busy", &agent.tree), BRM_OK);
        assert_int_equal(brm_spawn(game.world, &agent, NULL), BRM_OK);
    }
}

void interrupt(void)
{
    set("allowed", brm_bool(false));
    step();
}

static void move_everything(float seconds)
{
    float left = (game.end.x - game.position.x) * game.facing.x +
                 (game.end.z - game.position.z) * game.facing.z;
    brm_vec3 to =
        ahead(game.facing, fminf(game.speed * seconds, game.has_end ? fmaxf(left, 0) : INFINITY));
    if (game.lag > 0) {
        game.velocity.x += (1 - game.lag) * (game.facing.x * game.speed - game.velocity.x);
        game.velocity.z += (1 - game.lag) * (game.facing.z * game.speed - game.velocity.z);
        to = ahead(game.velocity, seconds);
    }
    assert_false(wall_bars(to));
    game.position = to;
    for (prop *it = game.props; it < game.props + MOST_PROPS; it++) {
        it->position.x += it->velocity.x * seconds;
        it->position.z += it->velocity.z * seconds;
    }
}

void step(void)
{
    brm_budget_def budget = {.size = sizeof budget, .max_agents = game.pace.crowd > 0};
    assert_int_equal(brm_step_within(game.world, llround(game.now * 1e6), &budget), BRM_OK);
    game.stepped_at = game.now;
    brm_world_info info = {.size = sizeof info};
    brm_describe_world(game.world, &info);
    game.visits += (int)info.visited;
    if (game.status == BRM_RUNNING) {
        brm_get_status(game.world, game.agent, 0, &game.status);
        // A slowed agent waits for its first step.
        game.status = game.status == BRM_READY ? BRM_RUNNING : game.status;
    }
    double frame = game.pace.frame * (1 + game.pace.jitter * (roll(&game.luck, 201) - 100) / 100);
    move_everything((float)frame);
    game.now += frame;
}

void run_for(double seconds)
{
    for (long steps = lround(seconds / game.pace.frame); steps > 0; steps--) {
        step();
    }
}

brm_status finish_within(double seconds)
{
    for (double end = game.now + seconds; game.now < end && game.status == BRM_RUNNING;) {
        step();
    }
    return game.status;
}

static bool append(void *context, const void *bytes, size_t size)
{
    snapshot *saved = context;
    assert_true(saved->length + size <= sizeof saved->bytes);
    memcpy(saved->bytes + saved->length, bytes, size);
    saved->length += size;
    return true;
}

static brm_entity shift(void *context, brm_entity saved)
{
    (void)context;
    return saved + 1000;
}

static void refuse_reset(void *context, const brm_reset *reset)
{
    (void)context;
    fail_msg("%s was reset: %s", reset->what, reset->why);
}

snapshot save_world(void)
{
    snapshot saved = {.length = 0};
    brm_save_def save = {.size = sizeof save, .write = append, .context = &saved};
    assert_int_equal(brm_save_world(game.world, &save), BRM_OK);
    return saved;
}

void load_world(const snapshot *saved, bool remaps)
{
    game.id_shift += remaps ? 1000 : 0;
    brm_restore_def restore = {.size = sizeof restore,
                               .bytes = saved->bytes,
                               .length = saved->length,
                               .remap = remaps ? shift : NULL,
                               .reset = refuse_reset};
    assert_int_equal(brm_restore_world(game.world, &restore), BRM_OK);
}

void save_and_restore(void)
{
    snapshot saved = {.length = 0};
    brm_save_def save = {.size = sizeof save, .write = append, .context = &saved};
    assert_int_equal(brm_save_agent(game.world, game.agent, &save), BRM_OK);
    // The deed goes along with the agent, though the old agent drops it.
    bool has_deed = game.has_deed;
    brm_world_destroy(game.world);
    game.has_deed = has_deed;
    game.id_shift += 1000;

    create_world();
    assert_int_equal(brm_step(game.world, llround(game.stepped_at * 1e6)), BRM_OK);
    brm_restore_def restore = {.size = sizeof restore,
                               .bytes = saved.bytes,
                               .length = saved.length,
                               .remap = shift,
                               .reset = refuse_reset};
    assert_int_equal(brm_restore_agent(game.world, &restore, &game.agent), BRM_OK);
}
