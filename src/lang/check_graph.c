// State graphs: states, tags and handlers.
#include "lang/checker.h"

#include <string.h>

typedef struct brm_state_name {
    const brm_word *name;
    uint32_t number;
} brm_state_name;

static bool is_state(const brm_node_syntax *node)
{
    return node->subject.text != NULL && strcmp(node->keyword.text, "state") == 0;
}

static bool is_run(const brm_node_syntax *node)
{
    return node->keyword.text != NULL && strcmp(node->keyword.text, "run") == 0;
}

static const brm_variable *add_tag(brm_checker *checker, const brm_word *name)
{
    brm_checked_variable *tag = brm_keep(checker, 1, sizeof *tag);
    if (tag == NULL) {
        return NULL;
    }
    tag->variable = (brm_variable){
        .info = {.name = brm_keep_string(checker, name->text), .type = BRM_INT},
        .storage = BRM_STORED_TAG,
        .initial = brm_constant_term(checker, brm_int(0), NULL, &name->span),
        .position = brm_span_position(&name->span),
    };
    brm_enter_name(checker, &checker->tags, name->text, tag);
    brm_list_variable(checker, &tag->variable);
    return &tag->variable;
}

void brm_declare_tags(brm_checker *checker, const brm_block_syntax *block)
{
    for (const brm_node_syntax *node = block->first; node != NULL; node = node->next) {
        if (!is_state(node)) {
            continue;
        }
        for (const brm_arg_syntax *arg = node->args; arg != NULL; arg = arg->next) {
            const brm_word *name = &arg->value->name;
            if (arg->value->form == BRM_FORM_NAME &&
                brm_look_up(&checker->tags, name->text) == NULL) {
                add_tag(checker, name);
            }
        }
        brm_declare_tags(checker, &node->block);
    }
}

const brm_variable *brm_check_tag(brm_checker *checker, const brm_word *name)
{
    const brm_variable *tag = brm_look_up(&checker->tags, name->text);
    if (tag == NULL && strcmp(name->text, "busy") == 0) {
        return add_tag(checker, name);
    }
    if (tag == NULL && brm_complain_unknown(checker, name, "tag")) {
        brm_suggestion suggestion = brm_suggestion_for(&checker->diagnostics, name->text);
        brm_suggestion_offer_table(&suggestion, &checker->tags, NULL);
        brm_suggestion_hint(&suggestion);
        brm_hint(&checker->diagnostics, "no state bears it; write `state name(%s)`", name->text);
    }
    return tag;
}

static uint32_t ending_target(const char *name)
{
    if (strcmp(name, "success") == 0) {
        return BRM_TARGET_SUCCESS;
    }
    return strcmp(name, "failure") == 0 ? BRM_TARGET_FAILURE : BRM_TARGET_NONE;
}

static void number_states(brm_checker *checker, const brm_block_syntax *block)
{
    brm_body_scope *body = &checker->body;
    for (const brm_node_syntax *node = block->first; node != NULL; node = node->next) {
        brm_state_name *state = is_state(node) ? brm_borrow(checker, 1, sizeof *state) : NULL;
        if (state == NULL) {
            continue;
        }
        const brm_word *name = &node->subject;
        *state = (brm_state_name){name, body->state_count++};
        const brm_state_name *first = brm_look_up(&body->states, name->text);
        if (first != NULL) {
            brm_complain_repeated(checker, name, &first->name->span);
        } else if (ending_target(name->text) != BRM_TARGET_NONE) {
            brm_complain(&checker->diagnostics, &name->span, "reserved-name",
                         "`-> %s` ends a graph, so a state cannot take that name", name->text);
            brm_hint(&checker->diagnostics, "choose another, such as `done`");
        } else {
            brm_enter_name(checker, &body->states, name->text, state);
        }
        number_states(checker, &node->block);
    }
}

bool brm_check_target(brm_checker *checker, brm_clause *clause, const brm_word *name)
{
    const brm_state_name *state = brm_look_up(&checker->body.states, name->text);
    clause->target = state != NULL ? state->number : ending_target(name->text);
    if (clause->target != BRM_TARGET_NONE) {
        return true;
    }
    brm_complain(&checker->diagnostics, &name->span, "unknown-name", "`%s` has no state `%s`",
                 checker->body.entry->name, name->text);
    brm_suggestion suggestion = brm_suggestion_for(&checker->diagnostics, name->text);
    brm_suggestion_offer(&suggestion, "success");
    brm_suggestion_offer(&suggestion, "failure");
    brm_suggestion_offer_table(&suggestion, &checker->body.states, NULL);
    brm_suggestion_hint(&suggestion);
    brm_hint(&checker->diagnostics, "a target is a state of this graph, `success` or `failure`");
    return false;
}

