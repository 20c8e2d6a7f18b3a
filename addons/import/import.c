// brm_import_trees(): picks the importer, checks the brain that it drafts, and reports.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/sized_struct.h"
#include "bramble/tools.h"
#include "draft/print.h"
#include "formats.h"
#include "project.h"

enum {
    MAX_MESSAGE_BYTES = 1000
};

#define HOW_TO_SAVE_TEXT                                                                          \
    "save it as UTF-8; for a Unity asset, set Asset Serialization to Force Text in the editor's " \
    "settings"

brm_source bri_own_source(bri_job *job, brm_source source)
{
    size_t length = source.length ? source.length : strlen(source.text);
    brm_position outer = job->at;
    job->at = (brm_position){bri_format(job, "%s", source.name ? source.name : "input"), 1, 1};
    if (length > BRI_MAX_BYTES) {
        bri_fail_limit(job, "MiB in a file", BRI_MAX_BYTES >> 20);
    }
    if (memchr(source.text, '\0', length)) {
        bri_fail(job, HOW_TO_SAVE_TEXT, "the file has NUL bytes, so it is UTF-16 or binary");
    }
    const char *text = bri_copy(job, source.text, length);
    size_t bom = bri_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    source = (brm_source){job->at.file, text + bom, length - bom};
    job->at = outer;
    return source;
}

void bri_count_node(bri_job *job)
{
    if (++job->counts.nodes > BRI_MAX_NODES) {
        bri_fail_limit(job, "nodes", BRI_MAX_NODES);
    }
}

static brm_import_format detect_format(bri_job *job, brm_source source)
{
    char first = source.text[strspn(source.text, BRI_SPACES)];

    if (first == '<' || first == '{' || first == '[') {
        return first == '<' ? BRM_IMPORT_BTCPP : BRM_IMPORT_BEHAVIOR3;
    }
    if (first == '%' || bri_has_extension(job, source.name, "asset") ||
        strstr(source.text, "mBehaviorSource")) {
        return BRM_IMPORT_BEHAVIOR_DESIGNER;
    }
    if (bri_has_extension(job, source.name, "xml btproj")) {
        return BRM_IMPORT_BTCPP;
    }
    if (bri_has_extension(job, source.name, "json b3")) {
        return BRM_IMPORT_BEHAVIOR3;
    }
    bri_fail(job, "BehaviorTree.CPP XML, Behavior3 JSON and Behavior Designer assets can be read",
             "cannot tell what format this file is in");
}

typedef struct first_error {
    bool is_found;
    uint32_t line;
    char message[MAX_MESSAGE_BYTES];
} first_error;

static void keep_first_error(void *context, const brm_diagnostic *diagnostic)
{
    first_error *error = context;
    if (!error->is_found && diagnostic->severity == BRM_SEVERITY_ERROR) {
        error->is_found = true;
        error->line = diagnostic->position.line;
        snprintf(error->message, sizeof error->message, "%s", diagnostic->message);
    }
}

// Only the compiler can tell whether the brain is within its limits once subtrees are expanded.
static void check_brain(bri_job *job, const bri_page *page)
{
    first_error error = {0};
    brm_compile_def def = {
        .size = sizeof def,
        .source = {"imported", page->text.bytes, page->text.length},
        .report = keep_first_error,
        .context = &error,
        .allocator = job->def.allocator,
    };
    brm_program *program = NULL;
    brm_result result = brm_compile(&def, &program);
    brm_program_destroy(program);
    if (result == BRM_ERROR_MEMORY) {
        bri_fail_memory(job);
    }
    if (result != BRM_OK) {
        if (error.line - 1 < page->origins.count && page->origins.items[error.line - 1]) {
            job->at = *(const brm_position *)page->origins.items[error.line - 1];
        }
        bri_fail(job, "", "as a brain, this would not compile: %s", error.message);
    }
}

static int compare_findings(const void *left, const void *right)
{
    const bri_finding *a = *(const bri_finding *const *)left;
    const bri_finding *b = *(const bri_finding *const *)right;
    int by_file = strcmp(a->position.file, b->position.file);
    if (by_file) {
        return by_file;
    }
    if (a->position.line != b->position.line) {
        return a->position.line < b->position.line ? -1 : 1;
    }
    if (a->position.column != b->position.column) {
        return a->position.column < b->position.column ? -1 : 1;
    }
    return (a->serial > b->serial) - (a->serial < b->serial);
}

// Messages quote the file, so they are cut short and kept to what can be shown.
static void copy_printable(char out[MAX_MESSAGE_BYTES], const char *text)
{
    size_t length = 0;
    while (*text && length + 4 < MAX_MESSAGE_BYTES) {
        const char *start = text;
        if (bri_is_unprintable(bri_next_code_point(&text))) {
            out[length++] = '?';
        } else {
            memcpy(out + length, start, (size_t)(text - start));
            length += (size_t)(text - start);
        }
    }
    out[length] = '\0';
}

