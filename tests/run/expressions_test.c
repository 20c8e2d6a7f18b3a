// An expression that an agent works out equals the same one folded by the compiler.
#include <math.h>
#include <string.h>

#include "scene.h"
#include "support/dice.h"

enum {
    BOOL,
    INT,
    FLOAT,
    DURATION,
    VEC3,
    STRING,
    TYPE_COUNT,
    VALUES_EACH = 4,
    EXPRESSIONS = 12,
};

static const struct type {
    const char *name;
    const char *values[VALUES_EACH];
    char forms[32][20]; // in which `#` and a letter stand for an operand of that type
} types[TYPE_COUNT] = {
    {"bool",
     {"true", "false", "true", "false"},
     {"not #b",   "#b and #b", "#b or #b", "#b == #b", "#i == #i", "#i != #i", "#i < #i",
      "#i <= #i", "#i > #i",   "#i >= #i", "#f == #f", "#f != #f", "#f < #f",  "#f <= #f",
      "#f > #f",  "#f >= #f",  "#i < #f",  "#d < #d",  "#d >= #d", "#v == #v", "#d == #d",
      "#b != #b", "#s == #s",  "#s != #s", "#v != #v"}},
    {"int",
     {"0", "3", "-7", "2147483647"},
     {"#i + #i", "#i - #i", "#i * #i", "#i / #i", "#i % #i", "-#i", "min(#i, #i)", "max(#i, #i)",
      "#i / -1", "#i % -1", "(#i + 1) / -1", "abs(#i + 1)", "abs(#i)", "int(#f)", "int(#b)"}},
    {"float",
     {"0.0", "3.0", "-0.3", "3e38"},
     {"#f + #f", "#f - #f", "#f * #f", "#f / #f", "#i * #f", "-#f", "min(#f, #f)", "max(#f, #f)",
      "abs(#f)", "float(#i)", "length(#v)", "#v.x", "#v.z", "#d / #d"}},
    {"duration",
     {"0s", "250ms", "2h", "1us"},
     {"#d + #d", "#d - #d", "#d * #f", "#d / #f", "max(#d, #d)"}},
    {"vec3",
     {"vec3(0, 0, 0)", "vec3(1, 2, 3)", "vec3(1, 2, -3)", "vec3(3e38, 0.5, 1)"},
     {"vec3(#f, #f, #f)", "#v + #v", "#v - #v", "#v * #f", "-#v"}},
    {"string", {"\"\"", "\"a\"", "\"a\"", "\"ab\""}, {"#s"}},
};

// One expression in two spellings.
typedef struct spelling {
    dice dice;
    text folded, live;
} spelling;

static void write_expression(spelling *s, int type, int depth);

static void write_value(spelling *s, int type)
{
    static const char *const homes[] = {"own", "shared"};
    int which = roll(&s->dice, VALUES_EACH);
    int home = roll(&s->dice, 3);
    text_add(&s->folded, "%s", types[type].values[which]);
    if (home == 2) {
        text_add(&s->live, "%s", types[type].values[which]);
    } else {
        text_add(&s->live, "%s_%s%d", homes[home], types[type].name, which);
    }
}

static void write_form(spelling *s, int type, int depth)
{
    static const char letters[] = "bifdvs";
    int count = 0;
    while (*types[type].forms[count] != '\0') {
        count++;
    }
    for (const char *at = types[type].forms[roll(&s->dice, count)]; *at != '\0'; at++) {
        if (*at == '#') {
            write_expression(s, (int)(strchr(letters, *++at) - letters), depth - 1);
        } else {
            text_add(&s->folded, "%c", *at);
            text_add(&s->live, "%c", *at);
        }
    }
}

// The live one may pass through the game, as the second argument of a query, or through a `hold`.
static void write_expression(spelling *s, int type, int depth)
{
    int detour = roll(&s->dice, 8);
    text_add(&s->folded, "(");
    text_add(&s->live,
             detour == 0   ? "second_%s(own_int1 + 1, "
             : detour == 1 ? "hold("
                           : "(",
             types[type].name);
    if (depth == 0 || roll(&s->dice, 6) == 0) {
        write_value(s, type);
    } else {
        write_form(s, type, depth);
    }
    text_add(&s->folded, ")");
    text_add(&s->live, detour == 1 ? ", own_duration1)" : ")");
}

static brm_value second(const brm_call *call)
{
    assert_int_equal(call->args[0].as_int, 4);
    return call->args[1];
}

static int comparisons;

static bool is_same(const brm_call *call)
{
    static const size_t sizes[] = {
        [BRM_BOOL] = 1, [BRM_INT] = 4, [BRM_FLOAT] = 4, [BRM_VEC3] = 12, [BRM_DURATION] = 8};
    const brm_value *args = call->args;
    comparisons++;
    if (args[0].type != args[1].type ||
        memcmp(&args[0].as_vec3, &args[1].as_vec3, sizes[args[0].type]) != 0) {
        fail_msg("they differ: %s", args[2].as_string);
    }
    return true;
}

