// A variable, an answer, a parameter, a field or a list's item: its name and its type.
using System;
using System.Collections.Generic;
using System.Linq;
using Bramble.Interop;

namespace Bramble
{
    internal sealed unsafe class BrainType
    {
        public readonly Kind Kind;
        public readonly string Name;
        public readonly bool IsOut, HasDefault;
        public readonly string[] Members = Array.Empty<string>();
        public readonly BrainType[] Parts = Array.Empty<BrainType>(); // a struct's fields, or a list's item

        // The codecs that were last found to fit.
        public Codec? Reader, Writer;

        private readonly string typeName;

        public BrainType(RawParam* param, Dictionary<IntPtr, BrainType[]> known)
        {
            (Kind, Name, IsOut, HasDefault) = (param->Type, Utf8.Read(param->Name), param->IsOut != 0, param->HasDefault != 0);
            typeName = Kind.ToString().ToLowerInvariant();
            if (param->Enumeration != null)
            {
                typeName = Utf8.Read(param->Enumeration->Name);
                Members = new string[param->Enumeration->Count];
                for (int i = 0; i < Members.Length; i++)
                {
                    Members[i] = Utf8.Read(param->Enumeration->Members[i]);
                }
            }
            if (param->Aggregate != IntPtr.Zero)
            {
                typeName = Utf8.Read(Native.brm_aggregate_name(param->Aggregate));
                Parts = known.TryGetValue(param->Aggregate, out BrainType[]? parts) ? parts : known[param->Aggregate] = PartsOf(param, known);
            }
        }

        public static int Find(BrainType[] types, string name)
        {
            for (int i = 0; i < types.Length; i++)
            {
                if (types[i].Name == name)
                {
                    return i;
                }
            }
            return -1;
        }

        public static bool Match(BrainType[] a, BrainType[] b) => a.Length == b.Length && a.Zip(b, (x, y) => x.Matches(y)).All(same => same);

        public bool Matches(BrainType other) =>
            Kind == other.Kind && Name == other.Name && IsOut == other.IsOut && Members.SequenceEqual(other.Members) && Match(Parts, other.Parts);

        public override string ToString() => Name == "" ? $"an item of type {typeName}" : $"`{Name}`, of type {typeName}";

        private static BrainType[] PartsOf(RawParam* whole, Dictionary<IntPtr, BrainType[]> known)
        {
            var parts = new List<BrainType>();
            for (RawParam* part; (whole->Type == Kind.Struct || parts.Count == 0) && (part = Native.brm_aggregate_field(whole->Aggregate, (uint)parts.Count)) != null;)
            {
                parts.Add(new BrainType(part, known));
            }
            return parts.ToArray();
        }
    }
}
