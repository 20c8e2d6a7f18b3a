// A leaf whose code is a class. C is given only the callbacks that the class has a use for.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Bramble.Interop;

namespace Bramble
{
    internal sealed unsafe class ClassBinding : Binding
    {
        private readonly Func<LeafBase> create;
        private readonly ConditionalWeakTable<Declaration, FieldInfo[]> fieldsByDeclaration = new();
        private readonly bool canDecline, isLambda;

        public ClassBinding(string signature, Func<LeafBase> create, bool? canDecline = null) : base(signature, DeclarationKind.Task)
        {
            this.create = Given(create);
            Shape = new LeafShape(create() ?? throw new ArgumentException("It gave no leaf.", nameof(create)));
            isLambda = canDecline != null;
            this.canDecline = canDecline ?? Has(nameof(LeafBase.CanStart));
            Kind = Shape.Prototype switch
            {
                DecoratorLeaf => DeclarationKind.Decorator,
                CompositeLeaf => DeclarationKind.Composite,
                _ => DeclarationKind.Task,
            };
        }

        public LeafShape Shape { get; }

        private bool IsInstant => Kind is DeclarationKind.Condition or DeclarationKind.Action;

        public LeafBase Create()
        {
            LeafBase made = create();
            if (made?.GetType() != Shape.Type || made.Slot != null || made == Shape.Prototype)
            {
                throw new InvalidOperationException($"its factory must give a new {Shape.Type.Name} each time");
            }
            Shape.FillOuts(made);
            return made;
        }

        public FieldInfo[] FieldsFor(Declaration declared) =>
            isLambda ? Array.Empty<FieldInfo>()
            : fieldsByDeclaration.TryGetValue(declared, out FieldInfo[]? known) ? known
            : MatchFields(declared);

        public override void Prepare(World world, Declaration declared)
        {
            bool mayBeInstant = Shape.Prototype is not (DecoratorLeaf or CompositeLeaf or RunLeaf);
            if (declared.Kind != Kind)
            {
                if (!mayBeInstant || declared.Kind is not (DeclarationKind.Condition or DeclarationKind.Action or DeclarationKind.Task))
                {
                    throw Mismatch(declared, $"is bound to {(isLambda ? "a coroutine or an async method" : Shape.Type.Name)}, which cannot be that kind of leaf");
                }
                DeclarationKind was = Kind;
                Kind = declared.Kind;
                ErrorCode result = Attach(world, world.NewScratch().Text(Signature));
                Kind = result == ErrorCode.None ? Kind : was;
                world.Check(result);
            }
            FieldsFor(declared);
        }

        public override ErrorCode Attach(World world, byte* signature)
        {
            if (IsInstant)
            {
                return AttachInstant(world, signature);
            }
            var state = new RawStateBlock { Size = (uint)sizeof(RunState), Transfer = LeafCallbacks.Transfer, Resume = LeafCallbacks.Resume };
            IntPtr canStart = Thunks.If(canDecline, LeafCallbacks.Test);
            if (Kind == DeclarationKind.Task)
            {
                var task = new RawTaskDef { Size = (IntPtr)sizeof(RawTaskDef), Context = Context, State = state, CanStart = canStart };
                (task.Start, task.Update, task.Stop) = (LeafCallbacks.Start, LeafCallbacks.Update, LeafCallbacks.Stop);
                task.Pause = Thunks.If(Has(nameof(LeafBase.OnPause)), LeafCallbacks.Pause);
                return Native.brm_bind_task(world.Pointer, signature, &task);
            }
            IntPtr update = Thunks.If(Has(nameof(DecoratorLeaf.OnUpdate)), LeafCallbacks.Update);
            byte isPassive = Native.Bool(!Has(nameof(LeafBase.OnEnd)));
            if (Kind == DeclarationKind.Decorator)
            {
                var decorator = new RawDecoratorDef { Size = (IntPtr)sizeof(RawDecoratorDef), Context = Context, State = state, CanStart = canStart, IsPassive = isPassive };
                (decorator.Before, decorator.Update, decorator.After, decorator.Stop) = (LeafCallbacks.Before, update, LeafCallbacks.After, LeafCallbacks.Stop);
                return Native.brm_bind_decorator(world.Pointer, signature, &decorator);
            }
            var composite = new RawCompositeDef { Size = (IntPtr)sizeof(RawCompositeDef), Context = Context, State = state, CanStart = canStart, IsPassive = isPassive };
            (composite.Choose, composite.Update, composite.Stop) = (LeafCallbacks.Choose, update, LeafCallbacks.Stop);
            return Native.brm_bind_composite(world.Pointer, signature, &composite);
        }

        // A condition or an action, or else the question of whether a run can start.
        public override bool Test(Call call)
        {
            LeafSlot slot = FreeSlot(call, out RunState state);
            using var calling = slot.Begin(call);
            slot.Prepare(call, isResuming: false);
            LeafBase leaf = slot.Leaf!;
            if (!IsInstant)
            {
                *(RunState*)call.Raw->State = state;
            }
            return (!canDecline || leaf.CanStart()) && (!IsInstant || RunAtOnce(leaf));
        }

        public override void Start(Call call)
        {
            var state = (RunState*)call.Raw->State;
            LeafSlot slot = SlotOf(call) ?? FreeSlot(call, out *state);
            using var calling = slot.Begin(call);
            slot.HasThrown = true;
            if (!canDecline)
            {
                slot.Prepare(call, isResuming: false);
            }
            slot.IsRunning = true;
            slot.Leaf!.OnStart();
            slot.HasThrown = false;
        }

