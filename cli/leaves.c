// `bramble leaves`: C stubs for a brain's leaves.
#include <stdlib.h>

#include "../addons/support/values.h"
#include "brain.h"
#include "build/c_names.h"
#include "command.h"
#include "report.h"

// One function of a stub.
typedef struct callback {
    const char *name; // of its field in the def, which also starts the function's name
    const char *result, *parameter;
    const char *body;
} callback;

#define STOP                                                              \
    {                                                                     \
        "stop", "void", ", brm_stop_reason reason", "    (void)reason;\n" \
    }

static const struct {
    const char *keyword;
    bool has_def;
    callback callbacks[4];
} kinds[] = {
    [BRM_DECL_CONDITION] = {"condition", false, {{"ask", "bool", "", "    return false;\n"}}},
    [BRM_DECL_QUERY] = {"query", false, {{"ask", "brm_value", "", ""}}},
    [BRM_DECL_ACTION] = {"action", false, {{"do", "bool", "", "    return true;\n"}}},
    [BRM_DECL_TASK] = {"task",
                       true,
                       {{"start", "void", "", ""},
                        {"update", "brm_status", "",
                         "    return BRM_RUNNING; // or BRM_SUCCESS, BRM_FAILURE or brm_sleep()\n"},
                        STOP}},
    [BRM_DECL_DECORATOR] =
        {"decorator",
         true,
         {{"before", "brm_status", "", "    return BRM_RUNNING; // enters the child\n"},
          {"after", "brm_status", ", brm_status child_result", "    return child_result;\n"}}},
    [BRM_DECL_COMPOSITE] =
        {"composite",
         true,
         {{"choose", "brm_status", ", brm_choice *choice",
           "    if (choice->result == BRM_FAILURE) {\n"
           "        return BRM_FAILURE;\n"
           "    }\n"
           "    choice->child += choice->result == BRM_SUCCESS; // as a sequence does\n"
           "    return choice->child < choice->child_count ? BRM_RUNNING : BRM_SUCCESS;\n"}}},
};

static const struct {
    const char *member, *zero;
} types[] = {
    [BRM_BOOL] = {".as_bool", "brm_bool(false)"},
    [BRM_INT] = {".as_int", "brm_int(0)"},
    [BRM_FLOAT] = {".as_float", "brm_float(0)"},
    [BRM_STRING] = {".as_string", "brm_string(\"\")"},
    [BRM_VEC3] = {".as_vec3", "brm_vector((brm_vec3){0, 0, 0})"},
    [BRM_ENTITY] = {".as_entity", "brm_entity_value(0)"},
    [BRM_DURATION] = {".as_duration", "brm_duration(0)"},
    [BRM_ENUM] = {".as_int", "brm_enum(0)"},
    [BRM_LIST] = {", for brm_count_items() and brm_get_item()", "brm_list(NULL, 0)"},
    [BRM_STRUCT] = {", for brm_get_item()", "brm_struct(NULL, 0)"},
};

static const char *signature_of(cli_c_names *names, const brm_decl *leaf)
{
    brm_buffer text = {0};
    add_words(&text, leaf->name, "(", "");
    for (uint32_t i = 0; i < leaf->param_count; i++) {
        const brm_param_info *param = brm_decl_param(leaf, i);
        add_words(&text, i > 0 ? ", " : "", param->is_out ? "out " : "", param->name);
        add_words(&text, ": ", name_of_type(param), "");
    }
    brm_buffer_add_string(&text, ")");
    return cli_c_keep(names, cli_must(text.failed ? NULL : text.bytes));
}

static const char *function_of(cli_c_names *names, const brm_decl *leaf, const callback *which)
{
    return cli_c_keep(names, cli_format("%s_%s", which->name, cli_c_word(names, leaf->name)));
}

static void print_parameters(FILE *out, const brm_decl *leaf)
{
    for (uint32_t i = 0; i < leaf->param_count; i++) {
        const brm_param_info *param = brm_decl_param(leaf, i);
        if (param->is_out) {
            fprintf(out, "    // %s: brm_output(call, %u, %s)\n", param->name, i,
                    types[param->type].zero);
        } else {
            fprintf(out, "    // %s: call->args[%u]%s\n", param->name, i,
                    types[param->type].member);
        }
    }
}

static void print_stub(FILE *out, cli_c_names *names, const brm_decl *leaf)
{
    const callback *first = kinds[leaf->kind].callbacks;
    fprintf(out, "\n// %s %s", kinds[leaf->kind].keyword, signature_of(names, leaf));
    for (const callback *each = first; each->name; each++) {
        const char *function = function_of(names, leaf, each);
        cli_c_claim(names, function,
                    (cli_c_owner){cli_c_keep(names, cli_format("`%s`", leaf->name)), leaf});
        fprintf(out, "\nstatic %s %s(const brm_call *call%s)\n{\n", each->result, function,
                each->parameter);
        if (each == first) {
            print_parameters(out, leaf);
        }
        fprintf(out, "    (void)call;\n%s", each->body);
        if (leaf->kind == BRM_DECL_QUERY) {
            fprintf(out, "    return %s;\n", types[leaf->type].zero);
        }
        fputs("}\n", out);
    }
}

static void print_binding(FILE *out, cli_c_names *names, const brm_decl *leaf)
{
    const char *keyword = kinds[leaf->kind].keyword;
    const callback *each = kinds[leaf->kind].callbacks;
    fprintf(out, "    if (brm_bind_%s(world, %s, ", keyword,
            cli_c_string(names, signature_of(names, leaf)));
    if (kinds[leaf->kind].has_def) {
        fprintf(out, "&(brm_%s_def){\n            .size = sizeof(brm_%s_def),\n", keyword, keyword);
        for (; each->name; each++) {
            fprintf(out, "            .%s = %s,\n", each->name, function_of(names, leaf, each));
        }
        fputs("        }", out);
    } else {
        fprintf(out, "%s, NULL", function_of(names, leaf, each));
    }
    fputs(") != BRM_OK) {\n        return false;\n    }\n", out);
}

static void print_each(FILE *out, cli_c_names *names, const brm_program *program,
                       void (*print)(FILE *out, cli_c_names *names, const brm_decl *leaf))
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        if (decl->kind >= BRM_DECL_CONDITION && !cli_is_built_in_leaf(decl)) {
            print(out, names, decl);
        }
    }
}

static cli_exit run(const cli_args *args)
{
    brm_program *program = cli_compile_file(args->operands[0], false);
    if (!program) {
        return CLI_BAD_INPUT;
    }
    cli_c_names names = {0};
    cli_text text;
    FILE *out = cli_open_text(&text);
    fputs("#include <bramble/bramble.h>\n", out);
    print_each(out, &names, program, print_stub);
    fputs("\n// Call it before brm_load(). If it fails, brm_last_error() says why.\n"
          "bool bind_leaves(brm_world *world)\n{\n    (void)world;\n",
          out);
    print_each(out, &names, program, print_binding);
    fputs("    return true;\n}\n", out);
    cli_close_text(&text);
    cli_exit status = names.has_clash ? CLI_BAD_INPUT : CLI_OK;
    fputs(status == CLI_OK ? text.bytes : "", stdout);
    free(text.bytes);
    cli_c_names_free(&names);
    brm_program_destroy(program);
    return status;
}

const cli_command cli_leaves_command = {
    .name = "leaves",
    .summary = "Print C stubs for the leaves that a brain declares",
    .usage = "FILE",
    .details =
        "They compile as they are, with a function that binds them all. Leaves of the imports\n"
        "that are built in, such as \"creatures\", are left out.\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
