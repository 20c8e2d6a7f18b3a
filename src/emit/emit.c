// Turns a plan's nodes into instructions. It works backwards: a node is emitted once the
// instructions that follow its success and its failure exist.
#include "emit/code.h"
#include "emit/expr_code.h"

typedef struct emitter {
    brm_plan *plan;
    brm_code code;
    bool watched;
    brm_op discard; // written to when memory has run out
} emitter;

// What surrounds a node.
typedef struct exits {
    const brm_op *yes, *no;
    const brm_op *guard; // the innermost in its strand
    const brm_op *yield;
} exits;

static const brm_op *emit(emitter *e, brm_node id, exits to);

static const brm_plan_node *node_at(const emitter *e, brm_node id)
{
    return &e->plan->nodes[id];
}

static exits leading(exits to, const brm_op *yes, const brm_op *no)
{
    return (exits){yes, no, to.guard, to.yield};
}

static brm_op *make(emitter *e, brm_opcode code, brm_node id, const brm_op *yes, const brm_op *no)
{
    const brm_plan_node *node = node_at(e, id);
    brm_op *op = brm_arena_allocate(&e->plan->arena, 1, sizeof *op);
    op = op != NULL ? op : &e->discard;
    *op = (brm_op){.code = (uint8_t)code,
                   .test = BRM_TEST_NONE,
                   .level = (uint16_t)node->depth,
                   .clean_bit = node->clean_bit,
                   .node = id,
                   .state = node->state,
                   .yes = yes,
                   .no = no,
                   .strand = node->strand};
    return op;
}

static brm_op *with_status(brm_op *op, brm_status status)
{
    op->status = (uint8_t)status;
    return op;
}

static brm_op *make_rest(emitter *e, brm_opcode code, brm_pc pc, exits to)
{
    brm_op *op = make(e, code, brm_pc_node(pc), to.yes, to.no);
    op->outer = to.guard;
    op->yield = to.yield;
    op->pc = pc;
    op->wake = op->state;
    e->code.resumes[pc] = op;
    return op;
}

// A rest before the node, which must have been emitted.
static const brm_op *rest_before(const emitter *e, brm_node id)
{
    return e->code.resumes[brm_before(id)];
}

static brm_op *make_guard(emitter *e, brm_opcode code, brm_node id, exits *to)
{
    brm_op *guard = make(e, code, id, to->yes, to->no);
    guard->outer = to->guard;
    guard->period = node_at(e, id)->clause->period;
    to->guard = guard;
    return guard;
}

// A bare flag or condition is tested by the instruction itself, unless it is watched.
static brm_op *with_test(const emitter *e, brm_op *op, const brm_expr *expr)
{
    bool is_negated;
    const brm_expr *bare = brm_without_nots(expr, &is_negated);
    if (!e->watched && bare->kind == BRM_TERM_VARIABLE) {
        op->test = bare->place.is_shared ? BRM_TEST_SHARED_FLAG : BRM_TEST_FLAG;
        op->negated = is_negated;
        op->state = bare->place.offset;
    } else if (!e->watched && bare->kind == BRM_TERM_CALL && bare->call.constants != NULL &&
               bare->call.binding->kind == BRM_DECL_CONDITION) {
        op->test = BRM_TEST_CALL;
        op->negated = is_negated;
        op->ask = bare->call.binding->test;
        op->context = bare->call.binding->context;
        op->args = bare->call.constants;
    } else {
        op->test = BRM_TEST_EXPR;
        op->expr = expr;
        brm_emit_expr(e->plan, expr, e->watched);
    }
    return op;
}

// Goes to `next` by way of clearing the forgetful cooldowns among the nodes from `first` to `end`.
static const brm_op *forgetting(emitter *e, brm_node first, brm_node end, const brm_op *next)
{
    if (node_at(e, first)->forgetful_before == node_at(e, end)->forgetful_before) {
        return next;
    }
    brm_op *op = make(e, BRM_DO_FORGET, first, next, NULL);
    op->state = node_at(e, first)->forgetful_before;
    op->strand = node_at(e, end)->forgetful_before;
    return op;
}

