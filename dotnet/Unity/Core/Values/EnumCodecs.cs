// The codecs of the game's enums.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Bramble.Interop;

namespace Bramble
{
    // Members go by name, so a brain may reorder them. A brain's string may hold a member's name too.
    internal sealed class BoxedEnumCodec : Codec
    {
        private readonly FieldInfo[] members;
        private readonly ConcurrentDictionary<string, object?> byName = new();

        public BoxedEnumCodec(Type type) : base(type) => members = type.GetFields(BindingFlags.Public | BindingFlags.Static);

        public object? Named(string name) =>
            byName.TryGetValue(name, out object? known) ? known : byName[name] = Reflect.Pick(members, name)?.GetValue(null);

        public override bool Fits(BrainType type, bool isWriting) => type.Kind is Kind.Enum or Kind.String;

        public override object ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held)
        {
            string name = StringCodec.TextOf(world, type, raw);
            // An importer leaves out a field that is zero, which gives an empty string.
            return Named(name) ?? (name == "" ? held ??= Enum.ToObject(Type, 0) : throw new BrambleException(ErrorCode.Type, $"{Type} has no member for `{name}`"));
        }

        public override RawValue WriteBoxed(World world, BrainType type, object? value)
        {
            if (type.Kind == Kind.String)
            {
                return Codecs.Write(world, type, value!.ToString());
            }
            for (int i = 0; i < type.Members.Length; i++)
            {
                if (value!.Equals(Named(type.Members[i])))
                {
                    return new RawValue(Kind.Enum, i);
                }
            }
            throw new BrambleException(ErrorCode.Type, $"{type}, has no member for {Type.Name}.{value}");
        }
    }

    // Without a JIT, the default comparer of an enum boxes it.
    internal sealed class BitsComparer<T> : IEqualityComparer<T> where T : unmanaged
    {
        public bool Equals(T a, T b) => RawValue.Of(Kind.Enum, a).Bits == RawValue.Of(Kind.Enum, b).Bits;

        public int GetHashCode(T value) => (int)RawValue.Of(Kind.Enum, value).Bits;
    }

    internal sealed class EnumCodec<T> : ItemCodec<T>
    {
        private readonly BoxedEnumCodec boxed = new(typeof(T));
        private readonly T[] members = (T[])Enum.GetValues(typeof(T));
        private readonly object[] boxes = Enum.GetValues(typeof(T)).Cast<object>().ToArray();
        private readonly string[] names = Enum.GetNames(typeof(T));
        private readonly IEqualityComparer<T> comparer;

        public EnumCodec(IEqualityComparer<T>? comparer) => this.comparer = comparer ?? EqualityComparer<T>.Default;

        public override bool Fits(BrainType type, bool isWriting) => boxed.Fits(type, isWriting);

        public override object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held) => boxed.ReadBoxed(world, type, raw, ref held);

        public override void Read(World world, BrainType type, in RawValue raw, ref T value)
        {
            object? held = null;
            value = (T)boxed.ReadBoxed(world, type, raw, ref held);
        }

        public override RawValue Write(World world, BrainType type, T value)
        {
            for (int i = 0; i < members.Length; i++)
            {
                if (comparer.Equals(members[i], value))
                {
                    return type.Kind == Kind.String ? Codecs.Write(world, type, names[i]) : boxed.WriteBoxed(world, type, boxes[i]);
                }
            }
            return boxed.WriteBoxed(world, type, value);
        }
    }
}
