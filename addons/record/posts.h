// What became of a post that did not lead where it might have.
#ifndef RECORD_POSTS_H
#define RECORD_POSTS_H

#include "phrases.h"

// Whether a DROP is of a post that found no room, and so never arrived.
static inline bool rec_was_refused(const rec_entry *drop)
{
    return drop->type == BRM_BOOL && drop->as_bool;
}

// " hit was dropped at 3s, ...", if the listener has missed a post since it last took one.
bool brm_rec_say_missed_post(rec_text *text, const rec_view *view, brm_node listener);

// " did not run: hit had not come.", if `node` is in an `always` block that did not run for the
// latest post.
bool brm_rec_say_idle_always(rec_text *text, const rec_view *view, brm_node node);

#endif
