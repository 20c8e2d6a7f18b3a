// The structs of the C headers, field for field. A size_t is an IntPtr, and a bool a byte. The
// handle of an agent or a group is passed as a ulong, which every ABI treats as the struct.
using System;
using System.Numerics;

#pragma warning disable CS0649, CS0169 // C writes and reads them

namespace Bramble.Interop
{
    internal enum Kind { None, Bool, Int, Float, String, Vec3, Entity, Duration, Enum, List, Struct, Tree }

    internal unsafe struct RawValue
    {
        public Kind Type;
        private readonly int padding;
        public long Bits;
        public long More;

        public RawValue(Kind type, long bits)
        {
            Type = type;
            padding = 0;
            Bits = bits;
            More = 0;
        }

        public static RawValue Of<T>(Kind type, T content) where T : unmanaged
        {
            var value = new RawValue(type, 0);
            *(T*)&value.Bits = content;
            return value;
        }

        // As brm_list() and brm_struct() make them.
        public static RawValue OfItems(Kind type, RawValue* items, int count)
        {
            var value = new RawValue(type, 0);
            var words = (nuint*)&value.Bits;
            words[0] = (nuint)items;
            words[1] = ((nuint)Math.Min(count, 0xffffff) << 8) | 1;
            return value;
        }

        public readonly T As<T>() where T : unmanaged
        {
            RawValue copy = this;
            return *(T*)&copy.Bits;
        }
    }

    internal unsafe struct RawPosition
    {
        public byte* File;
        public int Line, Column;

        public readonly Position ToPosition() => new Position(Utf8.Read(File), Line, Column);
    }

    internal unsafe struct RawSource { public byte* Name, Text; public IntPtr Length; }

    internal struct RawAllocator { public IntPtr Allocate, Release, Context; }

    internal struct RawCompileDef
    {
        public IntPtr Size;
        public RawSource Source;
        public IntPtr Import, Report, Context;
        public byte Lint;
        public RawAllocator Allocator;
    }

    internal unsafe struct RawDiagnostic
    {
        public int Severity;
        public byte* Code;
        public RawPosition Position;
        public uint Length;
        public byte* Message, Hint, Text;
    }

    internal unsafe struct RawEnum { public byte* Name; public byte** Members; public uint Count; }

    internal unsafe struct RawParam
    {
        public byte* Name;
        public Kind Type;
        public RawEnum* Enumeration;
        public byte IsOut, HasDefault;
        public IntPtr Aggregate;
    }

    internal unsafe struct RawDecl
    {
        public DeclarationKind Kind;
        public byte* Name;
        public RawPosition Position;
        public byte IsImported;
        public uint ParamCount;
        public Kind Type;
        public RawEnum* Enumeration;
        public int Scope;
        public IntPtr Aggregate;
    }

    internal struct RawJobs { public IntPtr Run, Context; public uint ThreadCount; }

    internal struct RawWorldDef
    {
        public IntPtr Size;
        public ulong Seed;
        public byte NoScatter;
        public IntPtr QueueReserve, Log, Context;
        public RawJobs Jobs;
        public RawAllocator Allocator;
        public IntPtr Reset;
        public uint MaxPosts;
    }

    internal unsafe struct RawLogEntry { public byte IsError; public AgentId Agent; public RawPosition Position; public byte* Text; }

    internal unsafe struct RawReset { public AgentId Agent; public byte* What, Why; }

    internal struct RawBudgetDef { public IntPtr Size; public uint MaxAgents; public IntPtr KeepGoing, Context; }

    internal struct RawAgentDef
    {
        public IntPtr Size;
        public uint Tree;
        public IntPtr User;
        public AgentId Group;
        public ulong Seed;
        public long FirstStep;
        public IntPtr Spawned;
    }

    internal unsafe struct RawCall
    {
        public IntPtr World;
        public AgentId Agent;
        public IntPtr User;
        public void* State;
        public IntPtr Context;
        public RawValue* Args;
        public uint Node;
        public long Now;
        public byte IsDiscarded, IsNewAgent;
    }

