// An agent's own copy of its tree, with every subtree in place.
#include "mind.h"

static const node own_tree = {.kind = NODE_CALL, .subject = 0};
static const node own_body = {.kind = NODE_CALL, .subject = BODY_ROUTINE};
static const node fillers[] = {{.kind = NODE_CALL, .subject = FIRST_FILLER},
                               {.kind = NODE_CALL, .subject = FIRST_FILLER + 1}};
static const node default_argument = {.kind = NODE_LEAF, .subject = LEAF_TASK};

typedef struct context {
    copy *parent, *block;
    frame *frame;
    brm_time period;
} context;

static copy *expand(mind *self, const node *shape, context around);

static void expand_each(mind *self, int first, context around)
{
    const node *nodes = self->crowd->brain->nodes;
    for (int child = first; child; child = nodes[child].next) {
        expand(self, &nodes[child], around);
    }
}

// A stopwatch may read a parameter that is constant before the tree is first entered.
static void fill_constants(mind *self, copy *call)
{
    for (int var = VAR_IN_INT; var <= VAR_IN_BOOL; var++) {
        copy *asker = call;
        int given = argument_of(&asker, var);
        expr_op op = self->crowd->brain->exprs[given].op;
        call->callee.vars[var - FIRST_FRAME_VAR] = given && (op == OP_CONSTANT || op == OP_VAR)
                                                       ? evaluate(self, asker, given)
                                                       : brm_bool(true);
    }
}

static void expand_call(mind *self, copy *call, brm_time period)
{
    const routine *callee = &self->crowd->brain->routines[call->node->subject];
    context inner = {call, NULL, &call->callee, period};
    call->callee.call = call;
    fill_constants(self, call);
    expand_each(self, callee->body, inner);
    expand_each(self, callee->always, inner);
    if (callee->has_frame) {
        add_stopwatches(self, call->children[0], callee->initial_int, period);
        add_stopwatches(self, call->children[0], callee->initial_bool, period);
    }
}

static copy *expand(mind *self, const node *shape, context around)
{
    const random_brain *brain = self->crowd->brain;
    copy *made = allocate(self->crowd, sizeof *made);
    *made = (copy){
        .node = shape, .parent = around.parent, .frame = around.frame, .block = around.block};
    if (around.parent) {
        around.parent->children[around.parent->child_count++] = made;
    }
    context inner = {made, shape->local ? made : around.block, around.frame,
                     shape->period ? shape->period : around.period};
    for (int i = 0; i < NODE_EXPRS; i++) {
        add_stopwatches(self, made, shape->exprs[i], inner.period);
    }
    add_stopwatches(self, made, shape->initial, inner.period);
    if (shape->kind == NODE_CALL) {
        expand_call(self, made, inner.period);
    } else if (shape->kind == NODE_ARGUMENT) {
        const copy *call = around.frame->call;
        int given = call->node->argument;
        expand(self, given ? &brain->nodes[given] : &default_argument,
               (context){made, call->block, call->frame, inner.period});
    }
    for (int i = 0; shape->kind == NODE_SLOT && i < 2; i++) {
        const routine *filler = &brain->routines[fillers[i].subject];
        if (filler->body && filler->fills_slot) {
            expand(self, &fillers[i], inner);
        }
    }
    expand_each(self, shape->child, inner);
    return made;
}

void expand_brain(mind *self)
{
    self->tree = expand(self, &own_tree, (context){0});
    if (self->crowd->brain->routines[BODY_ROUTINE].body) {
        self->body = expand(self, &own_body, (context){0});
    }
}
