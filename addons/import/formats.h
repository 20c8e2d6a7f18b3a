// The importers. Each fills the job's draft and counts from sources that imp_own_source() gave.
#ifndef IMPORT_FORMATS_H
#define IMPORT_FORMATS_H

#include "job.h"

// A copy that the job owns, with a NUL at its end and no BOM. Refuses what is not text, or too big.
brm_source imp_own_source(imp_job *job, brm_source source);

// Counts a node of the file itself.
void imp_count_node(imp_job *job);

void imp_import_btcpp(imp_job *job, const imp_list *sources);
void imp_import_behavior3(imp_job *job, const imp_list *sources);
void imp_import_designer(imp_job *job, const imp_list *sources);

#endif
