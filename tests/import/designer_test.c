// Behavior Designer's tasks, aborts and variables.
#include <string.h>

#include "harness.h"

#define STOCK(name) "'Type':'BehaviorDesigner.Runtime.Tasks." name "'"
#define SHARED(type, name, rest) \
    ",'Shared" type name "':{'Type':'BehaviorDesigner.Runtime.Shared" type "'," rest "}"
#define BOOL(name, value) SHARED("Bool", name, "'Name':null,'BooleanmValue':" #value)
#define INT(name, value) SHARED("Int", name, "'Name':null,'Int32mValue':" #value)
#define FLOAT(name, value) SHARED("Float", name, "'Name':null,'SinglemValue':" #value)
#define VARIABLE(type, name, variable) SHARED(type, name, "'Name':'" variable "','IsShared':true")

#define LEAF(name) "{'Type':'Game." name "'}"
#define TASK(name, fields) "{" STOCK(name) fields "}"
#define PARENT(name, fields, children) "{" STOCK(name) fields ",'Children':[" children "]}"
#define ABORT(type) ",'AbortTypeabortType':'" type "'"
#define IS(variable) \
    TASK("Unity.Math.BoolComparison", VARIABLE("Bool", "bool1", variable) BOOL("bool2", true))
#define GUARDED(abort, variable, leaf) PARENT("Sequence", ABORT(abort), IS(variable) "," LEAF(leaf))

static const char *asset(const char *task_data)
{
    return format("%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\n"
                  "MonoBehaviour:\n  m_Name: main\n  mBehaviorSource:\n    mTaskData:\n      %s\n",
                  task_data);
}

static void import_root(const char *root)
{
    import(asset(format("JSONSerialization: '{\"RootTask\":%s}'", requote(root))));
}

TEST(without_an_abort_nothing_is_asked_again)
{
    import_root(PARENT("Selector", ABORT("None"), GUARDED("None", "a", "t1") "," LEAF("t2")));
    assert_plays("'vars': {'a': {'1': true}}", "+t2 t2:R|t2:R");
}

TEST(self_aborts_its_own_branch_and_no_other)
{
    import_root(PARENT("Selector", ABORT("None"), GUARDED("Self", "a", "t1") "," LEAF("t2")));
    assert_plays("'vars': {'a': {'0': true, '1': false, '2': true}}", "+t1 t1:R|-t1 +t2 t2:R|t2:R");
}

TEST(self_does_not_run_earlier_actions_again)
{
    import_root(
        PARENT("Sequence", ABORT("Self"), IS("a") "," LEAF("do1") "," IS("b") "," LEAF("t1")));
    assert_plays("'vars': {'a': {'0': true}, 'b': {'0': true, '2': false}}",
                 "do1:S +t1 t1:R|t1:R|-t1 =F");
}

TEST(lower_priority_aborts_later_branches_and_not_its_own)
{
    import_root(PARENT("Selector", ABORT("None"),
                       LEAF("do1") "," GUARDED("LowerPriority", "a", "t1") "," LEAF("t2")));
    assert_plays("'leaves': {'do1': 'F'}, 'vars': {'a': {'1': true, '2': false}}",
                 "do1:F +t2 t2:R|-t2 +t1 t1:R|t1:R");
}

TEST(a_branch_that_failed_waits_for_its_conditional_to_change)
{
    import_root(PARENT("Selector", ABORT("None"), GUARDED("Both", "a", "t1") "," LEAF("t2")));
    assert_plays(
        "'leaves': {'t1': 'FFFR'}, 'vars': {'a': {'0': true, '2': false, '3': true, '4': false}}",
        "+t1 t1:F +t2 t2:R|t2:R|t2:R|-t2 +t1 t1:R|-t1 +t2 t2:R");
}

TEST(lower_priority_reaches_up_through_composites_that_have_it_too)
{
    import_root(PARENT("Selector", ABORT("None"),
                       PARENT("Selector", ABORT("LowerPriority"),
                              GUARDED("LowerPriority", "a", "t1") "," LEAF("do1")) "," LEAF("t2")));
    assert_plays("'leaves': {'do1': 'F'}, 'vars': {'a': {'2': true}}",
                 "do1:F +t2 t2:R|t2:R|-t2 +t1 t1:R");
}

