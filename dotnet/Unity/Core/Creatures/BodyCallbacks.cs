// Where the creature behaviours call a Body. An exception is reported, and fails the behaviour.
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Bramble.Interop;

namespace Bramble
{
    internal static unsafe class BodyCallbacks
    {
        private static readonly RawBodyDef All = new()
        {
            Size = (IntPtr)sizeof(RawBodyDef),
            Pose = Thunks.To<PoseFn>(OnPose),
            Locate = Thunks.To<LocateFn>(OnLocate),
            Nearest = Thunks.To<NearestFn>(OnNearest),
            Home = Thunks.To<HomeFn>(OnHome),
            CanWalk = Thunks.To<CanWalkFn>(OnCanWalk),
            InSight = Thunks.To<InSightFn>(OnInSight),
            Waypoint = Thunks.To<WaypointFn>(OnWaypoint),
            Choose = Thunks.To<ChooseFn>(OnChoose),
            Move = Thunks.To<MoveFn>(OnMove),
            Stop = Thunks.To<StopFn>(OnStop),
            Face = Thunks.To<FaceFn>(OnFace),
            Act = Thunks.To<ActFn>(OnAct),
            Say = Thunks.To<SayFn>(OnSay),
            MoveUntil = Thunks.To<MoveUntilFn>(OnMoveUntil),
            ResumeDeed = Thunks.To<ResumeDeedFn>(OnResumeDeed),
        };

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate RawPose PoseFn(IntPtr context, RawCall* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte LocateFn(IntPtr context, RawCall* call, ulong entity, RawVec3* position);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte NearestFn(IntPtr context, RawCall* call, RawSearch* search, RawSighting* found);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte HomeFn(IntPtr context, RawCall* call, RawHome* home);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte CanWalkFn(IntPtr context, RawCall* call, RawVec3 direction, float distance);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte InSightFn(IntPtr context, RawCall* call, RawVec3 point);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte WaypointFn(IntPtr context, RawCall* call, byte* route, uint index, RawVec3* point);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ChooseFn(IntPtr context, RawCall* call, byte* what, float range, RawDeed* deed);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate float MoveFn(IntPtr context, RawCall* call, RawVec3 direction, byte run);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate float MoveUntilFn(IntPtr context, RawCall* call, RawVec3 direction, RawVec3 end, byte run);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void StopFn(IntPtr context, RawCall* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void FaceFn(IntPtr context, RawCall* call, RawVec3 direction);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void SayFn(IntPtr context, RawCall* call, byte* topic, uint pick);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status ActFn(IntPtr context, RawCall* call, RawDeed* deed, Ticket ticket);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ResumeDeedFn(IntPtr context, RawCall* call, RawDeed* deed, Ticket ticket);

        // C has one set of callbacks for all bodies, and the behaviours change when one is missing.
        // A subclass may add Face or Act, and their defaults are harmless. The default MoveUntil
        // does not halt, so it is used only if every body has its own.
        public static RawBodyDef For(Type body)
        {
            bool MayHave(string method) => !body.IsSealed || Reflect.Overrides(body, method);
            RawBodyDef def = All;
            def.MoveUntil = Thunks.If(Reflect.Overrides(body, nameof(Body.MoveUntil)), def.MoveUntil);
            def.Face = Thunks.If(MayHave(nameof(Body.Face)), def.Face);
            def.Act = Thunks.If(MayHave(nameof(Body.Act)), def.Act);
            return def;
        }

        [MonoPInvokeCallback(typeof(PoseFn))]
        private static RawPose OnPose(IntPtr context, RawCall* call) =>
            Guard(call, default, (body, _) => new RawPose { Position = body.Position, Facing = body.Facing });

        [MonoPInvokeCallback(typeof(LocateFn))]
        private static byte OnLocate(IntPtr context, RawCall* call, ulong entity, RawVec3* position) =>
            Guard(call, new Arguments { Id = entity, Out = position }, (body, it) => Store(body.Locate(new Entity(it.Id)), it.Out));

        [MonoPInvokeCallback(typeof(NearestFn))]
        private static byte OnNearest(IntPtr context, RawCall* call, RawSearch* search, RawSighting* found) =>
            Guard(call, new Arguments { In = search, Out = found }, (body, it) =>
            {
                var raw = (RawSearch*)it.In;
                Sighting? seen = body.Nearest(new Search(raw, Text(raw->Tags)));
                return Store(seen is { } s ? new RawSighting { Entity = s.Entity.Id, Position = s.Position } : default(RawSighting?), it.Out);
            });

        // A body with no Act cannot enter its home, so the behaviours are told of a bare spot.
        [MonoPInvokeCallback(typeof(HomeFn))]
        private static byte OnHome(IntPtr context, RawCall* call, RawHome* home) =>
            Guard(call, new Arguments { Out = home }, (body, it) =>
                Store(body.FindHome() is { } h ? new RawHome { Entity = body.CanAct ? h.Entity.Id : 0, Position = h.Position, IsBurning = Native.Bool(h.IsBurning) } : default(RawHome?), it.Out));

        [MonoPInvokeCallback(typeof(CanWalkFn))]
        private static byte OnCanWalk(IntPtr context, RawCall* call, RawVec3 direction, float distance) =>
            Guard(call, new Arguments { Vector = direction, Number = distance }, (body, it) => Native.Bool(body.CanWalk(it.Vector, it.Number)));

        [MonoPInvokeCallback(typeof(InSightFn))]
        private static byte OnInSight(IntPtr context, RawCall* call, RawVec3 point) =>
            Guard(call, new Arguments { Vector = point }, (body, it) => Native.Bool(body.InSight(it.Vector)));

        [MonoPInvokeCallback(typeof(WaypointFn))]
        private static byte OnWaypoint(IntPtr context, RawCall* call, byte* route, uint index, RawVec3* point) =>
            Guard(call, new Arguments { In = route, Id = index, Out = point }, (body, it) => Store(body.Waypoint(Text(it.In), (int)it.Id), it.Out));

        [MonoPInvokeCallback(typeof(ChooseFn))]
        private static byte OnChoose(IntPtr context, RawCall* call, byte* what, float range, RawDeed* deed) =>
            Guard(call, new Arguments { In = what, Number = range, Out = deed }, (body, it) =>
                Store(body.Choose(Text(it.In), it.Number) is { } chosen ? ToRaw(chosen, (byte*)it.In) : default(RawDeed?), it.Out));

        [MonoPInvokeCallback(typeof(MoveFn))]
        private static float OnMove(IntPtr context, RawCall* call, RawVec3 direction, byte run) =>
            Guard(call, new Arguments { Vector = direction, Id = run }, (body, it) => body.Move(it.Vector, it.Id != 0));

        [MonoPInvokeCallback(typeof(MoveUntilFn))]
        private static float OnMoveUntil(IntPtr context, RawCall* call, RawVec3 direction, RawVec3 end, byte run) =>
            Guard(call, new Arguments { Vector = direction, End = end, Id = run }, (body, it) => body.MoveUntil(it.Vector, it.End, it.Id != 0));

        [MonoPInvokeCallback(typeof(StopFn))]
        private static void OnStop(IntPtr context, RawCall* call) =>
            Guard(call, default, (body, _) =>
            {
                body.Stop();
                return true;
            });

        [MonoPInvokeCallback(typeof(FaceFn))]
        private static void OnFace(IntPtr context, RawCall* call, RawVec3 direction) =>
            Guard(call, new Arguments { Vector = direction }, (body, it) =>
            {
                body.Face(it.Vector);
                return true;
            });

        [MonoPInvokeCallback(typeof(SayFn))]
        private static void OnSay(IntPtr context, RawCall* call, byte* topic, uint pick) =>
            Guard(call, new Arguments { In = topic, Id = pick }, (body, it) =>
            {
                body.Say(Text(it.In), (uint)it.Id);
                return true;
            });

        [MonoPInvokeCallback(typeof(ActFn))]
        private static Status OnAct(IntPtr context, RawCall* call, RawDeed* deed, Ticket ticket) =>
            Guard(call, new Arguments { In = deed, Ticket = ticket }, (body, it) => body.Act(FromRaw(it.In), it.Ticket), Status.Failure);

        [MonoPInvokeCallback(typeof(ResumeDeedFn))]
        private static byte OnResumeDeed(IntPtr context, RawCall* call, RawDeed* deed, Ticket ticket) =>
            Guard(call, new Arguments { In = deed, Ticket = ticket }, (body, it) => Native.Bool(body.ResumeDeed(FromRaw(it.In), it.Ticket)));

        private static string Text(void* text) => World.Current!.Strings.Read((byte*)text);

        private static byte Store(Vector3? found, void* to) => Store(found is { } point ? (RawVec3)point : default(RawVec3?), to);

        private static byte Store<T>(T? found, void* to) where T : unmanaged
        {
            if (found is { } value)
            {
                *(T*)to = value;
            }
            return Native.Bool(found.HasValue);
        }

        // C does not copy the action's name.
        private static RawDeed ToRaw(Deed deed, byte* what)
        {
            World world = World.Current!;
            byte* action = deed.Action == null || deed.Action == Text(what) ? what : Native.brm_intern(world.Pointer, world.NewScratch().Text(deed.Action));
            return new RawDeed { Action = action != null ? action : throw new OutOfMemoryException(), Target = deed.Target.Id, Position = deed.Position, Reach = deed.Reach };
        }

        private static Deed FromRaw(void* raw)
        {
            var deed = (RawDeed*)raw;
            return new Deed(Text(deed->Action), new Entity(deed->Target), deed->Position, deed->Reach);
        }

        private static T Guard<T>(RawCall* call, Arguments arguments, Func<Body, Arguments, T> work, T otherwise = default) where T : struct
        {
            if (World.Current is not { } world)
            {
                return otherwise;
            }
            try
            {
                Agent agent = world.AgentAt(call->Agent.Index);
                return work(agent.CreatureBody ??= world.MakeBody!(agent) ?? throw new InvalidOperationException($"{agent} has no body"), arguments);
            }
            catch (Exception error)
            {
                world.ReportThrow(error, call, null);
                LeafCallbacks.FailIf(call, Status.Failure);
                return otherwise;
            }
        }

        // A callback's arguments, which its lambda could not capture without making garbage.
        private struct Arguments
        {
            public void* In, Out;
            public RawVec3 Vector, End;
            public ulong Id;
            public float Number;
            public Ticket Ticket;
        }
    }
}
