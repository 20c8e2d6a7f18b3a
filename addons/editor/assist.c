// Completion, hover and definitions. All walk what can be written at the cursor: completion lists
// it, and the others pick the one with the word's name.
#include <stdlib.h>
#include <string.h>

#include "../../src/util/buffer.h"
#include "../../src/util/sized_struct.h"
#include "../support/copy_text.h"
#include "bramble/editor.h"
#include "bramble/tools.h"
#include "builtins.h"
#include "cursor.h"

#define MAX_UNITS 256

// The file in hand, or one that it imports.
typedef struct unit {
    char *name, *text;
    size_t length;
    brm_outline *outline;
} unit;

typedef struct candidate {
    const char *name, *kind, *detail, *doc;
    bool is_argument_name;
    const unit *home; // with `item`, for what a file declares
    const brm_item *item;
} candidate;

typedef struct search {
    brm_editor_def def;
    unit units[MAX_UNITS];
    uint32_t unit_count;
    brm_cursor cursor;
    void (*take)(struct search *search, const candidate *candidate);
    const char *imported; // the file whose `import` the cursor is in
    bool is_answered;
    brm_result result;
} search;

static const char *add_unit(search *job, brm_source source)
{
    for (uint32_t i = 0; i < job->unit_count; i++) {
        if (strcmp(job->units[i].name, source.name) == 0) {
            return job->units[i].name;
        }
    }
    if (job->unit_count == MAX_UNITS) {
        return NULL;
    }
    size_t length = source.length ? source.length : strlen(source.text);
    unit made = {brm_copy_text(source.name, strlen(source.name)),
                 brm_copy_text(source.text, length), length, NULL};
    const brm_compile_def def = {.size = sizeof def, .source = source};
    brm_result result = brm_outline_create(&def, &made.outline);
    if (made.name == NULL || made.text == NULL || made.outline == NULL) {
        if (job->unit_count == 0) { // an import that cannot be read is only passed over
            job->result = made.outline == NULL ? result : BRM_ERROR_MEMORY;
        }
        free(made.name);
        free(made.text);
        brm_outline_destroy(made.outline);
        return NULL;
    }
    job->units[job->unit_count++] = made;
    return made.name;
}

static const brm_item *item_at(const unit *file, uint32_t index)
{
    return brm_outline_item(file->outline, index);
}

static void add_imports(search *job)
{
    for (const unit *file = job->units; file < job->units + job->unit_count; file++) {
        const brm_item *item;
        for (uint32_t i = 0; (item = item_at(file, i)) != NULL; i = item->end) {
            brm_source source;
            if (strcmp(item->keyword, "import") != 0 || job->def.import == NULL ||
                job->def.import(job->def.context, item->name, file->name, &source)) {
                continue;
            }
            const char *name = add_unit(job, source);
            if (file == job->units && item->whole.start <= job->cursor.offset &&
                job->cursor.offset <= item->whole.end) {
                job->imported = name;
            }
        }
    }
}

static bool is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)) != NULL; at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static void offer_item(search *job, const unit *file, const brm_item *item, bool is_argument_name)
{
    static const char *const kinds[] = {NULL, "parameter", "var", "member", "state"};
    const char *kind = item->kind == BRM_ITEM_DECLARATION ? item->keyword : kinds[item->kind];
    if (*item->name != '\0') {
        job->take(job,
                  &(candidate){item->name, kind, item->text, "", is_argument_name, file, item});
    }
}

static void offer_parts(search *job, const unit *file, uint32_t owner, bool are_argument_names)
{
    const brm_item *part;
    for (uint32_t i = owner + 1; i < item_at(file, owner)->end; i = part->end) {
        part = item_at(file, i);
        if (part->kind != BRM_ITEM_NODE && (!are_argument_names || part->kind != BRM_ITEM_LOCAL)) {
            offer_item(job, file, part, are_argument_names);
        }
    }
}