        public override void Resume(Call call)
        {
            var state = (RunState*)call.Raw->State;
            object?[] loaded = call.World.Loader!.TakeRun(state);
            LeafSlot slot = NewSlot(call.Agent, call.Node.Key, out *state);
            using var calling = slot.Begin(call);
            (slot.Loaded, slot.HasThrown) = (loaded, true);
            slot.Prepare(call, isResuming: true);
            slot.IsRunning = true;
            slot.Leaf!.OnResume();
            slot.HasThrown = false;
        }

        public override Status Update(Call call)
        {
            if (SlotOf(call) is not { HasThrown: false } slot)
            {
                return Status.Failure;
            }
            using var calling = slot.Begin(call);
            if (slot.IsOutOfDate(call)) // after a reload, which may have changed a constant or moved the node
            {
                slot.NodeKey = call.Node.Key;
                slot.TakeArguments(call, slot.Leaf!);
            }
            return slot.Leaf!.Update();
        }

        public override void Stop(Call call, StopReason reason)
        {
            if (SlotOf(call) is not { IsRunning: true } slot)
            {
                return;
            }
            using var calling = slot.Begin(call);
            (slot.IsRunning, slot.Leaf!.StopReason) = (false, reason);
            try
            {
                slot.Leaf.Cancel();
            }
            finally
            {
                slot.Leaf.OnEnd();
            }
        }

        public void Pause(Call call, bool isPaused)
        {
            if (SlotOf(call) is { IsRunning: true } slot)
            {
                using var calling = slot.Begin(call);
                slot.Leaf!.OnPause(isPaused);
            }
        }

        public Status Before(Call call)
        {
            Start(call);
            LeafSlot slot = SlotOf(call)!;
            using var calling = slot.Begin(call);
            return ((DecoratorLeaf)slot.Leaf!).OnBefore();
        }

        public Status After(Call call, Status result)
        {
            if (SlotOf(call) is not { HasThrown: false } slot)
            {
                return Status.Failure;
            }
            using var calling = slot.Begin(call);
            return ((DecoratorLeaf)slot.Leaf!).OnAfter(result);
        }

        public Status Choose(Call call, RawChoice* choice)
        {
            if (choice->Result == Status.Ready)
            {
                Start(call);
            }
            if (SlotOf(call) is not { HasThrown: false } slot)
            {
                return Status.Failure;
            }
            using var calling = slot.Begin(call);
            return ((CompositeLeaf)slot.Leaf!).Choose(ref choice->Child, choice->ChildCount, choice->Result);
        }

        public LeafSlot NewSlot(Agent agent, ulong nodeKey, out RunState state)
        {
            var slot = new LeafSlot(agent, this, nodeKey);
            (agent.Leaves ??= new List<LeafSlot>(2)).Add(slot);
            state = new RunState { Agent = agent.Id.Index, Slot = agent.Leaves.Count };
            return slot;
        }

        private static LeafSlot? SlotOf(Call call)
        {
            int slot = ((RunState*)call.Raw->State)->Slot;
            return slot > 0 ? call.Agent.Leaves![slot - 1] : null;
        }

        private static bool RunAtOnce(LeafBase leaf)
        {
            leaf.StopReason = StopReason.Failed;
            try
            {
                leaf.OnStart();
                Status status = leaf.Update();
                leaf.StopReason = status == Status.Success ? StopReason.Succeeded : StopReason.Failed;
                return status == Status.Success || (status != Status.Failure ? throw new InvalidOperationException($"it returned {status}, but only a `task` can run on") : false);
            }
            finally
            {
                leaf.OnEnd();
            }
        }

        private bool Has(string method) => Reflect.Overrides(Shape.Type, method);

        // A `best` may try a node for one item while it runs for another, which needs a second object.
        private LeafSlot FreeSlot(Call call, out RunState state)
        {
            Agent agent = call.Agent;
            ulong key = call.Node.Key;
            for (int i = 0; agent.Leaves != null && i < agent.Leaves.Count; i++)
            {
                if (agent.Leaves[i] is { IsRunning: false } slot && slot.NodeKey == key && slot.Binding == this)
                {
                    state = new RunState { Agent = agent.Id.Index, Slot = i + 1 };
                    return slot;
                }
            }
            return NewSlot(agent, key, out state);
        }

        private FieldInfo[] MatchFields(Declaration declared)
        {
            FieldInfo[] fields = Array.ConvertAll(declared.Parameters, parameter =>
            {
                FieldInfo field = Reflect.Pick(Shape.AllFields, parameter.Name) ?? throw Mismatch(declared, $"is bound to {Shape.Type.Name}, which has no field for {parameter}");
                bool isOut = LeafShape.IsOut(field);
                if (parameter.IsOut && !isOut)
                {
                    throw Mismatch(declared, $"writes `{parameter.Name}`, so {Shape.Type.Name}.{field.Name} must be an Out<{field.FieldType.Name}>");
                }
                Codec codec = isOut ? LeafShape.OutIn(field, Shape.Prototype).Codec : Codecs.For(field.FieldType);
                return codec.Fits(parameter, isWriting: false) ? field : throw Mismatch(declared, $"has {parameter}, but {Shape.Type.Name}.{field.Name} holds a {codec.Type}");
            });
            fieldsByDeclaration.Add(declared, fields);
            return fields;
        }
    }
}
