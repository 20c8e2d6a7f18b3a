// Memory, names and the complaints that every part of the checker makes.
#include "lang/checker.h"

#include <string.h>

bool brm_checker_gave_up(const brm_checker *checker)
{
    return checker->scratch.failed || checker->kept.failed || checker->is_cut_short ||
           brm_has_enough_errors(&checker->diagnostics);
}

void *brm_keep(brm_checker *checker, size_t count, size_t item_size)
{
    return brm_arena_allocate(&checker->kept, count, item_size);
}

void *brm_borrow(brm_checker *checker, size_t count, size_t item_size)
{
    return brm_arena_allocate(&checker->scratch, count, item_size);
}

const char *brm_keep_string(brm_checker *checker, const char *string)
{
    const char *copy =
        string != NULL ? brm_arena_string(&checker->kept, string, strlen(string)) : NULL;
    return copy != NULL ? copy : "";
}

void *brm_look_up(const brm_name_table *table, const char *name)
{
    return brm_name_table_find(table, name, strlen(name));
}

void brm_enter_name(brm_checker *checker, brm_name_table *table, const char *name,
                    const void *value)
{
    brm_name_table_put(table, &checker->scratch, name, strlen(name), value);
}

void brm_complain_repeated(brm_checker *checker, const brm_word *name, const brm_span *first)
{
    brm_complain(&checker->diagnostics, &name->span, "repeated-name",
                 "`%s` is already declared, at %s:%u:%u", name->text, first->file->name,
                 first->line, first->column);
    brm_hint(&checker->diagnostics, "rename or delete one of the two");
}

bool brm_complain_unknown(brm_checker *checker, const brm_word *name, const char *what)
{
    if (!checker->lacks_a_file) {
        brm_complain(&checker->diagnostics, &name->span, "unknown-name", "unknown %s `%s`", what,
                     name->text);
    }
    return !checker->lacks_a_file;
}

void brm_complain_misused(brm_checker *checker, const brm_word *name, const brm_entry *entry,
                          const char *what)
{
    static const char *const uses[BRM_FORM_UNKNOWN] = {
        [BRM_FORM_TREE] = "a tree is a node, on a line of its own",
        [BRM_FORM_GRAPH] = "a graph is a node, on a line of its own",
        [BRM_FORM_VAR] = "test a variable with `check(...)`, `if(...)` or `while(...)`",
        [BRM_FORM_EVENT] = "listen for an event with `on` or `wait_for`, and send it with `post`",
        [BRM_FORM_REQUEST] = "a tree calls a request as a node, and a graph takes it with `on`",
        [BRM_FORM_CONDITION] = "a condition is asked in an expression, or alone as a node",
        [BRM_FORM_QUERY] = "use a query in an expression, such as `check(...)`",
        [BRM_FORM_ACTION] = "an action is a node; to ask the game something, declare a `condition`",
        [BRM_FORM_TASK] = "a task is a node; to ask the game something, declare a `condition`",
        [BRM_FORM_DECORATOR] = "a decorator is a node with a block",
        [BRM_FORM_COMPOSITE] = "a composite is a node with a block",
        [BRM_FORM_CONST] = "a constant is a fixed value; what changes is declared with `var`",
        [BRM_FORM_ENUM] = "an enum is a type; its values are written `name.member`",
        [BRM_FORM_STRUCT] = "a struct is a type; its values are written `name(field: value)`",
        [BRM_FORM_FUNC] = "use a func in an expression, such as `check(...)`",
    };
    if (entry->form == BRM_FORM_UNKNOWN) {
        return;
    }
    const char *keyword = brm_decl_keyword(entry->form);
    brm_complain(&checker->diagnostics, &name->span, "misused-name", "`%s` is %s %s, not %s",
                 name->text, keyword[0] == 'a' || keyword[0] == 'e' ? "an" : "a", keyword, what);
    brm_hint(&checker->diagnostics, "%s", uses[entry->form]);
}

brm_entry *brm_check_reference(brm_checker *checker, const brm_word *name,
                               bool (*admits)(const void *entry), const char *what,
                               const char *example)
{
    brm_entry *entry = brm_look_up(&checker->names, name->text);
    if (entry != NULL && admits(entry)) {
        return entry;
    }
    if (entry != NULL) {
        brm_complain_misused(checker, name, entry, what);
    } else if (brm_complain_unknown(checker, name, strchr(what, ' ') + 1)) {
        brm_suggestion suggestion = brm_suggestion_for(&checker->diagnostics, name->text);
        brm_suggestion_offer_table(&suggestion, &checker->names, admits);
        brm_suggestion_hint(&suggestion);
        brm_hint(&checker->diagnostics, "declare it, starting with `%s %s`", example, name->text);
    }
    return NULL;
}

int brm_check_choice(brm_checker *checker, const brm_word *word, const char *const *choices)
{

    for (int i = 0; choices[i] != NULL; i++) {
        if (strcmp(choices[i], word->text) == 0) {
            return i;
        }
    }
    brm_complain(&checker->diagnostics, &word->span, "bad-choice", "`%s` is not a choice here",
                 word->text);
    brm_hint_one_of(&checker->diagnostics, word->text, choices);
    return -1;
}
