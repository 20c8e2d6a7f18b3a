// Finds the running nodes of an image their places in a plan. A node goes on if its partner lies
// under the partner of the node above it; new nodes between them are *adopted*, as if they had been
// entered, and old ones between them are *unwrapped*. In place of a node that cannot go on, its
// parent has a child entered afresh, or else cannot go on either.
//
// What becomes of a node never depends on a child that cannot go on having been stopped or not: a
// reload decides once to learn what to stop, and again afterwards.
#include "snapshot/fill.h"

static brm_node place(brm_migration *m, uint32_t at, brm_node parent);

// Whether it is a node with a result, and not a root, a state or a block.
static bool can_end(const brm_plan *plan, brm_node id)
{
    const brm_plan_node *node = &plan->nodes[id];
    return node->kind != BRM_CLAUSE_ROOT && node->kind != BRM_CLAUSE_PAIR &&
           node->kind != BRM_CLAUSE_STATE && node->kind != BRM_CLAUSE_ALWAYS &&
           !brm_is_handler(node);
}

// Has the node end so on the next step, without running. Returns it, or BRM_NO_NODE if it cannot.
static brm_node rest_after(brm_migration *m, brm_node id, brm_status result)
{
    if (id == BRM_NO_NODE || m->marks[id] == m->mark || !can_end(m->plan, id)) {
        return BRM_NO_NODE;
    }
    brm_rest_at(m, brm_after(id, result));
    return id;
}

// With what a child ends, for a sequence or selector to go on to the next.
static brm_status passing_result(const brm_schema_node *composite)
{
    return strstr(composite->name, "sequence") != NULL ? BRM_SUCCESS : BRM_FAILURE;
}

// The child of `parent` that is or holds `id`, or BRM_NO_NODE.
static brm_node child_towards(const brm_migration *m, brm_node parent, brm_node id)
{
    if (parent == BRM_NO_NODE || id == BRM_NO_NODE) {
        return id == BRM_NO_NODE ? id : 0;
    }
    if (id <= parent || id >= brm_new_node(m, parent)->end) {
        return BRM_NO_NODE;
    }
    while (brm_new_node(m, id)->parent != parent) {
        id = brm_new_node(m, id)->parent;
    }
    return brm_new_node(m, id)->kind != BRM_CLAUSE_ALWAYS ? id : BRM_NO_NODE;
}

// The first old node from `old` on that has a partner, or BRM_NO_NODE.
static brm_node next_paired(const brm_migration *m, brm_node old)
{
    return m->match.next_paired != NULL ? m->match.next_paired[old] : old;
}

brm_node brm_heir_of(const brm_migration *m, brm_node old, brm_node parent)
{
    brm_node heir = BRM_NO_NODE;
    for (brm_node id = next_paired(m, old); heir == BRM_NO_NODE && id < m->from->nodes[old].end;
         id = next_paired(m, id + 1)) {
        heir = child_towards(m, parent, brm_successor(m, id));
    }
    return heir;
}

static bool has_child_of_role(const brm_tree_schema *schema, brm_node parent, brm_schema_role role)
{
    const brm_schema_node *nodes = schema->nodes;
    brm_node id = parent + 1;
    while (id < nodes[parent].end && nodes[id].role != role) {
        id = nodes[id].end;
    }
    return id < nodes[parent].end;
}

// Whether a node can come or go around a running one with nothing owed to the game.
static bool is_transparent(const brm_tree_schema *schema, brm_node id)
{
    switch (schema->nodes[id].role) {
    case BRM_ROLE_PAIR:
    case BRM_ROLE_CALL:
    case BRM_ROLE_SERIES:
    case BRM_ROLE_ORDERED:
    case BRM_ROLE_PARALLEL:
    case BRM_ROLE_PRIORITY:
    case BRM_ROLE_WRAPPER:
    case BRM_ROLE_LOOP:
    case BRM_ROLE_TIMEOUT:
        return true;
    case BRM_ROLE_STATE:
        return has_child_of_role(schema, id, BRM_ROLE_STATE) &&
               !has_child_of_role(schema, id, BRM_ROLE_EXIT);
    default:
        return false;
    }
}

// An `on`, a `claim` or a `best` only let its child in, so the child can do without it; but none
// can be added. A `try` can be added, but owes its `finally`.
static bool can_unwrap(const brm_migration *m, const brm_part *part)
{
    brm_schema_role role = brm_old_role(m, part);
    return is_transparent(m->from, part->node) || role == BRM_ROLE_ON || role == BRM_ROLE_ITEMS ||
           brm_is_claim((uint8_t)role);
}

