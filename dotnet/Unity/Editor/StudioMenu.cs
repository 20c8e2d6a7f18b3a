// In play mode, Studio opens on the running game. Otherwise it rehearses the selected brain.
using UnityEditor;
using UnityEngine;

namespace Bramble.Unity.Editor
{
    [InitializeOnLoad]
    internal static class StudioMenu
    {
        private const double RehearsalStep = 1.0 / 30;

        private static Studio? rehearsal;
        private static double polledAt;

        static StudioMenu()
        {
            EditorApplication.update += Poll;
            AssemblyReloadEvents.beforeAssemblyReload += CloseAll;
        }

        [MenuItem("Window/Bramble Studio")]
        internal static void Open()
        {
            if (EditorApplication.isPlaying)
            {
                Application.OpenURL(BrambleWorld.Default.World.OpenStudio(Application.productName).Url);
            }
            else if (Selection.activeObject is BrainAsset asset)
            {
                rehearsal?.Dispose();
                rehearsal = Studio.Rehearse(AssetDatabase.GetAssetPath(asset));
                Application.OpenURL(rehearsal.Url);
            }
            else
            {
                Debug.LogWarning("To open Bramble Studio, enter play mode or select a .brain file.");
            }
        }

        // A game that the editor has paused makes no steps, which is when Studio is wanted most.
        private static void Poll()
        {
            if (EditorApplication.timeSinceStartup - polledAt < RehearsalStep)
            {
                return;
            }
            polledAt = EditorApplication.timeSinceStartup;
            rehearsal?.Poll();
            for (int i = 0; EditorApplication.isPaused && i < BrambleWorld.All.Count; i++)
            {
                BrambleWorld.All[i].World.Studio?.Poll();
            }
        }

        // Their threads would outlive the code that they run.
        private static void CloseAll()
        {
            rehearsal?.Dispose();
            foreach (BrambleWorld home in BrambleWorld.All)
            {
                home.World.Studio?.Dispose();
            }
        }
    }
}
