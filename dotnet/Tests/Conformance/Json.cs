// Enough JSON for the cases and for Studio's replies: .NET Standard has no reader of its own.
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Bramble.Tests
{
    internal sealed class Json
    {
        private readonly string text;
        private int at;

        private Json(string text) => this.text = text;

        // A Dictionary<string, object?>, a List<object?>, a string, an int, a double, a bool or null.
        public static object? Parse(string text) => new Json(text).Next();

        public static Dictionary<string, object?> Members(object? value, string? key = null) =>
            (key == null ? value : Members(value).GetValueOrDefault(key)) as Dictionary<string, object?> ?? new();

        public static IEnumerable<object?> Items(object? value) => value as List<object?> ?? Enumerable.Empty<object?>();

        private char Peek()
        {
            while (text[at] is ' ' or '\t' or '\r' or '\n' or ',' or ':')
            {
                at++;
            }
            return text[at];
        }

        private object? Next()
        {
            char first = Peek();
            int start = at++;
            if (first is '{' or '[')
            {
                var items = new List<object?>();
                while (Peek() is not ('}' or ']'))
                {
                    items.Add(Next());
                }
                at++;
                return first == '[' ? items : Enumerable.Range(0, items.Count / 2).ToDictionary(i => (string)items[2 * i]!, i => items[(2 * i) + 1]);
            }
            if (first == '"')
            {
                while (text[at] != '"')
                {
                    at += text[at] == '\\' ? 2 : 1;
                }
                return Regex.Unescape(text[(start + 1)..at++]);
            }
            at = text.IndexOfAny(new[] { ',', '}', ']', ' ' }, at);
            return text[start..at] switch
            {
                "true" => true,
                "false" => false,
                "null" => null,
                var number when int.TryParse(number, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out int whole) => whole,
                var number => double.Parse(number, CultureInfo.InvariantCulture),
            };
        }
    }
}
