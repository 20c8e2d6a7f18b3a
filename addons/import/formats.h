// The importers. Each fills the job's draft and counts from sources that bri_own_source() gave.
#ifndef IMPORT_FORMATS_H
#define IMPORT_FORMATS_H

#include "job.h"

// A copy that the job owns, with a NUL at its end and no BOM. Refuses what is not text, or too big.
brm_source bri_own_source(bri_job *job, brm_source source);

// Counts a node of the file itself.
void bri_count_node(bri_job *job);

void bri_import_btcpp(bri_job *job, const bri_list *sources);
void bri_import_behavior3(bri_job *job, const bri_list *sources);
void bri_import_designer(bri_job *job, const bri_list *sources);

#endif