// Offers the declarations of those keywords, and the parameters, fields or members of `owner`.
static void offer_declared(search *job, const char *keywords, brm_slice owner, bool as_arguments)
{
    for (const unit *file = job->units; file < job->units + job->unit_count; file++) {
        const brm_item *item;
        for (uint32_t i = 0; (item = item_at(file, i)) != NULL; i = item->end) {
            if (is_among(item->keyword, keywords)) {
                offer_item(job, file, item, false);
            }
            bool is_enum = strcmp(item->keyword, "enum") == 0;
            if (brm_slice_is(owner, item->name) || (is_enum && is_among("member", keywords))) {
                offer_parts(job, file, i, as_arguments && !is_enum);
            }
        }
    }
}

static void offer_words(search *job, const char *kinds, brm_slice owner)
{
    brm_word_info word;
    for (uint32_t i = 0; brm_word_at(i, &word); i++) {
        if (is_among(word.kind, kinds)) {
            job->take(job, &(candidate){word.name, word.kind, word.example, word.doc, false, 0, 0});
        }
        for (const char *const *param = word.params; brm_slice_is(owner, word.name) && *param;
             param++) {
            job->take(job, &(candidate){*param, "parameter", word.example, word.doc, true, 0, 0});
        }
    }
}

// The declaration that the cursor is in: the last to start before it.
static uint32_t enclosing(const search *job)
{
    uint32_t found = BRM_NO_ITEM;
    const brm_item *item;
    for (uint32_t i = 0;
         (item = item_at(job->units, i)) != NULL && item->whole.start <= job->cursor.offset;
         i = item->end) {
        found = i;
    }
    return found;
}

static void offer_states(search *job, uint32_t graph)
{
    for (uint32_t i = graph; graph != BRM_NO_ITEM && i < item_at(job->units, graph)->end; i++) {
        if (strcmp(item_at(job->units, i)->keyword, "state") == 0) {
            offer_item(job, job->units, item_at(job->units, i), false);
        }
    }
}

static void offer_trigger(search *job)
{
    job->take(job, &(candidate){"on", "handler", "always on(hit) { ... }",
                                "Names the event whose posts the block runs for.", false, 0, 0});
    job->take(job, &(candidate){"every", "handler", "always every(250ms) { ... }",
                                "Gives the period at which the block runs.", false, 0, 0});
}

static bool is_declared_as(const search *job, uint32_t owner, const char *keywords)
{
    return owner != BRM_NO_ITEM && is_among(item_at(job->units, owner)->keyword, keywords);
}

static bool wants_type(const search *job, uint32_t owner)
{
    const brm_cursor *at = &job->cursor;
    bool is_in_local = at->is_in_block && !at->is_in_parentheses;
    bool is_in_formula = at->is_in_parentheses && is_declared_as(job, owner, "func slot") &&
                         !brm_slice_is(at->callee, item_at(job->units, owner)->name);
    return (at->before == '<' && brm_slice_is(at->previous, "list")) ||
           (at->before == ':' && !is_in_formula &&
            (!at->is_in_block || (is_in_local && !is_declared_as(job, owner, "test"))));
}

// Those of each block around the cursor, innermost first.
static void offer_locals(search *job, uint32_t owner)
{
    const brm_item *item;
    for (uint32_t i = owner + 1; i < item_at(job->units, owner)->end; i = item->end) {
        item = item_at(job->units, i);
        if (item->kind == BRM_ITEM_NODE && item->whole.start <= job->cursor.offset &&
            job->cursor.offset <= item->whole.end) {
            offer_locals(job, i);
        }
    }
    offer_parts(job, job->units, owner, false);
}

static void offer_tree_parameters(search *job, uint32_t owner)
{
    const brm_item *item;
    for (uint32_t i = owner + 1; owner != BRM_NO_ITEM && i < item_at(job->units, owner)->end;
         i = item->end) {
        item = item_at(job->units, i);
        const char *type = strchr(item->text, ':');
        if (item->kind != BRM_ITEM_NODE && type != NULL && strncmp(type, ": tree", 6) == 0 &&
            (type[6] == '\0' || type[6] == ' ')) {
            offer_item(job, job->units, item, false);
        }
    }
}

