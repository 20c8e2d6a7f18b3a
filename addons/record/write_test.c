// From a stretch of a track to a brain test. The test gives a new agent what the recorded one was
// given, step by step. Its beats fall at other times, so it may take a while longer to follow.
#include "../../src/util/sized_struct.h"
#include "reenact.h"
#include "text.h"

#define MOST_DELAY (5 * BRM_SECOND)
#define MOST_STEPS 1000000 // that a test may take
#define MOST_FIELDS 64

// What the recording says of one variable, or of one leaf under one label.
typedef struct input {
    rec_script script; // for a variable, `leaf` is its declaration
    bool is_due;       // the test is yet to be told
    bool has_lasted;   // the task had been running before it ended
    bool is_written;   // by the agent, in this step
    brm_value written;
} input;

// A task, action or state that the test is to see.
typedef struct expectation {
    const char *name;
    brm_status status;
    bool is_there;
} expectation;

// A list or struct that has been read from its text.
typedef struct reading {
    uint32_t text;
    const brm_aggregate *type;
    brm_suite *suite; // owns the value; NULL if the text is not one of that type
    brm_value value;
} reading;

typedef struct writer {
    const brm_program *program;
    rec_view view;
    rec_trial trial;
    brm_buffer inputs, expectations, readings;
    const rec_entry *first, *end; // of the step in hand
    brm_time origin;              // the recording's time of the test's first step, less any delay
} writer;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable
#define EACH(type, each, buffer)              \
    for (type *each = (type *)(buffer).bytes; \
         (buffer).length > 0 && (char *)(each) < (buffer).bytes + (buffer).length; (each)++)
// NOLINTEND(bugprone-macro-parentheses)

static bool take_items(writer *job, uint32_t text, const brm_param_info *type, brm_value *value)
{
    const reading *known = NULL;
    EACH (const reading, each, job->readings) {
        known = each->text == text && each->type == type->aggregate ? each : known;
    }
    reading *added =
        known == NULL ? (reading *)brm_buffer_extend(&job->readings, sizeof *added) : NULL;
    if (added != NULL) {
        *added = (reading){text, type->aggregate, NULL, {0}};
        added->suite =
            read_value(job->view.strings[text], type,
                       (brm_compile_def){.allocator = *job->readings.allocator}, &added->value);
        known = added;
    }
    *value = known != NULL ? known->value : *value;
    return known != NULL && known->suite != NULL;
}

// The brain may have been edited since, so a value may no longer fit.
static bool take_value(writer *job, const rec_entry *entry, const brm_param_info *typed,
                       brm_value *value)
{
    const char *text = rec_is_text(entry->type) ? job->view.strings[entry->as_text] : "";
    brm_type type = typed->type;
    if (entry->type != type || has_items(type)) {
        return entry->type == type && take_items(job, entry->as_text, typed, value);
    }
    *value = type == BRM_STRING ? brm_string(text)
             : type == BRM_ENUM ? brm_enum(brm_member_named(typed->enumeration, text))
                                : rec_value(entry);
    return type != BRM_ENUM || value->as_int >= 0;
}

static const brm_decl *declared(const writer *job, const char *name, brm_decl_kind kind)
{
    const brm_decl *decl = brm_program_find(job->program, name);
    return decl != NULL && decl->kind == kind ? decl : NULL;
}

static input *input_for(writer *job, const brm_decl *decl, const char *label)
{
    EACH (input, each, job->inputs) {
        if (each->script.leaf == decl && strcmp(each->script.label, label) == 0) {
            return each;
        }
    }
    input *added = (input *)brm_buffer_extend(&job->inputs, sizeof *added);
    if (added != NULL) {
        *added = (input){.script = {.leaf = decl, .label = label}};
    }
    return added;
}