static bool can_adopt_between(const brm_migration *m, brm_node parent, brm_node id)
{
    while ((id = brm_new_node(m, id)->parent) != parent) {
        if (!is_transparent(m->to, id) && m->to->nodes[id].role != BRM_ROLE_TRY) {
            return false;
        }
    }
    return true;
}

// Adopts the nodes between `parent` and `child`, outermost first.
static void adopt_above(brm_migration *m, const brm_part *near, brm_node parent, brm_node child)
{
    brm_node id = brm_new_node(m, child)->parent;
    if (id == parent) {
        return;
    }
    adopt_above(m, near, parent, id);
    brm_fill_held(m, NULL, near, id);
    brm_fill_own_state(m, NULL, id);
    if (m->to->nodes[id].role == BRM_ROLE_ORDERED) {
        brm_fill_order(m, NULL, id, child);
    }
}

// Whether the node, or one above it, is waiting for a slow exit.
static bool is_exiting(const brm_migration *m, brm_node id)
{
    for (; id != BRM_NO_NODE && brm_new_node(m, id)->kind != BRM_CLAUSE_FINALLY;
         id = brm_new_node(m, id)->parent) {
        if (brm_may_await_exit(brm_new_node(m, id)) &&
            brm_load_u32(m->record, brm_new_node(m, id)->exit) != 0) {
            return true;
        }
    }
    return false;
}

// A parallel counts how its children ended but not which ended how, so it goes on only if the
// counts can still be told, and leave it undecided.
static bool recount(brm_migration *m, brm_part *part, brm_node id, uint32_t ended)
{
    const brm_plan_node *node = brm_new_node(m, id);
    if (is_exiting(m, id)) { // its strands are stopped without being counted
        brm_store_u32(m->record, node->state + BRM_PARALLEL_SUCCESSES, part->count);
        brm_store_u32(m->record, node->state + BRM_PARALLEL_FAILURES, part->failures);
        return true;
    }
    uint32_t successes = part->failures == 0 ? ended : part->count;
    uint32_t failures = part->count == 0 && part->failures > 0 ? ended : part->failures;
    brm_store_u32(m->record, node->state + BRM_PARALLEL_SUCCESSES, successes);
    brm_store_u32(m->record, node->state + BRM_PARALLEL_FAILURES, failures);
    if (node->kind != BRM_CLAUSE_PARALLEL) {
        return ended == 0;
    }
    if (successes + failures != ended) {
        return false;
    }
    part->ends_as = successes >= node->clause->need                     ? BRM_SUCCESS
                    : failures > node->child_count - node->clause->need ? BRM_FAILURE
                                                                        : BRM_READY;
    return part->ends_as == BRM_READY;
}

static bool keep_strands(brm_migration *m, uint32_t at, brm_node id)
{
    const brm_part *parts = m->image->parts;
    for (uint32_t child = at + 1; child < parts[at].end; child = parts[child].end) {
        brm_node placed = place(m, child, id);
        if (placed != BRM_NO_NODE) {
            brm_mark_node(m, placed);
        }
    }
    uint32_t ended = 0;
    for (uint32_t child = at + 1; child < parts[at].end; child = parts[child].end) {
        bool has_ended = parts[child].standing == BRM_STANDING_ENDED &&
                         brm_old_role(m, &parts[at]) == BRM_ROLE_PARALLEL;
        brm_node heir = has_ended ? brm_heir_of(m, parts[child].node, id) : BRM_NO_NODE;
        if (heir != BRM_NO_NODE && brm_mark_node(m, heir)) {
            brm_store_u32(m->record, brm_new_node(m, heir)->strand, BRM_PC_DONE);
            ended++;
        }
    }
    return recount(m, &m->image->parts[at], id, ended);
}

// A part's last child, which for a state comes after its timers; 0 if it has no other.
static uint32_t body_of(const brm_migration *m, uint32_t at)
{
    const brm_part *parts = m->image->parts;
    uint32_t body = 0;
    for (uint32_t child = at + 1; child < parts[at].end; child = parts[child].end) {
        body = brm_old_role(m, &parts[child]) != BRM_ROLE_TIMER ? child : 0;
    }
    return body;
}

