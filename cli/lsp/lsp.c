// The Language Server Protocol on the standard streams. The answers are a debug session's, so an
// editor and Studio agree.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../command.h"
#include "../files.h"
#include "../report.h"
#include "documents.h"

#define MAX_MESSAGE_BYTES (4 * CLI_MAX_TEXT_BYTES)

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
};

typedef struct server {
    json_t *documents;
    bool is_shut_down;
    // Of the message in hand. `text` is NULL unless the document is open.
    const json_t *params;
    const char *uri, *text;
} server;

static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void send(json_t *message)
{
    json_object_set_new(cli_must(message), "jsonrpc", json_string("2.0"));
    char *text = cli_must(json_dumps(message, JSON_COMPACT));
    printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
    free(text);
    json_decref(message);
}

static void send_error(json_t *id, int code, const char *reason)
{
    send(json_pack("{sO?s{siss}}", "id", id, "error", "code", code, "message", reason));
}

static void send_diagnostics(const char *uri, json_t *diagnostics)
{
    send(json_pack("{sss{ssso}}", "method", "textDocument/publishDiagnostics", "params", "uri", uri,
                   "diagnostics", diagnostics));
}

// An error in an imported file is shown on the first line, with its own place. Its warnings wait
// until that file is opened.
static void add_diagnostic(json_t *list, const json_t *found, const char *path, const char *text)
{
    bool is_error = strcmp(string_at(found, "severity"), "error") == 0;
    bool is_here = strcmp(string_at(found, "file"), path) == 0;
    if (!is_here && !is_error) {
        return;
    }
    const char *hint = string_at(found, "hint");
    char *place = cli_format("%s:%lld:%lld: ", string_at(found, "file"), number_at(found, "line"),
                             number_at(found, "column"));
    json_t *message = json_sprintf("%s%s%s%s", is_here ? "" : place, string_at(found, "message"),
                                   *hint ? "\nhelp: " : "", hint);
    json_t *range = is_here ? cli_lsp_range(text, number_at(found, "line"),
                                            number_at(found, "column"), number_at(found, "length"))
                            : cli_lsp_range(text, 1, 1, 1);
    json_array_append_new(list, json_pack("{sosissssso}", "range", range, "severity",
                                          is_error ? 1 : 2, "code", string_at(found, "code"),
                                          "source", "bramble", "message", message));
    free(place);
}

// Any open document may import the one that changed.
static json_t *check_all(server *self)
{
    json_t *documents = self->documents;
    for (void *at = json_object_iter(documents); at; at = json_object_iter_next(documents, at)) {
        const char *uri = json_object_iter_key(at);
        char *path = cli_lsp_path(uri);
        json_t *reply = cli_lsp_ask(documents, uri, "check 0 -", false);
        const json_t *found = json_object_get(reply, "diagnostics");
        json_t *list = json_array();
        for (size_t i = 0; i < json_array_size(found); i++) {
            add_diagnostic(list, json_array_get(found, i), path, string_at(documents, uri));
        }
        send_diagnostics(uri, list);
        json_decref(reply);
        free(path);
    }
    return NULL;
}

static json_t *take_text(server *self)
{
    const json_t *changes = json_object_get(self->params, "contentChanges");
    const json_t *holder = changes ? json_array_get(changes, json_array_size(changes) - 1)
                                   : json_object_get(self->params, "textDocument");
    json_t *text = json_object_get(holder, "text");
    if (json_is_string(text)) {
        json_object_set(self->documents, self->uri, text);
    }
    return check_all(self);
}

static json_t *close_document(server *self)
{
    send_diagnostics(self->uri, json_array());
    json_object_del(self->documents, self->uri);
    return check_all(self);
}

static json_t *ask_at_cursor(server *self, const char *verb)
{
    size_t offset = cli_lsp_offset(self->text, json_object_get(self->params, "position"));
    char *request = cli_format("%s 0 %zu", verb, offset);
    json_t *reply = cli_lsp_ask(self->documents, self->uri, request, false);
    free(request);
    return reply;
}

