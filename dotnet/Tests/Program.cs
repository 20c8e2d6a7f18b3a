// Runs each public static method of each class whose name ends in "Tests".
// usage: Tests REPOSITORY [PART-OF-A-NAME...]
//        Tests --conformance CASES.jsonl...
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Bramble.Tests
{
    internal static class Program
    {
        public static string Repository { get; private set; } = "";

        private static int Main(string[] args)
        {
            if (args[0] == "--conformance")
            {
                return Report(Conformance.CasesIn(args.Skip(1)));
            }
            Repository = args[0];
            return Report(
                from type in typeof(Program).Assembly.GetTypes()
                where type.Name.EndsWith("Tests", StringComparison.Ordinal)
                from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
                let name = $"{type.Name}.{method.Name}"
                where args.Length == 1 || args.Skip(1).Any(name.Contains)
                select (name, (Action)method.CreateDelegate(typeof(Action))));
        }

        private static int Report(IEnumerable<(string Name, Action Run)> tests)
        {
            int passed = 0, failed = 0;
            foreach ((string name, Action run) in tests)
            {
                try
                {
                    run();
                    passed++;
                }
                catch (Exception error)
                {
                    failed++;
                    Console.WriteLine($"FAILED {name}: {error}");
                }
            }
            Console.WriteLine($"{passed} passed, {failed} failed");
            return failed == 0 && passed > 0 ? 0 : 1;
        }
    }
}
