// Collects what C gives a brm_write_fn.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Bramble.Interop
{
    internal sealed unsafe class Sink : IDisposable
    {
        public static readonly IntPtr Write = Thunks.To<WriteFn>(OnWrite);

        private readonly MemoryStream bytes = new();
        private GCHandle handle;

        public Sink() => handle = GCHandle.Alloc(bytes);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte WriteFn(IntPtr context, byte* bytes, IntPtr size);

        public IntPtr Context => GCHandle.ToIntPtr(handle);

        public byte[] ToArray() => bytes.ToArray();

        public void Dispose() => handle.Free();

        [MonoPInvokeCallback(typeof(WriteFn))]
        private static byte OnWrite(IntPtr context, byte* bytes, IntPtr size)
        {
            try
            {
                ((MemoryStream)GCHandle.FromIntPtr(context).Target!).Write(new ReadOnlySpan<byte>(bytes, checked((int)(long)size)));
                return 1;
            }
            catch (Exception)
            {
                return 0; // C then fails the call
            }
        }
    }
}
