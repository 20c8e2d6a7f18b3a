// The Unity package, against StandIns.cs.
using System;
using System.Collections;
using System.IO;
using System.Linq;
using Bramble.Unity;
using Bramble.Unity.Editor;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.AI;

namespace Bramble.Tests
{
    internal static class UnityTests
    {
        private const string Chase = "var prey: entity\naction FindByTag(targetTag: string, out storeResult: entity)\ntask WalkUp(speed: float, target: entity)\n" +
            "once tree main { FindByTag(\"Player\", prey); WalkUp(10, prey) }";

        public static void TheImporterShowsErrorsAndWatchesImports()
        {
            using var project = new Project();
            AssetImportContext context = project.Import("import \"parts/b.brain\"\ntree main { idle }");
            Expect.Contains(Debug.Console.Single(), "a.brain:1:8");
            Expect.That(context.mainObject is BrainAsset && context.Dependencies.Single().EndsWith("/parts/b.brain", StringComparison.Ordinal));
            string part = project.Folder.Write("parts/b.brain", "");
            var asset = (BrainAsset)project.Import("import \"parts/b.brain\"\ntree main { idle }").mainObject!;
            File.Delete(part);
            Expect.Equal(asset.Brain.Files.Count, 2);
        }

        public static void PortedTasksRunAndSurviveASaveIntoANewScene()
        {
            using var project = new Project();
            project.Place("hero", 5).tag = "Player";
            GameObject wolf = project.Creature("wolf", Chase);
            Project.Play(2);
            byte[] save = BrambleWorld.Default.World.Save(thing => ((GameObject)thing).name);
            GameObject.Scene.ToList().ForEach(thing => thing.Destroy());
            Expect.Items(Debug.Console, "Warning wolf took 2");

            project.Place("hero", 5);
            wolf = project.Creature("wolf", Chase);
            wolf.transform.position = new Vector3(2, 0, 0);
            Expect.Items(BrambleWorld.Default.Restore(save, name => GameObject.Scene.Find(thing => thing.name == name)));
            Project.Play(4);
            Expect.Equal(Debug.Console.Last(), "Warning wolf took 5");
            Expect.Equal(wolf.GetComponent<BrambleAgent>().Agent.Get<Transform>("prey").gameObject.name, "hero");
        }

        public static void ADestroyedObjectIsNullAndADisabledAgentPaused()
        {
            using var project = new Project();
            GameObject hero = project.Place("hero", 50);
            hero.tag = "Player";
            Agent wolf = project.Creature("wolf", Chase).GetComponent<BrambleAgent>().Agent;
            Project.Play(1);
            hero.Destroy();
            Expect.Equal(wolf.Get<GameObject?>("prey"), null);
            GameObject.Send("OnDisable", wolf.Entity.As<BrambleAgent>()!);
            Expect.That(wolf.IsPaused);
        }

        public static void ANavMeshBodyFleesATag()
        {
            using var project = new Project();
            project.Place("fox", 1).tag = "Fox";
            GameObject hare = project.Creature("hare", "import \"creatures\"\nonce tree main { run_away(\"Fox\", see: 3, safe: 6); move_to(vec3(-9, 0, 4)) }");
            hare.AddComponent<NavMeshAgent>();
            hare.AddComponent<NavMeshBody>();
            Project.Play(12);
            Expect.That(hare.transform.position.x < -3, "it to have fled");
            Project.Play(80);
            Expect.That((hare.transform.position - new Vector3(-9, 0, 4)).magnitude < 0.3f, "it to have arrived");
            Expect.Items(Debug.Console);
        }

        public static void ASavedBrainReloadsAndCoroutinesKnowUnitysWaits()
        {
            static IEnumerator Shout(Run run)
            {
                yield return new WaitForSeconds(0.25f);
                Debug.LogWarning(run.Arg<Vector3>(0).y);
            }
            using var project = new Project();
            project.Creature("wolf", "task shout(at: vec3)\ntree main { shout(vec3(0, 1, 0)) }");
            BrambleWorld.Default.World.BindCoroutine("shout", Shout);
            Project.Play(3);
            Expect.Items(Debug.Console);
            string[] saved = { project.Import("task shout(at: vec3)\ntree main { shout(vec3(0, 2, 0)) }").assetPath };
            BrainReloader.OnPostprocessAllAssets(saved, saved, saved, saved);
            Project.Play(1);
            Expect.Items(Debug.Console, "Warning 2");
        }

        public static void TheMenuOpensStudio()
        {
            using var project = new Project();
            Selection.activeObject = project.Import("tree main { idle }").mainObject;
            foreach (bool isPlaying in new[] { false, true })
            {
                EditorApplication.isPlaying = isPlaying;
                StudioMenu.Open();
                Expect.Contains(Debug.Console.Last(), "open http://127.0.0.1:");
            }
            AssemblyReloadEvents.Reload();
            Expect.Equal(BrambleWorld.Default.World.Studio, null);
        }

        private sealed class Project : IDisposable
        {
            public Folder Folder { get; } = new();

            public static void Play(int frames)
            {
                GameObject.Scene.ToList().ForEach(thing => thing.Send("Start"));
                for (int i = 0; i < frames; i++)
                {
                    GameObject.Scene.OrderBy(thing => thing.GetComponent<BrambleWorld>() == null).ToList().ForEach(thing => thing.Send("Update"));
                }
            }

            public AssetImportContext Import(string text)
            {
                var context = new AssetImportContext { assetPath = Folder.Write("a.brain", text).Replace('\\', '/') };
                new BrainImporter().OnImportAsset(context);
                return context;
            }

            public GameObject Place(string name, float x)
            {
                var thing = new GameObject(name);
                thing.AddComponent<Collider>().transform.position = new Vector3(x, 0, 0);
                return thing;
            }

            public GameObject Creature(string name, string brain)
            {
                GameObject creature = Place(name, 0);
                creature.AddComponent<BrambleAgent>().SetBrain((BrainAsset)Import(brain).mainObject!);
                return creature;
            }

            public void Dispose()
            {
                GameObject.Scene.ToList().ForEach(thing => thing.Destroy());
                Debug.Console.Clear();
                GameEngine.Current = new GameEngine();
                Folder.Dispose();
            }
        }
    }
}