// Asking can_start is made a test where it can be, so that a priority's TRY fuses with it.
static const brm_op *emit_start(emitter *e, brm_node id, const brm_op *resume, const brm_op *no)
{
    const brm_plan_node *node = node_at(e, id);
    brm_op *start = make(e, BRM_DO_START_TASK, id, resume, no);
    start->args = node->constants;
    if (node->binding->test == NULL || node->constants == NULL || e->watched) {
        return start;
    }
    brm_op *test = make(e, BRM_DO_TEST, id, start, no);
    start->negated = true;
    test->test = BRM_TEST_CAN_START;
    test->ask = node->binding->test;
    test->context = node->binding->context;
    test->args = node->constants;
    test->state = node->binding->state.size;
    return test;
}

static const brm_op *emit_on(emitter *e, brm_node id, exits to)
{
    brm_op *guard = make_guard(e, BRM_GUARD_ON, id, &to);
    guard->yes = emit(e, id + 1, leading(to, to.yes, make(e, BRM_DO_FAIL_ON, id, to.no, NULL)));
    brm_op *test = make(e, BRM_DO_TEST, id, make(e, BRM_DO_ENTER_ON, id, guard->yes, to.no), to.no);
    test->test = BRM_TEST_POSTS;
    test->state = node_at(e, id)->event->count;
    return test;
}

static const brm_op *emit_leaf(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    bool is_task = node->kind == BRM_CLAUSE_TASK;
    brm_op *op = is_task ? make_rest(e, BRM_RESUME_TASK, brm_at(id), to)
                         : make(e, BRM_DO_ACTION, id, to.yes, to.no);
    op->context = node->binding->context;
    op->args = node->constants;
    if (is_task) {
        op->update = node->binding->update;
        op->state = node->block;
        return emit_start(e, id, op, to.no);
    }
    op->ask = node->binding->test;
    op->negated = node->clause->symbol->is_exclusive;
    return op;
}

static const brm_op *emit_series(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    bool is_sequence = node->kind == BRM_CLAUSE_SEQUENCE;
    const brm_op *next = is_sequence ? to.yes : to.no;
    for (uint32_t i = node->child_count; i-- > 0;) {
        brm_node child = node->children[i];
        next = emit(e, child,
                    is_sequence
                        ? leading(to, next, forgetting(e, node_at(e, child)->end, node->end, to.no))
                        : leading(to, to.yes, next));
        if (node->clause->paced && i > 0) {
            next = make(e, BRM_DO_PAUSE, child, rest_before(e, child), NULL);
        }
    }
    return next;
}

static const brm_op *emit_ordered(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    bool is_sequence = node->kind == BRM_CLAUSE_RANDOM_SEQUENCE;
    const brm_op *next = make(e, BRM_DO_ORDER_NEXT, id, NULL, is_sequence ? to.yes : to.no);
    for (uint32_t i = 0; i < node->child_count; i++) {
        emit(e, node->children[i],
             is_sequence ? leading(to, next, to.no) : leading(to, to.yes, next));
    }
    return make(e, BRM_DO_ORDER_ENTER, id, next, NULL);
}

static const brm_op *emit_parallel(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    brm_op *resume = make_rest(e, BRM_RESUME_PROCEED, brm_at(id), to);
    const brm_op *next = make(e, BRM_DO_REST, id, resume, NULL);
    for (uint32_t i = node->child_count; i-- > 0;) {
        brm_node child = node->children[i];
        exits strand = {
            with_status(make(e, BRM_DO_PARALLEL_ENDED, child, to.yes, next), BRM_SUCCESS),
            with_status(make(e, BRM_DO_PARALLEL_ENDED, child, to.no, next), BRM_FAILURE), NULL,
            next};
        next = make(e, BRM_DO_PARALLEL_VISIT, child, emit(e, child, strand), next);
    }
    resume->yes = next;
    return make(e, BRM_DO_PARALLEL_ENTER, id, next, NULL);
}

