// C converts between numbers in silence, so a type is part of each id's struct and of each field's
// name. No name of the brain's starts an identifier, so none can be a keyword or a macro.
#include "header.h"

#include "../../addons/support/values.h"
#include "../brain.h"
#include "../report.h"

typedef struct header {
    FILE *out;
    const brm_program *program;
    const char *prefix;
    cli_c_names *names;
} header;

typedef struct c_type {
    const char *word;     // in identifiers
    const char *spelling; // before a name, with its space
    const char *maker, *member, *tag;
} c_type;

static const c_type c_types[] = {
    [BRM_BOOL] = {"bool", "bool ", "brm_bool", "as_bool", "BRM_BOOL"},
    [BRM_INT] = {"int", "int32_t ", "brm_int", "as_int", "BRM_INT"},
    [BRM_FLOAT] = {"float", "float ", "brm_float", "as_float", "BRM_FLOAT"},
    [BRM_STRING] = {"string", "const char *", "brm_string", "as_string", "BRM_STRING"},
    [BRM_VEC3] = {"vec3", "brm_vec3 ", "brm_vector", "as_vec3", "BRM_VEC3"},
    [BRM_ENTITY] = {"entity", "brm_entity ", "brm_entity_value", "as_entity", "BRM_ENTITY"},
    [BRM_DURATION] = {"duration", "brm_time ", "brm_duration", "as_duration", "BRM_DURATION"},
    [BRM_ENUM] = {NULL, NULL, "brm_enum", "as_int", "BRM_ENUM"},
    [BRM_LIST] = {"list", "brm_value ", "", NULL, "BRM_LIST"},
    [BRM_STRUCT] = {"struct", "brm_value ", "", NULL, "BRM_STRUCT"},
};

// How a call names the agent, the group or the world that it is for.
typedef struct audience {
    const char *word, *parameter, *argument;
} audience;

static const audience owners[] = {
    [BRM_SCOPE_AGENT] = {"", "brm_agent agent, ", "agent"},
    [BRM_SCOPE_GROUP] = {"group_", "brm_group group, ", "group"},
    [BRM_SCOPE_WORLD] = {"world_", "", "nobody"},
};

static const audience receivers[] = {
    {"post", "brm_agent agent, ", "agent, "},
    {"post_group", "brm_group group, ", "group, "},
    {"post_all", "", ""},
};

#define TEXT(self, ...) cli_c_keep((self)->names, cli_format(__VA_ARGS__))

static const char *claim(const header *self, const char *identifier, cli_c_owner owner)
{
    cli_c_claim(self->names, identifier, owner);
    return identifier;
}

static const char *word_of(const header *self, const char *name)
{
    return cli_c_word(self->names, name);
}

static c_type c_type_of(const header *self, brm_type type, const brm_enum_info *enumeration)
{
    c_type found = c_types[type];
    if (enumeration) {
        found.word = word_of(self, enumeration->name);
        found.spelling = TEXT(self, "%s_%s ", self->prefix, found.word);
    }
    return found;
}

static const char *member_of(const header *self, const brm_param_info *field)
{
    return TEXT(self, "%s%s_%s", field->enumeration ? "enum_" : "",
                c_type_of(self, field->type, field->enumeration).word, word_of(self, field->name));
}

static void for_each(const header *self, brm_decl_kind kind,
                     void (*write)(const header *self, const brm_decl *decl))
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(self->program, i)); i++) {
        if (decl->kind == kind) {
            write(self, decl);
        }
    }
}

static void write_tree(const header *self, const brm_decl *tree)
{
    if (cli_can_be_root(tree)) {
        const cli_c_owner owner = {TEXT(self, "tree `%s`", tree->name), tree};
        fprintf(
            self->out, "#define %s %s\n",
            claim(self, TEXT(self, "%s_tree_%s", self->prefix, word_of(self, tree->name)), owner),
            cli_c_string(self->names, tree->name));
    }
}

