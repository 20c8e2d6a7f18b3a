// A world as a component.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Bramble.Unity
{
    /// <summary>Holds a <see cref="Bramble.World"/>, and steps it on each frame. It finds the project's leaf classes by their names.</summary>
    [AddComponentMenu("Bramble/Bramble World"), DisallowMultipleComponent, DefaultExecutionOrder(-100)]
    public sealed class BrambleWorld : MonoBehaviour
    {
        private static readonly List<BrambleWorld> Living = new();

        [SerializeField, Tooltip("Decides every random draw.")] private int seed = 0;
        [SerializeField, Tooltip("Steps with the physics, and not on each frame.")] private bool useFixedUpdate = false;
        [SerializeField, Tooltip("How many agents may act in one step; 0 is all.")] private int maxAgentsPerStep = 0;

        [NonSerialized] private World? world;

        /// <summary>Called after each step: the place to drain <see cref="World.Queue"/>.</summary>
        public event Action? Stepped;

        /// <summary>Every one that is awake, oldest first.</summary>
        public static IReadOnlyList<BrambleWorld> All => Living;

        /// <summary>The oldest, which is made if the scene has none.</summary>
        public static BrambleWorld Default => Living.Count > 0 ? Living[0] : new GameObject("Bramble World").AddComponent<BrambleWorld>();

        /// <summary>The world. Bind leaves to it in <c>Awake</c>, since agents begin in <c>Start</c>.</summary>
        public World World => world ??= MakeWorld();

        /// <summary>As <see cref="World.Restore(byte[], Func{string, object})"/>, and gives each <see cref="BrambleAgent"/> its saved agent. One that was not saved begins anew.</summary>
        public IReadOnlyList<Loss> Restore(byte[] save, Func<string, object?>? find = null)
        {
            List<BrambleAgent> members = BrambleAgent.Living.Where(member => member.BelongsTo(this)).ToList();
            members.ForEach(member => member.LoadTree());
            IReadOnlyList<Loss> losses = World.Restore(save, find);
            foreach (Agent agent in World.Agents)
            {
                agent.Entity.As<BrambleAgent>()?.Adopt(this, agent);
            }
            members.ForEach(member => member.ReplaceIfGone());
            return losses;
        }

        private static UnityEngine.Object? Context(Agent? agent) => agent?.Owner as UnityEngine.Object;

        private World MakeWorld()
        {
            UnityEngineRules.Install();
            var made = new World((ulong)seed) { MaxAgentsPerStep = maxAgentsPerStep };
            made.Error += error => Debug.LogException(error, Context(error.Agent));
            made.Log += entry => Debug.unityLogger.Log(entry.IsWarning ? LogType.Warning : LogType.Log, (object)entry, Context(entry.Agent));
            string[] ours = { typeof(World).Assembly.GetName().Name!, typeof(BrambleWorld).Assembly.GetName().Name! };
            foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
            {
                if (!assembly.IsDynamic && assembly.GetReferencedAssemblies().Any(used => ours.Contains(used.Name)))
                {
                    made.BindAll(assembly);
                }
            }
            return made;
        }

        private void Awake() => OnEnable();

        // Recompiling scripts in play mode empties the list, and calls only this.
        private void OnEnable()
        {
            if (!Living.Contains(this))
            {
                Living.Add(this);
            }
        }

        private void Update()
        {
            if (!useFixedUpdate)
            {
                Step();
            }
        }

        private void FixedUpdate()
        {
            if (useFixedUpdate)
            {
                Step();
            }
        }

        private void OnDestroy()
        {
            Living.Remove(this);
            world?.Dispose();
        }

        // In FixedUpdate, deltaTime is the fixed step. At a time scale of 0 the brains stand still too.
        private void Step()
        {
            if (Time.deltaTime <= 0)
            {
                world?.Studio?.Poll();
            }
            else if (World.Step(Time.deltaTime))
            {
                Stepped?.Invoke();
            }
        }
    }
}
