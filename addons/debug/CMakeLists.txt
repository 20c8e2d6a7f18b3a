bramble_addon(session EXCEPT server.c no_app.c)
target_compile_definitions(bramble_session PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bramble_session PRIVATE bramble::editor bramble::record)

# The playground calls its session directly, and has no server.
if(CMAKE_SYSTEM_NAME STREQUAL Generic)
  return()
endif()

# CivetWeb's own CMake package wants its server program as well.
find_library(CIVETWEB_LIBRARY civetweb)
find_path(CIVETWEB_INCLUDE_DIR civetweb.h)
if(NOT UNIX OR NOT CIVETWEB_LIBRARY OR NOT CIVETWEB_INCLUDE_DIR)
  bramble_skip("POSIX and CivetWeb" bramble::debug)
  return()
endif()

# `./dev build` makes the app, so that nothing here needs node.
set(BRAMBLE_STUDIO_APP ${PROJECT_SOURCE_DIR}/build-studio/app.c CACHE FILEPATH
    "The built Studio app, which bramble::debug holds if it exists")
file(GLOB app CONFIGURE_DEPENDS ${BRAMBLE_STUDIO_APP})
if(NOT app)
  set(app no_app.c)
endif()

find_package(Threads REQUIRED)
bramble_addon(debug SOURCES server.c ${app})
target_compile_definitions(bramble_debug PRIVATE _XOPEN_SOURCE=700)
target_include_directories(bramble_debug PRIVATE . ${CIVETWEB_INCLUDE_DIR})
target_link_libraries(bramble_debug PUBLIC bramble_session PRIVATE ${CIVETWEB_LIBRARY} Threads::Threads)
