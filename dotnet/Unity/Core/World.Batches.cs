// Calls that cross into C once for many agents.
using System;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class World
    {
        /// <summary>Takes the place of callbacks, for leaves whose starts and stops the game reads after a step.</summary>
        public CallQueue Queue { get; }

        /// <summary>
        /// Writes a variable for many agents, a value for each. If any agent or value is refused,
        /// nothing is written. Not from inside a leaf.
        /// </summary>
        public void Set<T>(Variable<T> variable, ReadOnlySpan<AgentId> agents, ReadOnlySpan<T> values)
        {
            if (agents.Length != values.Length)
            {
                throw new ArgumentException($"There are {agents.Length} agents, but {values.Length} values.", nameof(values));
            }
            using var scope = Enter();
            BrainType shared = FirstDeclaration(variable.Key, DeclarationKind.Variable).Type;
            uint id = VariableId(variable.Key);
            fixed (AgentId* first = &MemoryMarshal.GetReference(agents))
            {
                if (Codec<T>.Instance.SetMany(this, first, id, values) is { } result)
                {
                    Check(result);
                    return;
                }
                RawValue* raw = NewScratch().Take<RawValue>(values.Length);
                for (int i = 0; i < values.Length; i++)
                {
                    raw[i] = Codecs.Write(this, Find(first[i])?.Find(variable.Key, DeclarationKind.Variable).Type ?? shared, MemoryMarshal.GetReference(values.Slice(i)));
                }
                Check(Native.brm_set_many(Pointer, first, (uint)values.Length, id, Kind.None, raw));
            }
        }

        /// <summary>Ends a task on its agent's next step. The ticket of a run that is over changes nothing.</summary>
        public void Finish(Ticket ticket, Status result = Status.Success) => Finish(new ReadOnlySpan<Ticket>(&ticket, 1), result);

        /// <summary>Ends many tasks in one call.</summary>
        public void Finish(ReadOnlySpan<Ticket> tickets, Status result = Status.Success)
        {
            if (result != Status.Success && result != Status.Failure)
            {
                throw new ArgumentOutOfRangeException(nameof(result), "A task finishes with Success or Failure.");
            }
            if (IsDisposed)
            {
                return; // every run is over
            }
            using var scope = Enter();
            fixed (Ticket* first = &MemoryMarshal.GetReference(tickets))
            {
                Check(Native.brm_finish_many(Pointer, first, (uint)tickets.Length, result));
            }
        }
    }
}
