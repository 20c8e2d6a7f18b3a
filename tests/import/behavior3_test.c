// Behavior3's nodes, properties and projects.
#include "harness.h"

// `root` is the members of the top node. It may use the nodes c, t1, t2 and do1.
static void import_tree(const char *root)
{
    import(requote(format("{'title': 'main', 'root': 'r', 'nodes': {\n'r': {%s},\n"
                          "'c': {'name': 'c1'}, 't1': {'name': 't1'}, 't2': {'name': 't2'},"
                          "'do1': {'name': 'do1'}},"
                          "'custom_nodes': [{'name': 'c1', 'category': 'condition'}]}",
                          root)));
}

TEST(plain_composites_start_again_on_each_tick_and_mem_ones_resume)
{
    import_tree("'name': 'Sequence', 'children': ['c', 't1']");
    assert_plays("'leaves': {'c1': 'TF'}", "+t1 t1:R|-t1 =F");
    import_tree("'name': 'MemSequence', 'children': ['c', 't1']");
    assert_plays("'leaves': {'c1': 'TF'}", "+t1 t1:R|t1:R");
    import_tree("'name': 'Priority', 'children': ['c', 't1']");
    assert_plays("'leaves': {'c1': 'FT'}", "+t1 t1:R|-t1 =S");
    import_tree("'name': 'MemPriority', 'children': ['c', 't1']");
    assert_plays("'leaves': {'c1': 'FT'}", "+t1 t1:R|t1:R");
}

TEST(behavior3_repeaters_end_as_their_last_pass_did)
{
    import_tree("'name': 'Repeater', 'properties': {'maxLoop': 2}, 'child': 'do1'");
    assert_plays("'leaves': {'do1': 'FS'}", "do1:F do1:F =F|do1:S do1:S =S");
    import_tree("'name': 'RepeatUntilFailure', 'properties': {'maxLoop': -1}, 'child': 't1'");
    assert_plays("'leaves': {'t1': 'RF'}", "+t1 t1:R|t1:F =F");
    import_tree("'name': 'RepeatUntilSuccess', 'parameters': {'maxLoop': '2'}, 'child': 'do1'");
    assert_plays("'leaves': {'do1': 'F'}", "do1:F do1:F =F");
    import_tree("'name': 'Repeater', 'parameters': {'maxLoop': '1e999'}, 'child': 'do1'");
    assert_holds(&latest.brain, "repeat(per_step: 100) { do1 }");
}

TEST(a_plain_array_is_a_list)
{
    import_tree("'name': 'Go', 'properties': {'stops': [1, 2.5], 'tags': ['a;b'], 'odd': [[1]]}");
    assert_holds(&latest.brain, "task Go(stops: list<float>, tags: list<string>, odd: string)");
    assert_holds(&latest.brain, "Go(stops: [1, 2.5], tags: [\"a;b\"], odd: \"[[1]]\")");
}

TEST(limiter_max_time_and_wait)
{
    import_tree("'name': 'Limiter', 'properties': {'maxLoop': 2}, 'child': 'do1'");
    assert_plays("'leaves': {'do1': 'FS'}", "do1:F =F|do1:S =S|=F");
    import_tree("'name': 'MaxTime', 'properties': {'maxTime': 150}, 'child': 't1'");
    assert_plays("", "+t1 t1:R|t1:R|-t1 =F");
    assert_holds(&latest.findings, "warning: MaxTime ticks its child once more");
    import_tree(
        "'name': 'Wait', 'title': 'Wait <milliseconds>ms', 'properties': {'milliseconds': 1500}");
    assert_holds(&latest.brain, "  wait(1.501s)\n");
    import_tree("'name': 'Wait', 'properties': {'milliseconds': 0}");
    assert_plays("", "|=S");
    import_tree("'name': 'Wait', 'parameters': {'time': 5}");
    assert_holds(&latest.findings, "input:2:6: warning: Wait has `time`");
}

TEST(titles_and_descriptions_survive_in_any_script)
{
    import_tree("'name': 'game.ai.Find', 'title': '寻找 <kind>', 'description': '先找\\n再吃', "
                "'properties': {'kind': 'food', 'range': 2.5}");
    assert_holds(&latest.brain, "# Was \"game.ai.Find\".\ntask Find(kind: string, range: float)");
    assert_holds(&latest.brain,
                 "  # 先找\n  # 再吃\n  Find(kind: \"food\", range: 2.5) \"寻找 food\"\n");
    assert_holds(&latest.findings, "not connected to the root are left out: c1, t1, t2, do1");
    assert_int_equal(latest.counts.nodes, 1);
}

TEST(a_saved_project_has_subtrees_with_properties)
{
    import(requote("{'name': 'p', 'data': {'trees': ["
                   "{'id': 'A', 'title': 'Top tree', 'root': '1', 'nodes': {'1': {'name': 'B', "
                   "'properties': {'n': 2}}}},"
                   "{'id': 'B', 'title': 'Twice', 'root': '1', 'properties': {'n': 9}, 'nodes': {"
                   "'1': {'name': 'repeat_n', 'properties': {'n': '{{n}}'}, 'child': '2'},"
                   "'2': {'name': 'runner', 'title': 'Shop.do1([1, 2], {{n}})'}}},"
                   "{'id': 'C', 'title': 'Empty', 'root': null, 'nodes': {}}]}}"));
    assert_int_equal(latest.counts.trees, 3);
    assert_int_equal(latest.counts.nodes, 3);
    assert_holds(&latest.brain, "tree Twice(n: int = 9)");
    assert_holds(&latest.brain, "do1(arg1: \"[1, 2]\", arg2: n)");
    assert_plays("'tree': 'Top_tree'", "do1:S|do1:S =S");
}

TEST(a_range_of_time_may_be_written_either_way_round)
{
    import_tree("'name': 'wait', 'title': 'wait(3, 0.5)'");
    assert_holds(&latest.brain, "wait(500ms..3s)");
}

TEST(a_random_node_tries_only_one_child)
{
    import_tree("'name': 'random', 'children': ['do1', 'do1']");
    assert_plays("'leaves': {'do1': 'F'}", "do1:F =F|do1:F =F");
}

TEST(broken_behavior3_files_are_refused)
{
    assert_refused(requote("{'root': 'a',\n 'nodes': {'a': }}"),
                   "input:2:17: error: malformed JSON");
    assert_refused(requote("{'root': 'a', 'nodes': {}}"), "no node with the id \"a\"");
    assert_refused(requote("{'root': 'a', 'nodes': {'a': {'name': 'Inverter', 'child': 'a'}}}"),
                   "the nodes form a cycle");
    assert_refused(requote("{'id': 'T', 'title': 'T', 'root': 'a', 'nodes': {'a': {'name': 'T'}}}"),
                   "T -> T");
    assert_refused(requote("{'version': 3}"), "not a Behavior3 tree");
}
