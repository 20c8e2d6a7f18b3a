// Every workload, in the table's order.
#include "bench.h"

extern const bench_workload bench_poll, bench_deep, bench_sleepy, bench_poll_vars, bench_mixed;
extern const bench_workload bench_utility, bench_timers, bench_graph, bench_parallel;
extern const bench_workload bench_subtrees, bench_posts, bench_guards, bench_rabbit, bench_best;
extern const bench_workload bench_asleep, bench_sleepers, bench_event, bench_world_write;
extern const bench_workload bench_spawn, bench_scale, bench_scale_sleepy, bench_churn;
extern const bench_workload bench_threads, bench_compile_nodes, bench_compile_subtrees;
extern const bench_workload bench_record, bench_net_smoothing, bench_net_traffic;
extern const bench_workload bench_rollback, bench_save;
extern const bench_workload bench_meadow;
extern const bench_workload bench_senses, bench_senses_town, bench_senses_scale;
extern const bench_workload bench_paths, bench_paths_ghosts;
extern const bench_workload bench_studio, bench_thrash;
extern const bench_workload bench_lua_poll, bench_lua_deep;

// clang-format off
const bench_workload *const bench_workloads[] = {
    &bench_poll,
    &bench_deep,
    &bench_sleepy,
    &bench_utility,
    &bench_timers,
    &bench_graph,
    &bench_parallel,
    &bench_subtrees,
    &bench_posts,
    &bench_guards,
    &bench_rabbit,
    &bench_best,
    &bench_poll_vars,
    &bench_mixed,
    &bench_asleep,
    &bench_sleepers,
    &bench_event,
    &bench_world_write,
    &bench_spawn,
    &bench_scale,
    &bench_scale_sleepy,
    &bench_churn,
    &bench_threads,
    &bench_rollback,
    &bench_save,
    &bench_record,
    &bench_net_smoothing,
    &bench_net_traffic,
    &bench_compile_nodes,
    &bench_compile_subtrees,
    &bench_meadow,
    &bench_senses,
    &bench_senses_town,
    &bench_senses_scale,
#ifdef BENCH_HAS_PATHS
    &bench_paths,
    &bench_paths_ghosts,
#endif
    &bench_studio,
    &bench_thrash,
    &bench_lua_poll,
    &bench_lua_deep,
    NULL,
};
// clang-format on
