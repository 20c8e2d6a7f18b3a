// Coroutines and async methods.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Bramble.Tests
{
    internal static class RunTests
    {
        private const string Guarded = "var calm = true\nvar got: int\ntask work(n: int, out result: int)\ntree main {\n  while(calm) { work(7, got) }\n}";

        public static void ACoroutineWaitsInEveryWay()
        {
            using var scene = new Scene(Guarded);
            var later = new TaskCompletionSource<int>();
            bool isOpen = false;
            IEnumerator Inner()
            {
                scene.Say("inner");
                yield return 0.2f;
            }
            IEnumerator Work(Run run)
            {
                scene.Say($"{run.Arg<int>("n")}");
                yield return null;
                yield return Inner();
                scene.Say("slept");
                yield return run.Until(() => isOpen);
                scene.Say("open");
                yield return later.Task;
                run.Output("result", later.Task.Result);
                yield return Status.Failure;
            }
            scene.World.BindCoroutine("work", Work);
            Agent agent = scene.Spawn();
            scene.Step("7");
            scene.Step("inner");
            agent.Wake();
            scene.Step("");
            scene.Step("slept");
            scene.Step("");
            isOpen = true;
            scene.Step("open");
            later.SetResult(5);
            scene.Step("");
            Expect.That(agent.Status == Status.Failure && agent.Get<int>("got") == 5);
        }

        public static void AnInterruptedCoroutineRunsItsFinallyBlocks()
        {
            using var scene = new Scene(Guarded);
            IEnumerator Work(Run run, string name)
            {
                try
                {
                    yield return name == "outer" ? Work(run, "inner") : (object)TimeSpan.MaxValue;
                    scene.Say("went on");
                }
                finally
                {
                    scene.Say($"{name}:{run.Token.IsCancellationRequested}:{run.Arg<int>(0)}");
                }
            }
            scene.World.BindCoroutine("work", run => Work(run, "outer"));
            Agent agent = scene.Spawn();
            scene.Step("");
            agent.Set("calm", false);
            scene.Step("inner:True:7 outer:True:7");
        }

        public static void AnAsyncMethodGoesOnInsideSteps()
        {
            using var scene = new Scene(Guarded);
            var later = new TaskCompletionSource<int>();
            int thread = Environment.CurrentManagedThreadId;
            scene.World.BindAsync("work", async run =>
            {
                await run.NextStep();
                scene.Say("next");
                await run.Wait(0.2);
                scene.Say($"waited@{run.Call.Now.TotalMilliseconds}");
                run.Output("result", await later.Task + run.Arg<int>(0));
                return Environment.CurrentManagedThreadId == thread;
            });
            Agent agent = scene.Spawn();
            scene.Step("");
            scene.Step("next");
            scene.Step("");
            scene.Step("waited@300");
            Task.Run(() => later.SetResult(3)).Wait();
            Expect.Equal(agent.Get<int>("got"), 0);
            scene.Step("");
            Expect.That(agent.Status == Status.Success && agent.Get<int>("got") == 10);
            Expect.Equal(SynchronizationContext.Current, null);
        }

        public static void OtherWorkWakesAMethodThatIsAlsoAsleep()
        {
            using var scene = new Scene(Guarded);
            var later = new TaskCompletionSource<int>();
            static async Task GiveUp(Run run) => await run.Wait(60);
            scene.World.BindAsync("work", async run => await Task.WhenAny(later.Task, GiveUp(run)) == later.Task);
            Agent agent = scene.Spawn();
            scene.Skip(2);
            later.SetResult(1);
            scene.Skip(1);
            Expect.Equal(agent.Status, Status.Success);
        }

        public static void AnInterruptedMethodIsCancelledAtOnce()
        {
            foreach (bool awaitsOurs in new[] { true, false })
            {
                using var scene = new Scene(Guarded);
                scene.World.BindAsync("work", async run =>
                {
                    try
                    {
                        if (awaitsOurs)
                        {
                            await run.Wait(60);
                        }
                        await Task.Delay(Timeout.Infinite, run.Token);
                    }
                    catch (OperationCanceledException)
                    {
                        scene.Say("cancelled");
                        throw;
                    }
                });
                Agent agent = scene.Spawn();
                scene.Step("");
                agent.Set("calm", false);
                scene.Step("cancelled");
            }
        }

        public static void AMethodThatIgnoresItsTokenCannotTouchTheNextRun()
        {
            using var scene = new Scene(Guarded);
            var answers = new List<TaskCompletionSource<int>>();
            scene.World.BindAsync("work", async run =>
            {
                answers.Add(new TaskCompletionSource<int>());
                try
                {
                    run.Output("result", await answers.Last().Task);
                }
                finally
                {
                    scene.Say($"over:{run.IsOver}");
                }
            });
            Agent agent = scene.Spawn();
            scene.Skip(1);
            agent.Restart();
            scene.Skip(1);
            answers[0].SetResult(9);
            scene.Step("over:True");
            Expect.That(agent.Status == Status.Running && agent.Get<int>("got") == 0);
        }

        public static void AnExceptionAfterAWaitFailsTheLeafOnce()
        {
            static IEnumerator Yields(object what)
            {
                yield return null;
                yield return what;
            }
            foreach ((Action<World> bind, string part) in new (Action<World>, string)[]
            {
                (world => world.BindCoroutine("work", _ => Yields("soon")), "it yielded a System.String"),
                (world => world.BindCoroutine("work", _ => Yields(Task.FromException(new FormatException("late")))), "FormatException: late"),
                (world => world.BindAsync("work", async run =>
                {
                    await run.NextStep();
                    return run.IsOver ? false : throw new FormatException("late");
                }), "FormatException: late"),
            })
            {
                using var scene = new Scene(Guarded);
                bind(scene.World);
                List<BrambleException> errors = scene.Errors();
                Agent agent = scene.Spawn();
                scene.Skip(2);
                Expect.Contains(errors.Single().Message, part);
                Expect.That(errors[0].Position.Line == 5 && agent.Status == Status.Failure);
            }
        }
    }
}
