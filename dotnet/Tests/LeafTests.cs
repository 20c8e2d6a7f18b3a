// Lambda and class leaves, and their exceptions.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Bramble.Tests
{
    internal static class LeafTests
    {
        private const string Guarded = "var alarm: bool\ntask work\ntask flee\ntree main {\n  priority { while(alarm) { flee }; work }\n}";

        public static void ALambdaTaskStartsSleepsAndIsToldWhyItStops()
        {
            using var scene = new Scene(Guarded);
            scene.World.BindTask("work", call =>
            {
                scene.Say($"work@{call.Now.TotalMilliseconds}");
                return call.Sleep(0.2);
            }, start: _ => scene.Say("+"), stop: (_, reason) => scene.Say($"-{reason}"));
            Ticket ticket = default;
            scene.World.BindTask("flee", start: call => ticket = call.Ticket, stop: (_, reason) => scene.Say($"fled:{reason}"));
            Agent agent = scene.Spawn();
            scene.Step("+ work@0");
            scene.Step("");
            scene.Step("work@200");
            agent.Set("alarm", true);
            scene.Step("-Preempted");
            Expect.That(agent.IsRunning("flee"));
            scene.World.Finish(ticket, Status.Failure);
            scene.Step("fled:Failed + work@400");
        }

        public static void AClassGetsItsArgumentsAndKeepsItsFieldsBetweenRuns()
        {
            using var scene = new Scene("enum gait { walk, trot }\nvar far = 2\nvar total: int\n" +
                "task count_steps(how_far: int, gait: gait, out taken: int)\ntree main { count_steps(far, trot, total) }");
            scene.World.Bind<CountSteps>();
            Agent ann = scene.Spawn();
            scene.Step("awake +Trot");
            scene.Step("-Succeeded");
            ann.Set("far", 1);
            scene.Step("+Trot -Succeeded");
            Expect.Equal(ann.Get<int>("total"), 3);
            Agent bob = scene.Spawn();
            ann.IsPaused = true;
            scene.Step("awake +Trot");
            bob.IsPaused = true;
            bob.Remove();
            Expect.Equal(scene.Words(), "paused:True -Removed");
            Expect.That(!bob.IsAlive && scene.World.AgentCount == 1);
        }

        public static void AClassServesAsAConditionOrAnAction()
        {
            using var scene = new Scene("condition is_over(limit: int)\naction is_over_too(limit: int)\ntree main { check(is_over(1)); is_over_too(0) }");
            scene.World.Bind<IsOver>("is_over");
            scene.World.Bind<IsOver>("is_over_too");
            scene.Spawn();
            scene.Step("1>1 Failed");
            scene.Step("2>1 Succeeded 1>0 Succeeded");
        }

        public static void TryingANodeForAnotherItemLeavesItsRunAlone()
        {
            using var scene = new Scene("var all: list<int, 2> = [1, 2]\nvar liked = 1\ntask pick(item: int)\n" +
                "tree main { best(it in all, score: 5 - abs(it - liked), period: 100ms) { pick(it) } }");
            scene.World.Bind<Pick>();
            Agent agent = scene.Spawn();
            scene.Step("+1 1");
            agent.Set("liked", 2);
            scene.Step("-1 +2 2");
        }

        public static void CustomNodesRunTheirChildren()
        {
            using var scene = new Scene("decorator twice\ncomposite backwards\naction say(word: string)\n" +
                "once tree main { twice { backwards { say(\"a\"); say(\"b\") } } }");
            scene.World.BindAll(typeof(LeafTests).Assembly);
            scene.World.BindAction("say", call => scene.Say(call.Arg<string>(0)));
            Agent agent = scene.Spawn();
            scene.Step("b a");
            scene.Step("b a");
            Expect.Equal(agent.Status, Status.Success);
        }

        public static void AnExceptionFailsItsLeafAndNamesItsNode()
        {
            foreach (string where in new[] { "constructor", "awake", "can_start", "start", "update" })
            {
                using var scene = new Scene("task work\naction rest\ntree main {\n  selector {\n    work\n    rest\n  }\n}");
                string? failing = null;
                scene.World.Bind("work", () => new Thrower(failing));
                scene.World.BindAction("rest", _ => scene.Say("rest"));
                List<BrambleException> errors = scene.Errors();
                failing = where;
                Agent agent = scene.Spawn();
                scene.Step(where is "start" or "update" ? "end:Failed rest" : "rest");
                Expect.Equal(errors.Single().Message, $"test.brain:5:5: `work` threw FormatException: {where}");
                Expect.That(errors[0].InnerException is FormatException && errors[0].Agent == agent && errors[0].Position.Line == 5);
            }
        }

        public static void EveryKindOfLambdaMayThrow()
        {
            using var scene = new Scene("condition c\nquery q: string\nquery l: list<int, 2>\naction a\ntask s\ntask u\ntask r\nvar got = \"x\"\nvar n = 5\n" +
                "tree main { selector { check(c); a; s; u; r; sequence { set got = q; set n = len(l) } } }");
            scene.World.BindCondition("c", _ => throw new FormatException());
            scene.World.BindQuery<string>("q", _ => throw new FormatException());
            scene.World.BindQuery<int[]>("l", _ => throw new FormatException());
            scene.World.BindAction("a", call => call.Arg<int>(0) > 0);
            scene.World.BindTask("s", _ => Status.Success, start: _ => throw new FormatException(), stop: (_, _) => throw new FormatException());
            scene.World.BindTask("u", _ => throw new FormatException());
            scene.World.BindTask("r", _ => Status.Ready);
            List<BrambleException> errors = scene.Errors();
            Agent agent = scene.Spawn();
            scene.Skip(1);
            Expect.Items(errors.Select(error => error.Message.Split('`')[1]), "c", "a", "s", "s", "u", "r", "q", "l");
            Expect.That(agent.Status == Status.Success && agent.Get<string>("got") == "" && agent.Get<int>("n") == 0);
        }

        public static void WithNoHandlerTheStepThrowsOnceItIsMade()
        {
            using var scene = new Scene("action act\ntree main { act }");
            scene.World.BindAction("act", call => scene.Say(call.Agent.Id.Index < 2 ? throw new FormatException("no") : "third"));
            (Agent ann, Agent bob, _) = (scene.Spawn(), scene.Spawn(), scene.Spawn());
            Expect.Refusal(ErrorCode.Step, "test.brain:2:13: `act` threw FormatException: no (and 1 more)", () => scene.World.Step(0));
            Expect.Equal(scene.Words(), "third");
            ann.Remove();
            bob.Remove();
            scene.Step("third");
        }

        public static void ALeafMaySpawnRemoveAndChangeTrees()
        {
            using var scene = new Scene("var n: int\naction breed\naction say(n: int)\ntree main { breed }\ntree child { say(n); idle }");
            BrainTree? child = null;
            scene.World.BindAction("say", call => scene.Say($"{call.Agent.Owner}:{call.Arg<int>(0)}"));
            scene.World.BindAction("breed", call =>
            {
                call.World.Spawn(child!, new Thing("kit")).Set("n", 4);
                Expect.Refusal(ErrorCode.Busy, "between steps", () => scene.World.Step(1));
                if (call.Owner<Thing>().Name == "ann")
                {
                    call.Agent.Remove();
                }
                else
                {
                    call.Agent.Tree = child!;
                }
            });
            child = scene.World.Load(scene.Brain, "child");
            (Agent ann, Agent bob) = (scene.Spawn(new Thing("ann")), scene.Spawn(new Thing("bob")));
            scene.Skip(2);
            Expect.Items(scene.Words().Split(' ').OrderBy(word => word), "bob:0", "kit:4", "kit:4");
            Expect.That(!ann.IsAlive && bob.Tree == child && scene.World.Agents.Count() == 3);
            Expect.Refusal(ErrorCode.Stale, "ann is gone", ann.Wake);
        }

        public static void AMismatchIsRefusedAtLoadingWithItsPlace()
        {
            static void Refuses(string brain, string message, Action<World> bind)
            {
                using var scene = new Scene(brain);
                bind(scene.World);
                Expect.Refusal(ErrorCode.Binding, message, () => scene.Spawn());
            }

            Refuses("task pick\ntree main { pick }", "test.brain:1:6: task `pick` is not bound; call BindTask()", _ => { });
            Refuses("task pick(iten: int)\ntree main { pick(1) }", "test.brain:1:6: task `pick` is bound to Pick, which has no field for `iten`", world => world.Bind<Pick>());
            Refuses("task pick(item: string)\ntree main { pick(\"\") }", "but Pick.item holds a System.Int32", world => world.Bind<Pick>());
            Refuses("task pick(out item: int)\ntree main { pick }", "must be an Out<Int32>", world => world.Bind<Pick>());
            Refuses("query q: int\ntree main { check(q > 0) }", "does not fit `q`, of type int", world => world.BindQuery("q", _ => ""));
            Refuses("task twice\ntree main { twice }", "cannot be that kind of leaf", world => world.Bind<Twice>());
            Refuses("action a(x: int)\ntree main { a(1) }", "the game binds `a(x: float)`", world => world.BindAction("a(x: float)", _ => true));
        }

        public static void TwoBrainsMayDeclareOneLeafDifferently()
        {
            using var scene = new Scene("task pick(item: int)\ntree main { pick(4) }");
            scene.World.Bind<Pick>();
            scene.Spawn();
            scene.World.Spawn(scene.World.Load(Brain.Parse("task pick(note: string, item: int)\ntree other { pick(\"n\", 9) }")), scene);
            scene.Step("+4 4 +9n 9");
        }

        public static void LogLinesReachTheGame()
        {
            using var scene = new Scene("tree main {\n  log(\"hi\", 3) }");
            scene.World.Log += entry => scene.Say($"{entry} {entry.IsWarning} {entry.Agent?.Owner}");
            scene.Spawn(new Thing("ann"));
            scene.Step("test.brain:2:3: hi 3 False ann");
        }

        private enum Gait { Trot, Walk }

        private sealed class CountSteps : Leaf
        {
            public Gait gait = Gait.Walk;
            public Out<int> taken = new();
            private int left, total;

            public int HowFar { get; set; }

            public override void OnAwake() => Scene.Say(this, "awake");

            public override void OnStart()
            {
                left = HowFar;
                Scene.Say(this, $"+{gait}");
            }

            public override Status OnUpdate()
            {
                taken.Value = ++total;
                return --left > 0 ? Status.Running : Status.Success;
            }

            public override void OnPause(bool paused) => Scene.Say(this, $"paused:{paused}");

            public override void OnEnd() => Scene.Say(this, $"-{StopReason}");
        }

        private sealed class IsOver : Leaf
        {
            public int limit = 0;
            private int asked;

            public override Status OnUpdate()
            {
                Scene.Say(this, $"{++asked}>{limit}");
                return asked > limit ? Status.Success : Status.Failure;
            }

            public override void OnEnd() => Scene.Say(this, $"{StopReason}");
        }

        private sealed class Pick : Leaf
        {
            public int item = 0;
            public string note = "";

            public override bool CanStart() => item > 0;

            public override void OnStart() => Scene.Say(this, $"+{item}{note}");

            public override Status OnUpdate()
            {
                Scene.Say(this, $"{item}");
                return Sleep(TimeSpan.MaxValue);
            }

            public override void OnEnd() => Scene.Say(this, $"-{item}");
        }

        private sealed class Twice : DecoratorLeaf
        {
            private int passes;

            public override void OnStart() => passes = 0;

            public override Status OnAfter(Status childResult) => ++passes < 2 ? Status.Running : childResult;
        }

        private sealed class Backwards : CompositeLeaf
        {
            public override Status Choose(ref int child, int childCount, Status result)
            {
                child = (result == Status.Ready ? childCount : child) - 1;
                return child < 0 || result == Status.Failure ? result : Status.Running;
            }
        }

        private sealed class Thrower : Leaf
        {
            private readonly string? failing;

            public Thrower(string? failing)
            {
                this.failing = failing;
                Pass("constructor");
            }

            public override void OnAwake() => Pass("awake");

            public override bool CanStart() => Pass("can_start");

            public override void OnStart() => Pass("start");

            public override Status OnUpdate() => Pass("update") ? Status.Success : Status.Running;

            public override void OnEnd() => Scene.Say(this, $"end:{StopReason}");

            private bool Pass(string where) => where == failing ? throw new FormatException(where) : true;
        }
    }
}
