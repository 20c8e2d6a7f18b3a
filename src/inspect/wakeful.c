// The report of what keeps agents from sleeping.
#include "bramble/inspect.h"
#include "tick/running.h"
#include "tick/visit.h"
#include "world/pages.h"

#include <stdlib.h>

typedef struct survey {
    brm_core *core;
    uint32_t **places; // by tree and node: its place in `found`, plus 1
    brm_wakeful *found;
    size_t count, capacity;
    bool failed;
    // The agent that is being looked at.
    const brm_plan *plan;
    const brm_record *record;
    brm_time now;
    bool is_awake;
} survey;

static void tally(survey *s, brm_node node, const char *reason, brm_time period)
{
    const brm_allocator *allocator = &s->core->def.allocator;
    uint32_t **places = &s->places[s->record->tree];
    if (*places == NULL) {
        *places = brm_allocate(allocator, s->plan->node_count * sizeof **places);
    }
    if (*places == NULL ||
        !brm_reserve(allocator, &s->found, &s->capacity, s->count + 1, sizeof *s->found)) {
        s->failed = true;
        return;
    }
    if ((*places)[node] == 0) {
        s->found[s->count++] = (brm_wakeful){
            {s->record->tree}, node, s->plan->nodes[node].clause->position, reason, period, 0};
        (*places)[node] = (uint32_t)s->count;
    }
    s->found[(*places)[node] - 1].agents++;
}

// Why the running node costs visits, or NULL.
static const char *reason_for(const survey *s, const brm_plan_node *node, brm_node child)
{
    bool is_dirty = brm_is_dirty(s->record, node->clean_bit);
    bool is_between_passes =
        child != BRM_NO_NODE && brm_load_u32(s->record, node->strand) == brm_before(child);
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_DECORATOR:
    case BRM_CLAUSE_COMPOSITE:
        if (brm_load_time(s->record, node->state + BRM_LEAF_WAKE) > s->now) {
            return brm_follows_game(node) ? "an argument that it follows asks the game" : NULL;
        }
        return node->kind == BRM_CLAUSE_TASK ? "the task does not sleep"
                                             : "its update does not sleep";
    case BRM_CLAUSE_WHILE:
    case BRM_CLAUSE_WAIT_UNTIL:
        return (is_dirty || node->clean_bit == 0) && brm_expr_polls(node->value)
                   ? "its test asks the game"
                   : NULL;
    case BRM_CLAUSE_PRIORITY:
    case BRM_CLAUSE_REACTIVE_SEQUENCE:
        return is_dirty && child != node->children[0] ? "it keeps trying earlier children" : NULL;
    case BRM_CLAUSE_UTILITY:
        return is_dirty ? "it keeps scoring its children" : NULL;
    case BRM_CLAUSE_BEST:
        return is_dirty ? "it keeps scoring its candidates" : NULL;
    case BRM_CLAUSE_GRAPH:
        return is_dirty ? "a handler updates, or asks the game" : NULL;
    case BRM_CLAUSE_LOOP:
    case BRM_CLAUSE_REPEAT:
    case BRM_CLAUSE_UNTIL_SUCCESS:
    case BRM_CLAUSE_UNTIL_FAILURE:
    case BRM_CLAUSE_ROOT:
        return is_between_passes && s->is_awake ? "it ends at once and goes round again" : NULL;
    default:
        return NULL;
    }
}

static void look_at_node(void *context, brm_node id, brm_node child)
{
    survey *s = context;
    const brm_plan_node *node = &s->plan->nodes[id];
    if (id == s->plan->root && (s->record->flags & BRM_AGENT_GATED) != 0) {
        if (brm_is_dirty(s->record, node->clean_bit)) {
            tally(s, child, "it keeps trying earlier children",
                  s->plan->nodes[child].clause->period);
        }
        return;
    }
    const char *reason = reason_for(s, node, child);
    if (reason != NULL) {
        tally(s, id, reason, node->clause->period);
    }
}

static void look_at_background_work(survey *s)
{
    const brm_plan_node *nodes = s->plan->nodes;
    for (brm_node id = s->plan->first_every; id != 0; id = nodes[id].next_always) {
        if (brm_is_running(s->plan, s->record, nodes[id].parent)) {
            tally(s, id, "it runs on a period", nodes[id].clause->period);
        }
    }
    brm_node latest = BRM_NO_NODE;
    for (const brm_stopwatch *each = s->plan->stopwatches; each != NULL; each = each->next) {
        if (brm_expr_polls(each->test) && each->node != latest &&
            !brm_is_running(s->plan, s->record, each->node)) {
            tally(s, latest = each->node, "it times a test that asks the game", each->period);
        }
    }
}

static int most_agents_first(const void *left, const void *right)
{
    const brm_wakeful *a = left;
    const brm_wakeful *b = right;
    if (a->agents != b->agents) {
        return a->agents > b->agents ? -1 : 1;
    }
    if (a->tree.id != b->tree.id) {
        return a->tree.id < b->tree.id ? -1 : 1;
    }
    return (a->node > b->node) - (a->node < b->node);
}

static void look_at_agents(survey *s)
{
    for (uint32_t index = 0; (index = brm_next_live(s->core, index)) != BRM_NO_BIT; index++) {
        s->record = brm_record_at(s->core, index);
        s->plan = brm_plan_of(s->core, s->record);
        s->now = brm_clock_of(s->core, index);
        s->is_awake = (brm_page_of(s->core, index)->awake & brm_bit(index)) != 0;
        if ((s->record->flags & BRM_AGENT_PAUSED) == 0) {
            brm_each_running(s->plan, s->record, 0, look_at_node, s);
            look_at_background_work(s);
        }
    }
}

brm_result brm_report_wakeful(brm_world *world,
                              void (*report)(void *context, const brm_wakeful *wakeful),
                              void *context)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || report == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "report");
    }
    brm_core *core = world->core;
    const brm_allocator *allocator = &core->def.allocator;
    size_t places_size = ((size_t)core->tree_count + 1) * sizeof(uint32_t *);
    survey s = {.core = core, .places = brm_allocate(allocator, places_size)};
    if (s.places == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    look_at_agents(&s);
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        if (s.places[id] != NULL) {
            brm_release(allocator, s.places[id],
                        core->trees[id].plan->node_count * sizeof(uint32_t));
        }
    }
    brm_release(allocator, s.places, places_size);
    if (s.count > 0) {
        qsort(s.found, s.count, sizeof *s.found, most_agents_first);
    }
    for (size_t i = 0; !s.failed && i < s.count; i++) {
        report(context, &s.found[i]);
    }
    brm_release(allocator, s.found, s.capacity * sizeof *s.found);
    return s.failed ? brm_out_of_memory(&world->fault) : BRM_OK;
}
