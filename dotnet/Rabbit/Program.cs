// A rabbit's day, with a leaf of each style.
// usage: Rabbit BRAIN [--studio]
using System;
using System.Collections;
using System.Threading;
using Bramble;
using static RabbitBrain;

bool hasStudio = Array.IndexOf(args, "--studio") >= 0;
var meadow = new Meadow();
Thing clover = meadow.Named("Clover")!, fox = meadow.Named("the fox")!;

using var world = new World(seed: 7);
world.Error += error => Console.Error.WriteLine(error.Message);
world.BindCreatures(agent => new RabbitBody(meadow, (Thing)agent.Owner!));
world.BindQuery("nearest_carrot", call => meadow.Nearest("carrot", call.Owner<Thing>().Position, call.Arg<float>("see")));
world.Bind("eat", () => new Eat(meadow));
world.BindCoroutine("thump", Thump);
world.BindAsync("sleep_until_dawn", async run =>
{
    try
    {
        Diary.Write(world, "falls asleep");
        await run.Wait(TimeSpan.MaxValue);
    }
    finally
    {
        Diary.Write(world, "wakes up"); // dawn ends the `while`, which cancels the method
    }
});

Agent rabbit = world.Spawn(world.Load(Brain.FromFile(args[0]), Trees.Rabbit), clover);
rabbit.Record();
if (hasStudio)
{
    Console.WriteLine(world.OpenStudio("rabbit").Url);
}

const int FramesPerSecond = 30, FramesPerDay = 40 * FramesPerSecond;
for (int frame = 0; hasStudio || frame < FramesPerDay; frame++)
{
    switch (frame % FramesPerDay)
    {
        case 12 * FramesPerSecond:
            fox.Position = clover.Position + new System.Numerics.Vector3(3, 0, 0);
            Diary.Write(world, "sees the fox");
            break;
        case 13 * FramesPerSecond:
            Console.WriteLine($"       why? {rabbit.Why()}");
            fox.Position = new System.Numerics.Vector3(40, 0, 0);
            break;
        case 16 * FramesPerSecond:
            rabbit.Post(new Events.Gohome());
            break;
        case 19 * FramesPerSecond:
            byte[] save = world.Save(thing => thing.ToString());
            Diary.Write(world, $"is saved and loaded, with {world.Restore(save, meadow.Named).Count} losses");
            break;
        case 26 * FramesPerSecond or 38 * FramesPerSecond:
            world.Set(Variables.IsDay, !world.Get(Variables.IsDay));
            break;
    }
    rabbit.Add(Variables.Hunger, 0.04f / FramesPerSecond);
    while (!world.Step(1.0 / FramesPerSecond))
    {
        Thread.Sleep(10); // Studio has paused the game
    }
    meadow.Advance(1f / FramesPerSecond);
    if (hasStudio)
    {
        world.ReloadChangedFiles();
        Thread.Sleep(1000 / FramesPerSecond);
    }
}

static IEnumerator Thump(Run run)
{
    for (int i = 0; i < run.Arg<int>("times"); i++)
    {
        Diary.Write(run.Agent.World, "thumps");
        yield return 0.3;
    }
}

// The brain's arguments arrive in the fields that EatLeaf has: `carrot` and `bites`.
internal sealed class Eat : EatLeaf
{
    private readonly Meadow meadow;
    private int taken;

    public Eat(Meadow meadow) => this.meadow = meadow;

    public override void OnStart() => taken = 0;

    public override Status OnUpdate()
    {
        if (++taken < bites)
        {
            return Sleep(0.5);
        }
        Diary.Write(World, $"eats {carrot}");
        meadow.Things.Remove(carrot.As<Thing>()!);
        Agent.Set(Variables.Hunger, 0);
        return Status.Success;
    }
}

internal static class Diary
{
    public static void Write(World world, string text) => Console.WriteLine(FormattableString.Invariant($"{world.Now.TotalSeconds,5:0.0}s Clover {text}"));
}
