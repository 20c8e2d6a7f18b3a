#include <inttypes.h>

#include "brain_shape.h"

static const char *const moods[] = {"calm", "wary", "angry"};

// clang-format off
static const struct {
    const char *before, *between, *after;
} spellings[] = {
    [OP_HOLD] = {"hold(", ", ", ")"}, [OP_CHANCE] = {"chance(", "", ")"},
    [OP_AND] = {"(", " and ", ")"}, [OP_OR] = {"(", " or ", ")"}, [OP_NOT] = {"(not ", "", ")"},
    [OP_EQUAL] = {"(", " == ", ")"}, [OP_UNEQUAL] = {"(", " != ", ")"},
    [OP_LESS] = {"(", " < ", ")"}, [OP_AT_MOST] = {"(", " <= ", ")"},
    [OP_MORE] = {"(", " > ", ")"}, [OP_AT_LEAST] = {"(", " >= ", ")"},
    [OP_ADD] = {"(", " + ", ")"}, [OP_SUBTRACT] = {"(", " - ", ")"},
    [OP_MULTIPLY] = {"(", " * ", ")"}, [OP_DIVIDE] = {"(", " / ", ")"},
    [OP_REMAINDER] = {"(", " % ", ")"}, [OP_NEGATE] = {"(-", "", ")"},
    [OP_MIN] = {"min(", ", ", ")"}, [OP_MAX] = {"max(", ", ", ")"}, [OP_ABS] = {"abs(", "", ")"},
    [OP_INT] = {"int(", "", ")"}, [OP_FLOAT] = {"float(", "", ")"},
    [OP_VEC3] = {"vec3(", ", ", ")"}, [OP_Y] = {"", "", ".y"}, [OP_LENGTH] = {"length(", "", ")"},
    [OP_ASK] = {"(", "", ")"},
};

// The keyword, and what goes before each expression.
static const struct {
    const char *keyword, *first, *second, *third;
} heads[NODE_KIND_COUNT] = {
    [NODE_LEAF] = {"", "n: "}, [NODE_CALL] = {"", "p: ", "q: "}, [NODE_REQUEST] = {"", ""},
    [NODE_POST] = {"post ", ""}, [NODE_CHECK] = {"check", ""}, [NODE_WAIT] = {"wait", ""},
    [NODE_WAIT_UNTIL] = {"wait_until", ""}, [NODE_WAIT_FOR] = {"wait_for"}, [NODE_IDLE] = {"idle"},
    [NODE_SUCCESS] = {"success"}, [NODE_FAILURE] = {"failure"}, [NODE_SET] = {"set "},
    [NODE_LOG] = {"log", ""}, [NODE_GOTO] = {"goto "}, [NODE_FINISH] = {"finish "},
    [NODE_SEQUENCE] = {"sequence"}, [NODE_SELECTOR] = {"selector"},
    [NODE_RANDOM_SEQUENCE] = {"random_sequence"}, [NODE_RANDOM_SELECTOR] = {"random_selector"},
    [NODE_RANKED_SELECTOR] = {"ranked_selector"}, [NODE_PARALLEL] = {"parallel"},
    [NODE_PARALLEL_SELECTOR] = {"parallel_selector"}, [NODE_RACE] = {"race"},
    [NODE_PRIORITY] = {"priority"}, [NODE_UTILITY] = {"utility", "margin: "},
    [NODE_REACTIVE_SEQUENCE] = {"reactive_sequence"}, [NODE_COMPOSITE] = {"", ""},
    [NODE_DECORATOR] = {"", ""}, [NODE_SCORE] = {"score", ""}, [NODE_WEIGHT] = {"weight", ""},
    [NODE_IF] = {"if", ""}, [NODE_WHILE] = {"while", "", "start: "}, [NODE_ON] = {"on"},
    [NODE_INVERT] = {"invert"}, [NODE_FORCE_SUCCESS] = {"force_success"},
    [NODE_FORCE_FAILURE] = {"force_failure"}, [NODE_LOOP] = {"loop", "times: "},
    [NODE_REPEAT] = {"repeat", "times: "}, [NODE_UNTIL_SUCCESS] = {"until_success", "tries: "},
    [NODE_UNTIL_FAILURE] = {"until_failure", "tries: "}, [NODE_TIMEOUT] = {"timeout", ""},
    [NODE_COOLDOWN] = {"cooldown", ""}, [NODE_CLAIM] = {"claim", "max: "},
    [NODE_STATE] = {"state "}, [NODE_RUN] = {"run"}, [NODE_ENTER] = {"enter"},
    [NODE_EXIT] = {"exit"}, [NODE_UPDATE] = {"update"}, [NODE_HANDLE] = {"on", "if: "},
    [NODE_WHEN] = {"when", ""}, [NODE_AFTER] = {"after", "", NULL, "while: "},
    [NODE_ON_SUCCESS] = {"on_success"}, [NODE_ON_FAILURE] = {"on_failure"},
    [NODE_ALWAYS] = {"always on", "if: "},
};
// clang-format on