// The guard for one running child of a priority or utility: it has that node's level and period.
static brm_op *make_branch(emitter *e, brm_opcode code, brm_node id, brm_node child, exits *to)
{
    brm_op *branch = make_guard(e, code, id, to);
    branch->node = child;
    return branch;
}

// Where the first child is a bare test that can decide the whole node, as a reactive sequence's
// often is, the test is made before the node is entered. An outer priority can then fuse with it.
static const brm_op *enter_priority(emitter *e, brm_node id, const brm_op *first, const brm_op *won)
{
    if (first->yes != won || first->refusal == BRM_TEST_NONE) {
        return make(e, BRM_DO_UNSETTLE, id, first, NULL);
    }
    brm_op *enter = make(e, BRM_DO_UNSETTLE, id, first->no, NULL);
    brm_op *test = make(e, BRM_DO_TEST, id, NULL, NULL);
    enter->negated = true;
    *test = *first;
    test->code = BRM_DO_TEST;
    test->yes = won->yes;
    test->no = enter;
    return test;
}

static const brm_op *emit_priority(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    bool swapped = node->kind == BRM_CLAUSE_REACTIVE_SEQUENCE;
    const brm_op *won = make(e, BRM_DO_COMMIT, id, swapped ? to.no : to.yes, NULL);
    brm_op *first = make(e, BRM_DO_TRY, id, NULL, NULL);
    brm_op *next = make(e, BRM_DO_TRY, id, swapped ? to.yes : to.no, NULL);
    next->refusal = BRM_TEST_NONE;
    for (uint32_t i = node->child_count; i-- > 0;) {
        brm_node child = node->children[i];
        exits inner = swapped
                          ? leading(to, next, forgetting(e, node_at(e, child)->end, node->end, won))
                          : leading(to, won, next);
        brm_op *turn = i > 0 ? make(e, BRM_DO_TRY, id, NULL, NULL) : first;
        brm_op *branch = make_branch(e, BRM_GUARD_BRANCH, id, child, &inner);
        branch->yes = turn;
        branch->no = next;
        branch->first = first;
        branch->clean_bit = i > 0 ? node->clean_bit : 0; // the first child has no rivals
        turn->yes = emit(e, child, inner);
        if (turn->yes->code == BRM_DO_TEST) {
            *turn = *turn->yes;
            turn->code = BRM_DO_TRY;
            turn->level = (uint16_t)node->depth;
            turn->clean_bit = node->clean_bit;
        }
        if (turn->yes == next && turn->test != BRM_TEST_NONE) {
            turn->yes = turn->no;
            turn->no = next;
            turn->negated = !turn->negated;
        }
        turn->refusal = turn->no == next ? turn->test : (uint8_t)BRM_TEST_NONE;
        next = turn;
    }
    return enter_priority(e, id, first, won);
}

static const brm_op *emit_utility(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    const brm_op *won = make(e, BRM_DO_COMMIT, id, to.yes, NULL);
    const brm_op *next = make(e, BRM_DO_UTILITY_NEXT, id, NULL, to.no);
    for (uint32_t i = 0; i < node->child_count; i++) {
        exits inner = leading(to, won, next);
        make_branch(e, BRM_GUARD_UTILITY, id, node->children[i], &inner);
        emit(e, node->children[i], inner);
    }
    return make(e, BRM_DO_UTILITY_ENTER, id, next, NULL);
}

static const brm_op *emit_control(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    exits inner = to;
    if (node->kind == BRM_CLAUSE_COMPOSITE || node->binding->update != NULL) {
        make_guard(e, BRM_GUARD_CONTROL, id, &inner);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_node child = node->children[i];
        inner.yes = with_status(make(e, BRM_DO_CONTROL_ENDED, child, to.yes, to.no), BRM_SUCCESS);
        inner.no = with_status(make(e, BRM_DO_CONTROL_ENDED, child, to.yes, to.no), BRM_FAILURE);
        emit(e, child, inner);
    }
    return make(e, BRM_DO_CONTROL_ENTER, id, to.yes, to.no);
}

