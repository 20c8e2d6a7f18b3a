// The names that tasks written for Behavior Designer use. They have a namespace to themselves,
// since TaskStatus and Action are also the names of types in System.
using System;
using System.Collections.Generic;

namespace Bramble.Designer
{
    /// <summary>A <see cref="Status"/>, as Behavior Designer spells it.</summary>
    public enum TaskStatus
    {
#pragma warning disable CS1591
        Inactive = Status.Ready,
        Running = Status.Running,
        Success = Status.Success,
        Failure = Status.Failure,
#pragma warning restore CS1591
    }

    /// <summary>A leaf that returns a <see cref="TaskStatus"/>. In Unity, derive from Action or Conditional.</summary>
    public abstract class DesignerTask : LeafBase
    {
        /// <inheritdoc cref="Leaf.OnUpdate"/>
        public virtual TaskStatus OnUpdate() => TaskStatus.Success;

        /// <summary>Never called. It was for an inspector's Reset command, and the brain now holds the values.</summary>
        public virtual void OnReset()
        {
        }

        internal sealed override Status Update() => (Status)OnUpdate();
    }

    /// <summary>A field for any parameter. If that is <c>out</c>, setting its value writes the brain's variable.</summary>
    public class SharedVariable<T> : Out<T>
    {
    }

#pragma warning disable CS1591 // each is its type
    public class SharedBool : SharedVariable<bool>
    {
        public static implicit operator SharedBool(bool value) => new() { Value = value };
    }

    public class SharedInt : SharedVariable<int>
    {
        public static implicit operator SharedInt(int value) => new() { Value = value };
    }

    public class SharedFloat : SharedVariable<float>
    {
        public static implicit operator SharedFloat(float value) => new() { Value = value };
    }

    public class SharedString : SharedVariable<string>
    {
        public static implicit operator SharedString(string value) => new() { Value = value };
    }

    public class SharedList<T> : SharedVariable<List<T>>
    {
        public SharedList() => Value = new List<T>();
    }

    /// <summary>The base of the attributes that described a task to an editor. Bramble ignores them.</summary>
    [AttributeUsage(AttributeTargets.Class | AttributeTargets.Field)]
    public abstract class EditorNoteAttribute : Attribute
    {
        protected EditorNoteAttribute(string text) => Text = text;

        public string Text { get; }
    }

    public sealed class TaskCategoryAttribute : EditorNoteAttribute
    {
        public TaskCategoryAttribute(string text) : base(text) { }
    }

    public sealed class TaskDescriptionAttribute : EditorNoteAttribute
    {
        public TaskDescriptionAttribute(string text) : base(text) { }
    }

    public sealed class TaskIconAttribute : EditorNoteAttribute
    {
        public TaskIconAttribute(string text) : base(text) { }
    }

    public sealed class TaskNameAttribute : EditorNoteAttribute
    {
        public TaskNameAttribute(string text) : base(text) { }
    }

    public sealed class RequiredFieldAttribute : EditorNoteAttribute
    {
        public RequiredFieldAttribute() : base("") { }
    }
#pragma warning restore CS1591
}
