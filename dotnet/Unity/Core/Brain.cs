// Reading and checking a brain's text.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>
    /// A checked brain, with the text of everything that it imports. It is immutable and holds
    /// nothing native, so any number of worlds and threads may share it.
    /// </summary>
    public sealed unsafe class Brain
    {
        // It must expect a byte order mark, or a reader that meets one switches to a lenient encoding.
        private static readonly Encoding StrictUtf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: true, throwOnInvalidBytes: true);

        private Brain(string name, string text, Func<string, string?> read, bool isOnDisk)
        {
            (Name, IsOnDisk) = (name, isOnDisk);
            var compiler = new Compiler(read);
            IntPtr program = compiler.Compile(name, text, lint: true);
            try
            {
                Declarations = Declaration.AllOf(program);
            }
            finally
            {
                Native.brm_program_destroy(program);
            }
            (Files, Warnings) = (compiler.Files, compiler.Diagnostics);
        }

        /// <summary>Its path, or the name that it was given.</summary>
        public string Name { get; }

        /// <summary>Its own text and that of each import, by path.</summary>
        public IReadOnlyDictionary<string, string> Files { get; }

        /// <summary>Whether those paths are files, which Studio may then write.</summary>
        public bool IsOnDisk { get; }

        /// <summary>What is legal but probably wrong.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        /// <summary>In written order, imports first.</summary>
        public IReadOnlyList<Declaration> Declarations { get; }

        /// <summary>Reads a brain, and its imports from beside it.</summary>
        /// <exception cref="BrainException">It has errors.</exception>
        public static Brain FromFile(string path) => FromFile(path, ReadFile);

        /// <summary>Checks a brain that is in memory.</summary>
        /// <param name="text">The brain.</param>
        /// <param name="name">Shown in messages. Imports are found from its folder.</param>
        /// <param name="read">Gives the text at a path, or null. <c>import "creatures"</c> needs none.</param>
        /// <param name="isOnDisk">The name and the paths are those of files.</param>
        /// <exception cref="BrainException">It has errors.</exception>
        public static Brain Parse(string text, string name = "main.brain", Func<string, string?>? read = null, bool isOnDisk = false) =>
            new(Compiler.Normalize(name), text ?? throw new ArgumentNullException(nameof(text)), read ?? (_ => null), isOnDisk);

        /// <summary>A file's text as <see cref="FromFile(string)"/> reads it, or null if there is no such file.</summary>
        public static string? ReadFile(string path)
        {
            try
            {
                return File.Exists(path) ? File.ReadAllText(path, StrictUtf8) : null;
            }
            catch (DecoderFallbackException cause)
            {
                throw new BrambleException(ErrorCode.Brain, $"{path} is not UTF-8; save it again with that encoding", cause: cause);
            }
        }

        /// <inheritdoc/>
        public override string ToString() => Name;

        internal static Brain FromFile(string path, Func<string, string?> read) =>
            Parse(read(path) ?? throw new FileNotFoundException($"There is no brain at {path}.", path), path, read, isOnDisk: true);

        internal bool HasTextOf(Brain other) =>
            Name == other.Name && Files.Count == other.Files.Count &&
            Files.All(file => other.Files.TryGetValue(file.Key, out string? text) && text == file.Value);

        // Each world has its own program, since Studio destroys the one that a save replaces.
        internal IntPtr Compile() =>
            new Compiler(path => Files.TryGetValue(path, out string? text) ? text : null).Compile(Name, Files[Name], lint: false);
    }
}
