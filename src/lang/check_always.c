// The `always on(event) { ... }` and `always every(d) { ... }` blocks at the head of a tree or
// graph.
#include "lang/checker.h"

static bool check_form(brm_checker *checker, const brm_node_syntax *node)
{
    static const char *const triggers[] = {"on", "every", NULL};
    if (node->is_broken || brm_check_choice(checker, &node->subject, triggers) < 0) {
        return false;
    }
    if (node->target.text != NULL) {
        brm_complain(&checker->diagnostics, &node->target.span, "misplaced",
                     "`always` cannot have a target");
        brm_hint(&checker->diagnostics, "write a plain `on(...) -> %s` handler for that",
                 node->target.text);
        return false;
    }
    return brm_has_children(checker, &node->keyword, &node->block);
}

static const brm_clause *check_block(brm_checker *checker, const brm_node_syntax *node)
{
    brm_clause *clause = brm_begin_clause(checker, node);
    if (clause == NULL) {
        return NULL;
    }
    const brm_builtin *builtin =
        brm_find_builtin_handler(strcmp(node->subject.text, "every") == 0 ? "every" : "always");
    clause->kind = builtin->kind;
    clause->keyword = "always";
    bool is_sound = check_form(checker, node);
    if (is_sound) {
        is_sound = brm_check_options(checker, clause, node, builtin);
        checker->body.is_in_handler = checker->body.is_in_always = true;
        is_sound &= brm_check_only_child(checker, clause, node);
        checker->body.is_in_handler = checker->body.is_in_always = false;
    }
    return brm_end_clause(checker, clause, node, is_sound);
}

brm_block_syntax brm_check_always(brm_checker *checker, const brm_entry *entry)
{
    brm_block_syntax rest = entry->syntax->block;
    const brm_node_syntax *node = rest.first;
    uint32_t count = 0;
    for (; rest.first != NULL && brm_is_always(rest.first); rest.first = rest.first->next) {
        count++;
    }
    rest.count -= count;
    const brm_clause **blocks = count > 0 ? brm_keep(checker, count, sizeof *blocks) : NULL;
    for (; blocks != NULL && node != rest.first; node = node->next) {
        blocks[entry->symbol->always_count++] = check_block(checker, node);
    }
    entry->symbol->always = blocks;
    if (count > 0 && rest.count == 0 && !rest.is_broken && entry->form != BRM_FORM_GRAPH) {
        brm_complain(&checker->diagnostics, &entry->syntax->head.name.span, "no-children",
                     "`%s` needs a node to run after its `always` blocks", entry->name);
        brm_hint(&checker->diagnostics, "if they are all that it does, add `idle`");
        rest.is_broken = true;
    }
    return rest;
}

bool brm_refuse_always(brm_checker *checker, const brm_node_syntax *node)
{
    if (strcmp(node->keyword.text, "always") != 0) {
        return false;
    }
    brm_complain(&checker->diagnostics, &node->keyword.span, "misplaced",
                 "`always` goes at the head of a tree or graph");
    brm_hint(&checker->diagnostics, "put it before the first node or state, after any `var`");
    return true;
}