static void complain_of_unknown_handler(brm_checker *checker, const brm_node_syntax *node)
{
    brm_diagnostics *diagnostics = &checker->diagnostics;
    const brm_word *name = &node->keyword;
    brm_complain(diagnostics, &name->span, "misplaced", "expected a state or a handler, not `%s`",
                 name->text);
    if (strcmp(name->text, "state") == 0) {
        brm_hint(diagnostics, "give it a name: `state resting { ... }`");
    } else if (brm_find_builtin_node(name->text) == NULL &&
               brm_look_up(&checker->names, name->text) == NULL) {
        brm_suggestion suggestion = brm_suggestion_for(diagnostics, name->text);
        brm_offer_builtins(&suggestion, true);
        brm_suggestion_hint(&suggestion);
    }
    brm_hint(diagnostics, "a state's nodes go in `run { ... }` or `enter { ... }`");
}

static bool check_handler_form(brm_checker *checker, const brm_node_syntax *node,
                               const brm_builtin *builtin, bool has_run)
{
    brm_diagnostics *diagnostics = &checker->diagnostics;
    bool has_target = node->target.text != NULL;
    bool follows_run =
        builtin->kind == BRM_CLAUSE_HANDLE_SUCCESS || builtin->kind == BRM_CLAUSE_HANDLE_FAILURE;
    if (has_target && builtin->shape == BRM_SHAPE_HOOK) {
        brm_complain(diagnostics, &node->target.span, "misplaced", "`%s` cannot have a target",
                     builtin->info.name);
        brm_hint(diagnostics,
                 builtin->kind == BRM_CLAUSE_RUN ? "write `on_success -> %s` after it"
                                                 : "write `goto %s` in its block",
                 node->target.text);
    } else if (!has_target && !brm_has_block(node)) {
        brm_complain(diagnostics, &node->keyword.span, "no-children", "`%s` needs %s",
                     builtin->info.name,
                     builtin->shape == BRM_SHAPE_HOOK ? "a block" : "a block or a target");
        brm_hint(diagnostics, "for example, `%s`", builtin->info.example);
    } else if (follows_run && !has_run) {
        brm_complain(diagnostics, &node->keyword.span, "misplaced",
                     "`%s` has no `run` beside it to wait for", builtin->info.name);
        brm_hint(diagnostics, "move it to a state that has `run { ... }`");
    } else {
        return builtin->kind != BRM_CLAUSE_RUN ||
               brm_has_children(checker, &node->keyword, &node->block);
    }
    return false;
}

static const brm_clause *check_handler(brm_checker *checker, const brm_node_syntax *node,
                                       bool has_run)
{
    brm_clause *clause = brm_begin_clause(checker, node);
    if (clause == NULL) {
        return NULL;
    }
    const brm_builtin *builtin = brm_find_builtin_handler(node->keyword.text);
    if (builtin == NULL || builtin->kind == BRM_CLAUSE_ALWAYS) {
        if (!node->is_broken && !brm_refuse_always(checker, node)) {
            complain_of_unknown_handler(checker, node);
        }
        return brm_end_clause(checker, clause, node, false);
    }
    clause->kind = builtin->kind;
    clause->keyword = builtin->info.name;
    bool is_sound = brm_check_options(checker, clause, node, builtin);
    is_sound &= !node->is_broken && check_handler_form(checker, node, builtin, has_run);
    if (node->target.text != NULL) {
        is_sound &= brm_check_target(checker, clause, &node->target);
    }
    if (is_sound && clause->ignores_again && clause->target >= BRM_TARGET_FAILURE) {
        brm_complain(&checker->diagnostics, &node->keyword.span, "misplaced",
                     "`again: ignore` is for a handler that leads to a state");
        brm_hint(&checker->diagnostics,
                 "it does nothing while that state is live: `on(hit, again: ignore) -> hurt`");
    }
    if (node->block.count == 0) {
        brm_refuse_locals(checker, node->block.locals, NULL);
    } else {
        checker->body.is_in_handler = builtin->kind != BRM_CLAUSE_RUN;
        is_sound &= brm_check_only_child(checker, clause, node);
        checker->body.is_in_handler = false;
    }
    return brm_end_clause(checker, clause, node, is_sound);
}

