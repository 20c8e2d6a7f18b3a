// Codecs, which convert values between C# and a brain, and how one is chosen for a type.
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using Bramble.Interop;

namespace Bramble
{
    // Carries the values of one C# type to and from a brain.
    internal abstract class Codec
    {
        protected Codec(Type type) => Type = type;

        public Type Type { get; }

        public abstract bool Fits(BrainType type, bool isWriting);

        // `held` is what an earlier call left, so that a box or a list is filled again and not made anew.
        public abstract object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held);

        public abstract RawValue WriteBoxed(World world, BrainType type, object? value);

        // One that boxes nothing, for a List or an array of this type; null if there is none.
        public virtual Codec? ForItems(bool isArray) => null;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Require(BrainType type, bool isWriting)
        {
            if ((isWriting ? type.Writer : type.Reader) != this)
            {
                Approve(type, isWriting);
            }
        }

        public object? ReadChecked(World world, BrainType type, in RawValue raw, ref object? held)
        {
            Require(type, isWriting: false);
            return Holds(type, raw) ? ReadBoxed(world, type, raw, ref held) : null;
        }

        // False for the value of an `out` parameter that was given no variable.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static bool Holds(BrainType type, in RawValue raw) => raw.Type == type.Kind || RefuseUnlessEmpty(type, raw.Type);

        private static bool RefuseUnlessEmpty(BrainType type, Kind found) =>
            found == Kind.None ? false : throw new BrambleException(ErrorCode.Type, $"{type}, has become a {found}");

        private void Approve(BrainType type, bool isWriting)
        {
            if (!Fits(type, isWriting))
            {
                throw new BrambleException(ErrorCode.Type, $"{type}, cannot be {(isWriting ? "given a" : "read as a")} {Type}");
            }
            (isWriting ? ref type.Writer : ref type.Reader) = this;
        }
    }

    internal abstract unsafe class Codec<T> : Codec
    {
        private static Codec<T>? instance;

        protected Codec() : base(typeof(T))
        {
        }

        public static Codec<T> Instance
        {
            get => instance ?? Choose();
            set => instance = value;
        }

        public abstract void Read(World world, BrainType type, in RawValue raw, ref T value);

        public abstract RawValue Write(World world, BrainType type, T value);

        // Has C take the array as it is, if it can.
        public virtual ErrorCode? SetMany(World world, AgentId* agents, uint variable, ReadOnlySpan<T> values) => null;

        public override object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held)
        {
            T value = held is T old ? old : default!;
            Read(world, type, raw, ref value);
            return held = value;
        }

        public override RawValue WriteBoxed(World world, BrainType type, object? value) => Write(world, type, (T)value!);

        // Only here is T known, and an AOT compiler can make only the classes that it sees named.
        private static Codec<T> Choose()
        {
            Codec codec = typeof(T).IsEnum ? new EnumCodec<T>(null) : Codecs.For(typeof(T));
            return instance = codec as Codec<T> ?? new BoxingCodec<T>(codec);
        }
    }

    /// <summary>
    /// Any type that fits a brain's can be used without being named here. Naming one of these kinds
    /// saves boxing it. The Unity package and the code of <c>bramble build --csharp</c> do so.
    /// </summary>
    public static unsafe class Codecs
    {
        private static readonly Dictionary<Type, Codec> Known = new();

        static Codecs()
        {
            Add(new PlainCodec<bool>(Kind.Bool));
            Add(new PlainCodec<Entity>(Kind.Entity));
            Add(new PlainCodec<Vector3>(Kind.Vec3));
            Add(new IntCodec());
            Add(new FloatCodec());
            Add(new DoubleCodec());
            Add(new DurationCodec());
            Add(new StringCodec());
        }

        /// <summary>Names an engine's own vector: three floats, in the order x, y, z.</summary>
        public static void AddVector<T>() where T : unmanaged =>
            Add(sizeof(T) == 3 * sizeof(float) ? new PlainCodec<T>(Kind.Vec3) : throw new ArgumentException($"{typeof(T)} is not three floats."));

        /// <summary>Names an enum.</summary>
        public static void AddEnum<T>() where T : unmanaged, Enum => Add(new EnumCodec<T>(new BitsComparer<T>()));

        /// <summary>Names a struct that carries its own fields.</summary>
        public static void AddStruct<T>() where T : struct, IBrainStruct => Add(new StructCodec<T>());

        internal static Codec For(Type type)
        {
            lock (Known)
            {
                if (Known.TryGetValue(type, out Codec? known))
                {
                    return known;
                }
            }
            // Outside the lock, since this may run the game's static constructors.
            if (type.IsValueType && typeof(IBrainStruct).IsAssignableFrom(type))
            {
                ((IBrainStruct)Activator.CreateInstance(type)!).Register();
            }
            Type? item = type.IsArray ? type.GetElementType() : type.Is(typeof(List<>)) ? type.GetGenericArguments()[0] : null;
            Codec made = item != null ? For(item).ForItems(type.IsArray) ?? new BoxedListCodec(type, For(item))
                : type.IsEnum ? new BoxedEnumCodec(type)
                : type == typeof(object) ? new ObjectCodec()
                : new ReflectedCodec(type);
            lock (Known)
            {
                return Known.TryGetValue(type, out Codec? known) ? known : Known[type] = made;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Read<T>(World world, BrainType type, in RawValue raw, ref T value)
        {
            Codec<T> codec = Codec<T>.Instance;
            codec.Require(type, isWriting: false);
            if (Codec.Holds(type, raw))
            {
                codec.Read(world, type, raw, ref value);
            }
        }

        internal static RawValue Write<T>(World world, BrainType type, T value)
        {
            Codec<T> codec = Codec<T>.Instance;
            codec.Require(type, isWriting: true);
            return codec.Write(world, type, value);
        }

        internal static RawValue Zero(World world, BrainType type) => type.Kind switch
        {
            Kind.String => new RawValue(Kind.String, (long)world.Scratch.Text("")),
            Kind.List or Kind.Struct => RawValue.OfItems(type.Kind, null, 0),
            _ => new RawValue(type.Kind, 0),
        };

        private static void Add<T>(Codec<T> codec)
        {
            lock (Known)
            {
                Known[typeof(T)] = Codec<T>.Instance = codec;
            }
        }
    }
}
