// The live view: its layout and its keys.
#include <brain_panel.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"
#include "view.h"

enum {
    FASTEST = 32,
    LEAST_COLUMNS_FOR_BRAIN = 78
};

struct terminal {
    SCREEN *screen;
    camera eye;
    meadow_id chosen;
    bool is_zoom_flipped;
    bool is_brain_hidden; // To make room for the legend.
};

bool terminal_open(session *s)
{
    terminal *t = calloc(1, sizeof *t);
    SCREEN *screen = t ? ink_open() : NULL;
    if (!screen) {
        free(t);
        return false;
    }
    t->screen = screen;
    t->chosen = meadow_first(s->run.meadow, MEADOW_RABBIT);
    t->chosen = t->chosen ? t->chosen : meadow_next(s->run.meadow, 0);
    s->log.is_on_screen = true;
    s->screen = t;
    return true;
}

void terminal_close(session *s)
{
    if (s->screen) {
        ink_close(s->screen->screen);
        s->log.is_on_screen = false;
        free(s->screen);
        s->screen = NULL;
    }
}

// A terminal never says that a key is up, so the player keeps going until told to stop.
static void steer(session *s, float east, float south, bool runs)
{
    terminal *t = s->screen;
    meadow_steer(s->run.meadow, s->run.player, (brm_vec3){east, 0, south}, runs);
    t->chosen = s->run.player ? s->run.player : t->chosen;
}

static void take_walking_key(session *s, int key)
{
    static const struct {
        int keys[4]; // Two that walk, then two that run.
        float east, south;
    } ways[] = {
        {{KEY_UP, 'w', KEY_SR, 'W'}, 0, -1},
        {{KEY_DOWN, 's', KEY_SF, 'S'}, 0, 1},
        {{KEY_LEFT, 'a', KEY_SLEFT, 'A'}, -1, 0},
        {{KEY_RIGHT, 'd', KEY_SRIGHT, 'D'}, 1, 0},
        {{' ', ' ', ' ', ' '}, 0, 0},
    };
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        for (int i = 0; i < 4; i++) {
            if (key == ways[way].keys[i]) {
                steer(s, ways[way].east, ways[way].south, i >= 2);
                return;
            }
        }
    }
}

// Through `allow`, as a brain's deeds go.
static bool player_does(session *s, const char *deed, meadow_id target)
{
    const meadow_def *def = &s->run.def;
    return def->allow(def->context, s->run.meadow, s->run.player, deed, target) &&
           meadow_do(s->run.meadow, s->run.player, deed, target);
}

static void use_what_is_at_hand(session *s)
{
    static const char *const uses[][2] = {{"monster", "attack"},
                                          {"sprung", "reset_trap"},
                                          {"ripe", "pick"},
                                          {"tree", "chop"},
                                          {"wall", "attack"}};
    meadow_view player;
    if (!meadow_look(s->run.meadow, s->run.player, &player)) {
        return;
    }
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        meadow_id target = meadow_nearest(s->run.meadow, uses[i][0], player.position, 2);
        if (target && player_does(s, uses[i][1], target)) {
            return;
        }
    }
}

// Creatures come first in the meadow's order, so the first thing ends the round.
static void choose_next(session *s)
{
    meadow *m = s->run.meadow;
    meadow_view view;
    bool is_creature = meadow_look(m, meadow_next(m, s->screen->chosen), &view) &&
                       meadow_species_of(m, view.kind)->walk_speed > 0;
    s->screen->chosen = is_creature ? view.id : meadow_next(m, 0);
}

static void choose_clicked(session *s)
{
    MEVENT click;
    const camera *eye = &s->screen->eye;
    if (getmouse(&click) == OK && click.x < eye->place.columns && click.y <= eye->place.rows) {
        meadow_id id = meadow_nearest(s->run.meadow, "creature bush burrow den grave",
                                      camera_point_at(eye, click.y, click.x), 3);
        s->screen->chosen = id ? id : s->screen->chosen;
    }
}

static void take_key(session *s, int key)
{
    meadow *m = s->run.meadow;
    switch (key) {
    case 'q':
        s->run.is_over = true;
        break;
    case 'p':
        s->run.is_paused = !s->run.is_paused;
        break;
    case '+':
    case '=':
        s->speed = s->speed < FASTEST ? s->speed * 2 : FASTEST;
        break;
    case '-':
        s->speed = s->speed > 1 ? s->speed / 2 : 1;
        break;
    case 'z':
        s->screen->is_zoom_flipped = !s->screen->is_zoom_flipped;
        break;
    case '?':
        s->screen->is_brain_hidden = !s->screen->is_brain_hidden;
        break;
    case '\t':
        choose_next(s);
        break;
    case KEY_MOUSE:
        choose_clicked(s);
        break;
    case 'r':
        meadow_let_go(m, s->run.player);
        break;
    case 'e':
        use_what_is_at_hand(s);
        break;
    case 'f':
        player_does(s, "light_fire", 0);
        break;
    case 't':
        player_does(s, "lay_trap", 0);
        break;
    case 'n':
        meadow_set_phase(m, (meadow_phase)((meadow_get_sky(m).phase + 1) % 3));
        break;
    case 'y':
        meadow_set_season(m, (meadow_season)((meadow_get_sky(m).season + 1) % 4));
        break;
    default:
        take_walking_key(s, key);
    }
}