static bool check_tags(brm_checker *checker, brm_clause *clause, const brm_node_syntax *node)
{
    size_t count = 0;
    for (const brm_arg_syntax *arg = node->args; arg != NULL; arg = arg->next) {
        if (arg->name.text != NULL || ++count > BRM_MAX_PARAMS) {
            brm_complain(&checker->diagnostics, &arg->value->span, "extra-argument",
                         "a state takes only the names of its tags, up to %d", BRM_MAX_PARAMS);
            brm_hint(&checker->diagnostics, "for example, `state chopping(busy, working)`");
            return false;
        }
    }
    const brm_term **tags = brm_keep(checker, count, sizeof *tags);
    clause->args = tags;
    for (const brm_arg_syntax *arg = node->args; tags != NULL && arg != NULL; arg = arg->next) {
        const brm_word *name = brm_check_bare_name(checker, arg->value, "a tag");
        const brm_variable *tag = name != NULL ? brm_check_tag(checker, name) : NULL;
        tags[clause->arg_count] = brm_variable_term(checker, tag, &arg->value->span);
        if (tags[clause->arg_count++] == NULL) {
            return false;
        }
    }
    return tags != NULL;
}

static bool check_contents(brm_checker *checker, brm_clause *clause, const brm_block_syntax *block);

static const brm_clause *check_state(brm_checker *checker, const brm_node_syntax *node)
{
    brm_clause *clause = brm_begin_clause(checker, node);
    if (clause == NULL) {
        return NULL;
    }
    const brm_state_name *state = brm_look_up(&checker->body.states, node->subject.text);
    clause->kind = BRM_CLAUSE_STATE;
    clause->keyword = "state";
    clause->name = brm_keep_string(checker, node->subject.text);
    clause->state = state != NULL ? state->number : 0;
    bool is_sound = check_tags(checker, clause, node);
    if (node->target.text != NULL) {
        brm_complain(&checker->diagnostics, &node->target.span, "misplaced",
                     "a state cannot have a target");
        brm_hint(&checker->diagnostics, "inside it, say when to go: `after(1s) -> %s`",
                 node->target.text);
    }
    is_sound &= check_contents(checker, clause, &node->block);
    return brm_end_clause(checker, clause, node, is_sound);
}

static bool can_run(brm_checker *checker, const brm_clause *owner, const brm_node_syntax *node,
                    const brm_node_syntax *first_run, bool has_states)
{
    if (owner->kind == BRM_CLAUSE_STATE && !has_states && node == first_run) {
        return true;
    }
    brm_complain(&checker->diagnostics, &node->keyword.span, "misplaced", "%s",
                 node == first_run ? "`run` goes in a state that holds no other states"
                                   : "a state has only one `run`");
    brm_hint(&checker->diagnostics, "%s",
             node == first_run ? "move it into a state of its own"
                               : "put the trees in one, under a `sequence` or `parallel`");
    return false;
}

// Handlers come first among the children, wherever they are written.
static bool check_contents(brm_checker *checker, brm_clause *clause, const brm_block_syntax *block)
{
    const brm_node_syntax *run = NULL;
    bool has_states = false;
    uint32_t handler_count = 0;
    for (const brm_node_syntax *node = block->first; node != NULL; node = node->next) {
        run = run == NULL && is_run(node) ? node : run;
        has_states |= is_state(node);
        handler_count += !is_state(node) && !is_run(node);
    }
    const brm_clause **children = brm_keep(checker, block->count, sizeof *children);
    if (children == NULL) {
        return false;
    }
    clause->children = children;
    clause->child_count = block->count;
    const brm_clause **others = children + handler_count;
    bool is_sound = true;
    const brm_var_syntax *local =
        clause->kind == BRM_CLAUSE_STATE && block->first != NULL
            ? brm_declare_locals(checker, clause, block->locals, block->first)
            : block->locals;
    for (const brm_node_syntax *node = block->first; node != NULL; node = node->next) {
        local = brm_refuse_locals(checker, local, node);
        const brm_clause *child =
            is_state(node) ? check_state(checker, node) : check_handler(checker, node, run != NULL);
        is_sound &=
            (!is_run(node) || can_run(checker, clause, node, run, has_states)) && child != NULL;
        *(is_state(node) || is_run(node) ? others++ : children++) = child;
    }
    brm_refuse_locals(checker, local, NULL);
    brm_forget_locals(checker, clause);
    return is_sound;
}

const brm_clause *brm_check_graph(brm_checker *checker, const brm_entry *entry,
                                  const brm_block_syntax *block)
{
    const brm_decl_syntax *syntax = entry->syntax;
    brm_clause *graph = brm_unwritten_clause(checker, BRM_CLAUSE_GRAPH, "graph", &syntax->span);
    if (graph == NULL) {
        return NULL;
    }
    number_states(checker, block);
    graph->name = entry->symbol->decl.name;
    graph->state_count = checker->body.state_count;
    bool is_sound = check_contents(checker, graph, block);
    if (is_sound && graph->state_count == 0 && !syntax->block.is_broken) {
        brm_complain(&checker->diagnostics, &syntax->head.name.span, "no-children",
                     "the graph `%s` has no state", entry->name);
        brm_hint(&checker->diagnostics, "add one: `state resting { ... }`");
    }
    return is_sound ? graph : NULL;
}
