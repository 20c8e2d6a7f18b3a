pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)

# All but main(), so that tests and fuzzers can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(bramble_cli STATIC ${sources})
target_include_directories(bramble_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(bramble_cli PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(bramble_cli PUBLIC bramble bramble::creatures PkgConfig::jansson)
target_link_libraries(bramble_cli PUBLIC bramble::record)
target_link_libraries(bramble_cli PUBLIC bramble::import)
target_link_libraries(bramble_cli PUBLIC bramble::editor bramble::session)
if(TARGET bramble::debug)
  target_link_libraries(bramble_cli PUBLIC bramble::debug)
  target_compile_definitions(bramble_cli PRIVATE CLI_HAS_STUDIO)
endif()
bramble_source_flags(bramble_cli)
# A row of a table of options leaves its last fields zero.
target_compile_options(bramble_cli PRIVATE -Wno-missing-field-initializers)

add_executable(bramble-cli main.c)
set_target_properties(bramble-cli PROPERTIES OUTPUT_NAME bramble)
target_link_libraries(bramble-cli PRIVATE bramble_cli)
bramble_source_flags(bramble-cli)
