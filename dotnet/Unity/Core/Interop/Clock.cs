// C counts microseconds. Its longest duration means for ever, as TimeSpan.MaxValue does here.
using System;

namespace Bramble.Interop
{
    internal static class Clock
    {
        public const long Forever = 1L << 61;

        public static long FromSpan(TimeSpan span) => span == TimeSpan.MaxValue ? Forever : span.Ticks / 10;

        public static long FromSeconds(double seconds) =>
            double.IsNaN(seconds)
                ? throw new ArgumentException("A time cannot be NaN.", nameof(seconds))
                : (long)Math.Round(Math.Max(-Forever, Math.Min(Forever, seconds * 1e6)));

        public static TimeSpan ToSpan(long time) =>
            time > long.MaxValue / 10 ? TimeSpan.MaxValue : time < long.MinValue / 10 ? TimeSpan.MinValue : new TimeSpan(time * 10);
    }
}