// A program shows an enum only through the declarations that use it, so `user` gives its position.
static void write_enum(const header *self, const brm_enum_info *info, const brm_decl *user)
{
    if (!info) {
        return;
    }
    const char *type = TEXT(self, "%s_%s", self->prefix, word_of(self, info->name));
    if (!cli_c_claim(self->names, type, (cli_c_owner){TEXT(self, "enum `%s`", info->name), user})) {
        return;
    }
    fprintf(self->out, "\ntypedef enum %s {\n", type);
    for (uint32_t i = 0; i < info->member_count; i++) {
        const cli_c_owner owner = {TEXT(self, "`%s.%s`", info->name, info->members[i]), user};
        fprintf(self->out, "    %s,\n",
                claim(self, TEXT(self, "%s_%s", type, word_of(self, info->members[i])), owner));
    }
    fprintf(self->out, "} %s;\n", type);
}

// A struct has the place of each field, for brm_get_item() and brm_struct().
static void write_types(const header *self, const brm_param_info *type, const brm_decl *user)
{
    const brm_param_info *field = brm_aggregate_field(type->aggregate, 0);
    write_enum(self, type->enumeration, user);
    if (type->type == BRM_LIST) {
        write_types(self, field, user);
    }
    const char *name = brm_aggregate_name(type->aggregate);
    const char *tag =
        type->type == BRM_STRUCT ? TEXT(self, "%s_%s", self->prefix, word_of(self, name)) : NULL;
    if (!tag || !cli_c_claim(self->names, TEXT(self, "%s_field", tag),
                             (cli_c_owner){TEXT(self, "struct `%s`", name), user})) {
        return;
    }
    fprintf(self->out, "\ntypedef enum %s_field {\n", tag);
    for (uint32_t i = 0; (field = brm_aggregate_field(type->aggregate, i)); i++) {
        const cli_c_owner owner = {TEXT(self, "`%s.%s`", name, field->name), user};
        fprintf(self->out, "    %s,\n",
                claim(self, TEXT(self, "%s_%s", tag, member_of(self, field)), owner));
    }
    fprintf(self->out, "} %s_field;\n", tag);
    for (uint32_t i = 0; (field = brm_aggregate_field(type->aggregate, i)); i++) {
        write_types(self, field, user);
    }
}

static void write_all_types(const header *self)
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(self->program, i)); i++) {
        write_types(self, &TYPE_OF(decl), decl);
        for (uint32_t k = 0; k < decl->param_count; k++) {
            write_types(self, brm_decl_param(decl, k), decl);
        }
    }
}

// Such as "group_int".
static const char *kind_of(const header *self, const brm_decl *var)
{
    return TEXT(self, "%s%s", owners[var->scope].word,
                c_type_of(self, var->type, var->enumeration).word);
}

