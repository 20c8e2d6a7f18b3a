// An agent's past as the runs of its nodes, what it met, and the values that can be plotted. Nodes
// are named by their keys in its latest tree.
#include <string.h>

#include "../../src/util/value_text.h"
#include "session.h"

#define MAX_PLOTTED 64

// A run of a node, or one of its scores.
typedef struct entry {
    brm_node node; // in the tree of the latest moment
    brm_time from, to;
    const char *end; // NULL for a score
    float score;
} entry;

typedef struct lane {
    brm_time since; // of its run, or -1
    bool has_score;
    float score;
    brm_node successor; // in the next tree, plus 1 once it is known
} lane;

typedef struct plotted {
    const char *name;
    float value;
} plotted;

typedef struct timeline {
    const brm_track *track;
    brm_time since;
    brm_buffer names, lanes, entries; // the first two by node
    brm_buffer marks, values;         // as JSON
    plotted latest[MAX_PLOTTED];
} timeline;

static lane *lane_of(const brm_buffer *lanes, brm_node node)
{
    return node < lanes->length / sizeof(lane) ? (lane *)lanes->bytes + node : NULL;
}

static void end_run(timeline *line, brm_node node, brm_time until, const char *end)
{
    lane *own = lane_of(&line->lanes, node);
    bool is_open = strcmp(end, "running") == 0;
    if (own->since >= 0 && (until > own->since || is_open) && until >= line->since) {
        brm_buffer_add(&line->entries, &(entry){node, own->since, until, end, 0}, sizeof(entry));
    }
    own->since = -1;
}

static void add_lane(void *context, brm_node node, const brm_node_info *info, brm_status status)
{
    (void)node, (void)status;
    timeline *line = context;
    brm_add_node_name(&line->names, info);
    brm_buffer_add(&line->lanes, &(lane){.since = -1}, sizeof(lane));
}

static brm_node successor_of(const timeline *line, const timeline *old, brm_node node)
{
    lane *own = lane_of(&old->lanes, node);
    if (own == NULL) {
        return BRM_NO_NODE;
    }
    if (own->successor == 0) {
        brm_node successor = brm_follow_node(&old->names, node, &line->names);
        own->successor = successor == BRM_NO_NODE ? successor : successor + 1;
    }
    return own->successor == BRM_NO_NODE ? BRM_NO_NODE : own->successor - 1;
}

// What is still running is entered again straight after, and goes on from there.
static void change_tree(timeline *line, brm_time time)
{
    for (brm_node node = 0; lane_of(&line->lanes, node) != NULL; node++) {
        end_run(line, node, time, "ready");
    }
    timeline old = {.names = line->names, .lanes = line->lanes};
    line->names = line->lanes = (brm_buffer){0};
    brm_report_nodes(line->track, time, add_lane, line);
    entry *entries = (entry *)line->entries.bytes;
    for (size_t i = 0; i < line->entries.length / sizeof *entries; i++) {
        entries[i].node = successor_of(line, &old, entries[i].node);
    }
    line->entries.failed |= line->names.failed || line->lanes.failed;
    brm_buffer_free(&old.names);
    brm_buffer_free(&old.lanes);
}

static const char *mark_kind(brm_notice_kind kind)
{
    static const char *const kinds[BRM_NOTICE_FORCE + 1] = {
        [BRM_NOTICE_EVENT] = "event",   [BRM_NOTICE_DROP] = "event",
        [BRM_NOTICE_WRITE] = "write",   [BRM_NOTICE_PAUSE] = "pause",
        [BRM_NOTICE_RESUME] = "resume", [BRM_NOTICE_HALT] = "stop",
        [BRM_NOTICE_RESTART] = "start", [BRM_NOTICE_TREE] = "start",
        [BRM_NOTICE_REMOVE] = "remove"};
    return kinds[kind] != NULL ? kinds[kind] : "node";
}

static bool as_number(brm_value value, float *number)
{
    *number = value.type == BRM_BOOL       ? (float)value.as_bool
              : value.type == BRM_INT      ? (float)value.as_int
              : value.type == BRM_DURATION ? (float)value.as_duration / BRM_SECOND
                                           : value.as_float;
    return value.type == BRM_BOOL || value.type == BRM_INT || value.type == BRM_FLOAT ||
           value.type == BRM_DURATION;
}

