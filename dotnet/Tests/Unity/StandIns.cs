// Just enough of Unity's API to compile the package against, and to try its logic. This is not Unity:
// it shows that the package's own code holds together, and nothing about the engine.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

#pragma warning disable CS0660, CS0661, CS0414, IDE1006

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; } = "";

        internal bool IsDestroyed { get; set; }

        public static bool operator ==(Object? a, Object? b) => ReferenceEquals(a is { IsDestroyed: false } ? a : null, b is { IsDestroyed: false } ? b : null);

        public static bool operator !=(Object? a, Object? b) => !(a == b);

        public override string ToString() => name;
    }

    public sealed class GameObject : Object
    {
        internal static readonly List<GameObject> Scene = new();
        private readonly List<Component> parts = new();

        public GameObject(string name)
        {
            (this.name, transform) = (name, AddComponent<Transform>());
            Scene.Add(this);
        }

        public Transform transform { get; }

        public string tag { get; set; } = "";

        public bool activeInHierarchy => true;

        public bool CompareTag(string other) => tag == other;

        public T AddComponent<T>() where T : Component, new()
        {
            parts.Add(new T { gameObject = this, name = name });
            Send("Awake", parts.Last());
            Send("OnEnable", parts.Last());
            return (T)parts.Last();
        }

        public T GetComponent<T>() => parts.OfType<T>().FirstOrDefault()!;

        public bool TryGetComponent(Type type, out Component component) => (component = parts.Find(type.IsInstanceOfType)!) != null;

        internal static void Send(string message, Component part) =>
            part.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(part, null);

        internal void Send(string message) => parts.ToList().ForEach(part => Send(message, part));

        internal void Destroy()
        {
            Send("OnDisable");
            Send("OnDestroy");
            parts.ForEach(part => part.IsDestroyed = true);
            IsDestroyed = Scene.Remove(this);
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; } = null!;

        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.GetComponent<T>();

        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
    }

    public class Behaviour : Component { public bool isActiveAndEnabled => true; }

    public class MonoBehaviour : Behaviour { }

    public class ScriptableObject : Object { public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>(); }

    public class Transform : Component
    {
        public Vector3 position { get; set; }

        public Quaternion rotation { get; set; } = Quaternion.LookRotation(new Vector3(0, 0, 1));

        public Vector3 forward => rotation.Forward;

        public int childCount => 0;

        public Transform GetChild(int index) => throw new ArgumentOutOfRangeException(nameof(index));

        public bool IsChildOf(Transform parent) => parent == this;
    }

    public class Rigidbody : Component { }

    public class Collider : Component { public Rigidbody attachedRigidbody => null!; }

    public struct Vector2 { public float x, y; }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;

        public static Vector3 up => new(0, 1, 0);

        public float magnitude => MathF.Sqrt((x * x) + (y * y) + (z * z));

        public Vector3 normalized => this * (1 / magnitude);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) => a + (b * -1);

        public static Vector3 operator *(Vector3 a, float d) => new(a.x * d, a.y * d, a.z * d);

        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;

        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);

        public static Vector3 ProjectOnPlane(Vector3 vector, Vector3 planeNormal) => vector - (planeNormal * vector.y);

        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most) => (to - from).magnitude <= most ? to : from + ((to - from).normalized * most);
    }

    public struct Quaternion
    {
        internal Vector3 Forward;

        public static Quaternion LookRotation(Vector3 forward) => new() { Forward = forward };
    }

    public struct LayerMask
    {
        public static implicit operator int(LayerMask mask) => 0;

        public static implicit operator LayerMask(int value) => default;
    }

    public static class Physics
    {
        public const int DefaultRaycastLayers = ~4;

        public static bool Linecast(Vector3 start, Vector3 end, int layerMask) => false;

        public static int OverlapSphereNonAlloc(Vector3 position, float radius, Collider[] results, int layerMask)
        {
            Collider[] found = GameObject.Scene.Select(thing => thing.GetComponent<Collider>())
                .Where(part => part != null && (part.transform.position - position).magnitude <= radius).Take(results.Length).ToArray();
            found.CopyTo(results, 0);
            return found.Length;
        }
    }

    public static class Time { public static float deltaTime => 0.1f; }

    public static class Application
    {
        public static bool isEditor => true;

        public static string productName => "game";

        public static void OpenURL(string url) => Debug.Console.Add($"open {url}");
    }

    public enum LogType { Warning, Log }

    public static class Debug
    {
        internal static readonly List<string> Console = new();

        public static Logger unityLogger { get; } = new();

        public static void LogWarning(object message) => Console.Add($"Warning {message}");

        public static void LogException(Exception exception, Object? context) => Console.Add($"Exception {exception.Message} ({context})");
    }

    public class Logger { public void Log(LogType logType, object message, Object? context) => Debug.Console.Add($"{logType} {message} ({context})"); }

    public sealed class WaitForSeconds
    {
        internal float m_Seconds;

        public WaitForSeconds(float seconds) => m_Seconds = seconds;
    }

    public sealed class WaitForEndOfFrame { }

    public sealed class WaitForFixedUpdate { }

    public class AsyncOperation { public bool isDone => true; }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute { public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { } }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }

    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }

    public sealed class DisallowMultipleComponent : Attribute { }

    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }
}

namespace UnityEngine.AI
{
    public struct NavMeshHit { }

    public sealed class NavMeshAgent : Behaviour
    {
        private Vector3? destination;

        public bool isOnNavMesh => true;

        public float speed { get; set; }

        public Vector3 velocity { get; set; }

        public bool SetDestination(Vector3 target) => (destination = target) != null;

        public void ResetPath() => destination = null;

        public bool Raycast(Vector3 targetPosition, out NavMeshHit hit) => false;

        private void Update() =>
            transform.position = destination is { } goal ? Vector3.MoveTowards(transform.position, goal, speed * Time.deltaTime) : transform.position + (velocity * Time.deltaTime);
    }
}

namespace UnityEditor
{
    public class AssetPostprocessor { }

    public static class AssetDatabase { public static string GetAssetPath(UnityEngine.Object assetObject) => assetObject.name; }

    public static class Selection { public static UnityEngine.Object? activeObject { get; set; } }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback? beforeAssemblyReload;

        internal static void Reload() => beforeAssemblyReload?.Invoke();
    }

    public static class EditorApplication
    {
        public static CallbackFunction? update;

        public delegate void CallbackFunction();

        public static bool isPlaying { get; set; }

        public static bool isPaused => false;

        public static double timeSinceStartup => 0;
    }

    public sealed class MenuItem : Attribute { public MenuItem(string itemName) { } }

    public class InitializeOnLoadAttribute : Attribute { }
}

namespace UnityEditor.AssetImporters
{
    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext ctx); }

    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }

    public class AssetImportContext
    {
        public string assetPath { get; internal set; } = "";

        public UnityEngine.Object? mainObject { get; private set; }

        internal List<string> Dependencies { get; } = new();

        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) => obj.name = assetPath;

        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;

        public void LogImportError(string msg, UnityEngine.Object? obj = null) => UnityEngine.Debug.Console.Add($"Error {msg}");

        public void LogImportWarning(string msg, UnityEngine.Object? obj = null) => UnityEngine.Debug.Console.Add($"Warning {msg}");
    }
}
