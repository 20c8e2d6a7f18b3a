file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bramble-bench ${sources})
file(GLOB brains CONFIGURE_DEPENDS brains/*.brain)
bramble_embed_brains(bramble-bench bench_brains ${brains})
target_compile_definitions(bramble-bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bramble-bench PRIVATE bramble bramble::meadow bramble::pool)
target_link_libraries(bramble-bench PRIVATE bramble::record bramble::net)
target_link_libraries(bramble-bench PRIVATE meadow_scene)
target_compile_definitions(bramble-bench PRIVATE BENCH_LUA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/lua")
target_link_libraries(bramble-bench PRIVATE bramble::lua5.4 PkgConfig::lua5.4)
bramble_source_flags(bramble-bench)

# Every engine must give the workload's known checksum.
function(expect_checksum workload agents frames checksum)
  set(name bench-${workload}-${agents}-${frames})
  add_test(NAME ${name} COMMAND bramble-bench --workload ${workload} --agents ${agents}
           --frames ${frames} --repeat 1 --json)
  set_tests_properties(${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "\"bramble\"[^\n]*\"checksum\": ${checksum}}"
    FAIL_REGULAR_EXPRESSION "bramble-bench:|Sanitizer|runtime error")
endfunction()
expect_checksum(poll 1000 300 713025803)
expect_checksum(poll-vars 1000 300 713025803)
expect_checksum(deep 1000 300 286416282)
expect_checksum(sleepy 1000 300 878435117)
expect_checksum(utility 1000 300 1656163523)
expect_checksum(timers 1000 300 1571944871)
expect_checksum(graph 1000 300 580427012)
expect_checksum(parallel 1000 300 963239220)
expect_checksum(subtrees 1000 300 2075638472)
expect_checksum(posts 1000 300 1827751233)
expect_checksum(guards 1000 300 1173317176)
expect_checksum(rabbit 1000 300 436871684)
expect_checksum(churn 1000 30 125012537)
expect_checksum(threads 10000 30 31451812)
set_tests_properties(bench-threads-10000-30 PROPERTIES LABELS threads)

# It fails if two rows of a workload disagree.
add_test(NAME bench-all COMMAND bramble-bench --agents 60 --frames 12 --repeat 1)
