// Types and members are in PascalCase, and fields and parameters in camelCase, so the two kinds
// cannot clash. A name of our own that a brain's could meet ends in `_`.
#include "csharp.h"

#include <stdarg.h>
#include <string.h>

#include "../../addons/support/values.h"
#include "../brain.h"
#include "../files.h"
#include "../report.h"
#include "csharp_words.h"

#define TEXT(self, ...) cli_c_keep((self)->words.names, cli_format(__VA_ARGS__))
#define OURS "global::Bramble."

typedef struct writer {
    FILE *out;
    const brm_program *program;
    cli_csharp words;
    int depth;
    bool has_just_opened;
    brm_buffer enums; // a line for each, for Register()
} writer;

// The parameters of a declaration, or the fields of a struct.
typedef struct fields {
    const brm_decl *decl; // for a struct, one that uses it
    const brm_aggregate *aggregate;
    const char *owner; // as the brain names it
} fields;

__attribute__((format(printf, 2, 3))) static void line(writer *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(self->out, "%*s", 4 * self->depth, "");
    vfprintf(self->out, format, values);
    fputc('\n', self->out);
    va_end(values);
    self->has_just_opened = false;
}

static void gap(const writer *self)
{
    fputs(self->has_just_opened ? "" : "\n", self->out);
}

static void open_block(writer *self)
{
    line(self, "{");
    self->depth++;
    self->has_just_opened = true;
}

static void close_block(writer *self)
{
    self->depth--;
    line(self, "}");
}

static const char *quoted(const writer *self, const char *text)
{
    return cli_csharp_string(&self->words, text);
}

static const char *type_of(const writer *self, const brm_param_info *type)
{
    return cli_csharp_type(&self->words, type);
}

static const char *camel(const writer *self, const brm_param_info *field)
{
    return cli_csharp_camel(&self->words, field->name);
}

// Whether nothing in `scope` had the name yet. A clash is printed.
static bool claim(const writer *self, const char *scope, const char *name, const char *what,
                  const brm_decl *decl)
{
    return cli_c_claim(self->words.names, TEXT(self, "%s.%s", scope, name),
                       (cli_c_owner){what, decl});
}

static const char *member_for(const writer *self, const char *scope, const brm_decl *decl)
{
    const char *name = cli_csharp_pascal(&self->words, decl->name, scope);
    claim(self, scope, name, TEXT(self, "`%s`", decl->name), decl);
    return name;
}

static const brm_param_info *field_at(fields list, uint32_t index)
{
    return list.aggregate ? brm_aggregate_field(list.aggregate, index)
                          : brm_decl_param(list.decl, index);
}

static void claim_fields(const writer *self, fields list, const char *type)
{
    const char *scope = TEXT(self, "%s%s", list.aggregate ? "struct " : "", type);
    claim(self, scope, type, "its own type", NULL);
    const brm_param_info *field;
    for (uint32_t i = 0; (field = field_at(list, i)); i++) {
        claim(self, scope, camel(self, field), TEXT(self, "`%s.%s`", list.owner, field->name),
              list.decl);
    }
}

static void for_each(writer *self, brm_decl_kind first, brm_decl_kind last,
                     void (*write)(writer *self, const brm_decl *decl))
{
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(self->program, i)); i++) {
        if (decl->kind >= first && decl->kind <= last && !cli_is_built_in_leaf(decl)) {
            write(self, decl);
        }
    }
}

static void write_tree(writer *self, const brm_decl *tree)
{
    if (cli_can_be_root(tree)) {
        line(self, "public const string %s = %s;", member_for(self, "Trees", tree),
             quoted(self, tree->name));
    }
}

static void write_variable(writer *self, const brm_decl *var)
{
    line(self, "public static readonly " OURS "Variable<%s> %s = new(%s);",
         type_of(self, &TYPE_OF(var)), member_for(self, "Variables", var), quoted(self, var->name));
}

// It takes the first `count` fields.
static void write_constructor(writer *self, fields list, const char *type, uint32_t count)
{
    const char *params = "";
    for (uint32_t i = 0; i < count; i++) {
        params = TEXT(self, "%s%s%s %s", params, i > 0 ? ", " : "",
                      type_of(self, field_at(list, i)), camel(self, field_at(list, i)));
    }
    gap(self);
    line(self, "public %s(%s) : this()", type, params);
    open_block(self);
    for (uint32_t i = 0; i < count; i++) {
        line(self, "this.%s = %s;", camel(self, field_at(list, i)), camel(self, field_at(list, i)));
    }
    if (!list.aggregate) {
        line(self, "given_ = %u;", count);
    }
    close_block(self);
}

