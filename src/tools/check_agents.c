// The agents of a test: their trees, groups and names.
#include "tools/passes.h"
#include "tools/test_scope.h"

#include <stdio.h>

#define MAX_AGENTS 1000
#define FIRST_ENTITY 1000001 // clear of the small ids that tests give to other things
#define NUMBER_ROOM sizeof "[4294967295]"

static bool is_tree_or_graph(const void *entry)
{
    brm_decl_form form = ((const brm_entry *)entry)->form;
    return form == BRM_FORM_TREE || form == BRM_FORM_GRAPH;
}

// The file's own declarations come last, so they win.
const brm_entry *brm_default_test_tree(const brm_checker *checker)
{
    const brm_entry *found = NULL;
    for (const brm_entry *entry = checker->entries; entry != NULL; entry = entry->next) {
        if (!is_tree_or_graph(entry) || !brm_needs_no_arguments(entry)) {
            continue;
        }
        if (strcmp(entry->name, "main") == 0) {
            return entry;
        }
        bool outranks = found == NULL || entry->form <= found->form ||
                        entry->syntax->span.file != found->syntax->span.file;
        found = outranks ? entry : found;
    }
    return found;
}

static const char *check_named_tree(brm_checker *checker, const brm_word *name,
                                    const brm_span *span, bool has_args)
{
    const brm_entry *tree =
        brm_check_reference(checker, name, is_tree_or_graph, "a tree or graph", "tree");
    if (tree != NULL && (has_args || !brm_needs_no_arguments(tree))) {
        brm_complain(&checker->diagnostics, span, "missing-argument",
                     "a test cannot give `%s` arguments", tree->name);
        brm_hint(&checker->diagnostics, "test a small tree that calls it: `tree trial { %s(...) }`",
                 tree->name);
    }
    return tree != NULL ? tree->symbol->decl.name : "";
}

const char *brm_check_test_tree(brm_checker *checker, const brm_decl_syntax *syntax,
                                const brm_entry *fallback)
{
    const brm_node_syntax *named = syntax->with;
    if (named != NULL) {
        return check_named_tree(checker, &named->keyword, &named->span, named->args != NULL);
    }
    if (fallback == NULL && !checker->lacks_a_file) {
        brm_complain(&checker->diagnostics, &syntax->head.name.span, "unknown-name",
                     "there is no tree for this test to run");
        brm_hint(&checker->diagnostics, "`import` the brain, or write a tree with no parameters");
    }
    return fallback != NULL ? fallback->symbol->decl.name : "";
}

// The name of one agent is a value, so it must not hide another.
static void refuse_hiding(brm_checker *checker, const brm_word *name)
{
    const brm_entry *entry = brm_look_up(&checker->member_names, name->text);
    if (brm_is_declared_value(checker, name->text)) {
        entry = brm_look_up(&checker->names, name->text);
    }
    if (entry != NULL) {
        brm_complain_repeated(checker, name, &entry->syntax->head.name.span);
    }
}

// NULL if memory has run out. A group may be named again.
static brm_alias *declare_alias(brm_test_scope *self, const brm_word *name, brm_alias_kind kind)
{
    brm_alias *alias = brm_look_up(&self->aliases, name->text);
    if (alias != NULL && alias->kind == BRM_ALIAS_GROUP && kind == BRM_ALIAS_GROUP) {
        return alias;
    }
    if (alias != NULL) {
        brm_complain_repeated(self->checker, name, &alias->span);
    } else if (kind == BRM_ALIAS_AGENT) {
        refuse_hiding(self->checker, name);
    }
    alias = brm_borrow(self->checker, 1, sizeof *alias);
    if (alias != NULL) {
        *alias = (brm_alias){.kind = kind, .span = name->span};
        alias->group = kind == BRM_ALIAS_GROUP ? ++self->group_count : 0;
        brm_enter_name(self->checker, &self->aliases, name->text, alias);
    }
    return alias;
}

// What one `agent` line declares.
typedef struct agent_line {
    struct agent_line *next;
    const char *name, *tree;
    brm_alias *alias, *group;
    uint32_t count;
} agent_line;

static uint32_t check_size(const brm_test_scope *self)
{
    const brm_node_syntax *node = self->node;
    brm_value size = brm_int(1);
    if (node->args != NULL) {
        size = brm_check_test_value(self, brm_only_test_arg(self, &node->subject, "count"),
                                    BRM_TYPING(BRM_INT));
    }
    int32_t count = size.type == BRM_INT ? size.as_int : 1;
    if (count < 1 || count > MAX_AGENTS - (int32_t)self->everyone.count) {
        brm_complain(&self->checker->diagnostics, &node->span, "out-of-range", "%s",
                     count < 1 ? "this declares no agent"
                               : "this takes the test past the limit of 1,000 agents");
        brm_hint(&self->checker->diagnostics, "give %s", count < 1 ? "one or more" : "fewer");
        return 0;
    }
    return (uint32_t)count;
}

