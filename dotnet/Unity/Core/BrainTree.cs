// A loaded tree and its nodes.
using System;
using Bramble.Interop;

namespace Bramble
{
    /// <summary>A tree or graph that a world has loaded. It stays valid across reloads.</summary>
    public sealed unsafe class BrainTree
    {
        private readonly LoadedBrain source;
        private BrainNode?[]? nodes;

        internal BrainTree(World world, uint id, LoadedBrain source)
        {
            (World, Id, this.source) = (world, id, source);
            Name = Utf8.Read(Describe().Name);
        }

        /// <summary>The world that loaded it.</summary>
        public World World { get; }

        /// <summary>As the brain spells it.</summary>
        public string Name { get; }

        /// <summary>How many nodes it has, with subtrees expanded.</summary>
        public int NodeCount => Nodes.Length;

        internal uint Id { get; }

        internal LoadedBrain Source
        {
            get
            {
                if (World.IsReloading)
                {
                    source.Follow(Describe().Program);
                }
                return source;
            }
        }

        private BrainNode?[] Nodes
        {
            get
            {
                _ = Source; // which forgets the nodes, if they have changed
                return nodes ??= new BrainNode?[Describe().NodeCount];
            }
        }

        /// <summary>A node, in written order. The root is 0.</summary>
        public BrainNode this[int index] => Nodes[index] ??= new BrainNode(this, index);

        /// <summary>The first node with that label or, failing that, that name.</summary>
        public BrainNode? Find(string labelOrName)
        {
            using var scope = World.Enter();
            int index = (int)Native.brm_find_node(World.Pointer, Id, World.NewScratch().Text(labelOrName));
            return index >= 0 ? this[index] : null;
        }

        /// <inheritdoc/>
        public override string ToString() => Name;

        internal BrainNode? At(int index) => (uint)index < (uint)NodeCount ? this[index] : null;

        internal void ForgetNodes() => nodes = null;

        private RawTreeInfo Describe()
        {
            using var scope = World.Enter();
            var info = new RawTreeInfo { Size = (IntPtr)sizeof(RawTreeInfo) };
            World.Check(Native.brm_describe_tree(World.Pointer, Id, &info));
            return info;
        }
    }

    /// <summary>One node of a tree, as it was when it was asked for. A reload makes new ones.</summary>
    public sealed unsafe class BrainNode
    {
        internal BrainNode(BrainTree tree, int index)
        {
            using var scope = tree.World.Enter();
            var info = new RawNodeInfo { Size = (IntPtr)sizeof(RawNodeInfo) };
            tree.World.Check(Native.brm_describe_node(tree.World.Pointer, tree.Id, (uint)index, &info));
            (Index, Key, Position) = (index, info.Key, info.Position.ToPosition());
            (Kind, Name, Label, Text) = (Utf8.Read(info.Kind), Utf8.Read(info.Name), Utf8.Read(info.Label), Utf8.Read(info.Text));
        }

        /// <summary>Its place in the tree.</summary>
        public int Index { get; }

        /// <summary>Its keyword, or that of its declaration: "priority", "task".</summary>
        public string Kind { get; }

        /// <summary>The leaf, tree, state, event or variable that it names; else the keyword.</summary>
        public string Name { get; }

        /// <summary>Empty if it has none.</summary>
        public string Label { get; }

        /// <summary>As written, without its label or children.</summary>
        public string Text { get; }

        /// <summary>Where it is written.</summary>
        public Position Position { get; }

        internal ulong Key { get; } // lasts across edits and saves

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
