// The objects that stand as entities, for all worlds. An id is never given out twice.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Bramble
{
    internal static class EntityTable
    {
        // Each id is six bytes long in a snapshot, which is how a save finds them.
        public const ulong First = 1_000_000_000_000, End = 1UL << 42;

        // Tells a save that this process made, whose ids still hold, from any other.
        public static readonly Guid Process = Guid.NewGuid();

        private static readonly ConditionalWeakTable<object, StrongBox<ulong>> Ids = new();
        private static readonly Dictionary<ulong, WeakReference> Objects = new();
        private static ulong next = First;
        private static int sweepAt = 1024;

        public static bool IsObjectId(ulong id) => id is >= First and < End;

        public static ulong IdOf(object? thing, bool mayAdd)
        {
            thing = thing == null ? null : GameEngine.Current.Identity(thing);
            if (thing == null)
            {
                return 0;
            }
            lock (Objects)
            {
                return Ids.TryGetValue(thing, out StrongBox<ulong>? id) ? id.Value : mayAdd ? Add(thing) : 0;
            }
        }

        public static object? Find(ulong id)
        {
            lock (Objects)
            {
                return Objects.TryGetValue(id, out WeakReference? thing) ? thing.Target : null;
            }
        }

        private static ulong Add(object thing)
        {
            if (thing.GetType().IsValueType)
            {
                throw new ArgumentException($"A {thing.GetType().Name} is a value, so it cannot be an entity. For an id, use new Entity(id).");
            }
            if (Objects.Count >= sweepAt)
            {
                foreach (ulong dead in Objects.Where(entry => !entry.Value.IsAlive).Select(entry => entry.Key).ToList())
                {
                    Objects.Remove(dead);
                }
                sweepAt = Math.Max(1024, 2 * Objects.Count);
            }
            Ids.Add(thing, new StrongBox<ulong>(next));
            Objects.Add(next, new WeakReference(thing));
            return next++;
        }
    }
}
