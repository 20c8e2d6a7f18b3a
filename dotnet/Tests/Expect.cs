// The tests' assertions.
using System;
using System.Collections.Generic;

namespace Bramble.Tests
{
    internal static class Expect
    {
        public static void That(bool isSo, string what = "a condition")
        {
            if (!isSo)
            {
                throw new InvalidOperationException($"expected {what}");
            }
        }

        public static void Equal<T>(T found, T wanted) => That(EqualityComparer<T>.Default.Equals(found, wanted), $"<{wanted}>, but found <{found}>");

        public static void Items<T>(IEnumerable<T> found, params T[] wanted) => Equal(string.Join(", ", found), string.Join(", ", wanted));

        public static void Contains(object? found, string part) => That(found?.ToString()?.Contains(part) == true, $"<{part}> in <{found}>");

        public static T Throws<T>(Action act, string part = "") where T : Exception
        {
            try
            {
                act();
            }
            catch (T error)
            {
                Contains(error.Message, part);
                return error;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static void Refusal(ErrorCode code, string part, Action act) => Equal(Throws<BrambleException>(act, part).Code, code);
    }
}
