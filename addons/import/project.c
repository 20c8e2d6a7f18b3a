#include "project.h"

#include <string.h>

#include "formats.h"
#include "text.h"

static brm_source borrow(bri_job *job, const char *path)
{
    brm_source source = {0};
    const char *problem = job->def.include ? job->def.include(job->def.context, path, "", &source)
                                           : "there is no `include` to read it with";
    if (problem || !source.name || !source.text) {
        bri_fail(job, "", "cannot read `%s` of the project: %s", path,
                 problem ? problem : "it came back without a name or a text");
    }
    source.length = source.length ? source.length : strlen(source.text);
    return source;
}

static bool holds(brm_source source, const char *mark)
{
    size_t length = mark ? strlen(mark) : 0;
    for (size_t i = 0; mark && i + length <= source.length; i++) {
        if (source.text[i] == *mark && memcmp(source.text + i, mark, length) == 0) {
            return true;
        }
    }
    return false;
}

bri_list bri_project_files(bri_job *job, const char *extensions, const char *mark,
                           const char *other_mark)
{
    bri_list files = {0};
    for (const char *const *path = job->def.project; path && *path; path++) {
        if (!bri_has_extension(job, *path, extensions)) {
            continue;
        }
        brm_source source = borrow(job, *path);
        if ((holds(source, mark) || holds(source, other_mark)) &&
            !memchr(source.text, '\0', source.length)) {
            brm_source *own = BRI_NEW(job, brm_source);
            *own = bri_own_source(job, source);
            bri_push(job, &files, own);
        }
    }
    return files;
}

brm_source bri_project_file(bri_job *job, const char *path)
{
    return bri_own_source(job, borrow(job, path));
}