// An event's fields are private, and it sends only those that its constructor was given.
static void write_record(writer *self, fields list, const char *type)
{
    const bool is_event = !list.aggregate;
    const brm_param_info *field;
    uint32_t count = 0;
    claim_fields(self, list, type);
    for (; (field = field_at(list, count)); count++) {
        if (!is_event) {
            line(self, "[" OURS "BrainName(%s)]", quoted(self, field->name));
        }
        line(self, "%s %s %s;", is_event ? "private" : "public", type_of(self, field),
             camel(self, field));
    }
    if (is_event && count > 0) {
        line(self, "private int given_;");
    }
    for (uint32_t given = count; given > 0; given--) {
        write_constructor(self, list, type, given);
        if (!is_event || !field_at(list, given - 1)->has_default) {
            break;
        }
    }
    gap(self);
    line(self, "void " OURS "IBrainFields.Transfer(" OURS "Fields fields_)");
    open_block(self);
    line(self, "%s.Register();", self->words.full_name);
    for (uint32_t i = 0; i < count; i++) {
        field = field_at(list, i);
        line(self, "%sfields_.Transfer(%s, ref this.%s);",
             is_event ? TEXT(self, "if (given_ > %u) ", i) : "", quoted(self, field->name),
             camel(self, field));
    }
    close_block(self);
}

static void write_event(writer *self, const brm_decl *event)
{
    const char *type = member_for(self, "Events", event);
    gap(self);
    line(self, "public struct %s : " OURS "IBrainEvent", type);
    open_block(self);
    write_record(self, (fields){event, NULL, event->name}, type);
    gap(self);
    line(self, "string " OURS "IBrainEvent.Name => %s;", quoted(self, event->name));
    close_block(self);
}

static void write_enum(writer *self, const brm_param_info *type, const char *name,
                       const brm_decl *user)
{
    const brm_enum_info *info = type->enumeration;
    line(self, "public enum %s", name);
    open_block(self);
    for (uint32_t i = 0; i < info->member_count; i++) {
        const char *member = cli_csharp_pascal(&self->words, info->members[i], "");
        claim(self, TEXT(self, "enum %s", name), member,
              TEXT(self, "`%s.%s`", info->name, info->members[i]), user);
        line(self, "[" OURS "BrainName(%s)] %s,", quoted(self, info->members[i]), member);
    }
    close_block(self);
    const char *call = TEXT(self, OURS "Codecs.AddEnum<%s>();", type_of(self, type));
    cli_append(&self->enums, call, strlen(call) + 1);
}

static void write_struct(writer *self, const brm_param_info *type, const char *name,
                         const brm_decl *user)
{
    line(self, "public struct %s : " OURS "IBrainStruct", name);
    open_block(self);
    write_record(self, (fields){user, type->aggregate, brm_aggregate_name(type->aggregate)}, name);
    gap(self);
    line(self, "/// <summary>With the defaults that the brain gives its fields.</summary>");
    line(self, "public static %s Default => %s;", name,
         cli_csharp_value(&self->words, type, brm_aggregate_zero(type->aggregate)));
    gap(self);
    line(self, "void " OURS "IBrainStruct.Register() => " OURS "Codecs.AddStruct<%s>();", name);
    close_block(self);
}

// A program shows a type only through the declarations that use it, so `user` gives its position.
static void write_type(writer *self, const brm_param_info *type, const brm_decl *user)
{
    if (type->type == BRM_LIST) {
        write_type(self, brm_aggregate_field(type->aggregate, 0), user);
    }
    if (type->type != BRM_ENUM && type->type != BRM_STRUCT) {
        return;
    }
    const char *given = name_of_type(type);
    const char *name = cli_csharp_pascal(&self->words, given, self->words.class_name);
    if (!claim(self, self->words.class_name, name, TEXT(self, "the type `%s`", given), user)) {
        return;
    }
    gap(self);
    (type->enumeration ? write_enum : write_struct)(self, type, name, user);
    const brm_param_info *field;
    for (uint32_t i = 0; type->aggregate && (field = brm_aggregate_field(type->aggregate, i));
         i++) {
        write_type(self, field, user);
    }
}

