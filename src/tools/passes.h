// The passes that brm_compile() adds to the checker's own when it is asked to.
#ifndef BRM_TOOLS_PASSES_H
#define BRM_TOOLS_PASSES_H

#include "lang/checker.h"
#include "tools/suite.h"

// lint.c: for a brain with no errors.
void brm_lint(brm_checker *checker);

// check_test.c
void brm_check_tests(brm_checker *checker, brm_suite *suite);

#endif
