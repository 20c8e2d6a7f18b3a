// From notices to a tape of bounded length.
#include "../support/values.h"
#include "bramble/world.h"
#include "recorder.h"
#include "text.h"

static void release_trees(brm_recorder *recorder, const rec_entry *entry, const rec_entry *end)
{
    for (; entry < end; entry++) {
        rec_tree_copy *tree = entry->kind == BRM_NOTICE_TREE ? &recorder->trees[entry->name] : NULL;
        if (tree != NULL && --tree->users == 0) {
            brm_release_array(&recorder->allocator, tree->nodes, tree->node_count,
                              sizeof *tree->nodes);
            *tree = (rec_tree_copy){0};
        }
    }
}

static void truncate_tape(brm_recorder *recorder, rec_tape *tape, size_t count)
{
    if (count < tape->count) {
        release_trees(recorder, tape->entries + count, tape->entries + tape->count);
    }
    tape->count = count;
}

void brm_rec_tape_free(brm_recorder *recorder, rec_tape *tape)
{
    truncate_tape(recorder, tape, 0);
    brm_release_array(&recorder->allocator, tape->entries, tape->capacity, sizeof *tape->entries);
}

static bool reserve_scratch(brm_recorder *recorder, size_t node_count)
{
    rec_history *scratch = &recorder->scratch;
    return brm_reserve_array(&recorder->allocator, &scratch->nodes, &recorder->scratch_nodes,
                             node_count, sizeof *scratch->nodes) &&
           brm_reserve_array(&recorder->allocator, &scratch->names, &recorder->scratch_names,
                             recorder->strings.count + 1, sizeof *scratch->names);
}

// Drops all but the latest `sure_count` entries, and those older ones that still explain something:
// an agent may have slept on one decision since long before.
static void summarise(brm_recorder *recorder, rec_tape *tape)
{
    rec_history *history = &recorder->scratch;
    rec_entry *entries = tape->entries;
    size_t cut = tape->count - recorder->sure_count;
    for (size_t i = 0; i < cut; i++) {
        brm_rec_history_add(history, &entries[i]);
    }
    for (size_t i = 0; i < cut; i++) {
        entries[i].is_kept = brm_rec_history_holds(history, &entries[i]);
    }
    brm_rec_history_clear(history);
    tape->from = entries[cut - 1].time;
    tape->is_partial = true;
    size_t kept = 0;
    for (size_t i = 0; i < cut; i++) {
        if (entries[i].is_kept) {
            entries[kept++] = entries[i];
        } else {
            release_trees(recorder, &entries[i], &entries[i + 1]);
        }
    }
    memmove(entries + kept, entries + cut, recorder->sure_count * sizeof *entries);
    tape->summary_count = kept;
    tape->count = kept + recorder->sure_count;
}

static bool make_room(brm_recorder *recorder, rec_tape *tape)
{
    if (!reserve_scratch(recorder, 0)) {
        return false;
    }
    summarise(recorder, tape);
    // A third stays free, so that summarising costs a constant for each notice.
    return brm_reserve_array(&recorder->allocator, &tape->entries, &tape->capacity,
                             tape->count + tape->count / 2, sizeof *tape->entries);
}

static bool append(brm_recorder *recorder, rec_tape *tape, const rec_entry *entry)
{
    if (tape->count == tape->capacity && !make_room(recorder, tape)) {
        return false;
    }
    tape->entries[tape->count++] = *entry;
    return true;
}

static bool copy_nodes(brm_recorder *recorder, brm_tree tree, const rec_tree_copy *copy)
{
    rec_strings *strings = &recorder->strings;
    brm_node_info info = {.size = sizeof info};
    strings->failed = false;
    for (brm_node node = 0; node < copy->node_count; node++) {
        brm_describe_node(recorder->world, tree, node, &info);
        copy->nodes[node] = (rec_node_copy){.key = info.key,
                                            .period = info.period,
                                            .kind = brm_rec_intern(strings, info.kind),
                                            .name = brm_rec_intern(strings, info.name),
                                            .label = brm_rec_intern(strings, info.label),
                                            .text = brm_rec_intern(strings, info.text),
                                            .file = brm_rec_intern(strings, info.position.file),
                                            .line = info.position.line,
                                            .column = info.position.column,
                                            .end = info.end,
                                            .polls = info.polls,
                                            .target = info.target};
    }
    return !strings->failed;
}

