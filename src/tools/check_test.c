// Tests written in a brain. The nodes that they name are looked up when they are run.
#include "tools/test_scope.h"

#define MAX_STEPS 1000000
#define DEFAULT_STEP (100 * BRM_MILLISECOND)
#define LONGEST_STEP (3600 * BRM_SECOND)

static void check_set(const brm_test_scope *self)
{
    brm_checker *checker = self->checker;
    const brm_variable *variable = brm_check_writable(checker, &self->node->subject);
    if (self->node->op != BRM_TOKEN_ASSIGN || self->node->part != NULL) {
        brm_complain(&checker->diagnostics, &self->node->span, "misplaced",
                     "a test cannot use `%s`%s", brm_token_spelling(self->node->op),
                     self->node->part != NULL ? " on a part" : "");
        brm_hint(&checker->diagnostics, "give the whole value, with `=`");
    } else if (variable != NULL) {
        const brm_entry *entry = brm_look_up(&checker->names, variable->info.name);
        brm_typing wanted = BRM_TYPING_OF(&variable->info);
        self->line->kind = BRM_LINE_SET;
        self->line->decl = entry != NULL ? &entry->symbol->decl : NULL;
        self->line->value = brm_check_test_value(self, self->node->value, wanted);
    }
}

static void check_post(const brm_test_scope *self)
{
    const brm_entry *event = brm_check_event(self->checker, &self->node->subject, false);
    brm_check_test_audience(self);
    if (event != NULL) {
        self->line->kind = BRM_LINE_POST;
        self->line->decl = &event->symbol->decl;
        brm_check_test_args(self, event, BRM_EVERY_ARG);
    }
}

static void take_steps(brm_test_scope *self, int64_t count)
{
    self->line->kind = BRM_LINE_STEP;
    if (count < 1 || count > MAX_STEPS - self->steps) {
        brm_complain(&self->checker->diagnostics, &self->node->span, "out-of-range", "%s",
                     count < 1 ? "this takes no step"
                               : "this takes the test past the limit of 1,000,000 steps");
        brm_hint(&self->checker->diagnostics, "%s",
                 count < 1 ? "give more than zero"
                           : "take longer steps: `test \"name\"(step: 1s)`");
        return;
    }
    self->line->count = (uint32_t)count;
    self->steps += self->line->count;
}

static void check_step(brm_test_scope *self, bool is_wait)
{
    const brm_node_syntax *node = self->node;
    if (!is_wait && node->args == NULL) {
        take_steps(self, 1);
        return;
    }
    const brm_expr_syntax *arg =
        brm_only_test_arg(self, &node->keyword, is_wait ? "time" : "count");
    brm_value value = brm_check_test_value(self, arg, BRM_TYPING(is_wait ? BRM_DURATION : BRM_INT));
    brm_time step = self->test->test.step;
    if (value.type == BRM_INT) {
        take_steps(self, value.as_int);
    } else if (value.type == BRM_DURATION) {
        brm_time time = value.as_duration;
        take_steps(self, time < 0 ? 0 : (time + step - 1) / step + (self->steps == 0));
    }
}

static bool is_scriptable(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form >= BRM_FORM_CONDITION && form <= BRM_FORM_COMPOSITE;
}

static void check_script(const brm_test_scope *self)
{
    static const char *const results[] = {"declines", "running", "success", "failure", NULL};
    brm_checker *checker = self->checker;
    const brm_node_syntax *node = self->node;
    const brm_entry *leaf =
        brm_check_reference(checker, &node->subject, is_scriptable, "a leaf", "task");
    if (leaf == NULL || leaf->is_broken) {
        return;
    }
    const brm_decl *decl = &leaf->symbol->decl;
    self->line->kind = BRM_LINE_SCRIPT;
    self->line->decl = decl;
    self->line->name = node->label.text != NULL ? brm_keep_string(checker, node->label.text) : NULL;
    self->line->is_after_child = self->parts->is_after_child;
    brm_check_test_args(self, leaf, BRM_ANY_ARGS);
    if (self->line->is_after_child && leaf->form != BRM_FORM_DECORATOR) {
        brm_complain(&checker->diagnostics, &node->span, "misplaced",
                     "only a decorator can be scripted `after child`");
        brm_hint(&checker->diagnostics, "leave out `after child`");
    } else if (leaf->form == BRM_FORM_CONDITION || leaf->form == BRM_FORM_QUERY) {
        self->line->value = brm_check_test_value(self, node->value, BRM_TYPING_OF(decl));
    } else {
        int first = self->line->is_after_child ? BRM_RUNNING : BRM_READY;
        first = leaf->form == BRM_FORM_ACTION ? BRM_SUCCESS : first;
        int choice = brm_check_word(checker, node->value, results + first);
        self->line->status = (brm_status)(choice < 0 ? 0 : first + choice);
    }
}

