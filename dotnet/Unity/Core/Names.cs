// The names of a brain's variables, events and leaves.
using System;
using System.Collections.Concurrent;
using System.Threading;

namespace Bramble
{
    /// <summary>A variable's name and type. It belongs to no world, so keep it in a static field.</summary>
    public readonly struct Variable<T>
    {
        private readonly Name? key;

        /// <summary>Names a variable, as the brain spells it.</summary>
        public Variable(string name) => key = Bramble.Name.Of(name);

        /// <summary>As the brain spells it.</summary>
        public string Name => Key.Text;

        internal Name Key => key ?? throw new InvalidOperationException("This Variable has no name; make it with its constructor.");

        /// <inheritdoc/>
        public override string ToString() => key?.Text ?? "";
    }

    /// <summary>
    /// Gives the brain's name for a leaf class, a field or an enum's member. Without it, names match
    /// whatever their capitals and underscores: <c>RunAway</c> is <c>run_away</c>.
    /// </summary>
    [AttributeUsage(AttributeTargets.Class | AttributeTargets.Field)]
    public sealed class BrainNameAttribute : Attribute
    {
        /// <summary>Takes the name as the brain spells it.</summary>
        public BrainNameAttribute(string name) => Name = name;

        /// <summary>As the brain spells it.</summary>
        public string Name { get; }
    }

    // A name from a brain, with a small number by which worlds index their tables.
    internal sealed class Name
    {
        private static readonly ConcurrentDictionary<string, Name> All = new();
        private static int count;

        private Name(string text) => (Text, Number) = (text, Interlocked.Increment(ref count));

        public string Text { get; }

        public int Number { get; }

        public static Name Of(string name) => All.GetOrAdd(name ?? throw new ArgumentNullException(nameof(name)), text => new Name(text));
    }
}