// The protocol's CompletionItemKind.
static int completion_kind(const char *kind)
{
    static const struct {
        const char *name;
        int number;
    } kinds[] = {{"parameter", 5}, {"var", 6},    {"tree", 7},   {"graph", 7},     {"enum", 13},
                 {"keyword", 14},  {"type", 14},  {"value", 14}, {"operator", 14}, {"member", 20},
                 {"state", 20},    {"const", 21}, {"event", 23}, {"request", 23}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(kind, kinds[i].name) == 0) {
            return kinds[i].number;
        }
    }
    return 3;
}

static json_t *complete(server *self)
{
    json_t *reply = ask_at_cursor(self, "complete");
    const json_t *options = json_object_get(reply, "options");
    json_t *items = json_array();
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        json_array_append_new(items, json_pack("{sssissss}", "label", string_at(option, "label"),
                                               "kind", completion_kind(string_at(option, "kind")),
                                               "detail", string_at(option, "detail"),
                                               "documentation", string_at(option, "doc")));
    }
    json_decref(reply);
    return items;
}

// Plain text, so that a comment in a brain is never taken for markup.
static json_t *hover(server *self)
{
    json_t *reply = ask_at_cursor(self, "describe");
    const char *doc = string_at(reply, "doc");
    json_t *result = NULL;
    if (json_object_get(reply, "detail")) {
        json_t *text = json_sprintf("%s%s%s", string_at(reply, "detail"), *doc ? "\n\n" : "", doc);
        result = json_pack("{s{ssso}}", "contents", "kind", "plaintext", "value", text);
    }
    json_decref(reply);
    return result;
}

static json_t *find_definition(server *self)
{
    json_t *reply = ask_at_cursor(self, "describe");
    const char *path = string_at(reply, "file");
    const char *open = cli_lsp_find(self->documents, path);
    // What is built in has a name, but no file to go to.
    char *real = !open && path[0] == '/' ? realpath(path, NULL) : NULL;
    brm_buffer stored = {0};
    json_t *result = NULL;
    if (open || (real && !cli_try_read_file(real, CLI_MAX_TEXT_BYTES, &stored))) {
        char *uri = open ? cli_format("%s", open) : cli_lsp_uri(real);
        json_t *range = cli_lsp_range(open ? string_at(self->documents, open) : stored.bytes,
                                      number_at(reply, "line"), number_at(reply, "column"), 0);
        result = json_pack("{ssso}", "uri", uri, "range", range);
        free(uri);
    }
    free(stored.bytes);
    free(real);
    json_decref(reply);
    return result;
}

static json_t *format(server *self)
{
    json_t *reply = cli_lsp_ask(self->documents, self->uri, "format", true);
    json_t *text = json_object_get(reply, "text");
    json_t *edits = text ? json_array() : NULL;
    if (text && strcmp(json_string_value(text), self->text) != 0) {
        json_int_t lines = 1;
        const char *last = self->text;
        for (const char *at = self->text; *at != '\0'; at++) {
            if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n')) {
                lines++;
                last = at + 1;
            }
        }
        json_t *range = cli_lsp_range(self->text, lines, 1, (json_int_t)strlen(last));
        json_object_set_new(range, "start", json_pack("{sisi}", "line", 0, "character", 0));
        json_array_append_new(edits, json_pack("{sosO}", "range", range, "newText", text));
    }
    json_decref(reply);
    return edits;
}

static json_t *initialize(server *self)
{
    (void)self;
    return json_pack("{s{s{sbsisb}s{s[ss]}sbsbsb}s{ssss}}", "capabilities", "textDocumentSync",
                     "openClose", true, "change", 1, "save", true, "completionProvider",
                     "triggerCharacters", ".", "(", "hoverProvider", true, "definitionProvider",
                     true, "documentFormattingProvider", true, "serverInfo", "name", "bramble",
                     "version", BRM_VERSION);
}

