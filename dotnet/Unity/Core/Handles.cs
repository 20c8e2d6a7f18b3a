// The handles of agents and of runs, laid out as in C.
using System;

namespace Bramble
{
    /// <summary>An agent's handle as plain data, for the arrays that batch calls take.</summary>
    public readonly struct AgentId : IEquatable<AgentId>
    {
        private readonly uint index, generation;

        internal AgentId(ulong bits) => (index, generation) = ((uint)bits, (uint)(bits >> 32));

        /// <summary>A small number that no other living agent of the world has. It is reused after a removal.</summary>
        public int Index => (int)index;

        internal ulong Bits => ((ulong)generation << 32) | index;

        /// <summary>Whether both name one agent.</summary>
        public static bool operator ==(AgentId a, AgentId b) => a.Equals(b);

        /// <summary>Whether they name different agents.</summary>
        public static bool operator !=(AgentId a, AgentId b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(AgentId other) => index == other.index && generation == other.generation;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is AgentId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)generation;

        /// <inheritdoc/>
        public override string ToString() => $"{index}:{generation}";
    }

    /// <summary>Names one run of one task, for <see cref="World.Finish(Ticket, Status)"/>. Keep it anywhere.</summary>
    public readonly struct Ticket : IEquatable<Ticket>
    {
#pragma warning disable CS0649 // C makes tickets
        private readonly AgentId agent;
        private readonly uint serial;
#pragma warning restore CS0649

        /// <summary>Whose run it is.</summary>
        public AgentId Agent => agent;

        /// <summary>Whether both name one run.</summary>
        public static bool operator ==(Ticket a, Ticket b) => a.Equals(b);

        /// <summary>Whether they name different runs.</summary>
        public static bool operator !=(Ticket a, Ticket b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Ticket other) => agent == other.agent && serial == other.serial;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Ticket other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (agent.GetHashCode() * 31) + (int)serial;
    }
}