static void write_accessors(const header *self, const brm_decl *var)
{
    static const char *const scopes[] = {"agent", "group", "world"};
    const char *kind = kind_of(self, var);
    const char *id = TEXT(self, "%s_%s_var", self->prefix, kind);
    const cli_c_owner owner = {
        TEXT(self, "the %s variables of %s `%s`", scopes[var->scope],
             var->enumeration ? "enum" : "type",
             var->enumeration ? var->enumeration->name : brm_type_name(var->type)),
        var};
    if (!cli_c_claim(self->names, id, owner)) {
        return;
    }
    const c_type type = c_type_of(self, var->type, var->enumeration);
    const audience *whose = &owners[var->scope];
    const char *api = var->scope == BRM_SCOPE_GROUP ? "brm_group" : "brm";
    const char *nobody = var->scope == BRM_SCOPE_WORLD ? "    brm_agent nobody = {0, 0};\n" : "";
    FILE *out = self->out;

    fprintf(out, "\ntypedef struct %s {\n    brm_var var;\n} %s;\n", id, id);
    fprintf(out,
            "\nstatic inline brm_result %s(brm_world *world, %s%s id, %svalue)\n{\n%s"
            "    return %s_set(world, %s, id.var, %s(%svalue));\n}\n",
            claim(self, TEXT(self, "%s_set_%s", self->prefix, kind), owner), whose->parameter, id,
            type.spelling, nobody, api, whose->argument, type.maker,
            var->enumeration ? "(int32_t)" : "");

    // A reload can give a variable another type, or an enum more members.
    const char *is_unknown = "";
    const char *cast = "";
    if (var->enumeration) {
        is_unknown = TEXT(self, " || got.as_int >= %u", var->enumeration->member_count);
        cast = TEXT(self, "(%s_%s)", self->prefix, type.word);
    }
    fprintf(
        out,
        "\nstatic inline brm_result %s(brm_world *world, %s%s id, %s*value)\n{\n%s"
        "    brm_value got;\n"
        "    brm_result result = value ? %s_get(world, %s, id.var, &got) : BRM_ERROR_ARGUMENT;\n"
        "    if (result != BRM_OK || got.type != %s%s) {\n"
        "        return result != BRM_OK ? result : BRM_ERROR_TYPE;\n"
        "    }\n"
        "    *value = %sgot%s%s;\n"
        "    return BRM_OK;\n}\n",
        claim(self, TEXT(self, "%s_get_%s", self->prefix, kind), owner), whose->parameter, id,
        type.spelling, nobody, api, whose->argument, type.tag, is_unknown, cast,
        type.member ? "." : "", type.member ? type.member : "");
}

static const char *keyword_of(const brm_decl *decl)
{
    return decl->kind == BRM_DECL_VAR ? "var" : "event";
}

static const char *id_of(const header *self, const brm_decl *decl)
{
    return TEXT(self, "%s_%s", keyword_of(decl), word_of(self, decl->name));
}

static void write_id(const header *self, const brm_decl *decl)
{
    const char *type = decl->kind == BRM_DECL_VAR
                           ? TEXT(self, "%s_%s_var", self->prefix, kind_of(self, decl))
                           : "brm_event";
    const char *id = id_of(self, decl);
    claim(self, TEXT(self, "%s_ids.%s", self->prefix, id),
          (cli_c_owner){TEXT(self, "%s `%s`", keyword_of(decl), decl->name), decl});
    fprintf(self->out, "    %s %s;\n", type, id);
}

static void write_lookup(const header *self, const brm_decl *decl)
{
    const char *id =
        TEXT(self, "found.%s%s", id_of(self, decl), decl->kind == BRM_DECL_VAR ? ".var" : "");
    fprintf(self->out,
            "    %s = brm_find_%s(world, %s);\n    is_missing = is_missing || %s.id == 0;\n", id,
            keyword_of(decl), cli_c_string(self->names, decl->name), id);
}

static bool has_ids(const brm_program *program)
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(program, i)); i++) {
        if (decl->kind == BRM_DECL_VAR || decl->kind == BRM_DECL_EVENT) {
            return true;
        }
    }
    return false;
}

static void write_ids(const header *self)
{
    FILE *out = self->out;
    const char *prefix = self->prefix;
    bool is_empty = !has_ids(self->program);
    fprintf(out, "\n/// The variables and events of the brain, in one world.\n");
    fprintf(out, "typedef struct %s_ids {\n%s", prefix, is_empty ? "    char none;\n" : "");
    for_each(self, BRM_DECL_VAR, write_id);
    for_each(self, BRM_DECL_EVENT, write_id);
    fprintf(out, "} %s_ids;\n", prefix);

    fprintf(
        out,
        "\n/// Has the world run the compiled code, and finds the ids. Call it after brm_load().\n"
        "/// BRM_ERROR_NOT_FOUND means that no loaded brain declares one of the names.\n"
        "static inline brm_result %s_attach(brm_world *world, %s_ids *ids)\n{\n"
        "    %s_ids found%s;\n"
        "    bool is_missing = false;\n",
        prefix, prefix, prefix, is_empty ? " = {0}" : "");
    for_each(self, BRM_DECL_VAR, write_lookup);
    for_each(self, BRM_DECL_EVENT, write_lookup);
    fprintf(out,
            "    brm_result result = !world || !ids ? BRM_ERROR_ARGUMENT\n"
            "                        : is_missing   ? BRM_ERROR_NOT_FOUND\n"
            "                                       : brm_use_compiled(world, &%s_compiled);\n"
            "    if (result == BRM_OK) {\n"
            "        *ids = found;\n"
            "    }\n"
            "    return result;\n}\n",
            prefix);
}