void terminal_read_keys(session *s)
{
    for (int key; (key = getch()) != ERR;) {
        take_key(s, key);
    }
}

static void draw_title(const session *s)
{
    enum {
        DIAL_COLUMNS = 20
    };
    meadow_sky sky = meadow_get_sky(s->run.meadow);
    char text[96];
    ink_fill((area){0, 0, 1, COLS}, INK_BAR);
    ink_use(INK_GREEN, INK_BAR, A_BOLD);
    int column = ink_write(0, 0, COLS, " Bramble meadow  ");

    snprintf(text, sizeof text, " day %-3u %-7s", sky.day, sky.season_name);
    ink_use(INK_TEXT, INK_BAR, A_NORMAL);
    column += ink_write(0, column, COLS - column, text);

    int hand = (int)(sky.time_of_day * DIAL_COLUMNS);
    for (int i = 0; i < DIAL_COLUMNS; i++) {
        text[i] = (char)(i != hand ? '-' : sky.phase == MEADOW_NIGHT ? 'C' : 'O');
    }
    snprintf(text + DIAL_COLUMNS, sizeof text - DIAL_COLUMNS, " %-7s", sky.phase_name);
    static const int phase_inks[] = {INK_GOLD, INK_RED, INK_BLUE};
    ink_use(phase_inks[sky.phase], INK_BAR, A_NORMAL);
    column += ink_write(0, column, COLS - column, text);

    snprintf(text, sizeof text, "%dx speed", s->speed);
    ink_use(INK_BRIGHT, INK_BAR, A_BOLD);
    ink_write(0, column, COLS - column, s->run.is_paused ? "paused" : s->speed > 1 ? text : "");

    int start = s->run.notice ? COLS - 1 - (int)strlen(s->run.notice) : -1;
    if (start >= 0) {
        ink_write(0, start, COLS - start, s->run.notice);
    }
}

static const char *const key_list[][2] = {
    {"q", "quit"}, {"arrows", "walk"}, {"space", "stop"}, {"tab", "next brain"}, {"?", "legend"},
    {"f", "fire"}, {"t", "trap"},      {"p", "pause"},    {"e", "use"},          {"+-", "speed"},
    {"z", "zoom"}, {"n", "hour"},      {"y", "season"},   {NULL, NULL},
};

static const char *situation(const meadow_view *view)
{
    static const struct {
        unsigned flag;
        const char *words;
    } situations[] = {
        {MEADOW_CAUGHT, "caught in a trap"},
        {MEADOW_HIDDEN, "at home"},
        {MEADOW_SPENT, "out cold"},
        {MEADOW_REMOTE, "thinking on another machine"},
        {MEADOW_STEERED, "in your hands; r lets go"},
        {MEADOW_RUNNING, "running"},
        {MEADOW_MOVING, "walking"},
    };
    for (size_t i = 0; i < sizeof situations / sizeof *situations; i++) {
        if (view->flags & situations[i].flag) {
            return situations[i].words;
        }
    }
    return view->deed[0] ? "busy" : view->look[0] ? view->look : "still";
}

static int draw_brain(meadow *m, area place, meadow_id chosen)
{
    meadow_view view;
    char name[96];
    if (!meadow_look(m, chosen, &view)) {
        return 0;
    }
    meadow_name(m, chosen, name, sizeof name);
    return brain_draw(place, meadow_world(m), view.agent, name, situation(&view));
}

static int clamped(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

static void aim_camera(session *s, area place)
{
    terminal *t = s->screen;
    t->eye.place = place;
    float fitting = fminf((float)place.columns / MEADOW_PATCH_WIDTH,
                          (float)place.rows * 2 / MEADOW_PATCH_DEPTH);
    // Beyond 2, a square would be taller than a row and walls would show gaps.
    t->eye.scale = fminf(fmaxf(fitting, 1), 2);
    if (t->is_zoom_flipped) {
        t->eye.scale = t->eye.scale < 1.75F ? 2 : 1;
    }
    meadow_view chosen = {0};
    meadow_look(s->run.meadow, t->chosen, &chosen);
    camera_follow(&t->eye, chosen.position, meadow_size(s->run.meadow));
    s->scene_low = t->eye.corner;
    s->scene_high = camera_point_at(&t->eye, place.top + place.rows, place.left + place.columns);
}

void terminal_draw(session *s)
{
    int brain_columns = COLS >= LEAST_COLUMNS_FOR_BRAIN ? clamped(COLS * 3 / 8, 30, 58) : 0;
    int journal_rows = clamped(LINES / 5, 2, 10);
    area map = {1, 0, LINES - 2 - journal_rows, COLS - brain_columns};
    erase();
    ink_fill((area){0, 0, LINES, COLS}, INK_PANEL);
    if (map.rows > 0) {
        aim_camera(s, map);
        map_draw(s->run.meadow, &s->screen->eye, s->screen->chosen);
    }
    if (brain_columns) {
        area side = {1, map.columns + 1, map.rows, brain_columns - 1};
        int used =
            s->screen->is_brain_hidden ? 0 : draw_brain(s->run.meadow, side, s->screen->chosen);
        legend_draw(s->run.meadow,
                    (area){side.top + used, side.left, side.rows - used, side.columns});
    }
    journal_draw(&s->log, (area){LINES - 1 - journal_rows, 1, journal_rows, COLS - 1});
    draw_title(s);
    ink_list_keys(key_list);
    refresh();
}
