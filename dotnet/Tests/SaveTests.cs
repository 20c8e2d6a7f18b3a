// Saving and restoring worlds, agents and leaves' fields.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Bramble.Tests
{
    internal static class SaveTests
    {
        private const string Rounds = "var foe: entity\ntask hunt(prey: entity)\ntree main { hunt(foe); wait(200ms) }";

        private static readonly Func<object, string?> NameOf = thing => thing is Scene ? "scene" : (thing as Thing)?.Name;

        public static void FieldsSurviveASaveAtEveryStep()
        {
            for (int at = 1; at < 8; at++)
            {
                using Scene first = Hunting(out Thing hare), second = Hunting(out Thing other);
                first.Spawn().Set("foe", hare);
                first.Skip(at);
                first.Words();
                Expect.Items(second.World.Restore(first.World.Save(NameOf), name => name == "scene" ? second : other));
                Expect.Equal(second.Words(), at % 5 is 1 or 2 ? "resume" : "");
                Expect.Equal(second.World.Agents.Single().Get<Thing>("foe"), other);
                for (int i = 0; i < 8; i++)
                {
                    first.Skip(1);
                    second.World.Step(0.1);
                    Expect.Equal(second.Words(), first.Words());
                }
            }
        }

        public static void AQuickLoadKeepsAgentsObjectsAndTheHash()
        {
            using Scene scene = Hunting(out Thing hare);
            Agent ann = scene.Spawn();
            ann.Set("foe", hare);
            scene.Skip(4);
            (byte[] save, ulong hash) = (scene.World.Save(), scene.World.Hash());
            Agent late = scene.Spawn();
            scene.Skip(2);
            Expect.That(scene.World.Hash() != hash);
            Expect.Items(scene.World.Restore(save));
            Expect.That(ann.IsAlive && !late.IsAlive && ann.Get<Thing>("foe") == hare && scene.World.AgentCount == 1);
            Expect.Equal(scene.World.Hash(), hash);
        }

        public static void AQuickLoadKeepsAnAgentWatchedAndRecorded()
        {
            using Scene scene = Hunting(out _);
            Agent ann = scene.Spawn();
            ann.IsWatched = true;
            ann.Record();
            scene.Skip(1);
            byte[] save = scene.World.Save();
            scene.Skip(3);
            scene.World.Restore(save);
            int notices = 0;
            scene.World.Noticed += _ => notices++;
            scene.Skip(1);
            Expect.That(ann.IsWatched && notices > 0, "notices after the load");
            Expect.Contains(ann.Why(), "hunt");
            Expect.Contains(ann.Why(at: scene.World.Now), "hunt");
        }

        public static void OneAgentMovesToAnotherWorld()
        {
            using Scene first = Hunting(out Thing hare), second = Hunting(out Thing other);
            Agent ann = first.Spawn();
            ann.Set("foe", hare);
            first.Spawn(new Thing("bystander")).Stop();
            first.Skip(1);
            var asked = new List<string>();
            Agent moved = second.World.RestoreAgent(first.World.SaveAgent(ann, NameOf), name =>
            {
                asked.Add(name);
                return name == "scene" ? second : other;
            });
            Expect.Items(asked.OrderBy(name => name), "hare", "scene");
            Expect.That(moved.Owner == second && moved.IsRunning("hunt"));
        }

        public static void AnAgentWithNoOwnerIsStillItself()
        {
            const string Text = "var me: entity\nonce tree main { set me = self }";
            using Scene first = new(Text), second = new(Text);
            first.World.Spawn(first.World.Load(first.Brain));
            first.Skip(1);
            second.World.Load(second.Brain);
            Expect.Items(second.World.Restore(first.World.Save()));
            Expect.Equal(second.World.Agents.Single().Get<Agent>("me"), second.World.Agents.Single());
        }

        public static void WhatCannotBeKeptIsEnteredAfreshAndReported()
        {
            static void Loses(string why, Action<World> bindFirst, Action<World>? bindSecond = null)
            {
                using Scene first = new("task work\ntree main { work }"), second = new("task work\ntree main { work }");
                bindFirst(first.World);
                (bindSecond ?? bindFirst)(second.World);
                first.Spawn();
                first.Skip(1);
                second.World.Load(second.Brain);
                var logged = new List<LogEntry>();
                second.World.Log += logged.Add;
                Loss loss = second.World.Restore(first.World.Save(NameOf), name => name == "scene" ? second : null).First(loss => loss.What == "work");
                Expect.Contains(loss.Why, why);
                Expect.That(loss.Agent?.Owner == second && logged.Exists(entry => entry.Text == loss.ToString()));
                second.Step("+");
            }

            Loses("cannot be saved half-way", world => world.BindAsync("work", async run =>
            {
                run.Owner<Scene>().Say("+");
                await run.Wait(60);
            }));
            Loses("Holder`1.held holds a Random that cannot be saved", world => world.Bind("work", () => new Holder<Random>(() => new Random())));
            Loses("the Thing that it held was not found", world => world.Bind("work", () => new Holder<Thing>(() => new Thing("lost"))));
            Loses("have changed since the save", world => world.Bind("work", () => new Holder<int>(() => 1)), world => world.Bind("work", () => new Holder<float>(() => 1)));
            Loses("that cannot be saved", world => world.Bind("work", () => new Holder<HashSet<string>>(() => new(StringComparer.OrdinalIgnoreCase))));
            Loses("that cannot be saved", world => world.Bind("work", () => new Holder<Link>(() => new Link().Loop())));
        }

        public static void SetsAndQueuesComeBack()
        {
            using var scene = new Scene("task work\ntree main { work }");
            scene.World.Bind("work", () => new Holder<(HashSet<string>, Queue<char>, decimal[], bool)>(() => (new() { "a" }, new("xy"), new[] { 1.5m }, true)));
            scene.Spawn();
            scene.Step("+");
            ulong hash = scene.World.Hash();
            Expect.Items(scene.World.Restore(scene.World.Save()));
            Expect.Equal(scene.World.Hash(), hash);
            scene.Step("");
        }

        public static void AnObjectThatIsHeldTwiceIsStillOneAfterALoad()
        {
            using var scene = new Scene("task work\ntree main { work }");
            scene.World.Bind<Ladder>("work");
            scene.Spawn();
            scene.Step("True");
            (byte[] save, ulong hash) = (scene.World.Save(), scene.World.Hash());
            Expect.That(save.Length < 2000, $"each rung to be saved once, but the save has {save.Length} bytes");
            Expect.Items(scene.World.Restore(save));
            Expect.Equal(scene.World.Hash(), hash);
            scene.Step("True");
        }

        public static void EntitiesAreFoundInListsWorldVariablesAndPosts()
        {
            const string Text = "struct mark { far: float, who: entity }\nvar all: list<mark, 2>\nworld var king: entity\nevent hit(by: entity)\ntree main { idle }";
            using Scene first = new(Text), second = new(Text);
            (Agent ann, Thing[] things, var asked) = (first.Spawn(), new Thing[] { new("a"), new("b"), new("c") }, new List<string>());
            ann.Set("all", new[] { new Dictionary<string, object> { ["far"] = -1.5f, ["who"] = things[0] } }.ToArray<object>());
            first.World.Set("king", things[1]);
            ann.Post("hit", things[2]);
            second.World.Load(second.Brain);
            second.World.Restore(first.World.Save(NameOf), name =>
            {
                asked.Add(name);
                return new Thing(name);
            });
            Expect.Items(asked.OrderBy(name => name), "a", "b", "c", "scene");
            GC.KeepAlive(things);
        }

        public static void ADamagedSaveChangesNothing()
        {
            using Scene scene = Hunting(out _);
            Agent agent = scene.Spawn();
            scene.Skip(1);
            (byte[] save, ulong hash) = (scene.World.Save(), scene.World.Hash());
            for (int i = 0; i < save.Length; i++)
            {
                byte[] flipped = save.ToArray();
                flipped[i] ^= 0x10;
                Expect.Refusal(ErrorCode.Format, "cannot restore", () => scene.World.Restore(i % 2 == 0 ? flipped : save.Take(i).ToArray()));
            }
            Expect.Refusal(ErrorCode.Format, "", () => scene.World.RestoreAgent(save));
            Expect.That(agent.IsAlive && scene.World.Hash() == hash);
        }

        // The sample is the save of FieldsSurviveASaveAtEveryStep, after six steps.
        public static void Format1StillOpens()
        {
            using Scene scene = Hunting(out Thing hare);
            string path = Path.Combine(Program.Repository, "dotnet/Tests/format-1.base64");
            Expect.Items(scene.World.Restore(Convert.FromBase64String(File.ReadAllText(path)), name => name == "scene" ? scene : hare));
            scene.World.Step(0.1);
            Expect.Equal(scene.Words(), "resume hare 5 Tired 5 1,2,3,4,5 5,4,3,2,1 hare=5 10 00:00:05 5");
        }

        private static Scene Hunting(out Thing hare)
        {
            var scene = new Scene(Rounds);
            var shared = new Random();
            scene.World.Bind("hunt", () => new Hunt(shared));
            scene.World.Load(scene.Brain);
            hare = new Thing("hare");
            return scene;
        }

        private enum Mood { Fresh, Tired }

        [Serializable]
        private sealed class Link
        {
            public int weight;
            public Link? next;

            public Link Loop() => next = this;
        }

        private sealed class Hunt : Leaf
        {
            private readonly Random injected;
            private readonly List<int> steps = new();
            private readonly Stack<long> stack = new();
            private readonly Dictionary<Thing, float> seen = new();
            private readonly Link link = new();
            [NonSerialized] private readonly object scratch = new();
            private readonly Thing? prey = null;
            private Scene? scene;
            private Vector3 at;
            private TimeSpan spent;
            private Mood mood;
            private int? count;

            public Hunt(Random injected) => this.injected = injected;

            public override void OnAwake() => scene = Owner<Scene>();

            public override void OnResume() => scene!.Say("resume");

            public override Status OnUpdate()
            {
                count = (count ?? 0) + 1;
                steps.Add(count.Value);
                stack.Push(count.Value);
                (at.X, link.weight, spent, mood) = (at.X + 1, link.weight + 2, spent + TimeSpan.FromSeconds(1), count > 2 ? Mood.Tired : mood);
                if (prey != null)
                {
                    seen[prey] = seen.GetValueOrDefault(prey) + 1;
                }
                scene!.Say($"{prey} {count} {mood} {at.X} {string.Join(",", steps)} {string.Join(",", stack)} " +
                    $"{string.Join(",", seen.Select(pair => $"{pair.Key}={pair.Value}"))} {link.weight} {spent} {(injected != null && scratch != null ? count : 0)}");
                return count % 3 == 0 ? Status.Success : Status.Running;
            }
        }

        [Serializable]
        private sealed class Rung
        {
            public Rung? left, right;
        }

        // There are 2^16 ways down it.
        private sealed class Ladder : Leaf
        {
            private readonly List<Rung> rungs = new();
            private Rung? top;

            public override void OnStart()
            {
                while (rungs.Count < 16)
                {
                    rungs.Add(top = new Rung { left = top, right = top });
                }
            }

            public override Status OnUpdate()
            {
                Scene.Say(this, $"{top == rungs.Last() && top.left == top.right}");
                return Status.Running;
            }
        }

        private sealed class Holder<T> : Leaf
        {
            [NonSerialized] private readonly Func<T> make;
            private T held = default!;

            public Holder(Func<T> make) => this.make = make;

            public override void OnStart()
            {
                held = make();
                Scene.Say(this, "+");
            }

            public override Status OnUpdate() => held != null ? Status.Running : Status.Failure;
        }
    }
}
