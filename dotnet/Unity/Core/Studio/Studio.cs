// Passes Studio's requests to the C session, between steps.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net;
using System.Runtime.InteropServices;
using System.Text;
using Bramble.Interop;

namespace Bramble
{
    public sealed partial class World
    {
        /// <summary>The server from <see cref="OpenStudio"/>, while it is open.</summary>
        public Studio? Studio { get; internal set; }

        /// <summary>
        /// Serves Bramble Studio, the debugger and live editor, to a browser. Each step then answers
        /// it first. If it is open already, this returns it.
        /// </summary>
        /// <param name="title">The game's name.</param>
        /// <param name="port">Default: one that goes with the title, so that a browser finds its drafts again; if that is taken, any.</param>
        /// <param name="address">Default: this machine alone. Traffic is not encrypted, so choose another only on a network that you trust.</param>
        public Studio OpenStudio(string title = "game", int port = 0, IPAddress? address = null) => Studio ??= new Studio(this, null, title, port, address);
    }

    /// <summary>Bramble Studio's end in the game. Disposing its world closes it too.</summary>
    public sealed unsafe class Studio : IDisposable
    {
        // Replies may take this share of a running game's time. Unused time builds up to BurstSeconds.
        private const double ShareOfTime = 0.04, BurstSeconds = 0.05;

        private static readonly IntPtr Namer = Thunks.To<NameFn>(OnName);
        private static readonly byte[] SaveVerb = Encoding.ASCII.GetBytes("save");

        private readonly World world;
        private readonly string? rehearsed;
        private readonly string title;
        private readonly StudioServer server;
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private double credit = BurstSeconds, creditedAt;
        private bool hasNewFiles, isInUse, isPaused;

