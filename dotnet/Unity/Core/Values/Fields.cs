// Structs and events that transfer their own fields, with no reflection.
using Bramble.Interop;

namespace Bramble
{
    /// <summary>Something that carries its own fields. <c>bramble build --csharp</c> writes these.</summary>
    public interface IBrainFields
    {
        /// <summary>Passes each field to <see cref="Fields.Transfer"/>, to be read or written.</summary>
        void Transfer(Fields fields);
    }

    /// <summary>A brain's struct.</summary>
    public interface IBrainStruct : IBrainFields
    {
        /// <summary>Calls <see cref="Codecs.AddStruct"/> for this type.</summary>
        void Register();
    }

    /// <summary>A post of a brain's event.</summary>
    public interface IBrainEvent : IBrainFields
    {
        /// <summary>The event, as the brain spells it.</summary>
        string Name { get; }
    }

    /// <summary>The fields of a struct or an event, on their way to or from a brain.</summary>
    public readonly unsafe ref struct Fields
    {
        private readonly World world;
        private readonly BrainType[] types;
        private readonly RawValue source;
        private readonly RawValue* target; // null when reading

        private Fields(World world, BrainType[] types, RawValue source, RawValue* target)
        {
            this.world = world;
            this.types = types;
            this.source = source;
            this.target = target;
        }

        /// <summary>Reads or writes the field of that name.</summary>
        public void Transfer<T>(string name, ref T value)
        {
            int index = BrainType.Find(types, name);
            if (index < 0)
            {
                throw new BrambleException(ErrorCode.NotFound, $"the brain has no field `{name}` there; run `bramble build --csharp` again");
            }
            if (target != null)
            {
                target[index] = Codecs.Write(world, types[index], value);
            }
            else
            {
                Codecs.Read(world, types[index], Native.brm_get_item(source, (uint)index), ref value);
            }
        }

        internal static void Read<T>(World world, BrainType[] types, RawValue source, ref T value) where T : struct, IBrainFields =>
            value.Transfer(new Fields(world, types, source, null));

        // A field that is not given has no type.
        internal static RawValue* Write<T>(World world, BrainType[] types, T value) where T : struct, IBrainFields
        {
            RawValue* target = Blank(world, types.Length);
            value.Transfer(new Fields(world, types, default, target));
            return target;
        }

        internal static RawValue* Blank(World world, int count)
        {
            RawValue* values = world.Scratch.Take<RawValue>(count + 1);
            for (int i = 0; i < count; i++)
            {
                values[i] = default;
            }
            return values;
        }
    }

    internal sealed unsafe class StructCodec<T> : ItemCodec<T> where T : struct, IBrainStruct
    {
        private readonly ReflectedCodec reflected = new(typeof(T));

        public override bool Fits(BrainType type, bool isWriting) => type.Kind == Kind.Struct;

        public override void Read(World world, BrainType type, in RawValue raw, ref T value) => Fields.Read(world, type.Parts, raw, ref value);

        public override RawValue Write(World world, BrainType type, T value) =>
            RawValue.OfItems(Kind.Struct, Fields.Write(world, type.Parts, value), type.Parts.Length);

        // Only reflection can fill a box in place.
        public override object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held) => reflected.ReadBoxed(world, type, raw, ref held);
    }
}
