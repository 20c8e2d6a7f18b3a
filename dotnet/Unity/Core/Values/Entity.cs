// A brain's reference to a thing in the game.
using System;

namespace Bramble
{
    /// <summary>
    /// A thing in the game, as a brain holds it: one of the game's objects, or an id of the game's
    /// own. Most code can use the object itself, wherever a brain has an <c>entity</c>.
    /// </summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        /// <summary>Wraps an id of the game's own. Those from 10^12 up to 2^42 are kept for objects.</summary>
        public Entity(ulong id) => Id = id;

        /// <summary>The brain's <c>none</c>.</summary>
        public static Entity None => default;

        /// <summary>The number that the brain holds.</summary>
        public ulong Id { get; }

        /// <summary>Whether it is <c>none</c>.</summary>
        public bool IsNone => Id == 0;

        /// <summary>The entity for an object; <see cref="None"/> for null. It does not keep the object alive.</summary>
        public static Entity Of(object? thing) => thing is Entity entity ? entity : new Entity(EntityTable.IdOf(thing, mayAdd: true));

        /// <summary>Whether both are one thing.</summary>
        public static bool operator ==(Entity a, Entity b) => a.Id == b.Id;

        /// <summary>Whether they are different things.</summary>
        public static bool operator !=(Entity a, Entity b) => a.Id != b.Id;

        /// <summary>The object, or null if it is gone or is no <typeparamref name="T"/>.</summary>
        public T? As<T>() where T : class => (T?)As(typeof(T));

        /// <inheritdoc/>
        public bool Equals(Entity other) => Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Entity other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => IsNone ? "none" : As<object>()?.ToString() ?? $"#{Id}";

        internal object? As(Type type) => EntityTable.Find(Id) is { } thing ? GameEngine.Current.View(thing, type) : null;
    }
}