// A read tells what the step began with, unless the agent has written since.
static void note_value(writer *job, const rec_entry *entry)
{
    const brm_decl *decl = brm_program_find(job->program, job->view.strings[entry->name]);
    bool is_variable = decl != NULL && decl->kind == BRM_DECL_VAR;
    bool is_answer = decl != NULL && entry->kind == BRM_NOTICE_READ && entry->node != BRM_NO_NODE &&
                     (decl->kind == BRM_DECL_CONDITION || decl->kind == BRM_DECL_QUERY);
    brm_value value = {0};
    if (!(is_variable || is_answer) || !take_value(job, entry, &TYPE_OF(decl), &value)) {
        return;
    }
    input *own = input_for(job, decl, is_answer ? job->view.nodes[entry->node].info.label : "");
    if (own != NULL && entry->kind == BRM_NOTICE_WRITE && entry->node != BRM_NO_NODE) {
        own->is_written = true;
        own->written = value;
    } else if (own != NULL && !own->is_written) {
        own->script.value = value;
        own->is_due = true;
    }
}

// What a leaf wrote just before it succeeded is taken for its `out` parameter.
static brm_value output_before(writer *job, const brm_decl *leaf, const rec_entry *result)
{
    const rec_entry *write = result - 1;
    const brm_param_info *param;
    brm_value value = {0};
    for (uint32_t i = 0; write->kind == BRM_NOTICE_WRITE && write->node == result->node &&
                         (param = brm_decl_param(leaf, i)) != NULL;
         i++) {
        if (param->is_out && param->type == write->type) {
            return take_value(job, write, param, &value) ? value : (brm_value){0};
        }
    }
    return value;
}

// One script serves all the nodes of a leaf that have no label, so the one that did most decides.
static void note_leaf(writer *job, brm_node node)
{
    static const int ranks[] = {
        [BRM_READY] = 0, [BRM_FAILURE] = 1, [BRM_SUCCESS] = 2, [BRM_RUNNING] = 3};
    const rec_view *view = &job->view;
    const brm_node_info *info = &view->nodes[node].info;
    const rec_node_past *past = rec_past(view, node);
    bool is_task = rec_role_of(view, node) == REC_TASK;
    const brm_decl *leaf = declared(job, info->name, is_task ? BRM_DECL_TASK : BRM_DECL_ACTION);
    bool has_ended = past->run.end >= job->first && past->run.end->kind == BRM_NOTICE_RESULT;
    input *own = leaf != NULL && (has_ended || rec_is_running(view, node))
                     ? input_for(job, leaf, info->label)
                     : NULL;
    brm_status status = !has_ended                                 ? BRM_RUNNING
                        : rec_is_in_run(view, past->decline, node) ? BRM_READY
                                                                   : rec_result(view, node);
    if (own != NULL && (!own->is_written || ranks[status] > ranks[own->script.status])) {
        own->script.status = status;
        own->script.value =
            status == BRM_SUCCESS ? output_before(job, leaf, past->run.end) : (brm_value){0};
        own->has_lasted = has_ended && past->run.enter < job->first;
        own->is_due = own->is_written = true;
    }
}

static bool is_own_post(const writer *job, const rec_entry *event)
{
    const rec_view *view = &job->view;
    for (brm_node node = 0; node < view->node_count; node++) {
        const rec_entry *end = rec_past(view, node)->run.end;
        if (strcmp(view->nodes[node].info.kind, "post") == 0 &&
            view->nodes[node].name == event->name && end != NULL &&
            event->time - end->time <= 2 * job->trial.step) {
            return true;
        }
    }
    return false;
}

// Only the fields that were read are recorded.
static void post(writer *job, const rec_entry *event)
{
    const brm_decl *decl = declared(job, job->view.strings[event->name], BRM_DECL_EVENT);
    brm_value fields[MOST_FIELDS];
    uint32_t count = 0;
    if (decl == NULL || decl->param_count > MOST_FIELDS || is_own_post(job, event)) {
        return;
    }
    for (uint32_t i = 0; i < decl->param_count; i++) {
        const brm_param_info *field = brm_decl_param(decl, i);
        bool is_known = false;
        for (const rec_entry *read = event; read < job->end && !is_known; read++) {
            is_known = read->kind == BRM_NOTICE_READ &&
                       strcmp(job->view.strings[read->name], field->name) == 0 &&
                       take_value(job, read, field, &fields[i]);
        }
        if (!is_known) {
            fields[i] = zero_of_type(field->type);
        }
        count = is_known || !field->has_default ? i + 1 : count;
    }
    brm_rec_trial_post(&job->trial, decl, fields, count);
}

