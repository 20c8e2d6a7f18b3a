#include "tools/suite.h"

#include "program/evaluate.h"

void brm_suite_destroy(brm_suite *suite)
{
    if (suite != NULL) {
        brm_program_destroy(suite->program);
    }
}

const brm_program *brm_suite_program(const brm_suite *suite)
{
    return suite != NULL ? suite->program : NULL;
}

const brm_test *brm_suite_test(const brm_suite *suite, uint32_t index)
{
    return suite != NULL && index < suite->test_count ? &suite->tests[index].test : NULL;
}

const brm_test_line *brm_test_line_at(const brm_test *test, uint32_t index)
{
    const brm_checked_test *checked = (const brm_checked_test *)test;
    return test != NULL && index < checked->line_count ? &checked->lines[index].line : NULL;
}

const brm_test_agent *brm_test_agent_at(const brm_test *test, uint32_t index)
{
    const brm_checked_test *checked = (const brm_checked_test *)test;
    return test != NULL && index < checked->agent_count ? &checked->agents[index] : NULL;
}

typedef struct reader {
    const brm_program *program;
    brm_value (*read)(void *context, const brm_decl *variable);
    void *context;
} reader;

static brm_value read_variable(void *context, const brm_variable *variable)
{
    const reader *from = context;
    brm_value value =
        from->read(from->context, brm_program_find(from->program, variable->info.name));
    bool fits = value.type == variable->info.type &&
                (variable->info.aggregate == NULL || brm_aggregate_of(value) != NULL);
    return fits ? value : brm_blank_of(&variable->info);
}

bool brm_line_holds(const brm_test_line *line,
                    brm_value (*read)(void *context, const brm_decl *variable), void *context)
{
    if (line == NULL || line->kind != BRM_LINE_EXPECT || read == NULL) {
        return false;
    }
    const brm_checked_line *checked = (const brm_checked_line *)line;
    const brm_program *program = checked->suite->program;
    brm_arena arena = {.allocator = program->arena.allocator};
    brm_evaluation how = {&arena, read_variable, &(reader){program, read, context}, NULL};
    brm_value result;
    bool holds = brm_evaluate_term(&how, checked->expected, &result) && result.as_bool;
    brm_arena_free(&arena);
    return holds;
}