typedef struct printer {
    const random_brain *brain;
    text *out;
    bool has_args;
} printer;

void print_value(text *out, brm_value value)
{
    switch (value.type) {
    case BRM_BOOL:
        text_add(out, "%s", value.as_bool ? "true" : "false");
        break;
    case BRM_INT:
        text_add(out, "%d", value.as_int);
        break;
    case BRM_FLOAT:
        // Adding 0 hides the sign of a zero.
        text_add(out, "%#.9g", value.as_float + 0.0);
        break;
    case BRM_STRING:
        text_add(out, "\"%s\"", value.as_string);
        break;
    case BRM_VEC3:
        text_add(out, "vec3(%.9g, %.9g, %.9g)", value.as_vec3.x + 0.0, value.as_vec3.y + 0.0,
                 value.as_vec3.z + 0.0);
        break;
    case BRM_ENTITY:
        text_add(out, value.as_entity ? "%" PRIu64 : "none", value.as_entity);
        break;
    case BRM_DURATION:
        if (value.as_duration % BRM_MILLISECOND) {
            text_add(out, "%" PRId64 "us", value.as_duration);
        } else {
            text_add(out, "%" PRId64 "ms", value.as_duration / BRM_MILLISECOND);
        }
        break;
    default:
        text_add(out, "mood.%s", moods[value.as_int]);
    }
}

static void print_expr(const printer *self, int index)
{
    const expr *at = &self->brain->exprs[index];
    text *out = self->out;
    if (at->op == OP_CONSTANT) {
        print_value(out, at->value);
    } else if (at->op == OP_VAR) {
        text_add(out, "%s", var_shapes[at->subject].name);
    } else if (at->op == OP_TAGGED) {
        text_add(out, "tagged(%s)", tag_names[at->subject]);
    } else if (at->op == OP_ASK) {
        text_add(out, "%s", leaf_shapes[at->subject].name);
    }
    for (int i = 0; i < 3 && at->operands[i]; i++) {
        text_add(out, "%s", i ? spellings[at->op].between : spellings[at->op].before);
        print_expr(self, at->operands[i]);
    }
    if (at->operands[0]) {
        text_add(out, "%s", spellings[at->op].after);
    }
}

static void add_arg(printer *self, const char *before, const char *words)
{
    text_add(self->out, "%s%s%s", self->has_args ? ", " : "(", before, words);
    self->has_args = true;
}

static void print_target(text *out, int target)
{
    if (target > 0) {
        text_add(out, "s%d", target);
    } else {
        text_add(out, "%s", target == TARGET_SUCCESS ? "success" : "failure");
    }
}

