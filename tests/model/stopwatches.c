// `within`, `sustained` and `since`.
#include "mind.h"

static const expr *term_at(const mind *self, int index)
{
    return &self->crowd->brain->exprs[index];
}

static void add_each(mind *self, copy *at, int index, brm_time period, bool may_be_dead)
{
    const expr *term = term_at(self, index);
    if (term->op >= OP_WITHIN && term->op <= OP_SINCE) {
        stopwatch *made = allocate(self->crowd, sizeof *made);
        *made = (stopwatch){at, index, period, may_be_dead, .next = self->stopwatches};
        self->stopwatches = made;
    }
    for (int i = 0; index && i < 3; i++) {
        bool is_optional = i > 0 && (term->op == OP_AND || term->op == OP_OR || term->op == OP_IF ||
                                     term->op == OP_HOLD);
        add_each(self, at, term->operands[i], period, may_be_dead || is_optional);
    }
}

void add_stopwatches(mind *self, copy *at, int index, brm_time period)
{
    add_each(self, at, index, period, false);
}

static bool is_constant(mind *self, copy *at, int index);

static bool is_constant_var(mind *self, copy *at, int var)
{
    resolve(self, &at, &var);
    if (var < VAR_IN_INT || var >= VAR_OUT) {
        return false;
    }
    copy *call = at->frame->call;
    int given = argument_of(&call, var);
    return given ? is_constant(self, call, given) : var == VAR_IN_BOOL || var == VAR_IN_GOAL;
}

// The manual does not say how hard the engine tries to see that an argument is constant.
static bool is_constant(mind *self, copy *at, int index)
{
    const expr *term = term_at(self, index);
    if (term->op == OP_VAR) {
        return is_constant_var(self, at, term->subject);
    }
    bool has_constant = false;
    for (int i = 0; i < 3 && term->operands[i]; i++) {
        has_constant = is_constant(self, at, term->operands[i]) || has_constant;
    }
    self->crowd->is_undecided |= has_constant && term->op != OP_HOLD;
    return term->op == OP_CONSTANT;
}

static bool begins_with_constant(mind *self, copy *at, int index)
{
    const expr *term = term_at(self, index);
    return term->op == OP_VAR ? is_constant_var(self, at, term->subject)
                              : index && begins_with_constant(self, at, term->operands[0]);
}

static bool reads_local(mind *self, copy *at, int index)
{
    const expr *term = term_at(self, index);
    if (term->op == OP_VAR) {
        int var = term->subject;
        resolve(self, &at, &var);
        return var >= FIRST_FRAME_VAR && !is_constant_var(self, at, var);
    }
    self->crowd->is_undecided |=
        (term->op == OP_AND || term->op == OP_OR) && begins_with_constant(self, at, index);
    return index &&
           (reads_local(self, at, term->operands[0]) || reads_local(self, at, term->operands[1]));
}

static bool polls(const mind *self, int index)
{
    const expr *term = term_at(self, index);
    return index && (term->op == OP_ASK || term->op == OP_ITEM || polls(self, term->operands[0]) ||
                     polls(self, term->operands[1]));
}

static void ask(mind *self, stopwatch *watch, bool times_from_truth)
{
    bool is_true = evaluate(self, watch->at, term_at(self, watch->expr)->operands[0]).as_bool;
    if (times_from_truth ? is_true : is_true != watch->is_true) {
        watch->changed = self->now;
    }
    watch->is_true = is_true;
    watch->was_ever_true = watch->was_ever_true || is_true;
}

void keep_watch(mind *self)
{
    for (stopwatch *each = self->stopwatches; each; each = each->next) {
        int test = term_at(self, each->expr)->operands[0];
        if (test && !reads_local(self, each->at, test) &&
            (!polls(self, test) || is_on_beat(self, each->period))) {
            count_case(self, CASE_STOPWATCH_POLLED, polls(self, test) && each->period);
            uint64_t errors = self->crowd->counts[CASE_BAD_READ];
            ask(self, each, false);
            self->crowd->is_undecided |=
                each->may_be_dead && self->crowd->counts[CASE_BAD_READ] > errors;
        }
    }
}

void notice_post(mind *self, int event)
{
    for (stopwatch *each = self->stopwatches; each; each = each->next) {
        const expr *term = term_at(self, each->expr);
        if (!term->operands[0] && term->subject == event) {
            count_case(self, CASE_EVENT_NOTICED, true);
            each->was_ever_true = true;
            each->changed = self->now;
        }
    }
}

brm_value read_stopwatch(mind *self, copy *at, int index)
{
    const expr *term = term_at(self, index);
    stopwatch *watch = self->stopwatches;
    while (watch->at != at || watch->expr != index) {
        watch = watch->next;
    }
    if (term->operands[0]) {
        bool is_sampled = reads_local(self, at, term->operands[0]);
        count_case(self, CASE_STOPWATCH_SAMPLED, is_sampled);
        ask(self, watch, is_sampled && term->op != OP_SUSTAINED);
    }
    brm_time passed = watch->was_ever_true ? self->now - watch->changed : BRM_TIME_MAX;
    if (term->op == OP_SINCE) {
        count_case(self, CASE_SINCE_COUNTED, watch->was_ever_true && !watch->is_true);
        return brm_duration(watch->is_true ? 0 : passed);
    }
    bool is_recent = passed < evaluate(self, at, term->operands[1]).as_duration;
    if (term->op == OP_WITHIN) {
        count_case(self, CASE_WITHIN_LINGERED, !watch->is_true && is_recent);
        return brm_bool(watch->is_true || is_recent);
    }
    count_case(self, CASE_SUSTAINED_MET, watch->is_true && !is_recent && passed > 0);
    return brm_bool(watch->is_true && !is_recent);
}
