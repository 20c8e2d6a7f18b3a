// A group of agents.
using System;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>Agents that share <c>group</c> variables, and can be posted to together.</summary>
    public sealed unsafe class Group : Blackboard
    {
        internal Group(World world, ulong handle) => (World, Handle) = (world, handle);

        /// <summary>The world that made it.</summary>
        public World World { get; }

        internal ulong Handle { get; }

        private protected override World Home => World;

        /// <summary>Sends its members back to the common group. Not from inside a leaf.</summary>
        public void Destroy()
        {
            using var scope = World.Enter();
            World.Check(Native.brm_group_destroy(World.Pointer, Handle));
            World.Forget(this);
        }

        // The handle of an agent and of a group have one layout.
        internal static AgentId HandleIn(World world, Group? group) =>
            group == null ? default : group.World == world ? new AgentId(group.Handle) : throw new ArgumentException("The group is of another world.", nameof(group));

        private protected override ErrorCode Read(uint variable, RawValue* value) => Native.brm_group_get(World.Pointer, Handle, variable, value);

        private protected override ErrorCode Write(uint variable, RawValue value) => Native.brm_group_set(World.Pointer, Handle, variable, value);

        private protected override ErrorCode Send(uint id, RawValue* data, uint count) => Native.brm_post_group(World.Pointer, Handle, id, data, count);
    }
}
