// Saves. None of this is for use from inside a leaf.
using System;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class World
    {
        internal Saver? Saver { get; private set; }

        internal Loader? Loader { get; private set; }

        /// <summary>Saves every agent, group and shared variable, with the fields of class leaves.</summary>
        /// <param name="nameOf">
        /// Gives a lasting name for one of the game's objects: an owner, or an entity that a brain or
        /// a leaf holds. An object without one can be found again only by this process.
        /// </param>
        public byte[] Save(Func<object, string?>? nameOf = null) => WithSaver(nameOf, saver => saver.Save(null));

        /// <summary>Saves one agent, for <see cref="RestoreAgent"/> in any world.</summary>
        public byte[] SaveAgent(Agent agent, Func<object, string?>? nameOf = null) =>
            agent.World == this ? WithSaver(nameOf, saver => saver.Save(agent)) : throw new ArgumentException("The agent is of another world.", nameof(agent));

        /// <summary>
        /// Replaces the agents, groups and shared variables with a save's. Bind the leaves, load the
        /// brains, which may have been edited, and make the game's objects first. If it is refused,
        /// nothing changes. An <see cref="Agent"/> that has the saved handle and owner stays good.
        /// </summary>
        /// <param name="save">From <see cref="Save(Func{object, string})"/>.</param>
        /// <param name="find">Gives today's object for a name, or null.</param>
        /// <returns>What could not be kept.</returns>
        public IReadOnlyList<Loss> Restore(byte[] save, Func<string, object?>? find = null) => Restore(save, find, null, out _);

        /// <summary>Adds the agent of <see cref="SaveAgent"/>. What cannot be kept goes to <see cref="Log"/>.</summary>
        public Agent RestoreAgent(byte[] save, Func<string, object?>? find = null, Group? group = null)
        {
            Restore(save, find, group ?? CommonGroup, out Agent? agent);
            return agent!;
        }

        /// <summary>A hash of all that decides what agents will do, for finding where two runs part. It costs as much as a save.</summary>
        public ulong Hash() => WithSaver(null, saver => saver.Hash());

        private T WithSaver<T>(Func<object, string?>? nameOf, Func<Saver, T> work)
        {
            using var scope = Enter();
            BetweenSteps();
            try
            {
                return work(Saver = new Saver(this, nameOf));
            }
            finally
            {
                Saver = null;
            }
        }

        // With a group, it restores one agent into that group. Without one, it restores the whole world.
        private IReadOnlyList<Loss> Restore(byte[] save, Func<string, object?>? find, Group? group, out Agent? agent)
        {
            using var scope = Enter();
            BetweenSteps();
            Loader = new Loader(this, SaveFile.Read(save), find, group);
            List<Loss> lost = losses = new List<Loss>();
            try
            {
                agent = Loader.Load();
                now = Native.brm_now(Pointer);
                return lost;
            }
            finally
            {
                (Loader, losses) = (null, null);
            }
        }
    }
}