static bool is_running_by_name(const rec_view *view, uint32_t name)
{
    for (brm_node node = 0; node < view->node_count; node++) {
        if (view->nodes[node].name == name && rec_is_running(view, node)) {
            return true;
        }
    }
    return false;
}

static void add_expectation(writer *job, expectation seen)
{
    EACH (expectation, each, job->expectations) {
        if (each->status == seen.status && strcmp(each->name, seen.name) == 0) {
            return;
        }
    }
    brm_buffer_add(&job->expectations, &seen, sizeof seen);
}

// What the step began, did and ended; or for the test's first, all that is running.
static void gather_expectations(writer *job, bool is_first)
{
    const rec_view *view = &job->view;
    brm_buffer_clear(&job->expectations);
    for (brm_node node = 0; node < view->node_count; node++) {
        rec_role role = rec_role_of(view, node);
        const rec_node_past *past = rec_past(view, node);
        const char *name = view->nodes[node].info.name;
        bool lasts = role == REC_TASK || role == REC_STATE;
        bool is_new = past->run.enter != NULL && past->run.enter >= job->first;
        if (lasts && rec_is_running(view, node) && (is_new || is_first)) {
            add_expectation(job, (expectation){name, BRM_RUNNING, true});
        } else if (role == REC_ACTION && is_new && !is_first) {
            add_expectation(job, (expectation){name, rec_result(view, node), true});
        } else if (lasts && !is_first && past->lasted.end != NULL &&
                   past->lasted.end >= job->first &&
                   !is_running_by_name(view, view->nodes[node].name)) {
            add_expectation(job, (expectation){name, BRM_RUNNING, false});
        }
    }
}

static bool sees_all(const writer *job)
{
    EACH (const expectation, each, job->expectations) {
        if (brm_rec_trial_has(&job->trial, each->name, each->status) != each->is_there) {
            return false;
        }
    }
    return true;
}

static void give_inputs(writer *job)
{
    EACH (input, each, job->inputs) {
        if (each->is_due && each->script.leaf->kind == BRM_DECL_VAR) {
            brm_rec_trial_set(&job->trial, each->script.leaf, each->script.value);
        } else if (each->is_due) {
            brm_rec_trial_script(&job->trial, each->script);
        }
        each->is_due = false;
    }
}

// A result that ended a long run must not end the task's next one at once.
static void let_tasks_run_again(writer *job)
{
    EACH (input, each, job->inputs) {
        if (each->has_lasted) {
            each->script = (rec_script){each->script.leaf, each->script.label, BRM_RUNNING, {0}};
            each->has_lasted = false;
            brm_rec_trial_script(&job->trial, each->script);
        }
    }
}

static void write_expectations(writer *job)
{
    EACH (const expectation, each, job->expectations) {
        const char *what = each->status != BRM_RUNNING
                               ? (each->status == BRM_SUCCESS ? "succeeded" : "failed")
                           : each->is_there ? "running"
                                            : "not running";
        brm_rec_trial_expect(&job->trial, what, each->name);
    }
    EACH (const input, each, job->inputs) {
        if (each->is_written && each->script.leaf->kind == BRM_DECL_VAR) {
            brm_rec_trial_expect_value(&job->trial, each->script.leaf, each->written);
        }
    }
}

// Returns whether the test's agent did what the recorded one did.
static bool follow_step(writer *job, brm_time time, bool is_first)
{
    rec_trial *trial = &job->trial;
    while (trial->steps < MOST_STEPS &&
           trial->steps * trial->step + trial->step / 2 <= time - job->origin) {
        brm_rec_trial_step(trial);
    }
    give_inputs(job);
    for (const rec_entry *entry = job->first; entry < job->end; entry++) {
        if (entry->kind == BRM_NOTICE_EVENT) {
            post(job, entry);
        }
    }
    brm_rec_trial_step(trial);
    for (brm_time delay = 0; !sees_all(job) && delay < MOST_DELAY; delay += trial->step) {
        if (!is_first) {
            let_tasks_run_again(job);
        }
        brm_rec_trial_step(trial);
        job->origin -= trial->step;
    }
    if (!sees_all(job) || trial->has_error || trial->steps > MOST_STEPS) {
        return false;
    }
    write_expectations(job);
    return true;
}

