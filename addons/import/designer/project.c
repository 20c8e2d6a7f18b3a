// Finds the external trees that a component or a reference names, in the rest of a Unity project.
#include <string.h>

#include "designer.h"
#include "project.h"

// Reads the project's .meta files as far as the one that has it, each only once.
static const char *path_of_guid(bd_importer *bd, const char *guid)
{
    bri_job *job = bd->job;
    const char *const *paths = job->def.project;
    while (!bri_get(&bd->paths_by_guid, guid) && paths && paths[bd->paths_seen]) {
        const char *path = paths[bd->paths_seen++];
        const char *line = bri_ends_with(path, ".asset.meta")
                               ? strstr(bri_project_file(job, path).text, "\nguid: ")
                               : NULL;
        if (line) {
            line += strlen("\nguid: ");
            bri_put(job, &bd->paths_by_guid, bri_copy(job, line, strcspn(line, BRI_SPACES)),
                    bri_copy(job, path, strlen(path) - strlen(".meta")));
        }
    }
    return bri_get(&bd->paths_by_guid, guid);
}

// NULL if it is not in the project.
static const bd_behavior *asset_of_guid(bd_importer *bd, const char *guid)
{
    const bd_behavior *asset = bri_get(&bd->assets_by_guid, guid);
    const char *path = asset || !*guid ? NULL : path_of_guid(bd, guid);
    if (path) {
        asset = bri_bd_read_asset(bd->job, bri_project_file(bd->job, path)).items[0];
        bri_put(bd->job, &bd->assets_by_guid, guid, asset);
    }
    return asset;
}

// Of each tree that the reference stands for; "" for one that is not set.
static bri_list referenced_guids(bri_job *job, const bd_task *reference)
{
    const bri_json *numbers = bri_bd_field(reference, "externalBehaviors");
    const bri_list *known = &reference->origin->behavior->guids;
    bri_list guids = {0};
    for (size_t i = 0; numbers && i < numbers->items.count; i++) {
        const bri_json *item = numbers->items.items[i];
        double number;
        bool is_known = item->text && bri_parse_number(item->text, &number) && number >= 0 &&
                        number < (double)known->count;
        bri_push(job, &guids, is_known ? known->items[(size_t)number] : "");
    }
    return guids;
}

bool bri_bd_follow_reference(bd_importer *bd, const bd_task *reference, bri_list *tasks,
                             unsigned depth)
{
    bri_job *job = bd->job;
    bri_list guids = referenced_guids(job, reference);
    bri_list assets = {0};
    for (size_t i = 0; i < guids.count; i++) {
        const bd_behavior *asset = asset_of_guid(bd, guids.items[i]);
        if (!asset) {
            return false;
        }
        bri_push(job, &assets, asset);
    }
    for (size_t i = 0; i < assets.count; i++) {
        bd_origin *origin = BRI_NEW(job, bd_origin);
        *origin = (bd_origin){assets.items[i], reference->origin,
                              .settings = bri_bd_field(reference, "variables")};
        for (const bd_origin *outer = origin->outer; outer; outer = outer->outer) {
            if (outer->behavior == origin->behavior) {
                job->at = reference->json->position;
                bri_fail(job, "", "the references form a cycle: `%s` lies beneath itself",
                         origin->behavior->asset_name ? origin->behavior->asset_name : "?");
            }
        }
        size_t first = tasks->count;
        const bri_json *root = bri_member(origin->behavior->json, "RootTask");
        if (root) {
            bri_bd_add_task(bd, origin, root, tasks, depth + 1);
        }
        if (first < tasks->count) {
            ((bd_task *)tasks->items[first])->is_referred_to = true;
        }
    }
    return guids.count > 0;
}

void bri_bd_warn_of_reference(bd_importer *bd, const bd_task *reference)
{
    bri_job *job = bd->job;
    bri_list guids = referenced_guids(job, reference);
    for (size_t i = 0; i < guids.count; i++) {
        const char *guid = guids.items[i];
        if (*guid && !bri_get(&bd->assets_by_guid, guid)) {
            bri_warn(job, "this refers to the asset with the guid %s, so it is left as a task; %s",
                     guid,
                     job->def.project ? "no .asset.meta file in the project has that guid"
                                      : "give the Unity project's folder with --project");
            return;
        }
    }
    bri_warn(job, "a tree that this refers to is not set, so it is left as a task");
}

void bri_bd_follow_external(bd_importer *bd, bd_behavior *behavior)
{
    bri_job *job = bd->job;
    const bd_behavior *external = asset_of_guid(bd, behavior->external_guid);
    job->at = behavior->external_position;
    if (!external) {
        bri_fail(job,
                 job->def.project ? "no .asset.meta file in the project has that guid"
                                  : "give the Unity project's folder with --project",
                 "the tree is in an external asset, with the guid %s", behavior->external_guid);
    }
    behavior->overrides = behavior->json;
    behavior->json = external->json;
    behavior->guids = external->guids;
    if (bri_is_blank(behavior->name) || bri_is(behavior->name, "Behavior")) {
        behavior->name = external->asset_name;
    }
}
