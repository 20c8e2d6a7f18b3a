// One run of a coroutine or an async leaf, and its waits.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Bramble
{
    /// <summary>One run of a coroutine or an <c>async</c> leaf.</summary>
    public sealed class Run
    {
        private readonly LeafBase leaf;
        private readonly Queue<(SendOrPostCallback Callback, object? State)> posted = new();
        private readonly List<(Delay Delay, TimeSpan Until, Action Continuation)> waiting = new();
        private readonly SynchronizationContext? outer = SynchronizationContext.Current;
        private CancellationTokenSource? cancellation;
        private SynchronizationContext? context;
        private Task? task;
        private bool isAsleep;

        internal Run(LeafBase leaf) => (this.leaf, Agent) = (leaf, leaf.Agent);

        /// <summary>The agent whose run it is.</summary>
        public Agent Agent { get; }

        /// <summary>Whether it has ended, or been interrupted.</summary>
        public bool IsOver { get; private set; }

        /// <summary>Cancelled when the run is interrupted. Give it to whatever the method awaits.</summary>
        public CancellationToken Token => IsOver && cancellation == null ? new CancellationToken(true) : (cancellation ??= new CancellationTokenSource()).Token;

        /// <summary>The call that is being made: arguments, outputs, the clock and random draws.</summary>
        /// <exception cref="OperationCanceledException">The run is over.</exception>
        public Call Call => IsLate ? throw new OperationCanceledException(Token) : leaf.Call;

        // Set once its leaf's stop has returned. The leaf may then be in another run.
        private bool IsLate { get; set; }

        /// <inheritdoc cref="Call.Owner"/>
        public T Owner<T>() where T : class => Owners.View<T>(Agent);

        /// <inheritdoc cref="Call.Arg{T}(int)"/>
        public T Arg<T>(int index) => Call.Arg<T>(index);

        /// <inheritdoc cref="Call.Arg{T}(string)"/>
        public T Arg<T>(string name) => Call.Arg<T>(name);

        /// <inheritdoc cref="Call.Output"/>
        public void Output<T>(string name, T value) => Call.Output(name, value);

        /// <summary>To await or yield: goes on in the agent's next step.</summary>
        public Delay NextStep() => new(this, TimeSpan.Zero, null);

        /// <summary>To await or yield: sleeps for that long, on the agent's clock.</summary>
        public Delay Wait(double seconds) => Wait(Interop.Clock.ToSpan(Interop.Clock.FromSeconds(seconds)));

        /// <inheritdoc cref="Wait(double)"/>
        public Delay Wait(TimeSpan duration) => new(this, duration, null);

        /// <summary>To await or yield: goes on once the condition holds, which is asked at once and on each step.</summary>
        public Delay Until(Func<bool> condition) => new(this, TimeSpan.Zero, condition ?? throw new ArgumentNullException(nameof(condition)));

        internal static TimeSpan Deadline(TimeSpan now, TimeSpan duration) => duration > TimeSpan.MaxValue - now.Duration() ? TimeSpan.MaxValue : now + duration;

        internal static Status SleepUntil(Call call, TimeSpan until) =>
            until <= call.Now ? Status.Running : call.Sleep(until == TimeSpan.MaxValue ? until : until - call.Now);

        // Takes the method as far as it can go. Whatever it awaits comes back here, inside a step.
        internal Status Continue(AsyncLeaf owner)
        {
            isAsleep = false;
            using (new Switch(this))
            {
                if (task == null)
                {
                    task = owner.OnRun(this);
                }
                else
                {
                    ContinueDue(leaf.Now);
                }
            }
            if (task.IsCompleted)
            {
                var ended = (Task<bool>)task;
                task = Task.CompletedTask; // so that its exception is reported only here
                return !ended.IsCanceled && ended.GetAwaiter().GetResult() ? Status.Success : Status.Failure;
            }
            // With nothing of ours to wait for, it is looked at on each step.
            TimeSpan earliest = waiting.Count > 0 ? TimeSpan.MaxValue : TimeSpan.MinValue;
            foreach (var waiter in waiting)
            {
                earliest = waiter.Until < earliest ? waiter.Until : earliest;
            }
            isAsleep = earliest > leaf.Now;
            return SleepUntil(leaf.Call, earliest);
        }

        // From the leaf's stop. `finally` blocks run in here, where they can still use the call.
        internal void End(Action? dispose = null)
        {
            IsOver = true;
            try
            {
                using (task != null ? new Switch(this) : default)
                {
                    try
                    {
                        cancellation?.Cancel();
                    }
                    finally
                    {
                        dispose?.Invoke();
                        ContinueDue(TimeSpan.MaxValue);
                    }
                }
                ThrowIfFaulted();
            }
            finally
            {
                IsLate = true;
            }
        }

        // Before a step, for a run that something has been posted to.
        internal void HandlePosted()
        {
            if (Agent.World.IsDisposed)
            {
                for (int left = CountPosted(); left > 0 && TryTake(out var next); left--)
                {
                    (outer is null or Context ? new SynchronizationContext() : outer).Post(next.Callback, next.State);
                }
            }
            else if (IsOver)
            {
                ContinueLate();
            }
            else if (isAsleep)
            {
                isAsleep = false;
                Agent.Wake();
            }
        }

        internal void Await(Delay delay, Action continuation)
        {
            waiting.Add((delay, Deadline(leaf.Now, delay.Duration), continuation));
        }

        internal void CheckAwait()
        {
            if (!IsOver && (context == null || SynchronizationContext.Current != context))
            {
                throw new InvalidOperationException("A run's waits can be awaited only by its own method, on the world's thread. Leave out ConfigureAwait(false).");
            }
        }

        // For a method that ignored its token, or was slow to notice it.
        private void ContinueLate()
        {
            try
            {
                using (new Switch(this))
                {
                    ContinueDue(TimeSpan.MaxValue);
                }
                ThrowIfFaulted();
            }
            catch (Exception error)
            {
                Agent.World.ReportThrow(error, Agent, null, $"`{leaf.Slot!.Binding.Name.Text}`, after it was interrupted,");
            }
        }

        private void ThrowIfFaulted()
        {
            if (task is { IsFaulted: true } faulted)
            {
                task = Task.CompletedTask;
                faulted.GetAwaiter().GetResult();
            }
        }

        // What begins to wait in here goes on in a later step.
        private void ContinueDue(TimeSpan now)
        {
            int waiters = waiting.Count;
            for (int left = CountPosted(); left > 0 && TryTake(out var next); left--)
            {
                next.Callback(next.State);
            }
            for (int i = 0; waiters > 0; waiters--)
            {
                var waiter = waiting[i];
                if (IsOver || (waiter.Until <= now && waiter.Delay.Condition?.Invoke() != false))
                {
                    waiting.RemoveAt(i);
                    waiter.Continuation();
                }
                else
                {
                    i++;
                }
            }
        }

        private int CountPosted()
        {
            lock (posted)
            {
                return posted.Count;
            }
        }

        private bool TryTake(out (SendOrPostCallback Callback, object? State) next)
        {
            lock (posted)
            {
                return posted.TryDequeue(out next);
            }
        }

        private readonly struct Switch : IDisposable
        {
            private readonly SynchronizationContext? before;
            private readonly bool isOn;

            public Switch(Run run)
            {
                (before, isOn) = (SynchronizationContext.Current, true);
                SynchronizationContext.SetSynchronizationContext(run.context ??= new Context(run));
            }

            public void Dispose()
            {
                if (isOn)
                {
                    SynchronizationContext.SetSynchronizationContext(before);
                }
            }
        }

        private sealed class Context : SynchronizationContext
        {
            private readonly Run run;

            public Context(Run run) => this.run = run;

            public override SynchronizationContext CreateCopy() => this;

            public override void Post(SendOrPostCallback callback, object? state)
            {
                lock (run.posted)
                {
                    run.posted.Enqueue((callback, state));
                }
                run.Agent.World.Post(run);
            }
        }
    }

    /// <summary>A wait that a <see cref="Run"/> has made, to await or yield.</summary>
    public readonly struct Delay : ICriticalNotifyCompletion
    {
        private readonly Run run;

        internal Delay(Run run, TimeSpan duration, Func<bool>? condition) => (this.run, Duration, Condition) = (run, duration, condition);

#pragma warning disable CS1591 // these are for the compiler's `await`
        public bool IsCompleted => run.IsOver || Condition?.Invoke() == true;

        internal TimeSpan Duration { get; }

        internal Func<bool>? Condition { get; }

        public Delay GetAwaiter()
        {
            run.CheckAwait();
            return this;
        }

        public void GetResult()
        {
            if (run.IsOver)
            {
                throw new OperationCanceledException(run.Token);
            }
        }

        public void OnCompleted(Action continuation) => run.Await(this, continuation);

        public void UnsafeOnCompleted(Action continuation) => run.Await(this, continuation);
#pragma warning restore CS1591
    }
}
