#include <stdlib.h>

#include "brain_shape.h"

// No node is grown past these, which leaves room to finish those that are open.
#define NODE_BUDGET (MAX_NODES / 2)
#define EXPR_BUDGET (MAX_EXPRS * 3 / 4)
#define MAX_STATES 5

typedef struct maker {
    random_brain *brain;
    dice dice;
    setting setting;
} maker;

// How common each kind is, whether a handler's block may hold it, and the feature that it needs.
// clang-format off
static const struct {
    unsigned char weight;
    bool is_instant;
    unsigned feature;
} kinds[NODE_GRAPH] = {
    [NODE_LEAF] = {20, true}, [NODE_CALL] = {4}, [NODE_REQUEST] = {12, false, WITH_GRAPHS},
    [NODE_POST] = {1, true}, [NODE_CHECK] = {3, true}, [NODE_WAIT] = {4}, [NODE_WAIT_UNTIL] = {2},
    [NODE_WAIT_FOR] = {2}, [NODE_IDLE] = {2}, [NODE_SUCCESS] = {1, true},
    [NODE_FAILURE] = {2, true}, [NODE_SET] = {5, true}, [NODE_LOG] = {1, true},
    [NODE_GOTO] = {1, true}, [NODE_FINISH] = {6, true},
    [NODE_SEQUENCE] = {9, true}, [NODE_SELECTOR] = {4, true},
    [NODE_RANDOM_SEQUENCE] = {2, false, WITH_DRAWS}, [NODE_RANDOM_SELECTOR] = {2, false, WITH_DRAWS},
    [NODE_RANKED_SELECTOR] = {2}, [NODE_PARALLEL] = {3}, [NODE_PARALLEL_SELECTOR] = {1},
    [NODE_RACE] = {2}, [NODE_PRIORITY] = {10}, [NODE_UTILITY] = {4}, [NODE_REACTIVE_SEQUENCE] = {3},
    [NODE_COMPOSITE] = {2, false, WITH_CUSTOM}, [NODE_DECORATOR] = {3, false, WITH_CUSTOM},
    [NODE_IF] = {3, true}, [NODE_WHILE] = {9}, [NODE_ON] = {5}, [NODE_INVERT] = {2, true},
    [NODE_FORCE_SUCCESS] = {1, true}, [NODE_FORCE_FAILURE] = {2, true}, [NODE_LOOP] = {1},
    [NODE_REPEAT] = {1}, [NODE_UNTIL_SUCCESS] = {1}, [NODE_UNTIL_FAILURE] = {1},
    [NODE_TIMEOUT] = {3}, [NODE_COOLDOWN] = {5}, [NODE_CLAIM] = {3, false, WITH_SHARING},
};
// clang-format on

static int grow(maker *self, int size);

static const routine *home(const maker *self)
{
    return &self->brain->routines[self->setting.routine];
}

static bool is_full(const random_brain *brain)
{
    return brain->node_count > NODE_BUDGET || brain->expr_count > EXPR_BUDGET;
}

static int make_expr(maker *self, brm_type type)
{
    int visible = home(self)->has_frame ? VAR_COUNT : FIRST_FRAME_VAR;
    return random_expr(self->brain, &self->dice, type, visible, type == BRM_DURATION ? 1 : 2);
}

static int maybe_expr(maker *self, int sides, brm_type type)
{
    return one_in(&self->dice, sides) ? make_expr(self, type) : 0;
}

static int make_number(maker *self)
{
    return make_expr(self, one_in(&self->dice, 4) ? BRM_FLOAT : BRM_INT);
}

// Mostly a small constant; else a variable, which may be 0 or less.
static int make_count(maker *self)
{
    if (one_in(&self->dice, 4)) {
        int read = constant_expr(self->brain, brm_int(0));
        self->brain->exprs[read].op = OP_VAR;
        self->brain->exprs[read].subject = VAR_Y;
        return read;
    }
    return constant_expr(self->brain, brm_int(1 + roll(&self->dice, 3)));
}

static void make_time(maker *self, node *made)
{
    if (self->brain->features & WITH_DRAWS && one_in(&self->dice, 2)) {
        brm_time low = random_span(&self->dice);
        made->exprs[0] = constant_expr(self->brain, brm_duration(low));
        made->exprs[1] = constant_expr(self->brain, brm_duration(low + BRM_SECOND / 2));
    } else {
        made->exprs[0] = make_expr(self, BRM_DURATION);
    }
}

