// A creature's body on a NavMeshAgent.
using System;
using UnityEngine;
using UnityEngine.AI;
using Numerics = System.Numerics;

namespace Bramble.Unity
{
    /// <summary>
    /// Lets the behaviours of <c>import "creatures"</c> drive a <see cref="NavMeshAgent"/>. They find
    /// things by collider and Unity tag. Derive from it to give the creature deeds and speech.
    /// </summary>
    [AddComponentMenu("Bramble/Nav Mesh Body"), RequireComponent(typeof(NavMeshAgent))]
    public class NavMeshBody : MonoBehaviour
    {
        private static Collider[] overlaps = new Collider[64];

        public float walkSpeed = 1.5f;
        public float runSpeed = 5;
        public float eyeHeight = 1;
        [Tooltip("Without one, the creature keeps to where it began.")] public Transform? home;
        [Tooltip("The layers of the things that it can notice.")] public LayerMask notices = Physics.DefaultRaycastLayers;
        [Tooltip("The layers that block its sight.")] public LayerMask blocksSight;
        [Tooltip("For patrol(route): each has the route's name, and its points as children.")] public Transform[] routes = Array.Empty<Transform>();

        private NavMeshAgent? mover;
        private Vector3 course; // its velocity, while it has no destination

        private NavMeshAgent Mover => mover != null ? mover : mover = GetComponent<NavMeshAgent>();

        private bool CanMove => this != null && Mover.isActiveAndEnabled && Mover.isOnNavMesh;

        /// <summary>Binds the behaviours to the bodies of a world's agents. A <see cref="BrambleAgent"/> does so when it must.</summary>
        public static void BindTo(World world) =>
            world.BindCreatures(agent => new Adapter(agent.Entity.As<NavMeshBody>() ?? throw new InvalidOperationException($"{agent} needs a NavMeshBody")));

        /// <summary>Whether a thing is what a brain's tags ask for.</summary>
        protected virtual bool Matches(GameObject thing, string tags) => thing.CompareTag(tags);

        /// <inheritdoc cref="Body.Choose"/>
        protected virtual Deed? Choose(string what, float range) => null;

        /// <summary>Begins a deed that is within reach, as <see cref="Body.Act"/> does. By default each succeeds at once.</summary>
        protected virtual Status Act(Deed deed, Ticket ticket) => Status.Success;

        /// <inheritdoc cref="Body.Say"/>
        protected virtual void Say(string topic, uint pick)
        {
        }

        /// <summary>Keeps the creature on its course. An override must call this.</summary>
        protected virtual void Update()
        {
            if (course != Vector3.zero && CanMove)
            {
                Mover.velocity = course;
            }
        }

        private static Vector3 Ours(Numerics.Vector3 v) => new(v.X, v.Y, v.Z);

        private static Numerics.Vector3 Theirs(Vector3 v) => new(v.x, v.y, v.z);

        // The behaviours work on a plane.
        private Vector3 Level(Numerics.Vector3 point) => new(point.X, transform.position.y, point.Z);

        private sealed class Adapter : Body
        {
            private readonly NavMeshBody self;

            public Adapter(NavMeshBody self) => this.self = self;

            public override Numerics.Vector3 Position => Theirs(self.transform.position);

            public override Numerics.Vector3 Facing => Theirs(Vector3.ProjectOnPlane(self.transform.forward, Vector3.up).normalized);

            public override float Move(Numerics.Vector3 direction, bool run)
            {
                Stop();
                Face(direction);
                self.Mover.speed = run ? self.runSpeed : self.walkSpeed;
                self.course = Ours(direction) * self.Mover.speed;
                return self.Mover.speed;
            }

            public override float MoveUntil(Numerics.Vector3 direction, Numerics.Vector3 end, bool run)
            {
                (self.course, self.Mover.speed) = (Vector3.zero, run ? self.runSpeed : self.walkSpeed);
                if (self.CanMove)
                {
                    self.Mover.SetDestination(self.Level(end));
                }
                return self.Mover.speed;
            }

            public override void Stop()
            {
                self.course = Vector3.zero;
                if (self.CanMove)
                {
                    self.Mover.ResetPath();
                    self.Mover.velocity = Vector3.zero;
                }
            }

            public override void Face(Numerics.Vector3 direction) => self.transform.rotation = Quaternion.LookRotation(Ours(direction));

            public override Numerics.Vector3? Locate(Entity entity) =>
                entity.As<GameObject>() is { activeInHierarchy: true } thing ? Theirs(thing.transform.position) : null;

            public override Sighting? Nearest(Search search)
            {
                int count;
                while ((count = Physics.OverlapSphereNonAlloc(self.Level(search.Center), search.Range, overlaps, self.notices)) == overlaps.Length)
                {
                    overlaps = new Collider[2 * count];
                }
                Sighting? best = null;
                for (int i = 0; i < count; i++)
                {
                    GameObject thing = overlaps[i].attachedRigidbody != null ? overlaps[i].attachedRigidbody.gameObject : overlaps[i].gameObject;
                    Numerics.Vector3 position = Theirs(thing.transform.position);
                    if (!thing.transform.IsChildOf(self.transform) && self.Matches(thing, search.Tags) &&
                        (best == null || search.DistanceTo(position) < search.DistanceTo(best.Value.Position)) &&
                        new Sighting(Entity.Of(thing), position) is var seen && search.Accepts(seen))
                    {
                        best = seen;
                    }
                }
                return best;
            }

            public override Home? FindHome() => self.home != null ? new Home(Theirs(self.home.position), Entity.Of(self.home)) : null;

            public override bool CanWalk(Numerics.Vector3 direction, float distance) =>
                self.CanMove && !self.Mover.Raycast(Ours(Position + (direction * distance)), out _);

            public override bool InSight(Numerics.Vector3 point) =>
                !Physics.Linecast(self.transform.position + (Vector3.up * self.eyeHeight), Ours(point) + (Vector3.up * self.eyeHeight), self.blocksSight);

            public override Numerics.Vector3? Waypoint(string route, int index)
            {
                foreach (Transform known in self.routes)
                {
                    if (known != null && index < known.childCount && known.name == route)
                    {
                        return Theirs(known.GetChild(index).position);
                    }
                }
                return null;
            }

            public override Deed? Choose(string what, float range) => self.Choose(what, range);

            public override Status Act(Deed deed, Ticket ticket)
            {
                Stop();
                return self.Act(deed, ticket);
            }

            public override void Say(string topic, uint pick) => self.Say(topic, pick);
        }
    }
}
