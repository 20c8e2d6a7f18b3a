add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh)

# Sanitizers and asserts bring in data and calls of their own.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT BRAMBLE_SANITIZE)
  add_test(NAME core_symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh $<TARGET_FILE:bramble>)

  # The libraries and the command are compiled again, so that no call is inlined away.
  set(flags -O0 -g1 -ffunction-sections -fdata-sections)
  set(parts src ${BRAMBLE_PARTS})
  list(FILTER parts INCLUDE REGEX "^(src|cli|addons/.*)$")
  set(objects)
  add_custom_target(call_graph)
  foreach(part IN LISTS parts)
    get_directory_property(targets DIRECTORY ${PROJECT_SOURCE_DIR}/${part} BUILDSYSTEM_TARGETS)
    file(GLOB_RECURSE unseen ${PROJECT_SOURCE_DIR}/${part}/*.c)
    foreach(target IN LISTS targets)
      get_target_property(sources ${target} SOURCES)
      set(own)
      foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/${part})
        if(source IN_LIST unseen)
          list(REMOVE_ITEM unseen ${source})
          list(APPEND own ${source})
        endif()
      endforeach()
      if(own)
        add_library(calls_${target} OBJECT ${own})
        set_target_properties(calls_${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
          INCLUDE_DIRECTORIES $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>
          COMPILE_DEFINITIONS $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>
          COMPILE_OPTIONS "${flags}")
        add_dependencies(call_graph calls_${target})
        list(APPEND objects $<TARGET_OBJECTS:calls_${target}>)
      endif()
    endforeach()
  endforeach()
  add_test(NAME circles COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/circles.sh ${objects} COMMAND_EXPAND_LISTS)
  add_test(NAME circles_are_found
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/circles_test.sh ${CMAKE_C_COMPILER} ${flags})
endif()
