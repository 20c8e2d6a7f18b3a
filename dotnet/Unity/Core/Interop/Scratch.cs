// Unmanaged memory for the strings and items of one call into C. It all lasts until Reset().
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Bramble.Interop
{
    internal sealed unsafe class Scratch : IDisposable
    {
        private readonly List<IntPtr> outgrown = new();
        private IntPtr block;
        private long size, used;

        public Scratch Reset()
        {
            used = 0;
            if (outgrown.Count > 0)
            {
                outgrown.ForEach(Marshal.FreeHGlobal);
                outgrown.Clear();
            }
            return this;
        }

        public T* Take<T>(int count) where T : unmanaged
        {
            long needed = ((long)count * sizeof(T) + 7) & ~7L;
            if (used + needed > size)
            {
                long grown = Math.Max(1024, 2 * (size + needed));
                IntPtr fresh = Marshal.AllocHGlobal(new IntPtr(grown));
                outgrown.Add(block);
                (block, size, used) = (fresh, grown, 0);
            }
            used += needed;
            return (T*)((byte*)block + used - needed);
        }

        // With a NUL after it. NULL for null.
        public byte* Text(string? text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("A string for Bramble cannot hold a NUL character.", nameof(text));
            }
            return text == null ? null : Bytes(text, out _);
        }

        public RawSource Source(string name, string text) =>
            new RawSource { Name = Text(name), Text = Bytes(text, out int length), Length = (IntPtr)length };

        private byte* Bytes(string text, out int length)
        {
            length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Take<byte>(length + 1);
            fixed (char* characters = text)
            {
                Encoding.UTF8.GetBytes(characters, text.Length, bytes, length);
            }
            bytes[length] = 0;
            return bytes;
        }

        public void Dispose()
        {
            Reset();
            Marshal.FreeHGlobal(block);
            (block, size) = (IntPtr.Zero, 0);
        }
    }
}
