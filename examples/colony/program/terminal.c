// The live view: its map, its panels and its keys.
#include <brain_panel.h>
#include <stdlib.h>

#include "session.h"

enum {
    FASTEST = 32,
    PANEL_COLUMNS = 38,
    GRASS = 22,
    DARK_GRASS = 233,
    BOARDS = 58,
};

typedef struct glyph {
    const char *text; // Two columns. A narrow map shows the first.
    int ink;
} glyph;

static const glyph glyphs[COLONY_KIND_COUNT] = {
    [COLONY_COLONIST] = {"@", INK_BRIGHT},
    [COLONY_BRUTE] = {"B!", INK_RED},
    [COLONY_ARCHER] = {"A!", INK_RED},
    [COLONY_THIEF] = {"T!", INK_RED},
    [COLONY_BERRIES] = {":", 211},
    [COLONY_MEAL] = {"u", INK_GOLD},
    [COLONY_WOOD] = {"/", 180},
    [COLONY_BUSH] = {"%%", 211},
    [COLONY_OAK] = {"&&", INK_GREEN},
    [COLONY_BED] = {"o=", INK_BLUE},
    [COLONY_STOVE] = {"S]", 209},
    [COLONY_STOCKPILE] = {"..", 137},
    [COLONY_DOOR] = {"'", 180},
    [COLONY_BLUEPRINT] = {"?", INK_BLUE},
    [COLONY_HARP] = {"D)", INK_VIOLET},
    [COLONY_CAMPFIRE] = {"^^", 209},
    [COLONY_WELL] = {"()", INK_BLUE},
    [COLONY_CHESSBOARD] = {"xo", INK_VIOLET},
    [COLONY_WALL] = {"##", INK_TEXT},
};

// Where the map's corner is on the screen.
typedef struct camera {
    area place;
    int scale; // Columns to a cell.
    int top, left;
} camera;

// The person after that one, going round; 0 if there is no one.
static uint32_t next_person(const colony *c, uint32_t after)
{
    const colony_thing *it = colony_find(c, after);
    for (int i = 0; i <= COLONY_MAX_THINGS; i++) {
        it = colony_next(c, it);
        if (it && colony_is_person(it)) {
            return it->id;
        }
    }
    return 0;
}

// Keeps a cell in the middle, as far as the map's edges allow.
static int scroll_to(int cell, int shown, int cells)
{
    int first = cell - shown / 2;
    first = first > cells - shown ? cells - shown : first;
    return first > 0 ? first : 0;
}

static camera aim(const session *s)
{
    int story_rows = LINES - 2 - COLONY_DEPTH > 2 ? LINES - 2 - COLONY_DEPTH : 2;
    int scale = COLS >= 2 * COLONY_WIDTH + PANEL_COLUMNS ? 2 : 1;
    area place = {1, 0, LINES - 2 - story_rows,
                  COLS < scale * COLONY_WIDTH ? COLS : scale * COLONY_WIDTH};
    const colony_thing *chosen = colony_find(s->colony, s->chosen);
    brm_vec3 at = chosen ? chosen->position : (brm_vec3){0};
    return (camera){place, scale, 1 - scroll_to((int)at.z, place.rows, COLONY_DEPTH),
                    -scroll_to((int)at.x, place.columns, scale * COLONY_WIDTH)};
}

static void put(const session *s, const camera *eye, int x, int z, glyph look, attr_t style)
{
    int row = eye->top + z;
    int column = eye->left + x * eye->scale;
    char ground = colony_ground(x, z);
    if (row >= 1 && row <= eye->place.rows && column >= 0 && column < eye->place.columns) {
        ink_use(look.ink,
                ground == '_'                ? BOARDS
                : ground == '~'              ? 24
                : ground == '#'              ? 240
                : colony_is_night(s->colony) ? DARK_GRASS
                                             : GRASS,
                style);
        ink_write(row, column, eye->scale, "  ");
        ink_write(row, column, eye->scale, look.text);
    }
}

static void put_thing(const session *s, const camera *eye, const colony_thing *it)
{
    glyph look = glyphs[it->kind];
    bool is_spent = it->kind == COLONY_CAMPFIRE ? it->growth == 0 : it->growth < 1;
    if (it->kind == COLONY_COLONIST) {
        look = (glyph){colony_name(it), it->is_down ? INK_FAINT : INK_BRIGHT};
    } else if (it->is_shut) {
        look.text = "++";
    } else if (is_spent &&
               (it->kind == COLONY_BUSH || it->kind == COLONY_OAK || it->kind == COLONY_CAMPFIRE)) {
        look.ink = 65;
    }
    put(s, eye, (int)it->position.x, (int)it->position.z, look,
        it->id == s->chosen    ? A_REVERSE
        : colony_is_person(it) ? A_BOLD
                               : A_NORMAL);
}

