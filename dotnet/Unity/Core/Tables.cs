// Arrays that grow to fit the index that is written.
using System;

namespace Bramble
{
    internal static class Tables
    {
        public static void Store<T>(ref T[] table, int index, T value)
        {
            if (index >= table.Length)
            {
                Array.Resize(ref table, Math.Max(16, 2 * index));
            }
            table[index] = value;
        }
    }
}
