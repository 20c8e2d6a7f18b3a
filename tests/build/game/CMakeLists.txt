# A game with a compiled brain.
cmake_minimum_required(VERSION 3.21)
project(guard_game C)

if(BRAMBLE_CHECKOUT)
  add_subdirectory(${BRAMBLE_CHECKOUT} bramble)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(bramble 0.1 REQUIRED)
endif()

add_executable(guard_game main.c)
target_link_libraries(guard_game PRIVATE bramble::bramble)
bramble_add_brains(guard_game guard.brain)
