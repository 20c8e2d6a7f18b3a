// The codecs of numbers, durations, strings and other single values.
using System;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    // For a type whose lists need no boxing. Lists are not among them, since an AOT compiler would then have to make List<List<...>> without end.
    internal abstract class ItemCodec<T> : Codec<T>
    {
        public override Codec? ForItems(bool isArray) => isArray ? new ArrayCodec<T>() : new ListCodec<T>();
    }

    // Of a type that C stores just as C# does.
    internal unsafe class PlainCodec<T> : ItemCodec<T> where T : unmanaged
    {
        private readonly Kind kind;

        public PlainCodec(Kind kind) => this.kind = kind;

        protected virtual bool IsAsInC => true;

        public override bool Fits(BrainType type, bool isWriting) => type.Kind == kind;

        public override void Read(World world, BrainType type, in RawValue raw, ref T value) => value = raw.As<T>();

        public override RawValue Write(World world, BrainType type, T value) => RawValue.Of(kind, value);

        public override ErrorCode? SetMany(World world, AgentId* agents, uint variable, ReadOnlySpan<T> values)
        {
            fixed (T* first = &MemoryMarshal.GetReference(values))
            {
                return IsAsInC ? Native.brm_set_many(world.Pointer, agents, (uint)values.Length, variable, kind, first) : null;
            }
        }

        // Reflection sets a field only from a box, so one box is written over for each run.
        public override object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held)
        {
            T value = default;
            Read(world, type, raw, ref value);
            if (held is not T)
            {
                return held = value;
            }
            GCHandle pin = GCHandle.Alloc(held, GCHandleType.Pinned);
            *(T*)pin.AddrOfPinnedObject() = value;
            pin.Free();
            return held;
        }
    }

    internal sealed class IntCodec : PlainCodec<int>
    {
        public IntCodec() : base(Kind.Int)
        {
        }

        public override bool Fits(BrainType type, bool isWriting) => type.Kind == Kind.Int || (isWriting && type.Kind == Kind.Float);

        public override void Read(World world, BrainType type, in RawValue raw, ref int value) => value = (int)raw.Bits;
    }

    internal sealed class FloatCodec : PlainCodec<float>
    {
        public FloatCodec() : base(Kind.Float)
        {
        }

        public override bool Fits(BrainType type, bool isWriting) => type.Kind == Kind.Float || (!isWriting && type.Kind == Kind.Int);

        public override void Read(World world, BrainType type, in RawValue raw, ref float value) => value = raw.Type == Kind.Int ? (int)raw.Bits : raw.As<float>();
    }

    internal sealed class DoubleCodec : PlainCodec<double>
    {
        public DoubleCodec() : base(Kind.Float)
        {
        }

        protected override bool IsAsInC => false;

        public override bool Fits(BrainType type, bool isWriting) => Codec<float>.Instance.Fits(type, isWriting);

        public override void Read(World world, BrainType type, in RawValue raw, ref double value) =>
            value = raw.Type == Kind.Int ? (int)raw.Bits : (double)raw.As<float>();

        public override RawValue Write(World world, BrainType type, double value) => RawValue.Of(Kind.Float, (float)value);
    }

    internal sealed class DurationCodec : PlainCodec<TimeSpan>
    {
        public DurationCodec() : base(Kind.Duration)
        {
        }

        protected override bool IsAsInC => false;

        public override void Read(World world, BrainType type, in RawValue raw, ref TimeSpan value) => value = Clock.ToSpan(raw.Bits);

        public override RawValue Write(World world, BrainType type, TimeSpan value) => new(Kind.Duration, Clock.FromSpan(value));
    }

    // A string also stands for an enum's member.
    internal sealed unsafe class StringCodec : ItemCodec<string>
    {
        public static string TextOf(World world, BrainType type, in RawValue raw) =>
            type.Kind == Kind.Enum ? type.Members[(int)raw.Bits] : world.Strings.Read((byte*)raw.As<IntPtr>());

        public override bool Fits(BrainType type, bool isWriting) => type.Kind is Kind.String or Kind.Enum;

        public override void Read(World world, BrainType type, in RawValue raw, ref string value) => value = TextOf(world, type, raw);

        public override RawValue Write(World world, BrainType type, string? value)
        {
            if (type.Kind == Kind.String)
            {
                return new RawValue(Kind.String, (long)world.Scratch.Text(value ?? ""));
            }
            int member = Array.IndexOf(type.Members, value);
            return member >= 0 ? new RawValue(Kind.Enum, member) : throw new BrambleException(ErrorCode.Type, $"{type}, has no member `{value}`");
        }
    }
}
