// Imports .brain files, and reloads them in play mode.
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Bramble.Unity.Editor
{
    /// <summary>Makes a <see cref="BrainAsset"/> of each .brain file, and shows what is wrong with it in the console.</summary>
    [ScriptedImporter(1, "brain")]
    public sealed class BrainImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            var files = new Dictionary<string, string>();
            string? Read(string path)
            {
                if (path != context.assetPath)
                {
                    context.DependsOnSourceAsset(path); // even if it is missing, so that adding it imports this one again
                }
                return Brain.ReadFile(path) is { } text ? files[path] = text : null;
            }

            // The asset is made even with errors, so that prefabs keep their references to it.
            BrainAsset asset = ScriptableObject.CreateInstance<BrainAsset>();
            try
            {
                Show(context, asset, Brain.Parse(Read(context.assetPath) ?? "", context.assetPath, Read).Warnings);
            }
            catch (BrainException error)
            {
                Show(context, asset, error.Diagnostics);
            }
            catch (System.Exception error) when (error is BrambleException or System.DllNotFoundException)
            {
                context.LogImportError(error.Message, asset);
            }
            asset.SetFiles(context.assetPath, files);
            context.AddObjectToAsset("brain", asset);
            context.SetMainObject(asset);
        }

        private static void Show(AssetImportContext context, BrainAsset asset, IEnumerable<Diagnostic> diagnostics)
        {
            foreach (Diagnostic found in diagnostics)
            {
                if (found.IsError)
                {
                    context.LogImportError(found.ToString(), asset);
                }
                else
                {
                    context.LogImportWarning(found.ToString(), asset);
                }
            }
        }
    }

    // In play mode, a saved brain goes into the running game.
    internal sealed class BrainReloader : AssetPostprocessor
    {
        internal static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            if (imported.Any(path => path.EndsWith(".brain", System.StringComparison.OrdinalIgnoreCase)))
            {
                BrambleWorld.All.ToList().ForEach(home => home.World.ReloadChangedFiles());
            }
        }
    }
}
