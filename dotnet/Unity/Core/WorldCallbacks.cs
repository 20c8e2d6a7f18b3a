// Turns C's log lines, losses and notices into the world's reports.
using System;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    internal static unsafe class WorldCallbacks
    {
        public static readonly IntPtr Log = Thunks.To<ReportFn>(OnLog), Reset = Thunks.To<ReportFn>(OnReset), Notice = Thunks.To<ReportFn>(OnNotice);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ReportFn(IntPtr context, void* report);

        private delegate void Listener(World world, void* report);

        [MonoPInvokeCallback(typeof(ReportFn))]
        private static void OnLog(IntPtr context, void* report) => Guard(report, (world, raw) =>
        {
            var entry = (RawLogEntry*)raw;
            if (entry->IsError != 0)
            {
                world.Report(new BrambleException(ErrorCode.Step, Utf8.Read(entry->Text), entry->Position.ToPosition(), world.Find(entry->Agent)));
            }
            else if (world.WantsLog)
            {
                world.Report(new LogEntry(entry->Agent == default, world.Find(entry->Agent), entry->Position.ToPosition(), Utf8.Read(entry->Text)));
            }
        });

        [MonoPInvokeCallback(typeof(ReportFn))]
        private static void OnReset(IntPtr context, void* report) => Guard(report, (world, raw) =>
        {
            var reset = (RawReset*)raw;
            string why = Utf8.Read(reset->Why);
            world.Report(new Loss(world.Find(reset->Agent), Utf8.Read(reset->What), world.Loader?.Explain(why) ?? why));
        });

        [MonoPInvokeCallback(typeof(ReportFn))]
        private static void OnNotice(IntPtr context, void* report) => Guard(report, (world, raw) =>
        {
            var notice = (RawNotice*)raw;
            if (notice->Kind <= NoticeKind.Transition && world.Find(notice->Agent) is { } agent)
            {
                BrainTree tree = world.TreeAt(notice->Tree);
                world.Report(new Notice(notice->Kind, agent, tree.At(notice->Node), tree.At(notice->Other), notice->Status, notice->Reason, world.Strings.Read(notice->Name)));
            }
        });

        private static void Guard(void* report, Listener listener)
        {
            if (World.Current is not { } world)
            {
                return;
            }
            try
            {
                listener(world, report);
            }
            catch (Exception error)
            {
                world.Report(error);
            }
        }
    }
}
