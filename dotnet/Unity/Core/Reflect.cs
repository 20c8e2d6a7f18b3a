// Finds the fields, methods and types of the game's that stand for a brain's names.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Text;

namespace Bramble
{
    internal static class Reflect
    {
        // A type's own and its bases', up to any that is Bramble's.
        public static FieldInfo[] FieldsOf(Type type)
        {
            const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            var fields = new List<FieldInfo>();
            for (Type? at = type; at != null && (at.IsValueType || at.Assembly != typeof(Reflect).Assembly); at = at.BaseType)
            {
                FieldInfo[] own = at.GetFields(Own);
                Array.Sort(own, (a, b) => string.CompareOrdinal(a.Name, b.Name)); // runtimes promise no order
                fields.AddRange(own);
            }
            return fields.ToArray();
        }

        // The one of `members` that stands for the brain's `name`, or null. The closest spelling wins.
        public static T? Pick<T>(IEnumerable<T> members, string name) where T : MemberInfo
        {
            (T? best, T? rival, int bestScore) = (null, null, 1);
            string loose = Loosely(name);
            foreach (T member in members)
            {
                string? given = member.GetCustomAttribute<BrainNameAttribute>(inherit: true)?.Name;
                int score = given != null ? (given == name ? 3 : 0) : member.Name == name ? 2 : Loosely(member.Name) == loose ? 1 : 0;
                if (score > bestScore || (score == bestScore && best == null))
                {
                    (best, rival, bestScore) = (member, null, score);
                }
                else if (score == bestScore)
                {
                    rival = member;
                }
            }
            return rival == null ? best : throw new BrambleException(ErrorCode.Binding, $"`{name}` could be {best} or {rival}; mark one with [BrainName]");
        }

        public static bool Overrides(Type type, string method) =>
            Array.Exists(type.GetMethods(), found => found.Name == method && found.GetBaseDefinition().DeclaringType != found.DeclaringType);

        public static bool Is(this Type type, Type generic) => type.IsGenericType && type.GetGenericTypeDefinition() == generic;

        // An auto-property's field is called "<Speed>k__BackingField", and Unity's own "m_Speed".
        private static string Loosely(string name)
        {
            var letters = new StringBuilder();
            for (int i = name.StartsWith("m_", StringComparison.Ordinal) ? 2 : 0; i < name.Length && name[i] != '>'; i++)
            {
                if (name[i] != '_' && name[i] != '<')
                {
                    letters.Append(char.ToLowerInvariant(name[i]));
                }
            }
            return letters.ToString();
        }
    }
}
