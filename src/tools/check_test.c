// Tests written in a brain. The nodes that they name are looked up when they are run.
#include "tools/passes.h"

#include <string.h>

#define MAX_STEPS 1000000
#define DEFAULT_STEP (100 * BRM_MILLISECOND)
#define LONGEST_STEP (3600 * BRM_SECOND)

typedef struct test_scope {
    brm_checker *checker;
    brm_checked_test *test;
    uint32_t steps;
    const brm_node_syntax *node;
    brm_checked_line *checked;
    brm_test_line *line;
} test_scope;

static brm_value constant(brm_checker *checker, const brm_expr_syntax *expr, brm_typing wanted)
{
    const brm_term *term = brm_check_constant(checker, expr, wanted, "a value in a test");
    return term != NULL ? term->constant : brm_zero(BRM_NONE);
}

// The argument of something that takes one; NULL if it is absent or there are others.
static const brm_expr_syntax *only_arg(brm_checker *checker, const brm_word *callee,
                                       const brm_arg_syntax *args, const char *name)
{
    const char *const params[] = {name, NULL};
    const brm_expr_syntax *given = NULL;
    return brm_match_args(checker, callee, args, params, 1, &given) ? given : NULL;
}

static void check_set(const test_scope *self)
{
    brm_checker *checker = self->checker;
    const brm_variable *variable = brm_check_writable(checker, &self->node->subject);
    if (self->node->op != BRM_TOKEN_ASSIGN) {
        brm_complain(&checker->diagnostics, &self->node->span, "misplaced",
                     "a test cannot use `%s`", brm_token_spelling(self->node->op));
        brm_hint(&checker->diagnostics, "give the whole value, with `=`");
    } else if (variable != NULL) {
        const brm_entry *entry = brm_look_up(&checker->names, variable->info.name);
        brm_typing wanted = {variable->info.type, variable->info.enumeration};
        self->line->kind = BRM_LINE_SET;
        self->line->decl = entry != NULL ? &entry->symbol->decl : NULL;
        self->line->value = constant(checker, self->node->value, wanted);
    }
}

// Only the `out` parameters may be given, or only the others. With `fills`, none may be missing.
static void check_values(const test_scope *self, const brm_entry *owner, bool are_out, bool fills)
{
    brm_checker *checker = self->checker;
    const brm_word *name = &self->node->subject;
    const brm_symbol *symbol = owner->symbol;
    const brm_expr_syntax *given[BRM_MAX_PARAMS] = {NULL};
    brm_value *values = brm_keep(checker, symbol->decl.param_count, sizeof *values);
    if (values == NULL || !brm_is_ready(checker, owner, &name->span) ||
        !brm_match_args(checker, name, self->node->args, owner->param_names, 0, given)) {
        return;
    }
    for (uint32_t i = 0; i < symbol->decl.param_count; i++) {
        const brm_variable *param = symbol->params[i];
        brm_typing wanted = {param->info.type, param->info.enumeration};
        if (given[i] != NULL && param->info.is_out != are_out) {
            brm_complain(&checker->diagnostics, &given[i]->span, "misplaced",
                         "`%s` is %s `out` parameter", param->info.name, are_out ? "not an" : "an");
            brm_hint(&checker->diagnostics,
                     "`script` gives what a leaf writes, and `expect` what it was given");
        } else if (given[i] != NULL && wanted.type != BRM_NONE) {
            values[i] = constant(checker, given[i], wanted);
        } else if (fills && param->initial != NULL) {
            values[i] = param->initial->constant;
        }
    }
    self->line->args = fills || self->node->args != NULL ? values : NULL;
}

static void check_post(const test_scope *self)
{
    const brm_entry *event = brm_check_event(self->checker, &self->node->subject, false);
    if (self->node->audience.text != NULL) {
        brm_complain(&self->checker->diagnostics, &self->node->audience.span, "misplaced",
                     "a test has only one agent to post to");
        brm_hint(&self->checker->diagnostics, "leave out `to %s`", self->node->audience.text);
    } else if (event != NULL) {
        self->line->kind = BRM_LINE_POST;
        self->line->decl = &event->symbol->decl;
        check_values(self, event, false, true);
    }
}

static void take_steps(test_scope *self, int64_t count)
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

