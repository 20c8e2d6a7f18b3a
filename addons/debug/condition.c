// A breakpoint's condition. The compiler reads it as the `expect` of a test, in a brain that
// declares just the variables of the running one.
#include <stdio.h>
#include <string.h>

#include "session.h"

static void declare_variables(brm_buffer *text, const brm_program *program)
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)) != NULL; i++) {
        if (decl->kind == BRM_DECL_VAR) {
            declare_type(text, &TYPE_OF(decl));
            add_words(text, "var ", decl->name, ": ");
            add_words(text, name_of_type(&TYPE_OF(decl)), "\n", "");
        }
    }
}

static void keep_problem(void *context, const brm_diagnostic *found)
{
    brm_condition *condition = context;
    if (found->severity == BRM_SEVERITY_ERROR && condition->problem[0] == '\0') {
        snprintf(condition->problem, sizeof condition->problem, "%s%s%s", found->message,
                 *found->hint != '\0' ? "; " : "", found->hint);
    }
}

static const brm_test_line *line_of(const brm_condition *condition, uint32_t index)
{
    return brm_test_line_at(brm_suite_test(condition->suite, 0), index);
}

bool brm_compile_condition(brm_condition *condition, brm_world *world, brm_tree tree)
{
    brm_suite_destroy(condition->suite);
    condition->suite = NULL;
    condition->problem[0] = '\0';
    brm_tree_info info = {.size = sizeof info};
    if (condition->text[0] == '\0' || brm_describe_tree(world, tree, &info) != BRM_OK) {
        return true;
    }
    brm_buffer text = {0};
    declare_variables(&text, info.program);
    brm_buffer_add_string(&text, "tree ");
    brm_buffer_add_string(&text, info.name);
    brm_buffer_add_string(&text, " { idle }\ntest \"condition\" { step\nexpect true and (");
    brm_buffer_add_string(&text, condition->text);
    brm_buffer_add_string(&text, "\n) }\n");
    const brm_compile_def def = {.size = sizeof def,
                                 .source = {"condition", brm_buffer_string(&text), 0},
                                 .report = keep_problem,
                                 .context = condition};
    if (brm_suite_create(&def, &condition->suite) == BRM_OK &&
        (line_of(condition, 2) != NULL || brm_suite_test(condition->suite, 1) != NULL)) {
        brm_suite_destroy(condition->suite);
        condition->suite = NULL;
    }
    if (condition->suite == NULL && condition->problem[0] == '\0') {
        snprintf(condition->problem, sizeof condition->problem,
                 "a condition is one expression of variables, such as `health < 3`");
    }
    brm_buffer_free(&text);
    return condition->suite != NULL;
}

typedef struct subject {
    brm_world *world;
    brm_agent agent;
} subject;

static brm_value read_variable(void *context, const brm_decl *variable)
{
    const subject *of = context;
    brm_value value = variable->aggregate != NULL ? brm_aggregate_zero(variable->aggregate)
                                                  : zero_of_type(variable->type);
    brm_get(of->world, of->agent, brm_find_var(of->world, variable->name), &value);
    return value;
}

bool brm_condition_holds(const brm_condition *condition, brm_world *world, brm_agent agent)
{
    return condition->suite == NULL ||
           brm_line_holds(line_of(condition, 1), read_variable, &(subject){world, agent});
}