static bool keep_state(brm_migration *m, uint32_t at, brm_node id)
{
    uint32_t body = body_of(m, at);
    if (body != 0 && place(m, body, id) != BRM_NO_NODE) {
        return true;
    }
    const brm_plan_node *node = brm_new_node(m, id);
    brm_node last = node->child_count > 0 ? node->children[node->child_count - 1] : id;
    bool run_has_ended =
        body == 0 && has_child_of_role(m->from, m->image->parts[at].node, BRM_ROLE_RUN);
    bool enters_run = brm_new_node(m, last)->kind == BRM_CLAUSE_RUN && !run_has_ended;
    brm_rest_at(m, enters_run ? brm_before(last) : brm_at(id));
    return last == id || brm_new_node(m, last)->kind != BRM_CLAUSE_STATE;
}

// The last child of the new sequence that is left of those before one that is gone.
static brm_node last_before(const brm_migration *m, brm_node gone, brm_node id)
{
    brm_node last = BRM_NO_NODE;
    for (brm_node old = next_paired(m, m->from->nodes[gone].parent + 1); old < gone;
         old = next_paired(m, old + 1)) {
        brm_node heir = child_towards(m, id, brm_successor(m, old));
        last = heir != BRM_NO_NODE ? heir : last;
    }
    return last;
}

// Where to rest in place of a child that cannot go on, or BRM_PC_FRESH if the parent cannot either.
// Roots and priorities choose for themselves.
static brm_pc stand_in(const brm_migration *m, const brm_part *part, brm_node old, brm_node id)
{
    const brm_schema_node *node = &m->to->nodes[id];
    if (node->role == BRM_ROLE_ROOT || node->role == BRM_ROLE_PRIORITY) {
        return BRM_PC_FRESH;
    }
    brm_node heir = brm_heir_of(m, old, id);
    if (heir != BRM_NO_NODE) {
        return brm_before(heir);
    }
    if (node->role == BRM_ROLE_SERIES || node->role == BRM_ROLE_FINALLY) {
        brm_node last = last_before(m, old, id);
        brm_node next = last != BRM_NO_NODE ? brm_new_node(m, last)->end : id + 1;
        return next < node->end ? brm_before(next) : brm_after(last, passing_result(node));
    }
    for (uint32_t i = 0; node->role == BRM_ROLE_ORDERED && i < part->count; i++) {
        brm_node tried = brm_heir_of(m, part->order[i], id);
        if (tried != BRM_NO_NODE) {
            return brm_after(tried, passing_result(node));
        }
    }
    uint8_t kind = brm_new_node(m, id)->kind;
    bool chooses = node->role == BRM_ROLE_ORDERED || kind == BRM_CLAUSE_IF ||
                   kind == BRM_CLAUSE_COMPOSITE || kind == BRM_CLAUSE_SLOT;
    return chooses ? BRM_PC_FRESH : brm_before(id + 1);
}

static bool keep_child(brm_migration *m, uint32_t at, brm_node id)
{
    brm_part *parts = m->image->parts;
    uint32_t body = body_of(m, at);
    if (body == 0) {
        return false;
    }
    bool is_edited_series = m->from != m->to && m->to->nodes[id].role == BRM_ROLE_SERIES;
    brm_node writer =
        is_edited_series
            ? brm_writer_of_blank(m, id, brm_pc_node(stand_in(m, &parts[at], parts[body].node, id)))
            : BRM_NO_NODE;
    if (writer != BRM_NO_NODE) {
        parts[body].why_lost =
            "its sequence goes back to set a value that is new, renamed or retyped";
        brm_rest_at(m, brm_before(writer));
        return true;
    }
    brm_node child = place(m, body, id);
    if (child == BRM_NO_NODE) {
        brm_pc pc = stand_in(m, &parts[at], parts[body].node, id);
        if (pc == BRM_PC_FRESH) {
            return false;
        }
        brm_rest_at(m, pc);
        child = brm_pc_node(pc);
    }
    if (m->to->nodes[id].role == BRM_ROLE_ORDERED) {
        brm_fill_order(m, &parts[at], id, child);
    }
    return true;
}