static void check_step(test_scope *self, bool is_wait)
{
    const brm_node_syntax *node = self->node;
    if (!is_wait && node->args == NULL) {
        take_steps(self, 1);
        return;
    }
    const brm_expr_syntax *arg =
        only_arg(self->checker, &node->keyword, node->args, is_wait ? "time" : "count");
    brm_value value = constant(self->checker, arg, BRM_TYPING(is_wait ? BRM_DURATION : BRM_INT));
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
    return form >= BRM_FORM_CONDITION && form <= BRM_FORM_TASK;
}

static bool is_deed(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form == BRM_FORM_ACTION || form == BRM_FORM_TASK;
}

static void check_script(const test_scope *self)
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
    check_values(self, leaf, true, false);
    if (!is_deed(leaf)) {
        self->line->value =
            constant(checker, node->value, (brm_typing){decl->type, decl->enumeration});
        return;
    }
    int first = leaf->form == BRM_FORM_TASK ? BRM_READY : BRM_SUCCESS;
    int choice = brm_check_word(checker, node->value, results + first);
    self->line->status = (brm_status)(choice < 0 ? 0 : first + choice);
}

static bool reads_only_variables(const brm_term *term)
{
    if (term->kind == BRM_TERM_CALL || term->kind == BRM_TERM_HOLD ||
        term->kind == BRM_TERM_CHANCE ||
        (term->kind == BRM_TERM_VARIABLE && term->variable->storage > BRM_STORED_WORLD)) {
        return false;
    }
    for (uint32_t i = 0; i < term->operand_count; i++) {
        if (!reads_only_variables(term->operands[i])) {
            return false;
        }
    }
    return true;
}

static void check_expected_value(const test_scope *self)
{
    const brm_expr_syntax *expr = self->node->value;
    const brm_term *term = brm_check_as(self->checker, expr, BRM_TYPING(BRM_BOOL));
    if (term != NULL && !reads_only_variables(term)) {
        brm_complain(&self->checker->diagnostics, &expr->span, "misplaced",
                     "an expectation can read only variables and constants");
        brm_hint(&self->checker->diagnostics, "to ask about a node or state, write "
                                              "`expect running name` or `expect ran name`");
    }
    self->line->kind = BRM_LINE_EXPECT;
    self->checked->expected = term;
}

static void check_expected_node(const test_scope *self)
{
    static const char *const verbs[] = {"running", "ran",   "succeeded", "failed",
                                        "stopped", "never", NULL};
    brm_checker *checker = self->checker;
    const brm_node_syntax *node = self->node;
    brm_test_line *line = self->line;
    int verb = brm_check_choice(checker, &node->verb, verbs);
    line->kind = (brm_line_kind)(BRM_LINE_RUNNING + (verb < 0 ? 0 : verb));
    line->is_negated = node->is_negated;
    line->name = brm_keep_string(checker, node->label.text ? node->label.text : node->subject.text);
    if (verb >= 0 && line->kind != BRM_LINE_NEVER && self->steps == 0) {
        brm_complain(&checker->diagnostics, &node->span, "misplaced",
                     "no node can have run yet, since the test has taken no step");
        brm_hint(&checker->diagnostics, "put `step` or `wait(...)` before it");
    } else if (line->kind == BRM_LINE_NEVER && line->is_negated) {
        brm_complain(&checker->diagnostics, &node->span, "syntax", "`never` cannot take `not`");
        brm_hint(&checker->diagnostics, "write `expect ran %s`", line->name);
    }
    const brm_entry *leaf =
        node->args == NULL
            ? NULL
            : brm_check_reference(checker, &node->subject, is_deed, "a task or action", "task");
    if (leaf != NULL) {
        line->decl = &leaf->symbol->decl;
        check_values(self, leaf, false, false);
    }
}

static void check_line(test_scope *self)
{
    static const char *const keywords[] = {"set", "post", "step", "wait", "script", "expect", NULL};
    enum {
        SET,
        POST,
        STEP,
        WAIT,
        SCRIPT,
        EXPECT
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
    } else if (keyword == SET) {
        check_set(self);
    } else if (keyword == POST) {
        check_post(self);
    } else if (keyword == SCRIPT) {
        check_script(self);
    } else if (keyword != EXPECT) {
        check_step(self, keyword == WAIT);
    } else if (node->value != NULL) {
        check_expected_value(self);
    } else {
        check_expected_node(self);
    }
}

