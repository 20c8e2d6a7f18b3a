// The base classes of coroutines and async leaves.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Bramble
{
    /// <summary>A task that is written as one method. Where it has got to cannot be saved, so a load enters it afresh.</summary>
    public abstract class RunLeaf : LeafBase
    {
        private protected RunLeaf()
        {
        }

        internal sealed override string? Unsavable => "a coroutine or an async method cannot be saved half-way";
    }

    /// <summary>
    /// A task that is an iterator. It may yield null, to go on in the next step; seconds, a
    /// <see cref="TimeSpan"/> or a <see cref="Delay"/>, to sleep; another iterator or a
    /// <see cref="Task"/>, to wait for that; or <see cref="Status.Failure"/> or
    /// <see cref="Status.Success"/>, to end. It succeeds by ending. When it is interrupted, its
    /// <c>finally</c> blocks run.
    /// </summary>
    public abstract class CoroutineLeaf : RunLeaf
    {
        private readonly Stack<IEnumerator> stack = new();
        private Run? run;
        private TimeSpan until;
        private Func<bool>? condition;
        private Task? awaited;

        /// <summary>Gives the iterator for one run.</summary>
        public abstract IEnumerator OnRun(Run run);

        internal sealed override Status Update()
        {
            if (run == null)
            {
                (run, until, condition, awaited) = (new Run(this), TimeSpan.MinValue, null, null);
                stack.Push(OnRun(run));
            }
            while (until <= Now && condition?.Invoke() != false && awaited?.IsCompleted != false)
            {
                if (awaited is { IsCanceled: true })
                {
                    return Status.Failure;
                }
                awaited?.GetAwaiter().GetResult();
                (condition, awaited) = (null, null);
                if (stack.Peek().MoveNext())
                {
                    if (WaitFor(stack.Peek().Current) is { } status)
                    {
                        return status;
                    }
                }
                else
                {
                    (stack.Pop() as IDisposable)?.Dispose();
                    if (stack.Count == 0)
                    {
                        return Status.Success;
                    }
                }
            }
            return Run.SleepUntil(Call, until);
        }

        internal sealed override void Cancel()
        {
            Run? ended = run;
            run = null;
            ended?.End(DisposeAll);
        }

        // Innermost first, and each even if another throws.
        private void DisposeAll()
        {
            if (stack.Count > 0)
            {
                try
                {
                    (stack.Pop() as IDisposable)?.Dispose();
                }
                finally
                {
                    DisposeAll();
                }
            }
        }

        // Returns null if the coroutine may continue within this step.
        private Status? WaitFor(object? yielded)
        {
            switch (yielded == null ? null : GameEngine.Current.Translate(yielded))
            {
                case null:
                    return Status.Running;
                case Status status:
                    return status;
                case IEnumerator inner:
                    stack.Push(inner);
                    return null;
                case Task task:
                    awaited = task;
                    return null;
                case Delay { Condition: { } test }:
                    condition = test;
                    return null;
                case Delay delay:
                    return SleepFor(delay.Duration);
                case TimeSpan duration:
                    return SleepFor(duration);
                case IConvertible seconds when seconds is float or double or int:
                    return SleepFor(run!.Wait(seconds.ToDouble(null)).Duration);
                default:
                    throw new InvalidOperationException($"it yielded a {yielded!.GetType()}, which Bramble cannot wait for");
            }
        }

        private Status SleepFor(TimeSpan duration) => Run.SleepUntil(Call, until = Run.Deadline(Now, duration));
    }

    /// <summary>
    /// A task that is an <c>async</c> method. After each <c>await</c> it goes on inside a step, on
    /// the world's thread. When it is interrupted, its <see cref="Run.Token"/> is cancelled.
    /// </summary>
    public abstract class AsyncLeaf : RunLeaf
    {
        private Run? run;

        /// <summary>One run. Returns whether it succeeded.</summary>
        public abstract Task<bool> OnRun(Run run);

        internal sealed override Status Update() => (run ??= new Run(this)).Continue(this);

        internal sealed override void Cancel()
        {
            Run? ended = run;
            run = null;
            ended?.End();
        }
    }

    internal sealed class CoroutineLambda : CoroutineLeaf
    {
        private readonly Func<Run, IEnumerator> body;
        private readonly LeafFunc<bool>? canStart;

        public CoroutineLambda(Func<Run, IEnumerator> body, LeafFunc<bool>? canStart) =>
            (this.body, this.canStart) = (body ?? throw new ArgumentNullException(nameof(body)), canStart);

        public override bool CanStart() => canStart!(Call);

        public override IEnumerator OnRun(Run run) => body(run);
    }

    internal sealed class AsyncLambda : AsyncLeaf
    {
        private readonly Func<Run, Task<bool>> body;
        private readonly LeafFunc<bool>? canStart;

        public AsyncLambda(Func<Run, Task<bool>> body, LeafFunc<bool>? canStart) =>
            (this.body, this.canStart) = (body ?? throw new ArgumentNullException(nameof(body)), canStart);

        public static Func<Run, Task<bool>> Succeeding(Func<Run, Task> body)
        {
            _ = body ?? throw new ArgumentNullException(nameof(body));
            return async run =>
            {
                await body(run);
                return true;
            };
        }

        public override bool CanStart() => canStart!(Call);

        public override Task<bool> OnRun(Run run) => body(run);
    }
}
