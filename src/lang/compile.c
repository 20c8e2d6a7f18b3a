// The checker's passes, in order, and the program that they leave.
#include "lang/checker.h"
#include "tools/passes.h"

#include <string.h>

static void check(brm_checker *checker)
{
    brm_read_files(checker);
    const brm_entry *own_try = brm_look_up(&checker->names, "try");
    bool hides_try = own_try != NULL &&
                     (own_try->form == BRM_FORM_DECORATOR || own_try->form == BRM_FORM_COMPOSITE);
    for (brm_entry *entry = checker->entries; entry != NULL && !brm_checker_gave_up(checker);
         entry = entry->next) {
        if (hides_try) {
            brm_part_finallys((brm_block_syntax *)&entry->syntax->block);
        }
        if (entry->form == BRM_FORM_ENUM) {
            brm_check_enum(checker, entry);
        } else if (entry->form == BRM_FORM_GRAPH) {
            brm_declare_tags(checker, &entry->syntax->block);
        }
    }
    brm_check_signatures(checker);
    for (brm_entry *entry = checker->entries; entry != NULL && !brm_checker_gave_up(checker);
         entry = entry->next) {
        if (entry->original != NULL) {
            brm_check_agreement(checker, entry);
        }
    }
    brm_list_fillers(checker);
    brm_check_bodies(checker);
}

static bool is_listed(const brm_entry *entry)
{
    return entry->symbol != NULL && entry->original == NULL && entry->form < BRM_FORM_CONST;
}

static void list_variables_of(brm_checker *checker, const brm_symbol *symbol)
{
    if (symbol->variable != NULL) {
        brm_list_variable(checker, (brm_variable *)symbol->variable);
    }
    for (uint32_t i = 0; i < symbol->decl.param_count; i++) {
        if (symbol->params[i]->storage == BRM_STORED_FIELD) {
            brm_list_variable(checker, (brm_variable *)symbol->params[i]);
        }
    }
}

static brm_program *assemble(brm_checker *checker)
{
    brm_program *program = brm_keep(checker, 1, sizeof *program);
    const brm_symbol **symbols = brm_keep(checker, checker->names.count, sizeof *symbols);
    const brm_aggregate **structs =
        brm_keep(checker, checker->names.count, sizeof(brm_aggregate *));
    if (program == NULL || symbols == NULL || structs == NULL) {
        return NULL;
    }
    program->name = checker->main_file->name;
    program->symbols = symbols;
    program->structs = structs;
    program->largest_aggregate = checker->largest_aggregate;
    for (const brm_entry *entry = checker->entries; entry != NULL; entry = entry->next) {
        if (entry->aggregate != NULL && entry->original == NULL) {
            structs[program->struct_count++] = entry->aggregate;
        }
        if (is_listed(entry)) {
            const char *name = entry->symbol->decl.name;
            entry->symbol->index = program->symbol_count;
            symbols[program->symbol_count++] = entry->symbol;
            brm_name_table_put(&program->symbols_by_name, &checker->kept, name, strlen(name),
                               entry->symbol);
            list_variables_of(checker, entry->symbol);
        }
    }
    const brm_variable **variables = brm_keep(checker, checker->variable_count, sizeof *variables);
    for (size_t i = 0; variables != NULL && i < checker->variable_count; i++) {
        variables[program->variable_count++] = checker->variables[i];
    }
    program->variables = variables;
    return program;
}

static bool is_sound(const brm_checker *checker)
{
    return !brm_checker_gave_up(checker) && checker->diagnostics.error_count == 0;
}

// A game leaves the tests unchecked, so that a stale one cannot stop it from loading a brain.
static brm_suite *build(brm_checker *checker, bool wants_tests)
{
    check(checker);
    if (checker->def->lint && is_sound(checker)) {
        brm_lint(checker);
    }
    brm_suite *suite = brm_keep(checker, 1, sizeof *suite);
    if (suite != NULL && (wants_tests || checker->def->lint) && !brm_checker_gave_up(checker)) {
        brm_check_tests(checker, suite);
    }
    if (suite == NULL || !is_sound(checker)) {
        return NULL;
    }
    suite->program = assemble(checker);
    return suite->program != NULL ? suite : NULL;
}

static brm_result compile(const brm_compile_def *def, bool wants_tests, brm_suite **suite)
{
    brm_compile_def settings;
    *suite = NULL;
    if (!brm_read_compile_def(&settings, def)) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_checker checker = {.def = &settings};
    checker.scratch.allocator = checker.kept.allocator = settings.allocator;
    checker.diagnostics.arena = &checker.scratch;
    brm_suite *made = build(&checker, wants_tests);
    checker.scratch.failed |= checker.kept.failed;
    brm_result result = brm_deliver_diagnostics(&checker.diagnostics, &settings);
    if (result == BRM_OK && made != NULL) {
        made->program->arena = checker.kept;
        *suite = made;
    } else {
        brm_arena_free(&checker.kept);
    }
    brm_release(&settings.allocator, checker.variables,
                checker.variable_capacity * sizeof *checker.variables);
    brm_arena_free(&checker.scratch);
    return result;
}

brm_result brm_compile(const brm_compile_def *def, brm_program **program)
{
    if (program == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_suite *suite;
    brm_result result = compile(def, false, &suite);
    *program = suite != NULL ? suite->program : NULL;
    return result;
}

brm_result brm_suite_create(const brm_compile_def *def, brm_suite **suite)
{
    return suite != NULL ? compile(def, true, suite) : BRM_ERROR_ARGUMENT;
}
