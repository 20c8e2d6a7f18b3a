// BehaviorTree.CPP's built-in nodes, scripts and ports.
#include "harness.h"

TEST(a_sequence_resumes_and_a_reactive_one_asks_again)
{
    import_xml("<Sequence><c1/><t1/></Sequence>");
    assert_plays("'leaves': {'c1': 'TF', 't1': 'RRS'}", "+t1 t1:R|t1:R|t1:S =S");
    import_xml("<ReactiveSequence><c1/><t1/></ReactiveSequence>");
    assert_holds(&latest.brain, "while(c1) { t1 }");
    assert_plays("'leaves': {'c1': 'TF'}", "+t1 t1:R|-t1 =F");
}

TEST(a_sequence_with_memory_goes_on_from_the_child_that_failed)
{
    import_xml("<SequenceWithMemory><do1/><do2/><do3/></SequenceWithMemory>");
    assert_plays("'leaves': {'do2': 'FFS'}", "do1:S|do2:F =F|do2:S|do3:S =S|do1:S");
}

static void import_format_3(const char *nodes)
{
    import(format("<root><BehaviorTree>%s</BehaviorTree></root>", nodes));
}

TEST(format_3_keeps_a_sequences_place_through_a_failure_but_not_a_halt)
{
    import_format_3(
        "<ReactiveSequence><Asked/><SequenceStar><do1/><t2/></SequenceStar></ReactiveSequence>");
    assert_plays("'leaves': {'Asked': 'TTTFT', 't2': 'RFR'}",
                 "do1:S +t2 t2:R|t2:F =F|+t2 t2:R|-t2 =F|do1:S +t2 t2:R");
}

TEST(a_retry_takes_one_tick_in_format_3_and_yields_after_a_quick_pass_in_format_4)
{
    import_format_3("<ReactiveFallback><RetryUntilSuccessful "
                    "num_attempts='2'><do1/></RetryUntilSuccessful><t2/></ReactiveFallback>");
    assert_plays("'leaves': {'do1': 'F'}", "do1:F do1:F +t2 t2:R|do1:F do1:F t2:R");
    import_xml("<RetryUntilSuccessful num_attempts='3'><t1/></RetryUntilSuccessful>");
    assert_plays("'leaves': {'t1': 'RF'}", "+t1 t1:R|t1:F +t1 t1:F|+t1 t1:F =F");
}

TEST(an_entry_that_only_a_leaf_writes_is_a_float_in_arithmetic)
{
    import_xml("<Sequence><do1 value='{far}'/><Script code='n := 3; m := n + 1; twice := far * 2'/>"
               "<ScriptCondition code='twice == 1.5'/></Sequence>");
    assert_holds(&latest.brain, "var m: int");
    assert_plays("'vars': {'far': 0.75}", "do1:S =S");
}

TEST(a_file_that_names_no_format_is_known_by_what_it_holds)
{
    const char *file = "<root main_tree_to_execute='a'><BehaviorTree ID='a'><SubTree ID='b' "
                       "who='%s'/></BehaviorTree>"
                       "<BehaviorTree ID='b'><%s><Asked who='{who}'/></%s></BehaviorTree></root>";
    import(format(file, "Ada", "RunOnce", "RunOnce"));
    assert_holds(&latest.brain, "b(who: \"Ada\")");
    import(format(file, "Ada", "Sequence", "Sequence"));
    assert_holds(&latest.brain, "b(who: Ada)");
    import(format(file, "12", "Sequence", "Sequence"));
    assert_holds(&latest.brain, "b(who: 12)");
}

TEST(an_output_key_in_braces_names_the_entry_to_write)
{
    import_xml(
        "<Sequence><Script code=\"slot := far ? 'goal' : 'stop'\"/>"
        "<SetBlackboard output_key='{slot}' value='kitchen'/>"
        "<ScriptCondition code=\"goal == 'kitchen' &amp;&amp; slot == 'goal'\"/></Sequence>");
    assert_plays("'vars': {'far': {'1': true}}", "=F|=S");
    import("<root><BehaviorTree ID='a'><SubTree ID='b' slot='goal'/></BehaviorTree><BehaviorTree "
           "ID='b'><SetBlackboard output_key='{slot}' value='x'/></BehaviorTree></root>");
    assert_holds(&latest.brain, "b(slot: goal)");
    assert_holds(&latest.brain, "  set slot = \"x\"\n}");
}