static json_t *shut_down(server *self)
{
    self->is_shut_down = true;
    return NULL;
}

static const struct method {
    const char *name;
    json_t *(*answer)(server *self); // NULL stands for null
    bool needs_document;
} methods[] = {
    {"initialize", initialize, false},
    {"shutdown", shut_down, false},
    {"workspace/didChangeWatchedFiles", check_all, false},
    {"textDocument/didOpen", take_text, false},
    {"textDocument/didChange", take_text, true},
    {"textDocument/didSave", check_all, true},
    {"textDocument/didClose", close_document, true},
    {"textDocument/completion", complete, true},
    {"textDocument/hover", hover, true},
    {"textDocument/definition", find_definition, true},
    {"textDocument/formatting", format, true},
};

static void handle(server *self, const json_t *message)
{
    json_t *id = json_object_get(message, "id");
    const char *name = string_at(message, "method");
    self->params = json_object_get(message, "params");
    self->uri = string_at(json_object_get(self->params, "textDocument"), "uri");
    self->text = json_string_value(json_object_get(self->documents, self->uri));
    for (size_t i = 0; i < sizeof methods / sizeof *methods && !self->is_shut_down; i++) {
        if (strcmp(name, methods[i].name) == 0) {
            json_t *result =
                self->text || !methods[i].needs_document ? methods[i].answer(self) : NULL;
            if (id != NULL) {
                send(json_pack("{sOsO?}", "id", id, "result", result));
            }
            json_decref(result);
            return;
        }
    }
    if (id != NULL && self->is_shut_down) {
        send_error(id, INVALID_REQUEST, "the server is shut down");
    } else if (id != NULL && *name != '\0') {
        send_error(id, METHOD_NOT_FOUND, "bramble lsp has no such method");
    }
}

// False at the end of the input, or after printing why the stream cannot be followed.
static bool read_message(brm_buffer *message)
{
    static const char field[] = "Content-Length:";
    char line[1024];
    uint64_t length = 0;
    bool has_length = false;
    while (fgets(line, sizeof line, stdin) && strcspn(line, "\r\n") > 0) {
        line[strcspn(line, "\r\n")] = '\0';
        if (strncasecmp(line, field, strlen(field)) == 0) {
            const char *digits = line + strlen(field);
            has_length = cli_parse_number(digits + strspn(digits, " "), MAX_MESSAGE_BYTES, &length);
        }
    }
    if (!has_length) {
        if (!feof(stdin)) {
            cli_error(NULL, "a message needs a Content-Length, of 256 MiB at most");
        }
        return false;
    }
    brm_buffer_clear(message);
    char *room = cli_must(brm_buffer_extend(message, (size_t)length));
    message->length = fread(room, 1, (size_t)length, stdin);
    return message->length == length;
}

static cli_exit run(const cli_args *args)
{
    (void)args;
    server self = {.documents = cli_must(json_object())};
    brm_buffer text = {0};
    for (bool is_over = false; !is_over && read_message(&text);) {

        json_t *message = json_loadb(text.bytes, text.length, 0, NULL);
        is_over = strcmp(string_at(message, "method"), "exit") == 0;
        if (message == NULL) {
            send_error(NULL, PARSE_ERROR, "the message is not valid JSON, or holds a NUL");
        } else {
            handle(&self, message);
        }
        json_decref(message);
    }
    free(text.bytes);
    json_decref(self.documents);
    return self.is_shut_down ? CLI_OK : CLI_BAD_INPUT;
}

const cli_command cli_lsp_command = {
    .name = "lsp",
    .summary = "Serve an editor: errors, completion, hover, definitions, formatting",
    .usage = "[--stdio]",
    .details = "Speaks the Language Server Protocol on the standard input and output.\n",
    .options = {{"stdio", NULL, "accepted because some editors always pass it"}},
    .run = run,
};