TEST(lower_priority_within_a_sequence_aborts_what_follows)
{
    import_root(
        PARENT("Sequence", ABORT("None"), GUARDED("LowerPriority", "a", "do1") "," LEAF("t2")));
    assert_plays("'vars': {'a': {'0': true, '2': false}}", "do1:S +t2 t2:R|t2:R|-t2 =F");
}

TEST(an_event_aborts_a_later_branch)
{
    import_root(
        PARENT("Selector", ABORT("None"),
               PARENT("Sequence", ABORT("LowerPriority"),
                      TASK("HasReceivedEvent",
                           SHARED("String", "eventName",
                                  "'StringmValue':'Get Hit'")) "," LEAF("t1")) "," LEAF("t2")));
    assert_plays("'events': {'Get_Hit': [1]}", "+t2 t2:R|-t2 +t1 t1:R|t1:R");
    assert_plays("'events': {'Get_Hit': [1, 1, 1]}, 'leaves': {'t1': 'S'}",
                 "+t2 t2:R|-t2 +t1 t1:S =S|+t2 t2:R");
}

TEST(a_custom_task_that_begins_an_aborting_branch_is_taken_for_a_conditional)
{
    import_root(PARENT("Sequence", ABORT("Self"), LEAF("FoeNear") "," LEAF("t1")));
    assert_holds(&latest.brain, "condition FoeNear");
    assert_holds(&latest.findings, "taken to be a conditional");
    assert_plays("'leaves': {'FoeNear': 'TF'}", "+t1 t1:R|-t1 =F");
    import_root(PARENT("Sequence", ABORT("Self"), LEAF("MoveTo") "," LEAF("t1")));
    assert_holds(&latest.brain, "task MoveTo");
    assert_holds(&latest.findings, "`MoveTo` is taken to be an action");
}

#define ABOVE_T2(branch) PARENT("Selector", ABORT("None"), branch "," LEAF("t2"))

TEST(an_abort_holds_for_a_conditional_of_any_kind_setting_or_position)
{
    static const char *const branches[] = {
        PARENT("Sequence", ABORT("Both"),
               "{" STOCK("Unity.UnityGameObject.ActiveSelf") "}," LEAF("t1")),
        PARENT(
            "Sequence", ABORT("Both"),
            PARENT("Selector", ABORT("LowerPriority"), IS("a") ",{'Type':'Noise'}") "," LEAF("t1")),
        PARENT("Sequence", ABORT("Both"), LEAF("IsAwake") ",{'Type':'NoiseHeard'}," LEAF("t1")),
        PARENT("Sequence", ABORT("Both"),
               LEAF("IsAwake") "," TASK("Wait", "") ",{'Type':'Asked'}," LEAF("t1")),
    };
    for (size_t i = 0; i < COUNT(branches); i++) {
        import_root(format(ABOVE_T2("%s"), branches[i]));
        const char *name = i == 0   ? "ActiveSelf"
                           : i == 1 ? "Noise"
                           : i == 2 ? "NoiseHeard"
                                    : "Asked";
        assert_plays(format("'leaves': {'%s': 'FTTF'%s}", name, i >= 2 ? ", 'IsAwake': 'T'" : ""),
                     "+t2 t2:R|-t2 +t1 t1:R|t1:R|-t1 +t2 t2:R");
    }
    import_root(ABOVE_T2(
        PARENT("Sequence", ABORT("Both"), "{'Type':'Asked','Instant':false}," LEAF("t1"))));
    assert_plays("'leaves': {'Asked': 'FFFTTF'}", "|+t2 t2:R|t2:R|-t2|+t1 t1:R|-t1 +t2 t2:R");
}

TEST(self_starts_a_parallel_again_when_a_conditional_that_has_run_changes)
{
    import_root(ABOVE_T2(PARENT("Parallel", ABORT("Self"), LEAF("t1") "," IS("a"))));
    assert_string_equal(text_of(&latest.findings), "");
    assert_plays("'vars': {'a': {'0': true, '2': false}}",
                 "+t1 t1:R|t1:R|-t1 +t1 t1:R -t1 +t2 t2:R");
    import_root(PARENT("ParallelSelector", ABORT("Both"), IS("a") "," LEAF("t1")));
    assert_plays("'vars': {'a': {'2': true}}", "+t1 t1:R|t1:R|-t1 =S");
    import_root(PARENT("Parallel", ABORT("None"), IS("a") "," LEAF("t1")));
    assert_plays("'vars': {'a': {'0': true, '1': false}}", "+t1 t1:R|t1:R");
}

