// Tells Bramble about Unity's objects and waits.
using System;
using System.Collections;
using System.Reflection;
using UnityEngine;

namespace Bramble.Unity
{
    // A game object and all its components are one entity.
    internal sealed class UnityEngineRules : GameEngine
    {
        // Unity does not say how long a WaitForSeconds is, but its serializer needs this field.
        private static readonly FieldInfo? Seconds = typeof(WaitForSeconds).GetField("m_Seconds", BindingFlags.Instance | BindingFlags.NonPublic);

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        public static void Install()
        {
            if (Current.GetType() == typeof(GameEngine))
            {
                Current = new UnityEngineRules();
            }
            Codecs.AddVector<Vector3>();
        }

        // Unity's own == says that a destroyed object is null.
        public override object? Identity(object thing) =>
            thing is UnityEngine.Object owned && owned == null ? null : thing is Component part ? part.gameObject : thing;

        public override object? View(object identity, Type type) =>
            Identity(identity) == null ? null
            : type.IsInstanceOfType(identity) ? identity
            : identity is GameObject whole && (type.IsInterface || typeof(Component).IsAssignableFrom(type)) && whole.TryGetComponent(type, out Component part) ? part
            : null;

        public override bool Owns(object thing) => thing is UnityEngine.Object;

        // WaitUntil, WaitWhile and WaitForSecondsRealtime are iterators already.
        public override object? Translate(object yielded) => yielded switch
        {
            WaitForSeconds wait => Seconds?.GetValue(wait) ?? yielded,
            WaitForEndOfFrame or WaitForFixedUpdate => null,
            AsyncOperation operation => UntilDone(operation),
            _ => yielded,
        };

        private static IEnumerator UntilDone(AsyncOperation operation)
        {
            while (!operation.isDone)
            {
                yield return null;
            }
        }
    }
}
