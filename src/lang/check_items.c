// The nodes that go through a list: for_each and best.
#include "lang/checker.h"

#define MOST_FAILED 64 // candidates that a `best` remembers

enum {
    ITEMS,
    SCORE,
    WHERE,
    PERIOD,
    MARGIN,
};

static const brm_term *check_judgement(brm_checker *checker, const brm_expr_syntax *expr,
                                       brm_type type)
{
    const brm_term *term = brm_check_as(checker, expr, BRM_TYPING(type));
    if (term == NULL || !brm_facts_of(term)->has_memory) {
        return term;
    }
    brm_complain(&checker->diagnostics, &expr->span, "misplaced",
                 "this is asked for each item, but has one memory for them all");
    brm_hint(&checker->diagnostics, "keep `hold`, `within`, `sustained` and `since` in a variable; "
                                    "to steady the choice, give `best` a `margin`");
    return NULL;
}

static bool check_best(brm_checker *checker, brm_clause *clause,
                       const brm_expr_syntax *const *given)
{
    clause->looks_again = given[PERIOD] != NULL;
    clause->value = check_judgement(checker, given[SCORE], BRM_FLOAT);
    clause->third = check_judgement(checker, given[WHERE], BRM_BOOL);
    if (given[MARGIN] != NULL && !clause->looks_again) {
        brm_complain(&checker->diagnostics, &given[MARGIN]->span, "missing-argument",
                     "a `margin` does nothing unless `best` looks again");
        brm_hint(&checker->diagnostics, "add a `period`, such as `period: 500ms`");
        return false;
    }
    return clause->value != NULL && (given[WHERE] == NULL || clause->third != NULL);
}

static bool add_state(brm_checker *checker, brm_clause *clause, const brm_term *list,
                      const brm_span *span)
{
    if (clause->kind == BRM_CLAUSE_FOR_EACH) {
        return brm_add_own_local(checker, clause, &(brm_word){"(items)", *span}, list) &&
               brm_add_own_local(checker, clause, &(brm_word){"(next)", *span},
                                 brm_constant_term(checker, brm_int(0), NULL, span));
    }
    const brm_aggregate *type = list->aggregate;
    brm_typing failed =
        brm_list_type(checker, BRM_TYPING_OF(type->fields),
                      type->capacity < MOST_FAILED ? type->capacity : MOST_FAILED, span);
    clause->second = list;
    return brm_add_own_local(checker, clause, &(brm_word){"(failed)", *span},
                             brm_blank_term(checker, failed, span));
}

bool brm_check_items(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node,
                     const brm_builtin *builtin)
{
    const brm_expr_syntax *given[BRM_MAX_BUILTIN_PARAMS] = {NULL};
    bool is_sound = brm_match_options(checker, clause, node, builtin, given);
    const brm_expr_syntax *items = given[ITEMS];
    if (items != NULL && items->form != BRM_FORM_IN) {
        brm_complain(&checker->diagnostics, &items->span, "syntax",
                     "`%s` needs a name for each item", builtin->info.name);
        brm_hint(&checker->diagnostics, "for example, `%s`", builtin->info.example);
    }
    if (items == NULL || items->form != BRM_FORM_IN) {
        return false;
    }
    const brm_term *list = brm_check_any_list(checker, items->left);
    is_sound &= list != NULL && add_state(checker, clause, list, &items->span);
    const brm_term *blank =
        list != NULL ? brm_blank_term(checker, BRM_TYPING_OF(list->aggregate->fields), &items->span)
                     : NULL;
    is_sound &= brm_add_own_local(checker, clause, &items->name, blank);
    return (clause->kind != BRM_CLAUSE_BEST || check_best(checker, clause, given)) && is_sound;
}
