#include "project.h"

#include <string.h>

#include "formats.h"
#include "text.h"

static brm_source borrow(imp_job *job, const char *path)
{
    brm_source source = {0};
    const char *problem = job->def.include ? job->def.include(job->def.context, path, "", &source)
                                           : "there is no `include` to read it with";
    if (problem || !source.name || !source.text) {
        imp_fail(job, "", "cannot read `%s` of the project: %s", path,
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

imp_list imp_project_files(imp_job *job, const char *extensions, const char *mark,
                           const char *other_mark)
{
    imp_list files = {0};
    for (const char *const *path = job->def.project; path && *path; path++) {
        if (!imp_has_extension(job, *path, extensions)) {
            continue;
        }
        brm_source source = borrow(job, *path);
        if ((holds(source, mark) || holds(source, other_mark)) &&
            !memchr(source.text, '\0', source.length)) {
            brm_source *own = IMP_NEW(job, brm_source);
            *own = imp_own_source(job, source);
            imp_push(job, &files, own);
        }
    }
    return files;
}

brm_source imp_project_file(imp_job *job, const char *path)
{
    return imp_own_source(job, borrow(job, path));
}
