# What the meadow and the colony share: flags, a frame clock, hot reload and the panels.
bramble_find(ncurses ncursesw)
bramble_needs(PkgConfig::ncurses)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(demo_terminal STATIC ${sources})
target_include_directories(demo_terminal PUBLIC .)
target_compile_definitions(demo_terminal PUBLIC _DEFAULT_SOURCE)
target_link_libraries(demo_terminal PUBLIC bramble PkgConfig::ncurses)
bramble_source_flags(demo_terminal)
