// The game: it knows where things are, and moves them.
using System.Collections.Generic;
using System.Numerics;
using Bramble;

internal class Thing
{
    public Thing(string name, string tag, float x, float z) => (Name, Tag, Position) = (name, tag, new Vector3(x, 0, z));

    public string Name { get; }

    public string Tag { get; }

    public Vector3 Position { get; set; }

    public Vector3 Velocity { get; set; }

    public override string ToString() => Name;
}

internal sealed class Meadow
{
    public List<Thing> Things { get; } = new()
    {
        new Thing("Clover", "rabbit", 0, 0),
        new Thing("the burrow", "burrow", -4, 2),
        new Thing("the first carrot", "carrot", 5, 3),
        new Thing("the second carrot", "carrot", -6, -5),
        new Thing("the fox", "fox", 40, 0),
    };

    public Thing? Named(string name) => Things.Find(thing => thing.Name == name);

    public Thing? Nearest(string tag, Vector3 from, float range)
    {
        Thing? best = null;
        foreach (Thing thing in Things)
        {
            float distance = Vector3.Distance(thing.Position, from);
            if (thing.Tag == tag && distance <= range)
            {
                (best, range) = (thing, distance);
            }
        }
        return best;
    }

    public void Advance(float seconds)
    {
        foreach (Thing thing in Things)
        {
            thing.Position += thing.Velocity * seconds;
        }
    }
}

// What the ready-made behaviours need of a rabbit.
internal sealed class RabbitBody : Body
{
    private readonly Meadow meadow;
    private readonly Thing self;
    private Vector3 facing = Vector3.UnitX;

    public RabbitBody(Meadow meadow, Thing self) => (this.meadow, this.self) = (meadow, self);

    public override Vector3 Position => self.Position;

    public override Vector3 Facing => facing;

    public override float Move(Vector3 direction, bool run)
    {
        float speed = run ? 6 : 2;
        (facing, self.Velocity) = (direction, direction * speed);
        return speed;
    }

    public override void Stop() => self.Velocity = Vector3.Zero;

    public override Vector3? Locate(Entity entity) => entity.As<Thing>() is { } thing && meadow.Things.Contains(thing) ? thing.Position : null;

    public override Sighting? Nearest(Search search) =>
        meadow.Nearest(search.Tags, search.Center, search.Range) is { } thing && new Sighting(Entity.Of(thing), thing.Position) is var seen && search.Accepts(seen) ? seen : null;

    public override Home? FindHome() => new Home(meadow.Named("the burrow")!.Position);
}
