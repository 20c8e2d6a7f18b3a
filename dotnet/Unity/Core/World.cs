// Making, stepping and disposing a world. The World.*.cs files have the rest.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>
    /// A crowd of agents with one clock. Bind its leaves, load a brain, spawn agents, and step it
    /// once a frame. Use it from one thread at a time.
    /// </summary>
    public sealed unsafe partial class World : Blackboard, IDisposable
    {
        // The world whose call into C this thread is making. Callbacks find it here, so C holds
        // nothing that would keep a forgotten world from being collected.
        [ThreadStatic]
        private static World? current;

        private readonly NativeWorld native = new();
        private int depth, thread;
        private bool hasDeferredWork, mustDispose;
        private long now;
        private double remainder;

        /// <summary>Makes an empty world.</summary>
        /// <param name="seed">With each agent's own, decides every random draw.</param>
        /// <param name="scatter">Spreads agents' thinking over each period. Without it, all think on the same beats.</param>
        /// <param name="maxPosts">How many posts of one event can wait for one agent; up to 65,535.</param>
        public World(ulong seed = 0, bool scatter = true, int maxPosts = 256)
        {
            NativeWorld.CheckLibrary();
            var def = new RawWorldDef
            {
                Size = (IntPtr)sizeof(RawWorldDef),
                Seed = seed,
                NoScatter = Native.Bool(!scatter),
                Log = WorldCallbacks.Log,
                Reset = WorldCallbacks.Reset,
                MaxPosts = maxPosts is > 0 and <= ushort.MaxValue ? (uint)maxPosts : throw new ArgumentOutOfRangeException(nameof(maxPosts)),
            };
            IntPtr made;
            ErrorCode result = Native.brm_world_create(&def, &made);
            native.World = result == ErrorCode.None ? made : throw new BrambleException(result, $"cannot make a world: {result}");
            Queue = new CallQueue(this);
            CommonGroup = GroupFor(0);
            Add(new QueryBinding<Entity>("self", call => call.Agent.Entity) { IsDefault = true });
        }

        /// <summary>The time of the latest step.</summary>
        public TimeSpan Now => Clock.ToSpan(now);

        /// <summary>Whether <see cref="Dispose"/> has freed it.</summary>
        public bool IsDisposed => native.World == IntPtr.Zero;

        /// <summary>
        /// How many agents may act in one step, or 0 for all. Those left over go first in the next,
        /// and lose no event.
        /// </summary>
        public int MaxAgentsPerStep { get; set; }

        internal static World? Current => current;

        internal IntPtr Pointer => native.World;

        internal Scratch Scratch => native.Scratch;

        internal StringCache Strings { get; } = new();

        private protected override World Home => this;

        /// <summary>Moves the clock on, and takes every agent that is due as far as it can go.</summary>
        /// <returns>False if Studio has paused the game. Nothing has moved then, not even the clock.</returns>
        /// <exception cref="BrambleException">The step was made, but had an error and nothing listens to <see cref="Error"/>.</exception>
        public bool Step(double seconds)
        {
            if (!(seconds >= 0))
            {
                throw new ArgumentOutOfRangeException(nameof(seconds), "A step cannot go back in time.");
            }
            // What is less than a microsecond is carried over, so the clock keeps up with the game's.
            double exact = Math.Min((seconds * 1e6) + remainder, Clock.Forever);
            long whole = Math.Max(0, (long)Math.Round(exact));
            bool hasStepped = Advance(now + whole);
            remainder = hasStepped ? exact - whole : remainder;
            return hasStepped;
        }

        /// <inheritdoc cref="Step(double)"/>
        public bool Step(TimeSpan elapsed) => Step(elapsed.Ticks / 1e7);

        /// <summary>Steps to a time on the game's own clock, which must not decrease.</summary>
        /// <inheritdoc cref="Step(double)"/>
        public bool StepTo(TimeSpan time) => Advance(Clock.FromSpan(time));

        /// <summary>
        /// Stops what is running and frees the world. From inside a leaf, that happens when the step
        /// ends. It never throws, so errors in those last stops reach only <see cref="Error"/>.
        /// </summary>
        public void Dispose()
        {
            if (IsDisposed)
            {
                return;
            }
            // If a call is under way, here or on another thread, that one does it as it leaves.
            mustDispose = hasDeferredWork = true;
            if (Interlocked.CompareExchange(ref thread, Environment.CurrentManagedThreadId, 0) == 0)
            {
                isQuiet = true;
                Enter().Dispose();
            }
        }

        // Every call into C is made within one of these.
        internal Scope Enter()
        {
            World? outer = current;
            if (outer != this)
            {
                Claim();
                current = this;
            }
            depth++;
            return new Scope(this, outer);
        }

        // A leaf may close Studio, but C cannot until the step is over.
        internal void CloseSessionLater() => hasDeferredWork = true;

        internal Scratch NewScratch() => native.Scratch.Reset();

        // For the parts that C does not guard itself.
        internal NativeWorld BetweenSteps() =>
            depth == 1 ? native : throw new BrambleException(ErrorCode.Busy, "that cannot be done from inside a leaf; do it between steps");

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Check(ErrorCode result)
        {
            if (result != ErrorCode.None)
            {
                throw BrambleException.FromC(result, Utf8.Read(Native.brm_last_error(Pointer)));
            }
        }

        private protected override ErrorCode Read(uint variable, RawValue* value) => Native.brm_group_get(Pointer, 0, variable, value);

        private protected override ErrorCode Write(uint variable, RawValue value) => Native.brm_group_set(Pointer, 0, variable, value);

        private protected override ErrorCode Send(uint id, RawValue* data, uint count) => Native.brm_post_all(Pointer, id, data, count);

        private bool Advance(long time)
        {
            using var scope = Enter();
            BetweenSteps();
            if (Studio != null && !Studio.Answer())
            {
                return false;
            }
            ContinueRuns();
            long before = now;
            now = time; // for the leaves to read
            var budget = new RawBudgetDef { Size = (IntPtr)sizeof(RawBudgetDef), MaxAgents = (uint)Math.Max(0, MaxAgentsPerStep) };
            ErrorCode result = budget.MaxAgents == 0 ? Native.brm_step(Pointer, time) : Native.brm_step_within(Pointer, time, &budget);
            now = result == ErrorCode.Time ? before : now;
            Check(result);
            return true;
        }

        private void Claim()
        {
            int own = Environment.CurrentManagedThreadId;
            int holder = Interlocked.CompareExchange(ref thread, own, 0);
            if (holder != 0 && holder != own)
            {
                throw new InvalidOperationException("Another thread is using this world. Use a world from one thread at a time.");
            }
            if (IsDisposed)
            {
                thread = 0;
                throw new ObjectDisposedException(nameof(World));
            }
        }

        private void Leave(World? outer)
        {
            bool reports = depth == 1 && hasDeferredWork;
            try
            {
                if (reports)
                {
                    DoDeferredWork();
                }
            }
            finally
            {
                current = outer;
                if (--depth == 0)
                {
                    Volatile.Write(ref thread, 0);
                }
            }
            if (reports)
            {
                DeliverReports();
            }
        }

        private void DoDeferredWork()
        {
            ReviewAgents();
            if (Studio == null)
            {
                native.CloseSession();
            }
            if (mustDispose)
            {
                native.Dispose();
                Studio = null;
                UnregisterAll();
                ContinueRuns();
            }
            hasDeferredWork = false;
        }

        internal readonly ref struct Scope
        {
            private readonly World world;
            private readonly World? outer;

            public Scope(World world, World? outer)
            {
                this.world = world;
                this.outer = outer;
            }

            public void Dispose() => world.Leave(outer);
        }
    }
}
