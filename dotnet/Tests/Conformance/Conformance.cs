// Plays the script of `bramble trace` through the public API, with each style of leaf in turn.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Bramble.Tests
{
    internal sealed class Conformance
    {
        private readonly Dictionary<string, object?> script;
        private readonly TraceLine line = new();
        private int step;

        private Conformance(Dictionary<string, object?> script) => this.script = script;

        public static IEnumerable<(string Name, Action Run)> CasesIn(IEnumerable<string> files) =>
            from file in files
            from text in File.ReadLines(file)
            let sample = Json.Members(Json.Parse(text))
            select ((string)sample["name"]!, (Action)(() => Check(sample)));

        private static void Check(Dictionary<string, object?> sample)
        {
            Brain brain = Brain.Parse((string)sample["brain"]!);
            foreach (bool usesClasses in new[] { false, true })
            {
                List<string> trace = new Conformance(Json.Members(sample, "script")).Play(brain, usesClasses);
                Expect.Equal(trace.Count, Json.Items(sample["expect"]).Count());
                foreach ((string found, object? wanted) in trace.Zip(Json.Items(sample["expect"]), (found, wanted) => (found, wanted)))
                {
                    Expect.Equal(found, wanted);
                }
            }
        }

        private List<string> Play(Brain brain, bool usesClasses)
        {
            using var world = new World((ulong)(int)script.GetValueOrDefault("seed", 0)!, scatter: false);
            foreach (Declaration leaf in brain.Declarations.Where(declared => declared.Kind >= DeclarationKind.Condition))
            {
                Bind(world, leaf, usesClasses);
            }
            Agent agent = world.Spawn(world.Load(brain, (string?)script.GetValueOrDefault("tree")));
            world.Error += error => Expect.Equal(error.InnerException, null); // some brains go wrong on purpose
            world.Noticed += line.Hear;
            agent.IsWatched = brain.Declarations.Any(declared => declared.Kind == DeclarationKind.Graph);
            var trace = new List<string>();
            for (step = 0; step < (int)script["steps"]!; step++)
            {
                ApplyScript(agent);
                world.StepTo(TimeSpan.FromMilliseconds(step * (int)script.GetValueOrDefault("step_ms", 100)!));
                trace.Add($"{step}:{line.Take()} => {agent.Status.ToString().ToLowerInvariant()}");
            }
            return trace;
        }

        private void ApplyScript(Agent agent)
        {
            foreach ((string name, object? values) in Json.Members(script, "vars"))
            {
                if (Json.Members(values).TryGetValue($"{step}", out object? value))
                {
                    agent.Set(name, value);
                }
            }
            foreach ((string name, object? posts) in Json.Members(script, "events"))
            {
                foreach (object? _ in Json.Items(posts).Where(at => step.Equals(at)))
                {
                    agent.Post(name);
                }
                if (Json.Members(posts).TryGetValue($"{step}", out object? data))
                {
                    foreach (object? fields in data as List<object?> ?? new List<object?> { data })
                    {
                        agent.PostFields(name, Json.Members(fields).Select(field => (field.Key, field.Value)).ToArray());
                    }
                }
            }
        }

        private void Bind(World world, Declaration leaf, bool usesClasses)
        {
            if (usesClasses)
            {
                world.Bind(leaf.Name, () => new ScriptedLeaf(this, leaf));
            }
            else if (leaf.Kind == DeclarationKind.Condition)
            {
                world.BindCondition(leaf.Name, call => Update(call, leaf) == Status.Success);
            }
            else if (leaf.Kind == DeclarationKind.Action)
            {
                world.BindAction(leaf.Name, call => Update(call, leaf) == Status.Success);
            }
            else
            {
                world.BindTask(leaf.Name, call => Update(call, leaf), call => line.Add(call.Node, Act.Started), Stop, call => Letter(call, leaf) != 'D');
            }
        }

        // A label on the leaf itself comes before its name.
        private object? Part(string section, Call call, Declaration leaf) =>
            (call.Node.Name == leaf.Name ? Json.Members(script, section).GetValueOrDefault(call.Node.Label) : null) ?? Json.Members(script, section).GetValueOrDefault(leaf.Name);

        private char Letter(Call call, Declaration leaf) => Part("leaves", call, leaf) is string letters ? letters[Math.Min(step, letters.Length - 1)] : ' ';

        private Status Update(Call call, Declaration leaf)
        {
            char letter = Letter(call, leaf);
            if (leaf.Kind == DeclarationKind.Condition)
            {
                return letter == 'T' ? Status.Success : Status.Failure;
            }
            Act act = letter == 'F' ? Act.Failed : letter == 'S' || leaf.Kind == DeclarationKind.Action ? Act.Succeeded : Act.Ran;
            line.Add(call.Node, act);
            return act == Act.Failed ? Status.Failure : act == Act.Succeeded ? Status.Success : call.Sleep(TimeSpan.FromMilliseconds(Part("sleep_ms", call, leaf) as int? ?? 0));
        }

        private void Stop(Call call, StopReason reason)
        {
            if (reason is not (StopReason.Succeeded or StopReason.Failed))
            {
                line.Add(call.Node, Act.Interrupted);
            }
        }

        private sealed class ScriptedLeaf : Leaf
        {
            private readonly Conformance player;
            private readonly Declaration leaf;

            public ScriptedLeaf(Conformance player, Declaration leaf) => (this.player, this.leaf) = (player, leaf);

            // The parameters of the cases' leaves, which the scripts ignore.
            public object? From { get; set; }

            public object? See { get; set; }

            public object? Safe { get; set; }

            public object? Home { get; set; }

            public object? Radius { get; set; }

            public override bool CanStart() => player.Letter(Call, leaf) != 'D';

            public override void OnStart()
            {
                if (leaf.Kind == DeclarationKind.Task)
                {
                    player.line.Add(Call.Node, Act.Started);
                }
            }

            public override Status OnUpdate() => player.Update(Call, leaf);

            public override void OnEnd() => player.Stop(Call, StopReason);
        }
    }
}