static const brm_op *emit_if(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    brm_node otherwise = node_at(e, id + 1)->end;
    const brm_op *no = node->child_count > 1 ? emit(e, otherwise, to) : to.no;
    const brm_op *yes = forgetting(e, otherwise, node->end, emit(e, id + 1, to));
    no = forgetting(e, id + 1, otherwise, no);
    return with_test(e, make(e, BRM_DO_TEST, id, yes, no), node->value);
}

static const brm_op *emit_while(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    const brm_op *shut = forgetting(e, id + 1, node->end, node->clause->succeeds ? to.yes : to.no);
    with_test(e, make_guard(e, BRM_GUARD_WHILE, id, &to), node->value)->no = shut;
    const brm_op *child = emit(e, id + 1, to);
    if ((node->clean_bit & ~BRM_NEVER_CLEAN) != 0) {
        child = make(e, BRM_DO_UNSETTLE, id, child, NULL);
    }
    return with_test(e, make(e, BRM_DO_TEST, id, child, shut),
                     node->second != NULL ? node->second : node->value);
}

static const brm_op *emit_loop(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    bool succeeds_at_limit = node->kind == BRM_CLAUSE_LOOP || node->kind == BRM_CLAUSE_REPEAT;
    brm_op *again = make(e, BRM_DO_LOOP_AGAIN, id, NULL, succeeds_at_limit ? to.yes : to.no);
    exits pass = leading(to, again, again);
    if (node->kind == BRM_CLAUSE_LOOP) {
        pass.no = to.no;
    } else if (node->kind == BRM_CLAUSE_UNTIL_SUCCESS) {
        pass.yes = to.yes;
    } else if (node->kind == BRM_CLAUSE_UNTIL_FAILURE) {
        pass.no = to.yes;
    }
    const brm_op *child = emit(e, id + 1, pass);
    again->yes = rest_before(e, id + 1);
    return node->value != NULL ? make(e, BRM_DO_LOOP_ENTER, id, child, again->no) : child;
}

static const brm_op *emit_cooldown(emitter *e, brm_node id, exits to)
{
    brm_cooldown_start from = node_at(e, id)->clause->counts_from;
    exits inner = to;
    if (from != BRM_FROM_START) {
        inner.yes = make(e, BRM_DO_COOLDOWN_BEGIN, id, to.yes, NULL);
    }
    if (from == BRM_FROM_END) {
        inner.no = make(e, BRM_DO_COOLDOWN_BEGIN, id, to.no, NULL);
    }
    const brm_op *child = emit(e, id + 1, inner);
    if (from == BRM_FROM_START) {
        child = make(e, BRM_DO_COOLDOWN_BEGIN, id, child, NULL);
    }
    return make(e, BRM_DO_COOLDOWN_ENTER, id, child, to.no);
}

static const brm_op *emit_claim(emitter *e, brm_node id, exits to)
{
    exits inner = leading(to, make(e, BRM_DO_RELEASE, id, to.yes, NULL),
                          make(e, BRM_DO_RELEASE, id, to.no, NULL));
    make_guard(e, BRM_GUARD_CLAIM, id, &inner);
    return make(e, BRM_DO_CLAIM, id, emit(e, id + 1, inner), to.no);
}

// A handler or an `always`, which is run by itself.
static void emit_block(emitter *e, brm_node id)
{
    const brm_op *end = make(e, BRM_DO_END, id, NULL, NULL);
    emit(e, id, (exits){end, end, NULL, end});
}

// A graph is driven by graph.c, which finds its blocks and trees through the code's tables.
static void emit_states(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    exits inner = to;
    make_guard(e, BRM_GUARD_STATE, id, &inner)->clean_bit = node_at(e, node->graph)->clean_bit;
    make_rest(e, BRM_RESUME_IDLE, brm_at(id), inner);
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_node child = node->children[i];
        if (node_at(e, child)->kind == BRM_CLAUSE_STATE) {
            emit_states(e, child, to);
        } else if (node_at(e, child)->kind == BRM_CLAUSE_RUN) {
            emit(e, child,
                 leading(inner, with_status(make(e, BRM_DO_RUN_ENDED, id, NULL, NULL), BRM_SUCCESS),
                         with_status(make(e, BRM_DO_RUN_ENDED, id, NULL, NULL), BRM_FAILURE)));
        } else {
            emit_block(e, child);
        }
    }
}

