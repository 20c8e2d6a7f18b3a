// A steady step allocates nothing.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Numerics;

namespace Bramble.Tests
{
    internal static class GarbageTests
    {
        public static void TypedLeavesVariablesAndPosts()
        {
            using Scene scene = ValueTests.Kit();
            KitBrain.Bind(scene.World, new ValueTests.Leaves());
            scene.World.Bind<ValueTests.Nap>();
            (Agent agent, Agent listener) = (scene.Spawn(tree: KitBrain.Trees.Churn), scene.Spawn());
            (List<KitBrain.Stack> pack, var moods) = (ValueTests.Pack(), new List<KitBrain.Mood> { KitBrain.Mood.Wary });
            IsSteady(scene, () =>
            {
                agent.Set(KitBrain.Variables.Pack, pack);
                agent.Get(KitBrain.Variables.Pack, ref pack);
                agent.Set(KitBrain.Variables.Moods, moods);
                listener.Post(new KitBrain.Events.Hit(Entity.Of(scene), 1, "ow"));
                listener.Post("hit", scene, listener.Get<string>("größe").Length);
            });
        }

        public static void ClassLeavesThatStartWithNewArguments()
        {
            using var scene = new Scene("struct job { size: int, at: vec3 }\nenum gait { walk, trot }\nvar n: int\nvar at: vec3\nvar who: entity\nvar all: list<entity, 2>\n" +
                "task go(n: int, far: float, at: vec3, who: entity, all: list<entity>, gait: gait, word: string, job: job, time: duration, flag: bool)\n" +
                "tree main { set n += 1; set all = [self]; go(n, n, at, self, all, trot, \"w\", job(n, at), 1s, n > 3) }");
            scene.World.Bind<Go>();
            scene.Spawn();
            IsSteady(scene, () => { });
        }

        public static void CoroutinesAndAsyncMethodsThatRunOn()
        {
            static IEnumerator Loop(Run run)
            {
                object pause = run.Wait(0.2);
                while (true)
                {
                    yield return null;
                    yield return pause;
                }
            }
            using var scene = new Scene("task one\ntask other\ntree main { parallel { one; other } }");
            scene.World.BindCoroutine("one", Loop);
            scene.World.BindAsync("other", async run =>
            {
                while (!run.IsOver)
                {
                    await run.NextStep();
                    await run.Wait(0.2);
                }
            });
            scene.Spawn();
            IsSteady(scene, () => { });
        }

        public static void BatchesAndTheQueue()
        {
            using var scene = new Scene("var n: int\ntask go(n: int)\ntree main { go(n) }");
            scene.World.Queue.BindTask("go");
            (AgentId[] ids, int[] values, var n) = (new[] { scene.Spawn().Id }, new int[1], new Variable<int>("n"));
            IsSteady(scene, () =>
            {
                foreach (QueuedCall call in scene.World.Queue.Drain())
                {
                    values[0] += call.Kind == QueuedKind.Start ? call.Arg<int>(0) + call.Agent.Id.Index + 1 : 0;
                    scene.World.Finish(call.Ticket);
                }
                scene.World.Set(n, ids, values);
            });
        }

        public static void Creatures()
        {
            using var scene = new Scene("import \"creatures\"\ntree main { priority(period: 100ms) { run_away(\"fox\", see: 3, safe: 6); wander } }");
            var body = new CreatureTests.Walker { Fox = new Vector3(1, 0, 0) };
            scene.World.BindCreatures(_ => body);
            scene.Spawn();
            IsSteady(scene, () => body.Advance(0.1f));
        }

        private static void IsSteady(Scene scene, Action frame)
        {
            long before = 0;
            for (int i = 0; i < 200; i++)
            {
                before = i == 100 ? GC.GetAllocatedBytesForCurrentThread() : before;
                frame();
                scene.Skip(1);
            }
            long after = GC.GetAllocatedBytesForCurrentThread();
            Expect.Equal(after - before, 0);
            GC.KeepAlive(new byte[64]);
            Expect.That(GC.GetAllocatedBytesForCurrentThread() > after, "this runtime to count what is allocated");
        }

#pragma warning disable CS0649 // Bramble sets these
        private enum Gait { Walk, Trot }

        private struct Job
        {
            public int size;
            public Vector3 at;
        }

        private sealed class Go : Leaf
        {
            public int n;
            public float far;
            public Vector3 at;
            public Scene? who;
            public List<Scene>? all;
            public Gait gait;
            public string? word;
            public Job job;
            public TimeSpan time;
            public bool flag;

            public override Status OnUpdate() =>
                n == Agent.Get<int>("n") && far == n && job.size == n && who == Agent.Owner && all![0] == who && gait == Gait.Trot && word == "w" && time.Seconds == 1 && flag == n > 3
                    ? Status.Success
                    : throw new InvalidOperationException("an argument is wrong");
        }
    }
}
