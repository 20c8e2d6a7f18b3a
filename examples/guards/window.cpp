#include "window.hpp"

#define SDL_MAIN_HANDLED
// The intrinsics that SDL.h would bring in take most of the time to compile it.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

#include <cstdio>
#include <stdexcept>

namespace
{

constexpr int tile_pixels = 32;
constexpr int pixels_across = level::width * tile_pixels;
constexpr int pixels_down = level::depth * tile_pixels;
constexpr float pi = 3.14159265F;
constexpr char quick_save[] = "guards.save";

void require(bool is_done)
{
    if (!is_done) {
        throw std::runtime_error(SDL_GetError());
    }
}

template <typename T> std::unique_ptr<T, void (*)(T *)> own(T *made, void (*destroy)(T *))
{
    require(made != nullptr);
    return {made, destroy};
}

SDL_Vertex vertex(brm_vec3 point, SDL_Color colour)
{
    return {{point.x * tile_pixels, point.z * tile_pixels}, colour, {}};
}

// The part of a disc that lies within `half_angle` of `facing`, cut short by walls.
void draw_fan(SDL_Renderer *renderer, const Walker &from, float radius, float half_angle,
              SDL_Color colour)
{
    constexpr int slices = 48;
    auto rim = [&](int slice) {
        float angle = std::atan2(from.facing.z, from.facing.x) +
                      half_angle * (2 * static_cast<float>(slice) / slices - 1);
        brm_vec3 way = {std::cos(angle), 0, std::sin(angle)};
        return vertex(from.position + way * level::free_distance(from.position, way, radius),
                      colour);
    };
    for (int slice = 0; slice < slices; slice++) {
        SDL_Vertex corners[] = {vertex(from.position, colour), rim(slice), rim(slice + 1)};
        SDL_RenderGeometry(renderer, nullptr, corners, 3, nullptr, 0);
    }
}

void draw_disc(SDL_Renderer *renderer, brm_vec3 center, float radius, SDL_Color colour)
{
    draw_fan(renderer, {center}, radius, pi, colour);
}

SDL_Color mood_colour(const Game &game, size_t guard)
{
    if (game.is_doing(guard, "Fight")) {
        return {240, 70, 60, 255};
    }
    if (game.is_doing(guard, "Alarm")) {
        return {250, 150, 50, 255};
    }
    return game.is_doing(guard, "Noise") ? SDL_Color{240, 225, 90, 255}
                                         : SDL_Color{130, 170, 230, 255};
}

void draw(SDL_Renderer *renderer, const Game &game)
{
    const Scene &scene = game.view();
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 22, 24, 32, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 72, 76, 92, 255);
    for (int z = 0; z < level::depth; z++) {
        for (int x = 0; x < level::width; x++) {
            if (level::is_wall(level::tile_center(x, z))) {
                SDL_Rect tile = {x * tile_pixels, z * tile_pixels, tile_pixels, tile_pixels};
                SDL_RenderFillRect(renderer, &tile);
            }
        }
    }
    if (!scene.has_gold) {
        draw_disc(renderer, gold, 0.25F, {255, 200, 40, 255});
    }
    for (size_t i = 0; i < scene.guards.size(); i++) {
        SDL_Color colour = mood_colour(game, i);
        const Walker &walker = scene.guards[i].walker;
        draw_fan(renderer, walker, sight_range, pi * sight_degrees / 360,
                 {colour.r, colour.g, colour.b, 45});
        draw_disc(renderer, walker.position, 0.35F, colour);
    }
    draw_disc(renderer, scene.thief.position, 0.3F, {110, 230, 140, 255});
    SDL_SetRenderDrawColor(renderer, 110, 230, 140, 255);
    for (int i = 0; i < scene.health && i < full_health; i++) {
        SDL_Rect heart = {tile_pixels + i * 20, 9, 14, 14};
        SDL_RenderFillRect(renderer, &heart);
    }
}

// A bad save or a broken brain must not end the game.
void obey_key(Game &game, SDL_Keycode key)
{
    try {
        if (key == SDLK_F5) {
            game.save(quick_save);
        } else if (key == SDLK_F9) {
            game.load(quick_save);
        } else if (key == SDLK_r) {
            game.reload_brain();
        }
    } catch (const std::runtime_error &error) {
        std::fprintf(stderr, "guards: %s\n", error.what());
    }
}

// Nothing once the player has quit.
std::optional<Input> read_input(Game &game)
{
    Input input;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool is_press = event.type == SDL_KEYDOWN && !event.key.repeat;
        if (event.type == SDL_QUIT || (is_press && event.key.keysym.sym == SDLK_ESCAPE)) {
            return {};
        }
        if (is_press) {
            input.throws |= event.key.keysym.sym == SDLK_SPACE;
            obey_key(game, event.key.keysym.sym);
        }
    }
    const Uint8 *held = SDL_GetKeyboardState(nullptr);
    input.direction.x = static_cast<float>(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]);
    input.direction.z = static_cast<float>(held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]);
    input.runs = (SDL_GetModState() & KMOD_SHIFT) != 0;
    return input;
}

} // namespace

void play_in_window(Game &game)
{
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
    std::atexit(SDL_Quit);
    auto window = own(SDL_CreateWindow("Guards: arrows sneak, shift runs, space throws a stone",
                                       SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       pixels_across, pixels_down, 0),
                      SDL_DestroyWindow);
    auto renderer = own(SDL_CreateRenderer(window.get(), -1, 0), SDL_DestroyRenderer);
    for (;;) {
        Uint64 due = SDL_GetTicks64() + 1000 / frames_per_second;
        std::optional<Input> input = read_input(game);
        if (!input) {
            return;
        }
        game.step(*input);
        draw(renderer.get(), game);
        SDL_RenderPresent(renderer.get());
        Uint64 now = SDL_GetTicks64();
        SDL_Delay(static_cast<Uint32>(due > now ? due - now : 0));
    }
}

void save_picture(const Game &game, const std::string &path)
{
    auto surface = own(
        SDL_CreateRGBSurfaceWithFormat(0, pixels_across, pixels_down, 32, SDL_PIXELFORMAT_RGB888),
        SDL_FreeSurface);
    auto renderer = own(SDL_CreateSoftwareRenderer(surface.get()), SDL_DestroyRenderer);
    draw(renderer.get(), game);
    SDL_RenderPresent(renderer.get());
    require(SDL_SaveBMP(surface.get(), path.c_str()) == 0);
}
