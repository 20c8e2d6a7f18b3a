# The playground: the core, the meadow and a session, as one WebAssembly module.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER clang CACHE FILEPATH "")
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_BUILD_TYPE MinSizeRel CACHE STRING "")
project(bramble_playground LANGUAGES C)
set(CMAKE_C_STANDARD 11)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
cmake_path(NORMAL_PATH root)
set(PROJECT_SOURCE_DIR ${root})
include(${root}/cmake/targets.cmake)
include(${root}/cmake/embed.cmake)
foreach(part src addons/creatures addons/record addons/editor addons/debug examples/meadow/sim
             examples/studio)
  add_subdirectory(${root}/${part} ${part} EXCLUDE_FROM_ALL)
endforeach()

add_executable(playground)
set_target_properties(playground PROPERTIES OUTPUT_NAME bramble SUFFIX .wasm)
target_link_libraries(playground PRIVATE playground_exports)
# The stack must hold the deepest brain; placed first, an overflow traps and spoils no data.
target_link_options(playground PRIVATE -mexec-model=reactor
                    LINKER:--strip-all,--stack-first,-z,stack-size=4194304)
