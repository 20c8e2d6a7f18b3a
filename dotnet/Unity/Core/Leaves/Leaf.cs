// The base classes of a game's leaves.
using System;

namespace Bramble
{
    /// <summary>
    /// What all leaf classes share. An agent has one object for each node, made when that is first
    /// entered. The node's arguments are put in the fields of the same names before each run.
    /// </summary>
    public abstract unsafe class LeafBase
    {
        private protected LeafBase()
        {
        }

        /// <summary>The agent whose leaf this is.</summary>
        public Agent Agent => Slot?.Agent ?? throw new InvalidOperationException("A leaf has no agent until OnAwake().");

        /// <summary>The agent's world.</summary>
        public World World => Agent.World;

        /// <summary>The call that is being made, from inside any of the methods here.</summary>
        public Call Call => IsBeingCalled
            ? new Call(World, Slot!.Binding, Slot.Raw)
            : throw new InvalidOperationException($"{GetType().Name} can do that only while Bramble is calling it.");

        /// <summary>The agent's own clock, which stands still in a pause and carries over a save.</summary>
        public TimeSpan Now => Call.Now;

        /// <summary>In <see cref="OnEnd"/>, why the run ended.</summary>
        public StopReason StopReason { get; internal set; }

        internal LeafSlot? Slot { get; set; }

        internal bool IsBeingCalled => Slot != null && Slot.Raw != null;

        // Why a run cannot be saved, if it never can.
        internal virtual string? Unsavable => null;

        /// <summary>The agent's owner. In Unity, any component of it.</summary>
        public T Owner<T>() where T : class => Owners.View<T>(Agent);

        /// <summary>Called once, before anything else: the place to look things up. After a load, saved fields are set next.</summary>
        public virtual void OnAwake()
        {
        }

        /// <summary>May decline, which fails the node and disturbs no running branch. It must not affect the game.</summary>
        public virtual bool CanStart() => true;

        /// <summary>Called when a run begins.</summary>
        public virtual void OnStart()
        {
        }

        /// <summary>Called in place of <see cref="OnStart"/> on a run that a save brought back, with its fields as they were.</summary>
        public virtual void OnResume()
        {
        }

        /// <summary>Called when a running task's agent is paused, and when it goes on.</summary>
        public virtual void OnPause(bool paused)
        {
        }

        /// <summary>Follows every start exactly once, however the run ends.</summary>
        public virtual void OnEnd()
        {
        }

        internal abstract Status Update();

        // Before OnEnd().
        internal virtual void Cancel()
        {
        }

        /// <summary>For <c>return Sleep(0.5);</c> in an update: it is not called again until then, or until <see cref="Agent.Wake"/>.</summary>
        protected Status Sleep(double seconds) => Call.Sleep(seconds);

        /// <inheritdoc cref="Sleep(double)"/>
        protected Status Sleep(TimeSpan duration) => Call.Sleep(duration);
    }

    /// <summary>A task, an action or a condition, as the brain declares it.</summary>
    public abstract class Leaf : LeafBase
    {
        /// <summary>Called in the step of the start and, while it returns Running, in each later one. Only a task may run on.</summary>
        public virtual Status OnUpdate() => Status.Success;

        internal sealed override Status Update() => OnUpdate();
    }

    /// <summary>A custom node around one child. If it has an <see cref="LeafBase.OnEnd"/>, rivals are stopped before it is entered.</summary>
    public abstract class DecoratorLeaf : LeafBase
    {
        /// <summary>On entry. Running enters the child, and anything else ends the node without it.</summary>
        public virtual Status OnBefore() => Status.Running;

        /// <summary>On each later step, before the child. Anything but Running stops the child and ends the node.</summary>
        public virtual Status OnUpdate() => Status.Running;

        /// <summary>When the child has ended. Returns the node's result, or Running to run the child again.</summary>
        public virtual Status OnAfter(Status childResult) => childResult;

        internal sealed override Status Update() => OnUpdate();
    }

    /// <summary>A custom node that runs its children one at a time, in an order of its own.</summary>
    public abstract class CompositeLeaf : LeafBase
    {
        /// <summary>Called on entry and whenever a child ends. Sets <paramref name="child"/> and returns Running, or returns the node's result.</summary>
        /// <param name="child">On the way in, the child that has ended; on the way out, the one to enter.</param>
        /// <param name="childCount">How many there are.</param>
        /// <param name="result">How that child ended; Ready on entry.</param>
        public abstract Status Choose(ref int child, int childCount, Status result);

        /// <summary>On each later step, before the child. Anything but Running stops the child and ends the node.</summary>
        public virtual Status OnUpdate() => Status.Running;

        internal sealed override Status Update() => OnUpdate();
    }
}
