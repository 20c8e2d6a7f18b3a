# A `bramble` that has only `build`, for a game that has Bramble as a subproject. Unlike the whole
# command, it needs no other library.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bramble-build ${sources} ../brain.c ../command.c ../files.c ../main.c ../output.c
               ../report.c)
add_executable(bramble::command ALIAS bramble-build)
target_compile_definitions(bramble-build PRIVATE _XOPEN_SOURCE=700 CLI_ONLY_BUILDS)
target_link_libraries(bramble-build PRIVATE bramble bramble::creatures)