TEST(a_parallel_ends_at_either_threshold)
{
    import_xml("<Parallel success_count='2' failure_count='1'><t1/><t2/><t3/></Parallel>");
    assert_plays("'leaves': {'t1': 'S', 't2': 'RFR', 't3': 'RRS'}",
                 "+t1 t1:S +t2 t2:R +t3 t3:R|t2:F -t3 =F|+t1 t1:S +t2 t2:R +t3 t3:S -t2 =S");
    import_xml("<Parallel success_count='1'><t1/><t2/></Parallel>");
    assert_holds(&latest.brain, "race {");
    import_xml("<Parallel success_count='{n}' failure_count='-1'><do1/><t2/></Parallel>");
    assert_plays("'vars': {'n': {'0': 1, '1': -1}}", "do1:S =S|do1:S +t2 t2:R");
    import("<root><BehaviorTree><ParallelNode threshold='2'><a/><b/><c/></ParallelNode>"
           "</BehaviorTree></root>");
    assert_holds(&latest.brain, "parallel(need: 2)");
}

TEST(parallel_all_lets_every_child_finish)
{
    import_xml("<ParallelAll max_failures='1'><t1/><t2/></ParallelAll>");
    assert_plays("'leaves': {'t1': 'F', 't2': 'RS'}", "+t1 t1:F +t2 t2:R|t2:S =F");
}

TEST(a_failed_branch_does_not_fall_through_to_the_other)
{
    import_xml("<IfThenElse><t1/><do1/><do2/></IfThenElse>");
    assert_plays("'leaves': {'t1': 'RSF', 'do1': 'F'}", "+t1 t1:R|t1:S do1:F =F|+t1 t1:F do2:S =S");
    import_xml(
        "<WhileDoElse><ScriptCondition code='x == 0'/><do1 _post='x = 1'/><t2/></WhileDoElse>");
    assert_plays("'leaves': {'do1': 'F'}, 'vars': {'x': {'2': 0}}",
                 "do1:F =F|+t2 t2:R|do1:F -t2 =F");
}

TEST(a_switch_follows_its_variable)
{
    import_xml("<Switch2 variable='{mode}' case_1='walk' case_2='run'><t1/><t2/><t3/></Switch2>");
    assert_plays("'vars': {'mode': {'1': 'run', '2': 'walk'}}",
                 "+t3 t3:R|-t3 +t2 t2:R|-t2 +t1 t1:R");
}

TEST(try_catch_cleans_up_and_still_fails)
{
    import_xml("<TryCatch><do1/><do2/><do3/></TryCatch>");
    assert_plays("'leaves': {'do2': 'SF'}", "do1:S do2:S =S|do1:S do2:F do3:S =F");
}

TEST(counts_may_be_zero_or_endless)
{
    import_xml("<Repeat num_cycles='2'><do1/></Repeat>");
    assert_plays("", "do1:S|do1:S =S");
    import_xml("<Repeat num_cycles='0'><do1/></Repeat>");
    assert_plays("", "=S");
    import_xml("<RetryUntilSuccessful num_attempts='0'><do1/></RetryUntilSuccessful>");
    assert_plays("", "=F");
    import_xml("<RetryUntilSuccessful num_attempts='-1'><do1/></RetryUntilSuccessful>");
    assert_plays("'leaves': {'do1': 'FFS'}", "do1:F|do1:F|do1:S =S");
    import_xml("<KeepRunningUntilFailure><do1/></KeepRunningUntilFailure>");
    assert_plays("'leaves': {'do1': 'SF'}", "do1:S|do1:F =F");
}

TEST(times_are_in_milliseconds_and_a_timeout_of_zero_never_runs_out)
{
    import_xml("<Timeout msec='300'><Delay delay_msec='{ms}'><t1/></Delay></Timeout>");
    assert_plays("'vars': {'ms': {'0': 200}}", "||+t1 t1:R|-t1 =F");
    import_xml("<Timeout msec='0'><Sleep msec='150'/></Timeout>");
    assert_plays("", "||=S");
}

TEST(run_once_then_skips_or_repeats_its_result)
{
    import_xml("<Fallback><RunOnce><do1/></RunOnce><do2/></Fallback>");
    assert_plays("", "do1:S =S|do2:S =S");
    import_xml("<RunOnce then_skip='false'><do1/></RunOnce>");
    assert_plays("'leaves': {'do1': 'FS'}", "do1:F =F|=F");
}

TEST(a_loop_gives_each_value_of_its_queue)
{
    import_xml(
        "<LoopInt queue='4;7' value='{n}' if_empty='FAILURE'><do1 _skipIf='n != 7'/></LoopInt>");
    assert_plays("", "|do1:S|=F");
    assert_holds(&latest.brain, "for_each(item in [4, 7])");
}

