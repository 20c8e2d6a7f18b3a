bramble_needs(bramble::lua5.1 bramble::lua5.4 bramble::luajit meadow bramble-cli)

set(scripts world data posts brains late lives behaviours safety saving conformance traces monkey manual)
foreach(lua IN ITEMS lua5.1 lua5.4 luajit)
  bramble_test(${lua}-host SOURCES host_test.c LIBRARIES bramble::${lua} PkgConfig::${lua})

  # Without sanitizers, the stock interpreter loads the module as a user's would.
  if(BRAMBLE_SANITIZE)
    set(interpreter run_script_${lua})
    add_executable(${interpreter} run_script.c)
    target_link_libraries(${interpreter} PRIVATE bramble::${lua} PkgConfig::${lua})
  else()
    find_program(BRAMBLE_${lua}_PROGRAM ${lua} REQUIRED)
    set(interpreter ${BRAMBLE_${lua}_PROGRAM})
  endif()
  foreach(script IN LISTS scripts)
    add_test(NAME ${lua}-${script} COMMAND ${interpreter} ${script}_test.lua
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${lua}-${script} PROPERTIES
      ENVIRONMENT "LUA_CPATH=${PROJECT_BINARY_DIR}/lua/${lua}/?.so;LOCPATH=${PROJECT_BINARY_DIR}/tests/run")
  endforeach()
  add_test(NAME ${lua}-bench COMMAND ${interpreter} ${PROJECT_SOURCE_DIR}/bench/lua/compare.lua 1000 30 1)
  set_tests_properties(${lua}-bench PROPERTIES
    ENVIRONMENT "LUA_CPATH=${PROJECT_BINARY_DIR}/lua/${lua}/?.so"
    PASS_REGULAR_EXPRESSION "poll [^\n]* 125012537\ndeep [^\n]* 1338454214"
    FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endforeach()

bramble_test(lua-meadow SOURCES meadow_test.c LIBRARIES meadow_mods meadow_rabbit_scenarios)
set(mods ${PROJECT_SOURCE_DIR}/examples/meadow/mods)
add_test(NAME lua-meadow-program COMMAND meadow --mod ${mods}/rabbit.lua --mod ${mods}/fox.lua --seconds 120)
set_tests_properties(lua-meadow-program PROPERTIES PASS_REGULAR_EXPRESSION "fox"
                     FAIL_REGULAR_EXPRESSION "traceback|Sanitizer|runtime error")
