// One call of brm_compile().
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Bramble.Interop
{
    internal sealed unsafe class Compiler
    {
        // With no context it finds only the built-in imports.
        public static readonly IntPtr Import = Thunks.To<ImportFn>(OnImport);
        private static readonly IntPtr Report = Thunks.To<ReportFn>(OnReport);

        private readonly Func<string, string?> read;
        private readonly Scratch scratch = new();
        private ExceptionDispatchInfo? failure;

        public Compiler(Func<string, string?> read) => this.read = read;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte* ImportFn(IntPtr context, byte* path, byte* importer, RawSource* source);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ReportFn(IntPtr context, RawDiagnostic* diagnostic);

        public Dictionary<string, string> Files { get; } = new();

        public List<Diagnostic> Diagnostics { get; } = new();

        // One spelling for each file, with `.` and `..` worked out. A scheme such as res:// stays.
        public static string Normalize(string path)
        {
            path = path.Replace(Path.DirectorySeparatorChar, '/');
            int scheme = path.IndexOf("://", StringComparison.Ordinal);
            int start = scheme >= 0 ? scheme + 3 : path.Length - path.TrimStart('/').Length;
            var steps = new List<string>();
            foreach (string step in path.Substring(start).Split('/'))
            {
                if (step == ".." && steps.Count > 0 && steps[steps.Count - 1] != "..")
                {
                    steps.RemoveAt(steps.Count - 1);
                }
                else if (step != "." && step != "")
                {
                    steps.Add(step);
                }
            }
            return path.Substring(0, start) + string.Join("/", steps);
        }

        public IntPtr Compile(string name, string text, bool lint)
        {
            NativeWorld.CheckLibrary();
            Files[name] = text;
            GCHandle self = GCHandle.Alloc(this);
            IntPtr program;
            ErrorCode result;
            try
            {
                var def = new RawCompileDef
                {
                    Size = (IntPtr)sizeof(RawCompileDef),
                    Source = scratch.Source(name, text),
                    Import = Import,
                    Report = Report,
                    Context = GCHandle.ToIntPtr(self),
                    Lint = Native.Bool(lint),
                };
                result = Native.brm_compile(&def, &program);
            }
            finally
            {
                self.Free();
                scratch.Dispose();
            }
            if (result == ErrorCode.None)
            {
                return program;
            }
            failure?.Throw();
            throw Diagnostics.Count > 0 ? new BrainException(Diagnostics) : new BrambleException(result, $"cannot compile {name}: {result}");
        }

        [MonoPInvokeCallback(typeof(ImportFn))]
        private static byte* OnImport(IntPtr context, byte* path, byte* importer, RawSource* source)
        {
            byte* problem = Native.brm_import_creatures(IntPtr.Zero, path, importer, source);
            if (problem == null || context == IntPtr.Zero)
            {
                return problem;
            }
            var self = (Compiler)GCHandle.FromIntPtr(context).Target!;
            try
            {
                return self.scratch.Text(self.Find(Utf8.Read(path), Utf8.Read(importer), source));
            }
            catch (Exception error)
            {
                self.failure ??= ExceptionDispatchInfo.Capture(error);
                return problem;
            }
        }

        [MonoPInvokeCallback(typeof(ReportFn))]
        private static void OnReport(IntPtr context, RawDiagnostic* found)
        {
            var self = (Compiler)GCHandle.FromIntPtr(context).Target!;
            try
            {
                self.Diagnostics.Add(new Diagnostic(found->Severity == 0, Utf8.Read(found->Code), found->Position.ToPosition(),
                    Utf8.Read(found->Message), Utf8.Read(found->Hint), Utf8.Read(found->Text).TrimEnd('\n')));
            }
            catch (Exception error)
            {
                self.failure ??= ExceptionDispatchInfo.Capture(error);
            }
        }

        // Returns why it cannot, or null.
        private string? Find(string path, string importer, RawSource* source)
        {
            bool isWhole = path.StartsWith("/", StringComparison.Ordinal) || path.Contains(":/");
            string name = Normalize(isWhole ? path : importer.Substring(0, importer.LastIndexOf('/') + 1) + path);
            string? text;
            try
            {
                text = Files.TryGetValue(name, out string? known) ? known : read(name);
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException or BrambleException)
            {
                return error.Message;
            }
            if (text == null)
            {
                return $"there is no file {name}";
            }
            Files[name] = text;
            *source = scratch.Source(name, text);
            return null;
        }
    }
}
