// A snapshot, with what only C# knows: the game's objects, and leaves that are not running.
// docs/internals/csharp-format.md has the layout.
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using Bramble.Interop;

namespace Bramble
{
    internal sealed class SaveFile
    {
        private const uint Mark = 0x4e4d5242; // "BRMN"
        private const byte Format = 1;

        public Guid Process { get; private set; } = EntityTable.Process;

        public List<SavedObject> Objects { get; } = new();

        public List<SavedAgent> Agents { get; } = new();

        public byte[] Snapshot { get; set; } = Array.Empty<byte>();

        public static SaveFile Read(byte[] bytes)
        {
            int length = (bytes ?? throw new ArgumentNullException("save")).Length - sizeof(ulong);
            if (length <= sizeof(uint) || BinaryPrimitives.ReadUInt32LittleEndian(bytes) != Mark)
            {
                throw Refusal("it is not a save from Bramble's C# library");
            }
            if (bytes[sizeof(uint)] != Format)
            {
                throw Refusal("it is from a newer release");
            }
            if (BinaryPrimitives.ReadUInt64LittleEndian(bytes.AsSpan(length)) != Utf8.Hash(bytes.AsSpan(0, length)))
            {
                throw Refusal("it is truncated or corrupt");
            }
            try
            {
                return Read(new BinaryReader(new MemoryStream(bytes, sizeof(uint) + 1, length - sizeof(uint) - 1)));
            }
            catch (Exception error) when (error is IOException or FormatException or ArgumentException)
            {
                throw Refusal("it is corrupt");
            }
        }

        // Each item takes a byte at least, so no count can ask for more memory than the save has.
        public static int ReadCount(BinaryReader reader)
        {
            int count = reader.ReadInt32();
            return count >= 0 && count <= reader.BaseStream.Length - reader.BaseStream.Position ? count : throw new EndOfStreamException();
        }

        public byte[] Write()
        {
            var stream = new MemoryStream();
            var writer = new BinaryWriter(stream);
            writer.Write(Mark);
            writer.Write(Format);
            bool needsProcess = Objects.Exists(thing => thing.Name == null && thing.Agent == default);
            writer.Write((needsProcess ? Process : Guid.Empty).ToByteArray());
            writer.Write(Objects.Count);
            foreach (SavedObject thing in Objects)
            {
                writer.Write(thing.Id);
                writer.Write(thing.Agent.Bits);
                writer.Write(thing.Name != null);
                writer.Write(thing.Name ?? thing.TypeName);
            }
            writer.Write(Agents.Count);
            foreach (SavedAgent agent in Agents)
            {
                writer.Write(agent.Id.Bits);
                writer.Write(agent.Owner);
                writer.Write(agent.Leaves.Count);
                foreach ((string leaf, ulong nodeKey, byte[] fields) in agent.Leaves)
                {
                    writer.Write(leaf);
                    writer.Write(nodeKey);
                    writer.Write(fields.Length);
                    writer.Write(fields);
                }
            }
            writer.Write(Snapshot.Length);
            writer.Write(Snapshot);
            writer.Write(Utf8.Hash(stream.GetBuffer().AsSpan(0, (int)stream.Length)));
            return stream.ToArray();
        }

        private static BrambleException Refusal(string why) => new(ErrorCode.Format, $"cannot restore the save: {why}");

        private static SaveFile Read(BinaryReader reader)
        {
            var file = new SaveFile { Process = new Guid(reader.ReadBytes(16)) };
            for (int left = ReadCount(reader); left > 0; left--)
            {
                (ulong id, var agent, bool isNamed, string text) = (reader.ReadUInt64(), new AgentId(reader.ReadUInt64()), reader.ReadBoolean(), reader.ReadString());
                file.Objects.Add(new SavedObject(id, agent, isNamed ? text : null, text));
            }
            for (int left = ReadCount(reader); left > 0; left--)
            {
                var agent = new SavedAgent(new AgentId(reader.ReadUInt64()), reader.ReadUInt64());
                for (int leaves = ReadCount(reader); leaves > 0; leaves--)
                {
                    agent.Leaves.Add((reader.ReadString(), reader.ReadUInt64(), reader.ReadBytes(ReadCount(reader))));
                }
                file.Agents.Add(agent);
            }
            file.Snapshot = reader.ReadBytes(ReadCount(reader));
            return file;
        }
    }

    // An object that stood as an entity: a saved agent, or one with a name, or else one of that process alone.
    internal sealed class SavedObject
    {
        public SavedObject(ulong id, AgentId agent, string? name, string typeName) => (Id, Agent, Name, TypeName) = (id, agent, name, typeName);

        public ulong Id { get; }

        public AgentId Agent { get; }

        public string? Name { get; }

        public string TypeName { get; }
    }

    internal sealed class SavedAgent
    {
        public SavedAgent(AgentId id, ulong owner) => (Id, Owner) = (id, owner);

        public AgentId Id { get; }

        public ulong Owner { get; }

        public List<(string Leaf, ulong NodeKey, byte[] Fields)> Leaves { get; } = new();
    }
}
