// What the core offers the senses: causes, glances, and lists as C arrays.
#include "yard.h"

typedef struct stack {
    bool is_wet;
    float weight;
    int32_t kind;
} stack;

static const brm_member members[] = {{BRM_ENUM, offsetof(stack, kind)},
                                     {BRM_FLOAT, offsetof(stack, weight)},
                                     {BRM_BOOL, offsetof(stack, is_wet)}};
static const brm_struct_layout layout = {sizeof(stack), COUNT(members), members};

static const char packing_brain[] =
    "enum goods { wood, stone }\n"
    "struct stack { kind: goods, weight: float, is_wet: bool }\n"
    "var pack: list<stack, 2>\n"
    "world var store: list<stack, 2>\n"
    "var is_laden: bool\n"
    "tree main { wait_until(len(pack) > 0 and pack[0].weight > 5); set is_laden = true; idle }";

TEST(a_list_goes_to_and_from_a_c_array_and_wakes_who_reads_it)
{
    yard *self = yard_open(packing_brain, NULL, (brm_jobs){0});
    brm_agent agent = yard_add(self, (brm_vec3){0, 0, 0}, (brm_perceiver_def){0});
    yard_look(self, 1);
    stack given[] = {{true, 6, 1}, {false, NAN, 0}, {false, 0, 2}};
    static const char *const names[] = {"pack", "store"};
    for (size_t i = 0; i < COUNT(names); i++) {
        brm_var var = brm_find_var(self->world, names[i]);
        assert_ok(brm_set_structs(self->world, agent, var, &layout, given, 2));
        assert_int_equal(brm_set_structs(self->world, agent, var, &layout, given, 3),
                         BRM_ERROR_LIMIT);
        assert_int_equal(brm_set_structs(self->world, agent, var, &layout, given + 1, 2),
                         BRM_ERROR_TYPE);
        brm_value list = yard_get(self, 0, names[i]);
        assert_true(brm_get_item(brm_get_item(list, 0), 1).as_float == 6);
        assert_true(brm_get_item(brm_get_item(list, 1), 1).as_float == 0);
        stack taken[2] = {{0}, {.weight = 9}};
        uint32_t count;
        assert_ok(brm_get_structs(self->world, agent, var, &layout, taken, 1, &count));
        assert_true(count == 1 && taken[0].is_wet && taken[0].kind == 1 && taken[1].weight == 9);
    }
    yard_look(self, 1);
    assert_true(yard_get(self, 0, "is_laden").as_bool);
    brm_var contacts = brm_find_var(self->world, "contacts");
    assert_int_equal(brm_set_structs(self->world, agent, contacts, &layout, given, 1),
                     BRM_ERROR_TYPE);
    assert_contains(brm_last_error(self->world),
                    "`contacts` is not a list of structs whose fields");
}

TEST(a_glance_tells_the_living_from_the_gone)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    while (self->perceiver_count < 3) {
        yard_add(self, (brm_vec3){0, 0, 0}, (brm_perceiver_def){0});
    }
    brm_var wounds = brm_find_var(self->world, "wounds");
    yard_record(self);
    assert_ok(brm_set(self->world, self->agents[1], wounds, brm_float(2)));
    assert_ok(brm_pause(self->world, self->agents[1]));
    assert_ok(brm_remove(self->world, self->agents[2]));
    self->agents[3] = (brm_agent){1 << 20, 1};
    brm_glimpse seen[4];
    assert_ok(brm_glance(self->world, wounds, self->agents, 4, seen));
    for (int i = 0; i < 4; i++) {
        assert_true(seen[i].is_there == (i < 2) && seen[i].is_watched == (i == 0));
        assert_true(seen[i].is_paused == (i == 1) && seen[i].value == (i == 1 ? 2.0F : 0));
    }
    assert_ok(brm_glance(self->world, brm_find_var(self->world, "focus"), self->agents, 1, seen));
    assert_false(seen[0].is_there);
}

static bool refuse(const brm_call *call)
{
    char cause[] = "the door is\nlocked";
    cause[4] = call->args[0].as_string[0];
    brm_give_cause(call, cause);
    return false;
}

TEST(a_cause_stays_with_its_own_answer_and_stays_text)
{
    yard *self = yard_open("tree main { idle }", NULL, (brm_jobs){0});
    brm_program *edited = yard_compile(
        "condition fits(key: string); action force(tool: string); task enter(way: string)\n"
        "var is_open: bool\n"
        "tree main { priority {\n"
        "  while(fits(\"p\") or fits(\"m\") or is_open) \"Key\" { idle }\n"
        "  force(\"b\"); enter(\"d\"); idle\n"
        "} }");
    brm_task_def enter = {.size = sizeof enter, .can_start = refuse};
    assert_ok(brm_bind_condition(self->world, "fits", refuse, NULL));
    assert_ok(brm_bind_action(self->world, "force", refuse, NULL));
    assert_ok(brm_bind_task(self->world, "enter", &enter));
    assert_ok(brm_reload(self->world, self->program, edited, NULL, NULL));
    brm_program_destroy(self->program);
    self->program = edited;
    brm_agent agent = yard_add(self, (brm_vec3){0, 0, 0}, (brm_perceiver_def){0});
    brm_var is_open = brm_find_var(self->world, "is_open");
    yard_record(self);
    assert_ok(brm_give_variable_cause(self->world, agent, is_open, "it is night"));
    yard_look(self, 40);
    assert_contains(yard_why(self, "Key"),
                    "fits = false (the poor is\\x0alocked), fits = false (the "
                    "moor is\\x0alocked), is_open = false (it is night))");
    assert_contains(yard_why(self, "force"), "failed (the boor is");
    assert_contains(yard_why(self, "enter"), "declined to start (the door is");
    for (int value = 1; value >= 0; value--) {
        assert_ok(brm_set(self->world, agent, is_open, brm_bool(value)));
    }
    assert_contains(yard_why(self, "Key"), "is_open = false)");
}
