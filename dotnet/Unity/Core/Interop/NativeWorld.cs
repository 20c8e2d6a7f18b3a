// All that a world has in C, with one finalizer, since it must be freed in one order. No
// callback reaches the game from the finalizer's thread, where no world is current.
using System;
using System.Collections.Generic;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;

namespace Bramble.Interop
{
    internal sealed unsafe class NativeWorld : CriticalFinalizerObject, IDisposable
    {
        private const int Version = 1; // of bramble_native_version()

        public IntPtr World, Queue, Recorder, Session;
        public IDisposable? Server;
        public readonly Scratch Scratch = new();

        private readonly List<IntPtr> programSlots = new();
        private IntPtr body;

        ~NativeWorld() => Free();

        public static void CheckLibrary()
        {
            const string Help = "Build it with `cmake --preset` from the same release of Bramble, and put it beside the game or, in Unity, in Assets/Plugins.";
            int found;
            try
            {
                found = Native.bramble_native_version();
            }
            catch (DllNotFoundException cause)
            {
                throw new DllNotFoundException($"Bramble cannot load its native library, {Native.Library}. {Help}", cause);
            }
            if (found != Version)
            {
                throw new DllNotFoundException($"The native library {Native.Library} is of another release. {Help}");
            }
        }

        // Takes over a program. Studio may put another in its place.
        public IntPtr* Keep(IntPtr program)
        {
            var slot = (IntPtr*)Marshal.AllocHGlobal(sizeof(IntPtr));
            *slot = program;
            programSlots.Add((IntPtr)slot);
            return slot;
        }

        public RawBodyDef* Keep(RawBodyDef def)
        {
            body = body == IntPtr.Zero ? Marshal.AllocHGlobal(sizeof(RawBodyDef)) : body;
            *(RawBodyDef*)body = def;
            return (RawBodyDef*)body;
        }

        public void CloseSession()
        {
            if (Session != IntPtr.Zero)
            {
                Native.brm_debug_session_destroy(Session);
                Session = IntPtr.Zero;
            }
        }

        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        private void Free()
        {
            if (World == IntPtr.Zero)
            {
                return;
            }
            Server?.Dispose();
            CloseSession();
            Native.brm_recorder_destroy(Recorder);
            Recorder = IntPtr.Zero;
            Native.brm_world_destroy(World);
            World = IntPtr.Zero;
            Native.brm_call_queue_destroy(Queue);
            foreach (IntPtr slot in programSlots)
            {
                Native.brm_program_destroy(*(IntPtr*)slot);
                Marshal.FreeHGlobal(slot);
            }
            Marshal.FreeHGlobal(body);
            Scratch.Dispose();
        }
    }
}
