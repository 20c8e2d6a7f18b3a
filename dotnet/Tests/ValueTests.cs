// Variables, events and the code of `bramble build --csharp`.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using static Bramble.Tests.KitBrain;

namespace Bramble.Tests
{
    internal static class ValueTests
    {
        internal static Scene Kit() => new(File.ReadAllText(Path.Combine(Program.Repository, "dotnet/Tests/kit.brain")));

        internal static List<KitBrain.Stack> Pack() => new() { KitBrain.Stack.Default, new KitBrain.Stack("stone", 4, Mood.ToString_, Vector3.One) };

        public static void EachTypeComesBackAsItWent()
        {
            using Scene scene = Kit();
            Agent agent = scene.Spawn();
            void Carries<T>(Variable<T> variable, T value)
            {
                agent.Set(variable, value);
                Expect.Equal(agent.Get(variable), value);
            }
            Carries(Variables.Health, -7);
            Carries(Variables.Variables_, 2.5f);
            Carries(Variables.Gr_u00f6_u00dfe, "zwölf 🐇");
            Carries(Variables.Home, new Vector3(1, -2, 3));
            Carries(Variables.Foe, new Entity(ulong.MaxValue));
            Carries(Variables.Patience, TimeSpan.FromMilliseconds(-1500));
            Carries(Variables.Patience, TimeSpan.MaxValue);
            Carries(Variables.Temper, Mood.ToString_);
            agent.Set(Variables.Pack, Pack());
            Expect.That(agent.Get(Variables.Pack).SequenceEqual(Pack()));
            agent.Set(Variables.Grid, new() { new() { 1, 2 }, new(), new() { 3 } });
            Expect.Items(agent.Get(Variables.Grid).Select(row => string.Join("+", row)), "1+2", "", "3");
            agent.Add(Variables.Health, 2);
            Expect.Equal(agent.Get<double>("health"), -5);
        }

        public static void AStructsDefaultIsTheBrains()
        {
            using Scene scene = Kit();
            (KitBrain.Status found, KitBrain.Status wanted) = (scene.Spawn().Get(Variables.Report), KitBrain.Status.Default);
            Expect.Equal((found.best, found.wait), (wanted.best, wanted.wait));
            Expect.Equal(wanted.best.kind, "w\"ö\\od");
            Expect.Items(wanted.marks, 4, 5);
        }

        public static void TheGamesOwnTypesFitByName()
        {
            using Scene scene = Kit();
            Agent agent = scene.Spawn();
            agent.Set("pack", new[] { new Bundle { Count = 2, mood = Temper.Calm, at = new Point { x = 8, y = 9 } } });
            Expect.Equal(agent.Get(Variables.Pack).Single(), new KitBrain.Stack("w\"ö\\od", 2, Mood.Calm, new Vector3(8, 9, 0)));
            Expect.Equal(agent.Get<List<Bundle>>("pack").Single().at.y, 9);
            agent.Set("temper", "wary");
            Expect.Equal(agent.Get<Temper>("temper"), Temper.Wary);
            Expect.Equal(((Dictionary<string, object?>)((List<object?>)agent.Get<object>("pack"))[0]!)["mood"], "calm");
        }

        public static void AWrongValueIsRefusedByName()
        {
            using Scene scene = Kit();
            Agent agent = scene.Spawn();
            Expect.Refusal(ErrorCode.Type, "`health`, of type int, cannot be given a System.Single", () => agent.Set("health", 1.5f));
            Expect.Refusal(ErrorCode.Type, "cannot be read as a System.String", () => agent.Get<string>("health"));
            Expect.Refusal(ErrorCode.Type, "has no member for Temper.Bored", () => agent.Set("temper", Temper.Bored));
            Expect.Refusal(ErrorCode.NotFound, "the variable `helth`", () => agent.Set("helth", 1));
            Expect.Refusal(ErrorCode.Limit, "capacity", () => agent.Set("moods", new Mood[5]));
            Expect.Refusal(ErrorCode.Type, "not a group or world variable", () => scene.World.Get(Variables.Health));
            Expect.Throws<ArgumentException>(() => agent.Set("größe", "a\0b"), "NUL");
            Expect.Equal(agent.Get(Variables.Health), 10);
        }

