// A temporary folder for one test.
using System;
using System.IO;

namespace Bramble.Tests
{
    internal sealed class Folder : IDisposable
    {
        private readonly string root = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"bramble-é-{Guid.NewGuid():N}")).FullName;
        private int writes;

        // Each write has a later date, however coarse the disk's clock.
        public string Write(string name, string text)
        {
            string path = Path.Combine(root, name);
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            File.WriteAllText(path, text);
            File.SetLastWriteTimeUtc(path, new DateTime(2020, 1, 1).AddMinutes(++writes));
            return path;
        }

        public void Dispose() => Directory.Delete(root, recursive: true);
    }
}