static void print_subject(printer *self, const node *at)
{
    static const char *const assignments[] = {"=", "+=", "-="};
    text *out = self->out;
    switch (at->kind) {
    case NODE_LEAF:
    case NODE_COMPOSITE:
    case NODE_DECORATOR:
        text_add(out, "%s", leaf_shapes[at->subject].name);
        break;
    case NODE_CALL:
        text_add(out, "sub%d", at->subject);
        break;
    case NODE_REQUEST:
    case NODE_POST:
        text_add(out, "%s", event_shapes[at->subject].name);
        break;
    case NODE_WAIT_FOR:
    case NODE_ON:
    case NODE_HANDLE:
    case NODE_ALWAYS:
        add_arg(self, "", event_shapes[at->subject].name);
        break;
    case NODE_CLAIM:
        add_arg(self, "", var_shapes[at->subject].name);
        break;
    case NODE_SET:
        text_add(out, "%s %s ", var_shapes[at->subject].name, assignments[at->option]);
        print_expr(self, at->exprs[0]);
        break;
    case NODE_GOTO:
        print_target(out, at->target);
        break;
    case NODE_FINISH:
        print_target(out, at->option ? TARGET_SUCCESS : TARGET_FAILURE);
        break;
    case NODE_STATE:
        print_target(out, at->subject);
        break;
    default:
        break;
    }
}

static void print_option(printer *self, const node *at)
{
    if (at->kind == NODE_LEAF || at->kind == NODE_CALL) {
        add_arg(self, "r: ", var_shapes[at->option].name);
    } else if (at->kind >= NODE_SEQUENCE && at->kind <= NODE_RANKED_SELECTOR) {
        add_arg(self, "paced: ", "true");
    } else if (at->kind == NODE_PARALLEL) {
        add_arg(self, "need: ", "");
        text_add(self->out, "%d", at->option);
    } else if (at->kind == NODE_WHILE) {
        add_arg(self, "else: ", "success");
    } else if (at->kind == NODE_ON) {
        add_arg(self, "again: ", "ignore");
    } else if (at->kind == NODE_COOLDOWN) {
        add_arg(self, "forget: ", "true");
    }
    for (int tag = 0; at->kind == NODE_STATE && tag < TAG_COUNT; tag++) {
        if (at->option >> tag & 1) {
            add_arg(self, "", tag_names[tag]);
        }
    }
}

static void print_head(printer *self, const node *at)
{
    const char *const names[] = {heads[at->kind].first, heads[at->kind].second,
                                 heads[at->kind].third};
    self->has_args = false;
    text_add(self->out, "%s", heads[at->kind].keyword);
    print_subject(self, at);
    for (int i = 0; i < 3 && at->kind != NODE_SET; i++) {
        if (at->exprs[i] && names[i]) {
            add_arg(self, names[i], "");
            print_expr(self, at->exprs[i]);
        } else if (at->exprs[i]) {
            text_add(self->out, "..");
            print_expr(self, at->exprs[i]);
        }
    }
    if (at->period) {
        add_arg(self, at->kind == NODE_WHILE ? "every: " : "period: ", "");
        print_value(self->out, brm_duration(at->period));
    }
    if (at->kind == NODE_COOLDOWN && at->subject != FROM_SUCCESS) {
        add_arg(self, "from: ", at->subject == FROM_START ? "start" : "end");
    }
    if (at->option) {
        print_option(self, at);
    }
    text_add(self->out, "%s", self->has_args ? ")" : "");
    if (at->kind == NODE_POST && at->option) {
        text_add(self->out, " to %s", at->option == BRM_SCOPE_GROUP ? "group" : "world");
    }
}

static void print_node(printer *self, int index, int indent);

static void print_children(printer *self, const node *at, int indent)
{
    for (int child = at->child; child; child = self->brain->nodes[child].next) {
        if (at->kind == NODE_IF && child != at->child) {
            text_add(self->out, "%*s} else {\n", indent - 2, "");
        }
        print_node(self, child, indent);
    }
}

