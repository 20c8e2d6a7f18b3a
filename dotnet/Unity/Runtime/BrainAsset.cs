// A brain as a Unity asset.
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Bramble.Unity
{
    /// <summary>An imported .brain file, with the text of all that it imports.</summary>
    public sealed class BrainAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] private string path = "";
        [SerializeField, HideInInspector] private string[] paths = Array.Empty<string>();
        [SerializeField, HideInInspector] private string[] texts = Array.Empty<string>();

        [NonSerialized] private Brain? brain;

        /// <summary>The brain, for <see cref="World.Load"/>.</summary>
        /// <exception cref="BrainException">It has errors, which its import has shown in the console too.</exception>
        public Brain Brain => brain ??= Brain.Parse(Read(path) ?? "", path, Read, isOnDisk: Application.isEditor);

        /// <summary>Takes the brain's path, and the text of its own file and its imports.</summary>
        public void SetFiles(string brainPath, IReadOnlyDictionary<string, string> files) =>
            (path, paths, texts, brain) = (brainPath, files.Keys.ToArray(), files.Values.ToArray(), null);

        // An import may give a loaded asset new text.
        private void OnValidate() => brain = null;

        private string? Read(string wanted) => Array.IndexOf(paths, wanted) is >= 0 and var index ? texts[index] : null;
    }
}
