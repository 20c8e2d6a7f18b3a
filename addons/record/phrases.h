// The words for one node, one value or one test. Each is a part of a sentence.
#ifndef RECORD_PHRASES_H
#define RECORD_PHRASES_H

#include "recording.h"
#include "text.h"

// What a designer would call the node: "IsNight", "wander", "`on(gohome)`", "the race at line 4".
void brm_rec_say_title(rec_text *text, const rec_view *view, brm_node node);

// The same, but with a leaf's arguments if it has a namesake.
void brm_rec_say_exact_title(rec_text *text, const rec_view *view, brm_node node);

// The exact title, with the nearest label or subtree around it: "panic in OnFire".
void brm_rec_say_full_title(rec_text *text, const rec_view *view, brm_node node);

void brm_rec_say_value(rec_text *text, const rec_view *view, const rec_entry *entry);

// " (the door is locked)", if a leaf gave a cause for the end of its run.
void brm_rec_say_given_cause(rec_text *text, const rec_view *view, const rec_entry *end);

// The node's latest test: "is_day was true", "`health < 3` was false (health = 7)".
void brm_rec_say_test(rec_text *text, const rec_view *view, brm_node node);

// " (health = 7)" for the node's latest test; nothing if it read nothing.
void brm_rec_say_reads(rec_text *text, const rec_view *view, brm_node node);

// " by OnFire", " because on_fire was false": what follows "was interrupted".
void brm_rec_say_interruption(rec_text *text, const rec_view *view, const rec_entry *stop);

// The running `commit` or `finally` that holds a node up, or BRM_NO_NODE.
brm_node brm_rec_awaited(const rec_view *view, brm_node node);

// " was waiting for the commit at line 4"
void brm_rec_say_wait(rec_text *text, const rec_view *view, brm_node awaited);

// " was forced to fail"
void brm_rec_say_forcing(rec_text *text, const rec_entry *force);

// " since 3s", for a node that is running.
void brm_rec_say_since(rec_text *text, const rec_view *view, brm_node node);

// "a", ", b", " and c": what goes before item `index` of `count`.
const char *brm_rec_separator(uint32_t index, uint32_t count);

// An argument as written, without its name: the first if `name` is NULL. Empty if there is none.
rec_span brm_rec_argument(const rec_view *view, brm_node node, const char *name);

// The branch that took over in a STOP by pre-emption, or BRM_NO_NODE if that is not known.
brm_node brm_rec_rival(const rec_view *view, const rec_entry *stop);

// Whether the node's latest test evaluated to false.
bool brm_rec_test_failed(const rec_view *view, brm_node node);

#endif