static const brm_op *noted(emitter *e, brm_node id, brm_status status, const brm_op *next)
{
    return e->watched ? with_status(make(e, BRM_DO_NOTE, id, next, NULL), status) : next;
}

static const brm_op *emit_call(emitter *e, brm_node id, exits to)
{
    for (uint32_t i = 1; i < node_at(e, id)->child_count; i++) {
        emit_block(e, node_at(e, id)->children[i]);
    }
    const brm_op *child = emit(e, id + 1, to);
    return node_at(e, id)->arg_count > 0 ? make(e, BRM_DO_BIND, id, child, NULL) : child;
}

static const brm_op *emit_root(emitter *e, brm_node id, exits to)
{
    brm_op *resume = make_rest(e, BRM_RESUME_ROOT, brm_before(id + 1), to);
    const brm_op *yes = with_status(make(e, BRM_DO_ROOT_END, id, resume, NULL), BRM_SUCCESS);
    const brm_op *no = with_status(make(e, BRM_DO_ROOT_END, id, resume, NULL), BRM_FAILURE);
    exits inner = leading(to, noted(e, id, BRM_SUCCESS, yes), noted(e, id, BRM_FAILURE, no));
    const brm_op *begin = make(e, BRM_DO_ROOT_BEGIN, id, emit_call(e, id, inner), NULL);
    resume->yes = noted(e, id, BRM_READY, begin);
    e->code.resumes[brm_before(id + 1)] = resume;
    return begin;
}

