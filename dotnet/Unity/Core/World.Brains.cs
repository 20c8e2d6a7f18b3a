// Loading and reloading, and the names that loaded brains declare.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class World
    {
        private BrainTree?[] trees = Array.Empty<BrainTree?>();
        private uint[] variableIds = Array.Empty<uint>(), eventIds = Array.Empty<uint>();

        internal List<LoadedBrain> Brains { get; } = new();

        // While this is set, C may replace a program at any moment, so cached declarations must be checked before use.
        internal bool IsReloading { get; set; }

        /// <summary>
        /// Makes a tree or graph ready for agents. Every leaf that it uses must be bound first.
        /// Loading it again gives the same object. Not from inside a leaf.
        /// </summary>
        /// <param name="brain">The brain that has it.</param>
        /// <param name="tree">Default: <c>main</c>, or else the brain's last tree that needs no arguments.</param>
        public BrainTree Load(Brain brain, string? tree = null)
        {
            using var scope = Enter();
            BetweenSteps();
            LoadedBrain? source = Loaded(brain ?? throw new ArgumentNullException(nameof(brain)));
            PrepareBindings(source?.Declarations ?? brain.Declarations);
            byte* name = NewScratch().Text(tree);
            IntPtr program = source != null ? *source.Slot : brain.Compile();
            uint id;
            ErrorCode result = Native.brm_load(Pointer, program, name, &id);
            if (result != ErrorCode.None && source == null)
            {
                Native.brm_program_destroy(program);
            }
            Check(result);
            if (source == null)
            {
                Brains.Add(source = new LoadedBrain(brain, native.Keep(program)));
                ReviewBindings();
                Studio?.NoteNewFiles();
            }
            if (id >= trees.Length || trees[id] == null)
            {
                Tables.Store(ref trees, (int)id, new BrainTree(this, id, source));
                source.Trees.Add(trees[id]!);
            }
            return trees[id]!;
        }

        /// <summary>
        /// Moves the agents of the loaded brain of the same name to an edited one, keeping what still
        /// exists. If it is refused, nothing changes. Not from inside a leaf.
        /// </summary>
        /// <returns>What could not be kept.</returns>
        public IReadOnlyList<Loss> Reload(Brain edited)
        {
            List<LoadedBrain> named = Brains.FindAll(source => source.Brain.Name == edited.Name);
            return named.Count == 1
                ? Reload(named[0], edited)
                : throw new BrambleException(ErrorCode.NotFound, $"this world has {named.Count} brains called {edited.Name}; say which with Reload(old, edited)");
        }

        /// <summary>The same, for an edited brain of any name.</summary>
        public IReadOnlyList<Loss> Reload(Brain old, Brain edited) =>
            Reload(Loaded(old) ?? throw new BrambleException(ErrorCode.NotFound, $"this world has not loaded {old.Name}"), edited);

        /// <summary>Whether a loaded brain has that name.</summary>
        public bool HasLoaded(string name) => Brains.Exists(source => source.Brain.Name == name);

        /// <summary>
        /// Reloads each brain on disk whose file, or an import, has been saved since. An edit that has
        /// errors or is refused goes to <see cref="Error"/>, once, and the old brain runs on.
        /// </summary>
        /// <returns>How many brains were reloaded.</returns>
        public int ReloadChangedFiles()
        {
            int count = 0;
            foreach (LoadedBrain source in Brains.FindAll(source => source.Brain.IsOnDisk && HasNewWriteTimes(source)))
            {
                try
                {
                    source.WriteTimes.Clear();
                    Brain edited = Brain.FromFile(source.Brain.Name, path =>
                    {
                        source.WriteTimes[path] = File.GetLastWriteTimeUtc(path);
                        return Brain.ReadFile(path);
                    });
                    if (source.IsAheadOfBrain || !edited.HasTextOf(source.Brain))
                    {
                        Reload(source, edited);
                        count++;
                    }
                }
                catch (IOException)
                {
                    source.WriteTimes.Clear(); // an editor is half-way through saving it
                }
                catch (BrambleException error) when (Error != null)
                {
                    Error(error);
                }
            }
            return count;
        }

        internal BrainTree TreeAt(uint id) => trees[id]!;

        internal uint IdOf(BrainTree tree) =>
            (tree ?? throw new ArgumentNullException(nameof(tree))).World == this ? tree.Id : throw new ArgumentException("The tree was loaded by another world.", nameof(tree));

        // As in C, the oldest program that declares a name gives it its meaning.
        internal Declaration FirstDeclaration(Name name, DeclarationKind kind)
        {
            for (int i = 0; i < Brains.Count; i++)
            {
                if (Brains[i].Trees[0].Source.Find(name) is { } declared && declared.Kind == kind)
                {
                    return declared;
                }
            }
            throw new BrambleException(ErrorCode.NotFound, $"no loaded brain declares the {kind.ToString().ToLowerInvariant()} `{name.Text}`");
        }

        internal uint VariableId(Name name) =>
            name.Number < variableIds.Length && variableIds[name.Number] != 0 ? variableIds[name.Number] : LookUp(ref variableIds, name, isEvent: false);

        internal uint EventId(Name name) =>
            name.Number < eventIds.Length && eventIds[name.Number] != 0 ? eventIds[name.Number] : LookUp(ref eventIds, name, isEvent: true);

        internal void EndReload(LoadedBrain? only = null)
        {
            IsReloading = false;
            foreach (LoadedBrain source in Brains.FindAll(source => only == null || source == only))
            {
                source.CatchUp();
            }
            ReviewBindings();
        }

        private static bool HasNewWriteTimes(LoadedBrain source) =>
            source.WriteTimes.Count == 0 || source.WriteTimes.Any(written => File.GetLastWriteTimeUtc(written.Key) != written.Value);

        private LoadedBrain? Loaded(Brain brain) => Brains.Find(source => source.StandsFor(brain));

        private uint LookUp(ref uint[] ids, Name name, bool isEvent)
        {
            byte* text = Scratch.Text(name.Text);
            uint id = isEvent ? Native.brm_find_event(Pointer, text) : Native.brm_find_var(Pointer, text);
            Tables.Store(ref ids, name.Number, id);
            return id;
        }

        private IReadOnlyList<Loss> Reload(LoadedBrain source, Brain edited)
        {
            using var scope = Enter();
            BetweenSteps();
            PrepareBindings(edited.Declarations);
            IntPtr program = edited.Compile();
            List<Loss> lost = losses = new List<Loss>();
            IsReloading = true;
            ErrorCode result = Native.brm_reload(Pointer, *source.Slot, program, IntPtr.Zero, IntPtr.Zero);
            losses = null;
            if (result == ErrorCode.None)
            {
                bool hasSameFiles = edited.IsOnDisk && source.Brain.IsOnDisk && edited.Files.Keys.SequenceEqual(source.Brain.Files.Keys);
                source.Replace(edited, program);
                if (!hasSameFiles)
                {
                    Studio?.NoteNewFiles();
                }
            }
            else
            {
                Native.brm_program_destroy(program);
            }
            EndReload(source);
            Check(result);
            return lost;
        }
    }
}