// The place of an equal tree, or else a free place, which may be one past the last.
static size_t place_of(const brm_recorder *recorder, const rec_tree_copy *copy)
{
    size_t place = recorder->tree_capacity;
    for (size_t i = 0; i < recorder->tree_capacity; i++) {
        const rec_tree_copy *known = &recorder->trees[i];
        if (known->nodes == NULL) {
            place = i;
        } else if (known->node_count == copy->node_count &&
                   memcmp(known->nodes, copy->nodes, copy->node_count * sizeof *copy->nodes) == 0) {
            return i;
        }
    }
    return place;
}

// Fills in the tree of a TREE entry, which counts as one of its users from here on.
static bool adopt_tree(brm_recorder *recorder, brm_tree tree, rec_entry *entry)
{
    brm_tree_info info = {.size = sizeof info};
    brm_describe_tree(recorder->world, tree, &info);
    rec_tree_copy copy = {
        brm_allocate_array(&recorder->allocator, info.node_count, sizeof *copy.nodes),
        info.node_count, 0};
    bool is_copied = copy.nodes != NULL && copy_nodes(recorder, tree, &copy) &&
                     reserve_scratch(recorder, copy.node_count);
    size_t place = is_copied ? place_of(recorder, &copy) : 0;
    is_copied = is_copied && brm_reserve_array(&recorder->allocator, &recorder->trees,
                                               &recorder->tree_capacity, place + 1, sizeof copy);
    if (is_copied && recorder->trees[place].nodes == NULL) {
        recorder->trees[place] = copy;
    } else {
        brm_release_array(&recorder->allocator, copy.nodes, copy.node_count, sizeof *copy.nodes);
    }
    if (is_copied) { // NOLINT(clang-analyzer-unix.Malloc): it supposes that the allocator changes
        recorder->trees[place].users++;
        entry->name = (uint32_t)place;
    }
    return is_copied;
}

static rec_entry plain_entry(brm_notice_kind kind, brm_time time)
{
    return (rec_entry){
        .kind = (uint8_t)kind, .time = time, .node = BRM_NO_NODE, .other = BRM_NO_NODE};
}

// The root runs while anything does: the engine's word on it leaves out a body beside the tree.
static bool is_running(const brm_recorder *recorder, const rec_tape *tape, brm_node node)
{
    brm_status status = BRM_READY;
    brm_node end = node == 0 ? tape->node_count : node + 1;
    for (; node < end && status != BRM_RUNNING; node++) {
        brm_get_status(recorder->world, tape->agent, node, &status);
    }
    return status == BRM_RUNNING;
}

static bool add_to_text(void *text, const char *part, size_t length)
{
    brm_rec_say(text, "%S", (rec_span){part, length});
    return !((rec_text *)text)->is_full;
}

static void keep_value(rec_strings *strings, rec_entry *entry, brm_value value,
                       const brm_enum_info *enumeration)
{
    if (has_items(value.type)) {
        char bytes[REC_MAX_VALUE_TEXT + sizeof "..."];
        rec_text text = brm_rec_text_on(bytes, REC_MAX_VALUE_TEXT);
        text.is_exact = true;
        if (!write_value((text_sink){add_to_text, &text}, value,
                         &(brm_param_info){.aggregate = brm_aggregate_of(value)})) {
            memcpy(bytes + text.length, "...", sizeof "...");
        }
        entry->type = (uint8_t)value.type;
        entry->as_text = brm_rec_intern(strings, bytes);
    } else if (value.type == BRM_STRING) {
        entry->type = BRM_STRING;
        entry->as_text = brm_rec_intern(strings, value.as_string);
    } else if (value.type != BRM_ENUM) {
        rec_set_value(entry, value);
    } else if (enumeration != NULL && (uint32_t)value.as_int < enumeration->member_count) {
        entry->type = BRM_ENUM;
        entry->as_text = brm_rec_intern(strings, enumeration->members[value.as_int]);
    } else {
        rec_set_value(entry, brm_int(value.as_int));
    }
}