// The outline knows no types, so after anything but an enum, an event or a request, every struct's
// fields may come.
static void offer_after_dot(search *job)
{
    bool is_named = false;
    for (int pass = 0; pass < 2 && !is_named; pass++) {
        for (const unit *file = job->units; file < job->units + job->unit_count; file++) {
            const brm_item *item;
            for (uint32_t i = 0; (item = item_at(file, i)) != NULL; i = item->end) {
                bool fits = pass == 0 ? brm_slice_is(job->cursor.previous, item->name) &&
                                            is_among(item->keyword, "enum event request")
                                      : strcmp(item->keyword, "struct") == 0;
                if (fits) {
                    is_named = true;
                    offer_parts(job, file, i, false);
                }
            }
        }
    }
}

static bool ends_an_event(const search *job, uint32_t owner)
{
    const brm_cursor *at = &job->cursor;
    return owner != BRM_NO_ITEM && strcmp(item_at(job->units, owner)->keyword, "event") == 0 &&
           !at->is_in_parentheses &&
           (at->before == ')' || (at->before == 'a' && !brm_slice_is(at->previous, "keep")));
}

// Inner names come first, since they hide outer ones. With `is_choosy`, only what fits is offered.
static void offer_all(search *job, bool is_choosy)
{
    const brm_cursor *at = &job->cursor;
    const brm_slice no_one = {0};
    uint32_t owner = enclosing(job);
    bool starts_node = at->is_in_block && (at->before == ';' || at->before == '{') &&
                       !is_declared_as(job, owner, "struct");
    bool starts_argument = at->is_in_parentheses && (at->before == '(' || at->before == ',');
    bool follows_word = at->before == 'a';
    if (at->before == '.') {
        offer_after_dot(job);
    } else if (at->before == '-' || (follows_word && (brm_slice_is(at->previous, "goto") ||
                                                      brm_slice_is(at->previous, "state")))) {
        offer_states(job, owner);
    } else if (follows_word && at->is_in_block && brm_slice_is(at->previous, "always")) {
        offer_trigger(job);
    } else if (ends_an_event(job, owner)) {
        offer_words(job, "modifier", no_one);
    } else if (starts_node) {
        offer_tree_parameters(job, owner);
        offer_declared(job, "task action condition tree graph slot request decorator composite",
                       no_one, false);
        offer_words(job, "leaf composite decorator handler", no_one);
    } else if (follows_word && !at->is_in_block && brm_slice_is(at->previous, "fills")) {
        offer_declared(job, "slot", no_one, false);
    } else if (wants_type(job, owner)) {
        offer_declared(job, "enum struct", no_one, false);
        offer_words(job, "type", no_one);
    } else if (!at->is_in_block && at->before == ';') {
        offer_words(job, "keyword", no_one);
    } else {
        if (starts_argument && (at->is_in_block || is_declared_as(job, owner, "func slot")) &&
            (is_choosy || at->is_before_colon)) {
            offer_declared(job, "", at->callee, true);
            offer_words(job, "", at->callee);
        }
        if (owner != BRM_NO_ITEM) {
            offer_locals(job, owner);
        }
        offer_declared(job, "var const func condition query event request enum struct member",
                       no_one, false);
        offer_words(job, "function value operator", no_one);
    }
    if (!is_choosy) {
        offer_declared(
            job,
            "var const func condition query event request enum struct slot task action tree graph "
            "decorator composite",
            no_one, false);
        offer_words(job, "keyword type leaf composite decorator handler", no_one);
    }
}

static size_t line_start(const char *text, size_t offset)
{
    while (offset > 0 && text[offset - 1] != '\n') {
        offset--;
    }
    return offset;
}