static int pick_writable(maker *self, brm_type type)
{
    for (;;) {
        int var = roll(&self->dice, one_in(&self->dice, 2) ? VAR_COUNT : VAR_F);
        bool is_allowed = var < FIRST_SHARED_VAR || (var >= VAR_OUT && home(self)->has_frame) ||
                          (var < VAR_GROUP_SLOT && self->brain->features & WITH_SHARING);
        if (is_allowed && (!type || var_shapes[var].initial.type == type)) {
            return var;
        }
    }
}

static int pick_event(maker *self)
{
    return (int)random_event(&self->dice, self->brain->seed);
}

static int pick_target(maker *self)
{
    if (self->setting.routine != BODY_ROUTINE && one_in(&self->dice, 6)) {
        return one_in(&self->dice, 2) ? TARGET_SUCCESS : TARGET_FAILURE;
    }
    return 1 + roll(&self->dice, home(self)->state_count);
}

// 0 if there is none.
static int pick_callee(maker *self)
{
    int first = self->setting.routine + 1;
    int callee = first + roll(&self->dice, BODY_ROUTINE - first);
    return callee < BODY_ROUTINE && self->brain->routines[callee].body ? callee : 0;
}

static bool is_allowed(const maker *self, node_kind kind)
{
    bool has_body = self->brain->routines[BODY_ROUTINE].body;
    bool is_in_handler = self->setting.is_instant && !self->setting.is_always;
    switch (kind) {
    case NODE_REQUEST:
        return has_body && self->setting.routine == 0 && !self->setting.is_instant;
    case NODE_GOTO:
        return is_in_handler;
    case NODE_FINISH:
        return is_in_handler && self->setting.routine == BODY_ROUTINE;
    default:
        return !(kinds[kind].feature & ~self->brain->features) &&
               (kinds[kind].is_instant || !self->setting.is_instant);
    }
}

static node_kind pick_kind(maker *self, node_kind first, node_kind end)
{
    node_kind picked = first;
    int total = 0;
    for (node_kind kind = first; kind < end; kind++) {
        int weight = is_allowed(self, kind) ? kinds[kind].weight * self->brain->taste[kind] : 0;
        total += weight;
        if (weight && roll(&self->dice, total) < weight) {
            picked = kind;
        }
    }
    return picked;
}

static int add_node(maker *self, node made)
{
    random_brain *brain = self->brain;
    if (brain->node_count == MAX_NODES) {
        abort();
    }
    made.setting = self->setting;
    brain->nodes[brain->node_count] = made;
    return brain->node_count++;
}

static void append(maker *self, node *parent, int child)
{
    int *link = &parent->child;
    while (*link) {
        link = &self->brain->nodes[*link].next;
    }
    *link = child;
}

static void furnish_leaf(maker *self, node *made)
{
    dice *dice = &self->dice;
    if (self->brain->asks_game && one_in(dice, 8)) {
        made->subject = roll(dice, LEAF_OVER + 1);
    } else if (self->setting.is_instant || one_in(dice, 4)) {
        made->subject = LEAF_DO + roll(dice, LEAF_TASK - LEAF_DO);
    } else {
        int tasks = LEAF_JOB - LEAF_TASK + !!(self->brain->features & WITH_CUSTOM);
        made->subject = LEAF_TASK + roll(dice, tasks);
    }
    made->exprs[0] = maybe_expr(self, self->brain->listens ? 2 : 4, BRM_INT);
    made->option =
        made->subject == LEAF_FETCH && !one_in(dice, 5) ? pick_writable(self, BRM_INT) : 0;
}

static void furnish_childless(maker *self, node *made)
{
    dice *dice = &self->dice;
    switch (made->kind) {
    case NODE_LEAF:
        furnish_leaf(self, made);
        break;
    case NODE_CALL:
        made->subject = pick_callee(self);
        if (!made->subject) {
            made->kind = NODE_LEAF;
            furnish_leaf(self, made);
        } else if (self->brain->routines[made->subject].has_frame) {
            made->exprs[0] = maybe_expr(self, 2, BRM_INT);
            made->exprs[1] = maybe_expr(self, 2, BRM_BOOL);
            made->option = one_in(dice, 3) ? 0 : pick_writable(self, BRM_INT);
        }
        break;
    case NODE_REQUEST:
    case NODE_POST:
        made->subject = made->kind == NODE_POST ? pick_event(self) : REQUEST_CHOP + roll(dice, 2);
        made->exprs[0] = event_shapes[made->subject].field ? maybe_expr(self, 2, BRM_INT) : 0;
        made->option =
            made->kind == NODE_POST && self->brain->features & WITH_SHARING ? roll(dice, 3) : 0;
        break;
    case NODE_CHECK:
    case NODE_WAIT_UNTIL:
        made->exprs[0] = make_expr(self, BRM_BOOL);
        break;
    case NODE_WAIT:
        make_time(self, made);
        break;
    case NODE_WAIT_FOR:
        made->subject = pick_event(self);
        break;
    case NODE_SET: {
        made->subject = pick_writable(self, BRM_NONE);
        brm_type type = var_shapes[made->subject].initial.type;
        made->option = type == BRM_INT || type == BRM_FLOAT ? roll(dice, 3) : 0;
        made->exprs[0] = make_expr(self, type);
        break;
    }
    case NODE_LOG:
        made->exprs[0] = make_expr(self, BRM_INT);
        break;
    case NODE_GOTO:
        made->target = pick_target(self);
        break;
    case NODE_FINISH:
        made->option = !one_in(dice, 3);
        break;
    default:
        break;
    }
}

