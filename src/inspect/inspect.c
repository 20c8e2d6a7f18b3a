// Describes trees, agents and worlds.
#include "bramble/inspect.h"

#include "tick/running.h"
#include "world/agents.h"
#include "world/groups.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/variables.h"

static brm_result hand_over(brm_world *world, void *theirs, const void *ours, size_t size)
{
    return brm_write_info(theirs, ours, size)
               ? BRM_OK
               : brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                          "`info` is NULL, or its `size` is not set to its sizeof");
}

static brm_result find_plan(brm_world *world, brm_tree tree, const brm_plan **plan)
{
    brm_result result = brm_check_caller(world);
    result = result == BRM_OK ? brm_check_tree(world, tree) : result;
    *plan = result == BRM_OK ? world->core->trees[tree.id].plan : NULL;
    return result;
}

static brm_result check_node(brm_world *world, const brm_plan *plan, brm_node node)
{
    return node < plan->node_count ? BRM_OK
                                   : brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                                              "`%s` has no node %u", plan->symbol->decl.name, node);
}

brm_result brm_describe_tree(brm_world *world, brm_tree tree, brm_tree_info *info)
{
    const brm_plan *plan;
    brm_result result = find_plan(world, tree, &plan);
    if (plan == NULL) {
        return result;
    }
    size_t page_bytes = brm_page_size(plan->size) + sizeof(brm_page_entry);
    brm_tree_info ours = {.name = plan->symbol->decl.name,
                          .program = plan->layout->program,
                          .node_count = plan->node_count,
                          .bytes_per_agent =
                              (uint32_t)((page_bytes + BRM_PAGE_AGENTS - 1) / BRM_PAGE_AGENTS)};
    return hand_over(world, info, &ours, sizeof ours);
}

static bool asks_game_on_entry(const brm_plan_node *node)
{
    bool asks =
        node->kind == BRM_CLAUSE_ACTION ||
        (node->kind == BRM_CLAUSE_TASK && node->binding->test != NULL) ||
        brm_expr_polls(node->kind == BRM_CLAUSE_WHILE && node->second != NULL ? node->second
                                                                              : node->value);
    for (uint32_t i = 0; !asks && i < node->arg_count; i++) {
        asks = brm_expr_polls(&node->args[i]);
    }
    for (uint32_t i = 0; !asks && i < node->local_count; i++) {
        asks = brm_expr_polls(&node->locals[i].value);
    }
    return asks || (node->kind == BRM_CLAUSE_BEST &&
                    (brm_expr_polls(node->second) || brm_expr_polls(node->third)));
}

// Whether a visit that enters the child's parent can come to it without resting on the way.
static bool is_reached_at_once(const brm_plan *plan, const brm_plan_node *child)
{
    const brm_plan_node *parent = &plan->nodes[child->parent];
    if (parent->kind == BRM_CLAUSE_ON || parent->kind == BRM_CLAUSE_ALWAYS ||
        parent->kind == BRM_CLAUSE_GRAPH) {
        return false;
    }
    if (parent->kind != BRM_CLAUSE_SEQUENCE || child->ordinal == 0) {
        return true;
    }
    uint8_t before = plan->nodes[parent->children[child->ordinal - 1]].kind;
    return !parent->clause->paced &&
           (before == BRM_CLAUSE_CHECK || before == BRM_CLAUSE_ACTION || before == BRM_CLAUSE_SET);
}

// The shortest period at which the node calls the game, or BRM_NEVER.
static brm_time polling_period(const brm_plan *plan, const brm_plan_node *node)
{
    bool keeps_asking = node->kind == BRM_CLAUSE_WHILE || node->kind == BRM_CLAUSE_WAIT_UNTIL ||
                        node->kind == BRM_CLAUSE_HANDLE_WHEN;
    bool polls = node->kind == BRM_CLAUSE_BEST
                     ? node->clause->looks_again && asks_game_on_entry(node)
                     : (keeps_asking && brm_expr_polls(node->value)) ||
                           brm_expr_polls(node->third) || node->kind == BRM_CLAUSE_HANDLE_UPDATE ||
                           brm_follows_game(node) ||
                           (node->kind == BRM_CLAUSE_ALWAYS && node->event == NULL);
    brm_time period = polls ? node->clause->period : BRM_NEVER;
    if (!asks_game_on_entry(node)) {
        return period;
    }
    for (; node->parent != BRM_NO_NODE && is_reached_at_once(plan, node);
         node = &plan->nodes[node->parent]) {
        const brm_plan_node *parent = &plan->nodes[node->parent];
        bool tries_earlier =
            parent->kind == BRM_CLAUSE_PRIORITY || parent->kind == BRM_CLAUSE_REACTIVE_SEQUENCE;
        if (parent->kind == BRM_CLAUSE_UTILITY ||
            (tries_earlier && node->ordinal + 1 < parent->child_count)) {
            period = parent->clause->period < period ? parent->clause->period : period;
        }
    }
    return period;
}

static brm_node target_of(const brm_plan *plan, const brm_plan_node *node)
{
    bool has_target = node->kind == BRM_CLAUSE_GOTO ||
                      (brm_is_handler(node) && node->kind >= BRM_CLAUSE_HANDLE_EVENT);
    if (!has_target || node->clause->target == BRM_TARGET_NONE) {
        return BRM_NO_NODE;
    }
    return node->clause->target >= BRM_TARGET_FAILURE
               ? node->graph
               : plan->nodes[node->graph].states[node->clause->target];
}

