// Binding leaves. A name may come with the parameters that the code expects, which loading then
// checks: "walk_to(target: entity)". It can be bound again until a loaded tree uses it.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Bramble.Interop;

namespace Bramble
{
    public sealed unsafe partial class World
    {
        private readonly Dictionary<Name, Binding> bindingsByName = new();
        private readonly HashSet<Type> leafTypes = new();
        private readonly ConcurrentQueue<Run> posted = new();
        private Binding[] bindings = Array.Empty<Binding>();
        private int bindingCount;

        /// <summary>Whether <see cref="BindCreatures"/> has been called.</summary>
        public bool HasCreatures => MakeBody != null;

        internal Func<Agent, Body>? MakeBody { get; private set; }

        /// <summary>Binds a <c>condition</c>: a question with no effects.</summary>
        public void BindCondition(string name, LeafFunc<bool> ask) => Add(new TestBinding(name, DeclarationKind.Condition, ask));

        /// <summary>Binds a <c>query</c>: a question whose answer is a value.</summary>
        public void BindQuery<T>(string name, LeafFunc<T> ask) => Add(new QueryBinding<T>(name, ask));

        /// <summary>Binds an <c>action</c>, which is done at once and says whether it succeeded.</summary>
        public void BindAction(string name, LeafFunc<bool> act) => Add(new TestBinding(name, DeclarationKind.Action, act));

        /// <summary>Binds an <c>action</c> that always succeeds.</summary>
        public void BindAction(string name, LeafAction act)
        {
            _ = act ?? throw new ArgumentNullException(nameof(act));
            BindAction(name, call =>
            {
                act(call);
                return true;
            });
        }

        /// <summary>Binds a <c>task</c> that keeps nothing of its own between calls.</summary>
        /// <param name="name">The task's name.</param>
        /// <param name="update">Called in the step of the start, and in each later one. Without it the task sleeps until its <see cref="Call.Ticket"/> is finished.</param>
        /// <param name="start">Called first.</param>
        /// <param name="stop">Follows every start exactly once.</param>
        /// <param name="canStart">May decline, which fails the node and disturbs no running branch.</param>
        /// <param name="resume">Called in place of <paramref name="start"/> on a run that a save brought back.</param>
        public void BindTask(string name, LeafFunc<Status>? update = null, LeafAction? start = null, LeafStop? stop = null, LeafFunc<bool>? canStart = null, LeafAction? resume = null) =>
            Add(new TaskBinding(name, update, start, stop, canStart, resume));

        /// <summary>Binds a <c>task</c> to an iterator. <see cref="CoroutineLeaf"/> says what it may yield.</summary>
        public void BindCoroutine(string name, Func<Run, IEnumerator> body, LeafFunc<bool>? canStart = null) =>
            Add(new ClassBinding(name, () => new CoroutineLambda(body, canStart), canDecline: canStart != null));

        /// <summary>Binds a <c>task</c> to an <c>async</c> method that says whether it succeeded.</summary>
        public void BindAsync(string name, Func<Run, Task<bool>> body, LeafFunc<bool>? canStart = null) =>
            Add(new ClassBinding(name, () => new AsyncLambda(body, canStart), canDecline: canStart != null));

        /// <summary>Binds a <c>task</c> to an <c>async</c> method that succeeds by ending.</summary>
        public void BindAsync(string name, Func<Run, Task> body, LeafFunc<bool>? canStart = null) => BindAsync(name, AsyncLambda.Succeeding(body), canStart);

        /// <summary>Binds a leaf of any kind to a class. Each agent gets an object for each node that it enters.</summary>
        /// <param name="name">Default: the leaf that has the class's name, whatever its capitals and underscores.</param>
        public void Bind<T>(string? name = null) where T : LeafBase, new()
        {
            name ??= typeof(T).GetCustomAttribute<BrainNameAttribute>(inherit: true)?.Name;
            if (name != null)
            {
                Bind(name, () => new T());
            }
            else
            {
                leafTypes.Add(typeof(T));
            }
        }

