// What a brain declares, copied out of C.
using System;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>The keyword of a declaration.</summary>
    public enum DeclarationKind
    {
#pragma warning disable CS1591 // each is its keyword
        Tree, Graph, Variable, Event, Request, Condition, Query, Action, Task, Decorator, Composite,
#pragma warning restore CS1591
    }

    /// <summary>Something that a brain declares.</summary>
    public sealed unsafe class Declaration
    {
        private Declaration(RawDecl* decl, Dictionary<IntPtr, BrainType[]> structs)
        {
            Kind = decl->Kind;
            Key = Bramble.Name.Of(Utf8.Read(decl->Name));
            Position = decl->Position.ToPosition();
            var answer = new RawParam { Name = decl->Name, Type = decl->Type, Enumeration = decl->Enumeration, Aggregate = decl->Aggregate };
            Type = new BrainType(&answer, structs);
            Parameters = new BrainType[decl->ParamCount];
            for (uint i = 0; i < decl->ParamCount; i++)
            {
                Parameters[i] = new BrainType(Native.brm_decl_param(decl, i), structs);
            }
        }

        /// <summary>What it is.</summary>
        public DeclarationKind Kind { get; }

        /// <summary>As the brain spells it.</summary>
        public string Name => Key.Text;

        /// <summary>Where it is declared.</summary>
        public Position Position { get; }

        internal Name Key { get; }

        internal BrainType Type { get; } // of a variable or an answer

        internal BrainType[] Parameters { get; }

        /// <inheritdoc/>
        public override string ToString() => $"{Kind.ToString().ToLowerInvariant()} `{Name}`";

        internal static List<Declaration> AllOf(IntPtr program)
        {
            var all = new List<Declaration>();
            var structs = new Dictionary<IntPtr, BrainType[]>();
            for (RawDecl* decl; (decl = Native.brm_program_decl(program, (uint)all.Count)) != null;)
            {
                all.Add(new Declaration(decl, structs));
            }
            return all;
        }

        internal BrainType Parameter(int index) =>
            (uint)index < (uint)Parameters.Length
                ? Parameters[index]
                : throw new ArgumentOutOfRangeException(nameof(index), $"{this} has {Parameters.Length} parameters, which count from 0");

        internal int IndexOf(string parameter)
        {
            int index = BrainType.Find(Parameters, parameter);
            return index >= 0 ? index : throw new BrambleException(ErrorCode.NotFound, $"{this} has no `{parameter}`");
        }

        internal bool Matches(Declaration other) => Kind == other.Kind && Type.Matches(other.Type) && BrainType.Match(Parameters, other.Parameters);
    }
}
