// Reading C's strings.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Bramble.Interop
{
    // Throughout the library a ReadOnlySpan is read through MemoryMarshal.GetReference(). On Debian's
    // Mono its indexer and `fixed` throw MissingMethodException, as their signatures differ.
    internal static unsafe class Utf8
    {
        public static ReadOnlySpan<byte> Span(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
            {
                length++;
            }
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Read(byte* text) => text == null ? "" : Encoding.UTF8.GetString(text, Span(text).Length);

        public static ulong Hash(ReadOnlySpan<byte> bytes)
        {
            ulong hash = 14695981039346656037; // FNV-1a
            fixed (byte* first = &MemoryMarshal.GetReference(bytes))
            {
                for (int i = 0; i < bytes.Length; i++)
                {
                    hash = (hash ^ first[i]) * 1099511628211;
                }
            }
            return hash;
        }
    }

    // Gives the same string object for the same text, so that reading one again makes no garbage.
    internal sealed unsafe class StringCache
    {
        private const int MaxCount = 65536;
        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> known = new();

        public string Read(byte* text)
        {
            ReadOnlySpan<byte> bytes = Utf8.Span(text);
            ulong hash = Utf8.Hash(bytes);
            if (known.TryGetValue(hash, out var entry) && bytes.SequenceEqual(entry.Bytes))
            {
                return entry.Text;
            }
            if (known.Count == MaxCount)
            {
                known.Clear();
            }
            entry = (bytes.ToArray(), Utf8.Read(text));
            known[hash] = entry;
            return entry.Text;
        }
    }
}
