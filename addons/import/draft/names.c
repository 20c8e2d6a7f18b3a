// What a name may be is the language's business, so the compiler is asked.
#include <string.h>

#include "print.h"

// Built-in meanings that a declaration would hide, and that imported text relies on.
#define NAMES_IN_USE "none int float vec3 min max chance if len contains for_each"

static bool compiles(bri_job *job, const char *text)
{
    const char *verdict = bri_get(&job->probes, text);
    if (!verdict) {
        brm_compile_def def = {
            .size = sizeof def, .source = {"", text, 0}, .allocator = job->def.allocator};
        brm_program *program = NULL;
        brm_result result = brm_compile(&def, &program);
        brm_program_destroy(program);
        if (result == BRM_ERROR_MEMORY) {
            bri_fail_memory(job);
        }
        verdict = result == BRM_OK ? "yes" : "no";
        bri_put(job, &job->probes, text, verdict);
    }
    return bri_is(verdict, "yes");
}

static bool is_name_character(bri_job *job, const char *start, size_t length)
{
    if ((unsigned char)*start < 0x80) {
        return bri_is_lower(*start) || bri_is_upper(*start) || bri_is_digit(*start) ||
               *start == '_';
    }
    return compiles(job, bri_format(job, "task a%.*sz", (int)length, start));
}

static const char *legal_spelling(bri_job *job, const char *wanted)
{
    brm_buffer name = {0};
    bool is_after_gap = false;
    for (const char *next = wanted; *next;) {
        const char *start = next;
        bri_next_code_point(&next);
        if (!is_name_character(job, start, (size_t)(next - start))) {
            is_after_gap = true;
            continue;
        }
        if (name.length ? is_after_gap : bri_is_digit(*start)) {
            bri_append(job, &name, "_");
        }
        bri_append_bytes(job, &name, start, (size_t)(next - start));
        is_after_gap = false;
    }
    return name.length ? name.bytes : "unnamed";
}

static const char *legal_name(bri_job *job, const char *wanted, bool is_node)
{
    const char *name = legal_spelling(job, wanted);
    // Every word of the language is short, and in lower case.
    if (strlen(name) > 20 || name[strspn(name, "abcdefghijklmnopqrstuvwxyz_3")]) {
        return name;
    }
    const char *probe = is_node ? bri_format(job, "task %s\ntree T { %s }", name, name)
                                : bri_format(job, "var %s = 0\ntree T { set %s = 1 }", name, name);
    bool is_free = !bri_is_one_of(name, NAMES_IN_USE) && compiles(job, probe);
    return is_free ? name : bri_format(job, "%s_", name);
}

// What a table of taken names holds. The count keeps a thousand namesakes from costing a million.
typedef struct claim {
    unsigned next_suffix;
    const bri_var *variable;
} claim;

static bool is_taken(const brm_name_table *names, const brm_name_table *outer, const char *name)
{
    const claim *other = outer ? bri_get(outer, name) : NULL;
    return bri_get(names, name) || (other && !other->variable);
}

static claim *take(bri_job *job, brm_name_table *names, const char *name)
{
    claim *mine = BRI_NEW(job, claim);
    mine->next_suffix = 2;
    bri_put(job, names, name, mine);
    return mine;
}

// Takes `name`, or that with a number. Of the `outer` names, only a variable's may be hidden.
static const char *take_like(bri_job *job, brm_name_table *names, const brm_name_table *outer,
                             const char *name)
{
    const char *free_name = name;
    if (is_taken(names, outer, name)) {
        claim *first = bri_get(names, name);
        first = first ? first : take(job, names, name);
        do {
            free_name = bri_format(job, "%s_%u", name, first->next_suffix++);
        } while (is_taken(names, outer, free_name));
    }
    take(job, names, free_name);
    return free_name;
}

static void note_old_name(bri_job *job, bri_list *notes, const char *wanted, const char *name)
{
    if (!bri_is(wanted, name) && *wanted) {
        bri_push(job, notes, bri_format(job, "Was \"%s\".", wanted));
    }
}

static bool is_tree(const bri_decl *decl)
{
    return decl->kind == BRM_DECL_TREE || decl->kind == BRM_DECL_GRAPH;
}

static bool is_type(const bri_decl *decl)
{
    return !is_tree(decl) && decl->kind != BRM_DECL_EVENT;
}

static const char *last_parts(const char *dotted, int parts)
{
    const char *start = dotted + strlen(dotted);
    while (start > dotted && (start[-1] != '.' || !*start || --parts)) {
        start--;
    }
    return start;
}

