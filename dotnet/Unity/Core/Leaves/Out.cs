// A leaf class's field for an `out` parameter.
using Bramble.Interop;

namespace Bramble
{
    /// <summary>What every <see cref="Out{T}"/> is.</summary>
    public abstract class Out
    {
        private protected Out()
        {
        }

        internal abstract Codec Codec { get; }

        internal abstract object? Boxed { get; set; }

        internal abstract void Attach(LeafBase leaf, int index, BrainType type, in RawValue raw);
    }

    /// <summary>A leaf's field for an <c>out</c> parameter. Setting its value writes the brain's variable.</summary>
    public class Out<T> : Out
    {
        private T value = default!;
        private T given = default!; // apart, since a list that the leaf sets may be the game's, and not ours to fill
        private LeafBase? leaf; // null unless the parameter is `out`
        private int index;

        /// <summary>It starts each run as what the variable held.</summary>
        public T Value
        {
            get => value;
            set
            {
                leaf?.Call.Out<T>(index).Set(value);
                this.value = value;
            }
        }

        internal override Codec Codec => Codec<T>.Instance;

        internal override object? Boxed
        {
            get => value;
            set => this.value = (T)value!;
        }

        /// <inheritdoc/>
        public override string ToString() => value?.ToString() ?? "null";

        internal override void Attach(LeafBase leaf, int index, BrainType type, in RawValue raw)
        {
            (this.leaf, this.index) = (type.IsOut ? leaf : null, index);
            Codecs.Read(leaf.World, type, raw, ref given);
            value = Codec.Holds(type, raw) ? given : default!;
        }
    }
}
