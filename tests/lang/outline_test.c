#include "findings.h"

static void destroy(void *outline)
{
    brm_outline_destroy(outline);
}

static brm_outline *outline_of(const char *source, brm_result wanted)
{
    brm_compile_def def = def_for(new_findings(), source);
    brm_outline *outline;
    assert_int_equal(brm_outline_create(&def, &outline), wanted);
    after_test(destroy, outline);
    return outline;
}

static void add_items(text *out, const brm_outline *outline, uint32_t parent)
{
    const brm_item *item;
    for (uint32_t i = parent + 1; (item = brm_outline_item(outline, i)) && item->parent == parent;
         i = item->end) {
        text_add(out, "%s:%s%s%s(", item->keyword, item->name, *item->target ? ">" : "",
                 item->target);
        add_items(out, outline, i);
        text_add(out, ")");
    }
}

static const char *shape_of(const char *source, brm_result wanted)
{
    text *out = new_text();
    add_items(out, outline_of(source, wanted), BRM_NO_ITEM);
    return text_of(out);
}

static const char *cut(const char *source, brm_range range)
{
    text *out = new_text();
    text_add(out, "%.*s", (int)(range.end - range.start), source + range.start);
    return text_of(out);
}

TEST(an_outline_has_the_shape_of_its_file)
{
    assert_string_equal(shape_of("import \"x\"\nenum e { a }\n"
                                 "tree t(out p: int) with g { var l = 1\n"
                                 "  if(a) { set l = 2 } else if(b) { go } }\n"
                                 "graph g { state s { on(e) { goto s } -> s } }",
                                 BRM_OK),
                        "import:x()enum:e(:a())"
                        "tree:t>g(out:p()var:l()if:if(set:l()else:else(if:if(go:go()))))"
                        "graph:g(state:s(on:on>s(goto:s>s())))");
}

TEST(an_always_block_is_a_node_of_its_tree)
{
    const char *source = "tree t { always on(e) \"Count\" { go }; idle }";
    assert_string_equal(shape_of(source, BRM_OK), "tree:t(always:on(go:go())idle:idle())");
    assert_string_equal(brm_outline_item(outline_of(source, BRM_OK), 1)->text, "always on(e)");
}

TEST(ranges_are_bytes_of_the_text_as_given)
{
    const char *source =
        "\xef\xbb\xbfgraph é {\r\n  on(hit, # why\r\n if: a) \"L\" { go } -> s\r\n}";
    const brm_item *item = brm_outline_item(outline_of(source, BRM_OK), 1);
    assert_non_null(item);
    assert_string_equal(cut(source, item->whole), "on(hit, # why\r\n if: a) \"L\" { go } -> s");
    assert_string_equal(cut(source, item->head), "on(hit, # why\r\n if: a)");
    assert_string_equal(cut(source, item->name_range), "on");
    assert_string_equal(cut(source, item->label_range), "\"L\"");
    assert_string_equal(cut(source, item->block), "{ go }");
    assert_string_equal(cut(source, item->target_range), "s");
    assert_string_equal(item->text, "on(hit, if: a)");
    assert_int_equal(item->position.line, 2);
    assert_int_equal(item->position.column, 3);
}

TEST(an_outline_goes_on_after_errors)
{
    assert_string_equal(
        shape_of("task a(x: \ntree t {\n  while(1 +) { go }\n  walk(\ntask b", BRM_ERROR_BRAIN),
        "task:a(:x())tree:t(while:while(go:go())walk:walk())task:b()");
}
