// Disposal, collection, threads and the clock.
using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Bramble.Tests
{
    internal static class LifetimeTests
    {
        private const string Working = "var n: int\ntask work\ntree main { work }";

        public static void DisposalStopsWhatRunsAndMayComeInAnyOrder()
        {
            var scene = new Scene(Working);
            Ticket ticket = default;
            scene.World.BindTask("work", start: call => ticket = call.Ticket, stop: (call, reason) =>
            {
                scene.Say($"{reason}:{call.Agent.Get<int>("n")}");
                call.World.Dispose();
                throw new FormatException();
            });
            Agent agent = scene.Spawn();
            Studio studio = scene.World.OpenStudio();
            agent.Record();
            scene.Skip(1);
            scene.Dispose();
            Expect.Equal(scene.Words(), "Removed:0");
            studio.Poll();
            studio.Dispose();
            agent.StopRecording();
            agent.Remove();
            scene.World.Finish(ticket);
            scene.Dispose();
            Expect.That(!agent.IsAlive && scene.World.IsDisposed);
            Expect.Throws<ObjectDisposedException>(() => agent.Get<int>("n"));
            Expect.Throws<ObjectDisposedException>(() => scene.World.Step(1));
        }

        public static void ALeafThatDisposesItsWorldLetsTheStepEnd()
        {
            var scene = new Scene(Working);
            scene.World.BindTask("work", start: call =>
            {
                call.World.Dispose();
                scene.Say($"+{call.Agent.Get<int>("n")}");
            }, stop: (_, _) => scene.Say("-"));
            scene.Spawn();
            scene.Spawn();
            scene.Step("+0 +0 - -");
            Expect.That(scene.World.IsDisposed);
        }

        public static void AForgottenWorldIsCollectedAndCallsNoOne()
        {
            var stops = new StrongBox<int>();
            var worlds = new WeakReference[20];
            // On a thread of its own, since Mono takes anything on a stack for a reference.
            var maker = new Thread(() =>
            {
                for (int i = 0; i < worlds.Length; i++)
                {
                    var scene = new Scene(Working);
                    scene.World.BindTask("work", stop: (_, _) => stops.Value++);
                    scene.Spawn().Record();
                    scene.World.OpenStudio($"game {i}");
                    scene.Skip(1);
                    worlds[i] = new WeakReference(scene.World);
                }
            });
            maker.Start();
            maker.Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Expect.That(Array.FindAll(worlds, world => world.IsAlive).Length <= 2, "the worlds to be collected");
            Expect.Equal(stops.Value, 0);
        }

        public static void ASecondThreadIsRefusedDuringAStep()
        {
            using var scene = new Scene(Working);
            scene.World.BindTask("work", start: call =>
            {
                Agent agent = call.Agent;
                var other = new Thread(() => scene.Say(Expect.Throws<InvalidOperationException>(() => agent.Set("n", 1), "Another thread").GetType().Name));
                other.Start();
                other.Join();
            });
            Agent first = scene.Spawn();
            scene.Step("InvalidOperationException");
            Task.Run(() => first.Set("n", 2)).Wait();
            Expect.Equal(first.Get<int>("n"), 2);
        }

        public static void ALeafMayStepAnotherWorld()
        {
            using Scene outer = new(Working), inner = new(Working);
            Agent? asker = null;
            inner.World.BindTask("work", start: _ => asker!.Set("n", 3));
            outer.World.BindTask("work", call =>
            {
                outer.Say($"{call.Agent.Get<int>("n")}");
                return Status.Running;
            }, start: _ => inner.Skip(1));
            inner.Spawn();
            asker = outer.Spawn();
            outer.Step("3");
            Expect.Throws<ArgumentException>(() => inner.World.Spawn(asker.Tree), "another world");
        }

        public static void TheClockKeepsUpWithUnevenFrames()
        {
            using var world = new World();
            for (int i = 0; i < 3000; i++)
            {
                world.Step(1.0 / 30);
            }
            Expect.Equal(world.Now, TimeSpan.FromSeconds(100));
            Expect.Throws<ArgumentOutOfRangeException>(() => world.Step(double.NaN));
            Expect.Refusal(ErrorCode.Time, "cannot step", () => world.StepTo(TimeSpan.Zero));
            Expect.Equal(world.Now, TimeSpan.FromSeconds(100));
        }
    }
}
