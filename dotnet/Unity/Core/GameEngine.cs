// The hooks by which a game engine describes its objects.
using System;

namespace Bramble
{
    /// <summary>
    /// What Bramble must know of a game engine's objects. The default suits plain .NET, and the
    /// Unity package sets its own.
    /// </summary>
    public class GameEngine
    {
        /// <summary>Set it before making a world.</summary>
        public static GameEngine Current { get; set; } = new();

        /// <summary>The object that is the entity, such as a component's game object; null if it is destroyed.</summary>
        public virtual object? Identity(object thing) => thing;

        /// <summary>The other way: an entity's object as a <paramref name="type"/>, or null.</summary>
        public virtual object? View(object identity, Type type) => type.IsInstanceOfType(identity) ? identity : null;

        /// <summary>Whether the engine owns it, so that a save must refer to it and never copy it.</summary>
        public virtual bool Owns(object thing) => false;

        /// <summary>Turns what a coroutine yielded into something that <see cref="CoroutineLeaf"/> knows.</summary>
        public virtual object? Translate(object yielded) => yielded;
    }
}
