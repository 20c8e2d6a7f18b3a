// The names of Behavior Designer's that need Unity's types.
using UnityEngine;

namespace Bramble.Designer
{
    /// <summary>A task that knows its game object, as those of Behavior Designer do.</summary>
    public abstract class GameObjectTask : DesignerTask
    {
#pragma warning disable IDE1006 // Unity's own spelling
        /// <summary>The agent's owner.</summary>
        protected GameObject gameObject => Owner<GameObject>();

        /// <summary>Its transform.</summary>
        protected Transform transform => gameObject.transform;
#pragma warning restore IDE1006

        /// <summary>A component of the agent's owner, or null.</summary>
        protected T GetComponent<T>() => gameObject.GetComponent<T>();

        /// <summary>The target or, if there is none, the agent's owner.</summary>
        protected GameObject GetDefaultGameObject(GameObject? target) => target != null ? target : gameObject;
    }

    /// <summary>For a <c>task</c> or an <c>action</c>.</summary>
    public abstract class Action : GameObjectTask
    {
    }

    /// <summary>For a <c>condition</c>, or an <c>action</c> that stores what it finds.</summary>
    public abstract class Conditional : GameObjectTask
    {
    }

    public class SharedGameObject : SharedVariable<GameObject>
    {
        public static implicit operator SharedGameObject(GameObject value) => new() { Value = value };
    }

    public class SharedTransform : SharedVariable<Transform>
    {
        public static implicit operator SharedTransform(Transform value) => new() { Value = value };
    }

    public class SharedVector3 : SharedVariable<Vector3>
    {
        public static implicit operator SharedVector3(Vector3 value) => new() { Value = value };
    }

    public class SharedVector2 : SharedVariable<Vector2>
    {
        public static implicit operator SharedVector2(Vector2 value) => new() { Value = value };
    }

    public class SharedGameObjectList : SharedList<GameObject>
    {
    }

    public class SharedTransformList : SharedList<Transform>
    {
    }
}
