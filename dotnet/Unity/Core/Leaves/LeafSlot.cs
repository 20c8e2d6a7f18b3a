// Ties a leaf object to its agent and its node.
using System;
using System.Reflection;
using Bramble.Interop;

namespace Bramble
{
    // What C keeps for a run of a class leaf. Until a loaded run resumes, `Slot` is negative, and counts into the Loader's runs.
    internal struct RunState
    {
        public int Agent, Slot; // `Slot` counts from 1, and is 0 if no object could be made
    }

    // An agent's object for one node.
    internal sealed unsafe class LeafSlot
    {
        public readonly Agent Agent;
        public readonly ClassBinding Binding;
        public ulong NodeKey;
        public LeafBase? Leaf;
        public RawCall* Raw; // while it is being called
        public bool IsRunning, HasThrown;

        // Values of its fields. Loaded has those of a save until the object is made, and AfterAwake those that OnAwake() left.
        public object?[]? Loaded, AfterAwake;

        private Declaration? declared;
        private FieldInfo[] fields = Array.Empty<FieldInfo>();
        private object?[] held = Array.Empty<object?>();

        public LeafSlot(Agent agent, ClassBinding binding, ulong nodeKey) => (Agent, Binding, NodeKey) = (agent, binding, nodeKey);

        public bool IsOutOfDate(Call call) => declared != call.Declaration;

        // Its next run will set the field, so what it holds now does not matter.
        public bool AwaitsArgument(FieldInfo field) => !IsRunning && Array.IndexOf(fields, field) >= 0;

        // Makes the object if need be, and gives it the call's arguments.
        public void Prepare(Call call, bool isResuming)
        {
            if (Leaf != null)
            {
                TakeArguments(call, Leaf);
                return;
            }
            LeafBase made = Binding.Create();
            made.Slot = this;
            TakeArguments(call, made);
            made.OnAwake();
            AfterAwake = Binding.Shape.References(made);
            Leaf = made;
            if (Loaded != null)
            {
                Binding.Shape.Apply(made, Loaded);
                Loaded = null;
                if (!isResuming)
                {
                    TakeArguments(call, made);
                }
            }
        }

        public void TakeArguments(Call call, LeafBase leaf)
        {
            if (IsOutOfDate(call))
            {
                fields = Binding.FieldsFor(call.Declaration);
                held = fields.Length > 0 ? new object?[fields.Length] : held;
                declared = call.Declaration;
            }
            for (int i = 0; i < fields.Length; i++)
            {
                FieldInfo field = fields[i];
                BrainType type = declared!.Parameters[i];
                if (LeafShape.IsOut(field))
                {
                    LeafShape.OutIn(field, leaf).Attach(leaf, i, type, call.Raw->Args[i]);
                }
                else
                {
                    field.SetValue(leaf, Codecs.For(field.FieldType).ReadChecked(call.World, type, call.Raw->Args[i], ref held[i]));
                }
            }
        }

        public Calling Begin(Call call)
        {
            Raw = call.Raw;
            return new Calling(this);
        }

        internal readonly ref struct Calling
        {
            private readonly LeafSlot slot;

            public Calling(LeafSlot slot) => this.slot = slot;

            public void Dispose() => slot.Raw = null;
        }
    }
}
