// Function pointers by which C calls C#.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Bramble.Interop
{
    // IL2CPP and Mono's AOT compiler know this attribute by its name, in any namespace.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    internal static class Thunks
    {
        private static readonly List<Delegate> Kept = new();

        public static IntPtr If(bool isWanted, IntPtr callback) => isWanted ? callback : IntPtr.Zero;

        // A pointer by which C can call a static method for as long as this assembly is loaded.
        public static IntPtr To<T>(T callback) where T : Delegate
        {
            lock (Kept)
            {
                Kept.Add(callback);
            }
            return Marshal.GetFunctionPointerForDelegate(callback);
        }
    }
}
