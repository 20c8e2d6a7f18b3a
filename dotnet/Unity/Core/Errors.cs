// Error codes, exceptions and diagnostics.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Bramble
{
    /// <summary>The kind of thing that went wrong.</summary>
    public enum ErrorCode
    {
        /// <summary>Nothing did.</summary>
        None,
        /// <summary>Native memory ran out.</summary>
        Memory,
        /// <summary>A number is out of range.</summary>
        Argument,
        /// <summary>A brain has errors.</summary>
        Brain,
        /// <summary>There is no such tree, variable, event or node.</summary>
        NotFound,
        /// <summary>A leaf is unbound, or bound unlike its declaration.</summary>
        Binding,
        /// <summary>A value is not of the declared type.</summary>
        Type,
        /// <summary>The agent or group is gone.</summary>
        Stale,
        /// <summary>That cannot be done from inside a leaf.</summary>
        Busy,
        /// <summary>Time went backwards.</summary>
        Time,
        /// <summary>Something is past a limit that the manual states.</summary>
        Limit,
        /// <summary>A save is truncated, corrupt or from a newer release.</summary>
        Format,
        /// <summary>A file or a socket cannot be used.</summary>
        IO,
        /// <summary>A brain or a leaf went wrong in a step, which was still made.</summary>
        Step,
    }

    /// <summary>A place in a brain's text.</summary>
    public readonly struct Position
    {
        private readonly string? file;

        internal Position(string file, int line, int column) => (this.file, Line, Column) = (file, line, column);

        /// <summary>The brain's or the import's name.</summary>
        public string File => file ?? "";

        /// <summary>From 1. It is 0 if there is no place to point at.</summary>
        public int Line { get; }

        /// <summary>From 1, in code points.</summary>
        public int Column { get; }

        /// <summary>Such as "wolf.brain:4:7".</summary>
        public override string ToString() => Line > 0 ? $"{File}:{Line}:{Column}" : File;

        internal string Before(string text) => Line > 0 ? $"{this}: {text}" : text;
    }

    /// <summary>A call that Bramble refused, or something that went wrong in a step.</summary>
    public class BrambleException : Exception
    {
        internal BrambleException(ErrorCode code, string message, Position position = default, Agent? agent = null, Exception? cause = null)
            : base(position.Before(message), cause) => (Code, Position, Agent) = (code, position, agent);

        // Several errors of one call, under the first one's message.
        internal BrambleException(BrambleException first, List<Exception> all)
            : base($"{first.Message} (and {all.Count - 1} more)", new AggregateException(all)) => (Code, Position, Agent) = (first.Code, first.Position, first.Agent);

        /// <summary>The kind of error.</summary>
        public ErrorCode Code { get; }

        /// <summary>For an error in a step, the node's place in its brain.</summary>
        public Position Position { get; }

        /// <summary>For an error in a step, whose it was.</summary>
        public Agent? Agent { get; }

        // C's advice names its own functions: brm_bind_task() is BindTask() here.
        internal static BrambleException FromC(ErrorCode code, string text) =>
            new(code, Regex.Replace(text, @"\bbrm_([a-z_]+)\(\)", match => match.Groups[1].Value switch
            {
                "bind_decorator" or "bind_composite" => "Bind<T>()",
                var name => string.Concat(name.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word.Substring(1))) + "()",
            }));
    }

    /// <summary>One finding about a brain.</summary>
    public sealed class Diagnostic
    {
        private readonly string text;

        internal Diagnostic(bool isError, string code, Position position, string message, string hint, string text) =>
            (IsError, Code, Position, Message, Hint, this.text) = (isError, code, position, message, hint, text);

        /// <summary>False for a warning.</summary>
        public bool IsError { get; }

        /// <summary>A stable name for the kind of finding, such as "unknown-name".</summary>
        public string Code { get; }

        /// <summary>Where it is.</summary>
        public Position Position { get; }

        /// <summary>What is wrong.</summary>
        public string Message { get; }

        /// <summary>What would work. It may be empty.</summary>
        public string Hint { get; }

        /// <summary>All of it, with the source line and a caret.</summary>
        public override string ToString() => text;
    }

    /// <summary>A brain has errors.</summary>
    public sealed class BrainException : BrambleException
    {
        internal BrainException(IReadOnlyList<Diagnostic> diagnostics)
            : base(ErrorCode.Brain, string.Join("\n", diagnostics.Where(found => found.IsError))) => Diagnostics = diagnostics;

        /// <summary>Its errors and warnings, in order of position.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }
}
