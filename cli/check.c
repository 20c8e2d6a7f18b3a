// `bramble check`: a brain's errors, warnings and costs.
#include <inttypes.h>
#include <string.h>

#include "brain.h"
#include "command.h"
#include "report.h"
#include "stand_ins.h"

enum {
    OPTION_COST
};

static bool is_guard(const brm_node_info *node)
{
    return strcmp(node->kind, "task") != 0 && strcmp(node->kind, "action") != 0;
}

static void print_poll(const brm_node_info *node)
{
    fputs("  ", stdout);
    cli_print_escaped(stdout, node->position.file);
    printf(":%u:%u: ", node->position.line, node->position.column);
    cli_print_escaped(stdout, node->text);
    fputs(is_guard(node) ? " polls the game" : " may be tried", stdout);
    if (node->period == 0) {
        puts(" every step");
    } else if (node->period % BRM_MILLISECOND == 0) {
        printf(" every %" PRId64 "ms\n", node->period / BRM_MILLISECOND);
    } else {
        printf(" every %" PRId64 "us\n", node->period);
    }
}

static bool print_tree_cost(brm_world *world, const brm_program *program, const brm_decl *decl)
{
    brm_tree tree;
    brm_tree_info info = {.size = sizeof info};
    if (brm_load(world, program, decl->name, &tree) != BRM_OK ||
        brm_describe_tree(world, tree, &info) != BRM_OK) {
        cli_error_at(decl->position, "%s", brm_last_error(world));
        return false;
    }
    cli_print_escaped(stdout, decl->position.file);
    printf(":%u: %s %s: %u bytes an agent, %u nodes\n", decl->position.line,
           decl->kind == BRM_DECL_TREE ? "tree" : "graph", decl->name, info.bytes_per_agent,
           info.node_count);
    bool polls = false;
    brm_node_info node = {.size = sizeof node};
    for (brm_node i = 0; brm_describe_node(world, tree, i, &node) == BRM_OK; i++) {
        if (node.polls) {
            print_poll(&node);
            polls = polls || is_guard(&node);
        }
    }
    if (!polls) {
        puts("  no guard polls the game");
    }
    return true;
}

static bool print_costs(const brm_program *program)
{
    cli_stage stage;
    bool is_fine = cli_open_stage(&stage, program, NULL, NULL);
    const brm_decl *decl;
    for (uint32_t i = 0; is_fine && (decl = brm_program_decl(program, i)); i++) {
        if (!decl->is_imported && cli_can_be_root(decl)) {
            is_fine = print_tree_cost(stage.world, program, decl);
        }
    }
    cli_close_stage(&stage);
    return is_fine;
}

static cli_exit run(const cli_args *args)
{
    cli_exit status = CLI_OK;
    for (int i = 0; i < args->operand_count; i++) {
        brm_program *program = cli_compile_file(args->operands[i], true);
        if (!program || (args->values[OPTION_COST] && !print_costs(program))) {
            status = CLI_BAD_INPUT;
        }
        brm_program_destroy(program);
    }
    return status;
}

const cli_command cli_check_command = {
    .name = "check",
    .summary = "Report the errors in brains, and what is probably wrong",
    .usage = "[--cost] FILE...",
    .details = "Prints nothing for a clean file. Warnings alone leave the exit status 0.\n",
    .options = {[OPTION_COST] = {"cost", NULL,
                                 "print each tree's bytes an agent, and the guards that poll"}},
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .run = run,
};
