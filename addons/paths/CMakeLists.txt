find_path(BRAMBLE_RECAST_HEADERS DetourNavMesh.h PATH_SUFFIXES recastnavigation)
set(recast_libraries)
foreach(name DetourCrowd Detour Recast)
  find_library(BRAMBLE_${name}_LIBRARY ${name})
  # An installed copy must not name a folder of this machine.
  list(APPEND recast_libraries $<BUILD_INTERFACE:${BRAMBLE_${name}_LIBRARY}> $<INSTALL_INTERFACE:${name}>)
endforeach()
if("${BRAMBLE_RECAST_HEADERS};${recast_libraries}" MATCHES NOTFOUND)
  bramble_skip("Recast and Detour")
  return()
endif()

# bramble_use_recast(TARGET FILE...): those files of the target are C++ that calls Recast or Detour.
# The C compiler's own driver compiles them, so that no game has to enable C++ in its project, and
# one compiler's sanitizers cover the whole. The target's C files are still C11.
function(bramble_use_recast target)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE C)
  if(MSVC)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS /TP)
  else()
    set_property(TARGET ${target} PROPERTY C_STANDARD)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.c$")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -std=c11)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS
                                "-xc++;-std=c++17;-fno-exceptions;-fno-rtti")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${BRAMBLE_RECAST_HEADERS})
endfunction()

bramble_addon(paths)
bramble_use_recast(bramble_paths detour.cpp recast.cpp)
target_link_libraries(bramble_paths PUBLIC bramble::creatures PRIVATE ${recast_libraries})
if(MSVC)
  target_compile_options(bramble_paths PRIVATE /experimental:c11atomics)
else()
  target_link_libraries(bramble_paths PRIVATE $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++>)
endif()
