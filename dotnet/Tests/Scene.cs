// A world with one brain, and the words that its leaves say.
using System;
using System.Collections.Generic;

namespace Bramble.Tests
{
    internal sealed class Scene : IDisposable
    {
        private readonly List<string> words = new();
        private bool hasStepped;

        public Scene(string brain) => Brain = Brain.Parse(brain, "test.brain");

        public World World { get; } = new(scatter: false);

        public Brain Brain { get; }

        // For class leaves, whose agents have the scene as their owner.
        public static void Say(LeafBase leaf, string word) => leaf.Owner<Scene>().Say(word);

        public Agent Spawn(object? owner = null, string? tree = null) => World.Spawn(World.Load(Brain, tree), owner ?? this);

        public void Say(string word) => words.Add(word);

        public string Words()
        {
            string said = string.Join(" ", words);
            words.Clear();
            return said;
        }

        // The first step is at 0, and each other 100 ms later.
        public void Step(string wanted)
        {
            Skip(1);
            Expect.Equal(Words(), wanted);
        }

        public void Skip(int steps)
        {
            for (int i = 0; i < steps; i++, hasStepped = true)
            {
                World.Step(hasStepped ? 0.1 : 0);
            }
        }

        public List<BrambleException> Errors()
        {
            var errors = new List<BrambleException>();
            World.Error += errors.Add;
            return errors;
        }

        public void Dispose() => World.Dispose();
    }

    internal sealed class Thing
    {
        public Thing(string name) => Name = name;

        public string Name { get; }

        public override string ToString() => Name;
    }
}