    internal struct RawStateBlock
    {
        public uint Size, Version;
        public IntPtr Transfer, Resume;
        public ulong Entities;
        public byte HasNoEntities;
    }

    internal struct RawTaskDef
    {
        public IntPtr Size, CanStart, Start, Update, Stop, Context;
        public RawStateBlock State;
        public IntPtr Pause;
    }

    internal struct RawDecoratorDef
    {
        public IntPtr Size, Before, Update, After, Stop, Context;
        public RawStateBlock State;
        public IntPtr CanStart;
        public byte IsPassive;
    }

    internal struct RawCompositeDef
    {
        public IntPtr Size, Choose, Update, Stop, Context;
        public RawStateBlock State;
        public IntPtr CanStart;
        public byte IsPassive;
    }

    internal struct RawChoice { public int ChildCount, Child; public Status Result; }

    internal unsafe struct RawQueuedCall
    {
        public QueuedKind Kind;
        public int Leaf;
        public Ticket Ticket;
        public uint Tree, Node;
        public StopReason Reason;
        public byte IsDiscarded;
        public int ArgCount;
        public RawValue* Args;
        public IntPtr User;
    }

    internal unsafe struct RawTreeInfo { public IntPtr Size; public byte* Name; public IntPtr Program; public int NodeCount, BytesPerAgent; }

    internal unsafe struct RawNodeInfo
    {
        public IntPtr Size;
        public byte* Kind, Name, Label, Text;
        public RawPosition Position;
        public int Parent, End;
        public ulong Key;
        public byte Polls;
        public long Period;
        public int Target;
    }

    internal struct RawAgentInfo
    {
        public IntPtr Size;
        public uint Tree;
        public AgentId Group;
        public byte IsPaused, IsStopped, IsAwake;
        public long Now, Interval;
    }

    internal unsafe struct RawNotice
    {
        public NoticeKind Kind;
        public AgentId Agent;
        public uint Tree;
        public long Now;
        public int Node, Other;
        public Status Status;
        public StopReason Reason;
        public int WokenBy;
        public byte* Name;
    }

    internal struct RawSaveDef { public IntPtr Size, Write, Identify, Context; }

    internal unsafe struct RawRestoreDef
    {
        public IntPtr Size;
        public byte* Bytes;
        public IntPtr Length, Attach, Remap, Reset, Context;
        public AgentId Group;
    }

    internal unsafe struct RawQuestionDef { public IntPtr Size; public long At; public byte* Name; public uint Node; }

    internal unsafe struct RawDebugFile { public byte* Path; public IntPtr* Program; public byte* Text; }

    internal unsafe struct RawDebugDef
    {
        public IntPtr Size, World;
        public RawDebugFile* Files;
        public uint FileCount;
        public byte Rehearse;
        public IntPtr Import, Name, Answer, Context;
        public byte* Title, Address;
        public ushort Port;
    }

    internal unsafe struct RawAppFile { public byte* Path, Type, Bytes; public IntPtr Length; }

    // Not a Vector3, which some runtimes keep in a vector register and pass unlike a C struct.
    internal struct RawVec3
    {
        public float X, Y, Z;

        public static implicit operator Vector3(RawVec3 v) => new Vector3(v.X, v.Y, v.Z);

        public static implicit operator RawVec3(Vector3 v) => new RawVec3 { X = v.X, Y = v.Y, Z = v.Z };
    }

    internal struct RawPose { public RawVec3 Position, Facing; }

    internal struct RawSighting { public ulong Entity; public RawVec3 Position; }

    internal unsafe struct RawSearch { public byte* Tags; public RawVec3 Center; public float Range; public IntPtr Accept; }

    internal struct RawHome { public ulong Entity; public RawVec3 Position; public byte IsBurning; }

    internal unsafe struct RawDeed { public byte* Action; public ulong Target; public RawVec3 Position; public float Reach; }

    internal struct RawBodyDef
    {
        public IntPtr Size, Context, Pose, Locate, Nearest, Home, CanWalk, InSight, Waypoint, Choose;
        public IntPtr Move, Stop, Face, Act, Say, MoveUntil, ResumeDeed;
    }
}
