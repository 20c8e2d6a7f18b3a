// The add-on as a game's own editor calls it. What is offered where is in tests/debug.
#include <bramble/editor.h>
#include <string.h>

#include "support/test.h"
#include "support/text.h"

static text heard;

static void forget(void *unused)
{
    (void)unused;
    text_free(&heard);
}

static void note(void *context, const brm_editor_word *word)
{
    brm_position at = word->position;
    text_add(context, "%s|%s|%s|%s|%s:%u:%u\n", word->label, word->kind, word->detail, word->doc,
             at.file ? at.file : "", at.line, at.column);
}

static const char *find_library(void *context, const char *path, const char *importer,
                                brm_source *source)
{
    (void)context;
    (void)importer;
    *source = (brm_source){"lib.brain", "# Naps.\ntask nap(depth: int)\n", 0};
    return strcmp(path, "lib") == 0 ? NULL : "no such file";
}

// The cursor stands before the last `mark`.
static brm_editor_def at(const char *brain, const char *mark)
{
    const char *cursor = strstr(brain, mark);
    assert_non_null(cursor);
    for (const char *later; (later = strstr(cursor + 1, mark)) != NULL;) {
        cursor = later;
    }
    text_clear(&heard);
    after_test(forget, NULL);
    return (brm_editor_def){.size = sizeof(brm_editor_def),
                            .source = {"main.brain", brain, 0},
                            .offset = (size_t)(cursor - brain),
                            .import = find_library,
                            .report = note,
                            .context = &heard};
}

static const char *description(const char *brain, const char *mark)
{
    brm_editor_def def = at(brain, mark);
    assert_int_equal(brm_editor_describe(&def), BRM_OK);
    return text_of(&heard);
}

TEST(a_word_is_described_with_its_comment_and_its_place)
{
    const char *brain = "import \"gone\"\nimport \"lib\"\ntree t { nap; idle; what";
    assert_string_equal(description(brain, "nap"),
                        "nap|task|task nap(depth: int)|Naps.|lib.brain:2:6\n");
    assert_string_equal(description(brain, "lib"), "lib.brain|file|lib.brain||lib.brain:1:1\n");
    assert_string_equal(description(brain, "idle"), "idle|leaf|idle|Runs for ever.|:0:0\n");
    assert_string_equal(description(brain, "what"), "");
}

TEST(completion_offers_the_names_of_arguments_first)
{
    brm_editor_def def = at("import \"lib\"\ntree t { nap(de", "e");
    assert_int_equal(brm_editor_complete(&def), BRM_OK);
    assert_ptr_equal(strstr(text_of(&heard), "depth: |parameter|"), text_of(&heard));
    assert_int_equal(brm_editor_word_start(def.source, def.offset), def.offset - 1);
    assert_int_equal(brm_editor_word_start(def.source, SIZE_MAX), def.offset - 1);
}

TEST(without_an_import_function_only_the_file_itself_is_read)
{
    brm_editor_def def = at("import \"lib\"\ntask go\ntree t { }", "}");
    def.import = NULL;
    assert_int_equal(brm_editor_complete(&def), BRM_OK);
    assert_non_null(strstr(text_of(&heard), "go|task|"));
    assert_null(strstr(text_of(&heard), "nap|"));
}

TEST(the_builtins_hold_keywords_and_nodes)
{
    after_test(forget, NULL);
    brm_editor_list_builtins(note, &heard);
    assert_non_null(strstr(text_of(&heard), "const|keyword|const name = value|A constant.|"));
    assert_non_null(strstr(text_of(&heard), "\nsequence|composite|"));
}

TEST(a_def_that_lacks_a_part_is_refused)
{
    const brm_editor_def whole = at("tree t { }", "}");
    brm_editor_def defs[] = {whole, whole, whole, whole};
    defs[0].size = 0;
    defs[1].source.name = NULL;
    defs[2].source.text = NULL;
    defs[3].report = NULL;
    for (size_t i = 0; i < COUNT(defs); i++) {
        assert_int_equal(brm_editor_complete(&defs[i]), BRM_ERROR_ARGUMENT);
        assert_int_equal(brm_editor_describe(&defs[i]), BRM_ERROR_ARGUMENT);
    }
    assert_int_equal(brm_editor_complete(NULL), BRM_ERROR_ARGUMENT);
    assert_string_equal(text_of(&heard), "");
}
