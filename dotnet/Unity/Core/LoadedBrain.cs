// A world's own program for one brain, through all its reloads.
using System;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    internal sealed unsafe class LoadedBrain
    {
        public readonly IntPtr* Slot;
        public readonly List<BrainTree> Trees = new();
        public readonly Dictionary<string, DateTime> WriteTimes = new(); // of its files, when last looked at

        private readonly List<WeakReference<Brain>> earlier = new();
        private Declaration?[] byName = Array.Empty<Declaration?>();
        private IntPtr followed;

        public LoadedBrain(Brain brain, IntPtr* slot)
        {
            Brain = brain;
            Slot = slot;
            CatchUp();
        }

        public Brain Brain { get; private set; }

        // Set when Studio may have saved an edit, so that the program is newer than Brain.
        public bool IsAheadOfBrain { get; set; }

        public List<Declaration> Declarations { get; private set; } = new();

        public Declaration? Find(Name name) => name.Number < byName.Length ? byName[name.Number] : null;

        // A game may still hold the Brain from before a reload. That one stands for this too.
        public bool StandsFor(Brain brain) =>
            Brain == brain || Brain.HasTextOf(brain) || earlier.Exists(old => old.TryGetTarget(out Brain? text) && text == brain);

        public void Replace(Brain edited, IntPtr program)
        {
            earlier.RemoveAll(old => !old.TryGetTarget(out _));
            earlier.Add(new WeakReference<Brain>(Brain));
            Native.brm_program_destroy(*Slot);
            (Brain, IsAheadOfBrain) = (edited, false);
            *Slot = program;
        }

        // Call this after C may have replaced the program. The new one may have the old one's address.
        public void CatchUp()
        {
            followed = IntPtr.Zero;
            Follow(*Slot);
        }

        public void Follow(IntPtr program)
        {
            if (program == followed)
            {
                return;
            }
            followed = program;
            Declarations = Declaration.AllOf(program);
            byName = Array.Empty<Declaration?>();
            Declarations.ForEach(declared => Tables.Store(ref byName, declared.Key.Number, declared));
            Trees.ForEach(tree => tree.ForgetNodes());
        }
    }
}
