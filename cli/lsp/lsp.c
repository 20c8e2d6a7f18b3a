// The Language Server Protocol on the standard streams: its messages, and which answer each gets.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../command.h"
#include "../files.h"
#include "../report.h"
#include "answers.h"
#include "surrogates.h"

#define MAX_MESSAGE_BYTES (4 * CLI_MAX_TEXT_BYTES)

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    SERVER_NOT_INITIALIZED = -32002,
};

typedef struct server {
    json_t *documents;
    bool is_initialized, is_shut_down;
    // Of the message in hand.
    const json_t *params;
    const char *uri;
} server;

static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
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

// Any open document may import the one that changed.
static json_t *check_all(server *self)
{
    json_t *documents = self->documents;
    for (void *at = json_object_iter(documents); at; at = json_object_iter_next(documents, at)) {
        const char *uri = json_object_iter_key(at);
        send_diagnostics(uri, cli_lsp_diagnostics(documents, uri));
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

static json_t *complete(server *self)
{
    return cli_lsp_completion(self->documents, self->uri,
                              json_object_get(self->params, "position"));
}

static json_t *hover(server *self)
{
    return cli_lsp_hover(self->documents, self->uri, json_object_get(self->params, "position"));
}

static json_t *find_definition(server *self)
{
    return cli_lsp_definition(self->documents, self->uri,
                              json_object_get(self->params, "position"));
}

static json_t *format(server *self)
{
    return cli_lsp_formatting(self->documents, self->uri);
}

static json_t *initialize(server *self)
{
    self->is_initialized = true;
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
    bool is_open = json_object_get(self->documents, self->uri) != NULL;
    bool is_initialize = strcmp(name, "initialize") == 0;
    if (self->is_shut_down || self->is_initialized == is_initialize) {
        if (id != NULL && *name != '\0') {
            send_error(id, self->is_initialized ? INVALID_REQUEST : SERVER_NOT_INITIALIZED,
                       self->is_shut_down ? "the server is shut down"
                                          : "`initialize` comes first, and only once");
        }
        return;
    }
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        if (strcmp(name, methods[i].name) == 0) {
            json_t *result = is_open || !methods[i].needs_document ? methods[i].answer(self) : NULL;
            if (id != NULL) {
                send(json_pack("{sOsO?}", "id", id, "result", result));
            }
            json_decref(result);
            return;
        }
    }
    if (id != NULL && *name != '\0') {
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
        cli_lsp_replace_lone_surrogates(text.bytes, text.length);
        json_t *message = json_loadb(text.bytes, text.length, JSON_ALLOW_NUL, NULL);
        is_over = strcmp(string_at(message, "method"), "exit") == 0;
        if (message == NULL) {
            send_error(NULL, PARSE_ERROR, "the message is not valid JSON");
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
