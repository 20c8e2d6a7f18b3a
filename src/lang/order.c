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

static void need_names_in(needs *list, const brm_expr_syntax *expr)
{
    if (expr == NULL) {
        return;
    }
    need(list, expr->form != BRM_FORM_MEMBER ? expr->name.text : NULL);
    need_names_in(list, expr->left);
    need_names_in(list, expr->right);
    for (const brm_arg_syntax *arg = expr->args; arg != NULL; arg = arg->next) {
        need_names_in(list, arg->value);
    }
}

static void list_signature_needs(needs *list, const brm_decl_syntax *syntax)
{
    need_names_in(list, syntax->head.value);
    for (const brm_var_syntax *param = syntax->params; param != NULL; param = param->next) {
        need_names_in(list, param->value);
    }
}

// Directly in a graph or state, a keyword is a handler's, even if a tree has that name too.
static void need_callees(needs *list, const brm_node_syntax *node, bool is_in_state)
{
    for (; node != NULL; node = node->next) {
        bool has_subject = node->subject.text != NULL;
        need(list, is_in_state || has_subject ? NULL : node->keyword.text);
        need_callees(list, node->block.first, is_in_state && has_subject && !brm_is_always(node));
        need_callees(list, node->otherwise, false);
    }
}

static void list_body_needs(needs *list, const brm_decl_syntax *syntax)
{
    need_callees(list, syntax->block.first, syntax->form == BRM_FORM_GRAPH);
    need_callees(list, syntax->with, false);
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
            steps->list_needs(&(needs){checker, &top->needs}, top->syntax);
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
