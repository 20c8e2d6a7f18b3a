// Reads the tasks, and translates what they all share.
#include <string.h>

#include "designer.h"
#include "formats.h"

#define TASKS "BehaviorDesigner.Runtime.Tasks."

static const char *type_in(const bri_json *json)
{
    const char *type = bri_member_text(json, "Type");
    return type ? type : bri_member_text(json, "ObjectType");
}

// Users put their own tasks in its namespace too, so at the top of it the name must be known.
static const char *stock_type(const char *type)
{
    const char *rest = bri_starts_with(type, TASKS) ? type + strlen(TASKS) : NULL;
    bool is_stock =
        bri_starts_with(rest, "Unity.") || bri_starts_with(rest, "Basic.") ||
        bri_starts_with(rest, "Movement.") ||
        bri_is_one_of(rest, BD_COMPOSITES " " BD_DECORATORS) ||
        bri_is_one_of(rest, "Wait Idle Log SendEvent HasReceivedEvent RandomProbability "
                            "PerformInterruption BehaviorTreeReference TaskGuard "
                            "StartBehaviorTree StopBehaviorTree RestartBehaviorTree");
    return is_stock ? bri_last_part(type) : NULL;
}

static bool is_disabled(const bri_json *json)
{
    return bri_is(bri_member_text(json, "Disabled"), "true") ||
           bri_is(bri_member_text(bri_member(json, "NodeData"), "Disabled"), "true");
}

static void count_tasks(bri_job *job, const bri_json *json)
{
    bri_list children = bri_member_items(json, "Children");
    bri_count_node(job);
    for (size_t i = 0; i < children.count; i++) {
        count_tasks(job, children.items[i]);
    }
}

void bri_bd_add_task(bd_importer *bd, bd_origin *origin, const bri_json *json, bri_list *tasks,
                     unsigned depth)
{
    bd_task *task = is_disabled(json) ? NULL : bri_bd_read_task(bd, origin, json, depth);
    if (task && !(bri_is(task->stock_type, "BehaviorTreeReference") &&
                  bri_bd_follow_reference(bd, task, tasks, depth))) {
        bri_push(bd->job, tasks, task);
    }
}

bd_task *bri_bd_read_task(bd_importer *bd, bd_origin *origin, const bri_json *json, unsigned depth)
{
    bri_job *job = bd->job;
    job->at = json->position;
    if (bri_is_blank(type_in(json))) {
        bri_fail(job, "", "the task has no `Type`");
    }
    bri_limit_depth(job, depth + 1);
    if (++bd->tasks_read > BRI_MAX_NODES) {
        bri_fail_limit(job, "nodes", BRI_MAX_NODES);
    }
    bd_task *task = BRI_NEW(job, bd_task);
    *task = (bd_task){.json = json,
                      .origin = origin,
                      .type = type_in(json),
                      .stock_type = stock_type(type_in(json))};
    bri_list children = bri_member_items(json, "Children");
    for (size_t i = 0; i < children.count; i++) {
        if (is_disabled(children.items[i])) {
            bri_push(job, &task->disabled, children.items[i]);
        }
        bri_bd_add_task(bd, origin, children.items[i], &task->children, depth + 1);
    }
    bri_bd_learn_type(bd, task);
    return task;
}

bri_list bri_bd_translate_children(bd_importer *bd, const bd_task *task)
{
    bri_list nodes = {0};
    for (size_t i = 0; i < task->children.count; i++) {
        bri_push(bd->job, &nodes, bri_bd_translate(bd, task->children.items[i]));
    }
    return nodes;
}

static bri_decl *declare_leaf(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    const bd_type *type = bri_bd_type_of(bd, task);
    if (!type->is_conditional || (type->is_guess && bri_is_instant(job, task->type))) {
        return bri_declare_action(job, task->type);
    }
    // A condition has no effects, so one that writes a variable is an action here.
    bri_decl *decl =
        bri_declare(job, type->has_output ? BRM_DECL_ACTION : BRM_DECL_CONDITION, task->type);
    if (type->is_guess && !decl->times_called) {
        bri_warn(job,
                 "the asset does not say what `%s` is; by its name or place, it is taken to be "
                 "a conditional",
                 bri_last_part(task->type));
    }
    return decl;
}

static bri_node *custom_task(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    bri_list watched = bri_bd_has_abort(task) ? bri_bd_watch_children(bd, task) : (bri_list){0};
    bri_list children = bri_bd_translate_children(bd, task);
    brm_decl_kind parent_kind =
        bri_bd_type_of(bd, task)->has_many_children ? BRM_DECL_COMPOSITE : BRM_DECL_DECORATOR;
    bri_decl *decl =
        children.count ? bri_declare(job, parent_kind, task->type) : declare_leaf(bd, task);
    if (bri_is(task->stock_type, "TaskGuard")) {
        bri_warn(job, "the game must bind TaskGuard, or a `claim` can take its place");
    }
    if (watched.count) {
        bri_warn(job,
                 "an abort starts this composite again, whatever its OnConditionalAbort() did");
    }
    if (bri_is(task->stock_type, "BehaviorTreeReference")) {
        bri_bd_warn_of_reference(bd, task);
    }
    bri_node *call = bri_bd_pass_fields(bd, task, bri_call(job, decl));
    return bri_bd_restart_on_change(bd, &watched, bri_add_all(job, call, &children));
}

