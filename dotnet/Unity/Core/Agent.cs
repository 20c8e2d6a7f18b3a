// An agent, and what a game can ask of it or do to it.
using System;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>One creature's running copy of a tree or graph. From inside a leaf, changes to it take effect when the step ends.</summary>
    public sealed unsafe partial class Agent : Blackboard
    {
        private BrainTree? tree;
        private bool isWatched;

        internal Agent(World world, object? owner, BrainTree? tree)
        {
            (World, Owner, this.tree) = (world, owner, tree);
            Serial = world.NextSerial();
        }

        /// <summary>The world that it lives in.</summary>
        public World World { get; }

        /// <summary>The game's object for it, from <see cref="World.Spawn"/>.</summary>
        public object? Owner { get; }

        /// <summary>Its handle, for batch calls.</summary>
        public AgentId Id { get; internal set; }

        /// <summary>What its brain calls <c>self</c>: its owner or, without one, the agent.</summary>
        public Entity Entity => Entity.Of(Owner ?? this);

        /// <summary>False once it is removed, left out of a restored save, or its world is disposed.</summary>
        public bool IsAlive { get; internal set; }

        /// <summary>What it runs. Setting it restarts the agent, and keeps the variables that both brains have.</summary>
        public BrainTree Tree
        {
            get => tree != null && !IsChangingTree ? tree : AskForTree();
            set
            {
                using var scope = World.Enter();
                uint id = World.IdOf(value);
                IsChangingTree = true;
                World.ReviewLater(this);
                World.Check(Native.brm_set_tree(World.Pointer, Handle, id));
            }
        }

        /// <summary>The group that it is in.</summary>
        public Group Group
        {
            get => World.GroupFor(Describe().Group.Bits);
            set => Order(Group.HandleIn(World, value).Bits, (world, agent, group) => Native.brm_join(world, agent, group));
        }

        /// <summary>While it is paused its clock stands still and its posts wait.</summary>
        public bool IsPaused
        {
            get => Describe().IsPaused != 0;
            set => Order(value, (world, agent, pauses) => pauses ? Native.brm_pause(world, agent) : Native.brm_resume(world, agent));
        }

        /// <summary>Level of detail: it is stepped only this often, and loses no event. Zero is every step.</summary>
        public TimeSpan Interval
        {
            get => Clock.ToSpan(Describe().Interval);
            set => Order(Clock.FromSpan(value), (world, agent, interval) => Native.brm_set_interval(world, agent, interval));
        }

        /// <summary>Whether <see cref="World.Noticed"/> hears what it does.</summary>
        public bool IsWatched
        {
            get => isWatched;
            set
            {
                using var scope = World.Enter();
                World.Check(Native.brm_watch(World.Pointer, World.Observer(), Handle, Native.Bool(value)));
                isWatched = value;
            }
        }

        /// <summary>Its tree's status after the latest step. Not from inside a leaf.</summary>
        public Status Status => StatusAt(0);

        // Tells agents apart in queued calls, where a load may have given two of them one handle.
        internal int Serial { get; }

        // The objects of its class leaves.
        internal List<LeafSlot>? Leaves { get; set; }

        internal Body? CreatureBody { get; set; }

        internal bool IsChangingTree { get; set; }

        internal ulong Handle => IsAlive ? Id.Bits : throw new BrambleException(ErrorCode.Stale, $"{this} is gone");

        private protected override World Home => World;

        /// <summary>Whether the first node with that label or name is running. Not from inside a leaf.</summary>
        public bool IsRunning(string labelOrName) =>
            StatusAt(Tree.Find(labelOrName)?.Index ?? throw new BrambleException(ErrorCode.NotFound, $"`{Tree}` has no node `{labelOrName}`")) == Status.Running;

        /// <summary>Adds to an int, a float, a vec3 or a duration. Adds made in one step all count.</summary>
        public void Add<T>(Variable<T> variable, T amount)
        {
            using var scope = World.Enter();
            uint id = Prepare(variable, amount, out RawValue raw);
            World.Check(Native.brm_add(World.Pointer, Handle, id, raw));
        }

        /// <summary>Has its sleeping tasks updated on the next step.</summary>
        public void Wake() => Order(0, (world, agent, _) => Native.brm_wake(world, agent));

        /// <summary>Makes its next step a beat of every period, so that it thinks again at once.</summary>
        public void Rethink() => Order(0, (world, agent, _) => Native.brm_rethink(world, agent));

        /// <summary>Stops what it is running, until it is restarted or given another tree.</summary>
        public void Stop() => Order(0, (world, agent, _) => Native.brm_stop(world, agent));

        /// <summary>Stops what it is running, and enters its tree afresh. Its variables are kept.</summary>
        public void Restart() => Order(0, (world, agent, _) => Native.brm_restart(world, agent));

        /// <summary>Puts its beats at this share of each period, from 0 up to 1.</summary>
        public void SetPhase(float share) => Order(share, (world, agent, phase) => Native.brm_set_phase(world, agent, phase));

        /// <summary>Stops what it is running, and frees it. It does nothing if the agent is gone.</summary>
        public void Remove()
        {
            if (IsAlive)
            {
                using var scope = World.Enter();
                World.ReviewLater(this);
                ErrorCode result = Native.brm_remove(World.Pointer, Handle);
                World.Check(result == ErrorCode.Stale ? ErrorCode.None : result);
            }
        }

        /// <inheritdoc/>
        public override string ToString() => Owner?.ToString() ?? $"{tree?.Name ?? "agent"} {Id.Index}";

        // Its own brain's declaration comes first, since two brains may give one name different types.
        internal override Declaration Find(Name name, DeclarationKind kind) =>
            Tree.Source.Find(name) is { } own && own.Kind == kind ? own : base.Find(name, kind);

        internal void FinishTreeChange()
        {
            AskForTree();
            IsChangingTree = false;
        }

        private protected override ErrorCode Read(uint variable, RawValue* value) => Native.brm_get(World.Pointer, Handle, variable, value);

        private protected override ErrorCode Write(uint variable, RawValue value) => Native.brm_set(World.Pointer, Handle, variable, value);

        private protected override ErrorCode Send(uint id, RawValue* data, uint count) => Native.brm_post(World.Pointer, Handle, id, data, count);

        private void Order<T>(T argument, Func<IntPtr, ulong, T, ErrorCode> give)
        {
            using var scope = World.Enter();
            World.Check(give(World.Pointer, Handle, argument));
        }

        private Status StatusAt(int node)
        {
            using var scope = World.Enter();
            Status status;
            World.Check(Native.brm_get_status(World.Pointer, Handle, (uint)node, &status));
            return status;
        }

        private RawAgentInfo Describe()
        {
            using var scope = World.Enter();
            var info = new RawAgentInfo { Size = (IntPtr)sizeof(RawAgentInfo) };
            World.Check(Native.brm_describe_agent(World.Pointer, Handle, &info));
            return info;
        }

        // C refuses to answer inside another agent's leaf. No change of tree has been made by then, so the known tree stands.
        private BrainTree AskForTree()
        {
            using var scope = World.Enter();
            var info = new RawAgentInfo { Size = (IntPtr)sizeof(RawAgentInfo) };
            ErrorCode result = Native.brm_describe_agent(World.Pointer, Id.Bits, &info);
            World.Check(tree == null ? result : ErrorCode.None);
            return tree = result == ErrorCode.None && IsAlive ? World.TreeAt(info.Tree) : tree!;
        }
    }
}
