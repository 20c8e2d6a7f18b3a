// Recording an agent, and asking why it did something.
using System;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class Agent
    {
        private const int AnswerSize = 4096;

        /// <summary>Whether <see cref="Record"/> has been called.</summary>
        public bool IsRecorded { get; private set; }

        /// <summary>Keeps its recent past from now on, in about 1.3 MB, so that <see cref="Why"/> can answer.</summary>
        public void Record()
        {
            using var scope = World.Enter();
            NativeWorld native = World.BetweenSteps();
            if (native.Recorder == IntPtr.Zero)
            {
                IntPtr recorder;
                World.Check(Native.brm_recorder_create(native.World, IntPtr.Zero, &recorder));
                native.Recorder = recorder;
            }
            string name = ToString();
            Require(Native.brm_record(native.Recorder, Handle, World.NewScratch().Text(name)));
            IsRecorded = true;
        }

        /// <summary>Frees its record.</summary>
        public void StopRecording()
        {
            if (IsRecorded && IsAlive)
            {
                using var scope = World.Enter();
                ForgetRecord(World.BetweenSteps().Recorder);
            }
        }

        /// <summary>Says in a sentence or two why it is doing what it does, or why a node ran or did not.</summary>
        /// <param name="node">A node's label or name. Default: the agent as a whole.</param>
        /// <param name="at">A time on the world's clock. Default: now.</param>
        public string Why(string? node = null, TimeSpan? at = null)
        {
            using var scope = World.Enter();
            IntPtr recording;
            Require(Native.brm_recorder_view(Recorder(), Handle, &recording));
            try
            {
                Scratch scratch = World.NewScratch();
                byte* text = scratch.Take<byte>(AnswerSize);
                *text = 0;
                var question = new RawQuestionDef
                {
                    Size = (IntPtr)sizeof(RawQuestionDef),
                    At = Clock.FromSpan(at ?? TimeSpan.MaxValue),
                    Name = scratch.Text(node),
                };
                ErrorCode result = Native.brm_explain(Native.brm_recording_track(recording, 0), &question, text, (IntPtr)AnswerSize);
                return result == ErrorCode.None ? Utf8.Read(text) : throw new BrambleException(result, Utf8.Read(text));
            }
            finally
            {
                Native.brm_recording_destroy(recording);
            }
        }

        /// <summary>Its record as a .rec file, for Studio, <c>bramble why</c> and <c>bramble replay</c>.</summary>
        public byte[] SaveRecording()
        {
            using var scope = World.Enter();
            using var sink = new Sink();
            Require(Native.brm_recorder_save(Recorder(), Handle, Sink.Write, sink.Context));
            return sink.ToArray();
        }

        internal void ForgetRecord(IntPtr recorder)
        {
            if (IsRecorded)
            {
                Native.brm_recorder_forget(recorder, Id.Bits);
                IsRecorded = false;
            }
        }

        private IntPtr Recorder() =>
            IsRecorded ? World.BetweenSteps().Recorder : throw new InvalidOperationException($"{this} is not being recorded; call Record() before the steps that you want to ask about.");

        private void Require(ErrorCode result)
        {
            if (result != ErrorCode.None)
            {
                throw new BrambleException(result, $"cannot use the record of {this}: {result}");
            }
        }
    }
}
