// The fields of a leaf class.
using System;
using System.Reflection;

namespace Bramble
{
    internal sealed class LeafShape
    {
        // Stands for a field that a load leaves as the constructor and OnAwake() made it.
        public static readonly object Unchanged = new();

        public LeafShape(LeafBase prototype)
        {
            (Prototype, Type) = (prototype, prototype.GetType());
            AllFields = Reflect.FieldsOf(Type);
            Fields = SavedFields(Type);
        }

        // Never run. What it shares with other objects of the class was given to their constructors.
        public LeafBase Prototype { get; }

        public Type Type { get; }

        public FieldInfo[] AllFields { get; }

        public FieldInfo[] Fields { get; }

        public static FieldInfo[] SavedFields(Type type) => Array.FindAll(Reflect.FieldsOf(type), field => (field.Attributes & FieldAttributes.NotSerialized) == 0);

        public static bool IsOut(FieldInfo field) => field.FieldType.IsSubclassOf(typeof(Out));

        public static Out OutIn(FieldInfo field, object leaf)
        {
            if (field.GetValue(leaf) is not Out found)
            {
                field.SetValue(leaf, found = (Out)Activator.CreateInstance(field.FieldType)!);
            }
            return found;
        }

        // An Out<T> is saved as its T.
        public Type TypeOf(FieldInfo field) => IsOut(field) ? OutIn(field, Prototype).Codec.Type : field.FieldType;

        public object? ValueOf(FieldInfo field, LeafBase leaf) => IsOut(field) ? OutIn(field, leaf).Boxed : field.GetValue(leaf);

        public void FillOuts(LeafBase leaf) => Array.ForEach(Array.FindAll(AllFields, IsOut), field => OutIn(field, leaf));

        public object?[]? References(LeafBase leaf) =>
            Array.Exists(Fields, IsReference) ? Array.ConvertAll(Fields, field => IsReference(field) ? ValueOf(field, leaf) : null) : null;

        public void Apply(LeafBase leaf, object?[] values)
        {
            for (int i = 0; i < Fields.Length; i++)
            {
                if (values[i] != Unchanged && IsOut(Fields[i]))
                {
                    OutIn(Fields[i], leaf).Boxed = values[i];
                }
                else if (values[i] != Unchanged)
                {
                    Fields[i].SetValue(leaf, values[i]);
                }
            }
        }

        private static bool IsReference(FieldInfo field) => !field.FieldType.IsValueType;
    }
}
