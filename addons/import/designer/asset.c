// Finds the trees in a Unity asset, prefab or scene.
#include <string.h>
#include <yaml.h>

#include "designer.h"

typedef struct reader {
    bri_job *job;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text, *asset_name;
    // The start of a line, for finding text as it is written.
    const char *line;
    brm_position position;
    bri_list behaviors;
    bd_behavior component; // what the document says outside its `mBehaviorSource`
} reader;

// A behaviour whose JSON is yet to be parsed.
typedef struct found {
    bd_behavior behavior;
    const char *json, *written;
    bool has_binary_tasks;
} found;

static size_t line_length(const char *line)
{
    size_t length = strcspn(line, "\r\n");
    return length + (line[length] == '\r' && line[length + 1] == '\n') + (line[length] != '\0');
}

// Unity declares its tag once for all documents, and writes `stripped` after some; YAML allows
// neither. Nothing that is needed is there.
static const char *without_tags(bri_job *job, brm_source source)
{
    char *text = bri_copy(job, source.text, source.length);
    for (char *line = text; *line; line += line_length(line)) {
        if (bri_starts_with(line, "--- !u!")) {
            memset(line + 3, ' ', strcspn(line + 3, "\r\n"));
        }
    }
    return text;
}

static void release_reader(void *context)
{
    reader *r = context;
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->parser);
}

static yaml_event_type_t next_event(reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event)) {
        r->job->at.line = (uint32_t)r->event.start_mark.line + 1;
        return r->event.type;
    }
    if (r->parser.error == YAML_MEMORY_ERROR) {
        bri_fail_memory(r->job);
    }
    if (r->parser.error == YAML_READER_ERROR) { // a bad byte has an offset, but no line
        r->job->at = (brm_position){r->job->at.file, 1, 1};
        bri_advance(&r->job->at, r->text, r->parser.problem_offset);
        bri_fail(r->job, "is the file UTF-8?", "malformed YAML: %s", r->parser.problem);
    }
    r->job->at.line = (uint32_t)r->parser.problem_mark.line + 1;
    r->job->at.column = (uint32_t)r->parser.problem_mark.column + 1;
    bri_fail(r->job, "", "malformed YAML: %s", r->parser.problem);
}

static const char *scalar(const reader *r)
{
    return bri_copy(r->job, (const char *)r->event.data.scalar.value, r->event.data.scalar.length);
}

static void take_scalar(reader *r, const char *key, found *source)
{
    if (!source) {
        r->asset_name = bri_is(key, "m_Name") ? scalar(r) : r->asset_name;
        r->component.runs_once |= bri_is(key, "restartWhenComplete") && bri_is(scalar(r), "0");
    } else if (bri_is(key, "behaviorName")) {
        source->behavior.name = scalar(r);
    } else if (bri_is(key, "behaviorDescription")) {
        source->behavior.description = scalar(r);
    } else if (bri_is(key, "types")) {
        source->has_binary_tasks |= r->event.data.scalar.length > 0;
    } else if (bri_is(key, "JSONSerialization")) {
        for (; r->position.line < r->job->at.line && *r->line; r->position.line++) {
            r->line += line_length(r->line);
        }
        source->json = scalar(r);
        source->written = r->line;
        source->behavior.position = r->position;
    }
}

// Reads the value whose first event is the current one.
static void read_value(reader *r, const char *key, found *source, unsigned depth)
{
    bri_limit_depth(r->job, depth);
    if (r->event.type == YAML_SCALAR_EVENT) {
        take_scalar(r, key, source);
    } else if (r->event.type == YAML_SEQUENCE_START_EVENT) {
        while (next_event(r) != YAML_SEQUENCE_END_EVENT) {
            if (source && bri_is(key, "unityObjects")) {
                bri_push(r->job, &source->behavior.guids, "");
            }
            read_value(r, key, source, depth + 1);
        }
    } else if (r->event.type == YAML_MAPPING_START_EVENT) {
        if (bri_is(key, "mBehaviorSource")) {
            source = BRI_NEW(r->job, found);
            source->behavior = (bd_behavior){.asset_name = r->asset_name, .position = r->job->at};
            bri_push(r->job, &r->behaviors, source);
        }
        while (next_event(r) != YAML_MAPPING_END_EVENT) {
            const char *inner_key = r->event.type == YAML_SCALAR_EVENT ? scalar(r) : NULL;
            read_value(r, NULL, NULL, depth + 1);
            next_event(r);
            if (bri_is(key, "externalBehavior") && bri_is(inner_key, "guid") &&
                r->event.type == YAML_SCALAR_EVENT) {
                r->component.external_guid = scalar(r);
                r->component.external_position = r->job->at;
            }
            bri_list *guids =
                source && bri_is(key, "unityObjects") ? &source->behavior.guids : NULL;
            if (guids && guids->count && bri_is(inner_key, "guid") &&
                r->event.type == YAML_SCALAR_EVENT) {
                guids->items[guids->count - 1] = (void *)scalar(r);
            }
            read_value(r, inner_key, source, depth + 1);
        }
    }
}

static void read_document(reader *r)
{
    size_t first = r->behaviors.count;
    r->component = (bd_behavior){0};
    read_value(r, NULL, NULL, 0);
    for (size_t i = first; i < r->behaviors.count; i++) {
        bd_behavior *behavior = r->behaviors.items[i];
        behavior->runs_once = r->component.runs_once;
        behavior->external_guid = r->component.external_guid;
        behavior->external_position = r->component.external_position;
    }
}

static void parse_json(bri_job *job, found *source)
{
    job->at = source->behavior.position;
    if (!bri_is_blank(source->json)) {
        source->behavior.json = bri_read_json(job, source->json, source->written, job->at);
    } else if (source->has_binary_tasks && !source->behavior.external_guid) {
        bri_fail(job,
                 "in the Behavior Designer window, open Preferences and set Serialization to JSON; "
                 "then change the tree and save it again",
                 "the tree was saved with binary serialization, and only JSON can be read");
    }
}

bri_list bri_bd_read_asset(bri_job *job, brm_source source)
{

    reader *r = BRI_NEW(job, reader);
    r->job = job;
    r->text = without_tags(job, source);
    r->line = source.text;
    r->position = job->at = (brm_position){source.name, 1, 1};
    if (!yaml_parser_initialize(&r->parser)) {
        bri_fail_memory(job);
    }
    bri_hold(job, r, release_reader);
    yaml_parser_set_input_string(&r->parser, (const unsigned char *)r->text, source.length);
    while (next_event(r) != YAML_STREAM_END_EVENT) {
        read_document(r);
    }
    bri_release(job);

    if (!r->behaviors.count) {
        job->at.line = 1;
        bri_fail(job, "save the tree as an External Behavior Tree asset",
                 "the file holds no Behavior Designer tree: it has no `mBehaviorSource`");
    }
    for (size_t i = 0; i < r->behaviors.count; i++) {
        parse_json(job, r->behaviors.items[i]);
    }
    return r->behaviors;
}
