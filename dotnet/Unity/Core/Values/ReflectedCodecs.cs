// The codecs of the game's own types, and of `object`.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Numerics;
using System.Reflection;
using System.Runtime.Serialization;
using Bramble.Interop;

namespace Bramble
{
    // A type of the game's: an entity if the brain wants one, or else a struct or a vector by its fields' names.
    internal sealed unsafe class ReflectedCodec : Codec
    {
        private static readonly string[] Axes = { "x", "y", "z" };
        private readonly ConcurrentDictionary<string, FieldInfo?> fields = new();

        public ReflectedCodec(Type type) : base(type)
        {
        }

        public override bool Fits(BrainType type, bool isWriting) => type.Kind switch
        {
            Kind.Entity => !Type.IsValueType,
            Kind.Vec3 => Type.IsValueType && Field("x")?.FieldType == typeof(float) && Field("y")?.FieldType == typeof(float),
            Kind.Struct => HasFields(type.Parts, isWriting),
            _ => false,
        };

        public override object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held)
        {
            if (type.Kind == Kind.Entity)
            {
                return raw.As<Entity>().As(Type);
            }
            int count = type.Kind == Kind.Vec3 ? Axes.Length : type.Parts.Length;
            if (held is not object?[] kept || kept.Length != count + 1)
            {
                held = kept = new object?[count + 1];
                kept[count] = Type.GetConstructor(Type.EmptyTypes) != null ? Activator.CreateInstance(Type) : FormatterServices.GetUninitializedObject(Type);
            }
            RawValue copy = raw;
            for (int i = 0; i < count; i++)
            {
                if (type.Kind == Kind.Vec3)
                {
                    RawValue axis = RawValue.Of(Kind.Float, ((float*)&copy.Bits)[i]);
                    Field(Axes[i])?.SetValue(kept[count], Codec<float>.Instance.ReadBoxed(world, type, axis, ref kept[i]));
                }
                else if (Field(type.Parts[i].Name) is { } field)
                {
                    field.SetValue(kept[count], Codecs.For(field.FieldType).ReadChecked(world, type.Parts[i], Native.brm_get_item(raw, (uint)i), ref kept[i]));
                }
            }
            return kept[count];
        }

        public override RawValue WriteBoxed(World world, BrainType type, object? value)
        {
            if (type.Kind == Kind.Entity)
            {
                return RawValue.Of(Kind.Entity, Entity.Of(value));
            }
            if (type.Kind == Kind.Vec3)
            {
                return RawValue.Of(Kind.Vec3, new Vector3(Axis(value, "x"), Axis(value, "y"), Axis(value, "z")));
            }
            RawValue* items = Fields.Blank(world, type.Parts.Length);
            for (int i = 0; value != null && i < type.Parts.Length; i++)
            {
                if (Field(type.Parts[i].Name) is { } field)
                {
                    items[i] = Codecs.For(field.FieldType).WriteBoxed(world, type.Parts[i], field.GetValue(value));
                }
            }
            return RawValue.OfItems(Kind.Struct, items, type.Parts.Length);
        }

        // A field that only the brain has takes its default.
        private bool HasFields(BrainType[] parts, bool isWriting) =>
            Array.Exists(parts, part => Field(part.Name) != null) &&
            Array.TrueForAll(parts, part => Field(part.Name) is not { } field || Codecs.For(field.FieldType).Fits(part, isWriting));

        private float Axis(object? vector, string name) => (float?)Field(name)?.GetValue(vector) ?? 0;

        private FieldInfo? Field(string name) =>
            fields.TryGetValue(name, out FieldInfo? known) ? known : fields[name] = Reflect.Pick(Reflect.FieldsOf(Type), name);
    }

    // For `object`. A list is read as a List<object?>, and a struct as a Dictionary<string, object?>.
    internal sealed unsafe class ObjectCodec : Codec
    {
        public ObjectCodec() : base(typeof(object))
        {
        }

        public override bool Fits(BrainType type, bool isWriting) => true;

        public override object? ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held)
        {
            object? fresh = null;
            if (type.Kind == Kind.Struct)
            {
                var fields = new Dictionary<string, object?>();
                for (int i = 0; i < type.Parts.Length; i++)
                {
                    fields[type.Parts[i].Name] = ReadChecked(world, type.Parts[i], Native.brm_get_item(raw, (uint)i), ref fresh);
                }
                return fields;
            }
            if (type.Kind == Kind.Entity)
            {
                Entity entity = raw.As<Entity>();
                return entity.IsNone || EntityTable.IsObjectId(entity.Id) ? entity.As<object>() : entity;
            }
            Type natural = type.Kind switch
            {
                Kind.Bool => typeof(bool),
                Kind.Int => typeof(int),
                Kind.Float => typeof(float),
                Kind.Vec3 => typeof(Vector3),
                Kind.Duration => typeof(TimeSpan),
                Kind.List => typeof(List<object?>),
                _ => typeof(string),
            };
            return Codecs.For(natural).ReadBoxed(world, type, raw, ref fresh);
        }

        public override RawValue WriteBoxed(World world, BrainType type, object? value)
        {
            if (value is IDictionary fields && type.Kind == Kind.Struct)
            {
                RawValue* items = Fields.Blank(world, type.Parts.Length);
                foreach (DictionaryEntry field in fields)
                {
                    int index = BrainType.Find(type.Parts, field.Key.ToString()!);
                    items[index >= 0 ? index : throw new BrambleException(ErrorCode.NotFound, $"{type}, has no field `{field.Key}`")] =
                        WriteBoxed(world, type.Parts[index], field.Value);
                }
                return RawValue.OfItems(Kind.Struct, items, type.Parts.Length);
            }
            if (type.Kind == Kind.Entity && value is not ValueType)
            {
                return RawValue.Of(Kind.Entity, Entity.Of(value));
            }
            if (value == null || value.GetType() == typeof(object))
            {
                return value == null ? Codecs.Zero(world, type) : throw new BrambleException(ErrorCode.Type, $"{type}, cannot be given an object");
            }
            Codec codec = Codecs.For(value.GetType());
            codec.Require(type, isWriting: true);
            return codec.WriteBoxed(world, type, value);
        }
    }

    internal sealed class BoxingCodec<T> : Codec<T>
    {
        private readonly Codec inner;

        public BoxingCodec(Codec inner) => this.inner = inner;

        public override bool Fits(BrainType type, bool isWriting) => inner.Fits(type, isWriting);

        public override void Read(World world, BrainType type, in RawValue raw, ref T value)
        {
            object? held = type.Kind == Kind.List ? value : null;
            value = (T)inner.ReadBoxed(world, type, raw, ref held)!;
        }

        public override RawValue Write(World world, BrainType type, T value) => inner.WriteBoxed(world, type, value);
    }
}