static bool is_from_outside(const rec_entry *entry)
{
    return entry->kind == BRM_NOTICE_WRITE && entry->node == BRM_NO_NODE;
}

// Takes in the entries of one step. False if one of them is of something that no test can do.
static bool take_step(writer *job)
{
    const rec_track *track = job->view.track;
    bool is_playable = true;
    EACH (input, each, job->inputs) {
        if (each->is_written && each->script.leaf->kind == BRM_DECL_VAR && job->trial.steps == 0) {
            each->script.value = each->written;
            each->is_due = true;
        }
        each->is_written = false;
    }
    // The game's writes bear the time of the step before them, and go with the one after.
    job->first = job->end;
    for (const rec_entry *latest = NULL; job->end < track->entries + track->count; job->end++) {
        const rec_entry *entry = job->end;
        bool is_order = entry->kind == BRM_NOTICE_TREE || entry->kind == BRM_NOTICE_HALT ||
                        entry->kind == BRM_NOTICE_RESTART || entry->kind == BRM_NOTICE_PAUSE ||
                        entry->kind == BRM_NOTICE_REMOVE || entry->kind == BRM_NOTICE_FORCE ||
                        (entry->kind == BRM_NOTICE_STOP && entry->detail >= BRM_STOP_HALTED);
        if (latest != NULL && (entry->time > latest->time || is_from_outside(entry) || is_order)) {
            break;
        }
        is_playable &= !is_order;
        latest = is_from_outside(entry) ? NULL : entry;
        brm_rec_view_add(&job->view, entry);
        if (entry->kind == BRM_NOTICE_READ || entry->kind == BRM_NOTICE_WRITE) {
            note_value(job, entry);
        }
    }
    for (brm_node node = 0; node < job->view.node_count; node++) {
        rec_role role = rec_role_of(&job->view, node);
        if ((role == REC_TASK || role == REC_ACTION) && rec_past(&job->view, node)->run.enter) {
            note_leaf(job, node);
        }
    }
    return is_playable;
}

// The game's frame, as the shortest time between two entries, in whole milliseconds.
static brm_time step_of(const rec_track *track)
{
    brm_time step = 100 * BRM_MILLISECOND;
    for (uint32_t i = 1; i < track->count; i++) {
        brm_time gap = track->entries[i].time - track->entries[i - 1].time;
        step = gap > 0 && gap < step ? gap : step;
    }
    return step < BRM_MILLISECOND ? BRM_MILLISECOND : step - step % BRM_MILLISECOND;
}

static brm_result begin_test(writer *job, brm_buffer *text, brm_time time)
{
    const rec_view *view = &job->view;
    brm_time step = step_of(view->track);
    const char *tree = view->nodes[0].info.name;
    char name[256];
    rec_text naming = brm_rec_text_on(name, sizeof name);
    brm_rec_say(&naming, "%s, as recorded from %t", view->track->public.name, time);
    brm_buffer_add_string(text, "test ");
    write_quoted((text_sink){add_to_buffer, text}, name);
    brm_buffer_add_string(text, "(step: ");
    brm_buffer_add_string(text, brm_value_to_text(brm_duration(step)).text);
    brm_buffer_add_string(text, ") for ");
    brm_buffer_add_string(text, tree);
    brm_buffer_add_string(text, " {\n");
    job->origin = time;
    return brm_rec_trial_open(&job->trial, job->program, tree, step, text);
}

