// Making clauses, and holding a tree to its limits.
#include "lang/checker.h"

brm_clause *brm_unwritten_clause(brm_checker *checker, brm_clause_kind kind, const char *keyword,
                                 const brm_span *span)
{
    brm_checked_clause *made = brm_keep(checker, 1, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    made->clause = (brm_clause){kind, keyword, keyword, "", keyword, .target = BRM_TARGET_NONE};
    made->clause.position = brm_span_position(span);
    made->head = *span;
    return &made->clause;
}

static void complain_of_limit(brm_checker *checker, const brm_bulk *total, const brm_span *span)
{
    brm_diagnostics *diagnostics = &checker->diagnostics;
    const char *name = checker->body.entry->name;
    if (total->depth > BRM_MAX_DEPTH) {
        brm_complain(diagnostics, span, "too-deep",
                     "through its subtrees, `%s` is nested deeper than the limit of %d", name,
                     BRM_MAX_DEPTH);
        brm_hint(diagnostics, "shorten the chain of trees that call one another");
        return;
    }
    brm_complain(diagnostics, span, "too-large",
                 "with its subtrees expanded, `%s` is past the limit of %s", name,
                 total->nodes > BRM_MAX_NODES ? "1,000,000 nodes" : "8,000,000 expression terms");
    brm_hint(diagnostics, "each call is a copy of the whole subtree; call large ones less often");
}

uint32_t brm_times_copies(const brm_checker *checker, uint32_t count)
{
    uint64_t product = (uint64_t)count * checker->body.copies;
    return product <= BRM_MAX_TERMS ? (uint32_t)product : BRM_MAX_TERMS + 1;
}

void brm_add_bulk(brm_checker *checker, const brm_bulk *bulk, const brm_span *span)
{
    brm_bulk *total = &checker->body.entry->bulk;
    total->is_past_limit |= bulk->is_past_limit;
    if (total->is_past_limit) {
        return;
    }
    uint32_t depth = checker->body.depth + bulk->depth;
    total->depth = depth > total->depth ? depth : total->depth;
    total->nodes += brm_times_copies(checker, bulk->nodes);
    total->terms += brm_times_copies(checker, bulk->terms);
    if (total->depth > BRM_MAX_DEPTH || total->nodes > BRM_MAX_NODES ||
        total->terms > BRM_MAX_TERMS) {
        total->is_past_limit = true;
        complain_of_limit(checker, total, span);
    }
}

brm_clause *brm_begin_clause(brm_checker *checker, const brm_node_syntax *node)
{
    if (node->keyword.text == NULL || brm_checker_gave_up(checker)) {
        return NULL;
    }
    brm_span head = brm_span_until(node->span, node->head_end);
    brm_clause *clause = brm_unwritten_clause(checker, BRM_CLAUSE_IDLE, "", &head);
    if (clause == NULL) {
        return NULL;
    }
    clause->name = NULL;
    clause->label = brm_keep_string(checker, node->label.text);
    clause->text = brm_on_one_line(&checker->kept, &head);
    checker->body.depth++;
    brm_add_bulk(checker, &(brm_bulk){.nodes = 1}, &node->keyword.span);
    return clause;
}

const brm_clause *brm_end_clause(brm_checker *checker, brm_clause *clause,
                                 const brm_node_syntax *node, bool is_sound)
{
    checker->body.depth--;
    if (!is_sound || node->is_broken) {
        return NULL;
    }
    clause->name = clause->name != NULL ? clause->name : clause->keyword;
    brm_bulk bulk = {.terms = brm_term_size(clause->value) + brm_term_size(clause->second) +
                              brm_term_size(clause->third) + brm_term_size(clause->margin) +
                              brm_term_size(clause->least)};
    for (uint32_t i = 0; i < clause->arg_count; i++) {
        bulk.terms += brm_term_size(clause->args[i]);
    }
    brm_add_bulk(checker, &bulk, &node->keyword.span);
    return clause;
}
