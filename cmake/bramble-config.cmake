include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/bramble-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/brains.cmake)