// Leaves `text` empty if the test could expect nothing. `*reached` is the time of the first step
// that it could not follow, or BRM_TIME_MAX.
static brm_result follow(writer *job, const brm_test_def *def, brm_time from, brm_buffer *text,
                         brm_time *reached)
{
    const rec_entry *last = job->view.track->entries + job->view.track->count;
    brm_result result = BRM_OK;
    size_t sound_length = 0;
    *reached = BRM_TIME_MAX;
    job->end = job->view.track->entries;
    while (result == BRM_OK && job->end < last && job->end->time <= def->to) {
        bool is_playable = take_step(job);
        bool is_first = job->trial.world == NULL;
        brm_time time = job->view.at;
        // The test begins with the last step that is not after `from`.
        bool is_early = is_first && job->end < last && job->end->time <= from;
        gather_expectations(job, is_first);
        if (time > def->to || is_early || (is_first && job->expectations.length == 0)) {
            continue;
        }
        result = is_first ? begin_test(job, text, time > from ? time : from) : BRM_OK;
        if (result != BRM_OK ||
            ((!is_playable && !is_first) || !follow_step(job, time, is_first))) {
            *reached = time;
            break;
        }
        sound_length = job->expectations.length > 0 ? text->length : sound_length;
        let_tasks_run_again(job);
    }
    text->length = sound_length;
    return result;
}

static brm_result try_from(const brm_track *track, const brm_test_def *def, brm_time from,
                           brm_buffer *text, brm_time *reached)
{
    writer job = {.program = def->program, .trial.text = text};
    job.inputs.allocator = job.expectations.allocator = job.readings.allocator = text->allocator;
    brm_result result = brm_rec_view_open(&job.view, track);
    result = result == BRM_OK ? follow(&job, def, from, text, reached) : result;
    text->failed |= job.inputs.failed || job.expectations.failed;
    brm_rec_trial_close(&job.trial);
    brm_rec_view_close(&job.view);
    EACH (const reading, each, job.readings) {
        brm_suite_destroy(each->suite);
    }
    text->failed |= job.readings.failed;
    brm_buffer_free(&job.readings);
    brm_buffer_free(&job.inputs);
    brm_buffer_free(&job.expectations);
    return result == BRM_OK && text->failed ? BRM_ERROR_MEMORY : result;
}

brm_result brm_write_test(const brm_track *track, const brm_test_def *given, char *note,
                          size_t note_size)
{
    rec_text said = brm_rec_text_on(note, note_size);
    brm_test_def def;
    if (track == NULL || !brm_read_def(&def, sizeof def, given) || def.program == NULL ||
        def.write == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    def.to = def.to > 0 ? def.to : BRM_TIME_MAX;
    if (def.from > def.to || def.from > track->to || def.to < track->from) {
        brm_rec_say(&said,
                    "that time range is outside the recording of %s, which runs from %t to %t",
                    track->name, track->from, track->to);
        return BRM_ERROR_TIME;
    }
    brm_buffer text = {.allocator = &((const rec_track *)track)->recording->allocator};
    brm_time from = def.from > track->from ? def.from : track->from;
    brm_time reached;
    brm_result result = try_from(track, &def, from, &text, &reached);
    if (result == BRM_OK && text.length == 0 && from > track->from) {
        result = try_from(track, &def, track->from, &text, &reached);
        if (text.length > 0) {
            brm_rec_say(
                &said,
                "The test begins at %t, because a new agent cannot be brought to where this one "
                "was at %t.",
                track->from, from);
        }
    }
    if (result == BRM_ERROR_NOT_FOUND) {
        brm_rec_say(&said, "that brain lacks the tree that %s ran", track->name);
    } else if (result == BRM_OK && text.length == 0) {
        brm_rec_say(&said,
                    reached == BRM_TIME_MAX
                        ? "%s had no task or state in that time range, for a test to expect"
                        : "a new agent of this brain, given the same inputs, does not do what %s "
                          "was doing; begin where its tree starts afresh",
                    track->name);
        result = BRM_ERROR_NOT_FOUND;
    } else if (result == BRM_OK) {
        if (reached != BRM_TIME_MAX) {
            brm_rec_say(&said,
                        "%sThe test ends before %t: what happened then depended on a random draw, "
                        "on something earlier, or on a call from the game.",
                        said.length > 0 ? " " : "", reached);
        }
        brm_buffer_add_string(&text, "}\n");
        result = text.failed                                       ? BRM_ERROR_MEMORY
                 : def.write(def.context, text.bytes, text.length) ? BRM_OK
                                                                   : BRM_ERROR_IO;
    }
    brm_buffer_free(&text);
    return result;
}