static void write_fields(const header *self, const brm_decl *event, const char *type)
{
    fprintf(self->out, "\ntypedef struct %s {\n", type);
    for (uint32_t i = 0; i < event->param_count; i++) {
        const brm_param_info *field = brm_decl_param(event, i);
        const char *member = member_of(self, field);
        claim(self, TEXT(self, "%s.%s", type, member),
              (cli_c_owner){TEXT(self, "`%s.%s`", event->name, field->name), event});
        fprintf(self->out, "    %s%s;%s\n",
                c_type_of(self, field->type, field->enumeration).spelling, member,
                field->has_default ? " ///< Always sent: its default is not applied." : "");
    }
    fprintf(self->out, "} %s;\n", type);
}

static void write_values(const header *self, const brm_decl *event)
{
    fputs("    const brm_value values[] = {\n", self->out);
    for (uint32_t i = 0; i < event->param_count; i++) {
        const brm_param_info *field = brm_decl_param(event, i);
        fprintf(self->out, "        %s(%sdata.%s),\n", c_types[field->type].maker,
                field->enumeration ? "(int32_t)" : "", member_of(self, field));
    }
    fputs("    };\n", self->out);
}

static void write_posts(const header *self, const brm_decl *event)
{
    const cli_c_owner owner = {TEXT(self, "event `%s`", event->name), event};
    const char *word = word_of(self, event->name);
    const char *data = "";
    if (event->param_count > 0) {
        const char *type = claim(self, TEXT(self, "%s_%s_data", self->prefix, word), owner);
        write_fields(self, event, type);
        data = TEXT(self, ", %s data", type);
    }
    for (const audience *to = receivers; to < receivers + sizeof receivers / sizeof *receivers;
         to++) {
        fprintf(self->out,
                "\nstatic inline brm_result %s(brm_world *world, %sconst %s_ids *ids%s)\n{\n",
                claim(self, TEXT(self, "%s_%s_%s", self->prefix, to->word, word), owner),
                to->parameter, self->prefix, data);
        if (*data) {
            write_values(self, event);
        }
        fprintf(self->out, "    return brm_%s(world, %sids->%s, %s, %u);\n}\n", to->word,
                to->argument, id_of(self, event), *data ? "values" : "NULL", event->param_count);
    }
}

bool cli_write_header(FILE *out, const brm_program *program, const char *prefix, cli_c_names *names)
{
    static const char *const fixed[] = {"ids", "attach", "compiled"};
    const header self = {out, program, prefix, names};
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        claim(&self, TEXT(&self, "%s_%s", prefix, fixed[i]),
              (cli_c_owner){"a name that every header has", NULL});
    }
    fprintf(out,
            "#ifndef BRM_BUILT_%s_H\n#define BRM_BUILT_%s_H\n\n"
            "#include <bramble/compiled.h>\n#include <bramble/world.h>\n\n"
            "BRM_API const brm_compiled %s_compiled;\n\n"
            "/// Names for brm_load().\n",
            prefix, prefix, prefix);
    for_each(&self, BRM_DECL_TREE, write_tree);
    for_each(&self, BRM_DECL_GRAPH, write_tree);
    write_all_types(&self);
    for_each(&self, BRM_DECL_VAR, write_accessors);
    write_ids(&self);
    for_each(&self, BRM_DECL_EVENT, write_posts);
    fputs("\n#endif\n", out);
    return !names->has_clash;
}