TEST(a_queue_on_the_blackboard_is_used_up_but_text_is_not)
{
    import_xml(
        "<LoopString queue='{names}' value='{name}'><do1 _skipIf=\"name == 'b'\"/></LoopString>");
    assert_holds(&latest.brain, "var names: list<string>");
    text_add(&latest.brain, "tree filled { set names = [\"a\", \"b\", \"a\"]; main; main; idle }");
    assert_plays("'tree': 'filled'", "do1:S||do1:S|||");
    import_xml("<Sequence><Script code=\"xs := '1.5;2'\"/><Repeat num_cycles='2'>"
               "<LoopDouble queue='{xs}' value='{x}'><do1/></LoopDouble></Repeat></Sequence>");
    assert_holds(&latest.brain, "set xs = [1.5, 2]");
    assert_plays("", "do1:S|do1:S|do1:S|do1:S|=S");
    assert_refused("<root><BehaviorTree><LoopInt queue='1;x'><a/></LoopInt></BehaviorTree></root>",
                   "`x` is in a list of ints");
}

TEST(a_queue_is_measured_popped_and_consumed)
{
    import_xml_with(
        "<Sequence><QueueSize queue='{q}' size='{n}'/><PopFromQueue queue='{q}' popped_item='{x}'/>"
        "<ScriptCondition code='n == 3 &amp;&amp; x == 5'/><do2 q='{q}'/>"
        "<ConsumeQueue queue='{q}' popped_item='{x}'><do1/></ConsumeQueue></Sequence>",
        "<TreeNodesModel><Action ID='do2'><input_port name='q' type='std::shared_ptr&lt;"
        "BT::ProtectedQueue&lt;int&gt; &gt;'/></Action></TreeNodesModel>");
    text_add(&latest.brain, "tree filled { set q = [5, 6, 5]; main; main }");
    assert_plays("'tree': 'filled'", "do2:S do1:S do1:S =F");
}

TEST(an_update_is_seen_once)
{
    import_xml(
        "<Sequence><SkipUnlessUpdated entry='{goal}'><do1/></SkipUnlessUpdated><do2/></Sequence>");
    assert_plays("'vars': {'goal': {'1': 'door'}}", "do2:S =S|do1:S do2:S =S|do2:S =S");
}

TEST(a_skipped_node_is_passed_over_by_either_kind_of_parent)
{
    import_xml("<Sequence><Inverter><do1 _skipIf='a'/></Inverter><do2/></Sequence>");
    assert_plays("'vars': {'a': {'0': true}}", "do2:S =S");
    import_xml("<Fallback><ForceSuccess><t1 _while='a'/></ForceSuccess><do2/></Fallback>");
    assert_plays("'vars': {'a': {'0': true, '1': false}}", "+t1 t1:R|-t1 do2:S =S");
}

TEST(a_composite_is_skipped_only_with_all_its_children)
{
    import_xml(
        "<Fallback><Sequence><do1 _skipIf='a'/><do2 _skipIf='b'/></Sequence><do3/></Fallback>");
    assert_plays("'vars': {'a': {'0': true}, 'b': {'1': true}}", "do2:S =S|do3:S =S");
}

TEST(a_skip_passes_through_a_subtree_to_each_kind_of_caller)
{
    import_xml_with(
        "<Sequence><SubTree ID='sub'/><Fallback><SubTree ID='sub'/><do2/></Fallback></Sequence>",
        "<BehaviorTree ID='sub'><do1 _skipIf='@a'/></BehaviorTree>");
    assert_plays("'vars': {'a': {'1': true}}", "do1:S do1:S =S|do2:S =S");
}

TEST(ending_scripts_follow_a_forced_result_but_not_a_skip)
{
    import_xml("<Sequence><ForceSuccess><do1 _failureIf='a' _skipIf='b' _onSuccess='n := 1' "
               "_onFailure='n := 2' _post='n += 10'/></ForceSuccess>"
               "<Switch2 variable='{n}' case_1='11' case_2='12'><do2/><do3/><do4/></Switch2>"
               "<Script code='n = 0'/></Sequence>");
    assert_plays("'vars': {'a': {'1': true, '2': false}, 'b': {'1': true}}",
                 "do1:S do2:S =S|do3:S =S|do4:S =S");
}

TEST(a_halt_script_runs_only_when_the_node_is_halted)
{
    import_xml("<Sequence><t1 _while='!a' _onHalted='n += 1'/><do1 _skipIf='n == 0'/></Sequence>");
    assert_plays("'leaves': {'t1': 'RSR'}, 'vars': {'a': {'3': true}}",
                 "+t1 t1:R >waiting|t1:S =S|+t1 t1:R >waiting|-t1 do1:S =S");
}