static void print_node(printer *self, int index, int indent)
{
    const node *at = &self->brain->nodes[index];
    text_add(self->out, "%*s", indent, "");
    print_head(self, at);
    if (at->child || at->kind == NODE_STATE) {
        text_add(self->out, " {\n");
        print_children(self, at, indent + 2);
        text_add(self->out, "%*s}", indent, "");
    }
    if (at->kind >= NODE_HANDLE && at->target) {
        text_add(self->out, " -> ");
        print_target(self->out, at->target);
    }
    text_add(self->out, "\n");
}

static void print_routine(printer *self, int index)
{
    const random_brain *brain = self->brain;
    const routine *at = &brain->routines[index];
    text_add(self->out, "%s%s ", index == 0 && brain->is_once ? "once " : "",
             at->state_count ? "graph" : "tree");
    text_add(self->out, index == 0 ? "main" : index == BODY_ROUTINE ? "body" : "sub%d", index);
    text_add(self->out, "%s%s {\n", at->has_frame ? "(p: int = x, q: bool = true, out r: int)" : "",
             index == 0 && brain->routines[BODY_ROUTINE].body ? " with body" : "");
    if (at->has_frame) {
        text_add(self->out, "  var i: int = ");
        print_expr(self, at->initial_int);
        text_add(self->out, "; var k: bool = ");
        print_expr(self, at->initial_bool);
        text_add(self->out, "\n");
    }
    for (int block = at->always; block; block = brain->nodes[block].next) {
        print_node(self, block, 2);
    }
    if (at->state_count) {
        print_children(self, &brain->nodes[at->body], 2);
    } else {
        print_node(self, at->body, 2);
    }
    text_add(self->out, "}\n");
}

// On one line, so that a failing test can leave them out.
static void print_declarations(text *out)
{
    static const char *const scopes[] = {"", "group ", "world "};
    static const char *const keywords[] = {
        [BRM_DECL_CONDITION] = "condition", [BRM_DECL_QUERY] = "query",
        [BRM_DECL_ACTION] = "action",       [BRM_DECL_TASK] = "task",
        [BRM_DECL_DECORATOR] = "decorator", [BRM_DECL_COMPOSITE] = "composite"};
    text_add(out, "enum mood { calm, wary, angry }; ");
    for (const var_shape *var = var_shapes; var < var_shapes + DECLARED_VARS; var++) {
        text_add(out, "%svar %s: %s = ", scopes[var->scope], var->name,
                 var->initial.type == BRM_ENUM ? "mood" : brm_type_name(var->initial.type));
        print_value(out, var->initial);
        text_add(out, "; ");
    }
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        text_add(out, "%s %s", i < EVENT_COUNT ? "event" : "request", event_shapes[i].name);
        if (event_shapes[i].field) {
            text_add(out, "(n: int = %d)", FIELD_DEFAULT);
        }
        if (event_shapes[i].keep) {
            text_add(out, " keep %" PRId64 "us", event_shapes[i].keep);
        }
        text_add(out, event_shapes[i].merges ? " merge; " : "; ");
    }
    for (int i = 0; i < LEAF_TOTAL; i++) {
        text_add(out, "%s%s %s(n: int = 0%s)%s; ", i == LEAF_AIM ? "exclusive " : "",
                 keywords[leaf_shapes[i].kind], leaf_shapes[i].name,
                 i == LEAF_FETCH ? ", out r: int" : "", i == LEAF_COUNT ? ": int" : "");
    }
    text_add(out, "graph tags { state all(busy, moving) { enter { act } } }\n");
}

void random_brain_print(const random_brain *brain, text *source)
{
    printer self = {brain, source, false};
    text_clear(source);
    print_declarations(source);
    for (int i = ROUTINE_COUNT - 1; i >= 0; i--) {
        if (brain->routines[i].body) {
            print_routine(&self, i);
        }
    }
}