TEST(an_event_aborts_a_parallel_and_is_then_seen_in_it)
{
    import_root(PARENT("ParallelSelector", ABORT("Self"),
                       TASK("HasReceivedEvent",
                            SHARED("String", "eventName", "'StringmValue':'Hit'")) "," LEAF("t1")));
    assert_plays("'events': {'Hit': [2]}", "+t1 t1:R|t1:R|-t1 =S|+t1 t1:R");
}

// The draws are the same each time, so the conditional comes first in just one of each pair.
TEST(aborts_hold_in_random_composites)
{
    import_root(PARENT("RandomSequence", ABORT("Self"), IS("a") "," LEAF("t1")));
    assert_string_equal(text_of(&latest.findings), "");
    assert_holds(&latest.brain, "random_sequence");
    const char *changed = play("'vars': {'a': {'0': true, '2': false}}", 3);
    import_root(PARENT("RandomSequence", ABORT("Self"), LEAF("t1") "," IS("a")));
    const char *swapped = play("'vars': {'a': {'0': true, '2': false}}", 3);
    assert_true((strstr(changed, "t1:R|t1:R|-t1") != NULL) !=
                (strstr(swapped, "t1:R|t1:R|-t1") != NULL));

    import_root(PARENT("RandomSelector", ABORT("None"),
                       GUARDED("LowerPriority", "a", "t1") "," LEAF("t2")));
    changed = play("'vars': {'a': {'2': true}}", 3);
    import_root(PARENT("RandomSelector", ABORT("None"),
                       LEAF("t2") "," GUARDED("LowerPriority", "a", "t1")));
    swapped = play("'vars': {'a': {'2': true}}", 3);
    assert_true((strstr(changed, "t2:R|t2:R|-t2") != NULL) !=
                (strstr(swapped, "t2:R|t2:R|-t2") != NULL));
}

TEST(a_conditional_in_a_later_group_with_actions_aborts_lower_branches)
{
    import_root(ABOVE_T2(PARENT("Sequence", ABORT("LowerPriority"),
                                IS("a") "," PARENT("Sequence", ABORT("LowerPriority"),
                                                   LEAF("Go") "," IS("b") "," LEAF("t1")))));
    assert_plays("'leaves': {'Go': 'S'}, 'vars': {'a': {'0': true}, 'b': {'2': true, '3': false}}",
                 "+Go Go:S +t2 t2:R|t2:R|-t2 +Go Go:S +t1 t1:R|t1:R");
}

TEST(lists_are_typed_set_and_compared)
{
    import_root(PARENT(
        "Sequence", "",
        TASK("Unity.SharedVariables.SetSharedGameObjectList",
             VARIABLE("GameObjectList", "targetValue", "a")
                 VARIABLE("GameObjectList", "targetVariable",
                          "b")) "," TASK("Unity.SharedVariables.CompareSharedGameObjectList",
                                         VARIABLE("GameObjectList", "variable", "a") VARIABLE(
                                             "GameObjectList", "compareTo",
                                             "b")) ","
                                                   "{'Type':'do1','Single[]waits':[0.100000001,2],'"
                                                   "Vector3[]route':['(1,0,2)']}"));
    assert_holds(&latest.brain, "var a: list<entity>");
    assert_holds(&latest.brain,
                 "set b = a\n  check(a == b)\n  do1(waits: [0.1, 2], route: [vec3(1, 0, 2)])");
    assert_plays("", "do1:S =S");
}

TEST(names_that_mean_something_else_there)
{
    import_root(PARENT("Cooldown", FLOAT("duration", 0.200000003), LEAF("do1")));
    assert_plays("'leaves': {'do1': 'F'}", "do1:F||=F");
    import_root(PARENT("UntilFailure", "", LEAF("do1")));
    assert_plays("'leaves': {'do1': 'SF'}", "do1:S|do1:F =F");
    import_root(PARENT("Repeater", INT("count", 2), LEAF("do1")));
    assert_plays("'leaves': {'do1': 'FSSF'}", "do1:F|do1:S =S|do1:S|do1:F =F");
    import_root(PARENT("Repeater",
                       INT("count", 0) BOOL("repeatForever", true) BOOL("endOnFailure", true),
                       LEAF("do1")));
    assert_plays("'leaves': {'do1': 'SSF'}", "do1:S|do1:S|do1:F =F");
}

