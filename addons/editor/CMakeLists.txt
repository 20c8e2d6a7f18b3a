add_library(bramble_editor assist.c builtins.c cursor.c)
add_library(bramble::editor ALIAS bramble_editor)
target_link_libraries(bramble_editor PUBLIC bramble)
bramble_source_flags(bramble_editor)