// Has the part's node go on as `id`. Returns why it cannot, or NULL.
static const char *keep(brm_migration *m, uint32_t at, brm_node id)
{
    const brm_part *part = &m->image->parts[at];
    const brm_plan_node *node = brm_new_node(m, id);
    brm_schema_role role = brm_old_role(m, part);
    if (part->standing == BRM_STANDING_ENDED) {
        brm_rest_at(m, brm_before(id + 1));
        return NULL;
    }
    if (!brm_fill_held(m, part, part, id)) {
        return "its items are of another type";
    }
    brm_fill_own_state(m, part, id);
    const char *why = NULL;
    if (role == BRM_ROLE_TASK || role == BRM_ROLE_CONTROL) {
        why = brm_fill_run(m, part, node);
    } else if (role == BRM_ROLE_REQUEST) {
        brm_store_u8(m->record, node->state + BRM_REQUEST_SENT, false);
        why = m->plan->is_handled[node->clause->symbol->index] ? NULL : "no graph handles it now";
    } else if (brm_is_claim((uint8_t)role)) {
        brm_store_u8(m->record, node->state, part->outcome == BRM_OUTCOME_SUCCESS);
    }
    if (why != NULL) {
        return why;
    }
    if (role == BRM_ROLE_GRAPH || role == BRM_ROLE_STATE) {
        return keep_state(m, at, id) ? NULL : "none of its nested states can go on";
    }
    if (brm_has_strands(node)) {
        return keep_strands(m, at, id) ? NULL : "the edit leaves it decided, or its count unknown";
    }
    if (node->child_count == 0 && node->kind != BRM_CLAUSE_SLOT) {
        brm_rest_at(m, brm_at(id));
        return NULL;
    }
    return keep_child(m, at, id) ? NULL : "it has no child to go on with";
}

static bool can_be_running(const brm_migration *m, const brm_part *part)
{
    brm_schema_role role = brm_old_role(m, part);
    if (part->standing != BRM_STANDING_RUNNING) {
        return part->standing == BRM_STANDING_ENDED && role == BRM_ROLE_ROOT;
    }
    return role != BRM_ROLE_INSTANT && role != BRM_ROLE_TIMER && role != BRM_ROLE_EXIT;
}

// What is left, beneath `parent`, of the children of a composite that have had their turn, and of
// the others. Each is a child of `parent`, or BRM_NO_NODE.
typedef struct remnants {
    brm_node last_done, first_to_do;
} remnants;

static void add_remnant(remnants *left, brm_node heir, bool is_done)
{
    left->last_done = is_done && heir != BRM_NO_NODE ? heir : left->last_done;
    left->first_to_do = !is_done && left->first_to_do == BRM_NO_NODE ? heir : left->first_to_do;
}

static remnants find_remnants(const brm_migration *m, uint32_t at, brm_node parent)
{
    const brm_part *parts = m->image->parts;
    const brm_schema_node *olds = m->from->nodes;
    remnants left = {BRM_NO_NODE, BRM_NO_NODE};
    brm_node old = parts[at].node;
    brm_node current = parts[body_of(m, at)].node;
    if (olds[old].role == BRM_ROLE_PARALLEL) {
        for (uint32_t child = at + 1; child < parts[at].end; child = parts[child].end) {
            add_remnant(&left, brm_heir_of(m, parts[child].node, parent),
                        parts[child].standing == BRM_STANDING_ENDED);
        }
    }
    for (uint32_t i = 0; olds[old].role == BRM_ROLE_ORDERED && i < olds[old].child_count; i++) {
        add_remnant(&left, brm_heir_of(m, parts[at].order[i], parent),
                    i < parts[at].count && parts[at].order[i] != current);
    }
    for (brm_node child = old + 1; olds[old].role == BRM_ROLE_SERIES && child < olds[old].end;
         child = olds[child].end) {
        add_remnant(&left, brm_heir_of(m, child, parent), child < current);
    }
    return left;
}

// A composite is gone with its running child, as when one of a block's two nodes is removed. What
// it has done is not done again. Returns the child of `parent` that the agent rests by, if any.
static brm_node rest_in_remnant(brm_migration *m, uint32_t at, brm_node parent)
{
    const brm_part *part = &m->image->parts[at];
    remnants left = find_remnants(m, at, parent);
    if (left.last_done == BRM_NO_NODE || left.last_done == left.first_to_do) {
        return BRM_NO_NODE;
    }
    if (left.first_to_do != BRM_NO_NODE) {
        bool goes_in_order = parent != BRM_NO_NODE && m->to->nodes[parent].role == BRM_ROLE_SERIES;
        if (goes_in_order) {
            brm_rest_at(m, brm_before(left.first_to_do));
        }
        return goes_in_order ? left.first_to_do : BRM_NO_NODE;
    }
    if (brm_old_role(m, part) != BRM_ROLE_PARALLEL) {
        return rest_after(m, left.last_done, passing_result(&m->from->nodes[part->node]));
    }
    bool is_known = part->count == 0 || part->failures == 0;
    return is_known ? rest_after(m, left.last_done, part->count > 0 ? BRM_SUCCESS : BRM_FAILURE)
                    : BRM_NO_NODE;
}