static void report(const bri_job *job, const bri_finding *finding, bool is_error, const char *code)
{
    if (!job->def.report) {
        return;
    }
    char file[MAX_MESSAGE_BYTES];
    char message[MAX_MESSAGE_BYTES];
    char text[3 * MAX_MESSAGE_BYTES];
    copy_printable(file, finding->position.file);
    copy_printable(message, finding->message);
    snprintf(text, sizeof text, "%s:%u:%u: %s: %s\n%s%s%s", file, finding->position.line,
             finding->position.column, is_error ? "error" : "warning", message,
             *finding->hint ? "  help: " : "", finding->hint, *finding->hint ? "\n" : "");
    brm_diagnostic diagnostic = {
        .severity = is_error ? BRM_SEVERITY_ERROR : BRM_SEVERITY_WARNING,
        .code = code,
        .position = finding->position,
        .length = 1,
        .message = message,
        .hint = finding->hint,
        .text = text,
    };
    job->def.report(job->def.context, &diagnostic);
}

static bri_list project_trees(bri_job *job, brm_import_format format)
{
    if (format == BRM_IMPORT_BTCPP) {
        return bri_project_files(job, "xml btproj", "<BehaviorTree", "<TreeNodesModel");
    }
    return format == BRM_IMPORT_BEHAVIOR3
               ? bri_project_files(job, "json b3", "\"root\"", NULL)
               : bri_project_files(job, "asset prefab unity", "mBehaviorSource", NULL);
}

// Of brm_source. Settles `*format` too.
static bri_list find_sources(bri_job *job, brm_import_format *format)
{
    static const brm_import_format formats[] = {BRM_IMPORT_BTCPP, BRM_IMPORT_BEHAVIOR_DESIGNER,
                                                BRM_IMPORT_BEHAVIOR3};
    bri_list sources = {0};
    if (job->def.source.text) {
        brm_source *source = BRI_NEW(job, brm_source);
        *source = bri_own_source(job, job->def.source);
        if (bri_is_blank(source->text)) {
            bri_fail(job, "", "the file is empty");
        }
        *format = *format ? *format : detect_format(job, *source);
        bri_push(job, &sources, source);
    }
    for (size_t i = 0; !sources.count && i < BRI_COUNT(formats); i++) {
        if (!*format || *format == formats[i]) {
            sources = project_trees(job, formats[i]);
            *format = sources.count ? formats[i] : *format;
        }
    }
    if (!sources.count) {
        bri_fail(
            job,
            "trees are looked for in .xml, .btproj, .json, .b3, .asset, .prefab and .unity files",
            "the project holds no tree");
    }
    return sources;
}

static brm_result run(bri_job *job)
{
    brm_position start = job->at;
    brm_import_format format = job->def.format;
    bri_list sources = find_sources(job, &format);
    if (format == BRM_IMPORT_BTCPP) {
        bri_import_btcpp(job, &sources);
    } else if (format == BRM_IMPORT_BEHAVIOR3) {
        bri_import_behavior3(job, &sources);
    } else {
        bri_import_designer(job, &sources);
    }
    job->at = start;
    bri_push_all(job, &job->heading, &job->notes);
    bri_infer_types(job);
    bri_assign_names(job);
    bri_page page = bri_print(job);
    check_brain(job, &page);

    if (job->warnings.count) {
        qsort(job->warnings.items, job->warnings.count, sizeof(void *), compare_findings);
    }
    for (size_t i = 0; i < job->warnings.count; i++) {
        report(job, job->warnings.items[i], job->def.strict, "import-inexact");
    }
    if (job->def.strict && job->warnings.count) {
        return BRM_ERROR_BRAIN;
    }
    // The formatter has the last word on layout.
    brm_compile_def brain = {.size = sizeof brain,
                             .source = {"imported", page.text.bytes, page.text.length},
                             .allocator = job->def.allocator};
    return job->def.write ? brm_format(&brain, job->def.write, job->def.context) : BRM_OK;
}

static brm_result run_or_report(bri_job *job)
{
    if (setjmp(job->on_error)) {
        report(job, &job->error, true, "import-failed");
        return job->result;
    }
    return run(job);
}

brm_result brm_import_trees(const brm_import_def *def, brm_import_info *info)
{
    bri_job job = {.counts.size = sizeof job.counts};
    if (!brm_read_def(&job.def, sizeof job.def, def) ||
        (!job.def.source.text && !job.def.project) ||
        (unsigned)job.def.format > BRM_IMPORT_BEHAVIOR_DESIGNER ||
        !brm_allocator_is_whole(&job.def.allocator) || (info && info->size < sizeof info->size)) {
        return BRM_ERROR_ARGUMENT;
    }
    job.at = (brm_position){job.def.source.name ? job.def.source.name : "input", 1, 1};
    brm_result result = run_or_report(&job);
    brm_write_info(info, &job.counts, sizeof job.counts);
    bri_free_all(&job);
    return result;
}