static const char *name_in(const bri_json *json)
{
    const char *name = bri_member_text(json, "Name");
    name = name ? name : bri_member_text(bri_member(json, "NodeData"), "FriendlyName");
    return name ? name : type_in(json) ? bri_last_part(type_in(json)) : "?";
}

static void list_names(bri_job *job, brm_buffer *out, const bri_list *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        bri_list children = bri_member_items(tasks->items[i], "Children");
        bri_append(job, out, i ? ", " : "");
        bri_append(job, out, name_in(tasks->items[i]));
        if (children.count) {
            bri_append(job, out, " { ");
            list_names(job, out, &children);
            bri_append(job, out, " }");
        }
    }
}

static void warn_of_left_out(bri_job *job, const char *what, const bri_list *tasks)
{
    if (tasks->count) {
        brm_buffer names = {0};
        list_names(job, &names, tasks);
        bri_warn(job, "%s tasks never run, and are left out: %s", what, names.bytes);
    }
}

bri_node *bri_bd_translate(bd_importer *bd, bd_task *task)
{
    bri_job *job = bd->job;
    bri_bd_declare_variables(bd, task->origin);
    bri_place outer = bri_enter(job, task->json->position);
    if (task->is_referred_to && task->origin->behavior->asset_name) {
        bri_note(job, bri_format(job, "From %s.", task->origin->behavior->asset_name));
    }
    bri_note(job, bri_member_text(bri_member(task->json, "NodeData"), "Comment"));
    warn_of_left_out(job, "disabled", &task->disabled);
    bri_node *node = bri_bd_stock_parent(bd, task);
    node = node || task->children.count ? node : bri_bd_stock_leaf(bd, task);
    if (!node && !task->children.count && task->disabled.count) {
        node = bri_result(job, true);
    }
    node = node ? node : custom_task(bd, task);
    const char *name = name_in(task->json);
    bri_authored(job, node, bri_is_alike(name, bri_last_part(task->type)) ? NULL : name);
    node = task->node = bri_bd_keep_answer(bd, task, node);
    if (bri_is(bri_member_text(task->json, "Instant"), "false")) {
        bri_note(job, "Not instant: its result counts on the next step.");
        bri_var *succeeded = bri_local(job, "succeeded", BRM_BOOL);
        node =
            bri_paced(job, BRI_NODE(job, "sequence", bri_store_result(job, succeeded, task->node),
                                    bri_check(job, bri_read(job, succeeded))));
    }
    bri_leave(job, outer, &node->notes);
    return bri_bd_note_end(bd, task, node);
}

typedef struct bd_tree {
    bd_origin origin;
    bri_list roots;
} bd_tree;

static void translate_behavior(bd_importer *bd, bd_tree *tree)
{
    bri_job *job = bd->job;
    const bd_behavior *behavior = tree->origin.behavior;
    bri_place outer = bri_enter(job, behavior->position);
    const char *name = bri_is_blank(behavior->asset_name) ? behavior->name : behavior->asset_name;
    job->tree = bri_new_decl(job, BRM_DECL_TREE, bri_is_blank(name) ? "main" : name);
    if (behavior->name != name && !bri_is(behavior->name, name) &&
        !bri_is(behavior->name, "Behavior")) {
        bri_note(job, behavior->name);
    }
    bri_note(job, behavior->description);
    const bri_json *entry = bri_member(behavior->json, "EntryTask");
    bri_note(job, bri_member_text(bri_member(entry, "NodeData"), "Comment"));

    job->tree->is_once = behavior->runs_once;
    bri_bd_declare_variables(bd, &tree->origin);
    const bri_json *root = bri_member(behavior->json, "RootTask");
    if (tree->roots.count > 1) {
        bri_fail(job, "put the reference under a Sequence", "the root refers to %zu trees",
                 tree->roots.count);
    } else if (tree->roots.count == 1) {
        job->tree->body = bri_bd_translate(bd, tree->roots.items[0]);
    } else {
        bri_warn(job, "the tree %s, so it fails",
                 root && is_disabled(root) ? "has its root disabled" : "is empty");
        job->tree->body = bri_result(job, false);
    }
    bri_list detached = bri_member_items(behavior->json, "DetachedTasks");
    warn_of_left_out(job, "detached", &detached);
    bri_leave(job, outer, &job->tree->notes);
}

void bri_import_designer(bri_job *job, const bri_list *sources)
{
    bd_importer bd = {.job = job};
    bri_list behaviors = {0};
    bri_bd_read_classes(&bd);
    for (size_t i = 0; i < sources->count; i++) {
        bri_list found = bri_bd_read_asset(job, *(brm_source *)sources->items[i]);
        bri_push_all(job, &behaviors, &found);
    }
    bd_tree *trees = bri_alloc(job, behaviors.count * sizeof *trees);
    job->counts.trees = (uint32_t)behaviors.count;
    for (size_t i = 0; i < behaviors.count; i++) {
        bd_behavior *behavior = behaviors.items[i];
        if (behavior->external_guid) {
            bri_bd_follow_external(&bd, behavior);
        }
        const bri_json *root = bri_member(behavior->json, "RootTask");
        trees[i].origin.behavior = behavior;
        if (root) {
            bri_bd_add_task(&bd, &trees[i].origin, root, &trees[i].roots, 0);
            count_tasks(job, root);
        }
    }
    for (size_t i = 0; i < behaviors.count; i++) {
        translate_behavior(&bd, &trees[i]);
    }
}
