// What the rest of a Unity project says: where an external tree is, and what kind each task is.
#include <string.h>

#include "designer.h"
#include "project.h"

static const char *path_of_guid(imp_job *job, const char *guid)
{
    for (const char *const *path = job->def.project; path && *path; path++) {
        const char *end = strstr(*path, ".asset.meta");
        if (imp_is(end, ".asset.meta") &&
            strstr(imp_project_file(job, *path).text, imp_format(job, "\nguid: %s", guid))) {
            return imp_copy(job, *path, (size_t)(end - *path) + strlen(".asset"));
        }
    }
    return NULL;
}

void bd_follow_external(imp_job *job, bd_behavior *behavior)
{
    job->at = behavior->external_position;
    const char *path = path_of_guid(job, behavior->external_guid);
    if (!path) {
        imp_fail(job,
                 job->def.project ? "no .asset.meta file in the project has that guid"
                                  : "give the Unity project's folder with --project",
                 "the tree is in an external asset, with the guid %s", behavior->external_guid);
    }
    imp_list found = bd_read_asset(job, imp_project_file(job, path));
    const bd_behavior *external = found.items[0];
    behavior->overrides = behavior->json;
    behavior->json = external->json;
    if (imp_is_blank(behavior->name) || imp_is(behavior->name, "Behavior")) {
        behavior->name = external->asset_name;
    }
}

static const char *next_word(imp_job *job, const char **text)
{
    const char *start = *text + strspn(*text, IMP_SPACES);
    *text = start + strcspn(start, IMP_SPACES ":,<{");
    return imp_copy(job, start, (size_t)(*text - start));
}

void bd_read_classes(bd_importer *bd)
{
    imp_job *job = bd->job;
    imp_list files = imp_project_files(job, "cs", "class ", NULL);
    for (size_t i = 0; i < files.count; i++) {
        const char *text = ((brm_source *)files.items[i])->text;
        while ((text = strstr(text, "class "))) {
            text += strlen("class ");
            const char *name = next_word(job, &text);
            text += strspn(text, IMP_SPACES);
            if (*text != ':') {
                continue;
            }
            text++;
            const char *base = imp_last_part(next_word(job, &text));
            const char *namesake = imp_get(&bd->base_classes, name);
            imp_put(job, &bd->base_classes, name, !namesake || imp_is(namesake, base) ? base : "");
        }
    }
}

const char *bd_kind_of(bd_importer *bd, const char *type)
{
    if (imp_is_condition(bd->job, type)) {
        return "Conditional";
    }
    const char *name = imp_last_part(type);
    for (int depth = 0; name && depth < IMP_MAX_DEPTH; depth++) {
        name = imp_get(&bd->base_classes, name);
        if (imp_is_one_of(name, "Action Conditional")) {
            return name;
        }
    }
    return NULL;
}
