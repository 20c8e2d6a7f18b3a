#include "game.hpp"

#include <cstdio>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "files.hpp"

namespace
{

constexpr char save_title[] = "guards-save-1";

// A zeroed def with its size set.
template <typename Def> Def make_def()
{
    Def def = {};
    def.size = sizeof def;
    return def;
}

// Every number that a save holds besides the agents, for writing and for reading.
template <typename Visit> void each_number(Scene &scene, Visit visit)
{
    auto visit_walker = [&](Walker &it) {
        for (float *number :
             {&it.position.x, &it.position.z, &it.facing.x, &it.facing.z, &it.speed}) {
            visit(*number);
        }
    };
    visit(scene.frame);
    visit(scene.health);
    visit(scene.has_gold);
    visit_walker(scene.thief);
    for (Guard &guard : scene.guards) {
        visit_walker(guard.walker);
    }
}

void print_reset(void *, const brm_reset *reset)
{
    std::fprintf(stderr, "%s was not kept: %s\n", reset->what, reset->why);
}

} // namespace

Game::Game(std::string path) : brain_path(std::move(path))
{
    compile(program);
    auto def = make_def<brm_world_def>();
    def.log = [](void *, const brm_log_entry *entry) { std::fprintf(stderr, "%s\n", entry->text); };
    brm_world *created;
    if (brm_world_create(&def, &created) != BRM_OK) {
        throw std::bad_alloc();
    }
    world.reset(created);
    if (!bind_leaves(created, body)) {
        throw std::runtime_error(brm_last_error(created));
    }
    brm_senses_def sensing = make_senses(scene);
    brm_senses *made;
    check(brm_senses_create(created, &sensing, &made));
    senses.reset(made);
    check(brm_load(created, program.pointer, "guard", &tree));
    spawn_guards();
}

void Game::check(brm_result result) const
{
    if (result != BRM_OK) {
        throw std::runtime_error(brm_last_error(world.get()));
    }
}

void Game::check_senses(brm_result result) const
{
    if (result != BRM_OK) {
        throw std::runtime_error(brm_senses_last_error(senses.get()));
    }
}

void Game::compile(Program &into) const
{
    std::string text = read_file(brain_path);
    auto def = make_def<brm_compile_def>();
    def.source = {brain_path.c_str(), text.c_str(), text.size()};
    def.import = brm_import_creatures;
    def.report = [](void *, const brm_diagnostic *found) { std::fputs(found->text, stderr); };
    if (brm_compile(&def, &into.pointer) != BRM_OK) {
        throw std::runtime_error("cannot compile " + brain_path);
    }
}

void Game::spawn_guards()
{
    auto def = make_def<brm_agent_def>();
    def.tree = tree;
    check(brm_group_create(world.get(), &def.group));
    brm_var station = brm_find_var(world.get(), "station");
    for (size_t i = 0; i < agents.size(); i++) {
        def.user = &scene.guards[i];
        check(brm_spawn(world.get(), &def, &agents[i]));
        check(brm_set(world.get(), agents[i], station, brm_vector(scene.guards[i].beat[0])));
        brm_perceiver_def perceiver = make_perceiver(i);
        check_senses(brm_senses_add(senses.get(), agents[i], &perceiver));
    }
}

void Game::step(Input input)
{
    if (!brm_debug_poll(studio.get())) {
        return;
    }
    std::optional<Noise> noise = scene.advance(input);
    // Not scene.frame: a load may turn that back, and a world's clock only goes forward.
    check(brm_step(world.get(), brm_now(world.get()) + frame_time));
    check_senses(sense(senses.get(), scene, noise));
}

// One line of the game's own numbers, then Bramble's snapshot.
void Game::save(const std::string &path)
{
    // A slip of the hand must not replace a brain.
    if (std::filesystem::exists(path) && !std::filesystem::is_empty(path) &&
        read_file(path).rfind(save_title, 0) != 0) {
        throw std::runtime_error(path + " is not a save of this game, so it is not replaced");
    }
    std::ostringstream out;
    out.precision(9);
    out << save_title;
    each_number(scene, [&](auto number) { out << ' ' << number; });
    out << '\n';

    auto def = make_def<brm_save_def>();
    def.context = &out;
    def.write = [](void *to, const void *bytes, size_t size) {
        auto &stream = *static_cast<std::ostringstream *>(to);
        return stream.write(static_cast<const char *>(bytes), static_cast<std::streamsize>(size))
            .good();
    };
    check(brm_save_world(world.get(), &def));
    replace_file(path, out.str());
}

void Game::load(const std::string &path)
{
    std::string bytes = read_file(path);
    std::istringstream in(bytes);
    std::string title;
    in >> title;
    Scene saved;
    each_number(saved, [&](auto &number) { in >> number; });
    if (title != save_title || in.get() != '\n') {
        throw std::runtime_error(path + " is not a save of this game");
    }

    auto start = static_cast<size_t>(in.tellg());
    auto def = make_def<brm_restore_def>();
    def.bytes = bytes.data() + start;
    def.length = bytes.size() - start;
    def.reset = print_reset;
    def.context = &scene;
    // Agents come back under the handles that they had, and these were spawned in order.
    def.attach = [](void *context, brm_agent agent, uint64_t) -> void * {
        auto &guards = static_cast<Scene *>(context)->guards;
        return &guards[agent.index % guards.size()];
    };
    check(brm_restore_world(world.get(), &def));
    // Afterwards, so that a refused snapshot changes nothing.
    scene = saved;
}

void Game::reload_brain()
{
    Program edited;
    compile(edited);
    check(brm_reload(world.get(), program.pointer, edited.pointer, print_reset, nullptr));
    std::swap(program.pointer, edited.pointer);
}

const char *Game::serve_studio()
{
    brm_debug_file file = {brain_path.c_str(), &program.pointer, nullptr};
    auto def = make_def<brm_debug_def>();
    def.world = world.get();
    def.files = &file;
    def.file_count = 1;
    def.import = brm_import_creatures;
    def.title = "Guards";
    def.context = world.get();
    def.name = [](void *context, brm_agent agent, char *text, size_t size) {
        void *guard = brm_get_user(static_cast<brm_world *>(context), agent);
        std::snprintf(text, size, "%s", static_cast<Guard *>(guard)->name);
    };
    brm_debug *started;
    if (brm_result result = brm_debug_start(&def, &started); result != BRM_OK) {
        throw std::runtime_error(std::string("cannot serve Studio: ") + brm_result_name(result));
    }
    studio.reset(started);
    return brm_debug_url(started);
}

bool Game::is_doing(size_t guard, const char *label) const
{
    brm_node node = brm_find_node(world.get(), tree, label);
    brm_status status;
    return brm_get_status(world.get(), agents[guard], node, &status) == BRM_OK &&
           status == BRM_RUNNING;
}
