# A `bramble` for a game that has Bramble as a subproject. It has the commands that need no other
# library.
file(GLOB sources CONFIGURE_DEPENDS ../build/*.c ../test/*.c)
foreach(name brain check command files fmt leaves main memory output report stand_ins suggest table)
  list(APPEND sources ../${name}.c)
endforeach()
add_executable(bramble-small ${sources})
add_executable(bramble::command ALIAS bramble-small)
set_target_properties(bramble-small PROPERTIES OUTPUT_NAME bramble
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(bramble-small PRIVATE _XOPEN_SOURCE=700 CLI_IS_SMALL)
target_link_libraries(bramble-small PRIVATE bramble bramble::creatures bramble::record)
