// What a game implements for the creature behaviours.
using System;
using System.Numerics;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>
    /// What the behaviours of <c>import "creatures"</c> need of one creature. They walk on the plane
    /// of x and z. A behaviour cannot do its job without the optional methods that it needs.
    /// Questions must not change the game. Each order ends the movement or deed before it.
    /// </summary>
    public abstract class Body
    {
        private bool? canAct;

        /// <summary>Where it stands.</summary>
        public abstract Vector3 Position { get; }

        /// <summary>The way it looks, with a length of 1.</summary>
        public abstract Vector3 Facing { get; }

        internal bool CanAct => canAct ??= Reflect.Overrides(GetType(), nameof(Act));

        /// <summary>Faces that way and keeps going. Returns the speed, in units a second.</summary>
        public abstract float Move(Vector3 direction, bool run);

        /// <summary>Stands still, and drops any deed.</summary>
        public abstract void Stop();

        /// <summary>As <see cref="Move"/>, but halts on coming level with <paramref name="end"/>. Without it, a creature bends its path to land.</summary>
        public virtual float MoveUntil(Vector3 direction, Vector3 end, bool run) => Move(direction, run);

        /// <summary>Turns on the spot.</summary>
        public virtual void Face(Vector3 direction)
        {
        }

        /// <summary>Where an entity is; null if it is gone, or no longer there to be had.</summary>
        public virtual Vector3? Locate(Entity entity) => null;

        /// <summary>The closest match that the search <see cref="Search.Accepts"/>, and never the creature itself.</summary>
        public virtual Sighting? Nearest(Search search) => null;

        /// <summary>Its home, if it has one.</summary>
        public virtual Home? FindHome() => null;

        /// <summary>Whether the way is free for that distance.</summary>
        public virtual bool CanWalk(Vector3 direction, float distance) => true;

        /// <summary>Whether nothing hides that point.</summary>
        public virtual bool InSight(Vector3 point) => true;

        /// <summary>The point of a patrol's route, from 0; null past the last.</summary>
        public virtual Vector3? Waypoint(string route, int index) => null;

        /// <summary>Picks the deed for <c>do_action(what, range)</c>, if there is one.</summary>
        public virtual Deed? Choose(string what, float range) => null;

        /// <summary>Begins a deed that is within reach. Returns its result, or Running and later finishes the ticket.</summary>
        public virtual Status Act(Deed deed, Ticket ticket) => Status.Failure;

        /// <summary>After a load, for a deed that was under way. True if the game has loaded it too and will finish this ticket; false to have it begun again.</summary>
        public virtual bool ResumeDeed(Deed deed, Ticket ticket) => false;

        /// <summary>Speaks on a topic. <paramref name="pick"/> is a random number, for choosing among lines.</summary>
        public virtual void Say(string topic, uint pick)
        {
        }
    }

    /// <summary>Something in the game's world, and where it is.</summary>
    public readonly struct Sighting
    {
        /// <summary>Takes both.</summary>
        public Sighting(Entity entity, Vector3 position) => (Entity, Position) = (entity, position);

        /// <summary>What it is.</summary>
        public Entity Entity { get; }

        /// <summary>Where it is.</summary>
        public Vector3 Position { get; }
    }

    /// <summary>Where a creature lives.</summary>
    public readonly struct Home
    {
        /// <summary>Without an entity it is a bare spot, with nothing to enter.</summary>
        public Home(Vector3 position, Entity entity = default, bool isBurning = false) => (Position, Entity, IsBurning) = (position, entity, isBurning);

        /// <summary>Where it is.</summary>
        public Vector3 Position { get; }

        /// <summary>What is entered.</summary>
        public Entity Entity { get; }

        /// <summary>A creature does not flee into a burning home.</summary>
        public bool IsBurning { get; }
    }

    /// <summary>Something to do, and to what.</summary>
    public readonly struct Deed
    {
        /// <summary>Without a target, it is done at the position.</summary>
        public Deed(string action, Entity target, Vector3 position, float reach = 1) => (Action, Target, Position, Reach) = (action, target, position, reach);

        /// <summary>The behaviours' own are "go_home" and "attack".</summary>
        public string Action { get; }

        /// <summary>Followed if it moves.</summary>
        public Entity Target { get; }

        /// <summary>Where it is done.</summary>
        public Vector3 Position { get; }

        /// <summary>How close the creature must be.</summary>
        public float Reach { get; }
    }

    /// <summary>What <see cref="Body.Nearest"/> is to look for.</summary>
    public readonly unsafe ref struct Search
    {
        private readonly RawSearch* raw;

        internal Search(RawSearch* raw, string tags)
        {
            this.raw = raw;
            Tags = tags;
        }

        /// <summary>As the brain wrote them. The game decides what they mean.</summary>
        public string Tags { get; }

        /// <summary>The point to measure from.</summary>
        public Vector3 Center => raw->Center;

        /// <summary>How far to look.</summary>
        public float Range => raw->Range;

        /// <summary>From the center, on the plane of x and z.</summary>
        public float DistanceTo(Vector3 point) => new Vector2(point.X - raw->Center.X, point.Z - raw->Center.Z).Length();

        /// <summary>Whether a candidate is in range, and passes the behaviour's own test, such as a field of view.</summary>
        public bool Accepts(Sighting candidate)
        {
            var sighting = new RawSighting { Entity = candidate.Entity.Id, Position = candidate.Position };
            return DistanceTo(candidate.Position) <= Range && (raw->Accept == IntPtr.Zero || Native.bramble_native_accept(raw, &sighting) != 0);
        }
    }
}