static void check_line(brm_test_scope *self)
{
    static const char *const keywords[] = {"set",    "post",   "step",  "wait",
                                           "script", "expect", "agent", NULL};
    enum {
        SET,
        POST,
        STEP,
        WAIT,
        SCRIPT,
        EXPECT,
        AGENT
    };
    const brm_node_syntax *node = self->node;
    brm_diagnostics *diagnostics = &self->checker->diagnostics;
    int keyword = node->is_broken ? -1 : brm_check_choice(self->checker, &node->keyword, keywords);
    if (keyword < 0) {
        self->steps += self->steps == 0; // it may have been a step
    } else if (brm_has_block(node) || node->target.text != NULL ||
               (keyword < SCRIPT && node->label.text != NULL) ||
               (keyword <= POST && node->subject.text == NULL)) {
        brm_complain(diagnostics, &node->span, "syntax", "a test's `%s` is not written this way",
                     node->keyword.text);
        brm_hint(diagnostics, "for example: `set health = 3`, `post hit`, `step(2)`, `wait(1s)`");
    } else if (keyword == AGENT) {
        brm_complain(diagnostics, &node->span, "misplaced", "an agent cannot be declared here");
        brm_hint(diagnostics, "start the test with its agents: `agent alpha for wolf in pack`");
    } else if ((keyword == STEP || keyword == WAIT) && self->parts->aim.text != NULL) {
        brm_complain(diagnostics, &node->span, "misplaced", "all agents take each step together");
        brm_hint(diagnostics, "leave out `%s:`", self->parts->aim.text);
    } else if (keyword == SET) {
        check_set(self);
    } else if (keyword == POST) {
        check_post(self);
    } else if (keyword == SCRIPT) {
        check_script(self);
    } else if (keyword != EXPECT) {
        check_step(self, keyword == WAIT);
    } else {
        brm_check_expectation(self);
    }
}

static void check_options(const brm_test_scope *self, const brm_decl_syntax *syntax)
{
    brm_checker *checker = self->checker;
    brm_test *test = &self->test->test;
    static const char *const options[] = {"step", "seed", NULL};
    const brm_expr_syntax *given[2] = {NULL, NULL};
    brm_match_args(checker, &(brm_word){"test", syntax->span}, syntax->options, options, 0, given);
    brm_value step = brm_check_test_value(self, given[0], BRM_TYPING(BRM_DURATION));
    bool is_in_range = step.as_duration > 0 && step.as_duration <= LONGEST_STEP;
    if (step.type != BRM_NONE && !is_in_range) {
        brm_complain(&checker->diagnostics, &given[0]->span, "out-of-range",
                     "a step lasts from `1us` to `1h`");
        brm_hint(&checker->diagnostics, "give the game's own, such as `20ms`");
    }
    test->step = is_in_range ? step.as_duration : DEFAULT_STEP;
    test->seed = (uint32_t)brm_check_test_value(self, given[1], BRM_TYPING(BRM_INT)).as_int;
}

static void check_lines(brm_test_scope *self, const brm_suite *suite, const brm_decl_syntax *syntax)
{
    brm_checker *checker = self->checker;
    static const brm_test_syntax no_parts;
    brm_checked_test *test = self->test;
    size_t errors = checker->diagnostics.error_count;
    bool expects = false;
    test->lines = brm_keep(checker, syntax->block.count, sizeof *test->lines);
    for (self->node = brm_check_agents(self, syntax->block.first);
         self->node != NULL && !brm_checker_gave_up(checker); self->node = self->node->next) {
        brm_span head = brm_span_until(self->node->span, self->node->head_end);
        self->checked = &test->lines[test->line_count++];
        self->checked->suite = suite;
        self->line = &self->checked->line;
        self->line->position = brm_span_position(&head);
        self->line->text = brm_on_one_line(&checker->kept, &head);
        self->parts = self->node->test != NULL ? self->node->test : &no_parts;
        brm_aim_line(self);
        check_line(self);
        expects |= self->line->kind >= BRM_LINE_EXPECT || self->node->is_broken;
    }
    if (checker->diagnostics.error_count == errors && !checker->lacks_a_file &&
        (!expects || self->steps == 0)) {
        brm_complain(&checker->diagnostics, &syntax->head.name.span, "empty-test",
                     "this test %s, so it cannot tell anything",
                     expects ? "takes no step" : "expects nothing");
        brm_hint(&checker->diagnostics, "add %s", expects ? "`step`" : "an `expect` line");
    }
}

void brm_check_tests(brm_checker *checker, brm_suite *suite)
{
    size_t count = 0;
    for (const brm_decl_syntax *decl = checker->main_decls; decl != NULL; decl = decl->next) {
        count += decl->form == BRM_FORM_TEST;
    }
    suite->tests = brm_keep(checker, count, sizeof *suite->tests);
    const brm_entry *subject = count > 0 ? brm_default_test_tree(checker) : NULL;
    brm_name_table titles = {NULL, 0, 0};
    checker->is_in_test = true;
    for (const brm_decl_syntax *decl = checker->main_decls;
         decl != NULL && !brm_checker_gave_up(checker); decl = decl->next) {
        if (decl->form != BRM_FORM_TEST || decl->head.is_broken) {
            continue;
        }
        const brm_word *title = &decl->head.name;
        const brm_word *first = brm_look_up(&titles, title->text);
        if (first != NULL) {
            brm_complain_repeated(checker, title, &first->span);
        }
        brm_enter_name(checker, &titles, title->text, title);
        brm_checked_test *test = &suite->tests[suite->test_count++];
        test->test.name = brm_keep_string(checker, title->text);
        test->test.position = brm_span_position(&title->span);
        test->test.tree = brm_check_test_tree(checker, decl, subject);
        brm_test_scope scope = {.checker = checker, .test = test};
        check_options(&scope, decl);
        check_lines(&scope, suite, decl);
    }
}