static void furnish_parent(maker *self, node *made)
{
    dice *dice = &self->dice;
    switch (made->kind) {
    case NODE_SEQUENCE:
    case NODE_SELECTOR:
    case NODE_RANDOM_SEQUENCE:
    case NODE_RANDOM_SELECTOR:
    case NODE_RANKED_SELECTOR:
        made->option = !self->setting.is_instant && one_in(dice, 5);
        break;
    case NODE_PARALLEL:
        made->option = roll(dice, 3);
        break;
    case NODE_UTILITY:
        made->exprs[0] = one_in(dice, 2) ? make_count(self) : 0;
        // fall through
    case NODE_PRIORITY:
        made->period = one_in(dice, 3) ? 0 : random_span(dice);
        break;
    case NODE_COMPOSITE:
    case NODE_DECORATOR:
        made->subject = made->kind == NODE_COMPOSITE ? LEAF_ORDER : LEAF_WRAP + roll(dice, 2);
        made->exprs[0] = maybe_expr(self, 4, BRM_INT);
        break;
    case NODE_WEIGHT:
        made->exprs[0] = make_count(self);
        break;
    case NODE_SCORE:
        made->exprs[0] = make_number(self);
        break;
    case NODE_WHILE:
        made->exprs[1] = maybe_expr(self, 5, BRM_BOOL);
        made->period = one_in(dice, 4) ? random_span(dice) : 0;
        made->option = one_in(dice, 6);
        // fall through
    case NODE_IF:
        made->exprs[0] = make_expr(self, BRM_BOOL);
        break;
    case NODE_ON:
        made->subject = pick_event(self);
        made->option = one_in(dice, 3);
        break;
    case NODE_LOOP:
    case NODE_REPEAT:
    case NODE_UNTIL_SUCCESS:
    case NODE_UNTIL_FAILURE:
        made->exprs[0] = one_in(dice, 3) ? 0 : make_count(self);
        break;
    case NODE_COOLDOWN:
        made->subject = roll(dice, 3);
        made->option = one_in(dice, 3);
        // fall through
    case NODE_TIMEOUT:
        made->exprs[0] = make_expr(self, BRM_DURATION);
        break;
    case NODE_CLAIM:
        made->subject = VAR_GROUP_SLOT + roll(dice, 2);
        made->exprs[0] = make_count(self);
        break;
    default:
        break;
    }
}

static int wrap(maker *self, node_kind kind, int child)
{
    node made = {.kind = kind, .child = child};
    furnish_parent(self, &made);
    return add_node(self, made);
}

static int grow_child(maker *self, node_kind parent, int size)
{
    int child = grow(self, size);
    if (parent == NODE_UTILITY || parent == NODE_RANKED_SELECTOR) {
        return wrap(self, NODE_SCORE, child);
    }
    bool is_drawn = parent == NODE_RANDOM_SEQUENCE || parent == NODE_RANDOM_SELECTOR;
    if (is_drawn && one_in(&self->dice, 2)) {
        return wrap(self, NODE_WEIGHT, child);
    }
    // Unguarded, a priority's first child would win nearly always.
    if (parent == NODE_PRIORITY && one_in(&self->dice, 2)) {
        if (self->brain->competes && one_in(&self->dice, 2)) {
            child = wrap(self, NODE_CLAIM, child);
        }
        return wrap(self, one_in(&self->dice, self->brain->listens ? 2 : 4) ? NODE_ON : NODE_WHILE,
                    child);
    }
    return child;
}