TEST(a_disabled_task_is_passed_over_and_still_counted)
{
    import_root(PARENT("Selector", "",
                       PARENT("Sequence", ",'Disabled':true", LEAF("do1")) "," LEAF("do2")));
    assert_int_equal(latest.counts.nodes, 4);
    assert_holds(&latest.brain, "left out: Sequence { do1 }");
    assert_plays("", "do2:S =S");
}

TEST(a_task_that_is_not_instant_costs_a_step)
{
    import_root(PARENT("Sequence", "", "{'Type':'do1','Instant':false}," LEAF("do2")));
    assert_plays("'leaves': {'do1': 'SSF'}", "do1:S|do2:S =S|do1:F|=F");
}

TEST(shared_variables_are_worked_on_without_the_game)
{
    import_root(PARENT(
        "Sequence", "",
        TASK("Unity.Math.IntOperator",
             ",'Operationoperation':'Add'" VARIABLE("Int", "integer1", "n") INT("integer2", 2)
                 VARIABLE("Int", "storeResult",
                          "n")) "," TASK("Unity.Math.IntComparison",
                                         ",'Operationoperation':'GreaterThan'" VARIABLE(
                                             "Int", "integer1", "n") INT("integer2", 3))));
    assert_holds(&latest.brain, "set n += 2");
    assert_plays("", "=F|=S");
}

TEST(an_interruption_ends_its_branch)
{
    import_root(PARENT(
        "Parallel", "",
        PARENT("Sequence", "",
               LEAF("t1") "," TASK(
                   "PerformInterruption",
                   ",'Interrupt[]interruptTasks':[7]" BOOL(
                       "interruptSuccess", true))) "," PARENT("Interrupt", ",'ID':7", LEAF("t2"))));
    assert_plays("'leaves': {'t1': 'RS'}", "+t1 t1:R +t2 t2:R|t1:S -t2 =S");
}

TEST(a_conditional_evaluator_asks_again_only_if_told_to)
{
    import_root(PARENT("ConditionalEvaluator",
                       BOOL("reevaluate", true) ",'ConditionalconditionalTask':" LEAF("Near"),
                       LEAF("t1")));
    assert_plays("'leaves': {'Near': 'TF'}", "+t1 t1:R|-t1 =F");
    import_root(
        PARENT("ConditionalEvaluator", ",'ConditionalconditionalTask':" LEAF("Near"), LEAF("t1")));
    assert_plays("'leaves': {'Near': 'TF'}", "+t1 t1:R|t1:R");
}

TEST(fields_become_typed_parameters_and_namesakes_keep_a_namespace)
{
    import_root(PARENT(
        "Sequence", "",
        "{'Type':'Land.Seek','Vector3offset':'(1,0.100000001,2)','Singlereach':Infinity,'"
        "GaitTypegaitType':'Trot'" VARIABLE("GameObject", "m_Target", "foe") "}," LEAF("Seek")));
    assert_holds(
        &latest.brain,
        "task Land_Seek(offset: vec3, reach: float, gaitType: string, out m_Target: entity)");
    assert_holds(
        &latest.brain,
        "Land_Seek(offset: vec3(1, 0.1, 2), reach: 3.4e+38, gaitType: \"Trot\", m_Target: foe)");
    assert_holds(&latest.brain, "task Game_Seek\n");
}

TEST(a_binary_asset_is_told_how_to_become_json)
{
    assert_refused(
        asset(
            "types:\n      - BehaviorDesigner.Runtime.Tasks.EntryTask\n      JSONSerialization: "),
        "set Serialization to JSON");
    assert_refused("%YAML 1.1\n---\nMaterial:\n  m_Name: Red\n", "holds no Behavior Designer tree");
    assert_refused(asset("JSONSerialization: '{\"RootTask\":\n        {\"Type\" 3}}'"), "input:9:");
}

TEST(a_bad_byte_in_an_asset_is_refused_at_its_place)
{
    assert_refused(asset("note: \x1b"), "input:8:13: error: malformed YAML: control characters");
    assert_refused(asset("note: \xfc"), "input:8:13: error: malformed YAML: invalid leading UTF-8");
}