brm_result brm_describe_node(brm_world *world, brm_tree tree, brm_node id, brm_node_info *info)
{
    const brm_plan *plan;
    brm_result result = find_plan(world, tree, &plan);
    result = plan != NULL ? check_node(world, plan, id) : result;
    if (result != BRM_OK || plan == NULL) {
        return result;
    }
    const brm_plan_node *node = &plan->nodes[id];
    const brm_clause *clause = node->clause;
    brm_time period = polling_period(plan, node);
    brm_node_info ours = {.kind = clause->keyword,
                          .name = clause->name,
                          .label = clause->label,
                          .text = clause->text,
                          .position = clause->position,
                          .parent = node->parent,
                          .end = node->end,
                          .key = node->key,
                          .polls = period != BRM_NEVER,
                          .period = period != BRM_NEVER ? period : 0,
                          .target = target_of(plan, node)};
    return hand_over(world, info, &ours, sizeof ours);
}

brm_node brm_find_node(brm_world *world, brm_tree tree, const char *text)
{
    const brm_plan *plan;
    brm_node named = BRM_NO_NODE;
    find_plan(world, tree, &plan);
    for (brm_node id = 0; plan != NULL && text != NULL && *text != '\0' && id < plan->node_count;
         id++) {
        const brm_clause *clause = plan->nodes[id].clause;
        if (strcmp(clause->label, text) == 0) {
            return id;
        }
        named = named == BRM_NO_NODE && strcmp(clause->name, text) == 0 ? id : named;
    }
    return named;
}

brm_result brm_describe_agent(brm_world *world, brm_agent agent, brm_agent_info *info)
{
    if (world != NULL && world->core->phase == BRM_IDLE) {
        brm_spread_changes(world);
        brm_flush_if_idle(world);
    }
    brm_record *record;
    brm_result result = brm_check_agent(world, agent, &record);
    if (record == NULL) {
        return result;
    }
    const brm_core *core = world->core;
    if (core->phase == BRM_STEPPING && record != world->vm.record) {
        return brm_fail(&world->fault, BRM_ERROR_BUSY, "a leaf may describe only its own agent");
    }
    brm_agent_info ours = {.tree = {record->tree},
                           .group = brm_group_of(core, agent.index),
                           .is_paused = (record->flags & BRM_AGENT_PAUSED) != 0,
                           .is_stopped = (record->flags & BRM_AGENT_STOPPED) != 0,
                           .is_awake =
                               (brm_page_of(core, agent.index)->awake & brm_bit(agent.index)) != 0,
                           .now = brm_clock_of(core, agent.index),
                           .interval = brm_extra_at(core, agent.index)->interval};
    return hand_over(world, info, &ours, sizeof ours);
}

brm_result brm_get_status(brm_world *world, brm_agent agent, brm_node node, brm_status *status)
{
    brm_record *record;
    brm_result result = brm_check_agent(world, agent, &record);
    if (record == NULL || status == NULL) {
        return record == NULL ? result : brm_refuse_null(world, "status");
    }
    const brm_core *core = world->core;
    const brm_plan *plan = brm_plan_of(core, record);
    result = world->vm.record != NULL ? brm_check_idle(world) : check_node(world, plan, node);
    if (result != BRM_OK) {
        return result;
    }
    if (node == 0 || node == plan->root) {
        *status = brm_root_status(core, agent.index);
    } else if (brm_is_running(plan, record, node)) {
        *status = BRM_RUNNING;
    } else if ((record->flags & BRM_AGENT_WATCHED) == 0) {
        *status = BRM_READY;
    } else {
        const brm_watching *watching =
            &brm_page_of(core, agent.index)->watches[agent.index % BRM_PAGE_AGENTS];
        bool is_known = watching->step == core->step_count && node < watching->capacity;
        *status = is_known ? (brm_status)watching->results[node] : BRM_READY;
    }
    return BRM_OK;
}

static uint32_t count_paused(const brm_page *page)
{
    uint32_t count = 0;
    for (uint64_t rest = page->extras != NULL ? page->live : 0; rest != 0; rest &= rest - 1) {
        count += (brm_record_in(page, brm_lowest_bit(rest))->flags & BRM_AGENT_PAUSED) != 0;
    }
    return count;
}

brm_result brm_describe_world(brm_world *world, brm_world_info *info)
{
    brm_result result = brm_check_between_steps(world);
    if (result != BRM_OK) {
        return result;
    }
    brm_core *core = world->core;
    brm_world_info ours = {.agents = core->agent_count, .visited = core->visited};
    for (size_t i = 0; i < core->backlog.unreached; i++) {
        uint32_t end;
        ours.left_over +=
            brm_count_due(core, core->backlog.ranges[core->backlog.first + i], UINT32_MAX, &end);
    }
    brm_spread_changes(world);
    brm_flush_if_idle(world);
    for (uint32_t number = 0; number < core->page_count; number++) {
        ours.awake += brm_count_bits(core->pages[number].page->awake);
        ours.paused += count_paused(core->pages[number].page);
    }
    ours.asleep = ours.agents - ours.awake - ours.paused;
    ours.woken_by_timer = core->woken_by[BRM_WOKEN_BY_TIMER];
    ours.woken_by_event = core->woken_by[BRM_WOKEN_BY_EVENT];
    ours.woken_by_write = core->woken_by[BRM_WOKEN_BY_WRITE];
    ours.woken_by_game = core->woken_by[BRM_WOKEN_BY_GAME];
    ours.posts_lost = core->posts_lost;
    ours.bytes = core->bytes;
    ours.peak_bytes = core->peak_bytes;
    return hand_over(world, info, &ours, sizeof ours);
}