static void write_types_of(writer *self, const brm_decl *decl)
{
    write_type(self, &TYPE_OF(decl), decl);
    for (uint32_t i = 0; i < decl->param_count; i++) {
        write_type(self, brm_decl_param(decl, i), decl);
    }
}

// A member of the class, made from a leaf's name.
static const char *leaf_member(const writer *self, const char *before, const brm_decl *leaf,
                               const char *after)
{
    const char *outer = self->words.class_name;
    const char *word = cli_csharp_pascal(&self->words, leaf->name, "");
    const char *name = TEXT(self, "%s%s%s", before, word, after);
    bool is_taken = strcmp(name, outer) == 0 || strcmp(name, "ILeaves") == 0;
    name = is_taken ? TEXT(self, "%s_", name) : name;
    claim(self, outer, name, TEXT(self, "the leaf `%s`", leaf->name), leaf);
    return name;
}

// As a brain writes it, but with no capacities, which a designer may change.
static const char *brain_type(const writer *self, const brm_param_info *type)
{
    return type->type == BRM_LIST
               ? TEXT(self, "list<%s>", brain_type(self, brm_aggregate_field(type->aggregate, 0)))
               : name_of_type(type);
}

static void write_interface(writer *self, const brm_decl *leaf)
{
    const char *name = leaf_member(self, "I", leaf, "");
    const char *params = "";
    const char *call = "call";
    const brm_param_info *param;
    claim_fields(self, (fields){leaf, NULL, leaf->name}, name);
    for (uint32_t i = 0; (param = brm_decl_param(leaf, i)); i++) {
        params = TEXT(self, param->is_out ? "%s, " OURS "Output<%s> %s" : "%s, %s %s", params,
                      type_of(self, param), camel(self, param));
        call = strcmp(camel(self, param), "call") == 0 ? "call_" : call;
    }
    gap(self);
    line(self, "public interface %s", name);
    open_block(self);
    line(self, "%s %s(" OURS "Call %s%s);",
         leaf->kind == BRM_DECL_TASK    ? OURS "Status"
         : leaf->kind == BRM_DECL_QUERY ? type_of(self, &TYPE_OF(leaf))
                                        : "bool",
         cli_csharp_pascal(&self->words, leaf->name, ""), call, params);
    close_block(self);
}

static void write_binder(writer *self, const brm_decl *leaf)
{
    static const char *const kinds[] = {"Condition", "Query", "Action", "Task"};
    gap(self);
    line(self, "public static void %s(" OURS "World world, %s leaf)",
         leaf_member(self, "Bind", leaf, ""), leaf_member(self, "I", leaf, ""));
    open_block(self);
    line(self, "Register();");
    const char *signature = "";
    const char *args = "";
    const brm_param_info *param;
    for (uint32_t i = 0; (param = brm_decl_param(leaf, i)); i++) {
        const char *type = type_of(self, param);
        signature = TEXT(self, "%s%s%s%s: %s", signature, i > 0 ? ", " : "",
                         param->is_out ? "out " : "", param->name, brain_type(self, param));
        if (param->aggregate && !param->is_out) { // its lists are filled again, and not made anew
            line(self, "%s kept%u = default!;", type, i);
            args = TEXT(self, "%s, call.Arg(%u, ref kept%u)", args, i, i);
        } else {
            args = TEXT(self, "%s, call.%s<%s>(%u)", args, param->is_out ? "Out" : "Arg", type, i);
        }
    }
    line(self, "world.Bind%s(%s, call => leaf.%s(call%s));", kinds[leaf->kind - BRM_DECL_CONDITION],
         quoted(self, TEXT(self, "%s(%s)", leaf->name, signature)),
         cli_csharp_pascal(&self->words, leaf->name, ""), args);
    close_block(self);
}

static void write_base_class(writer *self, const brm_decl *leaf)
{
    static const char *const bases[] = {"Leaf", "DecoratorLeaf", "CompositeLeaf"};
    const char *name = leaf_member(self, "", leaf, "Leaf");
    claim_fields(self, (fields){leaf, NULL, leaf->name}, name);
    gap(self);
    line(self, "[" OURS "BrainName(%s)]", quoted(self, leaf->name));
    line(self, "public abstract class %s : " OURS "%s", name, bases[leaf->kind - BRM_DECL_TASK]);
    open_block(self);
    const brm_param_info *param;
    for (uint32_t i = 0; (param = brm_decl_param(leaf, i)); i++) {
        line(self, "[" OURS "BrainName(%s)]", quoted(self, param->name));
        line(self,
             param->is_out ? "public " OURS "Out<%s> %s = new();" : "public %s %s = default!;",
             type_of(self, param), camel(self, param));
    }
    gap(self);
    line(self, "static %s() => %s.Register();", name, self->words.full_name);
    close_block(self);
}

