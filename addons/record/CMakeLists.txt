add_library(bramble_record
  candidates.c capture.c causes.c explain.c history.c open.c phrases.c posts.c reasons.c recorder.c reenact.c
  rows.c save.c string_table.c sweep.c text.c thrash.c timeline.c view.c write_test.c)
add_library(bramble::record ALIAS bramble_record)
target_link_libraries(bramble_record PUBLIC bramble)
bramble_source_flags(bramble_record)
