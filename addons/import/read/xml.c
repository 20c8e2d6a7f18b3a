#include "xml.h"

#include <expat.h>
#include <string.h>

#include "text.h"

// Stands for a dash within a comment while expat, which refuses two in a row, reads it.
#define HIDDEN_DASH '\x7f'

typedef enum event_kind {
    START,
    END,
    TEXT,
    COMMENT
} event_kind;

// Text, a comment, the start of an element or its end. expat's handlers cannot jump out on an
// error, so they only list these, and the tree is built afterwards.
typedef struct event {
    struct event *next;
    event_kind kind;
    brm_position position;
    size_t string_count;
    char *strings[]; // for START: the tag, then each attribute's name and value
} event;

typedef struct reader {
    bri_job *job;
    XML_Parser parser;
    const char *file;
    event **last;
    size_t depth, elements;
    bool is_in_text;
    enum {
        READING,
        OUT_OF_MEMORY,
        TOO_DEEP,
        TOO_MANY,
        MET_ENTITY
    } state;
} reader;

static size_t length_through(const char *text, const char *closing)
{
    const char *c = text;
    while (*c && !bri_starts_with(c, closing)) {
        c++;
    }
    return (size_t)(c - text) + (*c ? strlen(closing) : 0);
}

static bool starts_reference(const char *text)
{
    static const char *const names[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < BRI_COUNT(names); i++) {
        if (bri_starts_with(text, names[i])) {
            return true;
        }
    }
    size_t digits = text[1] == '#' ? strspn(text + 2, "0123456789abcdefABCDEFx") : 0;
    return digits && text[2 + digits] == ';';
}

// Copies markup that holds no references. Returns its length, or 0 if `text` starts with none.
static size_t repair_special(bri_job *job, brm_buffer *out, const char *text)
{
    bool is_comment = bri_starts_with(text, "<!--");
    bool is_declaration = bri_starts_with(text, "<?xml ");
    if (!is_comment && !is_declaration && !bri_starts_with(text, "<![CDATA[")) {
        return 0;
    }
    size_t length = 4 + length_through(text + 4, is_comment       ? "-->"
                                                 : is_declaration ? "?>"
                                                                  : "]]>");
    size_t start = out->length;
    bri_append_bytes(job, out, text, length);
    char *copy = out->bytes + start;
    for (size_t i = 4; is_comment && i + 3 < length; i++) {
        if (copy[i] == '-') {
            copy[i] = HIDDEN_DASH;
        }
    }
    if (is_declaration && start) {
        copy[2] = '_'; // a declaration that is not first, made harmless
    }
    return length;
}

// Makes well-formed what BehaviorTree.CPP accepts: a raw `&` anywhere, a raw `<` in an attribute,
// `--` in a comment and a late declaration. Lines keep their numbers.
static brm_buffer repair(bri_job *job, const char *text)
{
    brm_buffer out = {0};
    bool is_in_tag = false;
    char quote = 0;
    bri_append(job, &out, "");
    while (*text) {
        size_t length = is_in_tag || *text != '<' ? 0 : repair_special(job, &out, text);
        if (length) {
            text += length;
            continue;
        }
        if (*text == '&' && !starts_reference(text)) {
            bri_append(job, &out, "&amp;");
        } else if (*text == '<' && quote) {
            bri_append(job, &out, "&lt;");
        } else {
            bri_append_bytes(job, &out, text, 1);
        }
        if (quote) {
            if (*text == quote) {
                quote = 0;
            }
        } else if (is_in_tag && (*text == '"' || *text == '\'')) {
            quote = *text;
        } else if (*text == '<' || *text == '>') {
            is_in_tag = *text == '<';
        }
        text++;
    }
    return out;
}

static brm_position position_of(const reader *r)
{
    return (brm_position){r->file, (uint32_t)XML_GetCurrentLineNumber(r->parser),
                          (uint32_t)XML_GetCurrentColumnNumber(r->parser) + 1};
}

static void *reader_alloc(reader *r, size_t size)
{
    void *memory = r->state == READING ? bri_try_alloc(r->job, size) : NULL;
    if (!memory && r->state == READING) {
        r->state = OUT_OF_MEMORY;
    }
    if (!memory) {
        XML_StopParser(r->parser, XML_FALSE);
    }
    return memory;
}

static event *add_event(reader *r, event_kind kind, size_t string_room)
{
    event *added = reader_alloc(r, sizeof *added + string_room * sizeof(char *));
    if (added) {
        *added = (event){.kind = kind};
        r->is_in_text = kind == TEXT;
        added->position = position_of(r);
        *r->last = added;
        r->last = &added->next;
    }
    return added;
}

static void add_string(reader *r, event *to, const char *text, size_t length)
{
    char *copy = to ? reader_alloc(r, length + 1) : NULL;
    if (copy) {
        to->strings[to->string_count++] = memcpy(copy, text, length);
    }
}

static void on_start(void *context, const char *tag, const char **attributes)
{
    reader *r = context;
    // The root and the tree lie around the nodes.
    if (++r->depth > BRI_MAX_DEPTH + 2) {
        r->state = TOO_DEEP;
    }
    // An early refusal, with room for the elements that are not nodes.
    if (++r->elements > BRI_MAX_NODES + BRI_MAX_NODES / 4) {
        r->state = TOO_MANY;
    }
    size_t count = 0;
    while (attributes[count]) {
        count++;
    }
    event *start = add_event(r, START, count + 1);
    add_string(r, start, tag, strlen(tag));
    for (size_t i = 0; i < count; i++) {
        add_string(r, start, attributes[i], strlen(attributes[i]));
    }
}

