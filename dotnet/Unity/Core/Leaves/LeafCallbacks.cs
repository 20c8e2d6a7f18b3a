// Where C calls the game's leaves. No exception gets past these: it is reported, and the leaf
// fails. With no current world the caller is a finalizer, and the game is left alone.
using System;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    internal static unsafe class LeafCallbacks
    {
        public static readonly IntPtr Test = Thunks.To<TestFn>(OnTest), Ask = Thunks.To<AskFn>(OnAsk);
        public static readonly IntPtr Start = Thunks.To<BeginFn>(OnStart), Resume = Thunks.To<BeginFn>(OnResume);
        public static readonly IntPtr Update = Thunks.To<UpdateFn>(OnUpdate), Stop = Thunks.To<StopFn>(OnStop), Pause = Thunks.To<PauseFn>(OnPause);
        public static readonly IntPtr Before = Thunks.To<UpdateFn>(OnBefore), After = Thunks.To<AfterFn>(OnAfter), Choose = Thunks.To<ChooseFn>(OnChoose);
        public static readonly IntPtr Transfer = Thunks.To<TransferFn>(OnTransfer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte TestFn(RawCall* raw);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate RawValue AskFn(RawCall* raw);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void BeginFn(RawCall* raw);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status UpdateFn(RawCall* raw);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void StopFn(RawCall* raw, StopReason reason);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void PauseFn(RawCall* raw, byte isPaused);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status AfterFn(RawCall* raw, Status result);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status ChooseFn(RawCall* raw, RawChoice* choice);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte TransferFn(IntPtr context, RunState* state, IntPtr archive, uint version);

        private delegate Status Work(Binding binding, Call call, nint argument);

        // The two commonest callbacks are written out, which saves each call a delegate.
        [MonoPInvokeCallback(typeof(TestFn))]
        private static byte OnTest(RawCall* raw)
        {
            if (World.Current is not { } world)
            {
                return 0;
            }
            Binding binding = world.BindingAt(raw->Context);
            try
            {
                return Native.Bool(binding.Test(new Call(world, binding, raw)));
            }
            catch (Exception error)
            {
                world.ReportThrow(error, raw, binding);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(UpdateFn))]
        private static Status OnUpdate(RawCall* raw)
        {
            if (World.Current is not { } world)
            {
                return Status.Failure;
            }
            Binding binding = world.BindingAt(raw->Context);
            try
            {
                return Checked(binding.Update(new Call(world, binding, raw)));
            }
            catch (Exception error)
            {
                world.ReportThrow(error, raw, binding);
                return Status.Failure;
            }
        }

        [MonoPInvokeCallback(typeof(AskFn))]
        private static RawValue OnAsk(RawCall* raw)
        {
            RawValue answer = default;
            if (Guard(raw, (nint)(&answer), (binding, call, to) => Store(to, binding.Ask(call))) == Status.Failure)
            {
                Guard(raw, (nint)(&answer), (_, call, to) => Store(to, Codecs.Zero(call.World, call.Declaration.Type)));
            }
            return answer;
        }

        [MonoPInvokeCallback(typeof(BeginFn))]
        private static void OnStart(RawCall* raw) => Guard(raw, 0, (binding, call, _) =>
        {
            binding.Start(call);
            return Status.Running;
        });

        // A run whose resume throws may be asleep, so its ticket fails it.
        [MonoPInvokeCallback(typeof(BeginFn))]
        private static void OnResume(RawCall* raw) => FailIf(raw, Guard(raw, 0, (binding, call, _) =>
        {
            binding.Resume(call);
            return Status.Running;
        }));

        [MonoPInvokeCallback(typeof(PauseFn))]
        private static void OnPause(RawCall* raw, byte isPaused) => FailIf(raw, Guard(raw, isPaused, (binding, call, paused) =>
        {
            ((ClassBinding)binding).Pause(call, paused != 0);
            return Status.Running;
        }));

        [MonoPInvokeCallback(typeof(StopFn))]
        private static void OnStop(RawCall* raw, StopReason reason) => Guard(raw, (nint)reason, (binding, call, why) =>
        {
            binding.Stop(call, (StopReason)why);
            return Status.Running;
        });

        [MonoPInvokeCallback(typeof(UpdateFn))]
        private static Status OnBefore(RawCall* raw) => Guard(raw, 0, (binding, call, _) => ((ClassBinding)binding).Before(call));

        [MonoPInvokeCallback(typeof(AfterFn))]
        private static Status OnAfter(RawCall* raw, Status result) =>
            Guard(raw, (nint)result, (binding, call, ended) => ((ClassBinding)binding).After(call, (Status)ended));

        [MonoPInvokeCallback(typeof(ChooseFn))]
        private static Status OnChoose(RawCall* raw, RawChoice* choice) =>
            Guard(raw, (nint)choice, (binding, call, at) => ((ClassBinding)binding).Choose(call, (RawChoice*)at));

        [MonoPInvokeCallback(typeof(TransferFn))]
        private static byte OnTransfer(IntPtr context, RunState* state, IntPtr archive, uint version)
        {
            World world = World.Current!;
            try
            {
                var binding = (ClassBinding)world.BindingAt(context);
                return Native.Bool(world.Loader?.ReadRun(binding, state, archive) ?? world.Saver!.WriteRun(state, archive));
            }
            catch (Exception error)
            {
                world.Report(error);
                return 0;
            }
        }

        public static void FailIf(RawCall* raw, Status status)
        {
            if (status == Status.Failure && Native.brm_get_ticket(raw) is var ticket && ticket != default)
            {
                Native.brm_finish(raw->World, ticket, Status.Failure);
            }
        }

        private static Status Checked(Status status) => status is Status.Running or Status.Success or Status.Failure ? status : Refuse(status);

        private static Status Refuse(Status status) => throw new InvalidOperationException($"it returned {status}; return Running, Success or Failure");

        private static Status Store(nint to, RawValue value)
        {
            *(RawValue*)to = value;
            return Status.Success;
        }

        private static Status Guard(RawCall* raw, nint argument, Work work)
        {
            if (World.Current is not { } world)
            {
                return Status.Failure;
            }
            Binding binding = world.BindingAt(raw->Context);
            try
            {
                return Checked(work(binding, new Call(world, binding, raw), argument));
            }
            catch (Exception error)
            {
                world.ReportThrow(error, raw, binding);
                return Status.Failure;
            }
        }
    }
}
