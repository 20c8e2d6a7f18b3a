// Declarations come in any order, and may use one another in chains of any length. A depth-first
// walk, whose stack is the entries' `waiter` links, checks each after those that it uses.
#include "lang/checker.h"

#define NAMES_SHOWN_OF_CYCLE 8

typedef struct brm_need {
    struct brm_need *next;
    brm_entry *entry;
} brm_need;

typedef struct needs {
    brm_checker *checker;
    brm_need **link;
    const brm_entry *of;
} needs;

static void need(needs *list, const char *name)
{
    brm_entry *entry = name != NULL ? brm_look_up(&list->checker->names, name) : NULL;
    if (entry == NULL || entry->progress != BRM_UNCHECKED) {
        return;
    }
    brm_need *added = brm_borrow(list->checker, 1, sizeof *added);
    if (added != NULL) {
        added->entry = entry;
        *list->link = added;
        list->link = &added->next;
    }
}

static const brm_var_syntax *find_param(const brm_decl_syntax *syntax, const char *name)
{
    const brm_var_syntax *param = syntax->params;
    for (uint32_t i = 0; param != NULL && i < BRM_MAX_PARAMS; param = param->next, i++) {
        if (name != NULL && param->name.text != NULL && strcmp(param->name.text, name) == 0) {
            return param;
        }
    }
    return NULL;
}

static void need_names_in(needs *list, const brm_expr_syntax *expr)
{
    if (expr == NULL) {
        return;
    }
    bool is_own = list->of->form == BRM_FORM_FUNC && expr->form == BRM_FORM_NAME &&
                  find_param(list->of->syntax, expr->name.text) != NULL;
    need(list, expr->form != BRM_FORM_MEMBER && !is_own ? expr->name.text : NULL);
    need_names_in(list, expr->left);
    need_names_in(list, expr->right);
    for (const brm_arg_syntax *arg = expr->args; arg != NULL; arg = arg->next) {
        need_names_in(list, arg->value);
    }
}

static void need_type(needs *list, const brm_type_syntax *type)
{
    for (; type != NULL; type = type->item) {
        const brm_entry *entry =
            type->name.text != NULL ? brm_look_up(&list->checker->names, type->name.text) : NULL;
        need(list, entry != NULL && entry->form == BRM_FORM_STRUCT ? entry->name : NULL);
        need_names_in(list, type->capacity);
    }
}

static bool is_of_type_tree(const brm_var_syntax *param)
{
    return param != NULL && param->type.name.text != NULL &&
           strcmp(param->type.name.text, "tree") == 0;
}

static void list_signature_needs(needs *list, const brm_decl_syntax *syntax)
{
    need_type(list, &syntax->head.type);
    need_names_in(list, syntax->is_slot ? NULL : syntax->head.value);
    for (const brm_var_syntax *param = syntax->params; param != NULL; param = param->next) {
        need_type(list, &param->type);
        need_names_in(list, param->value);
    }
}

// The callee, and the trees that it is given.
static void need_call(needs *list, const char *name, const brm_arg_syntax *arg)
{
    const brm_entry *callee = name != NULL && !is_of_type_tree(find_param(list->of->syntax, name))
                                  ? brm_look_up(&list->checker->names, name)
                                  : NULL;
    const brm_var_syntax *next = callee != NULL ? callee->syntax->params : NULL;
    need(list, callee != NULL ? name : NULL);
    for (; callee != NULL && arg != NULL;
         arg = arg->next, next = next != NULL ? next->next : NULL) {
        if (is_of_type_tree(arg->name.text != NULL ? find_param(callee->syntax, arg->name.text)
                                                   : next)) {
            need_call(list, arg->value->name.text, arg->value->args);
        }
    }
}

// Directly in a graph or state, a keyword is a handler's, even if a tree has that name too.
static void need_callees(needs *list, const brm_node_syntax *node, bool is_in_state)
{
    for (; node != NULL; node = node->next) {
        bool has_subject = node->subject.text != NULL;
        need_call(list, is_in_state || has_subject ? NULL : node->keyword.text, node->args);
        need_callees(list, node->block.first, is_in_state && has_subject && !brm_is_always(node));
        need_callees(list, node->otherwise, false);
    }
}

