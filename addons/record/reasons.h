// Why a node was entered: the choices on the way down to it.
#ifndef RECORD_REASONS_H
#define RECORD_REASONS_H

#include "causes.h"

// ", because is_day was true and gohome was posted at 2s", for the choices from `top` down to
// `node` and that of `node` itself. Nothing if there were none.
void brm_rec_say_reasons(rec_text *text, const rec_view *view, brm_node top, brm_node node);

// " It interrupted wander at 3s.", if a branch that leads to `node` did.
void brm_rec_say_interrupted(rec_text *text, const rec_view *view, brm_node node);

// " on_fire became true at 3s, but ...", if what `decider` read has changed since. Returns whether
// it had; with no `text`, it only asks.
bool brm_rec_say_unseen_write(rec_text *text, const rec_view *view, brm_node decider);

#endif
