// Written as for Behavior Designer: only the first `using` is Bramble's.
using Bramble.Designer;
using UnityEngine;

#nullable disable

namespace Ported
{
    [TaskCategory("Movement"), TaskDescription("Walks up to the target.")]
    public class WalkUp : Action
    {
        [Tooltip("Units a second")] public SharedFloat speed = 1;
        public SharedTransform target;
        private Collider shape;
        private int strides;

        public override void OnAwake() => shape = GetComponent<Collider>();

        public override void OnStart() => strides = 0;

        public override TaskStatus OnUpdate()
        {
            strides++;
            shape.transform.position = Vector3.MoveTowards(transform.position, target.Value.position, speed.Value * Time.deltaTime);
            return transform.position == target.Value.position ? TaskStatus.Success : TaskStatus.Running;
        }

        public override void OnEnd() => Debug.LogWarning($"{gameObject.name} took {strides}");

        public override void OnReset() => speed = 1;
    }

    public class FindByTag : Conditional
    {
        public string targetTag;
        public SharedTransform storeResult;

        public override TaskStatus OnUpdate()
        {
            storeResult.Value = GameObject.Scene.Find(thing => thing.CompareTag(targetTag))?.transform;
            return storeResult.Value != null ? TaskStatus.Success : TaskStatus.Failure;
        }
    }
}