static void list_body_needs(needs *list, const brm_decl_syntax *syntax)
{
    need_callees(list, syntax->block.first, syntax->form == BRM_FORM_GRAPH);
    need_callees(list, syntax->with, false);
    for (const brm_var_syntax *param = syntax->params; param != NULL; param = param->next) {
        if (is_of_type_tree(param) && param->value != NULL) {
            need(list, param->value->name.text); // a parameter of the same name does not hide it
            need_call(list, param->value->name.text, param->value->args);
        }
    }
    for (const brm_entry *filler = list->of->fillers; filler != NULL;
         filler = filler->next_filler) {
        need(list, filler->name);
    }
}

typedef struct pass {
    void (*list_needs)(needs *list, const brm_decl_syntax *syntax);
    void (*check)(brm_checker *checker, brm_entry *entry);
} pass;

static void check_with_needs(brm_checker *checker, brm_entry *top, const pass *steps)
{
    top->waiter = NULL;
    while (top != NULL && !brm_checker_gave_up(checker)) {
        if (top->progress == BRM_UNCHECKED) {
            top->progress = BRM_WAITING;
            steps->list_needs(&(needs){checker, &top->needs, top}, top->syntax);
        }
        if (top->needs == NULL) {
            checker->current = top;
            steps->check(checker, top);
            top->progress = BRM_CHECKED;
            top = top->waiter;
            continue;
        }
        brm_entry *needed = top->needs->entry;
        top->needs = top->needs->next;
        if (needed->progress == BRM_UNCHECKED) {
            needed->waiter = top;
            top->awaited = needed;
            top = needed;
        }
    }
}

static void check_all(brm_checker *checker, const pass *steps)
{
    for (brm_entry *entry = checker->entries; entry != NULL; entry = entry->next) {
        if (entry->progress == BRM_UNCHECKED) {
            check_with_needs(checker, entry, steps);
        }
    }
}

void brm_check_signatures(brm_checker *checker)
{
    check_all(checker, &(pass){list_signature_needs, brm_check_signature});
}

void brm_check_bodies(brm_checker *checker)
{
    for (brm_entry *entry = checker->entries; entry != NULL; entry = entry->next) {
        if (entry->form == BRM_FORM_TREE || entry->form == BRM_FORM_GRAPH) {
            entry->progress = BRM_UNCHECKED;
        }
    }
    check_all(checker, &(pass){list_body_needs, brm_check_body});
}

void brm_describe_cycle(brm_buffer *text, const void *first, const void *last,
                        const void *(*next)(const void *), const char *(*name)(const void *))
{
    const void *link = first;
    for (int shown = 0; link != last && shown < NAMES_SHOWN_OF_CYCLE; shown++) {
        brm_buffer_add_string(text, name(link));
        brm_buffer_add_string(text, " -> ");
        link = next(link);
    }
    brm_buffer_add_string(text, link != last ? "... -> " : "");
    brm_buffer_add_string(text, name(last));
    brm_buffer_add_string(text, " -> ");
    brm_buffer_add_string(text, name(first));
}

static const void *awaited_entry(const void *entry)
{
    return ((const brm_entry *)entry)->awaited;
}

static const char *entry_name(const void *entry)
{
    return ((const brm_entry *)entry)->name;
}

bool brm_is_ready(brm_checker *checker, const brm_entry *entry, const brm_span *use)
{
    if (entry->progress != BRM_WAITING) {
        return entry->progress == BRM_CHECKED && !entry->is_broken;
    }
    bool is_call = entry->form == BRM_FORM_TREE || entry->form == BRM_FORM_GRAPH;
    brm_buffer cycle = {.allocator = &checker->scratch.allocator};
    brm_describe_cycle(&cycle, entry, checker->current, awaited_entry, entry_name);
    brm_complain(&checker->diagnostics, use, "cycle", "`%s` %s itself, in a cycle: %s", entry->name,
                 is_call ? "calls" : "is defined in terms of", brm_buffer_string(&cycle));
    brm_hint(&checker->diagnostics, "%s",
             is_call ? "to do something again, use `loop` or `repeat`"
                     : "give one of them a plain value");
    checker->scratch.failed |= cycle.failed;
    brm_buffer_free(&cycle);
    return false;
}
