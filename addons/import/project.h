// The other files of the project that is being imported.
#ifndef IMPORT_PROJECT_H
#define IMPORT_PROJECT_H

#include "job.h"

// Of brm_source: the files with one of those `extensions` whose text holds `mark`, or `other_mark`
// if that is not NULL.
bri_list bri_project_files(bri_job *job, const char *extensions, const char *mark,
                           const char *other_mark);

// Ends the import if it cannot be read.
brm_source bri_project_file(bri_job *job, const char *path);

#endif
