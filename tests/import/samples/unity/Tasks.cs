namespace Farm {
    public class Cluck : Action { }
    public abstract class Mood : BehaviorDesigner.Runtime.Tasks.Conditional { }
    public class Broody: Mood { }
    public class LayEgg : Action { }
}