// Shared variables are left to the reads: a write to one is told only to the trees that read it.
static bool append_variables(brm_recorder *recorder, rec_tape *tape, brm_tree tree, brm_time now)
{
    brm_world *world = recorder->world;
    brm_tree_info info = {.size = sizeof info};
    brm_describe_tree(world, tree, &info);
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(info.program, i)) != NULL; i++) {
        brm_value value;
        if (decl->kind != BRM_DECL_VAR || decl->scope != BRM_SCOPE_AGENT ||
            brm_get(world, tape->agent, brm_find_var(world, decl->name), &value) != BRM_OK) {
            continue;
        }
        rec_entry entry = plain_entry(BRM_NOTICE_WRITE, now);
        recorder->strings.failed = false;
        entry.detail = REC_FOUND;
        entry.name = brm_rec_intern(&recorder->strings, decl->name);
        keep_value(&recorder->strings, &entry, value, decl->enumeration);
        if (recorder->strings.failed || !append(recorder, tape, &entry)) {
            return false;
        }
    }
    return true;
}

static bool append_tree(brm_recorder *recorder, rec_tape *tape, brm_tree tree, brm_time now)
{
    rec_entry entry = plain_entry(BRM_NOTICE_TREE, now);
    if (!adopt_tree(recorder, tree, &entry)) {
        return false;
    }
    if (!append(recorder, tape, &entry)) {
        release_trees(recorder, &entry, &entry + 1);
        return false;
    }
    tape->node_count = recorder->trees[entry.name].node_count;
    tape->tree_since = now;
    entry = plain_entry(BRM_NOTICE_ENTER, now);
    entry.detail = REC_FOUND;
    for (entry.node = 0; entry.node < tape->node_count; entry.node++) {
        if (is_running(recorder, tape, entry.node) && !append(recorder, tape, &entry)) {
            return false;
        }
    }
    brm_agent_info about = {.size = sizeof about};
    brm_describe_agent(recorder->world, tape->agent, &about);
    entry.kind = BRM_NOTICE_HALT;
    entry.node = BRM_NO_NODE;
    return (!about.is_stopped || append(recorder, tape, &entry)) &&
           append_variables(recorder, tape, tree, now);
}

bool brm_rec_tape_start(brm_recorder *recorder, rec_tape *tape)
{
    brm_agent_info info = {.size = sizeof info};
    rec_entry pause = plain_entry(BRM_NOTICE_PAUSE, brm_now(recorder->world));
    truncate_tape(recorder, tape, 0);
    tape->summary_count = 0;
    tape->from = pause.time;
    tape->has_gap = brm_describe_agent(recorder->world, tape->agent, &info) != BRM_OK ||
                    !append_tree(recorder, tape, info.tree, pause.time) ||
                    (info.is_paused && !append(recorder, tape, &pause));
    return !tape->has_gap;
}

// The game has rolled back, so what was recorded after `now` never happened.
static void rewind_tape(brm_recorder *recorder, rec_tape *tape, brm_time now)
{
    size_t count = tape->count;
    while (count > 0 && tape->entries[count - 1].time > now) {
        count--;
    }
    if (now < tape->from) {
        count = tape->summary_count = 0;
        tape->from = now;
    }
    truncate_tape(recorder, tape, count);
}

static uint8_t detail_of(const brm_notice *notice)
{
    switch (notice->kind) {
    case BRM_NOTICE_VISIT:
        return (uint8_t)notice->woken_by;
    case BRM_NOTICE_RESULT:
    case BRM_NOTICE_FORCE:
    case BRM_NOTICE_CANDIDATE:
        return (uint8_t)notice->status;
    case BRM_NOTICE_STOP:
        return (uint8_t)notice->reason;
    default:
        return 0;
    }
}

// A leaf's cause is kept in the entry that it is about, and so for as long as that is.
static void attach_cause(rec_tape *tape, rec_entry *entry)
{
    const rec_entry *cause = &tape->cause;
    bool is_answer = entry->kind == BRM_NOTICE_READ || entry->kind == BRM_NOTICE_RESULT;
    if (!is_answer || cause->as_text == 0 || cause->node != entry->node) {
        return;
    }
    if (cause->time == entry->time && entry->kind == BRM_NOTICE_READ) {
        entry->detail = REC_HAS_CAUSE;
        entry->cause = cause->as_text;
    } else if (cause->time == entry->time) {
        entry->name = cause->as_text;
    }
    tape->cause = (rec_entry){0};
}

