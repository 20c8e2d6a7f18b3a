// Reading, reloading and asking why.
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Bramble.Tests
{
    internal static class BrainTests
    {
        public static void ErrorsHaveTheirPlaces()
        {
            BrainException error = Expect.Throws<BrainException>(() => Brain.Parse("task walk\ntree main { wolk }", "a.brain"), "a.brain:2:13");
            Diagnostic found = error.Diagnostics.First(found => found.IsError);
            Expect.Equal((found.Code, found.Position.Line, found.Position.Column), ("unknown-name", 2, 13));
            Expect.Contains(found.Hint, "walk");
            Expect.Throws<BrainException>(() => Brain.Parse("import \"gone.brain\"", "ai/a.brain"), "there is no file ai/gone.brain");
            Expect.Throws<KeyNotFoundException>(() => Brain.Parse("import \"b.brain\"", read: _ => throw new KeyNotFoundException()));
        }

        public static void ImportsAreFoundOnceFromTheirImportersFolder()
        {
            var files = new Dictionary<string, string> { ["res://ai/parts/a.brain"] = "import \"../b.brain\"", ["res://ai/b.brain"] = "var x = 3" };
            Brain brain = Brain.Parse("import \"parts/a.brain\"\nimport \"./b.brain\"\ntree main { idle }", "res://ai/main.brain", files.GetValueOrDefault);
            files.Clear();
            using var world = new World();
            Expect.Equal(world.Spawn(world.Load(brain)).Get<int>("x"), 3);
            Expect.Equal(world.Load(brain), world.Agents.Single().Tree);
        }

        public static void FilesAreReadAsEditorsSaveThem()
        {
            using var folder = new Folder();
            string path = folder.Write("a.brain", "");
            const string Text = "var word = \"é\"\r\ntree main {\r\n\tidle\r\n}";
            foreach (Encoding encoding in new[] { new UTF8Encoding(false), Encoding.UTF8, Encoding.Unicode })
            {
                File.WriteAllText(path, Text, encoding);
                using var world = new World();
                Expect.Equal(world.Spawn(world.Load(Brain.FromFile(path))).Get<string>("word"), "é");
            }
            foreach (byte[] mark in new[] { new byte[0], Encoding.UTF8.GetPreamble() })
            {
                File.WriteAllBytes(path, mark.Concat(Text.Select(letter => (byte)letter)).ToArray());
                Expect.Refusal(ErrorCode.Brain, "is not UTF-8", () => Brain.FromFile(path));
            }
        }

        public static void AReloadKeepsARunAndGivesItNewConstants()
        {
            using var scene = new Scene("enum mood { a, b }\nvar temper: mood = b\nvar old = 1\ntask go(speed: int)\ntree main { go(1) }");
            scene.World.Bind<Go>();
            Agent agent = scene.Spawn();
            scene.Step("1:1");
            Expect.Refusal(ErrorCode.Binding, "`fly`", () => scene.World.Reload(Brain.Parse("task fly\ntree main { fly }", "test.brain")));
            IReadOnlyList<Loss> losses = scene.World.Reload(Brain.Parse(
                "enum mood { b, a }\nvar temper: mood\nvar old = \"\"\ntask go(note: string, speed: int)\ntree main { timeout(9s) { go(\"n\", 5) } }", "test.brain"));
            Expect.Items(losses.Select(loss => loss.What), "old");
            scene.Step("2:5n");
            Expect.Equal(agent.Get<string>("temper"), "b");
            Expect.Equal(scene.World.Load(scene.Brain), agent.Tree);
            agent.Restart();
            scene.Step("3:5n");
        }

        public static void SavedFilesAreReloadedAndABadEditIsToldOnce()
        {
            using var folder = new Folder();
            using var scene = new Scene("");
            scene.World.Bind<Go>();
            List<BrambleException> errors = scene.Errors();
            folder.Write("parts/speed.brain", "const fast = 1");
            scene.World.Spawn(scene.World.Load(Brain.FromFile(folder.Write("a.brain", "import \"parts/speed.brain\"\ntask go(speed: int)\ntree main { go(fast) }"))), scene);
            Expect.Equal(scene.World.ReloadChangedFiles(), 0);
            folder.Write("parts/speed.brain", "const fast = ");
            Expect.Equal(scene.World.ReloadChangedFiles() + scene.World.ReloadChangedFiles(), 0);
            Expect.Contains(errors.Single().Message, "speed.brain:1:");
            scene.Step("1:1");
            folder.Write("parts/speed.brain", "const fast = 8");
            Expect.Equal(scene.World.ReloadChangedFiles(), 1);
            scene.Step("2:8");
        }

        public static void ARecordedAgentSaysWhy()
        {
            using var scene = new Scene("var on_fire: bool\ntask panic\ntask graze\ntree main { priority { while(on_fire) \"OnFire\" { panic }; graze } }");
            scene.World.BindTask("panic");
            scene.World.BindTask("graze");
            Agent agent = scene.Spawn(new Thing("Clover"));
            Expect.Throws<System.InvalidOperationException>(() => agent.Why(), "call Record()");
            agent.Record();
            scene.Skip(2);
            agent.Set("on_fire", true);
            scene.Skip(1);
            Expect.Contains(agent.Why(), "on_fire");
            Expect.Contains(agent.Why("graze"), "OnFire");
            Expect.Contains(agent.Why(at: System.TimeSpan.Zero), "graze");
            Expect.Refusal(ErrorCode.NotFound, "fly", () => agent.Why("fly"));
            Expect.Contains(Encoding.ASCII.GetString(agent.SaveRecording()), "BRMREC");
        }

        internal sealed class Go : Leaf
        {
            public int speed = 0;
            public string note = "";
            private int updates;

            public override Status OnUpdate()
            {
                Scene.Say(this, $"{++updates}:{speed}{note}");
                return Status.Running;
            }
        }
    }
}
