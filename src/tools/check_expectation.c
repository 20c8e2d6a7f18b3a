// The `expect` lines of a test.
#include "tools/test_scope.h"

static void check_expected_value(const brm_test_scope *self)
{
    const brm_expr_syntax *expr = brm_with_entities(self, self->node->value);
    const brm_term *term = brm_check_as(self->checker, expr, BRM_TYPING(BRM_BOOL));
    if (term != NULL && brm_facts_of(term)->needs_agent) {
        brm_complain(&self->checker->diagnostics, &expr->span, "misplaced",
                     "an expectation can read only variables and constants");
        brm_hint(&self->checker->diagnostics, "to ask about a node or state, write "
                                              "`expect running name` or `expect ran name`");
    }
    self->line->kind = BRM_LINE_EXPECT;
    self->checked->expected = term;
}

static bool is_task_or_action(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form == BRM_FORM_ACTION || form == BRM_FORM_TASK;
}

static void check_verb(const brm_test_scope *self)
{
    static const char *const verbs[] = {"running", "ran",     "succeeded", "failed", "stopped",
                                        "never",   "started", "posted",    NULL};
    brm_diagnostics *diagnostics = &self->checker->diagnostics;
    const brm_node_syntax *node = self->node;
    brm_test_line *line = self->line;
    int verb = brm_check_choice(self->checker, &node->verb, verbs);
    line->kind = verb < 0 ? BRM_LINE_RAN : (brm_line_kind)(BRM_LINE_RUNNING + verb);
    line->is_negated = node->is_negated;
    if (verb >= 0 && line->kind != BRM_LINE_NEVER && self->steps == 0) {
        brm_complain(diagnostics, &node->span, "misplaced",
                     "no node can have run yet, since the test has taken no step");
        brm_hint(diagnostics, "put `step` or `wait(...)` before it");
    } else if (line->kind == BRM_LINE_NEVER && line->is_negated) {
        brm_complain(diagnostics, &node->span, "syntax", "`never` cannot take `not`");
        brm_hint(diagnostics, "write `expect %s %s`", self->parts->is_of_post ? "posted" : "ran",
                 line->name);
    } else if (self->parts->times.number != NULL &&
               (line->kind == BRM_LINE_NEVER || line->kind == BRM_LINE_RUNNING)) {
        brm_complain(diagnostics, &self->parts->times.number->span, "misplaced",
                     "`%s` cannot take `times`", node->verb.text);
        brm_hint(diagnostics, "count runs with `expect ran name 2 times`, and agents with "
                              "`expect running name for 2 agents`");
    }
}

static void check_expected_post(const brm_test_scope *self)
{
    const brm_entry *event = brm_check_event(self->checker, &self->node->subject, false);
    brm_check_test_audience(self);
    if (event != NULL) {
        self->line->decl = &event->symbol->decl;
        brm_check_test_args(self, event, BRM_GIVEN_ARGS);
    }
}

static void check_expected_node(const brm_test_scope *self)
{
    brm_checker *checker = self->checker;
    const brm_node_syntax *node = self->node;
    self->line->name =
        brm_keep_string(checker, node->label.text ? node->label.text : node->subject.text);
    check_verb(self);
    if (self->parts->is_of_post) {
        check_expected_post(self);
        return;
    }
    const brm_entry *leaf = node->args == NULL
                                ? NULL
                                : brm_check_reference(checker, &node->subject, is_task_or_action,
                                                      "a task or action", "task");
    if (leaf != NULL) {
        self->line->decl = &leaf->symbol->decl;
        brm_check_test_args(self, leaf, BRM_GIVEN_ARGS);
    }
}

// `limit` is the most that there can be.
static brm_test_count check_count(const brm_test_scope *self, const brm_count_syntax *syntax,
                                  uint32_t limit)
{
    brm_diagnostics *diagnostics = &self->checker->diagnostics;
    brm_value value = brm_check_test_value(self, syntax->number, BRM_TYPING(BRM_INT));
    if (value.type != BRM_INT) {
        return (brm_test_count){0};
    }
    uint32_t number = (uint32_t)value.as_int;
    brm_test_count count = {true, syntax->allows_fewer ? 0 : number,
                            syntax->allows_more ? UINT32_MAX : number};
    if (value.as_int < 0) {
        brm_complain(diagnostics, &syntax->number->span, "out-of-range",
                     "a count cannot be negative");
        brm_hint(diagnostics, "give zero or more");
    } else if (count.least > limit || (count.least == 0 && count.most >= limit)) {
        brm_complain(diagnostics, &syntax->number->span, "out-of-range",
                     "this count is %s met, so it cannot tell anything",
                     count.least > limit ? "never" : "always");
        if (limit < UINT32_MAX) {
            brm_hint(diagnostics, "the line is about %u %s", (unsigned)limit,
                     limit == 1 ? "agent" : "agents");
        }
        brm_hint(diagnostics, "give more than zero");
    }
    return count;
}

void brm_check_expectation(const brm_test_scope *self)
{
    if (self->node->value != NULL) {
        check_expected_value(self);
    } else {
        check_expected_node(self);
    }
    self->line->times = check_count(self, &self->parts->times, UINT32_MAX);
    // After an error, agents may be missing.
    bool is_known = self->checker->diagnostics.error_count == 0;
    self->line->quorum =
        check_count(self, &self->parts->agents, is_known ? self->line->agent_count : UINT32_MAX);
}
