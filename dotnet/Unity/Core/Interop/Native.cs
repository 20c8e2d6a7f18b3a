// The C API. Every signature is blittable, so that no runtime has to marshal: a bool is a byte.
using System;
using System.Runtime.InteropServices;

namespace Bramble.Interop
{
    internal static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        public const string Library = "__Internal";
#else
        // Not "bramble", which on Windows is this assembly's own file.
        public const string Library = "bramble_native";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        public static byte Bool(bool value) => value ? (byte)1 : (byte)0;

        [DllImport(Library, CallingConvention = C)]
        public static extern int bramble_native_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern RawAppFile* bramble_native_app_files();
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bramble_native_accept(RawSearch* search, RawSighting* candidate);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint brm_count_items(RawValue value);
        [DllImport(Library, CallingConvention = C)]
        public static extern RawValue brm_get_item(RawValue value, uint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_compile(RawCompileDef* def, IntPtr* program);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_program_destroy(IntPtr program);
        [DllImport(Library, CallingConvention = C)]
        public static extern RawDecl* brm_program_decl(IntPtr program, uint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern RawParam* brm_decl_param(RawDecl* decl, uint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* brm_aggregate_name(IntPtr aggregate);
        [DllImport(Library, CallingConvention = C)]
        public static extern RawParam* brm_aggregate_field(IntPtr aggregate, uint index);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_world_create(RawWorldDef* def, IntPtr* world);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_world_destroy(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* brm_last_error(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_load(IntPtr world, IntPtr program, byte* name, uint* tree);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint brm_find_var(IntPtr world, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint brm_find_event(IntPtr world, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* brm_intern(IntPtr world, byte* text);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_step(IntPtr world, long now);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_step_within(IntPtr world, long now, RawBudgetDef* budget);
        [DllImport(Library, CallingConvention = C)]
        public static extern long brm_now(IntPtr world);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_spawn(IntPtr world, RawAgentDef* def, ulong* agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_remove(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_pause(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_resume(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_wake(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_rethink(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_stop(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_restart(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_set_tree(IntPtr world, ulong agent, uint tree);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_set_phase(IntPtr world, ulong agent, float share);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_set_interval(IntPtr world, ulong agent, long interval);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte brm_is_alive(IntPtr world, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_group_create(IntPtr world, ulong* group);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_group_destroy(IntPtr world, ulong group);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_join(IntPtr world, ulong agent, ulong group);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_get(IntPtr world, ulong agent, uint variable, RawValue* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_set(IntPtr world, ulong agent, uint variable, RawValue value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_add(IntPtr world, ulong agent, uint variable, RawValue amount);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_set_many(IntPtr world, AgentId* agents, uint count, uint variable, Kind type, void* values);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_group_get(IntPtr world, ulong group, uint variable, RawValue* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_group_set(IntPtr world, ulong group, uint variable, RawValue value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_post(IntPtr world, ulong agent, uint id, RawValue* data, uint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_post_group(IntPtr world, ulong group, uint id, RawValue* data, uint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_post_all(IntPtr world, uint id, RawValue* data, uint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_condition(IntPtr world, byte* name, IntPtr ask, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_query(IntPtr world, byte* name, IntPtr ask, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_action(IntPtr world, byte* name, IntPtr act, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_task(IntPtr world, byte* name, RawTaskDef* def);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_decorator(IntPtr world, byte* name, RawDecoratorDef* def);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_composite(IntPtr world, byte* name, RawCompositeDef* def);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status brm_sleep(RawCall* call, long duration);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_output(RawCall* call, uint param, RawValue value);
        [DllImport(Library, CallingConvention = C)]
        public static extern float brm_random_between(RawCall* call, float low, float high);
        [DllImport(Library, CallingConvention = C)]
        public static extern Ticket brm_get_ticket(RawCall* call);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_finish(IntPtr world, Ticket ticket, Status result);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_finish_many(IntPtr world, Ticket* tickets, uint count, Status result);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_call_queue_create(IntPtr allocator, IntPtr* queue);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_call_queue_destroy(IntPtr queue);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_queued_task(IntPtr world, byte* name, IntPtr queue, uint leaf);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_queued_action(IntPtr world, byte* name, IntPtr queue, uint leaf);
        [DllImport(Library, CallingConvention = C)]
        public static extern RawQueuedCall* brm_drain_calls(IntPtr queue, uint* count);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_describe_tree(IntPtr world, uint tree, RawTreeInfo* info);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_describe_node(IntPtr world, uint tree, uint node, RawNodeInfo* info);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint brm_find_node(IntPtr world, uint tree, byte* labelOrName);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_describe_agent(IntPtr world, ulong agent, RawAgentInfo* info);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_get_status(IntPtr world, ulong agent, uint node, Status* status);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_observer_add(IntPtr world, IntPtr notice, IntPtr context, uint* observer);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_watch(IntPtr world, uint observer, ulong agent, byte watch);

        [DllImport(Library, CallingConvention = C)]
        public static extern byte brm_transfer(IntPtr archive, RawValue* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_save_world(IntPtr world, RawSaveDef* def);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_save_agent(IntPtr world, ulong agent, RawSaveDef* def);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_restore_world(IntPtr world, RawRestoreDef* def);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_restore_agent(IntPtr world, RawRestoreDef* def, ulong* agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_reload(IntPtr world, IntPtr oldProgram, IntPtr newProgram, IntPtr reset, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_hash(IntPtr world, ulong* hash);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_bind_creatures(IntPtr world, RawBodyDef* body);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* brm_import_creatures(IntPtr context, byte* path, byte* importer, RawSource* source);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_recorder_create(IntPtr world, IntPtr def, IntPtr* recorder);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_recorder_destroy(IntPtr recorder);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_record(IntPtr recorder, ulong agent, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_recorder_forget(IntPtr recorder, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_recorder_save(IntPtr recorder, ulong agent, IntPtr write, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_recorder_view(IntPtr recorder, ulong agent, IntPtr* recording);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_recording_destroy(IntPtr recording);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr brm_recording_track(IntPtr recording, uint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_explain(IntPtr track, RawQuestionDef* question, byte* text, IntPtr size);

        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_debug_session_create(RawDebugDef* def, IntPtr* session);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_debug_session_destroy(IntPtr session);
        [DllImport(Library, CallingConvention = C)]
        public static extern ErrorCode brm_debug_session_answer(IntPtr session, byte* message, IntPtr length, IntPtr write, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte brm_debug_session_poll(IntPtr session);
        [DllImport(Library, CallingConvention = C)]
        public static extern void brm_debug_session_detach(IntPtr session);
    }
}
