// Reading and writing variables, and posting events.
using System;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>
    /// Variables and events, as an <see cref="Agent"/>, a <see cref="Group"/> or the whole
    /// <see cref="World"/> has them. From inside a leaf, a write to the leaf's own agent takes effect
    /// at once, and everything else when the step ends.
    /// </summary>
    public abstract unsafe class Blackboard
    {
        private protected Blackboard()
        {
        }

        private protected abstract World Home { get; }

        /// <summary>Reads a variable.</summary>
        public T Get<T>(Variable<T> variable)
        {
            T value = default!;
            Get(variable, ref value);
            return value;
        }

        /// <summary>Reads a variable, by a name that is looked up on each call.</summary>
        public T Get<T>(string name) => Get(new Variable<T>(name));

        /// <summary>Reads a variable into <paramref name="value"/>, whose lists are filled again and not made anew.</summary>
        public void Get<T>(Variable<T> variable, ref T value)
        {
            World world = Home;
            using var scope = world.Enter();
            BrainType type = Find(variable.Key, DeclarationKind.Variable).Type;
            RawValue raw;
            world.Check(Read(world.VariableId(variable.Key), &raw));
            Codecs.Read(world, type, raw, ref value);
        }

        /// <summary>Writes a variable. Writing the value that is already there wakes no one.</summary>
        public void Set<T>(Variable<T> variable, T value)
        {
            World world = Home;
            using var scope = world.Enter();
            uint id = Prepare(variable, value, out RawValue raw);
            world.Check(Write(id, raw));
        }

        /// <summary>Writes a variable, by a name that is looked up on each call.</summary>
        public void Set<T>(string name, T value) => Set(new Variable<T>(name), value);

        /// <summary>Posts an event for the next step. Fields that are left out take their defaults.</summary>
        public void Post(string name) => Post(name, 0, 0, 0, 0);

        /// <summary>Posts an event with its first field.</summary>
        public void Post<T1>(string name, T1 first) => Post(name, 1, first, 0, 0);

        /// <summary>Posts an event with its first two fields.</summary>
        public void Post<T1, T2>(string name, T1 first, T2 second) => Post(name, 2, first, second, 0);

        /// <summary>Posts an event with its first three fields.</summary>
        public void Post<T1, T2, T3>(string name, T1 first, T2 second, T3 third) => Post(name, 3, first, second, third);

        /// <summary>Posts an event with any of its fields, by name. This way boxes them.</summary>
        public void PostFields(string name, params (string Name, object? Value)[] fields)
        {
            using var scope = Home.Enter();
            Declaration declared = Find(Name.Of(name), DeclarationKind.Event);
            Home.NewScratch();
            RawValue* data = Fields.Blank(Home, declared.Parameters.Length);
            foreach ((string field, object? value) in fields)
            {
                int index = declared.IndexOf(field);
                data[index] = Codecs.Write(Home, declared.Parameters[index], value);
            }
            Send(declared, data);
        }

        /// <summary>Posts one of the events that <c>bramble build --csharp</c> wrote.</summary>
        public void Post<T>(T post) where T : struct, IBrainEvent
        {
            using var scope = Home.Enter();
            Declaration declared = Find(Name.Of(post.Name), DeclarationKind.Event);
            Home.NewScratch();
            Send(declared, Fields.Write(Home, declared.Parameters, post));
        }

        internal virtual Declaration Find(Name name, DeclarationKind kind) => Home.FirstDeclaration(name, kind);

        private protected uint Prepare<T>(Variable<T> variable, T value, out RawValue raw)
        {
            World world = Home;
            BrainType type = Find(variable.Key, DeclarationKind.Variable).Type;
            uint id = world.VariableId(variable.Key);
            world.NewScratch();
            raw = Codecs.Write(world, type, value);
            return id;
        }

        private protected abstract ErrorCode Read(uint variable, RawValue* value);

        private protected abstract ErrorCode Write(uint variable, RawValue value);

        private protected abstract ErrorCode Send(uint id, RawValue* data, uint count);

        private void Post<T1, T2, T3>(string name, int count, T1 first, T2 second, T3 third)
        {
            World world = Home;
            using var scope = world.Enter();
            Declaration declared = Find(Name.Of(name), DeclarationKind.Event);
            BrainType[] types = declared.Parameters;
            if (count > types.Length)
            {
                throw new BrambleException(ErrorCode.Argument, $"{declared} has {types.Length} fields, but was given {count}");
            }
            world.NewScratch();
            RawValue* data = Fields.Blank(world, types.Length);
            for (int i = 0; i < count; i++)
            {
                data[i] = i == 0 ? Codecs.Write(world, types[i], first) : i == 1 ? Codecs.Write(world, types[i], second) : Codecs.Write(world, types[i], third);
            }
            Send(declared, data);
        }

        // C gives defaults only to the fields after the last that it is given.
        private void Send(Declaration declared, RawValue* data)
        {
            int count = declared.Parameters.Length;
            while (count > 0 && data[count - 1].Type == Kind.None)
            {
                count--;
            }
            for (int i = 0; i < count; i++)
            {
                BrainType field = declared.Parameters[i];
                if (data[i].Type == Kind.None)
                {
                    data[i] = field.HasDefault
                        ? throw new BrambleException(ErrorCode.Argument, $"give {declared} its `{field.Name}` too: only the last fields take defaults")
                        : Codecs.Zero(Home, field);
                }
            }
            Home.Check(Send(Home.EventId(declared.Key), data, (uint)count));
        }
    }
}