        internal Studio(World world, string? rehearsed, string title, int port, IPAddress? address)
        {
            (this.world, this.rehearsed, this.title) = (world, rehearsed, title);
            using var scope = world.Enter();
            NativeWorld native = world.BetweenSteps();
            native.Server = server = new StudioServer(address ?? IPAddress.Loopback, port, title);
            hasNewFiles = true;
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void NameFn(IntPtr context, ulong agent, byte* text, IntPtr size);

        /// <summary>Where to point a browser. It holds a token, and whoever has it can edit the brains.</summary>
        public string Url => server.Url;

        /// <summary>
        /// Opens a brain file with no game: its trees run with leaves that are flipped by hand.
        /// Call <see cref="Poll"/> about 30 times a second.
        /// </summary>
        public static Studio Rehearse(string path, int port = 0)
        {
            var owner = new World(); // it only holds the session, which makes a world of its own
            try
            {
                return owner.Studio = File.Exists(path)
                    ? new Studio(owner, Compiler.Normalize(path), Path.GetFileName(path), port, null)
                    : throw new FileNotFoundException($"There is no brain at {path}.", path);
            }
            catch
            {
                owner.Dispose();
                throw;
            }
        }

        /// <summary>Answers the browser without a step, for a game that has stopped stepping. It never waits.</summary>
        public void Poll()
        {
            if (world.Studio == this)
            {
                using var scope = world.Enter();
                Answer();
            }
        }

        /// <summary>Stops serving, and lets a paused game go on.</summary>
        public void Dispose()
        {
            if (world.Studio != this)
            {
                return;
            }
            world.Studio = null;
            server.Dispose();
            if (rehearsed != null)
            {
                world.Dispose();
                return;
            }
            using var scope = world.Enter();
            world.CloseSessionLater();
        }

        // A session's files are fixed, and its clients know them by number. So it is made again, but
        // only once they have gone: a browser gets the new files by loading the page again.
        internal void NoteNewFiles() => hasNewFiles = true;

        // Returns whether the game may step.
        internal bool Answer()
        {
            NativeWorld native = world.BetweenSteps();
            if (server.HasLastClientLeft() && isInUse)
            {
                Native.brm_debug_session_detach(native.Session);
                isInUse = false;
            }
            if (hasNewFiles && !isInUse)
            {
                OpenSession(native);
            }
            for (int left = StudioServer.MaxClients; left > 0 && server.HasRequest && HasCredit() && server.TakeRequest() is { } request; left--)
            {
                double began = clock.Elapsed.TotalSeconds;
                isInUse = true;
                try
                {
                    request.Reply = Reply(native, request.Message);
                }
                finally
                {
                    server.Release(request);
                }
                credit -= clock.Elapsed.TotalSeconds - began;
            }
            isPaused = Native.brm_debug_session_poll(native.Session) == 0;
            return !isPaused;
        }

        [MonoPInvokeCallback(typeof(NameFn))]
        private static void OnName(IntPtr context, ulong agent, byte* text, IntPtr size)
        {
            int length = 0;
            try
            {
                char[] name = (World.Current?.Find(new AgentId(agent))?.ToString() ?? "").ToCharArray();
                fixed (char* first = name.Length > 0 ? name : new[] { '?' })
                {
                    Encoding.UTF8.GetEncoder().Convert(first, Math.Max(1, name.Length), text, (int)size - 1, true, out _, out length, out _);
                }
            }
            catch (Exception error)
            {
                World.Current?.Report(error);
            }
            text[length] = 0;
        }

        private bool HasCredit()
        {
            double now = clock.Elapsed.TotalSeconds;
            credit = isPaused || rehearsed != null ? BurstSeconds : Math.Min(BurstSeconds, credit + ((now - creditedAt) * ShareOfTime));
            creditedAt = now;
            return credit > 0;
        }

        private byte[]? Reply(NativeWorld native, byte[] message)
        {
            using var sink = new Sink();
            bool maySave = message.AsSpan().IndexOf(SaveVerb) >= 0;
            if (maySave)
            {
                world.IsReloading = true;
            }
            ErrorCode result;
            fixed (byte* bytes = message.Length > 0 ? message : new byte[1])
            {
                result = Native.brm_debug_session_answer(native.Session, bytes, (IntPtr)message.Length, Sink.Write, sink.Context);
            }
            if (maySave)
            {
                world.Brains.ForEach(source => source.IsAheadOfBrain = true);
                world.EndReload();
            }
            return result == ErrorCode.None ? sink.ToArray() : null;
        }

        private void OpenSession(NativeWorld native)
        {
            native.CloseSession();
            using var scratch = new Scratch();
            // Brains come before imports, so that a file which is both is listed with its program.
            var files = new List<(string Path, string? Text, IntPtr Slot)>();
            foreach (LoadedBrain source in world.Brains)
            {
                files.Add((source.Brain.Name, source.Brain.IsOnDisk ? null : source.Brain.Files[source.Brain.Name], (IntPtr)source.Slot));
            }
            foreach (Brain brain in world.Brains.Select(source => source.Brain))
            {
                files.AddRange(brain.Files.Select(file => (file.Key, brain.IsOnDisk ? null : file.Value, IntPtr.Zero)));
            }
            files = rehearsed != null ? new() { (rehearsed, null, IntPtr.Zero) } : files.GroupBy(file => file.Path, (_, same) => same.First()).ToList();
            var def = new RawDebugDef
            {
                Size = (IntPtr)sizeof(RawDebugDef),
                World = rehearsed == null ? native.World : IntPtr.Zero,
                Files = scratch.Take<RawDebugFile>(files.Count + 1),
                FileCount = (uint)files.Count,
                Rehearse = Native.Bool(rehearsed != null),
                Import = Compiler.Import,
                Name = rehearsed == null ? Namer : IntPtr.Zero,
                Title = scratch.Text(title),
            };
            for (int i = 0; i < files.Count; i++)
            {
                def.Files[i] = new RawDebugFile { Path = scratch.Text(files[i].Path), Text = scratch.Text(files[i].Text), Program = (IntPtr*)files[i].Slot };
            }
            IntPtr session;
            ErrorCode result = Native.brm_debug_session_create(&def, &session);
            native.Session = result == ErrorCode.None ? session : throw new BrambleException(result, $"cannot open Studio: {result}");
            hasNewFiles = false;
        }
    }
}