        public static void GroupsAndTheWorldShareVariablesAndPosts()
        {
            using Scene scene = Kit();
            (Agent ann, Agent bob, Group pack) = (scene.Spawn(), scene.Spawn(), scene.World.CreateGroup());
            bob.Group = pack;
            pack.Set(Variables.Wolves, 3);
            scene.World.Set(Variables.Weather, Mood.Calm);
            Expect.Equal((ann.Get(Variables.Wolves), bob.Get(Variables.Wolves), ann.Get(Variables.Weather)), (0, 3, Mood.Calm));
            pack.Post(new Events.Bell());
            scene.World.Post("hit", Entity.None, 1);
            scene.Skip(1);
            Expect.Equal((ann.Get(Variables.Health), bob.Get(Variables.Health), bob.Group), (9, 109, pack));
            pack.Destroy();
            Expect.Equal(bob.Group, scene.World.CommonGroup);
        }

        public static void APostTakesDefaultsAndGameObjects()
        {
            using Scene scene = Kit();
            (Agent agent, var fox) = (scene.Spawn(), new Thing("fox"));
            agent.Post(new Events.Hit(Entity.Of(fox)));
            scene.Skip(1);
            Expect.Equal((agent.Get(Variables.Health), agent.Get<string>("größe"), agent.Get<Thing>("foe")), (7, "ow", fox));
            agent.Post("hit", scene, 2, "ouch");
            scene.Skip(1);
            Expect.Equal((agent.Get(Variables.Health), agent.Get<Thing?>("foe"), agent.Get(Variables.Foe)), (5, null, agent.Entity));
            Expect.Refusal(ErrorCode.Argument, "`damage` too", () => agent.PostFields("hit", ("cry", "x")));
        }

        public static void AnInterfaceBindsTypedLeaves()
        {
            using Scene scene = Kit();
            Bind(scene.World, new Leaves());
            Agent agent = scene.Spawn(tree: Trees.Errands);
            agent.Set(Variables.Pack, Pack());
            scene.Skip(1);
            Expect.Equal((agent.Get(Variables.Report).best.kind, agent.Get(Variables.Health), agent.Get(Variables.Temper)), ("stone", 5, Mood.Wary));
        }

        public static void ABaseClassHasTypedFields()
        {
            using Scene scene = Kit();
            Bind(scene.World, new Leaves());
            scene.World.Bind<Nap>();
            Agent agent = scene.Spawn(tree: Trees.Errands);
            agent.Set(Variables.Pack, Pack());
            scene.Skip(2);
            Expect.Equal(agent.Status, Status.Running);
            scene.Skip(1);
            Expect.Equal((agent.Status, agent.Get(Variables.Temper)), (Status.Success, Mood.ToString_));
        }

        internal sealed class Leaves : ILeaves
        {
            public bool IsHeavy(Call call_, List<KitBrain.Stack> pack, int call) => pack.Count >= call;

            public KitBrain.Stack BestOf(Call call, List<KitBrain.Stack> pack) => pack[1];

            public bool CountUp(Call call, List<KitBrain.Stack> pack, Output<int> total)
            {
                total.Set(pack[0].count + pack[1].count);
                return true;
            }

            public Status Rest(Call call, TimeSpan time, Output<Mood> moodAfter)
            {
                moodAfter.Set(Mood.Wary);
                return Status.Success;
            }
        }

        internal sealed class Nap : RestLeaf
        {
            private TimeSpan until;

            public override void OnStart() => until = Now + time;

            public override Status OnUpdate()
            {
                moodAfter.Value = Mood.ToString_;
                return Now < until ? Sleep(until - Now) : Status.Success;
            }
        }

        private enum Temper { Bored, Wary, Calm }

        private struct Point
        {
            public float x, y;
        }

        private sealed class Bundle
        {
            public Temper mood;
            public Point at;

            public int Count { get; set; }
        }
    }
}
