// The log entries, losses and notices that a world reports.
namespace Bramble
{
    /// <summary>A line from a <c>log</c> node, a warning about a tree, or a <see cref="Loss"/>.</summary>
    public sealed class LogEntry
    {
        internal LogEntry(bool isWarning, Agent? agent, Position position, string text) =>
            (IsWarning, Agent, Position, Text) = (isWarning, agent, position, text);

        /// <summary>False for a line from a <c>log</c> node.</summary>
        public bool IsWarning { get; }

        /// <summary>Whose it is, if anyone's.</summary>
        public Agent? Agent { get; }

        /// <summary>The node's place, if there is one.</summary>
        public Position Position { get; }

        /// <summary>As the brain made it: escape it for wherever it is shown.</summary>
        public string Text { get; }

        /// <inheritdoc/>
        public override string ToString() => Position.Before(Text);
    }

    /// <summary>Something that a load, a reload or a change of tree could not keep.</summary>
    public sealed class Loss
    {
        internal Loss(Agent? agent, string what, string why) => (Agent, What, Why) = (agent, what, why);

        /// <summary>Null if it belonged to a group or the world.</summary>
        public Agent? Agent { get; }

        /// <summary>The name of a variable, an event, a node or a game object.</summary>
        public string What { get; }

        /// <summary>The cause.</summary>
        public string Why { get; }

        /// <inheritdoc/>
        public override string ToString() => $"`{What}` was not kept: {Why}";
    }

    /// <summary>What a watched agent did. Later releases may add kinds.</summary>
    public enum NoticeKind
    {
        /// <summary>It is being stepped.</summary>
        Visit,
        /// <summary>The node was entered.</summary>
        Enter,
        /// <summary>The node ended with the status.</summary>
        Result,
        /// <summary>The node was interrupted for the reason, by the other node if there is one.</summary>
        Stop,
        /// <summary>The task declined to start.</summary>
        Decline,
        /// <summary>The priority tries the rivals of its child, the other node.</summary>
        Evaluate,
        /// <summary>The node read the named variable, condition, query or tag.</summary>
        Read,
        /// <summary>The node worked out its test, score or time.</summary>
        Guard,
        /// <summary>The named variable changed.</summary>
        Write,
        /// <summary>The named event is present.</summary>
        Event,
        /// <summary>The node took the named event or request.</summary>
        Take,
        /// <summary>A post of the named event is gone, and no node took it.</summary>
        Drop,
        /// <summary>A graph goes to the node, from the other node if there is one.</summary>
        Transition,
    }

    /// <summary>One thing that a watched agent did.</summary>
    public sealed class Notice
    {
        internal Notice(NoticeKind kind, Agent agent, BrainNode? node, BrainNode? other, Status status, StopReason reason, string name) =>
            (Kind, Agent, Node, Other, Status, Reason, Name) = (kind, agent, node, other, status, reason, name);

        /// <summary>Says which of the other properties mean something.</summary>
        public NoticeKind Kind { get; }

        /// <summary>Who did it.</summary>
        public Agent Agent { get; }

        /// <summary>The node that it is about.</summary>
        public BrainNode? Node { get; }

        /// <summary>A second node.</summary>
        public BrainNode? Other { get; }

        /// <summary>Of a result.</summary>
        public Status Status { get; }

        /// <summary>Of a stop.</summary>
        public StopReason Reason { get; }

        /// <summary>Of a variable, a leaf or an event.</summary>
        public string Name { get; }
    }
}
