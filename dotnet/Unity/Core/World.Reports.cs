// Errors, log lines and notices. They wait until C has returned, so a handler may do anything.
using System;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class World
    {
        private readonly Queue<object> reports = new();
        private bool isQuiet, isReporting;
        private uint observer;
        private List<Loss>? losses;

        /// <summary>
        /// An exception in a leaf, which has failed, or a brain's own error in a step. With no
        /// handler, the call that met it throws it when its work is done.
        /// </summary>
        public event Action<BrambleException>? Error;

        /// <summary>Lines from <c>log</c> nodes, warnings about trees, and each <see cref="Loss"/>.</summary>
        public event Action<LogEntry>? Log;

        /// <summary>What agents do while <see cref="Agent.IsWatched"/> is set.</summary>
        public event Action<Notice>? Noticed;

        internal bool WantsLog => Log != null;

        internal void Report(object report)
        {
            reports.Enqueue(report);
            hasDeferredWork = true;
        }

        internal void Report(Loss loss)
        {
            losses?.Add(loss);
            Report(new LogEntry(true, loss.Agent, default, loss.ToString()));
        }

        internal void ReportThrow(Exception error, Agent? agent, BrainNode? node, string what) =>
            Report(new BrambleException(ErrorCode.Step, $"{what} threw {error.GetType().Name}: {error.Message}", node?.Position ?? default, agent, error));

        // The last stop for an exception on its way to C, so this must not throw either.
        internal void ReportThrow(Exception error, RawCall* call, Binding? binding)
        {
            try
            {
                Agent agent = AgentAt(call->Agent.Index);
                BrainNode? node = agent.Tree.At((int)call->Node);
                ReportThrow(error, agent, node, binding != null ? $"`{binding.Name.Text}`" : $"the body, in `{node?.Name}`,");
            }
            catch (Exception)
            {
                Report(error);
            }
        }

        internal uint Observer()
        {
            if (observer == 0)
            {
                uint added;
                Check(Native.brm_observer_add(Pointer, WorldCallbacks.Notice, IntPtr.Zero, &added));
                observer = added;
            }
            return observer;
        }

        private void DeliverReports()
        {
            if (isReporting)
            {
                return; // a handler has called the world, and the loop below goes on
            }
            List<Exception>? unhandled = null;
            isReporting = true;
            try
            {
                while (reports.Count > 0)
                {
                    switch (reports.Dequeue())
                    {
                        case LogEntry entry:
                            Log?.Invoke(entry);
                            break;
                        case Notice notice:
                            Noticed?.Invoke(notice);
                            break;
                        case Exception error when Error == null:
                            (unhandled ??= new List<Exception>()).Add(error);
                            break;
                        case Exception error:
                            Error(AsOurs(error));
                            break;
                    }
                }
            }
            finally
            {
                isReporting = false;
                hasDeferredWork |= reports.Count > 0; // a handler threw
            }
            if (unhandled != null && !isQuiet)
            {
                BrambleException first = AsOurs(unhandled[0]);
                throw unhandled.Count == 1 ? first : new BrambleException(first, unhandled);
            }
        }

        private static BrambleException AsOurs(Exception error) => error as BrambleException ?? new BrambleException(ErrorCode.Step, error.Message, cause: error);
    }
}
