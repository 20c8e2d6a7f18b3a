// Reads the tasks, and translates what they all share.
#include <string.h>

#include "designer.h"
#include "formats.h"

#define TASKS "BehaviorDesigner.Runtime.Tasks."

static const char *type_in(const imp_json *json)
{
    const char *type = imp_member_text(json, "Type");
    return type ? type : imp_member_text(json, "ObjectType");
}

// Users put their own tasks in its namespace too, so at the top of it the name must be known.
static const char *stock_type(const char *type)
{
    const char *rest = imp_starts_with(type, TASKS) ? type + strlen(TASKS) : NULL;
    bool is_stock =
        imp_starts_with(rest, "Unity.") || imp_starts_with(rest, "Basic.") ||
        imp_starts_with(rest, "Movement.") ||
        imp_is_one_of(rest, BD_COMPOSITES " " BD_DECORATORS) ||
        imp_is_one_of(rest, "Wait Idle Log SendEvent HasReceivedEvent RandomProbability "
                            "PerformInterruption BehaviorTreeReference TaskGuard "
                            "StartBehaviorTree StopBehaviorTree RestartBehaviorTree");
    return is_stock ? imp_last_part(type) : NULL;
}

static bool is_disabled(const imp_json *json)
{
    return imp_is(imp_member_text(json, "Disabled"), "true") ||
           imp_is(imp_member_text(imp_member(json, "NodeData"), "Disabled"), "true");
}

static void count_tasks(imp_job *job, const imp_json *json)
{
    imp_list children = imp_member_items(json, "Children");
    imp_count_node(job);
    for (size_t i = 0; i < children.count; i++) {
        count_tasks(job, children.items[i]);
    }
}

void bd_add_task(bd_importer *bd, bd_origin *origin, const imp_json *json, imp_list *tasks,
                 unsigned depth)
{
    bd_task *task = is_disabled(json) ? NULL : bd_read_task(bd, origin, json, depth);
    if (task && !(imp_is(task->stock_type, "BehaviorTreeReference") &&
                  bd_follow_reference(bd, task, tasks, depth))) {
        imp_push(bd->job, tasks, task);
    }
}

bd_task *bd_read_task(bd_importer *bd, bd_origin *origin, const imp_json *json, unsigned depth)
{
    imp_job *job = bd->job;
    job->at = json->position;
    if (imp_is_blank(type_in(json))) {
        imp_fail(job, "", "the task has no `Type`");
    }
    imp_limit_depth(job, depth + 1);
    if (++bd->tasks_read > IMP_MAX_NODES) {
        imp_fail_limit(job, "nodes", IMP_MAX_NODES);
    }
    bd_task *task = IMP_NEW(job, bd_task);
    *task = (bd_task){.json = json,
                      .origin = origin,
                      .type = type_in(json),
                      .stock_type = stock_type(type_in(json))};
    imp_list children = imp_member_items(json, "Children");
    for (size_t i = 0; i < children.count; i++) {
        if (is_disabled(children.items[i])) {
            imp_push(job, &task->disabled, children.items[i]);
        }
        bd_add_task(bd, origin, children.items[i], &task->children, depth + 1);
    }
    bd_learn_type(bd, task);
    return task;
}

imp_list bd_translate_children(bd_importer *bd, const bd_task *task)
{
    imp_list nodes = {0};
    for (size_t i = 0; i < task->children.count; i++) {
        imp_push(bd->job, &nodes, bd_translate(bd, task->children.items[i]));
    }
    return nodes;
}

static imp_decl *declare_leaf(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    const bd_type *type = bd_type_of(bd, task);
    if (!type->is_conditional || (type->is_guess && imp_is_instant(job, task->type))) {
        return imp_declare_action(job, task->type);
    }
    // A condition has no effects, so one that writes a variable is an action here.
    imp_decl *decl =
        imp_declare(job, type->has_output ? BRM_DECL_ACTION : BRM_DECL_CONDITION, task->type);
    if (type->is_guess && !decl->times_called) {
        imp_warn(job,
                 "the asset does not say what `%s` is; by its name or place, it is taken to be "
                 "a conditional",
                 imp_last_part(task->type));
    }
    return decl;
}

static imp_node *custom_task(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    imp_list watched = bd_has_abort(task) ? bd_watch_children(bd, task) : (imp_list){0};
    imp_list children = bd_translate_children(bd, task);
    brm_decl_kind parent_kind =
        bd_type_of(bd, task)->has_many_children ? BRM_DECL_COMPOSITE : BRM_DECL_DECORATOR;
    imp_decl *decl =
        children.count ? imp_declare(job, parent_kind, task->type) : declare_leaf(bd, task);
    if (imp_is(task->stock_type, "TaskGuard")) {
        imp_warn(job, "the game must bind TaskGuard, or a `claim` can take its place");
    }
    if (watched.count) {
        imp_warn(job,
                 "an abort starts this composite again, whatever its OnConditionalAbort() did");
    }
    if (imp_is(task->stock_type, "BehaviorTreeReference")) {
        bd_warn_of_reference(bd, task);
    }
    imp_node *call = bd_pass_fields(bd, task, imp_call(job, decl));
    return bd_restart_on_change(bd, &watched, imp_add_all(job, call, &children));
}

