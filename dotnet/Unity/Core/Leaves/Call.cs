// What a leaf is given when it is called.
using System;
using System.Runtime.CompilerServices;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>A leaf that gives an answer.</summary>
    public delegate T LeafFunc<out T>(Call call);

    /// <summary>A leaf that gives none.</summary>
    public delegate void LeafAction(Call call);

    /// <summary>The end of a task's run.</summary>
    public delegate void LeafStop(Call call, StopReason reason);

    /// <summary>What a leaf is given. It is good until the leaf returns, and the compiler lets no one keep it.</summary>
    public readonly unsafe ref struct Call
    {
        private readonly Binding binding;

        internal Call(World world, Binding binding, RawCall* raw)
        {
            World = world;
            this.binding = binding;
            Raw = raw;
        }

        /// <summary>The world that is stepping.</summary>
        public World World { get; }

        /// <summary>The agent whose leaf this is.</summary>
        public Agent Agent => World.AgentAt(Raw->Agent.Index);

        /// <summary>Its handle, whose index suits a game that keeps creatures in arrays.</summary>
        public AgentId AgentId => Raw->Agent;

        /// <summary>The agent's own clock, which stands still in a pause and carries over a save.</summary>
        public TimeSpan Now => Clock.ToSpan(Raw->Now);

        /// <summary>The calling node.</summary>
        public BrainNode Node => Agent.Tree[(int)Raw->Node];

        /// <summary>Names this run of a task, for finishing it later.</summary>
        public Ticket Ticket => Native.brm_get_ticket(Raw);

        /// <summary>True in the stop of a run that a restored save replaces: free what it holds, and leave the game alone.</summary>
        public bool IsDiscarded => Raw->IsDiscarded != 0;

        internal RawCall* Raw { get; }

        internal Declaration Declaration => binding.CommonDeclaration is { } common && !World.IsReloading ? common : Agent.Tree.Source.Find(binding.Name)!;

        /// <summary>The agent's owner. In Unity, any component of it.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T Owner<T>() where T : class => World.OwnerAt(Raw->Agent.Index) as T ?? Owners.View<T>(Agent);

        /// <summary>An argument, counting from 0, as it was when the node was entered.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T Arg<T>(int index)
        {
            T value = default!;
            Codecs.Read(World, Declaration.Parameter(index), Raw->Args[index], ref value);
            return value;
        }

        /// <summary>An argument, by its parameter's name.</summary>
        public T Arg<T>(string name) => Arg<T>(Declaration.IndexOf(name));

        /// <summary>Reads an argument into <paramref name="kept"/>, whose lists are filled again and not made anew.</summary>
        public T Arg<T>(int index, ref T kept)
        {
            Codecs.Read(World, Declaration.Parameter(index), Raw->Args[index], ref kept);
            return kept;
        }

        /// <summary>An <c>out</c> parameter, counting from 0.</summary>
        public Output<T> Out<T>(int index) => new(this, index);

        /// <summary>Writes the variable that was passed for an <c>out</c> parameter, if one was.</summary>
        public void Output<T>(string name, T value) => Out<T>(Declaration.IndexOf(name)).Set(value);

        /// <summary>For <c>return call.Sleep(0.5);</c> in an update: it is not called again until then, or until <see cref="Agent.Wake"/>. Guards above it keep watch.</summary>
        public Status Sleep(double seconds) => Native.brm_sleep(Raw, Clock.FromSeconds(seconds));

        /// <inheritdoc cref="Sleep(double)"/>
        public Status Sleep(TimeSpan duration) => Native.brm_sleep(Raw, Clock.FromSpan(duration));

        /// <summary>A draw from the agent's own repeatable stream. Not for conditions or queries.</summary>
        public float Random(float low = 0, float high = 1) => Native.brm_random_between(Raw, low, high);
    }

    /// <summary>An <c>out</c> parameter of the leaf that is being called.</summary>
    public readonly unsafe ref struct Output<T>
    {
        private readonly Call call;
        private readonly int index;

        internal Output(Call call, int index)
        {
            this.call = call;
            this.index = index;
        }

        /// <summary>What the variable held when the node was entered.</summary>
        public T Initial => call.Arg<T>(index);

        /// <summary>Writes the variable that was passed, if one was.</summary>
        public void Set(T value)
        {
            call.World.NewScratch();
            call.World.Check(Native.brm_output(call.Raw, (uint)index, Codecs.Write(call.World, call.Declaration.Parameter(index), value)));
        }
    }

    internal static class Owners
    {
        public static T View<T>(Agent agent) where T : class =>
            agent.Owner as T ??
            (agent.Owner is { } owner && GameEngine.Current.Identity(owner) is { } identity ? GameEngine.Current.View(identity, typeof(T)) as T : null) ??
            throw new InvalidCastException(agent.Owner == null ? $"{agent} has no owner; give it one in Spawn()" : $"the owner {agent.Owner} is no {typeof(T).Name}, and has none");
    }
}
