#include "tools/suite.h"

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

static brm_value evaluate(const reader *from, const brm_term *term)
{
    if (term->kind == BRM_TERM_CONSTANT) {
        return term->constant;
    }
    if (term->kind == BRM_TERM_VARIABLE) {
        const brm_decl *variable = brm_program_find(from->program, term->variable->info.name);
        brm_value value = from->read(from->context, variable);
        return value.type == term->type ? value : brm_zero(term->type);
    }
    brm_value operands[3] = {evaluate(from, term->operands[0])};
    if (term->kind != BRM_TERM_OPERATOR) {
        bool is_decided = operands[0].as_bool == (term->kind == BRM_TERM_OR);
        return is_decided ? operands[0] : evaluate(from, term->operands[1]);
    }
    for (uint32_t i = 1; i < term->operand_count; i++) {
        operands[i] = evaluate(from, term->operands[i]);
    }
    return brm_apply(term->op, operands);
}

bool brm_line_holds(const brm_test_line *line,
                    brm_value (*read)(void *context, const brm_decl *variable), void *context)
{
    if (line == NULL || line->kind != BRM_LINE_EXPECT || read == NULL) {
        return false;
    }
    const brm_checked_line *checked = (const brm_checked_line *)line;
    return evaluate(&(reader){checked->suite->program, read, context}, checked->expected).as_bool;
}