// Has the part, or else something beneath it, go on beneath the new node `parent`. Returns the
// child of `parent` that then runs, or BRM_NO_NODE.
static brm_node place(brm_migration *m, uint32_t at, brm_node parent)
{
    brm_part *parts = m->image->parts;
    brm_part *part = &parts[at];
    if (!can_be_running(m, part)) {
        bool has_ended = part->standing == BRM_STANDING_NEXT && part->outcome != BRM_OUTCOME_NONE;
        return has_ended
                   ? rest_after(m, brm_heir_of(m, part->node, parent),
                                part->outcome == BRM_OUTCOME_SUCCESS ? BRM_SUCCESS : BRM_FAILURE)
                   : BRM_NO_NODE;
    }
    brm_node id = brm_successor(m, part->node);
    brm_node top = child_towards(m, parent, id);
    if (top != BRM_NO_NODE && m->marks[top] != m->mark && !brm_new_node(m, id)->is_in_step &&
        can_adopt_between(m, parent, id)) {
        uint32_t arming_count = m->arming_count;
        adopt_above(m, part, parent, id);
        part->why_lost = keep(m, at, id);
        if (part->why_lost == NULL) {
            part->fate = BRM_FATE_KEPT;
            return top;
        }
        m->arming_count = arming_count;
        memset(&m->marks[top], 0, (brm_new_node(m, top)->end - top) * sizeof *m->marks);
        for (uint32_t inner = at + 1; inner < part->end; inner++) {
            parts[inner].fate = BRM_FATE_LOST;
        }
        if (parent != BRM_NO_NODE && brm_has_strands(brm_new_node(m, parent))) {
            brm_store_u32(m->record, brm_new_node(m, top)->strand, BRM_PC_FRESH);
        }
        return part->ends_as != BRM_READY ? rest_after(m, top, (brm_status)part->ends_as)
                                          : BRM_NO_NODE;
    }
    for (uint32_t child = at + 1; can_unwrap(m, part) && child < part->end;
         child = parts[child].end) {
        brm_node placed = place(m, child, parent);
        if (placed == BRM_NO_NODE) {
            continue;
        }
        for (uint32_t other = parts[child].end; other < part->end; other++) {
            bool is_running = can_be_running(m, &parts[other]);
            parts[other].why_lost = is_running ? "its parallel is no longer in the tree" : NULL;
        }
        part->fate = BRM_FATE_UNWRAPPED;
        return placed;
    }
    brm_node remnant = id == BRM_NO_NODE ? rest_in_remnant(m, at, parent) : BRM_NO_NODE;
    if (remnant != BRM_NO_NODE) {
        part->fate = BRM_FATE_UNWRAPPED;
        return remnant;
    }
    part->why_lost =
        id == BRM_NO_NODE ? "it is no longer in the tree" : "it has moved to where it cannot go on";
    return BRM_NO_NODE;
}

// Tells of the innermost nodes that could not go on: the loss of those above follows from theirs.
static void report_lost_parts(const brm_migration *m)
{
    const brm_part *parts = m->image->parts;
    for (uint32_t at = 0; at < m->image->part_count; at++) {
        const brm_schema_node *node = &m->from->nodes[parts[at].node];
        bool is_cause = parts[at].why_lost != NULL;
        for (uint32_t inner = at + 1; is_cause && inner < parts[at].end; inner++) {
            is_cause = parts[inner].why_lost == NULL;
        }
        if (is_cause) {
            brm_lose(m, node->name, node->label, parts[at].why_lost);
        }
    }
}

void brm_place_parts(brm_migration *m)
{
    if (++m->mark == 0) {
        memset(m->marks, 0, m->to->node_count * sizeof *m->marks);
        m->mark = 1;
    }
    m->arming_count = 0;
    if (place(m, 0, BRM_NO_NODE) == BRM_NO_NODE) {
        const brm_part *root = &m->image->parts[0];
        brm_time delay = root->standing == BRM_STANDING_NEXT ? root->left : 0;
        brm_rest_at(m, brm_before(0));
        brm_store_time(m->record, m->plan->layout->size, brm_migrated_deadline(m, delay, NULL));
    }
    report_lost_parts(m);
}