static int grow(maker *self, int size)
{
    node made = {0};
    if (size <= 1 || is_full(self->brain)) {
        made.kind = pick_kind(self, NODE_LEAF, NODE_SEQUENCE);
        furnish_childless(self, &made);
        return add_node(self, made);
    }
    made.kind = pick_kind(self, NODE_SEQUENCE, NODE_GRAPH);
    furnish_parent(self, &made);
    int children = made.kind < NODE_DECORATOR ? 2 + roll(&self->dice, 3)
                   : made.kind == NODE_IF     ? 1 + roll(&self->dice, 2)
                                              : 1;
    for (int left = size - 1; children > 0; children--) {
        int share = children == 1 ? left : roll(&self->dice, 2 * left / children + 1);
        left -= share;
        append(self, &made, grow_child(self, made.kind, share));
    }
    return add_node(self, made);
}

static int grow_handler(maker *self, node_kind kind)
{
    dice *dice = &self->dice;
    node made = {.kind = kind};
    if (kind == NODE_HANDLE) {
        bool takes_request = self->setting.routine == BODY_ROUTINE && !one_in(dice, 3);
        made.subject = takes_request ? REQUEST_CHOP + roll(dice, 2) : pick_event(self);
        made.exprs[0] = maybe_expr(self, 4, BRM_BOOL);
    } else if (kind == NODE_WHEN) {
        made.exprs[0] = make_expr(self, BRM_BOOL);
    } else if (kind == NODE_AFTER) {
        make_time(self, &made);
        made.exprs[2] = maybe_expr(self, 3, BRM_BOOL);
    }
    made.target = kind >= NODE_HANDLE && !one_in(dice, 4) ? pick_target(self) : TARGET_NONE;
    if (made.target == TARGET_NONE || one_in(dice, 2)) {
        self->setting.is_instant = true;
        made.child = grow(self, roll(dice, 4));
        self->setting.is_instant = false;
    }
    return add_node(self, made);
}

// Fills a graph or a state with handlers, and with the states numbered from `first` up to `end`.
static int grow_states(maker *self, node made, int first, int end)
{
    static const node_kind handlers[] = {NODE_ENTER,  NODE_EXIT,  NODE_HANDLE, NODE_HANDLE,
                                         NODE_HANDLE, NODE_WHEN,  NODE_AFTER,  NODE_AFTER,
                                         NODE_AFTER,  NODE_UPDATE};
    dice *dice = &self->dice;
    bool has_run = first == end && one_in(dice, 2);
    unsigned present = 0;
    for (int left = roll(dice, 4) + (first == end); left > 0 && !is_full(self->brain); left--) {
        node_kind kind = has_run && one_in(dice, 3) ? (node_kind)(NODE_ON_SUCCESS + roll(dice, 2))
                                                    : PICK(dice, handlers);
        unsigned bit = kind >= NODE_HANDLE && kind <= NODE_AFTER ? 0 : 1u << (kind - NODE_GRAPH);
        if (!(present & bit)) {
            append(self, &made, grow_handler(self, kind));
        }
        present |= bit;
    }
    if (has_run) {
        append(self, &made, wrap(self, NODE_RUN, grow(self, roll(dice, 6))));
    }
    while (first < end) {
        int inner_end = first + 1 + (one_in(dice, 3) ? roll(dice, end - first) : 0);
        node state = {.kind = NODE_STATE, .subject = first};
        state.option = one_in(dice, 2) ? roll(dice, 1 << TAG_COUNT) : 0;
        append(self, &made, grow_states(self, state, first + 1, inner_end));
        first = inner_end;
    }
    return add_node(self, made);
}

static int grow_always(maker *self, int next)
{
    node made = {.kind = NODE_ALWAYS, .subject = pick_event(self), .next = next};
    made.exprs[0] = maybe_expr(self, 4, BRM_BOOL);
    self->setting.is_instant = self->setting.is_always = true;
    made.child = grow(self, roll(&self->dice, 4));
    self->setting.is_instant = self->setting.is_always = false;
    return add_node(self, made);
}

static void grow_routine(maker *self, int index, bool is_graph, int size)
{
    dice *dice = &self->dice;
    routine *made = &self->brain->routines[index];
    self->setting = (setting){index, false};
    made->has_frame = index != BODY_ROUTINE && roll(dice, 5) < (index ? 4 : 1);
    if (made->has_frame) {
        made->initial_int = random_expr(self->brain, dice, BRM_INT, VAR_LOCAL_INT, 1);
        made->initial_bool = random_expr(self->brain, dice, BRM_BOOL, VAR_LOCAL_BOOL, 1);
    }
    made->state_count = is_graph ? 1 + roll(dice, MAX_STATES) : 0;
    made->body = is_graph ? grow_states(self, (node){.kind = NODE_GRAPH}, 1, made->state_count + 1)
                          : grow(self, size);
    while (!is_full(self->brain) && one_in(dice, self->brain->listens ? 2 : 8)) {
        made->always = grow_always(self, made->always);
    }
}

