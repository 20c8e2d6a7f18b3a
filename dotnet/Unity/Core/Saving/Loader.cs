// One load. Nothing of the world changes until C has accepted the snapshot, and attaches an agent.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    internal sealed unsafe class Loader
    {
        private static readonly IntPtr Attach = Thunks.To<AttachFn>(OnAttach), Remap = Thunks.To<RemapFn>(OnRemap);

        private readonly World world;
        private readonly SaveFile file;
        private readonly Group? group; // only for one agent
        private readonly Dictionary<ulong, object> objects = new(); // by saved id; this keeps them alive too
        private readonly HashSet<ulong> missing = new();
        private readonly Dictionary<AgentId, (SavedAgent Saved, Agent Agent)> restored = new();
        private readonly List<object?[]> runs = new();
        private readonly Queue<string> refusals = new();
        private readonly List<Loss> losses = new();
        private readonly HashSet<Agent> attached = new();

        public Loader(World world, SaveFile file, Func<string, object?>? find, Group? group)
        {
            (this.world, this.file, this.group) = (world, file, group);
            foreach (SavedObject saved in file.Objects.Where(saved => saved.Agent == default))
            {
                object? found = saved.Name != null ? find?.Invoke(saved.Name) : file.Process == EntityTable.Process ? EntityTable.Find(saved.Id) : null;
                if (found != null && !Entity.Of(found).IsNone)
                {
                    objects[saved.Id] = found;
                    continue;
                }
                missing.Add(saved.Id);
                losses.Add(new Loss(null, saved.Name ?? saved.TypeName, saved.Name != null
                    ? "`find` gave no object of that name"
                    : "the object is gone, and has no name to find another by; give Save() a `nameOf`"));
            }
            foreach (SavedAgent saved in file.Agents)
            {
                Entity owner = Remapped(saved.Owner);
                Agent? living = group == null ? world.Find(saved.Id) : null;
                bool isSame = living != null && Entity.Of(living.Owner) == owner && !missing.Contains(saved.Owner);
                restored[saved.Id] = (saved, isSame ? living! : new Agent(world, objects.TryGetValue(saved.Owner, out object? thing) ? thing : owner.IsNone ? null : owner, null));
            }
            foreach (SavedObject saved in file.Objects.Where(saved => restored.ContainsKey(saved.Agent)))
            {
                objects[saved.Id] = restored[saved.Agent].Agent;
            }
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate IntPtr AttachFn(IntPtr context, ulong agent, ulong savedAgent);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate ulong RemapFn(IntPtr context, ulong saved);

        public Agent? Load()
        {
            ulong handle = 0;
            fixed (byte* bytes = file.Snapshot)
            {
                var def = new RawRestoreDef
                {
                    Size = (IntPtr)sizeof(RawRestoreDef),
                    Bytes = bytes,
                    Length = (IntPtr)file.Snapshot.Length,
                    Attach = Attach,
                    Remap = Remap,
                    Group = Group.HandleIn(world, group),
                };
                List<Agent> before = group == null ? world.Agents.ToList() : new List<Agent>();
                world.Check(group == null ? Native.brm_restore_world(world.Pointer, &def) : Native.brm_restore_agent(world.Pointer, &def, &handle));
                before.FindAll(agent => !attached.Contains(agent)).ForEach(world.Unregister);
            }
            losses.ForEach(world.Report);
            return world.Find(new AgentId(handle));
        }

        // An id of the game's own stays as it is.
        public Entity Remapped(ulong saved) =>
            objects.TryGetValue(saved, out object? thing) ? Entity.Of(thing) : EntityTable.IsObjectId(saved) ? Entity.None : new Entity(saved);

        public bool IsMissing(ulong saved) => missing.Contains(saved);

        public bool ReadRun(ClassBinding binding, RunState* state, IntPtr archive)
        {
            var text = new RawValue(Kind.String, (long)world.NewScratch().Text(""));
            string? problem = "it was saved by other code than a C# class";
            if (Native.brm_transfer(archive, &text) != 0 &&
                new FieldReader(this).Read(Convert.FromBase64String(Utf8.Read((byte*)text.As<IntPtr>())), binding.Shape, isRunning: true, out problem) is { } fields)
            {
                runs.Add(fields);
                state->Slot = -runs.Count;
                return true;
            }
            refusals.Enqueue(problem!);
            return false;
        }

        public object?[] TakeRun(RunState* state)
        {
            object?[] fields = runs[-state->Slot - 1];
            state->Slot = 0;
            return fields;
        }

        // C reports only that a transfer hook refused, once for each refusal and in order. This adds the cause.
        public string Explain(string why) => why.Contains("hook refused the saved state") && refusals.TryDequeue(out string? cause) ? $"it is entered afresh, since {cause}" : why;

        [MonoPInvokeCallback(typeof(RemapFn))]
        private static ulong OnRemap(IntPtr context, ulong saved)
        {
            try
            {
                return World.Current!.Loader!.Remapped(saved).Id;
            }
            catch (Exception error)
            {
                World.Current!.Report(error);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(AttachFn))]
        private static IntPtr OnAttach(IntPtr context, ulong agent, ulong savedAgent)
        {
            try
            {
                return (IntPtr)World.Current!.Loader!.AttachAgent(new AgentId(agent), new AgentId(savedAgent)).Serial;
            }
            catch (Exception error)
            {
                World.Current!.Report(error);
                return IntPtr.Zero;
            }
        }

        private Agent AttachAgent(AgentId id, AgentId savedId)
        {
            (SavedAgent saved, Agent agent) = restored.Remove(savedId, out var known) ? known : (new SavedAgent(savedId, 0), new Agent(world, null, null));
            world.Register(agent, id);
            attached.Add(agent);
            (agent.Leaves, agent.IsChangingTree) = (null, true);
            world.ReviewLater(agent);
            foreach ((string leaf, ulong nodeKey, byte[] bytes) in saved.Leaves)
            {
                string? problem = "it is no longer bound to a class";
                if (world.FindClassBinding(leaf) is { } binding && new FieldReader(this).Read(bytes, binding.Shape, isRunning: false, out problem) is { } fields)
                {
                    binding.NewSlot(agent, nodeKey, out _).Loaded = fields;
                }
                else
                {
                    losses.Add(new Loss(agent, leaf, $"its fields begin anew, since {problem}"));
                }
            }
            return agent;
        }
    }
}