// From the last part or two of each type's name to its whole name, or to "" if several share it.
static brm_name_table list_tails(bri_job *job)
{
    brm_name_table tails = {0};
    for (size_t i = 0; i < job->decls.count; i++) {
        const bri_decl *decl = job->decls.items[i];
        for (int parts = 1; is_type(decl) && parts <= 2; parts++) {
            const char *tail = last_parts(decl->wanted, parts);
            const char *other = bri_get(&tails, tail);
            bri_put(job, &tails, tail, !other || bri_is(other, decl->wanted) ? decl->wanted : "");
        }
    }
    return tails;
}

static void name_decl(bri_job *job, const brm_name_table *tails, bri_decl *decl)
{
    const char *name = decl->wanted;
    // A type keeps only as much of its namespace as tells it from the others.
    for (int parts = 2; is_type(decl) && parts > 0; parts--) {
        const char *tail = last_parts(decl->wanted, parts);
        name = bri_is(bri_get(tails, tail), decl->wanted) ? tail : name;
    }
    decl->name = take_like(job, &job->file_names, NULL, legal_name(job, name, true));
    if (!decl->is_made_up) {
        note_old_name(job, &decl->notes, decl->wanted, decl->name);
    }
}

static void name_vars(bri_job *job, const bri_list *variables, brm_name_table *names,
                      const brm_name_table *outer)
{
    for (size_t i = 0; i < variables->count; i++) {
        bri_var *variable = variables->items[i];
        variable->name = take_like(job, names, outer, legal_name(job, variable->wanted, false));
    }
}

void bri_name_helper(bri_job *job, bri_decl *decl)
{
    if (!decl->name) {
        decl->name = take_like(job, &job->file_names, NULL, decl->wanted);
        name_vars(job, &decl->params, &(brm_name_table){0}, NULL);
    }
}

static void reserve_var(bri_job *job, brm_name_table *names, bri_var *variable)
{
    const char *name = variable ? bri_unalias(variable)->name : NULL;
    if (name && !bri_get(names, name)) {
        take(job, names, name);
    }
}

static void reserve_in_node(bri_job *job, brm_name_table *names, const bri_node *node);

static void reserve_in_expr(bri_job *job, brm_name_table *names, const bri_expr *expr)
{
    reserve_var(job, names, expr->variable);
    if (expr->call) {
        reserve_in_node(job, names, expr->call);
        return;
    }
    for (size_t i = 0; i < 3 && expr->operands[i]; i++) {
        reserve_in_expr(job, names, expr->operands[i]);
    }
}

// Keeps a tree's own names from hiding the file's variables that it uses.
static void reserve_in_node(bri_job *job, brm_name_table *names, const bri_node *node)
{
    reserve_var(job, names, node->target);
    for (size_t i = 0; i < node->args.count; i++) {
        reserve_in_expr(job, names, ((const bri_arg *)node->args.items[i])->value);
    }
    for (size_t i = 0; i < node->children.count; i++) {
        reserve_in_node(job, names, node->children.items[i]);
    }
    if (node->otherwise) {
        reserve_in_node(job, names, node->otherwise);
    }
}

// The game binds leaves by name, so they choose first, and among them those with no namespace.
static int turn_to_choose(const bri_decl *decl)
{
    if (decl->is_made_up || decl->kind == BRM_DECL_EVENT) {
        return 3;
    }
    return is_tree(decl) ? 2 : strchr(decl->wanted, '.') != NULL;
}

static void name_decls(bri_job *job, const brm_name_table *tails, int turn)
{
    for (size_t i = 0; i < job->decls.count; i++) {
        if (turn_to_choose(job->decls.items[i]) == turn) {
            name_decl(job, tails, job->decls.items[i]);
        }
    }
}

void bri_assign_names(bri_job *job)
{
    if (job->uses_log) {
        take(job, &job->file_names, "log");
    }
    brm_name_table tails = list_tails(job);
    for (int turn = 0; turn < 3; turn++) {
        name_decls(job, &tails, turn);
    }
    name_vars(job, &job->variables, &job->file_names, NULL);
    for (size_t i = 0; i < job->variables.count; i++) {
        bri_var *variable = job->variables.items[i];
        ((claim *)bri_get(&job->file_names, variable->name))->variable = variable;
        if (!variable->is_made_up) {
            note_old_name(job, &variable->notes, variable->wanted, variable->name);
        }
    }
    name_decls(job, &tails, 3);

    for (size_t i = 0; i < job->decls.count; i++) {
        bri_decl *decl = job->decls.items[i];
        brm_name_table names = {0};
        if (decl->body) {
            reserve_in_node(job, &names, decl->body);
        }
        name_vars(job, &decl->params, &names, decl->body ? &job->file_names : NULL);
        name_vars(job, &decl->locals, &names, &job->file_names);
    }
}