TEST(scripts_keep_their_arithmetic_and_precedence)
{
    static const char *const truths[] = {
        "7 / 2 == 3.5",
        "1 + 2 * 3 == 7",
        "10 - (4 - 1) == 7",
        "1 < 2 < 3 && !(3 < 4 < 2)",
        "0x10 == 16",
        "~5 == -6",
        "(0 ? 1 : 2) + 1 == 3",
        "a := b := 2; a * b == 4",
        "x := 3; x /= 2; x > 1.4",
        "true + true == 2",
        "s := 'on'; s == 'on'",
        "n := 5; n == '5'",
        "1 || 0 && 0",
        "- -2 == 2",
        "y := 0; 1 ? (y = 4) : (y = 5); y == 4",
    };
    for (size_t i = 0; i < COUNT(truths); i++) {
        import_xml(format("<ScriptCondition code=\"%s\"/>", truths[i]));
        assert_string_equal(text_of(&latest.findings), "");
        assert_plays("", "=S");
    }
}

TEST(what_a_brain_cannot_work_out_is_left_to_the_game_with_a_warning)
{
    import_xml("<Script code=\"n := 6 & 3; s := 'n is ' .. n\"/>");
    assert_holds(&latest.brain, "query bit_and(a: int, b: int): int");
    assert_holds(&latest.brain, "int_to_string(n)");
    assert_holds(&latest.findings, "input:2:25: warning: a brain has no `&`");
    assert_holds(&latest.brain, "# Warning: a brain has no `&`");
}

TEST(ports_take_their_types_and_directions_from_the_model_or_their_use)
{
    import_xml_with("<Sequence><Aim at='{foe}' speed='2' hit='{ok}'/><Say text='hi' times='2' "
                    "loud='true' pitch='0.5' reply='{answer}' code='007'/></Sequence>",
                    "<TreeNodesModel><Action ID='Aim'><input_port name='at' type='Pose'/>"
                    "<input_port name='speed' type='double' default='1.5'>In m/s.</input_port>"
                    "<output_port name='hit' type='bool'/></Action></TreeNodesModel>");
    assert_holds(&latest.brain,
                 "# speed: In m/s.\ntask Aim(at: entity, speed: float = 1.5, out hit: bool)");
    assert_holds(&latest.brain, "task Say(text: string, times: int, loud: bool, pitch: float, out "
                                "reply: string, code: string)");
    assert_holds(&latest.brain, "var foe: entity\nvar ok: bool\n");
}

TEST(unknown_parents_become_custom_control_nodes)
{
    import_xml("<Shuffle><Gate level='2'><t1/></Gate><Shuffle><t2/></Shuffle></Shuffle>");
    assert_holds(&latest.brain, "decorator Gate(level: int)");
    assert_holds(&latest.brain, "composite Shuffle\n");
}

TEST(names_that_the_language_forbids_are_changed_and_noted)
{
    import_xml("<Sequence><wait/><Action ID='go-home' not='{3d pos}'/><跳/><log/></Sequence>");
    assert_holds(&latest.brain, "# Was \"wait\".\ntask wait_\n");
    assert_holds(&latest.brain, "go_home(not_: _3d_pos)");
    assert_holds(&latest.brain, "task 跳\ntask log\n");
}

TEST(text_stays_text)
{
    import_xml(
        "<!-- one\n two --><t1 name='say \"hi\" \\' _description='x&#10;tree evil { }' s='&#9;'/>");
    assert_holds(&latest.brain, "  # one\n  # two\n  # x\n  # tree evil { }\n"
                                "  t1(s: \"\\t\") \"say \\\"hi\\\" \\\\\"\n");
}

TEST(a_leaf_of_unknown_kind_that_ends_at_once_leaves_the_running_branch_alone)
{
    import_xml("<ReactiveSequence><IsSafe/><t1/></ReactiveSequence>");
    assert_string_equal(text_of(&latest.findings), "");
    assert_plays("'leaves': {'IsSafe': 'SSF'}",
                 "+IsSafe IsSafe:S +t1 t1:R|+IsSafe IsSafe:S t1:R|+IsSafe IsSafe:F -t1 =F");
    import_xml_with("<ReactiveFallback><SubTree ID='sub'/><t2/></ReactiveFallback>",
                    "<BehaviorTree ID='sub'><Sequence><Low/><t1/></Sequence></BehaviorTree>");
    assert_plays("'leaves': {'Low': 'FFS'}",
                 "+Low Low:F +t2 t2:R|+Low Low:F t2:R|+Low Low:S +t1 t1:R -t2");
}