static const char *name_in(const imp_json *json)
{
    const char *name = imp_member_text(json, "Name");
    name = name ? name : imp_member_text(imp_member(json, "NodeData"), "FriendlyName");
    return name ? name : type_in(json) ? imp_last_part(type_in(json)) : "?";
}

static void list_names(imp_job *job, brm_buffer *out, const imp_list *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        imp_list children = imp_member_items(tasks->items[i], "Children");
        imp_append(job, out, i ? ", " : "");
        imp_append(job, out, name_in(tasks->items[i]));
        if (children.count) {
            imp_append(job, out, " { ");
            list_names(job, out, &children);
            imp_append(job, out, " }");
        }
    }
}

static void warn_of_left_out(imp_job *job, const char *what, const imp_list *tasks)
{
    if (tasks->count) {
        brm_buffer names = {0};
        list_names(job, &names, tasks);
        imp_warn(job, "%s tasks never run, and are left out: %s", what, names.bytes);
    }
}

imp_node *bd_translate(bd_importer *bd, bd_task *task)
{
    imp_job *job = bd->job;
    bd_declare_variables(bd, task->origin);
    imp_place outer = imp_enter(job, task->json->position);
    if (task->is_referred_to && task->origin->behavior->asset_name) {
        imp_note(job, imp_format(job, "From %s.", task->origin->behavior->asset_name));
    }
    imp_note(job, imp_member_text(imp_member(task->json, "NodeData"), "Comment"));
    warn_of_left_out(job, "disabled", &task->disabled);
    imp_node *node = bd_stock_parent(bd, task);
    node = node || task->children.count ? node : bd_stock_leaf(bd, task);
    if (!node && !task->children.count && task->disabled.count) {
        node = imp_result(job, true);
    }
    node = node ? node : custom_task(bd, task);
    const char *name = name_in(task->json);
    imp_authored(job, node, imp_is_alike(name, imp_last_part(task->type)) ? NULL : name);
    node = task->node = bd_keep_answer(bd, task, node);
    if (imp_is(imp_member_text(task->json, "Instant"), "false")) {
        imp_note(job, "Not instant: its result counts on the next step.");
        imp_var *succeeded = imp_local(job, "succeeded", BRM_BOOL);
        node =
            imp_paced(job, IMP_NODE(job, "sequence", imp_store_result(job, succeeded, task->node),
                                    imp_check(job, imp_read(job, succeeded))));
    }
    imp_leave(job, outer, &node->notes);
    return bd_note_end(bd, task, node);
}

typedef struct bd_tree {
    bd_origin origin;
    imp_list roots;
} bd_tree;

static void translate_behavior(bd_importer *bd, bd_tree *tree)
{
    imp_job *job = bd->job;
    const bd_behavior *behavior = tree->origin.behavior;
    imp_place outer = imp_enter(job, behavior->position);
    const char *name = imp_is_blank(behavior->asset_name) ? behavior->name : behavior->asset_name;
    job->tree = imp_new_decl(job, BRM_DECL_TREE, imp_is_blank(name) ? "main" : name);
    if (behavior->name != name && !imp_is(behavior->name, name) &&
        !imp_is(behavior->name, "Behavior")) {
        imp_note(job, behavior->name);
    }
    imp_note(job, behavior->description);
    const imp_json *entry = imp_member(behavior->json, "EntryTask");
    imp_note(job, imp_member_text(imp_member(entry, "NodeData"), "Comment"));

    job->tree->is_once = behavior->runs_once;
    bd_declare_variables(bd, &tree->origin);
    const imp_json *root = imp_member(behavior->json, "RootTask");
    if (tree->roots.count > 1) {
        imp_fail(job, "put the reference under a Sequence", "the root refers to %zu trees",
                 tree->roots.count);
    } else if (tree->roots.count == 1) {
        job->tree->body = bd_translate(bd, tree->roots.items[0]);
    } else {
        imp_warn(job, "the tree %s, so it fails",
                 root && is_disabled(root) ? "has its root disabled" : "is empty");
        job->tree->body = imp_result(job, false);
    }
    imp_list detached = imp_member_items(behavior->json, "DetachedTasks");
    warn_of_left_out(job, "detached", &detached);
    imp_leave(job, outer, &job->tree->notes);
}

void imp_import_designer(imp_job *job, const imp_list *sources)
{
    bd_importer bd = {.job = job};
    imp_list behaviors = {0};
    bd_read_classes(&bd);
    for (size_t i = 0; i < sources->count; i++) {
        imp_list found = bd_read_asset(job, *(brm_source *)sources->items[i]);
        imp_push_all(job, &behaviors, &found);
    }
    bd_tree *trees = imp_alloc(job, behaviors.count * sizeof *trees);
    job->counts.trees = (uint32_t)behaviors.count;
    for (size_t i = 0; i < behaviors.count; i++) {
        bd_behavior *behavior = behaviors.items[i];
        if (behavior->external_guid) {
            bd_follow_external(&bd, behavior);
        }
        const imp_json *root = imp_member(behavior->json, "RootTask");
        trees[i].origin.behavior = behavior;
        if (root) {
            bd_add_task(&bd, &trees[i].origin, root, &trees[i].roots, 0);
            count_tasks(job, root);
        }
    }
    for (size_t i = 0; i < behaviors.count; i++) {
        translate_behavior(&bd, &trees[i]);
    }
}
