// Whole answers.
#ifndef RECORD_EXPLAIN_H
#define RECORD_EXPLAIN_H

#include "recording.h"
#include "text.h"

// About one node or, for node 0, the agent.
void brm_rec_explain(rec_text *text, const rec_view *view, brm_node node, bool needs_line);

#endif