static const brm_op *emit_kind(emitter *e, brm_node id, exits to)
{
    const brm_plan_node *node = node_at(e, id);
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_ACTION:
        return emit_leaf(e, id, to);
    case BRM_CLAUSE_CALL:
        return emit_call(e, id, to);
    case BRM_CLAUSE_REQUEST:
        return make(e, BRM_DO_REQUEST, id, make_rest(e, BRM_RESUME_REQUEST, brm_at(id), to), to.no);
    case BRM_CLAUSE_POST:
        return make(e, BRM_DO_POST, id, to.yes, NULL);
    case BRM_CLAUSE_CHECK:
        return with_test(e, make(e, BRM_DO_TEST, id, to.yes, to.no), node->value);
    case BRM_CLAUSE_WAIT:
        return make(e, BRM_DO_SET_TIMER, id, make_rest(e, BRM_RESUME_WAIT, brm_at(id), to), NULL);
    case BRM_CLAUSE_WAIT_UNTIL:
        return with_test(e, make_rest(e, BRM_RESUME_WAIT_UNTIL, brm_at(id), to), node->value);
    case BRM_CLAUSE_WAIT_FOR:
        return make(e, BRM_DO_ENTER_WAIT_FOR, id, to.yes,
                    make_rest(e, BRM_RESUME_WAIT_FOR, brm_at(id), to));
    case BRM_CLAUSE_IDLE:
        return make_rest(e, BRM_RESUME_IDLE, brm_at(id), to);
    case BRM_CLAUSE_FAILURE:
        return to.no;
    case BRM_CLAUSE_SET:
        return make(e, BRM_DO_SET, id, to.yes, NULL);
    case BRM_CLAUSE_LOG:
        return make(e, BRM_DO_LOG, id, to.yes, NULL);
    case BRM_CLAUSE_SEQUENCE:
    case BRM_CLAUSE_SELECTOR:
        return emit_series(e, id, to);
    case BRM_CLAUSE_RANDOM_SEQUENCE:
    case BRM_CLAUSE_RANDOM_SELECTOR:
    case BRM_CLAUSE_RANKED_SELECTOR:
        return emit_ordered(e, id, to);
    case BRM_CLAUSE_PARALLEL:
    case BRM_CLAUSE_RACE:
    case BRM_CLAUSE_PAIR:
        return emit_parallel(e, id, to);
    case BRM_CLAUSE_PRIORITY:
    case BRM_CLAUSE_REACTIVE_SEQUENCE:
        return emit_priority(e, id, to);
    case BRM_CLAUSE_UTILITY:
        return emit_utility(e, id, to);
    case BRM_CLAUSE_COMPOSITE:
    case BRM_CLAUSE_DECORATOR:
        return emit_control(e, id, to);
    case BRM_CLAUSE_IF:
        return emit_if(e, id, to);
    case BRM_CLAUSE_WHILE:
        return emit_while(e, id, to);
    case BRM_CLAUSE_ON:
        return emit_on(e, id, to);
    case BRM_CLAUSE_INVERT:
        return emit(e, id + 1, leading(to, to.no, to.yes));
    case BRM_CLAUSE_FORCE_SUCCESS:
        return emit(e, id + 1, leading(to, to.yes, to.yes));
    case BRM_CLAUSE_FORCE_FAILURE:
        return emit(e, id + 1, leading(to, to.no, to.no));
    case BRM_CLAUSE_LOOP:
    case BRM_CLAUSE_REPEAT:
    case BRM_CLAUSE_UNTIL_SUCCESS:
    case BRM_CLAUSE_UNTIL_FAILURE:
        return emit_loop(e, id, to);
    case BRM_CLAUSE_TIMEOUT:
        make_guard(e, BRM_GUARD_TIMEOUT, id, &to);
        return make(e, BRM_DO_SET_TIMER, id, emit(e, id + 1, to), NULL);
    case BRM_CLAUSE_COOLDOWN:
        return emit_cooldown(e, id, to);
    case BRM_CLAUSE_CLAIM:
        return emit_claim(e, id, to);
    case BRM_CLAUSE_GRAPH:
        emit_states(e, id, to);
        return make(e, BRM_DO_GRAPH_ENTER, id, NULL, NULL);
    case BRM_CLAUSE_GOTO:
        return make(e, BRM_DO_GOTO, id, to.yes, NULL);
    case BRM_CLAUSE_FINISH:
        return make(e, BRM_DO_FINISH, id, to.yes, NULL);
    case BRM_CLAUSE_ROOT:
        return emit_root(e, id, to);
    default: // `success`, and the nodes that only wrap a child
        return node->child_count > 0 ? emit(e, id + 1, to) : to.yes;
    }
}

static const brm_op *emit(emitter *e, brm_node id, exits to)
{
    to.yes = noted(e, id, BRM_SUCCESS, to.yes);
    to.no = noted(e, id, BRM_FAILURE, to.no);
    e->code.entries[id] = noted(e, id, BRM_READY, emit_kind(e, id, to));
    brm_op *outside =
        make_rest(e, BRM_RESUME_PROCEED, brm_before(id), leading(to, e->code.entries[id], to.no));
    outside->first = to.yes;
    e->code.resumes[brm_after(id, BRM_SUCCESS)] = outside;
    e->code.resumes[brm_after(id, BRM_FAILURE)] = outside;
    return e->code.entries[id];
}

bool brm_plan_emit(brm_plan *plan, bool watched)
{
    emitter e = {.plan = plan, .watched = watched};
    plan->arena.failed = false;
    e.code.entries = brm_arena_allocate(&plan->arena, plan->node_count, sizeof(brm_op *));
    e.code.resumes = brm_arena_allocate(&plan->arena, (size_t)plan->node_count * BRM_PCS_PER_NODE,
                                        sizeof(brm_op *));
    brm_emit_exprs(plan, watched);
    if (plan->arena.failed) {
        return false;
    }
    const brm_op *end = make(&e, BRM_DO_END, 0, NULL, NULL);
    exits top = {end, end, NULL, end};
    make_rest(&e, BRM_RESUME_START, brm_before(0), leading(top, emit(&e, 0, top), NULL));
    if (plan->arena.failed) {
        return false;
    }
    *(watched ? &plan->watched_code : &plan->code) = e.code;
    return true;
}