static void choose_tastes(random_brain *brain, dice *dice)
{
    static const unsigned char tastes[] = {0, 1, 1, 1, 1, 1, 2, 6};
    for (int kind = 0; kind < NODE_KIND_COUNT; kind++) {
        brain->taste[kind] = PICK(dice, tastes);
    }
    brain->asks_game = one_in(dice, 2);
    brain->listens = one_in(dice, 2);
    brain->competes = brain->features & WITH_SHARING && one_in(dice, 2);
    if (brain->listens) {
        brain->taste[NODE_ON] += 2;
        brain->taste[NODE_WAIT_FOR] += 5;
        brain->taste[NODE_POST] += 1;
        brain->taste[NODE_CALL] += 1;
    }
    if (brain->competes) {
        brain->taste[NODE_CLAIM] += 6;
    }
}

random_brain *random_brain_create(uint64_t seed, unsigned features)
{
    static const int sizes[] = {3, 5, 8, 12, 12, 18, 25, 40};
    random_brain *brain = calloc(1, sizeof *brain);
    if (!brain) {
        abort();
    }
    maker self = {brain, {seed}, {0, false}};
    dice *dice = &self.dice;
    brain->seed = seed;
    brain->features = features;
    brain->node_count = brain->expr_count = 1;
    choose_tastes(brain, dice);
    bool has_graphs = features & WITH_GRAPHS;
    if (has_graphs && one_in(dice, 3)) {
        grow_routine(&self, BODY_ROUTINE, true, 0);
    }
    for (int i = roll(dice, BODY_ROUTINE); i > 0; i--) {
        bool is_graph = has_graphs && one_in(dice, 2);
        grow_routine(&self, i, is_graph, 1 + roll(dice, 7));
    }
    bool is_graph = has_graphs && !brain->routines[BODY_ROUTINE].body && one_in(dice, 3);
    grow_routine(&self, 0, is_graph, PICK(dice, sizes));
    brain->is_once = !is_graph && one_in(dice, 25);
    return brain;
}

static void edit_children(maker *self, node *parent)
{
    node *nodes = self->brain->nodes;
    int *link = &parent->child;
    while (nodes[*link].next && one_in(&self->dice, 2)) {
        link = &nodes[*link].next;
    }
    int chosen = *link;
    int after = nodes[chosen].next;
    if (!after || one_in(&self->dice, 3)) {
        *link = grow_child(self, parent->kind, roll(&self->dice, 4));
        nodes[*link].next = chosen;
    } else if (one_in(&self->dice, 2)) {
        *link = after;
        parent->option = parent->kind == NODE_PARALLEL ? 0 : parent->option;
    } else {
        *link = after;
        nodes[chosen].next = nodes[after].next;
        nodes[after].next = chosen;
    }
}

void random_brain_edit(random_brain *brain, uint64_t seed)
{
    int *links[MAX_NODES];
    int count = list_links(brain, links);
    maker self = {brain, {seed}, {0, false}};
    if (brain->node_count > MAX_NODES - 40 || brain->expr_count > MAX_EXPRS - 100) {
        return;
    }
    int *link = links[roll(&self.dice, count)];
    node *old = &brain->nodes[*link];
    self.setting = old->setting;
    bool is_plain = old->kind < NODE_GRAPH && old->kind != NODE_SCORE && old->kind != NODE_WEIGHT;
    if (old->kind == NODE_GRAPH || old->kind == NODE_STATE) {
        int handler = grow_handler(&self, (node_kind)(NODE_HANDLE + roll(&self.dice, 3)));
        brain->nodes[handler].next = old->child;
        old->child = handler;
    } else if (old->kind >= NODE_HANDLE && old->kind != NODE_ALWAYS) {
        old->target = pick_target(&self);
    } else if (old->kind >= NODE_SEQUENCE && old->kind < NODE_DECORATOR && !one_in(&self.dice, 3)) {
        edit_children(&self, old);
    } else if (!is_plain) {
        self.setting = brain->nodes[old->child].setting;
        old->child = grow(&self, roll(&self.dice, 4));
    } else if (old->child && one_in(&self.dice, 2)) {
        furnish_parent(&self, old);
        old->option = old->kind == NODE_PARALLEL ? 1 : old->option;
    } else {
        int next = old->next;
        old->next = 0;
        *link = one_in(&self.dice, 3) ? wrap(&self, pick_kind(&self, NODE_IF, NODE_GRAPH), *link)
                                      : grow(&self, roll(&self.dice, 4));
        brain->nodes[*link].next = next;
    }
}
