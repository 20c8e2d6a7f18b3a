// Statuses and stop reasons, numbered as in C.
namespace Bramble
{
    /// <summary>How a node is doing.</summary>
    public enum Status
    {
        /// <summary>It is not running. A leaf never returns this.</summary>
        Ready,
        /// <summary>It goes on.</summary>
        Running,
        /// <summary>It has succeeded.</summary>
        Success,
        /// <summary>It has failed.</summary>
        Failure,
    }

    /// <summary>Why a run ended.</summary>
    public enum StopReason
    {
        /// <summary>It reported success.</summary>
        Succeeded,
        /// <summary>It reported failure, or threw.</summary>
        Failed,
        /// <summary>A rival branch took over.</summary>
        Preempted,
        /// <summary>A <c>while</c>, a <c>claim</c> or a custom node above it ended it.</summary>
        Guard,
        /// <summary>A <c>timeout</c> above it ran out.</summary>
        Timeout,
        /// <summary>The event of an <c>on</c> above it came again.</summary>
        Event,
        /// <summary>A <c>parallel</c> or <c>race</c> above it was decided.</summary>
        Parallel,
        /// <summary>A graph left the state that ran it.</summary>
        Transition,
        /// <summary>The game stopped or restarted the agent, or gave it another tree.</summary>
        Halted,
        /// <summary>The agent or its world is going.</summary>
        Removed,
        /// <summary>A reload left no place for it.</summary>
        Reloaded,
    }
}
