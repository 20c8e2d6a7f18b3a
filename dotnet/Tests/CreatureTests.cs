// The creature behaviours, through a Body.
using System;
using System.Collections.Generic;
using System.Numerics;

namespace Bramble.Tests
{
    internal static class CreatureTests
    {
        public static void ACreatureFleesWhatItsBodyFinds()
        {
            using var scene = Creature("priority(period: 100ms) { run_away(\"fox\", see: 3, safe: 6); stand_still }", out Walker body, out Agent agent);
            body.Fox = new Vector3(2, 0, 0);
            Live(scene, body, 30);
            Expect.That(body.Position.X < -3 && agent.IsRunning("stand_still"), $"it to have fled, but it is at {body.Position}");
        }

        public static void AFieldOfViewIsTheBehavioursOwnTest()
        {
            using var scene = Creature("check(can_see(\"fox\", 5, fov: 90))", out Walker body, out Agent agent);
            foreach ((float x, Status wanted) in new[] { (2f, Status.Success), (-2f, Status.Failure), (9f, Status.Failure) })
            {
                body.Fox = new Vector3(x, 0, 0);
                scene.Skip(1);
                Expect.Equal(agent.Status, wanted);
            }
        }

        public static void ADeedIsChosenReachedAndFinishedByTicket()
        {
            using var scene = Creature("chatty(\"food\", 100ms, 100ms) { do_action(\"eat\", range: 7) }; go_home; idle", out Walker body, out _);
            Live(scene, body, 40);
            Expect.Items(body.Deeds, "nibble:carrot");
            Expect.That(body.Topic == "food" && Vector3.Distance(body.Position, new Vector3(4, 0, 3)) <= 0.51f, $"it at the carrot, not {body.Position}");
            scene.World.Finish(body.Ticket);
            Live(scene, body, 60);
            Expect.Items(body.Deeds, "nibble:carrot", "go_home:burrow");
        }

        public static void BodiesOfSeveralClassesEachKeepTheirOwnMethods()
        {
            using var scene = new Scene("import \"creatures\"\ntree main { go_home; stand_still }");
            (var walker, var statue) = (new Walker(), new Statue());
            scene.World.BindCreatures(agent => (Body)agent.Owner!);
            Agent still = scene.Spawn(statue);
            scene.Spawn(walker);
            Live(scene, walker, 20);
            Expect.Items(walker.Deeds, "go_home:burrow");
            Expect.That(still.IsRunning("stand_still"), "a body with no Act to be home without entering");
        }

        public static void APatrolFollowsItsRoute()
        {
            using var scene = Creature("patrol(\"wall\")", out Walker body, out _);
            Live(scene, body, 10);
            Expect.That(Vector3.Distance(body.Position, new Vector3(0, 0, 2)) < 0.3f, $"it on its way, not at {body.Position}");
        }

        public static void ABodysExceptionFailsItsBehaviour()
        {
            using var scene = Creature("\nselector { move_to(vec3(9, 0, 0)); idle }", out Walker body, out Agent agent);
            List<BrambleException> errors = scene.Errors();
            body.IsLame = true;
            scene.Skip(2);
            Expect.Equal(errors[0].Message, "test.brain:3:12: the body, in `move_to`, threw FormatException: lame");
            Expect.That(agent.IsRunning("idle"));
        }

        private static Scene Creature(string tree, out Walker body, out Agent agent)
        {
            var scene = new Scene($"import \"creatures\"\ntree main {{ {tree} }}");
            Walker walker = body = new Walker();
            scene.World.BindCreatures(_ => walker);
            agent = scene.Spawn();
            return scene;
        }

        private static void Live(Scene scene, Walker body, int steps)
        {
            for (int i = 0; i < steps; i++)
            {
                scene.Skip(1);
                body.Advance(0.1f);
            }
        }

        private sealed class Statue : Body
        {
            public override Vector3 Position => default;

            public override Vector3 Facing => Vector3.UnitX;

            public override float Move(Vector3 direction, bool run) => 1;

            public override void Stop()
            {
            }

            public override Home? FindHome() => new Home(Position, Entity.Of(this));

            public override Vector3? Locate(Entity entity) => Position;
        }

        internal sealed class Walker : Body
        {
            private readonly Thing carrot = new("carrot"), burrow = new("burrow"), fox = new("fox");
            private Vector3 position, velocity, facing = Vector3.UnitX;
            private Vector3? end;

            public Vector3? Fox { get; set; }

            public bool IsLame { get; set; }

            public List<string> Deeds { get; } = new();

            public Ticket Ticket { get; private set; }

            public string Topic { get; private set; } = "";

            public override Vector3 Position => position;

            public override Vector3 Facing => facing;

            public void Advance(float seconds)
            {
                position += velocity * seconds;
                if (end is { } goal && Vector3.Dot(goal - position, velocity) < 0)
                {
                    (position, velocity) = (goal, default);
                }
            }

            public override float Move(Vector3 direction, bool run)
            {
                (facing, velocity, end) = IsLame ? throw new FormatException("lame") : (direction, direction * (run ? 5 : 2), default(Vector3?));
                return velocity.Length();
            }

            public override float MoveUntil(Vector3 direction, Vector3 end, bool run)
            {
                float speed = Move(direction, run);
                this.end = end;
                return speed;
            }

            public override void Stop() => velocity = default;

            public override Vector3? Locate(Entity entity) => entity.As<Thing>() == carrot ? new Vector3(4, 0, 3) : entity.As<Thing>() == burrow ? -Vector3.UnitZ : Fox;

            public override Sighting? Nearest(Search search) =>
                search.Tags == "fox" && Fox is { } at && search.Accepts(new Sighting(Entity.Of(fox), at)) ? new Sighting(Entity.Of(fox), at) : null;

            public override Home? FindHome() => new Home(-Vector3.UnitZ, Entity.Of(burrow));

            public override Vector3? Waypoint(string route, int index) => route == "wall" && index < 2 ? new Vector3(index * 5, 0, 5) : null;

            public override Deed? Choose(string what, float range) => what == "eat" && range == 7 ? new Deed("nibble", Entity.Of(carrot), new Vector3(4, 0, 3), 0.5f) : null;

            public override Status Act(Deed deed, Ticket ticket)
            {
                Stop();
                Deeds.Add($"{deed.Action}:{deed.Target}");
                Ticket = ticket;
                return Status.Running;
            }

            public override void Say(string topic, uint pick) => Topic = topic;
        }
    }
}