// A game may give a variable the same cause on every frame, which would crowd out the rest.
static bool repeats_cause(const rec_tape *tape, const rec_entry *entry)
{
    for (size_t back = 1; back <= tape->count && back <= REC_CAUSE_LOOK_BACK; back++) {
        const rec_entry *earlier = &tape->entries[tape->count - back];
        bool is_about_it = earlier->kind == BRM_NOTICE_CAUSE || earlier->kind == BRM_NOTICE_WRITE;
        if (earlier->kind == BRM_NOTICE_TREE || (is_about_it && earlier->name == entry->name)) {
            return earlier->kind == BRM_NOTICE_CAUSE && earlier->as_text == entry->as_text;
        }
    }
    return false;
}

static bool append_notice(brm_recorder *recorder, rec_tape *tape, const brm_notice *notice)
{
    rec_entry entry = plain_entry(notice->kind, notice->now);
    recorder->strings.failed = false;
    entry.node = notice->node < tape->node_count ? notice->node : BRM_NO_NODE;
    entry.other = notice->other < tape->node_count ? notice->other : BRM_NO_NODE;
    if (notice->kind == BRM_NOTICE_CANDIDATE) {
        entry.score = notice->score;
    }
    entry.name = brm_rec_intern(&recorder->strings, notice->name);
    entry.detail = detail_of(notice);
    keep_value(&recorder->strings, &entry, notice->value, notice->enumeration);
    if (notice->kind == BRM_NOTICE_CAUSE && notice->node != BRM_NO_NODE) {
        tape->cause = entry;
        return !recorder->strings.failed;
    }
    if (notice->kind == BRM_NOTICE_CAUSE && repeats_cause(tape, &entry)) {
        return !recorder->strings.failed;
    }
    attach_cause(tape, &entry);
    return !recorder->strings.failed && append(recorder, tape, &entry);
}

// The best come first, so those are the ones that are kept.
static bool is_one_too_many(const rec_tape *tape, const brm_notice *notice)
{
    const rec_entry *end = tape->entries + tape->count;
    const rec_entry *first =
        notice->kind == BRM_NOTICE_CANDIDATE ? brm_rec_first_candidate(end, notice->node) : end;
    return end - first >= REC_MAX_CANDIDATES &&
           (end[-REC_MAX_CANDIDATES].detail == BRM_READY) == (notice->status == BRM_READY);
}

// Each visit says so again for as long as it lasts.
static bool is_same_wait(const rec_tape *tape, const brm_notice *notice)
{
    const rec_entry *last = &tape->entries[tape->count - 1];
    return notice->kind == BRM_NOTICE_WAIT && last->kind == BRM_NOTICE_WAIT &&
           last->node == notice->node && last->other == notice->other;
}

void brm_rec_tape_add(brm_recorder *recorder, rec_tape *tape, const brm_notice *notice)
{
    if (tape->has_gap) {
        // What the engine says is running already includes the rest of this step's notices.
        tape->is_partial = true;
        brm_rec_tape_start(recorder, tape);
        return;
    }
    bool went_back = notice->now < tape->entries[tape->count - 1].time;
    if (went_back) {
        rewind_tape(recorder, tape, notice->now);
    }
    // What is left of the tape still ends in the state that a rollback brings back.
    bool is_tree_new = went_back ? tape->count == 0 || tape->tree_since >= notice->now
                                 : notice->kind == BRM_NOTICE_TREE;
    if (is_tree_new) {
        tape->has_gap = !append_tree(recorder, tape, notice->tree, notice->now);
    }
    bool says_nothing = notice->kind == BRM_NOTICE_FIELD ||
                        (notice->kind == BRM_NOTICE_VISIT && notice->woken_by == BRM_WOKEN_NOT);
    if (!tape->has_gap && !says_nothing && notice->kind != BRM_NOTICE_TREE &&
        !is_one_too_many(tape, notice) && !is_same_wait(tape, notice)) {
        tape->has_gap = !append_notice(recorder, tape, notice);
    }
}
