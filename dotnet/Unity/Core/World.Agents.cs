// The world's agents and groups.
using System;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class World
    {
        private readonly List<Agent> toReview = new();
        private readonly Dictionary<ulong, Group> groups = new();

        // By index. Owners have their own table, so that a leaf which wants only that touches no Agent.
        private Agent?[] agents = Array.Empty<Agent?>();
        private OwnerCell[] owners = Array.Empty<OwnerCell>();
        private int serials;

        /// <summary>The group in which agents start.</summary>
        public Group CommonGroup { get; }

        /// <summary>How many agents are alive.</summary>
        public int AgentCount { get; private set; }

        /// <summary>The living agents, in the order in which they are stepped.</summary>
        public IEnumerable<Agent> Agents
        {
            get
            {
                for (int i = 0; i < agents.Length; i++)
                {
                    if (agents[i] is { } agent)
                    {
                        yield return agent;
                    }
                }
            }
        }

        /// <summary>Adds an agent, which begins on the next step. A leaf may call this too.</summary>
        /// <param name="tree">What it runs.</param>
        /// <param name="owner">The game's object for it. Its leaves are given this, and its brain calls it <c>self</c>.</param>
        /// <param name="group">Default: the common group.</param>
        /// <param name="seed">Decides its random draws and its phase. Default: its place in the order of spawning.</param>
        /// <param name="delay">How long it waits before it begins.</param>
        public Agent Spawn(BrainTree tree, object? owner = null, Group? group = null, ulong seed = 0, TimeSpan delay = default)
        {
            using var scope = Enter();
            if (owner is ValueType and not Entity)
            {
                throw new ArgumentException("An owner is an object or an Entity. For an id, use new Entity(id).", nameof(owner));
            }
            var agent = new Agent(this, owner, tree);
            var def = new RawAgentDef
            {
                Size = (IntPtr)sizeof(RawAgentDef),
                Tree = IdOf(tree),
                User = (IntPtr)agent.Serial,
                Group = Group.HandleIn(this, group),
                Seed = seed,
                FirstStep = delay > TimeSpan.Zero ? now + Clock.FromSpan(delay) : 0,
            };
            ulong handle;
            Check(Native.brm_spawn(Pointer, &def, &handle));
            Register(agent, new AgentId(handle));
            return agent;
        }

        /// <summary>The living agent with that handle, or null.</summary>
        public Agent? Find(AgentId id) => (uint)id.Index < (uint)agents.Length && agents[id.Index] is { } agent && agent.Id == id ? agent : null;

        /// <summary>Makes a group. Not from inside a leaf.</summary>
        public Group CreateGroup()
        {
            using var scope = Enter();
            ulong handle;
            Check(Native.brm_group_create(Pointer, &handle));
            return GroupFor(handle);
        }

        internal Agent AgentAt(int index) => agents[index]!;

        internal object? OwnerAt(int index) => owners[index].Owner;

        internal int NextSerial() => ++serials;

        internal Group GroupFor(ulong handle) => groups.TryGetValue(handle, out Group? group) ? group : groups[handle] = new Group(this, handle);

        internal void Forget(Group group) => groups.Remove(group.Handle);

        // From inside a leaf, C removes an agent or changes its tree only later.
        internal void ReviewLater(Agent agent)
        {
            toReview.Add(agent);
            hasDeferredWork = true;
        }

        internal void Register(Agent agent, AgentId id)
        {
            if (id.Index < agents.Length && agents[id.Index] is { } old && old != agent)
            {
                Unregister(old);
            }
            AgentCount += agent.IsAlive ? 0 : 1;
            (agent.Id, agent.IsAlive) = (id, true);
            Tables.Store(ref agents, id.Index, agent);
            Tables.Store(ref owners, id.Index, new OwnerCell { Owner = agent.Owner });
        }

        internal void Unregister(Agent agent)
        {
            if (!agent.IsAlive)
            {
                return;
            }
            (agents[agent.Id.Index], owners[agent.Id.Index]) = (null, default);
            (agent.IsAlive, agent.Leaves) = (false, null);
            AgentCount--;
            Queue.Remember(agent);
            if (agent.IsRecorded)
            {
                ReviewLater(agent);
            }
        }

        private void UnregisterAll()
        {
            foreach (Agent agent in Agents)
            {
                Unregister(agent);
            }
            toReview.Clear();
        }

        private void ReviewAgents()
        {
            for (int i = 0; i < toReview.Count; i++)
            {
                Agent agent = toReview[i];
                if (agent.IsAlive && Native.brm_is_alive(Pointer, agent.Id.Bits) == 0)
                {
                    Unregister(agent);
                }
                if (!agent.IsAlive)
                {
                    agent.ForgetRecord(native.Recorder);
                }
                else if (agent.IsChangingTree)
                {
                    agent.FinishTreeChange();
                }
            }
            toReview.Clear();
        }

        // Unlike an array of object, an array of these needs no check of its type.
        private struct OwnerCell
        {
            public object? Owner;
        }
    }
}
