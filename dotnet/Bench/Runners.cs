// The workloads on Bramble: with callbacks, and in batches.
using System;
using System.IO;
using System.Linq;

namespace Bramble.Bench
{
    // Agents are spawned in order, so an agent's index is its creature's.
    internal abstract class BrambleRunner : Runner
    {
        protected const long FrameTicks = 333330;

        protected BrambleRunner(Game game) => Game = game;

        protected Game Game { get; }

        protected World World { get; } = new(scatter: false);

        public override void RunFrame() => World.StepTo(new TimeSpan(Game.Frame * FrameTicks));

        public override void Dispose() => World.Dispose();

        protected AgentId[] Spawn(string brain)
        {
            BrainTree tree = World.Load(Brain.FromFile(Path.Combine(Harness.Repository, brain)), Game.Workload);
            return Enumerable.Range(0, Game.Creatures.Length).Select(i =>
            {
                int turn = Game.Workload == "sleepy" ? i % Game.SleepyPeriod : 0;
                Agent agent = World.Spawn(tree, delay: new TimeSpan(turn * FrameTicks));
                agent.SetPhase((float)turn / Game.SleepyPeriod);
                return agent.Id;
            }).ToArray();
        }
    }

    // The brains of the C benchmark, with a lambda for each leaf.
    internal sealed class Callbacks : BrambleRunner
    {
        public Callbacks(Game game) : base(game)
        {
            World.BindCondition("flag", call => game.HasFlag(call.AgentId.Index, call.Arg<int>(0)));
            World.BindAction("probe", call => game.Probe(call.AgentId.Index, call.Arg<int>(0)));
            World.BindTask("work", call => game.Work(call.AgentId.Index) ? Status.Running : Status.Success);
            World.BindTask("doze", call => call.Sleep(new TimeSpan(game.Doze(call.AgentId.Index, call.Arg<int>(0)) * FrameTicks)));
            World.BindTask("act", call =>
            {
                game.Act(call.AgentId.Index, call.Arg<int>(0));
                return Status.Running;
            });
            Spawn($"bench/brains/{game.Workload}.brain");
        }
    }

    // Flags are variables, tasks are queued, and the game does their work in a loop of its own.
    internal abstract class Batches : BrambleRunner
    {
        private readonly Variable<bool>[] flags = Enumerable.Range(0, Game.FlagCount).Select(bit => new Variable<bool>($"flag{bit}")).ToArray();
        private readonly AgentId[] agents, changed;
        private readonly bool[] values;

        protected Batches(Game game, string task) : base(game)
        {
            World.Queue.BindTask(task);
            agents = Spawn("dotnet/Bench/batches.brain");
            (changed, values) = (new AgentId[game.Changes.Length], new bool[game.Changes.Length]);
            for (int bit = 0; bit < flags.Length; bit++)
            {
                World.Set(flags[bit], agents, Enumerable.Range(0, agents.Length).Select(i => game.HasFlag(i, bit)).ToArray());
            }
        }

        public static Runner For(Game game) => game.Workload == "deep" ? new Working(game) : new Acting(game);

        // One call for each variable, with the agents for which it has changed.
        protected void WriteFlags()
        {
            var (changes, all, ids, bits) = (Game.Changes, agents, changed, values);
            for (int bit = 0; bit < flags.Length; bit++)
            {
                int count = 0;
                for (int i = 0; i < changes.Length; i++)
                {
                    ref var change = ref changes[i];
                    ids[count] = all[change.Index];
                    bits[count] = ((change.Flags >> bit) & 1) != 0;
                    count += (change.Flipped >> bit) & 1;
                }
                World.Set(flags[bit], ids.AsSpan(0, count), bits.AsSpan(0, count));
            }
        }

        private sealed class Acting : Batches
        {
            private readonly byte[] actions;

            public Acting(Game game) : base(game, "act") => actions = new byte[game.Creatures.Length];

            public override void RunFrame()
            {
                WriteFlags();
                base.RunFrame();
                foreach (QueuedCall call in World.Queue.Drain())
                {
                    if (call.Kind == QueuedKind.Start)
                    {
                        actions[call.AgentId.Index] = (byte)call.Arg<int>(0);
                    }
                }
                Game.DoActions(actions);
            }
        }

        private sealed class Working : Batches
        {
            private readonly Ticket[] tickets, finished;

            public Working(Game game) : base(game, "work") => (tickets, finished) = (new Ticket[game.Creatures.Length], new Ticket[game.Creatures.Length]);

            public override void RunFrame()
            {
                base.RunFrame();
                foreach (QueuedCall call in World.Queue.Drain())
                {
                    if (call.Kind == QueuedKind.Start)
                    {
                        tickets[call.AgentId.Index] = call.Ticket;
                    }
                }
                int count = 0;
                for (int i = 0; i < tickets.Length; i++)
                {
                    if (!Game.Work(i))
                    {
                        finished[count++] = tickets[i];
                    }
                }
                World.Finish(finished.AsSpan(0, count));
                World.Step(0); // their trees must end in this frame, to begin again in the next
            }

            public override void Dispose()
            {
                foreach (Agent agent in World.Agents)
                {
                    Game.Creatures[agent.Id.Index].Total += (uint)agent.Get<int>("probes");
                }
                base.Dispose();
            }
        }
    }
}