static void on_end(void *context, const char *tag)
{
    (void)tag;
    ((reader *)context)->depth--;
    add_event(context, END, 0);
}

static void on_text(void *context, const char *text, int length)
{
    bool is_indent = !((reader *)context)->is_in_text;
    for (int i = 0; is_indent && i < length; i++) {
        is_indent = strchr(BRI_SPACES, text[i]) != NULL;
    }
    if (!is_indent) {
        add_string(context, add_event(context, TEXT, 1), text, (size_t)length);
    }
}

static void on_comment(void *context, const char *text)
{
    add_string(context, add_event(context, COMMENT, 1), text, strlen(text));
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    reader *r = context;
    if (has_declarations) {
        r->state = MET_ENTITY;
        XML_StopParser(r->parser, XML_FALSE);
    }
}

static event *read_events(bri_job *job, const char *file, brm_buffer text)
{
    event *first = NULL;
    reader r = {.job = job, .parser = XML_ParserCreate(NULL), .file = file, .last = &first};
    if (!r.parser) {
        bri_fail_memory(job);
    }
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetCommentHandler(r.parser, on_comment);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    XML_Parse(r.parser, text.bytes, (int)text.length, XML_TRUE);
    enum XML_Error error = XML_GetErrorCode(r.parser);
    brm_position end = position_of(&r);
    XML_ParserFree(r.parser);
    if (error == XML_ERROR_NONE) {
        return first;
    }

    job->at = end;
    if (r.state == OUT_OF_MEMORY || error == XML_ERROR_NO_MEMORY) {
        bri_fail_memory(job);
    }
    if (r.state == TOO_DEEP) {
        bri_fail_limit(job, "levels of nesting", BRI_MAX_DEPTH);
    }
    if (r.state == TOO_MANY) {
        bri_fail_limit(job, "nodes", BRI_MAX_NODES);
    }
    if (r.state == MET_ENTITY) {
        bri_fail(job, "remove it, and write each entity's text where it is used",
                 "the DOCTYPE has declarations, and entities are never loaded");
    }
    bri_fail(job,
             error == XML_ERROR_INVALID_TOKEN ? "is the file UTF-8, and each quote closed?" : "",
             "malformed XML: %s", XML_ErrorString(error));
}

static void add_comment(bri_job *job, bri_list *comments, char *text)
{
    for (char *dash = text; (dash = strchr(dash, HIDDEN_DASH));) {
        *dash = '-';
    }
    // Editors rule off trees with rows of punctuation.
    if (text[strspn(text, BRI_SPACES "/-=*#_")]) {
        bri_push(job, comments, text);
    }
}

// `*next` is the element's START, and is moved past its END.
static bri_element *build_element(bri_job *job, const event **next)
{
    const event *start = *next;
    bri_element *element = BRI_NEW(job, bri_element);
    element->tag = start->strings[0];
    element->position = start->position;
    element->attribute_count = start->string_count / 2;
    if (element->attribute_count > BRI_MAX_ATTRIBUTES) {
        job->at = start->position;
        bri_fail_limit(job, "attributes of an element", BRI_MAX_ATTRIBUTES);
    }
    element->attributes = bri_alloc(job, element->attribute_count * sizeof(bri_attribute));
    for (size_t i = 0; i < element->attribute_count; i++) {
        element->attributes[i].name = start->strings[2 * i + 1];
        element->attributes[i].value = start->strings[2 * i + 2];
    }
    for (*next = start->next; (*next)->kind != END;) {
        if ((*next)->kind == START) {
            bri_element *child = build_element(job, next);
            child->comments = element->trailing_comments;
            element->trailing_comments = (bri_list){0};
            bri_push(job, &element->children, child);
            continue;
        }
        if ((*next)->kind == COMMENT) {
            add_comment(job, &element->trailing_comments, (*next)->strings[0]);
        } else {
            bri_append(job, &element->text, (*next)->strings[0]);
        }
        *next = (*next)->next;
    }
    *next = (*next)->next;
    return element;
}

bri_element *bri_read_xml(bri_job *job, brm_source source)
{
    const event *next = read_events(job, source.name, repair(job, source.text));
    bri_element *root = NULL;
    bri_list comments = {0};
    while (next) {
        if (next->kind == START) {
            root = build_element(job, &next);
        } else {
            add_comment(job, &comments, next->strings[0]);
            next = next->next;
        }
    }
    if (!root) {
        bri_fail(job, "", "the file has no elements");
    }
    root->comments = comments;
    return root;
}

static bri_attribute *find_attribute(const bri_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        if (bri_is(element->attributes[i].name, name)) {
            return &element->attributes[i];
        }
    }
    return NULL;
}

const char *bri_attribute_of(const bri_element *element, const char *name)
{
    bri_attribute *attribute = find_attribute(element, name);
    if (attribute) {
        attribute->is_used = true;
    }
    return attribute ? attribute->value : NULL;
}

const char *bri_peek_attribute(const bri_element *element, const char *name)
{
    const bri_attribute *attribute = find_attribute(element, name);
    return attribute ? attribute->value : NULL;
}