// The comment lines directly above a declaration or a state are its documentation.
static void add_doc(brm_buffer *doc, const char *text, const brm_item *item)
{
    size_t end = line_start(text, item->whole.start);
    size_t start = end;
    bool starts_line = end + strspn(text + end, " \t") == item->whole.start;
    while (starts_line && start > 0) {
        size_t above = line_start(text, start - 1);
        if (text[above + strspn(text + above, " \t\xEF\xBB\xBF")] != '#') {
            break;
        }
        start = above;
    }
    for (size_t at = start; at < end; at = (size_t)(strchr(text + at, '\n') - text) + 1) {
        at += strcspn(text + at, "#");
        at += strspn(text + at, "# ");
        brm_buffer_add_string(doc, doc->length > 0 ? " " : "");
        brm_buffer_add(doc, text + at, strcspn(text + at, "\r\n"));
        if (strchr(text + at, '\n') == NULL) {
            break;
        }
    }
}

static void report(search *job, const candidate *found)
{
    brm_editor_word word = {.kind = found->kind, .detail = found->detail};
    brm_buffer label = {0};
    brm_buffer doc = {0};
    brm_buffer_add_string(&label, found->name);
    brm_buffer_add_string(&label, found->is_argument_name ? ": " : "");
    brm_buffer_add_string(&doc, found->doc);
    const brm_item *item = found->item;
    if (item != NULL) {
        add_doc(&doc, found->home->text, item);
        // A state's position is that of its keyword.
        uint32_t lead =
            item->kind == BRM_ITEM_NODE ? item->name_range.start - item->whole.start : 0;
        word.position =
            (brm_position){found->home->name, item->position.line, item->position.column + lead};
    }
    if (label.failed || doc.failed) {
        job->result = BRM_ERROR_MEMORY;
    } else {
        word.label = label.bytes;
        word.doc = doc.bytes;
        job->def.report(job->def.context, &word);
    }
    brm_buffer_free(&label);
    brm_buffer_free(&doc);
}

static void report_if_at_cursor(search *job, const candidate *found)
{
    if (!job->is_answered && brm_slice_is(job->cursor.word, found->name)) {
        job->is_answered = true;
        report(job, found);
    }
}

static bool open_search(search *job, const brm_editor_def *def)
{
    if (!brm_read_def(&job->def, sizeof job->def, def) || job->def.source.name == NULL ||
        job->def.source.text == NULL || job->def.report == NULL) {
        job->result = BRM_ERROR_ARGUMENT;
        return false;
    }
    if (add_unit(job, job->def.source) == NULL) {
        return false;
    }
    job->cursor = brm_cursor_at(job->units->text, job->units->length, job->def.offset);
    add_imports(job);
    return true;
}

static void close_search(search *job)
{
    for (unit *file = job->units; file < job->units + job->unit_count; file++) {
        free(file->name);
        free(file->text);
        brm_outline_destroy(file->outline);
    }
}

static bool is_in_code(const search *job)
{
    return !job->cursor.is_in_comment && !job->cursor.is_in_string;
}

brm_result brm_editor_complete(const brm_editor_def *def)
{
    search job = {.take = report};
    if (open_search(&job, def) && is_in_code(&job)) {
        offer_all(&job, true);
    }
    close_search(&job);
    return job.result;
}

size_t brm_editor_word_start(brm_source source, size_t offset)
{
    if (source.text == NULL) {
        return 0;
    }
    size_t length = source.length ? source.length : strlen(source.text);
    return (size_t)(brm_cursor_at(source.text, length, offset).word.text - source.text);
}

brm_result brm_editor_describe(const brm_editor_def *def)
{
    search job = {.take = report_if_at_cursor};
    bool is_open = open_search(&job, def);
    if (is_open && job.imported != NULL) {
        const char *file = job.imported;
        job.def.report(job.def.context, &(brm_editor_word){file, "file", file, "", {file, 1, 1}});
    } else if (is_open && is_in_code(&job)) {
        offer_all(&job, false);
    }
    close_search(&job);
    return job.result;
}