static void declare(text *brain)
{
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        const char *name = type->name;
        text_add(brain, "query second_%s(first: int, it: %s): %s\n", name, name, name);
        text_add(brain, "action same_%s(live: %s, folded: %s, text: string)\n", name, name, name);
        for (int i = 0; i < VALUES_EACH; i++) {
            text_add(brain, "var own_%s%d: %s = %s\n", name, i, name, type->values[i]);
            text_add(brain, "world var shared_%s%d: %s = %s\n", name, i, name, type->values[i]);
        }
    }
}

static void ignore_notice(void *context, const brm_notice *notice)
{
    (void)context;
    (void)notice;
}

static void play(uint64_t seed)
{
    spelling s = {.dice = {seed}};
    text brain = {0};
    declare(&brain);
    text_add(&brain, "once tree main {\n");
    for (int i = 0; i < EXPRESSIONS; i++) {
        int type = roll(&s.dice, STRING);
        text_clear(&s.folded);
        text_clear(&s.live);
        write_expression(&s, type, 1 + i % 5);
        text_add(&brain, "same_%s(%s, %s, \"seed %d, line %d\")\n", types[type].name,
                 text_of(&s.live), text_of(&s.folded), (int)seed, i);
    }
    text_add(&brain, "}");
    given(text_of(&brain));
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        text_clear(&s.live);
        text_add(&s.live, "second_%s", type->name);
        OK(brm_bind_query(world, text_of(&s.live), second, NULL));
        text_clear(&s.live);
        text_add(&s.live, "same_%s", type->name);
        OK(brm_bind_action(world, text_of(&s.live), is_same, NULL));
    }
    text_free(&brain);
    text_free(&s.folded);
    text_free(&s.live);

    brm_observer observer;
    OK(brm_observer_add(world, ignore_notice, NULL, &observer));
    spawn(NULL);
    OK(brm_watch(world, observer, spawn(NULL), true));
    comparisons = 0;
    STEP("");
    assert_int_equal(comparisons, 2 * EXPRESSIONS);
}

TEST(an_agent_computes_what_the_compiler_folds_whether_or_not_it_is_watched)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        play(seed);
    }
}

static brm_value double_x(const brm_call *call)
{
    brm_value x = get(call->agent, "x");
    OK(brm_set(call->world, call->agent, brm_find_var(call->world, "x"), brm_int(x.as_int * 2)));
    return brm_int(0);
}

TEST(operands_are_read_from_left_to_right)
{
    given("query doubled: int; action show(n: int)\n"
          "once tree main { set x = 3; show(x + doubled); show(doubled + x) }");
    OK(brm_bind_query(world, "doubled", double_x, NULL));
    spawn(NULL);
    STEP("show(3):S show(12):S");
}

static float halve(const brm_call *call)
{
    return call->args[0].as_float < 0 ? NAN : call->args[0].as_float / 2;
}

static int32_t negate(const brm_call *call)
{
    return -call->args[0].as_int;
}

static void note_read(void *context, const brm_notice *notice)
{
    if (notice->kind == BRM_NOTICE_READ) {
        brm_value value = notice->value;
        text_add(context, "%s=%g ", notice->name,
                 value.type == BRM_INT ? value.as_int : (double)value.as_float);
    }
}

TEST(a_typed_query_answers_and_is_watched_as_any_other)
{
    given("query half(of: float): float; query minus(n: int): int; action show(n: int)\n"
          "once tree main { set x = 5; show(minus(int(half(x) * 10))); show(int(half(-1))) }");
    OK(brm_bind_float_query(world, "half", halve, NULL));
    OK(brm_bind_int_query(world, "minus(n: int)", negate, NULL));
    text reads = {0};
    brm_observer observer;
    OK(brm_observer_add(world, note_read, &reads, &observer));
    spawn(NULL);
    OK(brm_watch(world, observer, spawn(NULL), true));
    STEP("show(-25):S show(0):S show(-25):S show(0):S");
    assert_string_equal(text_of(&reads), "x=5 half=2.5 minus=-25 half=0 ");
    text_free(&reads);
}

TEST(a_typed_query_must_be_declared_with_its_type)
{
    given("query half(of: float): int; tree main { check(half(1) > 0) }");
    OK(brm_bind_float_query(world, "half", halve, NULL));
    FAILS(brm_load(world, program, NULL, &(brm_tree){0}), BRM_ERROR_BINDING);
    CONTAINS(brm_last_error(world), "brm_bind_float_query(); declare it `: float`");
    FAILS(brm_bind_int_query(world, "half", NULL, NULL), BRM_ERROR_ARGUMENT);
}
