bramble_needs(bramble::paths)

add_library(recast_heap STATIC recast_heap.cpp)
bramble_use_recast(recast_heap recast_heap.cpp)
target_link_libraries(recast_heap PRIVATE ${BRAMBLE_Recast_LIBRARY} ${BRAMBLE_Detour_LIBRARY})

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
list(FILTER sources EXCLUDE REGEX threads_test)
bramble_test(paths SOURCES ${sources} town.c LIBRARIES bramble::paths bramble::record recast_heap test_main)

bramble_test(paths_threads SOURCES threads_test.c town.c
             LIBRARIES bramble::paths bramble::record bramble::pool test_main)
set_tests_properties(paths_threads PROPERTIES LABELS threads)