static agent_line *check_agent_line(brm_test_scope *self)
{
    const brm_node_syntax *node = self->node;
    const brm_word *tree = &node->test->tree;
    const brm_word *group = &node->test->group;
    agent_line *made = brm_borrow(self->checker, 1, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    made->name = node->subject.text;
    made->count = check_size(self);
    made->alias =
        declare_alias(self, &node->subject, node->args ? BRM_ALIAS_CROWD : BRM_ALIAS_AGENT);
    made->tree = tree->text != NULL ? check_named_tree(self->checker, tree, &tree->span, false)
                                    : self->test->test.tree;
    made->group = group->text != NULL ? declare_alias(self, group, BRM_ALIAS_GROUP) : NULL;
    if (made->alias == NULL) {
        return NULL;
    }
    made->alias->count = made->count;
    self->everyone.count += made->count;
    if (made->group != NULL) {
        made->group->count += made->count;
    }
    return made;
}

static void add_to_alias(brm_checker *checker, brm_alias *alias, uint32_t agent)
{
    if (alias->agents == NULL) {
        alias->agents = brm_keep(checker, alias->count, sizeof *alias->agents);
    }
    if (alias->agents != NULL) {
        alias->agents[alias->filled++] = agent;
    }
}

static const char *name_of(brm_checker *checker, const agent_line *from, uint32_t place)
{
    if (from->name == NULL || from->alias->kind == BRM_ALIAS_AGENT) {
        return from->name != NULL ? brm_keep_string(checker, from->name) : NULL;
    }
    size_t room = strlen(from->name) + NUMBER_ROOM;
    char *name = brm_keep(checker, room, 1);
    if (name != NULL) {
        snprintf(name, room, "%s[%u]", from->name, (unsigned)place);
    }
    return name;
}

static void make_agents(brm_test_scope *self, const agent_line *from)
{
    brm_checker *checker = self->checker;
    brm_checked_test *test = self->test;
    test->agents = brm_keep(checker, self->everyone.count, sizeof *test->agents);
    for (; from != NULL && test->agents != NULL; from = from->next) {
        from->alias->entity = FIRST_ENTITY + (brm_entity)test->agent_count;
        for (uint32_t i = 0; i < from->count; i++) {
            uint32_t index = test->agent_count++;
            test->agents[index] =
                (brm_test_agent){name_of(checker, from, i), from->tree,
                                 from->group ? from->group->group : 0, from->alias->entity + i};
            add_to_alias(checker, &self->everyone, index);
            add_to_alias(checker, from->alias, index);
            if (from->group != NULL) {
                add_to_alias(checker, from->group, index);
            }
        }
    }
}

// It is called `self`, unless the brain has another value of that name.
static void make_only_agent(brm_test_scope *self)
{
    brm_checker *checker = self->checker;
    self->everyone.count = 1;
    self->only = (brm_alias){.kind = BRM_ALIAS_AGENT, .count = 1};
    make_agents(self,
                &(agent_line){.tree = self->test->test.tree, .alias = &self->only, .count = 1});
    const brm_entry *entry = brm_look_up(&checker->names, "self");
    if ((entry == NULL || entry->form == BRM_FORM_QUERY) &&
        brm_look_up(&checker->member_names, "self") == NULL) {
        brm_enter_name(checker, &self->aliases, "self", &self->only);
    }
}

static bool declares_agent(const brm_node_syntax *node)
{
    return node != NULL && node->test != NULL && node->test->aim.text == NULL &&
           node->subject.text != NULL && strcmp(node->keyword.text, "agent") == 0 &&
           !brm_has_block(node) && node->target.text == NULL;
}

const brm_node_syntax *brm_check_agents(brm_test_scope *self, const brm_node_syntax *first)
{
    agent_line *agent_lines = NULL;
    agent_line **link = &agent_lines;
    for (self->node = first; !brm_checker_gave_up(self->checker) && declares_agent(self->node);
         self->node = self->node->next) {
        *link = check_agent_line(self);
        link = *link != NULL ? &(*link)->next : link;
    }
    if (agent_lines != NULL) {
        make_agents(self, agent_lines);
    } else {
        make_only_agent(self);
    }
    return self->node;
}

void brm_aim_line(const brm_test_scope *self)
{
    brm_diagnostics *diagnostics = &self->checker->diagnostics;
    const brm_word *aim = &self->parts->aim;
    const brm_alias *alias = aim->text != NULL ? brm_look_up(&self->aliases, aim->text) : NULL;
    if (aim->text != NULL && alias == NULL) {
        brm_complain(diagnostics, &aim->span, "unknown-name",
                     "this test has no agent or group `%s`", aim->text);
        brm_suggestion suggestion = brm_suggestion_for(diagnostics, aim->text);
        brm_suggestion_offer_table(&suggestion, &self->aliases, NULL);
        brm_suggestion_hint(&suggestion);
        brm_hint(diagnostics, "start the test with `agent %s`", aim->text);
    }
    alias = alias != NULL ? alias : &self->everyone;
    self->line->agents = alias->agents;
    self->line->agent_count = alias->count;
}
