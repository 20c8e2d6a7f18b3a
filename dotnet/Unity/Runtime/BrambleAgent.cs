// An agent as a component.
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Bramble.Unity
{
    /// <summary>Runs a brain for a game object. Disabling it pauses the agent, and destroying it removes it.</summary>
    [AddComponentMenu("Bramble/Bramble Agent"), DisallowMultipleComponent]
    public sealed class BrambleAgent : MonoBehaviour
    {
        internal static readonly HashSet<BrambleAgent> Living = new();

        [SerializeField] private BrainAsset? brain;
        [SerializeField, Tooltip("Default: main, or else the brain's last tree.")] private string tree = "";
        [SerializeField, Tooltip("Default: the scene's first world.")] private BrambleWorld? world = null;

        [NonSerialized] private Agent? agent;
        private bool hasStarted;

        /// <summary>The agent, whose owner is this game object. It is spawned in <c>Start</c>, or when it is first asked for.</summary>
        public Agent Agent => agent ??= Spawn();

        /// <summary>Gives it a brain from code. An agent that exists restarts in that.</summary>
        public void SetBrain(BrainAsset asset, string treeName = "")
        {
            (brain, tree) = (asset, treeName);
            if (agent != null)
            {
                agent.Tree = LoadTree();
            }
            else if (hasStarted)
            {
                agent = Spawn();
            }
        }

        internal bool BelongsTo(BrambleWorld other) => brain != null && (world != null ? world : BrambleWorld.Default) == other;

        internal BrainTree LoadTree()
        {
            world = world != null ? world : BrambleWorld.Default;
            if (!world.World.HasCreatures && TryGetComponent(out NavMeshBody _))
            {
                NavMeshBody.BindTo(world.World);
            }
            return world.World.Load(brain != null ? brain.Brain : throw new InvalidOperationException($"{name} has no brain."), tree == "" ? null : tree);
        }

        internal void Adopt(BrambleWorld home, Agent restored) => (world, agent) = (home, restored);

        internal void ReplaceIfGone() => agent = agent is { IsAlive: false } ? Spawn() : agent;

        private Agent Spawn()
        {
            BrainTree loaded = LoadTree();
            Agent made = loaded.World.Spawn(loaded, gameObject);
            made.IsPaused = hasStarted && !isActiveAndEnabled;
            return made;
        }

        private void Start()
        {
            hasStarted = true;
            OnEnable();
        }

        private void OnEnable()
        {
            Living.Add(this);
            if ((hasStarted && brain != null ? Agent : agent) is { IsAlive: true } living)
            {
                living.IsPaused = false;
            }
        }

        private void OnDisable()
        {
            if (agent is { IsAlive: true })
            {
                agent.IsPaused = true;
            }
        }

        private void OnDestroy()
        {
            Living.Remove(this);
            agent?.Remove();
        }
    }
}
