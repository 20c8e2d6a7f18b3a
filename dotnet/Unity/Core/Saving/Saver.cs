// One save, or one hash.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    internal sealed unsafe class Saver
    {
        private static readonly IntPtr Identify = Thunks.To<IdentifyFn>(OnIdentify);

        private readonly World world;
        private readonly Func<object, string?>? nameOf;
        private readonly SortedSet<ulong> entities = new();

        public Saver(World world, Func<object, string?>? nameOf) => (this.world, this.nameOf) = (world, nameOf);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate ulong IdentifyFn(IntPtr context, ulong agent, IntPtr user);

        public byte[] Save(Agent? only)
        {
            var file = new SaveFile();
            using (var sink = new Sink())
            {
                var def = new RawSaveDef { Size = (IntPtr)sizeof(RawSaveDef), Write = Sink.Write, Identify = Identify, Context = sink.Context };
                world.Check(only == null ? Native.brm_save_world(world.Pointer, &def) : Native.brm_save_agent(world.Pointer, only.Handle, &def));
                file.Snapshot = sink.ToArray();
            }
            file.Agents.AddRange((only == null ? world.Agents : new[] { only }).Select(Describe));
            NoteEntitiesIn(file.Snapshot);
            foreach (ulong id in entities)
            {
                if (EntityTable.Find(id) is { } thing && GameEngine.Current.Identity(thing) != null)
                {
                    bool isSaved = thing is Agent { IsAlive: true } agent && agent.World == world && (only == null || only == agent);
                    file.Objects.Add(new SavedObject(id, isSaved ? ((Agent)thing).Id : default, isSaved ? null : nameOf?.Invoke(thing), thing.GetType().Name));
                }
            }
            return file.Write();
        }

        public ulong Hash()
        {
            ulong hash;
            world.Check(Native.brm_hash(world.Pointer, &hash));
            // C knows only the running leaves. The others are summed, since a load does not keep their order.
            foreach (Agent agent in world.Agents.Where(agent => agent.Leaves != null))
            {
                foreach ((_, ulong nodeKey, byte[] fields) in IdleLeaves(agent))
                {
                    hash += unchecked(Utf8.Hash(fields) * ((nodeKey + (ulong)agent.Id.Index * 2) | 1));
                }
            }
            return hash;
        }

        // A transfer hook carries values, so the fields go as one string.
        public bool WriteRun(RunState* state, IntPtr archive)
        {
            LeafSlot? slot = state->Slot > 0 ? world.AgentAt(state->Agent).Leaves![state->Slot - 1] : null;
            string? problem = slot is not { HasThrown: false } ? "it had thrown" : slot.Leaf!.Unsavable;
            byte[] fields = problem != null ? FieldWriter.Refusal(problem) : new FieldWriter(this).Write(slot!);
            var text = new RawValue(Kind.String, (long)world.NewScratch().Text(Convert.ToBase64String(fields)));
            return Native.brm_transfer(archive, &text) != 0;
        }

        public bool IsGameObject(object thing) =>
            thing is Agent || GameEngine.Current.Owns(thing) || EntityTable.IdOf(thing, mayAdd: false) != 0 || nameOf?.Invoke(thing) != null;

        public ulong Note(Entity entity)
        {
            entities.Add(entity.Id);
            return entity.Id;
        }

        [MonoPInvokeCallback(typeof(IdentifyFn))]
        private static ulong OnIdentify(IntPtr context, ulong agent, IntPtr user) => agent;

        private SavedAgent Describe(Agent agent)
        {
            var saved = new SavedAgent(agent.Id, Note(Entity.Of(agent.Owner)));
            saved.Leaves.AddRange(IdleLeaves(agent));
            return saved;
        }

        private IEnumerable<(string, ulong, byte[])> IdleLeaves(Agent agent) =>
            (agent.Leaves ?? Enumerable.Empty<LeafSlot>())
                .Where(slot => !slot.IsRunning && slot.Binding.Shape.Fields.Length > 0 && (slot.Leaf != null || slot.Loaded != null))
                .Select(slot => (slot.Binding.Name.Text, slot.NodeKey, new FieldWriter(this).Write(slot)));

        // C does not say which entities a snapshot holds, but it writes each as LEB128, and those of
        // objects are six bytes long. Other bytes that look like one only add a name to the save.
        private void NoteEntitiesIn(byte[] snapshot)
        {
            const int Length = 6;
            for (int end = 0, run = 0; end < snapshot.Length; end++)
            {
                if (snapshot[end] < 0x80 && run >= Length - 1)
                {
                    ulong id = 0;
                    for (int i = 0; i < Length; i++)
                    {
                        id = (id << 7) | (snapshot[end - i] & 0x7fu);
                    }
                    if (id >= EntityTable.First)
                    {
                        entities.Add(id);
                    }
                }
                run = snapshot[end] < 0x80 ? 0 : run + 1;
            }
        }
    }
}
