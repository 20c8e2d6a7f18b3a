// The codecs of lists and arrays.
using System;
using System.Collections;
using System.Collections.Generic;
using Bramble.Interop;

namespace Bramble
{
    // Reading fills the list that is there already, and the lists within its items.
    internal sealed unsafe class ListCodec<T> : Codec<List<T>>
    {
        public override bool Fits(BrainType type, bool isWriting) => type.Kind == Kind.List && Codec<T>.Instance.Fits(type.Parts[0], isWriting);

        public override void Read(World world, BrainType type, in RawValue raw, ref List<T> value)
        {
            int count = (int)Native.brm_count_items(raw);
            value ??= new List<T>(count);
            if (value.Count > count)
            {
                value.RemoveRange(count, value.Count - count);
            }
            for (int i = 0; i < count; i++)
            {
                if (i == value.Count)
                {
                    value.Add(default!);
                }
                T item = value[i];
                Codecs.Read(world, type.Parts[0], Native.brm_get_item(raw, (uint)i), ref item);
                value[i] = item;
            }
        }

        public override RawValue Write(World world, BrainType type, List<T>? value)
        {
            int count = value?.Count ?? 0;
            RawValue* items = world.Scratch.Take<RawValue>(count);
            for (int i = 0; i < count; i++)
            {
                items[i] = Codecs.Write(world, type.Parts[0], value![i]);
            }
            return RawValue.OfItems(Kind.List, items, count);
        }
    }

    internal sealed unsafe class ArrayCodec<T> : Codec<T[]>
    {
        public override bool Fits(BrainType type, bool isWriting) => type.Kind == Kind.List && Codec<T>.Instance.Fits(type.Parts[0], isWriting);

        public override void Read(World world, BrainType type, in RawValue raw, ref T[] value)
        {
            int count = (int)Native.brm_count_items(raw);
            value = value?.Length == count ? value : new T[count];
            for (int i = 0; i < count; i++)
            {
                Codecs.Read(world, type.Parts[0], Native.brm_get_item(raw, (uint)i), ref value[i]);
            }
        }

        public override RawValue Write(World world, BrainType type, T[]? value)
        {
            int count = value?.Length ?? 0;
            RawValue* items = world.Scratch.Take<RawValue>(count);
            for (int i = 0; i < count; i++)
            {
                items[i] = Codecs.Write(world, type.Parts[0], value![i]);
            }
            return RawValue.OfItems(Kind.List, items, count);
        }
    }

    // For any other items. Game objects and inner lists are references, so they need no box.
    internal sealed unsafe class BoxedListCodec : Codec
    {
        private readonly Codec item;

        public BoxedListCodec(Type type, Codec item) : base(type) => this.item = item;

        public override bool Fits(BrainType type, bool isWriting) => type.Kind == Kind.List && item.Fits(type.Parts[0], isWriting);

        public override object ReadBoxed(World world, BrainType type, in RawValue raw, ref object? held)
        {
            int count = (int)Native.brm_count_items(raw);
            IList list = held is IList old && old.GetType() == Type && (!Type.IsArray || old.Count == count) ? old
                : Type.IsArray ? Array.CreateInstance(item.Type, count)
                : (IList)Activator.CreateInstance(Type)!;
            while (list.Count > count)
            {
                list.RemoveAt(list.Count - 1);
            }
            for (int i = 0; i < count; i++)
            {
                object? inner = i < list.Count && type.Parts[0].Kind == Kind.List ? list[i] : null;
                object? read = item.ReadChecked(world, type.Parts[0], Native.brm_get_item(raw, (uint)i), ref inner);
                if (i < list.Count)
                {
                    list[i] = read;
                }
                else
                {
                    list.Add(read);
                }
            }
            return held = list;
        }

        public override RawValue WriteBoxed(World world, BrainType type, object? value)
        {
            var list = (IList?)value;
            int count = list?.Count ?? 0;
            RawValue* items = world.Scratch.Take<RawValue>(count);
            for (int i = 0; i < count; i++)
            {
                items[i] = item.WriteBoxed(world, type.Parts[0], list![i]);
            }
            return RawValue.OfItems(Kind.List, items, count);
        }
    }
}
