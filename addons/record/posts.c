#include "posts.h"

// The `always` block that ran for a post that no node has taken, or BRM_NO_NODE.
static brm_node only_handler(const rec_view *view, const rec_entry *post)
{
    brm_node handler = BRM_NO_NODE;
    for (brm_node node = 0; node < view->node_count; node++) {
        const rec_node_past *past = rec_past(view, node);
        if (view->nodes[node].name != post->name) {
            continue;
        }
        if (rec_follows(past->take, post)) {
            return BRM_NO_NODE;
        }
        if (rec_role_of(view, node) == REC_ALWAYS && rec_follows(past->run.enter, post)) {
            handler = node;
        }
    }
    return handler;
}

bool brm_rec_say_missed_post(rec_text *text, const rec_view *view, brm_node listener)
{
    const rec_node *node = &view->nodes[listener];
    const rec_name_past *past = &view->history.names[node->name];
    if (rec_follows(past->drop, rec_past(view, listener)->take)) {
        brm_rec_say(
            text,
            rec_was_refused(past->drop)
                ? " %s was refused at %t, as too many were waiting."
                : " %s was dropped at %t, as nothing was listening; `keep` makes an event wait.",
            node->info.name, past->drop->time);
        return true;
    }
    brm_node handler = past->event != NULL ? only_handler(view, past->event) : BRM_NO_NODE;
    if (handler != BRM_NO_NODE) {
        brm_rec_say(text, " %s came at %t, and only ", node->info.name, past->event->time);
        brm_rec_say_title(text, view, handler);
        brm_rec_say(text, " had handled it.");
    }
    return handler != BRM_NO_NODE;
}

bool brm_rec_say_idle_always(rec_text *text, const rec_view *view, brm_node node)
{
    while (node != BRM_NO_NODE && rec_role_of(view, node) != REC_ALWAYS) {
        node = rec_parent(view, node);
    }
    if (node == BRM_NO_NODE) {
        return false;
    }
    const rec_node *always = &view->nodes[node];
    const rec_node_past *past = rec_past(view, node);
    const rec_entry *post = view->history.names[always->name].event;
    if (rec_follows(past->run.enter, post)) {
        return false;
    }
    if (post == NULL) {
        brm_rec_say(text, " did not run: %s had not come.", always->info.name);
        return true;
    }
    brm_rec_say(text, " did not run when %s came at %t: ", always->info.name, post->time);
    if (rec_follows(past->guard, post)) {
        brm_rec_say_test(text, view, node);
    } else {
        brm_rec_say_title(text, view, always->info.parent);
        brm_rec_say(text, " was not running");
    }
    brm_rec_say(text, ".");
    return true;
}
