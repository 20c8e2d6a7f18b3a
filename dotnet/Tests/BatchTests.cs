// Writing many agents in one call, and the call queue.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Bramble.Tests
{
    internal static class BatchTests
    {
        private const string Errand = "var far: int\nvar word: string\ntask go(far: int)\naction bark(word: string)\ntree main { go(far); bark(word); idle }";

        public static void OneCallWritesManyAgentsOrNone()
        {
            using var scene = new Scene("var far: float\nvar word: string\ntree main { idle }");
            Agent[] agents = { scene.Spawn(), scene.Spawn() };
            AgentId[] ids = agents.Select(agent => agent.Id).ToArray();
            scene.World.Set(new Variable<float>("far"), ids, new[] { 1.5f, 2.5f });
            scene.World.Set(new Variable<string>("word"), ids, new[] { "a", "b" });
            Expect.Items(agents.Select(agent => (agent.Get<float>("far") * 2, agent.Get<string>("word"))), (3, "a"), (5, "b"));
            agents[1].Remove();
            Expect.Refusal(ErrorCode.Stale, "is gone", () => scene.World.Set(new Variable<float>("far"), ids, new float[2]));
            Expect.Throws<ArgumentException>(() => scene.World.Set(new Variable<float>("far"), ids, new float[1]), "2 agents, but 1 values");
            Expect.Equal(agents[0].Get<float>("far"), 1.5f);
        }

        public static void TheQueueHasStartsStopsAndActions()
        {
            using var scene = new Scene(Errand);
            (QueuedLeaf go, _) = (scene.World.Queue.BindTask("go"), scene.World.Queue.BindAction("bark"));
            (Agent ann, Agent bob) = (scene.Spawn(new Thing("ann")), scene.Spawn(new Thing("bob")));
            var tickets = new List<Ticket>();
            string Drain()
            {
                foreach (QueuedCall call in scene.World.Queue.Drain())
                {
                    object detail = call.Kind == QueuedKind.Stop ? call.Reason : call.Leaf == go ? call.Arg<int>("far") : call.Arg<object>(0);
                    scene.Say($"{call.Owner<Thing>()}:{call.Kind}:{call.Leaf}:{detail}");
                    tickets.Add(call.Ticket);
                }
                return scene.Words();
            }
            ann.Set("far", 3);
            ann.Set("word", "woof");
            scene.Skip(1);
            Expect.Equal(Drain(), "ann:Start:go:3 bob:Start:go:0");
            bob.Remove();
            scene.Spawn(new Thing("cy")).Stop(); // in the place that bob has left
            scene.World.Finish(tickets.ToArray());
            scene.Skip(1);
            Expect.Equal(Drain(), "bob:Stop:go:Removed ann:Stop:go:Succeeded ann:Action:bark:woof");
        }

        public static void DrainedCallsCannotBeReadOnceTheyAreGone()
        {
            foreach (Action<World> spoil in new Action<World>[] { world => world.Queue.Drain(), world => world.Dispose() })
            {
                using var scene = new Scene(Errand);
                scene.World.Queue.BindTask("go");
                scene.World.Queue.BindAction("bark");
                scene.Spawn();
                scene.Skip(1);
                Expect.Throws<InvalidOperationException>(() =>
                {
                    foreach (QueuedCall call in scene.World.Queue.Drain())
                    {
                        spoil(scene.World);
                        call.Arg<int>(0);
                    }
                }, "are gone");
            }
        }
    }
}