static void take_value(timeline *line, const brm_moment *moment)
{
    float number;
    plotted *own = line->latest;
    while (own < line->latest + MAX_PLOTTED && own->name != NULL && own->name != moment->name) {
        own++;
    }
    if (!as_number(moment->value, &number) || own == line->latest + MAX_PLOTTED ||
        (own->name != NULL && own->value == number)) {
        return;
    }
    *own = (plotted){moment->name, number};
    if (moment->time >= line->since) {
        brm_json_open(&line->values, NULL, '{');
        brm_json_string(&line->values, "name", moment->name);
        brm_json_number(&line->values, "at", moment->time);
        brm_json_float(&line->values, "value", number);
        brm_json_string(&line->values, "text", brm_value_to_text(moment->value).text);
        brm_json_close(&line->values, '}');
    }
}

static void take_score(timeline *line, lane *own, const brm_moment *moment)
{
    float score = moment->value.as_float;
    if ((!own->has_score || own->score != score) && moment->time >= line->since) {
        brm_buffer_add(&line->entries, &(entry){moment->node, moment->time, 0, NULL, score},
                       sizeof(entry));
    }
    own->has_score = true;
    own->score = score;
}

static void take_moment(void *context, const brm_moment *moment)
{
    timeline *line = context;
    lane *own = lane_of(&line->lanes, moment->node);
    brm_notice_kind kind = moment->kind;
    if (kind == BRM_NOTICE_TREE) {
        change_tree(line, moment->time);
    } else if (kind == BRM_NOTICE_READ || kind == BRM_NOTICE_WRITE) {
        take_value(line, moment);
    } else if (own != NULL && kind == BRM_NOTICE_GUARD && moment->value.type == BRM_FLOAT) {
        take_score(line, own, moment);
    } else if (own != NULL && kind == BRM_NOTICE_ENTER) {
        own->since = moment->time;
    } else if (own != NULL && (kind == BRM_NOTICE_RESULT || kind == BRM_NOTICE_STOP)) {
        own->since = moment->since;
        end_run(line, moment->node, moment->time,
                kind == BRM_NOTICE_STOP ? "interrupted" : brm_status_names[moment->status]);
    }
    if (moment->is_notable && moment->time >= line->since) {
        brm_json_open(&line->marks, NULL, '{');
        brm_json_number(&line->marks, "at", moment->time);
        brm_json_string(&line->marks, "kind", mark_kind(kind));
        brm_json_string(&line->marks, "text", moment->text);
        brm_json_close(&line->marks, '}');
    }
}

static void write_entries(const timeline *line, brm_buffer *out, bool are_runs)
{
    const entry *entries = (const entry *)line->entries.bytes;
    brm_json_open(out, are_runs ? "runs" : "scores", '[');
    for (size_t i = 0; i < line->entries.length / sizeof *entries; i++) {
        const entry *own = &entries[i];
        const brm_node_name *name = brm_node_name_at(&line->names, own->node);
        if (name == NULL || (own->end != NULL) != are_runs) {
            continue;
        }
        brm_json_open(out, NULL, '{');
        brm_json_hex(out, "key", name->key);
        brm_json_number(out, are_runs ? "from" : "at", own->from);
        if (are_runs) {
            brm_json_number(out, "to", own->to);
            brm_json_string(out, "end", own->end);
        } else {
            brm_json_float(out, "value", own->score);
        }
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

static void write_list(brm_buffer *out, const char *key, brm_buffer *list)
{
    brm_json_open(out, key, '[');
    brm_buffer_add(out, list->bytes, list->length);
    brm_json_close(out, ']');
    out->failed |= list->failed;
    brm_buffer_free(list);
}

void brm_answer_timeline(brm_request *request)
{
    brm_buffer *out = request->out;
    timeline line = {0};
    line.track = brm_take_moment(request, &line.since);
    if (line.track == NULL) {
        return;
    }
    brm_require_readable(request, brm_report_timeline(line.track, take_moment, &line));
    for (brm_node node = 0; lane_of(&line.lanes, node) != NULL; node++) {
        end_run(&line, node, line.track->to, "running");
    }
    brm_json_number(out, "since", line.since);
    brm_json_hex(out, "shape", brm_shape_of_names(&line.names));
    write_entries(&line, out, true);
    write_entries(&line, out, false);
    write_list(out, "marks", &line.marks);
    write_list(out, "values", &line.values);
    out->failed |= line.entries.failed;
    brm_buffer_free(&line.entries);
    brm_buffer_free(&line.names);
    brm_buffer_free(&line.lanes);
}