static void draw_map(const session *s, const camera *eye)
{
    for (int z = 0; z < COLONY_DEPTH; z++) {
        for (int x = 0; x < COLONY_WIDTH; x++) {
            char ground = colony_ground(x, z);
            glyph look = {ground == '#'   ? "##"
                          : ground == '^' ? "/\\"
                          : ground == '~' ? "~"
                                          : "",
                          ground == '~' ? INK_BLUE : INK_FAINT};
            put(s, eye, x, z, look, A_NORMAL);
        }
    }
    for (int layer = 0; layer < 3; layer++) {
        for (const colony_thing *it = NULL; (it = colony_next(s->colony, it));) {
            if (!it->holder && layer == colony_is_item(it) + 2 * colony_is_person(it)) {
                put_thing(s, eye, it);
            }
        }
    }
}

static void draw_legend(area place)
{
    for (int kind = COLONY_BRUTE, at = 0; kind < COLONY_KIND_COUNT && at / 2 < place.rows;
         kind++, at++) {
        int column = place.left + at % 2 * 16;
        ink_use(glyphs[kind].ink, INK_PANEL, A_NORMAL);
        ink_write(place.top + at / 2, column, COLS - column, glyphs[kind].text);
        ink_use(INK_TEXT, INK_PANEL, A_NORMAL);
        ink_write(place.top + at / 2, column + 3, COLS - column - 3,
                  colony_kind_name((colony_kind)kind));
    }
}

static void draw_title(const session *s)
{
    char text[64];
    ink_fill((area){0, 0, 1, COLS}, INK_BAR);
    ink_use(INK_GREEN, INK_BAR, A_BOLD);
    int column = ink_write(0, 0, COLS, " Bramble colony  ");
    snprintf(text, sizeof text, "day %u%s  %dx speed%s", colony_day(s->colony),
             colony_is_night(s->colony) ? ", night" : "", s->speed, s->is_paused ? ", paused" : "");
    ink_use(INK_TEXT, INK_BAR, A_NORMAL);
    ink_write(0, column, COLS - column, text);
}

void terminal_draw(session *s)
{
    static const char *const keys[][2] = {{"q", "quit"}, {"tab", "next brain"}, {"?", "legend"},
                                          {"r", "raid"}, {"p", "pause"},        {"+-", "speed"},
                                          {NULL, NULL}};
    s->chosen = colony_find(s->colony, s->chosen) ? s->chosen : next_person(s->colony, 0);
    const colony_thing *chosen = colony_find(s->colony, s->chosen);
    camera eye = aim(s);
    area side = {1, eye.place.columns + 1, eye.place.rows, COLS - eye.place.columns - 1};
    erase();
    ink_fill((area){0, 0, LINES, COLS}, INK_PANEL);
    draw_map(s, &eye);
    if (s->hides_brain || !chosen) {
        draw_legend(side);
    } else {
        brain_draw(side, colony_world(s->colony), chosen->agent, colony_name(chosen),
                   colony_doing(chosen));
    }
    journal_draw(&s->log, (area){1 + eye.place.rows, 1, LINES - 2 - eye.place.rows, COLS - 1});
    draw_title(s);
    ink_list_keys(keys);
    refresh();
}

static void choose_clicked(session *s)
{
    MEVENT click;
    camera eye = aim(s);
    int least = getmouse(&click) == OK ? 4 : 0;
    for (const colony_thing *it = NULL; least > 0 && (it = colony_next(s->colony, it));) {
        int apart = abs((click.x - eye.left) / eye.scale - (int)it->position.x) +
                    abs(click.y - eye.top - (int)it->position.z);
        if (colony_is_person(it) && apart < least) {
            least = apart;
            s->chosen = it->id;
        }
    }
}

void terminal_read_keys(session *s)
{
    for (int key; (key = getch()) != ERR;) {
        s->is_over |= key == 'q';
        s->is_paused ^= key == 'p';
        s->hides_brain ^= key == '?';
        if (key == '+' || key == '=') {
            s->speed = s->speed < FASTEST ? s->speed * 2 : FASTEST;
        } else if (key == '-') {
            s->speed = s->speed > 1 ? s->speed / 2 : 1;
        } else if (key == '\t') {
            s->chosen = next_person(s->colony, s->chosen);
        } else if (key == 'r') {
            colony_call_raid(s->colony);
        } else if (key == KEY_MOUSE) {
            choose_clicked(s);
        }
    }
}
