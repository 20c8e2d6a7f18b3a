// The creatures of the workloads in bench/, whose checksums these give too.
using System.Linq;

namespace Bramble.Bench
{
    internal sealed class Game
    {
        public const int FlagCount = 8, SleepyPeriod = 8, DeepFrames = 30;

        public readonly Creature[] Creatures;
        private long random = 1;

        public Game(string workload, int count)
        {
            Workload = workload;
            Creatures = new Creature[count];
            for (int i = 0; i < count; i++)
            {
                Creatures[i] = new Creature { Flags = workload == "deep" ? (byte)1 : DrawFlags(), Action = 255, Left = (byte)(1 + (i % DeepFrames)) };
            }
            Changes = new (int, byte, byte)[workload == "deep" ? 0 : count / 30];
        }

        public string Workload { get; }

        public int Frame { get; private set; } = -1;

        // Of this frame: who has new flags, and which of them differ.
        public (int Index, byte Flags, byte Flipped)[] Changes { get; }

        public long Checksum => Creatures.Aggregate(0L, (sum, creature) => ((sum * 31) + creature.Total) % int.MaxValue);

        public void BeginFrame()
        {
            Frame++;
            for (int i = 0; i < Changes.Length; i++)
            {
                int index = Draw() % Creatures.Length;
                byte flags = DrawFlags();
                Changes[i] = (index, flags, (byte)(flags ^ Creatures[index].Flags));
                Creatures[index].Flags = flags;
            }
        }

        public bool HasFlag(int index, int bit) => ((Creatures[index].Flags >> bit) & 1) != 0;

        public void Act(int index, int action) => Creatures[index].Total += (uint)((action + 1) * (Frame + 1));

        // Returns how many frames it may sleep for.
        public int Doze(int index, int action)
        {
            ref Creature self = ref Creatures[index];
            if (self.Action != action || Frame >= self.Wake)
            {
                Act(index, action);
                (self.Action, self.Wake) = ((byte)action, Frame + (SleepyPeriod * (4 + (((Frame / 8) + index + action) % 8))));
            }
            return self.Wake - Frame;
        }

        public bool Probe(int index, int bit)
        {
            Creatures[index].Total++;
            return HasFlag(index, bit);
        }

        // Returns whether the action goes on.
        public bool Work(int index)
        {
            ref Creature self = ref Creatures[index];
            self.Total += (uint)(Frame + 1);
            self.Left = self.Left > 1 ? (byte)(self.Left - 1) : (byte)DeepFrames;
            return self.Left != DeepFrames;
        }

        // For an engine that only says which action each creature has: does those of `poll` or `sleepy`.
        public void DoActions(byte[] actions)
        {
            if (Workload == "poll")
            {
                for (int i = 0; i < actions.Length; i++)
                {
                    Act(i, actions[i]);
                }
                return;
            }
            for (int i = Frame % SleepyPeriod; i < actions.Length; i += SleepyPeriod)
            {
                Doze(i, actions[i]);
            }
        }

        private int Draw() => (int)(random = random * 48271 % int.MaxValue);

        private byte DrawFlags()
        {
            int drawn = Draw();
            return (byte)((((drawn / 9 % 128) * 2) + 1) << (drawn % 9));
        }

        internal struct Creature
        {
            public uint Total;
            public int Wake;
            public byte Flags, Action, Left;
        }
    }
}
