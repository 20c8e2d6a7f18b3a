// Times each workload's runners, and checks their checksums.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;

namespace Bramble.Bench
{
    // One way to run a game's creatures.
    internal abstract class Runner : IDisposable
    {
        public abstract void RunFrame();

        // Puts into the game whatever the engine has kept for it.
        public virtual void Dispose()
        {
        }
    }

    internal static class Harness
    {
        private static readonly (string Name, int Agents, long Checksum, long QuickChecksum)[] Workloads =
        {
            ("poll", 10_000, 769749271, 89201345),
            ("deep", 10_000, 30935727, 1269922413),
            ("sleepy", 100_000, 1232859553, 1418122271),
        };

        public static string Repository { get; private set; } = "";

        // With --check, a small crowd runs once and nothing is timed. Any other word picks a workload.
        public static int Run(string[] args, params (string Name, Func<Game, Runner> Make)[] rows)
        {
            Repository = args[0];
            bool isQuick = args.Contains("--check"), isSound = true;
            Console.WriteLine(isQuick ? "Checking the benchmark's checksums" : $"{RuntimeInformation.FrameworkDescription}: ns and bytes of garbage for one agent and one frame");
            foreach (var workload in Workloads.Where(workload => args.Contains(workload.Name) || !Workloads.Any(other => args.Contains(other.Name))))
            {
                (int agents, int frames, long wanted) = isQuick ? (1000, 120, workload.QuickChecksum) : (workload.Agents, 300, workload.Checksum);
                foreach (var row in rows)
                {
                    // The least of two runs, or of as many as take 1.5 s. The first ones warm the JIT.
                    var runs = new List<(double Time, double Garbage, long Checksum)>();
                    while (runs.Count < (isQuick ? 1 : 2) || (!isQuick && runs.Sum(run => run.Time) * agents * frames < 1.5e9))
                    {
                        runs.Add(Measure(new Game(workload.Name, agents), frames, row.Make));
                    }
                    bool isRight = runs.TrueForAll(run => run.Checksum == wanted);
                    isSound &= isRight;
                    if (!isQuick || !isRight)
                    {
                        Console.WriteLine(FormattableString.Invariant(
                            $"{workload.Name,-7}{row.Name,-22}{runs.Min(run => run.Time),9:0.0} ns{runs.Min(run => run.Garbage),9:0.###} B  {runs[0].Checksum}{(isRight ? "" : $", but should be {wanted}")}"));
                    }
                }
            }
            return isSound ? 0 : 1;
        }

        private static (double, double, long) Measure(Game game, int frames, Func<Game, Runner> make)
        {
            double time, garbage = 0, size = (double)frames * game.Creatures.Length;
            using (Runner runner = make(game))
            {
                GC.Collect();
                double began = ThreadNanoseconds();
                for (int frame = 0; frame < frames; frame++)
                {
                    garbage = frame == frames / 2 ? GC.GetAllocatedBytesForCurrentThread() : garbage; // by then it is steady
                    game.BeginFrame();
                    runner.RunFrame();
                }
                (garbage, time) = (GC.GetAllocatedBytesForCurrentThread() - garbage, ThreadNanoseconds() - began);
            }
            return (time / size, 2 * garbage / size, game.Checksum);
        }

        // .NET has no fine clock of CPU time, which is steadier than the wall's on a shared machine.
        private static unsafe double ThreadNanoseconds()
        {
            const int ThreadCpuTime = 3;
            nint* time = stackalloc nint[2];
            return RuntimeInformation.IsOSPlatform(OSPlatform.Linux) && clock_gettime(ThreadCpuTime, time) == 0
                ? (time[0] * 1e9) + time[1]
                : Stopwatch.GetTimestamp() * 1e9 / Stopwatch.Frequency;
        }

        [DllImport("libc")]
        private static extern unsafe int clock_gettime(int clock, nint* time);
    }
}
