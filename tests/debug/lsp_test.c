// The real `bramble lsp`, given a whole conversation on its standard input.
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/lsp/documents.h"
#include "client.h"

static const char *framed(const char *json)
{
    return formatted("Content-Length: %zu\r\n\r\n%s", strlen(json), json);
}

static const char *uri_of(const char *path)
{
    char *uri = cli_lsp_uri(path);
    after_test(free, uri);
    return uri;
}

static const char *opening(const char *uri, const char *text)
{
    return framed(at(kept(json_pack("{sss{s{ssss}}}", "method", "textDocument/didOpen", "params",
                                    "textDocument", "uri", uri, "text", text)),
                     ""));
}

static const char *request(const char *method, const char *uri, int line, int character)
{
    return framed(formatted("{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{\"textDocument\":"
                            "{\"uri\":\"%s\"},\"position\":{\"line\":%d,\"character\":%d}}}",
                            method, uri, line, character));
}

// Returns what the server sent, which ends with the reply to a shutdown.
static json_t *converse_from_the_start(const char *messages)
{
    const char *folder = scratch_folder();
    const char *input =
        write_file(folder, "in",
                   formatted("%s%s%s", messages, framed("{\"id\":9,\"method\":\"shutdown\"}"),
                             framed("{\"method\":\"exit\"}")));
    const char *output = write_file(folder, "out", "");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        if (freopen(input, "r", stdin) && freopen(output, "w", stdout)) {
            execl(BRAMBLE, BRAMBLE, "lsp", NULL);
        }
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    json_t *sent = kept(json_array());
    for (const char *rest = read_file(output); *rest != '\0';) {
        char *payload;
        size_t length = strtoul(rest + strlen("Content-Length:"), &payload, 10);
        assert_int_equal(json_array_append_new(sent, json_loadb(payload + 4, length, 0, NULL)), 0);
        rest = payload + 4 + length;
    }
    return sent;
}

#define INITIALIZE "{\"id\":0,\"method\":\"initialize\"}"

static json_t *converse(const char *messages)
{
    json_t *sent = converse_from_the_start(formatted("%s%s", framed(INITIALIZE), messages));
    assert_string_equal(at(sent, "0.result.capabilities.hoverProvider"), "true");
    json_array_remove(sent, 0);
    return sent;
}

// `text` is as JSON spells it.
static const char *changing(const char *uri, const char *text)
{
    return framed(formatted("{\"method\":\"textDocument/didChange\",\"params\":{\"textDocument\":"
                            "{\"uri\":\"%s\"},\"contentChanges\":[{\"text\":\"%s\"}]}}",
                            uri, text));
}

TEST(nothing_is_served_before_initialize)
{
    const json_t *sent = converse_from_the_start(
        formatted("%s%s%s%s", opening("a:1", "tree {"), request("formatting", "a:1", 0, 0),
                  framed(INITIALIZE), request("completion", "a:1", 0, 0)));
    assert_string_equal(each(sent, "error.code"), "-32002    ");
    assert_string_equal(at(sent, "2.result"), "null");
}

TEST(an_error_is_placed_in_utf16_units)
{
    const json_t *sent = converse(opening("untitled:1", "task go\r\ntree t { go \"🦊\"; goo }"));
    assert_string_equal(
        at(sent, "0.params.diagnostics.0.range"),
        "{\"start\":{\"line\":1,\"character\":18},\"end\":{\"line\":1,\"character\":21}}");
    assert_contains(at(sent, "0.params.diagnostics.0.message"), "`go`");
}

TEST(hover_completion_and_definition_reach_into_imports)
{
    const char *folder = scratch_folder();
    const char *library = uri_of(write_file(folder, "lïb.brain", "\n# Naps.\ntask nap\n"));
    const char *uri = uri_of(formatted("%s/main.brain", folder));
    const json_t *sent = converse(formatted(
        "%s%s%s%s%s",
        opening(
            uri,
            "import \"lïb.brain\"; import \"creatures\"\ntree t { log(\"🦊\"); nap; panic }"),
        request("hover", uri, 1, 20), request("definition", uri, 1, 23),
        request("completion", uri, 1, 21), request("definition", uri, 1, 26)));
    assert_string_equal(at(sent, "0.params.diagnostics"), "[]");
    assert_string_equal(at(sent, "1.result.contents.value"), "task nap\n\nNaps.");
    assert_string_equal(at(sent, "2.result.uri"), library);
    assert_string_equal(at(sent, "2.result.range.start"), "{\"line\":2,\"character\":5}");
    assert_contains(at(sent, "3.result"), "\"label\":\"run_away\"");
    assert_string_equal(at(sent, "4.result"), "null");
}

