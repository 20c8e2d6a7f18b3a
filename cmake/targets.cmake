if(BRAMBLE_SANITIZE)
  add_compile_options(-fsanitize=${BRAMBLE_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${BRAMBLE_SANITIZE})
endif()

option(BRAMBLE_REQUIRE_ALL "Fail, in place of skipping a part whose libraries are missing")

# Says that this folder, or the PART of it, is left out for want of something. A folder that was asked
# for by name cannot be.
function(bramble_skip want)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
             OUTPUT_VARIABLE part)
  if(ARGC GREATER 1)
    set(part ${ARGV1})
  endif()
  string(REGEX REPLACE "PkgConfig::" "" want "${want}")
  if(BRAMBLE_REQUIRE_ALL OR part IN_LIST bramble_chosen_parts)
    message(SEND_ERROR "Cannot build ${part}: it needs ${want}")
  else()
    message(NOTICE "Skipping ${part}: it needs ${want}")
  endif()
endfunction()

# Makes the target PkgConfig::NAME, if pkg-config knows the MODULE.
macro(bramble_find name module)
  if(PKG_CONFIG_FOUND AND NOT TARGET PkgConfig::${name})
    pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  endif()
endmacro()

# Leaves the folder unless all those targets exist.
macro(bramble_needs)
  foreach(needed IN ITEMS ${ARGN})
    if(NOT TARGET ${needed})
      bramble_skip(${needed})
      return()
    endif()
  endforeach()
endmacro()

# The flags of every target that is not a test. A fused multiply-add rounds differently, which
# would make a run depend on the processor.
function(bramble_source_flags target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -ffp-contract=off)
    if(PROJECT_IS_TOP_LEVEL)
      target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Werror)
      # mingw-w64's own isnan() sets this one off.
      target_compile_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-Wno-float-conversion>)
    endif()
  endif()
endfunction()

# bramble_addon(NAME [SOURCES file...] [EXCEPT file...]): the library bramble::NAME, from those files or
# else from every C file in and beneath this folder.
function(bramble_addon name)
  cmake_parse_arguments(PARSE_ARGV 1 addon "" "" "SOURCES;EXCEPT")
  if(NOT addon_SOURCES)
    file(GLOB_RECURSE addon_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp)
    list(REMOVE_ITEM addon_SOURCES ${addon_EXCEPT})
  endif()
  add_library(bramble_${name} ${addon_SOURCES})
  add_library(bramble::${name} ALIAS bramble_${name})
  target_link_libraries(bramble_${name} PUBLIC bramble)
  bramble_source_flags(bramble_${name})
endfunction()

# bramble_test(NAME SOURCES file... [LIBRARIES target...]): a cmocka program under CTest, which
# runs in its own source folder.
function(bramble_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${test_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE bramble PkgConfig::cmocka ${test_LIBRARIES})
  if(NOT MSVC)
    target_compile_options(test_${name} PRIVATE -Wall -ffp-contract=off)
  endif()
  add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
