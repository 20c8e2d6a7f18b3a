// Warns of a rival that, only by being tried, overwrites a variable that the running branch has
// written and will read again.
#include "tools/passes.h"

// What is known of a variable, in one look at one node's branches.
typedef struct history {
    uint32_t look;
    const brm_clause *rival_write; // in a branch that was looked at before this one
    const brm_clause *writer;      // the latest branch to write it
    uint32_t rests;                // how many there had been then
    bool is_reported;
} history;

static history *history_of(const brm_rivals *self, const brm_variable *variable, uint32_t calls)
{
    // Each call of a subtree has its own locals.
    if (variable->storage != BRM_STORED_AGENT &&
        (variable->storage != BRM_STORED_LOCAL || calls > 0)) {
        return NULL;
    }
    brm_checked_variable *checked = (brm_checked_variable *)variable;
    if (checked->history == NULL) {
        checked->history = brm_borrow(self->checker, 1, sizeof(history));
    }
    history *known = checked->history;
    if (known != NULL && known->look != self->look) {
        *known = (history){self->look, .is_reported = known->is_reported};
    }
    return known;
}

// The variable that a node is given for its `out` parameter, or NULL.
static const brm_variable *output_of(const brm_clause *clause, uint32_t arg)
{
    return clause->symbol != NULL && clause->args[arg] != NULL &&
                   clause->symbol->params[arg]->info.is_out
               ? clause->args[arg]->variable
               : NULL;
}

static void note_rival_write(const brm_rivals *self, const brm_clause *write,
                             const brm_variable *variable, uint32_t calls)
{
    history *known = variable != NULL ? history_of(self, variable, calls) : NULL;
    if (known != NULL && known->rival_write == NULL) {
        known->rival_write = write;
    }
}

// Notes what is written before the rival takes over, where it may yet fail. Returns whether this
// node may fail that early.
static bool note_try(brm_rivals *self, const brm_clause *clause, bool may_fail_later,
                     uint32_t calls)
{
    if (self->visits_left == 0) {
        return false;
    }
    self->visits_left--;
    if (clause->kind == BRM_CLAUSE_CALL) {
        return note_try(self, clause->symbol->body, may_fail_later, calls + 1);
    }
    if (clause->kind == BRM_CLAUSE_SET && may_fail_later) {
        note_rival_write(self, clause, clause->variable, calls);
    }
    for (uint32_t i = 0; clause->kind == BRM_CLAUSE_ACTION && i < clause->arg_count; i++) {
        note_rival_write(self, clause, output_of(clause, i), calls);
    }
    bool is_sequence = clause->kind == BRM_CLAUSE_SEQUENCE;
    uint32_t count = 0;
    while (count < clause->child_count &&
           !(is_sequence && count > 0 && clause->children[count - 1]->lasts)) {
        count++;
    }
    bool may_fail = false;
    while (count-- > 0) {
        bool is_followed = (may_fail_later && !clause->lasts) || (is_sequence && may_fail);
        may_fail |= note_try(self, clause->children[count], is_followed, calls);
    }
    return may_fail || clause->kind == BRM_CLAUSE_ACTION ||
           brm_forecast_begin(clause).challenge[BRM_TAKEN_OVER] == BRM_DISRUPTIVE;
}

static void check_reads(brm_rivals *self, const brm_term *term, bool is_asked_again, uint32_t calls)
{
    if (term == NULL || self->visits_left == 0) {
        return;
    }
    self->visits_left--;
    for (uint32_t i = 0; i < term->operand_count; i++) {
        check_reads(self, term->operands[i], is_asked_again || term->kind == BRM_TERM_FOLLOW,
                    calls);
    }
    history *known =
        term->kind == BRM_TERM_VARIABLE ? history_of(self, term->variable, calls) : NULL;
    if (known != NULL && known->rival_write != NULL && known->writer == self->branch &&
        (is_asked_again || self->rests > known->rests) && !known->is_reported) {
        const char *name = term->variable->info.name;
        known->is_reported = true;
        brm_warn(&self->checker->diagnostics,
                 &((const brm_checked_clause *)known->rival_write)->head, "overwritten-variable",
                 "this may overwrite `%s` and then fail, while the branch on line %u is using it",
                 name, self->branch->position.line);
        brm_hint(&self->checker->diagnostics,
                 "give each branch its own: begin it with `var %s: ...`", name);
    }
}

static void note_write(const brm_rivals *self, const brm_variable *variable, uint32_t calls)
{
    history *known = variable != NULL ? history_of(self, variable, calls) : NULL;
    if (known != NULL) {
        known->writer = self->branch;
        known->rests = self->rests;
    }
}

static void check_run(brm_rivals *self, const brm_clause *clause, uint32_t calls)
{
    if (self->visits_left == 0) {
        return;
    }
    self->visits_left--;
    bool is_asked_again = clause->kind == BRM_CLAUSE_WHILE || clause->kind == BRM_CLAUSE_WAIT_UNTIL;
    check_reads(self, clause->value, is_asked_again, calls);
    check_reads(self, clause->second, false, calls);
    for (uint32_t i = 0; i < clause->arg_count; i++) {
        if (output_of(clause, i) == NULL) {
            check_reads(self, clause->args[i], false, calls);
        }
    }
    if (clause->kind == BRM_CLAUSE_CALL) {
        check_run(self, clause->symbol->body, calls + 1);
    }
    for (uint32_t i = 0; i < clause->child_count; i++) {
        check_run(self, clause->children[i], calls);
    }
    self->rests += clause->lasts && clause->child_count == 0 && clause->kind != BRM_CLAUSE_CALL;
    for (uint32_t i = 0; i < clause->arg_count; i++) {
        note_write(self, output_of(clause, i), calls);
    }
    note_write(self, clause->kind == BRM_CLAUSE_SET ? clause->variable : NULL, calls);
}

// A branch's rivals are those that were looked at before it.
static void look(brm_rivals *self, const brm_clause *parent, bool is_backwards)
{
    self->look++;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        self->branch = parent->children[is_backwards ? parent->child_count - 1 - i : i];
        if (i > 0) {
            check_run(self, self->branch, 0);
        }
        note_try(self, self->branch, false, 0);
    }
}

void brm_lint_rivals(brm_rivals *self, const brm_clause *parent)
{
    if (parent->kind == BRM_CLAUSE_PRIORITY || parent->kind == BRM_CLAUSE_UTILITY) {
        look(self, parent, false);
    }
    if (parent->kind == BRM_CLAUSE_UTILITY) {
        look(self, parent, true);
    }
}