        /// <summary>The same, for a class that needs arguments. One object is made at once, to see what the class is like.</summary>
        public void Bind(string name, Func<LeafBase> create) => Add(new ClassBinding(name, create));

        /// <summary>Offers every leaf class of an assembly, for the leaves of those names that are not otherwise bound.</summary>
        public void BindAll(Assembly assembly)
        {
            IEnumerable<Type> types;
            try
            {
                types = assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partly)
            {
                types = partly.Types.OfType<Type>(); // the others need an assembly that this build lacks
            }
            leafTypes.UnionWith(types.Where(type =>
                type.IsSubclassOf(typeof(LeafBase)) && !type.IsAbstract && !type.ContainsGenericParameters && type.GetConstructor(Type.EmptyTypes) != null));
        }

        /// <summary>Binds the behaviours of <c>import "creatures"</c>.</summary>
        /// <typeparam name="TBody">The bodies' class, or a base of them all. <see cref="Body.MoveUntil"/> is used only if this class overrides it.</typeparam>
        /// <param name="bodyOf">Gives an agent's body, when that is first needed.</param>
        public void BindCreatures<TBody>(Func<Agent, TBody> bodyOf) where TBody : Body
        {
            using var scope = Enter();
            if (MakeBody != null)
            {
                throw new BrambleException(ErrorCode.Binding, "the creature behaviours are bound already");
            }
            Check(Native.brm_bind_creatures(Pointer, native.Keep(BodyCallbacks.For(typeof(TBody)))));
            MakeBody = bodyOf;
        }

        internal Binding BindingAt(IntPtr context) => bindings[(int)context];

        internal ClassBinding? FindClassBinding(string name) => bindingsByName.TryGetValue(Name.Of(name), out Binding? found) ? found as ClassBinding : null;

        // From any thread: an async method can go on.
        internal void Post(Run run)
        {
            posted.Enqueue(run);
            if (IsDisposed)
            {
                ContinueRuns();
            }
        }

        internal void Add(Binding binding)
        {
            using var scope = Enter();
            binding.Context = (IntPtr)bindingCount;
            Check(binding.Attach(this, NewScratch().Text(binding.Signature)));
            Tables.Store(ref bindings, bindingCount++, binding);
            bindingsByName[binding.Name] = binding;
        }

        internal IntPtr NativeQueue()
        {
            if (native.Queue == IntPtr.Zero)
            {
                IntPtr made;
                native.Queue = Native.brm_call_queue_create(IntPtr.Zero, &made) == ErrorCode.None ? made : throw new OutOfMemoryException();
            }
            return native.Queue;
        }

        private void ContinueRuns()
        {
            // What these post in turn waits for the next step.
            for (int left = posted.Count; left > 0 && posted.TryDequeue(out Run? run); left--)
            {
                run.HandlePosted();
            }
        }

        // Only a brain says what kind of leaf a class is, and which fields it must have.
        private void PrepareBindings(IReadOnlyList<Declaration> declarations)
        {
            foreach (Declaration declared in declarations.Where(declared => declared.Kind >= DeclarationKind.Condition))
            {
                bindingsByName.TryGetValue(declared.Key, out Binding? binding);
                bool isBuiltIn = declared.Position.File.StartsWith("<", StringComparison.Ordinal);
                if (binding is null or { IsDefault: true } && !isBuiltIn && Reflect.Pick(leafTypes, declared.Name) is { } type)
                {
                    Add(binding = new ClassBinding(declared.Name, () => (LeafBase)Activator.CreateInstance(type)!));
                }
                binding?.Prepare(this, declared);
            }
        }

        private void ReviewBindings()
        {
            foreach (Binding binding in bindingsByName.Values)
            {
                List<Declaration> all = Brains.Select(source => source.Find(binding.Name)).OfType<Declaration>().ToList();
                binding.CommonDeclaration = all.Count > 0 && all.TrueForAll(all[0].Matches) ? all[0] : null;
            }
        }
    }
}
