// One step of a trace. Leaves speak during the step and notices come after it, so the two are
// merged to put each transition in its place.
using System.Collections.Generic;
using System.Text;

namespace Bramble.Tests
{
    internal enum Act { Started, Ran, Succeeded, Failed, Interrupted }

    internal sealed class TraceLine
    {
        private static readonly string[] Forms = { " +{0}", " {0}:R", " {0}:S", " {0}:F", " -{0}" };

        private readonly Queue<(BrainNode Node, Act Act)> words = new();
        private readonly HashSet<BrainNode> entered = new(), fresh = new();
        private readonly StringBuilder text = new();

        public void Add(BrainNode node, Act act) => words.Enqueue((node, act));

        public void Hear(Notice notice)
        {
            BrainNode node = notice.Node!;
            switch (notice.Kind)
            {
                case NoticeKind.Enter when node.Kind is "task" or "action":
                    entered.Add(node);
                    fresh.Add(node);
                    break;
                case NoticeKind.Decline:
                    entered.Remove(node);
                    fresh.Remove(node);
                    break;
                case NoticeKind.Result or NoticeKind.Stop when entered.Remove(node):
                    PrintToEndOf(node);
                    break;
                case NoticeKind.Transition:
                    while (words.TryPeek(out var next) && CameBefore(next.Node, next.Act, node))
                    {
                        Print();
                    }
                    text.Append($" >{node.Name}");
                    break;
            }
        }

        public string Take()
        {
            PrintToEndOf(null);
            string line = text.ToString();
            text.Clear();
            return line;
        }

        // A task that goes on running makes no notice.
        private bool CameBefore(BrainNode node, Act act, BrainNode state) =>
            act == Act.Started ? fresh.Contains(node) : act == Act.Ran && entered.Contains(node) && (fresh.Contains(node) || node.Index < state.Index);

        private (BrainNode Node, Act Act) Print()
        {
            var word = words.Dequeue();
            if (word.Act != Act.Started)
            {
                fresh.Remove(word.Node);
            }
            text.AppendFormat(Forms[(int)word.Act], word.Node.Name);
            return word;
        }

        private void PrintToEndOf(BrainNode? node)
        {
            while (words.Count > 0 && !(Print() is var last && last.Node == node && last.Act > Act.Ran))
            {
            }
        }
    }
}
