// Nav2's control nodes.
#include "harness.h"

TEST(recovery_retries_after_each_remedy_until_it_runs_out)
{
    import_xml("<RecoveryNode number_of_retries='2'><do1/><do2/></RecoveryNode>");
    assert_plays("'leaves': {'do1': 'FFFFSF', 'do2': 'SSSSSF'}",
                 "do1:F do2:S|do1:F do2:S|do1:F =F|do1:F do2:S|do1:S =S|do1:F do2:F =F");
    import_xml("<RecoveryNode><do1/><do2/></RecoveryNode>");
    assert_plays("'leaves': {'do1': 'F'}", "do1:F do2:S do1:F =F");
}

TEST(a_pipeline_keeps_running_its_earlier_children)
{
    import_xml("<PipelineSequence><t1/><t2/></PipelineSequence>");
    assert_plays(
        "'leaves': {'t1': 'RSRRSF', 't2': 'RRRSR'}",
        "+t1 t1:R|t1:S +t2 t2:R|+t1 t1:R t2:R|t1:R t2:S -t1 =S|+t1 t1:S +t2 t2:R|+t1 t1:F -t2 =F");
}

TEST(a_rate_controller_limits_only_within_a_pipeline)
{
    import_xml(
        "<PipelineSequence><RateController hz='5'><do1/></RateController><t2/></PipelineSequence>");
    assert_plays("", "do1:S +t2 t2:R|t2:R|t2:R|do1:S t2:R");
    import_xml("<RateController hz='5'><do1/></RateController>");
    assert_holds(&latest.findings, "limits nothing");
    assert_plays("", "do1:S =S|do1:S =S");
}

TEST(round_robin_takes_turns)
{
    import_xml("<RoundRobin wrap_around='true'><do1/><do2/><do3/></RoundRobin>");
    assert_plays("'leaves': {'do2': 'SFS', 'do3': 'SSSSF'}",
                 "do1:S =S|do2:F do3:S =S|do1:S =S|do2:S =S|do3:F|do1:S =S");
    import_xml("<RoundRobin wrap_around='false'><do1/><do2/></RoundRobin>");
    assert_plays("", "do1:S =S|do2:S =F|do1:S =S");
}

TEST(nav2s_conditions_do_not_disturb_a_running_recovery)
{
    import_xml("<ReactiveFallback><GoalUpdated/><t1/></ReactiveFallback>");
    assert_plays("'leaves': {'GoalUpdated': 'F'}", "GoalUpdated:F +t1 t1:R|GoalUpdated:F t1:R");
}
