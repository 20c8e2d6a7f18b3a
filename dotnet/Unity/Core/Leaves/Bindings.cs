// The base of all bindings, and those of lambdas.
using System;
using Bramble.Interop;

namespace Bramble
{
    // The game's code for one leaf of one world. Its methods are those of LeafCallbacks, and may throw.
    internal abstract unsafe class Binding
    {
        private static readonly char[] NameEnds = { '(', ' ', '\t', '\r', '\n' };

        protected Binding(string signature, DeclarationKind kind)
        {
            (Signature, Kind) = (signature ?? throw new ArgumentNullException("name"), kind);
            Name = Name.Of(signature.Split(NameEnds)[0]);
        }

        public string Signature { get; }

        public Name Name { get; }

        public DeclarationKind Kind { get; protected set; }

        public IntPtr Context { get; set; }

        // Bramble's own, which a class of the game's may replace.
        public bool IsDefault { get; set; }

        // The leaf's declaration, if every loaded brain has it alike.
        public Declaration? CommonDeclaration { get; set; }

        public abstract ErrorCode Attach(World world, byte* signature);

        // Before a brain that declares the leaf is loaded. Throws if the code cannot serve it.
        public virtual void Prepare(World world, Declaration declared)
        {
        }

        public virtual bool Test(Call call) => true;

        public virtual RawValue Ask(Call call) => default;

        public virtual void Start(Call call)
        {
        }

        public virtual void Resume(Call call)
        {
        }

        public virtual Status Update(Call call) => Status.Running;

        public virtual void Stop(Call call, StopReason reason)
        {
        }

        protected static T Given<T>(T? callback) where T : Delegate => callback ?? throw new ArgumentNullException(nameof(callback));

        protected static BrambleException Mismatch(Declaration declared, string problem) => new(ErrorCode.Binding, $"{declared} {problem}", declared.Position);

        protected ErrorCode AttachInstant(World world, byte* signature) =>
            Kind == DeclarationKind.Condition
                ? Native.brm_bind_condition(world.Pointer, signature, LeafCallbacks.Test, Context)
                : Native.brm_bind_action(world.Pointer, signature, LeafCallbacks.Test, Context);
    }

    internal sealed unsafe class TestBinding : Binding
    {
        private readonly LeafFunc<bool> test;

        public TestBinding(string signature, DeclarationKind kind, LeafFunc<bool> test) : base(signature, kind) => this.test = Given(test);

        public override ErrorCode Attach(World world, byte* signature) => AttachInstant(world, signature);

        public override bool Test(Call call) => test(call);
    }

    internal sealed unsafe class QueryBinding<T> : Binding
    {
        private readonly LeafFunc<T> ask;

        public QueryBinding(string signature, LeafFunc<T> ask) : base(signature, DeclarationKind.Query) => this.ask = Given(ask);

        public override ErrorCode Attach(World world, byte* signature) => Native.brm_bind_query(world.Pointer, signature, LeafCallbacks.Ask, Context);

        public override void Prepare(World world, Declaration declared)
        {
            if (declared.Kind == Kind && !IsDefault && !Codec<T>.Instance.Fits(declared.Type, isWriting: true))
            {
                throw Mismatch(declared, $"is bound to answer with a {typeof(T)}, which does not fit {declared.Type}");
            }
        }

        public override RawValue Ask(Call call)
        {
            T answer = ask(call);
            call.World.NewScratch();
            return Codecs.Write(call.World, call.Declaration.Type, answer);
        }
    }

    // Its state is one byte, which says that the start has thrown.
    internal sealed unsafe class TaskBinding : Binding
    {
        private readonly LeafFunc<Status>? update;
        private readonly LeafAction? start, resume;
        private readonly LeafStop? stop;
        private readonly LeafFunc<bool>? canStart;

        public TaskBinding(string signature, LeafFunc<Status>? update, LeafAction? start, LeafStop? stop, LeafFunc<bool>? canStart, LeafAction? resume)
            : base(signature, DeclarationKind.Task) => (this.update, this.start, this.stop, this.canStart, this.resume) = (update, start, stop, canStart, resume);

        public override ErrorCode Attach(World world, byte* signature)
        {
            var def = new RawTaskDef
            {
                Size = (IntPtr)sizeof(RawTaskDef),
                CanStart = Thunks.If(canStart != null, LeafCallbacks.Test),
                Start = Thunks.If(start != null, LeafCallbacks.Start),
                Update = LeafCallbacks.Update,
                Stop = Thunks.If(stop != null, LeafCallbacks.Stop),
                Context = Context,
                State = new RawStateBlock { Size = 1, HasNoEntities = 1, Resume = Thunks.If(resume != null, LeafCallbacks.Resume) },
            };
            return Native.brm_bind_task(world.Pointer, signature, &def);
        }

        public override bool Test(Call call) => canStart!(call);

        public override void Start(Call call) => Begin(call, start!);

        public override void Resume(Call call) => Begin(call, resume!);

        public override Status Update(Call call) =>
            *(bool*)call.Raw->State ? Status.Failure : update != null ? update(call) : call.Sleep(TimeSpan.MaxValue);

        public override void Stop(Call call, StopReason reason) => stop!(call, reason);

        private static void Begin(Call call, LeafAction begin)
        {
            *(bool*)call.Raw->State = true;
            begin(call);
            *(bool*)call.Raw->State = false;
        }
    }
}