TEST(an_import_that_is_open_counts_as_it_stands_in_the_editor)
{
    const char *folder = scratch_folder();
    const char *library = uri_of(write_file(folder, "lib.brain", "task nap\n"));
    const char *uri = uri_of(formatted("%s/main.brain", folder));
    const json_t *sent = converse(formatted(
        "%s%s", opening(uri, "import \"lib.brain\"\ntree t { nap }"), opening(library, "")));
    assert_string_equal(at(sent, "0.params.diagnostics"), "[]");
    assert_contains(at(sent, "1.params.diagnostics.0.message"), "nap");
}

TEST(a_cycle_is_found_through_a_document_that_was_never_saved)
{
    const char *folder = scratch_folder();
    write_file(folder, "lib.brain", "import \"./main.brain\"\n");
    const json_t *sent = converse(opening(uri_of(formatted("%s/main.brain", folder)),
                                          "import \"lib.brain\"\ntree t { idle }"));
    assert_contains(at(sent, "0.params.diagnostics.0.code"), "cycle");
}

TEST(formatting_replaces_the_text_unless_it_is_broken)
{
    const json_t *sent = converse(formatted(
        "%s%s%s%s", opening("a:1", "task  go\ntree t {go}"), request("formatting", "a:1", 0, 0),
        opening("a:1", "tree {"), request("formatting", "a:1", 0, 0)));
    assert_contains(at(sent, "1.result.0.newText"), "task go\n");
    assert_string_equal(at(sent, "1.result.0.range.end"), "{\"line\":1,\"character\":11}");
    assert_string_equal(at(sent, "3.result"), "null");
}

TEST(a_change_that_holds_a_nul_is_taken_and_the_nul_is_pointed_at)
{
    const json_t *sent = converse(formatted(
        "%s%s%s%s", opening("a:1", "tree t {idle}"), changing("a:1", "tree t {idle}\\n#\\u0000 x"),
        request("formatting", "a:1", 0, 0), request("completion", "a:1", 1, 4)));
    assert_contains(at(sent, "1.params.diagnostics.0.message"), "NUL");
    assert_string_equal(at(sent, "1.params.diagnostics.0.range.start"),
                        "{\"line\":1,\"character\":1}");
    assert_string_equal(at(sent, "2.result"), "null");
}

TEST(a_change_that_holds_a_lone_surrogate_is_taken_with_its_columns_right)
{
    static const char *const two_units[] = {"\\ud800x", "\\uDC00\\uD800", "\\ud83e\\udd8a",
                                            "\\ud800\\ud800", "\xED\xA0\x80x"};
    for (size_t i = 0; i < COUNT(two_units); i++) {
        const char *text = formatted("tree t { idle \\\"%s\\\"; goo } # \\\\ud800", two_units[i]);
        const json_t *sent = converse(formatted("%s%s%s", opening("a:1", ""), changing("a:1", text),
                                                request("formatting", "a:1", 0, 0)));
        assert_string_equal(at(sent, "1.params.diagnostics.0.range.start.character"), "20");
        assert_contains(at(sent, "2.result.0.newText"), "# \\ud800");
        assert_contains(at(sent, "2.result.0.newText"), i == 2 ? "🦊" : "\xEF\xBF\xBD");
    }
}

TEST(nonsense_is_answered_with_errors_and_the_server_goes_on)
{
    const json_t *sent =
        converse(formatted("%s%s%s%s", framed("{nope"), request("dance", "a:1", 0, 0),
                           request("hover", "never:opened", 5, 5),
                           framed("{\"id\":\"x\",\"method\":\"initialize\"}")));
    assert_string_equal(each(sent, "error.code"), "-32700 -32601  -32600  ");
}
