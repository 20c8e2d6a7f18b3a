// Leaves whose calls the game reads after a step.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>What happened to a queued leaf.</summary>
    public enum QueuedKind
    {
        /// <summary>A task has started.</summary>
        Start,
        /// <summary>The run with that ticket is over. One follows each start or resume.</summary>
        Stop,
        /// <summary>In place of a start, for a run that a save brought back.</summary>
        Resume,
        /// <summary>The running task's agent was paused.</summary>
        Pause,
        /// <summary>It goes on again.</summary>
        Unpause,
        /// <summary>An action was done.</summary>
        Action,
    }

    /// <summary>
    /// Leaves that make no call into C#. Their starts and stops wait here, and the game reads them
    /// all after a step: <c>foreach (QueuedCall call in world.Queue.Drain())</c>.
    /// </summary>
    public sealed unsafe class CallQueue
    {
        private QueuedLeaf[] leaves = Array.Empty<QueuedLeaf>();
        private int leafCount;

        // Agents that have gone, whose last calls are waiting or have just been drained.
        private Dictionary<int, Agent> removed = new(), removedBefore = new();

        internal CallQueue(World world) => World = world;

        internal World World { get; }

        internal int Drains { get; private set; }

        /// <summary>Binds a <c>task</c> that never declines, and sleeps until its ticket is finished.</summary>
        public QueuedLeaf BindTask(string name) => Bind(name, DeclarationKind.Task);

        /// <summary>Binds an <c>action</c> that always succeeds.</summary>
        public QueuedLeaf BindAction(string name) => Bind(name, DeclarationKind.Action);

        /// <summary>The calls since the last drain, oldest first. They are good until the next.</summary>
        public QueuedCalls Drain()
        {
            using var scope = World.Enter();
            uint count;
            RawQueuedCall* calls = Native.brm_drain_calls(World.NativeQueue(), &count);
            Drains++;
            (removed, removedBefore) = (removedBefore, removed);
            removed.Clear();
            return new QueuedCalls(this, calls, (int)count);
        }

        internal QueuedLeaf LeafAt(int number) => leaves[number];

        internal void Remember(Agent agent)
        {
            if (leafCount > 0)
            {
                removed[agent.Serial] = agent;
            }
        }

        internal Agent AgentOf(AgentId id, int serial) =>
            World.Find(id) is { } living && living.Serial == serial ? living : removed.TryGetValue(serial, out Agent? gone) ? gone : removedBefore[serial];

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void RequireCurrent(int drains)
        {
            if (drains != Drains || World.IsDisposed)
            {
                Refuse();
            }
        }

        private static void Refuse() => throw new InvalidOperationException("These calls are gone: the queue has been drained again, or its world disposed.");

        private QueuedLeaf Bind(string name, DeclarationKind kind)
        {
            var binding = new QueueBinding(name, kind, leafCount);
            World.Add(binding);
            Tables.Store(ref leaves, leafCount, new QueuedLeaf(binding));
            return leaves[leafCount++];
        }

        private sealed class QueueBinding : Binding
        {
            private readonly uint number;

            public QueueBinding(string signature, DeclarationKind kind, int number) : base(signature, kind) => this.number = (uint)number;

            public override ErrorCode Attach(World world, byte* signature) =>
                Kind == DeclarationKind.Task
                    ? Native.brm_bind_queued_task(world.Pointer, signature, world.NativeQueue(), number)
                    : Native.brm_bind_queued_action(world.Pointer, signature, world.NativeQueue(), number);
        }
    }

    /// <summary>A leaf of a <see cref="CallQueue"/>, by which the game knows its calls.</summary>
    public sealed class QueuedLeaf
    {
        internal QueuedLeaf(Binding binding) => Binding = binding;

        /// <summary>As the brain spells it.</summary>
        public string Name => Binding.Name.Text;

        internal Binding Binding { get; }

        /// <inheritdoc/>
        public override string ToString() => Name;
    }

    /// <summary>What one drain gave.</summary>
    public unsafe ref struct QueuedCalls
    {
        private readonly CallQueue queue;
        private readonly RawQueuedCall* calls;
        private readonly int drains;
        private int next;

        internal QueuedCalls(CallQueue queue, RawQueuedCall* calls, int count)
        {
            this.queue = queue;
            this.calls = calls;
            (drains, next, Count) = (queue.Drains, 0, count);
        }

        /// <summary>How many calls there are.</summary>
        public int Count { get; }

#pragma warning disable CS1591 // these are for the compiler's `foreach`
        public readonly QueuedCall Current => next > 0 && next <= Count ? new QueuedCall(queue, calls + next - 1, drains) : throw new InvalidOperationException();

        public readonly QueuedCalls GetEnumerator() => this;

        public bool MoveNext() => ++next <= Count;
#pragma warning restore CS1591
    }

    /// <summary>One call that a queued leaf would have had.</summary>
    public readonly unsafe ref struct QueuedCall
    {
        private readonly CallQueue queue;
        private readonly RawQueuedCall* raw;
        private readonly int drains;

        internal QueuedCall(CallQueue queue, RawQueuedCall* raw, int drains)
        {
            this.queue = queue;
            this.raw = raw;
            this.drains = drains;
        }

        /// <summary>What happened.</summary>
        public QueuedKind Kind => Keep(Raw->Kind);

        /// <summary>Which leaf it was.</summary>
        public QueuedLeaf Leaf => queue.LeafAt(Raw->Leaf);

        /// <summary>Names the task's run, for <see cref="World.Finish(Ticket, Status)"/>.</summary>
        public Ticket Ticket => Keep(Raw->Ticket);

        /// <summary>The caller's handle, whose index suits a game that keeps creatures in arrays.</summary>
        public AgentId AgentId => Keep(Raw->Ticket.Agent);

        /// <summary>The caller, which may have been removed since.</summary>
        public Agent Agent => queue.AgentOf(AgentId, (int)Raw->User);

        /// <summary>Of a stop.</summary>
        public StopReason Reason => Keep(Raw->Reason);

        /// <summary>True for the stop of a run that a restored save replaced.</summary>
        public bool IsDiscarded => Keep(Raw->IsDiscarded) != 0;

        private RawQueuedCall* Raw
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                queue.RequireCurrent(drains);
                return raw;
            }
        }

        private Declaration Declaration =>
            Leaf.Binding.CommonDeclaration ?? queue.World.TreeAt(Raw->Tree).Source.Find(Leaf.Binding.Name) ??
            throw new BrambleException(ErrorCode.NotFound, $"`{Leaf}` has been edited away since this call; drain the queue before a reload");

        /// <inheritdoc cref="Call.Owner"/>
        public T Owner<T>() where T : class => Owners.View<T>(Agent);

        /// <summary>An argument of a start, a resume or an action, counting from 0.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T Arg<T>(int index)
        {
            T value = default!;
            return Arg(index, ref value);
        }

        /// <inheritdoc cref="Call.Arg{T}(string)"/>
        public T Arg<T>(string name) => Arg<T>(Declaration.IndexOf(name));

        /// <inheritdoc cref="Call.Arg{T}(int, ref T)"/>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T Arg<T>(int index, ref T kept)
        {
            if ((uint)index >= (uint)Raw->ArgCount)
            {
                Refuse(index);
            }
            Codecs.Read(queue.World, Declaration.Parameter(index), raw->Args[index], ref kept);
            return Keep(kept);
        }

        private void Refuse(int index) => throw new ArgumentOutOfRangeException(nameof(index), $"This {Kind} of `{Leaf}` has {raw->ArgCount} arguments.");

        // The memory is the world's, whose finalizer must not run until it has been read.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private T Keep<T>(T value)
        {
            GC.KeepAlive(queue);
            return value;
        }
    }
}
