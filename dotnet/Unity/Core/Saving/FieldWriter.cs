// Writes a leaf object's fields into a save.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Bramble
{
    // What comes before each saved value. These numbers are stored.
    internal enum FieldTag : byte { Null, Unchanged, Scalar, Entity, GameObject, Items, Pairs, Fields, Name, Shared }

    // Saves the fields of one leaf object. If one cannot be kept, it saves the reason in place of them all.
    internal sealed class FieldWriter
    {
        public const int MaxDepth = 32;

        private readonly Saver saver;
        private readonly MemoryStream stream = new();
        private readonly BinaryWriter writer;

        // The objects copied so far, numbered in the order in which they were finished.
        private readonly Dictionary<object, int> copied = new(new IdentityComparer());

        public FieldWriter(Saver saver) => (this.saver, writer) = (saver, new BinaryWriter(stream));

        public static byte[] Refusal(string cause)
        {
            var stream = new MemoryStream();
            new BinaryWriter(stream).Write(cause);
            return stream.ToArray();
        }

        public static bool IsScalar(Type type) => Type.GetTypeCode(type) is >= TypeCode.Boolean and <= TypeCode.Decimal or TypeCode.String;

        // An array, a List, a Queue, a Stack or a HashSet: what the type of its items is.
        public static Type? ItemTypeOf(Type type) =>
            type.IsArray ? (type.GetArrayRank() == 1 ? type.GetElementType() : null)
            : type.Is(typeof(List<>)) || type.Is(typeof(Queue<>)) || type.Is(typeof(Stack<>)) || type.Is(typeof(HashSet<>)) ? type.GetGenericArguments()[0]
            : null;

        // The runtime's own classes hold what is true only of this process.
        public static bool IsCopied(Type type) =>
            type.IsValueType
                ? !type.IsPrimitive
                : (type.Attributes & TypeAttributes.Serializable) != 0 && type.Namespace?.Split('.')[0] != "System";

        public byte[] Write(LeafSlot slot)
        {
            LeafShape shape = slot.Binding.Shape;
            writer.Write(""); // no refusal
            writer.Write(shape.Fields.Length);
            for (int i = 0; i < shape.Fields.Length; i++)
            {
                FieldInfo field = shape.Fields[i];
                object? value = slot.Leaf != null ? shape.ValueOf(field, slot.Leaf) : slot.Loaded![i];
                writer.Write(field.Name);
                if (value == LeafShape.Unchanged || slot.AwaitsArgument(field) || (slot.Leaf != null && IsUnchanged(slot, i, value)))
                {
                    Tag(FieldTag.Unchanged);
                }
                else if (!Write(value, shape.TypeOf(field), 0))
                {
                    return Refusal($"{shape.Type.Name}.{field.Name} holds a {value!.GetType().Name} that cannot be saved; mark the field [NonSerialized], or its class [Serializable]");
                }
            }
            return stream.ToArray();
        }

        // It refers to something outside the leaf, which making the leaf again will find again.
        private static bool IsUnchanged(LeafSlot slot, int index, object? value)
        {
            LeafShape shape = slot.Binding.Shape;
            if (value is null or string or ValueType || value != slot.AfterAwake![index])
            {
                return false;
            }
            return value == shape.ValueOf(shape.Fields[index], shape.Prototype) || value == slot.Agent.Owner ||
                value is Delegate or Blackboard or BrainTree or Brain or QueuedLeaf || GameEngine.Current.Owns(value);
        }

        private void Tag(FieldTag tag) => writer.Write((byte)tag);

        private bool Write(object? value, Type declared, int depth)
        {
            Type? type = value?.GetType();
            bool isAsDeclared = type == (Nullable.GetUnderlyingType(declared) ?? declared) && depth < MaxDepth;
            if (value == null)
            {
                Tag(FieldTag.Null);
            }
            else if (value is not (string or ValueType) && saver.IsGameObject(value))
            {
                Tag(FieldTag.GameObject);
                writer.Write(saver.Note(Entity.Of(value)));
            }
            else if (!isAsDeclared)
            {
                return false;
            }
            else if (value is Entity entity)
            {
                Tag(FieldTag.Entity);
                writer.Write(saver.Note(entity));
            }
            else if (value is Name name)
            {
                Tag(FieldTag.Name);
                writer.Write(name.Text);
            }
            else if (IsScalar(type!))
            {
                WriteScalar((IConvertible)value);
            }
            else if (copied.TryGetValue(value, out int number))
            {
                Tag(FieldTag.Shared);
                writer.Write(number);
            }
            else if (!WriteParts(value, type!, depth + 1))
            {
                return false;
            }
            else if (!type!.IsValueType)
            {
                copied.Add(value, copied.Count);
            }
            return true;
        }

        private bool WriteParts(object value, Type type, int depth)
        {
            if ((type.Is(typeof(HashSet<>)) || type.Is(typeof(Dictionary<,>))) && type.GetProperty("Comparer") is { } comparer &&
                !Equals(comparer.GetValue(value), comparer.GetValue(Activator.CreateInstance(type))))
            {
                return false; // a load would give it the default one
            }
            if (ItemTypeOf(type) is { } item)
            {
                List<object?> items = ((IEnumerable)value).Cast<object?>().ToList();
                Tag(FieldTag.Items);
                writer.Write(items.Count);
                return items.TrueForAll(each => Write(each, item, depth));
            }
            if (type.Is(typeof(Dictionary<,>)))
            {
                var pairs = (IDictionary)value;
                Type[] types = type.GetGenericArguments();
                Tag(FieldTag.Pairs);
                writer.Write(pairs.Count);
                return pairs.Keys.Cast<object>().All(key => Write(key, types[0], depth) && Write(pairs[key], types[1], depth));
            }
            if (!IsCopied(type))
            {
                return false;
            }
            FieldInfo[] fields = LeafShape.SavedFields(type);
            Tag(FieldTag.Fields);
            writer.Write(fields.Length);
            return Array.TrueForAll(fields, field =>
            {
                writer.Write(field.Name);
                return Write(field.GetValue(value), field.FieldType, depth);
            });
        }

        // An enum goes by its member's name, so that a patch may reorder them.
        private void WriteScalar(IConvertible value)
        {
            TypeCode code = value is Enum ? TypeCode.Object : value.GetTypeCode();
            Tag(FieldTag.Scalar);
            writer.Write((byte)code);
            switch (code)
            {
                case TypeCode.Object or TypeCode.String:
                    writer.Write(value.ToString()!);
                    break;
                case TypeCode.Single or TypeCode.Double:
                    writer.Write(value.ToDouble(null));
                    break;
                case TypeCode.Decimal or TypeCode.UInt64:
                    writer.Write(value.ToDecimal(null));
                    break;
                default:
                    writer.Write(value.ToInt64(null));
                    break;
            }
        }

        private sealed class IdentityComparer : IEqualityComparer<object>
        {
            public new bool Equals(object? a, object? b) => a == b;

            public int GetHashCode(object value) => RuntimeHelpers.GetHashCode(value);
        }
    }
}