static void write_parent(writer *self, const brm_decl *leaf)
{
    fprintf(self->out, "%s\n%*s%s", self->has_just_opened ? " :" : ",", 4 * self->depth + 4, "",
            leaf_member(self, "I", leaf, ""));
    self->has_just_opened = false;
}

static void write_binding(writer *self, const brm_decl *leaf)
{
    line(self, "%s(world, leaves);", leaf_member(self, "Bind", leaf, ""));
}

static void write_leaves(writer *self)
{
    for_each(self, BRM_DECL_CONDITION, BRM_DECL_TASK, write_interface);
    for_each(self, BRM_DECL_TASK, BRM_DECL_COMPOSITE, write_base_class);
    gap(self);
    line(self, "/// <summary>Every condition, query, action and task.</summary>");
    fprintf(self->out, "%*spublic interface ILeaves", 4 * self->depth, "");
    self->has_just_opened = true;
    for_each(self, BRM_DECL_CONDITION, BRM_DECL_TASK, write_parent);
    fputc('\n', self->out);
    open_block(self);
    close_block(self);
    gap(self);
    line(self, "public static void Bind(" OURS "World world, ILeaves leaves)");
    open_block(self);
    for_each(self, BRM_DECL_CONDITION, BRM_DECL_TASK, write_binding);
    close_block(self);
    for_each(self, BRM_DECL_CONDITION, BRM_DECL_TASK, write_binder);
}

static void open_class(writer *self, const char *name)
{
    gap(self);
    line(self, "public static class %s", name);
    open_block(self);
}

static void write_class(writer *self)
{
    line(self, "public static partial class %s", self->words.class_name);
    open_block(self);
    open_class(self, "Trees");
    for_each(self, BRM_DECL_TREE, BRM_DECL_GRAPH, write_tree);
    close_block(self);
    open_class(self, "Variables");
    for_each(self, BRM_DECL_VAR, BRM_DECL_VAR, write_variable);
    gap(self);
    line(self, "static Variables() => %s.Register();", self->words.full_name);
    close_block(self);
    open_class(self, "Events");
    for_each(self, BRM_DECL_EVENT, BRM_DECL_EVENT, write_event);
    close_block(self);
    for_each(self, BRM_DECL_VAR, BRM_DECL_EVENT, write_types_of);
    for_each(self, BRM_DECL_CONDITION, BRM_DECL_COMPOSITE, write_types_of);
    write_leaves(self);

    gap(self);
    line(self, "// Runs the static constructor, once.");
    line(self, "private static void Register() { }");
    gap(self);
    line(self, "static %s()", self->words.class_name);
    open_block(self);
    line(self, OURS "Codecs.AddVector<vec3_>();");
    for (size_t at = 0; at < self->enums.length; at += strlen(self->enums.bytes + at) + 1) {
        line(self, "%s", self->enums.bytes + at);
    }
    close_block(self);
    close_block(self);
}

bool cli_write_csharp(FILE *out, const brm_program *program, const char *name, cli_c_names *names)
{
    const char *dot = strrchr(name, '.');
    writer self = {.out = out, .program = program, .words = {names, dot ? dot + 1 : name, NULL}};
    self.words.full_name = TEXT(&self, "global::%s", name);
    names->language = "C#";
    fputs("// <auto-generated/>\n#nullable enable\n#pragma warning disable CS1591, CS8618\n\n"
          "#if UNITY_5_3_OR_NEWER\nusing vec3_ = UnityEngine.Vector3;\n"
          "#elif GODOT\nusing vec3_ = Godot.Vector3;\n"
          "#else\nusing vec3_ = System.Numerics.Vector3;\n#endif\n\n",
          out);
    if (dot) {
        line(&self, "namespace %.*s", (int)(dot - name), name);
        open_block(&self);
    }
    write_class(&self);
    if (dot) {
        close_block(&self);
    }
    brm_buffer_free(&self.enums);
    return !names->has_clash;
}