static void check_options(brm_checker *checker, brm_test *test, const brm_decl_syntax *syntax)
{
    static const char *const options[] = {"step", "seed", NULL};
    const brm_expr_syntax *given[2] = {NULL, NULL};
    brm_match_args(checker, &(brm_word){"test", syntax->span}, syntax->options, options, 0, given);
    brm_value step = constant(checker, given[0], BRM_TYPING(BRM_DURATION));
    bool is_in_range = step.as_duration > 0 && step.as_duration <= LONGEST_STEP;
    if (step.type != BRM_NONE && !is_in_range) {
        brm_complain(&checker->diagnostics, &given[0]->span, "out-of-range",
                     "a step lasts from `1us` to `1h`");
        brm_hint(&checker->diagnostics, "give the game's own, such as `20ms`");
    }
    test->step = is_in_range ? step.as_duration : DEFAULT_STEP;
    test->seed = (uint32_t)constant(checker, given[1], BRM_TYPING(BRM_INT)).as_int;
}

static bool has_body(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form == BRM_FORM_TREE || form == BRM_FORM_GRAPH;
}

static bool needs_no_arguments(const brm_entry *entry)
{
    for (const brm_var_syntax *param = entry->syntax->params; param != NULL; param = param->next) {
        if (!param->is_out && param->value == NULL) {
            return false;
        }
    }
    return true;
}

// The file's own declarations come last, so they win.
static const brm_entry *default_subject(const brm_checker *checker)
{
    const brm_entry *found = NULL;
    for (const brm_entry *entry = checker->entries; entry != NULL; entry = entry->next) {
        if (!has_body(entry) || !needs_no_arguments(entry)) {
            continue;
        }
        if (strcmp(entry->name, "main") == 0) {
            return entry;
        }
        bool outranks = found == NULL || entry->form <= found->form ||
                        entry->syntax->span.file != found->syntax->span.file;
        found = outranks ? entry : found;
    }
    return found;
}

static const char *check_subject(brm_checker *checker, const brm_decl_syntax *syntax,
                                 const brm_entry *subject)
{
    const brm_node_syntax *named = syntax->with;
    if (named != NULL) {
        subject =
            brm_check_reference(checker, &named->keyword, has_body, "a tree or graph", "tree");
    }
    if (named != NULL && subject != NULL && (named->args != NULL || !needs_no_arguments(subject))) {
        brm_complain(&checker->diagnostics, &named->span, "missing-argument",
                     "a test cannot give `%s` arguments", subject->name);
        brm_hint(&checker->diagnostics, "test a small tree that calls it: `tree trial { %s(...) }`",
                 subject->name);
    } else if (named == NULL && subject == NULL && !checker->lacks_a_file) {
        brm_complain(&checker->diagnostics, &syntax->head.name.span, "unknown-name",
                     "there is no tree for this test to run");
        brm_hint(&checker->diagnostics, "`import` the brain, or write a tree with no parameters");
    }
    return subject != NULL ? subject->symbol->decl.name : "";
}

static void check_lines(test_scope *self, const brm_suite *suite, const brm_decl_syntax *syntax)
{
    brm_checker *checker = self->checker;
    brm_checked_test *test = self->test;
    size_t errors = checker->diagnostics.error_count;
    bool expects = false;
    test->lines = brm_keep(checker, syntax->block.count, sizeof *test->lines);
    for (self->node = syntax->block.first; self->node != NULL && !brm_checker_gave_up(checker);
         self->node = self->node->next) {
        brm_span head = brm_span_until(self->node->span, self->node->head_end);
        self->checked = &test->lines[test->line_count++];
        self->checked->suite = suite;
        self->line = &self->checked->line;
        self->line->position = brm_span_position(&head);
        self->line->text = brm_on_one_line(&checker->kept, &head);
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
    const brm_entry *subject = count > 0 ? default_subject(checker) : NULL;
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
        test->test.tree = check_subject(checker, decl, subject);
        check_options(checker, &test->test, decl);
        check_lines(&(test_scope){.checker = checker, .test = test}, suite, decl);
    }
}
