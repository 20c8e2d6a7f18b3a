// Reads what a FieldWriter wrote. Only today's declared types are made, whatever the save holds.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Serialization;

namespace Bramble
{
    internal sealed class FieldReader
    {
        private readonly Loader loader;
        private readonly List<object> copies = new(); // by the numbers that FieldTag.Shared gives
        private BinaryReader reader = null!;
        private string? missing;

        public FieldReader(Loader loader) => this.loader = loader;

        // A value for each of the shape's fields; or null, and why. A run cannot go on without an
        // object that it held, but between runs a field may become null, as a variable becomes none.
        public object?[]? Read(byte[] bytes, LeafShape shape, bool isRunning, out string? problem)
        {
            reader = new BinaryReader(new MemoryStream(bytes));
            try
            {
                problem = reader.ReadString();
                if (problem != "")
                {
                    return null;
                }
                object?[] values = ReadFields(shape.Fields, shape.TypeOf, 0);
                problem = missing != null && isRunning ? $"the {missing} that it held was not found" : null;
                return problem == null ? values : null;
            }
            catch (Exception error) when (error is IOException or FormatException or ArgumentException or OverflowException or InvalidCastException)
            {
                problem = $"the fields of {shape.Type.Name} have changed since the save";
                return null;
            }
        }

        private static void Expect(bool isSo)
        {
            if (!isSo)
            {
                throw new FormatException();
            }
        }

        private object?[] ReadFields(FieldInfo[] fields, Func<FieldInfo, Type> typeOf, int depth)
        {
            Expect(reader.ReadInt32() == fields.Length);
            return Array.ConvertAll(fields, field =>
            {
                Expect(reader.ReadString() == field.Name);
                return Read(typeOf(field), depth);
            });
        }

        private object? Read(Type declared, int depth)
        {
            Type type = Nullable.GetUnderlyingType(declared) ?? declared;
            Expect(depth <= FieldWriter.MaxDepth);
            switch ((FieldTag)reader.ReadByte())
            {
                case FieldTag.Null when !declared.IsValueType || type != declared:
                    return null;
                case FieldTag.Unchanged when depth == 0:
                    return LeafShape.Unchanged;
                case FieldTag.Scalar when FieldWriter.IsScalar(type):
                    return ReadScalar(type);
                case FieldTag.Name when type == typeof(Name):
                    return Name.Of(reader.ReadString());
                case FieldTag.Entity when type == typeof(Entity):
                    return ReadEntity("entity");
                case FieldTag.GameObject when !type.IsValueType:
                    Entity entity = ReadEntity(type.Name);
                    object? thing = entity.As(type);
                    missing ??= thing == null && !entity.IsNone ? type.Name : null;
                    return thing;
                case FieldTag.Items when FieldWriter.ItemTypeOf(type) is { } item:
                    return Remember(ReadItems(type, item, depth + 1));
                case FieldTag.Pairs when type.Is(typeof(Dictionary<,>)):
                    return Remember(ReadPairs(type, depth + 1));
                case FieldTag.Fields when FieldWriter.IsCopied(type) && !type.IsAbstract:
                    FieldInfo[] fields = LeafShape.SavedFields(type);
                    object?[] values = ReadFields(fields, field => field.FieldType, depth + 1);
                    object whole = type.GetConstructor(Type.EmptyTypes)?.Invoke(null) ?? FormatterServices.GetUninitializedObject(type);
                    for (int i = 0; i < fields.Length; i++)
                    {
                        fields[i].SetValue(whole, values[i]);
                    }
                    return type.IsValueType ? whole : Remember(whole);
                case FieldTag.Shared:
                    object shared = copies[reader.ReadInt32()];
                    Expect(shared.GetType() == type);
                    return shared;
                default:
                    throw new FormatException();
            }
        }

        private object Remember(object copy)
        {
            copies.Add(copy);
            return copy;
        }

        private Entity ReadEntity(string what)
        {
            ulong saved = reader.ReadUInt64();
            missing ??= loader.IsMissing(saved) ? what : null;
            return loader.Remapped(saved);
        }

        private object ReadScalar(Type type)
        {
            var code = (TypeCode)reader.ReadByte();
            Expect(code == (type.IsEnum ? TypeCode.Object : Type.GetTypeCode(type)));
            return code switch
            {
                TypeCode.Object => Enum.Parse(type, reader.ReadString()),
                TypeCode.String => reader.ReadString(),
                TypeCode.Single or TypeCode.Double => Convert.ChangeType(reader.ReadDouble(), code, null),
                TypeCode.Decimal or TypeCode.UInt64 => Convert.ChangeType(reader.ReadDecimal(), code, null),
                _ => Convert.ChangeType(reader.ReadInt64(), code, null),
            };
        }

        private object ReadItems(Type type, Type item, int depth)
        {
            Array items = Array.CreateInstance(item, SaveFile.ReadCount(reader));
            for (int i = 0; i < items.Length; i++)
            {
                items.SetValue(Read(item, depth), i);
            }
            if (type.Is(typeof(Stack<>)))
            {
                Array.Reverse(items); // it was written from the top down
            }
            return type.IsArray ? items : Activator.CreateInstance(type, new object[] { items })!;
        }

        private object ReadPairs(Type type, int depth)
        {
            var pairs = (IDictionary)Activator.CreateInstance(type)!;
            Type[] types = type.GetGenericArguments();
            for (int left = SaveFile.ReadCount(reader); left > 0; left--)
            {
                (object? key, object? value) = (Read(types[0], depth), Read(types[1], depth));
                if (key != null) // else it was a game object, and is gone
                {
                    pairs[key] = value;
                }
            }
            return pairs;
        }
    }
}
